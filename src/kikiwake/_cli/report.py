"""`kikiwake report`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from kikiwake._base.errors import InputError, warn
from kikiwake._base.options import Option
from kikiwake._base.terminal import show_json, tell
from kikiwake._cli import options
from kikiwake._cli.flags import with_flags

Report = Annotated[Path | None, Option("Also write an HTML report.", flag="--report")]


@with_flags()
def report(
    out: Annotated[Path, Option("The .html file to write.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="RUN...", help="Run files, or folders of them; the first is the baseline."
        ),
    ] = None,
    audit_files: Annotated[
        list[Path] | None, Option("A file with the output of `audit --json`.", flag="--audit")
    ] = None,
    labels: Annotated[
        list[str] | None,
        Option(
            "People's labels of the first run, as for `calibrate`. Repeat it for the next run.",
            "FIELD|FILE",
        ),
    ] = None,
    by: Annotated[
        str | None,
        Option("Give a score for each value of this field. By default it is 'subset'.", "FIELD"),
    ] = None,
    title: Annotated[str, Option("The heading.", "TEXT")] = "kikiwake report",
    as_json: options.JsonFlag = False,
) -> None:
    """Write saved runs as one HTML file that works offline.

    \b
    Example: kikiwake report before.jsonl after.jsonl --out report.html
    """
    from kikiwake._measure.audit.report import load_audits
    from kikiwake._measure.calibration.calibrate import calibrate
    from kikiwake._measure.runs.run import load_runs

    if not paths and not audit_files:
        raise InputError("Give run files, which `eval --save` and `bench --save` write.")
    check_report_path(out)
    runs = load_runs(paths or [])
    audits = [audit for path in audit_files or [] for audit in load_audits(path)]
    if len(labels or []) > len(runs):
        raise InputError("Give --labels no more often than there are runs.")
    calibrations = list(map(calibrate, runs, labels or []))
    contents = {"runs": runs, "audits": audits, "calibrations": calibrations}
    for warning in write(out, **contents, title=title, by=by):
        warn(warning)
    if as_json:
        show_json({"path": str(out), "runs": [run.name for run in runs], "audits": len(audits)})


def check_report_path(path: Path | None) -> None:
    # The suffix also keeps a slip from overwriting a run or the data.
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report's name must end with .html, not {path.name}.")
    options.require_writable(path)


def write(path: Path | None, **contents: Any) -> list[str]:
    """Write a report if a path was given, and return the warnings that it shows."""
    if path is None:
        return []
    from kikiwake._report.page import write_report

    warnings = write_report(path, **contents)
    tell(f"Wrote {path}.")
    return warnings
