"""Crawl a department's site for its people, and review what was found."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from byline.errors import BylineError
from interfaces.cli.options import Json

if TYPE_CHECKING:
    from models.rosters.runs import Run
    from workers.context import Context

commands = typer.Typer()
review_commands = typer.Typer(help="Review what `byline discover` found.", no_args_is_help=True)
commands.add_typer(review_commands, name="discovery")

Out = Annotated[
    Path | None, Option(metavar="DIR", help="Write roster.csv, the lists and the evidence here.")
]
DiscoveryOption = Annotated[
    str | None,
    Option("--run", metavar="RUN", help="A discovery's number or address; by default the latest."),
]
People = Annotated[
    list[str] | None, Argument(metavar="PERSON...", help='A name, a key, or "row 12".')
]
Person = Annotated[str, Argument(metavar="PERSON", help='A name, a key, or "row 12".')]
Rest = Annotated[bool, Option("--rest", help="Everyone who has not been reviewed.")]


@commands.command()
def discover(
    url: Annotated[str, Argument(metavar="URL", help="A department's page, or its list of staff.")],
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    allow: Annotated[
        list[str] | None,
        Option(metavar="SITE...", help="Further sites to crawl: a host, or host/folder."),
    ] = None,
    budget: Annotated[int, Option(metavar="N", help="The most pages and PDFs to fetch.")] = 1000,
    contact: Annotated[
        bool, Option("--contact", help="Also keep e-mail addresses, phone and fax numbers.")
    ] = False,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="A classifier from `byline discovery learn`.")
    ] = None,
    refresh: Annotated[
        bool, Option("--refresh", help="Start a new crawl instead of continuing the last.")
    ] = False,
    out: Out = None,
    json: Json = False,
) -> None:
    """Find a department's people and their papers on its site, and propose them as a roster."""
    from application.discovery import discoveries
    from interfaces.cli.inputs import read_file
    from interfaces.cli.output import run_to_the_end
    from interfaces.reports.files.discovered_roster import check_folder
    from workers.context import Context

    if more and not allow:
        raise BylineError("Give one address to start at. Name further sites after --allow.")
    options = discoveries.crawl_options(
        url, [*(allow or ()), *(more or ())], budget, contact=contact
    )
    if out:
        check_folder(out.expanduser())
    context = Context.open()
    run = discoveries.start_discovery(
        context, options, read_file(model) if model else None, refresh=refresh
    )
    # One worker keeps up with a host that is asked once a second.
    _show_proposals(context, run_to_the_end(context, run, 1), out, json)


def _open(which: str | None) -> tuple["Context", "Run"]:
    from application.discovery.discoveries import find_discovery
    from workers.context import Context

    context = Context.open()
    return context, find_discovery(context, which)


def _show_proposals(
    context: "Context", run: "Run", out: Path | None, json: bool, accepted: bool = False
) -> None:
    """Show the proposals, and write them to `out`. The exit status is 1 if there are none."""
    from application.discovery import discoveries
    from interfaces.cli.console import say, show, show_bytes
    from interfaces.reports.files.discovered_roster import (
        EVIDENCE,
        roster_files,
        write_files,
    )
    from interfaces.reports.terminal import discovery

    crawl = discoveries.crawl_status(context, run)
    people = discoveries.list_proposals(context, run)
    evidence = discovery.as_json(context, run, people) if json or out else b""
    if json:
        show_bytes([evidence])
    else:
        show(discovery.lines(run, crawl, people))
    for remark in discovery.remarks(run, crawl, discoveries.nameless_homepages(context, run)):
        say(remark)
    if not people:
        raise typer.Exit(1)
    if out:
        files = roster_files(people, accepted_only=accepted) | {EVIDENCE: evidence}
        write_files(out.expanduser(), files)
        advice = "" if accepted else " Review it first: these are proposals."
        say(f"Wrote {out / discoveries.ROSTER_FILE}, for `byline evaluate`.{advice}")
    elif not json:
        say("Review them with `byline discovery`. With --out DIR, they are written as a roster.")


@review_commands.command()
def show(
    person: Annotated[str | None, Argument(help="Show the evidence for this person.")] = None,
    run: DiscoveryOption = None,
    accepted: Annotated[
        bool, Option("--accepted", help="With --out, write only those who were accepted.")
    ] = False,
    out: Out = None,
    json: Json = False,
) -> None:
    """List the proposals, or write them as a roster. Those who were rejected are not written."""
    from application.discovery import discoveries
    from interfaces.cli import console
    from interfaces.reports.terminal import discovery

    context, found = _open(run)
    if person is None:
        _show_proposals(context, found, out, json, accepted)
        return
    if out:
        raise BylineError("--out writes the whole roster. Leave out the person's name.")
    one = discoveries.find_proposal(context, found, person)
    if json:
        console.show_bytes([discovery.as_json(context, found, [one])])
    else:
        console.show(discovery.person_lines(one, discoveries.references_of(context, one.proposal)))


@review_commands.command()
def accept(people: People = None, rest: Rest = False, run: DiscoveryOption = None) -> None:
    """Accept people as members. A review holds for later crawls of the same address too."""
    _set_review("accepted", people or [], rest, run)


@review_commands.command()
def reject(people: People = None, rest: Rest = False, run: DiscoveryOption = None) -> None:
    """Keep people off the roster. Accepting them later takes it back."""
    _set_review("rejected", people or [], rest, run)


