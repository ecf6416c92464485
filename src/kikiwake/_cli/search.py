"""`kikiwake search`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.options import Option
from kikiwake._base.tables.options import TableOptions, WordFileOptions
from kikiwake._base.terminal import tell
from kikiwake._cli import options, output
from kikiwake._cli.flags import with_flags
from kikiwake._cli.word_list import open_index
from kikiwake._sound.options import SearchOptions

if TYPE_CHECKING:
    from kikiwake._sound.lists.entries import Query


@with_flags()
def search(
    *,
    queries: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY...",
            help="Words in kana, kanji, English or romaji. Give - to read standard input.",
        ),
    ] = None,
    query_file: Annotated[
        Path | None, Option("Read the queries from a file.", flag="--queries")
    ] = None,
    job: SearchOptions,
    every_hit: Annotated[
        bool, Option("Give every hit within --min-similarity or --max-distance.", flag="--all")
    ] = False,
    builtin: options.ListName = None,
    words: options.Words = None,
    query_column: options.QueryColumn = None,
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: options.Out = None,
) -> None:
    """Find words that sound like each query.

    \b
    Example: kikiwake search 足音 --list common
    """
    from kikiwake._base.files import STANDARD_INPUT
    from kikiwake._cli import search_view
    from kikiwake._sound.index import lexicon_of
    from kikiwake._sound.lists.entries import Query
    from kikiwake._sound.search import Search

    if every_hit and not job.has_threshold:
        raise InputError("With --all, give --min-similarity or --max-distance too.")
    if every_hit:
        job = replace(job, k=None)
    options.protect([words, query_file], out)
    form = output.choose_form(out, json=as_json, csv=as_csv)
    # Mistakes are reported before the slower work of opening a list.
    table = TableOptions() if words else file_options
    typed = [Query(text) for text in queries or [] if text != STANDARD_INPUT]
    from_files = _read_queries(queries or [], query_file, query_column, table)
    searcher = Search(lexicon_of(open_index(builtin, words, file_options)), job)
    for query in typed:
        searcher.read(query)  # A bad argument is an error. A bad row does not stop the others.
    results = searcher.many(typed + from_files)
    search_view.write(results, form, out)
    if results.failures:
        tell(results.failures)
        raise typer.Exit(options.GATE_FAILED)


def _read_queries(
    typed: list[str], file: Path | None, column: str | None, table: TableOptions
) -> list["Query"]:
    """The queries of the file and of standard input."""
    from kikiwake._base.files import STANDARD_INPUT

    if not typed and not file and sys.stdin.isatty():
        raise InputError("Give a query, as in: kikiwake search 足音")
    sources: list[Path | str] = [file] if file else []
    if STANDARD_INPUT in typed or not (typed or file):
        sources.append(STANDARD_INPUT)
    if not sources:
        return []
    from kikiwake._sound.lists.query_file import read_queries

    return [query for source in sources for query in read_queries(source, column, table)]
