"""The routes that link the rows of two lists, and write the checked result as CSV."""

from typing import Annotated

from fastapi import FastAPI, Request, Response
from pydantic import Field

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.tables.writing import to_csv
from kikiwake._sound.index import lexicon_of
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.names.link import link_lists
from kikiwake._sound.names.rows import Rows
from kikiwake._sound.options import LinkOptions
from kikiwake._sound.shapes import as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.jobs import Jobs
from kikiwake._web.parameters import options_of, with_parameters
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, Links, json_bytes
from kikiwake._web.requests import BodyRequest, QueryRequest, documented
from kikiwake._web.warned import collected_warnings
from kikiwake._web.words import MAX_SAME_COLUMNS

MAX_ROWS, MAX_OTHER_ROWS = 50_000, 100_000
MAX_K = 20
MAX_MATCHES = 250_000
# This is twice what a link can give. Every line is checked before the job can take turns.
MAX_CSV_LINES = 100_000


@with_parameters(LinkOptions, k=MAX_K, same=MAX_SAME_COLUMNS)
class LinkRequest(QueryRequest):
    list_name: str = Field(
        alias="list",
        description="The list whose rows need a match: an id from /api/lists, or a served name.",
    )
    other: str = Field(description="The list in which to look, given in the same way.")
    profile: str = Field(str(LinkOptions.profile), description="A name from /api/options.")


class CsvRequest(BodyRequest):
    rows: list[Annotated[list[str], Field(fail_fast=True)]] = Field(
        max_length=MAX_CSV_LINES, fail_fast=True, description="The cells of each line."
    )


def _within(catalog: Catalog, name: str, which: str, limit: int) -> Lexicon:
    lexicon = lexicon_of(catalog.index(name))
    if (rows := len(Rows(lexicon))) > limit:
        cause = (
            f"The {which} list has {rows:,} rows, and this route takes up to {limit:,}. "
            "Split it, or run: kikiwake link"
        )
        raise refusal("too_many_to_link", cause, which=which, rows=rows, limit=limit)
    return lexicon


def _link(catalog: Catalog, request: LinkRequest) -> Response:
    profile = catalog.profile(request.profile)
    options = options_of(request, LinkOptions, profile=profile, threads=1)
    first = _within(catalog, request.list_name, "first", MAX_ROWS)
    second = _within(catalog, request.other, "second", MAX_OTHER_ROWS)
    with collected_warnings() as warnings:
        links = link_lists(first, second, options, MAX_MATCHES)
    about = {
        "first_columns": links.first_columns,
        "second_columns": links.second_columns,
        "csv_columns": links._columns(),
        "warnings": warnings,
    }
    # Writing all the rows in one call would hold the GIL for too long.
    rows = b",".join([json_bytes(as_json(row)) for row in with_checkpoints(links.rows)])
    body = b'{"rows":[%b],%b' % (rows, json_bytes(about).removeprefix(b"{"))
    return Response(body, media_type=Json.media_type)


def _csv(request: CsvRequest) -> Response:
    lines = [to_csv(cells, []) for cells in with_checkpoints(request.rows)]
    return Response("".join(lines), media_type="text/csv")


def add_routes(app: FastAPI, catalog: Catalog, jobs: Jobs) -> None:
    takes = LinkRequest.in_query(list="animals", other="foods")

    @app.get("/api/link", **documented(Links, takes))
    async def link(http: Request) -> Response:
        """Each row of one list with its best rows of another, and whether to check it.

        Repeat same for each column that must agree, and write same=生年月日=birth if the lists
        call it differently.
        """
        request = LinkRequest.from_query(http)
        await jobs.wait_for_lists(http, catalog, request.list_name, request.other)
        return await jobs.run(http, lambda: _link(catalog, request))

    takes = CsvRequest.in_body(rows=[["名前", "式"], ["青葉商事", "=1+1"]])

    @app.post("/api/csv", **documented(None, takes))
    async def write_csv(http: Request) -> Response:
        """Lines of CSV in UTF-8, with no byte order mark, whose cells a spreadsheet cannot run."""
        request = await CsvRequest.from_body(http)
        return await jobs.run(http, lambda: _csv(request))
