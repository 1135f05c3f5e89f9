from application import accounts
from models.access import Access, Role
from tests.web.browsing import Client, texts


def links(page, prefix="/runs/1/units/"):
    return {a.attrib["href"] for a in page.css("a[href]") if a.attrib["href"].startswith(prefix)}


def test_a_units_figure_opens_to_its_papers(scene):
    [address] = [
        each
        for each in links(scene.staff.page("/runs/1/units"), "/runs/1/units/department-physics")
        if each.endswith("/papers")
    ]
    [figure] = texts(scene.staff.page(address.removesuffix("/papers")), f'a[href="{address}"]')
    # The range allows for a paper that lacks its owner, and for one that is listed twice.
    assert (figure, len(scene.staff.page(address).css(".unit-papers tbody tr"))) == ("4–6", 6)
    assert scene.staff.get(f"{address}x").status_code == 404
    assert "Biology" in scene.staff.get("/runs/1/units/units.csv").text


def test_an_account_for_one_unit_sees_no_other(scene):
    others = links(scene.staff.page("/runs/1/units"), "/runs/1/units/department-biology")
    accounts.add_account(scene.bench.context, "head", None, Access(Role.VIEWER, (), ("physics",)))
    head = Client(scene.app).sign_in("head")
    assert {head.get(address).status_code for address in others} == {404}
    for address in ("/runs/1/units", "/runs/1/units/units.csv"):
        shown = head.get(address).text
        assert "Physics" in shown and "Biology" not in shown
