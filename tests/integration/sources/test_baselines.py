"""A plain export is normalised through its DOIs, against the simulated OpenAlex."""

from pytest import approx

from interfaces.demo.generate import World
from interfaces.demo.openalex.records import histogram
from interfaces.demo.records import LAST_YEAR
from interfaces.demo.web import SimulatedWeb
from tests.support.commands import Office


def test_openalex_is_asked_only_on_request_and_once_and_a_frozen_file_keeps_its_answers(tmp_path):
    world = World.generate(researchers=1, big_collaboration=False)
    papers = [p for p in world.papers if p.in_openalex and p.year < LAST_YEAR - 2][:4]
    rows = [f'"Bruni A.",{p.title},{p.year},999,{p.doi},2-s2.0-{p.number}' for p in papers]
    rows += ['"Bruni A.",A paper that OpenAlex lacks,2020,999,10.1000/none,2-s2.0-999']
    (tmp_path / "scopus.csv").write_text("\n".join(["Authors,Title,Year,Cited by,DOI,EID", *rows]))
    (tmp_path / "staff.csv").write_text("name\nAda Bruni\n")
    evaluate = "evaluate", "staff.csv", "--papers", "scopus.csv"
    with SimulatedWeb(world) as web:
        office = Office(tmp_path, **web.environment())
        assert office.json(*evaluate)["units"][1]["indicators"]["fwci"] is None
        assert office.run("report", "--baseline", "openalex", status=None).returncode
        assert not web.log
        result = office.json(*evaluate, "--baseline", "openalex")
        asked = len(web.log)
        assert office.json(*evaluate, "--baseline", "openalex")["units"] == result["units"]
        assert len(web.log) == asked

    def normalised(paper):
        works = histogram(paper.year, 1702)
        mean = sum(count * n for count, n in works.items()) / sum(works.values())
        return paper.citations["openalex"] / mean

    export = result["units"][1]
    assert max(len(histogram(paper.year, 1702)) for paper in papers) > 200, "No second page"
    assert export["indicators"]["fwci"]["low"] == approx(sum(map(normalised, papers)) / 4)
    assert (export["basis"]["fwci"]["papers"], export["indicators"]["citations"]["low"]) == (
        4,
        4995,
    )
    office.run("freeze", "kept.byline")
    assert office.json("report", "kept.byline")["units"] == result["units"]
