"""Ask SudachiDict, which has many words that OpenJTalk's dictionary lacks."""

import functools
import re
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

from kikiwake._base.locks import fork_safe
from kikiwake._sound.phonetics.kana import KANJI, fold, is_kana
from kikiwake._sound.phonetics.openjtalk import Word, pieces
from kikiwake._sound.phonetics.sounds import to_sounds

# A tokenizer cannot be used by two threads at once.
_lock = fork_safe(threading.RLock())

_KANJI = re.compile(f"[{KANJI}]")
# Sudachi refuses a lone surrogate, and would make the (まじ) of 本気(まじ) a silent part of 本気.
_HIDDEN_FROM_SUDACHI = re.compile("[()\ud800-\udfff]")
# Sudachi's parts of speech for content words, with the names that OpenJTalk gives them.
_CONTENT_WORDS = {
    "名詞": "名詞",
    "形状詞": "名詞",
    "動詞": "動詞",
    "形容詞": "形容詞",
    "副詞": "副詞",
}


class DictionaryEntry(NamedTuple):
    """One of Sudachi's entries, spelled in the letter case that the dictionary gives it."""

    spelling: str
    reading: str
    is_standard: bool  # 空 for ウツロ is not, since that word is usually spelled 虚ろ.


@functools.cache
def _dictionary() -> Any:
    import sudachipy

    return sudachipy.Dictionary(dict="core")


@functools.cache
def _tokenizer() -> Any:
    return _dictionary().tokenizer()


def look_up(spelling: str) -> list[DictionaryEntry]:
    """The entries spelled like this, in any letter case, that have a reading in kana."""
    with _lock:
        return [
            DictionaryEntry(
                form := entry.dictionary_form(), fold(reading), form == entry.normalized_form()
            )
            for entry in _dictionary().lookup(spelling.lower())
            if is_kana(reading := entry.reading_form())
        ]


def read_frequent_word(word: str) -> tuple[str, bool]:
    """Sudachi's reading of `word` by itself, and whether it takes the word for a name."""
    with _lock:
        morphemes = _tokenizer().tokenize(word)
    reading = "".join(morpheme.reading_form() for morpheme in morphemes)
    return reading, all(morpheme.part_of_speech()[1] == "固有名詞" for morpheme in morphemes)


def find_missed_words(text: str, words: list[Word]) -> Iterator[Word]:
    """The words with kanji that Sudachi knows, and that OpenJTalk's `words` get wrong.

    OpenJTalk reads a word that it lacks in pieces, as 嗤 and って. Where it has the whole word
    it is as often right as Sudachi is, and it is the better one at names and numbers.
    """
    number_at = {word.start: number for number, word in enumerate(words)}
    for whole in _content_words(text):
        if whole.start not in number_at:
            continue
        first = last = number_at[whole.start]
        while words[last].end < whole.end:
            last += 1
        if _is_misread(text, whole, words[first : last + 1]):
            yield whole


def _content_words(text: str) -> Iterator[Word]:
    """Sudachi's content words that have kanji, without names and numbers."""
    if not _KANJI.search(text):
        return
    for start, end in pieces(text):
        piece = _HIDDEN_FROM_SUDACHI.sub("?", text[start:end])
        with _lock:
            morphemes = _tokenizer().tokenize(piece)
        for morpheme in morphemes:
            if morpheme.is_oov() or not _KANJI.search(morpheme.surface()):
                continue
            kind, subtype, *_ = morpheme.part_of_speech()
            reading = fold(morpheme.reading_form())
            if kind in _CONTENT_WORDS and subtype not in ("固有名詞", "数詞") and is_kana(reading):
                span = (start + morpheme.begin(), start + morpheme.end())
                yield Word(*span, reading, _CONTENT_WORDS[kind])


def _is_misread(text: str, whole: Word, parts: list[Word]) -> bool:
    """Whether `parts`, which start where `whole` does and cover it, should give way to it."""
    overhang = text[whole.end : parts[-1].end]
    if len(parts) == 1:
        return not parts[0].reading and not overhang
    if overhang and not (is_kana(overhang) and whole.part_of_speech in ("動詞", "形容詞")):
        return False
    if any(part.subtype == "数" for part in parts):
        return False
    # Sudachi gives the particle of 今晩は as it is written.
    if parts[-1].part_of_speech == "助詞" and text[parts[-1].start : parts[-1].end] in ("は", "へ"):
        return False
    if not all(part.reading for part in parts):
        return True
    in_parts = to_sounds("".join(part.reading for part in parts))
    # A word may have several readings, and OpenJTalk's may be one of them.
    readings = [whole.reading, *(entry.reading for entry in look_up(text[whole.start : whole.end]))]
    return all(in_parts != to_sounds(reading + fold(overhang)) for reading in readings)
