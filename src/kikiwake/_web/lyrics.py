"""The route that writes a parody."""

from dataclasses import replace

from fastapi import FastAPI, Request, Response
from pydantic import Field

from kikiwake._sound.index import lexicon_of
from kikiwake._sound.parody.locks import MAX_LOCKS, Lock
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._sound.shapes import as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.lanes import Lanes
from kikiwake._web.parameters import ListName, job_options, with_parameters
from kikiwake._web.replies import Json, Song
from kikiwake._web.requests import BodyRequest, documented

MAX_LYRICS = 5000
_LONGEST_USUAL_SONG = 2000
_LONGEST_WORD = 300


class LockRequest(BodyRequest):
    word: str = Field(max_length=_LONGEST_WORD, description="It need not be in the list.")
    reading: str | None = None
    text: str | None = Field(None, description="The stretch that it stands for.")
    line: int | None = Field(None, description="Counted from 1.")
    start: int | None = Field(None, description="The first mora of the stretch, counted from 0.")
    end: int | None = Field(None, description="The mora after the stretch.")


@with_parameters(ParodyOptions, alternatives=20, versions=5, ban=MAX_LOCKS)
class ParodyRequest(BodyRequest):
    """A field that is null or left out has its default."""

    lyrics: str = Field(max_length=MAX_LYRICS, description="Lines of text.")
    list_name: ListName = None
    lock: tuple[LockRequest, ...] = Field((), max_length=MAX_LOCKS, description="Words to keep.")
    weights: dict[int, list[float]] | None = Field(
        None, description="For a line's number, how much each of its morae counts."
    )


def _write(catalog: Catalog, request: ParodyRequest) -> Response:
    index = catalog.index(request.list_name)
    locks = [Lock(**lock.model_dump()) for lock in request.lock]
    options = job_options(request, ParodyOptions, catalog, lock=locks)
    # A writer's bans outlive a change of list, and are no cause for a warning on the server.
    banned = [word for word in options.ban if lexicon_of(index).rows_of(word)]
    return Json(as_json(index.parody(request.lyrics, **vars(replace(options, ban=banned)))))


def add_routes(app: FastAPI, catalog: Catalog, lanes: Lanes) -> None:
    curl = """URL -d '{"lyrics": "兎追いしかの山", "alternatives": 2}'"""

    @app.post("/api/parody", **documented(Song, ParodyRequest.in_body(), curl))
    async def parody(http: Request) -> Response:
        """Rewrite each line of the lyrics in words of a list."""
        request = await ParodyRequest.from_body(http)
        lane = lanes.slow if len(request.lyrics) <= _LONGEST_USUAL_SONG else lanes.bulk
        if not catalog.is_ready(request.list_name):
            lane = lanes.loading
        return await lane.run(http, lambda: _write(catalog, request), len(request.lyrics))
