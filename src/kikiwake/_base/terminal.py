"""Tables and messages. Results go to stdout; progress and warnings to stderr."""

import re
import sys
import unicodedata
from typing import TYPE_CHECKING

from kikiwake._base.jsonable import to_json

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table
    from rich.text import Text

_UNLIMITED_WIDTH = 10_000
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Escape control characters, so that users' text cannot drive the terminal."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cf", "Cs") else char
        for char in text
    )


def plain(value: object, style: str = "") -> "Text":
    """Users' text for a table cell: never markup."""
    from rich.text import Text

    return Text(printable(str(value)), style=style)


def new_table(*headers: str, right: tuple[str, ...] = ()) -> "Table":
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for header in headers:
        table.add_column(
            plain(header), justify="right" if header in right else "left", overflow="fold"
        )
    return table


def _console() -> "Console":
    from rich.console import Console

    # A pipe or a file has no width to wrap to.
    width = None if sys.stdout.isatty() else _UNLIMITED_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def show(*renderables: "RenderableType") -> None:
    console = _console()
    for renderable in renderables:
        console.print(renderable)


def show_json(value: object) -> None:
    print(printable_json(to_json(value, indent=2)))


def printable_json(text: str) -> str:
    # JSON escapes the lower control characters itself, but not these.
    return _UNESCAPED_CONTROLS.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def tell(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
