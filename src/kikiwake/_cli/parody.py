"""`kikiwake parody`"""

import re
import sys
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._base.errors import InputError, quote
from kikiwake._base.terminal import tell
from kikiwake._cli import options, output
from kikiwake._cli.word_list import open_index

if TYPE_CHECKING:
    from kikiwake._sound.parody.locks import Lock

_LOCK = re.compile(r"(?:(?P<line>\d{1,9})[:：])?(?:(?P<text>[^=＝]+)[=＝])?(?P<word>.+)", re.DOTALL)
_ALTERNATIVES_IN_FILES, _ALTERNATIVES_ON_SCREEN = 5, 2


def parody(
    lyrics: Annotated[
        Path | None, typer.Argument(metavar="LYRICS", help="A text file, or - for standard input.")
    ] = None,
    typed: Annotated[
        list[str] | None,
        typer.Option(
            "--line", metavar="TEXT", help="A line of lyrics, in place of a file. Repeatable."
        ),
    ] = None,
    words: options.Words = None,
    builtin: options.ListName = None,
    where: options.Where = None,
    profile: options.ProfileName = "parody",
    familiarity: options.Familiarity = None,
    word_cost: Annotated[
        float,
        typer.Option(
            min=0, metavar="NUMBER", help="The cost of each word. Raise it for fewer, longer words."
        ),
    ] = 1.5,
    cut_cost: Annotated[
        float,
        typer.Option(
            min=0,
            metavar="NUMBER",
            help="The cost of starting a word inside a phrase of the lyrics.",
        ),
    ] = 0.5,
    min_similarity: Annotated[
        float,
        typer.Option(
            min=0,
            max=1,
            metavar="NUMBER",
            help="Leave lyrics as written where no word is this alike.",
        ),
    ] = 0.4,
    keep_length: Annotated[
        bool, typer.Option("--keep-length", help="Keep the number of morae, for the melody.")
    ] = False,
    reuse: Annotated[bool, typer.Option("--reuse", help="Let a word come more than once.")] = False,
    exclude_same: Annotated[
        bool, typer.Option("--exclude-same", help="Avoid the words that the lyrics already have.")
    ] = False,
    lock: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[LINE:][STRETCH=]WORD",
            help="A word that must be used, as in 兎=宇佐美. Repeatable.",
        ),
    ] = None,
    ban: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="A word to avoid. Repeatable.")
    ] = None,
    weights: Annotated[
        list[str] | None,
        typer.Option(metavar="LINE:2,1,…", help="How much each mora of a line counts. Repeatable."),
    ] = None,
    alternatives: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="How many other words to offer for each one."),
    ] = None,
    versions: Annotated[
        int, typer.Option(min=1, metavar="N", help="Give the N best versions of each line.")
    ] = 1,
    word_column: options.WordColumn = None,
    reading_column: options.ReadingColumn = None,
    frequency_column: options.FrequencyColumn = None,
    encoding: options.Encoding = None,
    lyrics_encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The lyrics' encoding, if detection is wrong."),
    ] = None,
    sheet: options.Sheet = None,
    header_line: options.HeaderLine = None,
    as_text: Annotated[bool, typer.Option("--text", help="Print the parody alone.")] = False,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .txt, .csv or .json file.")
    ] = None,
) -> None:
    """Rewrite lyrics as words from a list that sound like them.

    \b
    Example: kikiwake parody song.txt --list common --exclude-same
    """
    from kikiwake._cli import parody_view
    from kikiwake._sound.lists.filters import parse_where
    from kikiwake._sound.phonetics.profile import load_profile

    options.protect([lyrics, words], out)
    form = output.choose_form(out, json=as_json, csv=as_csv, text=as_text)
    if alternatives is None:
        alternatives = _ALTERNATIVES_ON_SCREEN if form == "table" else _ALTERNATIVES_IN_FILES
    # Mistakes are reported before the slower work of opening a list.
    text = _read_lyrics(lyrics, typed or [], lyrics_encoding)
    costs, conditions = load_profile(profile), parse_where(where or [])
    locks, mora_weights = (
        list(map(_parse_lock, lock or [])),
        dict(map(_parse_weights, weights or [])),
    )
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
    song = index.parody(
        text,
        costs,
        where=conditions,
        familiarity=familiarity,
        word_cost=word_cost,
        cut_cost=cut_cost,
        min_similarity=min_similarity,
        keep_length=keep_length,
        reuse=reuse,
        exclude_same=exclude_same,
        lock=locks,
        ban=ban or [],
        weights=mora_weights,
        alternatives=alternatives,
        versions=versions,
    )
    parody_view.write(song, form, out)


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


def _parse_lock(typed: str) -> "Lock":
    from kikiwake._sound.parody.locks import Lock

    match = _LOCK.fullmatch(typed.strip())
    if match is None or match["word"].endswith(tuple("=＝:：")):
        raise InputError(f"--lock {quote(typed)} has no word. Write it as in: --lock 1:兎=宇佐美")
    line = int(match["line"]) if match["line"] else None
    return Lock(match["word"].strip(), match["text"], line=line)


def _parse_weights(typed: str) -> tuple[int, list[float]]:
    line, _, weights = unicodedata.normalize("NFKC", typed).partition(":")
    try:
        return int(line), [float(weight) for weight in weights.replace(",", " ").split()]
    except ValueError:
        raise InputError(
            f"Cannot read --weights {quote(typed)}. Give a line's number and a weight for each "
            "of its morae, as in: --weights 1:2,2,1,1,1"
        ) from None
