from dataclasses import replace

import pytest

from byline.indices.values import Range
from byline.records import Appointment
from byline.units.compare import compare_units
from byline.units.values import Level, UnitIndicator
from interfaces.reports.html import pages
from interfaces.reports.html.axes import axis_to, year_chart
from interfaces.reports.html.person_view import person_view
from interfaces.reports.notes import Footnotes
from interfaces.reports.units.findings import UnitStanding, findings, standing
from tests.unit.reports.making import ada, listing, report, someone
from tests.unit.reports.test_pages import page_of, parsed


@pytest.fixture(scope="module")
def comparison():
    return compare_units(report(ada(department="Law"), ada(department="Art")))


def unit_with(comparison, mean, interval, papers=100, most=100, **changes):
    unit = comparison.units[0]
    own = {"papers": UnitIndicator(Range(papers, most), papers)}
    own["fwci"] = UnitIndicator(Range(*mean), papers, resample=lambda: interval)
    return replace(unit, indicators={**unit.indicators, **own}, **changes)


@pytest.mark.parametrize(
    ("mean", "interval", "papers", "most", "expected"),
    [
        ((1.4, 1.4), (1.1, 1.8), 100, 100, UnitStanding.ABOVE),
        ((0.6, 0.7), (0.5, 0.9), 100, 102, UnitStanding.BELOW),
        ((1.4, 1.4), (0.9, 1.8), 100, 100, UnitStanding.UNCLEAR),
        ((0.9, 1.4), (1.1, 1.8), 100, 100, UnitStanding.UNCLEAR),
        ((3, 3), (2, 4), 29, 29, UnitStanding.UNSUPPORTED),
        ((3, 3), (2, 4), 100, 200, UnitStanding.UNSUPPORTED),
        ((3, 3), (2, 4), 100, None, UnitStanding.UNSUPPORTED),
    ],
)
def test_a_standing_needs_its_evidence(comparison, mean, interval, papers, most, expected):
    unit = unit_with(comparison, mean, interval, papers, most)
    assert standing(unit, "fwci") is expected
    assert len(findings(comparison, unit, [])) == (expected is not UnitStanding.UNSUPPORTED)


@pytest.mark.parametrize(
    ("counts", "stated"),
    [
        ([(50, 50)] * 2 + [(90, 90)] * 2 + [(1, 1)], 1),
        ([(50, 50)] * 4 + [(1, 1)], 0),
        ([(50, 90)] * 2 + [(90, 90)] * 3, 0),
        ([(15, 15)] * 2 + [(20, 20)] * 3, 0),
    ],
)
def test_a_trend_holds_across_ranges_and_ignores_the_latest_year(comparison, counts, stated):
    years = {2016 + n: {"papers": UnitIndicator(Range(*c), c[0])} for n, c in enumerate(counts)}
    assert len(findings(comparison, replace(comparison.units[0], years=years), [])) == stated


@pytest.mark.parametrize(("per_post", "stated"), [(51, 0), (70, 1)])
def test_only_a_clear_lead_in_papers_per_post_is_a_finding(comparison, per_post, stated):
    def with_rate(unit, rate):
        own = {"papers_per_post": UnitIndicator(Range(rate, rate), 10 * rate)}
        own["papers"] = UnitIndicator(Range(10 * rate, 10 * rate), 10 * rate)
        return replace(unit, indicators={**unit.indicators, **own}, members=tuple(range(10)))

    whole, art, law = comparison.units
    assert (
        len(findings(comparison, whole, [with_rate(art, 50), with_rate(law, per_post)])) == stated
    )


def test_a_part_of_a_roster_has_only_the_units_that_are_wholly_in_it():
    law, art = (ada(stated_appointments=(Appointment(n, "Humanities"),)) for n in ("Law", "Art"))
    part = report(law, everyone=lambda: [law[0].member, art[0].member])
    units = compare_units(part).units
    assert [unit.level for unit in units] == [Level.ROSTER, Level.DEPARTMENT]


def test_units_come_before_people_and_their_figures_open_to_papers(tmp_path):
    law = someone(listing(1, 9, fwci=2.0), listing(2, 1), department="Law")
    page = page_of(tmp_path, report(law, someone(listing(3, 0), department="Art")))
    ids = page.xpath("//@id")
    order = [ids.index(each) for each in ("units", "researchers", "person-1", "method")]
    assert order == sorted(order)
    [figure] = page.xpath("//*[@id='units']//a[starts-with(@href, '#fwci-department-law')]")
    assert figure.text_content() == "2.00"
    heading = page.get_element_by_id(figure.get("href")[1:])
    assert heading.xpath("../table/tbody/tr/@class") == ["", "no-fwci"]


def test_a_dossier_marks_the_own_name_however_late_in_the_byline(tmp_path):
    paper = listing(1, 5, 12)
    late = replace(paper.authors, people=paper.authors.people[::-1])
    result = report(someone(replace(paper, authors=late), listing(2, 3, year=2022)))
    [person] = result.people(with_items=True)
    pages.write_dossier(result, person, tmp_path / "ada.html")
    assert parsed(tmp_path / "ada.html").xpath("//b/text()") == ["Ada Bruni"] * 2
    by_year = {key: [m.value.low for m in c.marks] for key, c in person_view(1, person).by_year}
    assert by_year == {"papers": [1, 0, 1], "citations": [5, 0, 3]}


def test_axes_start_at_zero_and_end_at_a_round_number():
    assert [label for _, label in axis_to(379).ticks] == ["0", "100", "200", "300", "400"]
    assert axis_to(1.83).at(1) == 50
    assert year_chart({2020: None}) is None


def test_a_note_has_one_number_for_all_its_rows():
    footnotes = Footnotes()
    marks = [footnotes.mark(notes) for notes in (["A."], [], ["B.", "A."])]
    assert marks == [[1], [], [1, 2]]
