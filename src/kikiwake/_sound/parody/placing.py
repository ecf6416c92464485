"""Find the stretch that each locked word stands for.

A word of an earlier result follows its stretch when the line is edited. If the stretch itself has
changed, the lock is left out with a warning.
"""

import functools

import numpy as np

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.errors import InputError, first_few, quote, warn
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.parody.choices import LONGEST_STRETCH, Placed
from kikiwake._sound.parody.locks import Lock
from kikiwake._sound.parody.lyrics import Lyrics
from kikiwake._sound.parody.moving import moved_stretch
from kikiwake._sound.parody.rules import Rules
from kikiwake._sound.parody.stretches import Stretches
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.phonetics.alignment import distance_in_sound
from kikiwake._sound.phonetics.lattice import Reading, with_reading_cost
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.reading import read, readings_of
from kikiwake._sound.phonetics.sounds import split_morae

# A word with no stretch is tried on those of up to this many morae more than the longest lock.
_SPARE_MORAE = 3


def place_locks(
    locks: list[Lock], lines: list[SungLine], rules: Rules
) -> dict[object, list[Placed]]:
    """The locked words of each line, under the line's `sound`. Their lines must exist."""
    placed: dict[object, list[Placed]] = {}
    every_option = [_readings_of(lock, rules.lexicon) for lock in locks]
    longest = max((len(split_morae(it.kana)) for each in every_option for it, _ in each), default=0)
    searched: dict[int | None, Stretches] = {}  # Those of one line, or of all.
    distinct, lapsed = list(dict.fromkeys(lines)), []
    for lock, options in with_checkpoints(zip(locks, every_option, strict=True)):
        chosen = distinct if lock.line is None else [lines[lock.line - 1]]
        if lock.start is not None or lock.end is not None:
            found = _counted_stretch(lock, chosen[0])
            lapsed += [] if found else [lock.word]
        elif lock.text is not None:
            found = [(line, *place) for line in chosen for place in _places_of(lock.text, line)]
            _require_a_stretch(lock, found, f"no stretch {quote(lock.text)}")
        else:
            if lock.line not in searched:
                searched[lock.line] = _free_stretches(chosen, longest + _SPARE_MORAE, placed)
            found = searched[lock.line].nearest([it.kana for it, _ in options], rules.profile)
            _require_a_stretch(lock, found, "no stretch that is free")
        for line, start, end in found:
            new = _best_option(lock, options, line.morae, start, end, rules.of(line).profile)
            _add(new, placed.setdefault(line.sound, []), line)
            for stretches in searched.values():
                stretches.take(line.sound, start, end)
    if lapsed:
        warn(lapse_warning(lapsed))
    return placed


def lapse_warning(words: list[str]) -> str:
    named = first_few(list(map(quote, words)))
    return f"These locks were left out, as their stretches have changed: {named}."


def ways_that_locks_want(locks: list[Lock], lyrics: Lyrics, rules: Rules) -> dict[str, SungLine]:
    """Under a line's text, the way to sing it in which a lock was made, or else fits best."""
    wanted: dict[str, SungLine] = {}
    every_line = list(dict.fromkeys(lyrics.ways))
    in_english = [ways for ways in every_line if ways[0].is_english]
    # A lock that has no line may well belong in a Japanese one, so those are searched too.
    searched = functools.cache(lambda ways: Stretches(list(ways), LONGEST_STRETCH))
    every_way = tuple(way for ways in every_line for way in ways)
    for lock in with_checkpoints(locks):
        own = None if lock.line is None else lyrics.ways_of(lock.line)
        if lock.start is not None:
            found = [way for way in own or () if way.reading == lock.sung]
        elif not in_english:
            continue
        else:
            readings = [reading.kana for reading, _ in _readings_of(lock, rules.lexicon)]
            if lock.text is None:
                nearest = searched(own or every_way).nearest(readings, rules.profile)
                found = [way for way, _, _ in nearest if way.is_english]
            else:
                lines = [own] if own else in_english
                found = [it for ways in lines for it in _best_way(lock.text, readings, ways, rules)]
        for way in found:
            wanted.setdefault(way.text, way)
    return wanted


