import io
from dataclasses import replace

import openpyxl
import pytest

from application.analysis.referees import ExcludedReferee
from byline.errors import BylineError
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Member
from byline.sources.author_lists import authors_in_cell
from byline.topics import ConflictKind, Paper, Referee, Submission, read_submissions
from byline.topics import suggest_referees as suggest
from interfaces.reports.terminal.analysis import left_out
from models.analysis.values import AnalysedPerson

ADA = Referee.of("ada", Member("Ada Bruni", affiliation="University of Pisa"))
CARLO = Referee.of("carlo", Member("Carlo Dalla", affiliation="University of Turin"))


def paper(byline, year=2024, people=("ada",), key="p"):
    return Paper(key, "Coral reefs", None, year, people, authors_in_cell(byline))


def screen(papers, authors="Elena Fermo", institutions=("CNRS",), pool=(ADA, CARLO)):
    byline = authors_in_cell(authors) if isinstance(authors, str) else authors
    submission = Submission("s", "Coral reefs in winter", None, byline, institutions)
    return suggest([submission], pool, papers, year=2026)[0]


def conflicts(result):
    return [(one.person, one.kind, one.certain) for one in result.conflicts]


def test_an_expert_without_conflicts_is_suggested_with_their_papers():
    result = screen([paper("Ada Bruni; Gino Ilari")])
    assert [(one.person, one.papers, one.doubts) for one in result.referees] == [
        ("ada", ("p",), ())
    ]
    assert result.conflicts == result.doubts == ()


@pytest.mark.parametrize("printed", ["Ada Bruni", "Bruni, A.", "BRUNI Ada", "Bruni Ada", "Bruni"])
def test_an_author_never_reviews_their_own_submission(printed):
    result = screen([paper("Ada Bruni")], f"{printed}; Elena Fermo")
    assert not result.referees
    assert result.conflicts[0].kind is ConflictKind.AUTHOR


def test_an_identifier_finds_an_author_under_another_name():
    ada = Referee("ada", ADA.names, ("orcid:1",))
    byline = AuthorList((Author(parse_name("Ada Verdi"), ("orcid:1",)),), complete=True)
    assert conflicts(screen([paper("Ada Bruni")], byline, pool=[ada])) == [("ada", "author", True)]


def test_a_recent_coauthor_is_left_out_with_the_joint_paper():
    result = screen([paper("Ada Bruni; E. Fermo", 2021)])
    assert not result.referees
    assert result.conflicts[0].reason == 'Wrote "Coral reefs" (2021) with Elena Fermo.'
    assert result.conflicts[0].papers == ("p",)


@pytest.mark.parametrize(("byline", "year"), [("Elena Fermo", 2020), ("Enzo Fermo", 2025)])
def test_an_old_paper_or_another_given_name_is_no_conflict(byline, year):
    assert screen([paper(f"Ada Bruni; {byline}", year)]).referees


def test_an_undated_joint_paper_is_a_possible_conflict():
    assert conflicts(screen([paper("Ada Bruni; Elena Fermo", None)])) == [
        ("ada", "coauthor", False)
    ]


def test_a_name_among_thousands_may_be_a_namesakes():
    crowd = "; ".join(["Ada Bruni", "E Fermo", *["Gino Ilari"] * 2998])
    result = screen([paper(crowd)])
    assert conflicts(result) == [("ada", "coauthor", False)]
    assert "3,000 authors" in result.conflicts[0].reason


def test_a_cut_list_is_stated_as_a_doubt():
    (suggestion,) = screen([paper("Ada Bruni; Gino Ilari; et al.")]).referees
    assert "cut or incomplete on 1 of their papers since 2021" in suggestion.doubts[0]


def test_a_coauthor_hidden_by_a_cut_list_is_known_from_their_own_list():
    result = screen([paper("Ada Bruni; et al.", people=("ada", "carlo"))], "Carlo Dalla")
    assert conflicts(result) == [("carlo", "author", True), ("ada", "coauthor", True)]


def test_a_joint_paper_that_only_the_authors_list_has_is_a_conflict():
    papers = [paper("Ada Bruni"), paper("Carlo Dalla; Ada Bruni", people=("carlo",), key="q")]
    assert ("ada", "coauthor", True) in conflicts(screen(papers, "Carlo Dalla"))


