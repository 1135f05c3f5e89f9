import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from byline.errors import BylineError
from byline.sources.fields import typed_number, typed_thousands, typed_year
from byline.sources.tables import reader
from byline.sources.tables.sheets import UNSAVED
from byline.sources.text import decode

KNOWN = ("sector", "h", "name")


def read(content):
    data = content.encode() if isinstance(content, str) else content
    return reader.read_table(data, "t.csv", KNOWN)


def numbered(content):
    return [(row.number, *row.cells) for row in read(content).rows]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "Ada", "name\nNiccolò Fermo", "Šimon Žák…"])
def test_short_files_decode(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_western_letters_are_kept_wherever_they_stand():
    text, encoding = "name;Facoltà\nNiccolò Mulè;Città\nHélène Muñoz;Søren", "cp1252"
    for whole in (text, "Ada Bruni\n" * 5000 + f"{text}\n" * 2000):
        assert decode(whole.encode(encoding)) == decode(whole.encode()) == whole


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff"), max_size=30))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert decode(f"name\n{text}".encode()) == f"name\n{text}"


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    text = 'sep=;\nThresholds, 2026\n\nSector;h\n"A\nB";3\n;\nC;4\n'
    assert numbered(text) == [(4, "A\nB", "3"), (6, "C", "4")]


def test_a_single_column_keeps_its_commas():
    assert numbered('name\nBruni, Ada\n"Dalla, Carlo"') == [(2, "Bruni, Ada"), (3, "Dalla, Carlo")]


def test_a_title_that_is_a_known_word_is_not_the_header():
    assert numbered("Name\nname,room\nAda,1") == [(3, "Ada", "1")]


def test_a_repeated_header_is_no_row():
    assert numbered("sector,h\nA,1\n\ufeffSector,H\nB,2") == [(2, "A", "1"), (4, "B", "2")]


@pytest.mark.parametrize("later", ["B,2", '"B",2'])
def test_an_unclosed_quote_costs_one_row(later):
    rows = read(f'sector,h\n"A,1\n{later}\nC,3\n').rows
    assert "quotation" in rows[0].fault
    assert [(row.cells, row.fault) for row in rows[1:]] == [(("B", "2"), None), (("C", "3"), None)]


def test_a_row_with_too_many_cells_is_marked():
    first, second = read("sector,h\nA,B,1\nC,2,,\n").rows
    assert "more cells" in first.fault
    assert second.fault is None


def test_bare_quotes_in_a_tab_file_join_no_cells():
    text = 'name\tsector\th\n"Open\tclosed"\t1\n"a ""b"""\t"c" d\t2\n'
    assert numbered(text) == [(2, '"Open', 'closed"', "1"), (3, 'a "b"', '"c" d', "2")]


def test_a_line_saved_as_one_cell_is_split():
    assert numbered('name,sector,h\n"Ada,""A, B"",3"\n') == [(2, "Ada", "A, B", "3")]


def test_a_very_long_cell():
    assert len(read(f'name,h\n"{"x, " * 100_000}y",1').rows[0].cells[0]) == 300_001


def test_xlsx_finds_its_sheet_and_shows_whole_numbers():
    data = workbook(
        cover=[["Read me"]],
        hidden=[["sector", "h"], ["X", 9]],
        data=[["Title"], [], [None, "Sector", "h"], [None, " A ", 3.0]],
    )
    assert numbered(data) == [(4, "", "A", "3")]
    assert read(data).notes == ()


def rewritten(data, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(out := io.BytesIO(), "w") as to,
    ):
        for name in source.namelist():
            to.writestr(name, re.sub(old, new, source.read(name)))
    return out.getvalue()


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        (b"><f>1+2</f><v/>", UNSAVED),
        (b"><f>1+2</f>", UNSAVED),
        (b"><f>1+2</f><v>0</v>", UNSAVED),  # A script's stand-in for the value.
        (b"><f>1+2</f><v>3</v>", "3"),
        (b' t="str"><f>A9</f><v></v>', ""),
    ],
)
def test_a_formula_without_a_saved_value_is_not_a_blank(saved, text):
    data = workbook(one=[["name", "h"], ["Ada", "=1+2"]])
    (row,) = read(rewritten(data, rb'(?<=<c r="B2")>.*?(?=</c>)', saved)).rows
    assert (row.cells[1], "formula" in (row.fault or "")) == (text, text == UNSAVED)


def test_such_a_formula_in_a_column_that_is_not_read_costs_nothing():
    assert read(workbook(one=[["name", "age"], ["Ada", "=1+2"]])).rows[0].fault is None


def test_a_second_sheet_of_the_same_kind_is_named():
    data = workbook(one=[["name"], ["Ada"]], two=[["name"], ["Carlo"]])
    assert "sheet 'two'" in read(data).notes[0]


def test_an_html_table_with_spans():
    page = """<html><table><tr><td><table><tr><th colspan=2>List<tr><th>Sector<th>Name
        <tr><td rowspan=2>A<td><b>Ada</b>&nbsp;Bruni<tr><td>Niccol&ograve;</table></table>"""
    assert numbered(page) == [(3, "A", "Ada Bruni"), (4, "A", "Niccolò")]


def zipped(name, content):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "has a password"),
        (b"%PDF-1.7", "PDF"),
        (b"<table><tr><td>name" + b"<tr><td>Ada</td></tr><div>" * 3000, "nested too deeply"),
        (b"PK\x03\x04 broken", "damaged"),
        (zipped("word/document.xml", "<a/>"), "not a workbook"),
        (zipped("xl/sharedStrings.xml", bytes(30_000_000)), "unpack"),
        (b"Ada Bruni\nCarlo Dalla\n", "headings"),
        (b"name,h\n" + b'"a,"b"\n' * 1500, "quotation"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(data, cause):
    with pytest.raises(BylineError, match=rf"t\.csv.*{cause}"):
        read(data)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 10)
    with pytest.raises(BylineError, match="Split it"):
        read("name\n" + "Ada\n" * 11)


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "12": 12,
        "12.0": 12,
        "12,00": 12,
        "12*": 12,
        "1 234": 1234,
        "1\u202f234": 1234,
        "1'234": 1234,
        "1,234,567": 1234567,
        "1.234,00": 1234,
        **dict.fromkeys(["1.234", "1,234", "12.000", "1.5", "-3", "many", "1e3", "²", ""]),
    }.items(),
)
def test_whole_numbers(text, number):
    assert typed_number(text) == number


def test_one_mark_is_thousands_only_where_no_other_whole_number_fits():
    assert [typed_thousands(text) for text in ("1.234", "12.000", "0.125")] == [1234, None, None]


@pytest.mark.parametrize(
    "text",
    ["2019", "2019.0", "2,019", "2019///", "3/4/2019", "1 Jan.-Feb. 2019", "20190304", "43528"],
)
def test_years(text):
    assert typed_year(text) == 2019
