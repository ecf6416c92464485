"""The routes that take a visitor's own word list, and drop it again."""

import io
import itertools
import re
import zipfile
import zlib

from fastapi import FastAPI, Request, Response
from pydantic import Field

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.tables.table import LINES_ABOVE_DATA
from kikiwake._base.tables.workbook import WORKBOOK_STARTS
from kikiwake._sound.index import index_of_word_list
from kikiwake._sound.lists.word_file import parse_word_list
from kikiwake._sound.shapes import as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.choices import filters_of
from kikiwake._web.jobs import Jobs
from kikiwake._web.parameters import options_of, with_parameters
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, OwnList, Removal
from kikiwake._web.requests import QueryRequest, documented, file_in_body, read_body

MAX_ENTRIES = 100_000
MAX_CELLS = 1_000_000
MAX_UNPACKED_MEGABYTES = 40
_ENTRIES_SHOWN = 10
_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,3})([0-9]{1,7})["'][^<>/]{0,200}>""")


@with_parameters(WordFileOptions)
class ListRequest(QueryRequest):
    name: str = Field("the word list", max_length=255, description="What messages call the file.")


def _check_size(rows: int, columns: int, spare_rows: int = LINES_ABOVE_DATA) -> None:
    if rows > MAX_ENTRIES + spare_rows or rows * columns > MAX_CELLS:
        cause = (
            f"The list is over the limit of {MAX_ENTRIES:,} words or {MAX_CELLS:,} cells. "
            "Give a larger one to the server itself: kikiwake serve --words FILE"
        )
        raise refusal("too_many_rows", cause, rows=MAX_ENTRIES, cells=MAX_CELLS)


def _unpacked_size(data: bytes) -> int:
    """A small workbook can hold a huge sheet, so it is measured before it is laid out."""
    if not data.startswith(WORKBOOK_STARTS):
        return len(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            archive.getinfo("xl/workbook.xml")
            size = sum(member.file_size for member in archive.infolist())
            if size > MAX_UNPACKED_MEGABYTES << 20:
                cause = f"Unpacked, the workbook is over the limit of {MAX_UNPACKED_MEGABYTES} MB."
                raise refusal("too_large", cause, limit=MAX_UNPACKED_MEGABYTES)
            for name in archive.namelist():
                rows, columns = 0, {b"A"}
                for cell in with_checkpoints(_FILLED_CELL.finditer(archive.read(name))):
                    columns.add(cell[1])
                    rows = max(rows, int(cell[2]))
                _check_size(rows, max(map(_column_number, columns)))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError):
        cause = "The file is not text or a readable xlsx workbook. Save it as xlsx or CSV."
        raise refusal("not_xlsx", cause) from None
    return size


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _take(catalog: Catalog, request: ListRequest, data: bytes) -> Response:
    size = _unpacked_size(data)
    options = options_of(request, WordFileOptions)
    word_list, summary = parse_word_list(data, request.name, options, _check_size)
    _check_size(len(word_list.words), 1, spare_rows=0)
    index = index_of_word_list(word_list, options.frequency_column)
    sample = as_json(list(itertools.islice(index, _ENTRIES_SHOWN)))
    read = {"entries": len(index), "sample": sample, "summary": summary}
    return Json({"id": catalog.own_lists.add(index, size), "filters": filters_of(index)} | read)


def add_routes(app: FastAPI, catalog: Catalog, jobs: Jobs) -> None:
    takes = ListRequest.in_query() | file_in_body("word,reading\n郡山,こおりやま")

    @app.post("/api/lists", **documented(OwnList, takes))
    async def add_list(http: Request) -> Response:
        """Read the body as a word list. Its id then serves as the list in the other routes.

        Each of the summary's warnings has a code and details in warning_codes, as an error does.
        If a column is wrongly taken for the readings, pass reading_column=0.
        """
        request, data = ListRequest.from_query(http), await read_body(http)
        return await jobs.run(http, lambda: _take(catalog, request, data))

    @app.delete("/api/lists/{list_id}", **documented(Removal, {}, "-X DELETE URL"))
    async def remove_list(list_id: str) -> Response:
        """Drop a list that was posted."""
        return Json({"removed": catalog.own_lists.remove(list_id)})
