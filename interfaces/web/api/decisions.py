"""The JSON API: make a decision, or undo one."""

from dataclasses import replace
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from application.decisions.decide import decide, undo
from application.decisions.effects import Effect
from interfaces.reports.terminal.decisions import moved_figures
from interfaces.web.api.routes import api_router
from interfaces.web.decision_form import LONGEST_REASON, DecisionFields, Line
from interfaces.web.dependencies import ContextDep, Number, RunDep, Staff
from interfaces.web.errors import NUL
from models.accounts import CredentialKind
from models.rosters.decisions import Signature

router = api_router("/api")


class ApiDecision(DecisionFields):
    """A decision and its reason. Each kind of decision uses only some of the fields."""

    # A misspelt field would otherwise be ignored, and another decision made than was meant.
    model_config = ConfigDict(extra="forbid")

    former: Line = ""

    @model_validator(mode="after")
    def _check_is_plain_text(self) -> "ApiDecision":
        if any("\0" in str(value) for value in (*dict(self).values(), *self.listings)):
            raise HTTPException(400, NUL)
        return self


class ApiUndo(BaseModel):
    why: str = Field(max_length=LONGEST_REASON)


class ApiChange(BaseModel):
    run: int
    researcher: int
    name: str
    moved: list[str] = Field(description="Each figure that moved, such as `h 12 → 11`.")


class ApiEffect(BaseModel):
    decision: int
    subject: str
    undone: bool
    changes: list[ApiChange] = Field(description="The people whose figures moved.")


def _deciding_account(request: Request, who: Staff) -> str:
    if request.state.visitor.credential.kind is not CredentialKind.DECIDING_TOKEN:
        raise HTTPException(403, "This token makes no decisions. Add one with --decide.")
    return who


Decider = Annotated[str, Depends(_deciding_account)]


def _reply(effect: Effect) -> ApiEffect:
    changes = [
        ApiChange(
            run=change.run.id,
            researcher=change.after.researcher_id,
            name=change.after.assessment.member.name,
            moved=moved,
        )
        for change in effect.changes
        if (moved := moved_figures(change))
    ]
    made = effect.decision
    return ApiEffect(
        decision=made.id, subject=made.subject, undone=bool(made.undone), changes=changes
    )


@router.post("/runs/{run_id}/researchers/{researcher_id}/decisions", status_code=201)
def make_decision(
    who: Decider, context: ContextDep, run: RunDep, researcher_id: Number, sent: ApiDecision
) -> ApiEffect:
    """Make a decision in the name of the token's account. It is refused on an older run."""
    request = replace(sent.request(), former=sent.former)
    return _reply(decide(context, run, researcher_id, request, Signature(who, sent.why)))


@router.post("/decisions/{decision_id}/undo")
def undo_decision(
    who: Decider, context: ContextDep, decision_id: Number, sent: ApiUndo
) -> ApiEffect:
    """Undo a decision. It stays in the log."""
    return _reply(undo(context, decision_id, Signature(who, sent.why)))
