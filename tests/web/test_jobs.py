"""Jobs that the test holds up, clients that it hangs up, and a clock that it moves."""

import asyncio
import itertools
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import pytest
from starlette.requests import ClientDisconnect

import kikiwake as kw
from kikiwake._base.checkpoints import checkpoint, watched_by
from kikiwake._base.errors import code_of
from kikiwake._base.locks import cached_property
from kikiwake._sound.documents.editing import edited
from kikiwake._sound.matching.threads import map_batches
from kikiwake._sound.search import Search
from kikiwake._web import building, jobs, saving, turns
from kikiwake._web.api import create_app
from kikiwake._web.catalog import Catalog
from kikiwake._web.jobs import Jobs

PATIENCE = 60  # Only a failing test waits so long.
WORDS = ["".join(morae) for morae in itertools.product("アカサタナマラ", repeat=3)]


class Client:
    def __init__(self):
        self.left = asyncio.Event()

    async def receive(self):
        await self.left.wait()
        return {"type": "http.disconnect"}


class Endless:
    """Work that goes from checkpoint to checkpoint until it is stopped."""

    def __init__(self):
        self.started, self.ended = threading.Event(), threading.Event()

    def __call__(self, *_):
        self.started.set()
        try:
            for _ in range(PATIENCE * 1000):
                checkpoint()
                self.ended.wait(0.001)
        except turns.Stopped:
            self.ended.set()
            raise


