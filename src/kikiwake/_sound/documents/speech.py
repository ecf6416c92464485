"""Join a transcript's cues into one text of speech, with each character's place in the file."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

from kikiwake._sound.documents.cues import NEW_LINE, Cue, Said, Span
from kikiwake._sound.documents.not_speech import LABEL, UNSPOKEN

# In speech, no term goes on past a hard break, and one may go on past a soft break.
HARD_BREAK, SOFT_BREAK = "\n", "\r"

_FIRST_JAPANESE = "\u2e80"


class Line(NamedTuple):
    """A stretch of the speech that is on one line of one cue.

    `line_ends` are the file's line ends before it, if it may be joined to the line before.
    """

    start: int
    end: int
    cue: int
    line_ends: tuple[Span, ...]


def speech_of(cues: list[Cue], is_plain: bool) -> tuple[Said, list[Line]]:
    """A break has no width in the file, and lies at the end of the character before it."""
    texts: list[str] = []
    lines: list[Line] = []
    starts, ends = array("q"), array("q")
    for number, start, end, gap, line_ends in _stretches(cues):
        said = cues[number].said
        if lines:
            if not gap and is_plain:
                gap = SOFT_BREAK
            elif not gap and max(texts[-1][-1], said.text[start]) < _FIRST_JAPANESE:
                gap = " "
            texts.append(gap)
            starts.extend([ends[-1]] * len(gap))
            ends.extend([ends[-1]] * len(gap))
        lines.append(Line(len(starts), len(starts) + end - start, number, line_ends))
        texts.append(said.text[start:end])
        starts.extend(said.starts[start:end])
        ends.extend(said.ends[start:end])
    return Said("".join(texts), starts, ends), lines


def _stretches(cues: list[Cue]) -> Iterator[tuple[int, int, int, str, tuple[Span, ...]]]:
    """Each stretch's cue, its offsets in that, and the break or the line ends before it."""
    speaker, name, gap = None, None, HARD_BREAK
    for number, cue in enumerate(cues):
        is_apart = cue.stands_apart or cue.speaker != speaker or gap == HARD_BREAK
        speaker, gap = cue.speaker, HARD_BREAK if is_apart else SOFT_BREAK
        line_ends: list[Span] = []
        offset = 0
        for line in cue.said.text.split(NEW_LINE):
            if offset:
                line_ends.append((cue.said.starts[offset - 1], cue.said.ends[offset - 1]))
            position = len(line) - len(line.lstrip())
            if (label := LABEL.match(line, position)) and label[0]:
                is_same = label["name"] == name and not label["turn"] and gap != HARD_BREAK
                name, gap = label["name"], SOFT_BREAK if is_same else HARD_BREAK
                position = label.end()
            unspoken = [found.span() for found in UNSPOKEN.finditer(line, position)]
            for end, resume in [*unspoken, (len(line), None)]:
                if spoken := line[position:end].strip():
                    start = offset + line.index(spoken[0], position)
                    yield number, start, start + len(spoken), gap, () if gap else tuple(line_ends)
                    gap, line_ends = "", []
                if resume is not None:
                    gap, position = HARD_BREAK, resume
            offset += len(line) + 1
