"""`kikiwake link`"""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.terminal import new_table, tell
from kikiwake._cli import options, output
from kikiwake._cli.flags import with_flags
from kikiwake._cli.names_view import MOST_ROWS, show_rows
from kikiwake._cli.word_list import open_index
from kikiwake._sound.options import LinkOptions

if TYPE_CHECKING:
    from kikiwake._sound.index import Index
    from kikiwake._sound.lists.entries import Entry
    from kikiwake._sound.names.results import Links

_MOST_COLUMNS = 2
_FILE_FLAG = re.compile(r"--(?=(?:word-column|reading-column|encoding|sheet|header-line)\b)")


@with_flags(omit=["frequency_column"], prefixed=["a", "b"])
def link(
    *,
    first: Annotated[Path, typer.Argument(metavar="A", help="The list whose rows need a match.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="The list in which to look.")],
    job: LinkOptions,
    a: WordFileOptions,
    b: WordFileOptions,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: options.Out = None,
) -> None:
    """Give each row of A the row of B that has the same name, and mark the doubtful ones.

    The flags that start with --a say how to read A, and those with --b how to read B.

    \b
    Example: kikiwake link transfers.csv clients.csv --a-word-column 振込依頼人名
    """
    from kikiwake._sound import shapes

    options.protect([first, second], out)
    form = output.choose_form(out, json=as_json, csv=as_csv)
    index, other = _open(first, a, "a"), _open(second, b, "b")
    found = index.link(other, **vars(job))
    if form == "json":
        output.write_json_list(map(shapes.as_json, found.rows), out)
    elif form == "csv":
        output.write_csv(found._columns(), found._rows(), out)
    else:
        _show(found, index.columns[:_MOST_COLUMNS], other.columns[:_MOST_COLUMNS])
    counts = Counter(row.status for row in found.rows)
    summary = (
        f"Rows of {first.name}: {counts['match']:,} matched, {counts['check']:,} to check, "
        f"{counts['no match']:,} with no match"
    )
    summary += f", {counts['unreadable']:,} unreadable." if counts["unreadable"] else "."
    tell(f"{summary} Wrote them to {out}." if out else summary)


def _open(path: Path, how: WordFileOptions, letter: str) -> "Index":
    """The reader's advice names a flag, which here must be that of this list."""

    def with_own_flags(message: object) -> str:
        return _FILE_FLAG.sub(f"--{letter}-", str(message))

    try:
        with warnings.catch_warnings(record=True) as caught:
            index = open_index(None, path, how)
    except InputError as error:
        raise InputError(with_own_flags(error)) from None
    for warning in caught:
        warnings.warn(with_own_flags(warning.message), warning.category, stacklevel=1)
    return index


def _show(found: "Links", of_a: list[str], of_b: list[str]) -> None:
    def cells(entry: "Entry", columns: list[str]) -> list[object]:
        return [entry.word, *((entry.fields or {})[name] for name in columns)]

    def lines() -> Iterator[list[object]]:
        for row in found.rows:
            first, rival = cells(row.first, of_a), row.runner_up
            if not row.matches:
                yield [row.status, "", *first]
            status, doubt = str(row.status), str(row.doubt)
            if rival:
                doubt = f"or {' '.join(map(str, cells(rival.second, of_b[:1])))}"
            for second, similarity in row.matches:
                yield [status, f"{similarity:.2f}", *first, *cells(second, of_b), doubt]
                status, doubt, first = "", "", [""] * len(first)

    shown = list(islice(lines(), MOST_ROWS))
    show_rows(
        new_table("status", "similarity", "A", *of_a, "B", *of_b, "doubt"),
        shown,
        rows=len(found) + len(found.unmatched) - len(shown),
        columns=len(found.first_columns + found.second_columns) - len(of_a + of_b),
    )
