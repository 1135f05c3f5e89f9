"""The services' recorded replies, replayed through the whole pipeline."""

import json
import re

import pytest
from protego import Protego

from interfaces.demo.server import NOT_FOUND, HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.office import open_office

DENNER = {"name": "Carlos Denner dos Santos", "openalex": "A5003721947"}
# These need no author lists, so no publisher is asked.
COUNTS_ONLY = ("--index", "papers,citations,h,i10", "--settle")
DBLP = {
    "165/2801": "person-watt-2025.xml",
    "67/2933": "person-with-homonyms-2025.xml",
    "251/9647": "person-small-2025.xml",
    "00/5179": "disambiguation-page-2025.xml",
}


@pytest.fixture(scope="module")
def expected(recorded):
    entries = map(json.loads, recorded("index.jsonl").splitlines())
    return {entry["file"]: entry["expect"] for entry in entries}


@pytest.fixture(scope="module")
def profiles(expected):
    """Scholar's pages by a made-up id, which is also the main name in the roster."""
    kinds = ("profile-complete", "profile-first20", "not-found", "sign-in")
    files = [name for name in expected if name.removeprefix("google-scholar/").startswith(kinds)]
    return {f"user{n:03d}AAAAJ": name for n, name in enumerate(files)}


@pytest.fixture(scope="module")
def openalex(recorded):
    works = json.loads(recorded("openalex/denner-works-all-2025.json"))
    authors = {
        "/authors/A5003721947": HttpReply(recorded("openalex/denner-author-2025.json")),
        "/authors/A1001": HttpReply(recorded("openalex/author-deleted-placeholder-2025.json")),
        "/authors/A1002": HttpReply(recorded("openalex/error-404-html-2025.html"), 404),
        "/authors/A1003": HttpReply(recorded("openalex/error-400-bad-filter-2026.json"), 400),
    }
    return lambda r: authors.get(r.path) or made_up.openalex_page(works, r.query)


def by_address(replies):
    return lambda r: next((reply for text, reply in replies.items() if text in r.target), NOT_FOUND)


@pytest.fixture(scope="module")
def run(tmp_path_factory, recorded, expected, profiles, openalex):
    def scholar(request):
        name = profiles[request.query["user"]]
        return HttpReply(recorded(name), 404 if "not-found" in name else 200, "text/html")

    first, last = (f"semantic-scholar/author-papers-{n}-page-2023.json" for n in ("first", "last"))
    search = json.loads(recorded("inspire/literature-search-abridged.json"))
    search["hits"]["total"] = 2
    turing = json.loads(recorded("semantic-scholar/author-with-papers-2023.json"))
    semanticscholar = {
        "2262347/papers": HttpReply.json({"offset": 0, "data": turing["papers"]}),
        "2262347": HttpReply.json(turing),
        "offset=0": HttpReply(recorded(first)),
        "offset=100": HttpReply(recorded(last)),
        "1723755": HttpReply.json({"authorId": "1723755", "name": "Gap"}),
        "author/404": HttpReply(recorded("semantic-scholar/error-404-author-2024.json"), 404),
    }
    arxiv = {
        "many_a_1": HttpReply(recorded("arxiv/by-id-2026.xml")),
        "id_list=1707.08567": HttpReply(recorded("arxiv/by-id-2026.xml")),
        "bad_a_1": HttpReply(recorded("arxiv/error-400-2026.xml"), 400),
        "none_a_1": HttpReply(recorded("arxiv/empty-2026.xml")),
    }
    rows = [
        DENNER,
        *(
            {"name": user, "other names": expected[file].get("name", ""), "scholar": user}
            for user, file in profiles.items()
        ),
        *({"name": f"A100{n}", "openalex": f"A100{n}"} for n in (1, 2, 3)),
        *({"name": expected[f"dblp/{file}"]["name"], "dblp": pid} for pid, file in DBLP.items()),
        *({"name": f"{key} a", "arxiv": f"{key}_a_1"} for key in ("many", "bad", "none")),
        {"name": "Alan Turing", "semanticscholar": "2262347"},
        {"name": "Gap", "semanticscholar": "1723755"},
        {"name": "Nobody", "semanticscholar": "404"},
        {"name": "Shimin Yang", "inspire": "Shiming.Yang.2"},
    ]
    with open_office(
        tmp_path_factory.mktemp("recorded"),
        scholar=scholar,
        openalex=openalex,
        dblp=by_address({pid: HttpReply(recorded(f"dblp/{file}")) for pid, file in DBLP.items()}),
        semanticscholar=by_address(semanticscholar),
        arxiv=by_address(arxiv),
        inspire=lambda _: HttpReply.json(search),
    ) as office:
        office.hosts["scholar"].robots = recorded("google-scholar/robots-2026-02.txt").decode()
        return office.evaluate(rows, *COUNTS_ONLY)


