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
from kikiwake._base.options import Option

JsonFlag = Annotated[bool, Option("Print the result as JSON.", flag="--json")]
CsvFlag = Annotated[bool, Option("Print the result as CSV.", flag="--csv")]
Out = Annotated[Path | None, Option("Write the result to a .csv or .json file.")]
Data = Annotated[
    Path, typer.Argument(help="The examples, in a JSONL, JSON, CSV, TSV or xlsx file.")
]
Gold = Annotated[
    str | None, Option("The field in which built-in metrics find the right answer.", "FIELD")
]
Pred = Annotated[str | None, Option("The prediction's field that is scored.", "FIELD")]
Inputs = Annotated[
    list[str] | None,
    Option(
        "A field to give the program. By default it gets those named like its parameters.",
        "FIELD",
        flag="--input",
    ),
]
Threads = Annotated[int, Option("How many rows run at once.", least=1, most=1024)]
Words = Annotated[Path | None, Option("Your own word list, or a saved index.")]
ListName = Annotated[
    str | None,
    Option(
        "A built-in word list: nouns (the default), common, people, places or all. Or a theme: "
        "surnames, given-names, famous-places, stations, foods or animals.",
        flag="--list",
    ),
]
OtherList = Annotated[str | None, Option("A built-in list, in place of a file.", flag="--list")]
QueryColumn = Annotated[str | None, Option("The column of queries, by name or number.")]
Seed = Annotated[int, Option("The seed of every random choice.", least=0)]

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
