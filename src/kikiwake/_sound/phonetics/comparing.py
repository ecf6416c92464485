"""Compare two texts by their nearest readings. A search gives the same figures for a list.

Through a reading of cost c, a distance d becomes c + d * (1 + c / 0.3). The word's cost is applied
first, and then the query's.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from kikiwake._sound.phonetics.alignment import deletion_cost, distance_in_sound
from kikiwake._sound.phonetics.heard import profile_for_heard
from kikiwake._sound.phonetics.lattice import DOUBLING_COST, Reading, with_reading_cost
from kikiwake._sound.phonetics.profile import UNITS_PER_COST, Profile, ProfileLike, load_profile
from kikiwake._sound.phonetics.query_readings import Heard, query_readings
from kikiwake._sound.phonetics.reading import readings_of
from kikiwake._sound.phonetics.spelling import spelling_difference


class Comparison(NamedTuple):
    distance: float
    similarity: float
    query_reading: str
    word_reading: str


class QueryReading(NamedTuple):
    """A reading of a query. Its distances are multiplied by `factor`, and then `cost` is added."""

    kana: str
    cost: int
    factor: float
    size: int  # What dropping all its morae costs.
    profile: Profile  # The costs under which it is compared.

    def distance_for(self, in_sound: int) -> int:
        return math.ceil(in_sound * self.factor) + self.cost

    def cutoff_for(self, distance: int) -> int:
        """A distance in sound past which this reading cannot come within `distance`."""
        return math.ceil((distance - self.cost) / self.factor)


def factor_of(cost: Any, size: Any, first_size: Any, greater: Any = np.maximum) -> Any:
    """Differences count for more in a query's reading that is unlikely, or shorter than its first.

    Similarity is a share of the first reading's deletion cost, which would flatter a shorter one.
    """
    return greater(1 + cost / DOUBLING_COST, first_size / size)


def weigh(readings: list[Reading], profile: Profile) -> list[QueryReading]:
    first_size = deletion_cost(readings[0].kana, profile)
    weighed = [QueryReading(readings[0].kana, 0, 1, first_size, profile)]
    for reading in readings[1:]:
        # A heard reading is there for loose matches, so its cost does not make differences dearer.
        is_heard = isinstance(reading, Heard)
        own, doubt = (profile_for_heard(profile), 0) if is_heard else (profile, reading.cost)
        size = deletion_cost(reading.kana, own)
        weighed.append(QueryReading(*reading, factor_of(doubt, size, first_size, max), size, own))
    return weighed


def compare(query: str, word: str, profile: Profile) -> Comparison:
    of_query, of_word = weigh(query_readings(query), profile), readings_of(word)
    size, found = of_query[0].size, []
    if (difference := spelling_difference(query, word)) is not None:
        found.append((int(difference * size), of_word[0].kana, of_word[0].kana))
    for asked in of_query:
        for kana, cost in of_word:
            to_word = with_reading_cost(distance_in_sound(asked.kana, kana, asked.profile), cost)
            found.append((asked.distance_for(to_word), asked.kana, kana))
    least, *readings = min(found, key=lambda one: one[0])
    return Comparison(least / UNITS_PER_COST, max(size - least, 0) / size, *readings)


def distance(query: str, word: str, profile: ProfileLike = "parody") -> float:
    """How differently two Japanese words sound, from 0 for the same sound upwards.

    It is the cost of editing `query` into `word` mora by mora, which may differ from the other way
    round, by their nearest readings. `profile` sets the costs: "parody", "rhyme", "hearing",
    "spelling" or a profile's file.
    """
    return compare(query, word, load_profile(profile)).distance


def similarity(a: str, b: str, profile: ProfileLike = "parody") -> float:
    """How alike two Japanese words sound, from 0 to 1: that of the hit `b` for the query `a`.

    It may differ from the other way round. `profile` is as in `distance`.
    """
    return compare(a, b, load_profile(profile)).similarity
