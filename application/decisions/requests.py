"""Turn a correction into its decision, or into words while it waits for one."""

from application.decisions.decide import MemberDecider, listings_of
from application.decisions.effects import Effect
from application.decisions.facts import has_authors, has_type, has_year, in_place_of
from application.decisions.rescore import regather
from byline.errors import BylineError
from byline.results.assessment import CountedPaper
from byline.results.report import PersonResult
from byline.sources.identifiers import guess_person_id
from models.rosters import decisions, run_history
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind, Signature
from models.rosters.runs import Run
from workers.context import Context

_NOT_A_CORRECTION = "This form cannot say that two people are one. The office decides that."


def standing_run(context: Context, roster_id: int, researcher_id: int) -> Run | None:
    """The run whose result for this person a decision changes."""
    with context.database.reading() as connection:
        return next(iter(run_history.runs_that_scored(connection, roster_id, researcher_id)), None)


def current_record(context: Context, roster_id: int, researcher_id: int) -> tuple[Run, int] | None:
    """The run with this person's newest result, and their id there, which a decision can change."""
    with context.database.reading() as connection:
        ids = decisions.all_ids_of(connection, researcher_id)
    found = [(run, each) for each in ids if (run := standing_run(context, roster_id, each))]
    return max(found, key=lambda pair: (pair[0].id, pair[1] == researcher_id), default=None)


def check_is_standing(context: Context, run: Run, researcher_id: int) -> None:
    standing, _ = current_record(context, run.roster_id, researcher_id) or (None, None)
    if standing and standing.id > run.id:
        raise BylineError(f"Run {standing.id} has a newer result for this person. Decide there.")


def carry_out(
    context: Context, run: Run, researcher_id: int, asked: DecisionRequest, signed: Signature
) -> Effect:
    check_is_standing(context, run, researcher_id)
    effect = _decide(MemberDecider(context, run, researcher_id, signed), asked)
    if asked.kind is DecisionKind.CHOOSE:
        regather(context, run.roster_id, researcher_id)
    return effect


def _decide(hearing: MemberDecider, asked: DecisionRequest) -> Effect:
    match asked.kind:
        case DecisionKind.CONFIRM:
            return hearing.confirm(asked.paper)
        case DecisionKind.REJECT:
            return hearing.reject(asked.paper)
        case DecisionKind.COUNT:
            return hearing.set_authors(asked.paper, asked.authors)
        case DecisionKind.YEAR:
            return hearing.set_year(asked.paper, asked.year)
        case DecisionKind.TYPE:
            return hearing.set_type(asked.paper, asked.type)
        case DecisionKind.MERGE:
            return hearing.merge([asked.paper, asked.other] if asked.other else [asked.paper])
        case DecisionKind.SPLIT:
            return hearing.split(asked.paper, asked.listings)
        case DecisionKind.CHOOSE:
            return hearing.choose(asked.profile)
        case DecisionKind.ADD if asked.added:
            return hearing.add(asked.added)
        case DecisionKind.ACCEPT:
            return hearing.accept()
        case DecisionKind.SAME:
            raise BylineError(_NOT_A_CORRECTION)
    raise BylineError("A paper that is added needs its title.")


def in_words(context: Context, person: PersonResult, asked: DecisionRequest) -> str:
    """Refuses what could not be carried out, and any paper that is not on this person's list."""
    if asked.kind is DecisionKind.SAME:
        raise BylineError(_NOT_A_CORRECTION)
    if asked.kind is DecisionKind.CHOOSE:
        if profile := guess_person_id(asked.profile):
            return f"My profile is {profile}"
        raise BylineError("That is not a profile. Paste its address, or an ORCID.")
    if asked.kind is DecisionKind.ACCEPT:
        if person.assessment.held:
            return "The list of my papers that is held for review should be used"
        raise BylineError("No list is held for review.")
    if asked.kind is DecisionKind.ADD:
        return _addition(asked)
    item = _own(person, asked.paper)
    return f"“{item.title}” {_said_of(context, person, item, asked)}{in_place_of(item, asked.kind)}"


def _own(person: PersonResult, key: str) -> CountedPaper:
    if item := next((item for item in person.items if item.work_key == key), None):
        return item
    raise BylineError("That paper is not on this list. Reload the page.")


def _addition(asked: DecisionRequest) -> str:
    if not (paper := asked.added) or not paper.title.strip():
        raise BylineError("A paper that is added needs its title.")
    names = [*map(str, paper.authors.people), *paper.authors.groups, *["…"] * paper.authors.cut]
    cited = "" if paper.citations is None else f"{paper.citations:,} citations"
    facts = (", ".join(names), paper.venue, paper.year, paper.kind, paper.doi, cited)
    return f"“{paper.title}” is missing ({'; '.join(map(str, filter(None, facts)))})"


def _said_of(
    context: Context, person: PersonResult, item: CountedPaper, asked: DecisionRequest
) -> str:
    if asked.kind is DecisionKind.COUNT:
        return has_authors(asked.authors)
    if asked.kind is DecisionKind.YEAR:
        return has_year(asked.year)
    if asked.kind is DecisionKind.TYPE:
        return has_type(asked.type)
    if asked.kind is DecisionKind.MERGE:
        if asked.other and asked.other != asked.paper:
            return f"is the same work as “{_own(person, asked.other).title}”"
        if len(item.counts) < 2:
            raise BylineError("That paper is listed only once. Choose the other paper too.")
        return "is listed more than once, and is one work"
    if asked.kind is DecisionKind.SPLIT:
        with context.database.reading() as connection:
            held = listings_of(connection, item.work_key)
        if not set() < set(asked.listings) < held.keys():
            raise BylineError("Tick some of the listings, and not all of them.")
        apart = (f"“{held[key].title}” ({held[key].source})" for key in sorted(set(asked.listings)))
        return f"is another work than {' and '.join(apart)}"
    return "is mine" if asked.kind is DecisionKind.CONFIRM else "is not mine"