def _set_review(review: str, named: list[str], rest: bool, which: str | None) -> None:
    import getpass

    from application.discovery import discoveries
    from interfaces.cli import console
    from models.discovery.proposals import Review

    if not named and not rest:
        raise BylineError("Name the people, or give --rest for all who have not been reviewed.")
    context, run = _open(which)
    chosen = discoveries.select_proposals(context, run, named, rest=rest)
    discoveries.review_proposals(context, run, chosen, Review(review), getpass.getuser())
    console.show([f"{e.name} is {review}." for e in chosen] or ["Nobody is left."])


@review_commands.command()
def edit(
    person: Person,
    name: Annotated[str | None, Option(metavar="TEXT", help="Their name.")] = None,
    institution: Annotated[str | None, Option(metavar="TEXT", help="Their institution.")] = None,
    department: Annotated[str | None, Option(metavar="TEXT", help="Their department.")] = None,
    homepage: Annotated[str | None, Option(metavar="URL", help="Their homepage.")] = None,
    ids: Annotated[
        list[str] | None,
        Option("--id", metavar="SCHEME=ID", help="For orcid, openalex, scholar, scopus or dblp."),
    ] = None,
    untick: Annotated[
        list[int] | None, Option(metavar="N", help="Leave out this paper of `discovery show`.")
    ] = None,
    tick: Annotated[list[int] | None, Option(metavar="N", help="Count this paper again.")] = None,
    run: DiscoveryOption = None,
) -> None:
    """Correct a proposal. An empty value removes a detail. Edits hold for later crawls too."""
    from application.discovery import discoveries, proposal_edits
    from models.discovery.edits import ID_SCHEMES

    given = {"name": name, "institution": institution, "department": department}
    typed = {
        key: text for key, text in (given | {"homepage": homepage}).items() if text is not None
    }
    for pair in ids or ():
        scheme, equals, value = pair.partition("=")
        if not equals or scheme not in ID_SCHEMES:
            raise BylineError(f"--id takes SCHEME=ID, with one of {', '.join(ID_SCHEMES)}.")
        typed[scheme] = value
    ticks = dict.fromkeys(untick or (), False) | dict.fromkeys(tick or (), True)
    if not (typed or ticks):
        raise BylineError("Say what to change. `byline discovery edit --help` lists the options.")
    context, found = _open(run)
    proposal = discoveries.find_proposal(context, found, person).proposal
    keys = {number: paper.key for number, paper in enumerate(proposal.papers, 1)}
    if unknown := ticks.keys() - keys.keys():
        raise BylineError(f"{proposal.name} has no paper {min(unknown)}. They have {len(keys)}.")
    by_key = {keys[number]: ticked for number, ticked in ticks.items()}
    proposal_edits.edit_proposal(context, found, proposal, typed, by_key)
    show(proposal.key, str(found.id))


@review_commands.command()
def merge(
    person: Person,
    other: Annotated[str, Argument(metavar="OTHER", help="The same person's other proposal.")],
    run: DiscoveryOption = None,
) -> None:
    """Make one proposal of two, with the first one's details and the papers of both."""
    import getpass

    from application.discovery import discoveries, proposal_edits

    context, found = _open(run)
    main, second = (discoveries.find_proposal(context, found, text) for text in (person, other))
    proposal_edits.merge_proposals(context, found, main, second, getpass.getuser())
    show(main.proposal.key, str(found.id))


@review_commands.command()
def separate(person: Person, run: DiscoveryOption = None) -> None:
    """Undo the merging of proposals."""
    from application.discovery import discoveries, proposal_edits

    context, found = _open(run)
    proposal = discoveries.find_proposal(context, found, person).proposal
    proposal_edits.separate_proposal(context, found, proposal)
    show(proposal.key, str(found.id))


@review_commands.command()
def learn(
    file: Annotated[Path, Argument(metavar="FILE", help="Where to write the classifier.")],
    run: DiscoveryOption = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Adapt the homepage classifier to a crawl's own pages, by co-training. It needs no labels."""
    from application.discovery import discoveries
    from interfaces.cli.console import say
    from interfaces.reports.files.safe_writing import replacing

    model, pages = discoveries.train_classifier(*_open(run))
    with replacing(file, force=force) as draft:
        draft.write_bytes(model.to_bytes())
    say(f"Co-trained on {pages:,} pages. Use it with `byline discover URL --model {file}`.")


@review_commands.command()
def erase(
    person: Person,
    run: DiscoveryOption = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a proposed person from every crawl. For a member of a roster, use `person erase`."""
    from application.discovery import discovered_people, discoveries
    from interfaces.cli import console
    from interfaces.reports.terminal.text import printable

    context, found = _open(run)
    proposal = discoveries.find_proposal(context, found, person).proposal
    if not yes:
        typer.confirm(f"Erase {printable(proposal.name)} from every crawl?", abort=True, err=True)
    discovered_people.erase_proposed(context, proposal)
    console.show([f"Erased {proposal.name}. Remove them from any files that were written."])


@review_commands.command()
def forget(
    run: Annotated[str, Argument(metavar="RUN", help="A discovery's number or address.")],
) -> None:
    """Delete all that the crawls of an address found, with its reviews."""
    from application.discovery import discoveries
    from interfaces.cli import console

    context, found = _open(run)
    url = discoveries.crawl_status(context, found).options.url
    discoveries.delete_discoveries(context, found)
    console.show([f"The discoveries of {url} are deleted."])