def _best_way(
    text: str, readings: list[str], ways: tuple[SungLine, ...], rules: Rules
) -> list[SungLine]:
    """The way in which the stretch sounds most like the word, if the line has that stretch."""
    distances = {
        (way, kana): distance_in_sound("".join(way.morae[start:end]), kana, rules.profile)
        for way in ways
        for start, end in _places_of(text, way)[:1]
        for kana in readings
    }
    return [min(distances, key=distances.__getitem__)[0]] if distances else []


def _free_stretches(
    lines: list[SungLine], longest: int, placed: dict[object, list[Placed]]
) -> Stretches:
    has_slashes = any(line.cuts for line in lines)
    stretches = Stretches(lines, LONGEST_STRETCH if has_slashes else min(longest, LONGEST_STRETCH))
    for line in lines:
        for lock in placed.get(line.sound, []):
            stretches.take(line.sound, lock.start, lock.end)
    return stretches


def _best_option(
    lock: Lock,
    options: list[tuple[Reading, int | None]],
    morae: list[str],
    start: int,
    end: int,
    profile: Profile,
) -> Placed:
    distances = [
        with_reading_cost(distance_in_sound("".join(morae[start:end]), kana, profile), cost)
        for (kana, cost), _ in options
    ]
    reading, row = options[int(np.argmin(distances))]
    return Placed(start, end, lock.word, *reading, row)


def _add(new: Placed, others: list[Placed], line: SungLine) -> None:
    if new in others:
        return
    for other in others:
        if other.start < new.end and new.start < other.end:
            raise InputError(
                f"The locks {quote(other.word)} and {quote(new.word)} overlap in "
                f"{quote(line.text)}. Drop one of them."
            )
    others.append(new)


def _readings_of(lock: Lock, lexicon: Lexicon) -> list[tuple[Reading, int | None]]:
    """The ways to read the locked word, each with its row if the list has it so."""
    listed: list[tuple[Reading, int | None]] = [
        (reading, row) for row in lexicon.rows_of(lock.word) for reading in lexicon.readings(row)
    ]
    if lock.reading is not None:
        listed = [(reading, row) for reading, row in listed if reading.kana == read(lock.reading)]
    return listed or [(reading, None) for reading in readings_of(lock.word, lock.reading or "")]


def _counted_stretch(lock: Lock, line: SungLine) -> list[tuple[SungLine, int, int]]:
    """It is empty if the lock has lapsed."""
    start, end = lock.start, lock.end
    if lock.line is None or not isinstance(start, int) or not isinstance(end, int):
        raise InputError(f"The lock {quote(lock.word)} needs all of line, start and end.")
    if lock.sung:
        moved = moved_stretch(split_morae(lock.sung), line.morae, start, end)
        if moved is None or not line.is_a_stretch(moved, moved + end - start):
            return []
        return [(line, moved, moved + end - start)]
    if not line.is_a_stretch(start, end):
        raise InputError(
            f"The lock {quote(lock.word)} cannot stand for morae {start} to {end} of line "
            f"{lock.line}, which is read {' '.join(line.morae)}."
        )
    return [(line, start, end)]


def _require_a_stretch(lock: Lock, found: list[tuple[SungLine, int, int]], lack: str) -> None:
    if not found:
        where = "The lyrics have" if lock.line is None else f"Line {lock.line} has"
        raise InputError(
            f"{where} {lack} for the lock {quote(lock.word)}. Give the stretch as it is written, "
            "or in kana as it is sung."
        )


def _places_of(text: str, line: SungLine) -> list[tuple[int, int]]:
    places: list[tuple[int, int]] = []
    for start, end in sorted({*line.places_of(text), *line.places_of_reading(text)}):
        if line.is_a_stretch(start, end) and (not places or places[-1][1] <= start):
            places.append((start, end))
    return places
