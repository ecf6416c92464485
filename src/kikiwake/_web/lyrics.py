"""The routes that write a parody, and that write a choice of cuts or readings into its lyrics."""

from dataclasses import replace
from typing import Annotated

from fastapi import FastAPI, Request, Response
from pydantic import BeforeValidator, Field

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.errors import InputError
from kikiwake._sound.index import lexicon_of
from kikiwake._sound.parody.locks import MAX_LOCKS, Lock
from kikiwake._sound.parody.lyrics import Lyrics
from kikiwake._sound.parody.marking import other_readings, with_cuts
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._sound.parody.placing import lapse_warning
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.parody.timed import PLAIN, read_lines
from kikiwake._sound.shapes import as_json
from kikiwake._web.catalog import Catalog
from kikiwake._web.following import Follower
from kikiwake._web.jobs import Jobs
from kikiwake._web.parameters import ListName, job_options, with_parameters
from kikiwake._web.problems import refusal
from kikiwake._web.replies import Json, Marked, Song
from kikiwake._web.requests import BodyRequest, documented
from kikiwake._web.warned import collected_warnings

MAX_SUNG, MAX_TEXT = 5000, 100_000
_LONGEST_WORD, _LONGEST_READING = 300, 3000


def _of_few_lines(weights: object) -> object:
    """Pydantic counts a mapping's items only after it has listed the faults of them all."""
    if isinstance(weights, dict) and len(weights) > MAX_SUNG:
        raise ValueError(f"it may have at most {MAX_SUNG:,} lines")
    return weights


_Weights = Annotated[
    dict[int, Annotated[list[float], Field(fail_fast=True)]], BeforeValidator(_of_few_lines)
]


class LockRequest(BodyRequest):
    word: str = Field(max_length=_LONGEST_WORD, description="It need not be in the list.")
    reading: str | None = None
    text: str | None = Field(None, description="The stretch that it stands for.")
    line: int | None = Field(None, description="Counted from 1.")
    start: int | None = Field(None, description="The first mora of the stretch, counted from 0.")
    end: int | None = Field(None, description="The mora after the stretch.")
    sung: str | None = Field(
        None,
        max_length=_LONGEST_READING,
        description="The line's reading when start and end were counted. The lock then follows "
        "its stretch through edits of the line, and is left out if that has changed.",
    )
    last_line: int | None = Field(
        None, description="With sung, the stretch may now be in any line from line to this one."
    )


@with_parameters(ParodyOptions, alternatives=20, versions=5, ban=MAX_LOCKS)
class ParodyRequest(BodyRequest):
    """A field that is null or left out has its default."""

    lyrics: str = Field(max_length=MAX_TEXT, description="Lines of text, LRC, SRT, WebVTT or ASS.")
    list_name: ListName = None
    lock: tuple[LockRequest, ...] = Field(
        (), max_length=MAX_LOCKS, fail_fast=True, description="Words to keep."
    )
    weights: _Weights | None = Field(
        None, description="For a line's number, how much each of its morae counts."
    )


class MarkRequest(BodyRequest):
    lyrics: str = Field(max_length=MAX_TEXT, description="As for /api/parody.")
    line: int = Field(description="Counted from 1.")
    sung: str = Field(description="That line's reading, as /api/parody gave it.")
    cuts: Annotated[tuple[int, ...], Field(fail_fast=True)] | None = Field(
        None,
        max_length=_LONGEST_READING,
        description="The morae before which to cut. Null takes the line's slashes away.",
    )
    other_reading: int | None = Field(
        None, ge=0, description="In place of cuts, the number from 0 of one of its other_readings."
    )


def _require_short(text: str) -> None:
    """Times and tags take little work, so they do not count."""
    name, lines = read_lines(text)
    sung = text if name == PLAIN else "\n".join(line.sung for line in lines if line.sung)
    if len(sung) > MAX_SUNG:
        cause = f"The lyrics have {len(sung):,} characters to sing, and the limit is {MAX_SUNG:,}."
        raise refusal("too_long", cause, name="lyrics", limit=MAX_SUNG, length=len(sung))


def _followed_locks(request: ParodyRequest) -> list[Lock | None]:
    """One that has lapsed is None."""
    locks = [Lock(**lock.model_dump(exclude={"last_line"})) for lock in request.lock]
    if not any(lock.sung for lock in locks):
        return [*locks]
    last_lines = [lock.last_line for lock in request.lock]
    return list(map(Follower(request.lyrics).follow, with_checkpoints(locks), last_lines))


def _mark(request: MarkRequest) -> Response:
    _require_short(request.lyrics)
    lyrics = Lyrics(request.lyrics)

    def change(line: SungLine) -> str:
        if request.other_reading is None:
            return with_cuts(line, request.cuts)
        others = other_readings(line, lyrics.ways_of(request.line))
        if request.other_reading >= len(others):
            raise InputError(f"Line {request.line} has only {len(others)} other readings.")
        return others[request.other_reading].ruby

    return Json({"lyrics": lyrics.with_line_changed(request.line, request.sung, change)})


def _write(catalog: Catalog, request: ParodyRequest) -> Response:
    _require_short(request.lyrics)
    index = catalog.index(request.list_name)
    locks = _followed_locks(request)
    options = job_options(request, ParodyOptions, catalog, lock=list(filter(None, locks)))
    # A writer's bans outlive a change of list, and are no cause for a warning on the server.
    banned = [word for word in options.ban if lexicon_of(index).rows_of(word)]
    with collected_warnings() as warnings:
        song = index.parody(request.lyrics, **vars(replace(options, ban=banned)))
    if lapsed := [at for at, lock in enumerate(locks) if lock is None]:
        warnings.append(lapse_warning([request.lock[at].word for at in lapsed]))
    return Json(as_json(song) | {"warnings": warnings, "lapsed": lapsed})


def add_routes(app: FastAPI, catalog: Catalog, jobs: Jobs) -> None:
    takes = ParodyRequest.in_body(lyrics="兎追いしかの山", alternatives=2)

    @app.post("/api/parody", **documented(Song, takes))
    async def parody(http: Request) -> Response:
        """Rewrite each line of the lyrics in words of a list.

        To keep a lock through edits, give it line, start, end and sung. It follows its stretch,
        or else goes to a line that is still read as sung. If the stretch has changed or an
        earlier lock has taken it, the lock is left out, and lapsed has its number.
        """
        request = await ParodyRequest.from_body(http)
        await jobs.wait_for_lists(http, catalog, request.list_name)
        return await jobs.run(http, lambda: _write(catalog, request))

    takes = MarkRequest.in_body(lyrics="かの山", line=1, sung="カノヤマ", cuts=[3])

    @app.post("/api/mark", **documented(Marked, takes))
    async def mark(http: Request) -> Response:
        """Give a line and its repeats the slashes or the ruby that a writer has chosen.

        Times and tags stay. Cuts count from 0, and none may come before ー. If the line is not
        read as sung says, the code is line_has_changed.
        """
        request = await MarkRequest.from_body(http)
        return await jobs.run(http, lambda: _mark(request))
