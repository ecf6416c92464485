"""The metric of a numeric answer."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._measure.examples import get_answer, get_field
from kikiwake._measure.metrics.final_number import NotOneNumberError, final_number
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.numerals import Number
from kikiwake._measure.metrics.tokens import as_text, gold_texts
from kikiwake._measure.score import Score

# In floating point, 0.1 + 0.2 misses 0.3 by about this share of it, or less.
_ROUNDING = Fraction(1, 10**14)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Number(Metric):
    """1 if the final number in the prediction's `answer` equals the example's `answer`, and else 0.

    That is the number in `\\boxed{}`, or else after "the answer is", or else the last one. It
    scores 0 if it is a part of something else, as in 9:00, x+3 or "5 or 6".
    With `.using(tolerance=...)` the answer may be off by that much, and with `relative_tolerance`
    by that share of the right answer. `.using(gold=..., pred=...)` reads other fields.

    If both tolerances are given, the larger holds. Decimal commas, spaces between digits, `1.5k`,
    `3割` and English number words are not read, and expressions such as `2π` are not worked out.
    """

    gold: str = "answer"
    pred: str = "answer"
    tolerance: float = 0.0
    relative_tolerance: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("tolerance", "relative_tolerance"):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not 0 <= value < math.inf:
                raise InputError(f"{name} must be a number of 0 or more, not {quote(value)}.")

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        golds = [_gold(text) for text in gold_texts(get_field(example, self.gold, "example"))]
        expected = " or ".join(gold.text for gold in golds)
        try:
            answer = final_number(as_text(get_answer(pred, self.pred)))
        except NotOneNumberError as why:
            return Score(0, f"Expected {expected}, but no final number can be read: {why}.")
        for gold in golds:
            if any(self._is_close(value, gold.value) for value in _readings(answer, gold)):
                return Score(1, f"The final number, {answer.text}, is right.")
        return Score(0, f"Expected {expected}, but the final number is {answer.text}.")

    def _is_close(self, value: Fraction, gold: Fraction) -> bool:
        # Through text, so that a tolerance of 0.3 is three tenths and not the float just below it.
        absolute = Fraction(f"{self.tolerance:.15g}")
        relative = Fraction(f"{self.relative_tolerance:.15g}")
        if value.denominator > 1 or gold.denominator > 1:
            relative += _ROUNDING
        return abs(value - gold) <= max(absolute, relative * abs(gold))


def _gold(text: str) -> Number:
    try:
        return final_number(text, is_gold=True)
    except NotOneNumberError as why:
        raise InputError(
            f"number cannot score the gold answer {quote(text)}: {why}. Use math_verify for an "
            "expression, a tuple or an interval, and exact_match for a time, a date or other text."
        ) from None


def _readings(answer: Number, gold: Number) -> list[Fraction]:
    """The answer in the gold's unit. Where only one is a percentage, 50% is both 50 and 0.5."""
    if answer.is_percent == gold.is_percent:
        return [answer.value]
    return [answer.value, answer.value / 100 if answer.is_percent else answer.value * 100]


number = _Number(name="number")
