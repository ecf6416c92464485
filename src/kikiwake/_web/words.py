"""The routes that search a list: for the words like one query, and for all its similar pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import FastAPI, Request, Response
from pydantic import BeforeValidator, Field, WithJsonSchema

from kikiwake._base.errors import UnreadableError
from kikiwake._sound.index import lexicon_of
from kikiwake._sound.lists.entries import Query
from kikiwake._sound.matching.matcher import Match
from kikiwake._sound.names.pairs import find_pairs
from kikiwake._sound.options import PairsOptions, SearchOptions
from kikiwake._sound.results import Hits
from kikiwake._sound.search import Search
from kikiwake._sound.shapes import as_json, hits_as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.jobs import Jobs
from kikiwake._web.parameters import ListName, job_options, lower, with_parameters
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, Pairs, Result
from kikiwake._web.requests import QueryRequest, documented

MAX_QUERY_CHARACTERS = 64
MAX_K = 100
MAX_HITS = 1000
MAX_PAIRED_ENTRIES = 20_000
MAX_PAIRS = 10_000
MAX_SAME_COLUMNS = 5
# Short searches that come together share the cost of setting one up. A longer query would make
# the others of its batch wait, and the more so where a word's start is free.
_LONGEST_SHARING_QUERY: dict[Match, int] = {"whole": 10, "start": 10, "end": 5, "inside": 5}


_Count = Annotated[
    Annotated[int, Field(ge=1, le=MAX_K)] | None,
    BeforeValidator(lambda value: None if lower(value) == "all" else value),
    WithJsonSchema(
        {"anyOf": [{"type": "integer", "minimum": 1, "maximum": MAX_K}, {"const": "all"}]}
    ),
]


@with_parameters(SearchOptions)
class SearchRequest(QueryRequest):
    q: str = Field(max_length=MAX_QUERY_CHARACTERS, description="Kana, kanji, romaji or English.")
    k: _Count = Field(
        SearchOptions.k, description=f"How many hits; all is up to {MAX_HITS:,} within a threshold."
    )
    list_name: ListName = None


@with_parameters(PairsOptions, same=MAX_SAME_COLUMNS)
class PairsRequest(QueryRequest):
    list_name: ListName = None


@dataclass(frozen=True)
class _Searches:
    """Answers any number of queries that have the same options."""

    catalog: Catalog
    list_name: str | None
    options: SearchOptions

    def __call__(self, queries: Sequence[str]) -> list[Response | Exception]:
        search = Search(lexicon_of(self.catalog.index(self.list_name)), self.options)
        readable, answers = [], dict[str, Response | Exception]()
        for query in dict.fromkeys(queries):
            try:
                readable.append(search.read(Query(query)))
            except UnreadableError as error:
                answers[query] = error
        for hits in search(readable) if readable else []:
            answers[hits.query] = _answer(hits)
        return [answers[query] for query in queries]

    def one(self, query: str) -> Response:
        (answer,) = self([query])
        if isinstance(answer, Exception):
            raise answer
        return answer


def _answer(hits: Hits) -> Response | Exception:
    if len(hits) > MAX_HITS:
        cause = (
            f"The threshold lets through over {MAX_HITS:,} hits. Tighten it, or give k a number."
        )
        return refusal("too_many_hits", cause, limit=MAX_HITS)
    return Json(hits_as_json(hits))


def _pairs(catalog: Catalog, request: PairsRequest) -> Response:
    options = job_options(request, PairsOptions, catalog, threads=1)
    lexicon = lexicon_of(catalog.index(request.list_name))
    allowed = lexicon.allowed(options.where)
    entries = len(lexicon) if allowed is None else int(allowed.sum())
    if entries > MAX_PAIRED_ENTRIES:
        raise refusal(
            "too_many_entries",
            f"The list has {entries:,} entries, and this route compares up to "
            f"{MAX_PAIRED_ENTRIES:,}. Keep to a part with a filter, or run: kikiwake pairs",
            limit=MAX_PAIRED_ENTRIES,
        )
    return Json({"pairs": as_json(find_pairs(lexicon, options, MAX_PAIRS))})


def add_routes(app: FastAPI, catalog: Catalog, jobs: Jobs) -> None:
    @app.get("/api/search", **documented(Result, SearchRequest.in_query(q="足音", k=3)))
    async def search(http: Request) -> Response:
        """The words that sound most like the query."""
        request = SearchRequest.from_query(http)
        options = job_options(request, SearchOptions, catalog, k=request.k or MAX_HITS + 1)
        if request.k is None and not options.has_threshold:
            raise refusal("needs_threshold", "With k=all, give max_distance or min_similarity too.")
        searches = _Searches(catalog, request.list_name, options)
        await jobs.wait_for_lists(http, catalog, request.list_name)
        if request.k and len(request.q) <= _LONGEST_SHARING_QUERY[options.part]:
            return await jobs.run_batched(http, searches, request.q)
        return await jobs.run(http, lambda: searches.one(request.q))

    takes = PairsRequest.in_query(list="foods", min_similarity=0.8)

    @app.get("/api/pairs", **documented(Pairs, takes))
    async def pairs(http: Request) -> Response:
        """Every pair of entries that sound alike, in a list of up to 20,000 entries."""
        request = PairsRequest.from_query(http)
        await jobs.wait_for_lists(http, catalog, request.list_name)
        return await jobs.run(http, lambda: _pairs(catalog, request))
