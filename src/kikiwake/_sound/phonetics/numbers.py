"""Spell prices, times and dates as they are said, so that OpenJTalk can add the sound changes.

Whatever could be a time of day is taken for one, even 16:10, unless a word beside it names a ratio.
"""

import re
from typing import NamedTuple

from kikiwake._sound.phonetics.kana import KANJI

_CURRENCIES = {"¥": "円", "$": "ドル", "€": "ユーロ", "£": "ポンド", "₩": "ウォン"}
_SIGN = f"[{''.join(_CURRENCIES)}]"
_DIGITS = r"\d++(?:,\d{3})*+(?:\.\d++)?"
_AMOUNT = rf"{_DIGITS}(?:[百千]?[万億兆](?:{_DIGITS})?|千(?![{KANJI}]))*+"

_NOTATIONS = re.compile(
    rf"(?P<sign>{_SIGN}) ?(?P<amount>{_AMOUNT})(?:{'|'.join(_CURRENCIES.values())})?"
    rf"|(?<=[\d万億兆]) ?(?P<last_sign>{_SIGN})(?! ?\d)"
    # A time has two digits of minutes, which 3:1 and 16:9 lack. Broadcasters count on to 29時.
    r"|(?<!\d)(?<!\d[:.])(?<!縮尺|比率|割合)(?P<hour>[012]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?"
    rf"(?![:.]?\d|,\d{{3}}|の?(?:比|割合|縮尺))(?:[時分](?![{KANJI}]))?"
    r"|(?<!\d)(?<!\d[-/.])(?P<year>[12]\d{3})(?P<separator>[-/.])(?P<month>1[012]|0?[1-9])"
    r"(?P=separator)(?P<day>3[01]|[12]\d|0?[1-9])(?!\d|(?P=separator)\d)"
    rf"(?:日(?![{KANJI}]))?",
    re.ASCII,
)


class Respelling(NamedTuple):
    """What to analyse in place of `text[start:end]`."""

    start: int
    end: int
    spelling: str


def spell_out_numbers(text: str) -> list[Respelling]:
    """500円 for each ¥500 in tidied `text`, 9時5分 for 9:05, and 2026年1月2日 for 2026/1/2."""
    return [Respelling(*match.span(), _spell_out(match)) for match in _NOTATIONS.finditer(text)]


def _spell_out(match: re.Match[str]) -> str:
    if match["sign"]:
        return match["amount"] + _CURRENCIES[match["sign"]]
    if match["last_sign"]:
        return _CURRENCIES[match["last_sign"]]
    if match["year"]:
        return f"{match['year']}年{int(match['month'])}月{int(match['day'])}日"
    hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
    if second:
        return f"{hour}時{minute}分{second}秒"
    return f"{hour}時{minute}分" if minute else f"{hour}時"
