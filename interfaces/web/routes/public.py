"""Static files and the health check. Anyone may ask for them."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse

from interfaces.web.dependencies import ContextDep
from interfaces.web.rendering import TYPES, content_of

router = APIRouter()


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in TYPES:
        raise HTTPException(404)
    kept = {"Cache-Control": "public, max-age=86400"}
    return Response(content_of(name), headers=kept, media_type=TYPES[name])


@router.get("/health")
def health(context: ContextDep) -> Response:
    if context.database.is_stalled():
        return PlainTextResponse("stalled\n", 503)
    return PlainTextResponse("ok\n")
