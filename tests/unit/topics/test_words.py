import subprocess
import sys

import pytest

from byline.errors import BylineError
from byline.topics import Paper
from byline.topics.paper import sorted_by_id
from byline.topics.words import stem, terms


@pytest.mark.parametrize(
    "pair",
    [
        "networks network",
        "ontologies ontology",
        "classes class",
        "meshes mesh",
        "caches cache",
        "movies movie",
        "matrices matrix",
        "analyses analysis",
        "viruses virus",
        "visualisations visualization",
        "behaviour behavior",
        "schrödinger schrodinger",
    ],
)
def test_spellings_of_one_word_share_a_stem(pair):
    a, b = pair.split()
    assert stem(a) == stem(b)


@pytest.mark.parametrize("pair", ["news new", "four for", "loss los", "rise rize", "plane plan"])
def test_different_words_stay_apart(pair):
    a, b = pair.split()
    assert stem(a) != stem(b)


def test_markup_addresses_numbers_and_stock_phrases_are_no_terms():
    text = "<jats:p>We propose 12 <i>coral</i> ﬁsh &amp; della reef https://a.example/x</jats:p>"
    assert terms(text) == terms("coral fish reef")


def test_a_publishers_notice_is_no_part_of_the_abstract():
    for notice in ("© 2020 Wiley Periodicals, Inc.", "(C) 2004 Published by Pergamon Press."):
        assert terms(f"Coral reef. {notice}") == terms("coral reef")
    assert "law" in terms("Copyright law since 1976")


def test_chinese_is_read_as_pairs_of_characters():
    assert terms("机器学习") == ["机器", "器学", "学习"]


def test_one_id_cannot_name_two_papers():
    assert len(sorted_by_id([Paper("1", "A"), Paper("1", "A")])) == 1
    with pytest.raises(BylineError, match="id '1'"):
        sorted_by_id([Paper("1", "A"), Paper("1", "B")])


def test_without_the_extra_keyphrases_work_and_the_rest_says_how_to_install_it():
    script = """
import sys
sys.modules.update(numpy=None, scipy=None, networkx=None, tomotopy=None)
import byline.topics as topics
print(topics.keyphrases("Coral reefs", ""))
try:
    topics.rank_experts
except ValueError as error:
    print(error)
"""
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "coral reefs" in shown
    assert "pip install '.[topics]'" in shown
