"""The matches of `kikiwake find` on the terminal, or as CSV or JSON."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from kikiwake._base.tabular import Row, renamed, table_of
from kikiwake._base.terminal import new_table, plain, printable, show, tell
from kikiwake._cli.find_changes import Found, by_change, placed, summary_of
from kikiwake._cli.output import write_csv, write_json
from kikiwake._sound.find.results import TermMatches
from kikiwake._sound.shapes import matches_as_json

# A file's name, its text and its matches.
Listed = tuple[str, str, TermMatches]


def write(listed: Sequence[Listed], form: str, out: Path | None, is_several: bool) -> None:
    if form == "table" and is_several:
        _show_changes([found for of_file in listed for found in placed(*of_file, is_changed=True)])
        return
    columns: list[str] = []
    rows: list[Row] = []
    for file, text, matches in listed:
        columns, own = table_of(matches) if form == "csv" else ([], matches_as_json(text, matches))
        if is_several:
            columns = ["file", *renamed(dict.fromkeys(columns, ""), ["file"])]
            own = [{"file": file} | renamed(row, ["file"]) for row in own]
        rows += own
    if form == "json":
        write_json(rows, out)
    elif form == "csv":
        write_csv(columns, rows, out)
    elif rows:
        _show_table(rows)


def tell_changes(places: Sequence[Found]) -> None:
    """List the changes on stderr, for when stdout holds the mended copy."""
    for _, place, match, is_changed in places:
        if is_changed:
            tell(printable(f"Line {place.line}: {match.text} → {match.word}"))


def _show_changes(places: Sequence[Found]) -> None:
    doubt = ["doubt"] if any(found.match.doubt for found in places) else []
    names = ["count", "confidence", *doubt, "found_in"]
    table = new_table("text", "term", *names, right=("count", "confidence"))
    for (text, term), its_own in by_change(places).items():
        summary = summary_of(its_own, most_named=1)
        table.add_row(plain(text), plain(term, "bold"), *(plain(summary[name]) for name in names))
    if places:
        show(table)


def _show_table(rows: Sequence[Row]) -> None:
    places = ["line", "time"] if any(row["time"] for row in rows) else ["line"]
    figures = ["similarity", "confidence"]
    doubt = ["doubt"] if any(row["doubt"] for row in rows) else []
    table = new_table(*places, "sentence", "term", *figures, *doubt, right=("line", *figures))
    for row in rows:
        # The brackets show the match where there is no colour, as in a pipe.
        match = plain(f"[{row['text']}]", "bold red")
        table.add_row(
            *(plain(row[name] or "") for name in places),
            Text.assemble(plain(row["before"]), match, plain(row["after"])),
            plain(row["word"], "bold"),
            *(f"{row[name]:.2f}" for name in figures),
            *(plain(row[name] or "") for name in doubt),
        )
    show(table)
