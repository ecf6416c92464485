"""What a right prediction looks like: which field of the example goes into which of its fields."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import fields_of, name_key
from kikiwake._base.jsonable import to_json
from kikiwake._base.masking import masked
from kikiwake._base.user_code import describe, name_of
from kikiwake._measure.audit.answers import as_json, is_list
from kikiwake._measure.examples import Prediction, find_field

BARE = ""  # The name of the one slot of a prediction that has no fields.
_USUAL_INPUTS = {"question", "context", "input", "text", "query", "prompt", "document", "passage"}

ONE, TEXT, LIST, JSON = "", " as text", " as a list", " as JSON text"
# A gold list is either the answer itself, or several answers of which any will do.
_FORMS: dict[str, Callable[[Any], Any]] = {
    ONE: lambda gold: next(iter(gold)) if is_list(gold) else gold,
    TEXT: lambda gold: str(_FORMS[ONE](gold)),
    LIST: lambda gold: gold if is_list(gold) else [gold],
    JSON: lambda gold: to_json({"value": gold} if as_json(gold) is None else gold),
}


AnswerFormat = str | Callable[[Any], Any]  # A text that holds `{answer}`, or a function of it.


class Hints(NamedTuple):
    """What the user said about the answers, and one real prediction if there is a run."""

    gold: str | None
    pred: str | None
    answer_format: AnswerFormat | None
    labels: str | None
    real: Any


class Slot(NamedTuple):
    """A field of the prediction, filled from the example's `source` or else with `filler`."""

    name: str
    source: str
    filler: Any
    form: str = ONE

    def right(self, example: Any) -> Any:
        """None where the example has no answer."""
        gold = find_field(example, self.source) if self.source else self.filler
        try:
            return None if gold is None else _FORMS[self.form](gold)
        except (StopIteration, TypeError, ValueError):
            return None

    def accepted(self, example: Any) -> list[Any]:
        gold = find_field(example, self.source) if self.source else None
        if self.form in (ONE, TEXT) and is_list(gold):
            return [_FORMS[self.form]([answer]) for answer in gold]
        return [self.right(example)]

    def __str__(self) -> str:
        filler = quote(masked({self.name: self.filler})[self.name])
        origin = (f"example.{self.source}" if self.source else filler) + self.form
        return f"pred.{self.name} = {origin}" if self.name else f"pred = {origin}"


@dataclass(frozen=True)
class Shape:
    slots: list[Slot]  # The first holds the answer, and is the one that `answer_format` writes.
    answer_format: AnswerFormat | None
    has_gold: bool = True  # False if the answer only stands in for one that the data lacks.

    def __str__(self) -> str:
        texts, form = list(map(str, self.slots)), self.answer_format
        if form:
            texts[0] += (
                f" written by {name_of(form)}" if callable(form) else f" written as {form!r}"
            )
        return ", ".join(texts)

    def write(self, answer: Any) -> Any:
        if not callable(self.answer_format):
            # Other braces stay as they are, so that LaTeX and JSON need no escaping.
            text = answer if isinstance(answer, str) else to_json(answer)
            return str(self.answer_format).replace("{answer}", text)
        try:
            return self.answer_format(answer)
        except Exception as error:
            cause = f"on {quote(answer)} it raised {describe(error)}"
            raise InputError(f"answer_format must take wrong answers too, but {cause}") from error

    @property
    def compared(self) -> list[Slot]:
        """The slots that hold the answer, as against those that only need filling in."""
        return self.slots[:1] + [slot for slot in self.slots[1:] if slot.source]

    def predict(self, example: Any, changes: Mapping[str, Any] = {}, in_format: bool = True) -> Any:
        values = {slot.name: slot.right(example) for slot in self.slots} | dict(changes)
        values = copy.deepcopy(values)  # A metric may change what it is given.
        if self.answer_format and in_format:
            values[self.slots[0].name] = self.write(values[self.slots[0].name])
        whole = values.get(BARE, values)
        return Prediction(whole) if type(whole) is dict else whole


def input_fields(example: Any) -> Sequence[str]:
    marked = getattr(example, "_input_keys", None)
    usual = _USUAL_INPUTS if marked is None else set(map(name_key, marked))
    return [name for name in fields_of(example) or () if name_key(name) in usual]
