"""The compiled code, on machines and in processes where things go wrong."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import kikiwake as kw

# A kernel of its own stands for ours, which take seconds to compile.
KERNEL = """
from kikiwake._sound.matching.compiling import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""

CHANGED_NUMBA = """
from numba.core import caching
{}
"""

# Two words stand for the dictionary, which takes seconds to read.
FIRST_LIST = """
import kikiwake as kw
from kikiwake._sound.lists import dictionary

words = [dictionary.Spelling("橋本", "ハシモト", 0.1), dictionary.Spelling("足元", "アシモト", 0.2)]
dictionary.usual_spellings_first = lambda *args, **keywords: words
kw.Index.builtin("nouns")
"""

EVERY_JOB = """
import kikiwake as kw

own = kw.Index(["ハシモト", kw.Entry("a", "アシモト", {"b": "c"})])
for index in (kw.Index.builtin("nouns"), own):
    assert index.search("アシ", match="inside", familiarity=1, unique="word", min_similarity=0.1)
    assert index.parody("あしおと", weights={1: [1, 2, 1, 1]}).lines
    assert index.pairs(0.1)
    index.find("はしもどさんです")
"""

FORK = """
import os, signal, threading, warnings
import kikiwake as kw

warnings.simplefilter("ignore")
index = kw.Index(["ハシモト", "カシオ"])
index.search("足音")

def keep_reading():
    for number in range(10**9):
        kw.read(f"東京都の天気予報は晴れ{number}")

threading.Thread(target=keep_reading, daemon=True).start()
for _ in range(6):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(0 if index.search("橋本")[0].word == "ハシモト" else 1)
    print(os.waitpid(child, 0)[1], flush=True)
os._exit(0)
"""


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize(("pattern", "left"), [("*.nbi", b""), ("*.nbc", b"\x80\x05junk")])
def test_a_damaged_compiler_cache_is_compiled_again(tmp_path, pattern, left):
    script, cache = tmp_path / "kernel.py", tmp_path / "cache"
    script.write_text(KERNEL)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    assert python(script, env=environment).stdout == "42\n"
    (damaged,) = cache.rglob(pattern)
    damaged.write_bytes(left)
    assert python(script, env=environment).stdout == "42\n"
    assert damaged.read_bytes() != left


@pytest.mark.parametrize(
    "change",
    [
        "del caching.Cache._load_overload",
        "caching.Cache._index_key = lambda self, one, more, argument: 0",
        "caching.Cache.__init__ = lambda self, one, more: None",
        "caching.Cache.save_overload = lambda self: None",
        "caching.Cache.flush = caching.Cache._load_overload = None",
    ],
)
def test_a_change_in_numbas_private_cache_costs_only_a_compilation(tmp_path, change):
    script = tmp_path / "kernel.py"
    script.write_text(CHANGED_NUMBA.format(change) + KERNEL)
    done = python(script, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")})
    assert (done.stdout, done.stderr) == ("42\n", "")


def test_the_first_built_list_leaves_no_job_anything_to_compile(tmp_path):
    folders = {"NUMBA_CACHE_DIR": str(tmp_path), "KIKIWAKE_CACHE_DIR": str(tmp_path)}
    assert python("-c", FIRST_LIST, env=os.environ | folders).returncode == 0
    done = python("-c", EVERY_JOB, env=os.environ | folders)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_switch_that_turns_the_compiler_off_is_named(cli, tmp_path):
    kw.Index(["ハシモト"]).save(tmp_path / "words.index")
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = cli("search", "アシオト", "--words", "words.index", env=environment)
    assert done.returncode == 2
    assert "NUMBA_DISABLE_JIT" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_can_search_though_it_was_forked_while_a_thread_read_kanji():
    assert python("-c", FORK).stdout.split() == ["0"] * 6


def test_a_pickled_hit_is_about_the_size_of_its_fields():
    (hit,) = kw.Index(["ハシモト"]).search("アシオト")
    assert len(pickle.dumps(hit)) < 1000
    assert pickle.loads(pickle.dumps(hit)).alignment == hit.alignment


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"]])
def test_a_full_disk_under_the_output_is_one_line(tmp_path, form):
    kw.Index(["ハシモト"]).save(tmp_path / "words.index")
    kw.Index.from_file(tmp_path / "words.index").search("アシオト")  # This compiles the kernels.
    command = [sys.executable, "-m", "kikiwake", "search", "アシオト", "--words", "words.index"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            command + form, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, check=False
        )
    (line,) = done.stderr.decode().splitlines()
    assert "No space left" in line
    assert done.returncode == 2
