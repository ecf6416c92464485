"""Decide whether a word in Latin letters is English, romaji or an abbreviation, and read it.

docs/reading.md states the rules that this module follows. A long vowel that romaji leaves out stays
short, unless a dictionary has the word.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from kikiwake._sound.phonetics.english import (
    BASIC_WORDS,
    add_s,
    dictionary_readings,
    guess_loanword,
)
from kikiwake._sound.phonetics.frequencies import (
    english_frequency,
    is_in_english,
    japanese_frequency,
    likeliest_name,
)
from kikiwake._sound.phonetics.openjtalk import Word
from kikiwake._sound.phonetics.romaji import LENGTH_MARKS, read_romaji
from kikiwake._sound.phonetics.sudachi import look_up

# ASCII letters, and those that are one of them with an accent.
_LETTERS = "A-Za-z" + "".join(
    char for char in map(chr, range(0xC0, 0x180)) if unicodedata.normalize("NFD", char)[0].isascii()
)
_WORD = re.compile(f"[{_LETTERS}]+(?:['’][{_LETTERS}]+)*")
_PHRASE = re.compile(f"{_WORD.pattern}(?:[ -]+{_WORD.pattern})*")
CAMEL_CASE_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Dictionaries have DAD and APP only as abbreviations, but in lower case they are words.
_ONE_SYLLABLE = re.compile(r"(?=...)[^aeiou]?[aeiou]+([^aeiou])\1?")
_VOWEL = re.compile("[aeiouy]")
_NOT_HEPBURN = re.compile("[dt][iu]|[sz]i|(?<![cs])hu")
_LENGTHENING = re.compile("[ーウオ]")
# Keyboards spell the particles は and へ as they are written, not as they are said.
_PARTICLES = {"ha": "ワ", "he": "エ"}
# These basic words are as often initials.
_ALSO_INITIALS = ("am", "it", "la", "us")

_MAX_ABBREVIATION = 3
# Anything longer is a code or an address, and the model's time grows with its square.
_MAX_ENGLISH_WORD = 30
# About a thousand English words are this frequent. Some spell frequent Japanese ones: no, made.
_EVERYDAY_ENGLISH = 1e-4
# About seven thousand are this frequent. Rarer ones in capitals are abbreviations: USSR.
_COMMON_ENGLISH = 1e-5


def lower_shouted_words(text: str) -> str:
    """Put the everyday words of LET IT BE in lower case, so that none is taken for initials."""
    return _PHRASE.sub(_lower_if_shouted, text)


def _lower_if_shouted(match: re.Match[str]) -> str:
    phrase = match[0]
    words = _WORD.findall(phrase.replace("’", "'"))
    if len(words) < 2 or not phrase.isupper() or _is_romaji_phrase(words):
        return phrase
    if not any(
        word in BASIC_WORDS and word not in _ALSO_INITIALS for word in map(str.lower, words)
    ):
        return phrase
    return _WORD.sub(_lower_if_everyday, phrase)


def _lower_if_everyday(match: re.Match[str]) -> str:
    word = match[0]
    is_everyday = word.lower() in BASIC_WORDS or english_frequency(word) >= _EVERYDAY_ENGLISH
    return word.lower() if is_everyday else word


def read_latin_words(text: str, words: list[Word]) -> Iterator[Word]:
    """Readings for the Latin words of `text` that OpenJTalk's `words` spell out or misread."""
    number = 0
    for phrase in _PHRASE.finditer(text):
        matches = list(_WORD.finditer(text, *phrase.span()))
        is_romaji = _is_romaji_phrase([match[0].replace("’", "'") for match in matches])
        for match in matches:
            while words[number].end <= match.start():
                number += 1
            known = _entry_around(match, words[number])
            # The word is only a part of one that OpenJTalk has, such as Tシャツ or Wi-Fi.
            if known and (known.start, known.end) != match.span():
                continue
            word = match[0].replace("’", "'")
            if is_romaji and word in _PARTICLES and match is not matches[0]:
                yield Word(*match.span(), _PARTICLES[word], "助詞")
            elif is_romaji and (phrase[0].isupper() or not _is_initials(word)):
                yield Word(*match.span(), _read_in_romaji_phrase(word), "名詞")
            elif word.lower() == "a" and _is_article(match, phrase):
                yield Word(*match.span(), "ア", "名詞")
            elif word.lower() in BASIC_WORDS and not _is_initials(word):
                yield Word(*match.span(), BASIC_WORDS[word.lower()], "名詞")
            elif shortened := _read_shortened(match):
                yield Word(*match.span(), shortened, "名詞")
            elif not known:
                yield from _read_whole_or_in_parts(word, match.start())


