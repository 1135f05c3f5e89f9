"""The fields of a decision, as forms and the API send them, and the notice of its effect."""

from typing import Annotated

from fastapi import Form, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from application.decisions.decide import parse_paper
from application.decisions.effects import Effect
from application.decisions.wording import (
    MOST_AUTHORS,
    MOST_CITATIONS,
    NOT_BY_FORM,
    NeedsConfirmation,
)
from application.methods import parse_kind
from byline.errors import BylineError
from interfaces.reports.terminal.decisions import moved_figures
from interfaces.reports.wording import in_words
from interfaces.web.rendering import Notice, render
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind

LONGEST_REASON = 2000
_MOST_PEOPLE_NAMED = 12

Blankable = BeforeValidator(lambda typed: None if typed == "" else typed)
Year = Annotated[Annotated[int, Field(ge=1000, le=3000)] | None, Blankable]
Line = Annotated[str, Field(max_length=1000)]
Reason = Annotated[str, Form(max_length=LONGEST_REASON)]


class DecisionFields(BaseModel):
    """A decision and its reason. Each kind of decision uses only some of the fields."""

    kind: DecisionKind
    why: Annotated[str, Field(max_length=LONGEST_REASON)] = ""
    paper: Line = ""
    other: Line = ""
    listings: list[Line] = []
    authors: Annotated[Annotated[int, Field(ge=1, le=MOST_AUTHORS)] | None, Blankable] = None
    profile: Line = ""
    title: Line = ""
    byline: Annotated[str, Field(max_length=10_000)] = ""
    year: Year = None
    citations: Annotated[Annotated[int, Field(ge=0, le=MOST_CITATIONS)] | None, Blankable] = None
    doi: Line = ""
    venue: Line = ""
    type: Line = "unknown"
    held: Line = ""
    sure: bool = Field(False, description="Set an author count although the sources name more.")

    def request(self) -> DecisionRequest:
        if self.kind is DecisionKind.ADD:
            facts = (self.year, self.citations, self.doi.strip(), self.venue or None, self.type)
            return DecisionRequest(self.kind, added=parse_paper(self.title, self.byline, *facts))
        return DecisionRequest(
            self.kind,
            self.paper,
            self.other,
            tuple(self.listings),
            self.authors or 0,
            self.profile,
            year=self.year or 0,
            type=parse_kind(self.type),
            citations=self.citations,
            held=self.held,
            sure=self.sure,
        )


class DecisionForm(DecisionFields):
    back: Annotated[str, Field(max_length=2000)] = ""
    """The address to show afterwards."""

    def request(self) -> DecisionRequest:
        if self.kind is DecisionKind.SAME:
            raise BylineError(NOT_BY_FORM)
        return super().request()


def ask_if_sure(request: Request, form: DecisionForm, doubt: NeedsConfirmation) -> Response:
    return render(request, "web/confirm_value.html", 400, form=form, question=str(doubt))


def notice_of(effect: Effect) -> Notice:
    decision = effect.decision
    text = f"{'Undone' if decision.undone else 'Decided'}: {decision.subject}."
    undo = None if decision.undone else decision.id
    if decision.kind is DecisionKind.CHOOSE and undo:
        return Notice(text, ("Its papers are gathered as the run goes on.",), undo)
    if decision.detail.exercise:
        return Notice(text, ("The submission is selected again.",), undo)
    moved = list(
        dict.fromkeys(
            f"{change.after.assessment.member.name}: {in_words(', '.join(found))}"
            for change in effect.changes
            if (found := moved_figures(change))
        )
    )
    if rest := moved[_MOST_PEOPLE_NAMED:]:
        moved[_MOST_PEOPLE_NAMED:] = [f"And the figures of {len(rest):,} more."]
    return Notice(text, (*(moved or ["No figure changed."]), *effect.notes), undo)
