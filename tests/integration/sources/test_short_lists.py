"""OpenAlex can answer with part of a list, status 200 and a count to match."""

from collections import Counter

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.office import open_office

NAMES = ["Ada Bruni", "Carlo Dalla", "Ida Jona", "Kim Lenz", "Mia Nori", "Oto Pace", "Rea Sarti"]
ONCE, FOR_A_RUN, CURSOR, ONE_MORE, TWO_MORE, ONE_FEWER, HIGHER_H = NAMES
# Everyone has 82 papers and an h of 41. These are the counts that their profiles state.
COUNTS = {CURSOR: None, ONE_MORE: 83, TWO_MORE: 84, ONE_FEWER: 81, HIGHER_H: 84}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    cut_replies = Counter({ONCE: 1, FOR_A_RUN: 3})

    def openalex(request):
        if "|" in request.query.get("filter", ""):
            # A query for many people times out before it has found anything.
            return made_up.openalex_page([], request.query)
        number = int(request.query.get("filter", request.path).rpartition("A")[2])
        name = NAMES[number - 1001]
        if request.path != "/works":
            stats = {"summary_stats": {"h_index": 42 if name == HIGHER_H else 41}}
            profile = made_up.openalex_author(number, name, works=COUNTS.get(name, 82), **stats)
            return HttpReply.json(profile)
        works = list(map(made_up.openalex_work, made_up.papers(name, 82)))
        if name == CURSOR and request.query["cursor"] == "*":
            return HttpReply.json(
                {"meta": {"count": 28, "next_cursor": "28"}, "results": works[:28]}
            )
        cut_replies[name] -= 1
        return made_up.openalex_page(works[:28] if cut_replies[name] >= 0 else works, request.query)

    rows = [{"name": name, "openalex": f"A{number}"} for number, name in enumerate(NAMES, 1001)]
    with open_office(tmp_path_factory.mktemp("short"), openalex=openalex) as office:
        return office.evaluate(rows), office.evaluate(rows)


def list_requests(run, name):
    condition = f"authorships.author.id:A{1001 + NAMES.index(name)}"
    return sum(r.query.get("filter") == condition for r in run.asked("openalex"))


def test_a_short_list_is_asked_for_again_at_once(runs):
    assert runs[0].figure(ONCE, "h") == (41, 41)


def test_a_cursor_is_followed_past_a_count_that_no_profile_confirms(runs):
    assert runs[0].figure(CURSOR, "h") == (41, 41)


def test_a_list_that_stays_short_gives_lower_bounds_and_the_reason(runs):
    first, _ = runs
    assert first[FOR_A_RUN]["status"] == "partial"
    assert first.figure(FOR_A_RUN, "h") == (14, None)
    assert first.figure(FOR_A_RUN, "papers") == (28, None)
    assert "28 of 82" in first.notes(FOR_A_RUN)


def test_the_next_run_asks_again_for_a_short_list_and_not_for_a_whole_one(runs):
    _, second = runs
    assert second.figure(FOR_A_RUN, "h") == (41, 41)
    assert list_requests(second, ONCE) == 0


@pytest.mark.parametrize("name", [ONE_MORE, TWO_MORE, ONE_FEWER])
def test_a_profile_that_is_off_by_one_or_two_leaves_the_list_whole(runs, name):
    first, _ = runs
    assert (first[name]["status"], first.figure(name, "papers")) == ("ok", (82, 82))
    # A list that is shorter than the profile's count is believed only if it comes twice.
    assert list_requests(first, name) == (1 if name == ONE_FEWER else 2)


def test_a_small_shortfall_is_not_tolerated_where_the_profile_has_a_higher_h(runs):
    assert runs[0].figure(HIGHER_H, "h") == (41, None)
