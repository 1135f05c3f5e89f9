"""Every route under each role, in and out of scope. A route that is added later is walked too."""

import re
from dataclasses import replace

import pytest
from fastapi.routing import iter_route_contexts

from application import accounts, appeals
from application.methods import build_exercise
from byline.errors import BylineError
from byline.records import Appointment
from interfaces.web.access import Audience, audience_of
from interfaces.web.errors import FROM_ELSEWHERE
from interfaces.web.permissions import REQUIREMENTS
from models.access import EVERYTHING, Access, Role, has_people_in_scope, people_in_scope
from models.accounts import CredentialKind
from models.rosters import runs
from tests.support.pipeline import listing, member
from tests.web import test_exports as exported
from tests.web.browsing import Client, parsed, readable, text, texts
from tests.web.scene import ADA, CARLO, EVA, GUS, MARKED, STAFF, THRESHOLDS, TIDES, Scene
from tests.web.test_access import everything_stored

ZED = replace(member("Zed Quill", openalex="A9"), department="Law")
TREATY = listing("Treaties on the seabed", 77, "Zed Quill; Ada Bruni; ...")
OTHER_ROSTER = ("Quill", "Hiring", TREATY.title, "of-zed")
OTHER_UNITS = ("Fodor", "Holm", "Biology", "Peat fires", "of-eva")
REASONS = ("grounds-", "reason-")
ACCOUNTS = {
    "viewer of a unit": Access(Role.VIEWER, (), ("physics",)),
    "viewer of a roster": Access(Role.VIEWER, (1,)),
    "officer of a unit": Access(Role.OFFICER, (1,), ("Physics",)),
    "officer of a roster": Access(Role.OFFICER, (1,)),
    "administrator": EVERYTHING,
}
# These are written apart from the table of requirements, so that a slip in it is noticed.
NEVER_FOR_VIEWERS = re.compile("appeals|decisions|freeze|frozen|recompute|review|links")
ONLY_FOR_ADMINISTRATORS = re.compile(
    "^/(staff|discoveries)|(?<!{list_id}/)delete|prune|erase|/data"
)


def signed_in(app, access, name="limited"):
    accounts.add_account(app.state.site.context, name, None, access)
    return Client(app).sign_in(name)


@pytest.fixture
def targets(scene):
    """Two rosters. Three people have an appeal and a decision each, and these are their ids."""
    bench, found = scene.bench, {}
    bench.answers["openalex", "A9"] = [TREATY]
    for label, who, paper in (("ada", ADA, TIDES), ("eva", EVA, MARKED), ("zed", ZED, TREATY)):
        if who is ZED:
            bench.evaluate(ZED, roster="Hiring")
        key, number = scene.key(who, paper), len(found) + 1
        form = {"kind": "year", "paper": key, "year": 2019, "why": f"grounds-of-{label}"}
        parsed(scene.researcher(who).submit("/my/corrections", **form))
        form |= {"year": 2018, "why": f"reason-of-{label}"}
        parsed(scene.staff.submit(f"{scene.person(who)}/corrections", **form))
        found[label] = {"run_id": bench.run.id, "roster_id": bench.run.roster_id, "key": key}
        found[label] |= {"researcher_id": scene.number(who)}
        found[label] |= {"appeal_id": number, "decision_id": number}
    return found


def staff_routes(app):
    return {
        (method, route.path)
        for route in iter_route_contexts(app.routes)
        for method in route.methods - {"HEAD"}
        if audience_of(route.path) in {Audience.STAFF, Audience.PROGRAM}
    } - {("GET", "/api/openapi.json")}


def addresses(pattern, targets):
    """Map the route's address for each person to the first person that it can be about."""
    pattern, found = pattern.replace("figures/{key}", "figures/h"), {}
    for label, ids in targets.items():
        values = dict.fromkeys(re.findall(r"{(\w+)}", pattern), 99) | ids | {"action": "pause"}
        found.setdefault(pattern.format(**values), label)
    return found


