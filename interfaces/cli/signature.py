"""The options by which a decision or a ruling is signed, and how its effect is shown."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.options import InRun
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
