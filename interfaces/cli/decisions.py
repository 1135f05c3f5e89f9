"""Review what is in doubt, and record decisions on it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.options import InRun, Json, Person, WhichRun, with_groups
from interfaces.cli.runs import open_run

if TYPE_CHECKING:
    from application.decisions.decide import MemberDecider
    from application.decisions.effects import Effect
    from models.rosters.decisions import Signature

Who = Annotated[str | None, typer.Option("--who", help="By default your login name.")]


def signed(who: str | None, why: str = "") -> "Signature":
    from models.accounts.staff import login_name
    from models.rosters.decisions import Signature

    return Signature(who or login_name(), why.strip())


@dataclass(frozen=True)
class SignatureOptions:
    why: Annotated[
        str, typer.Option("--why", help="The reason, for the log. Co-authors never see it.")
    ]
    who: Who = None
    run: InRun = None

    def hearing(self, person: str) -> "MemberDecider":
        from application.decisions.decide import MemberDecider
        from application.runs import find_member

        context, run = open_run(self.run)
        return MemberDecider(
            context, run, find_member(context, run, person), signed(self.who, self.why)
        )


def show_effect(effect: "Effect") -> None:
    from interfaces.cli.console import show
    from interfaces.reports.terminal.decisions import effect_lines

    show(effect_lines(effect))


if TYPE_CHECKING:
    from application.decisions.decide import MemberDecider
    from application.decisions.effects import Effect

commands = typer.Typer()
decide_commands = typer.Typer(
    help="Record a decision, with who and why; list or undo decisions.", no_args_is_help=True
)
commands.add_typer(decide_commands, name="decide")

Paper = Annotated[
    str, typer.Argument(metavar="PAPER", help="Its key, its DOI or words of its title.")
]


@commands.command()
@with_groups
def review(
    which: WhichRun,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to show.")] = 20,
    json: Json = False,
) -> None:
    """List what needs a decision, in order of its effect on a result."""
    from interfaces.cli.console import show, show_bytes
    from interfaces.reports.terminal import decisions
    from models.results import review
    from models.rosters import researchers

    context, found = open_run(which.name)
    with context.database.reading() as connection:
        queue = review.queue(connection, found.id, limit=limit)
        profiles = review.profiles(connection, found.id, queue)
        total = review.length(connection, found.id)
        doubts = researchers.open_doubts(connection, found.roster_id)
    if json:
        show_bytes([decisions.queue_as_json([question for _, question in queue], total)])
    else:
        show(decisions.doubt_lines(doubts))
        if total or not doubts:
            show(decisions.queue_lines(queue, profiles, total))


@decide_commands.command()
@with_groups
def confirm(person: Person, paper: Paper, signing: SignatureOptions) -> None:
    """The paper is this person's, and counts even if its source drops it."""
    show_effect(signing.hearing(person).confirm(paper))


@decide_commands.command()
@with_groups
def reject(person: Person, paper: Paper, signing: SignatureOptions) -> None:
    """The paper is not this person's."""
    show_effect(signing.hearing(person).reject(paper))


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
    from application.methods import typed_paper

    show_effect(
        signing.hearing(person).add(typed_paper(title, authors, year, citations, doi, venue, kind))
    )


@decide_commands.command()
@with_groups
def authors(person: Person, paper: Paper, count: int, signing: SignatureOptions) -> None:
    """Set a paper's number of authors, for everyone who has it."""
    show_effect(signing.hearing(person).set_authors(paper, count))


@decide_commands.command()
@with_groups
def year(person: Person, paper: Paper, year: int, signing: SignatureOptions) -> None:
    """Set a paper's year, for everyone who has it."""
    show_effect(signing.hearing(person).set_year(paper, year))


@decide_commands.command("type")
@with_groups
def type_(
    person: Person,
    paper: Paper,
    kind: Annotated[str, typer.Argument(metavar="TYPE", help="Such as article or chapter.")],
    signing: SignatureOptions,
) -> None:
    """Set a paper's type, for everyone who has it."""
    from application.methods import typed_kind

    show_effect(signing.hearing(person).set_type(paper, typed_kind(kind)))


@decide_commands.command()
@with_groups
def merge(
    person: Person,
    papers: Annotated[list[str], typer.Argument(help="Two or more; or one that is listed twice.")],
    signing: SignatureOptions,
) -> None:
    """Count several papers as one work."""
    show_effect(signing.hearing(person).merge(papers))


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
    show_effect(signing.hearing(person).split(paper, listings or []))


@decide_commands.command()
@with_groups
def choose(
    person: Person,
    profile: Annotated[str, typer.Argument(help="Such as openalex:A5023888391.")],
    signing: SignatureOptions,
) -> None:
    """This profile is the person. Its papers are gathered, and nobody else's."""
    from application.decisions.decide import carry_out
    from models.rosters.appeals import DecisionRequest
    from models.rosters.decisions import DecisionKind

    heard, asked = signing.hearing(person), DecisionRequest(DecisionKind.CHOOSE, profile=profile)
    effect = carry_out(heard.context, heard.run, heard.researcher_id, asked, heard.signed)
    _show_once_gathered(heard, effect)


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
    from application.decisions.decide import declare_same, find_former

    heard = signing.hearing(person)
    member = heard.context, heard.run, heard.researcher_id
    _show_once_gathered(heard, declare_same(*member, find_former(*member, former), heard.signed))


def _show_once_gathered(heard: "MemberDecider", effect: "Effect") -> None:
    """A decision that brings a profile opens the run again, to gather that profile's papers."""
    from dataclasses import replace

    from application.results import report_of
    from application.runs import run_status
    from interfaces.cli.console import say
    from interfaces.cli.output import wait_for
    from models.rosters.runs import RunState

    context, run, who = heard.context, heard.run, heard.researcher_id
    if run.state is not RunState.DONE:
        print(effect.decision)
        say(f"Run {run.id} is {run.state}. It gathers any new papers as it goes on.")
        return
    if (run := run_status(context, run).run).state is not RunState.DONE:
        run = wait_for(context, run)
    (after,) = report_of(context, run, researcher_ids=[who]).people()
    changes = [replace(each, after=after) for each in effect.changes if each.run.id == run.id]
    show_effect(replace(effect, changes=changes))


@decide_commands.command()
@with_groups
def accept(person: Person, signing: SignatureOptions) -> None:
    """Count a held list: one that changed suddenly, or a file that seemed someone else's."""
    show_effect(signing.hearing(person).accept())


@decide_commands.command()
@with_groups
def undo(
    number: Annotated[int, typer.Argument(min=1, max=10**15)], signing: SignatureOptions
) -> None:
    """Undo a decision. It stays in the log."""
    from application.decisions import effects
    from workers.context import Context

    show_effect(effects.undo(Context.open(), number, signed(signing.who, signing.why)))


@decide_commands.command()
def log() -> None:
    """List every decision, the undone ones too."""
    from interfaces.cli.console import show
    from interfaces.reports.terminal.decisions import log_lines
    from models.rosters import decisions, researchers
    from workers.context import Context

    with Context.open().database.reading() as connection:
        made = decisions.everything(connection)
        names = researchers.names(connection, filter(None, (each.researcher_id for each in made)))
    show(log_lines(made, names))
