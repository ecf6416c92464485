"""`kikiwake audit`"""

from pathlib import Path
from typing import Annotated

import typer

from kikiwake._base.options import Option
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.terminal import show, show_json
from kikiwake._cli import llm_options as llm
from kikiwake._cli import options, report
from kikiwake._cli.flags import with_flags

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
    calls: llm.LlmOptions,
    judge_options: llm.JudgeOptions,
    table: TableOptions,
    report_path: report.Report = None,
    as_json: options.JsonFlag = False,
) -> None:
    """Test whether a metric can be fooled.

    The metric scores made-up answers that do no work, such as an empty one. The audit also says
    whether it gives partial credit, and whether its scores vary from call to call.

    \b
    Example: kikiwake audit qa.jsonl --metric contains
    """
    from kikiwake._cli.metric_names import find_metrics
    from kikiwake._measure.audit.advice import SEVERAL_OBJECTIVES
    from kikiwake._measure.audit.audit import audit_metric
    from kikiwake._measure.audit.data import read_audit_data

    report.check_report_path(report_path)
    judge = judge_options.settings() | calls.settings()
    with options.user_output_to_stderr(), calls.spending():
        metrics = find_metrics(metric_names, gold, pred, judge)
        examples, stored = read_audit_data(data, metrics, inputs or [], table)
        reports = [
            audit_metric(
                metric,
                examples,
                run=run or stored,
                labels=labels,
                gold=gold,
                pred=pred,
                answer_format=answer_format,
                sample=sample,
                max_calls=max_calls,
                repeats=repeats,
                seed=seed,
                num_threads=threads,
            )
            for metric in metrics.values()
        ]
    if as_json:
        show_json({"audits": [found.to_dict() for found in reports]})
    else:
        for number, found in enumerate(reports):
            if number:
                show("")
            found.show()
        if len(reports) > 1:
            show("", SEVERAL_OBJECTIVES)
    report.write(report_path, audits=reports, title=f"Metrics on {data.name}")
    if strict and not all(found.passed for found in reports):
        raise typer.Exit(options.GATE_FAILED)
