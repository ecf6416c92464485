"""The `cli` fixture stands in for a new process, so it must give what one gives."""

import re

import pytest
from command import run_in_new_process

TIMING = re.compile(r"\S+ s a row")
PROGRAM = """
import sys

def answer(question):
    print("Asked", question, file=sys.stderr)
    return "{}"
"""


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("eval - --program mine:answer --metric exact_match --fail-under 0.9", 1),
        ("eval absent.csv --metric exact_match", 2),
        ("cache --json", 0),
    ],
)
def test_it_gives_what_a_new_process_gives(cli, tmp_path, command, status):
    table = "question,answer\n足音,a\nq,b\nr,b\n"
    # The second command must see neither the first one's module nor its log handler.
    for reply in ("a wrong answer", "b"):
        (tmp_path / "mine.py").write_text(PROGRAM.format(reply))
        here = cli(*command.split(), input=table)
    there = run_in_new_process(command.split(), tmp_path, input=table)
    assert here.returncode == there.returncode == status
    assert TIMING.sub("", here.stdout) == TIMING.sub("", there.stdout)
    assert here.stderr == there.stderr
