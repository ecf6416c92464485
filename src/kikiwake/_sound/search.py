"""Search: the entries that sound most like a query."""

from collections.abc import Sequence

import numpy as np

from kikiwake._base.errors import InputError
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Hit
from kikiwake._sound.matching.encoding import Readings, encode
from kikiwake._sound.matching.matcher import NO_CUTOFF, Numbers
from kikiwake._sound.matching.similarity import ROUNDING, cutoffs_for, deletion_costs_of
from kikiwake._sound.options import SearchOptions
from kikiwake._sound.phonetics.profile import UNITS_PER_COST, load_profile


class Search:
    """The options of `Index.search`, prepared once for any number of queries."""

    def __init__(self, lexicon: Lexicon, options: SearchOptions) -> None:
        if options.k is None and not options.has_threshold:
            raise InputError("To get all the hits, give max_distance or min_similarity too.")
        self._lexicon, self._options = lexicon, options
        self._k = options.k or len(lexicon)
        self._profile = load_profile(options.profile)
        self._allowed = lexicon.allowed(options.where)
        self._prior = lexicon.prior(options.familiarity, self._profile)
        self._groups = None if options.unique is None else lexicon.groups(options.unique)

    def __call__(self, readings: Sequence[str]) -> list[list[Hit]]:
        lexicon, options, queries = self._lexicon, self._options, encode(readings)
        matches = lexicon.matcher.search(
            queries,
            self._profile,
            self._k,
            match=options.match,
            cutoffs=self._cutoffs(queries) if options.has_threshold else None,
            prior=self._prior,
            allowed=self._allowed,
            groups=self._groups,
            exclude_same=options.exclude_same,
        )
        alignments = lexicon.matcher.align(queries, matches, self._profile, options.match)
        query_numbers, entries, _, distances = matches.table.tolist()
        rows = zip(
            query_numbers,
            entries,
            distances,
            alignments.deletion_costs.tolist(),
            alignments.as_steps(),
            self._prior.costs[matches.entries].tolist() if self._prior else [0] * len(entries),
            strict=True,
        )
        hits: list[list[Hit]] = [[] for _ in readings]
        words, entry_readings = lexicon.contents.words, lexicon.contents.readings
        for query, entry, distance, deletion_cost, alignment, rarity_cost in rows:
            hit = Hit(
                words[entry],
                entry_readings[entry],
                distance / UNITS_PER_COST,
                lexicon.spellings(entry),
                lexicon.fields(entry),
                alignment,
                max(deletion_cost - distance, 0) / deletion_cost,
                rarity_cost / UNITS_PER_COST,
            )
            hits[query].append(hit)
        return hits

    def _cutoffs(self, queries: Readings) -> Numbers:
        options = self._options
        deletion_costs = deletion_costs_of(queries, self._profile.costs)
        cutoffs = cutoffs_for(options.min_similarity or 0, deletion_costs)
        if options.max_distance is None:
            return cutoffs
        return np.minimum(
            cutoffs, int(min(options.max_distance * UNITS_PER_COST + ROUNDING, NO_CUTOFF))
        )