@pytest.mark.parametrize("account", ACCOUNTS)
def test_every_route_keeps_to_the_role_and_the_scope(scene, targets, account):
    access = ACCOUNTS[account]
    client, is_viewer = signed_in(scene.app, access), access.role is Role.VIEWER
    client.follow_redirects, csrf = False, client.token()
    token = accounts.grant(client.context, "limited", CredentialKind.DECIDING_TOKEN, 600)
    client.headers["Authorization"] = f"Bearer {token}"
    hidden = [*OTHER_ROSTER, *OTHER_UNITS * bool(access.units), *REASONS * is_viewer]
    within = ["ada", *["eva"] * (not access.units)]
    if access.is_administrator:
        hidden, within, targets = [], ["ada"], {"ada": targets["ada"]}
    before, opened = everything_stored(scene), set()
    for method, pattern in sorted(staff_routes(scene.app)):
        needed = REQUIREMENTS.get((method, pattern))
        allowed = access.is_administrator or bool(
            needed and access.has_role(needed.role) and not (needed.whole_roster and access.units)
        )
        # The check of a frozen file names no roster, so only the role counts.
        allowed |= pattern == "/recompute" and not is_viewer
        assert not (allowed and is_viewer and NEVER_FOR_VIEWERS.search(pattern))
        assert not (needed and ONLY_FOR_ADMINISTRATORS.search(pattern))
        for address, whose in addresses(pattern, targets).items():
            if not (allowed and whose in within):
                reply = client.request(method, address, data={"csrf": csrf})
                assert reply.status_code == 403 and FROM_ELSEWHERE not in reply.text, address
            elif method == "GET":
                reply = client.get(address)
                assert reply.status_code < 500 and reply.status_code != 403, address
                opened |= {pattern} if reply.status_code == 200 else set()
            elif pattern.startswith("/api"):
                continue
            else:
                # The role is checked before the form's token, so this changes nothing.
                assert not is_viewer or pattern.startswith(("/account", "/sign-out"))
                reply = client.post(address)
                assert FROM_ELSEWHERE in reply.text, address
            shown = readable(reply)
            assert not [each for each in hidden if each in shown], address
    assert everything_stored(scene) == before
    assert opened >= {"/", "/runs/{run_id}", "/runs/{run_id}/report.zip", "/api/runs"}


def test_every_listed_route_exists(app):
    assert not REQUIREMENTS.keys() - staff_routes(app)


def test_a_new_route_is_for_administrators_only(app, staff):
    app.get("/runs/{run_id}/new")(lambda: "secret")
    assert staff.get("/runs/1/new").status_code == 200
    assert signed_in(app, ACCOUNTS["officer of a roster"]).get("/runs/1/new").status_code == 403


def test_a_unit_s_officer_counts_and_decides_only_within_it(scene, targets):
    officer = signed_in(scene.app, ACCOUNTS["officer of a unit"])
    results = officer.page("/runs/1")
    assert texts(results, "#results tbody th > a") == [ADA.name, CARLO.name]
    everyone = officer.get("/api/runs/1/review").json()
    assert {each["researcher"] for each in everyone["items"]} <= {1, 2}
    assert texts(results, ".summary dd:not(.under)") == ["2", str(everyone["total"]), "1"]
    assert "2 people" in text(officer.page("/"))
    assert "grounds-of-ada" in text(officer.page("/appeals"))
    assert "reason-of-ada" in text(officer.page("/decisions"))
    assert not officer.page("/decisions", search="Fodor").css(".entry")
    assert not officer.page("/runs/1", search="Fodor").css("#results")
    for address in ("/runs/1/compare?old=2", "/runs/+2", "/runs/2.0", "/runs/1/people/3.0"):
        assert officer.get(address).status_code == 403
    parsed(officer.fill("/decisions", "/1/undo", why="A slip"))
    parsed(officer.fill("/appeals", "/appeals/1", ruling="accept", why="So it is"))


@pytest.mark.parametrize("account", ["viewer of a unit", "officer of a roster"])
def test_a_page_offers_only_what_the_account_can_use(scene, account):
    client, person = signed_in(scene.app, ACCOUNTS[account]), scene.person(ADA)
    pages = [client.page(each) for each in ("/", scene.run, person)]
    links = {link for page in pages for link in page.css("a[href^='/']::attr(href)").getall()}
    assert [link for link in links if client.get(link).status_code == 403] == []
    assert f"{person}/dossier.html" in links
    forms = {action for page in pages for action in page.css("form::attr(action)").getall()}
    assert (forms == {"/sign-out"}) == account.startswith("viewer")


