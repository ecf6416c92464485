"""Search: the entries that sound most like a query."""

from collections.abc import Sequence

import numpy as np

from kikiwake._base.errors import InputError
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Hit
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import NO_CUTOFF, Numbers
from kikiwake._sound.matching.similarity import (
    ROUNDING,
    cutoffs_for,
    deletion_costs_of,
    similarities,
)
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
        lexicon, queries = self._lexicon, encode(readings)
        deletion_costs = deletion_costs_of(queries, self._profile.costs)
        matches = lexicon.matcher.search(
            queries,
            self._profile,
            self._k,
            match=self._options.match,
            cutoffs=self._cutoffs(deletion_costs),
            prior=self._prior,
            allowed=self._allowed,
            groups=self._groups,
            exclude_same=self._options.exclude_same,
        )
        query_numbers, entries, _, distances = matches.table.tolist()
        rows = zip(
            query_numbers,
            entries,
            distances,
            lexicon.matcher.align(queries, matches, self._profile, self._options.match),
            similarities(matches.distances, deletion_costs[matches.queries]).tolist(),
            self._prior.costs[matches.entries].tolist() if self._prior else [0] * len(entries),
            strict=True,
        )
        words, entry_readings = lexicon.contents.words, lexicon.contents.readings
        hits: list[list[Hit]] = [[] for _ in readings]
        for query, entry, distance, alignment, similarity, rarity_cost in rows:
            hit = Hit(
                words[entry],
                entry_readings[entry],
                distance / UNITS_PER_COST,
                lexicon.spellings(entry),
                lexicon.fields(entry),
                alignment,
                similarity,
                rarity_cost / UNITS_PER_COST,
            )
            hits[query].append(hit)
        return hits

    def _cutoffs(self, deletion_costs: Numbers) -> Numbers | None:
        options = self._options
        if not options.has_threshold:
            return None
        cutoffs = cutoffs_for(options.min_similarity or 0, deletion_costs)
        if options.max_distance is None:
            return cutoffs
        return np.minimum(
            cutoffs, int(min(options.max_distance * UNITS_PER_COST + ROUNDING, NO_CUTOFF))
        )
