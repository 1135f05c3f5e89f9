"""An entry's authors, with no more certainty about their number than the page gives."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from byline.documents.homepages.owner import names_in
from byline.documents.publication_lists.entries import Entry
from byline.documents.publication_lists.line_content import LineContent, are_people
from byline.documents.references import Reference
from byline.documents.references.features import CLASS_OF
from byline.documents.references.people import omits_names, read_people
from byline.names.comparing import compatible, family_key
from byline.names.folding import words
from byline.names.parsing import Name, parse_name
from byline.records import Author, AuthorList, Listing

# Homepages follow no style, so the names count as whole only if nothing beside them is unexplained.

_HARMLESS_WORDS = """
    and und et e y en och with mit met avec con com gemeinsam zus zusammen samen
    joint jointly work together co authored by author
    authors in to at the dr prof phd md editor editors eds ed hrsg equal contribution new
    """
_HARMLESS = frozenset(_HARMLESS_WORDS.split())
_OPENS_A_FIELD = frozenset({"month", "status", "meeting", "report"})
_CLAUSE_END = re.compile(r"[|“”\"«»]|\b(?:19|20)\d\d")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]{5,300})[)\]]")
_LABELLED = re.compile(r"\| \w+:([^|]+)")
_COAUTHORS = re.compile(r"\b(?:co-?aut\w+|koautor\w*|mitautor\w*|współautor\w*|соавт\w*)", re.I)
_PLACE_IN_BYLINE = re.compile(
    r"\b(?:first|last|senior|lead|corresponding|contributing) author|通讯作者|第一作者", re.I
)
_OF_AUTHORS = re.compile(
    r"\b(?:consorti|collaboration\b|on behalf of)|"
    r"\b(?:(?:all|alle|of|gli|les|los) aut(?:h?or|eur)|aut(?:h?or|eur)\w*\W{1,3}\d{1,3}\b)",
    re.I,
)
_EDITED = re.compile(r"\b(?:in|eds?|edit\w+|hrsg|hg|dir|coord|cura)\b", re.I)
_SURE_NAME = 1.5


def is_in_doubt(entry: Entry, reference: Reference, authors: Sequence[Name]) -> bool:
    printed = " | ".join(piece.line.text for piece in entry if not piece.is_prose)
    beside_title = _without(printed, reference.title)
    named = {word for name in authors for word in words(str(name))}
    return (
        omits_names(beside_title)
        or bool(_OF_AUTHORS.search(beside_title))
        or any(map(_goes_on, entry))
        or (
            len(authors) == 1
            and bool(_COAUTHORS.search(printed) or _PLACE_IN_BYLINE.search(printed))
        )
        or _opens_with_name(reference.title or "")
        or _has_stray_word(entry, reference, named)
        or _has_stray_name(printed, reference, named)
    )


def may_go_on_in(entry: Entry, following: Entry) -> bool:
    """Whether what comes next is no paper of its own, and may hold more of this one's names."""
    titled, peopled = any(p.has_title for p in following), any(p.has_people for p in following)
    orphaned = not titled and any(piece.is_people for piece in following)
    return orphaned or (bool(following) and entry[-1].is_people and not (titled and peopled))


def _goes_on(piece: LineContent) -> bool:
    """A button among bare names unfolds more of them, and "and ..." is the end of a list."""
    if piece.is_people:
        return piece.line.has_button
    return piece.line.text.startswith(("and ", "& "))


def _without(text: str, *fields: str | None) -> str:
    for field in filter(None, fields):
        text = text.replace(field, " | ")
    return text


def _other_fields(reference: Reference) -> Iterable[str | None]:
    yield from (reference.title, reference.venue, reference.publisher)
    yield from (reference.institution, reference.location)


def _opens_with_name(title: str) -> bool:
    """The parser may start the title too early: "David Chen, danah boyd. Sand in inlets"."""
    if "," in title and all(part.istitle() and part.count(" ") < 3 for part in title.split(",")):
        return True
    opening = re.match(r"[^,.]{5,40}[,.]", title)
    if opening is None:
        return False
    first = next(names_in(opening[0]), None)
    return are_people(first.text if first and not first.start else opening[0][:-1])


