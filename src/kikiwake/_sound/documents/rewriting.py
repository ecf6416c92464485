"""Work out the edits that put a word in the place of a stretch of speech.

Where tags cut the stretch, the word goes in the first piece and the tags stay. Over timed words it
is spread, so that each keeps its times. Over a line end, it goes on the first line or on the one
that would be left empty, and two such lines of one cue become one. Over whole cues it is spread,
and refused if it has too few characters.

The copies of the speech change with it: a line that rolling captions show again, and in JSON the
whole text and the timed words. Token numbers and probabilities still describe what was heard. A
change that takes the end of a ruby base and more than that base removes the ruby text.
"""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterator

from kikiwake._base.errors import InputError, quote
from kikiwake._sound.documents.copies import twins_of
from kikiwake._sound.documents.cues import Copy, Said, Span, Transcript
from kikiwake._sound.documents.editing import Edit
from kikiwake._sound.documents.speech import Line

_SELDOM_IN_A_TERM = re.compile(r"[\Wぁ-ん]")


class Rewriter:
    def __init__(self, transcript: Transcript, speech: Said, lines: list[Line]) -> None:
        self._transcript, self._speech, self._lines = transcript, speech, lines
        offsets: dict[int, list[range]] = defaultdict(list)
        for line in lines:
            offsets[line.cue].append(range(line.start, line.end))
        self._copies: dict[int, list[tuple[Copy, dict[int, int]]]] = defaultdict(list)
        for copy in transcript.copies:
            said = (at for cue in copy.cues for line in offsets[cue] for at in line)
            twins = twins_of(speech.text, said, copy.said.text)
            for cue in copy.cues:
                self._copies[cue].append((copy, twins))
        # A ruby text goes with the last character of its base, so only one span can remove it.
        self._readings = sorted(
            (base[1], base[0], reading, number)
            for number, ruby in enumerate(transcript.rubies)
            for base, reading in ruby.readings
        )

    def edits(self, start: int, end: int, word: str) -> list[Edit]:
        """`start` and `end` are offsets of the speech."""
        first = bisect.bisect(self._lines, start, key=lambda line: line.start) - 1
        lines = self._lines[first : bisect.bisect_left(self._lines, end, key=lambda x: x.start)]
        holders, removed = self._holders(lines, range(start, end))
        shares = _spread(word, len(holders), by_words=len(word.split()) == len(holders))
        if not all(shares):
            raise InputError(f"{quote(word)} is too short to fill {len(holders)} whole cues.")
        share_of = dict(zip(holders, shares, strict=True))
        removed += self._stale_ruby(self._speech.starts[start], self._speech.ends[end - 1])
        edits = [Edit(*span, "") for span in removed]
        for line in lines:
            stretch = range(max(start, line.start), min(end, line.end))
            edits += self._edits_in(line.cue, stretch, share_of.get(line, ""))
        return sorted(edits)

    def _holders(self, lines: list[Line], stretch: range) -> tuple[list[Line], list[Span]]:
        """The lines that get the word, and the line ends that must go, so that none is empty.

        Another span may take the rest of a line. So one character stands for each line, and the
        span that takes it must fill the line, or join it to the one before.
        """
        if len(lines) == 1:
            return lines, []
        holders: list[Line] = []
        removed: list[Span] = []
        for line in lines:
            staying = _SELDOM_IN_A_TERM.search(self._speech.text, line.start, line.end)
            if (staying.start() if staying else line.start) not in stretch:
                continue
            if holders and line.line_ends:
                removed += line.line_ends
            else:
                holders.append(line)
        return holders or lines[:1], removed

    def _edits_in(self, cue: int, stretch: range, word: str) -> Iterator[Edit]:
        speech = self._speech.text
        old = speech[stretch.start : stretch.stop]
        is_timed_words = self._transcript.cues[cue].is_timed_words
        yield from self._written(self._speech, stretch, word, is_timed_words, old)
        for copy, twins in self._copies.get(cue, ()):
            found = [twins[at] for at in stretch if at in twins]
            # A copy that says something else here is left as it is.
            if found and all(at in twins for at in stretch if speech[at].isalnum()):
                there = range(found[0], found[-1] + 1)
                yield from self._written(copy.said, there, word, copy.is_timed_words, old)

    def _written(
        self, said: Said, stretch: range, word: str, is_timed_words: bool, old: str
    ) -> Iterator[Edit]:
        """Tags may cut the stretch into pieces. The first gets the word, unless each is timed."""
        pieces: list[Span] = []
        for at in stretch:
            if pieces and said.starts[at] <= pieces[-1][1]:
                pieces[-1] = pieces[-1][0], said.ends[at]
            else:
                pieces.append((said.starts[at], said.ends[at]))
        shares = [word] + [""] * (len(pieces) - 1)
        if is_timed_words:
            shares = _spread(word, len(pieces), by_words=" " in old)
            if " " in old and " " not in said.text[stretch.start : stretch.stop]:
                shares = [share.strip() for share in shares]  # These words have no spaces.
        for piece, share in zip(pieces, shares, strict=True):
            yield Edit(*piece, self._transcript.escape(share))

    def _stale_ruby(self, start: int, end: int) -> list[Span]:
        """A ruby text still fits if the change is inside its base, since the sound is alike."""
        first, last = (bisect.bisect(self._readings, at, key=lambda x: x[0]) for at in (start, end))
        stale: dict[int, list[Span]] = defaultdict(list)
        for base_end, base_start, reading, number in self._readings[first:last]:
            if start < base_start or base_end < end:
                stale[number].append(reading)
        for number, spans in stale.items():
            if len(spans) == len(self._transcript.rubies[number].readings):
                spans += self._transcript.rubies[number].tags
        return [span for spans in stale.values() for span in spans]


def _spread(word: str, count: int, by_words: bool) -> list[str]:
    """Cut a word into even shares. If it is too short, some are empty, but never the first."""
    units = re.findall(r"\s*\S+" if by_words else r"\s*\S", word)
    cuts = [-(-len(units) * share // count) for share in range(count + 1)]
    return ["".join(units[cuts[share] : cuts[share + 1]]) for share in range(count)]
