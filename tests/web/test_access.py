"""Every route, as a stranger and as a researcher. One that is added later is walked too."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from byline.errors import BylineError
from interfaces.web import middleware
from interfaces.web.app import create_app
from interfaces.web.site import checked_url
from models.db.schema import METADATA
from tests.web.browsing import Client, parsed, text
from tests.web.scene import ADA, CARLO, EVA, GUS, MARKED, PRIVATE, TIDES

OPEN_TO_ANYONE = {"/sign-in", "/sign-in/{ticket}", "/link/{secret}", "/static/{name}", "/health"}
OF_COLLEAGUES = (PRIVATE.title, "4,321", "4321", "Fodor", "Holm", "my private grounds")


def routes(scene):
    """(method, pattern, address), each address being about Carlo and his paper."""
    values = {"researcher_id": scene.number(CARLO), "key": scene.key(CARLO, PRIVATE)}
    values |= {"action": "retry", "name": "web.css"}
    found = []
    for route in iter_route_contexts(scene.app.routes):
        pattern = route.path.replace("figures/{key}", "figures/citations")
        address = re.sub(r"{(\w+)[^}]*}", lambda name: str(values.get(name[1], 1)), pattern)
        found += [(method, route.path, address) for method in route.methods - {"HEAD"}]
    assert len(found) > 45
    return found


def everything_stored(scene):
    passing = {"sign_in_attempts", "jobs", "job_outputs"}
    tables = [table for table in METADATA.sorted_tables if table.name not in passing]
    with scene.bench.database.reading() as connection:
        return [connection.execute(select(table)).all() for table in tables]


@pytest.fixture
def contested(scene):
    correction = {"kind": "reject", "paper": scene.key(CARLO, PRIVATE), "why": "my private grounds"}
    parsed(scene.researcher(CARLO).submit("/my/corrections", **correction))
    return scene, correction


def walk(client, scene, form):
    client.follow_redirects = False
    for method, pattern, address in routes(scene):
        if pattern != "/my/leave":
            yield pattern, client.request(method, address, data=form if method != "GET" else None)


def turned_away(reply):
    return reply.status_code in {401, 403} or reply.headers.get("location", "").startswith(
        "/sign-in"
    )


def test_a_stranger_gets_nothing_and_changes_nothing(contested, stranger):
    scene, correction = contested
    before = everything_stored(scene)
    for pattern, reply in walk(stranger, scene, correction | {"csrf": stranger.token("/sign-in")}):
        assert pattern in OPEN_TO_ANYONE or turned_away(reply), pattern
        assert not [each for each in (*OF_COLLEAGUES, "Bruni", "Dalla") if each in reply.text]
    assert everything_stored(scene) == before


def test_a_researcher_gets_nothing_of_anyone_else(contested):
    scene, correction = contested
    ada = scene.researcher(ADA)
    # Her secret is no good in the other places where one can be given.
    ada.cookies.set("byline_session", ada.cookies["byline_link"])
    ada.headers["Authorization"] = f"Bearer {ada.cookies['byline_link']}"
    before = everything_stored(scene)
    for pattern, reply in walk(ada, scene, correction | {"csrf": ada.token("/my")}):
        own = pattern.split("/")[1] == "my"
        assert own or pattern in OPEN_TO_ANYONE or turned_away(reply), pattern
        assert reply.status_code < 500
        assert not [each for each in OF_COLLEAGUES if each in reply.text], pattern
    assert everything_stored(scene) == before


def test_no_form_works_without_its_own_token(contested):
    scene, correction = contested
    client, other = scene.staff, Client(scene.app).sign_in()
    client.page(scene.link(CARLO))
    form = correction | {"csrf": other.token()}
    before = everything_stored(scene)
    for method, pattern, address in routes(scene):
        if method != "GET":
            for data in (form, correction):
                status = client.request(method, address, data=data).status_code
                assert status == (401 if pattern.startswith("/api/") else 403), pattern
    assert everything_stored(scene) == before


def test_a_token_opens_no_page(scene, stranger):
    stranger.headers.update(scene.token(can_queue=True))
    for pattern, reply in walk(stranger, scene, {}):
        assert pattern.startswith("/api/") or pattern in OPEN_TO_ANYONE or turned_away(reply)


def test_a_new_route_is_for_staff(app, stranger, staff):
    app.get("/my-reports")(lambda: "for staff")
    assert stranger.get("/my-reports").url.path == "/sign-in"
    assert staff.get("/my-reports").json() == "for staff"


def crawl(client, *starts):
    seen, waiting = set(starts), list(starts)
    while waiting:
        reply = client.get(address := waiting.pop())
        assert reply.status_code == 200, address
        if "content-disposition" not in reply.headers and "html" in reply.headers["content-type"]:
            yield reply
            links = set(parsed(reply).css("a::attr(href)").re(r"^/[^#]*")) - seen
            seen |= links
            waiting += links


def test_on_every_page_outside_text_is_text_and_nothing_is_cached_or_loaded(scene):
    eva = scene.researcher(EVA)
    markup = {"paper": scene.key(EVA, MARKED), "why": MARKED.title}
    parsed(eva.submit("/my/corrections", kind="reject", **markup))
    parsed(scene.staff.submit(f"{scene.person(EVA)}/corrections", kind="confirm", **markup))
    replies = [*crawl(scene.staff, "/"), *crawl(eva, "/my"), *crawl(scene.researcher(GUS), "/my")]
    assert sum("&lt;script&gt;" in reply.text for reply in replies) > 20
    for reply in replies:
        page = parsed(reply)
        assert not page.css(".outside, script:not([src]), style, [style]"), reply.url
        assert all(re.match("/[^/]", a) for a in page.xpath("//@src | //link/@href").getall())
        assert {name: reply.headers[name] for name in middleware.HEADERS} == middleware.HEADERS


def test_a_researchers_pages_lead_only_to_their_own(scene):
    paths = {reply.url.path for reply in crawl(scene.researcher(ADA), "/my")}
    assert f"/my/papers/{scene.key(ADA, TIDES)}" in paths
    assert all(path.startswith("/my") for path in paths)


def test_only_the_sites_own_names_are_answered(bench):
    client = Client(create_app(bench.context, "https://byline.test"))
    for host, status in {
        "byline.test": 200,
        "localhost:1": 200,
        "other.test": 400,
        "[": 400,
    }.items():
        assert client.get("/health", headers={"Host": host}).status_code == status


def test_a_cookie_is_for_one_site_alone(bench):
    def cookie(url):
        return Client(create_app(bench.context, url)).get("/sign-in").headers["set-cookie"]

    public = cookie("https://byline.test")
    assert public.startswith("__Host-") and "Secure" in public and "Domain" not in public
    assert len({cookie(f"http://127.0.0.1:{port}").partition("=")[0] for port in (1, 2)}) == 2


@pytest.mark.parametrize(
    "url", ["byline.test", "https://x.test/byline", "http://x:port", "http://"]
)
def test_a_public_address_is_a_hosts_root(url):
    with pytest.raises(BylineError, match="not a site's address"):
        checked_url(url)


def test_a_form_that_another_site_sent_is_refused(staff):
    staff.headers["Sec-Fetch-Site"] = "same-site"
    assert staff.submit("/sign-out").status_code == 403


def test_an_unexpected_error_tells_nothing_and_logs_no_secret(stranger, monkeypatch, caplog):
    monkeypatch.setattr("models.rosters.links.by_secret", lambda *_: {}["inner detail"])
    reply = stranger.get("/link/the-secret")
    assert "inner detail" not in text(parsed(reply, 500))
    ours = [each.getMessage() for each in caplog.records if each.name.startswith("interfaces")]
    assert ours == ["Failed to answer /link/{secret}"]
