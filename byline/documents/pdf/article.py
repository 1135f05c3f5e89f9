"""Decide from its structure whether a PDF is an article. `training/articles.py` fits the model."""

import re
from functools import cache
from math import log
from statistics import median

from byline.documents.pdf.cues import FIRST_SECTION, KEYWORDS, is_prose
from byline.documents.pdf.engine_process import PdfContent
from byline.documents.pdf.header import Header
from byline.learning.model_file import ModelFile

MODEL_FILE = ModelFile(__file__, "article_model.json")

# Each table's patterns are searched for in the lower-case text of that part of the document.
_OPENING = {
    "thesis": r"\bthesis\b|dissertation|fulfill?ment|degree of|(?:master|bachelor|diplom)arbeit"
    r"|supervisor:|\bthèse\b|\btesi di\b",
    "course": r"lectures? (?:\d|on)|(?:lecture|course) notes(?! in)|homework"
    r"|exercises?(?: \d| sheet|\n)"
    r"|problem (?:set|sheet)|syllabus|semester|office hours|(?:assignment|sheet) \d|\bexam\b"
    r"|\b(?:fall|spring|winter|summer)(?: term)?,? \d{4}|instructor:|übung|vorlesung",
    "cv": r"curriculum vit|\bcv\b|\n(?:education|employment|experience|research interests)\s*\n",
    "manual": r"user(?:'s|’s|s')? (?:guide|manual)|reference (?:manual|guide)|\bversion \d"
    r"|quick ?start|\binstallation|documentation|handbook",
    "remarks on a paper": r"summary of|article summary|reading notes|referee|response to review"
    r"|(?:research|teaching) statement|call for papers|supplementary (?:material|information)",
}
_FIRST_PAGE = {
    "imprint": r"\b10\.\d{4,}/|\bissn\b|\b(?:received|accepted|published|submitted)\b.{0,20}\d"
    r"|\bproceedings of|\bjournal of|\bvol(?:\.|ume)? ?\d|arxiv:|permission to|\bpp\. ?\d"
    r"|\(\d{4}\),? \d+[-–]\d|corresponding author",
    "copyright": r"©|copyright|creative commons|all rights reserved",
    "address": r"universit|institut|laborator|research cent",
    "funding": r"supported (?:in part )?by|funded by|\bgrant\b",
}
_FRONT = {
    "this guide": r"\b(?:this|these) (?:course|class|manual|guide|document|thesis|dissertation"
    r"|notes|lectures?|talk|tutorial|syllabus)\b",
    "this paper": r"\b(?:this|present) (?:paper|article|study|work|letter|essay)\b",
    "we show": r"\bwe (?:propose|present|show|introduce|describe|study|find|found|argue|report)\b",
    "contents": r"\n(?:table of )?contents\s*\n|(?:\. ){8}",
}
_ANYWHERE = {
    "references": r"\n\W*(?:\d+\.? *)?(?:r ?eferences?|bibliogra\w+|literatur\w*|works cited"
    r"|literature cited|références|referencias)\s*\n",
    "closing": r"\n[\divx. ]*(?:conclu|discussion|acknowledg|related work)",
    "chapters": r"\nchapter \d",
}
_COUNTED = {
    "citations": r"\[\d{1,3}[\],–-]|et al\.|[a-z],? \(?(?:19|20)\d\d[a-z]?[);]",
    "tasks": r"\b(?:show|prove) that\b(?<!we show that)|\byour?\b|\bexercise\b",
    "bullets": r"\n[•◦▪■●▶➢]",
    "code": r"\) ?;\n|\n#include|[a-z]_[a-z]{2}",
    "periods": r"(?:19|20)\d\d ?[-–] ?(?:(?:19|20)\d\d|present)",
}
_PATTERNS = {
    n: re.compile(p) for n, p in (_OPENING | _FIRST_PAGE | _FRONT | _ANYWHERE | _COUNTED).items()
}
_DATE = re.compile(r"(?:\d\d? )?[A-Z][a-z]{2,8}\.? (?:\d\d?, )?\d{4}")


def article_features(content: PdfContent, header: Header) -> dict[str, float]:
    """Return features from about 0 to 1. None depends on the subject or on the file's size."""
    pages = ["\n" + text.lower().replace("\r", "") + "\n" for text in content.sample]
    page, everything = content.pages[0], "".join(pages)
    lengths = [len(text) for text in pages]
    scopes = (
        (_OPENING, pages[0][:700]),
        (_FIRST_PAGE, pages[0]),
        (_FRONT, "".join(pages[:2])),
        (_ANYWHERE, everything),
    )
    found = {
        name: float(_PATTERNS[name].search(text) is not None)
        for names, text in scopes
        for name in names
    }
    for name in _COUNTED:
        per_page = len(_PATTERNS[name].findall(everything)) / len(pages)
        found[name] = min(1.0, log(1 + per_page) / 2)
    return found | {
        "one page": content.page_count == 1,
        "few pages": content.page_count <= 3,
        "many pages": min(1.0, max(0.0, content.page_count - 35) / 35),
        "landscape or poster": page.width > page.height or page.width > 900,
        "text a page": min(1.0, median(lengths) / 3000),
        "text on first page": min(1.0, lengths[0] / 2000),
        "prose on first page": min(1.0, sum(map(is_prose, page.lines)) / 20),
        "abstract": header.abstract is not None,
        "authors": bool(header.byline.names),
        "coauthors": len(header.byline.names) > 1,
        "long title": min(1.0, len((header.title or "").split()) / 6),
        "dated": any(_DATE.fullmatch(line.text) for line in page.lines[:25]),
        "keywords": any(KEYWORDS.match(line.text) for line in page.lines),
        "first section": any(FIRST_SECTION.match(line.text) for line in page.lines),
    }


def is_article(features: dict[str, float], weights: dict[str, float] | None = None) -> bool:
    weights = weights or _weights()
    return weights["bias"] + sum(weights[name] * value for name, value in features.items()) > 0


@cache
def _weights() -> dict[str, float]:
    return dict(MODEL_FILE.read_json())
