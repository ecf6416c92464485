import datetime
import functools
import json
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import kikiwake as kw
from kikiwake import metrics

DEVSET = [{"n": n, "answer": f"word {n}"} for n in range(6)]

SCRIPT = """
import os, resource, signal, time
import kikiwake as kw

def program(n):
    with open("calls", "a") as log:
        log.write(f"{n}\\n")
    while n >= 20 and os.path.exists("stall"):
        time.sleep(0.01)
    return f"word {n}"

if os.path.exists("small-disk"):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2500, 2500))
devset = [{"n": n, "answer": f"word {n}"} for n in range(30)]
evaluate = kw.Evaluate(devset, kw.metrics.exact_match, 4, save_to="run.jsonl")
print(evaluate(program, same_program=True).score)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "job.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return functools.partial(subprocess.Popen, [sys.executable, "job.py"], cwd=tmp_path, **pipes)


def calls(folder):
    log = folder / "calls"
    return sorted(map(int, log.read_text().split())) if log.exists() else []


def stalled(start, folder):
    """The script with 20 rows saved and 4 in flight."""
    (folder / "stall").touch()
    process, deadline = start(), time.monotonic() + 60
    while len(calls(folder)) < 24:
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return process


def assert_resumes(start, folder):
    saved = {row.index for row in kw.load_run(folder / "run.jsonl").rows}
    (folder / "calls").unlink()
    assert start().communicate() == (
        "1.0\n",
        f"Reused {len(saved)} of 30 answers from run.jsonl.\n",
    )
    assert calls(folder) == sorted(set(range(30)) - saved)
    assert kw.load_run(folder / "run.jsonl").missing == 0
    return saved


def test_a_second_process_is_refused_and_a_killed_one_is_resumed(start, tmp_path):
    process = stalled(start, tmp_path)
    assert "in use by another run" in start().communicate()[1]
    process.kill()
    process.communicate()
    (tmp_path / "stall").unlink()
    assert assert_resumes(start, tmp_path) == set(range(20))


def test_ctrl_c_keeps_the_rows_in_flight(start, tmp_path):
    process = stalled(start, tmp_path)
    process.send_signal(signal.SIGINT)
    time.sleep(1)
    (tmp_path / "stall").unlink()
    printed = process.communicate()[1]
    assert "KeyboardInterrupt" in printed
    assert "run the same again and pass same_program=True" in printed
    assert assert_resumes(start, tmp_path) == set(range(24))


def test_a_full_disk_stops_the_run_and_its_torn_line_is_dropped(start, tmp_path, path):
    (tmp_path / "small-disk").touch()
    assert "Cannot write run.jsonl: File too large" in start().communicate()[1]
    assert not path.read_bytes().endswith(b"\n")
    (tmp_path / "small-disk").unlink()
    assert 0 < len(assert_resumes(start, tmp_path)) < 30


class Program:
    def __init__(self, word="word"):
        self.word, self.count, self.calls, self.broken = word, 0, [], set()

    def __call__(self, n):
        self.count += 1
        self.calls.append(n)
        assert n not in self.broken
        return {"answer": f"{self.word} {n}"}


def test_only_failed_rows_run_again_and_a_paid_answer_is_scored_again(path):
    program, judge_down = Program(), {4}
    program.broken.add(2)
    evaluate = kw.Evaluate(DEVSET, lambda e, p: None if e.n in judge_down else 1, save_to=path)
    with pytest.warns(kw.KikiwakeWarning):
        evaluate(program)
    for state in (program.broken, program.calls, judge_down):
        state.clear()
    run = evaluate(program, same_program=True)
    assert (program.calls, run.score, run.failures, run.reused) == ([2], 1, [], 5)
    assert len(path.read_text().splitlines()) == 7


def test_new_or_changed_metrics_do_not_call_the_program(path):
    program = Program("other")
    kw.Evaluate(DEVSET, {"m": lambda e, p: 0.1}, save_to=path)(program)
    run = kw.Evaluate(DEVSET, {"m": lambda e, p: 0.2, "f1": metrics.token_f1}, save_to=path)(
        program, same_program=True
    )
    saved = kw.load_run(path)
    assert run.scores == saved.scores == pytest.approx({"m": 0.2, "f1": 0.5})
    assert saved.rescore(lambda e, p: p.answer.endswith(str(e.n))).score == 1
    assert program.count == 6


def test_a_finished_run_is_run_afresh_and_kept_as_private_as_it_was(path, caplog):
    evaluate = kw.Evaluate(DEVSET, metrics.exact_match, save_to=path)
    evaluate(Program("bad"))
    path.chmod(0o640)
    assert [evaluate(Program(word)).score for word in ("word", "worse")] == [1, 0]
    files = [path.with_name(name) for name in ("run.old-1.jsonl", "run.old-2.jsonl", "run.jsonl")]
    assert [kw.load_run(f).rows[0].prediction.answer for f in files] == [
        "bad 0",
        "word 0",
        "worse 0",
    ]
    assert {file.stat().st_mode & 0o777 for file in files} == {0o640}
    assert f"is kept as {files[1]}" in caplog.text


def test_an_unfinished_run_is_refused_with_the_two_ways_on(path):
    program = Program()
    program.broken.add(2)
    with pytest.warns(kw.KikiwakeWarning):
        kw.Evaluate(DEVSET, metrics.exact_match, max_errors=1, save_to=path)(program)
    before, evaluate = path.read_bytes(), kw.Evaluate(DEVSET, metrics.exact_match, save_to=path)
    with pytest.raises(kw.InputError, match=r"3 of 6 rows.*same_program=True.*delete the file"):
        evaluate(Program())
    assert path.read_bytes() == before
    assert evaluate(Program(), same_program=True).reused == 2


def test_answers_are_reused_by_their_inputs_and_scored_again(path):
    program = Program()
    kw.Evaluate(DEVSET, metrics.exact_match, save_to=path)(program)
    program.calls.clear()
    # The order is another, one example is new, one is gone, and one has another gold.
    devset = [{"n": 9, "answer": "word 9"}, {"n": 5, "answer": "other"}, *DEVSET[4:0:-1]]
    run = kw.Evaluate(devset, metrics.exact_match, save_to=path)(program, same_program=True)
    assert (program.calls, run.reused, run.score) == ([9], 5, 5 / 6)
    assert "5 reused" in str(run)
    assert [row.prediction.answer for row in kw.load_run(path).rows] == [
        f"word {example['n']}" for example in devset
    ]
    assert kw.load_run(path.with_name("run.old-1.jsonl")).rows[0].prediction.answer == "word 0"


def test_more_repeats_and_a_trace_are_run_where_the_file_lacks_them(path):
    def reused(**options):
        evaluate = kw.Evaluate(DEVSET, metrics.exact_match, save_to=path, **options)
        return evaluate(Program(), same_program=True).reused

    assert [reused(), reused(repeats=3), reused(trace=True), reused()] == [0, 6, 0, 6]


def test_an_answer_to_other_input_fields_is_not_reused(path):
    def count(**inputs):
        return len(inputs)

    for inputs in (["n", "answer"], ["n"]):
        evaluate = kw.Evaluate(DEVSET, lambda e, p: p / 2, inputs=inputs, save_to=path)
        assert evaluate(count, same_program=True).score == len(inputs) / 2


def test_inputs_that_only_look_alike_in_json_are_not_reused(path):
    class Picture:
        def __init__(self, pixels):
            self.format, self._pixels = "PNG", pixels

    for pixels in (0, 1):
        evaluate = kw.Evaluate([{"picture": Picture(pixels)}], lambda e, p: p, save_to=path)
        assert evaluate(lambda picture: picture._pixels, same_program=True).score == pixels


def test_a_program_that_appends_to_its_input_changes_no_example(path):
    def chat(messages):
        messages.append({"role": "assistant"})
        return len(messages) == 2

    for reused in (0, 2):
        devset = [{"messages": [{"role": "user"}]}]
        run = kw.Evaluate(devset, lambda e, p: p, repeats=2, save_to=path)(chat, same_program=True)
        assert (run.score, run.reused) == (1, reused)


def test_saving_keeps_another_run_but_not_the_same_one(path):
    good, bad = (kw.Evaluate(DEVSET, metrics.exact_match)(Program(w)) for w in ("word", "bad"))
    for run in (good, good, bad):
        run.save(path)
    assert [kw.load_run(file).score for file in sorted(path.parent.glob("*.jsonl"))] == [0, 1]


def test_a_read_only_file_is_refused_and_a_pipe_is_written(path):
    evaluate = kw.Evaluate(DEVSET, metrics.exact_match, save_to=path)
    evaluate(Program())
    path.chmod(0o444)
    with pytest.raises(kw.InputError, match="read-only"):
        evaluate(Program(), same_program=True)
    path.unlink()
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        evaluate(Program())
        assert len(pipe.readlines()) == 7


def test_other_files_are_left_alone(path):
    run = kw.Evaluate(DEVSET, metrics.exact_match, save_to=path)(Program())
    lines = path.read_text().splitlines(keepends=True)
    for text, cause in [
        ("my notes", "not a kikiwake run file"),
        (lines[0].replace('"version": 2', '"version": 3'), "version 3"),
        (lines[0] + "{oops\n" + lines[1], "Line 2 of .* is damaged"),
        (lines[0] + lines[1] + "{}\n", "Line 3 of .* is damaged"),
    ]:
        path.write_text(text)
        with pytest.raises(kw.InputError, match=cause):
            kw.Evaluate(DEVSET, metrics.exact_match, save_to=path)(Program())
        with pytest.raises(kw.InputError, match=cause):
            run.save(path)
        assert path.read_text() == text


def test_a_file_cut_anywhere_is_resumed(path):
    evaluate = kw.Evaluate(DEVSET[:2], metrics.exact_match, save_to=path)
    evaluate(Program())
    whole = path.read_bytes()
    for size in [*range(0, len(whole), 7), len(whole) - 1]:
        path.write_bytes(whole[:size])
        assert evaluate(Program(), same_program=True).score == 1
        assert kw.load_run(path).missing == 0


class Client:
    def __init__(self):
        self.api_key, self.lock, self.region = "do-not-save", threading.Lock(), "north"


def test_values_that_json_cannot_hold_do_not_lose_the_run(path):
    loop = []
    loop.append(loop)
    odd = {
        "client": Client(),
        "loop": loop,
        "nan": float("nan"),
        "keys": {(1, 2): b"\xff", 3: {"b", "a"}},
        "array": np.arange(2),
        "day": datetime.date(2020, 1, 2),
        "surrogate": "\ud800",
    }
    devset = [{"n": 1, "answer": "x", "object": object(), **odd}]
    kw.Evaluate(devset, metrics.exact_match, save_to=path)(lambda n: {"answer": "x", **odd})
    for line in path.read_text().splitlines():
        json.loads(line, parse_constant=pytest.fail)
    assert "do-not-save" not in path.read_text()
    run = kw.load_run(path)
    saved = run.rows[0].prediction
    assert (saved.array, saved.day, saved.surrogate) == ([0, 1], "2020-01-02", "\ud800")
    assert (saved.client.region, saved["keys"]["3"]) == ("north", ["a", "b"])
    with pytest.warns(kw.KikiwakeWarning, match="JSON cannot"):
        assert run.rescore(metrics.contains).score == 1


def test_parts_labels_feedback_and_traces_survive_the_file(path):
    both = metrics.weighted((1, metrics.token_f1), (1, metrics.distinct_steps("output")))
    f1 = metrics.macro_f1.using(gold="answer", pred="answer")
    run = kw.Evaluate(DEVSET, [both, f1], trace=True, save_to=path)(kw.step(lambda n: "word 1"))
    saved = kw.load_run(path)
    assert (saved.scores, saved.parts, saved.intervals) == (run.scores, run.parts, run.intervals)
    assert saved.rows[0].scores["weighted"].feedback == run.rows[0].scores["weighted"].feedback
    assert saved.rescore(both).score == run.score
