"""The exports that offices have. Every sample here is invented, under the real headings."""

import gzip
import io
import json
import zipfile

import pytest

from byline.attribution import attribute
from byline.errors import BylineError
from byline.records import Count, Kind, Listing, Member, OpenAccess
from byline.sources.files import read_files, unread_columns
from models.db.serialization import pack, unpack

TITLE = "Tidal heating of small icy moons"
OTHER = "Salt transport in shallow coastal aquifers"


def read(*contents):
    files = [(f"f{n}", c.encode() if isinstance(c, str) else c) for n, c in enumerate(contents)]
    (found,) = read_files(files)
    return found


def only(content):
    (paper,) = read(content).listings
    return paper


def people(paper):
    return [(str(each), *each.ids, *each.affiliations) for each in paper.authors.people]


SCIVAL = f"""Data set,Publications at an invented university
2 publications

Title,Authors,Number of Authors,Scopus Author Ids,Scopus Source title,Citations,\
Field-Weighted Citation Impact,\
"Field-Weighted Outputs in Top Citation Percentiles, per percentile",\
Open Access,Institutions,Sector,Country/Region,Views,EID
{TITLE},"Orlo, N.| Vesk, T.",2,71| 72,Moons,40,3.5,10,Hybrid gold|Green,Orlo College| Vesk Ltd,\
academic| corporate,Italy| Russian Federation,12,2-s2.0-1
{OTHER},"Orlo, N.",700,71,Coasts,0,-,-,-,-,-,-,-,2-s2.0-2

"© 2026 Elsevier B.V. All rights reserved."
"""


def test_an_author_whom_scival_repeats_counts_once_and_hides_nobody():
    repeated = SCIVAL.replace('Vesk, T.",2,71| 72', 'Vesk, T.| Vesk, T.",3,71| 72| 72')
    authors = read(repeated).listings[0].authors
    assert (authors.count.low, authors.count.high, authors.complete) == (2, 2, True)


def test_scival():
    found = read(SCIVAL)
    first, second = found.listings
    assert (found.source, found.whole, first.native_id) == ("scopus", True, "2-s2.0-1")
    assert people(first) == [("N. Orlo", "scopus:71"), ("T. Vesk", "scopus:72")]
    assert (first.fwci, first.percentile, second.fwci, second.percentile) == (3.5, 0.9, None, None)
    details = first.details
    assert (details.top_10, details.top_1, details.countries) == (True, False, ("IT", "RU"))
    assert [each.company for each in details.institutions] == [False, True]
    assert (details.open_access, details.columns) == (OpenAccess.HYBRID, (("Views", "12"),))
    assert second.details.open_access is OpenAccess.CLOSED
    assert second.authors.count == Count(700, 700)
    assert not read(SCIVAL.replace("2 publications", "3 publications")).whole


def test_scival_adds_its_details_to_a_scopus_export():
    scopus = f"Title,Cited by,Author Keywords,EID\n{TITLE},41,tides; ice,2-s2.0-1\n"
    paper = read(scopus, SCIVAL).listings[0]
    assert (paper.citations, paper.fwci, paper.details.countries) == (41, 3.5, ("IT", "RU"))
    assert paper.details.keywords == ("tides", "ice")


def test_open_access_is_unknown_without_its_column():
    assert only(f"Title,Cited by,EID\n{TITLE},4,2-s2.0-1\n").details.open_access is None


@pytest.mark.parametrize(("cited", "uncited"), [("4", "100"), ("96", "0")])
def test_incites_cuts_at_five_and_runs_its_percentiles_either_way(cited, uncited):
    found = read(
        "Accession Number,Article Title,Authors,Publication Date,Times Cited,"
        "Category Normalized Citation Impact,Percentile in Subject Area\n"
        f'WOS:1,{TITLE},"Aa, B.; Cc, D.; Ee, F.; Gg, H.; Ii, J.",2019,30,2.5,{cited}\n'
        f'WOS:2,{OTHER},"Orlo, Nina",2020,0,0,{uncited}\n'
        '\n"InCites dataset updated Jan 1, 2026."\nSchema: Web of Science\n'
    )
    assert (found.source, found.whole) == ("wos", True)
    assert [(p.year, p.percentile, p.authors.count) for p in found.listings] == [
        (2019, 0.96, Count(5, None)),
        (2020, 0, Count(1, 1)),
    ]