def other_latin_readings(word: str) -> list[str]:
    """What else a word may be: romaji and not English, or a word and not initials."""
    if not 2 < len(word) <= _MAX_ENGLISH_WORD or not _WORD.fullmatch(word):
        return []
    readings = dictionary_readings(word)[0]
    if romaji := read_romaji(word):
        readings.append(romaji)
    return readings


def english_among(words: Sequence[str]) -> list[bool]:
    """For each word of a phrase, whether it may be English, and is neither romaji nor initials."""
    words = [word.strip("'") for word in words]
    if _is_romaji_phrase(words):
        return [False] * len(words)
    if len(words) > 1 and "".join(words).isupper():
        words = [_WORD.sub(_lower_if_everyday, word) for word in words]
    return [_may_be_english(word) for word in words]


def _may_be_english(word: str) -> bool:
    if not _WORD.fullmatch(word) or (len(word) > 1 and _is_initials(word)):
        return False
    # A dictionary says an abbreviation such as "tv" in full.
    if len(word) > 1 and not _VOWEL.search(word.lower()):
        return False
    return not (_is_japanese(word) and _is_read_as_romaji(word))


def _entry_around(match: re.Match[str], word: Word) -> Word | None:
    """`word`, if it takes in all of `match` and comes from OpenJTalk's dictionary."""
    # OpenJTalk calls the letters that it spells out for want of an entry a filler.
    if word.end >= match.end() and word.reading and word.part_of_speech != "フィラー":
        return word
    return None


def _is_initials(word: str) -> bool:
    """Whether `word` is short and ends in a capital, as USB and IoT do."""
    return len(word) <= _MAX_ABBREVIATION and word.isalpha() and word[-1].isupper()


def _is_article(a: re.Match[str], phrase: re.Match[str]) -> bool:
    """Whether this "a" stands before a word, as in "a pen", and not alone, as in "plan A"."""
    following = _WORD.match(a.string, a.end() + 1, phrase.end())
    if following is None or a.string[a.end()] != " " or len(following[0]) == 1:
        return False
    return a[0] == "a" or a.start() == phrase.start()


def _read_shortened(match: re.Match[str]) -> str | None:
    """The reading of a word such as nothin' or 'n', whose last letter became an apostrophe."""
    if not match.string.startswith(("'", "’"), match.end()):
        return None
    word = match[0].lower()
    if word == "n":
        return "ン"
    if word.endswith("in") and english_frequency(word + "g"):
        return (_read_word(word + "g") or "").removesuffix("グ")
    return None


def _is_romaji_phrase(phrase: list[str]) -> bool:
    """Whether several words, leaving initials aside, all spell romaji and one is Japanese."""
    words = [word for word in phrase if not _is_initials(word)]
    must_spell = phrase if all(map(str.isupper, phrase)) else words
    if len(phrase) < 2 or not all(map(read_romaji, must_spell)):
        return False
    # By itself shine is シャイン, so it is no sign of romaji, however frequent シネ may be.
    return any(_is_japanese(word) and _is_read_as_romaji(word) for word in words)


def _is_read_as_romaji(word: str) -> bool:
    return _same_but_for_length(_read_word(word.lower()) or "", read_romaji(word) or "")


def _same_but_for_length(first: str, second: str) -> bool:
    return _LENGTHENING.sub("", first) == _LENGTHENING.sub("", second)


def _read_in_romaji_phrase(word: str) -> str:
    reading = read_romaji(word) or ""
    if len(word) > _MAX_ABBREVIATION and word.isascii():
        # The dictionary has the long vowels that Tokyo and Sato leave out.
        for listed in dictionary_readings(word)[0]:
            if _same_but_for_length(listed, reading):
                return listed
    return _read_as_japanese(word)


