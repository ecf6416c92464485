"""The routes that search a list: for the words like one query, and for all its similar pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import FastAPI, Request, Response
from pydantic import BeforeValidator, Field, WithJsonSchema

from kikiwake._base.errors import UnreadableError
from kikiwake._sound.index import lexicon_of
from kikiwake._sound.lists.entries import Hit
from kikiwake._sound.lists.filters import parse_where
from kikiwake._sound.matching.matcher import Match
from kikiwake._sound.options import PairsOptions, SearchOptions
from kikiwake._sound.pairs import find_pairs
from kikiwake._sound.phonetics.reading import read
from kikiwake._sound.search import Search
from kikiwake._sound.shapes import as_json
from kikiwake._web.asking import Asked, Conditions, Familiarity, ListName, ProfileName, documented
from kikiwake._web.catalog import Catalog
from kikiwake._web.lanes import Lane, Lanes
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, Pairs, Result

MAX_QUERY_CHARACTERS = 64
MAX_K = 100
MAX_HITS = 1000
MAX_PAIRED_ENTRIES = 20_000
MAX_PAIRS = 10_000
# A search costs more the longer its query, and the more so where a word's start is free.
_LONGEST_QUICK_QUERY: dict[Match, int] = {"whole": 10, "start": 10, "end": 5, "inside": 5}


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


_Count = Annotated[
    Annotated[int, Field(ge=1, le=MAX_K)] | None,
    BeforeValidator(lambda value: None if _lower(value) == "all" else value),
    WithJsonSchema(
        {"anyOf": [{"type": "integer", "minimum": 1, "maximum": MAX_K}, {"const": "all"}]}
    ),
]


class SearchAsked(Asked):
    q: str = Field(max_length=MAX_QUERY_CHARACTERS, description="Kana, kanji, romaji or English.")
    k: _Count = Field(
        10, description=f"How many hits; all is up to {MAX_HITS:,} within a threshold."
    )
    list_name: ListName = None
    profile: ProfileName = None
    where: Conditions = ()
    match: Annotated[Match, BeforeValidator(_lower)] = Field(
        "whole", description="Where in a word the query lies."
    )
    max_distance: float | None = Field(None, ge=0, description="Drop hits that are further.")
    min_similarity: float | None = Field(None, ge=0, le=1, description="Drop hits less alike.")
    familiarity: Familiarity = None
    exclude_same: bool = Field(False, description="Drop words that sound just as the query does.")
    unique: str | None = Field(None, description="One hit for each word, reading or column value.")


class PairsAsked(Asked):
    list_name: ListName = None
    min_similarity: float = Field(0.8, ge=0, le=1, description="How alike a pair must be.")
    profile: str = Field("spelling", description="A name from /api/options.")
    where: Conditions = ()


@dataclass(frozen=True)
class _Searches:
    """Answers any number of queries that have the same options."""

    catalog: Catalog
    asked: SearchAsked

    def __call__(self, queries: Sequence[str]) -> list[Response | Exception]:
        readings: dict[str, str] = {}
        answers: dict[str, Response | Exception] = {}
        for query in queries:
            try:
                readings[query] = read(query)
            except UnreadableError as error:
                answers[query] = error
        if readings:
            found = self._prepare()(list(readings.values()))
            for (query, reading), hits in zip(readings.items(), found, strict=True):
                answers[query] = _answer(query, reading, hits)
        return [answers[query] for query in queries]

    def _prepare(self) -> Search:
        asked = self.asked
        profile = self.catalog.profile(asked.profile)
        options = SearchOptions(
            asked.k or MAX_HITS + 1,
            profile,
            where=parse_where(asked.where),
            **asked.model_dump(exclude={"q", "k", "list_name", "profile", "where"}),
        )
        return Search(lexicon_of(self.catalog.index(asked.list_name)), options)


def _answer(query: str, reading: str, hits: list[Hit]) -> Response | Exception:
    if len(hits) > MAX_HITS:
        cause = (
            f"The threshold lets through over {MAX_HITS:,} hits. Tighten it, or give k a number."
        )
        return refusal("too_many_hits", cause, limit=MAX_HITS)
    return Json({"query": query, "reading": reading, "hits": as_json(hits)})


def _pairs(catalog: Catalog, asked: PairsAsked) -> Response:
    profile, where = catalog.profile(asked.profile), parse_where(asked.where)
    lexicon = lexicon_of(catalog.index(asked.list_name))
    allowed = lexicon.allowed(where)
    entries = len(lexicon) if allowed is None else int(allowed.sum())
    if entries > MAX_PAIRED_ENTRIES:
        raise refusal(
            "too_many_entries",
            f"The list has {entries:,} entries, and this route compares up to "
            f"{MAX_PAIRED_ENTRIES:,}. Keep to a part with a filter, or run: kikiwake pairs",
            limit=MAX_PAIRED_ENTRIES,
        )
    options = PairsOptions(asked.min_similarity, profile, where=where, threads=1)
    return Json({"pairs": as_json(find_pairs(lexicon, options, MAX_PAIRS))})


def add_routes(app: FastAPI, catalog: Catalog, lanes: Lanes) -> None:
    def lane_for(asked: SearchAsked) -> Lane:
        if not catalog.is_ready(asked.list_name, asked.match):
            return lanes.loading
        is_short = len(asked.q) <= _LONGEST_QUICK_QUERY[asked.match]
        return lanes.quick if is_short and asked.k else lanes.slow

    curl = "-G URL --data-urlencode q=足音 -d k=3"

    @app.get("/api/search", **documented(Result, SearchAsked.in_query(), curl))
    async def search(request: Request) -> Response:
        """The words that sound most like the query."""
        asked = SearchAsked.from_query(request)
        if asked.k is None and asked.max_distance is None and asked.min_similarity is None:
            raise refusal("needs_threshold", "With k=all, give max_distance or min_similarity too.")
        searches = _Searches(catalog, asked.model_copy(update={"q": ""}))
        lane = lane_for(asked)
        # Short searches count as one size, so that they can share a batch.
        size = 0 if lane is lanes.quick else len(asked.q)
        return await lane.run_batched(request, searches, asked.q, size)

    curl = "-G URL -d min_similarity=0.9"

    @app.get("/api/pairs", **documented(Pairs, PairsAsked.in_query(), curl))
    async def pairs(request: Request) -> Response:
        """Every pair of entries that sound alike, in a list of up to 20,000 entries."""
        asked = PairsAsked.from_query(request)
        return await lanes.bulk.run(request, lambda: _pairs(catalog, asked))
