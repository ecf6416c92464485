"""`kikiwake search`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kikiwake._base.errors import InputError, UnreadableError, first_few
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.terminal import tell
from kikiwake._cli import options, output
from kikiwake._cli.word_list import open_index

if TYPE_CHECKING:
    from kikiwake._cli.search_view import Result


def search(
    queries: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY...",
            help="Words in kana, kanji, English or romaji. Give - to read standard input.",
        ),
    ] = None,
    query_file: Annotated[
        Path | None, typer.Option("--queries", metavar="FILE", help="Read the queries from a file.")
    ] = None,
    k: Annotated[
        int,
        typer.Option("-k", min=1, metavar="N", help="How many hits to give for each query."),
    ] = 10,
    every_hit: Annotated[
        bool,
        typer.Option("--all", help="Give every hit within --min-similarity or --max-distance."),
    ] = False,
    builtin: options.ListName = None,
    words: options.Words = None,
    where: options.Where = None,
    profile: options.ProfileName = "parody",
    match: Annotated[
        Literal["whole", "start", "end", "inside"],
        typer.Option(
            case_sensitive=False, help="Which part of each word to compare with the query."
        ),
    ] = "whole",
    min_similarity: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="NUMBER", help="Drop hits that are less alike than this."
        ),
    ] = None,
    max_distance: Annotated[
        float | None,
        typer.Option(min=0, metavar="NUMBER", help="Drop hits that are further than this."),
    ] = None,
    familiarity: options.Familiarity = None,
    exclude_same: Annotated[
        bool, typer.Option("--exclude-same", help="Drop words that sound just as the query does.")
    ] = False,
    unique: Annotated[
        str | None,
        typer.Option(
            metavar="WHAT",
            help="Keep only the best hit for each 'word', 'reading' or value of this column.",
        ),
    ] = None,
    query_column: options.QueryColumn = None,
    word_column: options.WordColumn = None,
    reading_column: options.ReadingColumn = None,
    frequency_column: options.FrequencyColumn = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_line: options.HeaderLine = None,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: options.Out = None,
) -> None:
    """Find words that sound like each query.

    \b
    Example: kikiwake search 足音 --list common
    """
    from kikiwake._cli import search_view
    from kikiwake._sound.phonetics.profile import load_profile

    if every_hit and min_similarity is None and max_distance is None:
        raise InputError("With --all, give --min-similarity or --max-distance too.")
    options.protect([words, query_file], out)
    form = output.choose_form(out, json=as_json, csv=as_csv)
    # Mistakes are reported before the slower work of opening a list.
    how = TableOptions() if words else TableOptions(encoding, sheet, header_line)
    results = _read_queries(queries or [], query_file, query_column, how)
    costs = load_profile(profile)

    from kikiwake._sound.lists.filters import parse_where

    conditions = parse_where(where or [])
    index = open_index(
        builtin,
        words,
        word_column=word_column,
        reading_column=reading_column,
        frequency_column=frequency_column,
        encoding=encoding,
        sheet=sheet,
        header_line=header_line,
    )
    readable = [result for result in results if not result.error]
    found = index.search_many(
        [result.reading for result in readable],
        None if every_hit else k,
        costs,
        where=conditions,
        match=match,
        max_distance=max_distance,
        min_similarity=min_similarity,
        familiarity=familiarity,
        exclude_same=exclude_same,
        unique=unique,
    )
    for result, hits in zip(readable, found, strict=True):
        result.hits.extend(hits)
    search_view.write(results, form, out)
    if errors := [result.error for result in results if result.error]:
        tell(f"{len(errors):,} of {len(results):,} queries failed. {first_few(errors)}")
        raise typer.Exit(options.GATE_FAILED)


def _read_queries(
    typed: list[str],
    file: Path | None,
    column: str | None,
    how: TableOptions,
) -> list["Result"]:
    """A bad query among the arguments is an error. In a file it does not stop the others."""
    from kikiwake._base.files import STANDARD_INPUT
    from kikiwake._cli.search_view import Result
    from kikiwake._sound.phonetics.reading import read

    results = [Result(query, read(query), []) for query in typed if query != STANDARD_INPUT]
    if not typed and not file and sys.stdin.isatty():
        raise InputError("Give a query, as in: kikiwake search 足音")
    sources: list[Path | str] = [file] if file else []
    if STANDARD_INPUT in typed or not (typed or file):
        sources.append(STANDARD_INPUT)
    for source in sources:
        from kikiwake._sound.lists.query_file import read_queries

        for text, reading, place in read_queries(source, column, how):
            try:
                results.append(Result(text, read(reading or text), []))
            except UnreadableError as error:
                results.append(Result(text, "", [], f"{place.capitalize()}: {error}"))
    return results
