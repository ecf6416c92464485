"""The named phonetic features of an edit. A profile gives each a weight; costs are their sums.

Every feature is a way of differing, so weights and costs are never negative.
docs/phonetics.md describes those that every profile has. `detail_grids` and `special_case_grids`
describe the others.
"""

import functools
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.phonetics.sounds import FINAL, GAP, SOUNDS, Kind

Flags = NDArray[np.bool_]

_PLACES = ("p b m f w", "t d ts s z n r", "k g y", "h")
_MANNERS = ("p b t d k g", "ts", "s z f h", "m n", "r", "y w")
_VOICELESS = "p t k ts s f h"
_SONORANTS = "m n r y w"
_FAINT = "h f y w"
_NEIGHBOURING_VOWELS = ("i e", "u o", "i u")


def _among(values: NDArray[np.str_], names: str) -> Flags:
    return np.isin(values, names.split())


def _class_of(values: NDArray[np.str_], classes: tuple[str, ...]) -> NDArray[np.intp]:
    return np.select([_among(values, names) for names in classes], range(len(classes)), -1)


class _Traits:
    """What is true of every sound, as arrays along one axis of the (query, word) grid."""

    def __init__(self, shape: tuple[int, int]) -> None:
        kind, self.consonant, self.secondary, self.vowel = (
            np.array(column * 2).reshape(shape) for column in zip(*SOUNDS, strict=True)
        )
        self.kind = kind
        self.final = (np.arange(2 * FINAL) >= FINAL).reshape(shape)
        self.full, self.glide, self.long, self.nasal, self.geminate = (kind == k for k in Kind)
        self.light = self.long | self.nasal | self.geminate
        self.bare = self.consonant == ""
        self.place = _class_of(self.consonant, _PLACES)
        self.manner = _class_of(self.consonant, _MANNERS)
        self.voiceless = _among(self.consonant, _VOICELESS)
        self.sonorant = _among(self.consonant, _SONORANTS)
        self.strong = ~self.bare & ~_among(self.consonant, _FAINT)
        self.close = _among(self.vowel, "i u")
        self.devoiceable = self.voiceless & self.close
        self.sibilant = _among(self.consonant, "s z ts")
        self.palatal = self.secondary == "y"


def _between_vowel_bearers(query: _Traits, word: _Traits) -> dict[str, Flags]:
    both = ~query.light & ~word.light
    vowel = both & (query.vowel != word.vowel)
    neighbours = np.any(
        [_among(query.vowel, pair) & _among(word.vowel, pair) for pair in _NEIGHBOURING_VOWELS], 0
    )
    consonants = ~query.bare & ~word.bare
    one_bare = both & (query.bare != word.bare)
    # Before i every consonant is palatal, so there it is part of the vowel's difference.
    one_before_i = (query.vowel == "i") != (word.vowel == "i")
    return {
        "vowel": vowel,
        "vowel_distant": vowel & ~neighbours,
        "vowel_final": vowel & (query.final | word.final),
        "consonant": consonants & (query.consonant != word.consonant),
        "place": consonants & (query.place != word.place),
        "manner": consonants & (query.manner != word.manner),
        "voicing": consonants & (query.voiceless != word.voiceless),
        "sonorancy": consonants & (query.sonorant != word.sonorant),
        "secondary_articulation": consonants & (query.secondary != word.secondary) & ~one_before_i,
        "onset": one_bare,
        "onset_strong": one_bare & (query.strong | word.strong),
    }


def _with_light_morae(query: _Traits, word: _Traits) -> dict[str, Flags]:
    def too_loud(light: _Traits, full: _Traits) -> Flags:
        return np.asarray(light.light & full.full & ~full.close & (light.vowel != full.vowel))

    def unrelated(light: _Traits, full: _Traits) -> Flags:
        related = (
            (light.long & (light.vowel == full.vowel))
            | (light.nasal & _among(full.consonant, "m n"))
            | (light.geminate & full.voiceless)
        )
        return np.asarray(light.light & full.full & ~related)

    return {
        "light_to_light": query.light & word.light & (query.kind != word.kind),
        "held_vowel": query.long & word.long & (query.vowel != word.vowel),
        "light_and_glide": (query.light & word.glide) | (query.glide & word.light),
        "light_to_full": query.light & word.full,
        "full_to_light": query.full & word.light,
        "light_and_open_vowel": too_loud(query, word) | too_loud(word, query),
        "light_and_unrelated": unrelated(query, word) | unrelated(word, query),
    }


