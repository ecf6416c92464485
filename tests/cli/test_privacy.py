import os
import shutil
import stat

import pytest
from command import EXAMPLES

FIND = "find meeting.srt --words glossary.csv"


@pytest.fixture
def usual_umask(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    for path in tmp_path.rglob("*.*"):
        path.chmod(0o644)
    before = os.umask(0o022)
    yield
    assert os.umask(before) == 0o022


@pytest.mark.parametrize(
    ("command", "private", "result"),
    [
        (f"{FIND} --replace --out new.srt", "meeting.srt", "new.srt"),
        (f"{FIND} --review new.csv", "glossary.csv", "new.csv"),
        (
            "find episodes --words glossary.csv --replace",
            "episodes/01.txt",
            "episodes/01.mended.txt",
        ),
        ("link transfers.csv clients.csv --out new.csv", "clients.csv", "new.csv"),
        ("index stations.csv --out new.index", "stations.csv", "new.index"),
        (
            "eval library/answers.csv --metric contains --save r.jsonl",
            "library/answers.csv",
            "r.jsonl",
        ),
    ],
)
def test_a_new_file_is_as_private_as_its_source(
    cli, tmp_path, usual_umask, command, private, result
):
    for mode in (0o644, 0o640, 0o600):
        (tmp_path / private).chmod(mode)
        assert cli(*command.split()).returncode == 0
        assert stat.S_IMODE((tmp_path / result).stat().st_mode) == mode
        (tmp_path / result).unlink()
