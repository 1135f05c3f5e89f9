import io

import pytest
from openpyxl import Workbook

from byline.errors import BylineError
from byline.names.parsing import Name
from byline.sources.roster import read_roster

ORCID, OTHER_ORCID = "0000-0002-1825-0097", "0000-0001-5109-3700"
CSRANKINGS = "name,affiliation,homepage,scholarid,orcid\n"


def read(text):
    return read_roster(text.encode(), "staff.csv")


def names(roster):
    return [member.name for member in roster.members]


def test_every_field():
    roster = read(
        "ID,Name,ORCID iD (if any),Google Scholar profile,OpenAlex,DBLP,Publications,Website,"
        "University,Dept.,Field,Rank,PhD year\n"
        f"007, Ada  Bruni ,https://orcid.org/{ORCID},"
        "https://scholar.google.it/citations?user=abcdefgAAAAJ&hl=it,a5000000001,12/3456,"
        "a b.csv; c.bib|d.ris,www.example.org/ada,Example U,Physics,Optics,Reader,2004\n"
    )
    (ada,) = roster.members
    assert (ada.name, ada.staff_id, ada.row) == ("Ada  Bruni", "007", 2)
    assert ada.ids == (
        f"orcid:{ORCID}",
        "scholar:abcdefgAAAAJ",
        "openalex:A5000000001",
        "dblp:12/3456",
    )
    assert ada.files == ("a b.csv", "c.bib", "d.ris")
    assert (ada.homepage, ada.affiliation) == ("https://www.example.org/ada", "Example U")
    assert (ada.department, ada.field, ada.rank) == ("Physics", "Optics", "Reader")
    assert ada.extra == (("phd year", "2004"),)
    assert roster.columns[-2:] == (("Rank", "rank"), ("PhD year", None))
    assert roster.problems == ()


@pytest.mark.parametrize(
    "header",
    [
        *("First name,Last name", "Name,Surname", "Nome,Cognome", "Prénom,Nom", "Vorname,Name"),
        *("Nombre,Apellidos", "Voornaam,Achternaam", "Imię,Nazwisko", "given_name,FAMILY_NAME"),
    ],
)
def test_names_in_two_columns(header):
    (member,) = read(f"{header}\nAda Maria,De Luca\n").members
    assert (member.name, member.parsed_name) == ("Ada Maria De Luca", Name("Ada Maria", "De Luca"))


@pytest.mark.parametrize(
    "text",
    [
        "Employee,First name,Last name\n1234,Ada,Bruni\n",
        "Name,Initials\nAda Bruni,AB\n",
        "Name,Publications\nAda Bruni,42\n",
    ],
)
def test_headings_with_a_second_meaning(text):
    assert [(m.name, m.files) for m in read(text).members] == [("Ada Bruni", ())]


def test_a_full_name_beside_a_surname_is_not_doubled():
    assert names(read("Name,Surname\nAda Bruni,Bruni\n")) == ["Ada Bruni"]


@pytest.mark.parametrize(
    ("written", "given", "family"),
    [
        ("DE LA ROSA VERDI Ada Maria", "Ada Maria", "De La Rosa Verdi"),
        ("D'ESEMPIO Carlo", "Carlo", "D'Esempio"),
        ("BRUNI A. Maria", "A. Maria", "Bruni"),
        ("Bruni Ada", "Ada", "Bruni"),
        ("DI FERMO EVA", "EVA", "Di Fermo"),
    ],
)
def test_the_older_mur_layout(written, given, family):
    (member,) = read(
        "Fascia;Cognome e Nome;Genere;Ateneo;Facoltà;S.S.D.;S.C.;Struttura di afferenza\n"
        f"Associato;{written};F;ESEMPIO;Scienze;MAT/04;01/A1;Matematica\n"
    ).members
    assert (member.name, member.parsed_name) == (written, Name(given, family))
    assert (member.rank, member.field, member.subfield) == ("Associato", "01/A1", "MAT/04")
    assert (member.affiliation, member.department) == ("ESEMPIO", "Matematica")


def test_csrankings_rows_of_one_person_are_joined():
    roster = read(
        CSRANKINGS + "Ada Bruni 0001,U,http://u.example/a,abcdefgAAAAJ,0000-0000-0000-0000\n"
        "Ada Bruni 0002,V,http://v.example/a,NOSCHOLARPAGE,\n"
        "Ada Verdi,U,http://u.example/a,abcdefgAAAAJ,\n"
        "C. Dalla,U,http://u.example/staff,NOSCHOLARPAGE,\n"
        "Carlo M. Dalla,U,http://u.example/staff,NOSCHOLARPAGE,\n"
        "Cora Dalla,U,http://u.example/cora,NOSCHOLARPAGE,\n"
        "Eva Fermo,U,http://u.example/staff,NOSCHOLARPAGE,\n"
    )
    assert [(m.name, m.other_names, m.ids) for m in roster.members] == [
        ("Ada Bruni 0001", ("Ada Verdi",), ("scholar:abcdefgAAAAJ",)),
        ("Ada Bruni 0002", (), ()),
        ("C. Dalla", ("Carlo M. Dalla",), ()),
        ("Cora Dalla", (), ()),
        ("Eva Fermo", (), ()),
    ]
    assert roster.members[0].parsed_name == Name("Ada", "Bruni")
    assert roster.problems == ()


