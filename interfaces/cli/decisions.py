"""Review what is in doubt, and record decisions on it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from interfaces.cli.options import InRun, Json, Person, WhichRun, with_groups
from interfaces.cli.runs import open_run
from interfaces.cli.submissions import selection_lines

if TYPE_CHECKING:
    from application.decisions.effects import Effect
    from models.rosters.decisions import Signature
    from models.rosters.runs import Run
    from workers.context import Context

Who = Annotated[str | None, typer.Option("--who", help="By default your login name.")]


def signature_of(who: str | None, why: str = "") -> "Signature":
    from application.accounts import login_name
    from models.rosters.decisions import Signature

    return Signature(who or login_name(), why)


@dataclass(frozen=True)
class SignatureOptions:
    why: Annotated[
        str, typer.Option("--why", help="The reason, for the log. Co-authors never see it.")
    ]
    who: Who = None
    run: InRun = None


def _decide(person: str, signing: SignatureOptions, kind: str, **fields: Any) -> None:
    """Make a decision, and print its effect. `fields` are those of a `DecisionRequest`."""
    from application.decisions.decide import decide
    from application.runs import find_member
    from application.submissions.actions import selection_of
    from interfaces.cli.console import show
    from models.rosters.appeals import DecisionRequest
    from models.rosters.decisions import DecisionKind

    context, run = open_run(signing.run)
    researcher_id = find_member(context, run, person)
    request = DecisionRequest(DecisionKind(kind), **fields)
    effect = decide(context, run, researcher_id, request, signature_of(signing.who, signing.why))
    if request.kind in {DecisionKind.CHOOSE, DecisionKind.SAME}:
        _show_once_gathered(context, run, researcher_id, effect)
    elif request.kind in {DecisionKind.LOCK, DecisionKind.BAR}:
        show([str(effect.decision), *selection_lines(selection_of(context, run), "rulings")])
    else:
        show_effect(effect)


def _show_once_gathered(
    context: "Context", run: "Run", researcher_id: int, effect: "Effect"
) -> None:
    """Wait for a run that a new profile has reopened, and then print the decision's effect."""
    from application.results import report_of
    from application.runs import run_status
    from interfaces.cli.console import say
    from interfaces.cli.output import wait_for
    from models.rosters.runs import RunState

    if run.state is not RunState.DONE:
        print(effect.decision)
        say(f"Run {run.id} is {run.state}. It gathers any new papers as it goes on.")
        return
    if (run := run_status(context, run).run).state is not RunState.DONE:
        run = wait_for(context, run)
    (after,) = report_of(context, run, researcher_ids=[researcher_id]).people()
    changes = [replace(each, after=after) for each in effect.changes if each.run.id == run.id]
    show_effect(replace(effect, changes=changes))


def show_effect(effect: "Effect") -> None:
    from interfaces.cli.console import show
    from interfaces.reports.terminal.decisions import effect_lines

    show(effect_lines(effect))


commands = typer.Typer()
decide_commands = typer.Typer(
    help="Record a decision, with who and why; list or undo decisions.", no_args_is_help=True
)
commands.add_typer(decide_commands, name="decide")

Paper = Annotated[
    str, typer.Argument(metavar="PAPER", help="Its key, its DOI or words of its title.")
]
PaperOrCluster = Annotated[
    str,
    typer.Argument(
        metavar="PAPER",
        help="A paper's key, DOI or words of its title, or a cluster's key from `byline review`.",
    ),
]
Held = Annotated[
    str, typer.Argument(metavar="[LIST]", help="Its source or file, if several are held.")
]


@commands.command()
@with_groups
def review(
    which: WhichRun,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to show.")] = 20,
    json: Json = False,
) -> None:
    """List what needs a decision, in order of its effect on a result."""
    from application.decisions.review import count_questions, identity_doubts, review_queue
    from interfaces.cli.console import show, show_bytes
    from interfaces.reports.terminal import decisions

    context, run = open_run(which.name)
    queue, doubts = review_queue(context, run, limit), identity_doubts(context, run)
    total = sum(count_questions(context, run).values())
    if json:
        show_bytes([decisions.queue_as_json([question for _, question in queue.questions], total)])
    else:
        show(decisions.doubt_lines(doubts))
        if total or not doubts:
            show(decisions.queue_lines(queue, total))


@decide_commands.command()
@with_groups
def confirm(person: Person, paper: PaperOrCluster, signing: SignatureOptions) -> None:
    """The paper or cluster is this person's. A paper then counts even if its source drops it."""
    _decide(person, signing, "confirm", paper=paper)


@decide_commands.command()
@with_groups
def reject(person: Person, paper: PaperOrCluster, signing: SignatureOptions) -> None:
    """The paper or cluster is not this person's. Of a paper listed twice, a key names one row."""
    _decide(person, signing, "reject", paper=paper)


@decide_commands.command()
@with_groups
def add(
    person: Person,
    title: Annotated[str, typer.Argument(help="The paper's title.")],
    signing: SignatureOptions,
    authors: Annotated[str, typer.Option(help='"Ada Bruni; Carlo Dalla", with "..." if cut.')] = "",
    year: Annotated[int | None, typer.Option(min=1000, max=3000)] = None,
    citations: Annotated[int | None, typer.Option(min=0, help="Unknown if left out.")] = None,
    doi: str | None = None,
    venue: str | None = None,
    kind: Annotated[str, typer.Option("--type", help="Such as article or chapter.")] = "unknown",
) -> None:
    """Add a paper that no source lists for this person."""
    from application.decisions.decide import parse_paper

    paper = parse_paper(title, authors, year, citations, doi, venue, kind)
    _decide(person, signing, "add", added=paper)


