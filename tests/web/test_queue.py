from dataclasses import replace

import pytest

from application.methods import MethodChoices, build_method
from application.rosters.start import RosterSubmission, start_run
from application.rosters.uploads import FileMatcher
from application.run_control import list_schedules
from application.runs import find_run
from byline.errors import BylineError
from byline.results.lists import ListFailure
from tests.web.browsing import Client, parsed, text, texts
from tests.web.scene import ADA, STAFF, THRESHOLDS

PAPERS = b'Cites,Authors,Title,Year\n12,"A Bruni, C Dalla",Tidal heating of icy moons,2020\n'


def upload(staff, roster, *files):
    sent = [("roster", ("physics.csv", roster.encode())), *(("files", each) for each in files)]
    return staff.submit("/queue", files=sent)


def results(bench):
    return bench.finish(find_run(bench.context))


def test_the_preview_tells_how_columns_rows_and_files_were_read(staff, bench):
    roster = (
        "Cognome;Nome;Shoe size;ORCID;publications\nBruni;Ada;38;;ada.csv\nDalla;Carlo;44;12;\n"
    )
    preview = parsed(upload(staff, roster))
    assert texts(preview, "#columns [selected]")[:3:2] == ["Family name", "Not understood"]
    assert texts(preview, "tbody th")[0] == "Ada Bruni"
    assert "row 3" in text(preview, "#problems")
    assert "ada.csv was not uploaded" in text(preview, "#files")
    assert "Nothing has been evaluated" in text(staff.page("/"))


def test_the_choices_become_the_method_and_the_schedule(staff, bench):
    roster = "name,publications\nAda Bruni,Exports\\Ada.CSV\n"
    draft = upload(staff, roster, ("ada.csv", PAPERS)).url.path
    choices = {"name": "Physics", "year": 2025, "from_year": "", "index": ["h", "hm"]}
    choices |= {"formulas": "twice = 2 * h\r\n", "cron": "0 3 * * 1", "timezone": "Europe/Rome"}
    assert staff.submit(draft, **choices).url.path == "/runs/1/progress"
    shown = results(bench)["Ada Bruni"].indices
    assert {key: value.low for key, value in shown.items()} == {"h": 1, "hm": 0.5, "twice": 2}
    assert (bench.run.method.rules.year, list_schedules(bench.context)[0].cron) == (
        2025,
        "0 3 * * 1",
    )
    assert staff.get(draft).status_code == 404


@pytest.mark.parametrize(
    "wrong", [{"cron": "weekly"}, {"exercise": "asn"}, {"formulas": "x = ("}, {"name": " "}]
)
def test_a_wrong_choice_starts_nothing_and_keeps_the_others(staff, wrong):
    draft = upload(staff, "name\nAda Bruni\n").url.path
    again = parsed(sent_as_it_stands(staff, draft, **{"from_year": 2011} | wrong), 400)
    assert text(again, ".wrong") and again.css("[name=from_year]::attr(value)").get() == "2011"
    assert "Nothing has been evaluated" in text(staff.page("/"))


def test_a_roster_replaces_one_of_its_name_only_when_told_to(scene):
    draft = upload(scene.staff, "name\nIvo Jensen\n").url.path
    assert "has this name already" in text(parsed(scene.staff.submit(draft, name="staff"), 409))
    assert scene.staff.submit(f"/rosters/1{draft}").url.path == "/runs/2/progress"


def test_a_roster_cannot_name_a_file_on_the_server(staff, bench, tmp_path, monkeypatch):
    (tmp_path / "kept.csv").write_bytes(PAPERS)
    monkeypatch.chdir(tmp_path)
    names = [tmp_path / "kept.csv", "kept.csv", f"../{tmp_path.name}/kept.csv"]
    roster = "".join(f"Ada {'BCD'[n]}runi,{name}\n" for n, name in enumerate(names))
    staff.submit(upload(staff, f"name,publications\n{roster}").url.path, name="Physics")
    people = results(bench).values()
    assert [person.assessment.status for person in people] == ["failed"] * 3
    assert all("was not uploaded" in person.assessment.notes[0] for person in people)


@pytest.mark.parametrize(
    ("uploaded", "named", "places"),
    [
        (["pubs.csv"], ["ada/pubs.csv", "carlo/pubs.csv"], [None, None]),
        (["pubs.csv", "pubs.csv"], ["pubs.csv"], [None]),
        (["all/carlo/pubs.csv", "all/ada/pubs.csv"], ["ada/pubs.csv", "carlo\\pubs.csv"], [1, 0]),
        (["all/ada/pubs.csv"], ["ada/pubs.csv", "carlo/pubs.csv"], [0, None]),
        (["E\u0301va.bib"], ["./éva.bib", "Éva.bib", "."], [0, 0, None]),
    ],
)
def test_a_file_goes_only_to_the_row_that_surely_names_it(uploaded, named, places):
    def place(name):
        try:
            return FileMatcher(uploaded, named).position_of(name)
        except BylineError:
            return None

    assert list(map(place, named)) == places


