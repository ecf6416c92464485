import dataclasses
import json
from decimal import Decimal

import numpy as np
import pytest

import kikiwake as kw

DEVSET = [kw.Example(n=n, answer="yes") for n in range(10)]


def make(name, right, cost, seconds):
    def program(n):
        return {"answer": "yes" if n < right else "no", "llm_cost": cost}

    run = kw.Evaluate(DEVSET, kw.metrics.exact_match)(program, name=name)
    return kw.Run(run.header, [dataclasses.replace(row, seconds=seconds) for row in run.rows])


@pytest.fixture(scope="module")
def runs():
    return [
        make("cheap", 5, 0.001, 2),
        make("best", 9, 0.1, 5),
        make("beaten", 5, 0.002, 1.95),
        make("quick", 8, 0.05, 1),
    ]


def test_the_front_leaves_out_what_is_beaten_in_everything(runs):
    front = kw.pareto_front(runs)
    assert [option.name for option in front] == ["best", "quick", "cheap"]
    assert (front[0].score, front[0].cost, front[0].latency) == pytest.approx((0.9, 0.1, 5))


@pytest.mark.parametrize(
    ("weights", "name"), [({}, "best"), ({"cost": 3}, "cheap"), ({"latency": 0.3}, "quick")]
)
def test_weights_pick_one(runs, weights, name):
    assert kw.weighted_pick(runs, **weights).name == name


def test_an_unknown_cost_is_not_taken_for_nothing(runs):
    import dspy

    class Module(dspy.Module):
        def forward(self, n):
            return dspy.Prediction(answer="no")

    unknown = kw.Evaluate(DEVSET, kw.metrics.exact_match)(Module())
    assert kw.pareto_front([*runs, unknown])[-1].cost is None
    with pytest.raises(kw.InputError, match="cost of Module is unknown"):
        kw.weighted_pick([*runs, unknown], cost=1)
    may_pay_elsewhere = kw.Evaluate(DEVSET, kw.metrics.exact_match)(lambda n: "yes")
    assert [option.cost for option in kw.pareto_front([runs[0], may_pay_elsewhere])] == [
        None,
        pytest.approx(0.001),
    ]


@pytest.mark.parametrize(
    ("stated", "cost"),
    [(np.float32(0.5), 0.5), (Decimal("0.5"), 0.5), (None, None), (np.nan, None)],
)
def test_a_stated_cost_is_a_number_or_unknown(stated, cost, tmp_path):
    run = make("run", 5, stated, 1)
    run.save(tmp_path / "run.jsonl")
    assert (
        kw.pareto_front([run])[0].cost == kw.pareto_front([tmp_path / "run.jsonl"])[0].cost == cost
    )


def test_cached_replies_count_at_their_price(server):
    def program(n):
        return kw.rank_by_llm(["ア" * (n + 1)], [["イ"]]).ranked_wordlists[0][0]

    paid, cached = (kw.Evaluate(DEVSET, kw.metrics.exact_match)(program) for _ in range(2))
    assert cached.usage.cost == 0
    assert kw.pareto_front([cached])[0].cost == pytest.approx(paid.usage.cost / 10)


def test_the_command_shows_the_front_and_the_pick(runs, cli, tmp_path):
    for run in runs:
        run.save(tmp_path / "runs" / f"{run.name}.jsonl")
    result = json.loads(cli("compare", "runs", "--weights", "cost=3", "--json").stdout)
    assert (result["pareto_front"], result["pick"]) == (["best", "quick", "cheap"], "cheap")
    assert "Write weights as" in cli("compare", "runs", "--weights", "price=1").stderr
