"""`kikiwake calibrate`"""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.options import Option
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.terminal import show_json, tell
from kikiwake._cli import options, report
from kikiwake._cli.flags import with_flags


@with_flags()
def calibrate(
    *,
    path: Annotated[Path, typer.Argument(metavar="RUN", help="A run file, from `eval --save`.")],
    labels: Annotated[
        str | None,
        Option("People's labels: a field of the examples, or a labelled sheet.", "FIELD|FILE"),
    ] = None,
    export: Annotated[Path | None, Option("Write a CSV sheet of random rows to label.")] = None,
    size: Annotated[int, Option("How many rows to export.", least=1)] = 100,
    seed: options.Seed = 0,
    metric: Annotated[
        str | None, Option("The metric to check. By default it is the run's first.")
    ] = None,
    threshold: Annotated[
        float | None, Option("The score from which the metric passes an answer.", "SCORE")
    ] = None,
    column: Annotated[str, Option("The sheet's column of labels.")] = "label",
    rows: Annotated[int, Option("How many disagreements to print.", least=0, flag="--show")] = 10,
    report_path: report.Report = None,
    table: TableOptions,
    as_json: options.JsonFlag = False,
) -> None:
    """Check a judge against people's labels, and correct the run's score for its bias.

    First export a sheet of rows, and have people write yes or no in its column "label".

    \b
    Example: kikiwake calibrate run.jsonl --export sheet.csv
             kikiwake calibrate run.jsonl --labels sheet.csv
    """
    from kikiwake._measure.calibration.calibrate import calibrate as calibrate_run
    from kikiwake._measure.calibration.sheet import rows_to_label
    from kikiwake._measure.runs.run import load_run

    if export and not (labels or report_path):
        drawn = rows_to_label(path, size, save_to=export, seed=seed)
        tell(
            f"Wrote {len(drawn):,} random rows to {export}. Write yes or no in its column 'label', "
            f"from the top and skipping none. Then give --labels {export}."
        )
        if as_json:
            show_json({"path": str(export), "rows": [row.index for row in drawn]})
        return
    if export or not labels:
        raise InputError("Give either --export FILE for rows to label, or the --labels of them.")
    report.check_report_path(report_path)
    run = load_run(path)
    result = calibrate_run(
        run, labels, metric=metric, threshold=threshold, column=column, **dataclasses.asdict(table)
    )
    if as_json:
        show_json(result.to_dict())
    else:
        result.show(rows)
    title = f"{result.metric} against people"
    report.write(report_path, runs=[run], calibrations=[result], metric=metric, title=title)
