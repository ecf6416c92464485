"""`kikiwake index`"""

from pathlib import Path
from typing import Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.options import Option
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.terminal import plain, show, show_json
from kikiwake._cli import options
from kikiwake._cli.flags import with_flags


@with_flags()
def index(
    *,
    words: Annotated[Path, typer.Argument(metavar="FILE", help="A word list.")],
    out: Annotated[Path, Option("The index to write.")],
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
) -> None:
    """Save a word list as an index that opens at once.

    Give the index to other commands in place of the list.

    \b
    Example: kikiwake index words.csv --out words.index
    """
    from kikiwake._sound.index import Index
    from kikiwake._sound.lists.index_file import is_index_file

    options.protect([words], out)
    if out.is_file() and out.stat().st_size and not is_index_file(out):
        raise InputError(f"{out} exists and is not an index. Write to another file.")
    built = Index.from_file(words, **vars(file_options))
    built.save(out)
    with options.apart_from(out):
        if as_json:
            show_json({"path": str(out), "entries": len(built), "columns": built.columns})
        else:
            show(plain(f"Saved {len(built):,} entries. Search them with --words {out}"))
