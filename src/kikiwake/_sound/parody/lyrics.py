"""Lyrics as they are sung: each line's morae, its phrases, and the way back to its text."""

import functools
import itertools
import re
from collections.abc import Iterator

from kikiwake._base.errors import InputError, quote, with_code
from kikiwake._sound.parody.song import OtherReading
from kikiwake._sound.phonetics.kana import fold, is_silent, tidy, to_hiragana
from kikiwake._sound.phonetics.lattice import LISTED_COST, alternatives_in
from kikiwake._sound.phonetics.passages import Token, cut_points, read_passage
from kikiwake._sound.phonetics.ruby import parentheses_as_ruby, without_ruby
from kikiwake._sound.phonetics.sounds import split_morae

MAX_LYRICS, MAX_LINE = 200_000, 300

# A line such as [Verse 1] or 【サビ】 names a part of the song, and is not sung.
_HEADING = re.compile(r"\[[^][]*\]|【[^【】]*】")


class SungLine:
    """A position is a number of morae: 0 is the start of the line and `len(morae)` its end."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.morae: list[str] = []
        self.phrase_starts: set[int] = set()
        self.unreadable: dict[int, tuple[int, int]] = {}  # The offsets in the text, by position.
        self._words: list[Token] = []
        self._with_ruby = parentheses_as_ruby(text)
        is_heading = _HEADING.fullmatch(tidy(text).strip())
        self._tokens = [] if is_heading else read_passage(self._with_ruby)
        for token in self._tokens:
            position = len(self.morae)
            if token.kind == "word":
                self._words.append(token)
                self.morae += split_morae(token.reading)
                if token.starts_phrase:
                    self.phrase_starts.add(position)
            elif token.kind == "unreadable":
                start, _ = self.unreadable.get(position, (token.start, None))
                self.unreadable[position] = start, token.end

    @functools.cached_property
    def sound(self) -> tuple[str, tuple[int, ...]]:
        """Lines that share this are repeats of one line, however they are written."""
        breaks = [position for position in self.unreadable if 0 < position < len(self.morae)]
        return "".join(self.morae), tuple(breaks)

    @property
    def word_readings(self) -> list[str]:
        return [word.reading for word in self._words]

    @functools.cached_property
    def other_readings(self) -> tuple[OtherReading, ...]:
        """The likely ones, from the start of the line on."""
        tokens, text, found = self._tokens, self.text, []
        positions = [0, *itertools.accumulate(len(split_morae(one.reading)) for one in tokens)]
        for first, last, kana, cost in alternatives_in(self._with_ruby, tokens):
            start, end = tokens[first].start, tokens[last].end
            # In a line of English, no one means home as ホメ.
            if cost <= LISTED_COST and not text[start:end].isascii():
                ruby = f"{text[:start]}｜{text[start:end]}《{kana}》{text[end:]}"
                place = positions[first], positions[last + 1]
                found.append(OtherReading(text[start:end], kana, *place, ruby))
        return tuple(found)

    def can_cut(self, position: int) -> bool:
        return position == len(self.morae) or self.morae[position] != "ー"

    def written(self, start: int, end: int) -> str:
        """The text between two positions. A part of a kanji word is given in kana."""
        known = [at for at in range(start, end + 1) if self._offsets[at] is not None]
        if len(known) < 2:
            return self._in_kana(start, end)
        first, last = known[0], known[-1]
        from_offset, to_offset = self._offsets[first], self._offsets[last]
        if last in self.unreadable:
            to_offset = self.unreadable[last][0]
        if first == 0 and first not in self.unreadable:
            from_offset = 0
        middle = self.text[from_offset:to_offset]
        return self._in_kana(start, first) + middle + self._in_kana(last, end)

    def written_unreadable(self, position: int) -> str:
        """What cannot be read at a position, with the punctuation up to the next word."""
        start = self.unreadable[position][0] if position > 0 else 0
        return self.text[start : self._offsets[position]]

    def shown(self, start: int, end: int) -> str:
        """The text between two positions, less its ruby."""
        return without_ruby(parentheses_as_ruby(self.written(start, end)))

    def places_of(self, text: str) -> Iterator[tuple[int, int]]:
        """The stretches that are shown as `text`, whatever their ruby, case and punctuation."""
        wanted, cuts, pieces = _bare(text), self._cuts, self._pieces
        for first in range(len(pieces)):
            last, found = first, ""
            while last < len(pieces) and len(found) < len(wanted):
                found += pieces[last]
                last += 1
            if wanted and found == wanted:
                yield cuts[first], cuts[last]

    def places_of_reading(self, reading: str) -> Iterator[tuple[int, int]]:
        wanted = split_morae(_bare(reading))
        for start in range(len(self.morae)):
            if self.morae[start : start + len(wanted)] == wanted:
                yield start, start + len(wanted)

    @functools.cached_property
    def _offsets(self) -> list[int | None]:
        """For each position, where its mora starts in the text, if that can be told."""
        offsets = [point for word in self._words for point in cut_points(self._with_ruby, word)]
        return [*offsets, len(self.text)]

    @functools.cached_property
    def _cuts(self) -> list[int]:
        return [at for at, offset in enumerate(self._offsets) if offset is not None]

    @functools.cached_property
    def _pieces(self) -> list[str]:
        return [_bare(self.written(*ends)) for ends in itertools.pairwise(self._cuts)]

    def _in_kana(self, start: int, end: int) -> str:
        return to_hiragana("".join(self.morae[start:end]))


def _bare(text: str) -> str:
    shown = fold(tidy(without_ruby(parentheses_as_ruby(text)))).casefold()
    return "".join(char for char in shown if not is_silent(char))


def read_lyrics(lyrics: str) -> list[SungLine]:
    if not isinstance(lyrics, str):
        raise InputError(f"The lyrics must be one string of lines, not {quote(lyrics)}.")
    if len(lyrics) > MAX_LYRICS:
        raise InputError(f"The lyrics are over the limit of {MAX_LYRICS:,} characters.")
    texts = lyrics.splitlines()
    for number, text in enumerate(texts, start=1):
        if len(text) > MAX_LINE:
            error = InputError(
                f"Line {number} has {len(text):,} characters, and the limit is {MAX_LINE}. "
                "Break it where the singer breathes."
            )
            raise with_code(error, "line_too_long", line=number, limit=MAX_LINE)
    read_once = {text: SungLine(text) for text in dict.fromkeys(texts)}
    return [read_once[text] for text in texts]


def line_numbered(lines: list[SungLine], number: int) -> SungLine:
    if not isinstance(number, int) or not 1 <= number <= len(lines):
        raise InputError(f"The lyrics have no line {quote(number)}. They have {len(lines):,}.")
    return lines[number - 1]
