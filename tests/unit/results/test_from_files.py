"""What a result says of the files that it came from."""

from datetime import UTC, datetime

import pytest

from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.results.assess import report_on_files
from byline.results.method import Method
from byline.sources.roster import read_roster
from interfaces.reports.terminal import results_table

TITLES = ("Tidal heating of icy moons", "Coral reefs in warm seas", "Migration of barchan dunes")


def export(day, authors="A Bruni, C Dalla"):
    rows = "".join(f'3,"{authors}",{title},2020,{day}\n' for title in TITLES)
    return f"Cites,Authors,Title,Year,QueryDate\n{rows}".encode()


def result(data, name="Ada Bruni"):
    report = report_on_files([("papers.csv", data)], Method(Rules(2026)), name)
    (person,) = report.people()
    return person, "\n".join(results_table.results_table_lines(report))


def test_a_file_has_the_date_that_it_gives():
    person, table = result(export("2024-11-05 11:08:32"))
    assert person.as_of == datetime(2024, 11, 5, tzinfo=UTC) and "days old" in table


@pytest.mark.parametrize("day", ["", "05/11/2024"])
def test_a_file_without_a_sure_date_is_not_called_todays(day):
    person, table = result(export(day))
    assert person.assessment.undated and "undated" in table and "today" not in table


def test_a_dated_file_does_not_lend_its_date_to_an_undated_one():
    other = b"Title,Authors,Year,Citations (WoS)\nTides,Ada Bruni,2020,4\n"
    files = [("a.csv", export("2024-11-05")), ("b.csv", other)]
    (person,) = report_on_files(files, Method(Rules(2026))).people()
    assert person.assessment.undated and person.as_of.year > 2024


def test_a_strangers_file_is_pointed_out_and_ones_own_is_not():
    whole = export("", "Ada Bruni; Carlo Dalla")
    assert "3 of the 3 author lists" in result(whole, "Eva Fermo")[1]
    assert "do not name" not in result(whole)[1]


def test_a_list_of_papers_is_no_roster():
    with pytest.raises(BylineError, match="lists papers, and not people"):
        read_roster(b"Authors,Title,DOI,Name\nAda Bruni,Tides,10.1/a,tides\n", "scopus.csv")
