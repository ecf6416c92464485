import json
import os
import subprocess
import sys

import pytest

HEAVY = {"numba", "scipy", "litellm", "sudachipy", "dspy", "pyopenjtalk"}


@pytest.mark.parametrize("start", [["-c", "import kikiwake"], ["-m", "kikiwake", "--help"]])
def test_start_up_loads_nothing_heavy(start):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *start], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "kikiwake" in loaded
    assert not loaded & HEAVY


def test_ten_nouns_with_reading_distance_and_alignment(cli):
    done = cli("search", "足音")
    title, _, _, *hits = done.stdout.splitlines()
    assert (done.returncode, title.strip(), len(hits)) == (0, "足音 (アシオト)", 10)
    assert hits[1].split()[1:3] == ["足元", "アシモト"]
    assert "ア シ オ→モ ト" in hits[1]


def test_json_is_all_that_stdout_holds_and_the_first_run_says_it_compiles(cli, tmp_path):
    (tmp_path / "words.txt").write_text("橋本\n\n😀\nカシオ\n", encoding="utf-8")
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    done = cli("search", "足音", "--words", "words.txt", "--json", env=fresh)
    (result,) = json.loads(done.stdout)
    assert (result["query"], result["reading"]) == ("足音", "アシオト")
    assert [hit["word"] for hit in result["hits"]] == ["橋本", "カシオ"]
    assert "Skipped 1 of 3 words" in done.stderr
    assert "Compiling" in done.stderr
    assert "Compiling" not in cli("search", "ア", "--words", "words.txt", env=fresh).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "it is empty"),
        (["ア😀"], "'😀' (U+1F600)"),
        (["ア" * 201], "limit of 200 morae"),
        (["ア", "--words", "absent.txt"], "Cannot read absent.txt"),
        (["ア", "--profile", "x"], "Unknown profile 'x'"),
        (["ア", "--list", "verbs"], "Unknown word list 'verbs'"),
    ],
)
def test_a_mistake_is_one_message(cli, arguments, cause):
    done = cli("search", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1
