"""A department's year in real Chromium. The tests share one office, and run in this order."""

import csv
import re
from dataclasses import dataclass

import pytest
from playwright.sync_api import Page, expect
from sqlalchemy import update

from interfaces.demo.generate import World
from interfaces.demo.web import SimulatedWeb
from models.db.tables import rosters
from models.rosters import runs
from tests.support.commands import Office
from tests.support.expected import true_indices
from tests.support.later_world import changed_world
from tests.support.services import wait_until
from tests.web.serving import Inspector, chromium, serve

THRESHOLDS = "sector,associate articles,associate citations,associate h\nall,2,200,2\n"


@dataclass
class Visit:
    office: Office
    web: SimulatedWeb
    inspector: Inspector
    page: Page
    origin: str

    def look(self, name, address=None):
        if address:
            self.page.goto(self.origin + address)
        self.inspector.inspect(self.page, name)

    def press(self, name, role="button"):
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=name, exact=True).first.click()

    def key(self, key):
        with self.page.expect_navigation():
            self.page.keyboard.press(key)

    def wait_for_results(self):
        expect(self.page.get_by_role("link", name="See the results")).to_be_visible()

    def save(self, link):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=link).click()
        return download.value.path()

    def figure(self, name, label):
        self.page.goto(f"{self.origin}/runs/1")
        row = self.page.locator("#results tr", has_text=name)
        return row.locator(f'[data-label="{label}"]').inner_text().replace(",", "")


@pytest.fixture(scope="module")
def office(tmp_path_factory, web):
    with Office(tmp_path_factory.mktemp("web"), **web.environment(), LOGNAME="officer") as office:
        yield office, serve(office)[1]


@pytest.fixture(scope="module")
def web():
    world = World.generate(researchers=8, papers_each=14, namesakes=1, long_profile=False)
    with SimulatedWeb(world) as web:
        yield web


@pytest.fixture(scope="module")
def inspector():
    with chromium() as browser:
        yield Inspector(browser)


@pytest.fixture(scope="module")
def visit(inspector, office, web):
    """From the first start to a finished run."""
    office, link = office
    visit = Visit(office, web, inspector, inspector.window(), link.partition("/sign-in")[0])
    visit.look("sign-in", "/")
    page, folder = visit.page, office.folder
    page.goto(link)
    visit.look("no-runs")
    visit.press("Add a roster", "link")
    visit.look("upload")
    page.locator("[name=roster]").set_input_files(web.write_roster(folder))
    page.get_by_label("Or a whole folder").set_input_files(folder / "publications")
    visit.press("Check the files")
    expect(page.get_by_role("heading", name="8 people")).to_be_visible()
    page.get_by_label("Name of the roster").fill("Simulated University")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    visit.look("preview")
    visit.press("Start")
    visit.wait_for_results()
    visit.look("progress")
    return visit


@pytest.fixture(autouse=True)
def _no_faults(visit):
    yield
    faults, visit.inspector.faults[:] = visit.inspector.faults[:], []
    assert not faults


def test_from_a_roster_to_results_to_decisions_by_keyboard_to_changed_figures(visit):
    page, world = visit.page, visit.web.world
    visit.look("department", "/runs/1")
    visit.press("Review", "link")
    visit.look("review")
    current = page.locator(".question.current")
    name = current.locator("h2").inner_text()
    researcher = next(each for each in world.researchers if each.name == name)
    profile = current.locator(f'button[value="openalex:{researcher.openalex}"]')
    visit.key(profile.get_attribute("data-key"))
    page.goto(f"{visit.origin}/runs/1/progress")
    visit.wait_for_results()
    for each in world.researchers:
        assert visit.figure(each.name, "h") == str(true_indices(world.truth(each))["h"])

    page.goto(f"{visit.origin}/runs/1/review?topic=authors")
    for key in "jkaj":
        page.keyboard.press(key)
    title, name = current.locator("h2").inner_text(), current.locator(".kicker a").text_content()
    researcher = next(each for each in world.researchers if each.name == name)
    paper = next(each for each in researcher.papers if each.title == title)
    page.keyboard.type(str(len(paper.authors)))
    visit.key("Enter")
    notice, truth = page.get_by_role("status"), f"{true_indices(world.truth(researcher))['hm']:.2f}"
    expect(notice).to_contain_text(re.compile(rf"hm [\d.]+–[\d.]+ → {truth}"))
    visit.look("review-decided")
    visit.key("u")
    expect(notice).to_contain_text(f"hm {truth} → ")
    page.keyboard.type(f"a{len(paper.authors)}")
    visit.key("Enter")
    assert visit.figure(name, "hm") == truth
    with visit.save("Download the table").open(encoding="utf-8-sig", newline="") as file:
        assert {row["name"]: row["hm"] for row in csv.DictReader(file)}[name] == truth


