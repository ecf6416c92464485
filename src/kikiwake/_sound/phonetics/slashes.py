"""The cuts that a writer marks with a slash, which may lie inside a word."""

import re

from kikiwake._sound.phonetics.kana import fold, tidy
from kikiwake._sound.phonetics.kanji import known_readings
from kikiwake._sound.phonetics.sounds import split_morae, to_sounds

# Between digits, as in 12/25, a slash is part of the text.
SLASH = re.compile(r"(?<!\d)[/／]|[/／](?!\d)")

# The readings of more kanji than these are too many to try.
_MOST_KANJI = 3


def without_slashes(text: str) -> tuple[str, list[int]]:
    """The text that is read, and the offset in it of each slash."""
    offsets = [slash.start() - count for count, slash in enumerate(SLASH.finditer(text))]
    return SLASH.sub("", text), offsets


def morae_before(offset: int, written: str, morae: list[str]) -> int:
    """How many of a word's morae come before a slash inside it, as in 故/郷 or 兎《う/さぎ》."""
    head = written[:offset]
    if "《" in head:
        return min(len(split_morae(fold(tidy(head.partition("《")[2])))), len(morae))
    base = written.partition("《")[0].lstrip("|｜")
    head = head.lstrip("|｜")
    ways = {""}
    for kanji in head if len(head) <= _MOST_KANJI else "":
        ways = {way + reading for way in ways for reading in known_readings(kanji)}
    sounds = [to_sounds(way) for way in ways if way]
    counts = range(1, len(morae))
    fitting = [count for count in counts if to_sounds("".join(morae[:count])) in sounds]
    in_proportion = len(morae) * len(head) / max(len(base), 1)
    return min(fitting or range(len(morae) + 1), key=lambda count: abs(count - in_proportion))
