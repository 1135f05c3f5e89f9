"""Points from a stored run, by command and by page."""

import json

from application.methods import MethodChoices, build_method
from tests.web.browsing import Client, texts
from tests.web.test_exports import ROWS, evaluate, export


def test_a_possible_paper_widens_the_points_and_review_asks_about_it(bench, byline, app, tmp_path):
    heading, *rows = export(ROWS[:4]).decode().splitlines()
    lines = [f"{heading},ISSN,Document Type", *(f"{row},11111111,Article" for row in rows)]
    chosen = build_method(MethodChoices(journals=[("list.csv", b"issn,Punkty\n1111-1111,100\n")]))
    evaluate(bench, "\n".join(lines).encode(), journals=chosen.journals, points=chosen.points)

    def points(*options):
        return json.loads(byline("points", "--json", *options))["people"][0]["points"]

    assert points() == {"low": 100, "high": 300}
    (question,) = json.loads(byline("review", "--json"))["questions"]
    assert question["effect"] > 5
    (other := tmp_path / "other.csv").write_text("ISSN,points\n1111-1111,200\n")
    assert points("--journals", str(other), "--out", str(tmp_path)) == {"low": 200, "high": 600}
    assert "200.0000–600.0000" in (tmp_path / "points-by-person.csv").read_text("utf-8")

    client = Client(app).sign_in()
    assert "100.0000–300.0000" in texts(client.page("/runs/1/points"), "td")
    assert client.get("/runs/1/points/points-by-paper.csv").text.count("\n") == 7
    assert client.get("/runs/1/points/other.csv").status_code == 404
