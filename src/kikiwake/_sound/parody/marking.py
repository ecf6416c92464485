"""Write a writer's choice into a line, as ruby and slashes."""

import itertools
import re
from collections.abc import Collection, Iterator

from kikiwake._base.errors import InputError
from kikiwake._sound.documents.editing import Edit, edited
from kikiwake._sound.parody.english import is_latin
from kikiwake._sound.parody.song import OtherReading
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.phonetics.lattice import LISTED_COST, alternatives_in
from kikiwake._sound.phonetics.sounds import split_morae

_RUBY_MARKS = re.compile("[|｜]|《[^《》]*》")


def other_readings(line: SungLine, ways: tuple[SungLine, ...]) -> tuple[OtherReading, ...]:
    """The likely ones of its words from the start of the line on, and then those of its English."""
    text, tokens, found = line.with_ruby, line.tokens, []
    positions = [0, *itertools.accumulate(len(split_morae(one.reading)) for one in tokens)]
    for first, last, kana, cost in alternatives_in(text, tokens):
        start, end = tokens[first].start, tokens[last].end
        # In a line of English, no one means home as ホメ.
        if cost <= LISTED_COST and not text[start:end].isascii():
            ruby = line.with_its_slashes([Edit(start, end, f"｜{text[start:end]}《{kana}》")])
            place = positions[first], positions[last + 1]
            found.append(OtherReading(text[start:end], kana, *place, ruby))
    for way in ways:
        if way is not line:
            ruby = way.with_its_slashes(list(_english_in_ruby(way, ())))
            shown = line.shown(0, len(line.morae))
            found.append(OtherReading(shown, way.reading, 0, len(line.morae), ruby))
    return tuple(found)


def with_cuts(line: SungLine, cuts: Collection[int] | None) -> str:
    """The line with a slash at each of these positions and no other, or with none for None."""
    if cuts is None:
        return line.bare
    inner = {cut for cut in cuts if cut not in (0, len(line.morae))}
    for cut in inner:
        if not 0 < cut < len(line.morae) or line.morae[cut] == "ー":
            raise InputError(f"The line {' '.join(line.morae)} cannot be cut before mora {cut}.")
    # English gets ruby throughout, or the new cuts might make another of its readings the best.
    edits = list(_english_in_ruby(line, inner))
    for word, position in zip(line.words, line.word_positions, strict=True):
        own = [cut for cut in inner if position < cut < position + len(split_morae(word.reading))]
        if position in inner and word.reading:
            edits.append(Edit(word.start, word.start, "/"))
        if is_latin(line.with_ruby, word):
            continue
        offsets = [line.offsets[cut] for cut in own]
        if None in offsets:
            edits.append(_in_ruby(line, word.start, word.end, position, word.reading, inner))
        else:
            edits += [Edit(offset, offset, "/") for offset in filter(None, offsets)]
    # A slash at the end says that the line is one stretch.
    return edited(line.bare, edits) + ("" if inner else "/")


def _english_in_ruby(line: SungLine, cuts: Collection[int]) -> Iterator[Edit]:
    """A word that is not heard at all shares the ruby of the word before it."""
    words = zip(line.words, line.word_positions, strict=True)
    spans: list[tuple[int, int, int, str]] = []
    for word, position in words:
        if is_latin(line.with_ruby, word) and word.reading:
            spans.append((word.start, word.end, position, word.reading))
        elif is_latin(line.with_ruby, word) and spans:
            spans[-1] = spans[-1][0], word.end, *spans[-1][2:]
    return (_in_ruby(line, *span, cuts) for span in spans)


def _in_ruby(
    line: SungLine, start: int, end: int, position: int, reading: str, cuts: Collection[int]
) -> Edit:
    first, *rest = split_morae(reading)
    kana = first + "".join("/" * (at in cuts) + it for at, it in enumerate(rest, position + 1))
    return Edit(start, end, f"｜{_RUBY_MARKS.sub('', line.with_ruby[start:end])}《{kana}》")
