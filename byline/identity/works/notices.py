"""Marks in a title which say that the paper was retracted, or that this is a note about a paper."""

import re
from enum import StrEnum

from byline.records import Kind, Listing
from byline.sources.markup import plain_text


class NoticeKind(StrEnum):
    """How a record stands to the paper whose title it carries."""

    PAPER = ""
    ERRATUM = "erratum"
    ADDENDUM = "addendum"
    RETRACTION = "retraction"
    CONCERN = "concern"
    REPLY = "reply"
    COMMENT = "comment"
    SUPPLEMENT = "supplement"
    DIGEST = "digest"
    """A cover picture or a summary."""
    REPRINT = "reprint"


_WITHDRAWAL = re.compile(
    r"^\W*(?:(retracted)|withdrawn)(?: (?:article|paper|chapter|manuscript))?\s*(?:[:\])–—]|- )"
    r"|^(?-i:(RETRACTED))(?: ARTICLE)? (?=.*(?-i:[a-z]))"
    r"|[(\[]\s*(?:(retracted)|withdrawn)(?: article\b.*| in\b.*|\s*[)\]]\W*)$"
    r"|[:–—-] ?(retracted)\W*$",
    re.I,
)
# In other languages a word is a mark only before a colon or a quotation, or where it is all there
# is: "Correção de ..." and "Resposta a ..." open many ordinary papers.
_ALONE = (
    r"(?=\W*$|(?: (?:a|à|al|ao|au|de|del|do|para|sobre|su|sur|zu|zum|к|на))?"
    r"(?: (?:artigo|art[ií]culo|articolo|l['’]article|artikel|beitrag|статье|статью))?"
    r"\s*[:\"“„«‘])"
)
_OTHER_ERRATUM = (
    "errata corrige|f[eé] de erratas?|corre[cç]{1,2}[aã]o|correcci[oó]n|correzione|rettifica"
    "|rectificatif|correctif|berichtigung|korrektur|rectificatie|sprostowanie|düzeltme"
    "|исправлени[ея]|поправк[аи]|勘误|更正|訂正"
)
_OTHER_REPLY = (
    "(?:resposta|respuesta|r[eé]plica|r[eé]ponse|risposta|antwort|erwiderung|replik|ответ)"
    "(?: (?:dos|de los|des|degli|der) (?:autor[ei]s?|auteurs|autoren))?"
)
_OTHER_COMMENT = "coment[aá]rios?|commentaires?|commento|kommentar|leserbrief|комментарий"
_OTHER_RETRACTION = "retrata[cç][aã]o|retractaci[oó]n|rétractation|ritrattazione|ретракция|撤稿声明"
_ERRATUM = r"errat(?:um|a)|corrigend(?:um|a)|(?:(?:author|publisher)\W?s? )?corrections?"
_REPLY = r"(?:(?:the )?authors?\W{0,2}s? |in |an? )?(?:reply|rejoinder)"
# For each role, the words that open a title and those that close it after punctuation. A paper that
# merely begins "Response to ..." gets the same role in every listing, so no harm comes of that.
_MARKS = {
    NoticeKind.ERRATUM: (
        rf"(?:{_OTHER_ERRATUM}){_ALONE}|{_ERRATUM}|publisher\W?s note",
        rf"(?:{_OTHER_ERRATUM}|{_ERRATUM})(?:\s*[)\]])?|vol\.? \w+, (?:pg|art(?: no)?)\.? [^()]*\)",
    ),
    NoticeKind.ADDENDUM: ("addend(?:um|a)", "addendum"),
    NoticeKind.RETRACTION: (
        rf"(?:{_OTHER_RETRACTION}){_ALONE}|"
        r"(?:notice|statement) of retraction|retraction (?:note|notice|statement)"
        r"|retractions?(?=\W*$|\s*[:.–—\[]| - | (?:of|to|for)\s*[:\"“‘']| for .*et al)",
        r"retraction(?: of vol\b.*| notice| note)?",
    ),
    NoticeKind.CONCERN: ("(?:editorial )?expression of concern", "expression of concern"),
    NoticeKind.REPLY: (
        rf"{_OTHER_REPLY}{_ALONE}|{_REPLY}|(?:authors?\W{{0,2}}s? |an? )?response(?= to| for|\s*:)",
        rf"{_OTHER_REPLY}|"
        rf"{_REPLY}(?: to\b.*)?|(?:authors?\W{{0,2}}s? |an? )?response(?: to .*et al)?(?=\W*$)",
    ),
    NoticeKind.COMMENT: (
        rf"(?:{_OTHER_COMMENT}){_ALONE}|"
        r"(?:editorial |invited |an? )?comment(?:s|ary)?(?= on| to|\s*:)|re(?=\s*:)"
        r"|(?:letter(?: to the editor)?|correspondence) (?:regarding|on|re)"
        r"|(?:discussion|review) (?:of|on)(?=\W*[\"“‘])|decision letter"
        r"|(?:faculty opinions|f1000\w*) recommendation|(?:peer review|referee) report",
        rf"(?:an? )?comments?|discussion|{_OTHER_COMMENT}",
    ),
    NoticeKind.SUPPLEMENT: (
        r"supplement(?:ary|al) (?:materials?|information|data|methods?|(?:figure|table|file)s?)"
        r"|supplement(?= to)|supporting information|additional file|vizier online data catalog"
        r"|(?:data ?sets?|code) (?:from|for)(?=\s*[:\"“])|data (?:from|for(?=\s*[:\"“]))"
        r"|(?:figure|table|movie|video) s?\d+ from|(?:online |internet )?appendix(?= to| for)"
        r"|(?:artifacts?|slides|replication (?:data|package|files|materials?))(?= for|\s*:)",
        r"supplement(?:ary|al) (?:materials?|information)|(?:online|internet) appendix"
        r"|(?:data ?set|slides|artifact|replication package)(?=\s*[)\]])",
    ),
    NoticeKind.DIGEST: (
        r"(?:(?:(?:inside|outside|front|back) ){1,2}cover|cover (?:picture|image|feature)"
        r"|frontispiece|(?:innen|rück)?titelbild|(?:cheminform|graphical) abstract)(?=\s*:)"
        r"|(?:pr[eé]cis|(?:executive|plain language) summary)(?= of|\s*:)",
        r"executive summary|plain language summary",
    ),
    NoticeKind.REPRINT: (
        r"reprint(?= of|\s*:)|republi(?:shed|cation)(?= of|\s*:)",
        r"reprinted from .*",
    ),
}
_OPENING = re.compile(
    r"\W*(?:{})\b(?:\W*(?:to|for|of|on|in|zu)\b)?".format(
        "|".join(f"(?P<{role.name}>{opening})" for role, (opening, _) in _MARKS.items())
    ),
    re.I,
)
_CLOSING = re.compile(
    r"(?:[:.?(\[–—]|- |-(?=(?-i:Reply)))\s*(?:{})\W*$".format(
        "|".join(f"(?P<{role.name}>{closing})" for role, (_, closing) in _MARKS.items())
    ),
    re.I,
)
LONGEST_TITLE = 1000
"""Characters of a title that are read. The rest is an abstract pasted into the wrong field."""


