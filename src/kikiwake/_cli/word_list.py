"""Opening the word list that a command's options name."""

from pathlib import Path
from typing import TYPE_CHECKING

from kikiwake._base.errors import InputError
from kikiwake._base.tables.options import WordFileOptions

if TYPE_CHECKING:
    from kikiwake._sound.index import Index


def open_index(builtin: str | None, words: Path | None, file_options: WordFileOptions) -> "Index":
    """The user's own list, read with `file_options`, or else a built-in one."""
    from kikiwake._sound.index import Index

    if builtin and words:
        raise InputError("Give either --list or --words, not both.")
    if words:
        return Index.from_file(words, **vars(file_options))
    if file_options.frequency_column:
        raise InputError("--frequency-column names a column of your own list. Give --words too.")
    return Index.builtin(builtin or "nouns")
