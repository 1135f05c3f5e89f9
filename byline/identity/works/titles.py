"""Normalise a title to the words that all its printed forms share.

This also detects the titles of notices, such as errata and replies, marks of retraction, and titles
that are printed in several languages.
"""

import re
from enum import StrEnum
from itertools import filterfalse

import msgspec

from byline.names.folding import word_set, words
from byline.patterns import lazy_pattern
from byline.records import Kind, Listing
from byline.sources.fields import plain_text


class NoticeKind(StrEnum):
    """How a record relates to the paper whose title it carries."""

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
_OPENING = lazy_pattern(
    r"\W*(?:{})\b(?:\W*(?:to|for|of|on|in|zu)\b)?".format(
        "|".join(f"(?P<{role.name}>{opening})" for role, (opening, _) in _MARKS.items())
    ),
    re.I,
)
_CLOSING = lazy_pattern(
    r"(?:[:.?(\[–—]|- |-(?=(?-i:Reply)))\s*(?:{})\W*$".format(
        "|".join(f"(?P<{role.name}>{closing})" for role, (_, closing) in _MARKS.items())
    ),
    re.I,
)
LONGEST_TITLE = 1000
"""Characters of a title that are read. The rest is an abstract pasted into the wrong field."""


def split_notice(title: str) -> tuple[NoticeKind, str]:
    """Return the kind of notice, and the title without that label or a mark of retraction."""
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
    return split_notice(plain_text(listing.title)[:LONGEST_TITLE])[0] is NoticeKind.RETRACTION


def looks_retracted(listing: Listing) -> bool:
    """Whether the source's flag or the title says that this paper was retracted."""
    return (listing.retracted or _marked_retracted(listing)) and not is_retraction_notice(listing)


def _marked_retracted(listing: Listing) -> bool:
    title = plain_text(listing.title)[:LONGEST_TITLE]
    mark = _WITHDRAWAL.search(title) if "retracted" in title.lower() else None
    return mark is not None and any(mark.groups())


_ENGLISH_FILLERS = word_set(
    "and are at by for from into its of on over the their through to under using with"
)
_OTHER_FILLERS = word_set("da das de dei del della der des di die dos du el em en et la le les und")
_OTHER_SIGNS = _OTHER_FILLERS | word_set(
    "bei beim im mit nach von zum zur dans pour sur une con para por una nel nella sulla na voor"
)
FILLERS = _ENGLISH_FILLERS | _OTHER_FILLERS | word_set("an as in is via sqrt")
# Titles made of these words alone recur in every journal, often under the same editor's name.
_GENERIC = word_set(
    "a about abstract abstracts acknowledgement acknowledgements acknowledgment acknowledgments "
    "address afterword announcement announcements annual appendix author authors back "
    "bibliography board book books call case chair chairs chapter chief closing column comment "
    "commentary comments concluding conclusion conclusions contents contributors corner "
    "correspondence cover desk discussion editor editorial editorials editors epilogue foreword "
    "front general guest index introduction introductory invited issue keynote letter letters "
    "matter memoriam message news note notes obituary opening overview panel papers preface "
    "president presidents program prologue references remarks reply report response review "
    "reviewers reviews s secretary "
    "section session special summary table talk this treasurer treasurers tutorial untitled "
    "welcome apresentacao avant propos editoriale einfuhrung einleitung introducao introduccion "
    "introduzione prefacio prefazione premessa presentacion presentation presentazione prologo "
    "recensione resena rezension vorwort"
)
_LETTERED = word_set("class group hemophilia hepatitis influenza part protein type vitamin")
_NUMERALS = {
    word: str(value)
    for series in (
        "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii "
        "xxiv xxv xxvi xxvii xxviii xxix xxx",
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    )
    for value, word in enumerate(series.split(), 1)
}
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma sigma tau upsilon phi chi psi omega"
)
_SYMBOLS = {
    ord(case(chr(code))): f" {name} "
    for code, name in enumerate(_GREEK_NAMES.split(), ord("α"))
    for case in (str.lower, str.upper)
} | {ord("µ"): " mu ", ord("√"): " ", ord("×"): " ", ord("™"): "", ord("®"): ""}
_TEX_STYLE = re.compile(
    r"\\(?:math[a-z]+|text[a-z]*|rm|it|bf|emph|hbox|mbox|overline|bar|left|right|rightarrow|times"
    r"|ensuremath)(?![a-zA-Z])"
)
# OpenAlex prints arXiv's line breaks as a backslash and an "n". "\nu" is TeX.
_ESCAPED_SPACE = re.compile(r"\\[nrt](?![a-z{])")
_TOKEN = re.compile(r"[\w-]+|[^\s{}]")
_PRINTED_KEPT = 250
_OTHER_SCRIPT = lazy_pattern("[\u0370-\u1dff\u3040-\ud7ff]{4}")
_UNSPACED_SCRIPT = lazy_pattern("[\u3040-\u30ff\u3400-\u9fff]")
# What a UTF-8 dash or quotation mark becomes when it is read as Latin-1.
_MISREAD_PUNCTUATION = re.compile(r"[âÂ](?:€.?| ?\? ?[?¦])")
_CUT = re.compile(r"(?:…|\.\s?\.\s?\.)\W*$")
# Labels such as "(poster)", which only some sources print.
_TALK_LABEL = re.compile(
    r"[(\[]\s*(?:(?:extended|invited|panel|short|demo|position|experience) )?"
    r"(?:abstract|paper|talk|session|demo|demonstration|poster|tutorial|panel|preprint)"
    r"(?: session| only)?\s*[)\]]",
    re.I,
)
_BREAK = re.compile(r"[:;?!(\[—]|[.,]\s|\s[-–/]\s|--")
_ORDINAL = re.compile(r"(?<=\d) ?(?:st|nd|rd|th)\b")
_LETTERS_OR_DIGITS = re.compile(r"[a-z]+|\d+")


