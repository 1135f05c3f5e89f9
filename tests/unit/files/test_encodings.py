"""Names that were read as Windows-1252 are refused only if they were misread."""

import pytest

from application.rosters.exports import check_encodings, read_export
from application.rosters.version_files import GivenFile
from byline.errors import BylineError
from byline.sources.reading import ReadingOptions
from byline.sources.roster import read_roster


def check(staff, authors, staff_encoding, export_encoding):
    roster = read_roster("\n".join(["name", *staff]).encode(staff_encoding), "staff.csv")
    rows = [f"Tidal heating {n},{author},2020,{n}" for n, author in enumerate(authors)]
    data = "\n".join(["Title,Authors,Year,Cited by", *rows]).encode(export_encoding, "replace")
    files = [GivenFile("export.csv", data, ReadingOptions(), 0.0)]
    papers = read_export(files)
    check_encodings("staff.csv", roster.members, roster.guessed_names, files, lambda: papers)
    return [member.name for member in roster.members]


@pytest.mark.parametrize(
    "encodings", [("cp1252", "utf-8"), ("utf-8", "cp1252"), ("cp1252", "cp1252")]
)
def test_western_names_need_no_encoding_even_without_papers(encodings):
    staff = ["José Peña", "Søren Åkesson", "François Müller"]
    assert check(staff, ["Peña J.", "Muller F.", "Çelik Ö."], *encodings) == staff


@pytest.mark.parametrize(
    ("name", "printed", "encoding", "advice"),
    [
        ("Jan Dvořák", "Dvorak J.", "cp1250", "“Dvořák” was misread as “Dvoøák”.*windows-1250"),
        ("Ayşe Yılmaz", "Yilmaz A.", "cp1254", "windows-1254"),
        ("Ana Peña", "Pena A.", "cp850", "cp850"),
        ("Ana Pérez", "Perez A.", "mac-roman", "older Mac"),
        ("Иван Петров", "Sidorov I.", "cp1251", "windows-1251"),
    ],
)
def test_a_misread_roster_is_refused_with_its_encoding(name, printed, encoding, advice):
    with pytest.raises(BylineError, match=f"staff.csv is not in UTF-8.*{advice}"):
        check([name, "Eva Novak"], [printed, "Novak E."], encoding, "utf-8")


def test_a_misread_export_is_refused():
    with pytest.raises(BylineError, match=r"export\.csv is not in UTF-8.*windows-1250"):
        check(["Jan Dvořák"], ["Dvořák J."], "utf-8", "cp1250")


def test_two_files_that_are_misread_alike_do_not_confirm_each_other():
    with pytest.raises(BylineError, match="windows-1250"):
        check(["Jan Dvořák"], ["Dvořák J.", "Dvorak J."], "cp1250", "cp1250")


def test_an_export_that_lost_the_letters_of_a_name_is_refused():
    with pytest.raises(BylineError, match=r"“Aktaş” was saved as “Akta\?”"):
        check(["Hakan Aktaş"], ["Akta? H.", "Müller F."], "utf-8", "cp1252")
    assert check(["Hakan Aktaş"], ["Aktas H.", "Müller F.", "Ba?ar E."], "utf-8", "cp1252")


def test_a_row_with_only_a_name_that_lost_a_letter_fails():
    rows = "name,orcid\nHalil A?c?,\n?lter Kaya,\nAli Akta?,0000-0002-1825-0097\nEva Novak,\n"
    roster = read_roster(rows.encode(), "staff.csv")
    assert [member.name for member in roster.members] == ["Ali Akta?", "Eva Novak"]
    assert ["lost a letter" in reason for _, reason in roster.refused] == [True, True]
