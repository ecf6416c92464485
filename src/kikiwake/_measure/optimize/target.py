"""What can be optimised: the reranker, or a user's DSPy module."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from kikiwake._measure.llm.settings import Settings
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.run import Run


class Target(Protocol):
    settings: Settings
    metric: Metric
    examples: Sequence[Any]
    inputs: Sequence[str]
    labelled_demos: bool  # Whether an example, as it stands, can serve as a demo.
    traced: bool  # Whether `measure` gives the metric the program's steps, if it has any.

    def module(self) -> Any:
        """The DSPy module to compile."""

    def save(self, module: Any, path: Path, origin: Mapping[str, Any]) -> None: ...

    def load(self, saved: Path | None) -> Any:
        """The program that its user would call, with what `save` wrote or else as it started."""

    def measure(self, positions: Sequence[int], saved: Path | None) -> Run:
        """What `save` wrote, or else the starting point, run as its user would run it."""

    def replies_in(self, row: Row) -> Sequence[str]:
        """What the model wrote for a row of the run that was measured last."""

    def export(self, positions: Sequence[int], folder: Path) -> None:
        """Write these examples as a file that `bench` or `eval` reads."""
