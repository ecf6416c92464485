"""`kikiwake eval`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.options import Option
from kikiwake._base.terminal import show, show_json, tell
from kikiwake._cli import llm_options as llm
from kikiwake._cli import options
from kikiwake._cli.flags import with_flags
from kikiwake._measure.runs.data_options import DataOptions

if TYPE_CHECKING:
    from kikiwake._measure.runs.run import Run


@with_flags()
def evaluate(
    *,
    data: options.Data,
    metric_names: Annotated[
        list[str],
        Option(
            "A built-in metric such as token_f1, or judge:MODEL, or module:function. "
            "The first gives the main score.",
            flag="--metric",
        ),
    ],
    program: Annotated[
        str | None,
        Option(
            "The program to run. Leave it out if the file holds predictions or is a run.",
            "MODULE:FUNCTION",
        ),
    ] = None,
    inputs: options.Inputs = None,
    gold: options.Gold = None,
    pred: Annotated[
        str | None,
        Option(
            "The prediction's field or column. Usual names, such as output, are found.", "FIELD"
        ),
    ] = None,
    threads: options.Threads = 1,
    repeats: Annotated[int, Option("How often to run each example.", least=1)] = 1,
    trace: Annotated[bool, Option("Give the program's steps to the metrics.")] = False,
    trace_for: Annotated[list[str] | None, Option("Give the steps to this metric alone.")] = None,
    max_errors: Annotated[int | None, Option("Stop once N rows have failed.", least=0)] = None,
    save: Annotated[
        Path | None, Option("Save the run to this file. An earlier run in it is kept beside it.")
    ] = None,
    same_program: Annotated[
        bool, Option("Reuse the answers in the --save file, which still hold.")
    ] = False,
    by: Annotated[str | None, Option("Give a score for each value of this field.", "FIELD")] = None,
    cluster: Annotated[
        str | None,
        Option("In intervals, count the examples that share this field as one.", "FIELD"),
    ] = None,
    rows: Annotated[int, Option("Print this many rows.", least=0, flag="--show")] = 0,
    fail_under: Annotated[
        float | None, Option("Exit with 1 if the score is under this.", "SCORE")
    ] = None,
    fail_over: Annotated[
        float | None, Option("The same for a metric in which lower is better.", "SCORE")
    ] = None,
    csv: Annotated[Path | None, Option("Write the rows to a CSV file.")] = None,
    trec: Annotated[
        Path | None, Option("Write STEM.run and STEM.qrels for trec_eval.", "STEM")
    ] = None,
    calls: llm.LlmOptions,
    dry_run: llm.DryRun = False,
    judge_options: llm.JudgeOptions,
    table: DataOptions,
    as_json: options.JsonFlag = False,
) -> None:
    """Score a program, or predictions that are already in the file.

    The options marked Judge apply to a metric named judge:MODEL.

    \b
    Example: kikiwake eval qa.jsonl --program app:answer --metric token_f1
    """
    from kikiwake._base.user_code import import_program
    from kikiwake._cli.metric_names import find_metrics
    from kikiwake._measure.runs.export import check_exports
    from kikiwake._measure.runs.file_task import FileTask
    from kikiwake._measure.runs.requiring import limit_for
    from kikiwake._measure.runs.run_file import is_run_file

    trec_files = [Path(f"{trec}.run"), Path(f"{trec}.qrels")] if trec else []
    options.protect([data], save, csv, *trec_files)
    check_exports([csv, *trec_files], save)
    if same_program and not (save and program):
        raise InputError("--same-program needs --program, and the run's file as --save.")
    judge = judge_options.settings() | calls.settings()
    with options.user_output_to_stderr():
        # In a table of predictions, --pred names a column and not a field.
        metrics = find_metrics(
            metric_names, gold, pred if program or is_run_file(data) else None, judge
        )
        function = import_program(program) if program else None
        task = FileTask.read(data, metrics, function, inputs, pred, table)
    if by:
        task.require_field(by)
    name, first = next(iter(metrics.items()))
    if getattr(first, "lower_is_better", False):  # A wrong limit is refused before the run.
        limit_for(name, True, fail_under, fail_over)
    with calls.spending():
        if dry_run:
            llm.show_estimates(task.estimate(repeats), as_json)
            return
        with options.user_output_to_stderr():
            common: dict[str, Any] = {
                "save_to": save,
                "max_errors": max_errors,
                "cluster": cluster,
                "display_progress": sys.stderr.isatty(),
            }
            # A metric may be named as it was given to --metric, or by its label in the run.
            labels = dict(zip(metric_names, metrics, strict=True))
            traced = [labels.get(name, name) for name in trace_for or []]
            if program:
                common |= {"num_threads": threads, "repeats": repeats, "trace": traced or trace}
                run = task.run(program, same_program, **common)
            else:
                run = task.score(threads=threads, trace=traced or trace or None, **common)

    _print(run, by, rows, as_json)
    if csv:
        run.to_csv(csv)
    if trec:
        run.to_trec(*trec_files)
    if not _passes(run, fail_under, fail_over):
        raise typer.Exit(options.GATE_FAILED)


def _passes(run: "Run", fail_under: float | None, fail_over: float | None) -> bool:
    from kikiwake._measure.runs.requiring import past_the_limit

    if verdict := next(past_the_limit(run, run.metric_names[0], fail_under, fail_over), None):
        tell(verdict)
        return False
    return not run.failures and not run.missing


def _print(run: "Run", by: str | None, rows: int, as_json: bool) -> None:
    from kikiwake._measure.runs import display

    groups = run.by(by) if by else {}
    if as_json:
        named = zip(display.group_names(by or "", groups, str), groups.values(), strict=True)
        show_json(summarise(run) | {"by": {name: summarise(part) for name, part in named}})
        return
    if rows:
        show(display.sample_table(run, rows))
    show(*display.summary(run))
    if by:
        show("", display.breakdown(by, groups))


def summarise(run: "Run") -> dict[str, Any]:
    first = run.metric_names[0]
    return {
        "name": run.name,
        "rows": len(run.rows),
        "score": run.scores[first],
        "interval": run.intervals[first],
        "scores": run.scores,
        "intervals": run.intervals,
        "parts": run.parts,
        "latency": run.latency,
        "usage": llm.usage_summary(run.usage),
        "missing": run.missing,
        "reused": run.reused,
        "not_applicable": run.not_applicable,
        "lower_is_better": [
            name
            for name, score in run.scores.items()
            if score is not None and run.sample(name).lower_is_better
        ],
        "failures": [
            {"row": row.index, "repeat": row.repeat, "scored": not row.unscored, "cause": row.cause}
            for row in run.failures
        ],
    }
