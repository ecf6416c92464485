"""A command's output is whole, or the command fails and says so."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake._cli.app import app

COMMANDS = [
    "search アシオト --words words.csv",
    "parody talk.txt --words words.csv",
    "find talk.txt --words words.csv",
    "find talk.txt --words words.csv --replace",
    "pairs words.csv",
    "index words.csv",
    "tune talk.txt --words words.csv",
]

# Processes start slowly, so one process forks for each way of printing and of failing.
FAILING_OUTPUTS = """
import os, resource, sys, tempfile
import rich.console
from kikiwake._base.terminal import show
from kikiwake._cli.app import app, main

TEXT = "x" * 100_000
WAYS = {
    "print": lambda: print(TEXT, end=""),
    "rich": lambda: show(TEXT),
    "bytes": lambda: sys.stdout.buffer.write(TEXT.encode()),
}

@app.command()
def emit(way: str):
    WAYS[way]()

def full_file():
    file = tempfile.TemporaryFile()
    os.dup2(file.fileno(), 1)
    resource.setrlimit(resource.RLIMIT_FSIZE, (99_990, 99_990))

def full_pipe():
    os.dup2(os.pipe()[1], 1)
    os.set_blocking(1, False)

def closed_pipe():
    reading, writing = os.pipe()
    os.dup2(writing, 1)
    os.close(reading)

def closed():
    os.close(1)
    sys.stdout = None

for fault in (full_file, full_pipe, closed_pipe, closed):
    for way in WAYS:
        if os.fork() == 0:
            fault()
            sys.argv[1:] = ["emit", way]
            main()
        print(fault.__name__, os.waitstatus_to_exitcode(os.wait()[1]), file=sys.stderr)
"""


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.csv").write_text("word,reading\n会津若松,あいづわかまつ\n", "utf-8")
    Path("talk.txt").write_text("次は、愛ず若松です。\n", "utf-8")


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_read_only_output_is_refused_before_the_word_list_is_read(command):
    Path("words.csv").unlink()
    Path("out.json").touch(0o444)
    with pytest.raises(kw.InputError, match=r"out\.json: it is read-only"):
        run(f"{command} --out out.json")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_hard_link_to_the_word_list_is_refused(command):
    Path("out.csv").hardlink_to("words.csv")
    with pytest.raises(kw.InputError, match=r"out\.csv is the (data file|glossary)"):
        run(f"{command} --out out.csv")


def test_a_copy_is_not_written_through_a_link_that_the_user_did_not_name():
    Path("talk.mended.txt").symlink_to("elsewhere.txt")
    with pytest.raises(kw.InputError, match="exists already"):
        run("find talk.txt --words words.csv --replace")


def test_a_copy_sent_to_standard_output_has_nothing_else_in_it(capfd):
    done = run("find talk.txt --words words.csv --replace --out /dev/fd/1")
    assert capfd.readouterr().out + done.stdout == "次は、会津若松です。\n"
    assert "[愛ず若松]" in done.stderr


def test_an_index_sent_to_standard_output_has_nothing_else_in_it(capfdbinary):
    run("index words.csv --out words.index")
    done = run("index words.csv --out /dev/fd/1")
    assert capfdbinary.readouterr().out + done.stdout_bytes == Path("words.index").read_bytes()


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_failed_write_to_standard_output_is_an_error(unbuffered):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    command = [sys.executable, "-c", FAILING_OUTPUTS]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    lines = done.stderr.splitlines()
    statuses = ["full_file 2", "full_pipe 2", "closed_pipe 1", "closed 2"]
    errors = [line for line in lines if line.startswith("error: Cannot write the output: ")]
    assert [line for line in lines if line not in errors] == [s for s in statuses for _ in range(3)]
    assert len(errors) == 9  # A reader that has closed the pipe needs no message.