class TitleLanguage(StrEnum):
    UNKNOWN = ""
    ENGLISH = "english"
    OTHER = "other"


class NormalTitle(msgspec.Struct, frozen=True, gc=False):
    words: tuple[str, ...]
    breaks: tuple[int, ...]
    """How many words precede each mark at which a subtitle may begin."""
    cut: bool
    """Whether the title ends in an ellipsis or in mid-phrase."""
    role: NoticeKind
    language: TitleLanguage
    printed: str
    """The title in lower case, with the fillers and punctuation that `words` lacks."""


def read_title(printed: str) -> NormalTitle:
    """Drop markup, case, accents and fillers, and write all numerals in digits."""
    role, text = split_notice(plain_text(printed[: 20 * LONGEST_TITLE])[:LONGEST_TITLE])
    cut = _CUT.search(text[-12:]) is not None
    if "\\" in text:
        text = _TEX_STYLE.sub(" ", _ESCAPED_SPACE.sub(" ", text))
    tokens = _TOKEN.findall(text[:_PRINTED_KEPT].lower().rstrip(". "))
    other_script = not text.isascii() and _OTHER_SCRIPT.search(text) is not None
    if not text.isascii():
        text = _MISREAD_PUNCTUATION.sub(" ", text)
        text = _UNSPACED_SCRIPT.sub(r" \g<0> ", text.translate(_SYMBOLS))
    if "(" in text or "[" in text:
        text = _TALK_LABEL.sub(":", text)
    kept: list[str] = []
    breaks = []
    all_words: list[str] = []
    for phrase in _BREAK.split(text.replace("{", "").replace("}", "")):
        if found := _phrase_words(phrase):
            if kept:
                breaks.append(len(kept))
            kept += [_NUMERALS.get(word, word) for word in found if word not in FILLERS]
            all_words += found
    cut = cut or not FILLERS.isdisjoint(all_words[-1:])
    language = TitleLanguage.OTHER if other_script else _language(all_words)
    return NormalTitle(tuple(kept), tuple(breaks), cut, role, language, " ".join(tokens))


def _language(all_words: list[str]) -> TitleLanguage:
    if not _ENGLISH_FILLERS.isdisjoint(all_words):
        return TitleLanguage.ENGLISH
    return TitleLanguage.UNKNOWN if _OTHER_SIGNS.isdisjoint(all_words) else TitleLanguage.OTHER


def _phrase_words(phrase: str) -> list[str]:
    found = words(phrase)
    if not "".join(found).isalpha():
        found = _LETTERS_OR_DIGITS.findall(_ORDINAL.sub("", " ".join(found)))
    if "a" not in found:
        return found
    # "A" is an article, except as a label: "Appendix A: ...", "vitamin A intake".
    return [
        word
        for place, word in enumerate(found)
        if word != "a" or place == len(found) - 1 or (place and found[place - 1] in _LETTERED)
    ]


def is_generic(title: str) -> bool:
    """Whether the reduced title, such as "guest editorial", says nothing of the content."""
    return all(map(str.isdigit, filterfalse(_GENERIC.__contains__, title.split())))


_SEPARATORS = (
    re.compile(r"\s[;=|]\s|;\s"),
    re.compile(r",(?=[^\sa-z\d])"),
    re.compile(r"\[|\]\W*$"),
    re.compile(r"/"),
)
_ANY_SEPARATOR = re.compile("|".join(each.pattern for each in _SEPARATORS))
_MOST_LANGUAGES = 4
_FEWEST_WORDS = 3


def parallel_titles(printed: str) -> tuple[str, ...]:
    """Split a title that is printed in several languages. Return () for any other title."""
    printed = printed[:LONGEST_TITLE]
    if _ANY_SEPARATOR.search(printed):
        for separator in _SEPARATORS:
            parts = tuple(filter(None, map(str.strip, separator.split(printed))))
            if 1 < len(parts) <= _MOST_LANGUAGES and _translations(parts):
                return parts
    return ()


def _translations(parts: tuple[str, ...]) -> bool:
    """Whether the parts differ in language and are about equally long, unlike a subtitle."""
    titles = [read_title(part) for part in parts]
    lengths = [len(title.words) for title in titles]
    languages = {title.language for title in titles}
    return (
        min(lengths) >= max(_FEWEST_WORDS, max(lengths) / 2)
        and len(languages) > 1
        and (TitleLanguage.OTHER in languages or not all(map(str.isascii, parts)))
    )
