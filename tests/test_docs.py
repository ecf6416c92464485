"""The manual's examples run, its links lead somewhere, and its audit table is true."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import typer
from llm_server import first_words
from measure.audit.labelled_metrics import DATA, LABELLED
from pytest_examples import find_examples
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake._cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# A block marked `py` is an outline, such as one that needs a cluster.
# The tutorial's blocks build on each other, so test_tutorial.py runs them.
EXAMPLES = [
    example
    for example in find_examples(*PAGES)
    if example.prefix == "python" and example.path.name != "tutorial.md"
]
SESSIONS = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page in PAGES
    for number, block in enumerate(
        re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    )
    if "kikiwake " in block
]
# A `console` block is one command after "$ " and what it prints. "…" stands for more lines.
TRANSCRIPTS = [
    pytest.param(command, printed, id=f"{page.name}-{command.split()[0]}-{number}")
    for page in PAGES
    for number, (command, printed) in enumerate(
        re.findall(r"```console\n\$ kikiwake (.*?)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    )
]


def respond(call):
    if "<first_answer>" in call.user:
        return {"reason": "They are alike.", "better": "tie"}
    if '"pass" or "fail"' in call.system:
        return {"reason": "It is right.", "verdict": "pass"}
    if "<prediction>" in call.user:
        return {"reason": "It is right.", "grade": 5}
    if "new_instruction" in call.system:
        return {"new_instruction": "Answer briefly."}
    return "<answer>9 am</answer>" if "<answer>" in call.system else first_words(call)


@pytest.fixture
def checkout(server, tmp_path, monkeypatch, built_lists):
    server.respond = respond
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/lists").symlink_to(built_lists)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda e: f"{e.path.name}-{e.start_line}")
def test_python_examples_run(example, eval_example, checkout):
    eval_example.run(example)


@pytest.mark.parametrize("session", SESSIONS)
def test_commands_run(session, checkout, monkeypatch):
    for line in session.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            monkeypatch.chdir(*arguments)
        elif arguments[0] == "serve":  # It would not return; its arguments are still checked.
            typer.main.get_command(app).commands["serve"].make_context("serve", arguments[1:])
        elif program.endswith("kikiwake"):
            # A few queries show that a command works.
            few = (
                ["--limit", "12"]
                if "gpt" in line and "--limit" not in line and "cache" not in line
                else []
            )
            quick = ["--optimizer", "bootstrap"] if arguments[0] == "optimize" else []
            result = CliRunner().invoke(app, arguments + few + quick, catch_exceptions=False)
            assert result.exit_code == 0, (line, result.output)


@pytest.mark.parametrize(("command", "printed"), TRANSCRIPTS)
def test_commands_print_what_is_shown(command, printed, checkout):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    really_printed = [line.rstrip() for line in result.stdout.splitlines()]
    shown = [line for line in printed.splitlines() if line != "…"]
    assert shown
    assert [line for line in shown if line not in really_printed] == [], result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_audit_page_is_true():
    text = (ROOT / "docs/audit.md").read_text("utf-8")
    assert f"to {len(LABELLED)} metrics" in text
    sound, fooled = text.split("these pass:")[1].split("##")[0].split("These can be fooled")
    data_for = {"number": "sums", "choice": "choices", "sounds": "names", "json": "json"}
    data_for |= dict.fromkeys(["accuracy", "macro"], "skewed")
    data_for |= dict.fromkeys(["citation", "recall", "ndcg", "mrr"], "docs")
    for passage, verdict in [(sound, "Passed"), (fooled, "Failed: the metric can be fooled.")]:
        sources = re.findall("`(.*?)`", passage)
        assert sources
        for source in sources:
            data = DATA[data_for.get(source.split("_")[0], "qa")]
            report = kw.audit_metric(eval(source, dict(vars(kw.metrics))), data)
            assert report.verdict.startswith(verdict), source
