"""Filling the report's template."""

import base64
import dataclasses
import hashlib
from collections.abc import Sequence
from pathlib import Path

from kikiwake._base.errors import InputError, quote
from kikiwake._base.files import StrPath, write_text
from kikiwake._measure.audit.report import AuditReport
from kikiwake._measure.calibration.result import Calibration
from kikiwake._measure.examples import has_field
from kikiwake._measure.runs.rows import masked_rows
from kikiwake._measure.runs.run import Run
from kikiwake._report.boards import group_into_boards
from kikiwake._report.examples import script_data, texts_of
from kikiwake._report.summary import summarise
from kikiwake._templates import SHARED_ASSETS, templates

MAX_ROWS = 200_000
# A browser cannot hold a string of much over 500 million characters.
MAX_CHARACTERS = 400_000_000

_MOST_DISAGREEMENTS = 1000
_ASSETS = Path(__file__).parent / "assets"
_STYLES = ("report.css", "phone.css", "print.css")
# They are joined into one script, so each may use what the ones before it define.
_SCRIPTS = (
    "address.js",
    "find.js",
    "selection.js",
    "differences.js",
    "text.js",
    "cards.js",
    "report.js",
)


def write_report(
    path: StrPath,
    runs: Sequence[Run] = (),
    audits: Sequence[AuditReport] = (),
    title: str = "kikiwake report",
    by: str | None = None,
    metric: str | None = None,
    calibrations: Sequence[Calibration] = (),
) -> list[str]:
    """Write one HTML file, and return the warnings that it shows.

    The report opens with the first run as its baseline, and on `metric` or that run's first.
    """
    if sum(len(run.rows) for run in runs) > MAX_ROWS:
        raise InputError(f"A report holds up to {MAX_ROWS:,} rows. Give fewer runs.")
    if by and not any(has_field(row.example, by) for run in runs for row in run.rows):
        raise InputError(f"No example has the field {quote(by)}.")
    runs = [dataclasses.replace(run, rows=masked_rows(run.rows)) for run in runs]
    boards = group_into_boards(runs, metric)
    summaries = [summarise(board, by) for board in boards]
    script = _joined("elements.js", _SCRIPTS)
    template = templates(_ASSETS).get_template("report.html")
    page = template.render(
        title=title,
        summaries=summaries,
        audits=audits,
        calibrations=calibrations,
        most_disagreements=_MOST_DISAGREEMENTS,
        texts_of=texts_of,
        data=[script_data(board) for board in boards],
        style=_joined("base.css", _STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    if len(page) > MAX_CHARACTERS:
        raise InputError(f"A report holds up to {MAX_CHARACTERS:,} characters. Give fewer runs.")
    write_text(path, page.lstrip())
    return [warning for summary in summaries for warning in summary.warnings]


def _joined(shared: str, own: Sequence[str]) -> str:
    files = [SHARED_ASSETS / shared, *(_ASSETS / name for name in own)]
    return "\n".join(file.read_text("utf-8") for file in files)
