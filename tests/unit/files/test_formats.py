"""What is particular to each format, on small files."""

import json

import pytest

from byline.errors import BylineError
from byline.records import Count, Kind
from byline.sources.files import read_files

CITES = "https://scholar.google.com/scholar?cites=1"


def read(text):
    (found,) = read_files([("f.txt", text.encode())])
    return found


def paper(text):
    (listing,) = read(text).listings
    return listing


def names(listing):
    return [str(person) for person in listing.authors.people]


def counts(found):
    return [listing.citations for listing in found.listings]


def test_pop_with_few_columns_ignores_author_count():
    found = read(
        "\ufeffCites,Authors,Title,Year,ArticleURL,AuthorCount\r\n"
        '7,"A Bruni, C Dalla, ...",On things,2020,http://127.0.0.2:81/paper/1,3\r\n'
    )
    (listing,) = found.listings
    assert (found.source, found.whole, listing.citations) == ("pop", True, 7)
    assert listing.authors.count == Count(3, None)
    assert (listing.urls, listing.native_id) == (("http://127.0.0.2:81/paper/1",), None)


def test_pop_rows_without_a_link_belong_to_the_same_query():
    found = read(
        "Cites,Authors,Title,ArticleURL,CitesURL\n0,A Bruni,One,,\n"
        f"3,A Bruni,Two,https://scholar.google.com/citations?x=1,{CITES}\n"
    )
    assert (found.source, counts(found)) == ("scholar", [0, 3])
    assert [(each.urls, each.authors.complete) for each in found.listings] == [((), True)] * 2


@pytest.mark.parametrize("link", ["https://www.scopus.com/inward/citedby.uri?scp=85", ""])
def test_pop_scopus_query_gives_no_sole_authors(link):
    found = read(f"Cites,Authors,Title,CitesURL,AuthorCount\n9,A.M. Bruni,One,{link},1\n")
    assert found.source == ("scopus" if link else "pop")
    assert found.listings[0].authors.count == Count(1, None)


def test_pop_pubmed_zeros_are_unknown():
    text = "Cites,Authors,Title,ArticleURL\n0,A Bruni,One,https://pubmed.ncbi.nlm.nih.gov/1\n"
    assert paper(text).citations is None


def test_pop_columns_filled_by_hand():
    found = read('Cites,Authors,Title\n1,"Bruni, A., Dalla, C.",One\n')
    assert (found.source, found.listings[0].authors.count) == ("pop", Count(2, 2))


def test_pop_json():
    item = {"title": "One", "cites": 2, "year": 0, "volume": 0, "cites_url": CITES, "use": 1}
    found = read(json.dumps([item | {"authors": ["A Bruni", "..."]}, item | {"use": 0}]))
    (listing,) = found.listings
    assert (listing.year, listing.volume, listing.authors.cut) == (None, None, True)
    assert "item 2" in found.notes[0]


def test_scopus_without_optional_columns():
    found = read(
        "Authors,Author(s) ID,Title,Year,Cited by,DOI\n"
        '"Fermo E., Hall G.",7;8;,On things,2020,3,10.5555/Y\n'
    )
    (listing,) = found.listings
    assert (found.source, listing.citations, listing.doi) == ("scopus", 3, "10.5555/y")
    assert [(p.name.family, p.ids) for p in listing.authors.people] == [
        ("Fermo", ("scopus:7",)),
        ("Hall", ("scopus:8",)),
    ]
    assert "affiliations" in found.notes[0]


@pytest.mark.parametrize(
    ("authors", "ids", "count"),
    [
        ("Bruni A., Bruni A., Dalla C.", "1;1;2;", Count(2, 2)),
        ("Wang Y.; Wang Y.", "1; 2", Count(2, 2)),
        ("Bruni A., Jr., Dalla C.", "1;2;", Count(2, 2)),
        ("Bruni, A., Dalla Jr., C.", "1;2;", Count(2, 2)),
        ("Bruni A., Dalla C., the ALPHA Team, BETA Consortium", "1;2;", Count(2, None)),
        ("Bruni A.; Dalla C.", "1; 2; 3", Count(2, None)),
        ("[No author name available]", "[No author id available]", Count(1, None)),
    ],
)
def test_scopus_authors(authors, ids, count):
    text = f'Authors,Author(s) ID,Title,Cited by\n"{authors}",{ids},One,3\n'
    assert paper(text).authors.count == count


