"""The ways in which one number is written, and its value as an exact fraction."""

from fractions import Fraction
from typing import NamedTuple

import regex

from kikiwake._measure.metrics.tokens import plain_characters, with_plain_signs

# A number past these limits is not read, since its value could take minutes to compute.
_LONGEST_NUMBER = 400
_LARGEST_EXPONENT = 400

_MYRIADS = {"兆": 10**12, "億": 10**8, "万": 10**4}
_BELOW_A_MYRIAD = {"千": 1000, "百": 100, "十": 10}
_SCALE_WORDS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_KANJI_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")

# Markup, and the same in plain text. They are applied in this order.
_MARKUP = [
    (regex.compile(pattern), plain)
    for pattern, plain in [
        (r"<<[^<>]*+>>|\\[()\[\]]|\\(?:left|right|displaystyle)\b|`", ""),
        (r"\\(?:begin|end)\{(?:align|equation|gather)[a-z*]*+\}|&(?==)|\\q?quad\b", " "),
        (r"<answer>", " answer: "),
        # Markdown's quotes and tables are not the signs for "greater than" and an absolute value.
        (r"(?m)^> ?(?=\*\*)", ""),
        (r"(?m)(?:^(?=\| [^|\n]++\| )|\G(?!^)([^|\n]++))\|", r"\1;"),
        # No one takes the factorial of a price, or sets its sign outside the bold type.
        (r"(?<=\p{Sc}[\d.,]{1,20}|\d\*\*)!(?!=)", "."),
        (r"</\w++>|<(?:b|p|br|em|strong)>|[-=]>|\\(?:Rightarrow|implies)", " → "),
        (r"(?<=\d)(?:\*\*| \*\* )(?=\d)", "^"),
        (r"\*\*|(?<!\w)[*_](?=\S)([^*_\n]++)[*_](?!\w)", r"\1"),
        # The dash in "Total - 18" is no minus sign.
        (r"(?m)(?<=^[#\p{L} ]{0,30}\p{L}{3})(?<!was|equals|gets?) [-—] (?=\p{Sc}?\d)", ": "),
        (r"\\Omega\b|Ω", " ohm"),
        (r"\^\{?\\circ\}?", "°"),
        (r"(?<=(?:^|[=:]|\bis) ?)\+(?=\d)", ""),
        (r"\\approx", "≈"),
        (r"\{, ?\}|,\\! ?|(?<=\d)\\,(?=\d{3})", ","),
        (r"\\[,;! ]", " "),
        (r"\\([%$])", r"\1"),
        (r"\\(?:text|math)[a-z]*+\{([^{}]*+)\}", r"\1"),
        (r"\^\{([-+]?\d++)\}", r"^\1"),
        (r"\\(?:times|cdot)", "×"),
        (r"(?<=\d)(?=\\[cdt]?frac)", " "),
        (r"\\[cdt]?frac(?|\{([-\d.,]++)\}|(\d))(?|\{([-\d.,]++)\}|(\d))", r"\1/\2"),
        # Only its capital tells the unit in 18V from the variable in 18v.
        (r"(?<=\d)(?=(?:[kmMG]?(?:[VWJ]|Wh|Hz|Pa)|[km][NA])\b)", " "),
        # A variable or a scale belongs to its number, even after a space: 2 x, 2 M, $2 m.
        (r"(?<=\d) (?=[KMBbcdiknpqrt-z](?![-\w]))|(?<=\p{Sc}[\d.,]{1,20}) (?=m\b)", ""),
    ]
]
_SIGN_IN_WORDS = regex.compile(r"(?<!\d ?)(?:\b(?:minus|negative) |マイナス ?)(?=\p{Sc}?\.?\d)")
_CURRENCY = regex.compile(r"(?:\b[a-z]{1,2})?\p{Sc}|\b(?:usd|eur|gbp|jpy|rs)(?=\d)")

