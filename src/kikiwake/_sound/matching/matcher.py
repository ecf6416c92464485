"""The one matcher. Search, pairs, parody, find, the rankers and fitting all call it.

Readings and costs go in, and entry numbers and distances come out. Every result is exact: it is
what the edit distance to each entry, and then a stable sort, would give. Costs are whole units.
"""

import functools
import threading
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.locks import fork_safe
from kikiwake._sound.matching.aligning import Alignments, align_matches
from kikiwake._sound.matching.bounds import NEVER, Ints, costs_of, weighted_costs
from kikiwake._sound.matching.encoding import SOUND_AFTER, Readings
from kikiwake._sound.matching.ranking import COST_SHIFT, ENTRY_SHIFT, EVERY_ENTRY, Candidates, Keys
from kikiwake._sound.matching.searches import Job, search_all
from kikiwake._sound.matching.trie import (
    IS_FULL,
    Trie,
    build_trie,
    build_trie_of_endings,
    least_below,
)
from kikiwake._sound.phonetics.profile import Profile

Match = Literal["whole", "start", "end", "inside"]
Numbers = NDArray[np.int64]

# No distance reaches this, so as a cutoff it lets everything pass.
NO_CUTOFF = NEVER // 2

_OPEN_START, _OPEN_END = ("end", "inside"), ("start", "inside")
_NO_GROUPS, _NO_NUMBERS = np.zeros(0, np.uint32), np.zeros(0, np.int64)
_building = fork_safe(threading.Lock())


class Matches(NamedTuple):
    """A column for each match, in the order of the queries, and best first for each query."""

    table: Numbers

    @property
    def queries(self) -> Numbers:
        return np.asarray(self.table[0])

    @property
    def entries(self) -> Numbers:
        return np.asarray(self.table[1])

    @property
    def ends(self) -> Numbers:
        """How many morae of the query were matched."""
        return np.asarray(self.table[2])

    @property
    def distances(self) -> Numbers:
        """The cost of the sounds alone, without a prior or an end cost."""
        return np.asarray(self.table[3])

    def take(self, chosen: NDArray[np.integer] | NDArray[np.bool_]) -> "Matches":
        return Matches(np.ascontiguousarray(self.table[:, chosen]))


class Prior:
    """A cost for each entry of one matcher, which counts in the order but not against a cutoff."""

    def __init__(self, costs: Numbers) -> None:
        self.costs = costs
        self._keys = costs << COST_SHIFT | np.arange(len(costs)) << ENTRY_SHIFT
        self._least_keys: dict[bool, Keys] = {}
        self._is_flat = not costs.any()

    def candidates(self, trie: Trie, open_start: bool) -> Candidates:
        if open_start not in self._least_keys:
            self._least_keys[open_start] = least_below(trie, self._keys)
        # Without the entries' keys, a leaf's entries are known to come in order, best first.
        keys = _NO_NUMBERS if self._is_flat else self._keys
        return EVERY_ENTRY._replace(keys=keys, least_keys=self._least_keys[open_start])


class Matcher:
    """Finds the nearest of a list of readings. It is safe to share between threads."""

    def __init__(self, readings: Readings, trie: Trie | None = None) -> None:
        self.readings = readings
        self.trie = trie or build_trie(readings)
        self._endings: Trie | None = None
        self._flat_prior: Prior | None = None

    def search(
        self,
        queries: Readings,
        profile: Profile,
        k: int,
        *,
        match: Match = "whole",
        cutoffs: Numbers | None = None,
        prior: Prior | None = None,
        allowed: NDArray[np.bool_] | None = None,
        groups: NDArray[np.uint32] | None = None,
        exclude_same: bool = False,
    ) -> Matches:
        """The `k` best entries for each query, within its cutoff.

        `match` says where in an entry the query lies. Of the entries that share a number in
        `groups` (each below the number of entries), only the best is kept.
        """
        open_start = match in _OPEN_START
        trie = self._trie_of_endings() if open_start else self.trie
        if open_start and groups is None:  # An entry is in that trie once for each ending.
            groups = self._own_numbers
        if match != "whole" and prior is None:
            # A free end makes thousands of ties. A prior's keys cut off those that come later.
            if self._flat_prior is None:
                self._flat_prior = Prior(np.zeros(self.readings.size, np.int64))
            prior = self._flat_prior
        job = Job(
            trie,
            self.readings,
            IS_FULL,
            SOUND_AFTER,
            _candidates(trie, open_start, prior, allowed),
            _NO_GROUPS if groups is None else groups,
            costs_of(profile, False),
            queries.sounds(),
            queries.starts,
            _NO_NUMBERS if cutoffs is None else cutoffs,
            k=int(min(k, self.readings.size)),
            open_end=match in _OPEN_END,
            exclude_same=bool(exclude_same),
        )
        return Matches(search_all(job))

    def search_prefixes(
        self,
        queries: Readings,
        profile: Profile,
        k: int,
        end_costs: Ints,
        *,
        each_prefix: bool = False,
        same_length: bool = False,
        cutoffs: Numbers | None = None,
        prior: Prior | None = None,
        allowed: NDArray[np.bool_] | None = None,
        groups: NDArray[np.uint32] | None = None,
        weights: NDArray[np.float64] | None = None,
    ) -> Matches:
        """Match whole entries to the prefixes of each query, all in one walk.

        `end_costs[query, n]` is added to the distance of a match with the first `n` morae, both in
        the order and against the cutoff. It may be negative, and NEVER rules that prefix out.
        The `k` best are kept for `each_prefix`, or else for all the prefixes together. `weights`
        has a factor for the cost of swapping or dropping each of `queries.morae`.
        """
        if end_costs.shape[0] != queries.size or end_costs.shape[1] <= queries.lengths.max():
            raise ValueError("end_costs needs a row for each query and a column for each length.")
        costs, sounds = costs_of(profile, True), queries.sounds()
        if weights is not None:
            costs, shifts = weighted_costs(profile, weights)
            sounds += shifts
        job = Job(
            self.trie,
            self.readings,
            IS_FULL,
            SOUND_AFTER,
            _candidates(self.trie, False, prior, allowed),
            _NO_GROUPS if groups is None else groups,
            costs,
            sounds,
            queries.starts,
            _NO_NUMBERS if cutoffs is None else cutoffs,
            k=int(min(k, self.readings.size * end_costs.shape[1])),
            end_costs=np.ascontiguousarray(end_costs, np.int32).ravel(),
            end_count=end_costs.shape[1],
            same_length=bool(same_length),
            each_prefix=bool(each_prefix),
        )
        return Matches(search_all(job))

    def align(
        self, queries: Readings, matches: Matches, profile: Profile, match: Match = "whole"
    ) -> Alignments:
        open_start, open_end = match in _OPEN_START, match in _OPEN_END
        return align_matches(
            queries, self.readings, matches.table, profile.costs, open_start, open_end
        )

    def is_ready(self, match: Match) -> bool:
        """Whether such a search can start at once. A large list's endings take seconds to index."""
        return match not in _OPEN_START or self._endings is not None

    @functools.cached_property
    def _own_numbers(self) -> NDArray[np.uint32]:
        return np.arange(self.readings.size, dtype=np.uint32)

    def _trie_of_endings(self) -> Trie:
        if self._endings is None:
            with _building:
                self._endings = self._endings or build_trie_of_endings(self.readings)
        return self._endings


def _candidates(
    trie: Trie, open_start: bool, prior: Prior | None, allowed: NDArray[np.bool_] | None
) -> Candidates:
    return (EVERY_ENTRY if prior is None else prior.candidates(trie, open_start)).among(allowed)
