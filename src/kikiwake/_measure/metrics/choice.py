"""The metric of an answer to a multiple-choice question."""

import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._measure.examples import get_answer, get_field
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.option_labels import named_labels
from kikiwake._measure.metrics.tokens import as_text, gold_texts, normalise, tokens
from kikiwake._measure.score import Score

# Unless the user gives the labels, they are the first of these sets that holds the gold.
_USUAL_LABELS = (tuple("ABCDEFGHIJ"), tuple(string.digits), tuple("アイウエオカキクケコ"))
_AROUND_A_LABEL = "()[]「」.: "


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Choice(Metric):
    """1 if the prediction's `answer` chooses the option in the example's `answer` and no other.

    The options are called A to J, 0 to 9 or ア to コ, unless `.using(labels=...)` gives other
    names, such as ["yes", "no"]. `.using(options=...)` names the example's field that holds the
    options' texts, so that an answer may give the text instead of the label.
    """

    gold: str = "answer"
    pred: str = "answer"
    labels: Sequence[str] | None = None
    options: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.options is not None and not isinstance(self.options, str):
            raise InputError(
                f"options must name a field of the examples, not {quote(self.options)}. "
                "For options that every example shares, use labels=[...]."
            )
        if self.labels is not None:
            labels = tuple(as_text(label, "label") for label in self.labels)
            distinct = {normalise(label) for label in labels} - {""}
            if len(labels) < 2 or len(distinct) < len(labels):
                raise InputError(f"labels must be two or more that differ, not {quote(labels)}.")
            object.__setattr__(self, "labels", labels)

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        gold_answers = gold_texts(get_field(example, self.gold, "example"))
        texts = self._option_texts(example) if self.options else {}
        labels = tuple(texts or self.labels or _usual_labels(gold_answers[0]))
        golds = [_gold_label(gold, labels, texts) for gold in gold_answers]
        chosen = _chosen(as_text(get_answer(pred, self.pred)), labels, texts)
        expected = f"Expected {' or '.join(golds)}"
        if not chosen:
            return Score(0, f"{expected}, but the answer names no option.")
        if len(chosen) > 1:
            return Score(0, f"{expected}, but the answer names several: {', '.join(chosen)}.")
        if chosen[0] not in golds:
            return Score(0, f"{expected}, not {chosen[0]}.")
        return Score(1, f"The answer chooses {chosen[0]}, which is right.")

    def _option_texts(self, example: Any) -> dict[str, str]:
        """The text of each option, by its label."""
        options = get_field(example, str(self.options), "example")
        if isinstance(options, Mapping) and options:
            return {as_text(label): as_text(text, "option") for label, text in options.items()}
        labels = self.labels or string.ascii_uppercase
        if not isinstance(options, list | tuple) or not 0 < len(options) <= len(labels):
            raise InputError(
                f"The field {self.options!r} must be a list of 1 to {len(labels)} options, or a "
                f"dict of them by label, not {quote(options)}."
            )
        return {labels[at]: as_text(text, "option") for at, text in enumerate(options)}


def _as_label(text: str, labels: Sequence[str]) -> str | None:
    """The label that the whole text is, if it is one."""
    bare = normalise(text).strip(_AROUND_A_LABEL)
    return next((label for label in labels if normalise(label) == bare), None)


def _usual_labels(gold: str) -> Sequence[str]:
    return next((labels for labels in _USUAL_LABELS if _as_label(gold, labels)), _USUAL_LABELS[0])


def _with_text(text: str, texts: Mapping[str, str]) -> list[str]:
    """The labels of the options whose text is the whole of `text`."""
    bare = normalise(text).rstrip(".。")
    return [label for label, option in texts.items() if normalise(option).rstrip(".。") == bare]


def _gold_label(gold: str, labels: Sequence[str], texts: Mapping[str, str]) -> str:
    if label := _as_label(gold, labels):
        return label
    if matching := _with_text(gold, texts):
        return matching[0]
    raise InputError(
        f"The gold answer {quote(gold)} is none of the options {', '.join(labels)}. Give their "
        'labels, as in choice.using(labels="0123"), or the field of their texts as options=.'
    )


def _chosen(answer: str, labels: tuple[str, ...], texts: Mapping[str, str]) -> list[str]:
    if label := _as_label(answer, labels):
        return [label]
    if matching := _with_text(answer, texts):
        return matching
    # An option's text may hold a letter or a digit of its own, as in "B) Washington D C".
    without_texts = answer
    for text in texts.values():
        if len(tokens(text)) > 1:
            without_texts = without_texts.replace(text, " ")
    return named_labels(without_texts, labels) or _quoted(answer, texts)


def _quoted(answer: str, texts: Mapping[str, str]) -> list[str]:
    """The options whose text stands in the answer, other than inside a longer option's."""
    rest, found = f" {' '.join(tokens(answer))} ", []
    for label in sorted(texts, key=lambda label: -len(texts[label])):
        words = f" {' '.join(tokens(texts[label]))} "
        if words.strip() and words in rest:
            found.append(label)
            rest = rest.replace(words, " | ")
    return sorted(found)


choice = _Choice(name="choice")