def test_a_viewer_never_sees_a_correction_for_leave(bench, app):
    scene = Scene(bench, app)
    asn = build_exercise("asn", "", "2026-12-31", ("t.csv", THRESHOLDS), ["rank=associate"])
    bench.evaluate(replace(ADA, extra=(("leave correction", "37%"),)), CARLO, exercise=asn)
    viewer = signed_in(app, Access(Role.VIEWER, (1,)))
    for ending in ("", "/dossier.html"):
        address = scene.person(ADA) + ending
        assert "37%" in scene.staff.get(address).text
        assert "37%" not in viewer.get(address).text
    assert "37%" not in readable(viewer.get(f"{scene.run}/report.zip"))


def test_a_faculty_includes_joint_appointments_and_loses_those_who_move(scene):
    posts = (Appointment("Biology", "Life"), Appointment("Earth", "Science"))
    scene.bench.evaluate(*STAFF[:3], replace(GUS, stated_appointments=posts))
    officer = signed_in(scene.app, Access(Role.OFFICER, (), ("Science",)))
    assert texts(officer.page(scene.run), "#results tbody th > a") == [GUS.name]
    earlier = scene.person(GUS)
    scene.bench.evaluate(*STAFF)
    assert officer.submit(f"{earlier}/links", days=1).status_code == 403


def test_a_scope_follows_a_row_that_changes_within_a_run(scene):
    access, run = Access(Role.VIEWER, (), ("LAW",)), scene.bench.run
    with scene.bench.context.database.writing() as connection:
        assert people_in_scope(connection, access, run) == set()
        assert not has_people_in_scope(connection, access, run)
        *others, (last, row) = runs.enrolments(connection, run.id).items()
        moved = replace(row, member=replace(row.member, department="Law"))
        runs.enrol(connection, run.id, [*others, (last, moved)])
        assert people_in_scope(connection, access, run) == {last}
        assert has_people_in_scope(connection, access, run)
        assert people_in_scope(connection, access, run, among=dict(others)) == set()


@pytest.mark.parametrize("page", [1, 3, 4, None])
def test_members_are_read_once_and_in_order_whatever_the_size_of_a_page(scene, page):
    with scene.bench.context.database.reading() as connection:
        everyone = runs.researcher_ids(connection, scene.bench.run.id)
        for asked, expected in ((None, everyone), (everyone[:0:-1], everyone[1:]), ([], [])):
            rows = runs.packed_enrolments(connection, scene.bench.run.id, asked, page)
            assert [number for number, _ in rows] == expected


def test_a_token_does_no_more_than_its_account_does_now(scene):
    officer, context = signed_in(scene.app, ACCOUNTS["officer of a roster"]), scene.bench.context
    scene.token()
    made = officer.fill("/account", "/tokens", label="mine", can_decide="true")
    assert texts(parsed(made), "tbody th") == ["mine"]
    headers = {"Authorization": f"Bearer {text(parsed(made), '.secret')}"}
    theirs = accounts.list_tokens(context)[0]
    assert officer.submit(f"/account/tokens/{theirs.id}/revoke").status_code == 404
    decision = {"kind": "reject", "paper": scene.key(ADA, TIDES), "why": "Not hers"}
    address = f"/api/runs/1/researchers/{scene.number(ADA)}/decisions"
    accounts.set_access(context, "limited", ACCOUNTS["viewer of a roster"])
    assert officer.post(address, json=decision, headers=headers).status_code == 403
    accounts.set_access(context, "limited", ACCOUNTS["officer of a unit"])
    same = {"kind": "same", "former": "Anyone", "why": "One person"}
    assert officer.post(address, json=same, headers=headers).status_code == 403
    assert officer.post(address, json=decision, headers=headers).status_code == 201


def test_an_officer_s_upload_changes_only_their_own_roster(scene):
    scene.bench.evaluate(ZED, roster="Hiring")
    officer = signed_in(scene.app, ACCOUNTS["officer of a roster"])
    roster = {"roster": ("Hiring.csv", b"name,id,openalex\nAda Bruni,17,A5000000009\n")}
    checked = officer.fill("/rosters/1/queue", "/queue", files=roster)
    assert officer.submit(checked.url.path, name="Hiring").status_code == 403
    parsed(officer.submit(checked.url.path))
    listed = scene.staff.get("/api/runs").json()["items"]
    assert [each["roster"] for each in listed] == ["staff", "Hiring", "staff"]


