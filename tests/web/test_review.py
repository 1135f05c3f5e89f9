import pytest

from application.methods import build_exercise
from application.runs import run_status
from byline.results.lists import ListFailure
from tests.support.pipeline import listing, member
from tests.web.browsing import parsed, text
from tests.web.scene import ADA, CARLO, GUS, STAFF, STRAY, TIDES, Scene
from workers.pipeline.run_lifecycle import advance_run, restart
from workers.runtime.run_tasks import work_once


def answer(scene, topic, key, **typed):
    """Send the first question of a topic as its button with this key does."""
    form = scene.staff.page(f"{scene.run}/review").css(f"[data-topic={topic}] form")[0]
    controls = form.css(f'input, button[data-key="{key}"]')
    fields = {each.attrib["name"]: each.attrib.get("value", "") for each in controls}
    fields["why"] = form.css("textarea[name=why]::text").get()
    return parsed(scene.staff.post(form.attrib["action"], data=fields | typed))


def topics(page):
    return page.css(".question::attr(data-topic)").getall()


def test_the_queue_is_in_order_of_effect_and_can_be_narrowed(scene):
    assert topics(scene.staff.page(f"{scene.run}/review"))[0] == "identity"
    assert topics(scene.staff.page(f"{scene.run}/review", topic="paper")) == ["paper"]


def test_a_decision_shows_its_effect_and_can_be_undone(scene):
    after = answer(scene, "paper", "n")
    assert STRAY.title in text(after, ".notice")
    assert "citations 65–75 → 65" in text(after, ".notice")
    assert "paper" not in topics(after)
    assert "65" in text(scene.staff.page(scene.run), "#results [data-label=Citations]")
    undone = parsed(scene.staff.submit(after.css(".notice form::attr(action)").get(), why="A slip"))
    assert "citations 65 → 65–75" in text(undone, ".notice")
    assert "Undone by officer: A slip" in text(undone, ".entry")
    assert not scene.staff.page("/decisions").css(".notice")


def test_a_paper_that_lacks_the_person_is_certain_once_it_is_confirmed(scene):
    assert "citations 65–75 → 75" in text(answer(scene, "paper", "y"), ".notice")


def test_an_author_count_moves_the_figures_of_everyone_who_has_the_paper(scene):
    scene.bench.evaluate(ADA, CARLO)
    notice = text(answer(scene, "authors", "", kind="count", authors=4), ".notice")
    assert ADA.name in notice and CARLO.name in notice
    assert scene.shown(CARLO, "hm") == "1.75"


def test_rows_that_are_merged_count_once(scene):
    answer(scene, "duplicate", "y")
    assert (scene.shown(ADA, "papers"), scene.shown(ADA, "citations")) == ("3–4", "62–75")


@pytest.mark.parametrize("steps", [None, 0, 3, 6])
def test_choosing_a_profile_gathers_it_and_asks_nothing_for_others(scene, steps):
    """After the run, and at points within it."""
    bench, cut = scene.bench, listing("Moss on basalt", 9, "Gus Holm; ...", doi="10.5555/moss")
    bench.answers["openalex", "A5000000001"] = [cut]
    whole = listing(cut.title, 9, "Gus Holm; Kim Lund", "crossref", doi=cut.doi)
    bench.answers["crossref", cut.doi] = [whole]
    bench.answers["openalex", "A3"] = ListFailure("the server is overloaded")
    if steps is None:
        bench.evaluate(*STAFF, refresh=True)
    else:
        bench.run = bench.submit(*STAFF, refresh=True)
        for _ in range(steps):
            work_once(bench.context) or bench.crawl_once() or advance_run(bench.context, bench.run)
    bench.asked.clear()
    choice = {"kind": "choose", "profile": "A5000000001", "why": "His address"}
    parsed(scene.staff.submit(f"{scene.person(GUS)}/corrections", **choice))
    bench.finish(bench.run)
    assert (scene.shown(GUS, "citations"), scene.shown(GUS, "hm")) == ("9", "0.50")
    scored = next(
        t for t in run_status(bench.context, bench.run).progress.tallies if t.stage == "score"
    )
    assert steps is not None or scored.total == 1
    assert steps is not None or {what for _, what in bench.asked} <= {
        "A5000000001",
        cut.doi,
        cut.title,
    }


