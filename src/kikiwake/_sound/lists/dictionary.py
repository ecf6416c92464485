"""Words of the installed SudachiDict, each with its reading and how often it is used that way."""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kikiwake._base.progress import track
from kikiwake._sound.lists.frequency import UNLISTED, frequency_estimator, listed_frequency
from kikiwake._sound.phonetics.kana import fold, has_kanji
from kikiwake._sound.phonetics.openjtalk import Word, pronounce
from kikiwake._sound.phonetics.reading import FINISHED_READING
from kikiwake._sound.phonetics.sounds import to_sounds

PartsOfSpeech = Sequence[tuple[str, ...]]

# Frequencies are counted by spelling. 端 is mostly はし, so its reading はな gets only this share.
_UNUSUAL_SHARE = 0.01
# A spelling that also stands for other words gives way to a homophone, unless that is far rarer.
_OTHER_WORD_DISCOUNT = 0.1
_LONE_KANJI_DISCOUNT = 0.2
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_HIRAGANA_ONLY = re.compile("[ぁ-ゖー]+")
_NAME = "固有名詞"
_DICTIONARY_FORMS = ("*", "終止形-一般")


class Spelling(NamedTuple):
    word: str
    reading: str
    frequency: float


def open_sudachi() -> Any:
    import sudachipy

    return sudachipy.Dictionary(dict="core")


def dictionary_entries(parts_of_speech: PartsOfSpeech) -> Iterator[tuple[Any, str]]:
    """The entries in their dictionary form that have a reading in kana, with that reading."""
    dictionary = open_sudachi()
    wanted = dictionary.pos_matcher(list(parts_of_speech))
    uninflected = dictionary.pos_matcher(lambda part: part[-1] in _DICTIONARY_FORMS)
    for entry in filter(wanted & uninflected, dictionary.entries()):
        reading = entry.reading_form()
        if not FINISHED_READING.fullmatch(reading):
            reading = fold(reading).replace("・", "")
        if FINISHED_READING.fullmatch(reading):
            yield entry, reading


class _Usage:
    """Tells how often a spelling is used with one reading, as one of these parts of speech."""

    def __init__(self, parts_of_speech: PartsOfSpeech) -> None:
        dictionary = open_sudachi()
        self._tokenizer = dictionary.tokenizer(fields={"pos", "reading_form", "dictionary_form"})
        self._is_wanted = dictionary.pos_matcher(list(parts_of_speech))
        self._are_names = all(_NAME in part for part in parts_of_speech)
        self._estimate = frequency_estimator()
        self._pronounce = functools.cache(pronounce)

    def frequency(self, word: str, reading: str) -> float:
        frequency = self._estimate(word)
        if frequency == UNLISTED or self.is_usual(word, reading):
            return frequency
        return max(UNLISTED, frequency * _UNUSUAL_SHARE)

    def is_usual(self, word: str, reading: str) -> bool:
        alone = self._tokenizer.tokenize(word)
        if not has_kanji(word):
            # The noun たら is spelled as a far more frequent ending is, and ザ as "the".
            return bool(_KANA.search(word)) and len(alone) == 1 and self._is_wanted(alone[0])
        if fold("".join([part.reading_form() for part in alone])) == reading:
            return True
        return bool(listed_frequency(word)) and _sounds_as(self._pronounce(word), reading)

    def discount(self, word: str, reading: str) -> float:
        """Less than 1 if other words are spelled so too, and may be what makes it frequent."""
        if _HIRAGANA_ONLY.fullmatch(word):
            return _OTHER_WORD_DISCOUNT
        if not has_kanji(word) or not listed_frequency(word):
            return 1
        alone = self._tokenizer.tokenize(word)[-1]
        if len(word) > 1:
            # The noun 取り is mostly a form of 取る, and the name 徹夜 is mostly a night's work.
            is_wanted = self._is_wanted(alone) or alone.part_of_speech()[1] == _NAME
            is_this_word = is_wanted and alone.dictionary_form() == alone.surface()
            return 1 if is_this_word else _OTHER_WORD_DISCOUNT
        # Sudachi takes a lone 枚 for バイ and a lone 権 for a name, so OpenJTalk must agree.
        spoken = self._pronounce(word)
        they_agree = fold(alone.reading_form()) == reading and _sounds_as(spoken, reading)
        is_this_word = they_agree and (spoken[0].subtype == _NAME or not self._are_names)
        return 1 if is_this_word else _LONE_KANJI_DISCOUNT


def _sounds_as(words: list[Word], reading: str) -> bool:
    spoken = "".join(word.reading for word in words)
    return bool(FINISHED_READING.fullmatch(spoken)) and to_sounds(spoken) == to_sounds(reading)


def is_read_as(word: str, reading: str) -> bool:
    """Whether `word` by itself is read so by OpenJTalk."""
    return _sounds_as(pronounce(word), reading)


def usual_spellings_first(parts_of_speech: PartsOfSpeech, known_only: bool) -> list[Spelling]:
    """By frequency. Among words too rare to count, kanji and standard spellings come first.

    `known_only` keeps the spellings that wordfreq lists, and only with their usual readings.
    """
    usage = _Usage(parts_of_speech)
    standards: dict[tuple[str, str], tuple[str, bool]] = {}
    for entry, reading in track(dictionary_entries(parts_of_speech), "Reading the dictionary"):
        word = entry.surface()
        if not known_only or (listed_frequency(word) and usage.is_usual(word, reading)):
            standard = entry.normalized_form(), bool(entry.synonym_group_ids())
            standards.setdefault((word, reading), standard)
    variants = Counter((standard, reading) for (_, reading), (standard, _) in standards.items())

    def rank(spelling: Spelling) -> tuple[Any, ...]:
        word, reading, frequency = spelling
        standard, has_synonyms = standards[word, reading]
        frequency *= usage.discount(word, reading)
        is_kana, is_variant = not has_kanji(word), word != standard
        siblings = variants[standard, reading]
        return -frequency, is_kana, is_variant, not has_synonyms, -siblings, word, reading

    spellings = [
        Spelling(word, reading, usage.frequency(word, reading))
        for word, reading in track(standards, "Looking up word frequencies", len(standards))
    ]
    return sorted(spellings, key=rank)