def run(scenario):
    """In a thread, since the browser's driver may keep a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, asyncio.wait_for(scenario(), 120)).result()


async def happens(event):
    assert await asyncio.to_thread(event.wait, PATIENCE)


def client_of(**limits):
    app = create_app(Catalog({"own": kw.Index(["アシモト", "サクラ", *WORDS])}, {}, None), **limits)
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost/api/")


def test_a_small_job_passes_endless_ones_which_stop_on_all_threads_when_their_clients_leave():
    async def scenario():
        runner, leaver, works = Jobs(PATIENCE), Client(), [Endless() for _ in range(4)]
        on_two_threads = partial(map_batches, lambda batch: batch[0](), works[2:], 2, id)
        large = [
            asyncio.create_task(runner.run(leaver, one)) for one in [*works[:2], on_two_threads]
        ]
        for work in works:
            await happens(work.started)
        assert await runner.run(Client(), lambda: "small") == "small"
        leaver.left.set()
        for task in large:
            with pytest.raises(ClientDisconnect):
                await task
        for work in works:
            await happens(work.ended)

    run(scenario)


def test_the_job_that_has_worked_least_gets_the_next_turn(monkeypatch):
    now, order, shared = [0.0], [], turns.Turns(PATIENCE)
    monkeypatch.setattr(turns, "monotonic", lambda: now[0])
    made = {}
    for name, now[0] in {"holder": 0.0, "oldest": 0.0, "older": 0.3, "newest": 0.6}.items():
        made[name] = turns.Job(shared)
    now[0], holder = 0.7, made.pop("holder")
    holder.checkpoint()

    def take_a_turn(name):
        made[name].checkpoint()
        order.append(name)
        made[name].stop(ClientDisconnect())

    with ThreadPoolExecutor(3) as pool:
        done = [pool.submit(take_a_turn, name) for name in made]
        while len(shared.due) < 3 and not any(one.done() for one in done):
            threading.Event().wait(0.001)
        holder.stop(ClientDisconnect())
    assert order == ["newest", "older", "oldest"]


def test_a_job_that_waits_for_the_lock_of_a_paused_one_does_not_hold_it_up(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0.001)
    lock = threading.Lock()

    def work():
        for _ in range(20):
            checkpoint()
            assert lock.acquire(timeout=PATIENCE)
            threading.Event().wait(0.002)
            checkpoint()
            lock.release()
        return "done"

    async def scenario():
        runner = Jobs(PATIENCE)
        return await asyncio.gather(*(runner.run(Client(), work) for _ in range(3)))

    assert run(scenario) == ["done"] * 3


def test_a_long_job_too_many_is_refused_until_another_ends(monkeypatch):
    now, shared = [0.0], turns.Turns(1000)
    monkeypatch.setattr(turns, "monotonic", lambda: now[0])
    *allowed, refused, later = (turns.Job(shared) for _ in range(turns.MOST_LONG_JOBS + 2))
    for job in allowed:
        now[0] += turns.LONG_SECONDS
        job.checkpoint()
    with pytest.raises(turns.Stopped) as stopped:
        refused.checkpoint()
    assert code_of(stopped.value.reason)[0] == "busy"
    allowed[-1].stop(ClientDisconnect())
    later.checkpoint()


@pytest.mark.parametrize(
    ("route", "asked"),
    [
        ("search", {"params": {"q": "マクラ"}}),
        ("search", {"params": {"q": "ヌ" * 64}}),
        ("pairs", {}),
        ("link", {"params": {"list": "own", "other": "own"}}),
        ("parody", {"json": {"lyrics": "さくら"}}),
        ("mark", {"json": {"lyrics": "かの山", "line": 1, "sung": "カノヤマ"}}),
        ("find", {"json": {"text": "足元を見る"}}),
        ("mend", {"json": {"text": "足元", "changes": [{"start": 0, "end": 1, "word": "手"}]}}),
        ("csv", {"json": {"rows": [["a"]]}}),
        ("lists", {"content": "サクラ\nマクラ\n"}),
    ],
)
def test_each_kind_of_job_is_stopped_at_the_time_limit(monkeypatch, route, asked):
    monkeypatch.setattr(turns, "monotonic", partial(next, itertools.count(step=10)))

    async def scenario():
        async with client_of(time_limit=5) as client:
            method = "POST" if {"json", "content"} & set(asked) else "GET"
            return await client.request(method, route, **asked)

    response = run(scenario)
    problem = response.json()
    assert (response.status_code, problem["code"]) == (422, "too_slow")
    assert problem["details"] == {"limit": 5}
    assert "--time-limit" in problem["error"]


def test_work_in_stages_gives_the_same_results():
    index, passed = kw.Index(WORDS), []
    plain = list(index.pairs(0.8))
    with watched_by(lambda: passed.append(threading.get_ident())):
        assert list(index.pairs(0.8)) == plain
    assert plain
    assert len(set(passed)) > 1


def test_cheap_searches_pass_costly_ones_and_a_full_server_answers_503(monkeypatch):
    gate, search = threading.Event(), Search.__call__

    def held_if_rare(self, batch):
        if batch[0].query.text.startswith("ヌ"):
            gate.wait(PATIENCE)
        return search(self, batch)

    monkeypatch.setattr(Search, "__call__", held_if_rare)
    monkeypatch.setattr(jobs, "MOST_JOBS", 4)

    async def scenario():
        async with client_of() as client:

            def ask(query, k=10):
                return client.get("search", params={"q": query, "k": k})

            costly = [asyncio.create_task(ask("ヌ" * 64)) for _ in range(6)]
            costly.append(asyncio.create_task(ask("ヌ", 1)))  # A short query may be costly too.
            cheap = await asyncio.gather(*map(ask, ["サクラン", "😀", "アシオト"] * 2))
            gate.set()
            return cheap, await asyncio.gather(*costly)

    cheap, costly = run(scenario)
    answers = [one.json().get("code") or one.json()["hits"][0]["word"] for one in cheap]
    assert answers == ["サクラ", "unreadable", "アシモト"] * 2
    assert sorted(one.status_code for one in costly) == [200] * 5 + [503] * 2
    assert max(costly, key=lambda one: one.status_code).headers["Retry-After"] == "1"


def test_a_list_is_built_once_for_all_and_no_longer_than_anyone_waits(monkeypatch):
    monkeypatch.setattr(building, "_BUILD", f"import time; time.sleep({PATIENCE})")
    monkeypatch.setattr(building, "_GRACE_SECONDS", 0)
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *it, **how: started.append(start(*it, **how)) or started[-1]
    )

    async def scenario():
        builds = building.Builds()
        with builds.awaiting("people"), builds.awaiting("people"):
            (process,) = started
        return await asyncio.to_thread(process.wait)

    assert run(scenario) != 0


def test_instances_work_out_a_cached_property_at_the_same_time():
    both = threading.Barrier(2)

    class Slow:
        @cached_property
        def value(self):
            return both.wait(PATIENCE)

    instances = Slow(), Slow()
    with ThreadPoolExecutor(2) as pool:
        values = list(pool.map(lambda one: one.value, instances))
    assert sorted(values) == [0, 1]
    assert [one.value for one in instances] == values


def test_texts_that_are_compared_in_parts_keep_their_line_ends(monkeypatch):
    monkeypatch.setattr(saving, "_MOST_CELLS", 20_000)
    lines = [chr(ord("一") + at) * 3 + ("\r\n" if at % 3 else "\n") for at in range(300)]
    original, kept = "".join(lines), "".join(["ー", *lines[:30], *lines[120:], "ー"])
    assert edited(original, saving.edits_between(original, kept.replace("\r", ""))) == kept
    for other in ("", "ヌ" * 3000):
        assert edited(original, saving.edits_between(original, other)) == other


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Needs SIGINT.")
def test_ctrl_c_stops_a_server_that_is_at_work(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS), encoding="utf-8")
    command = [sys.executable, "-m", "kikiwake", "serve", "--port", "0", "--words", "words.txt"]
    names = "\n".join(map("".join, itertools.product("bcdfglmprs", repeat=5))).encode()
    head = f"POST /api/lists HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(names)}\r\n\r\n"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as server:
        try:
            url = httpx.URL(re.search(r"http://\S+/", server.stdout.readline())[0])
            with socket.create_connection((url.host, url.port)) as upload:
                upload.sendall(head.encode() + names)
                small = httpx.post(url.join("api/lists"), content="桜", trust_env=False, timeout=60)
                assert small.json()["entries"] == 1
                server.send_signal(signal.SIGINT)
                answer = upload.makefile("rb").read().partition(b"\r\n\r\n")[2]
            assert json.loads(answer)["error"] == "The server is stopping."
            assert "Traceback" not in server.communicate(timeout=PATIENCE)[1]
        finally:
            server.kill()
