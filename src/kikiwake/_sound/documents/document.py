"""A transcript in any format: its speech, where that is in the file, and how to change it."""

import bisect
import functools
import re
from typing import NamedTuple

from kikiwake._base.errors import InputError, quote
from kikiwake._base.locks import cached_property
from kikiwake._sound.documents import plain
from kikiwake._sound.documents.ass import read_ass
from kikiwake._sound.documents.cues import LINE_END, Transcript
from kikiwake._sound.documents.editing import Edit
from kikiwake._sound.documents.lrc import read_lrc
from kikiwake._sound.documents.rewriting import Rewriter
from kikiwake._sound.documents.speech import HARD_BREAK, SOFT_BREAK, Line, speech_of
from kikiwake._sound.documents.subtitles import read_subtitles
from kikiwake._sound.documents.tsv import read_tsv
from kikiwake._sound.documents.whisper_json import read_json

__all__ = ["HARD_BREAK", "SOFT_BREAK", "Document", "Place", "parse_document", "require_file_size"]

# With a time for each character, an hour of speech takes three million characters of JSON.
MAX_SPEECH, MAX_FILE = 1_000_000, 20_000_000

_SENTENCE_ENDS = "。！？!?"
# Speech recognition may write a whole hour without a full stop.
_MOST_CONTEXT = 40


class Place(NamedTuple):
    """A stretch's line, counted from 1, its cue's start time, and its sentence on either side."""

    line: int
    time: str | None
    before: str
    after: str


class Document:
    """`speech` is the spoken text alone. Only `span_in_file` takes offsets of it."""

    def __init__(self, text: str, transcript: Transcript) -> None:
        self.text, self.format, self._transcript = text, transcript.format, transcript
        self._said, self._lines = speech_of(transcript.cues, self.format == plain.FORMAT)
        self.speech = self._said.text

    def span_in_file(self, start: int, end: int) -> tuple[int, int]:
        """Where `speech[start:end]` is in the file's text."""
        return self._said.starts[start], self._said.ends[end - 1]

    def place_of(self, start: int, end: int) -> Place:
        """Where a span of the file lies."""
        first, last = self._span_in_speech(start, end)
        opening, closing = self._line_at(first), self._line_at(last - 1)
        time = self._transcript.cues[opening.cue].time
        before = self.speech[max(opening.start, first - _MOST_CONTEXT - 1) : first]
        after = self.speech[last : min(closing.end, last + _MOST_CONTEXT + 1)]
        before = re.split(f"[{_SENTENCE_ENDS}]", before)[-1].lstrip()
        after = re.split(f"(?<=[{_SENTENCE_ENDS}])", after)[0].rstrip()
        if len(before) > _MOST_CONTEXT:
            before = "…" + before[-_MOST_CONTEXT:]
        if len(after) > _MOST_CONTEXT:
            after = after[:_MOST_CONTEXT] + "…"
        return Place(bisect.bisect(self._line_starts, start), time, before, after)

    def edits_for(self, start: int, end: int, word: str) -> list[Edit]:
        """All that must change so that `word` is said in place of this span of the file."""
        first, last = self._span_in_speech(start, end)
        spoken = self.speech[first:last]
        if HARD_BREAK in spoken or self.span_in_file(first, last) != (start, end):
            raise self._not_speech(start, end)
        if not word.strip():
            raise InputError(f"The word to put in place of {quote(spoken)} is empty.")
        return self._rewriter.edits(first, last, _on_one_line(word))

    def _span_in_speech(self, start: int, end: int) -> tuple[int, int]:
        first = bisect.bisect(self._said.ends, start)
        last = bisect.bisect_left(self._said.starts, end)
        if first >= last:
            raise self._not_speech(start, end)
        return first, last

    def _not_speech(self, start: int, end: int) -> InputError:
        written = quote(self.text[start:end])
        return InputError(f"The text from {start} to {end}, {written}, is not all speech.")

    def _line_at(self, offset: int) -> Line:
        return self._lines[bisect.bisect(self._lines, offset, key=lambda line: line.start) - 1]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(line_end.end() for line_end in re.finditer(LINE_END, self.text))]

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(self._transcript, self._said, self._lines)


def _on_one_line(word: str) -> str:
    return " ".join(word.replace("\t", " ").strip().splitlines())


# Finding, listing and mending each ask for the same text in turn.
@functools.lru_cache(maxsize=1)
def parse_document(text: str) -> Document:
    """The format is told from the text alone."""
    require_file_size(len(text))
    readers = read_json, read_ass, read_tsv, read_subtitles, read_lrc
    transcript = next(filter(None, (read(text) for read in readers)), None)
    if transcript is None:
        _require_little_speech(len(text))
    document = Document(text, transcript or plain.read_plain(text))
    _require_little_speech(len(document.speech))
    return document


def require_file_size(characters: int) -> None:
    if characters > MAX_FILE:
        raise InputError(f"The file is over the limit of {MAX_FILE:,} characters. Split it.")


def _require_little_speech(characters: int) -> None:
    if characters > MAX_SPEECH:
        raise InputError(
            f"The speech is over the limit of {MAX_SPEECH:,} characters. Split it into parts."
        )
