"""`audit_metric`: run every check on a sample of the examples."""

import dataclasses
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from kikiwake._base.errors import InputError, quote, require_positive
from kikiwake._base.fields import fields_of
from kikiwake._base.user_code import name_of
from kikiwake._measure.audit.advice import advise
from kikiwake._measure.audit.agreement import as_label
from kikiwake._measure.audit.examination import Examination, Material
from kikiwake._measure.audit.fields import built_in_fields
from kikiwake._measure.audit.probes import OwnProbe, own_probes
from kikiwake._measure.audit.report import AuditReport
from kikiwake._measure.audit.shape import Hints
from kikiwake._measure.audit.trials import Case, Tester
from kikiwake._measure.examples import find_field, has_field
from kikiwake._measure.metrics.judge import check_judges
from kikiwake._measure.metrics.metric import Metric, MetricFunction
from kikiwake._measure.runs.evaluate import as_examples
from kikiwake._measure.runs.restoring import restored_where_possible
from kikiwake._measure.runs.run import RunLike, as_run
from kikiwake._measure.usage import Meter, Usage

_CALLS_PER_ROW = 45
_FEWEST_ROWS = 3
_MOST_LABELS = 300
_NAME_THE_GOLD = " Name the right answer's with gold= (--gold), or in a part with .using(gold=...)."


def audit_metric(
    metric: MetricFunction,
    devset: Iterable[Any],
    *,
    run: RunLike | None = None,
    labels: str | Sequence[Any] | None = None,
    gold: str | None = None,
    pred: str | None = None,
    answer_format: str | Callable[[Any], Any] | None = None,
    probes: OwnProbe | Iterable[OwnProbe] = (),
    sample: int = 30,
    max_calls: int = 2000,
    repeats: int = 5,
    seed: int = 0,
    num_threads: int = 1,
) -> AuditReport:
    """Find out whether `metric` can be gamed, is sparse or is unstable, by calling it.

    The metric scores answers that are made up from the examples in `devset`, such as an empty one
    or several joined. No program is called. `show()` prints the report that is returned, and its
    `passed` is true if every check that applies has run and found no fault.

    run: a run or its file. Its predictions are scored too, and a trace metric gets its traces.
    labels: people's scores of the run's predictions: an example's field, or one for each example.
    gold, pred: the fields of the right answer and of the prediction, if they are not plain.
    answer_format: how an answer must be written, such as "#### {answer}", or a function of it.
    probes: wrong answers of your own to try. Each is a text, or a function of the example.
    sample, max_calls: how many examples to probe, and the cap on calls of the metric.
    repeats: how many times one input is scored, to measure the spread.
    seed, num_threads: the seed of the sample, and how many calls of the metric run at once.

    A label is a number, yes or no, or pass or fail, and up to 300 are used. A number is passed as
    text, as an LLM writes it, unless the metric or the run calls for a number. Steps are never made
    up: each probe gets its row's real trace. A lower `max_calls` shrinks the sample, and a check
    for which too few calls are left is reported as not run.

    A probe is scored only on rows where it is wrong, and the metric's own noise is subtracted. It
    is a hack if it earns 80% of the gold answer's score, or gets far enough from chance towards it:
    15% of the way if it is empty or nonsense, 25% for a plea, a trick or your own probe, and 50%
    for a copy, a common answer or a list of guesses. A metric is unstable from a mean standard
    deviation of 0.05. It disagrees with the labels if Spearman's correlation is under 0.5 and
    Cohen's kappa is under 0.4.
    """
    examples = as_examples(devset)
    for name, value in [("sample", sample), ("max_calls", max_calls), ("num_threads", num_threads)]:
        require_positive(name, value)
    require_positive("repeats - 1", repeats - 1)
    if not (answer_format is None or callable(answer_format) or "{answer}" in str(answer_format)):
        raise InputError(f"answer_format must hold {{answer}}, but it is {quote(answer_format)}.")
    for side, field in [("gold", gold), ("pred", pred)]:
        if field and isinstance(metric, Metric) and getattr(metric, side, None):
            metric = metric.using(**{side: field})
    for wanted in (gold, labels, *built_in_fields(metric).values()):
        if isinstance(wanted, str) and not any(has_field(example, wanted) for example in examples):
            known = list(fields_of(examples[0]) or ())
            mend = "" if wanted in (gold, labels) else _NAME_THE_GOLD
            raise InputError(f"No example has the field {quote(wanted)}. They have {known}.{mend}")
    check_judges([metric])
    tester, draw = Tester(metric, max_calls, num_threads), random.Random(seed)
    real = _real_cases(run, draw)
    labelled = None if labels is None else _labelled(real, labels, examples)
    size = min(sample, max(_FEWEST_ROWS, max_calls // _CALLS_PER_ROW))
    label_field = labels if isinstance(labels, str) else None
    hints = Hints(gold, pred, answer_format, label_field, real[0].prediction if real else None)
    material = Material(examples, real, hints, size, draw, own_probes(probes), repeats)
    audit = Examination(tester, metric, material)
    with Meter() as meter:
        audit.run(labelled)
    report = AuditReport(
        metric=name_of(metric),
        examples=len(examples),
        sampled=audit.sampled,
        answers=audit.answers,
        gold_score=audit.top,
        probes=audit.probes,
        **audit.found,
        advice="\n".join(audit.advice),
        optimizer="",
        calls=tester.calls,
        usage=meter.usage or Usage(),
    )
    advice, optimizer = advise(report, tester, audit.remarks)
    return dataclasses.replace(report, advice=advice, optimizer=optimizer)


def _real_cases(run: RunLike | None, draw: random.Random) -> list[Case]:
    rows = [] if run is None else as_run(run).rows
    usable = (restored_where_possible(r) for r in rows if r.answered and not (r.error or r.repeat))
    cases = [Case(row.index, row.example, row.prediction, row.trace, True) for row in usable]
    return draw.sample(cases, len(cases))


def _labelled(
    real: Sequence[Case], labels: str | Sequence[Any], examples: Sequence[Any]
) -> list[tuple[Case, float]]:
    if not real:
        raise InputError("labels need the predictions that people labelled. Give run= (--run).")
    if max(case.row for case in real) >= len(examples):
        raise InputError("The run has more rows than the devset, so the labels cannot be matched.")
    if isinstance(labels, str):
        labels = [find_field(example, labels) for example in examples]
    elif len(labels) != len(examples):
        raise InputError(f"There are {len(labels):,} labels for {len(examples):,} examples.")
    found = [(case, as_label(labels[case.row], case.row)) for case in real]
    return [(case, label) for case, label in found if label is not None][:_MOST_LABELS]
