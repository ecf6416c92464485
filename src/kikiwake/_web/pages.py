"""The page's files, and the page that documents the API."""

import json
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, HTMLResponse

from kikiwake._sound.find.options import FindOptions
from kikiwake._sound.options import LinkOptions, SearchOptions
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._templates import SHARED_ASSETS, templates

_ASSETS = Path(__file__).parent / "assets"
# Windows may give a script another type, and a browser then refuses to run it.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {"Cache-Control": "no-cache"}
_MODES = {
    "words": SearchOptions(),
    "lyrics": ParodyOptions(),
    "text": FindOptions(),
    "link": LinkOptions(),
}


def add_routes(app: FastAPI) -> None:
    files = {"/": _ASSETS / "index.html"} | {
        f"/{path.name}": path
        for path in [*SHARED_ASSETS.iterdir(), *_ASSETS.iterdir()]
        if path.suffix in (".js", ".css")
    }

    @app.get("/docs", include_in_schema=False)
    def docs(request: Request) -> Response:
        template = templates(_ASSETS).get_template("docs.html")
        return HTMLResponse(template.render(app.openapi(), home=str(request.base_url).rstrip("/")))

    @app.get("/defaults.js", include_in_schema=False)
    async def defaults() -> Response:
        """The page's menus start at the defaults of each mode's options."""
        script = f"export const defaults = {json.dumps(_MODES, default=vars)};"
        return Response(script, headers=_HEADERS, media_type=_TYPES[".js"])

    async def send_file(request: Request) -> Response:
        path = files[request.scope["path"]]
        return FileResponse(path, headers=_HEADERS, media_type=_TYPES[path.suffix])

    for address in files:
        app.add_route(address, send_file, include_in_schema=False)
