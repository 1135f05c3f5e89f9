"""OpenAlex's lists, long bylines and profiles, from a stand-in."""

import gzip
from collections import Counter

import pytest

from interfaces.demo.server import NOT_FOUND, HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.made_up import AWAY, HOME, Paper, openalex_author, orcid, papers

CROWD = [f"Gil {Paper(n, 0, ()).title.split()[0]}" for n in range(147)]
JOINT = Paper(7, 50, ("Ida Jona", "Kim Lenz", *CROWD))
HEAVY = ["Mia Nori", "Oto Pace", "Pia Quaglia", "Rea Sarti", "Tom Ugolini"]
LISTS = {
    1001: ("Ada Bruni", papers("Ada Bruni", 250)),
    1002: ("Carlo Dalla", papers("Carlo Dalla", 100)),
    1003: ("Ida Jona", [JOINT]),
    1004: ("Kim Lenz", [JOINT]),
    1005: ("Ugo Verdi", papers("Ugo Verdi", 3)),
    1006: ("Lea Monti", papers("Lea Monti", 150)),
    1007: ("Noa Vuoto", []),
    1008: ("Zoe Conti", papers("Zoe Conti", 5)[:3]),
    1009: ("Zoe Conti", papers("Zoe Conti", 5)[2:]),
    1010: ("Niamh O'Brien-Orr", papers("Niamh O'Brien-Orr", 4)),
    1011: ("Ivo Rotto", papers("Ivo Rotto", 150)),
    1012: ("Eli Tanto", papers("Eli Tanto", 1)),
    1013: ("Maria Grazia Russo", papers("Maria Grazia Russo", 2)),
    1014: ("Ada Vasta", papers("Ada Vasta", 3)),
    **{1020 + n: (name, papers(name, 12 if n else 201)) for n, name in enumerate(HEAVY)},
}
STATED = {1005: 5, 1012: 3_000_000}


def crowded(name, at_home):
    return [openalex_author(at_home, name)] + [
        openalex_author(5000 + n, name, AWAY) for n in range(300)
    ]


PROFILES = {
    f"orcid:{orcid(1)}": [openalex_author(1008, "Zoe Conti"), openalex_author(1009, "Z. Conti")],
    f"orcid:{orcid(2)}": [openalex_author(1001, "Ada Bruni"), openalex_author(1005, "Ugo Verdi")],
    "niamh o'brien orr": [
        openalex_author(2001, "Niamh O'Brien-Orr", AWAY),
        openalex_author(1010, "Niamh O'Brien-Orr"),
    ],
    "luca bianchi": [openalex_author(number, "Luca Bianchi") for number in (2002, 2003)],
    "marco rossi": crowded("Marco Rossi", 2004),
    "maria russo": crowded("Maria Russo", 2005),
    "maria grazia russo": [openalex_author(1013, "Maria Grazia Russo")],
}


def works(query):
    ids = [int(each[1:]) for each in query["filter"].partition(":")[2].split("|")]
    if len(ids) > 1 and ids != [1008, 1009]:
        # These cases are about one person's list. Shared lists are tested with the simulated web.
        return made_up.openalex_page([], query)
    listed = list(dict.fromkeys(paper for number in ids for paper in LISTS[number][1]))
    first_page = query["cursor"] == "*"
    if ids[0] >= 1020 and int(query["per_page"]) > 25:
        return made_up.xml("<error>too large</error>", 503)
    if ids == [1014] and query["per_page"] == "100":
        vast = gzip.compress(b" " * 2**20) * 129
        return HttpReply(vast).with_headers({"Content-Encoding": "gzip"})
    if ids == [1006] and not first_page:
        listed.insert(0, listed.pop())
    if ids == [1011] and not first_page:
        return HttpReply(b'{"meta": {"count": 150}, "results": [{"id": "https://openalex.org/W1"')
    return made_up.openalex_page(
        list(map(made_up.openalex_work, listed)), query, STATED.get(ids[0])
    )


def openalex(request):
    path, query = request.path, request.query
    if path == "/works":
        return works(query)
    if path == "/works/W7":
        return HttpReply.json(made_up.openalex_work(JOINT, 5000))
    if path == "/authors":
        found = PROFILES.get(query.get("filter") or query["search"], [])
        return made_up.openalex_page(found, query)
    number = int(path.rpartition("A")[2])
    if number == 9001:
        return HttpReply.redirect("/authors/A1002", 301)
    if number not in LISTS:
        return NOT_FOUND
    name, listed = LISTS[number]
    return HttpReply.json(openalex_author(number, name, works=len(listed)))


