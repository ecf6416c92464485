"""`kikiwake eval`"""

import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kikiwake._cli import options
from kikiwake._errors import InputError
from kikiwake._terminal import show, show_json, tell

if TYPE_CHECKING:
    from kikiwake._evaluation.run import Run


def evaluate(
    data: options.Data,
    metric_names: Annotated[
        list[str],
        typer.Option(
            "--metric",
            metavar="NAME",
            help="A built-in metric or module:function. Repeatable; the first gives the score.",
        ),
    ],
    program: Annotated[
        str | None,
        typer.Option(
            metavar="MODULE:FUNCTION", help="Leave out if DATA holds predictions or is a run file."
        ),
    ] = None,
    inputs: options.Inputs = None,
    gold: options.Gold = None,
    pred: Annotated[
        str | None, typer.Option(metavar="FIELD", help="The prediction's field, or its column.")
    ] = None,
    threads: options.Threads = 1,
    repeats: Annotated[int, typer.Option(min=1, help="Calls for each example.")] = 1,
    trace: Annotated[bool, typer.Option("--trace", help="Give metrics the steps.")] = False,
    max_errors: Annotated[int | None, typer.Option(min=0, help="Stop at this many.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep each row here, and resume from it.")
    ] = None,
    same_program: Annotated[
        bool, typer.Option("--same-program", help="Resume although the program has changed.")
    ] = False,
    by: Annotated[str | None, typer.Option(metavar="FIELD", help="Break the score down.")] = None,
    rows: Annotated[int, typer.Option("--show", min=0, help="Print this many rows.")] = 0,
    fail_under: Annotated[
        float | None, typer.Option(metavar="SCORE", help="Exit 1 below this score.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Export the rows.")] = None,
    trec: Annotated[
        Path | None, typer.Option(metavar="STEM", help="Export rankings: STEM.run, STEM.qrels.")
    ] = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    as_json: options.JsonFlag = False,
) -> None:
    """Score a program, or predictions that are already in the file."""
    from kikiwake._cli.metric_names import find_metrics
    from kikiwake._evaluation import data_file
    from kikiwake._evaluation.collecting import score_rows
    from kikiwake._evaluation.evaluate import Evaluate
    from kikiwake._evaluation.inputs import parameter_names
    from kikiwake._evaluation.run import load_run
    from kikiwake._evaluation.run_file import is_run_file
    from kikiwake._records.examples import get_field
    from kikiwake._user_code import import_program

    for output in filter(None, [save, csv]):
        if output.resolve() == data.resolve():
            raise InputError(f"{output} is the data file. Write to another.")
    if csv and is_run_file(csv):
        raise InputError(f"{csv} is a run file. Export to another.")
    with options.user_output_to_stderr():
        saved = load_run(data) if is_run_file(data) else None
        metrics = find_metrics(metric_names, gold, pred if program or saved else None)
        function = import_program(program) if program else None
        if saved:
            examples = list({row.index: row.example for row in saved.rows}.values())
        else:
            names = inputs or (parameter_names(function) if function else [])
            golds = data_file.fields_read(metrics.values(), "gold")
            examples = data_file.read_examples(data, names, golds, encoding, sheet)
        for example in examples if by else ():
            get_field(example, str(by), "example")
        common: dict[str, Any] = {
            "save_to": save,
            "max_errors": max_errors,
            "display_progress": sys.stderr.isatty(),
        }
        if function:
            run = Evaluate(
                examples, metrics, threads, repeats=repeats, trace=trace, inputs=inputs, **common
            )(function, name=program, same_program=same_program)
        elif saved:
            run = score_rows(saved.header, saved.rows, metrics, threads=threads, **common)
        else:
            stored = data_file.stored_predictions(data, examples, metrics, pred)
            run = score_rows(*stored, metrics, threads=threads, **common)

    _print(run, by, rows, as_json)
    if csv:
        run.to_csv(csv)
    if trec:
        run.to_trec(f"{trec}.run", f"{trec}.qrels")
    if not _passes(run, fail_under):
        raise typer.Exit(options.GATE_FAILED)


def _passes(run: "Run", fail_under: float | None) -> bool:
    # Written so that a NaN threshold fails, and a score a rounding error short passes.
    if fail_under is not None and not run.score >= fail_under - 1e-9:
        tell(f"The score {run.score:.4f} is under {fail_under}.")
        return False
    return not run.failures and not run.missing


def _print(run: "Run", by: str | None, rows: int, as_json: bool) -> None:
    from kikiwake._evaluation import display

    groups = run.by(by) if by else {}
    if as_json:
        show_json(summarise(run) | {"by": {str(k): summarise(part) for k, part in groups.items()}})
        return
    show(*[display.sample_table(run, rows)][:rows], *display.summary(run))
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
        "usage": dataclasses.asdict(run.usage) | {"cost": run.usage.cost},
        "missing": run.missing,
        "failures": [
            {"row": row.index, "repeat": row.repeat, "scored": not row.unscored, "cause": row.cause}
            for row in run.failures
        ],
    }
