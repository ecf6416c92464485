"""`kikiwake parody`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.options import Option
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.terminal import tell
from kikiwake._cli import options, output
from kikiwake._cli.flags import is_given, with_flags
from kikiwake._cli.word_list import open_index
from kikiwake._sound.parody.options import ParodyOptions

_ALTERNATIVES_ON_SCREEN = 2


@with_flags(
    helps={
        "lock": "A word that must be used, as in 兎=宇佐美.",
        "alternatives": "How many other words to offer for each one. On screen, the default is 2.",
    }
)
def parody(
    *,
    context: typer.Context,
    lyrics: Annotated[
        Path | None,
        typer.Argument(metavar="LYRICS", help="Text, LRC, SRT or WebVTT, or - for standard input."),
    ] = None,
    typed: Annotated[
        list[str] | None, Option("A line of lyrics, in place of a file.", "TEXT", flag="--line")
    ] = None,
    words: options.Words = None,
    builtin: options.ListName = None,
    job: ParodyOptions,
    lyrics_encoding: Annotated[
        str | None, Option("The lyrics' encoding, if detection is wrong.")
    ] = None,
    file_options: WordFileOptions,
    as_text: Annotated[
        bool, Option("Print the parody alone, with any times.", flag="--text")
    ] = False,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: Annotated[
        Path | None,
        Option("Write a .txt, .csv or .json file, or one in the format of timed lyrics."),
    ] = None,
) -> None:
    """Rewrite lyrics as words from a list that sound like them.

    \b
    Example: kikiwake parody song.txt --list common --exclude-same
    """
    from kikiwake._cli import parody_view

    options.protect([lyrics, words], out)
    form = output.choose_form(out, json=as_json, csv=as_csv, text=as_text, timed=False)
    if form == "table" and not is_given(context, "alternatives"):
        job = replace(job, alternatives=_ALTERNATIVES_ON_SCREEN)
    # Mistakes are reported before the slower work of opening a list.
    text = _read_lyrics(lyrics, typed or [], lyrics_encoding)
    if out and form == "timed":
        _require_its_format(text, out)
    index = open_index(builtin, words, file_options)
    parody_view.write(index.parody(text, **vars(job)), form, out)


def _require_its_format(lyrics: str, out: Path) -> None:
    from kikiwake._sound.parody.timed import SUFFIXES, read_lines

    name = read_lines(lyrics)[0]
    if out.suffix.lower() not in SUFFIXES[name]:
        raise InputError(f"The lyrics are {name}, so end {out} with {SUFFIXES[name][0]}.")


def _read_lyrics(path: Path | None, typed: list[str], encoding: str | None) -> str:
    from kikiwake._base.files import STANDARD_INPUT, decode, read_bytes

    if typed and path:
        raise InputError("Give either a file of lyrics or --line, not both.")
    if typed:
        text = "\n".join(typed)
    elif path is None and sys.stdin.isatty():
        raise InputError("Give the lyrics, as in: kikiwake parody song.txt --words stations.csv")
    else:
        source = str(path or STANDARD_INPUT)
        try:
            data = read_bytes(source)
        except InputError as error:
            raise InputError(f"{error} To type the lyrics themselves, use --line.") from None
        name = "standard input" if source == STANDARD_INPUT else source
        text, taken, _ = decode(data, name, encoding)
        tell(f"Read {name} as lyrics in {taken}: {len(text.splitlines()):,} lines.")
    if not text.strip():
        raise InputError("The lyrics are empty.")
    return text
