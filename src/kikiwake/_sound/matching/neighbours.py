"""All the entries within a cutoff of each entry, found by the forward-backward method.

A near match spends at most half of the cutoff on the query's first half, or else at most half on
its second. So one walk down the trie, and one down a trie of the words read backwards, can each
be frugal near the root, where the branches are many. It is Mihov and Schulz's method (2004).
"""

import numpy as np

from kikiwake._sound.matching.bounds import Costs, costs_for_walk, costs_of
from kikiwake._sound.matching.encoding import BYTE, SOUND_AFTER, Readings, Sounds
from kikiwake._sound.matching.matcher import Matcher, Matches, Numbers
from kikiwake._sound.matching.ranking import EVERY_ENTRY
from kikiwake._sound.matching.searches import Job, search_all
from kikiwake._sound.matching.trie import IS_FULL, Trie, build_trie
from kikiwake._sound.phonetics.lattice import with_reading_cost
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.sounds import FINAL

# The backward trie is given sounds in place of morae, so each stands for itself.
_SAME_SOUND = np.tile(np.arange(1 << BYTE, dtype=np.uint8), (FINAL + 1, 1))


class Neighbours:
    """Threads may share it."""

    def __init__(self, matcher: Matcher, profile: Profile, roots: Numbers) -> None:
        """`roots` has the root of each reading in the matcher's trie."""
        self._matcher, self._profile = matcher, profile
        self._candidates = EVERY_ENTRY._replace(owners=matcher.owners)
        readings = matcher.readings
        sounds = _backwards(readings.sounds(), readings)
        plain = np.where(sounds > FINAL, sounds - FINAL, sounds).astype(np.uint8)
        self._backward_trie = build_trie(Readings(plain, readings.starts), _SAME_SOUND, roots)
        # That trie does not mark a word's last sound, so its walk takes the cheaper of two costs.
        costs = profile.costs
        either = np.minimum(costs[:, 1 : FINAL + 1], costs[:, FINAL + 1 :])
        self._backward_costs = costs_for_walk(costs, np.hstack([costs[:, :1], either, either]))

    def of(self, queries: Readings, cutoffs: Numbers, roots: Numbers) -> Matches:
        """The matches of each query, in no order, with one for each reading of an entry."""
        sounds, middles = queries.sounds(), queries.lengths // 2
        costs = costs_of(self._profile, False)
        forward = self._walk(self._matcher.trie, costs, sounds, queries, cutoffs, roots, middles)
        backward = self._walk(
            self._backward_trie,
            self._backward_costs,
            _backwards(sounds, queries),
            queries,
            cutoffs,
            roots,
            queries.lengths - 1 - middles,
        )
        size = self._matcher.readings.size
        codes, known = (found.queries * size + found.readings for found in (backward, forward))
        new = backward.take(~np.isin(codes, known, assume_unique=True, kind="sort"))
        new.distances[:] = self._matcher.align(queries, new, self._profile).distances()
        if self._matcher.has_other_readings:
            extra = self._matcher.owners.costs[new.readings]
            new.distances[:] = with_reading_cost(new.distances, extra)
        new = new.take(new.distances <= cutoffs[new.queries])
        return Matches(np.hstack([forward.table, new.table]))

    def _walk(
        self,
        trie: Trie,
        costs: Costs,
        sounds: Sounds,
        queries: Readings,
        cutoffs: Numbers,
        roots: Numbers,
        frugal_places: Numbers,
    ) -> Matches:
        entries = self._matcher.readings
        job = Job(
            trie,
            entries,
            IS_FULL,
            SOUND_AFTER,
            self._candidates,
            np.zeros(0, np.uint32),
            costs,
            sounds,
            queries.starts,
            cutoffs,
            k=entries.size,
            frugal_places=frugal_places,
            roots=roots,
        )
        return Matches(search_all(job))


def _backwards(sounds: Sounds, readings: Readings) -> Sounds:
    """Each reading's sounds in reverse, where they were."""
    mirrors = np.repeat(readings.starts[:-1] + readings.starts[1:] - 1, readings.lengths)
    return np.asarray(sounds[mirrors - np.arange(len(sounds))])
