"""The commands as a user runs them, with Semantic Scholar simulated on loopback."""

import csv
import subprocess
import sys

import networkx
import pytest
from lxml import etree

import byline
from interfaces.demo.server import Host, HttpReply, Server
from tests.integration.analysis import faculty
from tests.support.commands import Office
from tests.web.serving import Inspector, chromium, serve


def semantic_scholar(request):
    paper, _, side = request.path.removeprefix("/graph/v1/paper/").rpartition("/")
    if paper == "DOI:10.1000/geology1":
        return HttpReply.json({"error": "Unacceptable query"}, 400)
    if paper == "DOI:10.1000/geology2":
        return HttpReply.json({"data": None, "citingPaperInfo": {"title": "Withheld references"}})
    if paper != "DOI:10.1000/geology0":
        return HttpReply.json({"error": "Paper not found"}, 404)
    if side == "references":
        return HttpReply.json(
            {"data": [{"contexts": ["After [2]."], "citedPaper": {"paperId": None}}]}
        )
    items = [
        {"contexts": [f"See [{n}] on dunes."], "citingPaper": {"paperId": "b"}} for n in (1, 2)
    ]
    return HttpReply.json({"offset": 0, "data": items})


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder, host = tmp_path_factory.mktemp("office"), Host("semanticscholar", semantic_scholar)
    with Server(host), Office(folder, BYLINE_SEMANTICSCHOLAR_URL=host.origin) as office:
        office.run("evaluate", faculty.write_roster(folder), "--year", 2026)
        assert "byline analyse 1" in office.run("topics", status=1).stderr
        office.first = office.run("analyse", "--topics", 3, "--contexts")
        office.host = host
        yield office


def test_contexts_are_asked_for_once_and_a_failure_is_told(office):
    assert "36 papers of 6 people: 36 with an abstract, 1 with citation" in office.first.stdout
    assert "Gathering citation contexts: 1 not done" in office.first.stderr
    paper = office.json("keyphrases", "--paper", "10.1000/geology0")["paper"]
    assert (paper["cited_contexts"], paper["citing_contexts"]) == (2, 1)
    office.host.log.clear()
    assert office.json("analyse", "faculty", "--contexts")["analysis"]["topics"] == 3
    assert ["geology1/" in visit.path for visit in office.host.log] == [True]


def test_status_shows_the_stages_and_the_evaluation_is_still_the_latest_run(office):
    assert "Choosing keyphrases" in office.run("status").stdout
    assert len(office.people("report")) == 6


def test_keyphrases_topics_and_search(office):
    assert "protein folding" in office.run("keyphrases", "--department", "biology").stdout
    (first,) = office.json("keyphrases", "--person", "Lupo", "--top", 1)["keyphrases"]
    assert faculty.subject_of(first["text"]) == "Astronomy"
    assert sum(one["share"] for one in office.json("topics")["topics"]) == pytest.approx(1, 0.01)
    assert "Eva Fermo" in office.run("topics").stdout
    assert (
        "Ada Bruni (Geology, University of Pisa)" in office.run("search", "barchan", "pisa").stdout
    )


def test_experts_and_referees(office):
    (first,) = office.json("experts", "--like", "Eva Fermo", "--top", 1)["experts"]
    assert first["person"]["name"] == "Gino Hé" and first["papers"]
    assert "1. Carlo Dalla" in office.run("experts", "--paper", "10.1000/geology0").stdout
    assert "one of these" in office.run("experts", "dunes", "--like", "Eva", status=1).stderr
    (office.folder / "s.csv").write_bytes(faculty.SUBMISSIONS)
    said = office.run("referees", "s.csv", "--out", "r.csv").stdout
    assert (
        "1. Mara Neri" in said and "Left out: Carlo Dalla (Geology, University of Pisa). W" in said
    )
    with (office.folder / "r.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["submission"], row["role"], row["name"]) for row in csv.DictReader(file)]
    assert rows[0] == ("S1", "referee", "Mara Neri") and ("S2", "left out", "Carlo Dalla") in rows


def test_a_network_as_a_picture_and_as_graphml(office):
    shown = office.json("network", "--svg", "n.svg", "--graphml", "n.graphml")
    assert len(shown["communities"]) == 3
    assert len(etree.parse(office.folder / "n.svg").findall(".//{*}circle")) == 6
    assert shown["communities"][0]["keyphrases"][0] in (office.folder / "n.svg").read_text("utf-8")
    assert networkx.read_graphml(office.folder / "n.graphml").number_of_edges() == 3
    assert "would be lost" in office.run("network", "--svg", "faculty.csv", status=1).stderr


def test_the_pages_are_accessible_and_fit_a_phone(office):
    with chromium() as browser, Office(office.folder) as served:
        inspector, (_, link) = Inspector(browser), serve(served)
        page, home = inspector.window(), f"{link.partition('/sign-in')[0]}/runs/1/analysis"
        page.goto(link)
        for ending in ("", "/topics/1", "/experts?q=dunes", "/search?q=dunes", "/network"):
            page.goto(home + ending)
            inspector.inspect(page, f"analysis-{ending.strip('/')[:6]}")
        page.goto(f"{home}/referees")
        file = {"name": "s.csv", "mimeType": "text/csv", "buffer": faculty.SUBMISSIONS}
        page.get_by_label("Submissions").set_input_files(file)
        with page.expect_navigation():
            page.get_by_role("button", name="Suggest referees").click()
        assert page.get_by_role("link", name="Mara Neri").count()
        inspector.inspect(page, "analysis-referees")
    assert not inspector.faults


def test_rq_workers_on_postgres_give_the_same_topics(office, postgres, redis, tmp_path):
    cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
    with Office(tmp_path / "far", **cluster) as far, Office(tmp_path / "near", **cluster) as near:
        far.start("worker", "--processes", 1)
        near.run("evaluate", office.folder / "faculty.csv", "--year", 2026)
        near.run("analyse", "--topics", 3)
        assert near.json("topics", "--person", "Eva") == office.json("topics", "--person", "Eva")
        assert (
            near.json("experts", "comet")["experts"] == office.json("experts", "comet")["experts"]
        )


def test_the_main_job_loads_none_of_it():
    modules = "interfaces.cli.main, interfaces.cli.output, "
    modules += "workers.runtime.run_tasks, workers.runtime.maintenance"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "scipy", "networkx", "byline.topics.phrases.model"} & set(loaded)


def test_the_public_functions():
    assert "barchan dunes" in byline.keyphrases("Barchan dunes", "We track barchan dunes.")
    ranked = byline.rank_experts("dunes", {"Eva": ["Protein folding"], "Ada": ["Barchan dunes"]})
    assert ranked[0][0] == "Ada"
