"""`kikiwake pairs` and `kikiwake groups`"""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.terminal import new_table, tell
from kikiwake._cli import options, output
from kikiwake._cli.flags import with_flags
from kikiwake._cli.names_view import MOST_COLUMNS, MOST_ROWS, cells_of, show_rows
from kikiwake._cli.word_list import open_index
from kikiwake._sound.options import GroupsOptions, PairsOptions

if TYPE_CHECKING:
    from kikiwake._sound.index import Index

_List = Annotated[
    Path | None, typer.Argument(metavar="LIST", help="A word list, or a saved index.")
]


@with_flags(omit=["frequency_column"])
def pairs(
    *,
    words: _List = None,
    job: PairsOptions,
    builtin: options.OtherList = None,
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: options.Out = None,
) -> None:
    """List every pair of names in one list that sound alike, best first.

    \b
    Example: kikiwake pairs customers.csv --min-similarity 0.9
    """
    from kikiwake._sound import shapes
    from kikiwake._sound.index import lexicon_of
    from kikiwake._sound.names.pairs import stream_pairs
    from kikiwake._sound.names.results import pair_columns, pair_rows

    form = output.choose_form(out, json=as_json, csv=as_csv)
    index = _open("pairs", words, builtin, file_options, out)
    count, found = stream_pairs(lexicon_of(index), job)
    if form == "json":
        output.write_json_list(map(shapes.as_json, found), out)
    elif form == "csv":
        columns = pair_columns(index.columns)
        output.write_csv(columns, pair_rows(found, columns), out)
    elif count:
        shown = index.columns[:MOST_COLUMNS]
        table = new_table("similarity", "first", "reading", *shown, "second", "reading", *shown)
        rows = [
            [f"{similarity:.2f}", *cells_of(first, shown), *cells_of(second, shown)]
            for first, second, similarity in islice(found, MOST_ROWS)
        ]
        show_rows(table, rows, pairs=count - len(rows), columns=len(index.columns) - len(shown))
    summary = f"Pairs with a similarity of {job.threshold} or more: {count:,}."
    if job.nearest:
        summary = f"Pairs of a name and one of its nearest {job.nearest}: {count:,}."
    tell(f"{summary} Wrote them to {out}." if out else summary)


@with_flags(omit=["frequency_column"])
def groups(
    *,
    words: _List = None,
    job: GroupsOptions,
    builtin: options.OtherList = None,
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: options.Out = None,
) -> None:
    """Number the sets of rows in one list that are one thing.

    \b
    Example: kikiwake groups customers.csv --same 生年月日
    """
    from kikiwake._sound import shapes

    form = output.choose_form(out, json=as_json, csv=as_csv)
    index = _open("groups", words, builtin, file_options, out)
    found = index.groups(**vars(job))
    numbered, count = enumerate(found, start=1), sum(map(len, found))
    if form == "json":
        as_objects = ({"group": at, "entries": shapes.as_json(group)} for at, group in numbered)
        output.write_json_list(as_objects, out)
    elif form == "csv":
        output.write_csv(found._columns(), found._rows(), out)
    elif found:
        shown, columns = index.columns[:MOST_COLUMNS], len(found[0][0].fields or {})
        every_row = ([at, *cells_of(entry, shown)] for at, group in numbered for entry in group)
        rows = list(islice(every_row, MOST_ROWS))
        table = new_table("group", "word", "reading", *shown)
        show_rows(table, rows, rows=count - len(rows), columns=columns - len(shown))
    summary = f"Groups: {len(found):,}, with {count:,} rows in all."
    tell(f"{summary} Wrote them to {out}." if out else summary)


def _open(
    command: str, words: Path | None, builtin: str | None, how: WordFileOptions, out: Path | None
) -> "Index":
    if bool(words) == bool(builtin):
        raise InputError(f"Give one word list, as in: kikiwake {command} customers.csv")
    options.protect([words], out)
    return open_index(builtin, words, how)
