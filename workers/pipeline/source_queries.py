"""Choose the queries whose answers make up a member's record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from byline.names.folding import fold
from byline.records import HOMEPAGE_SOURCE, Listing, Member, PublicationList
from byline.results.lists import SOURCES_WITHOUT_CITATIONS
from byline.results.method import FILES, HOMEPAGES, LICENSED_SERVICES, SERVICES, Method
from byline.sources.identifiers import web_url
from models.db.serialization import hashed
from models.papers.queries import QUERY_KINDS, Query, QueryKind, id_scheme
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from models.rosters.decisions import Decision, DecisionKind
from models.rosters.runs import Enrolment
from models.settings import Settings

_FREE_SERVICES = [source for source in SERVICES if source not in LICENSED_SERVICES]
_MOST_KNOWN_PAPERS = 50
_STAGES = {
    QueryKind.WORK: Stage.LOOKUP,
    QueryKind.TITLE: Stage.LOOKUP,
    QueryKind.DOI: Stage.BATCH,
    QueryKind.CITING: Stage.BATCH,
}


def queries_of(
    enrolment: Enrolment, method: Method, decided: Iterable[Decision], *proposed: str
) -> list[Query]:
    """By default, use the row's own identifiers and files, or OpenAlex if it has neither.

    A list from a homepage is too little by itself, so it does not take the place of OpenAlex.
    A chosen or `proposed` profile adds its source, unless the method names the sources.
    """
    if enrolment.problem:
        return []
    chosen = [*_chosen_ids(decided), *proposed]
    member = _with_ids(enrolment.member, chosen)
    if method.sources:
        files = enrolment.files if FILES in method.sources else ()
        services: Sequence[str] = [source for source in method.sources if source != FILES]
    else:
        files, services = enrolment.files, _own_services(member, enrolment)
        schemes = (each.partition(":")[0] for each in chosen)
        added = ("openalex" if scheme == "orcid" else scheme for scheme in schemes)
        services = list(dict.fromkeys([*services, *(s for s in added if s in _FREE_SERVICES)]))
    # A profile that staff have chosen needs no further evidence.
    known = () if any(each.startswith("orcid:") for each in chosen) else enrolment.known_papers
    queries = [person_query(source, member, known) for source in services]
    queries += [query for source in services for query in further_queries(source, member)]
    return [*enrolment.export_lists, *files, *filter(None, queries)]


def known_papers_in(lists: Iterable[PublicationList]) -> tuple[Listing, ...]:
    """Return an even sample of the papers that were read from a homepage."""
    papers = [one for each in lists if each.source == HOMEPAGE_SOURCE for one in each.listings]
    papers.sort(key=lambda one: (one.year or 0, one.title))
    sample = papers[:: 1 + len(papers) // (_MOST_KNOWN_PAPERS + 1)]
    return tuple(replace(one, urls=(), abstract=None) for one in sample)


def further_queries(source: str, member: Member) -> list[Query]:
    """Return a query for each id after the first, as a source can split one person's profile."""
    kinds = QUERY_KINDS.get(source, ())
    for scheme, kind in ((id_scheme(source), QueryKind.PERSON), ("orcid", QueryKind.ORCID)):
        own = [each.partition(":")[2] for each in member.ids if each.startswith(f"{scheme}:")]
        if own and kind in kinds:
            return [Query(source, kind, value) for value in own[1:]]
    return []


def _own_services(member: Member, enrolment: Enrolment) -> list[str]:
    """Use a source without citation counts only as a last resort, since it widens the ranges."""
    own = [source for source in _FREE_SERVICES if source != "orcid" and member.identifier(source)]
    counting = [source for source in own if source not in SOURCES_WITHOUT_CITATIONS]
    if enrolment.known_papers and all(each.source == HOMEPAGE_SOURCE for each in enrolment.files):
        return counting or ["openalex"]
    if counting or enrolment.files:
        return counting
    return own if own and not member.identifier("orcid") else ["openalex"]


def with_chosen_ids(member: Member, decided: Iterable[Decision]) -> Member:
    """Replace the roster's identifiers with those of the profiles that someone has chosen."""
    return _with_ids(member, _chosen_ids(decided))


def _chosen_ids(decided: Iterable[Decision]) -> Iterable[str]:
    return filter(None, (d.detail.identifier for d in decided if d.kind is DecisionKind.CHOOSE))


def _with_ids(member: Member, identifiers: Iterable[str]) -> Member:
    for chosen in identifiers:
        scheme = chosen.partition(":")[0]
        others = [each for each in member.ids if not each.startswith(f"{scheme}:")]
        member = replace(member, ids=(chosen, *others))
    return member


def person_query(
    source: str, member: Member, known_papers: tuple[Listing, ...] = ()
) -> Query | None:
    """Return the most reliable query by which this source can find the member, if there is one."""
    if source == HOMEPAGES:
        return _homepage_query(member)
    kinds = QUERY_KINDS[source]
    if QueryKind.PERSON in kinds and (own := member.identifier(id_scheme(source))):
        return Query(source, QueryKind.PERSON, own, _with_orcid(source, member))
    # With papers to go by, the spider tries the ORCID first, and the name if OpenAlex lacks that.
    known = known_papers if source == "openalex" and member.name else ()
    if not known and QueryKind.ORCID in kinds and (orcid := member.identifier("orcid")):
        return Query(source, QueryKind.ORCID, orcid)
    if QueryKind.NAME in kinds and member.name:
        person = Member(
            member.name,
            ids=member.ids,
            parsed_name=member.parsed_name,
            other_names=member.other_names,
            affiliation=member.affiliation,
            department=member.department,
            has_namesake=member.has_namesake,
        )
        parts = (
            member.name,
            member.affiliation,
            member.department,
            *member.other_names,
            *member.ids,
            "namesake" * member.has_namesake,
            str(hashed([each.title for each in known])) if known else None,
        )
        value = " | ".join(fold(part) for part in parts if part)
        return Query(source, QueryKind.NAME, value, person, known_papers=known)
    return None


def _with_orcid(source: str, member: Member) -> Member | None:
    """Return the person's name and ORCID, which serve if OpenAlex has merged their id away."""
    if source != "openalex" or not (orcid := member.identifier("orcid")):
        return None
    ids = (f"orcid:{orcid}",)
    return Member(member.name, None, ids, (), member.parsed_name, member.other_names)


def _homepage_query(member: Member) -> Query | None:
    """The name is part of the query, because colleagues can share a page, such as their group's."""
    if not (member.name and (url := web_url(member.homepage))):
        return None
    try:
        host_of(url)
    except ValueError:
        return None
    person = Member(member.name, homepage=url)
    return Query("homepage", QueryKind.PERSON, f"{url} | {fold(member.name)}", person)


def query_task(query: Query, settings: Settings, urgency: int = 0) -> NewTask:
    """Return the crawler's task for a query. All runs that need the answer share that task."""
    homepage = query.person and query.person.homepage
    host = host_of(homepage or settings.origin(query.source))
    stage = _STAGES.get(query.ask, Stage.LIST)
    return NewTask(query.id, stage, query, host, query.source, urgency)
