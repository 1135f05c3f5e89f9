"""The answers of content analysis, in the terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from application.analysis import NetworkKind
from interfaces.reports.html.topic_trends import sparkline, trend
from interfaces.reports.terminal.text import aligned, counted
from models.analysis.values import (
    AnalysedPerson,
    AnalysedUnit,
    Overview,
    PaperSummary,
    TopicShare,
    WeightedPhrase,
)

if TYPE_CHECKING:
    from application.analysis.networks import RosterNetwork
    from application.analysis.questions import Experts, RankedExpert, SearchResults
    from application.analysis.referees import ExcludedReferee, Panel, Panels, SuggestedReferee

_FEW = 3
_MAX_MEMBERS = 6
_MAX_COMMUNITIES = 40


def _line(text: str) -> str:
    """Put text on one line, so that a line break in a title cannot fake a line of output."""
    return " ".join(text.split())


def paper(summary: PaperSummary) -> str:
    return _line(f"{summary.key}  {summary.title} ({summary.year or 'undated'})")


def person(one: AnalysedPerson) -> str:
    post = ", ".join(filter(None, (one.department, one.affiliation)))
    return _line(f"{one.name} ({post})" if post else one.name)


def percent(share: float) -> str:
    """Format a share, with one decimal below 10%, where most topics' shares lie."""
    return f"{share:.1%}" if share < 0.0995 else f"{share:.0%}"


def _some(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return _line("; ".join(names[:most])) + more


def overview_line(overview: Overview) -> str:
    people = counted(overview.people, "person", "people")
    contexts = f", {overview.with_contexts:,} with citation contexts" * bool(overview.with_contexts)
    model = f" Sentence embeddings by {overview.embedding.model}." if overview.embedding else ""
    return (
        f"{counted(overview.papers, 'paper')} of {people}: {overview.with_abstracts:,} with an "
        f"abstract{contexts}. {counted(overview.topics, 'topic')}.{model}"
    )


def phrases(title: str, found: Sequence[WeightedPhrase]) -> Iterator[str]:
    yield from (_line(title), "")
    rows = [[one.text, f"{one.papers:,}"] for one in found]
    yield from aligned([["Keyphrase", "Papers"], *rows], [1]) if rows else ["No keyphrases."]


def shares(title: str, found: Sequence[TopicShare]) -> Iterator[str]:
    yield from (_line(title), "")
    rows = [[str(one.topic), one.label, percent(one.share)] for one in found]
    yield from aligned([["", "Topic", "Share"], *rows], [0, 2]) if rows else ["No topics."]


def topics(title: str, unit: AnalysedUnit) -> Iterator[str]:
    yield from (_line(title), "")
    if not unit.topics:
        yield "No topics."
        return
    spans = trend(unit.topics[0], unit.years)
    heading = ["", "Topic", "Share", "Trend", "Who writes most on it"]
    rows = [
        [
            str(one.topic),
            one.label,
            percent(one.share),
            sparkline(trend(one, unit.years)),
            "; ".join(who.name for who in one.people[:_FEW]),
        ]
        for one in unit.topics
    ]
    yield from aligned([heading, *rows], [0, 2])
    if spans:
        yield ""
        yield f"A trend is the topic's share in {', '.join(span.label for span in spans)}."


def _scored(one: "RankedExpert | SuggestedReferee") -> str:
    return f"{person(one.person)}, score {one.score:.2f}{', a weak match' * one.weak}"


def experts(found: "Experts") -> Iterator[str]:
    yield from (_line(found.question), "")
    for place, one in enumerate(found.experts, 1):
        yield f"{place}. {_scored(one)}"
        yield from (f"     {paper(summary)}" for summary in one.papers)
    if not found.experts:
        yield "Nobody on this roster has papers close enough to this subject."


def _cautions(sentences: Iterable[str], indent: int) -> Iterator[str]:
    return (f"{' ' * indent}Caution: {_line(sentence)}" for sentence in sentences)


def no_referee_message(found: "Panels", panel: "Panel") -> str:
    if not panel.covered:
        return "No referee: nobody on this roster works on its subject."
    if found.most_each:
        return "No referee: nobody with a related paper has room and is free of conflicts."
    return "No referee: everyone on this roster with a related paper has a conflict."


def panels(found: "Panels") -> Iterator[str]:
    yield f"Checked: the authors and institutions shown, and joint papers since {found.since}."
    yield from _cautions(found.notes, 0)
    for panel in found.submissions:
        yield from ("", _line(f"Submission {panel.id}: {panel.title}"))
        yield f"  Authors: {_line('; '.join(panel.authors)) or 'none'}"
        yield f"  Institutions: {_line('; '.join(panel.institutions)) or 'none'}"
        yield from _cautions(panel.doubts, 2)
        for place, one in enumerate(panel.referees, 1):
            yield f"  {place}. {_scored(one)}"
            yield from (f"       {paper(summary)}" for summary in one.papers[:_FEW])
            yield from _cautions(one.doubts, 7)
        if not panel.referees:
            yield f"  {no_referee_message(found, panel)}"
        yield from left_out(panel.conflicts)


def left_out(conflicts: Iterable["ExcludedReferee"]) -> Iterator[str]:
    """Give each reason once, since one reason can exclude a whole university."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for out in conflicts:
        by_reason[_line(out.reason)].append(person(out.person))
    for reason, people in by_reason.items():
        more = f"; and {len(people) - _FEW:,} more, whom --out lists" if people[_FEW:] else ""
        yield f"  Left out: {'; '.join(people[:_FEW])}{more}. {reason}"


def network_summary(found: "RosterNetwork") -> str:
    whole = found.network
    nodes = "Papers" if found.kind is NetworkKind.PAPERS else "People"
    sentence = (
        f"{nodes}: {len(whole.nodes):,}, of which linked: {len(found.linked.nodes):,}. "
        f"Links: {len(whole.links):,}. Communities: {len(found.communities):,}."
    )
    if whole.left_out:
        sentence += f" Papers with too many authors to make links: {len(whole.left_out):,}."
    if not whole.links and found.kind is not NetworkKind.COAUTHORS:
        sentence += " Citation links need a source that gives each paper's references."
    return sentence


def network(found: "RosterNetwork") -> Iterator[str]:
    yield network_summary(found)
    for one in found.communities[:_MAX_COMMUNITIES]:
        yield from ("", _line(f"{one.number}. {', '.join(one.keyphrases)}"))
        yield f"   {_some([node.label for node in one.members], _MAX_MEMBERS)}"
    if len(found.communities) > _MAX_COMMUNITIES:
        yield from ("", "The smaller communities are in --json and --graphml.")


def hits(found: "SearchResults") -> Iterator[str]:
    if found.people:
        yield "People"
        for one in found.people:
            about = ", ".join(phrase.text for phrase in one.keyphrases[:_FEW])
            yield f"  {person(one.person)}: {_line(about) or 'no papers'}"
    if found.papers:
        yield from ["", "Papers"] if found.people else ["Papers"]
        for each in found.papers:
            yield f"  {paper(each.paper)}"
            yield f"     {_some([who.name for who in each.people], _MAX_MEMBERS)}"
    if not found.people and not found.papers:
        yield "No person or paper has all of these words."
    elif (len(found.people), len(found.papers)) != (found.people_found, found.papers_found):
        total = (
            counted(found.people_found, "person", "people"),
            counted(found.papers_found, "paper"),
        )
        yield from ("", f"In all, {' and '.join(total)} match. Use --page for the others.")
