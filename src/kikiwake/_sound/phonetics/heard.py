"""English as a Japanese listener hears it: "check it out" as チェケラ."""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path

from kikiwake._sound.phonetics.connected_speech import MANNERS, hear
from kikiwake._sound.phonetics.latin import english_among
from kikiwake._sound.phonetics.profile import Profile, load_profile
from kikiwake._sound.phonetics.pronunciations import pronounce
from kikiwake._sound.phonetics.words import read_words

HEARD_COSTS = Path(__file__).with_name("heard_costs.json")


def heard_by_word(words: Sequence[str]) -> list[tuple[str, ...]]:
    """The heard readings of a run of English words, the likeliest first, or [] if not English.

    Each has a piece of katakana for each word. A linking consonant goes with the next word, so a
    piece may be "". A name, or a word that the dictionary lacks, keeps its usual reading.
    """
    words = [word.replace("’", "'").replace("‘", "'") for word in words]
    known = [
        pronounce(word.lower()) if is_english else None
        for word, is_english in zip(words, english_among(words), strict=True)
    ]
    if not any(known):
        return []
    line = " ".join(sounds or _as_usual(word) for word, sounds in zip(words, known, strict=True))
    heard = dict.fromkeys(tuple(hear(line, manner).split(" ")) for manner in MANNERS)
    return [pieces for pieces in heard if any(pieces)]


def _as_usual(word: str) -> str:
    return "".join(part.reading for part in read_words(word)).lstrip("ー")


@functools.lru_cache(maxsize=16)
def profile_for_heard(profile: Profile) -> Profile:
    """The costs under which heard readings are compared, for a user who chose `profile`.

    A listener is unsure of English vowels, so `parody` and `hearing` give way to costs that were
    fitted to such listeners. Any other profile says what its user is after, and is kept.
    """
    if all(profile.weights != load_profile(name).weights for name in ("parody", "hearing")):
        return profile
    return dataclasses.replace(load_profile(HEARD_COSTS), familiarity=profile.familiarity)
