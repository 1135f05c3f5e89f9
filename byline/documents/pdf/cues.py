"""Recognise the lines of a first page by their words: abstract, keywords, banner or affiliation."""

import re

from byline.documents.pdf.lines import PdfLine
from byline.names.groups import names_institution

_ABSTRACT_WORDS = (
    "abstract summary synopsis résumé resume resumen resumo riassunto sommario zusammenfassung "
    "kurzfassung samenvatting streszczenie abstrakt abstrak özet аннотация 摘要"
)
# Headings are often letter-spaced. Punctuation must follow, to rule out "Abstract data types".
ABSTRACT = re.compile(
    rf"(?:[01I]\.?\s+)?(?i:{'|'.join(' ?'.join(word) for word in _ABSTRACT_WORDS.split())})"
    r"(?:\s*[-–—.:：|]+\s*|\s*$|\t|\s+(?=[A-Z](?:[a-z]*,? (?:\S+ )?[a-z])))"
)
KEYWORDS = re.compile(
    r"(?:additional )?k ?e ?y[ -]?w ?o ?r ?d|index terms|general terms|categories (?:and|&) subject"
    r"|ccs concepts|acm (?:reference|classif)|c\.?r\.? categories|pacs\b|jel\b|msc ?(?:\d|:|class)"
    r"|(?:\d{4} )?(?:ams|mathematics) (?:\(\w+\) )?(?:subject|class)|mots[ -]cl|palabras[ -]clave"
    r"|palavras[ -]chave|parole chiave|schl[üa]\w+w[öo]rte|ключевые слова",
    re.I,
)
FIRST_SECTION = re.compile(
    r"(?:(?:[01]|I)(?:\.0)?[.:)]?\s*)?(?i:i ?ntrodu\w+|einleitung|введение)\b.{0,30}$"
    r"|(?:1(?:\.0)?\.?|I\.)\s+[A-Z][^.,]{2,60}$"
)
BANNER = re.compile(
    r"\b(?:journal of|proceedings|transactions on|vol(?:ume)?\.? ?\d|no\. ?\d|pp\. ?\d|issn|doi\b"
    r"|arxiv|https?:|www\.|copyright|preprint|submitted to|to appear|accepted (?:for|at)"
    r"|published (?:in|as|by|online)|technical report|working paper|lists available|open access"
    r"|author manuscript|hal id|this (?:article|paper) (?:was|has|is))|©|@|\(\d{4}\) ?\d"
    r"|\bjournal$|^(?:(?:original|research|review|regular|short|full|brief|case|extended) )*"
    r"(?:articles?|papers?|research|reports?|letters?|communications?|reviews?|abstract)$",
    re.I,
)
_AUTHOR_DETAIL = re.compile(
    r"@|\d{3}|https?:|www\.|\.(?:edu|com|org)\b|\b(?:e-?mail|orcid|received|accepted|editors?"
    r"|edited|communicated|reviewed|supervis\w+|advis[eo]r|correspond\w+|street|avenue|road|box"
    r"|usa|u\.s\.a|uk|canada|germany|italy|china|japan|australia|switzerland|netherlands|spain"
    r"|sweden|united (?:states|kingdom)|computer|computing|mathematics|statistics|physics"
    r"|informati\w+|systems|software|corp|google|microsoft|ibm|inria|cnrs|professor|student)\b",
    re.I,
)


def is_author_detail(text: str) -> bool:
    """Whether the text is an affiliation, address, date or role, as printed among the names."""
    return _AUTHOR_DETAIL.search(text) is not None or names_institution(text)


def is_prose(line: PdfLine) -> bool:
    """Whether a line is body text, which unlike names and titles is mostly in lower case."""
    words = [word for word in line.text.split() if word[0].isalpha() and word != "and"]
    lower = sum(word[0].islower() and "@" not in word for word in words)
    return len(words) >= 5 and lower >= 0.62 * len(words) and "@" not in line.text


def opens_abstract(line: PdfLine) -> bool:
    return ABSTRACT.match(line.marked) is not None or ABSTRACT.match(line.text) is not None
