"""Pages whose answer is computed by a background job. Here every run counts as large."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from application import jobs, personal_data
from application.rosters.deletion import delete_run
from byline.errors import BylineError
from interfaces.web import JOB_FUNCTION, job_functions
from models.access import Access, Role
from models.db.backups import back_up
from models.db.tables import job_outputs, tasks
from models.queue.jobs import KEPT_S, JobKind
from tests.web.browsing import parsed, readable, text
from tests.web.scene import ADA, EVA, STAFF
from tests.web.test_freezing import reject_a_paper
from tests.web.test_roles import signed_in
from workers.runtime.maintenance import prune
from workers.runtime.run_tasks import work_once


@pytest.fixture
def large(monkeypatch):
    for kind in set(JobKind) - {JobKind.UPLOAD}:
        monkeypatch.setitem(jobs.MOST_AT_ONCE, kind, 0)


def work(scene):
    return work_once(replace(scene.bench.context, job_function=JOB_FUNCTION))


def answer(scene, address, client=None):
    """Ask, let a worker do the job, and ask again."""
    client = client or scene.staff
    assert client.get(address).status_code == 202
    assert work(scene) and not work(scene)
    return client.get(address)


def stored(scene, table=job_outputs):
    with scene.bench.database.reading() as connection:
        return len(connection.execute(select(table)).all())


def test_a_download_waits_on_a_page_of_its_own_and_is_then_offered(scene, large):
    waiting = scene.staff.get(f"{scene.run}/indices.csv?department=Physics")
    assert parsed(waiting, 202).css("#job") and not work_once(scene.bench.context)
    assert scene.staff.get(waiting.url).status_code == 202 and stored(scene, tasks) == 1
    assert work(scene)
    assert scene.staff.get(waiting.url, headers={"X-Job-Progress": "1"}).status_code == 204
    link = parsed(scene.staff.get(waiting.url)).css("main a.button::attr(href)").get()
    table = scene.staff.get(link).text
    assert ADA.name in table and "Fodor" not in table and not work(scene)


def test_a_result_from_before_a_decision_is_not_served(scene, large):
    address = f"{scene.run}/units"
    before, outputs = text(parsed(answer(scene, address)), "#all-units"), stored(scene)
    assert scene.staff.page(f"{address}/roster/citations").css("tbody tr") and not work(scene)
    reject_a_paper(scene)
    assert text(parsed(answer(scene, address)), "#all-units") != before
    assert stored(scene) == outputs


def test_a_job_that_a_decision_overtook_is_not_served_when_that_is_undone(scene, large):
    assert scene.staff.get(address := f"{scene.run}/indices.csv").status_code == 202
    reject_a_paper(scene)
    assert work(scene)
    parsed(scene.staff.submit("/decisions/1/undo", why="A slip"))
    assert scene.staff.get(address).status_code == 202


def test_a_download_is_finished_however_often_the_results_change(scene, large):
    waiting = scene.staff.get(f"{scene.run}/works.bib").url
    reject_a_paper(scene)
    assert not parsed(scene.staff.get(waiting), 202).css("#earlier")
    assert work(scene)
    parsed(scene.staff.submit("/decisions/1/undo", why="A slip"))
    link = parsed(scene.staff.get(waiting), 202).css("#earlier a::attr(href)").get()
    earlier = scene.staff.get(link).text
    assert work(scene) and not parsed(scene.staff.get(waiting)).css("#earlier")
    assert earlier.startswith("@") and earlier != scene.staff.get(f"{scene.run}/works.bib").text
    personal_data.erase(scene.bench.context, scene.number(EVA))
    assert scene.staff.get(link).status_code == 202


def test_an_account_for_a_unit_does_not_get_the_file_made_for_an_administrator(scene, large):
    address = f"{scene.run}/indices.csv"
    assert "Fodor" in readable(answer(scene, address))
    viewer = signed_in(scene.app, Access(Role.VIEWER, (), ("physics",)))
    own = readable(answer(scene, address, viewer))
    assert ADA.name in own and "Fodor" not in own


def test_a_failure_is_explained_and_is_tried_again_only_when_asked(scene, large, monkeypatch):
    def fail(_job):
        raise BylineError("The reason.")

    with monkeypatch.context() as patch:
        patch.setitem(job_functions._FUNCTIONS, JobKind.FREEZE, fail)
        page = parsed(answer(scene, address := f"{scene.run}/freeze"), 400)
        assert text(page, "[role=alert]") == "The reason."
        again = page.css("main a.button::attr(href)").get()
        page = parsed(answer(scene, again), 400)
    assert scene.staff.get(address).status_code == 400
    assert parsed(answer(scene, page.css("main a.button::attr(href)").get())).css(".secret")


def test_an_interrupted_job_is_done_by_the_next_worker(scene, large, monkeypatch):
    def stop(job):
        job.advance(job.size)
        raise KeyboardInterrupt

    scene.staff.get(address := f"{scene.run}/works.bib")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setitem(job_functions._FUNCTIONS, JobKind.WORKS, stop)
        work(scene)
    assert "Tidal" in answer(scene, address).text


def test_an_uploaded_file_is_checked_and_compared_only_for_the_account_that_sent_it(scene, large):
    page = parsed(answer(scene, f"{scene.run}/freeze"))
    content = scene.staff.get(page.css("a.button::attr(href)").get()).content
    reject_a_paper(scene)
    officer = signed_in(scene.app, Access(Role.OFFICER, (1,)))
    for address, shown in (("/recompute", ": sound."), (f"{scene.run}/compare", "1 changed")):
        sent = scene.staff.submit(address, files={"file": ("2026.byline", content)})
        assert shown in text(parsed(answer(scene, sent.url)))
        assert officer.get(sent.url).status_code == 404
    personal_data.erase(scene.bench.context, scene.number(EVA))
    assert stored(scene) == 0


def test_outputs_expire_go_with_their_runs_and_stay_out_of_backups(scene, tmp_path, monkeypatch):
    context, first = scene.bench.context, scene.bench.run
    scene.bench.evaluate(*STAFF, refresh=True)
    rows = back_up(context.database, tmp_path / "before.db")
    scene.staff.page(f"{scene.run}/compare")
    assert stored(scene) and back_up(context.database, tmp_path / "after.db") == rows
    delete_run(context, first)
    assert stored(scene) == 0
    scene.staff.page(f"{scene.run}/freeze")
    prune(context)
    assert stored(scene)
    monkeypatch.setitem(vars(context.database), "_clock_offset", KEPT_S + 1)
    prune(context)
    assert stored(scene) == 0


def test_a_worker_stores_nothing_about_a_person_who_was_erased_meanwhile(scene, large, monkeypatch):
    def erase_first(job):
        personal_data.erase(scene.bench.context, scene.number(EVA))
        job.store([("late", EVA.name.encode())])

    monkeypatch.setitem(job_functions._FUNCTIONS, JobKind.TABLE, erase_first)
    scene.staff.get(f"{scene.run}/indices.csv")
    assert work(scene) and stored(scene) == stored(scene, tasks) == 0


def test_a_selection_stands_when_the_next_fails_and_is_made_again_after_a_decision(scene, large):
    address = f"{scene.run}/submission"
    scene.staff.submit(address, exercise="vqr-2020")
    first = text(parsed(answer(scene, address)), "#summary")
    scene.staff.submit(address, exercise="poland-2022")
    page = parsed(answer(scene, address))
    assert page.css("[role=alert]") and text(page, "#summary") == first
    reject_a_paper(scene)
    ada = scene.researcher(ADA)
    assert "/runs/" not in ada.get("/my/submission").text
    assert parsed(answer(scene, "/my/submission", ada)).css("#unit-1")
