"""Finding a person at ORCID, Semantic Scholar, INSPIRE and DBLP."""

import pytest

from byline.records import Member
from crawler.spiders.source import search_terms
from tests.integration.sources.made_up import AWAY, HOME, orcid, papers
from tests.integration.sources.services import Dblp, Inspire, Orcid, SemanticScholar

LABELS = ("ORCID", "Semantic Scholar", "INSPIRE", "DBLP")
PEOPLE = {
    "ada bruni": [(2, "Ada Bruni", AWAY), (1, "Ada Bruni", HOME)],
    "carlo dalla": [(3, "Carlo Dalla", HOME), (4, "Carlo Dalla", HOME)],
    "ida jona": [(5, "Ida Jona", AWAY)],
}
ODD_NAME = 'Ann") OR (*:* Lee~'


@pytest.fixture(scope="module")
def run(evaluate_once):
    own = papers("Ada Bruni", 5)
    # INSPIRE abbreviates institutions, and goes on to everyone who has one word of the name.
    half_matches = [(100 + n, "Ada Rossi", "Oslo U.") for n in range(98)]
    at_inspire = [(2, "Bruni, Ada", "Oslo U."), (1, "Bruni, Ada", "Pavia U."), *half_matches]
    at_dblp = [(9, "Ada Bruni", None), *PEOPLE["ada bruni"]]
    names = ("Ada M. Bruni", "Carlo Dalla", "Ida Jona", "Kim Lenz", ODD_NAME)
    return evaluate_once(
        [{"name": name, "affiliation": HOME} for name in names],
        *("--sources", "orcid,semanticscholar,inspire,dblp"),
        orcid=Orcid({orcid(1): own}, PEOPLE),
        semanticscholar=SemanticScholar({"1": own}, PEOPLE),
        inspire=Inspire({"1": own}, PEOPLE | {"ada bruni": at_inspire}),
        dblp=Dblp(dict.fromkeys("123459", own), PEOPLE | {"ada bruni": at_dblp}),
    )


@pytest.mark.parametrize("label", LABELS)
def test_the_namesake_at_the_persons_institution_is_chosen(run, label):
    assert f"Found at {label} as" in run.notes("Ada M. Bruni")
    assert run.figure("Ada M. Bruni", "papers") == (5, 5)


def test_two_at_one_institution_are_left_to_a_person(run):
    assert run["Carlo Dalla"]["status"] == "ambiguous" and run.gives_no_figure("Carlo Dalla")
    expected = {orcid(3), orcid(4), "3", "4", "Made.Up.3", "00/3", "00/4"}
    assert set(run.candidates("Carlo Dalla")) == expected


def test_the_only_namesake_is_not_taken_from_another_institution(run):
    assert run["Ida Jona"]["status"] == "ambiguous"
    assert run.notes("Ida Jona").count("another institution") == len(LABELS)


def test_an_empty_search_is_no_empty_list(run):
    assert run.gives_no_figure("Kim Lenz")
    assert run.notes("Kim Lenz").count("knows nobody") == len(LABELS)


def test_a_name_stays_text_in_every_query_language(run):
    (at_orcid,) = run.asked("orcid", "lee")
    for clause in at_orcid.query["q"].split(" AND "):
        assert clause.removeprefix('given-and-family-names:"').removesuffix('"').isalpha()
    for source, parameter in (("semanticscholar", "query"), ("inspire", "q"), ("dblp", "q")):
        (request,) = run.asked(source, "lee")
        assert set(request.query[parameter].split()) <= {"ann", "or", "lee"}


@pytest.mark.parametrize(
    ("name", "searches"),
    [
        ("Bruni, Ada M.", ["ada bruni"]),
        ("A. Bruni", ["bruni"]),
        ("É. Bruni", ["bruni"]),
        ("Anna Maria Dall’Aglio", ["anna dall'aglio", "anna maria dall'aglio"]),
        ("Jose\u0301 Nu\u0301n\u0303ez", ["josé núñez"]),
        ("İlker Şahin", ["ilker şahin"]),
        ("王伟", ["王伟"]),
        ("***", []),
    ],
)
def test_the_words_of_a_search(name, searches):
    assert [" ".join(terms) for terms in search_terms(Member(name))] == searches
