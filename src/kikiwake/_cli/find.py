"""`kikiwake find`"""

import dataclasses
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
from kikiwake._sound.find.options import REPLACE_CONFIDENCE, FindOptions


@with_flags(
    omit=["frequency_column"],
    helps={
        "encoding": "The glossary's encoding, if detection is wrong.",
        "min_confidence": "Raise it for fewer and surer matches. "
        f"With --replace, the default is {REPLACE_CONFIDENCE}.",
    },
)
def find(
    *,
    context: typer.Context,
    text: Annotated[
        Path | None,
        typer.Argument(metavar="TEXT", help="A text, SRT or WebVTT file, or - for standard input."),
    ] = None,
    words: Annotated[Path | None, Option("The glossary: a word list or a saved index.")] = None,
    builtin: options.OtherList = None,
    job: FindOptions,
    replace: Annotated[bool, Option("Write a mended copy, such as talk.mended.srt.")] = False,
    text_encoding: Annotated[
        str | None, Option("The text's encoding, if detection is wrong.")
    ] = None,
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: Annotated[
        Path | None,
        Option("Write the matches to a .csv or .json file. With --replace, write the copy here."),
    ] = None,
) -> None:
    """Find a glossary's terms where a transcript got them wrong.

    It lists each place that sounds like a term but is written otherwise.

    \b
    Example: kikiwake find talk.srt --words glossary.csv
    """
    from kikiwake._cli import find_files, find_view

    if not (words or builtin):
        raise InputError("Give a glossary, as in: kikiwake find talk.srt --words glossary.csv")
    if out and out.suffix.lower() in (".srt", ".vtt") and not replace:
        raise InputError(f"To write a mended copy to {out}, give --replace too.")
    form = output.choose_form(None if replace else out, json=as_json, csv=as_csv)
    if replace and not is_given(context, "min_confidence"):
        job = dataclasses.replace(job, min_confidence=REPLACE_CONFIDENCE)
    # Mistakes are reported before the slower work of opening a list.
    source = find_files.read_source(text, text_encoding)
    if replace and out is None:
        out = find_files.name_for_copy(source)
    if replace and out is None and form != "table":
        raise InputError(f"Standard output cannot hold both the copy and --{form}. Give --out.")
    options.require_writable(out)
    find_files.protect_inputs(source, words, out)
    index = open_index(builtin, words, file_options)
    job_of = vars(job)
    matches = (
        index.mend(source.text, **job_of).changes if replace else index.find(source.text, **job_of)
    )
    count = f"with a confidence of {job.min_confidence} or more: {len(matches):,}."
    if not replace:
        find_view.write(source.text, matches, form, out)
        tell(f"Matches {count} Wrote them to {out}." if out else f"Matches {count}")
    elif out:
        find_files.write_copy(source, matches, out)
        with options.apart_from(out):
            find_view.write(source.text, matches, form, None)
        tell(f"Changes {count} Wrote the mended copy to {out}.")
    else:
        find_files.print_copy(source, matches)
        find_view.tell_changes(source.text, matches)
        tell(f"Changes {count}")
