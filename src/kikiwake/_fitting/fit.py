"""Fit a profile's weights, so that each query's right answers come before its near misses.

With alignments held still, a distance is linear in the weights: the dot product with the
alignment's feature counts. Each round aligns with the current weights and then minimises a
softmax loss over the nearest words. Only those counts reach the optimiser: no word, pair or
list position does.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from kikiwake._errors import KikiwakeError
from kikiwake._fitting.prior import PRIOR
from kikiwake._phonetics.alignment import cheapest_edits
from kikiwake._phonetics.features import feature_grids
from kikiwake._phonetics.profile import MAX_WEIGHT, Profile
from kikiwake._search.compiling import kernel
from kikiwake._search.encoding import SoundLists, encode, encode_few
from kikiwake._search.nearest import find_nearest
from kikiwake._search.threads import map_batches
from kikiwake._search.trie import build_trie

Floats = NDArray[np.float64]

RIVALS = 200
ROUNDS = 3
# How far a weight is expected to move from the prior: the standard deviation of the L2 pull.
PRIOR_SPREAD = 0.3
# Every difference costs something, so only the same sound is at distance 0.
_MIN_WEIGHT = 0.02
_SHARPNESS_RANGE = (0.1, 20.0)

METHOD = {"loss": "softmax", "rivals": RIVALS, "rounds": ROUNDS, "prior_spread": PRIOR_SPREAD}


class Pair(NamedTuple):
    """A query and its right answers, as readings."""

    query: str
    answers: Sequence[str]


class _Contests(NamedTuple):
    """Feature counts of each answer, and of the rivals of each query."""

    answers: Floats  # [answer, feature]
    query_of_answer: NDArray[np.intp]
    rivals: Floats  # [query, rival, feature]
    absent: Floats  # [query, rival]: -inf where the word found is a right answer, else 0.


class Fitter:
    """Fits profiles against one list of readings."""

    def __init__(self, readings: Sequence[str]) -> None:
        self._readings = readings
        self._sounds = encode(readings)
        self._trie = build_trie(self._sounds)

    def fit(self, pairs: Sequence[Pair], prior: Profile = PRIOR) -> Profile:
        names = list(feature_grids())
        anchor = np.array([prior.weights[name] for name in names])
        profile, parameters = prior, np.append(anchor, 2.0)
        for _ in range(ROUNDS):
            result = optimize.minimize(
                _loss,
                parameters,
                args=(self._contests(pairs, profile), anchor),
                method="L-BFGS-B",
                jac=True,
                bounds=[(_MIN_WEIGHT, MAX_WEIGHT)] * len(names) + [_SHARPNESS_RANGE],
            )
            if not np.isfinite(result.fun):
                raise KikiwakeError(f"The fit failed: {result.message}")
            parameters = result.x
            profile = Profile(dict(zip(names, parameters[:-1].round(3).tolist(), strict=True)))
        return profile

    def _contests(self, pairs: Sequence[Pair], profile: Profile) -> _Contests:
        contests = map_batches(functools.partial(self._count_batch, profile=profile), pairs)
        answers, rivals, absent = zip(*contests, strict=True)
        query_of_answer = np.repeat(np.arange(len(pairs)), [len(counts) for counts in answers])
        return _Contests(
            np.concatenate(answers), query_of_answer, np.stack(rivals), np.stack(absent)
        )

    def _count_batch(
        self, pairs: Sequence[Pair], profile: Profile
    ) -> list[tuple[Floats, Floats, Floats]]:
        queries = encode_few([pair.query for pair in pairs])
        nearest, _ = find_nearest(self._trie, queries, RIVALS, profile)
        counted = []
        for number, (pair, rivals) in enumerate(zip(pairs, nearest, strict=True)):
            query = queries.sounds[queries.starts[number] : queries.starts[number + 1]]
            answers = np.arange(len(pair.answers))
            is_answer = [self._readings[rival] in pair.answers for rival in rivals.tolist()]
            counted.append(
                (
                    _feature_counts(query, encode_few(pair.answers), answers, profile),
                    _feature_counts(query, self._sounds, rivals, profile),
                    np.where(is_answer, -np.inf, 0.0),
                )
            )
        return counted


def _loss(parameters: Floats, contests: _Contests, anchor: Floats) -> tuple[float, Floats]:
    """Each answer against its query's rivals; a query counts once, however many answers it has."""
    weights, sharpness = parameters[:-1], parameters[-1]
    answers, query, rivals, absent = contests
    share = 1 / np.bincount(query)[query]

    answer_logits = -sharpness * (answers @ weights)
    rival_logits = absent - sharpness * (rivals @ weights)
    totals = np.logaddexp(answer_logits, np.logaddexp.reduce(rival_logits, axis=1)[query])
    rival_chances = np.exp(rival_logits[query] - totals[:, None]) * share[:, None]
    by_query = np.add.reduceat(rival_chances, np.flatnonzero(np.diff(query, prepend=-1)))
    count_gap = rival_chances.sum(axis=1) @ answers - np.tensordot(by_query, rivals)

    drift = (weights - anchor) / PRIOR_SPREAD
    loss = share @ (totals - answer_logits) + drift @ drift / 2
    return float(loss), np.append(sharpness * count_gap + drift / PRIOR_SPREAD, count_gap @ weights)


@functools.cache
def _feature_table() -> NDArray[np.bool_]:
    return np.stack(list(feature_grids().values()), axis=-1)


def _feature_counts(
    query: NDArray[np.int16], words: SoundLists, chosen: NDArray[np.int64], profile: Profile
) -> Floats:
    return _count_features(query, *words, chosen, profile.costs, _feature_table())


_cheapest_edits = kernel(cheapest_edits)


@kernel
def _count_features(
    query: NDArray[np.int16],
    sounds: NDArray[np.int16],
    starts: NDArray[np.int64],
    chosen: NDArray[np.int64],
    costs: NDArray[np.int32],
    features: NDArray[np.bool_],
) -> Floats:
    counts = np.zeros((len(chosen), features.shape[2]))
    for row in range(len(chosen)):
        word = sounds[starts[chosen[row]] : starts[chosen[row] + 1]]
        for query_sound, word_sound in _cheapest_edits(query, word, costs):
            for feature in range(features.shape[2]):
                counts[row, feature] += features[query_sound, word_sound, feature]
    return counts
