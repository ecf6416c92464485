"""`kikiwake optimize`"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kikiwake._base.errors import InputError
from kikiwake._base.options import Option
from kikiwake._base.terminal import plain, show, show_json
from kikiwake._cli import llm_options as llm
from kikiwake._cli import options
from kikiwake._cli.audit import AnswerFormat
from kikiwake._cli.flags import with_flags
from kikiwake._cli.gains import gain_as_json, gains_table
from kikiwake._measure.runs.data_options import DataOptions


@with_flags()
def optimize(
    *,
    model: Annotated[str, Option("The model that answers.")],
    out: Annotated[Path, Option("The .json file for the new prompt.")],
    data: Annotated[
        Path | None,
        typer.Argument(help="The program's examples, or a dataset; by default the benchmark."),
    ] = None,
    program: Annotated[
        str | None, Option("Your DSPy module; by default the LLM reranker.", "MODULE:NAME")
    ] = None,
    metric_name: Annotated[
        str | None,
        Option("A metric, named as in eval. The reranker's default is recall@10.", flag="--metric"),
    ] = None,
    optimizer: Annotated[
        str,
        Option(
            "The optimiser: bootstrap, mipro, gepa, or MODULE:FUNCTION to make your own from "
            "(metric, lm). With auto, an audit of the metric chooses it."
        ),
    ] = "auto",
    size: Annotated[
        Literal["light", "medium", "heavy"], Option("How long MIPROv2 or GEPA searches.")
    ] = "light",
    proposer: Annotated[
        str | None,
        Option("The model that writes new instructions. By default it is --model.", "MODEL"),
    ] = None,
    max_tokens: Annotated[
        int | None, Option("The most tokens in a reply of the model or the proposer.", least=1)
    ] = None,
    proposer_max_tokens: Annotated[
        int | None, Option("Another limit for the proposer's replies.", least=1)
    ] = None,
    strict: Annotated[bool, Option("Stop unless the metric passes its audit.")] = False,
    save: Annotated[
        Path | None, Option("Save the test examples, their runs and a log here.", "FOLDER")
    ] = None,
    seed: options.Seed = 0,
    threads: options.Threads = 8,
    inputs: options.Inputs = None,
    gold: options.Gold = None,
    pred: options.Pred = None,
    answer_format: AnswerFormat = None,
    reranker: llm.RerankerOptions,
    topn: Annotated[int, Option("Reranker: how many words to ask for.", least=1)] = 10,
    limit: Annotated[int | None, Option("Use only the first N examples.", least=1)] = None,
    calls: llm.LlmOptions,
    judge_options: llm.JudgeOptions,
    table: DataOptions,
    as_json: options.JsonFlag = False,
) -> None:
    """Improve the prompt of your DSPy module or of the LLM reranker.

    The gain is measured on examples that the search never saw.

    \b
    Example: kikiwake optimize --model gpt-4o-mini --max-cost 2 --out prompt.json
    """
    from kikiwake._measure.optimize.extra import require_dspy

    require_dspy()
    options.protect([data], out)

    from kikiwake._base.user_code import import_callable, import_program
    from kikiwake._cli.metric_names import find_metrics
    from kikiwake._measure.runs.file_task import FileTask
    from kikiwake._tasks.rankers.llm.functions import rank_by_llm
    from kikiwake._tasks.tuning import prompts
    from kikiwake._tasks.tuning.reranker_prompt import GOLD, PRED

    reranking = llm.given(**vars(reranker))
    judge = judge_options.settings() | calls.settings()
    judge.pop("reasoning_effort", None)  # It is for the model that answers.
    with options.user_output_to_stderr():
        module: Any
        devset: Any
        if not program:
            metrics = find_metrics([metric_name or f"recall@{topn}"], GOLD, PRED, judge)
            module, devset, reranking = rank_by_llm, data, reranking | {"topn": topn}
        elif not data or not metric_name or reranking:
            raise InputError("--program needs DATA and --metric, and takes no reranker option.")
        else:
            metrics = find_metrics([metric_name], gold, pred, judge)
            module = import_program(program)
            task = FileTask.read(data, metrics, module, inputs, None, table)
            devset = task.examples
        result = prompts.optimize(
            module,
            devset,
            next(iter(metrics.values())),
            model=model,
            out=out,
            optimizer=import_callable(optimizer) if ":" in optimizer else optimizer,
            size=size,
            proposer=proposer,
            max_tokens=max_tokens,
            proposer_max_tokens=proposer_max_tokens,
            strict=strict,
            max_cost=calls.max_cost,
            cache=not calls.no_cache,
            save_to=save,
            limit=limit,
            seed=seed,
            num_threads=threads,
            inputs=inputs,
            gold=gold,
            pred=pred,
            answer_format=answer_format,
            **calls.settings(),
            **reranking,
        )
    summary = {
        "out": str(out),
        "optimizer": result.optimizer,
        "sizes": result.sizes,
        **gain_as_json(result.test),
        "validation": gain_as_json(result.validation),
        "kept_start": result.kept_start,
        "shortfall": {run.name: run.shortfall for run in result.runs if run.shortfall},
        "optimizer_errors": len(result.errors),
        "no_score": result.no_score,
        "usage": llm.usage_summary(result.usage),
        "audit": result.audit.to_dict(),
    }
    if as_json:
        show_json(summary)
    else:
        use = f"program.load({str(out)!r})" if program else f"--prompt {out}"
        _show(summary, [f"LLM: {result.usage}", f"Saved. Use it with {use}"])
    if summary["shortfall"]:
        raise typer.Exit(options.GATE_FAILED)


def _show(summary: dict[str, Any], closing: list[str]) -> None:
    title = "{}: {train:,} training, {validation:,} validation and {test:,} test examples"
    notes = [f"{name}: {shortfall}" for name, shortfall in summary["shortfall"].items()]
    if summary["kept_start"]:
        notes.append("The search did worse on validation, so the starting prompt was saved.")
    gains = [
        summary | {"metric": f"{summary['metric']}, test"},
        summary["validation"] | {"metric": "validation, seen by the search"},
    ]
    show(
        plain(title.format(summary["optimizer"], **summary["sizes"]), "bold"),
        gains_table(gains, "before", "after"),
        *map(plain, notes + summary["no_score"] + closing),
    )
