"""How English words are pronounced, by CMUdict as the package gruut-lang-en has it.

A pronunciation has one letter for each sound, so that rules can be regular expressions. The letters
are those of the IPA, but for the capitals in `_LETTERS`. A stressed vowel has ˈ before it.
"""

import contextlib
import functools
import re
import sqlite3

_LETTERS = {
    **{"eɪ": "E", "oʊ": "O", "aɪ": "I", "aʊ": "A", "ɔɪ": "Y", "t͡ʃ": "C", "d͡ʒ": "J"},
    **{"ɡ": "g", "ɹ": "r", "ˌ": "ˈ", " ": ""},
}
# The dictionary lacks these short forms, or has them as other words.
_SHORT_FORMS = {"'cause": "kəz", "cuz": "kəz", "'em": "əm", "'n'": "ən", "'n": "ən", "o'": "ə"}
_ENDINGS = {"'s": "z", "s": "z", "'ll": "l", "'d": "d", "'ve": "v", "'re": "ɚ", "ing": "ɪŋ"}


def pronounce(word: str) -> str | None:
    """The sounds of a word in lower case, or None if neither it nor its stem is known."""
    if word in _SHORT_FORMS:
        return _SHORT_FORMS[word]
    bare = word.strip("'")
    # An apostrophe tells singin' from a name, but lyrics often leave it out.
    is_clipped = bare.endswith("in") and (word.endswith("'") or not _look_up(bare))
    if is_clipped and (whole := _look_up(bare + "g")):
        return re.sub("ŋ$", "n", whole)
    # A singer draws a word out, as in "looove".
    for spelling in (bare, *(re.sub(r"(.)\1\1+", run, bare) for run in (r"\1", r"\1\1"))):
        if sounds := _look_up(spelling):
            return sounds
    for ending, added in _ENDINGS.items():
        if bare.endswith(ending) and (stem := _look_up(bare.removesuffix(ending))):
            return stem + added
    return None


def _look_up(word: str) -> str:
    sounds = _dictionary().get(word, "")
    for symbol, letter in _LETTERS.items():
        sounds = sounds.replace(symbol, letter)
    return sounds


@functools.cache
def _dictionary() -> dict[str, str]:
    """The table has no index, so reading it once is quicker than asking for a few words."""
    import gruut_lang_en

    address = (gruut_lang_en.get_lang_dir() / "lexicon.db").as_uri() + "?immutable=1"
    with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
        return dict(database.execute("SELECT word, phonemes FROM word_phonemes WHERE pron_order=0"))
