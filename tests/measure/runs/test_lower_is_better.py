import json
import random

import jiwer
import pytest

import kikiwake as kw
from kikiwake import metrics

DEVSET = [{"n": n, "answer": "abcd"} for n in range(20)]


def run_with(text, name="run", metric=metrics.cer):
    return kw.Evaluate(DEVSET, metric)(lambda n: {"answer": text, "llm_cost": 0}, name=name)


@pytest.mark.parametrize("seed", range(5))
def test_error_rates_agree_with_jiwer(seed):
    draw = random.Random(seed)
    words = ["a", "The", "the", "cat,", "猫", "ねこ", "", "１"]
    said, heard = (
        [" ".join(draw.choices(words, k=draw.randrange(9))) for _ in range(40)] for _ in range(2)
    )
    devset = [{"n": n, "answer": text} for n, text in enumerate(said)]
    run = kw.Evaluate(devset, [metrics.cer, metrics.wer])(lambda n: heard[n])
    assert run.scores == pytest.approx(
        {"cer": jiwer.cer(said, heard), "wer": jiwer.wer(said, heard)}
    )
    assert [row.scores["wer"] for row in run.rows] == list(map(jiwer.wer, said, heard))


def test_a_function_that_hands_on_an_error_rate_keeps_its_sum_and_direction(tmp_path):
    def folded(example, pred):
        return metrics.cer(example, pred.lower())

    devset = [{"n": 0, "answer": "a"}, {"n": 1, "answer": "b" * 9}]
    kw.Evaluate(devset, folded, save_to=tmp_path / "run.jsonl")(lambda n: ["XXX", "B" * 9][n])
    assert str(kw.load_run(tmp_path / "run.jsonl")).startswith("folded (lower is better) 0.300")


def test_your_own_ratio_is_summed_over_the_run():
    run = kw.Evaluate(DEVSET[:2], lambda e, pred: kw.Score.ratio(*pred))(
        lambda n: [(1, 1), (0, 9)][n]
    )
    assert run.score == 0.1


@metrics.metric(lower_is_better=True)
def miss(example, pred):
    return abs(pred.value)


@pytest.mark.parametrize(
    ("metric", "answer", "worst"),
    [
        (metrics.cer, {"answer": "abcx"}, 1),
        (lambda example, pred: metrics.cer(example, pred), {"answer": "abcx"}, 1),
        (metrics.gated(metrics.has_field("answer"), then=metrics.cer), {"answer": "abcx"}, 1),
        (miss, {"value": 0.1}, 1),
        (miss, {"value": 30}, 30),
    ],
)
def test_no_answer_is_the_worst_and_not_the_best(metric, answer, worst):
    with pytest.warns(kw.KikiwakeWarning, match=rf"1 failed \(scored {worst}\)"):
        run = kw.Evaluate(DEVSET[:3], {"m": metric})(lambda n: [answer, {}][n])
    assert [row.scores["m"] for row in run.rows[1:]] == [worst, worst]
    assert not any(row.scores["m"] for row in run.rows[1:])


@pytest.mark.parametrize("failure_score", [None, 0.0])
@pytest.mark.parametrize("metric", [lambda example, pred: metrics.cer(example, pred), miss])
@pytest.mark.filterwarnings("ignore:.*failed")
def test_a_program_that_crashes_never_wins(metric, failure_score):
    evaluate = kw.Evaluate(DEVSET, {"m": metric}, failure_score=failure_score)
    works = evaluate(lambda n: {"answer": "abcx", "value": 100 + n}, name="works")
    crashes = evaluate(lambda n: 1 / 0)
    mostly = evaluate(lambda n: {"answer": "abcx", "value": 100 + 0 / (n == 0)})
    assert all(result.gain < 0 for result in kw.compare(works, crashes, mostly))
    assert kw.weighted_pick([crashes, mostly, works]).name == "works"
    with pytest.raises(AssertionError, match="Every row"):
        crashes.require(at_most=200)


def test_both_texts_can_be_normalised():
    assert metrics.wer.using(normalise=str.lower)({"answer": "A cat"}, "a Cat sat") == 0.5


def test_comparisons_gates_and_the_front_prefer_the_lower_score():
    good, bad = run_with("abcd", "good"), run_with("abxx", "bad")
    comparison = kw.compare(good, bad)
    assert (comparison.difference, comparison.gain, comparison.within_noise) == (0.5, -0.5, False)
    good.require(at_most=0.1, no_worse_than=bad)
    with pytest.raises(AssertionError, match=r"rose from 0\.000"):
        bad.require(no_worse_than=good)
    with pytest.raises(AssertionError, match=r"over 0\.1"):
        bad.require(at_most=0.1)
    with pytest.raises(kw.InputError, match="Give at_most"):
        bad.require(at_least=0.1)
    assert kw.pareto_front([bad, good])[0].name == kw.weighted_pick([bad, good]).name == "good"
    assert (good.reduce("all").score, bad.reduce("all").score) == (1, 0)


def test_a_weighted_mean_turns_an_error_rate_only_beside_other_scores():
    example, pred = {"answer": "ab cd"}, "ab cx"
    both = metrics.weighted((1, metrics.cer), (1, metrics.wer))(example, pred)
    assert (both, both.lower_is_better) == (pytest.approx(0.35), True)
    mixed = metrics.weighted((1, metrics.cer), (1, metrics.token_f1))(example, pred)
    assert (mixed, mixed.lower_is_better) == (pytest.approx(0.65), False)


def test_the_audit_turns_the_scale():
    devset = [{"answer": f"the {n} quick {n * 7} foxes"} for n in range(12)]
    assert kw.audit_metric(metrics.wer, devset).gold_score == 1
    length = metrics.metric(lambda e, pred: len(pred.answer) > len(e.answer), lower_is_better=True)
    findings = kw.audit_metric(length, devset).hackable.findings
    assert any(finding.summary.startswith("Empty earns 1.00") for finding in findings)


def test_the_command_gates_and_counts_in_the_right_direction(cli, tmp_path):
    (tmp_path / "d.csv").write_text("id,answer,prediction\n" + "1,abcd,abxx\n2,ab,ab\n")
    done = cli(
        *["eval", "d.csv", "--metric", "cer", "--fail-over", "0.3", "--json", "--save", "bad.jsonl"]
    )
    assert (done.returncode, json.loads(done.stdout)["score"]) == (1, 1 / 3)
    kw.Evaluate([{"id": 1, "answer": "abcd"}], metrics.cer)(lambda id: "abcd").save(tmp_path / "a")
    assert "1 better, 0 worse" in cli("compare", "bad.jsonl", "a").stdout


@pytest.mark.filterwarnings("ignore::kikiwake.KikiwakeWarning")
@pytest.mark.parametrize(
    ("score", "limit", "failure_score"),
    [(10, {"at_most": 20}, 21), (-0.1, {"at_least": -0.5}, -0.51), (0.5, {"at_least": -1}, -1.01)],
)
def test_crashes_do_not_pass_a_limit_that_is_past_the_worst_score_seen(score, limit, failure_score):
    metric = metrics.metric(lambda example, pred: pred, lower_is_better="at_most" in limit)

    def crashing(n):
        return [score, score, score][n]

    with pytest.raises(AssertionError, match="17 rows of crashing have no answer"):
        kw.Evaluate(DEVSET, metric)(crashing).require(**limit)
    assert (
        kw.Evaluate(DEVSET, metric, failure_score=failure_score)(crashing).require(**limit) is None
    )
