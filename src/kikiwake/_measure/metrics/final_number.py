"""Finding the one number that a text gives as its result.

1. The result is in the last `\\boxed{}`, or else right after the last words such as "the answer
   is", or else it is the last number. "Answer:" marks a number only if no working starts with it.
2. It must stand by itself. A part of a time, a list, a range or an expression is not a result.
"""

import regex

from kikiwake._base.errors import quote
from kikiwake._measure.metrics.numerals import NUMBER, Number, in_plain_notation, value_of
from kikiwake._measure.metrics.statements import (
    ALTERNATIVE,
    ANSWER_HEADING,
    ANSWER_IS,
    CORRECTION,
    DOUBT,
    GAP,
    GIVES_UP,
    NEGATION,
)

_BOX = regex.compile(r"\\(?:boxed|fbox) ?(?:\{((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)\})?")
_BETWEEN_BOXES = regex.compile(r"(?:[ $,=]|\\[()]|\b(?:or|and|[a-z])\b)*+")
_OR_ANOTHER = regex.compile(r"(?:[ $,]|\\\))*+or (?:maybe )?[$\\(]*+-?\d")
_ABOUT = r"(?:about |approximately |約|\"|[a-z] ?= ?)?"
_DIGITS = r"-?\.?\d(?:[.,/^]?\d| \d++/\d| ?[×x] ?10\^-?\d)*+"
_STATEMENT = regex.compile(
    # In "the answer is 3 + 4 = 7", the result follows the equals sign.
    rf"{ANSWER_IS}{GAP}{_ABOUT}(?:(?:[-+*/×÷^()\d ]|[.,]\d|\b[a-z]\b){{1,80}}+=){{0,9}} ?"
    r"(?=(?:[-(\[√]|[a-z] ?[-+*/] ?)?\.?\d)"
    # After a heading, a number with only its unit is the result. One that starts a list or a sum
    # is not, and one that starts a sentence may be.
    rf"|{ANSWER_HEADING}{GAP}{_ABOUT}(?!(?<=\n ?)1[.)] \S)(?:"
    rf"(?={_DIGITS}(?:[\p{{L}}%°/]|\^\d)*+(?: (?:[\p{{L}}%°/]|\^\d)++){{0,2}}"
    r"(?: (?:per|an?|each|every|in) \p{L}++)? ?(?:$|[.,;:!。、→—\"}\p{So}]"
    r"|\((?![^()\n]*+\) ?[-+*/×=])"
    r"|- \p{L}|(?:because|since|as|which)\b))"
    r"|(?P<sentence>)(?=-?\.?\d[^=\n]{0,400}+$))"
    # GSM8K ends a solution with "#### 18" or "A: 18". "A: 5" before "B: 13" is in a list.
    rf"|(?:####|^ ?a:) ?(?={_DIGITS}(?:%| \p{{L}}++)?\.? ?$(?!\s*+b:))",
    regex.MULTILINE,
)
_FINAL_PARAGRAPH = regex.compile(rf"(?mr)^[# ]*final answer{GAP}.*\d.*(?:\n.+)*")
_CORRECTED = regex.compile(rf"{CORRECTION}\D{{0,80}}+\d")
_REPLACES = regex.compile(
    rf"(?r)(?:{CORRECTION}|\bit(?:'s| is| was| should be)|は"
    r"|\b(?:so|therefore|thus)\b[a-z, ]{0,40})[,:、 ]*"
)
_GIVES_UP = regex.compile(rf"(?:{GIVES_UP})(?![^\n]{{0,200}}\bbut\b)")
_PHRASE = regex.compile(
    r"[\p{L}%' ]{0,40} (?:for|in|after|at|on|over|with|during|across|per)"
    r"(?: all| the| his| her| their| those| these| every){0,2} "
)
_BOLD = regex.compile(r"\*\*([^*\n]++)\*\*")

