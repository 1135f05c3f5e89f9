"""A file counts only if it is the person's own, and each of its records counts once."""

import pytest

from byline.indices.rules import Rules
from byline.results.assess import report_on_files
from byline.results.assessment import Status
from byline.results.method import Method

TITLES = (
    "Tidal heating of icy moons",
    "Coral reefs in warm seas",
    "Migration of barchan dunes",
    "Sea ice algae in the polar night",
    "Glacier surges in Svalbard",
    "Dust storms over the Sahel",
)
HEADER = "Title,Authors,Year,Citations\n"


def sheet(*bylines, start=0):
    rows = zip(TITLES[start:], bylines, strict=False)
    return HEADER + "".join(f'{title},"{names}",2020,9\n' for title, names in rows)


def result(*texts, name="Ada Bruni"):
    files = [(f"{n}.csv", text.encode()) for n, text in enumerate(texts)]
    (person,) = report_on_files(files, Method(Rules(2026), keys=("h", "papers")), name).people()
    return person


def ends(person, key="h"):
    return person.indices[key].low, person.indices[key].high


@pytest.mark.parametrize(
    "bylines",
    [
        ["Carlo Dalla; Eva Fermo"] * 5,
        ["Carlo Dalla; Eva Fermo"],
        ["Ada Bruni; Eva Fermo", "Gus Holm", "Ivo Jensen; Kim Lund", "Lea Moro", "Nils Olsen"],
        ["Carlo Dalla; Ada Bruni"] * 4 + ["Carlo Dalla; Eva Fermo"],
        ["Ada Rossi; Ada Bruni"] * 3 + ["Ada Rossi; Eva Fermo"] * 2,
        ["Ida Bruni; Eva Fermo"] * 4,
        ["Ugo Bruni; Ada Bruni"] + ["Ugo Bruni; Eva Fermo"] * 3,
        ["Ada Rossi; Eva Fermo"] * 4,
    ],
    ids=[
        "colleague",
        "tiny",
        "export",
        "co-author",
        "like co-author",
        "surname",
        "spouse",
        "given name",
    ],
)
def test_someone_elses_file_gives_no_figures(bylines):
    person = result(sheet(*bylines))
    assert person.assessment.status is Status.FAILED and person.indices["h"] is None
    assert "0.csv" in person.assessment.notes[0]


@pytest.mark.parametrize(
    ("name", "printed"),
    [("Maria Rossi", "Mario Rossi"), ("Wei Wang", "Wei Yang"), ("Anna Ivanova", "A. Ivanov")],
)
def test_a_like_name_is_not_the_person(name, printed):
    assert result(sheet(*[f"{printed}; Eva Fermo"] * 3), name=name).indices["h"] is None


@pytest.mark.parametrize(
    ("name", "bylines"),
    [
        ("Ada Bruni", ["Ada Bruni; Eva Fermo"] + ["Ada Rossi; Eva Fermo"] * 4),
        ("Ada Bruni", ["Bruni, A.; Fermo, E."]),
        ("Ada Bruni", ["Carlo Dalla; Eva Fermo; ..."] * 4),
        ("Ada Bruni", ["Carlo Dalla; The Tides Collaboration"] * 4),
        ("Ada Bruni", [""] * 4),
        ("Wei Wang", ["Wei Wang; Eva Fermo"] * 4 + ["山田 太郎; 佐藤 花子"]),
        ("Юрий Чайковский", ["Tchaikovsky, Iurii; Fermo, Eva"] * 3),
        ("Mohammed Hussein", ["Muhammad Hussain; Eva Fermo"] * 3),
        ("ANA MARIA PEREZ LOPEZ", ["Pérez, A.; Fermo, E."] * 3),
        ("Bill Roscoe", ["Roscoe, A.W.; Fermo, E."] * 3),
        ("Georgina Joubert", ["Georgina Joubert; Eva Fermo"] + ["Gina Joubert; Eva Fermo"] * 3),
        ("Bruni Ada", ["Bruni, A.; Fermo, E."] * 3),
    ],
)
def test_a_persons_own_file_counts_whole(name, bylines):
    person = result(sheet(*bylines), name=name)
    assert person.assessment.status is Status.OK and ends(person) == (len(bylines),) * 2


@pytest.mark.parametrize("own", ["Ada Bruni; Eva Fermo", "Carlo Dalla; Eva Fermo; ..."])
@pytest.mark.parametrize("stray", ["Gus Holm", "Ugo Bruni; Gus Holm", "Ada Rossi; Gus Holm"])
def test_a_paper_whose_whole_byline_lacks_the_person_raises_only_the_upper_end(own, stray):
    person = result(sheet(*[own] * 4, stray))
    assert person.assessment.status is Status.OK and ends(person) == (4, 5)
    assert sum(item.is_possible for item in person.items) == 1
    assert any("only possibly" in note for note in person.assessment.notes)


