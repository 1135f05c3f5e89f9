"""The built-in indices: what each is called, what it needs, and how users may spell its name."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, StrEnum, auto

from byline.errors import BylineError
from byline.indices.rules import Rules


class ScoreKind(StrEnum):
    """The score that one paper gets. The values are headings for a column of scores."""

    ONE = "paper"
    AUTHORS = "authors"
    CITATIONS = "citations"
    SHARE = "1 / authors"
    PER_AUTHOR = "citations / authors"
    PER_YEAR = "citations / age"
    PER_YEAR_INCLUSIVE = "citations / inclusive age"
    PER_YEAR_AND_AUTHOR = "citations / age / authors"
    CONTEMPORARY = "4 × citations / age"
    CONTEMPORARY_INCLUSIVE = "4 × citations / inclusive age"
    RECENT = "recent citations"
    NO_OWN = "citations without the person's own"
    NO_SHARED = "citations without any co-author's"
    HARMONIC = "harmonic share"
    ARITHMETIC = "arithmetic share"
    GEOMETRIC = "geometric share"
    HARMONIC_CITATIONS = "citations × harmonic share"
    ARITHMETIC_CITATIONS = "citations × arithmetic share"
    GEOMETRIC_CITATIONS = "citations × geometric share"
    AS_SOLE = "citations as sole author"
    AS_FIRST = "citations as sole or first author"
    AS_FIRST_OR_LAST = "citations as sole, first or last author"


class SummaryKind(Enum):
    """How the papers' scores are combined into a figure."""

    SUM = auto()
    AT_LEAST = auto()
    """A paper counts if it reaches the index's threshold."""
    H = auto()
    G = auto()
    H_CORE = auto()
    """Only the scores of the h most cited papers are used."""
    HM = auto()
    GM = auto()
    BASELINE = auto()
    """The source's field-normalised values are used in place of a score."""
    FORMULA = auto()


S = ScoreKind
_SHARES = {S.HARMONIC, S.ARITHMETIC, S.GEOMETRIC}
_WITHOUT_CITATIONS = _SHARES | {S.ONE, S.AUTHORS, S.SHARE}
_POSITIONAL = _SHARES | {S.HARMONIC_CITATIONS, S.ARITHMETIC_CITATIONS, S.GEOMETRIC_CITATIONS}
_POSITIONAL |= {S.AS_FIRST, S.AS_FIRST_OR_LAST}
_WITH_AUTHORS = _POSITIONAL | {S.AS_SOLE, S.AUTHORS, S.SHARE, S.PER_AUTHOR, S.PER_YEAR_AND_AUTHOR}
_PER_YEAR = {S.PER_YEAR, S.PER_YEAR_INCLUSIVE, S.PER_YEAR_AND_AUTHOR}
_AGED = _PER_YEAR | {S.CONTEMPORARY, S.CONTEMPORARY_INCLUSIVE}


@dataclass(frozen=True, slots=True)
class Index:
    """One index: the `summary` of its `score`, unless `arithmetic.built_in` has a rule for it.

    `parts` are the indices that it is computed from. The one that explains it best comes first.
    """

    key: str
    label: str
    definition: str
    score: ScoreKind
    summary: SummaryKind
    decimals: int = 0
    threshold: int = 0
    parts: tuple[str, ...] = ()

    @property
    def needs_citations(self) -> bool:
        return self.score not in _WITHOUT_CITATIONS or self.summary is SummaryKind.H_CORE

    @property
    def needs_authors(self) -> bool:
        """Whether completing author lists can change it. A formula is assumed to."""
        ranked = self.summary in (SummaryKind.HM, SummaryKind.GM, SummaryKind.FORMULA)
        return ranked or self.score in _WITH_AUTHORS

    @property
    def needs_position(self) -> bool:
        return self.score in _POSITIONAL

    @property
    def needs_years(self) -> bool:
        return self.score in _AGED or "years" in (self.key, *self.parts)

    @property
    def needs_citing_works(self) -> bool:
        if self.summary is SummaryKind.FORMULA:
            text = self.definition.casefold().replace("_", "")
            return any(word in text for word in ("own", "shared", "self"))
        return self.score in (ScoreKind.NO_OWN, ScoreKind.NO_SHARED)