_UNIT = r"(?:[%°]| ?\p{L}{1,12})?"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! \p{L})|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
# What joins two numbers into one thing: 2 400, 18,5, 9:00, 3-5, 5 or 6, 2 hours 30, 3月5日.
_LINK = regex.compile(
    r"[.:'_]?|[a-z] | : | "
    # The comma in "After day 3, 18 remain" makes no list.
    r"|(?!(?<=(?:^|\n|[.,] )(?:after|by|in|on|at|during)(?: [a-z]++){0,2} \d++), )"
    r" ?[,;、・] ?(?:and |[a-z] ?= ?)?"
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
    r"|\b(?:(?:more|less|greater|fewer|larger|smaller) than(?: or equal to)?"
    # "She needs at least 18" answers a question about a minimum.
    r"|(?<!\b(?:need|require|must|ha(?:s|ve) to)[a-z ]{0,30})at least|at most"
    rf"|over|under|above|below|up to|version|sqrt|root of|log|ln|sin|cos|tan|{_MONTH})) ",
    regex.REVERSE,
)
# The same, by standing after it. Letters may touch a number only if they are a usual unit.
_AFTER = regex.compile(
    r"(?!(?:[kmc]?[gl]|[kmc]m|m(?=[\^/2])|s|ms|h|hrs?|mins?|ft|lbs?|oz|mph|[kmgt]b|st|nd|rd|th)\d?\b)"
    r"[a-zα-ω]|[!|]|\((?![\p{Han}\p{Hiragana}\p{Katakana}]|[a-z]{3,}\))"
    r"|\)[!^(]|(?<=[(\[]-?\d{1,3},\d{3})[)\]]|, ?(?:∞|\\infty|[a-z][)\]])"
    r"| ?(?:[+*×÷·^±√π<>≤≥≦≧≠]|\\[a-z]|[-/] ?(?:[(\\π√]|[a-z]\b(?<!/[hs])))"
    r"| ?(?:bn|mn|mil|hundred|dozen|lakhs?|crores?|squared|cubed|factorial|pi|[ap]\.?m|o'clock"
    r"|and a half|thirds?|fifths?|tenths?|is (?:wrong|incorrect|not))\b"
    rf"|(?:st|nd|rd|th)? (?:of )?{_MONTH}|{_UNIT} or (?:more|less|fewer)\b"
    r"|割|\p{L}{0,2}(?:半|以上|以下|未満|以外|(?:では|じゃ)(?:な|あり))"
)
# The left of "x = 5" or "3 + 4 = 7". In "2x + y = 1", the whole equation is the result.
_NAME_OR_SUM = regex.compile(r"(?:[\p{L}\\_\s]++\d?\s*+(?:=|$))?[-+*/×÷^=().\d\s]*+")
_MATHS = regex.compile(r"[\\{}\[\]+=<>|√π∞]|\b[a-z]\^(?<!m\^|m/s\^)")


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
    plain = in_plain_notation(text)
    if statements := list(_STATEMENT.finditer(plain)):
        return _stated_number(statements[-1])
    if is_gold:
        return _read(_only_number(plain))
    if final := _FINAL_PARAGRAPH.search(plain):
        plain = plain[: final.end()]
    return _last_number(plain, in_plain_notation("\n".join(_BOLD.findall(text)[-2:])))


def _stated_number(statement: regex.Match[str]) -> Number:
    """The number that follows the statement, unless the text goes on to another result."""
    text = statement.string
    numbers = list(NUMBER.finditer(text, statement.end()))
    stated = _read(numbers[0] if numbers else None)
    first, last = numbers[0], numbers[-1]
    is_sentence = statement["sentence"] is not None
    if last[0] == first[0] or not (is_sentence or _CORRECTED.search(text, first.end())):
        return stated
    if _REPLACES.match(text, 0, last.start()):
        return _read(last)
    raise NotOneNumberError(f"it may mean {first[0]} or {last[0]}")


def _last_number(text: str, bold: str) -> Number:
    """The last number, or the bold one before it, as in "**$64** for 16 glasses"."""
    *_, previous, last = [None, None, *NUMBER.finditer(text)]
    number = _read(last)
    assert last is not None
    if _GIVES_UP.search(text, text.rfind("\n", 0, last.start()) + 1):
        raise NotOneNumberError("it says that it does not know")
    in_bold = {found[0] for found in NUMBER.finditer(bold)}
    if previous and previous[0] in in_bold and last[0] not in in_bold:
        return _read(previous) if _PHRASE.fullmatch(text, previous.end(), last.start()) else number
    return number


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