def test_the_same_institution_in_another_language_is_a_conflict():
    result = screen([paper("Ada Bruni")], institutions=("Dip. di Biologia, Università di Pisa",))
    assert conflicts(result) == [("ada", "institution", True)]


def test_the_roster_supplies_an_authors_institution():
    colleague = Referee.of("elena", Member("Elena Fermo", affiliation="Univ. of Pisa"))
    result = screen([paper("Ada Bruni")], institutions=(), pool=(ADA, colleague))
    assert ("ada", "institution", False) in conflicts(result)


def test_what_could_not_be_checked_is_said():
    result = screen([paper("Ada Bruni")], "", (), [Referee("ada", ADA.names), CARLO])
    assert "no authors" in result.doubts[0] and "no institution" in result.doubts[1]
    assert "institution is not known" in result.referees[0].doubts[0]


def test_a_roster_with_no_institutions_is_one_doubt_and_not_one_for_each_referee():
    result = screen([paper("Ada Bruni")], pool=[Referee("ada", ADA.names)])
    assert (len(result.doubts), result.referees[0].doubts) == (1, ())


@pytest.mark.parametrize(
    ("own", "theirs"),
    [
        ("UPMC, Paris", "Sorbonne Université, Paris"),
        ("Institute of Science Tokyo", "Tokyo Institute of Technology"),
        ("Policlinico Gemelli, Roma", "Università Cattolica del Sacro Cuore, Rome"),
    ],
)
def test_another_institution_in_the_authors_town_is_not_cleared_in_silence(own, theirs):
    pool = [Referee("ada", ADA.names, affiliations=(own,))]
    (one,) = screen([paper("Ada Bruni")], institutions=(theirs,), pool=pool).referees
    assert len(one.doubts) == 1 and "one may be part of the other" in one.doubts[0]


@pytest.mark.parametrize(("town", "cautions"), [("Isparta", 1), ("Ankara", 0)])
def test_the_town_is_taken_from_recent_papers_if_the_roster_lacks_it(town, cautions):
    pool = [Referee("ada", ADA.names, affiliations=("Suleyman Demirel University",))]
    ada = Author(ADA.names[0], affiliations=("Suleyman Demirel Univ, TR-32260 Isparta, Turkey",))
    papers = [replace(paper(""), authors=AuthorList((ada,), complete=True))]
    theirs = (f"University of Applied Sciences, {town}, Turkey",)
    (one,) = screen(papers, institutions=theirs, pool=pool).referees
    assert ["name the same place" in doubt for doubt in one.doubts] == [True] * cautions


@pytest.mark.parametrize(("year", "cautions"), [(2024, 1), (2015, 0)])
def test_a_second_institution_on_a_recent_paper_is_a_caution(year, cautions):
    ada = Author(parse_name("Ada Bruni"), affiliations=("Dept. of Biology, University of Oslo",))
    ugo = Author(parse_name("Ugo Ferri"), affiliations=("University of Bergen",))
    papers = [replace(paper("", year), authors=AuthorList((ugo, ada), complete=True))]
    (one,) = screen(papers, institutions=("Universitetet i Oslo",)).referees
    assert ["A recent paper puts them at" in doubt for doubt in one.doubts] == [True] * cautions
    assert not screen(papers, institutions=("University of Bergen",)).referees[0].doubts


def test_a_weak_match_is_marked_and_is_no_doubt_about_a_conflict(monkeypatch):
    monkeypatch.setattr("byline.topics.experts.index.WEAK_SCORE", 2)
    (one,) = screen([paper("Ada Bruni")]).referees
    assert (one.weak, one.doubts) == (True, ())


@pytest.mark.parametrize("unsure", ["ada", "carlo"])
def test_a_joint_paper_that_is_only_possibly_theirs_is_a_possible_conflict(unsure):
    printed = "D. Bruni; Carlo Dalla" if unsure == "ada" else "Ada Bruni; M. Dalla"
    joint = replace(paper(printed, people=("ada", "carlo")), unconfirmed=(unsure,))
    assert ("ada", "coauthor", False) in conflicts(screen([joint], "Carlo Dalla"))


