"""The loss that a fit minimises: how unlikely each right answer is beside its query's rivals.

With alignments held still, a distance is linear in the weights: each edit counts once, and each
edit costs the sum of its features. Only those counts and the words' rarities reach the
optimiser: no word, pair or list position does.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kikiwake._sound.matching.aligning import align_matches
from kikiwake._sound.matching.encoding import Readings
from kikiwake._sound.phonetics.features import grids_for
from kikiwake._sound.phonetics.profile import Profile

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

# A wrong pair's answer is as if drawn by lot from some two hundred rivals.
_CHANCE_BY_LOT = 0.005


class Candidates(NamedTuple):
    """Words that are each compared with one query. They are in the order of their queries."""

    queries: Numbers
    edits: sparse.csr_array  # [candidate, edit]: how often its alignment has the edit.
    features: sparse.csr_array  # [edit, feature]
    rarities: Floats

    def costs(self, parameters: Floats) -> Floats:
        """`parameters` are the weights and then the familiarity."""
        distances = self.edits @ (self.features @ parameters[:-1])
        return np.asarray(distances + self.rarities * parameters[-1])

    def gradient(self, shares: Floats) -> Floats:
        """The gradient of `shares @ costs`."""
        return np.append((shares @ self.edits) @ self.features, (shares * self.rarities).sum())


def align_candidates(
    queries: Readings, numbers: Numbers, words: Readings, rarities: Floats, profile: Profile
) -> Candidates:
    """Align each of `words` with the query whose place is in `numbers`."""
    each = np.arange(words.size)
    pairs = np.stack([numbers, each, queries.lengths[numbers], np.zeros_like(each), each])
    _, edits, bounds, _ = align_matches(queries, words, pairs, profile.costs)
    edits = edits[: bounds[-1]]
    used = np.bincount(edits, minlength=profile.costs.size) > 0
    columns = (np.cumsum(used) - 1)[edits]
    counts = sparse.csr_array((np.ones(len(edits)), columns, bounds), (len(numbers), used.sum()))
    grids = grids_for(profile.weights).values()
    features = np.stack([grid.ravel()[used] for grid in grids], axis=1)
    by_edit = sparse.csr_array(features, shape=(len(features), len(grids)), dtype=np.float64)
    return Candidates(numbers, counts, by_edit, rarities)


def softmax_loss(point: Floats, answers: Candidates, rivals: Candidates) -> tuple[float, Floats]:
    """The loss and its gradient. `point` is the parameters, the sharpness and the outlier share.

    That share of the pairs is taken to be wrong. Without it a wrong pair would pull harder than
    any right one, and towards making every edit free. A query counts once, however many answers
    it has. Every query needs an answer and a rival.
    """
    parameters, sharpness, outliers = point[:-2], point[-2], point[-1]
    answer_costs, rival_costs = answers.costs(parameters), rivals.costs(parameters)
    firsts = np.flatnonzero(np.diff(rivals.queries, prepend=-1))
    least = np.minimum.reduceat(rival_costs, firsts)
    odds = np.exp(-sharpness * (rival_costs - least[rivals.queries]))
    all_odds = np.add.reduceat(odds, firsts)
    against = (np.log(all_odds) - sharpness * least)[answers.queries] + sharpness * answer_costs
    chances = np.exp(-np.logaddexp(0, against))

    shares = 1 / np.bincount(answers.queries)[answers.queries]
    likelihoods = (1 - outliers) * chances + outliers * _CHANCE_BY_LOT
    loss = -(shares * np.log(likelihoods)).sum()
    outlier_slope = (shares * (chances - _CHANCE_BY_LOT) / likelihoods).sum()
    answer_pulls = shares * (1 - outliers) * chances * (1 - chances) / likelihoods
    rival_pulls = odds * (np.bincount(answers.queries, answer_pulls) / all_odds)[rivals.queries]
    gap = answers.gradient(answer_pulls) - rivals.gradient(rival_pulls)
    return float(loss), np.append(sharpness * gap, [gap @ parameters, outlier_slope])