def _of_gaps(mora: _Traits) -> dict[str, Flags]:
    return {
        "long": mora.long,
        "nasal": mora.nasal,
        "geminate": mora.geminate,
        "light_inside": mora.light & ~mora.final,
        "glide": mora.glide,
        "devoiceable": mora.devoiceable,
        "full": mora.full & ~mora.devoiceable,
    }


def _of_loanwords(query: _Traits, word: _Traits) -> dict[str, Flags]:
    def opens_with(joined: _Traits, head: _Traits) -> Flags:
        """Whether `head` is the large kana of a two-letter mora, as キ is of キャ."""
        same = joined.consonant == head.consonant
        i_glide = (joined.secondary == "y") & (joined.vowel != "i") & (head.vowel == "i")
        rounded = (joined.secondary == "w") | _among(joined.consonant, "f ts w")
        u_glide = rounded & (joined.vowel != "u") & (head.vowel == "u")
        no_onset = head.bare & ~head.light & _among(joined.consonant, "y w")
        stop = _among(joined.consonant, "t d") & same
        lowered = (joined.vowel == "i") & (head.vowel == "e")
        return np.asarray(((i_glide | u_glide) & (same | no_onset)) | (stop & lowered))

    def swap(one: str, other: str) -> Flags:
        forth = (query.consonant == one) & (word.consonant == other)
        back = (query.consonant == other) & (word.consonant == one)
        return np.asarray((forth | back) & (query.vowel == word.vowel))

    return {
        "mora_split": opens_with(query, word),
        "mora_joined": opens_with(word, query),
        "stop_and_affricate": (swap("t", "ts") | swap("d", "z")) & query.close,
        "b_and_w": swap("b", "w"),
        "f_and_h": swap("f", "h"),
    }


def _of_loanword_gaps(mora: _Traits) -> dict[str, Flags]:
    return {"vowel": mora.full & mora.bare, "semivowel": _among(mora.consonant, "y w")}


def _details_of_vowel_bearers(query: _Traits, word: _Traits) -> dict[str, Flags]:
    def vowels(ones: str, others: str) -> Flags:
        forth = _among(query.vowel, ones) & _among(word.vowel, others)
        return np.asarray(forth | (_among(query.vowel, others) & _among(word.vowel, ones)))

    both = ~query.light & ~word.light
    consonants = ~query.bare & ~word.bare
    voicing = consonants & (query.voiceless != word.voiceless)
    sibilance = both & (query.sibilant != word.sibilant)
    one_bare = both & (query.bare != word.bare)
    return {
        "vowel_height": both & vowels("a", "i u"),
        "vowel_backness": both & vowels("i e", "a o"),
        "sibilance": sibilance,
        # Before i or y every consonant hisses a little: キ is near チ, and ヒ is near シ.
        "sibilance_plain": sibilance & ~(query.palatal & word.palatal),
        "nasality": both & (_among(query.consonant, "m n") != _among(word.consonant, "m n")),
        "palatality": both & (query.palatal != word.palatal),
        "voiced_to_voiceless": voicing & word.voiceless,
        "voicing_and_more": voicing & ((query.place != word.place) | (query.manner != word.manner)),
        "onset_voiceless": one_bare & (query.voiceless | word.voiceless),
    }


def _details_of_light_morae(query: _Traits, word: _Traits) -> dict[str, Flags]:
    def far_glide(light: _Traits, glide: _Traits) -> Flags:
        near = light.long & _among(light.vowel, "i e") & (glide.vowel == "i")
        return np.asarray(light.light & glide.glide & ~near)

    changes_kind = (query.light | word.light) & (query.kind != word.kind)
    return {
        "light_inside": changes_kind & ~query.final & ~word.final,
        "light_and_consonant": (query.light & ~word.bare) | (~query.bare & word.light),
        "light_and_geminate": query.light & word.light & (query.geminate != word.geminate),
        "light_and_far_glide": far_glide(query, word) | far_glide(word, query),
    }


def _details_of_gaps(mora: _Traits) -> dict[str, Flags]:
    return {
        "sibilant": mora.sibilant,
        "contracted": mora.palatal & (mora.vowel != "i") & (mora.consonant != "y"),
        "nasal_inside": mora.nasal & ~mora.final,
    }


