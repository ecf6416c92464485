"""Runs of version 1 open whole in both their shapes, and what they paid for is not paid again."""

import importlib
import json
import shutil
from pathlib import Path

import pytest

import kikiwake as kw
from kikiwake import metrics

V1 = Path(__file__).parent / "v1"
FILES = sorted(V1.rglob("*.jsonl"))
SPANS = [{"text": text, "span": (2, len(text))} for text in ["a cat", "a horse", "a cat"]]


def in_the_file(path):
    """The last line of each row, read without kikiwake."""
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return list({(row["index"], row["repeat"]): row for row in lines if "index" in row}.values())


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_row_opens_and_is_saved_again_as_it_was(file, tmp_path):
    before = file.read_bytes()
    kw.load_run(file).save(tmp_path / "new.jsonl")
    assert '"version": 2' in (tmp_path / "new.jsonl").read_text()
    for run in map(kw.load_run, [file, tmp_path / "new.jsonl"]):
        assert run.missing == 0
        for row, line in zip(run.rows, in_the_file(file), strict=True):
            assert [row.example, row.prediction] == [line["example"], line["prediction"]]
            assert [row.error, row.seconds] == [line.get("error"), line.get("seconds")]
            assert [list(step) for step in row.trace or []] == line.get("trace", [])
            assert list(row.scores) == list(line["scores"])
            for name, saved in line["scores"].items():
                saved = saved if isinstance(saved, dict) else {"score": saved}
                assert row.scores[name] == saved["score"]
                assert getattr(row.scores[name], "feedback", "") == saved.get("feedback", "")
                assert list(getattr(row.scores[name], "parts", [])) == list(saved.get("parts", []))
    assert file.read_bytes() == before


def never_called(**inputs):
    pytest.fail("A saved answer was not reused.")


def test_a_file_with_types_is_reused_with_them(tmp_path):
    path = shutil.copy(V1 / "typed/spans.jsonl", tmp_path)
    assert kw.load_run(path).scores == {"same_span": 0.75}
    assert [row.cluster for row in kw.load_run(path).rows] == [None, None, 0, None]
    evaluate = kw.Evaluate(
        SPANS[::-1], lambda e, p: p.span == e.span and "a" in p.letters, inputs="text", save_to=path
    )
    run = evaluate(never_called, same_program=True)
    assert (run.score, run.reused) == (1, 3)


def test_a_reduced_file_is_still_a_baseline():
    evaluate = kw.Evaluate(SPANS[:2], {"same_span": lambda e, p: p.span == e.span}, repeats=2)
    run = evaluate(lambda text: {"span": (0, 0)}).reduce("all")
    assert run.require(no_worse_than=V1 / "typed/reduced.jsonl").before == 1


def test_a_list_that_may_have_been_a_tuple_gives_no_false_score(tmp_path, caplog):
    path = shutil.copy(V1 / "resume/own-program.jsonl", tmp_path)
    devset = [row.example for row in kw.load_run(path).rows]
    assert "does not record Python types" in caplog.text

    def evaluate(metric, program):
        return kw.Evaluate(devset, metric, inputs="question", save_to=path)(
            program, same_program=True
        )

    assert evaluate(metrics.mrr, never_called).score == 0.5
    assert evaluate(lambda example, pred: pred.label == "a", never_called).score == 1
    run = evaluate(lambda e, pred: pred.doc_ids == ("2", "1"), lambda _: {"doc_ids": ("2", "1")})
    assert (run.score, run.reused) == (1, 0)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The program that made the samples without types, in a copy of their folder."""
    shutil.copytree(V1 / "resume", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KIKIWAKE_CACHE_DIR", str(tmp_path))
    monkeypatch.syspath_prepend(V1 / "resume")
    program = importlib.import_module("first_release")
    with program.scripted_llm() as server:
        yield program
    assert not server.calls


@pytest.mark.parametrize(
    "name", ["own-program", "eval-predictions", "rank-by-llm", "rank-by-reasoning-llm", "bench-llm"]
)
def test_a_new_run_finds_its_replies_in_the_cache_and_pairs_with_the_old(release, name):
    release.jobs()[name]("new.jsonl")
    then, now = kw.load_run(f"{name}.jsonl"), kw.load_run("new.jsonl")
    assert now.scores == pytest.approx(then.scores, abs=1e-12)
    assert (now.usage.calls, now.failures) == (0, [])
    # That release's default judge asked three times for each grade, and today's asks once.
    spared = {"own-program": 8, "eval-predictions": 4}.get(name, 0)
    assert now.usage.cached_calls == then.usage.calls + then.usage.cached_calls - spared > 0
    assert kw.compare(then, now).paired == len(then.rows)
