"""`kikiwake bench`"""

import enum
from pathlib import Path
from typing import Annotated

import typer

from kikiwake._base.terminal import show, show_json
from kikiwake._cli import llm_options as llm
from kikiwake._cli import report
from kikiwake._cli.flags import with_flags
from kikiwake._cli.options import GATE_FAILED, JsonFlag, user_output_to_stderr


class Protocol(enum.StrEnum):
    FULL = "full"
    CANDIDATES = "candidates"


@with_flags()
def bench(
    *,
    rankers: Annotated[
        list[str] | None,
        typer.Option(
            "--ranker",
            metavar="NAME",
            help="sound, kanasim, vowel-consonant, phoneme, mora, llm:MODEL or module:function. "
            "Repeatable; the first five run by default.",
        ),
    ] = None,
    protocol: Annotated[
        Protocol, typer.Option(help="Rank every word, or 100 candidates that hold the answers.")
    ] = Protocol.FULL,
    dataset: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own dataset: a JSON file of queries and words."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use only the first N queries.")
    ] = None,
    topn: Annotated[
        int, typer.Option(min=1, metavar="N", help="The k of Recall@k and nDCG@k.")
    ] = 10,
    cross_validate: Annotated[
        bool,
        typer.Option(
            "--cross-validate",
            help="Measure the sound ranker only on queries that it was not fitted on.",
        ),
    ] = False,
    misses: Annotated[
        bool, typer.Option("--misses", help="Show where the missed answers ranked.")
    ] = False,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Save the runs in this folder. For one ranker, it may be a .jsonl file.",
        ),
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sound ranker's profile, or its file.")
    ] = None,
    calls: llm.LlmOptions,
    temperature: Annotated[
        float | None,
        typer.Option(metavar="NUMBER", help="LLM: the sampling temperature, 0 by default."),
    ] = None,
    dry_run: llm.DryRun = False,
    reranker: llm.RerankerOptions,
    shuffles: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Reranker: ask with the words in N orders, and merge the answers.",
        ),
    ] = None,
    thoughts: Annotated[
        bool,
        typer.Option(
            "--include-thoughts",
            help="Reranker: have the model write its thoughts before its ranking.",
        ),
    ] = False,
    batch_size: Annotated[
        int, typer.Option(min=1, metavar="N", help="Reranker: how many calls run at once.")
    ] = 10,
    rerank_interval: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="Reranker: pause between batches.")
    ] = 0,
    report_path: report.Report = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure rankers on the soramimi benchmark.

    Each of its phrases must find the names that replaced it in a parody song. The options marked
    LLM or Reranker apply to a ranker named llm:MODEL.

    \b
    Example: kikiwake bench --ranker sound --ranker mora
    """
    from kikiwake._cli import bench_view
    from kikiwake._tasks.benchmark.leaderboard import Benchmark

    report.check_report_path(report_path)
    benchmark = Benchmark(dataset, protocol.value, limit, topn)
    options = llm.given(
        topn=topn,
        **calls.settings(),
        **vars(reranker),
        temperature=temperature,
        shuffles=shuffles,
        include_thoughts=thoughts or None,
        batch_size=batch_size,
        rerank_interval=rerank_interval,
    )
    with calls.spending():
        if dry_run:
            llm.show_estimates(benchmark.estimate(rankers or [], options), as_json)
            return
        with user_output_to_stderr():
            options |= llm.given(profile=profile)
            board = benchmark.run(rankers or [], options, cross_validate, save)
    summary = bench_view.summarise(board, with_misses=misses)
    if as_json:
        show_json(summary)
    else:
        show(*bench_view.render(summary))
    runs = [result.run for result in board.results]
    # The first run is the report's baseline, so its gaps are to the leader, as in the table.
    runs.sort(key=lambda run: -(run.scores[run.metric_names[0]] or 0))
    report.write(report_path, runs=runs, title=f"Sound-alike search: {Path(board.dataset).name}")
    if any(run.failures for run in runs):
        raise typer.Exit(GATE_FAILED)
