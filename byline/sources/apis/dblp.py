"""Read DBLP's XML for a person or a search (https://dblp.org). It has no citation counts."""

import re

from byline.names.parsing import HOMONYM_NUMBER
from byline.records import Candidate, Kind, Listing, Totals
from byline.sources import identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import edited_volume, kind_of, plain_texts, printed_number, year_in
from byline.sources.replies import text_of

SERVICE = "DBLP"

_PID = re.compile(r"/pid/(\S+?)(?:\.html)?$")
_VENUES = ("journal", "booktitle", "venue", "school", "series", "publisher")


def recognises(data: bytes) -> bool:
    """Whether this is DBLP's XML, or the bot check that a user saved in its place."""
    name, head = replies.root_name(data), data[:65536]
    if name == "html":
        return b"/.within.website/" in head and b"dblp" in head
    return name in ("dblpperson", "dblp") or (name == "result" and b"<completions" in head)


def read_works(body: bytes) -> replies.Reply:
    """Read a person's records, a page of a publication search, or single records."""
    root = replies.parse_xml(SERVICE, body, "dblpperson", "dblp", "result")
    if root.tag == "result":
        hits = _hits(root)
        start, total = printed_number(hits.get("first")) or 0, printed_number(hits.get("total"))
        found = hits.findall("hit/info")
        if found and all(each.find("title") is None for each in found):
            raise replies.BadReply("This DBLP search lists people or venues, not papers.")
        following = replies.next_offset(start, len(found), total) if found else None
        return replies.Reply.of(map(_listing, found), next=following, total=total, start=start)
    if root.tag == "dblp":
        return replies.Reply.of(map(_listing, root.iterchildren("*")))
    if _is_disambiguation(root.find("person")):
        raise replies.NotFound(_disambiguation_message(root))
    total = printed_number(root.get("n"))
    if total is None:
        raise replies.NotFound(
            "This DBLP page holds no list of records. Check the person's DBLP id."
        )
    return replies.Reply.of(
        map(_listing, root.iterfind("r/*")), total=total, owner=_name(root.get("name", "")) or None
    )


def read_authors(body: bytes) -> tuple[Candidate, ...]:
    """Read a person and their namesakes, or an author search. Disambiguation pages are skipped."""
    root = replies.parse_xml(SERVICE, body, "dblpperson", "result")
    if root.tag == "result":
        found = [_search_result(each) for each in _hits(root).iterfind("hit/info")]
    else:
        papers = printed_number(root.get("n"))
        found = [_person(each, papers) for each in root.iterfind("person")]
        found += [_person(each, None) for each in root.iterfind("homonyms/h/person")]
    return tuple(filter(None, found))


def _hits(root: replies.Element) -> replies.Element:
    hits, status = root.find("hits"), root.find("status")
    if hits is None or (status is not None and status.get("code") != "200"):
        raise replies.service_error(SERVICE, text_of(status) or "no results element")
    return hits


def _is_disambiguation(person: replies.Element | None) -> bool:
    return person is not None and person.get("publtype") == "disambiguation"


def _disambiguation_message(root: replies.Element) -> str:
    people = filter(None, (_person(each, None) for each in root.iterfind("homonyms/h/person")))
    choices = [" ".join([each.id, *(f"({p})" for p in each.affiliations[:1])]) for each in people]
    advice = f", such as one of: {'; '.join(choices[:10])}" if choices else ""
    return (
        f"DBLP's page {root.get('pid')} pools the papers of several people named "
        f"{root.get('name')}. Give the person's own DBLP id{advice}."
    )


def _name(printed: str) -> str:
    return HOMONYM_NUMBER.sub("", printed)


def _listing(record: replies.Element) -> Listing | None:
    title = text_of(record, "title")
    if not title:
        return None
    signed = record.findall("author") or record.findall("authors/author")
    links = [text_of(each) for each in record.iterfind("ee")]
    dois = (identifiers.doi(link) for link in links if "doi." in link)
    doi = identifiers.doi(text_of(record, "doi")) or next(filter(None, dois), None)
    key = record.get("key") or text_of(record, "key") or None
    publtype = record.get("publtype", "").split()
    venue = next(filter(None, (text_of(record, tag) for tag in _VENUES)), None)
    volume = text_of(record, "volume")
    form = text_of(record, "type") or str(record.tag)
    # The search API lists editors as authors too, so only a person's own file tells them apart.
    authors, editors = (record.find(role) is not None for role in ("author", "editor"))
    return Listing(
        source="dblp",
        # DBLP ends every title with a full stop.
        title=title.removesuffix("."),
        authors=author_list(map(_author, signed or record.findall("editor"))),
        native_id=key,
        year=year_in(text_of(record, "year")),
        venue=venue,
        kind=(Kind.PREPRINT if "informal" in publtype or venue == "CoRR" else kind_of(form)),
        edited=edited_volume(form, authors=authors, editors=editors),
        doi=doi,
        ids=identifiers.tagged(dblp=key, arxiv=identifiers.first_arxiv_id([*links, volume])),
        urls=identifiers.web_urls(*(link for link in links if "wikidata.org" not in link)),
        volume=volume or None,
        pages=text_of(record, "pages") or None,
        retracted="withdrawn" in publtype or text_of(record, "type") == "Withdrawn Items",
    )


def _author(element: replies.Element) -> Printed:
    ids = identifiers.tagged(dblp=element.get("pid"), orcid=identifiers.orcid(element.get("orcid")))
    return Printed(_name(text_of(element)), ids)


def _affiliations(notes: list[replies.Element]) -> tuple[str, ...]:
    """Return the affiliations, current ones first. A label marks a former post or a doctorate."""
    places = (note for note in notes if note.get("type") == "affiliation")
    return plain_texts(map(text_of, sorted(places, key=lambda note: "label" in note.attrib)))


def _person(person: replies.Element, papers: int | None) -> Candidate | None:
    names = plain_texts(_name(text_of(each)) for each in person.iterfind("author"))
    pid = person.get("key", "").removeprefix("homepages/")
    if not names or not pid or _is_disambiguation(person):
        return None
    links = (text_of(each) for each in person.iterfind("url"))
    return Candidate(
        source="dblp",
        id=pid,
        name=names[0],
        other_names=names[1:],
        orcid=next((identifiers.orcid(link) for link in links if "orcid.org" in link), None),
        affiliations=_affiliations(person.findall("note")),
        stated=Totals(papers=papers),
    )


def _search_result(info: replies.Element) -> Candidate | None:
    pid = _PID.search(text_of(info, "url"))
    if pid is None:
        return None
    return Candidate(
        source="dblp",
        id=pid[1],
        name=_name(text_of(info, "author")),
        other_names=plain_texts(_name(text_of(each)) for each in info.iterfind("aliases/alias")),
        affiliations=_affiliations(info.findall("notes/note")),
    )
