"""Where a command's results go, and in which form: a table, CSV or JSON."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kikiwake._base.errors import InputError
from kikiwake._base.files import write_pieces, write_text
from kikiwake._base.jsonable import to_json
from kikiwake._base.tables.writing import FOR_EXCEL, csv_lines
from kikiwake._base.terminal import printable, printable_json, show_json

_FORM_OF_SUFFIX = {".csv": "csv", ".json": "json", ".txt": "text"}
# Timed lyrics are written as the text that they are.
_FORM_OF_SUFFIX |= dict.fromkeys([".lrc", ".srt", ".vtt", ".ass", ".ssa"], "timed")


def choose_form(out: Path | None, **flags: bool) -> str:
    """The form whose flag is set, or else the one that the name of `out` asks for, or "table"."""
    chosen = [form for form, is_set in flags.items() if is_set]
    if len(chosen) > 1:
        raise InputError(f"Give either --{chosen[0]} or --{chosen[1]}, not both.")
    if chosen:
        return chosen[0]
    if out is None:
        return "table"
    form = _FORM_OF_SUFFIX.get(out.suffix.lower())
    if form is None or form not in flags:
        suffixes = " or ".join(suffix for suffix, form in _FORM_OF_SUFFIX.items() if form in flags)
        options = " or ".join(f"--{form}" for form in sorted(flags) if form != "timed")
        raise InputError(f"End {out} with {suffixes}, or give {options}.")
    return form


def write_json(value: object, out: Path | None) -> None:
    if out:
        write_text(out, to_json(value, indent=2))
    else:
        show_json(value)


def write_json_list(items: Iterable[object], out: Path | None) -> None:
    """Write each item on a line of its own, as it comes."""

    def pieces() -> Iterator[str]:
        yield "["
        for number, item in enumerate(items):
            yield f"{',' if number else ''}\n  {to_json(item)}"
        yield "\n]\n"

    if out:
        write_pieces(out, pieces())
    else:
        sys.stdout.writelines(map(printable_json, pieces()))


def write_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], out: Path | None) -> None:
    if out:
        write_pieces(out, csv_lines(columns, rows), FOR_EXCEL)
    else:
        for line in csv_lines(columns, rows):
            print_lines(line.split("\r\n"))


def print_lines(lines: Sequence[str]) -> None:
    """Users' text goes to a file or a pipe as it is, but must not drive a terminal."""
    if sys.stdout.isatty():
        lines = [printable(line) for line in lines]
    print("\n".join(lines), end="")
