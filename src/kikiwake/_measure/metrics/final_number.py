"""Finding the one number that a text gives as its result.

1. The result is in the last `\\boxed{}`, or else right after the last words such as "the answer
   is", or else it is the last number.
2. It must stand by itself. A part of a time, a list, a range or an expression is not a result.
"""

import regex

from kikiwake._base.errors import quote
from kikiwake._measure.metrics.numerals import NUMBER, Number, in_plain_notation, value_of
from kikiwake._measure.metrics.statements import ALTERNATIVE, CORRECTION, DOUBT, LEAD_IN, NEGATION

_BOX = regex.compile(r"\\(?:boxed|fbox) ?(?:\{((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)\})?")
_BETWEEN_BOXES = regex.compile(r"(?:[ $,=]|\\[()]|\b(?:or|and|[a-z])\b)*+")
_OR_ANOTHER = regex.compile(r"(?:[ $,]|\\\))*+or (?:maybe )?[$\\(]*+-?\d")
_STATEMENT = regex.compile(
    # GSM8K ends a solution with "#### 18" or "A: 18". "#### 1. Add" is a heading.
    rf"(?:{LEAD_IN}|(?:####|^ ?a:) ?+(?!\d++[.)] \S))(?:about |approximately |約|\")?"
    # In "the answer is 3 + 4 = 7", the result follows the equals sign.
    r"(?:(?:[-+*/×÷^()\d ]|[.,]\d|\b[a-z]\b){1,80}+=){0,9} ?(?=(?:[-(\[√]|[a-z] ?[-+*/] ?)?\.?\d)",
    regex.MULTILINE,
)
_CORRECTED = regex.compile(rf"{CORRECTION}\D{{0,80}}+\d")

_UNIT = r"(?:[%°]| ?\p{L}{1,12})?"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! \p{L})|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
# What joins two numbers into one thing: 2 400, 18,5, 9:00, 3-5, 5 or 6, 2 hours 30, 3月5日.
_LINK = regex.compile(
    r"[.:'_]?|[a-z] | : | ?[,;、・] ?(?:and |[a-z] ?= ?)?| "
    rf"|{_UNIT},? ?(?:[-—~〜+*/×÷&]|\b(?:to|and|through|plus|minus)\b|から|[かとやー])"
    r" ?(?:[a-z] ?= ?)?"
    rf"|{_UNIT}[,.、]? ?\(?(?:but (?:it )?)?{ALTERNATIVE}[\p{{L}}' =]{{0,16}}"
    r"| ?(?:times|(?:divided |multiplied )?by|(?:out )?of|in|mod|choose|対) ?"
    r"| ?(?:h|hrs?|hours?|min|minutes?|ft|feet|foot|lbs?|°|[年月時分割]|時間) ?"
)
# What makes a number a part of an expression, a bound, a date or a denial, by standing before it.
_BEFORE = regex.compile(
    r"(?:[-+*/×÷·^±√∛<>≤≥≦≧≠|{]|[<>!]=|\\[a-z]++|π|(?:∞|\\infty|[(\[][a-z]),) ?[(\[]?|[a-z]\(|\d\."
    rf"|(?:{NEGATION}(?: be| equal| equal to| exactly)?|{DOUBT}[a-z' ]{{0,20}}(?: is|'s| be)"
    r"|\b(?:(?:more|less|greater|fewer|larger|smaller) than(?: or equal to)?|at (?:least|most)"
    rf"|over|under|above|below|up to|version|sqrt|root of|log|ln|sin|cos|tan|{_MONTH})) ",
    regex.REVERSE,
)
# The same, by standing after it. Letters may touch a number only if they are a usual unit.
_AFTER = regex.compile(
    r"(?!(?:[kmc]?[gl]|[kmc]m|m(?=[\^/2])|s|ms|h|hrs?|mins?|ft|lbs?|oz|mph|[kmgt]b|st|nd|rd|th)\d?\b)"
    r"[a-zα-ω]|[!(|]|\)[!^(]|(?<=[(\[]-?\d{1,3},\d{3})[)\]]|, ?(?:∞|\\infty|[a-z][)\]])"
    r"| ?(?:[+*×÷·^±√π<>≤≥≦≧≠]|\\[a-z]|[-/] ?(?:[(\\π√]|[a-z]\b(?<!/[hs])))"
    r"| ?(?:bn|mn|mil|hundred|dozen|lakhs?|crores?|squared|cubed|factorial|pi|[ap]\.?m|o'clock"
    r"|and a half|thirds?|fifths?|tenths?|is (?:wrong|incorrect|not))\b"
    rf"|(?:st|nd|rd|th)? (?:of )?{_MONTH}|{_UNIT} or (?:more|less|fewer)\b"
    r"|割|\p{L}{0,2}(?:半|以上|以下|未満|以外|(?:では|じゃ)(?:な|あり))"
)
# The left of "x = 5" or "3 + 4 = 7". In "2x + y = 1", the whole equation is the result.
_NAME_OR_SUM = regex.compile(r"(?:[\p{L}\\_\s]++\d?\s*+(?:=|$))?[-+*/×÷^=().\d\s]*+")
_MATHS = regex.compile(r"[\\{}\[\]+=<>|√π∞]|\b[a-z]\^(?<!m\^)")


class NotOneNumberError(Exception):
    """The text does not give one number. The message says why, as a clause."""


def final_number(text: str, is_gold: bool = False) -> Number:
    """The text's result. A gold that marks no result must hold only one number."""
    if boxes := list(_BOX.finditer(text)):
        *others, last = boxes
        is_listed = others and _BETWEEN_BOXES.fullmatch(text, others[-1].end(), last.start())
        if (is_listed and others[-1][1] != last[1]) or _OR_ANOTHER.match(text, last.end()):
            raise NotOneNumberError("it gives several results")
        return _read(_only_number(in_plain_notation(last[1] or "")))
    text = in_plain_notation(text)
    statements = list(_STATEMENT.finditer(text))
    if statements and not _CORRECTED.search(text, statements[-1].end()):
        return _read(NUMBER.search(text, statements[-1].end()))
    if is_gold:
        return _read(_only_number(text))
    return _read([None, *NUMBER.finditer(text)][-1])


def _only_number(text: str) -> regex.Match[str]:
    """The number that the text is, or that its equation ends in, as in "x = 5"."""
    left, _, right = text.rpartition("=")
    numbers = list(NUMBER.finditer(right))
    if len(numbers) != 1 or not _NAME_OR_SUM.fullmatch(left) or _MATHS.search(right):
        raise NotOneNumberError(f"{quote(text.strip())} is not one number")
    return numbers[0]


def _read(number: regex.Match[str] | None) -> Number:
    if number is None:
        raise NotOneNumberError("it holds no number")
    text, (start, end) = number.string, number.span()
    previous = [None, *NUMBER.finditer(text, 0, start)][-1]
    for first, second in [(previous, number), (number, NUMBER.search(text, end))]:
        if first and second and _LINK.fullmatch(text, first.end(), second.start()):
            whole = text[first.start() : second.end()]
            raise NotOneNumberError(f"{quote(whole)} is not one number")
    if beside := _BEFORE.match(text, max(0, start - 80), start) or _AFTER.match(text, end):
        whole = text[min(start, beside.start()) : max(end, beside.end())]
        raise NotOneNumberError(f"{quote(whole.strip())} is not a plain number")
    value = value_of(number)
    if value is None:
        raise NotOneNumberError(f"{quote(number[0])} is too large or has no value")
    return value
