"""`kikiwake find`"""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from kikiwake._base.errors import InputError, first_few
from kikiwake._base.files import STANDARD_INPUT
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
        f"With --replace or --review, the default is {REPLACE_CONFIDENCE}.",
    },
)
def find(
    *,
    context: typer.Context,
    texts: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="TEXT...", help="Transcripts, a folder of them, or - for standard input."
        ),
    ] = None,
    words: Annotated[Path | None, Option("The glossary: a word list or a saved index.")] = None,
    builtin: options.OtherList = None,
    job: FindOptions,
    replace: Annotated[bool, Option("Write a mended copy, such as talk.mended.srt.")] = False,
    review: Annotated[
        Path | None,
        Option("A .csv file of your decisions. They are obeyed, and new changes are added to it."),
    ] = None,
    text_encoding: Annotated[
        str | None, Option("The text's encoding, if detection is wrong.")
    ] = None,
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
    as_csv: options.CsvFlag = False,
    out: Annotated[
        Path | None,
        Option(
            "Write the matches to a .csv or .json file. With --replace, write the copy here, "
            "or the copies in this folder."
        ),
    ] = None,
) -> None:
    """Find a glossary's terms where a transcript got them wrong.

    It lists each place that sounds like a term but is written otherwise.

    \b
    Example: kikiwake find talk.srt --words glossary.csv
    Example: kikiwake find episodes --words glossary.csv --review review.csv --replace
    """
    from kikiwake._cli import find_copies, find_files, find_review, find_run

    if not (words or builtin):
        raise InputError("Give a glossary, as in: kikiwake find talk.srt --words glossary.csv")
    if out and out.suffix.lower() in (".srt", ".vtt") and not replace:
        raise InputError(f"To write a mended copy to {out}, give --replace too.")
    form = output.choose_form(None if replace else out, json=as_json, csv=as_csv)
    if (replace or review) and not is_given(context, "min_confidence"):
        job = dataclasses.replace(job, min_confidence=REPLACE_CONFIDENCE)
    # Mistakes are reported before the slower work of opening a list.
    given = texts or []
    several, source = [], None
    if len(given) > 1 or any(path.is_dir() for path in given):
        several = find_files.transcripts_in(given, words, review)
    else:
        path = given[0] if given and str(given[0]) != STANDARD_INPUT else None
        source = find_files.read_source(path, text_encoding)
    paths = [source.path] if source else several
    copies = find_copies.plan_copies(paths, out, bool(several)) if replace else {}
    if None in copies.values() and form != "table":
        raise InputError(f"Standard output cannot hold both the copy and --{form}. Give --out.")
    if not (replace and several):
        options.require_writable(next(iter(copies.values()), out))
    find_copies.protect_inputs(paths, words, [*(copies.values() if replace else [out]), review])
    if review:
        find_review.open_review(review)

    run = find_run.FindRun(open_index(builtin, words, file_options), job, review, copies, out)
    if source:
        run.take(source)
    failed = run.take_each(several, text_encoding) if several else []
    if run.listed:
        run.report(form, bool(several))
    if failed:
        tell(f"error: {len(failed):,} of {len(several):,} files failed: {first_few(failed)}.")
        raise typer.Exit(options.GATE_FAILED)
