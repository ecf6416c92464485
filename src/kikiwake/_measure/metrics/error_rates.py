"""Character and word error rates, as speech recognition reports them."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._measure.examples import get_field
from kikiwake._measure.metrics.metric import Comparison
from kikiwake._measure.metrics.tokens import as_text, gold_texts
from kikiwake._measure.score import PASS_THRESHOLD_IF_LOWER_IS_BETTER, Score, changed


def _error_rate(split: Callable[[str], Sequence[str]], units: str, gold: Any, answer: Any) -> Score:
    from rapidfuzz.distance import Levenshtein

    written, scores = split(as_text(answer)), []
    for text in gold_texts(gold):
        right = split(text)
        errors = Levenshtein.distance(right, written)
        feedback = f"Errors: {errors:,} in {len(right):,} {units}. Expected {text!r}."
        scores.append(Score.ratio(errors, len(right), feedback))
    return min(scores)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _ErrorRate(Comparison):
    """The edits that turn the example's `answer` into the prediction's, over the former's length.

    `cer` counts characters, and `wer` the words between spaces. Lower is better, and a run's score
    is all its edits over all its length. The texts are compared as they are, so normalise them
    first if case or punctuation should not count. `.using(gold=..., pred=...)` reads other fields.
    """

    gold: str = "answer"
    pred: str = "answer"
    lower_is_better: bool = True
    threshold: float = PASS_THRESHOLD_IF_LOWER_IS_BETTER

    def _forfeit(self, example: Any) -> Score:
        # No answer is an empty one, in which all of the gold is missing.
        empty = self.compare(get_field(example, self.gold, "example"), "")
        return changed(empty, lower_is_better=True, threshold=self.threshold)


cer = _ErrorRate(name="cer", compare=functools.partial(_error_rate, str.strip, "characters"))
wer = _ErrorRate(name="wer", compare=functools.partial(_error_rate, str.split, "words"))
