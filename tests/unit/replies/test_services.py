"""Behaviour that no recording shows, on replies made up for the purpose."""

import json

import pytest

from byline.records import Count, Kind
from byline.sources.apis import arxiv, crossref, dblp, europepmc, inspire, openalex, orcid
from byline.sources.formats import pubmed
from byline.sources.replies import BadReply

ORCID = "0000-0002-1825-0097"


def encode(value):
    return json.dumps(value).encode()


def work(authors=2, **fields):
    people = [
        {"author": {"id": f"https://openalex.org/A{n}", "display_name": "Ada Bruni"}}
        for n in range(authors)
    ]
    return {"id": "https://openalex.org/W1", "title": "Ants", "authorships": people, **fields}


def listed(*works):
    return openalex.read_works(encode({"meta": {"count": len(works)}, "results": works}))


def test_openalex_lists_stop_at_a_hundred_authors():
    plain, flagged, short = listed(
        work(100), work(100, is_authors_truncated=True), work(99)
    ).listings
    assert (plain.authors.count, plain.authors.cut) == (Count(100, None), False)
    assert (flagged.authors.count, short.authors.count) == (Count(101, None), Count(99, 99))
    for length, high in ((100, 100), (149, 149), (5000, None)):
        assert openalex.read_work(encode(work(length))).authors.count == Count(length, high)


@pytest.mark.parametrize(
    ("printed", "known_as", "chosen"),
    [
        ("A. Bruni", "Ada Bruni", "Ada Bruni"),
        ("Ada Maria Bruni", "A. Bruni", "Ada Maria Bruni"),
        ("A. Bruni", "Carlo Bruni", "A. Bruni"),
        (None, "Ada Bruni", "Ada Bruni"),
    ],
)
def test_openalex_names(printed, known_as, chosen):
    signed = [{"author": {"id": None, "display_name": known_as}, "raw_author_name": printed}]
    assert str(openalex.read_work(encode(work(authorships=signed))).authors.people[0]) == chosen


def test_openalex_links_and_abstract():
    fields = {
        "doi": "https://doi.org/10.5555/AB",
        "type": "article",
        "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/12"},
        "primary_location": {
            "landing_page_url": "https://doi.org/10.5555/AB",
            "raw_type": "proceedings-article",
        },
        "locations": [{"landing_page_url": "http://arxiv.org/abs/2203.01808"}],
        "abstract_inverted_index": {"ants": [0, 2], "eat": [1]},
        "referenced_works": ["https://openalex.org/W2"],
        "is_retracted": True,
    }
    paper = openalex.read_work(encode(work(**fields)))
    assert paper.ids == ("openalex:W1", "pmid:12", "arxiv:2203.01808")
    assert paper.urls == ("https://doi.org/10.5555/ab", "http://arxiv.org/abs/2203.01808")
    assert (paper.abstract, paper.references) == ("ants eat ants", ("openalex:W2",))
    assert (paper.kind, paper.retracted, paper.citations) == (Kind.CONFERENCE, True, None)


def test_a_malformed_field_costs_only_itself():
    odd = work(title="A\ud800nts", cited_by_count=-3, publication_year={}, biblio={"volume": 4})
    odd["authorships"].append(7)
    reply = listed(odd, "junk", work(cited_by_count=5))
    first, second = reply.listings
    assert (first.title, first.citations, first.year, first.volume) == ("Ants", None, None, "4")
    assert (first.authors.count, second.citations) == (Count(2, None), 5)
    assert (reply.skipped, reply.whole) == (1, False)


def deposit(**fields):
    message = {"DOI": "10.5555/A", "type": "journal-article", "title": ["Ants"], **fields}
    return crossref.read_works(encode({"status": "ok", "message": message})).listings[0]


def test_crossref_versions_and_retractions():
    preprint = {"has-preprint": [{"id": "10.5555/P"}], "is-review-of": [{"id": "10.5555/r"}]}
    assert deposit(relation=preprint).versions == ("doi:10.5555/p",)
    other, own = ([{"DOI": doi, "type": "retraction"}] for doi in ("10.5555/b", "10.5555/a"))
    assert deposit(**{"updated-by": other}).retracted
    assert deposit(**{"update-to": own}).retracted
    notice = deposit(**{"update-to": other})
    assert (notice.kind, notice.retracted) == (Kind.ERRATUM, False)


def test_crossref_subtitles_and_editors():
    assert deposit(subtitle=["a survey"]).title == "Ants: a survey"
    editors = [{"given": "Ada", "family": "Bruni"}]
    assert deposit(type="edited-book", editor=editors).authors.count == Count(1, 1)
    assert deposit(type="book-chapter", editor=editors).authors.people == ()


@pytest.mark.parametrize(("sent", "following"), [(2, "c"), (1, None), (0, None)])
def test_crossref_ends_on_a_short_page_despite_its_cursor(sent, following):
    items = [{"DOI": f"10.5555/{n}"} for n in range(sent)]
    page = {"items": items, "items-per-page": 2, "total-results": 5, "next-cursor": "c"}
    assert crossref.read_works(encode({"message": page})).next == following


