"""Choosing and reading the transcripts that `kikiwake find` searches."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kikiwake._base.errors import InputError, first_few
from kikiwake._base.files import STANDARD_INPUT, Decoded, decode, read_bytes
from kikiwake._base.terminal import tell
from kikiwake._sound.documents.document import parse_document, require_file_size

SUFFIXES = (".txt", ".md", ".srt", ".vtt", ".json", ".ass", ".ssa", ".lrc", ".tsv")
_MOST_BYTES_A_CHARACTER = 4


class Source(NamedTuple):
    """A text as it was read. Standard input has no path."""

    path: Path | None
    data: bytes
    decoded: Decoded

    @property
    def text(self) -> str:
        return self.decoded.text

    @property
    def name(self) -> str:
        return str(self.path or "standard input")


def read_source(path: Path | None, encoding: str | None) -> Source:
    if path is None and sys.stdin.isatty():
        raise InputError("Give the text, as in: kikiwake find talk.srt --words glossary.csv")
    name = path or "standard input"
    data = read_bytes(path or STANDARD_INPUT)
    # Decoding a huge file only to refuse it would take long.
    require_file_size(len(data) // _MOST_BYTES_A_CHARACTER)
    try:
        decoded = decode(data, name, encoding)
    except InputError as error:
        raise InputError(str(error).replace("--encoding", "--text-encoding")) from None
    if "\0" in decoded.text:
        raise InputError(
            f"Cannot read {name} as text in {decoded.encoding}: it holds null characters. "
            "Save it as plain text in UTF-8, or name its encoding with --text-encoding."
        )
    kind = parse_document(decoded.text).format
    tell(f"Read {name} as {kind} in {decoded.encoding}: {len(decoded.text):,} characters.")
    return Source(path, data, decoded)


def transcripts_in(given: Sequence[Path], glossary: Path | None, review: Path | None) -> list[Path]:
    """The files among these and in these folders, each once. It says which it skips."""
    if Path(STANDARD_INPUT) in given:
        raise InputError("Standard input cannot be one of several texts. Save it to a file.")
    own = {"the glossary": glossary, "the review file": review}
    chosen: dict[Path, Path] = {}
    skipped: dict[str, list[str]] = {}
    for named in given:
        for path in sorted(named.iterdir()) if named.is_dir() else [named]:
            if reason := _reason_to_skip(path, own, is_named=path == named):
                skipped.setdefault(reason, []).append(str(path))
            else:
                chosen.setdefault(path.absolute().parent.resolve() / path.name, path)
    for reason, names in skipped.items():
        tell(f"Skipped {reason}: {first_few(names)}.")
    if not chosen:
        raise InputError(
            f"Found no transcript in {first_few(list(map(str, given)))}. "
            f"A folder's transcripts end with {', '.join(SUFFIXES)}."
        )
    return list(chosen.values())


def _reason_to_skip(path: Path, own: dict[str, Path | None], is_named: bool) -> str | None:
    # A pattern such as *.srt names the copies too, so they are skipped even if they are named.
    if ".mended" in path.suffixes[-2:]:
        return "mended copies"
    for role, file in own.items():
        if file and file.exists() and path.exists() and file.samefile(path):
            return role
    if path.is_dir():
        return "inner folders"
    if is_named or (path.suffix.lower() in SUFFIXES and not path.name.startswith(".")):
        return None
    return "files that are not transcripts"
