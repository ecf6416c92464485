import contextlib
import multiprocessing
import os
import signal
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

import pytest
from distributed import Client, Future, LocalCluster

import kikiwake as kw
from kikiwake import metrics

DEVSET = [{"n": n, "answer": str(n)} for n in range(40)]


def test_a_process_pool_and_a_program_that_cannot_reach_it():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        metric = metrics.weighted((1, metrics.exact_match), (1, metrics.token_f1))
        evaluate = kw.Evaluate(DEVSET, metric, inputs=["n"], executor=pool)
        assert evaluate(abs).parts == {"weighted/exact_match": 1, "weighted/token_f1": 1}
        with pytest.raises(kw.RunError, match="The executor failed"):
            evaluate(lambda n: n)


def test_a_dask_cluster_that_loses_a_worker(tmp_path):
    path, victim = tmp_path / "run.jsonl", tmp_path / "victim"

    def program(n):
        pid = os.getpid()
        has_worked = tmp_path / str(pid)
        if n >= 20 and has_worked.exists() and claim(victim, f"{n} {pid}"):
            # Rows that are not yet saved die with the worker, and the run must show both workers.
            deadline = time.monotonic() + 60
            while f'"pid": {pid}' not in path.read_text() and time.monotonic() < deadline:
                time.sleep(0.01)
            os.kill(pid, signal.SIGKILL)
        has_worked.touch()
        time.sleep(0.02)
        return {"answer": n, "pid": pid}

    def claim(file, text):
        """Only the first caller succeeds, so only one worker dies."""
        with contextlib.suppress(FileExistsError), file.open("x") as claimed:
            return claimed.write(text)

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        executor = client.get_executor(pure=False)
        run = kw.Evaluate(DEVSET, metrics.exact_match, executor=executor, save_to=path)(program)
    assert (run.score, run.failures, kw.load_run(path).missing) == (1, [], 0)
    workers = {row.prediction.pid for row in run.rows}
    assert len(workers) >= 2
    assert os.getpid() not in workers
    fatal_row, dead_worker = map(int, victim.read_text().split())
    assert dead_worker in workers
    assert run.rows[fatal_row].prediction.pid != dead_worker


@pytest.mark.parametrize(("losses", "unscored"), [(1, 0), (2, 1)])
def test_a_row_whose_worker_is_lost_as_its_result_arrives_runs_once_more(
    monkeypatch, losses, unscored
):
    fetch, fetched = Future._result, []

    # A worker that is really killed hits this moment only now and then.
    async def fetch_and_hear_of_the_loss(future, **options):
        result = await fetch(future, **options)
        fetched.append(future.key)
        if len(fetched) <= losses:
            future.client._handle_lost_data(future.key)
        return result

    monkeypatch.setattr(Future, "_result", fetch_and_hear_of_the_loss)
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with (
        Client(n_workers=1, dashboard_address=None, **options) as client,
        warnings.catch_warnings(action="ignore"),
    ):
        executor = client.get_executor(pure=False)
        evaluate = kw.Evaluate(DEVSET[:2], metrics.exact_match, 1, inputs=["n"], executor=executor)
        run = evaluate(abs)
    assert (run.score, len(run.failures), len(fetched)) == (1, unscored, 3)