def test_an_appeal_from_link_to_ruling(visit):
    page, name = visit.page, visit.web.world.researchers[0].name
    before = int(visit.figure(name, "Papers"))
    visit.press(name, "link")
    visit.press("Make a private link")
    visit.look("link")
    link = page.locator(".secret").inner_text()

    # The researcher's browser runs no scripts.
    own = visit.inspector.window(java_script_enabled=False)
    own.goto(link)
    own.locator("#papers tbody a").first.click()
    own.get_by_text("This paper is not mine").click()
    own.locator("#reject").get_by_label("Why").fill("It is by a namesake in another field.")
    own.locator("#reject button").click()
    expect(own.locator("#appeals")).to_contain_text("waiting for the office")

    again = visit.inspector.window()
    again.goto(link)
    visit.inspector.inspect(again, "own-record")
    again.get_by_role("button", name="Close my record").click()
    visit.inspector.inspect(again, "own-record-closed")
    again.goto(f"{visit.origin}/my")
    visit.inspector.inspect(again, "refusal")

    visit.look("appeals", "/appeals")
    page.get_by_label("Why").fill("The affiliation is another's.")
    page.keyboard.press("Enter")
    visit.press("Accept")
    own.reload()
    expect(own.locator("#appeals")).to_contain_text("The affiliation is another's.")
    expect(own.locator("[data-figure=papers]")).to_have_text(str(before - 1))
    assert int(visit.figure(name, "Papers")) == before - 1
    assert link.rpartition("/")[2] not in (visit.office.folder / "services.log").read_text()


def test_an_exercise_is_frozen_and_compared_with_a_scheduled_recrawl(visit):
    page, web, database = visit.page, visit.web, visit.office.context().database
    (table := visit.office.folder / "thresholds.csv").write_text(THRESHOLDS)
    page.goto(f"{visit.origin}/runs/1")
    visit.press("Add an exercise, or change the method", "link")
    page.locator("[name=exercise]").select_option("asn")
    page.get_by_label("Deadline").fill("2026-12-31")
    page.get_by_label("Table of thresholds").set_input_files(table)
    page.get_by_label("Its settings").fill("rank=associate")
    visit.look("again")
    visit.press("Start")
    visit.wait_for_results()
    visit.press("See the results", "link")
    expect(page.locator("#results .tag.pass").first).to_be_visible()

    visit.press("Freeze", "link")
    visit.look("freeze")
    checksum, frozen = page.locator(".secret").inner_text(), visit.save("Download the frozen file")
    visit.press("recompute", "link")
    page.get_by_label("Frozen file").set_input_files(frozen)
    page.get_by_label("Checksum").fill(checksum)
    visit.press("Recompute")
    expect(page.get_by_role("status")).to_contain_text("Every figure and verdict of 8 people")
    visit.look("recompute")

    web.world = changed_world(web.world, 0.6)
    visit.look("rosters", "/")
    visit.look("roster", "/rosters/1#schedule")
    page.locator("[name=usual_cron]").select_option(label="Mondays at 03:00")
    visit.press("Save the schedule")
    with database.writing() as connection:
        monday = update(rosters).where(rosters.c.cron == "0 3 * * 1").values(next_due=1)
        assert connection.execute(monday).rowcount == 1
    with database.reading() as connection:
        wait_until(lambda: runs.by_id(connection, 3))
    page.goto(f"{visit.origin}/runs/3/progress")
    visit.wait_for_results()
    visit.look("department-changed", "/runs/3?sort=h")
    assert page.locator(".was.rose").count()
    visit.press("Compare", "link")
    page.get_by_label("A frozen file").set_input_files(frozen)
    visit.press("Compare with the file")
    expect(page.get_by_text(re.compile(r"citations \+\d+")).first).to_be_visible()
    visit.look("compare")


def test_a_figure_opens_to_its_evidence(visit):
    page, api = visit.page, f"{visit.origin}/api/runs/3/researchers"
    name, work = next(
        (person["name"], work)
        for person in page.request.get(api).json()["items"]
        for work in page.request.get(f"{api}/{person['researcher']}/works").json()["items"]
        if work["evidence"][0]["evidence"]["xpath"]
    )
    page.goto(f"{visit.origin}/runs/3")
    visit.press(name, "link")
    visit.look("person")
    visit.press("hm", "link")
    visit.look("figure")
    page.go_back()
    with page.expect_navigation():
        page.locator("#papers tr", has_text=work["title"]).locator("a").last.click()
    page.locator("#type summary").click()
    visit.look("paper")
    expect(page.locator("#evidence .claim").first).to_contain_text(
        work["evidence"][0]["evidence"]["xpath"]
    )
    visit.look("distributions", "/runs/3/distributions")
    for name, address in {"runs": "/", "decisions": "/decisions", "account": "/account"}.items():
        visit.look(name, address)


def test_referees_are_found(visit):
    page, (author, *_) = visit.page, visit.web.world.researchers
    submissions = visit.office.folder / "submissions.csv"
    submissions.write_text(f'title,authors\n"{author.papers[0].title}",Ivo Jensen\n', "utf-8")
    page.goto(f"{visit.origin}/runs/3/analysis")
    visit.press("Analyse")
    referees = page.get_by_role("link", name="Referees", exact=True)
    expect(referees).to_be_visible(timeout=180_000)
    visit.press("Referees", "link")
    page.get_by_label("Submissions").set_input_files(submissions)
    visit.press("Suggest referees")
    expect(page.get_by_role("link", name=author.name).first).to_be_visible()
    visit.look("referees")
