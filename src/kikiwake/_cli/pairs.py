"""`kikiwake pairs`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.terminal import new_table, plain, show, tell
from kikiwake._cli import options, output
from kikiwake._cli.word_list import open_index

if TYPE_CHECKING:
    from kikiwake._sound.lists.entries import Entry
    from kikiwake._sound.pairs import Pair

_MOST_ROWS_SHOWN = 1000
_MOST_COLUMNS_SHOWN = 3


def pairs(
    words: Annotated[
        Path | None, typer.Argument(metavar="LIST", help="A word list, or a saved index.")
    ] = None,
    min_similarity: Annotated[
        float,
        typer.Option(
            min=0, max=1, metavar="NUMBER", help="How alike a pair must be; 1 is the same sound."
        ),
    ] = 0.8,
    profile: options.ProfileName = "spelling",
    builtin: Annotated[
        str | None,
        typer.Option("--list", metavar="NAME", help="A built-in list, in place of a file."),
    ] = None,
    where: options.Where = None,
    word_column: options.WordColumn = None,
    reading_column: options.ReadingColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_line: options.HeaderLine = None,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: options.Out = None,
) -> None:
    """List every pair of entries that sound alike, best first.

    \b
    Example: kikiwake pairs customers.csv --min-similarity 0.9
    """
    from kikiwake._sound import shapes
    from kikiwake._sound.lists.filters import parse_where
    from kikiwake._sound.phonetics.profile import load_profile

    if bool(words) == bool(builtin):
        raise InputError("Give one word list, as in: kikiwake pairs customers.csv")
    options.protect([words], out)
    form = output.choose_form(out, json=as_json, csv=as_csv)
    costs, conditions = load_profile(profile), parse_where(where or [])
    index = open_index(
        builtin,
        words,
        word_column=word_column,
        reading_column=reading_column,
        encoding=encoding,
        sheet=sheet,
        header_line=header_line,
    )
    found = index.pairs(min_similarity, costs, where=conditions)
    if form == "json":
        output.write_json(shapes.as_json(found), out)
    elif form == "csv":
        _write_csv(found, index.columns, out)
    elif found:
        _show_table(found, index.columns)
    summary = f"Pairs with a similarity of {min_similarity} or more: {len(found):,}."
    tell(f"{summary} Wrote them to {out}." if out else summary)


def _cells(entry: "Entry", columns: Sequence[str]) -> list[object]:
    fields = entry.fields or {}
    return [entry.word, entry.reading, *(fields[name] for name in columns)]


def _write_csv(found: Sequence["Pair"], columns: list[str], out: Path | None) -> None:
    ours = ["word", "reading"]
    names = ours + [f"list.{name}" if name in ours else name for name in columns]
    headers = ["similarity", *(f"{side}.{name}" for side in ("first", "second") for name in names)]
    rows = (
        [round(similarity, 4), *_cells(first, columns), *_cells(second, columns)]
        for first, second, similarity in found
    )
    output.write_csv(headers, (dict(zip(headers, row, strict=True)) for row in rows), out)


def _show_table(found: Sequence["Pair"], columns: list[str]) -> None:
    shown = columns[:_MOST_COLUMNS_SHOWN]
    table = new_table("similarity", "first", "reading", *shown, "second", "reading", *shown)
    for first, second, similarity in found[:_MOST_ROWS_SHOWN]:
        cells = [f"{similarity:.2f}", *_cells(first, shown), *_cells(second, shown)]
        table.add_row(*map(plain, cells))
    hidden = {"pairs": len(found) - _MOST_ROWS_SHOWN, "columns": len(columns) - len(shown)}
    if more := [f"{count:,} more {what}" for what, count in hidden.items() if count > 0]:
        table.caption = f"--csv and --json show {' and '.join(more)}"
    show(table)
