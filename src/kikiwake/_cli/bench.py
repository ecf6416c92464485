"""`kikiwake bench`"""

import enum
from pathlib import Path
from typing import Annotated

import typer

from kikiwake._cli.options import GATE_FAILED, JsonFlag, user_output_to_stderr
from kikiwake._terminal import show, show_json


class Protocol(enum.StrEnum):
    FULL = "full"
    CANDIDATES = "candidates"


def bench(
    rankers: Annotated[
        list[str] | None,
        typer.Option(
            "--ranker",
            metavar="NAME",
            help="sound, kanasim, vowel-consonant, phoneme, mora, or module:function. "
            "Repeatable; the first five run by default.",
        ),
    ] = None,
    protocol: Annotated[
        Protocol, typer.Option(help="Rank every word, or 100 candidates that hold the answers.")
    ] = Protocol.FULL,
    dataset: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own dataset, in the same JSON form.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Use only the first queries.")] = None,
    topn: Annotated[int, typer.Option(min=1, help="The k of Recall@k and nDCG@k.")] = 10,
    cross_validate: Annotated[
        bool, typer.Option("--cross-validate", help="Refit sound and measure it out of fold.")
    ] = False,
    misses: Annotated[
        bool, typer.Option("--misses", help="Show where the missed answers ranked.")
    ] = False,
    save: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A folder for run files; for one ranker, a .jsonl file."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure rankers on the soramimi benchmark."""
    from kikiwake._benchmark.leaderboard import run_leaderboard
    from kikiwake._cli import bench_view

    with user_output_to_stderr():
        board = run_leaderboard(
            rankers or [],
            path=dataset,
            protocol=protocol.value,
            limit=limit,
            topn=topn,
            cross_validate=cross_validate,
            save=save,
        )
    summary = bench_view.summarise(board, with_misses=misses)
    if as_json:
        show_json(summary)
    else:
        show(*bench_view.render(summary))
    if any(standing.run.failures for standing in board.standings):
        raise typer.Exit(GATE_FAILED)