def _read_as_japanese(word: str) -> str:
    """A name is usually written without the marks that tell Tarō from Taro."""
    reading = read_romaji(word) or ""
    if word[0].isupper() and len(word) > 2 and word.isascii():
        return likeliest_name(reading)
    return reading


def _is_japanese(word: str) -> bool:
    """Whether `word` spells romaji, and is more frequent as Japanese than as English."""
    reading = read_romaji(word)
    if reading is None:
        return False
    in_english = english_frequency(word)
    if in_english == 0:
        # English borrows in Hepburn, so a rare word of it that is not Hepburn is its own: denture.
        is_english = _NOT_HEPBURN.search(word.lower()) and is_in_english(word)
        return not is_english or japanese_frequency(reading) > 0
    if in_english >= _EVERYDAY_ENGLISH:
        return False
    return japanese_frequency(reading) > in_english


def _read_whole_or_in_parts(word: str, start: int) -> Iterator[Word]:
    """A name such as SmartHR that the dictionary lacks is read a part at a time."""
    parts = list(CAMEL_CASE_PART.finditer(word))
    is_compound = len(parts) > 1 and word.isascii() and word.isalpha() and not _is_initials(word)
    if is_compound and not _is_listed(word):
        for part in parts:
            if reading := _read_word(part[0]):
                yield Word(start + part.start(), start + part.end(), reading, "名詞")
    elif reading := _read_word(word):
        yield Word(start, start + len(word), reading, "名詞")


def _is_listed(word: str) -> bool:
    return len(word) <= _MAX_ENGLISH_WORD and bool(look_up(word))


def _read_word(word: str) -> str | None:
    """The reading of one word by itself, or None to leave it spelled out."""
    decomposed = unicodedata.normalize("NFD", word)
    romaji = read_romaji(word)
    if romaji and any(mark in decomposed for mark in LENGTH_MARKS):
        return romaji
    unaccented = decomposed.encode("ascii", errors="ignore").decode()
    letters = unaccented.lower().replace("'", "")
    if len(word) > _MAX_ENGLISH_WORD:
        return romaji
    if letters in BASIC_WORDS and not _is_initials(word) and "'" not in word:
        return BASIC_WORDS[letters]
    if word.isupper() or _is_initials(word):
        return _read_capitals(unaccented)
    if len(word) <= 2 and word.isascii():
        return romaji if len(word) == 2 and _is_japanese(word) else None

    readings, is_abbreviation = dictionary_readings(unaccented)
    if readings and len(word) > 2:
        return readings[0]
    if _is_japanese(word) or (romaji and not word.isascii()):
        return _read_as_japanese(word)
    if with_s := _read_with_s(unaccented.lower()):
        return with_s
    if not _VOWEL.search(letters) or (is_abbreviation and not _ONE_SYLLABLE.fullmatch(letters)):
        return None
    return guess_loanword(letters)


def _read_with_s(word: str) -> str | None:
    """The reading of a plural or a possessive, from that of its stem, which the model loses."""
    if word.endswith("'s"):
        stem = word.removesuffix("'s")
    elif word.endswith("ies") and english_frequency(word[:-3] + "y") >= _COMMON_ENGLISH:
        stem = word[:-3] + "y"
    elif re.fullmatch(".{2,}[^hisu]s", word) and english_frequency(word[:-1]) >= _COMMON_ENGLISH:
        stem = word[:-1]
    else:
        return None
    reading = _read_word(stem)
    return add_s(reading) if reading else None


def _read_capitals(word: str) -> str | None:
    """Capitals are spelled out, unless there is a reason to take them for a word."""
    readings, is_abbreviation = dictionary_readings(word)
    is_common_english = english_frequency(word) >= _COMMON_ENGLISH
    if len(word) <= 2 or (_is_initials(word) and (is_abbreviation or not is_common_english)):
        return None
    if readings:
        return readings[0]
    if is_abbreviation or _is_initials(word):
        return None
    if _is_japanese(word):
        return _read_as_japanese(word)
    if is_common_english and _VOWEL.search(word.lower()):
        return guess_loanword(word.lower().replace("'", ""))
    return None
