"""`kikiwake bench`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kikiwake._base.options import Option
from kikiwake._base.terminal import show, show_json
from kikiwake._cli import llm_options as llm
from kikiwake._cli import report
from kikiwake._cli.flags import with_flags
from kikiwake._cli.options import GATE_FAILED, JsonFlag, user_output_to_stderr


@with_flags()
def bench(
    *,
    rankers: Annotated[
        list[str] | None,
        Option(
            "sound, kanasim, vowel-consonant, phoneme, mora, llm:MODEL or module:function. "
            "The first five run by default.",
            flag="--ranker",
        ),
    ] = None,
    protocol: Annotated[
        Literal["full", "candidates"],
        Option("Rank every word, or 100 candidates that hold the answers."),
    ] = "full",
    dataset: Annotated[
        Path | None, Option("Your own dataset: a JSON file of queries and words.")
    ] = None,
    limit: Annotated[int | None, Option("Use only the first N queries.", least=1)] = None,
    topn: Annotated[int, Option("The k of Recall@k and nDCG@k.", least=1)] = 10,
    cross_validate: Annotated[
        bool, Option("Fit the sound ranker anew, and measure it out of fold. This is slower.")
    ] = False,
    misses: Annotated[bool, Option("Show where the missed answers ranked.")] = False,
    save: Annotated[
        Path | None,
        Option("Save the runs in this folder. For one ranker, it may be a .jsonl file.", "PATH"),
    ] = None,
    profile: Annotated[str | None, Option("The sound ranker's profile, or its file.")] = None,
    calls: llm.LlmOptions,
    temperature: Annotated[
        float | None, Option("LLM: the sampling temperature, 0 by default.")
    ] = None,
    dry_run: llm.DryRun = False,
    reranker: llm.RerankerOptions,
    shuffles: Annotated[
        int | None,
        Option("Reranker: ask with the words in N orders, and merge the answers.", least=1),
    ] = None,
    thoughts: Annotated[
        bool,
        Option(
            "Reranker: have the model write its thoughts before its ranking.",
            flag="--include-thoughts",
        ),
    ] = False,
    batch_size: Annotated[int, Option("Reranker: how many calls run at once.", least=1)] = 10,
    rerank_interval: Annotated[
        float, Option("Reranker: pause between batches.", "SECONDS", least=0)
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
    benchmark = Benchmark(dataset, protocol, limit, topn)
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
    runs = board.standings
    report.write(report_path, runs=runs, title=f"Sound-alike search: {Path(board.dataset).name}")
    if any(run.failures for run in runs):
        raise typer.Exit(GATE_FAILED)
