"""The words for sources, evidence and caveats that every format of report uses."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from byline.indices.catalogue import CATALOGUE
from byline.results.assessment import Assessment
from byline.results.method import ExerciseChoice, load_choice
from byline.results.report import Report
from byline.results.work import AS_LISTED, DECIDED, UNREAD, Claim, Work
from byline.sources.identifiers import web_url
from interfaces.reports.figures import figure
from interfaces.reports.terminal.text import counted

if TYPE_CHECKING:
    from byline.indices.exercises import Verdict

NO_FIELD = "No field given"
SIMULATED = "All people, papers and citations in this result are simulated."
MIXED = "This table mixes sources, whose citation counts are not comparable."
SOME_MIXED = "Where a table is marked as mixing sources, its citation counts are not comparable."
RANGES = "A range holds the true value where a list is incomplete or a paper is in doubt."
UNCONFIRMED = "This was not confirmed against the official text."
SIMULATION = (
    "A verdict marked as a simulation does not rest on the data that the exercise itself uses, "
    "and the official one may differ."
)

_SOURCES = {
    "openalex": "OpenAlex",
    "scholar": "Google Scholar",
    "crossref": "Crossref",
    "orcid": "ORCID",
    "semanticscholar": "Semantic Scholar",
    "inspire": "INSPIRE-HEP",
    "dblp": "DBLP",
    "europepmc": "Europe PMC",
    "pubmed": "PubMed",
    "arxiv": "arXiv",
    "scopus": "Scopus",
    "wos": "Web of Science",
    "pop": "Publish or Perish",
    "lens": "Lens",
    "dimensions": "Dimensions",
    "ieee": "IEEE Xplore",
    "springer": "SpringerLink",
    "pure": "Pure",
    "iris": "IRIS",
    "hal": "HAL",
    "lattes": "Lattes",
    "bibtex": "BibTeX",
    "ris": "RIS",
    "csl": "CSL-JSON",
}
_METHODS = {
    AS_LISTED: "as listed",
    DECIDED: "by a decision",
    UNREAD: "a page",
    "xpr": "XPath resolution (XPR)",
    "tnr": "text node resolution (TNR)",
    "metadata": "the page's metadata",
    "none": "a page",
}


_ORDINARY_WORDS = frozenset({"pure", "lens", "pop", "dimensions", "iris", "inspire"})
_KEY = re.compile(r"“[^”]*”|(?<!\w)'[^']*'|(?<![\w/.:@-])(?P<key>\w+)(?![\w/@-]|[.:]\w)")
_ADVICE_ON_PAGES = (
    (r"(?:give )?--citations (\w+) to count", r"take citations from \1 to count"),
    (r"--citations (\w+) counts", r"taking citations from \1 counts"),
    (r"--set (\w+)=", r"the setting \1 = "),
    (r"Give --person NAME for", "Name the person to get"),
    (r"--thresholds", "the exercise"),
    (r"`byline status`", "its progress"),
)


@lru_cache(maxsize=256)
def source_name(label: str | None) -> str:
    """Spell each source in a label as its makers do: "wos" becomes "Web of Science"."""
    return re.sub(r"\w+", lambda word: _SOURCES.get(word[0], word[0]), label or "none")


@lru_cache(maxsize=1024)
def in_words(sentence: str) -> str:
    """Reword a stored sentence for a page, which shows no key, option or command.

    The same sentences are printed in the terminal, where those are what the reader has to type.
    Text in quotation marks, file names, identifiers and settings stay as they are.
    """

    def reworded(found: re.Match[str]) -> str:
        if (word := found["key"]) is None or word.startswith("BYLINE_"):
            return found[0]
        if word in CATALOGUE and "_" in word:
            return CATALOGUE[word].label
        return (
            word.replace("_", " ") if word in _ORDINARY_WORDS or "_" in word else source_name(word)
        )

    for pattern, replacement in _ADVICE_ON_PAGES:
        sentence = re.sub(pattern, replacement, sentence)
    return _KEY.sub(reworded, sentence)


def identifier_name(identifier: str) -> str:
    """Spell an identifier for readers: "openalex:A5" becomes "OpenAlex A5"."""
    scheme, _, value = identifier.partition(":")
    return f"{'ResearcherID' if scheme == 'researcherid' else source_name(scheme)} {value}"


def method_name(claim: Claim) -> str:
    return _METHODS.get(claim.method, claim.method)


def origin_name(claim: Claim) -> str:
    """Say where a claim comes from: a source, a page's host, or the person who decided."""
    if claim.method == AS_LISTED:
        return source_name(claim.origin)
    try:
        return urlsplit(web_url(claim.origin) or "").hostname or claim.origin
    except ValueError:
        return claim.origin


def describe_claim(claim: Claim) -> str:
    if claim.method == UNREAD:
        return "not read"
    if not claim.named and not claim.closed:
        return "no names"
    if claim.leaves_group_open:
        return f"{counted(claim.named, 'name')} and a group whose members are not listed"
    if claim.named > claim.count.low:
        return f"{counted(claim.named, 'name')}, not confirmed"
    authors = f"{figure(claim.count)} author{'s' * (claim.count.high != 1)}"
    return authors if claim.complete or not claim.named else f"{authors}, {claim.named:,} named"


def deciding_claim(work: Work) -> Claim:
    """Give the claim that set the author count: the latest decision, or else the best claim."""
    return next((c for c in reversed(work.claims) if c.method == DECIDED), work.claims[0])


def first_authors(work: Work, most: int) -> str:
    names = work.first_names[:most]
    return ", ".join([*names, *later_authors(work, len(names))])


def later_authors(work: Work, shown: int) -> list[str]:
    """Give what follows the first `shown` names of a byline: an ellipsis, and any groups."""
    has_more = shown and (work.claims[0].named > shown or not work.complete)
    return ["…", *work.groups] if has_more else list(work.groups)


def date_prefix(assessment: Assessment) -> str:
    return "from an undated file, read on" if assessment.undated else "as of"


def caveats(report: Report, sources: Collection[str]) -> list[str]:
    """Give the warnings that must be shown with a table in every format."""
    return [*[SIMULATED] * report.simulated, *[MIXED] * (len(sources) > 1), *report.notices]


def describe_settings(choice: ExerciseChoice) -> list[str]:
    """Say in a sentence for each setting of an exercise what it decides, and how it is set."""
    exercise = load_choice(choice)[0]
    settings = dict(exercise.settings)
    return [
        f"{settings[name].about}: {value}.{f' {UNCONFIRMED}' * settings[name].unverified}"
        for name, value in exercise.values(choice.settings)
    ]


def verdict_grounds(verdict: "Verdict") -> str:
    figures = (f"{each.describe()}." for each in verdict.indicators)
    return " ".join([verdict.reason, *figures, *verdict.notes])
