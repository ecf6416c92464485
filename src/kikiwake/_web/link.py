"""The routes that link the rows of two lists, and write the checked result as CSV."""

from fastapi import FastAPI, Request, Response
from pydantic import Field

from kikiwake._base.tables.writing import to_csv
from kikiwake._sound.index import lexicon_of
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.names.link import link_lists
from kikiwake._sound.names.rows import Rows
from kikiwake._sound.options import LinkOptions
from kikiwake._sound.shapes import as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.lanes import Lanes
from kikiwake._web.parameters import options_of, with_parameters
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, Links
from kikiwake._web.requests import BodyRequest, QueryRequest, documented
from kikiwake._web.warned import collected_warnings
from kikiwake._web.words import MAX_SAME_COLUMNS

MAX_ROWS, MAX_OTHER_ROWS = 50_000, 100_000
MAX_K = 20
MAX_MATCHES = 250_000


@with_parameters(LinkOptions, k=MAX_K, same=MAX_SAME_COLUMNS)
class LinkRequest(QueryRequest):
    list_name: str = Field(
        alias="list",
        description="The list whose rows need a match: an id from /api/lists, or a served name.",
    )
    other: str = Field(description="The list in which to look, given in the same way.")
    profile: str = Field(str(LinkOptions.profile), description="A name from /api/options.")


class CsvRequest(BodyRequest):
    rows: list[list[str]] = Field(description="The cells of each line.")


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
    return Json(
        {
            "rows": as_json(links.rows),
            "first_columns": links.first_columns,
            "second_columns": links.second_columns,
            "csv_columns": links._columns(),
            "warnings": warnings,
        }
    )


def _csv(request: CsvRequest) -> Response:
    return Response("".join(to_csv(cells, []) for cells in request.rows), media_type="text/csv")


def add_routes(app: FastAPI, catalog: Catalog, lanes: Lanes) -> None:
    curl = "-G URL -d list=transfers.csv -d other=clients.csv"

    @app.get("/api/link", **documented(Links, LinkRequest.in_query(), curl))
    async def link(http: Request) -> Response:
        """Each row of one list with its best rows of another, and whether to check it.

        For the example, start the server with
        --words examples/transfers.csv --words examples/clients.csv.
        """
        request = LinkRequest.from_query(http)
        return await lanes.bulk.run(http, lambda: _link(catalog, request))

    curl = """URL -d '{"rows": [["名前", "式"], ["青葉商事", "=1+1"]]}'"""

    @app.post("/api/csv", **documented(None, CsvRequest.in_body(), curl))
    async def write_csv(http: Request) -> Response:
        """Lines of CSV in UTF-8, with no byte order mark, whose cells a spreadsheet cannot run."""
        request = await CsvRequest.from_body(http)
        return await lanes.slow.run(http, lambda: _csv(request))
