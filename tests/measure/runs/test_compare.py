import csv

import ir_measures
import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score

import kikiwake as kw
from kikiwake import metrics
from kikiwake._measure.runs import macro_f1
from kikiwake._measure.runs.statistics import holm


def run_of(scores):
    return kw.Evaluate([{"n": n} for n in range(len(scores))], {"m": lambda e, p: p})(
        lambda n: scores[n]
    )


@pytest.mark.parametrize(("size", "tolerance"), [(9, 1e-12), (60, 0.02), (2100, 0.03)])
def test_the_p_value_agrees_with_scipy(size, tolerance):
    first, second = np.random.default_rng(1).beta(4, 2, (2, size))
    expected = stats.permutation_test(
        [second - first], np.mean, permutation_type="samples", n_resamples=4000, rng=0
    )
    result = kw.compare(run_of(first), run_of(second))
    assert result.difference == pytest.approx(expected.statistic)
    assert result.p_value == pytest.approx(expected.pvalue, abs=tolerance)


def test_binary_scores_give_mcnemars_exact_test():
    before, after = [1] * 8 + [0] * 18 + [1] * 30, [0] * 8 + [1] * 48
    expected = stats.binomtest(8, 26).pvalue
    assert kw.compare(run_of(before), run_of(after)).p_value == pytest.approx(expected, abs=0.01)


def test_several_runs_are_holm_corrected():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    better, same = kw.compare(run_of([0] * 8), run_of([1] * 8), run_of([0] * 8))
    assert (better.uncorrected_p_value, better.p_value) == (2 / 2**8, 4 / 2**8)
    assert (better.within_noise, same.within_noise, same.p_value) == (False, True, 1)


def test_only_rows_scored_in_both_count():
    with pytest.warns(kw.KikiwakeWarning):
        result = kw.compare(run_of([1, None, 0.5, 0]), run_of([0, 1, 0.5, None]))
    assert (result.paired, result.left_out, result.difference) == (2, 2, -0.5)
    assert [(c.row, c.before, c.after) for c in result.changed] == [(0, 1, 0)]


def test_other_data_is_refused():
    with pytest.raises(kw.InputError, match="different data"):
        kw.compare(run_of([1, 0]), kw.Evaluate([{"n": 7}], {"m": lambda e, p: 1})(lambda n: n))


def scored_by(metric, name):
    devset = [{"n": n, "answer": "Tokyo"} for n in range(4)]
    return kw.Evaluate(devset, {"right": metric})(lambda n: "It is Tokyo", name=name)


def test_two_metrics_that_share_a_name_are_warned_of(tmp_path):
    scored_by(metrics.exact_match, "strict").save(tmp_path / "strict.jsonl")
    with pytest.warns(kw.KikiwakeWarning, match="different scores in 'strict' and 'lax'"):
        kw.compare(tmp_path / "strict.jsonl", scored_by(metrics.contains, "lax"))
    assert not kw.compare(tmp_path / "strict.jsonl", scored_by(metrics.exact_match, "b")).changed


def test_a_metric_whose_file_changed_is_warned_of(tmp_path):
    accepted = tmp_path / "accepted.txt"
    accepted.write_text("")

    def metric(example, pred):
        return pred in accepted.read_text()

    before = scored_by(metric, "before")
    accepted.write_text("It is Tokyo")
    with pytest.warns(kw.KikiwakeWarning, match=r"same prediction different scores .*row 0, 1, 2"):
        kw.compare(before, scored_by(metric, "after"))


def test_macro_f1_is_compared_as_macro_f1():
    golds, first, second = (list(s) for s in ("aaaaaabbbc", "aaaaaaaaba", "aaaaabbbbc"))
    evaluate = kw.Evaluate([{"n": n, "label": g} for n, g in enumerate(golds)], metrics.macro_f1)
    result = kw.compare(evaluate(lambda n: first[n]), evaluate(lambda n: second[n]))

    def gap(swapped):
        pairs = [(b, a) if s else (a, b) for a, b, s in zip(first, second, swapped, strict=True)]
        before, after = (
            f1_score(golds, side, average="macro") for side in zip(*pairs, strict=True)
        )
        return after - before

    # Only these rows differ, so these are all the permutations.
    swaps = [[0] * 5 + [a, b, c, 0, d] for a, b, c, d in np.ndindex(2, 2, 2, 2)]
    exact = np.mean([abs(gap(swap)) >= gap(swaps[0]) - 1e-9 for swap in swaps])
    assert result.difference == pytest.approx(gap(swaps[0]))
    assert result.p_value == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize(("size", "right"), [(30, 0.7), (30, 0.95), (200, 0.8)])
def test_the_macro_f1_interval_covers_the_truth(size, right):
    shares = np.array([0.6, 0.3, 0.1])
    cells = shares[:, None] * (np.eye(3) * right + (1 - np.eye(3)) * (1 - right) / 2)
    truth = np.mean(2 * cells.diagonal() / (cells.sum(0) + cells.sum(1)))
    covered = []
    for drawn in np.random.default_rng(0).choice(9, (1000, size), p=cells.ravel()):
        low, high = macro_f1.interval([((str(cell // 3), str(cell % 3)),) for cell in drawn])
        covered.append(low <= truth <= high)
    assert np.mean(covered) >= 0.92


def test_the_macro_f1_jackknife_agrees_with_scikit_learn():
    golds, labels = list("aaaabbbc"), list("aabzbbac")
    tally = macro_f1._Tally([(pair,) for pair in zip(golds, labels, strict=True)])
    expected = [
        f1_score(np.delete(golds, n), np.delete(labels, n), average="macro") for n in range(8)
    ]
    assert tally.f1_without_one(np.ones(8)) == pytest.approx(expected)


def test_csv_cells_cannot_run_as_formulas(tmp_path):
    texts = ["=1+1", " @SUM(A1)", "+1", "-2+3", "\tx", "＝1"]
    devset = [{"n": n, "answer": text, "number": -1} for n, text in enumerate(texts)]
    kw.Evaluate(devset, metrics.exact_match)(lambda n: texts[n]).to_csv(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["prediction"] for row in rows] == [f"'{text}" for text in texts]
    assert {(row["example.number"], row["score.exact_match"]) for row in rows} == {("-1", "1.0")}


def test_ir_measures_reads_the_trec_files_and_agrees(tmp_path):
    rankings = [["x", "x", "New York", "b"], ["b", "y"], [], ["New_York"]]
    devset = [{"n": n, "right": ["New York", "b"]} for n in range(5)]
    ours = [metrics.recall_at(3), metrics.ndcg_at(3), metrics.mrr]
    with pytest.warns(kw.KikiwakeWarning, match="1 failed"):
        run = kw.Evaluate(devset, [m.using(gold="right") for m in ours])(lambda n: rankings[n])
    files = str(tmp_path / "a.run"), str(tmp_path / "a.qrels")
    run.to_trec(*files)
    measures = [ir_measures.R @ 3, ir_measures.nDCG @ 3, ir_measures.RR]
    theirs = ir_measures.calc_aggregate(
        measures, ir_measures.read_trec_qrels(files[1]), ir_measures.read_trec_run(files[0])
    )
    assert list(run.scores.values()) == pytest.approx([theirs[m] for m in measures])
