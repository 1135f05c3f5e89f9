"""Discovery's pages in Chromium, on a phone and on a desktop."""

from interfaces.demo.server import NOT_FOUND, Server
from tests.integration.discovery.crawling import Crawling
from tests.integration.discovery.department import homepage, links, page
from tests.support.commands import Office
from tests.support.faults import FaultyHost
from tests.web.serving import Inspector, chromium, serve

LONG = "/people/" + "Wolfeschlegelsteinhausenbergerdorff" * 3


def test_the_pages_are_accessible_fit_the_screen_and_follow_a_crawl(tmp_path):
    with Office(tmp_path) as office, chromium() as browser:
        settings = office.context().settings
        with Crawling(settings.database, settings.home) as crawling:
            staff = [("/people/ada-bruni", "Ada Bruni"), (LONG, "Hubert Wolfe"), ("/gone", "Kim")]
            crawling.replies["/people/"] = page("Faculty and staff", links(staff))
            crawling.replies[LONG] = homepage("Hubert Wolfe")
            key = crawling.discover(contact=True)["Ada Bruni"].key
            crawling.discover(LONG)
        _, link = serve(office)
        inspector = Inspector(browser)
        window = inspector.window()
        window.goto(link)
        for name, path in (("list", ""), ("people", "/1"), ("person", f"/1/people/{key}")):
            window.goto(f"{link.partition('/sign-in')[0]}/discoveries{path}")
            window.evaluate("document.querySelectorAll('main details').forEach(d => d.open = 1)")
            inspector.inspect(window, f"discovery-{name}")
        assert "coasts, tides and sediments" in window.locator("dl.facts").inner_text()
        with Server(host := FaultyHost("dead", lambda _request: NOT_FOUND)):
            window.goto(f"{link.partition('/sign-in')[0]}/discoveries")
            window.fill("[name=url]", host.origin)
            window.click("text=Start the crawl")
            window.wait_for_selector("#live .tag.failed")
    assert inspector.faults == []
