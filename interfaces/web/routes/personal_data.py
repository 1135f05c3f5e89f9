"""Export, or erase, all that is held on one person."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from application import personal_data
from byline.errors import BylineError
from byline.names.folding import fold
from interfaces.web.dependencies import ContextDep, DossierDep
from interfaces.web.rendering import Notice, done, download, page

router = APIRouter(prefix="/runs/{run_id}/people/{researcher_id}")


def _name(dossier: DossierDep) -> str:
    member = dossier.person.assessment.member
    return member.name or " ".join(member.ids)


@router.get("/data")
def personal_data_page(request: Request, context: ContextDep, dossier: DossierDep) -> Response:
    held = personal_data.export(context, dossier.person.researcher_id)
    values = {"dossier": dossier, "held": held, "name": _name(dossier)}
    return page(request, "web/personal_data.html", **values)


@router.get("/data.json")
def export(context: ContextDep, dossier: DossierDep) -> Response:
    data = personal_data.export(context, dossier.person.researcher_id).as_json()
    return download(f"{_name(dossier)} data", "json", lambda path: path.write_bytes(data))


@router.post("/erase")
def erase(
    request: Request,
    context: ContextDep,
    dossier: DossierDep,
    name: Annotated[str, Form(max_length=1000)] = "",
) -> Response:
    if fold(name) != fold(_name(dossier)):
        raise BylineError("That is not this person's name, so nothing was erased.", field="name")
    remains = personal_data.erase(context, dossier.person.researcher_id)
    # The notice is stored until it is shown, so it leaves out the name.
    return done(request, "/", Notice("The person is erased.", remains))
