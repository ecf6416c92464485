"""Metrics of a text against one gold answer or several."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from kikiwake._base.errors import InputError, first_few, quote
from kikiwake._measure.examples import get_answer, get_field
from kikiwake._measure.metrics.metric import Comparison
from kikiwake._measure.metrics.squad import VERSIONS, squad_score
from kikiwake._measure.metrics.tokens import as_text, gold_texts, normalise, tokens
from kikiwake._measure.score import Score


def _expected(golds: list[str]) -> str:
    return " or ".join(map(repr, golds))


def _exact_match(gold: Any, answer: Any) -> Score:
    golds, text = gold_texts(gold), as_text(answer)
    if normalise(text) in map(normalise, golds):
        return Score(1, "The answer is right.")
    return Score(0, f"Expected exactly {_expected(golds)}, not {quote(text)}.")


def _contains(gold: Any, answer: Any) -> Score:
    def bounded(text: str) -> str:
        return f" {' '.join(tokens(text, with_punctuation=True))} "

    golds, text = gold_texts(gold), bounded(as_text(answer))
    for wanted in golds:
        if bounded(wanted) in text:
            return Score(1, f"The answer contains {wanted!r}.")
    return Score(0, f"The answer does not contain {_expected(golds)}.")


def _token_f1(gold: Any, answer: Any) -> Score:
    got = Counter(tokens(as_text(answer)))
    return max(_overlap(text, got) for text in gold_texts(gold))


def _overlap(gold: str, got: Counter[str]) -> Score:
    wanted = Counter(tokens(gold))
    if wanted == got:
        return Score(1, "The answer has the right words.")
    faults = "".join(
        f" {label}: {first_few(list(words), shown=10)}."
        for label, words in [("Missing", wanted - got), ("Not needed", got - wanted)]
        if words
    )
    f1 = 2 * (wanted & got).total() / (wanted.total() + got.total())
    return Score(f1, f"Expected {gold!r}.{faults}")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _SquadComparison(Comparison):
    """A comparison that SQuAD's scripts also make, in their own way."""

    normalise: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.normalise not in (None, *VERSIONS):
            raise InputError(f"normalise must be one of {VERSIONS}, not {quote(self.normalise)}.")

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        if self.normalise is None:
            return super()._score(example, pred)
        gold, answer = get_field(example, self.gold, "example"), get_answer(pred, self.pred)
        return squad_score(gold, answer, self.normalise, is_exact=self.compare is _exact_match)


class _ExactMatch(_SquadComparison):
    """1 if the prediction's `answer` is the same text as the example's `answer`, and else 0.

    Letter case, character width and spacing are ignored. If the example has a list of answers, any
    of them will do. `.using(gold=..., pred=...)` reads other fields.
    `.using(normalise="squad")` scores as the script of SQuAD 1.1, and "squad_v2" as that of 2.0.

    Those two differ only where a text has no words. An empty gold matches only an empty answer.
    """


class _Contains(Comparison):
    """1 if the example's `answer` stands in the prediction's `answer` as whole words, and else 0.

    So "5" is not found in "15" or "-5". If the example has a list of answers, any of them will do.
    `.using(gold=..., pred=...)` reads other fields.
    """


class _TokenF1(_SquadComparison):
    """How far the words of the prediction's `answer` and the example's overlap, as F1 from 0 to 1.

    Chinese, Japanese, Korean and Thai count by character. If the example has a list of answers,
    the best score counts. `.using(gold=..., pred=...)` reads other fields.
    `.using(normalise="squad")` scores as the script of SQuAD 1.1, and "squad_v2" as that of 2.0.
    """


exact_match = _ExactMatch(name="exact_match", compare=_exact_match, gold="answer", pred="answer")
contains = _Contains(name="contains", compare=_contains, gold="answer", pred="answer")
token_f1 = _TokenF1(name="token_f1", compare=_token_f1, gold="answer", pred="answer")
