"""Search: the entries that sound most like a query."""

from collections.abc import Sequence

import numpy as np

from kikiwake._base.errors import (
    InputError,
    quote,
    require_positive,
    require_share,
    require_within,
)
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Hit
from kikiwake._sound.lists.filters import Where
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import MATCH_MODES, NO_CUTOFF, Match, Numbers
from kikiwake._sound.matching.similarity import (
    ROUNDING,
    cutoffs_for,
    deletion_costs_of,
    similarities,
)
from kikiwake._sound.phonetics.profile import UNITS_PER_COST, ProfileLike, load_profile


class Search:
    """The options of `Index.search`, checked and prepared once for any number of queries."""

    def __init__(
        self,
        lexicon: Lexicon,
        k: int | None,
        profile: ProfileLike,
        where: Where | None,
        match: Match,
        max_distance: float | None,
        min_similarity: float | None,
        familiarity: float | None,
        exclude_same: bool,
        unique: str | None,
    ) -> None:
        if match not in MATCH_MODES:
            raise InputError(f"Unknown match {quote(match)}. Use {', '.join(MATCH_MODES)}.")
        if max_distance is not None:
            require_within("max_distance", max_distance)
        if min_similarity is not None:
            require_share("min_similarity", min_similarity)
        if k is not None:
            require_positive("k", k)
        elif max_distance is None and min_similarity is None:
            raise InputError("To get all the hits, give max_distance or min_similarity too.")
        self._lexicon, self._match, self._exclude_same = lexicon, match, exclude_same
        self._max_distance, self._min_similarity = max_distance, min_similarity
        self._k = k or len(lexicon)
        self._profile = load_profile(profile)
        self._allowed = lexicon.allowed(where)
        self._prior = lexicon.prior(familiarity, self._profile)
        self._groups = None if unique is None else lexicon.groups(unique)

    def __call__(self, readings: Sequence[str]) -> list[list[Hit]]:
        lexicon, queries = self._lexicon, encode(readings)
        deletion_costs = deletion_costs_of(queries, self._profile.costs)
        matches = lexicon.matcher.search(
            queries,
            self._profile,
            self._k,
            match=self._match,
            cutoffs=self._cutoffs(deletion_costs),
            prior=self._prior,
            allowed=self._allowed,
            groups=self._groups,
            exclude_same=self._exclude_same,
        )
        query_numbers, entries, _, distances = matches.table.tolist()
        rows = zip(
            query_numbers,
            entries,
            distances,
            lexicon.matcher.align(queries, matches, self._profile, self._match),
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
        if self._max_distance is None and self._min_similarity is None:
            return None
        cutoffs = cutoffs_for(self._min_similarity or 0, deletion_costs)
        if self._max_distance is None:
            return cutoffs
        return np.minimum(
            cutoffs, int(min(self._max_distance * UNITS_PER_COST + ROUNDING, NO_CUTOFF))
        )