def test_web_of_science_ids_go_to_the_author_whom_their_name_fits():
    paper = only(
        "TI\tAF\tRI\tOI\tC1\tTC\tUT\n"
        f"{TITLE}\tOrlo, Nina M.; Vesk, V, Timo\torlo, nina/A-1234-2008; Quill, Hana/B-1111-2010\t"
        "Vesk, Timo/0000-0002-1825-0097\t"
        "[Orlo, Nina M.] Orlo Coll, Boston, MA 02115 USA; "
        "[Vesk, V, Timo] Vesk Inst, Wales\t3\tISI:1\n"
    )
    assert people(paper) == [
        ("Nina M. Orlo", "researcherid:A-1234-2008", "Orlo Coll, Boston, MA 02115 USA"),
        ("Timo V Vesk", "orcid:0000-0002-1825-0097", "Vesk Inst, Wales"),
    ]
    assert [each.ids for each in paper.details.unplaced_authors] == [("researcherid:B-1111-2010",)]
    assert (paper.details.countries, paper.authors.count) == (("US", "GB"), Count(2, 2))


def test_an_id_under_two_authors_names_takes_neither_from_their_own_paper():
    paper = only(
        f"TI\tAF\tRI\tTC\tUT\n{TITLE}\tOrlo, Timo; Orlo, Nina\t"
        "Orlo, Timo/A-1234-2008; Orlo, Timo/B-1111-2010; Orlo, Nina/A-1234-2008\t3\tISI:1\n"
    )
    staff = [Member("Orlo, Timo"), Member("Orlo, Nina", ids=("researcherid:A-1234-2008",))]
    found = attribute(staff, [paper])
    assert [len(own) for own in found.papers] == [1, 1]
    assert [[each.id for each in own] for own in found.proposed_ids] == [
        ["researcherid:B-1111-2010"],
        [],
    ]


def test_scopus_in_chinese_gives_each_author_their_own_addresses():
    paper = only(
        "作者,Author full names,文献标题,年份,施引文献,归属机构,带归属机构的作者,EID\n"
        f'Orlo N.; Vesk T.,"Orlo, Nina (71); Vesk, Timo (72)",{TITLE},2020,5,'
        '"A College, Italy; B Institute, Viet Nam",'
        '"Orlo N., A College, Italy, B Institute, Viet Nam; Vesk T., A College, Italy",2-s2.0-1\n'
    )
    assert (paper.year, paper.citations, paper.details.countries) == (2020, 5, ("IT", "VN"))
    assert people(paper) == [
        ("Nina Orlo", "scopus:71", "A College, Italy", "B Institute, Viet Nam"),
        ("Timo Vesk", "scopus:72", "A College, Italy"),
    ]


def test_iris_with_a_column_of_scopus_counts():
    found = read(
        "Handle;Titolo;Tipologia IRIS;Tutti gli autori/Curatori;Nr autori/Curatori (numero);"
        f"scopus: Nr citazioni\n0000/1;{TITLE};03A-Articolo su Rivista;Orlo N, et al.;9;4\n"
    )
    (paper,) = found.listings
    assert (found.source, paper.citations, paper.kind) == ("scopus", 4, Kind.ARTICLE)
    assert paper.authors.count == Count(9, 9)


@pytest.mark.parametrize("second_row", [",Timo Vesk,,", f"{TITLE},Timo Vesk,1/05/2020,u1"])
def test_pure_with_numbered_headings_and_a_row_for_each_contributor(second_row):
    found = read(
        "1 Title of the contribution in original language,Contributors-2,"
        f"3.1 Current publication status > Date,UUID\n"
        f"{TITLE},Nina Orlo,1/05/2020,u1\n{second_row}\n"
    )
    (paper,) = found.listings
    assert (found.source, found.whole, paper.year) == ("pure", True, 2020)
    assert paper.authors.count == Count(2, None)


