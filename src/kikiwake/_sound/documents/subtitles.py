"""SRT and WebVTT, which differ in what stands between the cues and in how a sign is escaped."""

import html
import itertools
import re
from collections.abc import Iterator

from kikiwake._sound.documents.cue_text import MARKUP, read_cue_text
from kikiwake._sound.documents.cues import (
    Copy,
    Cue,
    Ruby,
    Said,
    Span,
    Transcript,
    full_width,
    lines_of,
)

_WEBVTT = re.compile(r"[\s\ufeff]*WEBVTT\b")
# Notes say 10:00->10:30, so that is no cue's time. Only settings may follow the times.
_TIME = r"\d{1,4}:\d{1,2}(?::\d{1,2}(?:[,.]\d{1,3})?|[,.]\d{1,3})"
_TIMING = re.compile(rf"\s*+({_TIME})\s*-+>\s*{_TIME}(?:\s++\w++:\S++)*+\s*")
_WEBVTT_TIMING = re.compile(r"\s*+([\d:.,]++)\s*-->\s*\d.*")


def read_subtitles(text: str) -> Transcript | None:
    is_webvtt = _WEBVTT.match(text) is not None
    blocks = list(_blocks(text, is_webvtt)) if "->" in text else []
    if not is_webvtt and not any(time for _, time in blocks):
        return None
    cues: list[Cue] = []
    rubies: list[Ruby] = []
    for span, time in blocks:
        voices, its_rubies = read_cue_text(text, span, time)
        cues += voices
        rubies += its_rubies
    cues, copies = _unrolled(cues)
    if is_webvtt:
        return Transcript("WebVTT", cues, _escape_webvtt, copies, rubies)
    return Transcript("SRT", cues, _escape_srt, copies, rubies)


def _blocks(text: str, is_webvtt: bool) -> Iterator[tuple[Span, str | None]]:
    """Each run of lines that is a cue's text, with the time at which the cue starts."""
    lines, pattern = list(lines_of(text)), _WEBVTT_TIMING if is_webvtt else _TIMING
    timings = [pattern.fullmatch(text, *line) for line in lines]
    time, block = None, None
    for (start, end), timing, next_timing in zip(lines, timings, [*timings[1:], None], strict=True):
        written = text[start:end]
        # YouTube starts a cue with a line that holds one space.
        is_blank = not (written if is_webvtt else written.strip())
        is_cue_number = next_timing is not None and written.strip().isdecimal()
        if not (timing or is_blank or is_cue_number) and (time or not is_webvtt):
            block = (block[0] if block else start), end
            continue
        if block:
            yield block, time
        block = None
        if timing:
            time = timing[1]
        elif is_webvtt and is_blank:
            time = None  # Up to the next times come only a cue's name, notes and styles.
    if block:
        yield block, time


def _unrolled(cues: list[Cue]) -> tuple[list[Cue], list[Copy]]:
    """Rolling captions show the last line again above the next. It is speech only once."""
    texts = [lines for cue in cues if (lines := [line for _, line in _lines(cue.said)])]
    rolls = [
        lines[0] == before[-1] and lines != before
        for before, lines in itertools.pairwise(texts)
        if len(lines) > 1
    ]
    if 2 * sum(rolls) <= len(rolls):  # A speaker may also just say a line twice.
        return cues, []
    unrolled: list[Cue] = []
    copies, last = [], None
    for cue in cues:
        for number, (place, line) in enumerate(_lines(cue.said)):
            said = Said(cue.said.text[place], cue.said.starts[place], cue.said.ends[place])
            if number == 0 and line == last:
                copies.append(Copy(said, [len(unrolled) - 1]))
            else:
                unrolled.append(cue._replace(said=said))
            last = line
    return unrolled, copies


def _lines(said: Said) -> list[tuple[slice, str]]:
    return [(slice(*line.span()), line[0].rstrip()) for line in re.finditer(r"\S.*", said.text)]


def _escape_webvtt(word: str) -> str:
    return html.escape(word, quote=False)


def _escape_srt(word: str) -> str:
    return MARKUP.sub(lambda markup: full_width(markup[0], "<>{}&"), word)