SUM, AT_LEAST, H, G = SummaryKind.SUM, SummaryKind.AT_LEAST, SummaryKind.H, SummaryKind.G
H_CORE, HM, GM, BASELINE = SummaryKind.H_CORE, SummaryKind.HM, SummaryKind.GM, SummaryKind.BASELINE
C_SCORE_PARTS = ("citations", "h", "hm", "cites_sole", "cites_first", "cites_first_last")

# fmt: off
DEFINITIONS = (
    # Publish or Perish's set, which ends at star_count
    Index("papers", "Papers", "Papers counted", S.ONE, SUM),
    Index("citations", "Citations", "Citations of all papers", S.CITATIONS, SUM),
    Index("years", "Years", "Age of the earliest paper", S.ONE, SUM),
    Index("cites_per_year", "Cites/year", "Citations over years",
          S.CITATIONS, SUM, 2, parts=("citations", "years")),
    Index("cites_per_paper", "Cites/paper", "Citations over papers",
          S.CITATIONS, SUM, 2, parts=("citations", "papers")),
    Index("cites_median", "Median cites", "Median citations of a paper",
          S.CITATIONS, SUM, 1, parts=("citations", "papers")),
    Index("cites_mode", "Modal cites", "Commonest citation count, the lowest if several",
          S.CITATIONS, SUM, parts=("citations", "papers")),
    Index("cites_per_author", "Cites/author", "Sum of citations / authors", S.PER_AUTHOR, SUM, 2),
    Index("cites_per_author_per_year", "Cites/author/year", "Cites/author over years",
          S.PER_AUTHOR, SUM, 2, parts=("cites_per_author", "years")),
    Index("papers_per_author", "Papers/author", "Sum of 1 / authors", S.SHARE, SUM, 2),
    Index("authors_per_paper", "Authors/paper", "Mean number of authors", S.AUTHORS, SUM, 2),
    Index("h", "h", "Most papers that each have that many citations", S.CITATIONS, H),
    Index("hirsch_a", "Hirsch a", "Citations over h²",
          S.CITATIONS, SUM, 2, parts=("citations", "h")),
    Index("m_quotient", "m", "h over years", S.CITATIONS, H, 2, parts=("h", "years")),
    Index("g", "g", "Most papers that together have that number squared of citations",
          S.CITATIONS, G),
    Index("e", "e", "Root of the h-core's citations beyond h²", S.CITATIONS, H_CORE, 2),
    Index("h_coverage", "h coverage %", "Share of citations that the h-core has",
          S.CITATIONS, H_CORE, 1, parts=("R", "citations")),
    Index("g_coverage", "g coverage %", "Share of citations that the top g papers have",
          S.CITATIONS, G, 1, parts=("g", "citations")),
    Index("hc", "hc", "Contemporary h: h of 4 × citations / age", S.CONTEMPORARY, H),
    Index("ac", "ac", "Citations over hc²", S.CONTEMPORARY, H, 2, parts=("hc", "citations")),
    Index("hI", "hI", "Batista's individual h: h² over the authors of the h-core",
          S.AUTHORS, H_CORE, 2),
    Index("hI_norm", "hI,norm", "h of citations / authors, also called h-frac", S.PER_AUTHOR, H),
    Index("hI_annual", "hI,annual", "hI,norm over years",
          S.PER_AUTHOR, H, 2, parts=("hI_norm", "years")),
    Index("hm", "hm", "Schreiber's h, in which a paper adds 1 / authors to the rank",
          S.CITATIONS, HM, 2),
    Index("AWCR", "AWCR", "Sum of citations / age", S.PER_YEAR, SUM, 2),
    Index("AW", "AW", "Root of AWCR", S.PER_YEAR, SUM, 2, parts=("AWCR",)),
    Index("AWCRpA", "AWCRpA", "Sum of citations / age / authors", S.PER_YEAR_AND_AUTHOR, SUM, 2),
    Index("hA", "hA", "Fassin's h of citations / age", S.PER_YEAR, H),
    *(Index(f"acc{n}", f"acc{n}", f"Papers with citations / age of at least {n}",
          S.PER_YEAR, AT_LEAST, threshold=n) for n in (1, 2, 5, 10, 20)),
    Index("star_count", "Stars", "Papers with citations / age of at least 10",
          S.PER_YEAR, AT_LEAST, threshold=10),
    # Variants of h and g
    Index("i10", "i10", "Papers with at least 10 citations", S.CITATIONS, AT_LEAST, threshold=10),
    Index("i100", "i100", "Papers with at least 100 citations",
          S.CITATIONS, AT_LEAST, threshold=100),
    Index("g_padded", "g (padded)", "g, with imaginary uncited papers added", S.CITATIONS, G),
    Index("delta_h", "Δh", "Fewest further citations that raise h by one",
          S.CITATIONS, H, parts=("h", "citations", "papers")),
    Index("delta_g", "Δg", "Fewest further citations that raise g by one",
          S.CITATIONS, G, parts=("g", "citations", "papers")),
    Index("h_rational", "Rational h", "h + 1 - Δh / (2h + 1)",
          S.CITATIONS, H, 2, parts=("h", "citations")),
    Index("R", "R", "Root of the h-core's citations", S.CITATIONS, H_CORE, 2),
    Index("A", "A", "Mean citations of the h-core", S.CITATIONS, H_CORE, 2),
    Index("h_median", "h median", "Median citations of the h-core", S.CITATIONS, H_CORE, 1),
    Index("m_quotient_inclusive", "m (inclusive)", "h over the calendar years of the career",
          S.CITATIONS, H, 2, parts=("h", "years")),
    Index("hc_inclusive", "hc (inclusive)", "hc, with the year of publication as age 1",
          S.CONTEMPORARY_INCLUSIVE, H),
    Index("AR_inclusive", "AR", "Jin's root of the h-core's citations / inclusive age",
          S.PER_YEAR_INCLUSIVE, H_CORE, 2),
    # Google Scholar's recent column
    Index("citations_recent", "Recent citations",
          "Citations received in the reference year and the five before", S.RECENT, SUM),
    Index("h_recent", "Recent h", "h of recent citations", S.RECENT, H),
    Index("i10_recent", "Recent i10", "Papers with at least 10 recent citations",
          S.RECENT, AT_LEAST, threshold=10),
    # Other ways to share credit
    Index("g_frac", "g-frac", "g of citations / authors", S.PER_AUTHOR, G),
    Index("gm", "gm", "g, in which a paper adds 1 / authors to the rank", S.CITATIONS, GM, 2),
    Index("papers_harmonic", "Papers (harmonic)", "Sum of harmonic shares", S.HARMONIC, SUM, 2),
    Index("cites_harmonic", "Cites (harmonic)", "Sum of citations × harmonic share",
          S.HARMONIC_CITATIONS, SUM, 2),
    Index("h_harmonic", "h (harmonic)", "h of citations × harmonic share", S.HARMONIC_CITATIONS, H),
    Index("papers_arithmetic", "Papers (arithmetic)", "Sum of arithmetic shares",
          S.ARITHMETIC, SUM, 2),
    Index("cites_arithmetic", "Cites (arithmetic)", "Sum of citations × arithmetic share",
          S.ARITHMETIC_CITATIONS, SUM, 2),
    Index("h_arithmetic", "h (arithmetic)", "h of citations × arithmetic share",
          S.ARITHMETIC_CITATIONS, H),
    Index("papers_geometric", "Papers (geometric)", "Sum of geometric shares", S.GEOMETRIC, SUM, 2),
    Index("cites_geometric", "Cites (geometric)", "Sum of citations × geometric share",
          S.GEOMETRIC_CITATIONS, SUM, 2),
    Index("h_geometric", "h (geometric)", "h of citations × geometric share",
          S.GEOMETRIC_CITATIONS, H),
    # Ioannidis's composite score
    Index("cites_sole", "Cites (sole)", "Citations as sole author", S.AS_SOLE, SUM),
    Index("cites_first", "Cites (first)", "Citations as sole or first author", S.AS_FIRST, SUM),
    Index("cites_first_last", "Cites (first or last)", "Citations as sole, first or last author",
          S.AS_FIRST_OR_LAST, SUM),
    Index("c_score", "c-score", "Ioannidis's composite of citations, h, hm and place in the byline",
          S.AS_FIRST_OR_LAST, SUM, 3, parts=C_SCORE_PARTS),
    # Without self-citations
    Index("citations_no_own", "Citations (no own)",
          "Citations, less those from papers that the person wrote", S.NO_OWN, SUM),
    Index("h_no_own", "h (no own)", "h without citations from papers that the person wrote",
          S.NO_OWN, H),
    Index("citations_no_shared_author", "Citations (no co-author)",
          "Citations, less those from papers that share an author", S.NO_SHARED, SUM),
    Index("h_no_shared_author", "h (no co-author)",
          "h without citations from papers that share an author", S.NO_SHARED, H),
    # Against the field
    Index("fwci", "Mean FWCI",
          "Mean of citations over the world's mean for the field, year and type",
          S.ONE, BASELINE, 2),
    Index("top10", "Top 10% share", "Percentage of papers in their field's most cited 10%",
          S.ONE, BASELINE, 1),
    Index("top1", "Top 1% share", "Percentage of papers in their field's most cited 1%",
          S.ONE, BASELINE, 1),
)
# fmt: on


