"""A result is no more open to others than the file that it quotes."""

import os
import stat
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kikiwake._cli.app import app
from kikiwake._cli.privacy import as_private_as

FIND = "find talk.txt --words terms.csv"


@pytest.fixture(autouse=True)
def talk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0o022)
    Path("terms.csv").write_text("word,reading\nKubernetes,クバネティス\n", "utf-8")
    Path("talk.txt").write_text("クバネテスを使います\n", "utf-8")
    yield Path("talk.txt")
    os.umask(umask)


def run(command):
    assert CliRunner().invoke(app, command.split(), catch_exceptions=False).exit_code == 0


def mode_of(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644], ids=oct)
@pytest.mark.parametrize(
    ("command", "out"),
    [
        (f"{FIND} --replace", "talk.mended.txt"),
        (f"{FIND} --review review.csv", "review.csv"),
        (f"{FIND} --out new/found.json", "new/found.json"),
        ("parody talk.txt --words terms.csv --out song.txt", "song.txt"),
        ("link terms.csv talk.txt --out linked.csv", "linked.csv"),
        ("pairs talk.txt --out pairs.csv", "pairs.csv"),
        ("groups talk.txt --out groups.csv", "groups.csv"),
    ],
)
def test_a_result_is_as_private_as_its_input(talk, command, out, mode):
    talk.chmod(mode)
    run(command)
    assert mode_of(out) == mode
    assert Path(out).stat().st_size > 0


def test_earlier_results_are_closed_when_they_come_to_quote_a_private_text(talk):
    run(f"{FIND} --replace --review review.csv")
    talk.chmod(0o600)
    run(f"{FIND} --replace --review review.csv")
    assert mode_of("review.csv") == mode_of("talk.mended.txt") == 0o600


def test_a_failure_leaves_no_empty_file(talk):
    talk.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), as_private_as([talk], Path("out.csv")):
        raise KeyboardInterrupt
    assert not Path("out.csv").exists()
