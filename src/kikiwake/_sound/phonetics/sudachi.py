"""Ask SudachiDict, which has many words that OpenJTalk's dictionary lacks."""

import functools
import itertools
import re
import threading
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.locks import fork_safe
from kikiwake._sound.phonetics.kana import KANJI, fold, is_kana
from kikiwake._sound.phonetics.openjtalk import Word, is_place, pieces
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
_KANJI_AND_PARTICLE = re.compile(f"[{KANJI}]+(?:[かがでとにはへもやよ]|から)")


class DictionaryEntry(NamedTuple):
    """One of Sudachi's entries, spelled in the letter case that the dictionary gives it."""

    spelling: str
    reading: str
    part_of_speech: tuple[str, ...]  # Such as 名詞, 固有名詞, 人名, 姓.
    standard: str  # The usual spelling of the word, as 虚ろ is of 空 when that is read ウツロ.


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
                entry.dictionary_form(),
                fold(reading),
                entry.part_of_speech(),
                entry.normalized_form(),
            )
            for entry in _dictionary().lookup(spelling.lower())
            if is_kana(reading := entry.reading_form())
        ]


def is_listed(spelling: str, reading: str) -> bool:
    """Whether one of the entries that are spelled so sounds as `reading` does."""
    return any(to_sounds(entry.reading) == to_sounds(reading) for entry in look_up(spelling))


def read_frequent_word(word: str) -> tuple[str, bool]:
    """Sudachi's reading of `word` by itself, and whether it takes the word for a name."""
    with _lock:
        morphemes = _tokenizer().tokenize(word)
    reading = "".join(morpheme.reading_form() for morpheme in morphemes)
    return reading, all(morpheme.part_of_speech()[1] == "固有名詞" for morpheme in morphemes)


def read_ichidan_verb(spelling: str) -> str:
    """The reading of the 一段 verb that is spelled so, or "" if there is none."""
    with _lock:
        first, *rest = _tokenizer().tokenize(spelling)
    # A potential form, such as 話せる, is 一段 too, but its standard form is another verb.
    is_verb = "一段" in first.part_of_speech()[4] and first.normalized_form().endswith(
        spelling[-2:]
    )
    return fold(first.reading_form()) if is_verb and not rest else ""


def find_swallowed_particles(text: str, words: list[Word]) -> list[Word]:
    """The particles that OpenJTalk's `words` take for the end of a noun.

    Its dictionary has many nouns with their last kanji in kana, such as 山が for 山河.
    """
    noun_ends = {
        word.end
        for word in words
        if word.part_of_speech == "名詞"
        and _KANJI_AND_PARTICLE.fullmatch(text, word.start, word.end)
        and not look_up(text[word.start : word.end])
    }
    if not noun_ends:
        return []
    particles = []
    for (_, _, noun), (start, end, particle) in itertools.pairwise(_morphemes(text)):
        if end not in noun_ends or particle.part_of_speech()[0] != "助詞":
            continue
        if noun.part_of_speech()[0] in ("名詞", "代名詞") and not noun.is_oov():
            written = text[start:end]
            reading = {"は": "ワ", "へ": "エ"}.get(written, fold(written))
            particles.append(Word(start, end, reading, "助詞"))
    return particles


def find_missed_words(text: str, words: list[Word]) -> Iterator[Word]:
    """The words with kanji that Sudachi knows, and that OpenJTalk's `words` get wrong.

    OpenJTalk reads a word that it lacks in pieces, as 嗤 and って. Where it has the whole word
    it is as often right as Sudachi is, and it is the better one at names and numbers, so Sudachi
    then corrects only a stray voicing or an obscure place.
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
        elif first == last and words[first].end == whole.end:
            if words[first].reading == whole.reading or _is_second_part(text, words, first):
                continue
            if _is_voiced_form(text, words[first], whole) or _is_obscure_place(text, words, first):
                yield whole


def _morphemes(text: str) -> Iterator[tuple[int, int, Any]]:
    """Each of Sudachi's words, after its start and its end."""
    for start, end in with_checkpoints(pieces(text)):
        piece = _HIDDEN_FROM_SUDACHI.sub("?", text[start:end])
        with _lock:
            morphemes = _tokenizer().tokenize(piece)
        for morpheme in morphemes:
            yield start + morpheme.begin(), start + morpheme.end(), morpheme


def _content_words(text: str) -> Iterator[Word]:
    """Sudachi's content words that have kanji, without names and numbers."""
    if not _KANJI.search(text):
        return
    for start, end, morpheme in _morphemes(text):
        if morpheme.is_oov() or not _KANJI.search(text, start, end):
            continue
        kind, subtype, *_ = morpheme.part_of_speech()
        reading = fold(morpheme.reading_form())
        if kind in _CONTENT_WORDS and subtype not in ("固有名詞", "数詞") and is_kana(reading):
            yield Word(start, end, reading, _CONTENT_WORDS[kind])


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


def _is_second_part(text: str, words: list[Word], number: int) -> bool:
    """Whether this word is joined to the one before it, as in a compound."""
    if number == 0:
        return False
    before, word = words[number - 1], words[number]
    if word.subtype in ("接尾", "非自立"):
        return True
    if before.part_of_speech in ("動詞", "形容詞"):
        # 投げ and 細 are stems, but 投げる and 細い are words of their own.
        return text[before.end - 1] not in "いうくぐすつぬぶむる"
    if before.part_of_speech == "接頭詞":
        return before.reading not in ("オ", "ゴ")
    return before.part_of_speech == "名詞" and before.subtype not in ("副詞可能", "代名詞")


def _is_voiced_form(text: str, word: Word, whole: Word) -> bool:
    """Whether `word` is `whole` with the voicing that it has only in a compound (連濁)."""
    if word.subtype == "固有名詞":
        return False
    first = whole.reading[0]
    voiced = fold(unicodedata.normalize("NFC", first + "\u3099"))
    if not word.reading.startswith(voiced):
        return False
    if to_sounds(first + word.reading[1:]) != to_sounds(whole.reading):
        return False
    # 貪欲 is voiced even by itself, though Sudachi has トンヨク too.
    by_itself, _ = read_frequent_word(text[word.start : word.end])
    return not fold(by_itself).startswith(voiced)


def _is_obscure_place(text: str, words: list[Word], number: int) -> bool:
    """Whether this word of a phrase is read as a place that Sudachi, which has many, lacks."""
    word = words[number]
    # A word by itself may well come from a list of names.
    if word.subtype != "固有名詞" or len(words) == 1:
        return False
    # A noun that is joined to it, such as 町 or 駅, is a sign that the place is meant.
    for after in words[number + 1 : number + 2]:
        if after.part_of_speech == "名詞" and after.subtype not in ("副詞可能", "数"):
            return False
    written = text[word.start : word.end]
    return not is_listed(written, word.reading) and is_place(written)
