"""The routes that find a glossary's terms in a transcript, and that open and save its file."""

from typing import Literal

from fastapi import FastAPI, Request, Response
from pydantic import Field

from kikiwake._base.files import Decoded, decode
from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.find.options import FindOptions
from kikiwake._sound.shapes import matches_as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.lanes import Lanes
from kikiwake._web.parameters import ListName, job_options, with_parameters
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, Matches, TextFile
from kikiwake._web.requests import FILE_BODY, BodyRequest, documented, read_body

MAX_TEXT = 200_000
_LONGEST_SHORT_TEXT = 2000


@with_parameters(FindOptions)
class FindRequest(BodyRequest):
    """A field that is null or left out has its default."""

    text: str = Field(max_length=MAX_TEXT, description="Plain text, SRT or WebVTT.")
    list_name: ListName = None


class EncodeRequest(BodyRequest):
    text: str
    encoding: Literal["utf-8", "utf-16-le", "utf-16-be", "cp932", "euc_jp"]
    byte_order_mark: bool = False


def _find(catalog: Catalog, request: FindRequest) -> Response:
    options = job_options(request, FindOptions, catalog)
    index, transcript = catalog.index(request.list_name), parse_document(request.text)
    found = index.find(request.text, **vars(options))
    matches = [
        match | {"replacement": transcript.escape(match["word"])}
        for match in matches_as_json(request.text, found)
    ]
    return Json({"matches": matches})


def _decode(data: bytes) -> Response:
    text, encoding, mark = decode(data, "The file")
    if len(text) > MAX_TEXT:
        cause = f"The file has {len(text):,} characters, and the limit is {MAX_TEXT:,}."
        raise refusal("too_long", cause, name="text", limit=MAX_TEXT, length=len(text))
    return Json({"text": text, "encoding": encoding, "byte_order_mark": bool(mark)})


def _encode(request: EncodeRequest) -> Response:
    form = Decoded("", request.encoding, "\ufeff" if request.byte_order_mark else "")
    try:
        return Response(form.encode(request.text), media_type="application/octet-stream")
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        cause = f"The encoding {request.encoding} has no {lacking!r}. Save the file as UTF-8."
        raise refusal(
            "unencodable", cause, encoding=request.encoding, characters=[lacking]
        ) from None


def add_routes(app: FastAPI, catalog: Catalog, lanes: Lanes) -> None:
    curl = """URL -d '{"text": "次は、愛ず若松です。"}'"""

    @app.post("/api/find", **documented(Matches, FindRequest.in_body(), curl))
    async def find(http: Request) -> Response:
        """The places in a text that sound like a term of the list and are written otherwise."""
        request = await FindRequest.from_body(http)
        is_short = len(request.text) <= _LONGEST_SHORT_TEXT and catalog.is_ready(request.list_name)
        lane = lanes.slow if is_short else lanes.bulk
        return await lane.run(http, lambda: _find(catalog, request), len(request.text))

    curl = "URL --data-binary @examples/stations.csv"

    @app.post("/api/decode", **documented(TextFile, FILE_BODY, curl))
    async def decode_file(http: Request) -> Response:
        """The text of the file that is the body, and how it was saved."""
        data = await read_body(http)
        return await lanes.bulk.run(http, lambda: _decode(data))

    curl = """URL -d '{"text": "郡山", "encoding": "cp932"}'"""

    @app.post("/api/encode", **documented(None, EncodeRequest.in_body(), curl))
    async def encode_file(http: Request) -> Response:
        """A text as the bytes of a file, since a browser can write only UTF-8."""
        return _encode(await EncodeRequest.from_body(http))
