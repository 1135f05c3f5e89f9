import gzip
import json
from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.topics import cite_text_rank, keyphrases, pooled_keyphrases
from byline.topics.phrases.candidates import phrase_key
from byline.topics.phrases.citetextrank import CitationContext, edge_weights, page_rank

TITLE = "Thermal Stress and the Recovery of Coral Reefs"
ABSTRACT = (
    "Coral reefs suffer from thermal stress. We followed larval dispersal and sediment load on "
    "forty reefs for a decade, using DNA barcoding. Coral reefs recovered where grazing fish "
    "were protected, and thermal stress mattered less in deep water."
)


def test_equation_1_weighs_co_occurrences_by_lambda_and_cosine():
    document = CitationContext(["logic", "program", "", "proof"], weight=2)
    cited = CitationContext(["logic", "program", "logic", "type"], weight=3)
    idf = {"logic": 1, "program": 2, "proof": 2, "type": 1}.get
    graph = edge_weights(document, [cited], idf, window=2)
    cossim = (1 * 2 + 2 * 2) / (sqrt(1 + 4 + 4) * sqrt(4 + 4 + 1))
    assert graph["logic"] == pytest.approx({"program": 2 + 3 * cossim * 2, "type": 3 * cossim})
    assert graph["program"]["logic"] == graph["logic"]["program"]
    assert graph["proof"] == {}


def test_equation_2_holds_at_every_vertex():
    graph = {"a": {"b": 3, "c": 1}, "b": {"a": 3}, "c": {"a": 1}, "alone": {}}
    hub = (0.15 + 0.85 * 0.3) / (1 - 0.85**2)
    expected = {"a": hub, "b": 0.15 + 0.85 * 0.75 * hub, "c": 0.15 + 0.85 * 0.25 * hub}
    assert page_rank(graph) == pytest.approx(expected | {"alone": 0.15}, abs=1e-4)


def test_the_subject_comes_first_without_contexts():
    assert set(keyphrases(TITLE, ABSTRACT, top=2)) == {"coral reefs", "thermal stress"}


@pytest.mark.parametrize("method", [keyphrases, cite_text_rank])
@pytest.mark.parametrize("kind", ["cited", "citing"])
def test_contexts_lift_the_phrases_that_they_use(method, kind):
    contexts = [f"As shown in [{n}], sediment load is what limits reefs." for n in range(8)]
    before = method(TITLE, ABSTRACT, top=99).index("sediment load")
    assert method(TITLE, ABSTRACT, top=99, **{kind: contexts}).index("sediment load") < before


def test_a_lambda_of_zero_silences_its_contexts():
    found = cite_text_rank(TITLE, ABSTRACT, cited=["deep water reefs"], lambdas=(1, 0, 1))
    assert found == cite_text_rank(TITLE, ABSTRACT)


def test_the_order_and_repeats_of_contexts_do_not_matter():
    contexts = ["grazing fish help", "larval dispersal of reefs", "deep water"]
    assert keyphrases(TITLE, ABSTRACT, cited=contexts) == keyphrases(
        TITLE, ABSTRACT, cited=contexts[::-1] * 2
    )


def test_acronyms_keep_their_capitals_and_a_shouted_title_loses_them():
    assert "DNA barcoding" in keyphrases(TITLE, ABSTRACT)
    assert "coral reefs" in keyphrases(TITLE.upper(), None)


def test_a_phrase_may_hold_of_or_a_hyphen():
    assert "theory of mind" in keyphrases("Theory of mind in crows", "Crows have a theory of mind.")
    assert "X-ray imaging" in keyphrases("Noise in X-Ray Imaging", None)


def test_a_digit_may_be_inside_a_phrase_but_numbers_and_tex_commands_are_none():
    found = keyphrases("Type 2 diabetes", r"Type 2 diabetes had HR 0.8, CI 0.7-0.9 and $\alpha$.")
    assert "type 2 diabetes" in [phrase.lower() for phrase in found]
    assert not any("0" in phrase or "alpha" in phrase for phrase in found)


def test_a_name_in_a_plainly_written_title_keeps_its_capital():
    assert set(keyphrases("Trade and women in Venice", None)) == {"trade", "women", "Venice"}


def test_a_fragment_does_not_follow_its_phrase():
    assert "thermal" not in keyphrases(TITLE, ABSTRACT, top=8)


@given(st.text(), st.text(), st.lists(st.text(), max_size=2), st.integers(-1, 12))
def test_any_text_gives_at_most_top_distinct_phrases(title, abstract, cited, top):
    found = keyphrases(title, abstract, cited=cited, top=top)
    assert len(set(found)) == len(found) <= max(0, top)


def test_a_short_list_is_the_start_of_the_usual_one():
    assert keyphrases(TITLE, ABSTRACT, top=3) == keyphrases(TITLE, ABSTRACT)[:3]


def test_pooling_joins_spellings_and_prefers_what_many_papers_share():
    lists = [["tides", "coral reefs"], ["coral", "Coral-Reef"], ["coral reefs", "sea ice"]]
    pooled = pooled_keyphrases(lists)
    assert [(one.text, one.papers) for one in pooled] == [
        ("coral reefs", 3),
        ("sea ice", 1),
        ("tides", 1),
    ]
    assert pooled_keyphrases(lists[::-1]) == pooled


def test_real_papers_that_the_model_has_not_seen(shared):
    with gzip.open(shared / "data/keyphrases/kdd.jsonl.gz", "rt", encoding="utf-8") as lines:
        papers = [row for row in map(json.loads, lines) if row["paper_subset"]][:100]
    total = 0
    for row in papers:
        found = keyphrases(row["title"]["text"], row["abstract"]["text"], top=5)
        gold = set(map(phrase_key, row["keyphrases"]))
        total += 2 * len(gold & set(map(phrase_key, found))) / (len(gold) + len(found))
    assert total / len(papers) > 0.2


def test_units_registry_numbers_and_formulas_are_no_keyphrases():
    text = r"Creatinine fell by 0.3 mg/dL (NCT01234567). MoS$_2$ gave $H \to ZZ^*$ at 13 TeV."
    found = keyphrases("Kidneys", text, top=99)
    assert "MoS2" in found
    assert not {"mg/dL", "NCT01234567", "MoS", "H", "ZZ", "TeV"} & set(found)


def test_words_between_two_prices_are_no_formula():
    assert "carbon tax" in keyphrases(None, "At $5 a carbon tax has x = 2, and at $9 less.")


def test_a_word_keeps_the_head_that_it_never_lacks():
    found = keyphrases("Courts", "The courts protect freedom of expression.")
    assert "freedom of expression" in found and "expression" not in found


def test_a_passage_is_not_cut_twice():
    found = keyphrases("Vitamin D", "Whether vitamin D deficiency predicts relapse. Low vitamin D.")
    assert "vitamin D" in found and "D deficiency" not in found
