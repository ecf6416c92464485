"""`kikiwake serve`"""

import sys
from pathlib import Path
from typing import Annotated

from kikiwake._base.errors import InputError
from kikiwake._base.options import Option
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.terminal import show_json
from kikiwake._cli import options
from kikiwake._cli.flags import with_flags


@with_flags()
def serve(
    *,
    words: Annotated[list[Path] | None, Option("Your own word list, or a saved index.")] = None,
    builtin: Annotated[
        str | None, Option("The list that the page starts with.", flag="--list")
    ] = None,
    profiles: Annotated[
        list[str] | None, Option("A profile to offer first.", flag="--profile")
    ] = None,
    host: Annotated[str, Option("The address to listen on.", "ADDRESS")] = "127.0.0.1",
    port: Annotated[int, Option("The port, or 0 for any free one.", least=0, most=65535)] = 8000,
    time_limit: Annotated[
        int, Option("How long one request may work before it is refused.", "SECONDS", least=1)
    ] = 300,
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
) -> None:
    """Serve a page for words, lyrics, transcripts and lists of names, and a JSON API."""
    from kikiwake._sound.index import Index
    from kikiwake._sound.phonetics.profile import load_profile, shipped_names
    from kikiwake._web.api import create_app
    from kikiwake._web.catalog import Catalog, name_files
    from kikiwake._web.server import Server

    if file_options.frequency_column and not words:
        raise InputError("--frequency-column names a column of your own list. Give --words too.")
    server = Server(host, port)
    lists = {
        name: Index.from_file(path, **vars(file_options))
        for name, path in name_files(words or []).items()
    }
    costs = {
        name: load_profile(name if name in shipped_names() else path)
        for name, path in name_files(list(map(Path, profiles or []))).items()
    }
    catalog = Catalog(lists, costs, builtin)
    # Loads the list, the kernel and the reader of kanji, so that the first request is quick.
    catalog.index(None).search("音", 1, catalog.profile(None))
    if as_json:
        show_json({"url": server.url})
    else:
        print(f"Search at {server.url} (API: {server.url}docs). Ctrl-C stops the server.")
    sys.stdout.flush()
    server.run(create_app(catalog, time_limit))
