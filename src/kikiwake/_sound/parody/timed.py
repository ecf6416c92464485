"""Lyrics with times, in LRC, SRT, WebVTT or ASS: what is sung on each line, and the way back."""

import bisect
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kikiwake._sound.documents import plain
from kikiwake._sound.documents.ass import read_ass
from kikiwake._sound.documents.cues import NEW_LINE, NOT_SPEECH, Transcript, lines_of
from kikiwake._sound.documents.editing import Edit, edited
from kikiwake._sound.documents.lrc import read_lrc
from kikiwake._sound.documents.subtitles import read_subtitles

MAX_LINE = 300
PLAIN = plain.FORMAT
SUFFIXES = {
    PLAIN: [".txt"],
    "LRC": [".lrc"],
    "SRT": [".srt"],
    "WebVTT": [".vtt"],
    "ASS": [".ass", ".ssa"],
}

_RUBY_TEXT = re.compile(r"<rt\b[^<>]*>([^<>]*)(?:</rt>)?", re.IGNORECASE)
_RUBY_TAG = re.compile(r"</?ruby\b[^<>]*>|<rp>[^<>]*(?:</rp>)?", re.IGNORECASE)
# Subtitles put notes around a line that is sung, and a dash before a new singer's line.
_NOTES = "♩♪♫♬🎵🎶"
_OPENING_SIGNS = re.compile(rf"\s*(?:(?:[{_NOTES}][~〜～]?|[-‐–—－#](?!\d)|>>)\s*)+")
_CLOSING_SIGNS = re.compile(rf"(?<!\s)(?:\s*+[{_NOTES}][~〜～]?|\s++#)++\s*+$")
# The page's box and the line numbers go by these, as `str.splitlines` does.
_PLAIN_LINE_END = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


class Letter(NamedTuple):
    """A character that is sung, and where it is written in its line."""

    start: int
    end: int
    char: str


class FileLine(NamedTuple):
    """A line of the file. `sung` is its text without times and tags, and with ruby as typed."""

    written: str
    line_end: str
    sung: str
    time: str | None = None
    letters: list[Letter] | None = None  # In plain text, the line is all sung.
    escape: Callable[[str], str] = str

    def markup(self) -> list[tuple[int, str]]:
        """Each run of times and tags, with the offset in `sung` of the letter that follows it."""
        ends = [0, *(letter.end for letter in self.letters or [])]
        starts = [*(letter.start for letter in self.letters or []), len(self.written)]
        runs = (_RUBY_TAG.sub("", self.written[a:b]) for a, b in zip(ends, starts, strict=True))
        return [(offset, run) for offset, run in enumerate(runs) if run]

    def saying(self, sung: str) -> str:
        """The line as it must be written for this to be sung, with all its times and tags."""
        if self.letters is None:
            return sung
        if not self.letters:
            return self.written
        letters, edits = self.letters, []
        for step in Levenshtein.editops(self.sung, sung):
            at, new = step.src_pos, "" if step.tag == "delete" else self.escape(sung[step.dest_pos])
            if step.tag != "insert":
                edits.append(Edit(letters[at].start, letters[at].end, new))
                continue
            place = letters[at - 1].end if at else letters[0].start
            if edits and edits[-1].end == place:
                edits[-1] = edits[-1]._replace(text=edits[-1].text + new)
            else:
                edits.append(Edit(place, place, new))
        return edited(self.written, edits)


def read_lines(text: str) -> tuple[str, list[FileLine]]:
    """The name of the format, and each line. One that only holds times or notes sings nothing."""
    transcript = read_ass(text) or read_subtitles(text) or read_lrc(text, is_a_song=True)
    if transcript is None:
        ends = [*_PLAIN_LINE_END.findall(text), ""]
        lines = zip(text.splitlines(), ends, strict=False)
        return PLAIN, [FileLine(line, line_end, line) for line, line_end in lines]

    spans = [span for span in lines_of(text) if span[0] < len(text)]
    starts = [start for start, _ in spans]
    letters: list[list[Letter]] = [[] for _ in spans]
    times: dict[int, str | None] = {}
    for (start, end, char), time in _letters(text, transcript):
        number = bisect.bisect(starts, start) - 1
        letters[number].append(Letter(start - starts[number], end - starts[number], char))
        times.setdefault(number, time)
    found = []
    for number, ((start, end), until) in enumerate(zip(spans, [*starts[1:], None], strict=True)):
        own = _without_signs(sorted(letters[number], key=lambda letter: letter[:2]))
        sung, time = "".join(letter.char for letter in own), times.get(number)
        found.append(FileLine(text[start:end], text[end:until], sung, time, own, transcript.escape))
    return transcript.format, found


def _without_signs(letters: list[Letter]) -> list[Letter]:
    """The notes and the opening dash are not sung, so they stay in the line as its tags do."""
    text = "".join(letter.char for letter in letters)
    if len(text) > MAX_LINE:  # It will be refused, and searching it could take long.
        return letters
    opening, closing = _OPENING_SIGNS.match(text), _CLOSING_SIGNS.search(text)
    sung = letters[opening.end() if opening else 0 : closing.start() if closing else None]
    # A note inside the line is a break.
    return [Letter(one.start, one.start, " ") if one.char in _NOTES else one for one in sung]


def _letters(text: str, transcript: Transcript) -> Iterator[tuple[Letter, str | None]]:
    """Here the offsets are those of the whole file."""
    cues = transcript.cues
    # Rolling captions show a line again, and it must change with the first.
    copies = [(copy.said, cues[copy.cues[0]].time) for copy in transcript.copies]
    for said, time in [*((cue.said, cue.time) for cue in cues), *copies]:
        for start, end, char in zip(said.starts, said.ends, said.text, strict=True):
            if char not in (NEW_LINE, NOT_SPEECH):
                yield Letter(start, end, char), time
            elif char == NEW_LINE and text[start] not in "\r\n":
                yield Letter(start, start, " "), time  # A tag such as <br> is a break, and stays.
    for ruby in transcript.rubies:
        for (base, _), span in ruby.readings:
            if found := _RUBY_TEXT.fullmatch(text, *span):
                start, end = found.span(1)
                marks = [Letter(base, base, "｜"), Letter(span[0], start, "《")]
                kana = [Letter(at, at + 1, text[at]) for at in range(start, end)]
                yield from ((one, None) for one in [*marks, *kana, Letter(end, span[1], "》")])
