"""Author lists as people type them. The counts are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byline.documents.pdf.name_runs import read_run
from byline.documents.references.people import read_people
from byline.names.author_lists.languages import SIGNS
from byline.names.author_lists.reader import read_byline
from byline.names.parsing import Name
from byline.records import Author, AuthorList, Count
from byline.sources.author_lists import author_list, authors_in_cell, checked_again
from byline.sources.files import read_files
from byline.topics.referees.submissions_file import read_submissions

EXACT = {
    1: [
        "Pilar Ortega y Gasset", "García Ruiz, Ana María", "Smith, John, Jr.", "Dr Tom Baker FRS",
        "María del Carmen Fernández de la Vega", "ジョン・スミス", "Bruni, Ada",
    ],
    2: [
        "Ada Bruni e Carlo Dalla", "Lars Nilsson och Karin Berg", "Иван Петров и Анна Смирнова",
        "Bruni, Ada e Dalla, Carlo", "Rui Costa e Silva; Ada Bruni", "Bruni A./Dalla C.",
        "A. Bruni C. Dalla", "Ada Bruni1,2, Carlo Dalla3*", "Ada Bruni a,b, Carlo Dalla c",
        "Ada Bruni, PhD, Carlo Dalla, MD", "Ada Bruni (University of Pisa), Carlo Dalla (CNR)",
        "Ada Bruni and Al Gore", "Smith, E.A., Kol, A.", "ada bruni, carlo dalla", "王伟和李娜",
        "山田 太郎, 鈴木 花子", "홍길동·김영희", "علی رضایی و مریم احمدی", "with Carlo Dalla",
        "Ravi s/o Kumar, Ahmad bin Ismail", "M¨uller, M., GÃ³mez, G.", "Bruni A, Dalla C (eds.)",
    ],
    3: [
        "Bruni A. Dalla C. Greco E.", "Ada Bruni · Carlo Dalla · Elena Greco", "王伟 李娜 张敏",
        "Bruni, Ada, Carlo Dalla, and Elena Greco", "1. Ada Bruni 2. Carlo Dalla 3. Elena Greco",
        "Müller, Hans\nSchmidt, Eva\nWeber, Jan", "['Hans Müller', 'Eva Schmidt', 'Jan Weber']",
    ],
    9: [
        "Bruni A.; Dalla C.; +7", "Bruni A. et al. (9 authors)", "Ada Bruni und 8 weitere",
        "王伟等9人", "김철수 외 8인",
    ],
}  # fmt: skip
AT_LEAST = {
    1: [
        "BRUNI Ada DALLA Carlo", "Ada BRUNI Carlo DALLA",
        "Ada Bruni kaj aliaj", "Ada Bruni Carlo Dalla", "Smith, Jones", "Smith Jones Brown",
        "Ada Bruni (first author)", "Various authors", "Not Available", "Ada Bruni Ym.",
        "BRUNI A. U.A.", "Ada Bruni / ETH Zurich", "Иванов И.И. / Ivanov I.I.", "陈静刘洋",
        "أحمد علي ومحمد حسن", "Ada BruniCarlo Dalla", "Ada Bruni (9)", "集体创作",
    ],
    2: [
        "Ada Bruni, Carlo Dalla Elena Greco", "Ada Bruni, Carlo Dalla,", "Ada Bruni, Carlo Dalla &",
        "Ada Bruni, Carlo Dalla, Santa Barbara, California", "Ada Bruni, Carlo Dalla (partial)",
        "Mary Jones (Tom Brown), John Smith (Mary Wilson)", "山田太郎ら",
    ],
    3: ["Ada Bruni; Carlo Dalla; Altri", "Ada Bruni, Carlo Dalla and more than 30 others"],
}  # fmt: skip


def cases(table):
    return [(text, count) for count, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "count"), cases(EXACT))
def test_a_list_that_is_all_accounted_for_is_exact(text, count):
    assert authors_in_cell(text).count == Count(count, count)


@pytest.mark.parametrize(("text", "least"), cases(AT_LEAST))
def test_anything_else_gives_a_lower_bound(text, least):
    assert authors_in_cell(text).count == Count(least, None)


def test_every_reader_knows_every_sign():
    for sign in SIGNS:
        text = f"Ada Bruni, Carlo Dalla {sign}"
        assert authors_in_cell(text).count == read_people(text).count == Count(3, None), sign
        assert author_list(text.split(", ")).count == Count(3, None), sign
        assert read_run(text).cut, sign


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("bcdfgkптж", min_size=3, max_size=9), st.sampled_from([" ", ", ", "; ", " and "]))
def test_an_unknown_word_is_reported_and_never_counted(word, separator):
    printed = read_byline(f"Ada Bruni, Carlo Dalla{separator}{word}")
    assert printed.names == ("Ada Bruni", "Carlo Dalla")
    assert printed.unexplained == (word,) or printed.cut


@pytest.mark.parametrize(
    ("authors", "count"),
    [
        ("Ada Bruni und Carlo Dalla", Count(2, 2)),
        ("Bruni, Ada and Dalla, Carlo u.a.", Count(3, None)),
        ("Bruni, Ada and Carlo Dalla kaj aliaj", Count(2, None)),
        ("Ada Bruni Carlo Dalla", Count(1, None)),
        ("Ada Bruni, Carlo Dalla", Count(2, 2)),
    ],
)
def test_the_fields_of_records_are_checked_too(authors, count):
    bibtex = f"@article{{a, title={{Tides}}, author={{{authors}}}}}"
    lines = "".join(f"AU  - {name}\n" for name in authors.split(" and "))
    for text in (bibtex, f"TY  - JOUR\nTI  - Tides\n{lines}ER  - \n"):
        (found,) = read_files([("papers", text.encode())])
        assert found.listings[0].authors.count == count


@pytest.mark.parametrize(
    "cell",
    [
        "Ada Bruni1* / Carlo Dalla2",
        "Ada Bruni, University of Pisa; Carlo Dalla, CNR",
        "Ada Bruni (Pisa)*, Carlo Dalla <carlo@example.org>",
    ],
)
def test_a_submission_names_its_authors_among_marks_and_affiliations(cell):
    (one,) = read_submissions(f'Title,Authors\nTides,"{cell}"\n'.encode(), "s.csv").submissions
    assert list(map(str, one.authors.people)) == ["Ada Bruni", "Carlo Dalla"]


def test_a_stored_list_with_a_sign_inside_a_name_is_no_longer_exact():
    ada, misread = Author(Name("Ada", "Bruni")), Author(Name("Carlo Dalla y", "otros"))
    assert checked_again(AuthorList((ada, misread), complete=True)).count == Count(2, None)
    assert checked_again(AuthorList((ada,), complete=True)).count == Count(1, 1)
