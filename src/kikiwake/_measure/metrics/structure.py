"""Metrics of a prediction's form, which need no gold answer."""

import json
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any, NoReturn

from kikiwake._base.errors import InputError, first_few, quote, require_positive, require_share
from kikiwake._measure import examples
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.tokens import as_text
from kikiwake._measure.score import Score


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _JsonValid(Metric):
    """1 if the prediction's `output` is strict JSON, with no NaN and no code fence, and else 0.

    With `.using(schema=Model)` it must also fit that pydantic model. `.using(pred=...)` reads
    another field.
    """

    pred: str = "output"
    schema: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.schema is not None and not hasattr(self.schema, "model_validate_json"):
            raise InputError(f"schema must be a pydantic model, not {quote(self.schema)}.")

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        output = examples.get_answer(pred, self.pred)
        try:
            text = json.dumps(output) if isinstance(output, list | dict) else as_text(output)
            json.loads(text, parse_constant=_refuse_constant, parse_int=str)
        except (ValueError, TypeError, RecursionError) as error:
            return Score(0, f"The output is not valid JSON: {error}.")
        return self._fit(text) if self.schema else Score(1, "The output is valid JSON.")

    def _fit(self, text: str) -> Score:
        import pydantic

        try:
            self.schema.model_validate_json(text, strict=True)
        except pydantic.ValidationError as error:
            faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
            return Score(0, f"The JSON does not fit {self.schema.__name__}. {first_few(faults)}.")
        return Score(1, f"The output is valid JSON that fits {self.schema.__name__}.")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _HasField(Metric):
    pred: str

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        value = None if isinstance(pred, str) else examples.find_field(pred, self.pred)
        value = examples.without_thinking(value).strip() if isinstance(value, str) else value
        if value is None or (isinstance(value, Sized) and not len(value)):
            return Score(0, f"The field {self.pred!r} is missing or empty.")
        return Score(1, f"The field {self.pred!r} is filled in.")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _MaxLength(Metric):
    limit: int
    penalty: float
    pred: str = "answer"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive("limit", self.limit)
        require_share("penalty", self.penalty)

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        answer = examples.get_answer(pred, self.pred)
        is_list = isinstance(answer, list | tuple | set)
        length = len(answer if is_list else as_text(answer))
        size = f"The answer has {length:,} {'items' if is_list else 'characters'}"
        if length > self.limit:
            return Score(1 - self.penalty, f"{size}. Keep it to {self.limit:,}.")
        return Score(1, f"{size}, within the limit.")


json_valid = _JsonValid(name="json_valid")


def has_field(name: str) -> Metric:
    """A metric that gives 1 if the prediction's field `name` is there and is not None or empty."""
    return _HasField(name=f"has_field({name})", pred=name)


def max_length(limit: int, penalty: float = 1.0) -> Metric:
    """A metric that gives 1 if the prediction's `answer` has at most `limit` characters, or items
    if it is a list. A longer answer scores `1 - penalty`."""
    return _MaxLength(name=f"max_length({limit})", limit=limit, penalty=penalty)