@pytest.mark.parametrize(
    ("former", "papers"),
    [
        ("Ada Rossi; Gus Holm", (6, 6)),
        ("A Rossi; Eva Fermo", (6, 6)),
        ("Gina Bruni; Eva Fermo", (6, 6)),
        ("A Rossi; Gus Holm", (4, 6)),
        ("Gina Bruni; Gus Holm", (4, 6)),
    ],
)
def test_another_name_on_several_papers_needs_the_given_name_or_a_coauthor(former, papers):
    assert ends(result(sheet(*["Ada Bruni; Eva Fermo"] * 4, former, former)), "papers") == papers


@pytest.mark.parametrize(
    ("together", "without_her", "without_him", "status"),
    [(19, 1, 0, Status.FAILED), (12, 5, 3, Status.FAILED), (18, 1, 1, Status.OK)],
)
def test_a_long_file_is_a_coauthors_if_it_names_them_more_often(
    together, without_her, without_him, status
):
    bylines = ["Carlo Dalla; Ada Bruni"] * together + ["Carlo Dalla; Gus Holm"] * without_her
    bylines += ["Ada Bruni; Eva Fermo"] * without_him
    rows = (f'Survey {n},"{names}",{2000 + n},9\n' for n, names in enumerate(bylines))
    assert result(HEADER + "".join(rows)).assessment.status is status


def test_a_wrong_file_beside_a_good_one_leaves_lower_bounds():
    person = result(sheet(*["Ada Bruni"] * 4), sheet("Carlo Dalla", "Carlo Dalla", start=4))
    assert person.assessment.status is Status.PARTIAL and ends(person, "papers") == (4, None)


BIBTEX = "@article{k, title={Tides}, author={Bruni, Ada}, year=2020, note={Scopus cited by 9}}\n"
RIS = "TY  - JOUR\nTI  - Tides\nAU  - Bruni, Ada\nN1  - Scopus cited by 9\nER  - \n"
WOS = "PT J\nAU Bruni, A\nTI Tides\nTC 9\nUT WOS:1\nER\n\n"
ROW = "Tides,Ada Bruni,2020,9\n"


@pytest.mark.parametrize(
    "texts",
    [
        [HEADER + ROW * 5],
        [HEADER + ROW * 5, HEADER + ROW * 2],
        [HEADER + ROW + ROW.upper()],
        ["Title,Cited by,EID\nTides,9,2-s2.0-1\nTides,7,2-s2.0-1\n"],
        ["Cites,Authors,Title,CitesURL\n" + "9,A Bruni,Tides,https://scholar.google.com/x\n" * 5],
        [BIBTEX * 5],
        [RIS * 5],
        [WOS * 5 + "EF\n"],
    ],
)
def test_rows_that_are_one_record_count_once(texts):
    person = result(*texts)
    assert ends(person) == ends(person, "papers") == (1, 1)
    assert person.assessment.record.papers[0].citations.low == 9


def test_like_rows_with_different_counts_give_a_range():
    assert ends(result(HEADER + "".join(f"Tides,Ada Bruni,2020,{n}\n" for n in (9, 8, 7)))) == (
        1,
        3,
    )


def test_a_sources_distinct_records_all_count():
    rows = "".join(f"{TITLES[0]},2020,9,2-s2.0-{n}\n" for n in (1, 2, 3))
    person = result("Title,Year,Cited by,EID\n" + rows)
    assert ends(person) == (3, 3) and "lists some papers twice" in person.assessment.notes[-1]


OPENING = "FN Clarivate Analytics Web of Science\nVR 1.0\n"
TABLE = "<table><tr><td>Title</td><td>Citations</td></tr><tr><td>Tides</td><td>9</td></tr>"


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        (OPENING + WOS, OPENING + WOS + "EF"),
        (OPENING + WOS + OPENING + WOS + "EF", f"{OPENING}{WOS}EF\ufeff{OPENING}{WOS}EF\r\n"),
        (f"{WOS}EF\n{WOS}", f"{WOS}EF\n{WOS}EF\n"),
        (RIS + "\nTY", RIS),
        (BIBTEX + "\n@arti", BIBTEX),
        (HEADER + ROW + "Reefs,Ada Br", HEADER + ROW + "Reefs,Ada Bruni\n"),
        (TABLE, TABLE + "</table>"),
        (f"40 publications match:\n{HEADER}{ROW}", f"2020 publications\n{HEADER}{ROW}"),
        (f"Results found: 1.200\n{HEADER}{ROW}", f"Results found: 1\n{HEADER}{ROW}"),
    ],
)
def test_a_file_that_shows_that_it_was_cut_gives_lower_bounds(cut, whole):
    person = result(cut)
    assert person.assessment.status is Status.PARTIAL and ends(person) == (1, None)
    assert result(whole).assessment.status is Status.OK
