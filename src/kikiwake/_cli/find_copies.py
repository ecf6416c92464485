"""Where the mended copies go, and the care that no input and no edit is overwritten."""

import hashlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kikiwake._base.errors import InputError
from kikiwake._base.files import cache_dir, read_bytes, require_writable, write_atomically
from kikiwake._cli.find_files import SUFFIXES, Source
from kikiwake._cli.output import print_lines
from kikiwake._sound.documents.editing import edited_bytes
from kikiwake._sound.find.mending import Mended, edits_of


def plan_copies(
    texts: Sequence[Path | None], out: Path | None, is_several: bool
) -> dict[Path | None, Path | None]:
    """Each text's copy: talk.mended.srt, `out`, or talk.srt in `out`. None is standard output."""
    if is_several and out and not out.is_dir() and (out.exists() or out.suffix in SUFFIXES):
        raise InputError(f"Several copies cannot go to one file, {out}. Give --out a folder.")
    copies: dict[Path | None, Path | None] = {}
    for path in texts:
        if path is None or not (is_several or path.is_file()):
            copies[path] = out
        elif out is None:
            copies[path] = path.with_suffix(f".mended{path.suffix}")
        else:
            copies[path] = out / path.name if is_several or out.is_dir() else out
    return copies


def protect_inputs(
    texts: Sequence[Path | None], glossary: Path | None, outputs: Sequence[Path | None]
) -> None:
    """Refuse an output that is another output, or an input under any name, even standard input."""
    inputs = [path.stat() if path else os.fstat(0) for path in texts if not path or path.exists()]
    seen = set()
    for out in filter(None, outputs):
        if out.resolve() in seen:
            raise InputError(f"Two files would be written to {out}. Write to another place.")
        seen.add(out.resolve())
        if not out.exists():
            continue
        written = out.stat()
        if any(os.path.samestat(text, written) for text in inputs):
            raise InputError(f"{out} is a text, which is never overwritten. Write to another.")
        if glossary and glossary.exists() and glossary.samefile(out):
            raise InputError(f"{out} is the glossary. Write to another.")


def write_copy(source: Source, mended: Mended, out: Path | None, is_named: bool) -> None:
    """Unless the user named `out`, it is overwritten only if it is as kikiwake left it."""
    if out is None and sys.stdout.isatty():
        print_lines([*mended.text.splitlines(), ""])
        return
    data = edited_bytes(source.data, source.decoded, edits_of(source.text, mended.changes))
    if out is None:
        sys.stdout.buffer.write(data)
        return
    require_writable(out)
    if not is_named and os.path.lexists(out):
        old = read_bytes(out) if out.is_file() else None
        if old is None or (old != data and not _receipt(out, old).exists()):
            raise InputError(
                f"{out} exists already, and may have been edited. "
                "Move or delete it to get a new copy."
            )
    with write_atomically(out) as file:
        file.write(data)
    # Without a receipt, the next run only asks for the copy to be moved.
    with suppress(OSError):
        receipt = _receipt(out, data)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def _receipt(copy: Path, data: bytes) -> Path:
    """An empty file in the cache, which shows that kikiwake wrote these bytes to this copy."""
    digest = hashlib.sha256(os.fsencode(copy.resolve()) + b"\0" + data)
    return cache_dir() / "mended" / digest.hexdigest()
