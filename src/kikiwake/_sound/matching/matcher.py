"""The one matcher. Search, pairs, parody, find, the rankers and fitting all call it.

Readings and costs go in, and entry numbers and distances come out. Every result is exact: it is
what the edit distance to each reading, and then a stable sort, would give. Costs are whole units.
An entry with several readings has a path in the trie for each.
"""

import contextlib
import functools
import threading
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.locks import fork_safe
from kikiwake._sound.matching.aligning import Alignments, align_matches
from kikiwake._sound.matching.bounds import NEVER, Ints, costs_of, weighted_costs
from kikiwake._sound.matching.encoding import SOUND_AFTER, Readings
from kikiwake._sound.matching.ranking import (
    COST_SHIFT,
    ENTRY_SHIFT,
    EVERY_ENTRY,
    ONE_READING_EACH,
    Candidates,
    Keys,
    Owners,
)
from kikiwake._sound.matching.searches import Job, search_all
from kikiwake._sound.matching.trie import (
    IS_FULL,
    Trie,
    build_trie,
    build_trie_of_endings,
    leaf_of,
    least_below,
)
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.sounds import to_sounds

Match = Literal["whole", "start", "end", "inside"]
Numbers = NDArray[np.int64]

# No distance reaches this, so as a cutoff it lets everything pass.
NO_CUTOFF = NEVER // 2

_OPEN_START, _OPEN_END = ("end", "inside"), ("start", "inside")
_NO_GROUPS, _NO_NUMBERS = np.zeros(0, np.uint32), np.zeros(0, np.int64)
_MOST_MORAE_IN_A_SMALL_LIST = 1_000_000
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
        """The cost of the sounds and of the entry's reading, without a prior or an end cost."""
        return np.asarray(self.table[3])

    @property
    def readings(self) -> Numbers:
        """The number of the reading by which the entry matched."""
        return np.asarray(self.table[4])

    def take(self, chosen: NDArray[np.integer] | NDArray[np.bool_]) -> "Matches":
        return Matches(np.ascontiguousarray(self.table[:, chosen]))


class Prior:
    """A cost for each entry of one matcher, which counts in the order but not against a cutoff."""

    def __init__(self, costs: Numbers, owners: Owners = ONE_READING_EACH) -> None:
        self.costs = costs
        if len(owners.entries):
            costs = costs[owners.entries]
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
    """Finds the nearest entries of a list. It is safe to share between threads."""

    def __init__(
        self, readings: Readings, trie: Trie | None = None, owners: Owners = ONE_READING_EACH
    ) -> None:
        self.readings, self.owners = readings, owners
        self.has_other_readings = len(owners.entries) > 0
        self.size = int(owners.entries[-1]) + 1 if self.has_other_readings else readings.size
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
        roots: Numbers | None = None,
    ) -> Matches:
        """The `k` best entries for each query, within its cutoff.

        `match` says where in an entry the query lies. Of the readings that share a number in
        `groups` (each below the number of readings), only the best is kept. By default, those
        are the readings of one entry. `roots` has each query's root, if the trie has several.
        """
        open_start = match in _OPEN_START
        trie = self._trie_of_endings() if open_start else self.trie
        # In the trie of endings, even an entry with one reading has several paths.
        if groups is None and (open_start or self.has_other_readings):
            groups = self.entries_of_readings
        if match != "whole" and prior is None:
            # A free end makes thousands of ties. A prior's keys cut off those that come later.
            if self._flat_prior is None:
                self._flat_prior = Prior(np.zeros(self.size, np.int64), self.owners)
            prior = self._flat_prior
        job = Job(
            trie,
            self.readings,
            IS_FULL,
            SOUND_AFTER,
            self._candidates(trie, open_start, prior, allowed),
            _NO_GROUPS if groups is None else groups,
            costs_of(profile, False),
            queries.sounds(),
            queries.starts,
            _NO_NUMBERS if cutoffs is None else cutoffs,
            k=int(min(k, self.readings.size)),
            roots=_NO_NUMBERS if roots is None else roots,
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
        has a factor for the cost of swapping or dropping each of `queries.morae`. Without `groups`,
        an entry may match once by each of its readings.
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
            self._candidates(self.trie, False, prior, allowed),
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

    @functools.cached_property
    def entries_of_readings(self) -> NDArray[np.uint32]:
        if self.has_other_readings:
            return self.owners.entries
        return np.arange(self.size, dtype=np.uint32)

    def first_readings(self, entries: Numbers) -> Numbers:
        """The number of each entry's first reading. Its others follow, up to the next entry's."""
        if self.has_other_readings:
            return self.owners.entries.searchsorted(entries.astype(np.uint32))
        return entries

    def entries_sounding_as(self, reading: str) -> NDArray[np.uint32]:
        """Those with a reading of exactly this sound, whatever it costs."""
        return self.entries_of_readings[leaf_of(self.trie, to_sounds(reading))]

    def _trie_of_endings(self) -> Trie:
        if self._endings is None:
            # Large lists go one at a time, to save memory. A small one does not wait for them.
            is_large = len(self.readings.morae) > _MOST_MORAE_IN_A_SMALL_LIST
            with _building if is_large else contextlib.nullcontext():
                self._endings = self._endings or build_trie_of_endings(self.readings)
        return self._endings

    def _candidates(
        self, trie: Trie, open_start: bool, prior: Prior | None, allowed: NDArray[np.bool_] | None
    ) -> Candidates:
        candidates = EVERY_ENTRY if prior is None else prior.candidates(trie, open_start)
        if self.has_other_readings:
            candidates = candidates._replace(owners=self.owners)
        return candidates.among(allowed)
