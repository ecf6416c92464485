"""Normalising and splitting answers, in any script."""

import enum
import unicodedata
from collections.abc import Set
from typing import Any

import regex

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import is_reasoning

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
# The minus sign, the hyphen, the figure dash and the en dash are all written for one another.
_LOOK_ALIKES = str.maketrans("−‐‒–―’⁄", "----—'/")
_THOUSANDS = regex.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})++(?!\d)")

# NFKC turns raised, lowered and circled digits and fractions into plain digits. Beside another
# digit that would make a new number: 25 of 2⁵, and 11/2 of 1½.
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ", "₀-₉"
_SPECIAL_DIGITS = regex.compile(
    rf"(?P<before>(?<=[\p{{N}})]))?"
    rf"(?:(?P<raised>[{_RAISED}]++)|(?P<lowered>[{_LOWERED}]++)|\p{{No}})"
    rf"(?P<after>(?=\d))?"
)

# Scripts with no spaces between words count by character. So does Korean, whose particles attach.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}--[{_UNSPACED}]]"
_IN_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"

# A dash that follows a word or a number joins two things, as in B-52 and 3-5. It is not a sign.
_SIGN_POSITION = rf"(?:(?<!{_IN_WORD}|[-+.—^])|(?<=\d-))"
_CURRENCY = r"(?:[a-z]{0,2}\\?\p{Sc} ?|(?:usd|eur|gbp|jpy) ?)"
_RANGE_WITH_UNITS = regex.compile(
    r"(?<=\d[%°\p{Sc}千万億兆])[-—ー](?=-?\p{Sc}?\.?\d)"
    r"|(?<=\d([\p{Han}\p{Katakana}\p{Hangul}ー]{1,4}))[-—ー](?=[\d,.]++\1)"
)
# Japanese accounts write a loss as ▲5, △5 or ▼5. A Japanese keyboard types the minus key as ー,
# but after katakana that is a long vowel, as in サーバー5台.
_MINUS = regex.compile(
    rf"(?:[▲△▼] ?|{_SIGN_POSITION}(?:[-—]|(?<![\p{{Katakana}}ー])ー))"
    rf"(?P<currency>{_CURRENCY}?)(?=\.?\d)",
    regex.VERSION1,
)

_NUMBER = rf"(?:{_SIGN_POSITION}-?\.?)?\d++(?:\.\d++)*+(?:\^-?\d++)?"
_WORD = rf"{_LETTER}{_IN_WORD}*+(?:'(?!s\b){_IN_WORD}++)*+(?:[+#]++(?!{_IN_WORD}))?"
_TOKEN = rf"{_NUMBER}|{_WORD}|[\p{{L}}\p{{N}}\p{{So}}]\p{{M}}*+"
_TOKENS = regex.compile(_TOKEN, regex.VERSION1)
_TOKENS_AND_MARKS = regex.compile(rf"{_TOKEN}|\S", regex.VERSION1)


def plain_characters(text: str) -> str:
    """The text in NFKC, without invisible characters, and with every number's value kept."""
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text)
    if not unicodedata.is_normalized("NFKC", text):
        text = unicodedata.normalize("NFKC", _SPECIAL_DIGITS.sub(_number_as_token, text))
    return text.translate(_LOOK_ALIKES)


def _number_as_token(digits: regex.Match[str]) -> str:
    text = digits[0]
    if digits["before"] is not None:
        if digits["raised"]:
            text = f"^{text}"
        elif digits["lowered"]:
            text = f"_{text}"
        else:
            text = f" {text}"
    return text if digits["after"] is None else f"{text} "


def normalise(text: str) -> str:
    """The text in plain characters, in one letter case, and with single spaces."""
    return " ".join(plain_characters(text).casefold().split())


def with_plain_signs(text: str) -> str:
    """Normalised text in which each minus sign is a hyphen right before its digits, as in $-5.

    The dash of a range such as 3%-5% is spaced out, so that it cannot be taken for a sign.
    """
    if text.isascii() and "-" not in text:
        return text
    return _MINUS.sub(r"\g<currency> -", _RANGE_WITH_UNITS.sub(" - ", text))


def tokens(text: str, with_punctuation: bool = False) -> list[str]:
    """Words, numbers with their signs, and single characters of scripts that have no spaces.

    A number loses its thousands commas, and keeps its decimals, exponent and sign. So 2⁵ is not 25,
    and -$5, –5 and ▲5 are all minus five.
    """
    text = with_plain_signs(normalise(text))
    if "," in text:
        text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    # An answer of nothing but punctuation is still an answer.
    words: list[str] = [] if with_punctuation else _TOKENS.findall(text)
    return words or _TOKENS_AND_MARKS.findall(text)


def as_text(value: Any, role: str = "prediction") -> str:
    """An answer as text. A number counts as its digits, and None as the empty text."""
    if isinstance(value, enum.Enum):
        value = value.value
    if isinstance(value, str) or is_reasoning(value):
        return str(value)
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if hasattr(value, "__float__") and not hasattr(value, "__len__"):
        return str(value)
    raise InputError(f"The {role} must be text or a number, not {quote(value)}.")


def gold_texts(gold: Any) -> list[str]:
    """The accepted answers as texts, whether the example gives one or a list of them."""
    answers = list(gold) if isinstance(gold, list | tuple | Set) else [gold]
    if not answers or any(answer is None or answer != answer for answer in answers):
        raise InputError(f"The example has no gold answer: it is {quote(gold)}.")
    return [as_text(answer, "gold answer") for answer in answers]
