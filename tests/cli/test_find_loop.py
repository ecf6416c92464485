"""Several files, and the review file."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake._cli.app import app
from kikiwake._sound.find import mending

FIRST = "愛ず若松です。\nクバネテスを使います。\n"
SECOND = "1\r\n00:00:01,000 --> 00:00:04,500\r\nクバネテスです。\r\n"
REVIEW = ("--review", "review.csv")


@pytest.fixture
def find(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("talks").mkdir()
    glossary = "word,reading,file\nKubernetes,クバネティス,k.md\n会津若松,あいづわかまつ,a.md\n"
    Path("talks/terms.txt").write_text(glossary, "utf-8")
    Path("talks/1.txt").write_bytes(FIRST.encode())
    Path("talks/2.srt").write_bytes(SECOND.encode())
    return lambda *arguments: CliRunner().invoke(
        app, ["find", "--words", "talks/terms.txt", *arguments], catch_exceptions=False
    )


@pytest.fixture
def doubted(monkeypatch):
    """The finder doubts 会津若松."""
    find_terms = mending.find_terms

    def doubting(*arguments):
        found = find_terms(*arguments)
        found[:] = [replace(m, doubt="another name") if m.word == "会津若松" else m for m in found]
        return found

    monkeypatch.setattr(mending, "find_terms", doubting)


def read(path):
    return Path(path).read_bytes().decode("utf-8-sig")


def rows_of(text, *columns):
    return [tuple(row[name] for name in columns) for row in csv.DictReader(io.StringIO(text))]


def test_a_folder_is_summed_up_by_change_and_says_what_it_skips(find):
    skipped = ["1.mended.txt", "1.mp3", "._1.txt", "review.csv"]
    for name in skipped:
        Path("talks", name).write_text("decision,text\n,クバネテス\n", "utf-8")
    Path("talks/old").mkdir()
    done = find("talks", "talks/1.txt", "talks/1.mended.txt")
    rows = [row.split()[:3] for row in done.stdout.splitlines()[2:]]
    assert rows == [["クバネテス", "Kubernetes", "2"], ["愛ず若松", "会津若松", "1"]]
    said = "".join(line for line in done.stderr.splitlines() if line.startswith("Skipped"))
    assert all(name in said for name in [*skipped, "old", "terms.txt"])


def test_csv_and_json_name_each_places_file(find):
    files = ["talks/1.txt", "talks/1.txt", "talks/2.srt"]
    assert [match["file"] for match in json.loads(find("talks", "--json").stdout)] == files
    rows = rows_of(find("talks", "--csv").stdout, "file", "list.file")
    assert rows == list(zip(files, ["a.md", "k.md", "k.md"], strict=True))


def test_a_bad_file_is_named_and_loses_no_others_results(find):
    Path("talks/0.txt").write_bytes(b"a\0b")
    done = find("talks", "missing.srt", "--replace", *REVIEW)
    assert done.exit_code == 1
    assert "2 of 4 files failed: talks/0.txt, missing.srt" in done.stderr
    assert read("talks/2.mended.srt") == SECOND.replace("クバネテス", "Kubernetes")
    assert rows_of(read("review.csv"), "count") == [("2",), ("1",)]


def test_the_loop(find, doubted):
    done = find("talks", "--replace", "--out", "out")
    assert "left unchanged: 1. To decide on them, add --review" in done.stderr
    assert read("out/1.txt") == FIRST.replace("クバネテス", "Kubernetes")

    assert "another name" in find("talks", *REVIEW).stdout
    assert rows_of(read("review.csv"), "text", "default", "doubt", "found_in") == [
        ("愛ず若松", "leave", "another name", "talks/1.txt:1"),
        ("クバネテス", "change", "", "talks/1.txt:2, talks/2.srt:3"),
    ]
    edited = read("review.csv").replace('"","愛ず若松"', '"はい","愛ず若松"')
    edited = edited.replace('"クバネテス","Kubernetes"', '"クバネテス","K8s"')
    Path("review.csv").write_bytes(f"{edited}no,クバネテス,,,,,,,,2.srt:3\r\n".encode("cp932"))
    assert find("talks", "--replace", "--out", "out", *REVIEW).exit_code == 0
    assert (read("out/1.txt"), read("out/2.srt")) == ("会津若松です。\nK8sを使います。\n", SECOND)
    glossary = kw.Index.from_file("talks/terms.txt")
    assert glossary.mend(SECOND, decisions="review.csv", file="2.srt").text == SECOND

    Path("3.txt").write_bytes("クバネテスと相津若松".encode())
    find("3.txt", "--replace", *REVIEW)
    assert read("3.mended.txt") == "K8sと相津若松"
    assert rows_of(read("review.csv"), "decision", "text", "count") == [
        ("", "相津若松", "1"),
        ("はい", "愛ず若松", "0"),
        ("yes", "クバネテス", "1"),
        ("no", "クバネテス", "0"),
    ]


@pytest.mark.parametrize("form", [[], ["--csv"], ["--json"]])
def test_a_doubt_is_shown_in_every_form(find, doubted, form):
    assert "another name" in find("talks/1.txt", *REVIEW, *form).stdout


def test_a_row_whose_places_are_all_refused_waits_for_no_decision(find, doubted):
    find("talks", *REVIEW)
    Path("review.csv").write_bytes((read("review.csv") + "never,若松\r\n").encode())
    assert "New: 0. Doubtful and undecided: 0." in find("talks", *REVIEW).stderr


def test_nothing_of_the_users_is_lost_and_a_second_run_changes_nothing(find):
    own = "My review\nmemo;Decision;Text;Term\n=1+1;never;-犬;\n# Ask Sato\nlater;;;\n"
    Path("review.csv").write_text(own, "utf-8")
    find("talks", *REVIEW)
    written = read("review.csv")
    title, comment, table = written.split("\r\n", 2)
    assert (title, comment) == ('"My review"', '"# Ask Sato"')
    kept = [("'=1+1", "never", "'-犬"), ("later", "", "")]
    assert rows_of(table, "memo", "decision", "text")[2:] == kept
    find("talks", *REVIEW)
    assert read("review.csv") == written


def test_a_review_with_no_rows_can_be_used_again(find):
    Path("clean.txt").write_text("こんにちは。", "utf-8")
    find("clean.txt", *REVIEW)
    assert "New: 2." in find("talks", *REVIEW).stderr


def test_only_a_copy_that_was_not_edited_is_written_again(find):
    find("talks", "--replace")
    Path("talks/1.mended.txt").write_bytes(b"edited")
    Path("review.csv").write_text("decision,text\nno,クバネテス\n", "utf-8")
    done = find("talks", "--replace", *REVIEW)
    assert (done.exit_code, read("talks/1.mended.txt")) == (1, "edited")
    assert "1.mended.txt exists already" in done.stderr
    assert read("talks/2.mended.srt") == SECOND


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["talks", "--replace", "--out", "talks"], "never overwritten"),
        (["talks/1.txt", "--replace", "--out", "talks"], "never overwritten"),
        (["talks", "--csv", "--out", "talks/1.txt"], "never overwritten"),
        (["talks", "1.txt", "--replace", "--out", "out"], "Two files"),
        (["talks", "--out", "review.csv", *REVIEW], "Two files"),
        (["talks", "--replace", "--out", "all.srt"], "Give --out a folder"),
        (["talks", "--review", "review.xlsx"], r"must end with \.csv"),
        (["talks", "--replace", "--review", "bad.csv"], "Line 2 of bad.csv"),
        (["talks", "--replace", "--where", "kind=x"], "kind"),
        (["talks", "-"], "Standard input"),
        (["empty"], "Found no transcript"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(find, arguments, cause):
    Path("empty").mkdir()
    Path("1.txt").write_bytes(FIRST.encode())
    Path("bad.csv").write_text("decision,text\nperhaps,犬\n", "utf-8")

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*.*")}

    before = files()
    with pytest.raises(kw.InputError, match=cause):
        find(*arguments)
    assert files() == before