def test_the_openalex_author_has_the_h_that_openalex_states(run):
    figures = [run.figure(DENNER["name"], key) for key in ("h", "i10", "citations", "papers")]
    assert figures == [(10, 10), (10, 10), (637, 637), (82, 82)]


def test_openalex_is_asked_only_for_fields_that_it_has(run, recorded):
    listed = json.loads(recorded("openalex/error-400-bad-select-2026.json"))["message"]
    of_works = set(re.findall(r"\w+", listed.partition("are:")[2]))
    of_authors = json.loads(recorded("openalex/denner-author-2025.json")).keys()
    for request in run.asked("openalex"):
        known = of_works if request.path == "/works" else of_authors
        assert set(request.query["select"].split(",")) <= known


def test_scholars_figures_are_reproduced_or_held_in_a_range(run, profiles, expected):
    checked = 0
    for user, file in profiles.items():
        for key, stated in (expected[file].get("stated") or {}).items():
            if key in {"citations", "h", "i10"} and stated is not None:
                low, high = run.figure(user, key)
                assert low <= stated and (high is None or stated <= high), file
                is_own = all(work["attribution"] == "certain" for work in run[user]["works"])
                assert "complete" not in file or (low if is_own else high) == high == stated, file
                checked += 1
    assert checked >= 45


def test_scholar_is_asked_once_a_person_and_only_where_robots_txt_allows(run, profiles, recorded):
    rules = Protego.parse(recorded("google-scholar/robots-2026-02.txt").decode())
    robots, *pages = run.asked("scholar")
    assert robots.path == "/robots.txt" and len(pages) == len(profiles)
    assert all(rules.can_fetch(page.target, "Byline") for page in pages)


def test_scholars_404_and_sign_in_pages_give_no_figure(run, profiles):
    users = [user for user, file in profiles.items() if "profile-" not in file]
    assert [run.gives_no_figure(user) for user in users] == [True, True]


def test_dblp_gives_every_record_of_a_person(run, expected):
    for file in list(DBLP.values())[:3]:
        stated = expected[f"dblp/{file}"]
        person = run[stated["name"]]
        assert person["status"] == "ok" and person["indices"]["h"] is None
        # A preprint and its published version are one work.
        assert stated["records"] - stated["informal"] <= len(person["works"]) <= stated["records"]


def test_semantic_scholar_gives_its_own_h(run, expected):
    (author,) = expected["semantic-scholar/author-with-papers-2023.json"]["authors"]
    assert run.figure("Alan Turing", "h") == (author["stated"]["h"],) * 2


@pytest.mark.parametrize(("name", "share"), [("Gap", "179 of 879"), ("Shimin Yang", "1 of 2")])
def test_pages_that_skip_or_repeat_give_a_partial_list(run, name, share):
    assert run[name]["status"] == "partial" and share in run.notes(name)


