"""Static files and the health check. Anyone may ask for them."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import PlainTextResponse

from application.maintenance import database_fault
from interfaces.web.dependencies import ContextDep
from interfaces.web.rendering import ASSET_TYPES, asset_content

router = APIRouter()


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in ASSET_TYPES:
        raise HTTPException(404)
    caching = {"Cache-Control": "public, max-age=86400"}
    return Response(asset_content(name), headers=caching, media_type=ASSET_TYPES[name])


@router.get("/health")
def health(context: ContextDep) -> Response:
    if fault := database_fault(context):
        return PlainTextResponse(f"{fault}\n", 503)
    return PlainTextResponse("ok\n")
