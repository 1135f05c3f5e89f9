"""Label a reference's words with a CRF. `training/references/train.py` rebuilds the model."""

import lzma
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from threading import Lock
from typing import NamedTuple

from byline.documents.references.features import Token, features, tokenise
from byline.errors import Extra
from byline.learning.model_file import ModelFile

MODEL_FILE = ModelFile(__file__, "model.crfsuite.xz")


class ReferenceField(StrEnum):
    """Cora's thirteen fields, a reference's number in its list, and links and identifiers."""

    AUTHOR = "author"
    TITLE = "title"
    EDITOR = "editor"
    BOOKTITLE = "booktitle"
    DATE = "date"
    JOURNAL = "journal"
    VOLUME = "volume"
    TECH = "tech"
    INSTITUTION = "institution"
    PAGES = "pages"
    LOCATION = "location"
    PUBLISHER = "publisher"
    NOTE = "note"
    MARKER = "marker"
    LINK = "link"


class FieldSpan(NamedTuple):
    """A field's range of characters, from its first word to its last."""

    field: ReferenceField
    start: int
    end: int


class ReferenceTagger:
    def __init__(self, model: bytes) -> None:
        Extra.DISCOVERY.require("Parsing a reference")
        import pycrfsuite  # type: ignore[import-untyped,unused-ignore]

        # CRFsuite reads the model in place, and keeps the sequence in hand between calls.
        self._model = model
        self._lock = Lock()
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)

    def spans(self, text: str) -> list[FieldSpan]:
        tokens = tokenise(text)
        if not tokens:
            return []
        rows = features(tokens)
        with self._lock:
            return _joined(tokens, self._crf.tag(rows))


@cache
def shipped_tagger() -> ReferenceTagger:
    return ReferenceTagger(lzma.decompress(MODEL_FILE.read_bytes()))


def _joined(tokens: Sequence[Token], labels: Sequence[str]) -> list[FieldSpan]:
    spans: list[FieldSpan] = []
    for token, label in zip(tokens, labels, strict=True):
        field = ReferenceField(label[2:])
        if spans and spans[-1].field is field:
            spans[-1] = FieldSpan(field, spans[-1].start, token.end)
        else:
            spans.append(FieldSpan(field, token.start, token.end))
    return spans