def test_the_command_line_lists_the_profiles_and_gathers_the_chosen_one(scene, byline, monkeypatch):
    def work(_context, run):
        scene.bench.finish(run)
        return scene.bench.run

    monkeypatch.setattr("interfaces.cli.output.wait_for", work)
    queue = byline("review")
    assert "openalex:A5000000001  Gus Holm" in queue and "choose 'Gus Holm' ID" in queue
    assert "citations unknown → 9" in byline(
        "decide", "choose", "Holm", "A5000000001", "--why", "His"
    )


def test_a_profile_that_the_run_would_not_gather_is_refused(scene):
    scene.bench.evaluate(*STAFF, sources=("openalex",))
    choice = {"kind": "choose", "profile": "dblp:12/3456", "why": "His page says so"}
    refused = scene.staff.submit(f"{scene.person(GUS)}/corrections", **choice)
    assert "would not gather dblp:12/3456" in text(parsed(refused, 400))
    assert "No decision" in text(scene.staff.page("/decisions"))


def test_a_year_and_a_type_are_set_on_a_papers_page_and_shown_by_the_api(scene):
    key = scene.key(ADA, TIDES)
    for kind, value in (("year", 1999), ("type", "chapter")):
        form = scene.staff.page(f"{scene.person(ADA)}/papers/{key}").css(f"#{kind} form")[0]
        fields = {one.attrib["name"]: one.attrib.get("value") for one in form.css("[name]")}
        assert kind in fields
        parsed(scene.staff.post(form.attrib["action"], data=fields | {kind: value, "why": "Seen"}))
    work = scene.staff.get(f"/api/runs/1/researchers/{scene.number(CARLO)}/works/{key}").json()
    assert (work["year"], work["type"]) == (1999, "chapter")
    assert "was published in 1999" in str(work["flags"])


def test_choosing_a_profile_leaves_a_paused_run_paused(scene):
    # A parked run that carries on has results too, and is not over.
    with scene.bench.database.writing() as connection:
        restart(scene.bench.context, connection, scene.bench.run)
    scene.staff.submit(f"{scene.run}/control", action="pause")
    answer(scene, "identity", "1")
    assert scene.bench.reread(scene.bench.run).state == "paused"


def test_a_sudden_change_waits_to_be_accepted(scene):
    scene.bench.answers["openalex", "A1"] = [TIDES]
    scene.bench.evaluate(*STAFF, refresh=True)
    assert "papers 4–5 → 1" in text(answer(scene, "change", "y"), ".notice")


def test_an_earlier_result_takes_no_decision(scene):
    earlier, key = scene.person(ADA), scene.key(ADA, STRAY)
    scene.bench.evaluate(*STAFF, refresh=True)
    assert not scene.staff.page(f"{earlier}/papers/{key}").css("#corrections")
    reply = scene.staff.submit(f"{earlier}/corrections", kind="reject", paper=key, why="No")
    assert "Run 2 has a newer result" in text(parsed(reply, 400))


def test_a_faulty_decision_changes_nothing(scene):
    sound = {"kind": "reject", "paper": scene.key(ADA, STRAY), "why": "No"}
    faults = [{"why": " "}, {"why": "\0"}, {"paper": ""}]
    for fault in faults + [{"kind": kind} for kind in ("x", "count", "add", "year", "type")]:
        reply = scene.staff.submit(f"{scene.person(ADA)}/corrections", **sound | fault)
        assert reply.status_code == 400, fault
    assert "No decision" in text(scene.staff.page("/decisions"))


def test_a_type_or_year_that_keeps_a_verdict_open_is_asked_for_and_closes_it(bench, app):
    rules = """name = "own"\ntitle = "Own rules"\ndated = "2026"\n[[tracks]]\nneeded = 1
        [[tracks.indicators]]\nname = "recent"\nlabel = "Articles"\nindex = "papers"
        types = "article"\nyears = 10\nthreshold = 1"""
    scene = Scene(bench, app)
    bench.answers["openalex", "A9"] = [listing("Moss on basalt", 9, year=None)]
    exercise = build_exercise(rules, "own.toml", "2026-12-31", None, [])
    bench.evaluate(member("Ada Bruni", openalex="A9"), roster="one", exercise=exercise)
    answer(scene, "type", "", kind="type", type="article")
    notice = text(answer(scene, "year", "", kind="year", year=2024), ".notice")
    assert "Articles: 0–1 → 1" in notice and "undecided → pass" in notice
