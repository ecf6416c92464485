"""A transcript as plain text, SRT or WebVTT: what in it is speech, and where an offset lies."""

import bisect
import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from kikiwake._sound.documents.editing import Edit

# In speech, no term goes on past a hard break, and one may go on past a soft break.
HARD_BREAK, SOFT_BREAK = "\n", "\r"

_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[,.]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-+>\s*{_TIME}")
_WEBVTT = re.compile(r"[\s\ufeff]*WEBVTT\b")
# A ruby text, a tag, an override such as {\an8}, or a character reference.
_MARKUP = re.compile(r"<rt\b[^<>]*>[^<>]*|<[/\w][^<>]*>|\{\\[^{}]*\}|(?P<sign>&#?\w{1,8};)", re.A)
_SENTENCE_ENDS = "。！？!?"
# Speech recognition may write a whole hour without a full stop.
_MOST_CONTEXT = 40


class Place(NamedTuple):
    """A stretch's line, counted from 1, its cue's start time, and its sentence on either side."""

    line: int
    time: str | None
    before: str
    after: str


class _Line(NamedTuple):
    start: int
    end: int
    number: int
    time: str | None


class Document:
    """A text is taken as subtitles if it starts with WEBVTT or has a line of cue times."""

    def __init__(self, text: str) -> None:
        self.text = text
        lines = [
            _Line(*line.span(1), number, None)
            for number, line in enumerate(_LINE.finditer(text), 1)
        ]
        is_webvtt = _WEBVTT.match(text) is not None
        self.is_subtitles = is_webvtt or any(_TIMING.match(text, *line[:2]) for line in lines)
        self._spoken = list(_cue_lines(text, lines, is_webvtt)) if self.is_subtitles else lines

    @property
    def format(self) -> str:
        return "subtitles" if self.is_subtitles else "plain text"

    def span_in_file(self, start: int, end: int) -> tuple[int, int]:
        """Where `speech[start:end]` is in the file's text."""
        return start, end

    def edits_for(self, start: int, end: int, word: str) -> list[Edit]:
        """All that must change so that `word` is said in place of this span of the file."""
        return [Edit(start, end, self.escape(word))]

    @property
    def speech(self) -> str:
        """The text with a line feed for each character that is not speech, so offsets hold."""
        pieces, position = [], 0
        for line in self._spoken:
            written = self.text[line.start : line.end].replace("\ufeff", "\n")
            if self.is_subtitles:
                written = _MARKUP.sub(lambda markup: "\n" * len(markup[0]), written)
            pieces += ["\n" * (line.start - position), written]
            position = line.end
        return "".join(pieces).ljust(len(self.text), "\n")

    def place_of(self, start: int, end: int) -> Place:
        """Where a stretch of speech lies."""
        line = self._spoken[bisect.bisect(self._spoken, start, key=lambda line: line.start) - 1]
        reach = 10 * _MOST_CONTEXT  # This leaves room for markup.
        before = self._without_markup(self.text[max(line.start, start - reach) : start])
        after = self._without_markup(self.text[end : min(line.end, end + reach)])
        before = re.split(f"[{_SENTENCE_ENDS}]", before)[-1].lstrip()
        after = re.split(f"(?<=[{_SENTENCE_ENDS}])", after)[0].rstrip()
        if len(before) > _MOST_CONTEXT:
            before = "…" + before[-_MOST_CONTEXT:]
        if len(after) > _MOST_CONTEXT:
            after = after[:_MOST_CONTEXT] + "…"
        return Place(line.number, line.time, before, after)

    def escape(self, word: str) -> str:
        """`word` as it must be written into this transcript, to stay text on one line."""
        word = " ".join(word.splitlines())
        return html.escape(word, quote=False) if _WEBVTT.match(self.text) else word

    def _without_markup(self, written: str) -> str:
        if not self.is_subtitles:
            return written
        return _MARKUP.sub(lambda markup: html.unescape(markup["sign"] or ""), written)


def parse_document(text: str) -> Document:
    return Document(text)


def _cue_lines(text: str, lines: list[_Line], is_webvtt: bool) -> Iterator[_Line]:
    """The lines of the cues' text, each with the time at which its cue starts."""
    timings = [_TIMING.match(text, line.start, line.end) for line in lines]
    time = None
    for line, timing, next_timing in zip(lines, timings, [*timings[1:], None], strict=True):
        written = text[line.start : line.end]
        is_cue_number = next_timing is not None and written.strip("\ufeff \t").isdecimal()
        if timing:
            time = timing[1]
        elif is_webvtt and not written:
            time = None  # Up to the next times come only a cue's name, notes and styles.
        elif not is_cue_number and (time or not is_webvtt):
            yield line._replace(time=time)
