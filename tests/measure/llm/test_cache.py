import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time

import pytest
from llm_server import HANG, Say, ScriptedServer, first_words

import kikiwake as kw
from kikiwake._measure.llm import cache
from kikiwake._measure.llm.cache import cache_path
from kikiwake._measure.usage import Usage

# It also fails on any attempt to reach another host, with litellm left to our own set-up.
SCRIPT = """
import gc, os, sys

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect") and "127.0.0.1" not in str(arguments):
        print("REACHED OUT", arguments, flush=True)
        os._exit(3)

sys.addaudithook(watch)
gc.disable()  # Collecting is a third of the time that litellm takes to load.
for name in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS"):
    del os.environ[f"LITELLM_LOCAL_{name}"]
import kikiwake as kw

# The interrupted calls are never answered, so there is no use in waiting for them.
import kikiwake._base.workers
kikiwake._base.workers.GRACE_SECONDS = 0

queries = ["カ" + "ア" * n for n in range(12)]
try:
    output = kw.rank_by_llm(queries, [["アサ", "アシ"]] * 12, batch_size=4)
    kw.rank_by_reasoning_llm(
        ["ア"], [["ア"]], model_name="claude-haiku-4-5", reasoning_effort="low",
        api_base=os.environ["OPENAI_BASE_URL"].removesuffix("/v1"), cache=False)
    print(output.metrics_metadata["calls"], output.metrics_metadata["cached_calls"])
finally:
    gc.freeze()  # Python collects once more as it exits.
"""


def start():
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for_calls(server, process, count):
    while len(server.calls) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def rank_twelve(prefix):
    """What the script does, in this process."""
    queries = [prefix + "ア" * n for n in range(12)]
    counts = kw.rank_by_llm(queries, [["アサ", "アシ"]] * 12, batch_size=4).metrics_metadata
    return counts["calls"], counts["cached_calls"]


def rank(words=("アサ", "アシ"), **options):
    return kw.rank_by_llm(["アカ"], [list(words)], **options)


def test_all_that_shapes_a_reply_is_in_its_key(server, monkeypatch):
    rank()
    changes = [
        {"model_name": "gpt-4o"},
        {"temperature": 0.5},
        {"max_tokens": 50},
        {"topn": 1},
        {"words": ["アシ", "アサ"]},
        {"prompt_instructions": "Be good."},
        {"cache": False},
    ]
    assert all(rank(**change).metrics_metadata["calls"] == 1 for change in changes)
    same = rank(temperature=0, timeout=5, api_key="another-key", api_base=server.url + "/")
    assert (same.metrics_metadata["calls"], same.result_metadata[0]["cached"]) == (0, True)
    with ScriptedServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        assert (rank().metrics_metadata["calls"], len(other.calls)) == (1, 1)
    assert server.key.encode() not in cache_path().read_bytes()


def test_repeats_are_real_calls_and_their_cost_is_in_the_run(server):
    def program(query):
        return kw.rank_by_llm([query], [["アサ"]]).ranked_wordlists[0]

    evaluate = kw.Evaluate([{"query": "ア", "gold_doc_ids": ["アサ"]}], kw.metrics.mrr, repeats=3)
    first, second = evaluate(program).usage, evaluate(program).usage
    assert (first.calls, second.calls, second.cached_calls) == (3, 0, 3)
    assert first.cost == second.uncached_cost == pytest.approx(3 * 0.00021)


@pytest.mark.slow  # Each case loads litellm in a new process.
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_run_pays_only_for_what_is_missing(server, stop):
    server.respond = lambda call: first_words(call) if len(call.query) <= 5 else HANG
    process = start()
    wait_for_calls(server, process, 5 + 4)
    process.send_signal(stop)
    process.communicate()
    server.respond = first_words
    assert rank_twelve("カ") == (7, 5)


def test_equal_requests_in_flight_are_paid_for_once(server):
    server.respond = lambda call: Say(first_words(call), delay=0.1)
    assert kw.rank_by_llm(["ア"] * 5, [["アサ"]] * 5).ranked_wordlists == [["アサ"]] * 5
    assert len(server.calls) == 1


def test_two_processes_share_one_cache_and_the_command_clears_it(server, cli):
    both_are_calling = threading.Event()

    def respond(call):
        """The script waits for this process, so that they write at the same time."""
        if call.query.startswith("キ"):
            both_are_calling.set()
        both_are_calling.wait(60)
        return first_words(call)

    server.respond = respond
    process = start()
    wait_for_calls(server, process, 1)
    assert rank_twelve("キ") == (12, 0)
    assert process.communicate() == ("12 0\n", "")
    (model,) = json.loads(cli("cache", "--json").stdout)["models"]
    assert model == {"model": "gpt-4o-mini", "replies": 24, "cost": pytest.approx(24 * 0.00021)}
    assert "Deleted 0 replies" in cli("cache", "clear", "--model", "gpt-4o").stdout
    assert "Deleted 24 replies" in cli("cache", "clear").stdout


def test_a_newer_or_damaged_cache_is_refused_before_any_call(server):
    rank()
    connection = sqlite3.connect(cache_path())
    connection.execute("PRAGMA user_version = 2")
    connection.close()
    with pytest.raises(kw.KikiwakeError, match="version 2"):
        rank()
    cache_path().write_bytes(os.urandom(5000))
    with pytest.raises(kw.KikiwakeError, match="Move it aside"):
        rank()
    assert len(server.calls) == 1


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes.")
class TestWhoCanReadIt:
    def test_a_new_cache_and_its_journal_are_private_under_any_umask(self):
        umask = os.umask(0o007)
        try:
            with cache._open() as connection:
                connection.execute("BEGIN")
                connection.execute("INSERT INTO replies VALUES ('k', 'm', 0, 0, 'private')")
                files = cache_path().parent.glob("llm.sqlite*")
                modes = {file.name: file.stat().st_mode & 0o777 for file in files}
        finally:
            os.umask(umask)
        assert modes == {"llm.sqlite": 0o600, "llm.sqlite-journal": 0o600}

    @pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o664, 0o600), (0o660, 0o660)])
    def test_a_cache_that_everyone_can_read_is_closed_and_keeps_its_replies(self, before, after):
        stored = cache.Stored("A reply.", Usage(), 1.0, [])
        cache.put("key", "model", stored)
        cache_path().chmod(before)
        assert cache.get("key") == stored
        assert cache_path().stat().st_mode & 0o777 == after
