"""The application: every route, and how a failure is answered."""

from importlib import metadata

from fastapi import FastAPI, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from kikiwake._base.errors import InputError
from kikiwake._web import link, lists, lyrics, pages, text, words
from kikiwake._web.catalog import Catalog
from kikiwake._web.lanes import Lanes
from kikiwake._web.problems import answer_error
from kikiwake._web.replies import Json, Options
from kikiwake._web.warned import divert_warnings


def create_app(catalog: Catalog) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from a CDN.
    app = FastAPI(
        title="kikiwake", version=metadata.version("kikiwake"), docs_url=None, redoc_url=None
    )
    lanes = Lanes()
    divert_warnings()
    for routes in (words, lyrics, text, link, lists):
        routes.add_routes(app, catalog, lanes)

    @app.get("/api/options", response_model=Options, openapi_extra={"x-curl": "URL"})
    async def options() -> Response:
        """The word lists, profiles and filters on offer."""
        return Json(
            {
                "lists": catalog.list_names,
                "profiles": list(catalog.profiles),
                "filters": catalog.filters,
                "builtin": catalog.builtin_names,
            }
        )

    pages.add_routes(app)
    for kind in (InputError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, answer_error)
    return app