@decide_commands.command()
@with_groups
def authors(
    person: Person,
    paper: Paper,
    count: int,
    signing: SignatureOptions,
    sure: Annotated[bool, typer.Option("--sure", help="Even if the sources name more.")] = False,
) -> None:
    """Set a paper's number of authors, for everyone who has it."""
    from application.decisions.wording import NeedsConfirmation

    try:
        _decide(person, signing, "count", paper=paper, authors=count, sure=sure)
    except NeedsConfirmation as doubt:
        raise NeedsConfirmation(f"{doubt} If you have checked it, add --sure.") from None


@decide_commands.command()
@with_groups
def citations(person: Person, paper: Paper, count: int, signing: SignatureOptions) -> None:
    """Set a paper's number of citations for this person, in place of its source's."""
    _decide(person, signing, "citations", paper=paper, citations=count)


@decide_commands.command()
@with_groups
def admit(person: Person, paper: Paper, signing: SignatureOptions) -> None:
    """The paper came out in time for the run's exercise, in a journal that it admits."""
    _decide(person, signing, "admit", paper=paper)


@decide_commands.command()
@with_groups
def exclude(person: Person, paper: Paper, signing: SignatureOptions) -> None:
    """The paper does not count in the run's exercise, for any of its authors."""
    _decide(person, signing, "exclude", paper=paper)


@decide_commands.command()
@with_groups
def lock(person: Person, paper: Paper, signing: SignatureOptions) -> None:
    """The paper must be submitted for this person, in the exercise that was last selected."""
    _decide(person, signing, "lock", paper=paper)


@decide_commands.command()
@with_groups
def bar(person: Person, paper: Paper, signing: SignatureOptions) -> None:
    """The paper must not be submitted for this person, in the exercise that was last selected."""
    _decide(person, signing, "bar", paper=paper)


@decide_commands.command()
@with_groups
def year(person: Person, paper: Paper, year: int, signing: SignatureOptions) -> None:
    """Set a paper's year, for everyone who has it."""
    _decide(person, signing, "year", paper=paper, year=year)


@decide_commands.command("type")
@with_groups
def type_(
    person: Person,
    paper: Paper,
    kind: Annotated[str, typer.Argument(metavar="TYPE", help="Such as article or chapter.")],
    signing: SignatureOptions,
) -> None:
    """Set a paper's type, for everyone who has it."""
    from application.methods import parse_kind

    _decide(person, signing, "type", paper=paper, type=parse_kind(kind))


@decide_commands.command()
@with_groups
def merge(
    person: Person,
    papers: Annotated[list[str], typer.Argument(help="Two or more; or one that is listed twice.")],
    signing: SignatureOptions,
) -> None:
    """Count several papers as one work."""
    _decide(person, signing, "merge", paper=papers[0], more=tuple(papers[1:]))


@decide_commands.command()
@with_groups
def split(
    person: Person,
    paper: Paper,
    signing: SignatureOptions,
    listings: Annotated[
        list[str] | None, typer.Argument(help="Leave out to see their keys.")
    ] = None,
) -> None:
    """Make some of a work's listings a work of their own."""
    _decide(person, signing, "split", paper=paper, listings=tuple(listings or ()))


@decide_commands.command()
@with_groups
def choose(
    person: Person,
    profile: Annotated[str, typer.Argument(help="Such as openalex:A5023888391.")],
    signing: SignatureOptions,
) -> None:
    """This profile is the person. Its papers are gathered, and nobody else's."""
    _decide(person, signing, "choose", profile=profile)


@decide_commands.command()
@with_groups
def same(
    person: Person,
    signing: SignatureOptions,
    former: Annotated[
        str | None, typer.Argument(help="Who they were. Leave out if Byline named one person.")
    ] = None,
) -> None:
    """The person is someone who was on the roster before, as under another surname."""
    _decide(person, signing, "same", former=former or "")


@decide_commands.command()
@with_groups
def accept(person: Person, signing: SignatureOptions, held: Held = "") -> None:
    """Count a held list: one that changed suddenly, or a file that seemed someone else's."""
    _decide(person, signing, "accept", held=held)


@decide_commands.command()
@with_groups
def refuse(person: Person, signing: SignatureOptions, held: Held = "") -> None:
    """Do not count a held list, and do not ask about it again."""
    _decide(person, signing, "refuse", held=held)


@decide_commands.command()
@with_groups
def undo(
    number: Annotated[int, typer.Argument(min=1, max=10**15)], signing: SignatureOptions
) -> None:
    """Undo a decision. It stays in the log."""
    from application.decisions import decide
    from workers.context import Context

    show_effect(decide.undo(Context.open(), number, signature_of(signing.who, signing.why)))


@decide_commands.command()
def log(
    words: Annotated[
        list[str] | None, typer.Argument(help="Only those with these words, such as a name.")
    ] = None,
) -> None:
    """List every decision, the undone ones too."""
    from application.decisions.log import decision_log
    from interfaces.cli.console import show
    from interfaces.reports.terminal.decisions import log_lines
    from workers.context import Context

    show(log_lines(decision_log(Context.open(), " ".join(words or ())).entries[::-1]))
