"""What `kikiwake eval` was given: a table or a run file, metrics, and perhaps a program."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from kikiwake._base.errors import InputError
from kikiwake._base.files import StrPath
from kikiwake._base.jsonable import to_json
from kikiwake._base.tables.options import TableOptions
from kikiwake._measure.examples import find_field, get_field
from kikiwake._measure.llm.client import Estimate
from kikiwake._measure.metrics.judge import judges_in
from kikiwake._measure.metrics.metric import MetricFunction
from kikiwake._measure.runs import data_file
from kikiwake._measure.runs.evaluate import Evaluate
from kikiwake._measure.runs.inputs import parameter_names
from kikiwake._measure.runs.rescoring import score_rows
from kikiwake._measure.runs.restoring import restored_where_possible
from kikiwake._measure.runs.rows import Header, Row, note_on
from kikiwake._measure.runs.run import Run, load_run
from kikiwake._measure.runs.run_file import is_run_file
from kikiwake._measure.runs.sameness import with_clusters
from kikiwake._measure.runs.scoring import Scorer
from kikiwake._measure.runs.trace_use import TraceFor
from kikiwake._measure.runs.type_notes import is_masked


def read_data(
    path: StrPath,
    metrics: Mapping[str, MetricFunction],
    inputs: Sequence[str],
    options: TableOptions,
    prediction_column: str | None = None,
) -> tuple[list[Any], Run | None]:
    """The examples of a table or of a run file, and the run if it is one."""
    if is_run_file(path):
        saved = load_run(path)
        examples = {row.index: restored_where_possible(row).example for row in saved.rows}
        return list(examples.values()), saved
    gold = data_file.fields_read(metrics.values(), "gold")
    answers = data_file.answer_columns(list(metrics.values()), prediction_column)
    return data_file.read_examples(path, inputs, gold, options, answers), None


@dataclass(frozen=True)
class FileTask:
    metrics: Mapping[str, MetricFunction]
    examples: Sequence[Any]
    stored: tuple[Header, Sequence[Row]] | None  # The predictions, where there is no program.
    program: Callable[..., Any] | None = None
    inputs: Sequence[str] | None = None

    @classmethod
    def read(
        cls,
        path: StrPath,
        metrics: Mapping[str, MetricFunction],
        program: Callable[..., Any] | None,
        inputs: Sequence[str] | None,
        prediction_column: str | None,
        options: TableOptions,
    ) -> Self:
        names = inputs or (parameter_names(program) if program else [])
        examples, saved = read_data(path, metrics, names, options, prediction_column)
        stored: tuple[Header, Sequence[Row]] | None
        if program:
            if saved and any(is_masked(note_on(row, "example")) for row in saved.rows):
                raise InputError(
                    f"The examples in {path} have masked secrets, so a program cannot be run on "
                    "them. Give the file that they came from."
                )
            stored = None
        elif saved:
            stored = saved.header, saved.rows
        else:
            stored = data_file.stored_predictions(
                path, examples, metrics, prediction_column, inputs
            )
        return cls(metrics, examples, stored, program, inputs)

    def require_field(self, name: str) -> None:
        for number, example in enumerate(self.examples, start=1):
            get_field(example, name, f"example {number}")

    def run(self, name: str, same_program: bool, **options: Any) -> Run:
        assert self.program is not None
        evaluate = Evaluate(self.examples, self.metrics, inputs=self.inputs, **options)
        return evaluate(self.program, name=name, same_program=same_program)

    def score(self, trace: TraceFor | None, cluster: str | None, **options: Any) -> Run:
        assert self.stored is not None
        header, rows = self.stored
        if cluster:
            rows = with_clusters(rows, header, cluster)
        scorer = Scorer.for_rescoring(self.metrics, trace, header)
        return score_rows(Run, header, rows, scorer, **options)

    def estimate(self, repeats: int) -> list[Estimate]:
        """The judges' calls. A program is not run, so the gold answer stands in for its own."""
        estimates = []
        for judge in judges_in(self.metrics.values()):
            pairs: list[tuple[Any, Any]]
            if self.stored:
                pairs = [(row.example, row.prediction) for row in self.stored[1] if not row.error]
            else:
                pairs = [(e, to_json(find_field(e, judge.gold or ""))) for e in self.examples]
                pairs *= repeats
            requests = [request for pair in pairs for request in judge._requests(*pair)]
            estimates.append(judge._client.estimate(requests))
        return estimates
