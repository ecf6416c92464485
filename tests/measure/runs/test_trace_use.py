"""DSPy's metrics often turn to pass or fail when they get a trace."""

import functools
import json

import pytest

import kikiwake as kw
from kikiwake import metrics

DEVSET = [{"n": n, "answer": "x"} for n in range(3)]
STEPS = metrics.distinct_steps("output")


@kw.step
def program(n):
    return "x"


def graded(example, pred, trace=None):
    return 0.6 if trace is None else 0.6 >= 0.8


def by_truth(example, pred, trace=None):
    return 0.0 if trace else 0.6


async def by_position(example, pred, steps):
    return graded(example, pred, steps)


class Graded:
    def __call__(self, example, pred, trace=None):
        return graded(example, pred, trace)


@pytest.mark.parametrize(
    "metric",
    [
        graded,
        by_truth,
        by_position,
        Graded(),
        functools.partial(graded),
        metrics.metric(graded),
        metrics.weighted((1, graded), (1, graded)),
    ],
)
def test_the_idiom_is_warned_of_and_the_trace_can_be_kept_from_it(metric):
    both = {"graded": metric, "steps": STEPS}
    with pytest.warns(kw.KikiwakeWarning, match=r"was given the trace.*trace=\[\.\.\.\]"):
        run = kw.Evaluate(DEVSET, both, trace=True)(program)
    assert run.score == 0
    for trace in (["steps"], [STEPS], "steps"):
        assert kw.Evaluate(DEVSET, both, trace=trace)(program).score == pytest.approx(0.6)
        assert run.rescore(both, trace=trace).score == pytest.approx(0.6)
    with pytest.warns(kw.KikiwakeWarning, match="was given the trace"):
        run.rescore(both)


@pytest.mark.parametrize(
    "metric",
    [
        lambda example, pred: True,
        lambda example, pred, trace=None: True,
        lambda example, pred, trace=None: len(trace) == 1,
        lambda example, pred, trace=None: all(step.outputs for step in trace),
        lambda example, pred, trace=None: metrics.exact_match(example, pred, trace),
        lambda example, pred, trace=None: bool(STEPS(example, pred, trace)),
        metrics.per_step(lambda example, step: True),
    ],
)
def test_other_metrics_are_not_accused(metric):
    assert kw.Evaluate(DEVSET, metric, trace=True)(program).score == 1


def test_keeping_the_trace_from_a_metric_scores_the_saved_rows_again(tmp_path):
    def evaluate(trace):
        return kw.Evaluate(DEVSET, [graded, STEPS], trace=trace, save_to=tmp_path / "run.jsonl")

    with pytest.warns(kw.KikiwakeWarning):
        first = evaluate(True)(program)
    second = evaluate([STEPS])(program, same_program=True)
    assert (first.score, second.score) == (0, pytest.approx(0.6))
    assert second.latency == first.latency


def test_a_wrong_list_is_refused():
    with pytest.raises(kw.InputError, match="Cannot give the trace to 'typo'"):
        kw.Evaluate(DEVSET, [graded, STEPS], trace=["typo"])
    with pytest.raises(kw.InputError, match=r"distinct_steps.* needs traces"):
        kw.Evaluate(DEVSET, [graded, STEPS], trace=[graded])


def test_the_command_names_the_metrics_as_they_were_typed(cli, tmp_path):
    (tmp_path / "data.jsonl").write_text('{"n": 1}\n')
    (tmp_path / "mine.py").write_text(
        "import kikiwake as kw\n"
        "ask = kw.step(lambda n: 'x')\n"
        "def graded(example, pred, trace=None): return 0.6 if trace is None else False\n"
    )
    command = "eval data.jsonl --program mine:ask --metric mine:graded --json"
    steps = "--metric distinct_steps=output --trace-for distinct_steps=output"
    assert "--trace-for" in cli(*command.split(), "--trace").stderr
    assert json.loads(cli(*command.split(), *steps.split()).stdout)["score"] == 0.6


def test_rescoring_keeps_the_trace_from_a_metric_that_the_run_kept_it_from(tmp_path, cli):
    def count(example, pred, trace=None):
        return len(trace)

    path = tmp_path / "run.jsonl"
    run = kw.Evaluate(DEVSET, [graded, STEPS], trace=[STEPS], save_to=path)(program)
    for earlier in (run, kw.load_run(path), run.rescore(count)):
        again = earlier.rescore([graded, count])
        assert again.scores == pytest.approx({"graded": 0.6, "count": 1})
    assert run.rescore({"graded": STEPS}).score == 1
    assert run.rescore(graded, trace=[graded]).score == 0

    result = cli("eval", path, "--metric", f"{__name__}:graded", "--json")
    assert json.loads(result.stdout)["score"] == pytest.approx(0.6)
