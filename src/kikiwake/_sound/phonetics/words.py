"""Split text into words and read each: OpenJTalk's analysis, corrected where we know better."""

import bisect
from collections.abc import Iterable

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.phonetics.kana import fold, is_kana
from kikiwake._sound.phonetics.latin import lower_shouted_words, read_latin_words
from kikiwake._sound.phonetics.numbers import Respelling, spell_out_numbers
from kikiwake._sound.phonetics.openjtalk import Word, pronounce
from kikiwake._sound.phonetics.ruby import find_ruby
from kikiwake._sound.phonetics.sudachi import find_missed_words, find_swallowed_particles
from kikiwake._sound.phonetics.unlisted import find_classical_verbs, find_coinages


def read_words(text: str) -> list[Word]:
    """The words of tidied `text`, which cover it from end to end."""
    ruby = find_ruby(text)
    if not ruby:
        return _read_without_ruby(text)

    # The sentence is analysed with the bases in place, so that the words around them read right.
    bare, offsets = _respell(text, [Respelling(each.start, each.end, each.base) for each in ruby])
    given = []
    for each in ruby:
        start = bisect.bisect_left(offsets, each.start)
        given.append(Word(start, start + len(each.base), each.reading, ""))
    return _move_back(_override(bare, _read_without_ruby(bare), given), offsets)


def _read_without_ruby(text: str) -> list[Word]:
    numbers = spell_out_numbers(text)
    if not numbers:
        return _read_as_written(text)
    spelled_out, offsets = _respell(text, numbers)
    return _move_back(_read_as_written(spelled_out), offsets)


def _read_as_written(text: str) -> list[Word]:
    text = lower_shouted_words(text)
    words = pronounce(text)
    if particles := find_swallowed_particles(text, words):
        # No word reaches across a space, so OpenJTalk now reads each noun without its particle.
        spaced, offsets = _respell(text, [Respelling(p.start, p.start, " ") for p in particles])
        words = _override(text, _move_back(pronounce(spaced), offsets), particles)
    for number, word in enumerate(words):
        # OpenJTalk has no sound for some stray kana, such as ゎ.
        if not word.reading and is_kana(written := text[word.start : word.end]):
            words[number] = word._replace(reading=fold(written))
    for find in (find_missed_words, find_classical_verbs, find_coinages, read_latin_words):
        words = _override(text, words, find(text, words))
    return words


def _respell(text: str, respellings: list[Respelling]) -> tuple[str, list[int]]:
    """The new text, and the offset in `text` of each of its characters and of its end."""
    pieces = []
    offsets: list[int] = []
    position = 0
    for start, end, spelling in respellings:
        pieces.append(text[position:start] + spelling)
        offsets.extend([*range(position, start), *[start] * len(spelling)])
        position = end
    offsets.extend(range(position, len(text) + 1))
    return "".join(pieces) + text[position:], offsets


def _move_back(words: list[Word], offsets: list[int]) -> list[Word]:
    """Give `words` their places in the text as it was. The words of one respelling become one."""
    moved: list[Word] = []
    for word in words:
        start, end = offsets[word.start], offsets[word.end]
        if moved and moved[-1].start == start:
            before = moved.pop()
            if before.reading:
                word = before._replace(reading=before.reading + word.reading)
        moved.append(word._replace(start=start, end=end))
    return moved


def _override(text: str, words: list[Word], corrections: Iterable[Word]) -> list[Word]:
    """Put each of `corrections`, which are in order, in place of what `words` has there.

    A correction with no part of speech takes that of the word in which it starts.
    """
    done: list[Word] = []
    waiting = words[::-1]
    for correction in with_checkpoints(corrections):
        while waiting[-1].end <= correction.start:
            done.append(waiting.pop())
        first = last = waiting.pop()
        while last.end < correction.end:
            last = waiting.pop()
        if first.start < correction.start:
            done.extend(_read_part(text, first, first.start, correction.start))
        if correction.part_of_speech:
            done.append(correction)
        elif first.part_of_speech in ("記号", "フィラー"):
            done.append(correction._replace(part_of_speech="名詞"))
        else:
            done.append(
                correction._replace(part_of_speech=first.part_of_speech, subtype=first.subtype)
            )
        if correction.end < last.end:
            rest = _read_part(text, last._replace(subtype="接尾"), correction.end, last.end)
            waiting.extend(reversed(rest))
    return done + waiting[::-1]


def _read_part(text: str, word: Word, start: int, end: int) -> list[Word]:
    """Read what a correction leaves of `word`, such as the きる of 生《い》きる."""
    written = text[start:end]
    if is_kana(written):
        return [word._replace(start=start, end=end, reading=fold(written))]
    return [
        part._replace(start=start + part.start, end=start + part.end) for part in pronounce(written)
    ]
