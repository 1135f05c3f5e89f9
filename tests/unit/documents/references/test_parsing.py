import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from byline.documents.references import parse_reference, parse_references
from byline.documents.references.people import read_people
from byline.errors import BylineError, Extra
from byline.records import Count, Kind
from interfaces.cli.documents import commands

pytest.importorskip("pycrfsuite")

TITLE, JOURNAL = "Sand transport in tidal inlets", "Journal of Coastal Research"
APA = f"Rossi, M., & Chen, D. (2019). {TITLE}. {JOURNAL}, 12(3), 45–67."


@pytest.mark.parametrize(
    "text",
    [
        APA,
        f"[7] M. Rossi and D. Chen, “{TITLE},” {JOURNAL}, vol. 12, no. 3, pp. 45-67, 2019.",
        f"Rossi M, Chen D. {TITLE}. {JOURNAL}. 2019;12(3):45-67.",
        f'Rossi, Maria, and David Chen. 2019. "{TITLE}." {JOURNAL} 12 (3): 45–67.',
        f"Maria Rossi and David Chen. {TITLE}.\n{JOURNAL}, 12(3):45--67, 2019.",
        f"{TITLE}. Maria Rossi, David Chen. {JOURNAL} 12(3) (2019), 45-67.",
    ],
)
def test_styles_give_the_same_fields(text):
    read = parse_reference(text)
    assert [name.family for name in read.authors] == ["Rossi", "Chen"]
    assert (read.title, read.venue, read.year) == (TITLE, JOURNAL, 2019)
    assert (read.volume, read.issue, read.pages, read.kind) == ("12", "3", "45-67", Kind.ARTICLE)
    assert read.byline.count == Count(2, 2)


def test_a_chapter_has_editors_and_a_publisher():
    read = parse_reference(
        "Rossi, M. (2001). Why do dunes move? In D. Chen & A. Schmidt (Eds.), "
        "Handbook of coasts (pp. 3-22). Oxford: Oxford University Press."
    )
    assert (read.title, read.venue) == ("Why do dunes move?", "Handbook of coasts")
    assert list(map(str, read.editors)) == ["D. Chen", "A. Schmidt"]
    assert (read.publisher, read.kind) == ("Oxford University Press", Kind.CHAPTER)


def test_a_listing_is_cut_at_et_al_and_keeps_identifiers():
    text = f"M. Rossi, D. Chen, et al. {TITLE}. {JOURNAL}, 2019. doi:10.1234/AB.5. arXiv:1901.00002"
    listing = parse_reference(text).as_listing("cv")
    assert (listing.source, listing.title, listing.citations) == ("cv", TITLE, None)
    assert (listing.authors.cut, listing.authors.count) == (True, Count(3, None))
    assert (listing.doi, listing.ids) == ("10.1234/ab.5", ("arxiv:1901.00002",))


@pytest.mark.parametrize(
    ("printed", "count"),
    [
        ("Rossi, Maria, David Chen, and Anna Schmidt", Count(3, 3)),
        ("Rossi, M.A., Chen, D., and van der Berg, A", Count(3, 3)),
        ("De Luca, Ada M", Count(1, 1)),
        ("Ben Adams, Maria T. Rossi, David Chen", Count(3, 3)),
        ("Di Wu, Maria Rossi", Count(2, 2)),
        ("M. Rossi et D. Chen", Count(2, 2)),
        ("Maria Rossi*, David Chen†", Count(2, 2)),
        ("Rossi, M., Chen, D., … Schmidt, A", Count(4, None)),
        ("Rossi, M. and et al", Count(2, None)),
        ("M. Rossi, for the Lagoon Collaboration", Count(1, None)),
        ("Maria Rossi David Chen", Count(1, None)),
        ("M. Rossi, D", Count(1, None)),
    ],
)
def test_a_count_is_exact_only_where_the_names_are_clear(printed, count):
    assert read_people(printed).count == count


def test_a_dash_repeats_the_authors_before():
    second = parse_references([APA, f"———. (2020). Dunes of the north. {JOURNAL}, 13, 1-9."])[1]
    assert ([name.family for name in second.authors], second.year) == (["Rossi", "Chen"], 2020)
    assert not second.byline.complete


@given(st.text() | st.text('A.b, (1)“”"&-…[]'))
def test_any_text_gives_fields_from_that_text(text):
    read = parse_reference(text)
    assert (read.title or "") in read.text


def test_an_overlong_string_is_refused():
    with pytest.raises(BylineError, match="100,000"):
        parse_reference("word " * 30_000)


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    with pytest.raises(BylineError, match=r"\[discovery\]"):
        Extra.DISCOVERY.require("Parsing")


def test_the_command_takes_a_string_or_a_file(tmp_path):
    assert f"Title:       {TITLE}" in CliRunner().invoke(commands, ["parse-reference", APA]).stdout
    path = tmp_path / "list.txt"
    path.write_text(f"{APA}\n\n{APA}\n", encoding="utf-16")
    printed = CliRunner().invoke(commands, ["parse-reference", str(path), "--json"]).stdout
    assert [each["year"] for each in json.loads(printed)["references"]] == [2019, 2019]
    missing = CliRunner().invoke(commands, ["parse-reference", str(tmp_path / "none.txt")])
    assert isinstance(missing.exception, BylineError) and "none.txt" in str(missing.exception)


def test_the_shipped_model_fits_the_features(shared):
    """A change to the features or the lexicon calls for new training."""
    from byline.documents.references.tagger import shipped_tagger
    from training.references.data import load
    from training.references.scoring import f1, ours, tally

    assert f1(tally(ours(shipped_tagger()), load("umass", "test"))) >= 0.93
