"""A song's lyrics: the lines of its file, and how each is sung."""

import functools
import re
from collections.abc import Callable, Sequence

from kikiwake._base.errors import InputError, quote, with_code
from kikiwake._sound.parody.moving import moved_offset
from kikiwake._sound.parody.song import Gap, ParodyWord
from kikiwake._sound.parody.sung_line import SungLine, ways_to_sing
from kikiwake._sound.parody.timed import MAX_LINE, read_lines
from kikiwake._sound.phonetics.chinese import is_chinese
from kikiwake._sound.phonetics.ruby import parentheses_as_ruby, without_ruby
from kikiwake._sound.phonetics.slashes import SLASH

MAX_LYRICS = 200_000

_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_SPACES = re.compile(r"\s+")


class Lyrics:
    """`ways` has each line's ways to be sung. Only a line with English has more than one."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"The lyrics must be one string of lines, not {quote(text)}.")
        if len(text) > MAX_LYRICS:
            raise InputError(f"The lyrics are over the limit of {MAX_LYRICS:,} characters.")
        self.format, self.file_lines = read_lines(text)
        texts = [line.sung for line in self.file_lines]
        for number, line in enumerate(texts, start=1):
            if len(line) > MAX_LINE:
                error = InputError(
                    f"Line {number} has {len(line):,} characters, and the limit is {MAX_LINE}. "
                    "Break it where the singer breathes."
                )
                raise with_code(error, "line_too_long", line=number, limit=MAX_LINE)
        # Many a line of Chinese could be Japanese by itself, but a Japanese song has kana.
        in_chinese = not _KANA.search("".join(texts)) and any(map(is_chinese, texts))
        read = functools.cache(ways_to_sing)
        self.ways = [read(text, in_chinese) for text in _with_the_marks_of_repeats(texts)]

    def ways_of(self, number: int) -> tuple[SungLine, ...]:
        if not isinstance(number, int) or not 1 <= number <= len(self.ways):
            count = len(self.ways)
            raise InputError(f"The lyrics have no line {quote(number)}. They have {count:,}.")
        return self.ways[number - 1]

    def with_line_changed(self, number: int, sung: str, change: Callable[[SungLine], str]) -> str:
        """The whole text, with that line and its repeats changed. `sung` is the line's reading."""
        ways = self.ways_of(number)
        if not (same := [way for way in ways if way.reading == sung]):
            error = InputError(f"Line {number} is not sung as {quote(sung)}.")
            raise with_code(error, "line_has_changed", line=number)
        new = change(same[0])
        return "".join(
            (line.saying(new) if its_ways is ways else line.written) + line.line_end
            for line, its_ways in zip(self.file_lines, self.ways, strict=True)
        )

    def with_times(self, number: int, line: SungLine, parts: Sequence[ParodyWord | Gap]) -> str:
        """The file's line with these words. A time inside a stretch goes on to the next word."""
        file_line = self.file_lines[number - 1]
        if not parts:
            return file_line.written
        waiting = []
        for offset, markup in file_line.markup():
            at = moved_offset(file_line.sung, line.text, offset) if offset else 0
            waiting.append((line.position_at(at) if offset else 0, markup))
        pieces = []
        for part in parts:
            before = "".join(markup for position, markup in waiting if position <= part.start)
            waiting = [(position, markup) for position, markup in waiting if position > part.start]
            # A player would show the brackets of a gap, or take them for a tag.
            words = part.word if isinstance(part, ParodyWord) else without_ruby(part.text).strip()
            pieces.append(before + file_line.escape(words))
        return " ".join(pieces) + "".join(markup for _, markup in waiting)


def _with_the_marks_of_repeats(texts: list[str]) -> list[str]:
    """A line with no ruby or slash of its own takes those of its first repeat that has some."""
    bare = {text: without_ruby(parentheses_as_ruby(SLASH.sub("", text))) for text in texts}
    marked: dict[str, str] = {}
    for text in texts:
        if bare[text] != text:
            marked.setdefault(_SPACES.sub("", bare[text]), text)
    return [
        marked.get(_SPACES.sub("", text), text) if text.strip() and bare[text] == text else text
        for text in texts
    ]