def test_a_cap_gives_each_referee_to_the_closest_submission_whatever_their_order():
    papers = [paper("Ada Bruni"), Paper("q", "Coral sand, silt and clay", people=("carlo",))]
    titles = {"far": "Reefs of coral in winter seas", "near": "Coral reefs", "last": "Coral in art"}
    submissions = [Submission(*pair) for pair in titles.items()]
    for given in (submissions, submissions[::-1]):
        found = suggest(given, (ADA, CARLO), papers, year=2026, top=2, most_each=1)
        by_id = {one.submission.id: one for one in found}
        assert [one.person for one in by_id["near"].referees] == ["ada"]
        assert sorted(len(one.referees) for one in found) == [0, 1, 1]
        assert "full load" in by_id["near"].doubts[-1]
    with pytest.raises(BylineError):
        suggest(submissions, (ADA,), papers, year=2026, most_each=0)


def read(text):
    return read_submissions(text.encode(), "s.csv").submissions


CLEAN = (
    "id,title,abstract,authors,institutions\n7,Reefs,Warm seas,Ada Bruni; Carlo Dalla,CNR; MIT\n"
)


@pytest.mark.parametrize(
    "text",
    [
        'Call 2026\n\nID;Titolo;Abstract;Autori;Affiliazioni\n7;Reefs;Warm seas;"Bruni, Ada; '
        'Dalla, Carlo";CNR | MIT\n;;;;\n',
        "#,Paper Title,Abstract,Author Names\n"
        "7,Reefs,Warm seas,Ada Bruni (CNR)*; Carlo Dalla (MIT)",
        "No,Title,Author,Paper ID,Paper title,Abstract,Co-authors\n"
        "1,Dr,Ada Bruni (CNR; MIT),7,Reefs,Warm seas,Carlo Dalla (2)",
        "id,title,summary,Author 1,Affiliation 1,Author 2,Affiliation 2\n"
        "7,Reefs,Warm seas,Ada Bruni,CNR,Carlo Dalla,MIT",
        "id\ttitle\tabstract\tauthors\tinstitutions\n7\tReefs\tWarm seas\t"
        "Ada Bruni <a@x.example> and Carlo Dalla (corresponding)\tCNR;MIT",
    ],
)
def test_files_as_people_save_them_read_like_the_clean_one(text):
    (found,) = read(text)
    assert (found,) == read(CLEAN)
    assert [str(author) for author in found.authors.people] == ["Ada Bruni", "Carlo Dalla"]
    assert (found.id, found.abstract, found.institutions) == ("7", "Warm seas", ("CNR", "MIT"))


def test_a_workbook_reads_like_text():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in CLEAN.splitlines():
        book.active.append(line.split(","))
    book.save(file)
    assert read_submissions(file.getvalue(), "s.xlsx").submissions == read(CLEAN)


