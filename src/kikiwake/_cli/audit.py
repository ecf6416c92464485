"""`kikiwake audit`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kikiwake._base.options import Option
from kikiwake._base.terminal import plain, show, show_json
from kikiwake._cli import llm_options as llm
from kikiwake._cli import options, report
from kikiwake._cli.flags import with_flags
from kikiwake._measure.runs.data_options import DataOptions

if TYPE_CHECKING:
    from kikiwake._measure.llm.client import Estimate

AnswerFormat = Annotated[
    str | None, Option("How the metric wants an answer written: '#### {answer}'.", "TEXT")
]


@with_flags()
def audit(
    *,
    data: options.Data,
    metric_names: Annotated[
        list[str],
        Option(
            "A built-in metric such as token_f1, or judge:MODEL, or module:function.",
            flag="--metric",
        ),
    ],
    run: Annotated[Path | None, Option("A saved run, whose predictions are scored too.")] = None,
    labels: Annotated[
        str | None, Option("The field with people's scores of the predictions.", "FIELD")
    ] = None,
    gold: options.Gold = None,
    pred: options.Pred = None,
    answer_format: AnswerFormat = None,
    inputs: Annotated[
        list[str] | None,
        Option(
            "An input field, which the audit tries copying as an answer.", "FIELD", flag="--input"
        ),
    ] = None,
    probes: Annotated[
        list[str] | None, Option("A wrong answer of your own to try.", "TEXT", flag="--probe")
    ] = None,
    probe_functions: Annotated[
        list[str] | None,
        Option(
            "A function that makes a wrong answer from an example.",
            "MODULE:FUNCTION",
            flag="--probe-function",
        ),
    ] = None,
    sample: Annotated[int, Option("How many examples to try.", least=1)] = 30,
    max_calls: Annotated[int, Option("Call each metric at most N times.", least=1)] = 2000,
    repeats: Annotated[
        int, Option("How often to score one answer, to see if the score varies.", least=2)
    ] = 5,
    seed: options.Seed = 0,
    threads: options.Threads = 1,
    strict: Annotated[
        bool, Option("Exit with 1 if there is a fault, or a check could not run.")
    ] = False,
    dry_run: llm.DryRun = False,
    calls: llm.LlmOptions,
    judge_options: llm.JudgeOptions,
    table: DataOptions,
    report_path: report.Report = None,
    as_json: options.JsonFlag = False,
) -> None:
    """Test whether a metric can be fooled.

    The metric scores made-up answers that do no work, such as an empty one. The audit also says
    whether it gives partial credit, and whether its scores vary from call to call.

    \b
    Example: kikiwake audit qa.jsonl --metric contains
    """
    from kikiwake._base.user_code import import_callable
    from kikiwake._cli.metric_names import find_metrics
    from kikiwake._measure.audit.audit import audit_metric
    from kikiwake._measure.audit.estimate import estimate_audit
    from kikiwake._measure.runs import data_file
    from kikiwake._measure.runs.file_task import read_data
    from kikiwake._measure.runs.run import Run

    report.check_report_path(report_path)
    judge = judge_options.settings() | calls.settings()
    with options.user_output_to_stderr(), calls.spending():
        metrics = find_metrics(metric_names, gold, pred, judge)
        examples, stored = read_data(data, metrics, inputs or [], table)
        if stored is None and data_file.holds_predictions(examples):
            stored = Run(*data_file.stored_predictions(data, examples, metrics, None))
            examples = [row.example for row in stored.rows]
        if inputs:
            examples = [example.with_inputs(*inputs) for example in examples]
        own: list[Any] = [*(probes or []), *map(import_callable, probe_functions or [])]
        results: dict[str, Any] = {}
        for name, metric in metrics.items():
            # The built-in metrics that --gold and --pred are meant for are pointed at them already.
            results[name] = (estimate_audit if dry_run else audit_metric)(
                metric,
                examples,
                run=run or stored,
                labels=labels,
                gold=None if getattr(metric, "gold", None) else gold,
                pred=None if getattr(metric, "pred", None) else pred,
                answer_format=answer_format,
                probes=own,
                sample=sample,
                max_calls=max_calls,
                repeats=repeats,
                seed=seed,
                num_threads=threads,
            )
    if dry_run:
        _show_plans(results, max_calls, as_json)
        return
    reports = list(results.values())
    if as_json:
        show_json({"audits": [found.to_dict() for found in reports]})
    else:
        for number, found in enumerate(reports):
            if number:
                show("")
            found.show()
    report.write(report_path, audits=reports, title=f"Metrics on {data.name}")
    if strict and not all(found.passed for found in reports):
        raise typer.Exit(options.GATE_FAILED)


def _show_plans(
    plans: dict[str, tuple[int, list["Estimate"]]], max_calls: int, as_json: bool
) -> None:
    calls = {name: count for name, (count, _) in plans.items()}
    estimates = [estimate for _, of_judges in plans.values() for estimate in of_judges]
    if as_json:
        show_json({"dry_run": [each._asdict() for each in estimates], "metric_calls": calls})
        return
    for name, count in calls.items():
        show(plain(f"{name}: about {count:,} metric calls if it passes, {max_calls:,} at most."))
    if estimates:
        llm.show_estimates(estimates, as_json=False)
