"""Read the XML that users save from PubMed's EFetch. It has no citation counts."""

from byline.names.parsing import Name
from byline.records import Author, AuthorList, Listing
from byline.sources import identifiers, replies
from byline.sources.author_lists import author_list
from byline.sources.fields import kind_of, plain_texts, year_in
from byline.sources.formats.medline import as_medline_list
from byline.sources.replies import text_of

SERVICE = "PubMed"


def recognises(data: bytes) -> bool:
    return replies.root_name(data) == "PubmedArticleSet"


def read_works(body: bytes) -> replies.Reply:
    root = replies.parse_xml(SERVICE, body, "PubmedArticleSet", "eFetchResult")
    if root.tag != "PubmedArticleSet":
        raise replies.service_error(SERVICE, text_of(root))
    records = list(root.iterchildren("PubmedArticle", "PubmedBookArticle"))
    if not records:
        raise replies.NotFound("PubMed has no record under these identifiers. Check them.")
    return replies.Reply.of(map(_listing, records))


def _listing(record: replies.Element) -> Listing | None:
    article = record.find("MedlineCitation/Article")
    article = record.find("BookDocument") if article is None else article
    pmid = text_of(record, "*/PMID")
    if article is None or not pmid:
        return None

    def first(*paths: str) -> str:
        return next(filter(None, (text_of(article, path) for path in paths)), "")

    doi = identifiers.doi(
        text_of(record, "*/ArticleIdList/ArticleId[@IdType='doi']")
        or first("ELocationID[@EIdType='doi']")
    )
    date = "Journal/JournalIssue/PubDate"
    year = year_in(first(f"{date}/Year", f"{date}/MedlineDate", "Book/PubDate/Year"))
    types = [text_of(each) for each in article.iter("PublicationType")]
    cited = map(text_of, record.iterfind(".//Reference/ArticleIdList/ArticleId[@IdType='pubmed']"))
    return Listing(
        source="pubmed",
        title=first("ArticleTitle", "VernacularTitle", "Book/BookTitle").removesuffix("."),
        authors=_authors(article, year),
        native_id=pmid,
        year=year,
        venue=first("Journal/Title", "Book/BookTitle") or None,
        kind=kind_of(*types) if article.tag == "Article" else kind_of("book-chapter"),
        doi=doi,
        ids=identifiers.tagged(pmid=pmid),
        urls=identifiers.web_urls(identifiers.doi_url(doi)),
        volume=first("Journal/JournalIssue/Volume") or None,
        pages=first("Pagination/MedlinePgn") or None,
        issn=plain_texts([first("Journal/ISSN"), text_of(record, "*/*/ISSNLinking")]),
        abstract=" ".join(map(text_of, article.iterfind("Abstract/AbstractText"))) or None,
        references=tuple(f"pmid:{each}" for each in plain_texts(cited)),
        retracted="Retracted Publication" in types,
    )


def _authors(article: replies.Element, year: int | None) -> AuthorList:
    lists = (each for each in article.iterfind("AuthorList") if each.get("Type") != "editors")
    listed = next(lists, None)
    if listed is None:
        return AuthorList()
    # A name that an erratum corrected stays in the list, marked as not valid.
    entries = [each for each in listed.iterfind("Author") if each.get("ValidYN") != "N"]
    authors = author_list(
        [_author(each) for each in entries if each.find("CollectiveName") is None],
        groups=[text_of(each, "CollectiveName") for each in entries],
        cut=listed.get("CompleteYN") == "N",
    )
    return authors if listed.get("CompleteYN") else as_medline_list(authors, year)


def _author(entry: replies.Element) -> Author:
    given = text_of(entry, "ForeName") or text_of(entry, "Initials")
    orcid = identifiers.orcid(text_of(entry, "Identifier[@Source='ORCID']"))
    return Author(
        Name(given, text_of(entry, "LastName"), text_of(entry, "Suffix")),
        identifiers.tagged(orcid=orcid),
        plain_texts(map(text_of, entry.iterfind("AffiliationInfo/Affiliation"))),
    )
