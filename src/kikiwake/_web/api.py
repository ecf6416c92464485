"""The application: every route, and how a failure is answered."""

import math
from importlib import metadata

from fastapi import FastAPI, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from kikiwake._base.errors import InputError
from kikiwake._web import link, lists, lyrics, pages, text, words
from kikiwake._web.catalog import Catalog
from kikiwake._web.jobs import Jobs
from kikiwake._web.problems import answer_error
from kikiwake._web.replies import Json, Options
from kikiwake._web.requests import Route, documented
from kikiwake._web.warned import divert_warnings


def create_app(catalog: Catalog, time_limit: float = math.inf) -> FastAPI:
    """`time_limit` is how many seconds of work one request may take."""
    # FastAPI's own pages of documentation load their scripts from a CDN.
    app = FastAPI(
        title="kikiwake", version=metadata.version("kikiwake"), docs_url=None, redoc_url=None
    )
    app.router.route_class = Route
    app.state.jobs = jobs = Jobs(time_limit)
    divert_warnings()
    for routes in (words, lyrics, text, link, lists):
        routes.add_routes(app, catalog, jobs)

    @app.get("/api/options", **documented(Options, {}))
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
