import json

import msgspec
import pytest

from byline.errors import BylineError
from byline.indices.catalogue import ALL_KEYS
from interfaces.reports.files.bibliography import write_works
from interfaces.reports.terminal.explanation import explanation_view
from tests.unit.reports.making import METHOD, ada, failed, judged, listing, report, someone, title


def account(person, index=None, paper=None, method=METHOD):
    result = report(person, method=method)
    found = explanation_view(result, next(result.people(with_items=True)), index, paper)
    return "\n".join(found.lines), json.loads(msgspec.json.encode(found.data))


def test_a_figure_opens_to_its_papers():
    text, data = account(ada(), "H-index")
    [figure] = data["explained"]
    assert [paper["counts"] for paper in figure["papers"]] == ["surely"] * 3 + ["not"]
    assert figure["papers"][0]["evidence"][0]["origin"] == "openalex"
    assert "h: 3." in text


def test_an_open_range_names_the_papers_that_would_close_it():
    text, data = account(ada())
    assert [gap["title"] for gap in data["open"]["hm"]] == [title(2)]
    assert f"{title(2)}: needs number of authors" in text


def test_a_paper_is_asked_only_for_what_the_figure_needs():
    person = someone(listing(1, 5), listing(2, None, cut=True))
    needs = [each["open"][0]["needs"] for each in account(person, "h,hm")[1]["explained"]]
    assert needs == [["citations"], ["number of authors", "citations"]]


@pytest.mark.parametrize("person", [ada(), failed(), someone(), someone(listing(1, None))])
def test_every_index_can_be_explained_for_anyone(person):
    assert [each["index"] for each in account(person, "all")[1]["explained"]] == list(ALL_KEYS)


def test_a_paper_opens_to_its_whole_byline_and_its_source():
    text, data = account(someone(listing(1, 5, 30, doi="10.1234/x")), paper="10.1234/X")
    assert len(data["paper"]["authors"]) == 30
    assert "OpenAlex, as listed: 30 authors" in text
    with pytest.raises(BylineError, match="No paper of Ada Bruni"):
        account(ada(), paper="nothing like it")


def test_a_verdict_opens_to_each_indicators_papers():
    text, data = account(ada(extra=(("leave", "10"),)), "verdict", method=judged(0.9))
    assert [gap["title"] for gap in data["deciding"]] == [title(2)]
    assert len(data["indicators"][0]["papers"]) == 4
    assert "raised by 10% for leave" in text
    assert "The papers below give 0.75–1.00" in text
    with pytest.raises(BylineError, match="no verdicts"):
        account(ada(), "verdict")


def test_an_export_has_shared_works_once_with_every_author(tmp_path):
    result = report(ada(), someone(listing(1, 30), listing(9, 4, 300)), failed())
    assert write_works(result, tmp_path / "all.json", None) == 5
    works = {w["title"]: w["author"] for w in json.loads((tmp_path / "all.json").read_bytes())}
    assert len(works[title(9)]) == 300
    assert works[title(2)][-1] == {"literal": "et al."}
    write_works(result, tmp_path / "all.txt", "BibTeX")
    assert (tmp_path / "all.txt").read_text("utf-8").count("@article") == 5
    with pytest.raises(BylineError, match="--format"):
        write_works(result, tmp_path / "other.txt", None)
