"""What the reader of each format gives: cues of decoded text, with their places in the file."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

# In decoded text, these stand for a line end and for something that is not speech.
NEW_LINE, NOT_SPEECH = "\n", "\0"
LINE_END = r"\r{0,2}\n|\r"

_LINE = re.compile(rf"\ufeff?([^\r\n]*)(?:{LINE_END}|\Z)")
_TO_FULL_WIDTH = 0xFEE0

Span = tuple[int, int]


class Said(NamedTuple):
    """Decoded text. Its character `i` is written at `starts[i]:ends[i]` of the file."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]


class Ruby(NamedTuple):
    """A ruby element's own tags, and each of its bases with the ruby text above it."""

    tags: list[Span]
    readings: list[tuple[Span, Span]]


class Cue(NamedTuple):
    """A subtitle, a segment or a paragraph. `time` is when it starts."""

    said: Said
    time: str | None = None
    speaker: object = None
    stands_apart: bool = False  # No term goes on into it from the cue before.
    is_timed_words: bool = False


class Copy(NamedTuple):
    """Text that says again what the cues of these numbers say, and must change with them."""

    said: Said
    cues: Sequence[int]
    is_timed_words: bool = False


class Transcript(NamedTuple):
    """The cues are in the file's order. `escape` gives a word as the format must have it."""

    format: str
    cues: list[Cue]
    escape: Callable[[str], str] = str
    copies: Sequence[Copy] = ()
    rubies: Sequence[Ruby] = ()


def lines_of(text: str) -> Iterator[Span]:
    return (line.span(1) for line in _LINE.finditer(text))


def as_written(text: str, start: int, end: int) -> Said:
    return Said(text[start:end], range(start, end), range(start + 1, end + 1))


def standing_for(meaning: str, start: int, end: int) -> Said:
    """An escape, an entity or a tag. Its meaning may be nothing."""
    return Said(meaning, [start] * len(meaning), [end] * len(meaning))


def joined(parts: Sequence[Said]) -> Said:
    if len(parts) == 1:
        return parts[0]
    return Said(
        "".join(part.text for part in parts),
        [start for part in parts for start in part.starts],
        [end for part in parts for end in part.ends],
    )


def decoded(
    text: str, span: Span, markup: re.Pattern[str], meaning_of: Callable[[str], str]
) -> Said:
    """The text of a span, with each piece of markup replaced by its meaning."""
    parts, (position, end) = [], span
    for found in markup.finditer(text, position, end):
        if position < found.start():
            parts.append(as_written(text, position, found.start()))
        parts.append(standing_for(meaning_of(found[0]), *found.span()))
        position = found.end()
    return joined([*parts, as_written(text, position, end)])


def full_width(word: str, signs: str) -> str:
    """In a format without escapes, a sign stays text only in its full-width form."""
    return word.translate({ord(sign): ord(sign) + _TO_FULL_WIDTH for sign in signs})


def clock_time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
