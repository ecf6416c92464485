"""The matches of `kikiwake find` on the terminal, or as CSV or JSON."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from kikiwake._base.tabular import Row, table_of
from kikiwake._base.terminal import new_table, plain, printable, show, tell
from kikiwake._cli.output import write_csv, write_json
from kikiwake._sound.find.results import TermMatch, TermMatches
from kikiwake._sound.shapes import matches_as_json


def write(text: str, matches: TermMatches, form: str, out: Path | None) -> None:
    if form == "json":
        write_json(matches_as_json(text, matches), out)
    elif form == "csv":
        write_csv(*table_of(matches), out)
    elif matches:
        _show_table(matches_as_json(text, matches))


def tell_changes(text: str, matches: Sequence[TermMatch]) -> None:
    """List the changes on stderr, for when stdout holds the mended copy."""
    for row in matches_as_json(text, matches):
        tell(printable(f"Line {row['line']}: {row['text']} → {row['word']}"))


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
