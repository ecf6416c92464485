"""Reading users' text files, writing ours safely, and where caches live."""

import codecs
import io
import json
import os
import re
import stat
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from kikiwake._base.errors import InputError, quote, with_code

StrPath = str | os.PathLike[str]
Migrations = Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]]

STANDARD_INPUT = "-"
MAX_FILE_BYTES = 1 << 30
# The detector gives the web's names. On the web, as on Windows, Shift_JIS means CP932.
_CODECS = {"UTF-8": "utf-8", "Shift_JIS": "cp932", "EUC-JP": "euc_jp"}
_LINES_TO_DETECT_FROM = 1000
_HALF_WIDTH_KANA_IN_EUC_JP = re.compile(
    rb"(?:[\0-\x7f]|[\xa1-\xfe]{2})*+(?:\x8e[\xa6-\xdf](?:[\0-\x7f]|[\xa1-\xfe]{2})*+)++"
)
_BYTE_ORDER_MARK = "\ufeff"
_MOST_LINKS = 40  # Linux follows no more than these.


def check_bytes(source: StrPath, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{source} is over the limit of {MAX_FILE_BYTES >> 30} GiB.")


def read_bytes(path: StrPath) -> bytes:
    is_input = str(path) == STANDARD_INPUT
    try:
        check_bytes(path, 0 if is_input else Path(path).stat().st_size)
        with nullcontext(sys.stdin.buffer) if is_input else Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    check_bytes(path, len(data))  # A pipe has no size to check first.
    return data


class Decoded(NamedTuple):
    """A file's text, with its line ends as they were, and how it was saved."""

    text: str
    encoding: str
    byte_order_mark: str

    def encode(self, text: str) -> bytes:
        """`text` saved as this file was. Raises UnicodeEncodeError if the encoding lacks a sign."""
        return (self.byte_order_mark + text).encode(self.encoding)


def decode(data: bytes, source: StrPath, encoding: str | None = None) -> Decoded:
    """Bytes as text, in `encoding` or else in the one detected. `source` names them in errors."""
    codec = encoding or _detect_encoding(data, source)
    try:
        codec = codecs.lookup(codec).name.removesuffix("-sig")
        if codec in ("utf-16", "utf-32"):  # These would write the machine's byte order back.
            codec += "-be" if data.startswith(_BYTE_ORDER_MARK.encode(f"{codec}-be")) else "-le"
        text = data.decode(codec)
    except (LookupError, UnicodeError) as error:
        if not encoding:
            raise _not_text(source) from None
        refusal = InputError(f"Cannot read {source} as {encoding}: {error}.")
        raise with_code(refusal, "wrong_encoding", encoding=encoding) from None
    mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    return Decoded(text.removeprefix(mark), codec, mark)


def _detect_encoding(data: bytes, source: StrPath) -> str:
    from chardetng_py import detect

    # A byte order mark declares the encoding, so the detector leaves it to its caller.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # The detector reads only some 7 MB a second, and a line of ASCII tells it nothing.
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), _LINES_TO_DETECT_FROM)
    sample = b"".join(lines)
    name = detect(sample, allow_utf8=True, tld=b"jp")
    if name not in _CODECS:
        raise _not_text(source, f" It looks like {name}.")
    # Half-width kana in EUC-JP are valid kanji in CP932, which the detector then always chooses.
    if name == "Shift_JIS" and _HALF_WIDTH_KANA_IN_EUC_JP.fullmatch(sample):
        error = InputError(
            f"{source} may be in EUC-JP or in CP932. Name its encoding with --encoding, or save it "
            "as UTF-8."
        )
        raise with_code(error, "not_text")
    return _CODECS[name]


def _not_text(source: StrPath, hint: str = "") -> InputError:
    error = InputError(
        f"{source} is not UTF-8, UTF-16, CP932 or EUC-JP text.{hint} "
        "Save it as UTF-8, or name its encoding with --encoding."
    )
    return with_code(error, "not_text")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path, encoding).text


def read_json(path: StrPath) -> Any:
    try:
        return json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error


def read_versioned(
    path: StrPath, kind: str, version: int, migrations: Migrations | None = None
) -> dict[str, Any]:
    return check_version(read_json(path), path, kind, version, migrations)


