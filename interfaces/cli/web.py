"""The web interface: serve it, and manage its accounts and API tokens."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from byline.errors import BylineError

if TYPE_CHECKING:
    from models.db.database import Database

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


def _database() -> "Database":
    from workers.context import Context

    return Context.open().database


def site_at(url: str | None) -> str:
    """The address for a link that is made while the server may not be running."""
    from interfaces.web.site import checked_url

    return checked_url(url or f"http://127.0.0.1:{_PORT}")


def _password() -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _named_or_only(database: "Database", name: str | None) -> str:
    from models.accounts import staff as accounts

    names = [name] if name else list(accounts.everyone(database))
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
    from workers.context import Context
    from workers.runtime import logs

    context = Context.open()
    logs.configure(context.settings, "web")
    server.serve(context, host, port, url, lambda line: print(line, flush=True))


@staff.command("add")
def add_staff(name: Name) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from models.accounts import staff as accounts

    print(f"Added {accounts.add(_database(), name, _password())}.")


@staff.command()
def password(name: Name) -> None:
    """Set a new password, and end the account's sessions."""
    from models.accounts import staff as accounts

    accounts.set_password(_database(), name, _password())
    print("The password is set.")


@staff.command()
def link(
    name: Annotated[str | None, typer.Argument(help="By default the only account.")] = None,
    url: Url = None,
) -> None:
    """Print a link that signs in once, within an hour."""
    from models.accounts import staff as accounts

    database = _database()
    print(accounts.sign_in_link(database, _named_or_only(database, name), site_at(url)))


@staff.command()
def remove(name: Name) -> None:
    """Remove an account, with its sessions and tokens. Its decisions stay."""
    from models.accounts import staff as accounts

    accounts.remove(_database(), name)
    print(f"Removed {name}.")


@staff.command("list")
def list_staff() -> None:
    """List the accounts."""
    from models.accounts import staff as accounts

    for name, has_password in accounts.everyone(_database()).items():
        print(name if has_password else f"{name} (no password)")


@tokens.command("add")
def add_token(
    purpose: Annotated[str, typer.Argument(help="What it is for, to know it by.")],
    account: Annotated[str | None, typer.Option(help="By default the only one.")] = None,
    days: Annotated[int, typer.Option(min=1, max=3650, help="Until it expires.")] = 365,
    queue: Annotated[bool, typer.Option("--queue", help="Let it start and control runs.")] = False,
) -> None:
    """Print a new token. It is not shown again."""
    from models.accounts import staff as accounts
    from models.accounts.credentials import CredentialKind

    database, kind = _database(), CredentialKind.TOKEN if queue else CredentialKind.READING_TOKEN
    print(accounts.grant(database, _named_or_only(database, account), kind, days * 86400, purpose))


@tokens.command("list")
def list_tokens() -> None:
    """List the tokens that work."""
    from interfaces.cli.console import show
    from interfaces.reports.terminal.run_progress import time_in_words
    from models.accounts import credentials

    database = _database()
    with database.reading() as connection:
        found = credentials.tokens(connection, database.now())
    show(
        f"{t.id}  {t.label}: {t.kind} of {t.holder}, until {time_in_words(t.expires_at)}"
        for t in found
    )


@tokens.command()
def revoke(number: Annotated[int, typer.Argument(min=1, max=10**15)]) -> None:
    """Make a token stop working."""
    from models.accounts import credentials

    with _database().writing() as connection:
        if not credentials.revoke(connection, number, *credentials.TOKENS):
            raise BylineError(f"There is no token {number}. `byline token list` shows them.")
    print(f"Token {number} no longer works.")
