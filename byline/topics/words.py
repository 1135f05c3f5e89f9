"""Split titles and abstracts into words, and reduce each word to the term that is counted."""

import re
import unicodedata
from functools import lru_cache

from byline.names.folding import fold
from byline.sources.fields import plain_text


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = _listed("""
    a about above across after again against al albeit all almost alone along already also although
    always am among amongst an and another any anyone anything are around as at be became because
    become becomes been before behind being below besides between beyond both but by can cannot
    could despite did do does doing done due during each eg either else enough especially et etc
    even ever every few for from further furthermore had has have having he hence her here herein
    hers him his how however i ie if in indeed instead into is it its itself just least less like
    many may me might more moreover most mostly much must my namely neither nevertheless no nor not
    now of off often on once one ones only onto or other others otherwise our ours out over own per
    perhaps quite rather same several shall she should since so some sometimes still such than that
    the their theirs them themselves then there thereby therefore these they this those though
    through throughout thus to together too toward towards under unless unlike until up upon us
    using various versus very via vs was we were what whatever when whenever where whereas whereby
    wherein whether which while whilst who whom whose why will with within without would yet you
    your lrb rrb lsb rsb
    """)

# Without these, a department's papers in another language make a topic of their own.
_OTHER_LANGUAGES = _listed("""
    agli ai alla alle anche che come con dai dal dall dalla degli dei del dell della delle dello di
    ed essere fra gli il la le lo negli nei nel nell nella nelle più quale quali questa queste
    questi questo si sono stata stati stato sui sul sull sulla sulle tra un una uno viene
    au aux avec ce ces cette dans de des du elle en entre est été leur leurs les mais nous ont ou
    par pas pour qu que qui sa se ses sont sur une à è é
    als auch auf aus bei das dass dem den der die diese dieser durch ein eine einem einen einer
    eines für im ist nach nicht oder sich sind sowie und über vom von werden wie wird zu zum zur
    zwischen
    como el es esta este estos las los más para pero por sobre su sus y
    ao aos com da dos em foi foram mais na nas não nos os pela pelo são um uma
    aan bij dat een het naar niet ook op te van voor worden wordt zijn
    и в во на с со по к из о об от для при не что как это или
    """) - {"ai", "os", "com", "dos", "nas", "op"}  # These are English subjects too.

FUNCTION_WORDS = _ENGLISH | _OTHER_LANGUAGES
"""No keyphrase starts or ends with one of these."""

ACADEMIC_WORDS = _listed("""
    able abstract achieve achieved achieves address addressed addresses aim aimed aims allow allowed
    allowing allows applied apply approach approaches article author authors available based best
    better called compared conclude conclusion conclusions conducted consider considered copyright
    current currently demonstrate demonstrated demonstrates describe described describes develop
    developed different discuss discussed discusses elsevier enable enables enabling examine
    examined example examples existing finally find finding findings first focus focuses found four
    give given gives important include included includes including indicate introduce introduced
    introduces investigate investigated investigates known ltd main make makes making method
    methods need needs new novel obtain obtained offer offers paper papers particular particularly
    possible present presented presents previous propose proposed proposes provide provided
    provides providing recent recently related require required requires reserved respectively
    result resulting results second show showed showing shown shows significant significantly
    specifically springer studied suggest suggests take technique techniques three two typically
    use used useful uses usually way ways well widely work works
    """)
"""Words that occur in abstracts on any subject. Topics and expert search ignore them."""

STOCK_PHRASES = re.compile(
    r"\b(?:real[- ]world|state[- ]of[- ]the[- ]art|large[- ]scale|high[- ]quality|case stud\w+"
    r"|play\w* (?:\w+ ){0,3}roles?|shed\w* (?:\w+ )?light|(?:wide|broad) (?:range|variety)"
    r"|future (?:research|directions)|lessons learn\w+|large (?:number|amount)s?|into account"
    r"|with respect to|in (?:order|terms|addition|contrast)|(?:past|last) (?:years|decades?))\b",
    re.IGNORECASE,
)
"""Phrases removed before training. Their words, such as "art", can be subjects elsewhere."""


MAX_CHARACTERS = 200_000
"""How much of one text is read: a long article's worth."""
LONGEST_WORD = 40

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese characters, which are written without spaces."""
_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_CHARACTER_PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")
_ASCII_BREAKS = bytes(c if chr(c).isalnum() and c < 128 else 32 for c in range(256))
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_NOT_PLURAL = frozenset({"series", "species", "news", "bias", "lens", "atlas", "aids", "mars"})
_IRREGULAR = {
    **{f"{one}s": one for one in ("cache", "niche", "movie", "cookie", "calorie", "avalanche")},
    **{f"{one}es": one for one in ("virus", "gas", "bias", "lens", "census", "atlas")},
    "matrices": "matrix", "vertices": "vertex", "indices": "index", "children": "child",
    "women": "woman", "mice": "mouse", "spectra": "spectrum", "nuclei": "nucleus",
}  # fmt: skip
_NOTICE = re.compile(
    r"(?:©|\([Cc]\) ?(?=(?:19|20)\d\d)|Copyright (?=©|\([Cc]\)|(?:19|20)\d\d)).{0,250}$"
)
_BRITISH = re.compile(r"(?<=\w{3})(?:is(?=ations?$|e[drs]?$|ing$)|our(?=s?$|al$|hood))")


def readable(text: str | None) -> str:
    """The text without markup, web addresses, ligatures or a closing copyright notice."""
    text = (text or "")[:MAX_CHARACTERS]
    if "<" in text or "&" in text:
        text = "\n".join(map(plain_text, text.split("\n")))
    if notice := _NOTICE.search(text, max(1, len(text) - 260)):
        text = text[: notice.start()]
    if "://" in text or "www." in text:
        text = _ADDRESS.sub(";", text)
    return text if text.isascii() else unicodedata.normalize("NFKC", text.replace("\xad", ""))


def words(text: str) -> list[str]:
    """Every word of a readable text, in lower case. Pairs of characters stand in for Chinese."""
    lowered = text.lower()
    if lowered.isascii():
        return lowered.encode().translate(_ASCII_BREAKS).decode().split()
    return _WORD.findall(lowered) + _CHARACTER_PAIR.findall(lowered)


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """One form for a lower-case word's singular and plural, British and American spelling."""
    if not word.isascii() and word[0] < "\u0250":
        word = fold(word) or word
    if len(word) < 4 or word in _NOT_PLURAL or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    word = _BRITISH.sub(lambda ending: "iz" if ending[0] == "is" else "or", word)
    if word.endswith(("yses", "theses")):
        return word[:-2] + "is"
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word[:-1] if word[-1] == "s" and word[-2] not in "siu" else word


@lru_cache(maxsize=1 << 17)
def term(word: str) -> str:
    """The stem of a word that can name a subject; otherwise the empty string."""
    if word in FUNCTION_WORDS or word in ACADEMIC_WORDS or word.isdigit():
        return ""
    return stem(word) if 1 < len(word) <= LONGEST_WORD else ""


def terms(text: str) -> list[str]:
    return list(filter(None, map(term, words(readable(text)))))
