"""Search: the entries that sound most like a query, by any reading of either.

The first reading of each query is searched first. Its k-th hit then sets a cutoff for the query's
other readings, so that their walks are short. A match by spelling is a lookup beside the walks.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, UnreadableError
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Hit, Query
from kikiwake._sound.matching.encoding import Readings, encode
from kikiwake._sound.matching.matcher import NO_CUTOFF, Matches, Numbers
from kikiwake._sound.matching.similarity import ROUNDING, cutoffs_for, deletion_costs_of
from kikiwake._sound.matching.threads import map_batches
from kikiwake._sound.options import SearchOptions
from kikiwake._sound.phonetics.comparing import QueryReading, weigh
from kikiwake._sound.phonetics.heard import profile_for_heard
from kikiwake._sound.phonetics.kana import is_kana
from kikiwake._sound.phonetics.lattice import Reading
from kikiwake._sound.phonetics.profile import UNITS_PER_COST, Profile, load_profile
from kikiwake._sound.phonetics.query_readings import query_readings
from kikiwake._sound.phonetics.sounds import split_morae
from kikiwake._sound.results import Hits, ManyHits
from kikiwake._sound.rhyme import Rhymes, as_lyrics, wants_rhymes

Allowed = NDArray[np.bool_] | None

_GROWTH = 4


class Asked(NamedTuple):
    """A query that has been read. `spelled` is what `Lexicon.spelled_like` gives for it."""

    query: Query
    readings: list[Reading]
    spelled: dict[int, float]


class _Found(NamedTuple):
    """An entry by one pair of readings. These sort from the best to the worst."""

    cost: int  # The distance, with the cost of the entry's rarity.
    entry: int
    distance: int
    reading: int  # The entry's, by its number in the matcher.
    query_reading: str
    is_heard: bool = False  # Whether it was compared under the costs of heard English.


class _Ranked(NamedTuple):
    matches: Matches
    readings: Readings  # Those that the matches name as their queries.
    queries: Numbers  # Each match's place in the batch.
    sizes: list[int]  # The deletion cost of its query's first reading, or none if that matched.
    heard: Sequence[int] = ()  # The matches that were compared under the costs of heard English.


class Search:
    """The options of `Index.search`, prepared once for any number of queries."""

    def __init__(self, lexicon: Lexicon, options: SearchOptions) -> None:
        if options.k is None and not options.has_threshold:
            raise InputError("To get all the hits, give max_distance or min_similarity too.")
        self._lexicon, self._options = lexicon, options
        self._k = options.k or lexicon.matcher.readings.size
        self._profile = load_profile(options.profile)
        self._allowed = lexicon.allowed(options.where)
        self._prior = lexicon.prior(options.familiarity, self._profile)
        self._groups = None if options.unique is None else lexicon.groups(options.unique)
        self._rhymes = Rhymes(lexicon, options) if wants_rhymes(options) else None

    def read(self, query: Query) -> Asked:
        """A text that cannot be read, such as C++, takes the reading of an entry spelled so."""
        try:
            text = as_lyrics(query.text) if self._rhymes else query.text
            readings = query_readings(text, query.reading)
        except UnreadableError:
            spelled = self._lexicon.spelled_like(query.text)
            if not spelled or query.reading:
                raise
            nearest = min(spelled, key=lambda entry: (spelled[entry], entry))
            readings = [Reading(self._lexicon.contents.readings[nearest])]
        # A built-in list has one entry for each sound, so kana find their own without a lookup.
        if self._lexicon.contents.spellings and self._prior is None and is_kana(query.text):
            return Asked(query, readings, {})
        return Asked(query, readings, self._lexicon.spelled_like(query.text))

    def many(self, queries: Sequence[Query], threads: int | None = None) -> ManyHits:
        """A query that cannot be read gets no hits and an `error`, and stops no other."""
        readable, failed = [], {}
        for number, query in enumerate(queries):
            try:
                readable.append(self.read(query))
            except InputError as error:
                failed[number] = Hits([], query, error=f"{query.place.capitalize()}: {error}")
        found = iter(map_batches(self, readable, threads, lambda one: len(one.readings[0].kana)))
        return ManyHits(failed[at] if at in failed else next(found) for at in range(len(queries)))

    def __call__(self, batch: Sequence[Asked]) -> list[Hits]:
        if self._rhymes:
            return [self._rhymes(asked.query, asked.readings[0].kana) for asked in batch]
        if self._options.exclude_same and any(map(self._is_same_in_other_ways, batch)):
            return [self._hits([asked], self._unlike(asked))[0] for asked in batch]
        return self._hits(batch, self._allowed)

    def entries(self, batch: Sequence[Asked]) -> list[Numbers]:
        """Only the numbers of each query's hits, which is far quicker where they are many."""
        ranked = self._rank(batch, self._allowed)
        starts = np.searchsorted(ranked.queries, range(1, len(batch)))
        return np.split(ranked.matches.entries, starts)

    def _is_same_in_other_ways(self, asked: Asked) -> bool:
        """The matcher drops a reading that sounds as the query's does, but not its whole entry."""
        has_others = len(asked.readings) > 1 or self._lexicon.matcher.has_other_readings
        return has_others or bool(asked.spelled)

    def _unlike(self, asked: Asked) -> Allowed:
        """Which entries share neither the query's spelling nor the sound of one of its readings."""
        allowed = np.ones(len(self._lexicon), np.bool_)
        allowed[[entry for entry, difference in asked.spelled.items() if not difference]] = False
        for reading in asked.readings:
            allowed[self._lexicon.matcher.entries_sounding_as(reading.kana)] = False
        return allowed if self._allowed is None else allowed & self._allowed

    def _rank(self, batch: Sequence[Asked], allowed: Allowed) -> _Ranked:
        firsts = encode([asked.readings[0].kana for asked in batch])
        cutoffs = self._cutoffs(firsts) if self._options.has_threshold else None
        matches = self._nearest(firsts, self._profile, self._k, cutoffs, allowed)
        if _is_complete(batch, matches):
            return _Ranked(matches, firsts, matches.queries, [])

        weighed = [weigh(asked.readings, self._profile) for asked in batch]
        limits = [NO_CUTOFF] * len(batch) if cutoffs is None else cutoffs.tolist()
        rows = self._rows(matches, [readings[0] for readings in weighed])
        numbers, sizes, chosen = [], [], []
        for number, (asked, found, limit) in enumerate(zip(batch, rows, limits, strict=True)):
            first, *others = weighed[number]
            for profile in dict.fromkeys(one.profile for one in others):
                alike = [one for one in others if one.profile is profile]
                found = self._with_other_readings(alike, found, limit, allowed)
            if asked.spelled:
                found = self._with_spelled(asked, found, first.size, limit, allowed)
            numbers += [number] * len(found)
            sizes += [first.size] * len(found)
            chosen += found
        table = [
            (at, one.entry, len(split_morae(one.query_reading)), one.distance, one.reading)
            for at, one in enumerate(chosen)
        ]
        matches = Matches(np.array(table, np.int64).reshape(-1, 5).T.copy())
        readings = encode([one.query_reading for one in chosen])
        heard = [at for at, one in enumerate(chosen) if one.is_heard]
        return _Ranked(matches, readings, np.array(numbers), sizes, heard)

    def _nearest(
        self, queries: Readings, profile: Profile, k: int, cutoffs: Numbers | None, allowed: Allowed
    ) -> Matches:
        return self._lexicon.matcher.search(
            queries,
            profile,
            k,
            match=self._options.part,
            cutoffs=cutoffs,
            prior=self._prior,
            allowed=allowed,
            groups=self._groups,
            exclude_same=self._options.exclude_same,
        )

    def _rows(self, matches: Matches, readings: list[QueryReading]) -> list[list[_Found]]:
        """The matches of each of the readings that were searched for."""
        rows: list[list[_Found]] = [[] for _ in readings]
        for at, entry, _, in_sound, number in zip(*matches.table.tolist(), strict=True):
            distance = readings[at].distance_for(in_sound)
            cost = distance + self._rarity_cost(entry)
            is_heard = readings[at].profile is not self._profile
            rows[at].append(_Found(cost, entry, distance, number, readings[at].kana, is_heard))
        return rows

    def _with_other_readings(
        self, others: list[QueryReading], best: list[_Found], limit: int, allowed: Allowed
    ) -> list[_Found]:
        count, reach = self._k, min(limit, self._worst(best))
        while others := [one for one in others if one.cost <= reach]:
            cutoffs = np.array([one.cutoff_for(reach) for one in others])
            queries = encode([one.kana for one in others])
            matches = self._nearest(queries, others[0].profile, count, cutoffs, allowed)
            rows = self._rows(matches, others)
            within = [one for found in rows for one in found if one.distance <= limit]
            best = self._distinct(sorted(best + within))
            if self._prior is None:
                break
            # The walk weighs rarity against the distance in sound. Where that counts for more, a
            # better hit may lie further down, unless even the walk's last cost is too high.
            walked = np.zeros(len(others), np.int64)
            np.maximum.at(
                walked, matches.queries, matches.distances + self._prior.costs[matches.entries]
            )
            others = [
                one
                for one, found, last in zip(others, rows, walked.tolist(), strict=True)
                if len(found) == count and last + one.cost <= self._worst(best)
            ]
            count, reach = count * _GROWTH, min(limit, self._worst(best))
        return best

    def _with_spelled(
        self, asked: Asked, best: list[_Found], size: int, limit: int, allowed: Allowed
    ) -> list[_Found]:
        """An entry with the query's own spelling comes first, or for kana at least has a place."""
        entries = [entry for entry in asked.spelled if allowed is None or allowed[entry]]
        numbers = self._lexicon.matcher.first_readings(np.array(entries, np.int64)).tolist()
        spelled = []
        for entry, number in zip(entries, numbers, strict=True):
            if (distance := int(asked.spelled[entry] * size)) <= limit:
                cost, kana = distance + self._rarity_cost(entry), self._lexicon.all_readings[number]
                spelled.append(_Found(cost, entry, distance, number, kana))
        own = {entry for entry in entries if not asked.spelled[entry]}
        # Of several such entries, the very same text goes first, and then the query's own sound.
        matcher, first = self._lexicon.matcher, asked.readings[0].kana
        sounding = set(matcher.entries_sounding_as(first).tolist() if len(own) > 1 else ())

        def order(one: _Found) -> tuple[bool, bool, bool, _Found]:
            if one.entry not in own:
                return True, True, True, one
            is_variant = self._lexicon.contents.words[one.entry] != asked.query.text
            return False, is_variant, one.entry not in sounding, one

        best = self._distinct(sorted(best + spelled, key=order))
        return sorted(best) if _is_in_kana(asked) else best

    def _distinct(self, found: list[_Found]) -> list[_Found]:
        """The first `k` of different entries, or of different groups."""
        kept: dict[int, _Found] = {}
        for one in found:
            group = one.entry if self._groups is None else self._groups.item(one.reading)
            kept.setdefault(group, one)
        return list(kept.values())[: self._k]

    def _worst(self, best: list[_Found]) -> int:
        return best[-1].cost if len(best) == self._k else NO_CUTOFF

    def _rarity_cost(self, entry: int) -> int:
        return self._prior.costs.item(entry) if self._prior else 0

    def _cutoffs(self, queries: Readings) -> Numbers:
        options = self._options
        deletion_costs = deletion_costs_of(queries, self._profile.costs)
        cutoffs = cutoffs_for(options.min_similarity or 0, deletion_costs)
        if options.max_distance is None:
            return cutoffs
        return np.minimum(
            cutoffs, int(min(options.max_distance * UNITS_PER_COST + ROUNDING, NO_CUTOFF))
        )

    def _hits(self, batch: Sequence[Asked], allowed: Allowed) -> list[Hits]:
        lexicon, match = self._lexicon, self._options.part
        matches, readings, numbers, sizes, heard = self._rank(batch, allowed)
        alignments = lexicon.matcher.align(readings, matches, self._profile, match)
        steps = alignments.as_steps()
        if heard:
            again = lexicon.matcher.align(
                readings, matches.take(np.array(heard)), profile_for_heard(self._profile), match
            )
            for at, own in zip(heard, again.as_steps(), strict=True):
                steps[at] = own
        _, entries, _, distances, of_entries = matches.table.tolist()
        rows = zip(
            numbers.tolist(),
            entries,
            of_entries,
            distances,
            sizes or alignments.deletion_costs.tolist(),
            steps,
            self._prior.costs[matches.entries].tolist() if self._prior else [0] * len(entries),
            strict=True,
        )
        hits = [Hits([], asked.query, asked.readings) for asked in batch]
        words, kana = lexicon.contents.words, lexicon.all_readings
        for query, entry, reading, distance, size, alignment, rarity_cost in rows:
            hit = Hit(
                words[entry],
                kana[reading],
                distance / UNITS_PER_COST,
                lexicon.spellings(entry),
                lexicon.fields(entry),
                alignment,
                max(size - distance, 0) / size,
                rarity_cost / UNITS_PER_COST,
            )
            hits[query].append(hit)
        return hits


def _is_in_kana(asked: Asked) -> bool:
    """Kana only say how a word sounds, so an entry that is spelled so goes before no other."""
    return is_kana(asked.query.text)


def _is_complete(batch: Sequence[Asked], matches: Matches) -> bool:
    """Whether the matches of the first readings leave nothing to add or to put in another order."""
    spelled = set()
    for at, asked in enumerate(batch):
        if len(asked.readings) > 1 or (asked.spelled and not _is_in_kana(asked)):
            return False
        spelled |= {(at, entry, 0) for entry in asked.spelled}
    if not spelled:
        return True
    queries, entries, _, distances, _ = matches.table.tolist()
    return spelled.issubset(zip(queries, entries, distances, strict=True))