@functools.cache
def feature_grids() -> dict[str, Flags]:
    """For each feature, whether the edit [query sound, word sound] has it."""
    query, word = _Traits((-1, 1)), _Traits((1, -1))
    swaps = _between_vowel_bearers(query, word) | _with_light_morae(query, word)
    return _as_grids(swaps, _of_gaps(word), _of_gaps(query))


@functools.cache
def detail_grids() -> dict[str, Flags]:
    """Finer features, which a profile may leave out. They add to an edit's cost as the rest do.

    - `vowel_height`: One vowel is a, and the other is i or u.
    - `vowel_backness`: One vowel is i or e, and the other is a or o.
    - `sibilance`: Only one mora hisses: it is in the サ or ザ row, or is チ or ツ.
    - `sibilance_plain`: Only one mora hisses, and they are not both palatal, as キ and チ are.
    - `nasality`: Only one mora starts with m or n.
    - `palatality`: Only one mora is palatal, as キ and キャ are.
    - `voiced_to_voiceless`: The query's voiced consonant becomes a voiceless one.
    - `voicing_and_more`: The consonants differ in voicing, and in place or manner too.
    - `onset_voiceless`: Only one mora has a consonant, and it is voiceless.
    - `light_inside`: A light mora is swapped with one of another kind, and neither ends its word.
    - `light_and_consonant`: A light mora is swapped with one that has a consonant.
    - `light_and_geminate`: ッ is swapped with ー or ン.
    - `light_and_far_glide`: A light mora is swapped with a glide, other than a held i or e with イ.
    - `insert_sibilant`, `delete_sibilant`: The word adds or drops a mora that hisses.
    - `insert_contracted`, `delete_contracted`: The word adds or drops a mora such as キャ or ショ.
    - `insert_nasal_inside`, `delete_nasal_inside`: The word adds or drops a ン that is not last.
    """
    query, word = _Traits((-1, 1)), _Traits((1, -1))
    swaps = _details_of_vowel_bearers(query, word) | _details_of_light_morae(query, word)
    return _as_grids(swaps, _details_of_gaps(word), _details_of_gaps(query))


@functools.cache
def special_case_grids() -> dict[str, Flags]:
    """Edits that a profile may give a cost of their own, in place of their features' sum.

    Loanwords vary in these ways, which their features would make too costly.

    - `mora_split`, `mora_joined`: A two-letter mora becomes its first letter (クォ to ク), or the
      reverse (ニ to ニャ).
    - `insert_vowel`, `delete_vowel`: The word adds or drops a full mora with no consonant.
    - `insert_semivowel`, `delete_semivowel`: The word adds or drops a mora that starts with y or w.
    - `stop_and_affricate`: ティ is swapped with チ, ディ with ジ, トゥ with ツ, or ドゥ with ズ.
    - `b_and_w`: b is swapped with w before the same vowel, as in ヴァ and ワ.
    - `f_and_h`: f is swapped with h before the same vowel, as in フォ and ホ.
    """
    query, word = _Traits((-1, 1)), _Traits((1, -1))
    return _as_grids(_of_loanwords(query, word), _of_loanword_gaps(word), _of_loanword_gaps(query))


def grids_for(names: Collection[str]) -> dict[str, Flags]:
    """The grids of a profile that has weights for `names`."""
    if all(name in feature_grids() for name in names):
        return feature_grids()
    details = {name: grid for name, grid in detail_grids().items() if name in names}
    special = {name: grid for name, grid in special_case_grids().items() if name in names}
    general = ~np.any(list(special.values()), axis=0)
    return {name: grid & general for name, grid in (feature_grids() | details).items()} | special


def _as_grids(
    swaps: dict[str, Flags], inserts: dict[str, Flags], deletes: dict[str, Flags]
) -> dict[str, Flags]:
    sounds, gap = slice(1, None), slice(GAP, GAP + 1)
    grids = {}
    for prefix, region, features in [
        ("", (sounds, sounds), swaps),
        ("insert_", (gap, sounds), inserts),
        ("delete_", (sounds, gap), deletes),
    ]:
        for name, flags in features.items():
            grid = grids[prefix + name] = np.zeros((2 * FINAL + 1, 2 * FINAL + 1), np.bool_)
            grid[region] = flags
    return grids