@pytest.mark.parametrize(
    ("column", "value"),
    [("orcid", ORCID[:-1] + "8"), ("orcid", "2.18E+07"), ("scholar", "#NAME?"), ("openalex", "W1")],
)
def test_a_mistyped_identifier_is_refused_not_looked_up_by_name(column, value):
    roster = read(f"name,{column}\nAda Bruni,{value}\nCarlo Dalla,n/a\n")
    ((member, reason),) = roster.refused
    assert (member.name, names(roster)) == ("Ada Bruni", ["Carlo Dalla"])
    assert "staff.csv, row 2" in reason
    assert value in reason
    assert roster.problems == (reason,)


@pytest.mark.parametrize(
    "text",
    [
        f"name,orcid\nAda Bruni,{ORCID}\nCarlo Bruni,{ORCID}\n",
        "name,id\nAda Bruni,7\nCarlo Dalla,7\n",
        f"name,id,orcid\nWei Wang,1,{ORCID}\nWei Wang,2,{ORCID}\n",
    ],
)
def test_one_identifier_on_two_people_refuses_both(text):
    roster = read(text + "Eva Fermo\n")
    assert names(roster) == ["Eva Fermo"]
    assert [member.row for member, _ in roster.refused] == [2, 3]
    assert all("different people" in reason for _, reason in roster.refused)


def test_two_dblp_ids_are_refused():
    roster = read("name,id,dblp\nAda Bruni,7,12/345\nAda Bruni,7,12/346\n")
    assert roster.members == ()
    assert "two dblp ids" in roster.refused[0][1]


@pytest.mark.parametrize(
    "text",
    [
        "name,Scopus Author ID\nAda Bruni,57200000001; 7000000002",
        'name,Scopus IDs\nAda Bruni,"57200000001, 7000000002"',
        "name,Author ID (Scopus)\nAda Bruni,57200000001 7000000002",
        "name,scopus\nAda Bruni,57200000001/7000000002",
        "name,Scopus ID 1,Scopus ID 2\nAda Bruni,57200000001.0,7000000002",
        "name,Scopus,Second Scopus ID\nAda Bruni,"
        "https://www.scopus.com/authid/detail.uri?authorId=57200000001,7000000002",
    ],
)
def test_a_person_can_have_several_scopus_ids(text):
    assert read(text).members[0].ids == ("scopus:57200000001", "scopus:7000000002")


def test_a_person_can_have_several_ids_of_other_schemes():
    cells = f"aab-1234-2019 and C-1000-2008,{ORCID} {OTHER_ORCID},A5000000001|A5000000002"
    assert read(f"name,ResearcherID,ORCID,OpenAlex\nAda Bruni,{cells}").members[0].ids == (
        *("researcherid:AAB-1234-2019", "researcherid:C-1000-2008"),
        *(f"orcid:{ORCID}", f"orcid:{OTHER_ORCID}", "openalex:A5000000001", "openalex:A5000000002"),
    )


def test_a_scopus_id_that_a_spreadsheet_rounded_is_refused():
    assert len(read("name,Scopus ID\nAda Bruni,5.72E+10").refused) == 1


def test_only_the_persons_own_address_is_named_as_their_email():
    roster = read("name,Email (supervisor),E-mail\nAda Bruni,ugo@example.org,ada@example.org")
    assert [field for _, field in roster.columns] == ["name", None, "email"]


def test_a_column_named_for_a_database_can_hold_other_things():
    roster = read("name,Scopus,Researcher ID\nAda Bruni,14,R77")
    assert roster.members[0].ids == ()
    assert [field for _, field in roster.columns] == ["name", None, None]


def test_a_person_on_two_rows_keeps_all_files():
    roster = read(f"name,orcid,file\nAda Bruni,{ORCID},a.csv\nBRUNI Ada,{ORCID},b.csv\n")
    assert [(m.files, m.other_names) for m in roster.members] == [
        (("a.csv", "b.csv"), ("BRUNI Ada",))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name,department\nWei Wang,Physics\nWei Wang,Law\n",
        "name,id\nWei Wang,1\nWei Wang,2\n",
        f"name,orcid\nWei Wang,{ORCID}\nWei Wang,{OTHER_ORCID}\n",
        f"name,orcid\nWei Wang,{ORCID}\nWei Wang,\n",
    ],
)
def test_namesakes_stay_two(text):
    assert names(read(text)) == ["Wei Wang", "Wei Wang"]


