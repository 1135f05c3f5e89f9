"""Send researchers their private links, and rule on their appeals."""

from typing import TYPE_CHECKING, Annotated

import typer

from byline.errors import BylineError
from interfaces.cli.decisions import Who, show_effect, signature_of
from interfaces.cli.options import InRun
from interfaces.cli.runs import open_run
from interfaces.cli.web import Url, site_at

if TYPE_CHECKING:
    from models.rosters.runs import Run
    from workers.context import Context

commands = typer.Typer()
appeal = typer.Typer(
    help="Make researchers' private links; list appeals and rule on them.", no_args_is_help=True
)
commands.add_typer(appeal, name="appeal")

Person = Annotated[str | None, typer.Argument(help="A name, staff id or identifier on the roster.")]
Everyone = Annotated[bool, typer.Option("--everyone", help="All of the roster, and no PERSON.")]
Number = Annotated[int, typer.Argument(min=1, max=10**15)]
Why = Annotated[
    str, typer.Option("--why", help="The reason. Only staff and the researcher read it.")
]


def _open_member(
    person: str | None, everyone: bool, name: str | None
) -> tuple["Context", "Run", int | None]:
    from application.runs import find_member

    if bool(person) == everyone:
        raise BylineError("Give either a person or --everyone.")
    context, run = open_run(name)
    return context, run, find_member(context, run, person) if person else None


@appeal.command()
def link(
    person: Person = None,
    everyone: Everyone = False,
    days: Annotated[int, typer.Option(help="Until it expires.")] = 30,
    url: Url = None,
    who: Who = None,
    run: InRun = None,
) -> None:
    """Print a new private link; with --everyone, a CSV table of them for a mail merge."""
    from application.appeals import make_links
    from interfaces.cli.console import keep_output_private, say, show_bytes
    from interfaces.reports.terminal.decisions import mail_merge

    keep_output_private()
    made = make_links(
        *_open_member(person, everyone, run), site_at(url), signature_of(who).who, days
    )
    show_bytes([mail_merge(made) if everyone else f"{made[0].link}\n".encode()])
    if not url:
        say("This address works only on this machine. Give the one that others use as --url.")


@appeal.command()
def revoke(person: Person = None, everyone: Everyone = False, run: InRun = None) -> None:
    """Make a person's private links stop working."""
    from application.appeals import revoke_links
    from interfaces.cli.console import show

    show([revoke_links(*_open_member(person, everyone, run))])


@appeal.command("list")
def list_open() -> None:
    """List the open appeals, the oldest first."""
    from application.appeals import list_appeals
    from interfaces.cli.console import show
    from interfaces.reports.terminal.decisions import appeal_lines
    from workers.context import Context

    show(appeal_lines(list_appeals(Context.open())))


@appeal.command()
def accept(number: Number, why: Why, who: Who = None) -> None:
    """Accept an appeal, which makes the decision that it asks for."""
    from application import appeals
    from interfaces.cli.console import say
    from models.rosters.decisions import DecisionKind
    from workers.context import Context

    show_effect(effect := appeals.accept_appeal(Context.open(), number, signature_of(who, why)))
    if effect.decision.kind is DecisionKind.CHOOSE:
        say("The profile's papers are queued. `byline wait` waits until they are gathered.")


@appeal.command()
def reject(number: Number, why: Why, who: Who = None) -> None:
    """Reject an appeal."""
    from application import appeals
    from workers.context import Context

    appeals.reject_appeal(Context.open(), number, signature_of(who, why))
    print(f"Appeal {number} is rejected.")
