import csv
import json
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, recall_score

import kikiwake as kw
from kikiwake._measure.calibration.correction import Evidence, corrected, from_labels


def judge(example, pred):
    return example["verdict"], f"Reason {pred}."


def examples(count=400, labelled=100):
    """People pass 60%. The judge passes nearly all of those, and many of the others."""
    chance, found = random.Random(1), []
    for n in range(count):
        truth = chance.random() < 0.6
        verdict = chance.random() < (0.97 if truth else 0.35)
        people = truth if n < labelled else None
        found.append({"n": n, "id": f"q{n}", "truth": truth, "verdict": verdict, "people": people})
    return found


def run_of(devset, metric=judge, program=lambda n: f"answer {n}", **options):
    with warnings.catch_warnings(action="ignore"):
        return kw.Evaluate(devset, metric, inputs=["n"], **options)(program, name="app")


@pytest.fixture(scope="module")
def run():
    return run_of(examples())


def test_the_figures_equal_those_of_independent_references(run):
    result = kw.calibrate(run, labels="people")
    everyone = np.array([e["verdict"] for e in examples()])
    people, verdicts = np.array([e["people"] for e in examples()[:100]]), everyone[:100]
    assert result.true_positive_rate == pytest.approx(recall_score(people, verdicts))
    assert result.true_negative_rate == pytest.approx(recall_score(people, verdicts, pos_label=0))
    assert result.kappa == pytest.approx(cohen_kappa_score(people, verdicts))
    assert result.kappa_interval.low < result.kappa < result.kappa_interval.high < 1
    wilson = binomtest(int(people.sum()), 100).proportion_ci(method="wilson")
    assert result.labels_alone_interval == pytest.approx(tuple(wilson), abs=1e-4)
    # For a judge that passes or fails, the estimate is the post-stratified mean.
    share = everyone.mean()
    expected = share * people[verdicts].mean() + (1 - share) * people[~verdicts].mean()
    assert result.score == pytest.approx(expected)
    assert np.ptp(result.interval) < 0.9 * np.ptp(result.labels_alone_interval)
    assert result.interval.low < 0.6 < result.interval.high
    assert result.score < result.uncorrected == everyone.mean()
    assert [item.row for item in result.disagreements] == list(np.flatnonzero(people != verdicts))
    first = result.disagreements.to_pandas().iloc[0]
    assert first["feedback"] == f"Reason answer {first['row']}."


