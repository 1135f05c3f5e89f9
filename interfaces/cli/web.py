"""The web interface: serve it, and manage its accounts and API tokens."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from byline.errors import BylineError

if TYPE_CHECKING:
    from models.access import Access
    from workers.context import Context

commands = typer.Typer()
staff = typer.Typer(help="Manage the accounts of the web interface.", no_args_is_help=True)
tokens = typer.Typer(help="Manage the tokens of the JSON API.", no_args_is_help=True)
commands.add_typer(staff, name="staff")
commands.add_typer(tokens, name="token")

_PORT = 8350

Name = Annotated[str, typer.Argument(help="The account's name.")]
Url = Annotated[
    str | None,
    typer.Option(
        envvar="BYLINE_PUBLIC_URL", help="What users type, such as https://byline.example.org."
    ),
]
RoleName = Literal["administrator", "officer", "viewer"]
Rosters = Annotated[
    list[str] | None, typer.Option(help="A roster that an officer or viewer may see. Repeatable.")
]
Units = Annotated[
    list[str] | None,
    typer.Option(help="A department, faculty or institution to limit them to. Repeatable."),
]


def _context() -> "Context":
    from workers.context import Context

    return Context.open()


def site_at(url: str | None) -> str:
    """Return the site's address for a new link. The server need not be running."""
    from interfaces.web.site import checked_url

    return checked_url(url or f"http://127.0.0.1:{_PORT}")


def _password() -> str:
    """Read a password. It is never an argument, because other users could see that."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _access(context: "Context", role: str | None, rosters: Rosters, units: Units) -> "Access":
    from application.accounts import build_access
    from application.runs import find_run
    from models.access import Role

    ids = [find_run(context, each).roster_id for each in rosters or ()]
    return build_access(context, Role(role) if role else None, ids, units or ())


def _named_or_only(context: "Context", name: str | None) -> str:
    from application import accounts

    names = [name] if name else list(accounts.list_accounts(context))
    if len(names) != 1:
        raise BylineError("Name an account. `byline staff list` shows them, and `add` makes one.")
    return names[0]


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = _PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    url: Url = None,
) -> None:
    """Serve the web interface. Without a cluster, it also does the work."""
    from interfaces.web import server
    from workers.runtime import logs

    context = _context()
    logs.configure(context.settings, "web")
    server.serve(context, host, port, url, lambda line: print(line, flush=True))


@staff.command("add")
def add_staff(
    name: Name,
    role: Annotated[
        RoleName | None,
        typer.Option(help="By default viewer, or administrator for the first account."),
    ] = None,
    roster: Rosters = None,
    unit: Units = None,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from application import accounts

    context = _context()
    access = _access(context, role, roster, unit)
    name = accounts.add_account(context, name, _password(), access)
    print(f"Added {name}: {access.role}, for {accounts.scope_choices(context).describe(access)}.")


@staff.command("role")
def set_role(
    name: Name,
    role: Annotated[RoleName, typer.Argument(help="What the account may do.")],
    roster: Rosters = None,
    unit: Units = None,
) -> None:
    """Replace an account's role, rosters and units. This holds for its tokens too."""
    from application import accounts

    context = _context()
    print(accounts.set_access(context, name, _access(context, role, roster, unit)))


@staff.command()
def password(name: Name) -> None:
    """Set a new password, and end the account's sessions and API tokens."""
    from application import accounts

    accounts.set_password(_context(), name, _password())
    print("The password is set. The account's sessions and API tokens no longer work.")


@staff.command()
def link(
    name: Annotated[str | None, typer.Argument(help="By default the only account.")] = None,
    url: Url = None,
) -> None:
    """Print a link that signs in once, within an hour."""
    from application import accounts

    context = _context()
    print(accounts.sign_in_link(context, _named_or_only(context, name), site_at(url)))


@staff.command()
def remove(name: Name) -> None:
    """Remove an account, with its sessions, tokens and private links. Its decisions stay."""
    from application import accounts

    print(accounts.remove_account(_context(), name))


@staff.command("list")
def list_staff() -> None:
    """List the accounts, with their roles."""
    from application import accounts
    from interfaces.cli.console import show

    context = _context()
    choices = accounts.scope_choices(context)
    show(
        f"{name}{' (no password)' * (not each.has_password)}: "
        f"{each.access.role}, for {choices.describe(each.access)}"
        for name, each in accounts.list_accounts(context).items()
    )


@tokens.command("add")
def add_token(
    purpose: Annotated[str, typer.Argument(help="What it is for, to know it by.")],
    account: Annotated[str | None, typer.Option(help="By default the only one.")] = None,
    days: Annotated[int, typer.Option(min=1, max=3650, help="Until it expires.")] = 365,
    queue: Annotated[bool, typer.Option("--queue", help="Let it start and control runs.")] = False,
    decide: Annotated[
        bool, typer.Option("--decide", help="As --queue, and let it make decisions.")
    ] = False,
) -> None:
    """Print a new token. It is not shown again."""
    from application import accounts
    from interfaces.cli.console import keep_output_private

    context = _context()
    name = _named_or_only(context, account)
    keep_output_private()
    print(accounts.add_token(context, name, purpose, days, can_queue=queue, can_decide=decide))


@tokens.command("list")
def list_tokens() -> None:
    """List the tokens that work."""
    from application import accounts
    from interfaces.cli.console import show
    from interfaces.reports.terminal.run_progress import time_in_words

    found = accounts.list_tokens(_context())
    show(
        f"{t.id}  {t.label}: {t.kind} of {t.holder}, until {time_in_words(t.expires_at)}"
        for t in found
    )


@tokens.command()
def revoke(number: Annotated[int, typer.Argument(min=1, max=10**15)]) -> None:
    """Make a token stop working."""
    from application import accounts

    accounts.revoke_token(_context(), number)
    print(f"Token {number} no longer works.")