def test_absent_columns_are_noted():
    found = read_submissions(b"title\nReefs\nTides\n", "s.csv")
    assert [one.id for one in found.submissions] == ["1", "2"]
    assert len(found.notes) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,age\nAda,3\n", "no row of known headings"),
        ("title,authors\n", "0 rows"),
        ("title,authors\nReefs,Ada Bruni\n,Carlo Dalla\n", "row 3 has no title"),
        ("title,authors\nReefs,Ada Bruni,Carlo Dalla\n", "row 2: it has more cells"),
        ("id,title\n1,Reefs\n1,Tides\n", "2 rows with the id '1'"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    with pytest.raises(BylineError, match=message):
        read(text)


def screen_cell(authors, institutions="CNRS", name="Ada Bruni", coauthor="Gino Ilari"):
    """Screen one referee, who is at Pisa, against a submission that is read from a file."""
    submissions = read(f'title,authors,institutions\nCoral reefs,"{authors}","{institutions}"\n')
    referee = Referee.of("ada", Member(name, affiliation="University of Pisa"))
    return suggest(submissions, [referee], [paper(f"{name}; {coauthor}")], year=2026)[0]


CELLS = [
    "Elena Fermo1, Ada Bruni2,3*",
    "Elena Fermo¹, Ada Bruni†",
    "Elena Fermo<sup>a</sup>, Ada Bruni<sup>b</sup>",
    "Elena Fermo/Ada Bruni",
    "Fermo, E./Bruni, A.",
    "Elena Fermo, University of Turin, Italy, Ada Bruni, Inria, France",
    "Elena Fermo: University of Turin; Ada Bruni: Google Research",
    "Elena Fermo - KTH\nAda Bruni - University of Turin",
    "Elena Fermo\nUniversity of Turin\nef@x.example\nAda Bruni\nKTH",
    "Elena Fermo University of Turin Ada Bruni KTH",
    "Elena Fermo, Ada Bruni University of Turin",
    "Elena Fermo Ada Bruni",
    "Elena Fermo, MIT CSAIL, USA; Ada Bruni, Capital One, USA",
    "Enzo Gallo;\nElena Fermo\nAda Bruni",
    "elena.fermo@x.example; ada.bruni@x.example",
    "Elena Fermo; Ada Bruni Rossi",
]


@pytest.mark.parametrize("cell", [*CELLS, "Elena Fermoa, Ada Brunib", "E. Fermo; Ada Brunni"])
def test_an_author_is_found_however_the_cell_is_written(cell):
    assert [one.kind for one in screen_cell(cell).conflicts] == [ConflictKind.AUTHOR]


@pytest.mark.parametrize("cell", CELLS)
def test_a_coauthor_is_found_however_the_cell_is_written(cell):
    result = screen_cell(cell, name="Carlo Dalla", coauthor="Ada Bruni")
    assert [one.kind for one in result.conflicts] == [ConflictKind.COAUTHOR]


@pytest.mark.parametrize(
    ("name", "printed", "is_author"),
    [
        ("William Bruni", "Bill Bruni", True),
        ("Dorothy Bruni", "Dot Bruni", True),
        ("Alessandro Bruni", "Sandro Bruni", True),
        ("Meister Eduard Bruni", "Eduard Bruni", True),
        ("Ana García López", "Ana García", True),
        ("Ana García", "López García, Ana", True),
        ("Tony Wang", "Xiaoyu (Tony) Wang", True),
        ("Yong Wang", "Yang Wang", False),
        ("Andrea Bruni", "Anna Bruni", False),
    ],
)
def test_another_form_of_a_name_is_a_possible_author(name, printed, is_author):
    assert bool(screen_cell(f"{printed}; Elena Fermo", name=name).conflicts) is is_author


@pytest.mark.parametrize(
    "cell",
    [
        "Elena Fermo, Università di Pisa; Enzo Gallo, KTH",
        "Enzo Gallo, TU Wien; Elena Fermo, UniPi, Italy",
        "Enzo Gallo [KTH], Elena Fermo [UniPi]",
        "Elena Fermo <fermo@di.unipi.it>",
    ],
)
def test_an_institution_beside_a_name_excludes_colleagues(cell):
    assert [one.kind for one in screen_cell(cell, "").conflicts] == [ConflictKind.INSTITUTION]


@pytest.mark.parametrize(
    ("authors", "institutions"),
    [
        ("Elena Fermo Enzo Gallo", "CNRS"),
        ("Elena Fermo; ??? tbc", "CNRS"),
        ("Elena Fermo", "n/a"),
        ("Elena Fermo; Enzo Gallo", "CNRS; Department of Physics"),
        ("Elena Fermo (CNRS); Enzo Gallo", ""),
        ("Elena Fermo; Enzo Gallo; Ivo Neri", "CNRS; ; KTH"),
    ],
)
def test_a_cell_that_leaves_a_gap_is_never_shown_as_clear(authors, institutions):
    result = screen_cell(authors, institutions)
    assert result.referees and result.doubts


@pytest.mark.parametrize(("encoding", "guessed"), [("cp1250", ("Jan Dvoøák",)), ("utf-8", ())])
def test_authors_in_a_guessed_encoding_are_named(encoding, guessed):
    data = "title,authors\nTides,Jan Dvořák\nCafés,Jan Hus\n".encode(encoding)
    assert read_submissions(data, "s.csv").guessed_authors == guessed


def test_a_reason_that_excludes_many_is_printed_once():
    reasons = ["Is an author.", *["Is at Pisa."] * 80]
    conflicts = [
        ExcludedReferee(AnalysedPerson(n, f"P{n}"), ConflictKind.INSTITUTION, reason, True)
        for n, reason in enumerate(reasons)
    ]
    assert list(left_out(conflicts)) == [
        "  Left out: P0. Is an author.",
        "  Left out: P1; P2; P3; and 77 more, whom --out lists. Is at Pisa.",
    ]
