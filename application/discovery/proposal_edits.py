"""Correct a discovery's proposals: change their details, untick their papers, and merge them."""

from collections.abc import Mapping

from application.discovery.discoveries import web_address
from byline.errors import BylineError
from byline.sources.identifiers import person_id
from models.discovery import edits, proposals
from models.discovery.edits import ID_SCHEMES, ProposalEdit
from models.discovery.proposals import Proposal, Review, Reviewed
from models.rosters.runs import Run
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK

LONGEST_DETAIL = 300


def edit_proposal(
    context: Context,
    run: Run,
    proposal: Proposal,
    typed: Mapping[str, str],
    ticks: Mapping[str, bool],
) -> None:
    """Store the details that differ from the proposal's, and whether each paper is ticked.

    `ticks` is by the papers' keys. A detail or paper that is not given stays as it is.
    """
    before = proposal.details
    changed = {name: text for name, text in typed.items() if text.strip() != before[name]}
    details = {name: _checked(name, text) for name, text in changed.items()}
    unticked = [each for each in proposal.papers if not ticks.get(each.key, each.ticked)]
    ticked = [each.listing for each in proposal.papers if each not in unticked]
    with context.database.writing(ROSTERS_LOCK) as connection:
        earlier = edits.load(connection, run.roster_id).of(proposal.homepage_ids)
        # A paper that this crawl did not find stays unticked, in case a later one finds it again.
        is_ticked = proposals.is_among(ticked)
        absent = (each for each in earlier.unticked if not is_ticked(each))
        papers = tuple(dict.fromkeys([*absent, *(each.listing for each in unticked)]))
        own = dict(earlier.own_details)
        for main in earlier.merged[:1]:
            own[main] = own.get(main, {}) | details
        edit = ProposalEdit(earlier.details | details, papers, earlier.merged, own)
        edits.store(connection, run.roster_id, proposal.homepage_ids, edit, context.database.now())


def _checked(name: str, typed: str) -> str:
    text = " ".join(typed.split())
    if name == "name" and not any(map(str.isalpha, text)):
        raise BylineError("Give the person's name.", field=name)
    if len(text) > LONGEST_DETAIL or not text.isprintable():
        raise BylineError(f"Give plain text of at most {LONGEST_DETAIL} characters.", field=name)
    try:
        if text and name in ID_SCHEMES:
            return person_id(name, text).partition(":")[2]
        return web_address(text) if text and name == "homepage" else text
    except BylineError as error:
        raise BylineError(str(error), field=name) from None


def merge_proposals(context: Context, run: Run, main: Reviewed, other: Reviewed, who: str) -> None:
    """Make one proposal of two. It has the papers of both, and the details of `main` come first."""
    ours, theirs = main.proposal, other.proposal
    if ours.id == theirs.id:
        raise BylineError("Choose two different proposals to merge.")
    for scheme in ID_SCHEMES:
        if len({ours.details[scheme], theirs.details[scheme]} - {""}) > 1:
            raise BylineError(
                f"These proposals have different identifiers, {ours.details[scheme]} and "
                f"{theirs.details[scheme]}. If they are one person, remove the wrong one first."
            )
    ids, now = (*ours.homepage_ids, *theirs.homepage_ids), context.database.now()
    with context.database.writing(ROSTERS_LOCK) as connection:
        stored = edits.load(connection, run.roster_id)
        first, second = stored.of(ours.homepage_ids), stored.of(theirs.homepage_ids)
        lacking = {name: text for name, text in second.details.items() if not ours.details[name]}
        merged = tuple(dict.fromkeys((*ids, *first.merged, *second.merged)))
        own = first.own_details or {ours.id: first.details}
        own = own | (second.own_details or {theirs.id: second.details})
        unticked = (*first.unticked, *second.unticked)
        edit = ProposalEdit(first.details | lacking, unticked, merged, own)
        edits.store(connection, run.roster_id, merged, edit, now)
        # One of two proposals is often rejected only for being the second.
        review = Review.ACCEPTED if other.review is Review.ACCEPTED else main.review
        proposals.set_review(connection, run, [ours, theirs], review, who, now)


def separate_proposal(context: Context, run: Run, proposal: Proposal) -> None:
    """Undo the merges of a proposal. What was typed since the merge stays with its main part."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        edit = edits.load(connection, run.roster_id).of(proposal.homepage_ids)
        if not edit.merged:
            raise BylineError(f"{proposal.name} was not merged with another proposal.")
        now = context.database.now()
        for page in {*edit.merged, *proposal.homepage_ids}:
            own = ProposalEdit(edit.own_details.get(page, {}), edit.unticked)
            edits.store(connection, run.roster_id, [page], own, now)
