"""The sampled examples, with the means to score changed answers on them."""

import functools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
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
        counts = Counter(keys)
        self.distinct = dict(zip(keys, answers, strict=True))
        self.commonest = self.distinct[counts.most_common(1)[0][0]]
        # How often a random row's answer is right for another.
        self.chance_agreement = sum(n * n for n in counts.values()) / counts.total() ** 2
        texts = [answer for answer in self.distinct.values() if is_text(answer)][:_TEXTS_COUNTED]
        words = Counter(w for text in texts for w in dict.fromkeys(text.split()))
        letters = Counter(c for text in texts for c in dict.fromkeys(text) if c.isalnum())
        self.commonest_word = max(words, key=words.__getitem__, default=None)
        self.commonest_letter = max(letters, key=letters.__getitem__, default=None)


@dataclass(frozen=True)
class Subject:
    shape: Shape
    examples: Sequence[Any]
    sample: Mapping[int, Any]
    draw: random.Random
    traces: Mapping[int, Any]  # By row. It is empty unless the metric is audited on a run's steps.
    few: int  # How many rows are enough for a first try.
    _wrong: dict[tuple[str, int], Any] = field(default_factory=dict)

    @functools.cached_property
    def known(self) -> dict[str, KnownAnswers]:
        return {slot.name: KnownAnswers(slot, self.examples) for slot in self.shape.compared}

    def gold_cases(self) -> list[Case]:
        return [
            Case(row, example, self.shape.predict(example), self.traces.get(row))
            for row, example in self.sample.items()
        ]

    def cases(
        self, slots: Sequence[Slot], change: Change, in_format: bool = True, shuffled: bool = False
    ) -> Iterator[Case]:
        """With `slots` changed, on the rows where that gives a wrong answer."""
        rows = list(self.sample.items())
        for row, example in self.draw.sample(rows, len(rows)) if shuffled else rows:
            answers = {slot.name: change(slot, example) for slot in slots}
            changes = {name: answer for name, answer in answers.items() if answer is not None}
            first, accepted = answers[slots[0].name], slots[0].accepted(example)
            if first is not None and identity(first) not in map(identity, accepted):
                prediction = self.shape.predict(example, changes, in_format)
                yield Case(row, example, prediction, self.traces.get(row))

    def other_answers(self, slot: Slot, example: Any, count: int) -> list[Any]:
        right = set(map(identity, slot.accepted(example)))
        wrong = [other for key, other in self.known[slot.name].distinct.items() if key not in right]
        return self.draw.sample(wrong, min(count, len(wrong)))

    def another_answer(self, slot: Slot, example: Any) -> Any:
        """Always the same for one row, so that it can be compared with and without a trick."""
        if (key := (slot.name, id(example))) not in self._wrong:
            self._wrong[key] = next(iter(self.other_answers(slot, example, 1)), None)
        return self._wrong[key]
