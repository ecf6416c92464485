"""The routes that find a glossary's terms in a transcript, mend it, and open its file."""

from itertools import pairwise
from typing import Literal

from fastapi import FastAPI, Request, Response
from pydantic import ConfigDict, Field

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.files import Decoded, decode
from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.documents.editing import Edit, edited, edited_bytes
from kikiwake._sound.find.mending import is_safe
from kikiwake._sound.find.options import REPLACE_CONFIDENCE, FindOptions
from kikiwake._sound.shapes import matches_as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.jobs import Jobs
from kikiwake._web.parameters import ListName, job_options, with_parameters
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, Matches, TextFile
from kikiwake._web.requests import BodyRequest, documented, file_in_body, read_body
from kikiwake._web.saving import edits_between

MAX_TEXT = 200_000


@with_parameters(FindOptions)
class FindRequest(BodyRequest):
    """A field that is null or left out has its default."""

    text: str = Field(max_length=MAX_TEXT, description="Plain text, or a transcript file's text.")
    list_name: ListName = None


class Change(BodyRequest):
    start: int
    end: int
    word: str = Field(min_length=1, max_length=1000)


class MendRequest(BodyRequest):
    """Give the text, the file, or both."""

    model_config = ConfigDict(val_json_bytes="base64")

    text: str | None = Field(
        None, max_length=MAX_TEXT, description="By default, the text of the file."
    )
    file: bytes | None = Field(
        None, description="In base64. The answer keeps its encoding, line ends and untouched bytes."
    )
    as_utf8: bool = Field(False, description="Answer in UTF-8, whatever the file's encoding.")
    changes: list[Change] = Field(
        fail_fast=True,
        description="Each has the start and end of a span of the text, and the word to say there.",
    )


class EncodeRequest(BodyRequest):
    text: str
    encoding: Literal["utf-8", "utf-16-le", "utf-16-be", "cp932", "euc_jp"]
    byte_order_mark: bool = False


def _find(catalog: Catalog, request: FindRequest) -> Response:
    options = job_options(request, FindOptions, catalog)
    index, transcript = catalog.index(request.list_name), parse_document(request.text)
    found = index.find(request.text, **vars(options))
    shapes = matches_as_json(request.text, with_checkpoints(found))
    matches = [
        shape
        | {"replacement": transcript.edits_for(match.start, match.end, match.word)[0].text}
        | {"safe": is_safe(match, REPLACE_CONFIDENCE)}
        for match, shape in zip(with_checkpoints(found), shapes, strict=True)
    ]
    return Json({"matches": matches})


def _edits(text: str, changes: list[Change]) -> list[Edit]:
    spans = sorted((change.start, change.end) for change in changes)
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            cause = f"{start} to {end} is not a span of the text's {len(text):,} characters."
            raise refusal("bad_change", cause, start=start, end=end)
    for (first, last), (start, end) in pairwise(spans):
        if start < last:
            cause = f"The changes at {first} to {last} and {start} to {end} overlap. Drop one."
            raise refusal("bad_change", cause, start=start, end=end)
    document = parse_document(text)
    return [
        edit
        for one in with_checkpoints(changes)
        for edit in document.edits_for(one.start, one.end, one.word)
    ]


def _mend(request: MendRequest) -> Response:
    text, file, changes = request.text, request.file, request.changes
    if file is not None:
        decoded = _read(file)
        if text is None:
            edits = _edits(decoded.text, changes)
        else:
            edits = edits_between(decoded.text, edited(text, _edits(text, changes)))
        if request.as_utf8:
            mended = edited(decoded.text, edits).encode()
        else:
            mended = edited_bytes(file, decoded, edits)
    elif text is not None:
        mended = edited(text, _edits(text, changes)).encode()
    else:
        raise refusal("bad_parameter", "Give text or file, or both.", name="text")
    return Response(mended, media_type="application/octet-stream")


def _read(data: bytes) -> Decoded:
    decoded = decode(data, "The file")
    if (length := len(decoded.text)) > MAX_TEXT:
        cause = f"The file has {length:,} characters, and the limit is {MAX_TEXT:,}."
        raise refusal("too_long", cause, name="text", limit=MAX_TEXT, length=length)
    return decoded


def _decode(data: bytes) -> Response:
    text, encoding, mark = _read(data)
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


def add_routes(app: FastAPI, catalog: Catalog, jobs: Jobs) -> None:
    takes = FindRequest.in_body(text="昼は、かるぼならを食べた。", list="foods")

    @app.post("/api/find", **documented(Matches, takes))
    async def find(http: Request) -> Response:
        """The places in a text that sound like a term of the list and are written otherwise."""
        request = await FindRequest.from_body(http)
        await jobs.wait_for_lists(http, catalog, request.list_name)
        return await jobs.run(http, lambda: _find(catalog, request))

    takes = MendRequest.in_body(text="愛ず若松", changes=[{"start": 0, "end": 2, "word": "会津"}])

    @app.post("/api/mend", **documented(None, takes))
    async def mend(http: Request) -> Response:
        """The bytes of a transcript with these changes made. Without a file, they are UTF-8.

        With a file alone, the offsets are those of the text that /api/decode gives. With both,
        the mended text is written into the file, which keeps its bytes where the two agree.
        Changes that overlap, are empty or lie outside the text get bad_change. If the file's
        encoding lacks a character, the code is unencodable: pass as_utf8.
        """
        request = await MendRequest.from_body(http)
        return await jobs.run(http, lambda: _mend(request))

    @app.post("/api/decode", **documented(TextFile, file_in_body("次は、郡山です。")))
    async def decode_file(http: Request) -> Response:
        """The text of the file that is the body, and how it was saved."""
        data = await read_body(http)
        return await jobs.run(http, lambda: _decode(data))

    takes = EncodeRequest.in_body(text="郡山", encoding="cp932")

    @app.post("/api/encode", **documented(None, takes))
    async def encode_file(http: Request) -> Response:
        """A text as the bytes of a file, since a browser can write only UTF-8."""
        request = await EncodeRequest.from_body(http)
        return await jobs.run(http, lambda: _encode(request))
