"""A roster's joint appointments, shares of full time, dates and faculties."""

from datetime import date

import pytest

from byline.records import Appointment
from byline.sources.roster import read_roster


def read(text):
    return read_roster(text.encode(), "staff.csv")


def only(heading, *cells):
    rows = "".join(f"Ada Bruni{'a' * n}\t{cell}\n" for n, cell in enumerate(cells))
    roster = read(f"name\t{heading}\n{rows}")
    return roster.members[0].appointments[0], len(roster.problems)


@pytest.mark.parametrize(
    "rows",
    [
        "1,Ada Bruni,Physics,Science,0.6\n1,Ada Bruni,Law,Arts,40%",
        "1,Ada Bruni,Physics; Law,Science; Arts,60; 40",
    ],
)
def test_a_joint_appointment_is_one_person_in_two_units(rows):
    (ada,) = read(f"id,name,department,faculty,FTE\n{rows}\n").members
    assert ada.appointments == (
        Appointment("Physics", "Science", None, 0.6),
        Appointment("Law", "Arts", None, 0.4),
    )


def test_rows_are_joined_by_name_only_with_the_same_address():
    rows = "Ada Bruni,Physics,{}\nAda Bruni,Law,{}\nEva Fermo,Law,{}\n"
    joined = read("name,department,email\n" + rows.format(*["a@example.org"] * 3))
    assert [one.departments for one in joined.members] == [("Physics", "Law"), ("Law",)]
    apart = read("name,department,email\n" + rows.format("", "", ""))
    assert len(apart.members) == 3 and "rows 2 and 3" in apart.problems[0]


@pytest.mark.parametrize("cell", ["0.5", "0,5", ".5", "1/2", "50%", "50 %", "50", "0.5 FTE"])
def test_half_of_full_time(cell):
    assert only("Stellenanteil", cell) == (Appointment(share=0.5), 0)


@pytest.mark.parametrize("cell", ["part time", "400", "-1"])
def test_a_share_that_is_not_understood_is_unknown_and_named(cell):
    assert only("FTE", cell) == (Appointment(), 1)


@pytest.mark.parametrize(
    "cells",
    [
        ["2021-03-09"],
        ["2021-03-09 00:00:00"],
        ["09.03.2021"],
        ["9 March 2021"],
        ["44264"],
        ["09/03/2021", "25/12/2020"],
        ["03/09/2021", "12/25/2020"],
    ],
)
def test_a_date(cells):
    assert only("Start date", *cells) == (Appointment(start=date(2021, 3, 9)), 0)


@pytest.mark.parametrize(
    ("cell", "end", "problems"),
    [
        ("2021", date(2021, 12, 31), 0),
        ("02/2024", date(2024, 2, 29), 0),
        ("03/09/2021", date(2021, 12, 31), 1),
        ("31.02.2021", None, 1),
        ("soon", None, 1),
        ("31.12.9999", None, 0),
        ("present", None, 0),
    ],
)
def test_an_end(cell, end, problems):
    assert only("End date", cell) == (Appointment(end=end), problems)


def test_someone_who_moved_is_in_the_unit_of_that_year():
    rows = "1,Ada Bruni,Physics,2010,2019\n1,Ada Bruni,Law,2020,2023\n"
    (ada,) = read(f"id,name,department,from,to\n{rows}").members
    units = [[one.department for one in ada.appointments_in(year)] for year in (2015, 2021, 2026)]
    assert units == [["Physics"], ["Law"], ["Law"]]


def test_ignored_columns_that_look_like_ids_or_units_are_named():
    roster = read("name,HR ID,Research group,Room\nAda Bruni,x7,Tides,12\n")
    assert len(roster.problems) == 2
    assert "'HR ID'" in roster.problems[0] and "'Research group'" in roster.problems[1]
