"""Pairs, groups and links as a table on the screen, which has room for only a part of them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from kikiwake._base.terminal import plain, show

if TYPE_CHECKING:
    from rich.table import Table

    from kikiwake._sound.lists.entries import Entry

MOST_ROWS = 1000
MOST_COLUMNS = 3


def cells_of(entry: "Entry", columns: Sequence[str]) -> list[object]:
    fields = entry.fields or {}
    return [entry.word, entry.reading or "", *(fields[name] for name in columns)]


def show_rows(table: "Table", shown: Iterable[Sequence[object]], /, **hidden: int) -> None:
    """`hidden` counts each kind of thing that is left out."""
    for cells in shown:
        table.add_row(*map(plain, cells))
    if more := [f"{what}: {count:,}" for what, count in hidden.items() if count > 0]:
        table.caption = f"--csv and --json show more ({', '.join(more)})"
    show(table)