def test_orcid_does_not_take_the_doi_of_the_book_for_the_chapter():
    book = {
        "external-id-type": "doi",
        "external-id-value": "10.5555/book",
        "external-id-relationship": "part-of",
    }
    summary = {"title": {"title": {"value": "Ants"}}, "external-ids": {"external-id": [book]}}
    (paper,) = orcid.read_works(encode({"group": [{"work-summary": [summary]}]})).listings
    assert (paper.title, paper.doi) == ("Ants", None)


def test_orcid_expanded_search():
    result = {
        "orcid-id": ORCID,
        "given-names": "Ada",
        "family-names": "Bruni",
        "credit-name": None,
        "institution-name": ["Padua"],
    }
    (person,) = orcid.read_authors(encode({"expanded-result": [result], "num-found": 1}))
    assert (person.id, person.name, person.affiliations) == (ORCID, "Ada Bruni", ("Padua",))


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({"author_count": 2900, "collaborations": [{"value": "CMS"}]}, Count(2900, 2900)),
        ({"author_count": 1, "collaborations": [{"value": "CMS"}]}, Count(1, None)),
        ({"author_count": 3}, Count(3, 3)),
        (
            {
                "author_count": 2,
                "authors": [
                    {"full_name": "Bruni, Ada"},
                    {"full_name": "Dalla, C.", "inspire_roles": ["supervisor"]},
                ],
            },
            Count(1, 1),
        ),
    ],
)
def test_inspire_author_counts(fields, count):
    body = encode({"metadata": {"control_number": 1, "titles": [{"title": "Z"}], **fields}})
    assert inspire.read_works(body).listings[0].authors.count == count


def test_inspire_author():
    record = {
        "name": {"value": "Bruni, Ada", "preferred_name": "Ada Bruni"},
        "ids": [{"schema": "INSPIRE BAI", "value": "A.Bruni.1"}],
        "positions": [{"institution": "Padua"}, {"institution": "CERN", "current": True}],
    }
    (person,) = inspire.read_authors(encode({"hits": {"hits": [{"metadata": record}]}}))
    assert (person.id, person.affiliations) == ("A.Bruni.1", ("CERN", "Padua"))


def test_dblp_author_search():
    body = (
        b'<result><status code="200"/><hits total="1"><hit><info><author>Ada Bruni 0002</author>'
        b'<notes><note type="affiliation">Padua</note></notes>'
        b"<url>https://dblp.org/pid/12/345-2</url></info></hit></hits></result>"
    )
    (person,) = dblp.read_authors(body)
    assert (person.id, person.name, person.affiliations) == ("12/345-2", "Ada Bruni", ("Padua",))
    with pytest.raises(BadReply, match="people"):
        dblp.read_works(body)


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("hidden")
    body = (
        f'<!DOCTYPE dblp [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}">'
        '<!ENTITY b "hidden">]><dblp><article><title>On &a; &b;</title></article></dblp>'
    )
    assert "hidden" not in dblp.read_works(body.encode()).listings[0].title


def test_europe_pmc_short_form_and_last_page():
    result = {
        "id": "1",
        "source": "MED",
        "authorString": "Bruni A, Dalla C, et al.",
        "pubType": "letter; retracted publication",
    }
    page = {"hitCount": 9, "nextCursorMark": "c", "request": {"cursorMark": "c"}}
    reply = europepmc.read_works(encode({**page, "resultList": {"result": [result]}}))
    (paper,) = reply.listings
    assert (paper.authors.count, paper.kind, paper.retracted) == (Count(3, None), Kind.LETTER, True)
    assert (reply.next, reply.whole) == (None, False)


@pytest.mark.parametrize(("year", "high"), [("1998", None), ("2005", 25)])
def test_europe_pmc_lists_at_the_old_medline_limit_promise_nothing(year, high):
    result = {"id": "1", "source": "MED", "pubYear": year, "authorString": "Bruni A, " * 25}
    reply = europepmc.read_works(encode({"hitCount": 1, "resultList": {"result": [result]}}))
    assert reply.listings[0].authors.count == Count(25, high)


def test_pubmed_cut_lists_and_corrected_names():
    body = (
        b"<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>"
        b'<ArticleTitle>On <i>ants</i>.</ArticleTitle><AuthorList CompleteYN="N">'
        b'<Author ValidYN="N"><LastName>Burni</LastName></Author>'
        b"<Author><LastName>Bruni</LastName><ForeName>Ada</ForeName></Author>"
        b"</AuthorList></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )
    (paper,) = pubmed.read_works(body).listings
    assert (paper.title, paper.authors.count) == ("On ants", Count(2, None))


def test_an_empty_arxiv_page_in_a_list_is_not_its_end():
    with pytest.raises(BadReply):
        arxiv.read_works(b"<feed><totalResults>50</totalResults><startIndex>20</startIndex></feed>")


def test_an_arxiv_author_feed_has_bylines_in_one_piece():
    body = (
        b"<feed><entry><id>http://arxiv.org/abs/2203.01808v2</id><title>Ants</title>"
        b"<author><name>Ada Bruni (Padua, Italy), Carlo Dalla, Jr. and Eva Fermo</name></author>"
        b"<doi>10.5555/a</doi></entry></feed>"
    )
    (paper,) = arxiv.read_works(body).listings
    assert (paper.authors.count, paper.versions) == (Count(3, 3), ("doi:10.5555/a",))
