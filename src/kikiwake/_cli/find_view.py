"""The matches of `kikiwake find` on the terminal, or as CSV or JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from kikiwake._base.terminal import new_table, plain, printable, show, tell
from kikiwake._cli.output import write_csv, write_json
from kikiwake._sound.find.results import TermMatch
from kikiwake._sound.shapes import matches_as_json

_CSV_COLUMNS = [
    *("line", "time", "start", "end", "text", "word", "reading"),
    *("similarity", "confidence", "sentence"),
]

Row = dict[str, Any]


def write(
    text: str, matches: Sequence[TermMatch], columns: list[str], form: str, out: Path | None
) -> None:
    """`columns` are the glossary's own, which CSV carries along."""
    rows = matches_as_json(text, matches)
    if form == "json":
        write_json(rows, out)
    elif form == "csv":
        headers = {name: f"list.{name}" if name in _CSV_COLUMNS else name for name in columns}
        cells = [_csv_row(row, headers) for row in rows]
        write_csv([*_CSV_COLUMNS, *headers.values()], cells, out)
    elif rows:
        _show_table(rows)


def tell_changes(text: str, matches: Sequence[TermMatch]) -> None:
    """List the changes on stderr, for when stdout holds the mended copy."""
    for row in matches_as_json(text, matches):
        tell(printable(f"Line {row['line']}: {row['text']} → {row['word']}"))


def _csv_row(row: Row, headers: dict[str, str]) -> Row:
    return {
        **row,
        **{header: row["fields"][name] for name, header in headers.items()},
        "similarity": round(row["similarity"], 4),
        "confidence": round(row["confidence"], 4),
        "sentence": row["before"] + row["text"] + row["after"],
    }


def _show_table(rows: Sequence[Row]) -> None:
    places = ["line", "time"] if any(row["time"] for row in rows) else ["line"]
    figures = ["similarity", "confidence"]
    table = new_table(*places, "sentence", "term", *figures, right=("line", *figures))
    for row in rows:
        # The brackets show the match where there is no colour, as in a pipe.
        match = plain(f"[{row['text']}]", "bold red")
        table.add_row(
            *(plain(row[name] or "") for name in places),
            Text.assemble(plain(row["before"]), match, plain(row["after"])),
            plain(row["word"], "bold"),
            *(f"{row[name]:.2f}" for name in figures),
        )
    show(table)
