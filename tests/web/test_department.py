import csv
import io
import zipfile
from dataclasses import replace

from application.methods import build_exercise
from application.results import report_of
from byline.records import Appointment
from byline.results.units import SummaryBuilder, member_figures
from byline.units.compare import compare_units
from interfaces.reports.figures import figure, quartiles
from interfaces.web.app import create_app
from models.results import results_table
from tests.support.pipeline import Bench, listing, member
from tests.web.browsing import parsed, text, texts
from tests.web.scene import (
    ADA,
    CARLO,
    CUT,
    EVA,
    GUS,
    PRIVATE,
    REEFS,
    STAFF,
    THRESHOLDS,
    TIDES,
    Scene,
)


def names(scene, **query):
    return texts(scene.staff.page(scene.run, **query), "#results tbody th > a")


def cells(scene, label, **query):
    return texts(scene.staff.page(scene.run, **query), f'#results [data-label="{label}"]')


def test_the_table_sorts_and_filters_on_both_databases(database_url, tmp_path):
    bench = Bench(database_url, tmp_path)
    scene = Scene(bench, create_app(bench.context))
    for query, expected in [
        ({}, STAFF),
        ({"sort": "citations"}, [CARLO, ADA, EVA, GUS]),
        ({"sort": "citations", "reverse": True}, [EVA, ADA, CARLO, GUS]),
        ({"sort": "name", "reverse": True, "department": "Physics"}, [CARLO, ADA]),
        ({"department": "Physics"}, [ADA, CARLO]),
        ({"search": "FODOR eva"}, [EVA]),
        ({"search": "17"}, [ADA]),
        ({"status": "ambiguous"}, [GUS]),
        ({"status": "contested"}, []),
        ({"status": "changed"}, []),
        ({"page": 99}, STAFF),
    ]:
        assert names(scene, **query) == [each.name for each in expected], query
    for address in ("/distributions", "/review", "/progress", "/people/1"):
        scene.staff.page(scene.run + address)
    parsed(scene.researcher(ADA).submit("/my/corrections", kind="add", title="Mine", why="It is"))
    assert "is accepted" in text(parsed(scene.staff.submit("/appeals/1", ruling="accept", why="Y")))
    bench.database.close()


def test_each_cell_is_the_reports_figure(scene):
    expected = [figure(person.indices["hm"], 2) for person in scene.bench.people().values()]
    assert cells(scene, "hm") == expected
    assert "–" in expected[0] and expected[-1] == "unknown"


def test_people_who_are_not_scored_yet_are_listed_as_unknown(scene):
    scene.bench.run = scene.bench.submit(ADA, CARLO, refresh=True)
    assert cells(scene, "h") == ["unknown"] * 2
    assert "not final" in text(scene.staff.page(scene.run))
    assert "not scored" in text(scene.staff.page(scene.person(ADA)))


def test_a_long_table_is_paged(scene):
    scene.bench.evaluate(*(member(f"Person {n:03}", openalex="A3") for n in range(60)))
    assert names(scene, page=2, sort="name") == [f"Person {n:03}" for n in range(50, 60)]
    following = scene.staff.page(scene.run, sort="name").css("[rel=next]::attr(href)").get()
    assert following == "?sort=name&page=2"


def test_a_change_has_a_direction_only_where_the_ranges_prove_it(scene):
    more = listing("Tsunami deposits in fjords", 5, "Carlo Dalla; Ada Bruni; Ivo Jensen; ...")
    scene.bench.answers["openalex", "A2"] = [TIDES, CUT, PRIVATE, more]
    scene.bench.evaluate(*STAFF, refresh=True)
    assert names(scene, status="changed") == [CARLO.name]
    assert cells(scene, "Papers")[:2] == ["4–5", "4▲ from 3"]
    assert "was" in cells(scene, "hm")[1]
    history = scene.staff.page(scene.person(CARLO))
    assert texts(history, '#history [data-label="Papers"]') == ["4", "3"]


