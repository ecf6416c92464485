"""Single flags that several commands share, and the care of their outputs."""

import contextlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.files import descriptor_of
from kikiwake._base.files import require_writable as require_writable

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")]
Out = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the result to a .csv or .json file.")
]
Data = Annotated[
    Path, typer.Argument(help="The examples, in a JSONL, JSON, CSV, TSV or xlsx file.")
]
Gold = Annotated[
    str | None,
    typer.Option(
        metavar="FIELD", help="The field in which built-in metrics find the right answer."
    ),
]
Pred = Annotated[
    str | None, typer.Option(metavar="FIELD", help="The prediction's field that is scored.")
]
Inputs = Annotated[
    list[str] | None,
    typer.Option(
        "--input",
        metavar="FIELD",
        help="A field to give the program. By default it gets those named like its parameters.",
    ),
]
Threads = Annotated[
    int, typer.Option(min=1, max=1024, metavar="N", help="How many rows run at once.")
]
Words = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own word list, or a saved index.")
]
ListName = Annotated[
    str | None,
    typer.Option(
        "--list",
        metavar="NAME",
        help="A built-in word list: nouns (the default), common, people, places or all.",
    ),
]
OtherList = Annotated[
    str | None, typer.Option("--list", metavar="NAME", help="A built-in list, in place of a file.")
]
QueryColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of queries, by name or number.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The seed of every random choice.")]

GATE_FAILED = 1


def user_output_to_stderr() -> contextlib.AbstractContextManager[object]:
    """What a user's code prints must not end up among the results."""
    return contextlib.redirect_stdout(sys.stderr)


def apart_from(out: Path) -> contextlib.AbstractContextManager[object]:
    """With --out /dev/stdout, what is printed about the file must not end up in it."""
    return user_output_to_stderr() if descriptor_of(out) == 1 else contextlib.nullcontext()


def protect(inputs: Sequence[Path | None], *outputs: Path | None) -> None:
    """Refuse an output that cannot be written, or that is an input under any name."""
    for output in filter(None, outputs):
        require_writable(output)
        read = (path for path in inputs if path and path.is_file())
        if output.exists() and any(map(output.samefile, read)):
            raise InputError(f"{output} is the data file. Write to another.")
