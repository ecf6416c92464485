"""Find each lock's stretch in lyrics that were edited, so that no lock can fail a request."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from kikiwake._sound.parody.locks import Lock
from kikiwake._sound.parody.lyrics import Lyrics
from kikiwake._sound.parody.moving import moved_stretch
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.phonetics.sounds import split_morae

_MOST_PIECES = 3
# A line that is less alike than this is another line, and not an edit of the old one.
_LEAST_ALIKE = 0.5


class _Line(NamedTuple):
    number: int
    way: SungLine


class Follower:
    """Of two locks that want the same morae, the one that is followed first gets them."""

    def __init__(self, text: str) -> None:
        self._ways = Lyrics(text).ways
        self._by_reading: dict[str, list[_Line]] = {}
        for number, ways in enumerate(self._ways, start=1):
            for way in ways:
                self._by_reading.setdefault(way.reading, [_Line(number, way)])
        self._heirs: dict[tuple[str, int, int], list[_Line]] = {}
        self._way_of_text: dict[str, SungLine] = {}
        self._placed: dict[object, list[tuple[int, int, str, str | None]]] = {}

    def follow(self, lock: Lock, last_line: int | None) -> Lock | None:
        """The lock as it is counted now, or None if it has lapsed."""
        if not lock.sung or lock.line is None or lock.start is None or lock.end is None:
            return lock
        key = lock.sung, lock.line, lock.line if last_line is None else last_line
        if key not in self._heirs:
            self._heirs[key] = self._heirs_of(*key)
        # A line that was moved is found by its reading alone.
        for lines in self._heirs[key], self._by_reading.get(lock.sung, []):
            for (number, way), start in _moved(lock.sung, lock.start, lock.end, lines):
                end = start + lock.end - lock.start
                if self._claim(way, start, end, lock):
                    return replace(lock, line=number, start=start, end=end, sung=way.reading)
        return None

    def _heirs_of(self, sung: str, first: int, last: int) -> list[_Line]:
        """Among these lines, the one that the old line became, or those that it was split into."""
        lines = []
        for number in range(max(first, 1), min(last, len(self._ways)) + 1):
            way = max(
                self._ways[number - 1],
                key=lambda it: (it.reading == sung, LCSseq.similarity(sung, it.reading)),
            )
            lines += [_Line(number, way)] if way.morae else []
        if len(lines) < 2:
            return lines

        def likeness(run: list[_Line]) -> float:
            reading = "".join(line.way.reading for line in run)
            alike = Indel.normalized_similarity(sung, reading)
            return max(alike, _LEAST_ALIKE) if sung in reading else alike

        sizes = range(1, _MOST_PIECES + 1)
        best = max((lines[at : at + n] for n in sizes for at in range(len(lines))), key=likeness)
        return best if likeness(best) >= _LEAST_ALIKE else []

    def _claim(self, way: SungLine, start: int, end: int, lock: Lock) -> bool:
        if not way.is_a_stretch(start, end):
            return False
        new, placed = (start, end, lock.word, lock.reading), self._placed.setdefault(way.sound, [])
        if any(other != new and other[0] < end and start < other[1] for other in placed):
            return False
        # A line of English can be sung in only one way at a time.
        if self._way_of_text.setdefault(way.text, way) is not way:
            return False
        placed.append(new)
        return True


def _moved(sung: str, start: int, end: int, lines: list[_Line]) -> Iterator[tuple[_Line, int]]:
    """The line in which the stretch now starts and its place there, unless it has changed."""
    old, new = split_morae(sung), [mora for line in lines for mora in line.way.morae]
    # A line that was joined to others is still whole, and an alignment might scatter it.
    whole = (at + start for at in range(len(new)) if new[at : at + len(old)] == old)
    at = next(whole, None)
    if at is None and (at := moved_stretch(old, new, start, end)) is None:
        return
    for line in lines:
        if 0 <= at < len(line.way.morae):
            yield line, at
        at -= len(line.way.morae)
