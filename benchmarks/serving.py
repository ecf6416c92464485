"""32 clients on the largest built-in list for 30 s, against the same server's cheapest route."""

import http.client
import itertools
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import kikiwake as kw

CLIENTS = 32
SECONDS = 30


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


def main(port: int) -> None:
    queries = [query.query for query in kw.load_default_dataset().queries]
    paths = [f"/api/search?q={quote(query)}" for query in queries]
    bare, _ = load(port, ["/api/options"], 5, "no search")
    rate, errors = load(port, paths, SECONDS, "search of the list 'all'")
    print(f"{rate / bare:.2f}x the rate of a route that does no search")
    sys.exit(bool(errors))


if __name__ == "__main__":
    command = [sys.executable, "-m", "kikiwake", "serve", "--list", "all", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            main(int(re.search(r":(\d+)/", server.stdout.readline())[1]))
        finally:
            server.terminate()
