"""How likely a stretch is to be a mistake for a term: a logistic regression.

The clues in the written words give the log odds of a term that sounds exactly the same, and the
difference in sound lowers them. So each stretch has a greatest distance, known before the search.

A word's rarity is taken from wordfreq. The weights were fitted with the `hearing` profile, so under
another profile a confidence still orders the matches but is no longer a probability.
"""

import json
import math
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.find.candidates import MOST_WORDS, Stretches
from kikiwake._sound.find.words import UNLISTED_RARITY, Words
from kikiwake._sound.matching.matcher import Numbers
from kikiwake._sound.matching.similarity import cutoffs_for
from kikiwake._sound.phonetics.profile import UNITS_PER_COST

Floats = NDArray[np.float64]

# scripts/fit_find.py writes this file.
WEIGHTS_FILE = resources.files("kikiwake._sound.find") / "weights.json"
_WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text("utf-8"))

# Nothing past these bounds is a match, whatever its confidence.
MIN_SIMILARITY, MAX_DISTANCE = 0.7, 5
# The weights were not fitted on smaller glossaries, so those count as this size.
_FEWEST_TERMS = 100


def clues_of(words: Words, stretches: Stretches, terms: int) -> dict[str, Floats]:
    firsts, lasts, morae = stretches
    # Each stretch gets a row of its words' numbers, filled up with the last.
    reach = firsts[:, None] + np.arange(MOST_WORDS)
    members, is_member = np.minimum(reach, lasts[:, None]), reach <= lasts[:, None]
    rarities = words.rarities[members]
    surprise = rarities.sum(axis=1, where=is_member)
    word_morae = words.readings.starts[members + 1] - words.readings.starts[members]
    katakana_morae = (word_morae * words.katakana_shares[members]).sum(axis=1, where=is_member)
    return {
        "constant": np.ones(len(morae)),
        "log_terms": np.full(len(morae), math.log(max(terms, _FEWEST_TERMS))),
        "log_morae": np.log(morae),
        "log_surprise": np.log(surprise),
        "surprise_per_mora": surprise / morae,
        "least_rarity": rarities.min(axis=1),
        "has_unlisted_word": (rarities.max(axis=1) >= UNLISTED_RARITY).astype(float),
        "shortness": 1 / morae,
        "katakana_share": katakana_morae / morae,
        "starts_phrase": words.starts_phrase[firsts].astype(float),
        "ends_with_particle": words.is_particle[lasts].astype(float),
        "ends_with_verb": words.is_verb[lasts].astype(float),
    }


def log_odds_of(clues: dict[str, Floats]) -> Floats:
    """The log odds of each stretch, for a term at a distance of 0."""
    return np.asarray(sum(_WEIGHTS[name] * values for name, values in clues.items()))


def confidences(log_odds: Floats, similarities: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds - _WEIGHTS["difference"] * (1 - similarities))))


def greatest_distances(log_odds: Floats, deletion_costs: Numbers, min_confidence: float) -> Numbers:
    """For each stretch, a distance past which no term has that confidence; -1 if none has."""
    with np.errstate(divide="ignore"):
        needed = np.log(min_confidence) - np.log1p(-min_confidence)
    difference = (needed - log_odds) / _WEIGHTS["difference"]
    greatest = np.ceil(np.clip(difference * deletion_costs, -1, MAX_DISTANCE * UNITS_PER_COST))
    return np.asarray(np.minimum(greatest, cutoffs_for(MIN_SIMILARITY, deletion_costs)), np.int64)
