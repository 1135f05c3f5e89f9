"""Who in a roster's new version is known on proof, and who is in doubt."""

import pytest

from byline.identity.members import Clue, IdentityDoubt, KnownResearcher, RowOrigin, match_members
from byline.records import Member


def row(name="Wei Wang", staff=None, *, unit="Physics", mail=None, file=None, **ids):
    return Member(
        name,
        staff,
        tuple(f"{scheme}:{value}" for scheme, value in ids.items()),
        (file,) if file else (),
        department=unit,
        extra=(("email", mail),) if mail else (),
    )


def match(old, new, origin=RowOrigin.PREVIOUS):
    return match_members([KnownResearcher(n, member, origin) for n, member in enumerate(old)], new)


def who(old, new, origin=RowOrigin.PREVIOUS):
    same = match(old, new, origin).same
    return [same.get(place) for place in range(len(new))]


@pytest.mark.parametrize(
    "old, new",
    [
        (row(), row("WANG, Wei")),
        (row(), row(orcid="1")),
        (row(), row(staff="17", mail="w@x")),
        (row(unit=None), row()),
        (row(file="2026.csv"), row(file="2027.csv")),
        (row(staff="17"), row("W. Wang", "17", unit="Law")),
        (row(mail="w@x"), row(mail="W@x", unit="Law")),
        (row(staff="17", mail="w@x"), row(staff="17", mail="w@y")),
        (row(staff="17", openalex="A1"), row(staff="17", openalex="A2")),
        (row(staff="17", mail="w@x", orcid="1"), row(staff="17", mail="w@x", orcid="2")),
        (row(staff="17", orcid="1"), row(staff="40", orcid="1")),
        (row("Maria Bruni", orcid="1"), row("Maria Hall", orcid="1")),
    ],
)
def test_an_ordinary_change_keeps_the_person(old, new):
    assert who([old], [new]) == [0]


@pytest.mark.parametrize(
    "old, new, shared",
    [
        (row("Maria Bruni", "17"), row("Maria Hall", "17"), Clue.STAFF_ID),
        (row(staff="17"), row(staff="40"), Clue.NAME),
        (row(mail="a@x"), row(mail="b@x"), Clue.NAME),
        (row(orcid="1"), row(orcid="2"), Clue.NAME),
        (row(), row(unit="Law"), Clue.NAME),
        (row(staff="1", mail="a@x", file="a"), row(staff="1", mail="b@x", file="b"), Clue.NAME),
        (row(staff="17", orcid="1"), row(staff="17", orcid="2"), Clue.STAFF_ID),
        (row(staff="17", mail="w@x"), row(staff="40", mail="w@x"), Clue.EMAIL),
        (row("Ada Bruni", orcid="1"), row("Carlo Bruni", orcid="1"), Clue.IDENTIFIER),
        (row("Ada Bruni", "17", orcid="1"), row("Ada Hall", "40", orcid="1"), Clue.IDENTIFIER),
    ],
)
def test_without_proof_the_row_is_a_new_person_in_doubt(old, new, shared):
    found = match([old], [new])
    assert (found.same, found.doubts) == ({}, {0: (IdentityDoubt(0, shared),)})


@pytest.mark.parametrize("clue", ["mail", "file", "orcid", "staff"])
def test_namesakes_who_swap_rows_keep_their_own_records(clue):
    rows = [row(**{clue: value}) for value in ("17", "40")]
    assert who(rows, rows[::-1]) == [1, 0]


def test_namesakes_whom_nothing_tells_apart_are_both_in_doubt():
    found = match([row(file="a"), row(file="b")], [row(file="c"), row(file="d")])
    assert not found.same and [len(each) for each in found.doubts.values()] == [2, 2]


def test_the_namesake_who_is_left_over_is_not_taken_for_the_other():
    assert who([row(staff="17"), row(file="a")], [row(staff="17"), row(file="b")]) == [0, None]


def test_row_numbers_do_not_hold_namesakes_to_their_rows():
    old = [row(staff="1", file="a"), row(staff="2", file="b")]
    assert who(old, [row(staff="1", file="b"), row(staff="2", file="a")]) == [1, 0]
    assert who(old, old) == [0, 1]


def test_an_identifier_moved_to_a_colleagues_row_takes_nobodys_record():
    old = [row("Maria Bruni", orcid="1"), row("Maria Dalla")]
    assert who(old, [row("Maria Bruni"), row("Maria Dalla", orcid="1")]) == [0, 1]
    assert who(old, [row("Maria Dalla", orcid="1")]) == [1]


def test_an_offices_address_proves_nothing():
    old = [row(mail="office@x"), row("Ada Bruni", mail="office@x")]
    assert who(old, [row(mail="office@x", unit="Law")]) == [None]


def test_another_rosters_staff_ids_prove_nothing():
    assert who([row(staff="17")], [row(staff="17")], RowOrigin.OTHER_ROSTER) == [None]


def test_a_newcomer_who_resembles_nobody_is_not_in_doubt():
    assert not match([row()], [row(), row("Ada Bruni")]).doubts
