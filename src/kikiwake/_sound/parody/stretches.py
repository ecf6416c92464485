"""The stretch of the lyrics that a word sounds most like, of those that are still free."""

import dataclasses
import functools

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.phonetics.profile import Profile


class Stretches:
    """They are in a trie, so that a search for a word does not go through all the lyrics."""

    def __init__(self, lines: list[SungLine], longest: int) -> None:
        self._places: list[tuple[SungLine, int, int]] = []
        self._numbers: dict[object, range] = {}
        for line in lines:
            if line.sound not in self._numbers:
                first = len(self._places)
                self._places += [(line, *place) for place in line.stretches(longest)]
                self._numbers[line.sound] = range(first, len(self._places))
        self._is_free = np.ones(len(self._places), np.bool_)
        readings = ("".join(line.morae[start:end]) for line, start, end in self._places)
        self._matcher = Matcher(encode(readings)) if self._places else None

    def take(self, sound: object, start: int, end: int) -> None:
        for number in self._numbers.get(sound, ()):
            _, its_start, its_end = self._places[number]
            if its_start < end and start < its_end:
                self._is_free[number] = False

    def nearest(self, readings: list[str], profile: Profile) -> list[tuple[SungLine, int, int]]:
        """One stretch, or none if all are taken. Of equally near ones, it is the earliest."""
        if self._matcher is None:
            return []
        found = self._matcher.search(encode(readings), _turned(profile), 1, allowed=self._is_free)
        best = sorted(zip(found.distances.tolist(), found.entries.tolist(), strict=True))[:1]
        return [self._places[number] for _, number in best]


@dataclasses.dataclass(frozen=True, eq=False)
class _Turned(Profile):
    """A parody edits a stretch into a word, but here the word is the query."""

    forward: Profile | None = None

    @functools.cached_property
    def costs(self) -> NDArray[np.int32]:
        assert self.forward
        return np.ascontiguousarray(self.forward.costs.T)


@functools.lru_cache(maxsize=8)
def _turned(profile: Profile) -> Profile:
    return _Turned(profile.weights, forward=profile)
