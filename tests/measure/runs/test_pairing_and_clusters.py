"""Comparisons survive what happens to real data sets, and their stated certainty is true."""

import json

import numpy as np
import pytest
from scipy import stats

import kikiwake as kw
from kikiwake import metrics
from kikiwake._measure.runs.samples import Sample
from kikiwake._measure.runs.statistics import is_within_noise


def run_on(devset, wrong=(), **options):
    evaluate = kw.Evaluate(devset, metrics.exact_match, inputs="question", **options)
    return evaluate(lambda question: "no" if question.strip("?") in wrong else "yes")


def examples(questions, **fields):
    return [{"question": question, "answer": "yes", **fields} for question in questions]


def test_examples_pair_by_their_inputs_in_any_order(tmp_path):
    run_on(examples("abcdef"), wrong="a").save(tmp_path / "before.jsonl")
    after = run_on(examples("zfedba", note="new"), wrong="fz")
    result = kw.compare(tmp_path / "before.jsonl", after)
    assert (result.paired, result.left_out) == (5, 2)
    changes = [(c.row, c.example["question"], c.after) for c in result.changed]
    assert changes == [(5, "f", 0), (0, "a", 1)]
    assert kw.pareto_front([tmp_path / "before.jsonl", after])[0].score == 0.8


def test_an_id_pairs_an_example_that_was_reworded(caplog):
    before = [{"id": n, "question": q, "answer": "yes"} for n, q in enumerate("abc")]
    after = [{"id": str(n), "question": f"{q}?", "answer": "yes"} for n, q in enumerate("abc")]
    result = kw.compare(run_on(before), run_on(after[::-1], wrong="c"))
    assert (result.paired, [change.row for change in result.changed]) == (3, [2])
    assert "3 examples have the same id" in caplog.text


@pytest.mark.parametrize("metric", ["exact_match", "macro_f1"])
def test_identical_examples_count_once(tmp_path, metric):
    def runs(copies):
        devset = [{"n": n % 8, "id": n, "answer": "ab"[n % 2]} for n in range(8 * copies)]
        evaluate = kw.Evaluate(devset, getattr(metrics, metric).using(gold="answer", pred="answer"))
        return evaluate(lambda n: "ab"[n % 2]), evaluate(lambda n: "a")

    once, five_times = runs(1), runs(5)
    five_times[1].save(tmp_path / "run.jsonl")
    assert kw.load_run(tmp_path / "run.jsonl").interval == pytest.approx(once[1].interval)
    small, large = kw.compare(*once), kw.compare(*five_times)
    assert (*large.interval, large.p_value) == pytest.approx((*small.interval, small.p_value))


def test_rows_of_a_table_without_inputs_are_not_identical(cli, tmp_path):
    def interval(header, row):
        lines = [header, *(row.format(n % 10, "ab"[n // 5 % 2]) for n in range(40))]
        (tmp_path / "d.csv").write_text("\n".join(lines))
        return json.loads(cli("eval", "d.csv", "--metric", "accuracy", "--json").stdout)["interval"]

    assert interval("topic,label,prediction", "x,{1},a") == pytest.approx(
        stats.beta(20.5, 20.5).interval(0.95)
    )
    assert interval("text,label,prediction", "{0},{1},a") == pytest.approx(
        stats.beta(5.5, 5.5).interval(0.95)
    )


def test_related_examples_count_once_in_a_file_and_a_comparison(tmp_path):
    devset = [{"question": f"{p}{n}", "answer": "yes", "passage": p} for p in "abcd" for n in "123"]
    wrong = [example["question"] for example in devset[:9]]
    run = run_on(devset, wrong, cluster="passage", save_to=tmp_path / "run.jsonl")
    assert run.interval == kw.load_run(tmp_path / "run.jsonl").interval
    assert run.interval == pytest.approx(stats.beta(1.5, 3.5).interval(0.95))
    assert kw.compare(run_on(devset[::-1]), run).p_value == 2 / 2**3
    with pytest.raises(kw.InputError, match="example 1 has no field 'pasage'"):
        run_on(devset, cluster="pasage")


def as_sample(scores, clusters=()):
    return Sample({at: [score] for at, score in enumerate(scores)}, dict(enumerate(clusters)))


@pytest.mark.parametrize("passages", [10, 40])
def test_the_interval_over_clusters_covers_the_truth(passages):
    random, covered = np.random.default_rng(0), []
    for _ in range(600):
        passage = np.repeat(range(passages), random.integers(1, 12, passages))
        scores = (random.random(len(passage)) < random.beta(1.4, 0.6, passages)[passage]).tolist()
        intervals = as_sample(scores, passage).interval, as_sample(scores).interval
        covered.append([low <= 0.7 <= high for low, high in intervals])
    with_clusters, without = np.mean(covered, axis=0)
    assert with_clusters >= 0.92
    assert without < 0.82


def test_the_interval_of_a_ratio_covers_the_truth():
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        lengths = random.integers(1, 60, 50)
        errors = random.binomial(lengths, random.beta(0.5, 2, 50))
        low, high = as_sample(map(kw.Score.ratio, errors, lengths)).interval
        covered.append(low <= 0.2 <= high)
    assert np.mean(covered) >= 0.92


def test_a_loop_on_a_short_utterance_does_not_swamp_the_interval():
    errors, lengths = np.full(2000, 4), np.full(2000, 20)
    errors[:20], lengths[:20] = 400, 1
    expected = stats.bootstrap(
        (errors, lengths), lambda e, n: e.sum() / n.sum(), paired=True, n_resamples=2000, rng=0
    )
    interval = as_sample(map(kw.Score.ratio, errors, lengths)).interval
    assert interval == pytest.approx(expected.confidence_interval, abs=0.02)


@pytest.mark.parametrize(("size", "noise"), [(30, 0), (100, 0.05)])
def test_the_stated_loss_is_caught_about_eight_times_in_ten(size, noise):
    random = np.random.default_rng(0)

    def difference(loss):
        change = random.choice([-1, 1, 0], size, p=[loss + noise, noise, 1 - loss - 2 * noise])
        return as_sample((change >= 0).tolist()).minus(as_sample((change <= 0).tolist()))

    stated = np.median([difference(0).detectable_loss for _ in range(50)])
    caught = [not is_within_noise(*difference(stated)[1:3]) for _ in range(400)]
    assert 0.78 <= np.mean(caught) <= 0.93
