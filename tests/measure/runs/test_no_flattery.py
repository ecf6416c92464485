"""A row without an answer counts against the program, unless the metric says otherwise."""

import dataclasses
import pickle

import pytest

import kikiwake as kw
from kikiwake import metrics

DEVSET = [{"n": n, "answer": "x"} for n in range(10)]


@dataclasses.dataclass
class Refusal:
    reason: str = "no"


@pytest.mark.parametrize(
    "metric",
    [
        metrics.exact_match,
        metrics.macro_f1.using(gold="answer", pred="answer"),
        metrics.gated(metrics.max_length(9), then=metrics.token_f1),
        lambda example, pred: pred.answer == example.answer,
        lambda example, pred: pred["answer"] == example["answer"],
        lambda example, pred: float(metrics.token_f1(example, pred)),
    ],
)
def test_a_prediction_without_the_field_scores_zero_unless_none_has_it(metric, tmp_path):
    evaluate = kw.Evaluate(DEVSET, {"m": metric}, save_to=tmp_path / "run.jsonl")
    run = evaluate(lambda n: {"text": "x"} if n else {"answer": "x"})
    assert [row.scores["m"] for row in run.rows] == [1] + [0] * 9
    assert "9 without a field that is scored" in str(run)
    with pytest.raises(kw.RunError, match="no field 'answer'; its fields are text, why"):
        evaluate(lambda n: {"text": "x", "why": ""})
    assert kw.load_run(tmp_path / "run.jsonl").scores == {"m": None}


@pytest.mark.parametrize("kind", ["dspy", "dataclass", "none", "text"])
def test_any_kind_of_prediction_may_lack_the_field(kind):
    import dspy

    lacking = {"dspy": dspy.Prediction(), "dataclass": Refusal(), "none": None, "text": "Sorry"}
    ways = [lambda e, pred: pred.answer == "x", lambda e, pred: pred["answer"] == "x"]
    ways = ways[:1] if kind == "dataclass" else ways
    run = kw.Evaluate(DEVSET, ways)(lambda n: lacking[kind] if n else {"answer": "x"})
    assert set(run.scores.values()) == {0.1}


def test_only_the_part_that_lacks_its_field_loses():
    devset = [{"n": n, "answer": "x", "gold_doc_ids": ["a"]} for n in range(2)]
    both = metrics.weighted((3, metrics.exact_match), (1, metrics.citation_f1))
    run = kw.Evaluate(devset, both)(lambda n: {"answer": "x", **({"doc_ids": ["a"]} if n else {})})
    assert [row.scores["weighted"] for row in run.rows] == [0.75, 1]


@pytest.mark.parametrize("nothing", [None, {}, {"answer": None}])
def test_an_answer_of_none_scores_zero(nothing):
    evaluate = kw.Evaluate(DEVSET, lambda example, pred: pred.get("answer").lower() == "x")
    assert evaluate(lambda n: nothing if n else {"answer": "X"}).score == 0.1
    with pytest.raises(kw.RunError, match="'NoneType' object has no attribute"):
        evaluate(lambda n: nothing)


@pytest.mark.parametrize("metric", [metrics.exact_match, lambda e, p: p["answer"] == e["answer"]])
def test_a_missing_gold_stays_unscored_whatever_the_prediction_lacks(metric):
    with pytest.warns(kw.KikiwakeWarning, match="1 unscored"):
        run = kw.Evaluate([DEVSET[0], {"n": 1}], metric)(lambda n: {} if n else {"answer": "x"})
    assert run.score == 1


def only_even(example, pred):
    return metrics.NOT_APPLICABLE if example.n % 2 else example.n == 0


def test_a_row_that_is_not_applicable_is_counted_and_is_no_failure(tmp_path):
    run = kw.Evaluate(DEVSET, only_even, save_to=tmp_path / "run.jsonl")(lambda n: "x")
    for each in (run, kw.load_run(tmp_path / "run.jsonl"), pickle.loads(pickle.dumps(run))):
        assert (each.score, each.not_applicable) == (0.2, {"only_even": 5})
        assert (each.failures, each.missing) == ([], 0)
    assert "5 not applicable to only_even" in str(run)
    assert run.require(at_least=0.2, no_worse_than=tmp_path / "run.jsonl").paired == 5
    assert pickle.loads(pickle.dumps(metrics.NOT_APPLICABLE)) is metrics.NOT_APPLICABLE


def test_a_combination_leaves_out_a_part_that_is_not_applicable():
    both = metrics.weighted((1, only_even), (1, metrics.exact_match))
    gated = metrics.gated(metrics.exact_match, then=only_even)
    run = kw.Evaluate(DEVSET[:3], [both, gated])(lambda n: "x")
    assert [row.scores["weighted"] for row in run.rows] == [1, 1, 0.5]
    assert run.not_applicable == {"gated": 1}


def test_a_dict_gives_several_scores(tmp_path):
    def quality(example, pred):
        cited = metrics.NOT_APPLICABLE if example.n == 1 else None if example.n == 2 else 0.5
        return {"right": pred == "x", "cited": cited, "cer": metrics.cer(example, pred)}

    evaluate = kw.Evaluate(DEVSET, [quality, metrics.cer], save_to=tmp_path / "run.jsonl")
    with pytest.warns(kw.KikiwakeWarning, match="1 failed .*, 1 unscored"):
        run = evaluate(lambda n: "x" if n < 9 else 1 / 0)
    expected = {"right": 0.9, "cited": 3.5 / 8, "quality.cer": 0.1, "cer": 0.1}
    for each in (run, kw.load_run(tmp_path / "run.jsonl")):
        assert (each.score, each.metric_names, each.missing) == (0.9, list(expected), 0)
        assert each.scores == pytest.approx(expected)
    assert kw.compare(run, run, metric="quality.cer").lower_is_better