@pytest.mark.parametrize(
    ("rates", "labels", "size"),
    [((0.83, 0.87), 30, 1), ((0.5, 0.5), 50, 1), ((1, 0.93), 50, 1), ((0.9, 0.8), 100, 5)],
)
def test_the_interval_covers_and_is_never_wider(rates, labels, size):
    chance, covered, count = np.random.default_rng(0), 0, 1000
    for _ in range(400):
        truth = np.repeat(chance.random(count // size) < 0.7, size)
        scores = chance.random(count) < np.where(truth, rates[0], 1 - rates[1])
        given = np.where(np.arange(count) < labels, truth, np.nan)
        evidence = Evidence(scores * 1.0, given, np.ones(count, bool), np.arange(count) // size)
        interval = corrected(evidence).interval
        assert np.ptp(interval) <= np.ptp(from_labels(evidence).interval)
        covered += interval.low <= 0.7 <= interval.high
    assert covered >= 0.92 * 400


def test_with_every_row_labelled_the_score_is_that_of_people(run):
    result = kw.calibrate(run, "truth")
    assert result.score == pytest.approx(np.mean([e["truth"] for e in examples()]))
    assert result.interval == pytest.approx(result.labels_alone_interval)


@pytest.mark.parametrize(
    "words", [(1, 0, None), ("Yes", " no", ""), ("TRUE", "FALSE", np.nan), (1.0, 0.0, pd.NA)]
)
def test_labels_may_be_written_in_many_ways(run, words):
    labels = [words[[True, False, None].index(e["people"])] for e in examples()]
    expected = kw.calibrate(run, "People").to_dict()
    for given in (labels, pd.Series(labels), dict(enumerate(labels))):
        assert kw.calibrate(run, given).to_dict() == expected


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("peple", "no field 'peple'; its fields are n, id"),
        ("n", "label on row 2 is 2"),
        ([None] * 400, "has a label yet"),
        ([True], "each of the run's 400 rows"),
        ({400: True}, "position"),
        ({0: "maybe"}, "'maybe'"),
    ],
)
def test_bad_labels_are_named(run, labels, message):
    with pytest.raises(kw.InputError, match=message):
        kw.calibrate(run, labels)


def test_labels_that_are_all_alike_leave_a_rate_unknown(run):
    passed = [e["n"] for e in examples() if e["truth"] and e["verdict"]][:5]
    result = kw.calibrate(run, dict.fromkeys(passed, True))
    assert (result.true_positive_rate, result.true_negative_rate, result.kappa) == (1, None, None)
    assert result.interval.low < 0.6
    assert "kappa unknown" in str(result)


def test_rows_picked_by_the_judges_verdict_give_no_score(run):
    failed = {e["n"]: e["truth"] for e in examples() if not e["verdict"]}
    with pytest.warns(kw.KikiwakeWarning, match="no random sample"):
        result = kw.calibrate(run, failed)
    assert (result.score, result.interval) == (None, None)
    assert result.disagreements


@pytest.mark.filterwarnings("ignore:.*outside 0 to 1")
def test_other_scales_and_directions_give_the_same_verdicts(run):
    expected = kw.calibrate(run, "people")
    grades = run.rescore(lambda example, pred: 5 if example["verdict"] else 2)
    with pytest.raises(kw.InputError, match="from 2 to 5"):
        kw.calibrate(grades, "people")
    error = kw.metrics.metric(lambda e, pred: 0 if e["verdict"] else 3, lower_is_better=True)
    for result in (
        kw.calibrate(grades, "people", threshold=4),
        kw.calibrate(run.rescore(error), "people"),
    ):
        assert result.counts == expected.counts
        assert result.interval == pytest.approx(expected.interval)


def test_a_failed_program_fails_without_a_label(run):
    devset = examples() + [{"n": n, "verdict": True} for n in range(400, 500)]
    broken = run_of(devset, program=lambda n: f"answer {n}" if n < 400 else 1 / 0)
    result, expected = kw.calibrate(broken, "people"), kw.calibrate(run, "people")
    assert result.score == pytest.approx(0.8 * expected.score)
    assert result.counts == expected.counts
    assert "failed by people too: 100" in result.notes[0]
    assert not any(row.error for row in kw.rows_to_label(broken, 500))


def test_one_failed_program_does_not_make_a_few_labels_certain():
    devset = [{"n": n, "verdict": True, "people": n < 20 or None} for n in range(300)]
    run = run_of(devset, program=lambda n: 1 / (299 - n))
    assert kw.calibrate(run, "people").interval == pytest.approx((0.835, 1), abs=0.005)


def test_rows_that_the_judge_left_unscored_are_counted():
    run = run_of(examples(), lambda example, pred: example["verdict"] / (example["n"] >= 10))
    result = kw.calibrate(run, "people")
    assert (result.rows, result.labelled) == (390, 90)
    assert [note.endswith(": 10.") for note in result.notes] == [True, True]


def test_repeats_are_not_more_labels(run):
    result = kw.calibrate(run_of(examples(), repeats=3), "people")
    once = kw.calibrate(run, "people")
    assert result.interval == pytest.approx(once.interval, abs=0.005)
    assert result.kappa_interval == pytest.approx(once.kappa_interval, abs=0.03)
    counter = iter(range(10_000))
    with pytest.raises(kw.InputError, match="repeats of row 0 have different answers"):
        kw.calibrate(run_of(examples(), program=lambda n: next(counter), repeats=2), "people")


def test_wins_and_ties_are_not_passes(server):
    server.respond = lambda call: {"reason": "It is clearer.", "better": "first"}
    devset = [{"n": 0, "question": "Why?", "answer": "So."}]
    runs = run_of(devset, kw.metrics.contains), run_of(devset, kw.metrics.contains, lambda n: "No")
    with pytest.raises(kw.InputError, match="wins, ties and losses"):
        kw.calibrate(kw.head_to_head(*runs, "gpt-4o-mini"), [True])


def fill_in(path, count):
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    for line in lines[:count]:
        line["label"] = line["example.truth"]
        line["repeat"] = "0.0"
    with path.open("w", encoding="cp932", newline="") as file:
        writer = csv.DictWriter(file, lines[0], delimiter=";")
        writer.writeheader()
        writer.writerows(sorted(lines, key=lambda line: line["row"]))
    return lines


def test_a_sheet_is_drawn_labelled_and_read_back(run, cli, tmp_path):
    run.save(tmp_path / "run.jsonl")
    assert cli("calibrate", "run.jsonl", "--export", "sheet.csv", "--size", 80).returncode == 0
    lines = fill_in(tmp_path / "sheet.csv", 60)
    assert not any("score" in name or "feedback" in name for name in lines[0])
    drawn = [row.index for row in kw.rows_to_label(run, 60)]
    assert [int(line["row"]) for line in lines[:60]] == drawn != sorted(drawn)
    expected = kw.calibrate(run, {n: examples()[n]["truth"] for n in drawn})
    assert kw.calibrate(run, tmp_path / "sheet.csv").interval == expected.interval
    printed = json.loads(cli("calibrate", "run.jsonl", "--labels", "sheet.csv", "--json").stdout)
    assert (printed["score"], printed["labelled"]) == (expected.score, 60)

    again = cli("calibrate", "run.jsonl", "--export", "sheet.csv")
    assert (again.returncode, "may hold labels" in again.stderr) == (2, True)
    with pytest.raises(kw.InputError, match="given to another answer"):
        kw.calibrate(run_of(examples(), program=lambda n: "other"), tmp_path / "sheet.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,ok\nq1,yes\nq999,no\n", "line 3 .* 0 such rows"),
        ("id,ok\nq1,yes\nq1,no\n", "contradicts"),
        ("name,ok\nq1,yes\n", "needs a column 'row' or 'id'"),
        ("id,label\nq1,yes\n", "--column"),
    ],
)
def test_a_file_of_labels_names_its_rows(run, tmp_path, text, message):
    (tmp_path / "own.csv").write_text(text)
    with pytest.raises(kw.InputError, match=message):
        kw.calibrate(run, tmp_path / "own.csv", column="ok")


def test_the_terminal_and_the_report_show_the_same(cli, tmp_path, open_page):
    run = run_of(examples(), program=lambda n: "<img src=x>[red]")
    run.save(tmp_path / "run.jsonl")
    result = kw.calibrate(run, "people")
    printed = cli("calibrate", "run.jsonl", "--labels", "people", "--report", "one.html").stdout
    cli("report", "run.jsonl", "--labels", "people", "--out", "two.html")
    pages = [open_page((tmp_path / name).as_uri()) for name in ("one.html", "two.html")]
    for text in [printed, *(page.locator(".calibration").inner_text() for page in pages)]:
        assert f"{result.interval:.3f}" in text
        assert f"{result.kappa_interval:.3f}" in text
        assert f"disagree on {len(result.disagreements)} of 100" in text
        assert "<img src=x>[red]" in text
