"""`kikiwake tune`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from kikiwake._base.options import Option
from kikiwake._base.tables.options import TableOptions, WordFileOptions
from kikiwake._base.terminal import plain, show, show_json
from kikiwake._cli import options
from kikiwake._cli.flags import with_flags
from kikiwake._cli.gains import gain_as_json, gains_table
from kikiwake._cli.word_list import open_index


@with_flags()
def tune(
    *,
    dataset: Annotated[
        Path, typer.Argument(help="A dataset file, or a table of queries and their answers.")
    ],
    out: Annotated[Path, Option("The profile to write.")],
    words: options.Words = None,
    builtin: options.OtherList = None,
    profile: Annotated[str, Option("The profile to start from, and to compare with.")] = "parody",
    topn: Annotated[int, Option("The k of Recall@k and nDCG@k.", least=1)] = 10,
    query_column: options.QueryColumn = None,
    answer_column: Annotated[str | None, Option("The column of their answers.")] = None,
    table: TableOptions,  # These flags are for the dataset, so the word list gets only the rest.
    file_options: WordFileOptions,
    as_json: options.JsonFlag = False,
) -> None:
    """Fit a profile to your own pairs of a query and its answer.

    A profile sets what counts as alike. Give the new one to other commands as --profile.

    \b
    Example: kikiwake tune pairs.csv --words words.csv --out mine.json
    """
    from kikiwake._tasks.tuning import profiles

    options.protect([dataset, words], out)
    index = None
    if words or builtin or file_options.frequency_column:
        index = open_index(builtin, words, file_options)
    result = profiles.tune(
        dataset,
        index,
        profile=profile,
        topn=topn,
        query_column=query_column,
        answer_column=answer_column,
        **vars(table),
    )
    result.profile.save(out)
    summary = {
        "profile": str(out),
        "queries": result.queries,
        "words": result.words,
        "folds": result.folds,
        "seeds": result.seeds,
        "start": result.start,
        "start_in_sample": result.start_in_sample,
        "kept_start": result.kept_start,
        **gain_as_json(result.gains[0]),
        "metrics": list(map(gain_as_json, result.gains)),
        "shipped": result.shipped,
    }
    with options.apart_from(out):
        if as_json:
            show_json(summary)
        else:
            _show(summary)


def _show(summary: dict[str, Any]) -> None:
    start, seeds = summary["start"], summary["seeds"]
    title = (
        f"{summary['queries']:,} queries, {summary['words']:,} words. Tuned figures are out of "
        f"fold: {summary['folds']} folds grouped by query{f', {seeds} seeds' * (seeds > 1)}."
    )
    notes = []
    if summary["start_in_sample"]:
        notes.append(f"{start} is in-sample: it was fitted on these pairs.")
    if summary["kept_start"]:
        notes.append(f"The fit lost to {start} out of fold.")
    elif summary["within_noise"]:
        notes.append(f"The gain in {summary['metric']} is within noise: {start} may do as well.")
    notes += [
        f"The {name} profile reaches {recall:.3f} as it is. Try tuning from --profile {name}."
        for name, recall in summary["shipped"].items()
        if recall > max(summary["before"], summary["after"])
    ]
    saved = (
        f"Saved {start} unchanged" if summary["kept_start"] else "Fitted on all the pairs and saved"
    )
    notes.append(f"{saved}. Use it with --profile {summary['profile']}")
    show(plain(title, "bold"), gains_table(summary["metrics"], start, "tuned"), *map(plain, notes))