def split_role(title: str) -> tuple[NoticeKind, str]:
    """The role that a plain title declares, and the title without that or a retraction mark."""
    lower = title.lower()
    if "retracted" in lower or "withdrawn" in lower:
        title = _WITHDRAWAL.sub("", title)
    if mark := _OPENING.match(title):
        return NoticeKind[str(mark.lastgroup)], title[mark.end() :]
    if mark := _CLOSING.search(title):
        return NoticeKind[str(mark.lastgroup)], title[: mark.start()]
    return NoticeKind.PAPER, title


def is_retraction_notice(listing: Listing) -> bool:
    """Whether this announces a retraction, and so is not the retracted paper itself."""
    if listing.kind is Kind.ERRATUM and _marked_retracted(listing):
        return True
    return split_role(plain_text(listing.title)[:LONGEST_TITLE])[0] is NoticeKind.RETRACTION


def looks_retracted(listing: Listing) -> bool:
    """Whether the source's flag or the title says that this paper was retracted."""
    return (listing.retracted or _marked_retracted(listing)) and not is_retraction_notice(listing)


def _marked_retracted(listing: Listing) -> bool:
    mark = _WITHDRAWAL.search(plain_text(listing.title)[:LONGEST_TITLE])
    return mark is not None and any(mark.groups())
