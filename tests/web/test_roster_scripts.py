"""What the pages' script adds to uploads and progress, in Chromium, with no server process."""

import pytest
from playwright.sync_api import expect

from interfaces.web.rendering import asset_content
from tests.web.browsing import ORIGIN
from tests.web.scene import STAFF
from tests.web.serving import chromium

DROP = """([zone, names]) => {
  const dataTransfer = new DataTransfer();
  for (const name of names) dataTransfer.items.add(new File(["x"], name));
  document.querySelectorAll(".drop")[zone].dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def opened(browser, html):
    """Show one page. Any other request fails, as when the server has died."""

    def answer(route):
        if "web.js" in route.request.url:
            route.fulfill(body=asset_content("web.js"), content_type="text/javascript")
        elif route.request.is_navigation_request():
            route.fulfill(body=html, content_type="text/html")
        else:
            route.abort()

    page = browser.new_context(timezone_id="Asia/Tokyo").new_page()
    page.clock.install()
    page.route("**/*", answer)
    page.goto(ORIGIN)
    return page


def test_dropped_files_are_added_listed_and_can_be_taken_out(browser, staff):
    page = opened(browser, staff.get("/queue").text)
    page.evaluate(DROP, [2, ["ada.bib", "carlo.bib"]])
    page.evaluate(DROP, [2, ["eva.bib"]])
    page.get_by_label("Remove carlo.bib").click()
    sent = page.locator(".drop [name=files]").evaluate("i => [...i.files].map(f => f.name)")
    assert sent == ["ada.bib", "eva.bib"]


def test_progress_notices_a_dead_server(browser, scene):
    scene.bench.submit(*STAFF, refresh=True)
    page = opened(browser, scene.staff.get("/runs/2/progress").text)
    expect(page.locator("#unreachable")).to_be_hidden()
    with page.expect_event("requestfailed", lambda request: "part=1" in request.url):
        page.clock.run_for(1000)
    expect(page.locator("#unreachable")).to_be_visible()


def test_times_and_a_new_schedule_are_in_the_readers_zone(browser, scene):
    page = opened(browser, scene.staff.get("/rosters/1").text)
    expect(page.locator("time").first).to_contain_text("GMT+9")
    expect(page.locator("[name=timezone]")).to_have_value("Asia/Tokyo")