def test_an_officer_cannot_reach_someone_by_adding_them_to_their_roster(scene):
    scene.bench.evaluate(member("Zed Quill", openalex="A5000000009"), roster="Hiring")
    officer = signed_in(scene.app, ACCOUNTS["officer of a roster"])
    roster = {"roster": ("staff.csv", b"name,openalex\nZed Quill,A5000000009\n")}
    checked = officer.fill("/rosters/1/queue", "/queue", files=roster)
    assert officer.submit(checked.url.path).status_code == 403
    assert len(scene.staff.get("/api/runs").json()["items"]) == 2


def test_an_administrator_manages_accounts_by_page(scene):
    staff, ines = scene.staff, Client(scene.app)
    assert staff.fill("/staff", "/staff", name="Ines", role="viewer").status_code == 400
    made = staff.fill("/staff", "/staff", name="Ines", role="viewer", units="Biology")
    ines.page(text(parsed(made), ".secret"))
    assert texts(ines.page(scene.run), "#results tbody th > a") == [GUS.name]
    parsed(staff.fill("/staff", "/role", name="ines", role="officer", rosters=1))
    assert len(ines.page(scene.run).css("#results tbody tr")) == len(STAFF)
    assert staff.submit("/staff/role", name="Officer", role="viewer", rosters=1).status_code == 400
    assert staff.submit("/staff/remove", name="officer").status_code == 400
    parsed(staff.fill("/staff", "/remove", name="ines"))
    assert ines.get(scene.run).url.path == "/sign-in"


@pytest.mark.parametrize(
    ("later", "still_open"),
    [("officer of a roster", [ADA, GUS]), ("officer of a unit", [ADA]), ("viewer of a roster", [])],
)
def test_private_links_end_with_the_right_to_make_them(scene, later, still_open):
    context, run = scene.bench.context, scene.bench.run
    accounts.add_account(context, "ines", None)

    def link(person, who):
        return appeals.make_links(context, run, scene.number(person), "", who, 30)[0].link

    def opens(address):
        return bool(appeals.find_link(context, address.removeprefix("/link/")))

    hers, anothers = {each: link(each, "ines") for each in (ADA, GUS)}, link(GUS, "officer")
    accounts.set_access(context, "ines", ACCOUNTS[later])
    assert [each for each in hers if opens(hers[each])] == still_open
    assert ("Send new ones" in accounts.remove_account(context, "ines")) == bool(still_open)
    assert not any(map(opens, hers.values())) and opens(anothers)


def test_roles_are_managed_by_command(scene, byline):
    byline("staff", "add", "ines", "--unit", "PHYSICS", typed="p" * 12 + "\n")
    assert "ines: viewer, for Physics in every roster" in byline("staff", "list")
    byline("staff", "role", "ines", "officer", "--roster", "staff")
    assert accounts.list_accounts(scene.bench.context)["ines"].access == Access(Role.OFFICER, (1,))
    for wrong in (
        ["viewer"],
        ["viewer", "--unit", "Fysics"],
        ["administrator", "--unit", "Physics"],
    ):
        with pytest.raises(BylineError):
            byline("staff", "role", "ines", *wrong)


def test_a_person_is_exported_and_erased_by_page(scene):
    person = scene.person(CARLO)
    assert scene.staff.get(f"{person}/data.json").json()["runs"][0]["run"] == 1
    assert scene.staff.fill(f"{person}/data", "/erase", name=ADA.name).status_code == 400
    scene.staff.page(person)
    parsed(scene.staff.fill(f"{person}/data", "/erase", name="carlo dalla"))
    assert scene.staff.get(person).status_code == 404
    assert CARLO.name not in text(scene.staff.page(scene.run))


def test_a_unit_sees_nothing_of_the_institution_s_export(bench, app, staff):
    members = replace(exported.ADA, department="Physics"), exported.CARLO
    exported.evaluate(bench, exported.export(), members)
    viewer = signed_in(app, ACCOUNTS["viewer of a unit"])
    assert "Zeno" in readable(staff.get("/runs/1/report.zip"))
    assert exported.ONLY_THE_INSTITUTION in text(viewer.page("/runs/1"))
    for ending in ("", "/report.zip", "/report.xlsx", "/export", "/people/1/dossier.html"):
        shown = readable(viewer.get(f"/runs/1{ending}"))
        assert "Zeno" not in shown and "Volcanic" not in shown
