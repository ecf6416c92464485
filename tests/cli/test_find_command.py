import csv
import io
import json
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake._cli.app import app

GLOSSARY = "word,reading,text\nKubernetes,クバネティス,=1+1\n会津若松,あいづわかまつ,place\n"
SRT = (
    "1\r\n00:00:01,000 --> 00:00:04,500\r\nはい。次は、愛ず若松です。以上。\r\n\r\n"
    "2\r\n00:00:04,500 --> 00:00:09,000\r\n<i>クバネテス</i>を使います。 \r\n\n"
)
MENDED = SRT.replace("愛ず若松", "会津若松").replace("クバネテス", "Kubernetes")


@pytest.fixture
def find(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("glossary.csv").write_text(GLOSSARY, "utf-8")
    Path("talk.srt").write_bytes(SRT.encode())
    return lambda *arguments, **options: CliRunner().invoke(
        app, ["find", "--words", "glossary.csv", *arguments], catch_exceptions=False, **options
    )


def test_the_table_shows_each_match_in_its_sentence(find):
    rows = [row.split()[:4] for row in find("talk.srt").stdout.splitlines()[2:]]
    assert rows == [
        ["3", "00:00:01,000", "次は、[愛ず若松]です。", "会津若松"],
        ["7", "00:00:04,500", "[クバネテス]を使います。", "Kubernetes"],
    ]


def test_piped_text_has_lines_and_no_times_and_cannot_drive_the_terminal(find):
    shown = find(input="\n\x1b[2J[red]愛ず若松").stdout.splitlines()
    assert "time" not in shown[0]
    assert shown[2].split()[:2] == ["2", r"\x1b[2J[red][愛ず若松]"]


def test_json_and_csv_say_the_same(find):
    matches = json.loads(find("talk.srt", "--json").stdout)
    assert [SRT[match["start"] : match["end"]] for match in matches] == ["愛ず若松", "クバネテス"]
    find("talk.srt", "--out", "matches.csv")
    rows = list(csv.DictReader(io.StringIO(Path("matches.csv").read_text("utf-8-sig"))))
    for name in ("line", "time", "start", "end", "text", "word"):
        assert [row[name] for row in rows] == [str(match[name]) for match in matches]
    assert (rows[1]["sentence"], rows[1]["list.text"]) == ("クバネテスを使います。", "'=1+1")


def test_an_empty_text_has_no_matches(find):
    assert json.loads(find("--json", input="").stdout) == []


def test_where_keeps_to_some_terms(find):
    matches = json.loads(find("talk.srt", "--json", "--where", "text=place").stdout)
    assert [match["word"] for match in matches] == ["会津若松"]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "cp932"), ("", "euc_jp")],
)
def test_the_copy_differs_only_in_the_terms(find, mark, encoding):
    original = (mark + SRT).encode(encoding)
    Path("talk.srt").write_bytes(original)
    changes = json.loads(find("talk.srt", "--replace", "--json").stdout)
    assert [change["word"] for change in changes] == ["会津若松", "Kubernetes"]
    assert Path("talk.mended.srt").read_bytes() == (mark + MENDED).encode(encoding)
    assert Path("talk.srt").read_bytes() == original


def test_a_character_with_two_codes_keeps_the_one_that_windows_gave_it(find):
    name = b"\xfb\xfc" + "橋です。".encode("cp932")
    assert name.decode("cp932").encode("cp932") != name
    done = find("--replace", "--text-encoding", "cp932", input=name + SRT.encode("cp932") + name)
    assert done.stdout_bytes == name + MENDED.encode("cp932") + name


def test_a_pipe_gets_the_copy_and_stderr_the_changes(find):
    done = find("-", "--replace", input=SRT.encode())
    assert done.stdout_bytes == MENDED.encode()
    assert "Line 3: 愛ず若松 → 会津若松" in done.stderr


def test_replacing_asks_for_more_confidence_than_listing(find):
    text = "。".join(["愛ず若松", "愛ず和歌", "会図若様", "あいずばかまち", "クバネチ", "配ります"])
    listed = json.loads(find("--json", input=text).stdout)
    changed = json.loads(find("--json", "--replace", "--out", "copy.txt", input=text).stdout)
    assert 0 < len(changed) < len(listed)
    lowest = str(min(match["confidence"] for match in listed))
    options = ["--replace", "--out", "copy.txt", "--min-confidence", lowest]
    undoubted = [match for match in listed if not match["doubt"]]
    assert json.loads(find("--json", *options, input=text).stdout) == undoubted


@pytest.mark.parametrize("out", ["talk.srt", "link.srt", "glossary.csv"])
def test_no_input_is_overwritten(find, out):
    os.link("talk.srt", "link.srt")
    before = Path(out).read_bytes()
    with pytest.raises(kw.InputError, match="Write to another"):
        find("talk.srt", "--replace", "--out", out)
    assert Path(out).read_bytes() == before


def test_a_file_that_is_standard_input_is_not_overwritten(find, cli):
    with Path("talk.srt").open("rb") as text:
        done = cli("find", "--words", "glossary.csv", "--replace", "--out", "talk.srt", stdin=text)
    assert (done.returncode, Path("talk.srt").read_bytes()) == (2, SRT.encode())
    assert "never overwritten" in done.stderr


def test_an_earlier_copy_is_overwritten_only_by_name(find):
    copy = Path("talk.mended.srt")
    copy.write_bytes(b"edited")
    with pytest.raises(kw.InputError, match="exists already"):
        find("talk.srt", "--replace")
    assert copy.read_bytes() == b"edited"
    find("talk.srt", "--replace", "--out", copy.name)
    assert copy.read_bytes() == MENDED.encode()


def test_a_term_that_the_encoding_lacks_writes_no_copy(find):
    Path("glossary.csv").write_text("word,reading\n𠮷津若松,あいづわかまつ\n", "utf-8")
    Path("talk.srt").write_bytes(SRT.encode("cp932"))
    with pytest.raises(kw.InputError, match=r"𠮷津若松.*cp932"):
        find("talk.srt", "--replace")
    assert not Path("talk.mended.srt").exists()


@pytest.mark.parametrize(
    ("arguments", "piped", "cause"),
    [
        (["missing.srt"], b"", "Cannot read missing.srt"),
        (["--replace", "--csv"], b"", "both the copy and --csv"),
        (["--out", "copy.srt"], b"", "--replace"),
        ([], b"a\0b\0", "null characters"),
        ([], b"\x81\xff\x81\xff\x81", "--text-encoding"),
        ([], b"a" * 1_000_001, "limit of 1,000,000"),
        ([], b"a" * 20_000_001, "limit of 20,000,000"),
    ],
    ids=range(7),
)
def test_bad_input_names_its_cause(find, arguments, piped, cause):
    with pytest.raises(kw.InputError, match=cause):
        find(*arguments, input=piped)
