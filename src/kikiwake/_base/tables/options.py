"""What a user can say about how a table's file is to be read."""

from dataclasses import dataclass
from typing import Annotated, Any

from kikiwake._base.options import Option, Options


@dataclass(frozen=True)
class TableOptions(Options):
    """Whatever is None is found from the file itself."""

    encoding: Annotated[str | None, Option("The file's encoding, if detection is wrong.")] = None
    sheet: Annotated[str | None, Option("The workbook's sheet to read.")] = None
    header_line: Annotated[
        int | None, Option("The line that names the columns, or 0 if none does.", least=0)
    ] = None


@dataclass(frozen=True)
class WordFileOptions(TableOptions):
    """`Index.from_file` takes a column's number as an int too. The readers always get text."""

    word_column: Annotated[
        Any, Option("The column of words, by name or number from 1. A+B joins two.", flag_type=str)
    ] = None
    reading_column: Annotated[
        Any, Option("The column of readings, or 0 for none. A+B joins two.", flag_type=str)
    ] = None
    frequency_column: Annotated[
        str | None, Option("The column of how often each word is used.")
    ] = None
