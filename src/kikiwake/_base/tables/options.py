"""What a user can say about how a table's file is to be read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableOptions:
    """Whatever is None is found from the file itself."""

    encoding: str | None = None
    sheet: str | None = None
    header_line: int | None = None  # The line that names the columns, or 0 if none does.


@dataclass(frozen=True)
class WordFileOptions(TableOptions):
    """A column is given by its name or its number from 1, and "姓+名" joins two."""

    word_column: str | None = None
    reading_column: str | None = None
    frequency_column: str | None = None