def test_scopus_blank_is_zero_only_where_scopus_writes_it_so():
    assert counts(read("Title,Cited by,EID\nA,,2-s2.0-1\nB,2,2-s2.0-2\n")) == [0, 2]
    assert counts(read("Title,Cited by,EID\nA,,2-s2.0-1\nB,0,2-s2.0-2\n")) == [None, 0]
    assert counts(read("Title,Year,EID\nA,2020,2-s2.0-1\n")) == [None]
    assert counts(read("Title,Cited by\nA,\nB,2\n")) == [None, 2]


@pytest.mark.parametrize("funding", ["a", "a,b", "a,b,c"])
def test_joined_scopus_batches_may_differ_in_their_funding_columns(funding):
    found = read(
        "Title,Cited by,Link,Funding Text 1,Funding Text 2,Document Type,EID\n"
        f"A,3,https://www.scopus.com/?eid=2-s2.0-1,{funding},Review,2-s2.0-1\n"
    )
    assert (found.whole, counts(found), found.listings[0].kind) == (True, [3], Kind.REVIEW)


def test_a_list_cut_by_excel_is_not_complete():
    cell = ("Bruni A.; " * 4000)[:32767]
    assert paper(f"Authors,Title,EID\n{cell},One,2-s2.0-1\n").authors.count.high is None


WOS = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Lin, X
   Lin, X
AF Lin, Xia
   Lin, Xun
CA Example Study Grp
GP IEEE
TI A title on
   two lines
DT Review; Retracted Publication
C1 [Lin, Xun] Example Univ, Rome, Italy.
OI Lin, Xia/0000-0002-1825-0097
CR Dalla C, 2001, J EX, V1, P2, DOI 10.5555/Ref
TC 4
Z9 6
EA MAY 2025
UT WOS:0001
ER