@pytest.fixture(scope="module")
def run(evaluate_once):
    by_id = (1001, 1003, 1004, 1005, 1006, 1007, 1011, 1012, 1014, *range(1020, 1025))
    by_name = ("Niamh O'Brien-Orr", "Luca Bianchi", "Marco Rossi", "Maria Grazia Russo")
    rows = [
        *({"name": LISTS[number][0], "openalex": f"A{number}"} for number in by_id),
        {"name": "Carlo Dalla", "openalex": "A9001"},
        {"name": "Max Nulla", "openalex": "A9002"},
        *({"name": name, "affiliation": HOME} for name in by_name),
        {"name": 'Ann* "Lee" OR x|y'},
        {"name": "Zoe Conti", "orcid": orcid(1)},
        {"name": "Bea Mista", "orcid": orcid(2)},
        {"name": "Leo Ignoto", "orcid": orcid(3)},
    ]
    return evaluate_once(rows, openalex=openalex)


def alone(run, author_id):
    condition = f"authorships.author.id:{author_id}"
    return [r for r in run.asked("openalex") if r.query.get("filter") == condition]


def test_a_list_is_paged_to_its_end_by_cursor(run):
    assert run["Ada Bruni"]["status"] == "ok"
    assert run.figure("Ada Bruni", "papers") == (250, 250)
    assert run.figure("Ada Bruni", "h") == (125, 125)
    assert [r.query["cursor"] for r in alone(run, "A1001")] == ["*", "100", "200"]


def test_a_merged_id_is_followed_and_no_empty_last_page_is_paid_for(run):
    assert run.figure("Carlo Dalla", "papers") == (100, 100)
    assert len(alone(run, "A1002")) == 1


def test_a_byline_of_exactly_100_is_fetched_whole_once_for_both_colleagues(run):
    for name in ("Ida Jona", "Kim Lenz"):
        (work,) = run[name]["works"]
        assert (work["complete"], work["authors"]) == (True, list(JOINT.authors))
    assert len(run.asked("openalex", "/works/W7")) == 1


def test_pages_too_large_for_the_server_shrink_for_a_whole_group_at_once(run):
    assert [run.figure(name, "papers") for name in HEAVY] == [(201, 201)] + [(12, 12)] * 4
    sizes = Counter(r.query["per_page"] for r in alone(run, "A1020"))
    assert sizes == {"25": 9, "50": 4, "100": 4}


def test_a_page_over_our_own_size_limit_shrinks(run):
    assert run.figure("Ada Vasta", "papers") == (3, 3)
    assert [r.query["per_page"] for r in alone(run, "A1014")] == ["100", "50"]


def test_a_list_shorter_than_its_count_is_partial(run):
    assert run["Ugo Verdi"]["status"] == "partial"
    assert "3 of 5" in run.notes("Ugo Verdi")


def test_a_list_that_shifts_while_it_is_read_repeats_nothing_and_is_partial(run):
    assert run["Lea Monti"]["status"] == "partial"
    assert len(run["Lea Monti"]["works"]) == 149
    low, high = run.figure("Lea Monti", "citations")
    assert low < sum(range(151)) and high is None


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Noa Vuoto", "lists no papers"),
        ("Max Nulla", "has nothing at"),
        ("Ivo Rotto", "cut short"),
        ("Eli Tanto", "over 20,000"),
        ("Leo Ignoto", "no author with"),
    ],
)
def test_a_failure_is_named_and_is_never_a_figure(run, name, cause):
    assert run.gives_no_figure(name)
    assert cause in run.notes(name)


def test_profiles_that_share_an_orcid_are_one_list(run):
    assert run.figure("Zoe Conti", "papers") == (5, 5)
    assert "A1008, A1009" in run.notes("Zoe Conti")


def test_an_orcid_on_strangers_profiles_is_left_to_a_person(run):
    assert run["Bea Mista"]["status"] == "ambiguous"
    assert sorted(run.candidates("Bea Mista")) == ["A1001", "A1005"]


def test_a_name_and_institution_find_the_person(run):
    assert run.figure("Niamh O'Brien-Orr", "papers") == (4, 4)
    assert "Found at OpenAlex as A1010" in run.notes("Niamh O'Brien-Orr")


def test_namesakes_are_listed_with_evidence_while_the_rest_go_on(run):
    person = run["Luca Bianchi"]
    assert person["status"] == "ambiguous" and run.gives_no_figure("Luca Bianchi")
    assert sorted(run.candidates("Luca Bianchi")) == ["A2002", "A2003"]
    assert all(HOME in " ".join(each["evidence"]) for each in person["candidates"])
    assert run.code != 0 and run["Ada Bruni"]["status"] == "ok"


def test_a_search_with_unseen_namesakes_chooses_nobody(run):
    assert run["Marco Rossi"]["status"] == "ambiguous"
    assert run.candidates("Marco Rossi")[0] == "A2004"


def test_a_middle_name_narrows_a_search_that_found_too_many(run):
    assert run.figure("Maria Grazia Russo", "papers") == (2, 2)


def test_a_name_carries_no_operator_into_the_search(run):
    (request,) = run.asked("openalex", "ann")
    assert request.query["search"].replace(" ", "").isalpha()
    assert request.query["search"].islower()
