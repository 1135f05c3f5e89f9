"""The web pages, with names and titles that try to be markup."""

import pytest
from lxml import etree

from application.analysis import start
from interfaces.web.app import create_app
from tests.integration.analysis import faculty
from tests.support.pipeline import Bench
from tests.web.browsing import Client, parsed, text, texts

HOME = "/runs/1/analysis"
ENDINGS = [
    *("", "?department=Biology", "/topics/1", "/keyphrases", "/keyphrases?department=Geo<script>"),
    *("/experts", "/experts?q=dunes+<script>", "/referees", "/search?q=alert", "/search?q=dalla"),
    *("/network", "/network?links=citations", "/network?links=papers", "/people/1", "/people/2"),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    bench = faculty.evaluate(Bench(None, tmp_path_factory.mktemp("home")), hostile=True)
    client, source = Client(create_app(bench.context)).sign_in(), bench.run
    assert "Not analysed yet" in text(client.page(f"{HOME}/experts"))
    assert "Ask for 1 to 500" in text(parsed(client.submit(HOME, topics="501"), 400))
    assert "Collecting papers: 0 of 1" in text(parsed(client.submit(HOME, topics="")))
    assert texts(client.page(HOME, part=1), "#counts li") == ["Collecting papers: 0 of 1"]
    bench.finish(start.analysis_job(bench.context, source))
    assert client.get(f"{HOME}?part=1", follow_redirects=False).status_code == 303
    yield client
    bench.database.close()


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_page_is_for_staff_and_keeps_outside_text_as_text(client, ending):
    page = client.page(HOME + ending)
    assert not page.css("main script, main b, main i, [style], style")
    stranger = Client(client.app).get(HOME + ending, follow_redirects=False)
    assert stranger.headers["location"].startswith("/sign-in")


def test_a_search_leads_to_a_paper_and_its_experts(client):
    (link,) = client.page(f"{HOME}/search", q="alert").css("a.title")
    page = client.page(link.attrib["href"])
    assert texts(page, "h2")[0] == faculty.HOSTILE
    assert texts(page, ".cards tbody th a")[0] == "Carlo <i>Dalla</i>"


def test_a_keyphrase_is_searched_in_the_department_that_it_came_from(client):
    link = client.page(f"{HOME}/keyphrases", department="Biology").css("tbody th a")[0]
    assert texts(client.page(link.attrib["href"]), "option[selected]") == ["Biology"]


def test_a_topic_is_renamed_on_its_page(client):
    page = parsed(client.submit(f"{HOME}/topics/1", name="<b>Sand</b>"))
    assert texts(page, "h2")[0] == "<b>Sand</b>"


def test_experts_come_with_their_papers(client):
    page = client.page(f"{HOME}/experts", q="enzyme kinetics")
    assert set(texts(page, "tbody th a")[:2]) == {"Eva Fermo", "Gino Hé"}
    assert "enzyme kinetics" in texts(page, "tbody li")[0].lower()


def test_an_upload_gives_referees_and_reasons_or_says_what_is_wrong(client):
    page = parsed(
        client.submit(f"{HOME}/referees", {"submissions": ("s.csv", faculty.SUBMISSIONS)})
    )
    assert texts(page, "tbody th a")[0] == "Mara Neri"
    assert "Ada Bruni: Is one of its authors" in text(page, ".notes")
    hostile = faculty.SUBMISSIONS.replace(b"Tidal", b"=Tidal")
    saved = client.submit(f"{HOME}/referees", {"submissions": ("s.csv", hostile)})
    table = client.get(f"{saved.url.path}/referees.csv")
    assert table.text.splitlines()[1].startswith("S1,'=Tidal heating")
    wrong = client.submit(f"{HOME}/referees", {"submissions": ("s.csv", b"colour\nred\n")})
    assert "s.csv" in text(parsed(wrong, 400), "[role=alert]")


def test_a_list_of_referees_is_kept_until_it_is_deleted(client):
    file = {"submissions": ("<b>kept.csv", b"title,authors\nIcy moons,Zoe Quill1/Ivo Jensen2\n")}
    address = client.submit(f"{HOME}/referees", file).url.path
    assert texts(client.page(f"{HOME}/referees"), "tbody th a")[0] == "<b>kept.csv"
    assert "Zoe Quill; Ivo Jensen" in text(client.page(address), "main")
    client.submit(f"{address}/delete")
    assert client.get(address).status_code == 404
    assert "<b>kept.csv" not in texts(client.page(f"{HOME}/referees"), "tbody th a")


def test_a_cap_shares_out_the_referees(client):
    def first_choices(cap):
        file = {"submissions": ("s.csv", b"title\nIcy moons\nIcy moons\n")}
        page = parsed(client.submit(f"{HOME}/referees", file, top="1", most_each=cap))
        return set(texts(page, "tbody th a"))

    assert len(first_choices("")) == 1
    assert first_choices("1") == {"Ida Lupo", "Mara Neri"}


def test_the_network_is_drawn_and_can_be_saved(client):
    assert len(client.page(f"{HOME}/network").css("svg.network circle")) == 6
    for suffix in ("svg", "graphml"):
        saved = client.get(f"{HOME}/network.{suffix}")
        assert "attachment" in saved.headers["content-disposition"]
        assert "Carlo <i>Dalla</i>" in "".join(etree.fromstring(saved.content).itertext())


@pytest.mark.parametrize("ending", ["/topics/99", "/people/99", "/papers/x", "/papers/" + "7" * 13])
def test_what_is_not_there_is_not_found(client, ending):
    assert client.get(HOME + ending).status_code == 404


def test_the_analysis_is_not_listed_as_an_evaluation(client):
    assert "analysis of" not in text(client.page("/"))


def test_the_api_gives_experts_or_nobody(client):
    token = text(parsed(client.submit("/account/tokens", label="test")), ".secret")

    def experts(words):
        headers = {"Authorization": f"Bearer {token}"}
        return client.get("/api/runs/1/experts", params={"q": words}, headers=headers).json()[
            "experts"
        ]

    assert {one["person"]["name"] for one in experts("enzyme kinetics")[:2]} == {
        "Eva Fermo",
        "Gino Hé",
    }
    assert experts("criminal law") == []