_DECIMAL = r"(?:(?:[1-9]\d{0,2}(?:,\d{2}(?=,)){0,9}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?|\.\d++)"
_UNIT = "[兆億万千百十]"
# After a unit and a space, only four digits go on with the number, as in 2万 5000円.
_LAST_DIGITS = rf"(?:(?=\d)| (?=\d,?\d{{3}}(?![\d年]))){_DECIMAL}"
_AMOUNT = rf"{_DECIMAL}(?: ?{_UNIT}++(?: ?{_DECIMAL}{_UNIT}++)*+(?:{_LAST_DIGITS})?)?"
NUMBER = regex.compile(
    # Digits that end a word or stand in its exponent, as in CO2 and m^2, are not a number.
    r"(?<![a-z\d]|[a-z](?:_|\^-?))"
    r"(?:(?<![a-z\d.+]|(?<!\d)-)(?P<minus>-)|(?!(?<=\.)\.))"
    r"(?:"
    r"(?P<whole>\d++)(?: |と| and )(?P<top>\d++)/(?P<bottom>\d++)"
    rf"|(?P<bottom>{_AMOUNT})分の(?P<top>{_AMOUNT})"
    rf"|(?P<top>{_AMOUNT})(?: ?/ ?(?P<bottom>-?{_DECIMAL}))?"
    r")"
    r"(?:(?:e| ?[×x*] ?10\^)(?P<tens>[-+]?\d++)|\^(?P<power>[-+]?\d++))?"
    rf"(?: ?(?P<scale>{'|'.join(_SCALE_WORDS)})\b)?"
    r"(?P<percent> ?(?:%|per ?cent\b|パーセント))?"
)
# Kanji numerals also spell ordinary words, such as 統一 and 一緒. So they count only where no other
# kanji touches them, except for a counter.
_KANJI_NUMBER = regex.compile(
    r"(?:(?<!\p{Han})|(?<=[約計]))[〇零一二三四五六七八九十百千][〇一二三四五六七八九十百千万億兆]*+"
    r"(?=\P{Han}|$|[円個人本枚回歳年月日時秒倍度点件台匹冊名]|分(?![なにでだ]))"
)
_DIGIT = regex.compile(r"\d")
_TERM = regex.compile(rf"[\d.]++|{_UNIT}")


class Number(NamedTuple):
    """A number as it was written. For 50%, `value` is 50 and `is_percent` is true."""

    value: Fraction
    is_percent: bool
    text: str


def in_plain_notation(text: str) -> str:
    """The text in small letters and digits, without markup or currency. Its lines are kept."""
    text = plain_characters(text).replace("萬", "万").replace("亿", "億")
    for pattern, plain in _MARKUP:
        text = pattern.sub(plain, text)
    if not _DIGIT.search(text):
        text = _KANJI_NUMBER.sub(_in_digits, text)
    text = with_plain_signs(_SIGN_IN_WORDS.sub(" -", text.casefold()))
    return regex.sub(r"[^\S\n]+", " ", _CURRENCY.sub("", text))


def _in_digits(kanji: regex.Match[str]) -> str:
    digits = kanji[0].translate(_KANJI_DIGITS)
    return digits if digits[0].isdigit() else f"1{digits}"


def value_of(number: regex.Match[str]) -> Number | None:
    """What a match of `NUMBER` stands for. None if it is past the limits, or divides by zero."""
    if len(number[0]) > _LONGEST_NUMBER:
        return None
    tens, power = int(number["tens"] or 0), int(number["power"] or 1)
    if max(abs(tens), abs(power)) > _LARGEST_EXPONENT:
        return None
    try:
        top, bottom = _amount(number["top"]), _amount(number["bottom"] or "1")
        # As in arithmetic, the power in 1/2^3 belongs to the 2 alone.
        value = top / bottom**power if number["bottom"] else top**power
    except ZeroDivisionError:
        return None
    value += int(number["whole"] or 0)
    value *= Fraction(10) ** tens * _SCALE_WORDS.get(number["scale"], 1)
    return Number(-value if number["minus"] else value, bool(number["percent"]), number[0])


def _amount(text: str) -> Fraction:
    """The value of digits with any Japanese units among them, such as 1億2,500万 or 3万5千."""
    total = below_a_myriad = digits = Fraction(0)
    for term in _TERM.findall(text.replace(",", "")):
        if term in _MYRIADS:
            total += (below_a_myriad + digits) * _MYRIADS[term]
            below_a_myriad = digits = Fraction(0)
        elif term in _BELOW_A_MYRIAD:
            below_a_myriad += (digits or 1) * _BELOW_A_MYRIAD[term]
            digits = Fraction(0)
        else:
            digits = Fraction(term)
    total += below_a_myriad + digits
    return -total if text.startswith("-") else total