def test_a_draft_is_its_uploaders(app, staff):
    draft = upload(staff, "name\nAda Bruni\n").url.path
    assert Client(app).sign_in("another").get(draft).status_code == 404


def test_a_file_that_is_no_roster_is_explained(staff):
    assert "physics.csv" in text(parsed(upload(staff, ""), 400), ".wrong")


def test_an_upload_stops_at_the_limit_whether_or_not_it_declares_its_length(staff, monkeypatch):
    monkeypatch.setattr("interfaces.web.middleware.LARGEST_UPLOAD", 2**18)
    assert "0.25 MB" in text(parsed(upload(staff, "name\n" * 2**16), 413))
    opening = b'--b\r\nContent-Disposition: form-data; name="roster"; filename="r.csv"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    reply = staff.post("/queue", content=iter([opening, b"x" * 2**19]), headers=headers)
    assert "content-length" not in reply.request.headers and reply.status_code == 413


def sent_as_it_stands(staff, address, files=None, within="main", **changed):
    form = staff.page(address).css(f"{within} form[method=post]")[0]
    fields = {}
    for one in form.css(
        "input:not([type=file]):not([type=checkbox]):not([type=radio]), [checked], textarea, select"
    ):
        value = one.css("[selected]::attr(value), textarea::text").get() or one.attrib.get("value")
        fields.setdefault(one.attrib["name"], []).append(value or "")
    return staff.post(form.attrib["action"], data=fields | changed, files=files)


def test_an_exercise_is_added_to_a_stored_roster_and_the_rest_of_its_method_stays(scene):
    bench, staff = scene.bench, scene.staff
    typed = {"year": 2025, "from_year": 2001, "formula": ["twice=2*h"], "index": ["h", "hc"]}
    method = build_method(
        MethodChoices(**typed, types=["unknown"], sources=["openalex"], settle=True)
    )
    bench.finish(start_run(bench.context, RosterSubmission("staff", [(ADA, None)], {}.get, method)))
    asn = {"exercise": "asn", "deadline": "2026-12-31", "settings": "rank=associate"}
    lacking = sent_as_it_stands(staff, "/runs/1/again", **asn)
    assert "needs a table of thresholds" in text(parsed(lacking, 400), ".wrong")
    table = {"thresholds": ("t.csv", THRESHOLDS)}
    assert sent_as_it_stands(staff, "/runs/2/again", table, **asn).url.path == "/runs/3/progress"
    assert "not over yet" in text(parsed(sent_as_it_stands(staff, "/runs/3/again"), 400))
    assert results(bench)[ADA.name].verdict and replace(bench.run.method, exercise=None) == method
    judged = bench.run.method
    parsed(sent_as_it_stands(staff, "/runs/3/again"))
    assert results(bench) and bench.run.method == judged
    parsed(sent_as_it_stands(staff, "/runs/4/again", exercise=""))
    assert results(bench) and bench.run.method == method


def test_a_failure_shows_its_cause_and_is_retried(scene):
    bench, answers = scene.bench, scene.bench.answers["openalex", "A1"]
    bench.answers["openalex", "A1"] = ListFailure("the server is overloaded")
    bench.evaluate(*STAFF, refresh=True)
    assert "the server is overloaded" in text(scene.staff.page(f"{scene.run}/progress"))
    bench.answers["openalex", "A1"] = answers
    failed = bench.run
    shown = scene.staff.submit(f"{scene.run}/control", action="retry")
    assert shown.url.path == f"/runs/{failed.id + 1}/progress"
    assert bench.finish(replace(failed, id=failed.id + 1))[ADA.name].assessment.status == "ok"
    assert bench.people(failed)[ADA.name].assessment.notes


def test_a_run_is_recrawled_paused_resumed_and_cancelled(scene):
    def press(run, action, status=200):
        page = parsed(scene.staff.submit(f"/runs/{run}/control", action=action), status)
        return page.css("[data-state]::attr(data-state)").get()

    assert press(1, "refresh") == "running"
    press(1, "refresh", 400)
    states = [press(2, action) for action in ("pause", "resume", "cancel")]
    assert states == ["paused", "running", "cancelled"]


def test_the_check_page_gives_the_cost_of_the_chosen_sources(staff):
    roster = "\n".join(["name", *(f"Ada Bruni{'a' * n}" for n in range(150))])
    reply = upload(staff, roster)
    assert texts(parsed(reply), "#cost tbody tr > *") == ["OpenAlex", "227", "38 hours", "$0.06"]
    assert texts(parsed(reply), "#cost .banner")
    other = staff.page(f"{reply.url.path}/cost?sources=dblp")
    assert texts(other, "#cost tbody tr > *") == ["DBLP", "300", "20 minutes", "free"]
