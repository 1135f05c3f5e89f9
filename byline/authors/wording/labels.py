"""What the words beside a list say it is: the authors, some of them, or other people."""

import re
from itertools import pairwise
from string import whitespace

from byline.authors.wording.omissions import AUTHORS
from byline.html.page import BLOCK, EDGES, INLINE, SPAN, collapse
from byline.names.author_lists.languages import AUTHOR_WORDS, LANGUAGES

_ROLE = r"""(?:(?:co-?)?(?:advis[eo]r|supervis[eo]r|editor|translator|reviewer|referee|examiner
    |mentor|promot[eo]r|relator[ei]|correlator[ei]|orientador|director|directeur|betreuer|gutachter
    |herausgeber|tutor|illustrator|compiler|chair|reader|sponsor)(?:a|in)?|committee\s*member|(?-i:ed\b|Ed(?=[.)])|trans\b))"""
_ROLE_AFTER = re.compile(
    rf"[ \t{SPAN}{INLINE},*|]*+(?:[(\[~-]\s*)?(?:\w+\ )?{_ROLE}\b\.?(?!\s*[:\w])"
    rf"|[\s{EDGES}]++(?:\w+\ )?{_ROLE}[;,]",
    re.IGNORECASE | re.VERBOSE,
)
_ROLE_BEFORE = re.compile(
    rf"""\b(?:{_ROLE}(?:e?s|\(e?s\)|[(/]a\)?|/e?s|[*/:]?in(?:nen)?)?|eds|hrsg
    |(?:edited|translated|supervised|advised|reviewed|communicated|presented|deposited)\ by)
    [\W\d]*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_ROLE_WORD = re.compile(rf"\b(?:{_ROLE}s?|eds|hrsg)\b", re.IGNORECASE | re.VERBOSE)
_SHARED_ROLE = re.compile(rf"\b(?:{_ROLE}s|eds|hrsg)\W*\Z", re.IGNORECASE | re.VERBOSE)
_NAME_WORDS = re.compile(r"(?:,? [A-Z][\w.-]*){0,3}")
_REMARK_AFTER = re.compile(rf"[ \t{SPAN}{INLINE},*]*+[(\[]")
_AUTHOR_AFTER = re.compile(rf"{_REMARK_AFTER.pattern}(?:\w+[ -])?(?:aut|creator|verfasser)", re.I)
_IN_VOLUME = re.compile(r"\b[Ii]n:?\Z")
_AUTHOR_LABEL = re.compile(
    rf"""(?:\b(?:{AUTHORS}|autore?|auteur|creator|avtory?|verfasser|penulis|yazarlar|autorzy)
    (?:\(s\)|/e?s)?(?:\W{{1,3}}(?:information|info|details|list|names?|and|affiliations)){{0,2}}
    |\bwritten\ by)[\W\d]*\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_AUTHOR_WORD = re.compile(
    r"\b(?:a[uv]t[hoe]|creator|contributors|verfasser|penulis|yazar|written)", re.I
)
_STEMS = "|".join(sorted(w[:5] for w in AUTHOR_WORDS if w not in LANGUAGES["English"].authors))
_OTHER_AUTHOR_WORD = re.compile(rf"{_STEMS}|(?<!ed )\b(?:by|von|par|por|di|door|av)\W*\Z", re.I)
_REACH = 1500
_BLANK = whitespace + EDGES
_COUNT = re.compile(
    r"(?:\A|(?<=[^\w.,/-]))(\d{1,4}) authors?(?:\(s\))?:?\Z"
    rf"|\b(?:{AUTHORS}|ZZ) ?\((\d{{1,4}}) ?[A-Z]?\) ?:?\Z",
    re.IGNORECASE,
)
_RAIL = re.compile(
    r"(?:related|similar|recommended|suggested|most (?:read|cited|viewed)|cited by|citing"
    r"|you (?:may|might) also|(?:people|readers|others) also|see also|more (?:from|by|like)"
    r"|(?:next|previous) (?:article|paper)|ahnliche|\w+ (?:similaires|relacionados|similares))"
    r"\b.{0,30}",
    re.IGNORECASE,
)
_CONTACT = re.compile(
    r"\b(?:correspond\w+(?: author)?(?: to)?|contact(?: person| author)?|korrespondenz\w*|speakers?"
    r"|kontakt\w*|contatt[oi]|contac?to|ansprechpartner\w*"
    r"|presenters?|(?:submitted|uploaded|posted|presented) by|(?:first|lead) author"
    r"|e-?mail|reprints?(?: to)?)\W*\Z",
    re.IGNORECASE,
)
_ANOTHER_FIELD = re.compile(
    rf"(?<![\w-])(?:19|20)\d\d\b|:[\s{EDGES}]*\Z|(?: [a-z]{{2,}}){{6}}"
    r"|^\W*(?i:abstract|key ?words|references|related)",
    re.MULTILINE,
)
_FEWEST_TITLE_WORDS = 4
FURTHER_AUTHORS = re.compile(
    r"(?:(?:other|additional|further|second\w*|third|contributing|weitere|autres?|otros|outros|altri)"
    rf"(?: \w+)? {AUTHORS}|(?:co-?|mit|ko)aut\w+)(?:\(s\))?[\s:*]++",
    re.IGNORECASE,
)
"""The label of a list's second part."""
_AUTHORS_WORD = re.compile(rf"\b(?:{AUTHORS}|researchers?|autore?|auteur)\b", re.IGNORECASE)
_PLAIN_LABEL = """
    a about affiliation affiliations all and article by creator dc contributor details e es field
    full hide in innen image info information
    links list meet metadata more name names of open opens overlay panel paper personal
    picture profile s see show the this value view
    """
_PLAIN_LABEL_WORDS = frozenset(_PLAIN_LABEL.split())
"""Any other word beside "authors" may narrow the label, as in "Top authors" or "UCL authors"."""
_WITH = re.compile(r"(?:\A|[(,.] ?|\b(?:joint|jointly|work|authored|written) )with:?\Z", re.I)
_WITH_NEXT = re.compile(r"[\W\d]*+(?:(?:joint\w*|work|co-?authored) )*with\b", re.IGNORECASE)


def has_other_role(shape: str, start: int, end: int) -> bool:
    """Whether the name here is labelled, before or after, as an adviser's or an editor's."""
    return role_follows(shape, end) or role_precedes(shape, start)


def is_another_field(text: str) -> bool:
    """A date, a label or a sentence is no author's affiliation, so the byline is over."""
    return _ANOTHER_FIELD.search(text) is not None


def ends_in_role(text: str) -> bool:
    """Whether the first line ends in a role that several people share."""
    return _SHARED_ROLE.search(text.partition("\n")[0]) is not None


def mentions_role(line: str) -> bool:
    return _ROLE_WORD.search(line) is not None


def role_precedes(shape: str, start: int) -> bool:
    return _ROLE_BEFORE.search(_lead(shape, start)) is not None


def is_named_in_other_role(shape: str, family_start: int, family_end: int) -> bool:
    """The same from a family name, past the other words of the name and of the names before it."""
    words = _NAME_WORDS.match(shape, family_end)
    if words and role_follows(shape, words.end()):
        return True
    lead = _lead(shape, family_start)
    return any(
        _ROLE_BEFORE.search(lead, 0, word.start()) for word in re.finditer(r"\b[A-Z]|$", lead)
    )


def names_a_volume(shape: str, start: int) -> bool:
    """Whether the list here is a book's editors: "In A. Bruni and C. Dalla, eds."."""
    lead = _lead(shape, start)
    return bool(_IN_VOLUME.search(lead) or _ROLE_BEFORE.search(lead))


def role_differs(shape: str, first_end: int, end: int) -> bool:
    """Whether this name has another role than the list's first: an editor, or not "(creator)"."""
    if _AUTHOR_AFTER.match(shape, first_end) and _REMARK_AFTER.match(shape, end):
        return not _AUTHOR_AFTER.match(shape, end)
    return role_follows(shape, end) and not role_follows(shape, first_end)


def role_follows(shape: str, end: int) -> bool:
    return _ROLE_AFTER.match(shape, end) is not None


def is_labelled_author(shape: str, start: int) -> bool:
    return _AUTHOR_LABEL.search(_lead(shape, start)) is not None


def author_label_precedes(shape: str, family_start: int) -> bool:
    """The same test from a family name, where the start of the whole name is not yet known."""
    return _AUTHOR_WORD.search(_lead(shape, family_start)) is not None


def mentions_authors(label: str) -> bool:
    """Whether a label has "by", or some form of the word for authors in a known language."""
    return any(word.search(label) for word in (_AUTHOR_WORD, _OTHER_AUTHOR_WORD))


def _lead(shape: str, start: int) -> str:
    return collapse(shape[max(0, start - 400) : start])[-70:]


def names_some_authors(shape: str, low: int, start: int) -> bool:
    """Whether the label above the list qualifies the word "authors", as "Our authors" does."""
    label = "".join(_lines(shape[max(low, start - _REACH) : start])[-1:])
    if len(label) > 60 or not _AUTHORS_WORD.search(label):
        return False
    label = re.split(r"[.|;] ", label)[-1]
    others = re.findall("[a-z]+", _AUTHORS_WORD.sub("", label).lower())
    is_plain = "all" in others or _PLAIN_LABEL_WORDS.issuperset(others)
    return _AUTHORS_WORD.search(label) is not None and not is_plain


def follows_with(shape: str, start: int) -> bool:
    """On a homepage, "(with A. Bruni)" leaves out the owner, and their place in the order."""
    lead = shape[max(0, start - 200) : start].rstrip(_BLANK).rpartition(BLOCK)[2]
    return _WITH.search(collapse(lead)) is not None


def with_follows(shape: str, title_end: int) -> bool:
    return _WITH_NEXT.match(shape, title_end) is not None


def count_before(shape: str, low: int, start: int) -> int | None:
    """The number in "12 Authors" or "Authors (12)", right above the list. 著者 has the shape ZZ."""
    lead = shape[max(low, start - _REACH) : start]
    if "(" not in lead and "uthor" not in lead and "UTHOR" not in lead:
        return None
    found = next(filter(None, map(_COUNT.search, _lines(lead)[-2:])), None)
    return int(found[1] or found[2]) if found else None


def is_in_rail(shape: str, low: int, start: int) -> bool:
    """Whether "Related articles", and then some other title, stand right above the list."""
    lines = _lines(shape[max(low, start - _REACH) : start])
    return any(
        _RAIL.fullmatch(heading) and len(title.split()) >= _FEWEST_TITLE_WORDS
        for heading, title in pairwise(lines)
    )


def names_a_contact(shape: str, low: int, start: int) -> bool:
    """Whether a name or two are given as the contact or speaker, and so not as the whole list."""
    return _CONTACT.search(collapse(shape[max(low, start - _REACH) : start])[-40:]) is not None


def is_rail_heading(text: str) -> bool:
    return _RAIL.fullmatch(text) is not None


def _lines(lead: str) -> list[str]:
    """The last three that hold anything."""
    return [collapse(part) for part in lead.split(BLOCK) if part.strip(_BLANK)][-3:]
