"""Writing a file changes its contents, and nothing else."""

import errno
import os
import resource
import stat
from contextlib import contextmanager
from pathlib import Path

import pytest

from kikiwake import InputError
from kikiwake._base.files import require_writable, write_atomically, write_text


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old contents")
    return path


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@contextmanager
def size_limit(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def lock_folders(monkeypatch):
    # No mode keeps root out of a folder.
    monkeypatch.setattr(os, "access", lambda path, mode: not Path(path).is_dir())


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o755])
def test_the_mode_is_kept_and_the_draft_is_private(file, mode):
    file.chmod(mode)
    with file.open() as reader:
        with write_atomically(file) as draft:
            draft.write(b"new")
            assert os.fstat(draft.fileno()).st_mode & 0o077 == 0
        assert reader.read() == "old contents"
    assert (file.read_text(), mode_of(file)) == ("new", mode)
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_and_the_group_are_kept(file):
    os.chown(file, 1234, 5678)
    write_text(file, "new")
    assert (file.read_text(), file.stat().st_uid, file.stat().st_gid) == ("new", 1234, 5678)


def test_extended_attributes_are_kept(file):
    try:
        os.setxattr(file, "user.note", b"mine")
    except (AttributeError, OSError):
        pytest.skip("needs extended attributes")
    write_text(file, "new")
    assert (file.read_text(), os.getxattr(file, "user.note")) == ("new", b"mine")


@pytest.mark.parametrize(("umask", "mode"), [(0o077, 0o600), (0o002, 0o664)])
def test_a_new_file_follows_the_umask_and_may_have_the_longest_name(tmp_path, umask, mode):
    path = tmp_path / "folder" / ("n" * 255)
    before = os.umask(umask)
    try:
        write_text(path, "new")
    finally:
        os.umask(before)
    assert mode_of(path) == mode


@pytest.mark.parametrize("name", ["out.txt", "not/yet.txt"])
def test_a_symbolic_link_is_written_through(file, name):
    link = file.with_name("link")
    link.symlink_to(name)
    write_text(link, "new")
    assert link.is_symlink()
    assert (file.parent / name).read_text() == "new"


def test_a_hard_link_gets_the_new_contents_too(file):
    file.with_name("twin").hardlink_to(file)
    write_text(file, "new")
    assert {path.read_text() for path in file.parent.iterdir()} == {"new"}


def test_a_file_that_cannot_be_replaced_is_written_into(file, monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    monkeypatch.setattr(os, "replace", busy)
    write_text(file, "new")
    assert [path.read_text() for path in file.parent.iterdir()] == ["new"]


def test_a_read_only_folder_takes_no_new_file_but_its_files_are_written(file, monkeypatch):
    lock_folders(monkeypatch)
    inode = file.stat().st_ino
    write_text(file, "new")
    assert (file.read_text(), file.stat().st_ino) == ("new", inode)
    with pytest.raises(InputError, match="a folder that can be written"):
        require_writable(file.with_name("other.txt"))


@pytest.mark.parametrize("limit", [5, 50])
@pytest.mark.parametrize("in_place", [False, True])
def test_a_failed_write_leaves_the_old_contents(file, monkeypatch, in_place, limit):
    if in_place:
        lock_folders(monkeypatch)
    with pytest.raises(InputError, match="File too large"), size_limit(limit):
        write_text(file, "x" * 100)
    assert [path.read_text() for path in file.parent.iterdir()] == ["old contents"]


def test_a_fifo_is_written_in_place(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    with os.fdopen(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(fifo, "new")
        assert reader.read() == "new"
    assert fifo.is_fifo()


@pytest.mark.parametrize(("how", "kept"), [("ab", "old contents"), ("wb", "")])
def test_an_open_file_is_written_where_it_stands(file, how, kept):
    with file.open(how, buffering=0) as opened:
        # /dev/stdout is such a link.
        (link := file.with_name("stdout")).symlink_to(f"/dev/fd/{opened.fileno()}")
        opened.write(b"<")
        write_text(link, "new")
        opened.write(b">")
    assert file.read_text() == f"{kept}<new>"


def test_only_the_writing_end_of_a_pipe_is_written():
    reading, writing = os.pipe()
    with os.fdopen(reading) as reader:
        with os.fdopen(writing, "w"):
            write_text(f"/dev/fd/{writing}", "new")
        assert reader.read() == "new"
        for descriptor in (reading, writing):
            with pytest.raises(InputError, match="Cannot write /dev/fd/"):
                require_writable(Path(f"/dev/fd/{descriptor}"))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("out.txt", "read-only"),
        ("out.txt/below", "Not a directory"),
        (".", "not a folder"),
        ("loop", "symbolic links"),
        ("n" * 256, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_written_is_refused_with_the_reason(file, name, reason):
    file.chmod(0o444)
    file.with_name("loop").symlink_to("loop")
    with pytest.raises(InputError, match=reason):
        write_text(file.parent / name, "new")
    assert file.read_text() == "old contents"