CATALOGUE: dict[str, Index] = {index.key: index for index in DEFINITIONS}
ALL_KEYS = tuple(CATALOGUE)
DEFAULT_KEYS = ("papers", "citations", "h", "i10", "g", "hm", "hI_norm")
POP_KEYS = ALL_KEYS[: ALL_KEYS.index("star_count") + 1]
"""The figures that Publish or Perish reports."""

_SETS = {"all": ALL_KEYS, "default": DEFAULT_KEYS, "pop": POP_KEYS}
_ALIASES = {
    "cites": "citations",
    "h_frac": "hI_norm",
    "hIa": "hI_annual",
    "m": "m_quotient",
    "ECC": "citations",
    "h_without_self": "h_no_own",
    "h_no_shared": "h_no_shared_author",
    "citations_no_shared": "citations_no_shared_author",
    "MNCS": "fwci",
    "CNCI": "fwci",
}


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())).removesuffix("index")


_KEYS_BY_SPELLING = {_folded(name): key for name, key in _ALIASES.items()} | {
    _folded(key): key for key in ALL_KEYS
}


def find_key(name: str) -> str | None:
    """Return the key for a name, whatever its case and punctuation: "h-index", "hI,norm"."""
    return _KEYS_BY_SPELLING.get(_folded(name))


