"""A server on the largest built-in list: under load, beside large jobs, and when it is stopped.

32 clients search it for 15 s, and are compared with the same server's cheapest route. Then each of
the largest jobs that the limits allow runs for 6 s, and is sent again if it ends. Meanwhile a small
job of each kind is sent in turn, over and over. The table has each one's longest wait, and that as
a multiple of its median wait on the idle server. Its last column is how long the server went on
using the CPU after the large job's client hung up. The script reads that from Linux's /proc.
"""

import http.client
import itertools
import json
import os
import re
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from _server_jobs import SEVERAL, Job, largest_jobs, small_jobs

import kikiwake as kw
from kikiwake._base.files import cache_dir

CLIENTS = 32
SECONDS, SECONDS_BESIDE = 15, 6
LONGEST_WAIT = 1.0


def client(port: int, paths: list[str], until: float) -> tuple[list[float], int]:
    connection, waits, errors = http.client.HTTPConnection("127.0.0.1", port, timeout=30), [], 0
    for path in itertools.cycle(paths):
        if (started := time.perf_counter()) > until:
            break
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            errors += not response.read() or response.status != 200
        except (OSError, http.client.HTTPException):
            connection.close()
            errors += 1
        waits.append(time.perf_counter() - started)
    return waits, errors


def load(port: int, paths: list[str], seconds: float, name: str) -> tuple[float, int]:
    until = time.perf_counter() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        turns = (paths[n * 4 :] + paths[: n * 4] for n in range(CLIENTS))
        results = list(pool.map(lambda own: client(port, own, until), turns))
    waits = [1000 * wait for own, _ in results for wait in own]
    errors, rate = sum(count for _, count in results), len(waits) / seconds
    p50, p99 = (statistics.quantiles(waits, n=100)[at] for at in (49, 98))
    print(f"{name}: {rate:,.0f} requests/s, p50 {p50:.0f} ms, p99 {p99:.0f} ms, {errors} errors")
    return rate, errors


def send(port: int, job: Job) -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("POST" if job.body else "GET", f"/api/{job.path}", job.body)
    return connection


def answer_of(connection: http.client.HTTPConnection) -> bytes:
    with closing(connection):
        response = connection.getresponse()
        if response.status != 200:
            sys.exit(f"A job was answered with status {response.status}: {response.read()!r}")
        return response.read()


def seconds_for(port: int, job: Job) -> float:
    started = time.perf_counter()
    answer = answer_of(send(port, job))
    seconds = time.perf_counter() - started
    if job.path == "lists":  # So many lists would push out those that the large jobs use.
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("DELETE", f"/api/lists/{json.loads(answer)['id']}")
            connection.getresponse()
    return seconds


def keep_asking(port: int, job: Job, enough: threading.Event) -> None:
    while not enough.is_set():
        with closing(send(port, job)) as connection:
            while not select.select([connection.sock], [], [], 0.02)[0]:
                if enough.is_set():
                    return
            answer_of(connection)


def longest_waits(port: int, small: dict[str, Job], large: list[Job]) -> dict[str, float]:
    waits, enough = dict.fromkeys(small, 0.0), threading.Event()
    with ThreadPoolExecutor(len(large)) as pool:
        asking = [pool.submit(keep_asking, port, job, enough) for job in large]
        until = time.perf_counter() + SECONDS_BESIDE
        try:
            while time.perf_counter() < until:
                for name, job in small.items():
                    waits[name] = max(waits[name], seconds_for(port, job))
                    time.sleep(0.03)  # The large jobs get on with their work meanwhile.
        finally:
            enough.set()
    for one in asking:
        one.result()
    return waits


def cpu_ticks(pid: int) -> int:
    """Those of a process and of its children."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if pid in (int(path.parent.name), int(fields[1])):
                ticks += int(fields[11]) + int(fields[12])
    return ticks


def seconds_until_idle(pid: int) -> float:
    started = time.perf_counter()
    while True:
        seconds, before = time.perf_counter() - started, cpu_ticks(pid)
        time.sleep(0.1)
        if abs(cpu_ticks(pid) - before) <= 1:
            return seconds


def beside_large_jobs(port: int, pid: int, large: dict[str, list[Job]], small: dict[str, Job]):
    alone = {
        name: statistics.median(seconds_for(port, job) for _ in range(5))
        for name, job in small.items()
    }
    print(f"\n| Beside | {' | '.join(small)} | Stops in |\n|{'---|' * (len(small) + 2)}")
    print(f"| nothing | {' | '.join(f'{1000 * wait:.0f} ms' for wait in alone.values())} | |")
    longest = 0.0
    for name, jobs in large.items():
        waits = longest_waits(port, small, jobs)
        cells = [f"{1000 * waits[one]:.0f} ms ({waits[one] / alone[one]:.0f}x)" for one in small]
        print(f"| {name} | {' | '.join(cells)} | {seconds_until_idle(pid):.1f} s |", flush=True)
        longest = max(longest, *waits.values())
    print(f"\nThe longest wait of a small job: {longest:.2f} s")
    return longest


def interrupt(server: subprocess.Popen[str], port: int, jobs: list[Job]) -> None:
    connections = [send(port, job) for job in jobs]
    time.sleep(2)
    started = time.perf_counter()
    server.send_signal(signal.SIGINT)
    server.wait(60)
    seconds = time.perf_counter() - started
    print(f"Ctrl-C stopped the server in {seconds:.1f} s, with {len(jobs)} large jobs running")
    for connection in connections:
        connection.close()


def main(server: subprocess.Popen[str]) -> None:
    port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
    queries = [query.query for query in kw.load_default_dataset().queries]
    paths = [f"/api/search?q={quote(query)}" for query in queries]
    bare, _ = load(port, ["/api/options"], 3, "no search")
    rate, errors = load(port, paths, SECONDS, "search of the list 'all'")
    print(f"{rate / bare:.2f}x the rate of a route that does no search")

    def post(table: bytes) -> str:
        return json.loads(answer_of(send(port, Job("lists", table))))["id"]

    large = largest_jobs(post)
    longest = beside_large_jobs(port, server.pid, large, small_jobs(post))
    interrupt(server, port, large[SEVERAL])
    sys.exit(bool(errors) or longest > LONGEST_WAIT)


if __name__ == "__main__":
    command = [sys.executable, "-m", "kikiwake", "serve", "--list", "all", "--port", "0"]
    with tempfile.TemporaryDirectory() as cache:
        # This cache has only two lists, so that another must be built.
        Path(cache, "lists").mkdir()
        for name in ("all", "nouns"):
            kw.Index.builtin(name)
            for path in (cache_dir() / "lists").glob(f"{name}-*"):
                Path(cache, "lists", path.name).symlink_to(path)
        env = os.environ | {"KIKIWAKE_CACHE_DIR": cache}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as running:
            try:
                main(running)
            finally:
                running.terminate()
