"""Character and word error rates, as speech recognition reports them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._measure.examples import get_answer, get_field
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.tokens import as_text, gold_texts
from kikiwake._measure.score import PASS_THRESHOLD_IF_LOWER_IS_BETTER, Score


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _ErrorRate(Metric):
    """The edits that turn the example's `answer` into the prediction's, over the former's length.

    `cer` counts characters, and `wer` the words between spaces. Lower is better, and a run's score
    is all its edits over all its length. The texts are compared as they are, unless
    `.using(normalise=...)` gives a function to apply to both. `gold` and `pred` name other fields.
    A row with no answer counts as an empty one.

    The figures equal jiwer's on what three Whisper models wrote for 4,483 utterances of Common
    Voice 8, as kotoba-tech/kotoba-whisper publishes them (scripts/measure_error_rates.py).
    """

    split: Callable[[str], Sequence[str]]
    normalise: Callable[[str], str] = str
    gold: str = "answer"
    pred: str = "answer"
    lower_is_better: bool = True
    threshold: float = PASS_THRESHOLD_IF_LOWER_IS_BETTER

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        from rapidfuzz.distance import Levenshtein

        golds, scores = gold_texts(get_field(example, self.gold, "example")), []
        written = self.split(self.normalise(as_text(get_answer(pred, self.pred))))
        for gold in golds:
            right = self.split(self.normalise(gold))
            errors = Levenshtein.distance(right, written)
            feedback = f"Errors: {errors:,} in a length of {len(right):,}. Expected {gold!r}."
            scores.append(Score.ratio(errors, len(right), feedback))
        return min(scores)

    def _forfeit(self, example: Any) -> Score:
        # No answer is an empty one, in which all of the gold is missing.
        return self._with_own_scale(self._score(example, ""))


cer = _ErrorRate(name="cer", split=str.strip)
wer = _ErrorRate(name="wer", split=str.split)