def resolve_keys(names: Iterable[str], rules: Rules | None = None) -> tuple[str, ...]:
    """Return the keys for what a user typed, in order and once each, including formulas' names."""
    formulas = {name.casefold(): name for name, _ in rules.formulas} if rules else {}
    keys: list[str] = []
    for typed in names:
        for name in [typed] if find_key(typed) else filter(None, map(str.strip, typed.split(","))):
            key = formulas.get(name.casefold()) or find_key(name)
            found = (key,) if key else _SETS.get(name.casefold())
            if found is None:
                raise BylineError(f"There is no index called {name!r}. {suggestion(name)}")
            keys += found
    return tuple(dict.fromkeys(keys))


def suggestion(name: str) -> str:
    if close := get_close_matches(_folded(name), _KEYS_BY_SPELLING, n=1):
        return f"Did you mean {_KEYS_BY_SPELLING[close[0]]}?"
    return f"Choose from all, pop, {', '.join(ALL_KEYS)}."


def index_for(key: str, rules: Rules) -> Index:
    """Return the built-in index with this key, or an index made for a formula of these rules."""
    if key in CATALOGUE:
        return CATALOGUE[key]
    text = dict(rules.formulas).get(key)
    if text is None:
        raise BylineError(f"There is no index called {key!r}. {suggestion(key)}")
    return formula_index(key, text)


def formula_index(name: str, text: str) -> Index:
    return Index(name, name, text, ScoreKind.CITATIONS, SummaryKind.FORMULA, decimals=2)
