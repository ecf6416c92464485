import argparse

import pytest

import kikiwake as kw
from kikiwake import metrics

DEVSET = [{"n": n, "answer": f"word {n}"} for n in range(30)]


def run_with(wrong=(), devset=DEVSET, metric=metrics.exact_match, **options):
    return kw.Evaluate(devset, metric, **options)(lambda n: "no" if n in wrong else f"word {n}")


def failure(run, **requirements):
    with pytest.raises(AssertionError) as caught:
        run.require(**requirements)
    return str(caught.value)


def test_a_floor_is_met_at_its_value_and_shows_the_worst_rows_below_it():
    run = run_with(wrong=range(20, 26))
    run.require(at_least=0.8)
    message = failure(run, at_least=0.81)
    assert "exact_match is 0.8000" in message
    assert "row 20: 0.000" in message
    assert '"word 20"' in message
    assert 'prediction: "no"' in message
    assert message.count("  row ") == 5


def test_only_a_loss_that_compare_calls_real_fails(tmp_path):
    baseline = run_with(wrong=[0], save_to=tmp_path / "base.jsonl")
    for lost in range(-1, 10):
        run = run_with(wrong=range(lost + 1))
        if kw.compare(baseline, run).within_noise:
            assert lost < 6  # Six losses and no gain give p = 2 / 2**6.
            run.require(no_worse_than=tmp_path / "base.jsonl")
        else:
            assert "row 1: 1.000 -> 0.000" in failure(run, no_worse_than=baseline)
    run_with().require(no_worse_than=run_with(wrong=range(20)))


def test_unscored_and_missing_rows_fail_whatever_the_score(tmp_path):
    with pytest.warns(kw.KikiwakeWarning):
        unscored = run_with(metric=lambda example, pred: None if example.n == 3 else 1)
    assert "1 unscored" in failure(unscored, at_least=0.1)
    path = tmp_path / "run.jsonl"
    whole = run_with(save_to=path)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-2]))
    assert "2 not run" in failure(kw.load_run(path), at_least=0.1)
    assert "2 not run" in failure(kw.load_run(path), no_worse_than=whole)
    assert "baseline <lambda> is incomplete" in failure(whole, no_worse_than=path)


def test_a_row_whose_program_raised_counts_as_zero():
    with pytest.warns(kw.KikiwakeWarning):
        run = kw.Evaluate(DEVSET, metrics.exact_match)(lambda n: f"word {n * n // n}")
    run.require(at_least=0.9)
    assert 'error: "ZeroDivisionError' in failure(run, at_least=1)


def test_another_metric_can_be_required():
    run = run_with(wrong=range(30), metric=[metrics.max_length(9), metrics.exact_match])
    run.require(at_least=1)
    assert "exact_match is 0.0000" in failure(run, at_least=0.5, metric="exact_match")


def test_a_baseline_that_cannot_be_used_never_passes(tmp_path):
    run = run_with()
    for baseline, cause in [
        (tmp_path / "absent.jsonl", "absent.jsonl"),
        (run_with(devset=[{"n": 99, "answer": "x"}]), "different data"),
    ]:
        with pytest.raises(kw.InputError, match=cause):
            run.require(no_worse_than=baseline)
    with pytest.raises(kw.InputError, match="must be a number"):
        run.require(at_least=float("nan"))


def test_a_baseline_outlives_a_shuffle_and_new_examples(tmp_path):
    run_with(wrong=[0], save_to=tmp_path / "base.jsonl")
    devset = [{"n": n, "answer": f"word {n}"} for n in range(35, 1, -1)]
    passed = run_with(wrong=range(30, 36), devset=devset).require(
        no_worse_than=tmp_path / "base.jsonl"
    )
    assert (passed.paired, passed.left_out, passed.difference) == (28, 8, 0)
    message = failure(run_with(range(9), devset), no_worse_than=tmp_path / "base.jsonl")
    assert 'row 27: 1.000 -> 0.000\n    example: {"n": 8' in message


def test_a_loosened_metric_hides_no_regression(tmp_path):
    def wordy(wrong):
        return lambda n: "no" if n in wrong else f"It is word {n}"

    kw.Evaluate(DEVSET, {"m": metrics.exact_match})(wordy([])).save(tmp_path / "base.jsonl")
    today = kw.Evaluate(DEVSET, {"m": metrics.contains}, save_to=tmp_path / "now.jsonl")
    run = today(wordy(range(15)))
    assert "fell from 1.000" in failure(run, no_worse_than=tmp_path / "base.jsonl")
    # A run from a file has no metric to call, but must not pass on scores that disagree.
    from_file = kw.load_run(tmp_path / "now.jsonl")
    assert "different scores" in failure(from_file, no_worse_than=tmp_path / "base.jsonl")


def test_a_baseline_of_plain_objects_is_scored_again_too(tmp_path):
    def run(metric, half):
        return kw.Evaluate(DEVSET, {"m": metric})(
            lambda n: argparse.Namespace(text=half if n < 15 else "a")
        )

    run(lambda example, pred: pred.text == "a", "A").save(tmp_path / "base.jsonl")
    lax = run(lambda example, pred: pred.text.lower() == "a", "x")
    assert "fell from 1.000" in failure(lax, no_worse_than=tmp_path / "base.jsonl")


def test_a_mended_gold_counts_for_the_baseline_too(tmp_path):
    misspelt = [{"n": n, "answer": "wrod"} for n in range(30)]
    run_with(devset=misspelt).save(tmp_path / "base.jsonl")
    assert "fell from 1.000" in failure(run_with(range(15)), no_worse_than=tmp_path / "base.jsonl")


def test_a_reduced_baseline_is_scored_again_repeat_by_repeat(tmp_path):
    def reduced(wrong, metric):
        evaluate = kw.Evaluate(DEVSET, {"m": metric}, repeats=2)
        return evaluate(lambda n: {"answer": "no" if n in wrong else f"a word {n}"}).reduce("all")

    reduced([], metrics.exact_match).save(tmp_path / "base.jsonl")
    lax = reduced(range(15), lambda example, pred: example.answer in pred.answer)
    assert "fell from 1.000" in failure(lax, no_worse_than=tmp_path / "base.jsonl")


def test_a_passed_gate_says_how_small_a_loss_it_would_catch(caplog):
    comparison = run_with(wrong=range(5)).require(no_worse_than=run_with())
    assert comparison.detectable_loss > 5 / 30
    assert f"would catch is {comparison.detectable_loss:.2g}" in caplog.text
    few = run_with(devset=DEVSET[:5])
    assert "too few examples" in str(few.require(no_worse_than=few))
