import csv
import sys

import numpy as np
import pandas as pd
import pytest

import kikiwake as kw
from kikiwake import metrics


def test_a_data_frame_is_the_same_data_as_its_records():
    records = [
        {"id": "a", "n": 1, "size": 0.5, "answer": "1", "ids": ["x"], "note": None},
        {"id": "b", "n": 2, "size": None, "answer": "3", "ids": ["y", "z"], "note": "hard"},
    ]
    frame = pd.DataFrame(records).set_index("id")
    frame["ids"] = frame["ids"].map(np.array)

    def evaluate(devset):
        return kw.Evaluate(devset, metrics.exact_match)(lambda n: repr(n))

    for devset in (frame, frame.convert_dtypes()):
        run = evaluate(devset)
        assert [row.example for row in run.rows] == records
        assert (run.score, kw.compare(run, evaluate(records)).paired) == (0.5, 2)


def test_a_missing_gold_is_unscored_and_not_the_text_nan():
    frame = pd.DataFrame({"n": [1, 2, 3], "answer": [1, None, 3]}).iloc[::-1]
    with pytest.warns(kw.KikiwakeWarning, match="1 unscored"):
        run = kw.Evaluate(frame, metrics.exact_match)(lambda n: str(n))
    assert run.score == 1


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame([[1, 2]], columns=["n", "n"]), "2 columns named 'n'"),
        (pd.DataFrame(columns=["n"]), "empty|no examples"),
    ],
)
def test_a_frame_that_cannot_be_examples_is_refused(frame, cause):
    with pytest.raises(kw.InputError, match=cause):
        kw.Evaluate(frame, metrics.exact_match)


def test_to_pandas_has_the_columns_of_the_csv_and_keeps_values_as_they_are(tmp_path):
    devset = [{"n": n, "answer": "=1"} for n in range(3)]
    evaluate = kw.Evaluate(devset, metrics.exact_match, repeats=2, save_to=tmp_path / "run.jsonl")
    with pytest.warns(kw.KikiwakeWarning):
        run = evaluate(lambda n: {"answer": f"={2 // n}", "span": (n, n)})
    run.to_csv(tmp_path / "run.csv")
    columns = next(csv.reader((tmp_path / "run.csv").read_text("utf-8-sig").splitlines()))
    for frame in (run.to_pandas(), kw.load_run(tmp_path / "run.jsonl").to_pandas()):
        assert list(frame.columns) == columns
        assert frame["score.exact_match"].dtype == float
        assert frame["score.exact_match"].mean() == pytest.approx(run.score)
        assert frame["failure"].notna().sum() == 2
        assert (frame["example.answer"][5], frame["prediction.span"][5]) == ("=1", (2, 2))


def test_only_to_pandas_needs_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    run = kw.Evaluate([{"n": 1, "answer": "1"}], metrics.exact_match)(lambda n: n)
    with pytest.raises(kw.KikiwakeError, match="pip install pandas"):
        run.to_pandas()
