"""`kikiwake pairs`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.tabular import table_of
from kikiwake._base.terminal import new_table, plain, show, tell
from kikiwake._cli import options, output
from kikiwake._cli.flags import with_flags
from kikiwake._cli.word_list import open_index
from kikiwake._sound.options import PairsOptions

if TYPE_CHECKING:
    from kikiwake._sound.lists.entries import Entry
    from kikiwake._sound.results import Pair

_MOST_ROWS_SHOWN = 1000
_MOST_COLUMNS_SHOWN = 3


@with_flags(omit=["frequency_column"])
def pairs(
    *,
    words: Annotated[
        Path | None, typer.Argument(metavar="LIST", help="A word list, or a saved index.")
    ] = None,
    job: PairsOptions,
    builtin: options.OtherList = None,
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: options.Out = None,
) -> None:
    """List every pair of entries that sound alike, best first.

    \b
    Example: kikiwake pairs customers.csv --min-similarity 0.9
    """
    from kikiwake._sound import shapes

    if bool(words) == bool(builtin):
        raise InputError("Give one word list, as in: kikiwake pairs customers.csv")
    options.protect([words], out)
    form = output.choose_form(out, json=as_json, csv=as_csv)
    index = open_index(builtin, words, file_options)
    found = index.pairs(**vars(job))
    if form == "json":
        output.write_json(shapes.as_json(found), out)
    elif form == "csv":
        output.write_csv(*table_of(found), out)
    elif found:
        _show_table(found, index.columns)
    summary = f"Pairs with a similarity of {job.min_similarity} or more: {len(found):,}."
    tell(f"{summary} Wrote them to {out}." if out else summary)


def _cells(entry: "Entry", columns: Sequence[str]) -> list[object]:
    fields = entry.fields or {}
    return [entry.word, entry.reading, *(fields[name] for name in columns)]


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
