"""What is stored of a paper, a person, a department and an analysis as a whole."""

from dataclasses import dataclass

from byline.records import Member


@dataclass(frozen=True, slots=True)
class WeightedPhrase:
    text: str
    papers: int
    """How many of the papers have it."""


@dataclass(frozen=True, slots=True)
class Embedding:
    """A model of sentence embeddings."""

    model: str
    probe: tuple[float, ...]
    """The model's vector for one fixed sentence, which identifies the model under any name."""


@dataclass(frozen=True, slots=True)
class AnalysisOptions:
    source_run: int
    topics: int | None = None
    contexts: bool = False
    embedding: Embedding | None = None


@dataclass(frozen=True, slots=True)
class TopicShare:
    topic: int
    """The topic's number, from 1. It stays the same until the topic model is trained again."""
    label: str
    share: float


@dataclass(frozen=True, slots=True)
class PaperSummary:
    """A paper as it is shown."""

    key: str
    title: str
    year: int | None = None
    doi: str | None = None
    keyphrases: tuple[str, ...] = ()
    cited_contexts: int = 0
    citing_contexts: int = 0


@dataclass(frozen=True, slots=True)
class PaperContent:
    """The parts of a paper that are not shown. `ids` and `references` are "scheme:value"."""

    abstract: str | None
    team_size: int
    ids: tuple[str, ...] = ()
    references: str = ""
    """One reference on each line. Separate strings would take more memory than all the rest."""


@dataclass(frozen=True, slots=True)
class AnalysedPerson:
    id: int
    name: str
    department: str | None = None
    affiliation: str | None = None
    staff_id: str | None = None

    @classmethod
    def of(cls, researcher_id: int, member: Member) -> "AnalysedPerson":
        department = "; ".join(member.departments) or None
        return cls(researcher_id, member.name, department, member.affiliation, member.staff_id)


@dataclass(frozen=True, slots=True)
class SubjectProfile:
    papers: int = 0
    keyphrases: tuple[WeightedPhrase, ...] = ()
    topics: tuple[TopicShare, ...] = ()


@dataclass(frozen=True, slots=True)
class YearCount:
    year: int
    papers: int


@dataclass(frozen=True, slots=True)
class TopicSummary:
    """One topic within a unit."""

    topic: int
    label: str
    words: tuple[str, ...]
    share: float
    by_year: tuple[float, ...]
    """Its share in each of the unit's `years`."""
    people: tuple[AnalysedPerson, ...]
    papers: tuple[PaperSummary, ...]


@dataclass(frozen=True, slots=True)
class AnalysedUnit:
    """A department, or the whole roster if `name` is empty."""

    name: str
    people: tuple[int, ...]
    papers: int
    keyphrases: tuple[WeightedPhrase, ...]
    years: tuple[YearCount, ...]
    topics: tuple[TopicSummary, ...]
    with_contexts: int = 0


@dataclass(frozen=True, slots=True)
class Overview:
    source_run: int
    digest: int
    """The digest of all the inputs of the analysis."""
    people: int
    papers: int
    with_abstracts: int
    with_contexts: int
    topics: int
    trained_on: int
    """The number of papers that there were when the topic model was trained."""
    notes: tuple[str, ...] = ()
    checksum: int = 0
    """The checksum of the results that were analysed."""
    embedding: Embedding | None = None
    """The embedding model that the expert index was built with."""