def check_version(
    document: Any, path: StrPath, kind: str, version: int, migrations: Migrations | None = None
) -> dict[str, Any]:
    """Check that `document` is of our format `kind`, and return it as `version` would write it.

    `migrations[n]` turns a document of version n into one of version n + 1. An older document
    goes through each in turn. The file itself is left as it is.
    """
    noun = kind.removeprefix("kikiwake-")
    if not isinstance(document, dict) or document.get("format") != kind:
        raise InputError(f'{path} is not a {noun}: it lacks "format": "{kind}".')
    found = document.get("version")
    if found == version:
        return document
    if type(found) is not int or found < 1:
        raise InputError(
            f'In {path}, "version" must be a whole number from 1 up, not {quote(found)}.'
        )
    if found > version:
        raise InputError(
            f"{path} is a {noun} of version {quote(found)}, and this kikiwake reads up to "
            f"version {version}. Upgrade kikiwake."
        )
    migrated: dict[str, Any] = document
    for older in range(found, version):
        if not migrations or older not in migrations:
            raise InputError(f"Cannot open {path}: there is no migration from version {older}.")
        migrated = migrations[older](migrated) | {"version": older + 1}
    return migrated


@contextmanager
def write_atomically(path: StrPath) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, changing nothing but its contents.

    A private draft takes the file's place, and a symbolic link to it stays. Where that would change
    its links, owner or attributes, or its folder is read-only, the finished result is written into
    the file itself. A pipe or a device cannot be replaced, so it gets the bytes as they come.
    """
    target = Path(path)
    require_writable(target)
    try:
        with _open_stream(target) or _open_draft(target.resolve()) as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def descriptor_of(path: Path) -> int | None:
    """The number of the open file that a name such as /dev/stdout or /dev/fd/63 stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device or an open file, which can only be written as it goes."""
    return descriptor_of(path) is not None or (path.exists() and not path.is_file())


def _open_stream(path: Path) -> BinaryIO | None:
    if (descriptor := descriptor_of(path)) is not None:
        # Opening it again by name would lose its position, and empty a file opened with >>.
        return open(descriptor, "wb", closefd=False)
    return path.open("wb") if is_stream(path) else None


@contextmanager
def _open_draft(target: Path) -> Iterator[BinaryIO]:
    exists = target.exists()
    if exists and not os.access(target.parent, os.W_OK):
        yield (memory := io.BytesIO())
        _overwrite(target, memory.getvalue())
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".kikiwake-{uuid.uuid4().hex}.tmp")
    mode = 0o600 if exists else 0o666  # The umask narrows this.
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        if not target.exists():
            draft.replace(target)
        elif not _replace_with_its_like(target, draft):
            _overwrite(target, draft.read_bytes())
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace_with_its_like(target: Path, draft: Path) -> bool:
    """Put `draft` in the place of `target`, unless that would change more than the contents."""
    old, new = target.stat(), draft.stat()
    if old.st_nlink > 1 or _attributes(target) != _attributes(draft):
        return False
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
        draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    except OSError:  # The file is another user's, or it is mounted into a container.
        return False
    return True


def _attributes(path: Path) -> dict[str, bytes]:
    """A file's extended attributes, among which Linux keeps its access control list."""
    if sys.platform == "linux":
        with suppress(OSError):
            return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return {}


def _overwrite(target: Path, data: bytes) -> None:
    """Write into the file itself, and put its old contents back if that fails."""

    def put(contents: bytes) -> None:
        with target.open("r+b") as file:
            file.write(contents)
            file.truncate()

    old = target.read_bytes()
    try:
        put(data)
    except BaseException:
        put(old)
        raise


def write_text(path: StrPath, text: str, encoding: str = "utf-8") -> None:
    write_pieces(path, [text], encoding)


def write_pieces(path: StrPath, pieces: Iterable[str], encoding: str = "utf-8") -> None:
    """Write a text as it comes, so that it is never all in memory."""
    with write_atomically(path) as file:
        file.writelines(codecs.iterencode(pieces, encoding, errors="backslashreplace"))


def require_writable(path: Path | None) -> None:
    """Refuse a path that cannot be written, before the work whose result it is to hold."""
    try:
        if path is not None and (obstacle := _obstacle_to_writing(path)):
            raise InputError(f"Cannot write {path}: {obstacle}.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _obstacle_to_writing(path: Path) -> str | None:
    mode = None
    with suppress(FileNotFoundError):
        mode = path.stat().st_mode
    if (descriptor := descriptor_of(path)) is not None:
        if mode is None:
            return "no such file is open"
        os.write(descriptor, b"")  # This fails unless it is open for writing.
    elif mode is None:
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not os.access(folder, os.W_OK):
            return "give a file in a folder that can be written"
    elif stat.S_ISDIR(mode) or stat.S_ISSOCK(mode):
        return "give a file, not a folder or a socket"
    # Root has access to every file, so the mode is checked too.
    elif not mode & 0o222 or not os.access(path, os.W_OK):
        return "it is read-only. Make it writable, or write to another file"
    return None


def cache_dir() -> Path:
    import platformdirs

    return Path(os.environ.get("KIKIWAKE_CACHE_DIR") or platformdirs.user_cache_dir("kikiwake"))
