"""Compare the names of one list with those of another, or of itself, by sound and by spelling.

A similarity is a share of what the first name counts for, which depends on the rest of its list.
Among the rows with no close match, `link` also tries to read a name a kanji at a time.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.checkpoints import still_watched, with_checkpoints
from kikiwake._base.locks import cached_property
from kikiwake._base.progress import counter
from kikiwake._sound.matching.encoding import Readings, ranges
from kikiwake._sound.matching.matcher import Matcher, Matches, Numbers
from kikiwake._sound.matching.neighbours import Neighbours
from kikiwake._sound.matching.ranking import Owners
from kikiwake._sound.matching.similarity import cutoffs_for, deletion_costs_of, similarities
from kikiwake._sound.matching.threads import CORES
from kikiwake._sound.matching.trie import build_trie
from kikiwake._sound.names.kanji_by_kanji import read_as
from kikiwake._sound.names.name_list import NameList
from kikiwake._sound.names.shared_parts import cost_of_a_mora
from kikiwake._sound.phonetics.comparing import factor_of
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.spelling import spelling_difference

# Whatever a name shares with others, it counts for at least this many morae, if it has them.
_FEWEST_MORAE = 3
_NO_BLOCK = -1
# Such a reading costs more than any in the trie, and is never a sure match.
_RARE_READING_COST, _MOST_BY_A_RARE_READING = 1000, 0.89
# In place of a reading's number, this says that the name was read as the other of its pair is.
THE_OTHERS_READING = -1
BATCH = 256


class Findings(NamedTuple):
    """Pairs of names, each with the numbers of the two readings that matched."""

    ones: Numbers
    others: Numbers
    one_readings: Numbers
    other_readings: Numbers
    scores: NDArray[np.float64]

    def take(self, chosen: NDArray[np.integer] | NDArray[np.bool_]) -> "Findings":
        return Findings(*(column[chosen] for column in self))  # type: ignore[arg-type]

    def each(self) -> Iterator[tuple[int, int, int, int, float]]:
        for start in with_checkpoints(range(0, len(self.ones), BATCH)):
            yield from zip(*(it[start : start + BATCH].tolist() for it in self), strict=True)

    def best(self) -> "Findings":
        """Each pair once, by its best score, in the order of the names."""
        found = self.take(np.lexsort((-self.scores, self.others, self.ones)))
        return found.take(np.diff(found.ones << 32 | found.others, prepend=-1) != 0)


def gathered(findings: Iterable[Findings]) -> Findings:
    none = (*[np.zeros(0, np.int64)] * 4, np.zeros(0))
    return Findings(*map(np.concatenate, zip(none, *findings, strict=True)))


class Comparison:
    """A similarity is a share of the size of the name in `queries`. Threads may share this."""

    def __init__(
        self, queries: NameList, targets: NameList, profile: Profile, threads: int | None
    ) -> None:
        self.queries, self.targets = queries, targets
        self._profile, self._threads = profile, threads or CORES
        # Each block has a trie of its own, so that a name meets only those of its block.
        numbers = {block: number for number, block in enumerate(dict.fromkeys(targets.blocks))}
        self._target_roots = np.array([numbers[block] for block in targets.blocks], np.int64)
        self._roots = np.array([numbers.get(one, _NO_BLOCK) for one in queries.blocks], np.int64)
        self.searchable: Numbers = np.flatnonzero(self._roots != _NO_BLOCK)
        if len(self.searchable):
            owners = Owners(targets.owners.astype(np.uint32), targets.costs.astype(np.uint16))
            trie = build_trie(targets.readings, roots=self._target_roots[targets.owners])
            self._matcher = Matcher(targets.readings, trie, owners)
            self._sizes, self._factors = self._weigh()

    def _weigh(self) -> tuple[Numbers, NDArray[np.float64]]:
        """Each name's size, less what it shares with many, and each reading's `factor_of`."""
        names, costs = self.queries, self._profile.costs
        in_full, firsts = deletion_costs_of(names.readings, costs), names.starts[:-1]
        sizes = in_full[firsts]
        for each in {names, self.targets}:
            discounts = each.shared_parts.discounts(names.readings, costs)
            sizes = np.minimum(sizes, in_full[firsts] - np.maximum.reduceat(discounts, firsts))
        least = np.minimum(in_full[firsts], max(_FEWEST_MORAE * cost_of_a_mora(costs), 1))
        sizes = np.maximum(sizes, least)
        return sizes, factor_of(names.costs, in_full, sizes[names.owners])

    def in_order_of_sound(self) -> Numbers:
        """So ordered, each walk finds in the CPU's cache much of what the last one left there."""
        names, (morae, starts) = self.searchable, self.queries.readings
        firsts = self.queries.starts[names]
        heads = [morae[np.minimum(starts[firsts] + at, len(morae) - 1)] for at in (3, 2, 1, 0)]
        return names[np.lexsort(np.array([*heads, self._roots[names]]))]

    def nearest(self, names: Numbers, min_similarity: float, k: int) -> Findings:
        """At least the `k` names that sound most like each of these, within the threshold."""

        def search(readings: Readings, cutoffs: Numbers, roots: Numbers) -> Matches:
            return self._matcher.search(readings, self._profile, k, cutoffs=cutoffs, roots=roots)

        return self._by_sound(names, min_similarity, search)

    def all_within(self, names: Numbers, min_similarity: float) -> Findings:
        """For a whole list under a wide threshold, this is several times faster than `nearest`."""
        return self._by_sound(names, min_similarity, self._neighbours.of)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._matcher, self._profile, self._target_roots[self.targets.owners])

    def _by_sound(
        self,
        names: Numbers,
        min_similarity: float,
        search: Callable[[Readings, Numbers, Numbers], Matches],
    ) -> Findings:
        queries = self.queries
        numbers = ranges(queries.starts[names], queries.starts[names + 1])
        limits = cutoffs_for(min_similarity, self._sizes[queries.owners[numbers]])
        is_in_reach = queries.costs[numbers] <= limits
        numbers, limits = numbers[is_in_reach], limits[is_in_reach]
        ones, costs, factors = (
            queries.owners[numbers],
            queries.costs[numbers],
            self._factors[numbers],
        )
        cutoffs = np.ceil((limits - costs) / factors).astype(np.int64)
        matches = search(queries.readings.take(numbers), cutoffs, self._roots[ones])
        at = matches.queries
        distances = np.ceil(matches.distances * factors[at]).astype(np.int64) + costs[at]
        scores = similarities(distances, self._sizes[ones[at]])
        found = Findings(ones[at], matches.entries, numbers[at], matches.readings, scores)
        return found.take(distances <= limits[at]).best()

    def by_rare_readings(self, names: Numbers, others: Numbers, min_similarity: float) -> Findings:
        """The matches among these names in which kanji are read in a way that the trie lacks."""
        queries, targets = self.queries, self.targets
        matches = [
            (name, targets.owners[reading], THE_OTHERS_READING, reading)
            for name, reading in read_as(queries, names.tolist(), targets, others.tolist())
        ]
        matches += [
            (queries.owners[reading], other, reading, THE_OTHERS_READING)
            for other, reading in read_as(targets, others.tolist(), queries, names.tolist())
        ]
        ones, others, *readings = np.array(matches, np.int64).reshape(-1, 4).T
        scores = similarities(np.full(len(ones), _RARE_READING_COST), self._sizes[ones])
        scores = np.minimum(scores, _MOST_BY_A_RARE_READING)
        found = Findings(ones, others, readings[0], readings[1], scores)
        is_in_block = self._roots[ones] == self._target_roots[others]
        return found.take(is_in_block & (scores >= min_similarity))

    def in_batches(
        self, work: Callable[[Numbers], Findings], names: Numbers, size: int = BATCH
    ) -> Iterator[Findings]:
        batches = [names[start : start + size] for start in range(0, len(names), size)]
        pool = ThreadPoolExecutor(self._threads, "kikiwake-names")
        try:
            with counter("Comparing names", len(batches)) as advance:
                for findings in pool.map(still_watched(work), batches):
                    yield findings
                    advance()
        finally:
            pool.shutdown(cancel_futures=True)

    def by_spelling(self, min_similarity: float) -> Iterator[Findings]:
        """The names that are spelled alike, whatever their readings, a batch at a time."""
        queries, targets = self.queries, self.targets
        keys = _spelling_keys(queries, self._roots)
        if not len(keys):
            return
        target_keys = _spelling_keys(targets, self._target_roots)
        order = np.argsort(target_keys)
        starts, ends = (target_keys[order].searchsorted(keys, side) for side in ("left", "right"))
        shared = np.flatnonzero(ends - starts > (1 if queries is targets else 0))
        for at in np.array_split(shared, len(shared) // BATCH + 1):
            ones = np.repeat(queries.by_spelling.entries[at], (ends - starts)[at]).astype(np.int64)
            others = targets.by_spelling.entries[order[ranges(starts[at], ends[at])]]
            differences = [
                spelling_difference(queries.words[one], targets.words[other])
                for one, other in with_checkpoints(zip(ones.tolist(), others.tolist(), strict=True))
            ]
            scores = 1 - np.array(differences, np.float64)  # None becomes NaN, which never passes.
            readings = queries.starts[ones], targets.starts[others]
            found = Findings(ones, others.astype(np.int64), *readings, scores)
            yield found.take(scores >= min_similarity).best()


def _spelling_keys(names: NameList, roots: Numbers) -> Numbers:
    hashes, numbers = names.by_spelling
    return np.asarray(roots[numbers] << 32 | hashes)