def test_rows_that_are_left_out_are_named():
    roster = read(f"name,orcid\nAda Bruni,\n,{ORCID}\nAda Bruni,\nTotal: 2,\n")
    assert names(roster) == ["Ada Bruni"]
    assert [problem.split(" and ")[0] for problem in roster.problems] == [
        "staff.csv, row 3 has no name",
        "staff.csv, row 4 repeats row 2",
        "staff.csv, row 5 ('Total: 2') is taken for a heading or a total,",
    ]


@pytest.mark.parametrize(
    "heading",
    [
        *("Department of Physics", "DIPARTIMENTO DI FISICA", "School of Law", "Wydział Chemii"),
        *("Full Professors", "Associate professor", "Ricercatori", "Law", "Earth Sciences"),
        *("Total", "Grand total", "Subtotal: 12", "Guests:", "Source: staff office", "Page 1 of 2"),
    ],
)
def test_a_section_heading_is_no_person(heading):
    roster = read(f"name,room\n{heading},\nAda Bruni,1\nCarlo Dalla,2\n")
    assert names(roster) == ["Ada Bruni", "Carlo Dalla"]
    assert heading in roster.problems[0]


@pytest.mark.parametrize(
    "row",
    [
        *("Ada Law,", "Prof. Ada Bruni,", "Ada Bruni (Physics),", "Sum Yee Chan,", "王伟,"),
        *("Ada Reader,", "Maria Hospital,", f"Suharto,{OTHER_ORCID}", f"Ada Staff,{OTHER_ORCID}"),
    ],
)
def test_people_with_such_words_stay(row):
    assert len(read(f"name,orcid\n{row}\nCarlo Dalla,{ORCID}\n").members) == 2


def test_a_merged_cell_gives_everyone_beside_it_their_department():
    book = Workbook()
    for row in (["Department", "Name"], ["Law", "A Bruni"], [None, "C Dalla"], [None, "E Fermo"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(out := io.BytesIO())
    members = read_roster(out.getvalue(), "staff.xlsx").members
    assert [member.department for member in members] == ["Law", "Law", None]


def test_letters_of_another_code_page_are_shown_with_the_cause():
    roster = read_roster("name\nŁukasz Wałęsa\nAda Bruni\n".encode("cp1250"), "staff.csv")
    assert "not in UTF-8" in roster.problems[0] and "£ukasz Wa³êsa" in roster.problems[0]


@pytest.mark.parametrize("row", ["Bruni, Ada,Physics", f"Ada Bruni;{ORCID}", '"Ada Bruni,Physics'])
def test_shifted_cells_are_refused(row):
    roster = read(f"name,department\n{row}\nCarlo Dalla,Law\n")
    assert (names(roster), len(roster.refused)) == (["Carlo Dalla"], 1)


def test_identifiers_under_an_unknown_heading_are_pointed_out():
    roster = read(f"name,Supervisor's ORCID\nAda Bruni,{ORCID}\n")
    assert roster.members[0].ids == ()
    assert "Supervisor's ORCID" in roster.problems[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("name\n", "nobody"), ("room,phone\n1,2\n", "'name'"), ("first name\nAda\n", "surname")],
)
def test_files_that_are_no_roster(text, cause):
    with pytest.raises(BylineError, match=cause):
        read(text)


def test_a_unit_and_a_staff_number_read_the_same_however_they_are_typed():
    roster = read("id,name,unit\n1.0,Ada\xa0Bruni,LAW.\n2,C Dalla,Law\n3.10,E Fermo,Law 2\n")
    assert [(m.staff_id, m.name, m.department) for m in roster.members] == [
        ("1", "Ada Bruni", "Law"),
        ("2", "C Dalla", "Law"),
        ("3.10", "E Fermo", "Law 2"),
    ]


def test_a_surname_that_is_also_a_word_for_staff_is_a_person():
    rows = "name,department\nResearch Fellows,\nMax Fellows,Law\nAcademic staff,\nJo Staff,Law\n"
    roster = read_roster(rows.encode(), "staff.csv")
    assert [member.name for member in roster.members] == ["Max Fellows", "Jo Staff"]


@pytest.mark.parametrize(
    "data", ["Příjmení;Jméno\nNovák;Jan".encode("cp1250"), "ФИО\nИван Петров".encode("cp1251")]
)
def test_headings_in_another_encoding_are_refused_with_that_cause(data):
    with pytest.raises(BylineError, match="not in UTF-8"):
        read_roster(data, "staff.csv")
