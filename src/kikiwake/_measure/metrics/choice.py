"""The metric of an answer to a multiple-choice question."""

import string
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import regex

from kikiwake._base.errors import InputError, quote
from kikiwake._measure.examples import get_answer, get_field
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.option_labels import Chosen, chosen_labels, spelt
from kikiwake._measure.metrics.tokens import as_text, gold_texts, normalise, plain_characters
from kikiwake._measure.score import Score

# Unless the user gives the labels, they are the first of these sets that holds the gold.
_USUAL_LABELS = (tuple("ABCDEFGHIJ"), tuple(string.digits), tuple("アイウエオカキクケコ"))
GOLD_KINDS = ("label", "text", "index0", "index1")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Choice(Metric):
    """1 if the prediction's `answer` chooses the option in the example's `answer` and no other.

    The options are called A to J, 0 to 9 or ア to コ, unless `.using(labels=...)` gives other
    names, such as ["yes", "no"]. `.using(options=...)` names the example's field that holds the
    options' texts, as a list or a dict by label, so that an answer may give the text instead.

    A gold such as "B, C" needs exactly those options, while of a list of golds any will do. Where
    a gold such as 2 could mean two options, say which with `gold_is`: "label", "text", or "index0"
    or "index1" for a position that counts from 0 or from 1.
    """

    gold: str = "answer"
    pred: str = "answer"
    labels: Sequence[str] | None = None
    options: str | None = None
    gold_is: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.options is not None and not isinstance(self.options, str):
            raise InputError(
                f"options must name a field of the examples, not {quote(self.options)}. "
                "For options that every example shares, use labels=[...]."
            )
        if self.gold_is not in (None, *GOLD_KINDS):
            raise InputError(f"gold_is must be one of {GOLD_KINDS}, not {quote(self.gold_is)}.")
        if self.labels is not None:
            labels = tuple(as_text(label, "label") for label in self.labels)
            distinct = {normalise(label) for label in labels} - {""}
            if len(labels) < 2 or len(distinct) < len(labels):
                raise InputError(f"labels must be two or more that differ, not {quote(labels)}.")
            object.__setattr__(self, "labels", labels)

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        gold = get_field(example, self.gold, "example")
        written = gold_texts(gold)
        texts = self._option_texts(example) if self.options else {}
        labels = tuple(texts or self.labels or self._usual_labels(written[0]))
        values = gold if isinstance(gold, list | tuple | Set) else [gold]
        golds = [self._gold_labels(value, labels, texts) for value in values]
        answer = get_answer(pred, self.pred)
        parts = answer if isinstance(answer, list | tuple | Set) else [answer]
        chosen, is_hedged = self._chosen(", ".join(map(as_text, parts)), labels, texts)
        expected = f"Expected {' or '.join(' and '.join(sorted(gold)) for gold in golds)}"
        named = ", ".join(chosen)
        if not chosen:
            return Score(0, f'{expected}, but the answer chooses no option. Write "Answer: ...".')
        if is_hedged:
            return Score(0, f"{expected}, but the answer names several: {named}. It may mean any.")
        if set(chosen) in golds:
            return Score(1, f"The answer chooses {named}, which is right.")
        if len(chosen) > 1:
            return Score(0, f"{expected}, but the answer names several: {named}.")
        return Score(0, f"{expected}, not {named}.")

    def _usual_labels(self, gold: str) -> tuple[str, ...]:
        fitting = [labels for labels in _USUAL_LABELS if spelt(gold, labels)]
        return fitting[0] if fitting and self.gold_is in (None, "label") else _USUAL_LABELS[0]

    def _gold_labels(
        self, gold: Any, labels: tuple[str, ...], texts: Mapping[str, str]
    ) -> set[str]:
        text = as_text(gold, "gold answer")
        readings = {"label": spelt(text, labels), "text": _with_text(text, texts)[:1]}
        for first in (0, 1):
            positions = {str(at): label for at, label in enumerate(labels, start=first)}
            readings[f"index{first}"] = [positions[at] for at in spelt(text, tuple(positions))]
        if self.gold_is:
            kinds = [self.gold_is]
        elif readings["label"]:
            # The label C is not the text "c".
            kinds = ["label", "text"] if text in texts.values() else ["label"]
        elif readings["text"] and not isinstance(gold, str):
            kinds = ["text", "index0", "index1"]
        else:
            kinds = ["text"]
        meanings = {kind: set(readings[kind]) for kind in kinds if readings[kind]}
        if not meanings:
            raise InputError(
                f"The gold answer {quote(gold)} is none of the options {', '.join(labels)}. Give "
                f"their labels= or the field of their texts as options=. {self._how_to_say()}"
            )
        meaning, *others = meanings.values()
        if any(other != meaning for other in others):
            listed = ", ".join(f"{'+'.join(sorted(it))} as {kind}" for kind, it in meanings.items())
            raise InputError(f"The gold answer {quote(gold)} is {listed}. {self._how_to_say()}")
        return meaning

    def _how_to_say(self) -> str:
        return (
            'Say what the gold is with gold_is="text", "label", "index0" (a position from 0) or '
            f'"index1", or as in --metric choice={self.options or "FIELD"}:index0.'
        )

    def _chosen(self, answer: str, labels: tuple[str, ...], texts: Mapping[str, str]) -> Chosen:
        as_labels, as_texts = spelt(answer, labels), _with_text(answer, texts)
        if as_texts and len(as_labels) != 1:
            return Chosen(as_texts, len(as_texts) > 1)
        # An option's text may hold a letter or a digit of its own, as in "B) Washington D C".
        phrases = {label: text for label, text in texts.items() if " " in text}
        chosen = Chosen(as_labels)
        if not as_labels:
            chosen = chosen_labels(_with_labels(answer, phrases, "Text"), labels)
        if texts and not as_labels:
            # Texts count where no label is chosen, and as the other half of "B or Rome".
            with_texts = chosen_labels(_with_labels(answer, texts), labels)
            if with_texts.is_hedged or not chosen.labels:
                return with_texts
        # A label may be the text of another option too. It is then read as the gold is.
        by_text = {text: label for label, text in texts.items()}
        others = [by_text.get(label, label) for label in chosen.labels]
        if others == chosen.labels or self.gold_is not in (None, "text"):
            return chosen
        if self.gold_is == "text":
            return Chosen(others, chosen.is_hedged)
        return Chosen(list(dict.fromkeys(chosen.labels + others)), is_hedged=True)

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


def _with_text(text: str, texts: Mapping[str, str]) -> list[str]:
    """The labels of the options whose text is the whole of `text`."""
    bare = normalise(text).rstrip(".。")
    return [label for label, option in texts.items() if normalise(option).rstrip(".。") == bare]


def _with_labels(answer: str, texts: Mapping[str, str], form: str = "[{}]") -> str:
    """The answer with each option's text replaced by its label, so that one rule reads both."""
    by_text = {normalise(text).rstrip(".。"): label for label, text in texts.items()}
    by_text.pop("", None)
    if not by_text:
        return answer
    return regex.sub(
        r"(?fi)(?<![\p{Latin}\d-]|\d[.,])\L<texts>(?![\p{Latin}\d]|[.,]\d)",
        lambda text: form.format(by_text.get(normalise(text[0]), text[0])),
        plain_characters(answer),
        texts=list(by_text),
    )


choice = _Choice(name="choice")
