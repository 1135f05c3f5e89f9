"""Contact details: undo an address's disguise, or keep them out of quoted text."""

import re

from byline.documents.profiles.phrases import PhraseKind, phrases_in
from byline.documents.profiles.profile import ProfileDetail
from byline.documents.profiles.tokens import tokenise

_DISGUISED = r"\s*[(\[{<]\s*WORD\s*[)\]}>]\s*|\s+-?WORD-?\s+|_WORD_|\s*MARK\s*"
_AT = re.compile(_DISGUISED.replace("WORD", "(?:at|@)").replace("MARK", "@"), re.I)
_DOT = re.compile(_DISGUISED.replace("WORD", r"(?:dot|\.)").replace("MARK", r"\."), re.I)
_ADDRESS = re.compile(r"[\w+-]+(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)+")
_SENTENCE_END = re.compile(r"(?<=\w{4}[.;!?]) ")
_CONTACT_SIGN = re.compile(r"@\w|\d{3}|\b(?:e-?mail|phone|tel|fax)\b|[(\[]at[)\]]", re.I)


def plain_email(written: str) -> str:
    """ "ada [at] example [dot] edu" as an address. A riddle is left as it was written."""
    plain = _DOT.sub(".", _AT.sub("@", written.strip()[:200]))
    return plain if _ADDRESS.fullmatch(plain) else written


def impersonal(passage: str) -> str:
    """Without the sentences that hold an address or a number to call."""
    return " ".join(each for each in _SENTENCE_END.split(passage) if not _has_contact(each))


def without_contacts(detail: ProfileDetail, private: list[str]) -> str:
    """The detail's source, or only its value where the source may hold an address or a number."""
    source = detail.source
    may_hold = _CONTACT_SIGN.search(source) or _has_contact(source)
    return detail.value if may_hold or any(text in source for text in private) else source


def _has_contact(text: str) -> bool:
    return any(
        phrase.form in {PhraseKind.EMAIL, PhraseKind.NUMBER}
        for phrase in phrases_in(tokenise(text))
    )
