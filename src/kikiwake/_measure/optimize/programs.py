"""A user's DSPy module as the thing to optimise."""

import asyncio
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import dspy

from kikiwake._base.errors import InputError
from kikiwake._base.fields import fields_of
from kikiwake._base.files import write_text
from kikiwake._base.jsonable import fingerprint, to_json
from kikiwake._base.masking import masked
from kikiwake._base.user_code import name_of
from kikiwake._measure.examples import Example, find_field
from kikiwake._measure.llm.settings import Settings
from kikiwake._measure.metrics.metric import MetricFunction, metric
from kikiwake._measure.optimize.bridge import into_dspy, keeping_replies
from kikiwake._measure.runs.evaluate import Evaluate
from kikiwake._measure.runs.inputs import prepare_arguments
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.run import Run


class ProgramTarget:
    def __init__(
        self,
        program: Any,
        examples: Sequence[Any],
        inputs: Sequence[str] | None,
        scorer: MetricFunction,
        settings: Settings,
        threads: int,
    ) -> None:
        if not isinstance(program, dspy.Module) or not program.predictors():
            raise InputError(
                f"{name_of(program)} is not a DSPy module with a predictor, so it has no prompt "
                "to optimise."
            )
        if any(predictor.lm for predictor in program.predictors()):
            raise InputError(
                "The program sets an LM of its own, which max_cost and the cache cannot reach. "
                "Remove it, and give the model as model= (--model)."
            )
        self._program, self._threads = program, threads
        self.traced = False
        self._replies: dict[str, list[str]] = {}
        self.settings, self.metric = settings, metric(scorer)
        arguments = prepare_arguments(program, examples, inputs)[0]
        self.inputs: Sequence[str] = list(arguments.values)
        if arguments.by_position or not self.inputs:
            raise InputError(
                f"Name the inputs with inputs=[...] (--input), as {name_of(program)} names them."
            )
        self.examples: Sequence[Any] = [
            Example(fields_of(example) or {}).with_inputs(*self.inputs) for example in examples
        ]
        outputs = set(program.predictors()[-1].signature.output_fields) - {"reasoning"}
        self.labelled_demos = all(
            isinstance(find_field(example, name), str) for example in examples for name in outputs
        )

    def module(self) -> Any:
        return _callable(self._program.deepcopy())

    def save(self, module: Any, path: Path, origin: Mapping[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            module.save(draft := Path(folder, "module.json"))
            write_text(path, draft.read_text("utf-8"))

    def load(self, saved: Path | None) -> Any:
        program = self._program.deepcopy()
        if saved:
            program.load(saved)
        return program

    def measure(self, positions: Sequence[int], saved: Path | None) -> Run:
        program = _callable(self.load(saved))

        def answer(**inputs: Any) -> Any:
            written = self._replies[fingerprint(list(map(inputs.get, self.inputs)))] = []
            with into_dspy(), keeping_replies(written):
                return program(**inputs)

        evaluate = Evaluate(
            [self.examples[at] for at in positions], self.metric, self._threads, trace=self.traced
        )
        return evaluate(answer, name="after" if saved else "before")

    def replies_in(self, row: Row) -> Sequence[str]:
        inputs = [find_field(row.example, name) for name in self.inputs]
        return self._replies.get(fingerprint(inputs), [])

    def export(self, positions: Sequence[int], folder: Path) -> None:
        examples = masked([self.examples[at] for at in positions])
        write_text(folder / "test.json", to_json(examples, indent=1))


def _callable(module: Any) -> Any:
    """DSPy's optimisers only call `forward`, so a module that has only `aforward` is given one."""
    kind = type(module)
    if not hasattr(kind, "forward") and hasattr(kind, "aforward"):
        module.__class__ = type(kind.__name__, (kind,), {"forward": _run_aforward})
    return module


def _run_aforward(module: Any, **inputs: Any) -> Any:
    # A notebook's thread has an event loop running already.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, module.aforward(**inputs)).result()