def _has_stray_word(entry: Entry, reference: Reference, named: set[str]) -> bool:
    """A word among the names that no field took may be an author whom the parser did not know."""
    lines = (piece.line.text if piece.coauthors else piece.text for piece in entry)
    unseen = {word for word in named if len(word) > 1}
    for clause in _CLAUSE_END.split(_without(" | ".join(lines), *_other_fields(reference))):
        said = words(re.sub(r"\d", " ", clause))
        if not unseen.isdisjoint(said):
            unseen.difference_update(said)
            stray = next((word for word in said if word not in named | _HARMLESS), None)
            if stray and CLASS_OF.get(stray) not in _OPENS_A_FIELD:
                return True
    return False


def _has_stray_name(printed: str, reference: Reference, named: set[str]) -> bool:
    """Co-authors stand after the venue too, in words of any language: "(samen met Jan Bos)"."""
    editors = reference.editors if _EDITED.search(printed) else ()
    known = named | {word for editor in editors for word in words(str(editor))}
    asides = [*_BRACKETED.findall(printed), *_LABELLED.findall(printed)]
    rest = " | ".join([_without(printed, *_other_fields(reference)), *asides])
    return any(
        mention.likeness > _SURE_NAME
        and known.isdisjoint(word for word in words(mention.text) if len(word) > 1)
        and are_people(mention.text)
        for mention in names_in(rest)
    )


def byline_of(
    entry: Entry, following: Entry, reference: Reference, owner: Name | None
) -> AuthorList:
    """No names is not a sole author, and names without the owner may be co-authors only."""
    coauthors = next((piece.coauthors for piece in entry if piece.coauthors), None)
    if coauthors and not reference.authors:
        authors = _with_owner(coauthors, owner)
    elif coauthors or (owner and not names_person(reference.byline, owner)):
        authors = as_incomplete(reference.byline)
    else:
        authors = reference.byline
    if owner and _splits(authors, owner):
        # Every "Family Family, Given Given" was then taken for two people.
        return AuthorList((Author(owner),), from_start=False)
    read = [person.name for person in authors.people]
    if authors.count.exact and (
        may_go_on_in(entry, following) or is_in_doubt(entry, reference, read)
    ):
        return as_incomplete(authors)
    return authors


def as_incomplete(authors: AuthorList) -> AuthorList:
    return replace(authors, complete=False, stated_count=None)


def names_person(authors: AuthorList, owner: Name) -> bool:
    return any(compatible(person.name, owner) for person in authors.people)


def _with_owner(coauthors: str, owner: Name | None) -> AuthorList:
    """ "With A and B" gives the count, but not the owner's place."""
    others = read_people(coauthors)
    own = (Author(owner),) if owner and not names_person(others, owner) else ()
    # "With Chen, Schmidt" reads as one inverted name.
    clear = others.complete and not others.groups and ("," not in coauthors or others.people[1:])
    count = len(others.people) + 1 if clear and (own or not owner) else None
    return replace(
        others, people=own + others.people, complete=False, from_start=False, stated_count=count
    )


def _splits(authors: AuthorList, owner: Name) -> bool:
    """Whether two neighbours, such as "García Pérez" and "José Luis", are the owner's one name."""
    halves = pairwise(map(str, authors.people))
    joined = (f"{given} {family}" for family, given in halves if "." not in family + given)
    return any(len(name) < 60 and _is_spelled_like(parse_name(name), owner) for name in joined)


def _is_spelled_like(name: Name, owner: Name) -> bool:
    ours, theirs = (str(each).casefold().split() for each in (name, owner))
    return ours[0] == theirs[0] and theirs[-1] in ours[-2:] and ours[-2] in theirs


def usual_families(bylines: Sequence[AuthorList]) -> set[str]:
    """Return the family names in half of the bylines. One of them is the owner's."""
    families = [{family_key(person.name) for person in each.people} for each in bylines]
    counts, named = Counter(chain(*families)), sum(map(bool, families))
    return {family for family, count in counts.items() if 2 * count >= named}


def trusted_without_owner(listings: Sequence[Listing]) -> Iterator[Listing]:
    """A byline without the page's usual name may list co-authors only."""
    usual = usual_families([each.authors for each in listings])
    for listing in listings:
        has_owner = any(family_key(person.name) in usual for person in listing.authors.people)
        authors = replace(listing.authors, complete=listing.authors.complete and has_owner)
        yield replace(listing, authors=authors)