def test_distributions_are_those_of_the_report(scene):
    run = scene.bench.run
    with scene.bench.database.reading() as connection:
        roll = SummaryBuilder(run.method)
        for place, person in enumerate(scene.bench.people().values(), 1):
            roll.add(member_figures(place, person))
        fields = results_table.fields(connection, run)
        ours = results_table.with_spreads(connection, run, fields, run.method.keys)
        theirs = roll.summary(rank=False).fields

    def shown(field):
        spreads = {k: [figure(q, 2) for q in quartiles(v)] for k, v in field.spreads.items()}
        return field.name, field.people, field.sources, spreads

    assert list(map(shown, ours)) == list(map(shown, theirs))
    assert len(scene.staff.page(f"{scene.run}/distributions").css("svg.box")) == 7


def test_downloads_follow_the_filters(scene):
    reply = scene.staff.get(f"{scene.run}/indices.csv?department=Physics")
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    assert [(row["name"], row["citations"]) for row in rows] == [
        (ADA.name, "65–75"),
        (CARLO.name, "4363"),
    ]
    folder = zipfile.ZipFile(io.BytesIO(scene.staff.get(f"{scene.run}/report.zip").content))
    assert "report.xlsx" in folder.namelist()
    assert PRIVATE.title in scene.staff.get(f"{scene.run}/works.bib").text
    own = scene.staff.get(f"{scene.person(ADA)}/works.bib").text
    assert TIDES.title in own and PRIVATE.title not in own
    assert scene.staff.get(f"{scene.run}/indices.csv?search=nobody").status_code == 400


def test_verdicts_are_shown_filtered_and_opened(bench, app):
    asn = build_exercise("asn", "", "2026-12-31", ("t.csv", THRESHOLDS), ["rank=associate"])
    scene = Scene(bench, app, exercise=asn)
    verdicts = {name: person.verdict for name, person in bench.people().items()}
    assert cells(scene, "Verdict") == [verdict.label for verdict in verdicts.values()]
    assert len({verdict.outcome for verdict in verdicts.values()}) > 1
    for outcome in ("pass", "fail", "undecided"):
        expected = [name for name, verdict in verdicts.items() if verdict.outcome == outcome]
        assert names(scene, verdict=outcome) == expected
    address = scene.staff.page(scene.person(CARLO)).css("#verdict a::attr(href)").getall()[1]
    assert PRIVATE.title in text(scene.staff.page(address))


def test_a_figure_opens_to_its_papers_and_a_count_to_its_evidence(scene):
    opened = scene.staff.page(f"{scene.person(ADA)}/figures/h")
    assert text(opened, "h1") == "h: 3–4"
    assert texts(opened, "[data-label=Counts]") == ["yes"] * 3 + ["no", "possibly"]
    evidence = scene.staff.page(opened.css("[data-label=Authors] a::attr(href)").getall()[2])
    assert "OpenAlex, as listed: ≥ 3 authors, 2 named" in text(evidence, "#evidence")


def test_a_bad_address_gets_a_sentence(scene):
    for address in [
        *("/runs/9", "/runs/x", f"/runs/{10**30}", "/runs/1/people/9", "/runs/1?sort=x"),
        *("/runs/1?page=0", "/runs/1?field=%00", "/runs/1/people/1/papers/x", "/queue/1"),
        *("/runs/1/people/1/figures/x", "/runs/1/people/1/indicators/1", "/static/..%2Fapp.py"),
        *("/runs/1/compare?old=9", "/runs/1/frozen.byline"),
    ]:
        reply = scene.staff.get(address)
        assert reply.status_code in {400, 404}, address
        assert text(parsed(reply, reply.status_code), ".wrong")


def test_a_joint_appointment_counts_in_both_departments_and_once_above_them(bench, staff):
    posts = (Appointment("Physics", "Science"), Appointment("Earth", "Science"))
    bench.answers |= {("openalex", "A1"): [TIDES, REEFS], ("openalex", "A2"): [TIDES]}
    bench.evaluate(
        replace(ADA, stated_appointments=posts), replace(CARLO, stated_appointments=posts[:1])
    )
    for department, people in (("Physics", 2), ("Earth", 1), ("Ear", 0)):
        page = staff.page("/runs/1", department=department)
        assert len(page.css("#results tbody th a")) == people
    units = compare_units(report_of(bench.context, bench.run)).units[1:]
    assert [(unit.name, unit.people, unit.indicators["papers"].value.low) for unit in units] == [
        ("Science", 2, 2),
        ("Earth", 1, 2),
        ("Physics", 2, 2),
        ("Geo", 2, 2),
    ]
