"""What the dictionaries know of a stretch of text: whether it is a word, a name, or neither."""

import functools
import re

from kikiwake._sound.lists.frequency import listed_frequency
from kikiwake._sound.phonetics.frequencies import english_frequency
from kikiwake._sound.phonetics.kana import KANJI
from kikiwake._sound.phonetics.spelling import in_usual_kanji, spelling_key
from kikiwake._sound.phonetics.sudachi import DictionaryEntry, look_up

_EVERYDAY = 1e-6
_LONGEST_NAME = 20
_LOANWORDS = re.compile("[ァ-ヺーA-Za-z]{2,60}")
_GIVEN_NAME = re.compile(f"[{KANJI}]{{1,3}}")


def is_listed(text: str, part_of_speech: str = "") -> bool:
    return any(part_of_speech in ("", *entry.part_of_speech) for entry in _entries(text))


def is_a_common_word(text: str) -> bool:
    return any("固有名詞" not in entry.part_of_speech for entry in _entries(text))


def is_everyday(text: str) -> bool:
    """Whether it is used at least once in a million words."""
    return listed_frequency(text) >= _EVERYDAY


@functools.lru_cache(maxsize=10_000)
def is_made_of_loanwords(text: str) -> bool:
    """Whether it can be cut into known words of katakana or Latin letters."""
    if not _LOANWORDS.fullmatch(text):
        return False
    # Nearly any two or three kana are some obscure word, so those must be everyday ones.
    heads = (text[:cut] for cut in range(2, len(text) + 1))
    return any(
        head == text or is_made_of_loanwords(text[len(head) :])
        for head in heads
        if is_everyday(head) or (len(head) > 3 and is_a_common_word(head))
    )


def is_same_word(text: str, term: str) -> bool:
    """Whether the two are spellings of one word, as 車椅子 and 車いす are."""
    # The dictionary has Cursor as a spelling of カーソル, but a glossary means a product by it.
    if term.isascii():
        is_only_a_name = bool(re.search("[a-z][A-Z]", term)) or not english_frequency(text)
        return spelling_key(text) == spelling_key(term) and is_only_a_name
    standards = [{entry.standard for entry in _entries(each)} for each in (text, term)]
    return bool(standards[0] & standards[1]) and not is_listed(term, "人名")


def is_a_person(text: str) -> bool:
    """Whether it is one or two known names, or a known surname and then a few kanji."""
    text = re.sub("[ ・=]", "", text)
    if is_listed(text):
        return is_listed(text, "人名")
    for cut in range(1, len(text) if len(text) <= _LONGEST_NAME else 0):
        first, second = text[:cut], text[cut:]
        if is_listed(first, "姓") and _GIVEN_NAME.fullmatch(second):
            return True
        if is_listed(first, "人名") and is_listed(second, "人名"):
            return True
    return False


@functools.lru_cache(maxsize=10_000)
def _entries(text: str) -> list[DictionaryEntry]:
    return look_up(text) or look_up(in_usual_kanji(text))
