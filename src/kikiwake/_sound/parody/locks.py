"""Locks: words that the writer has chosen, and the stretches that they stand for."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from kikiwake._base.errors import InputError, quote
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.parody.lyrics import SungLine, line_numbered
from kikiwake._sound.parody.song import ParodyWord
from kikiwake._sound.phonetics.alignment import distance_in_sound
from kikiwake._sound.phonetics.lattice import Reading, with_reading_cost
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.reading import MAX_MORAE, read, readings_of

MAX_LOCKS = 2000
# A word that comes with no stretch is tried on those of up to this many morae more than its own.
_SPARE_MORAE = 3


@dataclass(frozen=True)
class Lock:
    """A word that a parody must use. It need not be in the list.

    It stands for `text` wherever the lyrics have that, as written or in kana, or else for the
    morae from `start` up to `end`. With neither, it takes the stretch that it sounds most like.
    `line` keeps it to the line of that number, counted from 1, and to the repeats of that line.
    `reading` says how the word is read.
    """

    word: str
    text: str | None = None
    _: KW_ONLY
    line: int | None = None
    start: int | None = None
    end: int | None = None
    reading: str | None = None


Locks = Mapping[str, str] | Iterable[Lock | ParodyWord | str]


class Placed(NamedTuple):
    start: int
    end: int
    word: str
    reading: str
    reading_cost: int
    entry: int | None  # Its row in the list, if it has one.


def place_locks(
    locks: Locks, lines: list[SungLine], lexicon: Lexicon, profile: Profile
) -> dict[object, list[Placed]]:
    """The locked words of each line, under the line's `sound`."""
    placed: dict[object, list[Placed]] = {}
    for lock in _as_locks(locks):
        chosen = lines if lock.line is None else [line_numbered(lines, lock.line)]
        options = _readings_of(lock, lexicon)
        readings = [reading.kana for reading, _ in options]
        for line, start, end in _stretches(lock, readings, chosen, placed, profile):
            stretch = "".join(line.morae[start:end])
            distances = [
                with_reading_cost(distance_in_sound(stretch, kana, profile), cost)
                for (kana, cost), _ in options
            ]
            reading, row = options[int(np.argmin(distances))]
            new = Placed(start, end, lock.word, *reading, row)
            others = placed.setdefault(line.sound, [])
            if new in others:
                continue
            if other := _overlapping(others, start, end):
                raise InputError(
                    f"The locks {quote(other.word)} and {quote(lock.word)} overlap in "
                    f"{quote(line.text)}. Drop one of them."
                )
            others.append(new)
    return placed


def _readings_of(lock: Lock, lexicon: Lexicon) -> list[tuple[Reading, int | None]]:
    """The ways to read the locked word, each with its row if the list has it so."""
    listed: list[tuple[Reading, int | None]] = [
        (reading, row) for row in lexicon.rows_of(lock.word) for reading in lexicon.readings(row)
    ]
    if lock.reading is not None:
        listed = [(reading, row) for reading, row in listed if reading.kana == read(lock.reading)]
    return listed or [(reading, None) for reading in readings_of(lock.word, lock.reading or "")]


def _as_locks(locks: Locks) -> list[Lock]:
    """Those that name their stretch come first, so that the others can keep out of their way."""
    if isinstance(locks, Mapping):
        locks = [Lock(word, text) for text, word in locks.items()]
    elif isinstance(locks, str | Lock | ParodyWord):
        locks = [locks]
    found = []
    for lock in locks:
        if isinstance(lock, ParodyWord):
            lock = Lock(
                lock.word, line=lock.line, start=lock.start, end=lock.end, reading=lock.reading
            )
        elif isinstance(lock, str):
            lock = Lock(lock)
        if not isinstance(lock, Lock) or not isinstance(lock.word, str) or not lock.word.strip():
            raise InputError(f"A lock is a word, a Lock or a word of a parody, not {quote(lock)}.")
        found.append(lock)
        if len(found) > MAX_LOCKS:
            raise InputError(f"There are more locks than the limit of {MAX_LOCKS:,}.")
    return sorted(found, key=lambda lock: lock.text is None and lock.start is None)


def _stretches(
    lock: Lock,
    readings: list[str],
    lines: list[SungLine],
    placed: dict[object, list[Placed]],
    profile: Profile,
) -> list[tuple[SungLine, int, int]]:
    if lock.start is not None or lock.end is not None:
        start, end = lock.start, lock.end
        if lock.line is None or not isinstance(start, int) or not isinstance(end, int):
            raise InputError(f"The lock {quote(lock.word)} needs all of line, start and end.")
        if not _is_a_stretch(lines[0], start, end):
            raise InputError(
                f"The lock {quote(lock.word)} cannot stand for morae {start} to {end} of line "
                f"{lock.line}, which is read {' '.join(lines[0].morae)}."
            )
        return [(lines[0], start, end)]
    if lock.text is None:
        found = _nearest_stretch(readings, lines, placed, profile)
        lack = "no stretch that is free"
    else:
        found = [(line, *place) for line in lines for place in _places_of(lock.text, line)]
        lack = f"no stretch {quote(lock.text)}"
    if not found:
        where = "The lyrics have" if lock.line is None else f"Line {lock.line} has"
        raise InputError(
            f"{where} {lack} for the lock {quote(lock.word)}. Give the stretch as it is written, "
            "or in kana as it is sung."
        )
    return found


def _places_of(text: str, line: SungLine) -> list[tuple[int, int]]:
    places: list[tuple[int, int]] = []
    for start, end in sorted({*line.places_of(text), *line.places_of_reading(text)}):
        if _is_a_stretch(line, start, end) and (not places or places[-1][1] <= start):
            places.append((start, end))
    return places


def _nearest_stretch(
    readings: list[str], lines: list[SungLine], placed: dict[object, list[Placed]], profile: Profile
) -> list[tuple[SungLine, int, int]]:
    words = encode(readings)
    longest = int(words.lengths.max()) + _SPARE_MORAE
    free = [
        (line, start, end)
        for line in dict.fromkeys(lines)
        for start in range(len(line.morae))
        for end in range(start + 1, start + longest + 1)
        if _is_a_stretch(line, start, end)
        and not _overlapping(placed.get(line.sound, []), start, end)
    ]
    if not free:
        return []
    stretches = encode("".join(line.morae[start:end]) for line, start, end in free)
    return [free[int(np.argmin(Matcher(words).search(stretches, profile, 1).distances))]]


def _is_a_stretch(line: SungLine, start: int, end: int) -> bool:
    if not 0 <= start < end <= min(len(line.morae), start + MAX_MORAE):
        return False
    is_broken = any(start < position < end for position in line.unreadable)
    return line.can_cut(start) and line.can_cut(end) and not is_broken


def _overlapping(others: list[Placed], start: int, end: int) -> Placed | None:
    return next((other for other in others if other.start < end and start < other.end), None)