EF
"""


def test_wos_plain_text():
    listing = paper(WOS)
    xia, xun = listing.authors.people
    assert names(listing) == ["Xia Lin", "Xun Lin"]
    assert (xia.ids, xun.ids) == (("orcid:0000-0002-1825-0097",), ())
    assert xun.affiliations == ("Example Univ, Rome, Italy",)
    assert listing.authors.groups == ("Example Study Grp",)
    assert (listing.title, listing.citations, listing.year) == ("A title on two lines", 4, 2025)
    assert (listing.kind, listing.retracted, listing.native_id) == (Kind.REVIEW, True, "WOS:0001")
    assert listing.references == ("doi:10.5555/ref",)


def test_wos_spreadsheet_takes_the_core_count():
    found = read(
        'Authors,Article Title,"Times Cited, All Databases","Times Cited, WoS Core"\n'
        '"Bruni, A",One,9,7\n'
    )
    assert (found.source, counts(found)) == ("wos", [7])


def test_scholars_csv_has_no_counts_and_may_cut_at_ten():
    header = "Authors,Title,Publication,Volume,Number,Pages,Year,Publisher\n"
    found = read(header + "".join(f'"{"Bruni, Ada; " * n}",T{n},,,,,2020,\n' for n in (9, 10)))
    assert counts(found) == [None, None]
    assert [each.authors.count for each in found.listings] == [Count(9, 9), Count(10, None)]


def test_bibtex_syntax():
    found = read(r"""
        % @article{gone, title={Commented out}}
        @comment{ @article{gone, title={Inside a comment}} }
        @String{ j = "Journal of" }
        @ARTICLE(same, Title = "M\"uller's {DNA}: 50% \& $\alpha$ at \emph{R&D}",
          journal = j # { Examples}, year = 2020, pages = {1--9}, doi = {10.5555/A\_B},
          funding_text 1 = {x})
        @inproceedings{same, title = {Second}, crossref = {vol},} @misc{title={No key}}
        @proceedings{vol, title = {The Volume}, year = {2019}, doi = {10.5555/vol}}
    """)
    first, second, third = found.listings
    assert first.title == "Müller's DNA: 50% & α at R&D"
    assert (first.venue, first.pages, first.doi) == ("Journal of Examples", "1-9", "10.5555/a_b")
    assert (second.venue, second.year, second.doi) == ("The Volume", 2019, None)
    assert (third.title, found.whole, counts(found)) == ("No key", True, [None] * 3)


@pytest.mark.parametrize(
    ("field", "people", "count"),
    [
        (
            r"Ba{\~n}os, Mar{\'\i}a and {\L}ukasz \v{S}ik",
            ["María Baños", "Łukasz Šik"],
            Count(2, 2),
        ),
        (r"Gro\ss{}, J\o rn AND others", ["Jørn Groß"], Count(2, None)),
        ("Bruni, Jr., Ada and {Heart and Lung Trust}", ["Ada Bruni Jr."], Count(1, None)),
        ("{Bruni, Ada and Dalla, Carlo}", ["Ada Bruni", "Carlo Dalla"], Count(2, 2)),
        ("{Bruni}, A. and {De Luca}, C.", ["A. Bruni", "C. De Luca"], Count(2, 2)),
        ("A. Bruni, C. Dalla and E. Fermo", ["A. Bruni", "C. Dalla", "E. Fermo"], Count(3, 3)),
        (
            "Ada Bruni, Carlo Dalla, Eva Fermo",
            ["Ada Bruni", "Carlo Dalla", "Eva Fermo"],
            Count(3, 3),
        ),
    ],
)
def test_bibtex_names(field, people, count):
    listing = paper(f"@article{{k, title={{T}}, author={{{field}}}}}")
    assert (names(listing), listing.authors.count) == (people, count)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("@article{k, title={T}, source={Scopus}, note={Cited by: 12; Open Access}}", "scopus"),
        ("@article{k, title={T}, Times-Cited = {{12}}}", "wos"),
        (f"@article{{k, title={{T}}, note={{12 cites: {CITES}}}}}", "scholar"),
        ("TY  - JOUR\nTI  - T\nN1  - Cited By :12\nDB  - Scopus\nER  -", "scopus"),
        (f"TY  - JOUR\nTI  - T\nM1  - 12 cites: {CITES}\nER  -", "scholar"),
        (
            "TY  - JOUR\nTI  - T\nN1  - Times Cited in Web of Science Core Collection:  12\n"
            "Total Times Cited:  15\nER  -",
            "wos",
        ),
    ],
)
def test_counts_in_notes(text, source):
    found = read(text)
    assert (found.source, counts(found)) == (source, [12])


def test_a_library_with_one_stray_count_is_nobodys_list():
    found = read("@misc{a,title={A},times-cited={5}}\n@misc{b,title={B}}\n@misc{c,title={C}}")
    assert (found.source, counts(found)) == ("bibtex", [None] * 3)


def test_ris():
    listing = paper(
        "TY  - CONF\nT1  - A title\nof - two lines\nA1  - Bruni, Ada\nA1  - Dalla, Carlo\n"
        "A2  - Ed, An\nY1  - 2020/01/02\nSP  - 1\nEP  - 9\nUR  - https://doi.org/10.5555/X\nER  -"
    )
    assert (listing.title, listing.kind) == ("A title of - two lines", Kind.CONFERENCE)
    assert names(listing) == ["Ada Bruni", "Carlo Dalla"]
    assert (listing.year, listing.pages, listing.doi) == (2020, "1-9", "10.5555/x")


@pytest.mark.parametrize(
    ("doi", "count"), [("10.5555/x", Count(2, 2)), ("10.1109/x", Count(1, None))]
)
def test_a_doubled_list_is_doubted_only_where_the_publisher_doubles_them(doi, count):
    text = f"TY  - JOUR\nTI  - T\nAU  - Y. Wang\nAU  - Y. Wang\nDO  - {doi}\nER  -"
    assert paper(text).authors.count == count


def test_csl():
    people = [
        {"given": "Ada", "non-dropping-particle": "van", "family": "Berg"},
        {"literal": "WHO"},
    ]
    item = {"type": "chapter", "title": "<i>T</i>", "author": people, "issued": {"raw": "May 2020"}}
    for data in (item, [item], {"items": [item]}):
        listing = paper(json.dumps(data))
        assert (names(listing), listing.authors.groups) == (["Ada van Berg"], ("WHO",))
        assert (listing.title, listing.year, listing.citations) == ("T", 2020, None)


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("A Bruni, C Dalla and E Fermo", Count(3, 3)),
        ("Bruni A, Dalla C, Fermo EM", Count(3, 3)),
        ("Bruni, A., Dalla, C. M., & Fermo, É.", Count(3, 3)),
        ("Bruni, Ada; De Luca, Carlo Maria", Count(2, 2)),
        ("Bruni, Ada and De Luca, Carlo Maria", Count(2, 2)),
        ("Ada Bruni\nCarlo Dalla", Count(2, 2)),
        ("Niccol&ograve; Fermo, Ada Bruni", Count(2, 2)),
        ("王伟, 李娜, 张敏", Count(3, 3)),
        ("王伟，李娜、张敏", Count(3, 3)),
        ("Bruni, A., Dalla, C. et al.", Count(3, None)),
        ("Bruni, Dalla, Fermo, Greco", Count(2, None)),
        ("De Luca, Ada Maria", Count(1, 1)),
        ("Heart and Lung Study Group", Count(1, None)),
        ("", Count(1, None)),
    ],
)
def test_typed_bylines(cell, count):
    assert paper(f'Titolo,Autori\nT,"{cell}"\n').authors.count == count


def test_a_column_with_semicolons_settles_only_what_it_can():
    found = read(
        'Title,Authors\nA,"Bruni, Ada; Dalla, C."\nB,"Bruni, Ada"\nC,"A Bruni, C Dalla"\n'
        'D,"García Ruiz, Ana María"\n'
    )
    expected = [Count(2, 2), Count(1, 1), Count(2, 2), Count(1, 1)]
    assert [listing.authors.count for listing in found.listings] == expected


def test_a_typed_number_of_authors():
    assert paper("Title,Authors,No. of authors\nT,A Bruni et al.,14\n").authors.count == Count(
        14, 14
    )


def test_a_spreadsheet_gives_one_list_for_each_counter():
    text = b"Title,Citations (Scopus),WoS citations\nA,52,40\nB,3,\n"
    assert [(each.source, counts(each)) for each in read_files([("f", text)])] == [
        ("scopus", [52, 3]),
        ("wos", [40, None]),
    ]


def test_a_total_row_is_no_paper():
    found = read("Authors,Title,Citations\nA Bruni,Total,5\n---\nTotal,,5\n")
    assert (counts(found), found.whole) == ([5], True)


def test_thousands_are_read_with_a_note():
    found = read("Title;Citations\nA;1.234\n")
    assert counts(found) == [1234]
    assert "row 2: '1.234'" in found.notes[0]


def test_bibtex_in_a_cell_leaves_the_file_a_table():
    assert counts(read('Title,Citations,Entry\nA,3,"\n@misc{a, title={B}}"\n')) == [3]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Title,Citations\nA,1\n,9\n", "row 3"),
        ("Title,Citations\nA,1\nB,12.000\n", "row 3"),
        ("Title,Citations\nA,1\nB,lots\n", "row 3"),
        ("Title,Citations\nA,1\nB, or C,9\n", "row 3"),
        ("Title,a,b,c,d,e,Cited by,EID\nA,,,,,,1,2-s2.0-1\nB,,,", "row 3"),
        ("@misc{a, title={A}}\n@misc{b, title={B {C}\n@misc{c, title={C}}", "line 2"),
        ("@misc{a, title={A}}\n\n@misc{b, title={B", "line 3"),
        ("@misc{a, title={A}}\n@misc{b, title={B}}, year={2020}}", "line 2"),
        ("TY  - JOUR\nTI  - A\nER  -\n\nTY  - JOUR\nTI  - B\nAU  - Bru", "line 5"),
        (WOS.replace("EF", "PT J\nTI Broken off"), "line 22"),
        ('[{"title": "A", "cites": 1}, null]', "item 2"),
    ],
)
def test_a_record_that_cannot_be_read_makes_the_list_partial(text, place):
    found = read(text)
    assert not found.whole
    assert found.notes[0].startswith(f"f.txt, {place}:")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear office,\nmy papers follow.", "known format"),
        ("Query,Source,Papers,Citations,h_index\nBruni,Scholar,5,50,3\n", "known format"),
        ("<html><p>Hello</p></html>", "known format"),
        ('{"a": 1}', "known format"),
        ("Title,Name,Room\nDr,Ada Bruni,1\n", "not a list of papers"),
        ("Cites,Authors,Title\n", "no papers"),
        ("[]", "no papers"),
        ('@string{a="x"}\n' + "@string{a=a#a}\n" * 19 + "@misc{k,title=a}\n" * 50, "macros"),
        ('[{"cites": 1, "tit', "broken"),
        ('[{"a":' * 100_000, "broken"),
    ],
    ids=lambda text: text[:16],
)
def test_files_that_give_no_figure(text, cause):
    with pytest.raises(BylineError, match=rf"f\.txt.*{cause}"):
        read(text)


@pytest.mark.parametrize(
    "row",
    ["Journal articles,,", "A. Book chapters,,", "2021,,", "Total citations,,7", ",h-index,1"],
)
def test_a_section_heading_is_no_paper(row):
    (found,) = read_files([("f", f"Title,Year,Citations\n{row}\nTides,2020,7\n".encode())])
    assert ([each.title for each in found.listings], found.whole) == (["Tides"], True)


def test_a_row_with_nothing_under_the_headings_is_named():
    (found,) = read_files([("f", b"Title,Citations\nTides,7\n,,stray\n")])
    assert "row 3" in found.notes[0]


def test_exactly_a_hundred_scopus_authors_may_be_a_cut_list():
    names = "; ".join(f"Bruni{'x' * (n % 7)} A." for n in range(100))
    (found,) = read_files([("f", f"Authors,Title,Cited by,EID\n{names},Tides,600,1\n".encode())])
    assert (found.listings[0].authors.count.low, found.listings[0].authors.count.high) == (
        100,
        None,
    )
