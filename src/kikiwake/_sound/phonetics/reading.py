"""From any text to its readings in katakana."""

import re
from collections.abc import Sequence

from kikiwake._base.errors import InputError, UnreadableError, first_few, quote, with_code
from kikiwake._sound.phonetics.kana import FOLDED_KANA, fold, is_silent, tidy
from kikiwake._sound.phonetics.lattice import Reading, best_paths
from kikiwake._sound.phonetics.openjtalk import Word
from kikiwake._sound.phonetics.sounds import split_morae
from kikiwake._sound.phonetics.words import read_words

MAX_MORAE = 200
_MAX_CHARACTERS = 1000

# Most words of a large list match this, and need no more work.
FINISHED_READING = re.compile(f"[{FOLDED_KANA}][{FOLDED_KANA}ー]{{0,{MAX_MORAE - 1}}}")
_NOT_KANA = re.compile(f"[^{FOLDED_KANA}ー]")


def readings_of(text: str, given: str = "") -> list[Reading]:
    """The first reading, which costs nothing, and then the others from the cheapest on.

    A reading that the user has `given` is the only one.
    """
    if given:
        return [Reading(read(given))]
    first, written, spoken = _analyse(text)
    if not written:
        return [Reading(first)]
    others = [Reading(kana.lstrip("ー"), cost) for kana, cost in best_paths(written, spoken)[1:]]
    # The dictionary has 光 as ミッ too, but a word ends so only before another.
    whole = [other for other in others if not other.kana.endswith("ッ") or first.endswith("ッ")]
    return [Reading(first), *(other for other in whole if is_short_enough(other.kana))]


def read(text: str) -> str:
    """The first reading of a word or a short phrase, in katakana.

    Text that is all kana is taken literally. Any other is read as it is spoken, and raises
    `UnreadableError` if some of it has no reading.
    """
    return _analyse(text)[0]


def _analyse(text: str) -> tuple[str, Sequence[str], Sequence[str]]:
    """The first reading and, unless the text is kana, its words as written and as spoken."""
    if not isinstance(text, str):
        raise InputError(f"Expected text, not {type(text).__name__} {quote(text)}.")
    if FINISHED_READING.fullmatch(text):
        return text, (), ()
    if len(text) > _MAX_CHARACTERS:
        raise _too_long(text)
    # A list of names often has a space between the family name and the given name.
    folded = fold(text).replace(" ", "").replace("\u3000", "")
    if FINISHED_READING.fullmatch(folded):
        return folded, (), ()
    tidied = tidy(text)
    reading = _NOT_KANA.sub(lambda other: "" if is_silent(other[0]) else other[0], fold(tidied))
    words = _read_aloud(tidied, original=text) if _NOT_KANA.search(reading) else []
    spoken = [word.reading for word in words]
    reading = ("".join(spoken) if words else reading).lstrip("ー")
    if not reading:
        cause = "it has no sounds" if text.strip() else "it is empty"
        message = f"Cannot read {quote(text)}: {cause}. Give a Japanese word."
        raise with_code(UnreadableError(message), "no_sounds")
    if not is_short_enough(reading):
        raise _too_long(text)
    return reading, [tidied[word.start : word.end] for word in words], spoken


def is_short_enough(reading: str) -> bool:
    return len(reading) <= MAX_MORAE or len(split_morae(reading)) <= MAX_MORAE


def _read_aloud(text: str, original: str) -> list[Word]:
    words = read_words(text)
    soundless = "".join(text[word.start : word.end] for word in words if not word.reading)
    unread = dict.fromkeys(char for char in soundless if not is_silent(char))
    if unread:
        named = first_few([f"{char!r} (U+{ord(char):04X})" for char in unread], shown=8)
        error = UnreadableError(
            f"Cannot read {quote(original)}: no Japanese reading for {named}. Write it in kana."
        )
        raise with_code(error, "unreadable", characters=list(unread))
    return words


def _too_long(text: str) -> UnreadableError:
    error = UnreadableError(
        f"Cannot read {quote(text)}: it is over the limit of {MAX_MORAE} morae "
        f"or {_MAX_CHARACTERS:,} characters."
    )
    return with_code(error, "too_many_morae", limit=MAX_MORAE)
