"""Reading the text that `kikiwake find` searches, and writing its mended copy."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kikiwake._base.errors import InputError
from kikiwake._base.files import STANDARD_INPUT, Decoded, decode, read_bytes, write_atomically
from kikiwake._base.terminal import tell
from kikiwake._cli.output import print_lines
from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.documents.editing import edited, edited_bytes
from kikiwake._sound.find.finder import MAX_CHARACTERS, require_length
from kikiwake._sound.find.mending import edits_of
from kikiwake._sound.find.results import TermMatch

_MOST_BYTES_A_CHARACTER = 4


class Source(NamedTuple):
    """A text as it was read. Standard input has no path."""

    path: Path | None
    data: bytes
    decoded: Decoded

    @property
    def text(self) -> str:
        return self.decoded.text


def read_source(path: Path | None, encoding: str | None) -> Source:
    if path is None and sys.stdin.isatty():
        raise InputError("Give the text, as in: kikiwake find talk.srt --words glossary.csv")
    if str(path) == STANDARD_INPUT:
        path = None
    name = path or "standard input"
    data = read_bytes(path or STANDARD_INPUT)
    # Decoding a huge file only to refuse it would take long.
    if len(data) > _MOST_BYTES_A_CHARACTER * (MAX_CHARACTERS + 1):
        require_length(len(data))
    try:
        decoded = decode(data, name, encoding)
    except InputError as error:
        raise InputError(str(error).replace("--encoding", "--text-encoding")) from None
    require_length(len(decoded.text))
    if "\0" in decoded.text:
        raise InputError(
            f"Cannot read {name} as text in {decoded.encoding}: it holds null characters. "
            "Save it as plain text in UTF-8, or name its encoding with --text-encoding."
        )
    kind = parse_document(decoded.text).format
    tell(f"Read {name} as {kind} in {decoded.encoding}: {len(decoded.text):,} characters.")
    return Source(path, data, decoded)


def name_for_copy(source: Source) -> Path | None:
    """talk.mended.srt for talk.srt. A pipe's copy has no name: it goes to standard output."""
    if source.path is None or not source.path.is_file():
        return None
    copy = source.path.with_suffix(f".mended{source.path.suffix}")
    if os.path.lexists(copy):  # The user may have gone on to edit it.
        raise InputError(f"{copy} exists already. To write over it, give --out {copy}")
    return copy


def protect_inputs(source: Source, glossary: Path | None, out: Path | None) -> None:
    """Refuse an output that is an input under any name, even that of standard input."""
    if out is None or not out.exists():
        return
    text = source.path.stat() if source.path else os.fstat(0)
    if os.path.samestat(text, out.stat()):
        raise InputError(f"{out} is the text itself, which is never overwritten. Write to another.")
    if glossary and glossary.exists() and glossary.samefile(out):
        raise InputError(f"{out} is the glossary. Write to another.")


def write_copy(source: Source, matches: Sequence[TermMatch], out: Path) -> None:
    data = _mended_bytes(source, matches)
    with write_atomically(out) as file:
        file.write(data)


def print_copy(source: Source, matches: Sequence[TermMatch]) -> None:
    if sys.stdout.isatty():
        print_lines([*edited(source.text, edits_of(source.text, matches)).splitlines(), ""])
    else:
        sys.stdout.buffer.write(_mended_bytes(source, matches))


def _mended_bytes(source: Source, matches: Sequence[TermMatch]) -> bytes:
    return edited_bytes(source.data, source.decoded, edits_of(source.text, matches))
