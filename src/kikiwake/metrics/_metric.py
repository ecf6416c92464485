"""The callable that every built-in metric is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from kikiwake._records.examples import get_field
from kikiwake._records.score import Score


@dataclass(frozen=True)
class Metric:
    """Compares one field of the example with one field of the prediction."""

    name: str
    compare: Callable[[Any, Any], Score]
    gold: str
    pred: str

    def __call__(self, example: Any, pred: Any, trace: Any = None) -> Score:
        return self.compare(
            get_field(example, self.gold, "example"), get_field(pred, self.pred, "prediction")
        )

    def using(self, *, gold: str | None = None, pred: str | None = None) -> Self:
        """The same metric, reading other fields."""
        return replace(self, gold=gold or self.gold, pred=pred or self.pred)
