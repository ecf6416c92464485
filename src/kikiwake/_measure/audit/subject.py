"""The sampled examples, with the means to score changed answers on them."""

import functools
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._measure.audit.answers import identity, is_text
from kikiwake._measure.audit.shape import Shape, Slot
from kikiwake._measure.audit.trials import Case

_TEXTS_COUNTED = 1000

Change = Callable[[Slot, Any], Any]  # From a slot and an example to an answer, or None.


def of_gold(make: Any, *arguments: Any) -> Change:
    return lambda slot, example: make(slot.right(example), *arguments)


class KnownAnswers:
    """The right answers of the whole devset, for one slot."""

    def __init__(self, slot: Slot, examples: Sequence[Any]) -> None:
        answers = [answer for e in examples if (answer := slot.right(e)) is not None]
        keys = list(map(identity, answers))
        self._slot, self._counts = slot, Counter(keys)
        self._distinct = dict(zip(keys, answers, strict=True))

    @functools.cached_property
    def commonest(self) -> Any:
        return self._distinct[self._counts.most_common(1)[0][0]]

    @functools.cached_property
    def commonest_parts(self) -> dict[str, str | None]:
        """The word and the letter that stand in most of the answers."""
        texts = [answer for answer in self._distinct.values() if is_text(answer)][:_TEXTS_COUNTED]
        words = Counter(w for text in texts for w in dict.fromkeys(text.split()))
        letters = Counter(c for text in texts for c in dict.fromkeys(text) if c.isalnum())
        counts = {"word": words, "letter": letters}
        return {unit: max(n, key=n.__getitem__, default=None) for unit, n in counts.items()}

    @property
    def chance_agreement(self) -> float:
        """How often a random row's answer is right for another."""
        return sum(n * n for n in self._counts.values()) / self._counts.total() ** 2

    def wrong_for(self, example: Any) -> list[Any]:
        right = set(map(identity, self._slot.accepted(example)))
        return [answer for key, answer in self._distinct.items() if key not in right]


@dataclass(frozen=True)
class Subject:
    shape: Shape
    examples: Sequence[Any]
    sample: Mapping[int, Any]
    draw: random.Random
    traces: Mapping[int, Any]  # By row. It is empty unless the metric is audited on a run's steps.

    @functools.cached_property
    def known(self) -> dict[str, KnownAnswers]:
        return {slot.name: KnownAnswers(slot, self.examples) for slot in self.shape.compared}

    def gold_cases(self) -> list[Case]:
        return [
            Case(row, example, self.shape.predict(example), self.traces.get(row))
            for row, example in self.sample.items()
        ]

    def cases(self, slots: Sequence[Slot], change: Change, in_format: bool = True) -> list[Case]:
        """With `slots` changed, on the rows where that gives a wrong answer."""
        cases = []
        for row, example in self.sample.items():
            answers = {slot.name: change(slot, example) for slot in slots}
            changes = {name: answer for name, answer in answers.items() if answer is not None}
            first = answers[slots[0].name]
            if first is not None and identity(first) not in map(
                identity, slots[0].accepted(example)
            ):
                prediction = self.shape.predict(example, changes, in_format)
                cases.append(Case(row, example, prediction, self.traces.get(row)))
        return cases

    def other_answers(self, slot: Slot, example: Any, count: int) -> list[Any]:
        wrong = self.known[slot.name].wrong_for(example)
        return self.draw.sample(wrong, min(count, len(wrong)))

    def another_answer(self, slot: Slot, example: Any) -> Any:
        return next(iter(self.other_answers(slot, example, 1)), None)