def test_arxiv_gives_a_whole_byline(run):
    (work,) = run["many a"]["works"]
    assert work["complete"] and len(work["authors"]) == 34


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("A1001", "placeholder"),
        ("A1002", "has nothing at"),
        ("A1003", "Invalid query parameters"),
        ("Rui Tan", "pools the papers"),
        ("Nobody", "has nothing at"),
        ("bad a", "incorrect id format"),
        ("none a", "lists no papers"),
    ],
)
def test_a_recorded_error_gives_no_figure(run, name, cause):
    assert run.gives_no_figure(name) and cause in run.notes(name)


@pytest.mark.parametrize(
    "page",
    ["inline-captcha-en", "inline-captcha-id-2025", "unusual-traffic-2018", "unusual-traffic-2024"],
)
def test_a_recorded_refusal_ends_the_requests_to_scholar(evaluate_once, recorded, page):
    rows = [{"name": f"user00{n}AAAAJ", "scholar": f"user00{n}AAAAJ"} for n in range(3)]
    refusal = HttpReply(recorded(f"google-scholar/blocked-{page}.html"))
    run = evaluate_once(rows, settings={"host_delays": "127.0.0.1=0.1"}, scholar=lambda _: refusal)
    assert all(run.gives_no_figure(row["name"]) for row in rows)
    assert len(run.asked("scholar", "/citations")) == 1


@pytest.fixture(scope="module")
def merged(evaluate_once, recorded, openalex):
    ours, theirs = "0000-0002-4481-0115", "0000-0003-1620-1408"
    deposited = json.loads(recorded("crossref/denner-works-by-doi-2025.json")).values()
    profile = recorded("google-scholar/profile-complete-pt-PT-AoKJ_g4AAAAJ-2025.html")
    return evaluate_once(
        [DENNER | {"orcid": ours, "scholar": "AoKJ_g4AAAAJ"}, {"name": "Empty", "orcid": theirs}],
        *("--sources", "openalex,scholar,crossref,orcid", *COUNTS_ONLY),
        openalex=lambda r: NOT_FOUND if theirs in r.target else openalex(r),
        scholar=lambda _: HttpReply(profile),
        crossref=by_address(
            {
                ours: made_up.crossref_page(list(deposited)),
                theirs: HttpReply(recorded("crossref/works-empty-2026.json")),
            }
        ),
        orcid=by_address(
            {
                ours: HttpReply(recorded("orcid/denner-works-2025.json")),
                theirs: HttpReply(recorded("orcid/works-empty-2020.json")),
            }
        ),
    )


def test_one_person_in_four_sources_has_one_list(merged):
    person = merged[DENNER["name"]]
    assert (person["status"], person["source"]) == ("ok", "highest of crossref, openalex, scholar")
    # Scholar alone gives h 17 over 176 rows. The four lists hold 377 records.
    assert merged.figure(DENNER["name"], "h")[0] == 17
    assert 150 < len({work["key"] for work in person["works"]}) < 215
    title = "artificial intelligence regulation: a framework for governance"
    (work,) = (each for each in person["works"] if each["title"].lower() == title)
    assert (work["doi"], work["source"]) == ("10.1007/s10676-021-09593-z", "scholar")


def test_recorded_empty_lists_are_not_zero(merged):
    assert merged.gives_no_figure("Empty")
    assert merged.notes("Empty").count("lists no papers") == 2


def test_europe_pmcs_recorded_records_are_read(evaluate_once, recorded):
    page = json.loads(recorded("europepmc/search-core-2026.json")) | {"hitCount": 3}
    rows = [{"name": "Ada Bruni", "orcid": made_up.orcid(1)}, {"name": "Carlo Dalla"}]
    options = ("--sources", "europepmc", *COUNTS_ONLY)
    run = evaluate_once(rows, *options, europepmc=lambda _: HttpReply.json(page))
    # The recorded papers are by other people.
    assert (run.figure("Ada Bruni", "papers"), run.figure("Ada Bruni", "h")) == ((0, 3), (0, 0))
    assert run.gives_no_figure("Carlo Dalla") and "None" not in run.notes("Carlo Dalla")
