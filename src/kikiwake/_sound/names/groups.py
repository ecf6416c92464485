"""Groups: the sets of rows of one list that are one thing.

The most alike names are joined first, and two sets are joined only if every name of one is a pair
with every name of the other. So two unlike names are never chained through a third.
"""

import functools
import unicodedata

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.garbage import no_garbage_collection
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.legal_forms import Agreement
from kikiwake._sound.names.comparison import Findings
from kikiwake._sound.names.name_list import NameList
from kikiwake._sound.names.pairs import (
    MAX_PAIRS,
    best_first,
    compare_with_itself,
    form_agreements,
    pairs_of_names,
)
from kikiwake._sound.names.results import Groups
from kikiwake._sound.options import GroupsOptions
from kikiwake._sound.phonetics.sounds import SOUNDS, Kind, Sound, not_final, to_sounds

_CLOSE = 0.9


@no_garbage_collection()
def find_groups(lexicon: Lexicon, options: GroupsOptions) -> Groups:
    comparison = compare_with_itself(lexicon, options)
    names = comparison.queries
    threshold = _CLOSE if options.min_similarity is None else options.min_similarity
    found = pairs_of_names(comparison, threshold, MAX_PAIRS)
    found = found.take(form_agreements(found, names) != Agreement.DIFFERENT)
    if options.min_similarity is None:
        found = found.take(_is_one_name(found, names))
    found = best_first(found, names)
    group_of = list(range(len(names)))
    members = {name: [name] for name in group_of}
    # For each group, the names that are a pair with all of its members.
    like_all: list[set[int]] = [set() for _ in group_of]
    for one, other, *_ in found.each():
        like_all[one].add(other)
        like_all[other].add(one)
    for one, other, *_ in found.each():
        group, joining = group_of[one], group_of[other]
        if group != joining and like_all[group].issuperset(members[joining]):
            like_all[group] &= like_all[joining]
            for name in members[joining]:
                group_of[name] = group
            members[group] += members.pop(joining)

    entries, firsts = [], names.kana_of(names.starts[:-1])
    for group_names in sorted(map(sorted, members.values())):
        rows = sorted((row, firsts[name]) for name in group_names for row in names.rows_of[name])
        if len(rows) > 1:
            entries.append([names.rows.with_all_columns(*row) for row in rows])
    return Groups(entries, names.rows.all_columns)


def _is_one_name(found: Findings, names: NameList) -> NDArray[np.bool_]:
    """Whether each pair is spelled the same, or differs at most in voicing and long vowels."""
    ones, others = names.kana_of(found.one_readings), names.kana_of(found.other_readings)
    outline = functools.cache(_outline)
    is_alike = np.array([outline(a) == outline(b) for a, b in zip(ones, others, strict=True)], bool)
    is_cut_short = names.is_cut_short[found.one_readings] | names.is_cut_short[found.other_readings]
    return np.asarray((found.scores == 1) | (is_alike & ~is_cut_short))


def _outline(reading: str) -> list[Sound]:
    unvoiced = unicodedata.normalize("NFD", reading).replace("\u3099", "")
    numbers = to_sounds(unicodedata.normalize("NFC", unvoiced))
    sounds = [SOUNDS[not_final(number) - 1] for number in numbers]
    return [sound for sound in sounds if sound.kind is not Kind.LONG]