def test_a_column_that_was_not_understood_is_named_and_gives_no_exact_figure():
    text = f"Title,Author,Co-authors,Citation tally,Room\n{TITLE},Nina Orlo,Timo Vesk,5,B2\n"
    found = read(text)
    assert (found.listings[0].authors.count, found.listings[0].citations) == (Count(1, None), None)
    assert all(name in " ".join(found.notes) for name in ("'Co-authors'", "'Citation tally'"))
    assert unread_columns("f", text.encode()) == ("Co-authors", "Citation tally", "Room")


def test_numbered_author_columns_may_be_too_few():
    found = read(f"Title,Author 1,Author 2\n{TITLE},N Orlo,\n{OTHER},N Orlo,T Vesk\n")
    assert [each.authors.count for each in found.listings] == [Count(1, 1), Count(2, None)]


def work(number):
    record = {"id": f"https://openalex.org/W{number}", "title": TITLE, "cited_by_count": number}
    place = {"display_name": "Vesk Ltd", "country_code": "FI", "type": "company"}
    record["authorships"] = [{"raw_author_name": "Timo Vesk", "institutions": [place]}]
    return json.dumps(record | {"open_access": {"oa_status": "green"}}) + "\n"


@pytest.mark.parametrize("save", [str.encode, lambda text: gzip.compress(text.encode())])
def test_openalex_lines(save):
    found = read(save(work(1) + work(2)))
    assert (found.whole, [each.citations for each in found.listings]) == (True, [1, 2])
    details = found.listings[0].details
    assert (details.countries, details.corporate, details.open_access) == (("FI",), True, "green")
    assert not read(save(work(1) + work(2)[:-30])).whole


def test_a_small_gzip_file_cannot_fill_the_memory():
    with pytest.raises(BylineError, match="unpack"):
        read(gzip.compress(bytes(30_000_000)))


def ods(repeats):
    cell = f'<table:table-cell table:number-columns-repeated="{repeats}"'
    cell += ' office:value-type="string">'
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        + "".join(f"{cell}<text:p>{text}</text:p></table:table-cell>" for text in row)
        + "</table:table-row>"
        for row in (("Title", "Citations"), (TITLE, 7))
    )
    with zipfile.ZipFile(out := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<a><table:table table:name="S">{rows}</table:table></a>')
    return out.getvalue()


def test_an_ods_workbook_is_read_unless_it_has_too_many_cells():
    assert only(ods(1)).citations == 7
    with pytest.raises(BylineError, match="cells"):
        read(ods(8000))


def test_ris_tags_with_the_dashes_of_a_word_processor():
    text = f"TY  - JOUR\nAU  - Orlo, N.\nAU  – Vesk, T.\nTI  — {TITLE}\nPY  - 2020\nER  - \n"
    assert read(text) == read(text.replace("–", "-").replace("—", "-"))


@pytest.mark.parametrize(
    "text",
    [
        f"Scopus\nEXPORT DATE: 1 May 2026\n\nOrlo N.\n{TITLE}\n(2019) Moons, 4 (2), pp. 1-9. "
        f"Cited 5 times.\n\nSOURCE: Scopus\n\nOrlo N.\n{OTHER}\n(2020) Coasts, 4",
        f"PMID- 1\nTI  - {TITLE}.\nFAU - Orlo, Nina\nSO  - Moons\n\nPMID- 2\nTI  - {OTHER}",
    ],
)
def test_a_text_export_that_breaks_off_is_partial(text):
    found = read(text)
    assert (found.whole, [each.title for each in found.listings]) == (False, [TITLE])


def test_a_listing_is_read_back_with_or_without_details():
    plain, detailed = Listing("scopus", TITLE), read(SCIVAL).listings[0]
    assert [unpack(pack(each), Listing) for each in (plain, detailed)] == [plain, detailed]
