"""An index on disk: a first line, a line of JSON that lists the arrays, the arrays, a checksum.

Each array is little-endian and starts at a multiple of 64 bytes, so it can be memory-mapped. We
read the file instead: the checksum touches every byte anyway, and a mapped file that is
overwritten while in use would crash the process.

Version 3 holds the morae and the cost of each reading, a hash of each spelling, and the rows as
they were typed. An earlier file has one reading for each entry, and one of version 1 has its trie
built again.
"""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError
from kikiwake._base.files import StrPath, check_version, write_atomically
from kikiwake._sound.lists.by_spelling import BySpelling
from kikiwake._sound.lists.store import AsTyped, Column, Contents, PackedTexts, Texts, each_text
from kikiwake._sound.matching.encoding import Readings, encode
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.matching.ranking import Owners
from kikiwake._sound.matching.trie import NODE, Trie, prepare_saved_trie

# Raise this when the arrays, the numbering of sounds or the keys of spellings change.
FORMAT_VERSION = 3
_FORMAT = "kikiwake-index"
_FIRST_LINE = b"\x89kikiwake-index\n"
_ALIGNMENT = 64
_CHECKSUM_BYTES = 4
_LONGEST_HEADER = 1 << 22
_NUMBERS, _PLACES, _SHARES = np.dtype("<u4"), np.dtype("<i8"), np.dtype("<f4")
_COSTS = np.dtype("<u2")


def is_index_file(path: StrPath) -> bool:
    try:
        if not Path(path).is_file():  # Looking into a pipe would use it up.
            return False
        with Path(path).open("rb") as file:
            start = file.read(len(_FIRST_LINE))
    except OSError:
        return False
    return bool(start) and _FIRST_LINE.startswith(start)


def _text_arrays(name: str, texts: Texts) -> dict[str, NDArray[Any]]:
    packed = PackedTexts.of(texts)
    return {name: packed.utf8, f"{name}.starts": packed.starts}


def _pieces(contents: Contents) -> Iterator[Any]:
    (nodes, order), (morae, starts) = contents.matcher.trie, contents.matcher.readings
    arrays: dict[str, NDArray[Any]] = {"nodes": nodes, "order": order}
    arrays |= {"morae": morae, "morae.starts": starts}
    arrays["costs"] = contents.matcher.owners.costs
    by_spelling = contents.by_spelling or BySpelling.of(each_text(contents.words))
    arrays |= {"by_spelling": by_spelling.entries, "by_spelling.hashes": by_spelling.hashes}
    arrays |= _text_arrays("words", contents.words) | _text_arrays("readings", contents.readings)
    if contents.spellings:
        arrays |= _text_arrays("spellings", contents.spellings)
    if contents.frequencies is not None:
        arrays["frequencies"] = contents.frequencies
    for number, column in enumerate(contents.columns.values()):
        arrays |= _text_arrays(f"values{number}", column.values) | {f"codes{number}": column.codes}
    if typed := contents.as_typed:
        arrays |= {"entry_counts": typed.entry_counts} | _text_arrays("unread", typed.unread)
        arrays |= _text_arrays("given", typed.readings)
        for number, cells in enumerate(typed.cells.values()):
            arrays |= _text_arrays(f"cells{number}", cells)
    header = {
        "format": _FORMAT,
        "version": FORMAT_VERSION,
        "columns": list(contents.columns),
        "cells": list(typed.cells) if typed else [],
        "bytes": {name: array.nbytes for name, array in arrays.items()},
    }
    head = _FIRST_LINE + json.dumps(header).encode() + b"\n"
    for piece in (head, *(array.view(np.uint8).data for array in arrays.values())):
        yield piece
        yield bytes(-len(piece) % _ALIGNMENT)


def save_contents(path: StrPath, contents: Contents) -> None:
    with write_atomically(path) as file:
        checksum = 0
        for piece in _pieces(contents):
            file.write(piece)
            checksum = zlib.crc32(piece, checksum)
        file.write(checksum.to_bytes(_CHECKSUM_BYTES, "little"))


def load_contents(path: StrPath) -> Contents:
    try:
        data = np.fromfile(path, np.uint8)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    damaged = InputError(f"{path} is cut off or damaged. Build it again with `kikiwake index`.")
    try:
        line = data[len(_FIRST_LINE) : _LONGEST_HEADER].tobytes().partition(b"\n")[0]
        header = json.loads(line)
    except (ValueError, RecursionError):
        raise damaged from None
    header = check_version(header, path, _FORMAT, FORMAT_VERSION, _MIGRATIONS)
    body, checksum = data[:-_CHECKSUM_BYTES], data[-_CHECKSUM_BYTES:].tobytes()
    if zlib.crc32(body.data) != int.from_bytes(checksum, "little"):
        raise damaged
    try:
        return _unpack(header, body, len(_FIRST_LINE) + len(line) + 1)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged from None


def _without_its_trie(header: dict[str, Any]) -> dict[str, Any]:
    """Version 1 held no morae, and other bounds in its trie. Both follow from the readings."""
    return header | {"rebuild": True}


def _with_one_reading_each(header: dict[str, Any]) -> dict[str, Any]:
    """Version 2 held one reading for each entry, and did not say whether the user had given it."""
    return header | {"empty": ["costs", "by_spelling", "by_spelling.hashes"]}


_MIGRATIONS = {1: _without_its_trie, 2: _with_one_reading_each}


def _unpack(header: dict[str, Any], body: NDArray[np.uint8], end: int) -> Contents:
    """The kernels check no bounds, and a checksum does not vouch for whatever wrote the file.
    So this raises ValueError for any array that could lead them astray."""
    arrays: dict[str, NDArray[Any]] = dict.fromkeys(header.get("empty", []), body[:0])
    for name, size in header["bytes"].items():
        start = end + -end % _ALIGNMENT
        arrays[name], end = body[start : start + size], start + size

    def texts(name: str) -> PackedTexts:
        return PackedTexts(arrays[name], arrays[f"{name}.starts"].view(_NUMBERS))

    readings = texts("readings")
    if header.get("rebuild"):
        morae, trie = encode(each_text(readings)), None
    else:
        morae = Readings(arrays["morae"], arrays["morae.starts"].view(_PLACES))
        trie = Trie(arrays["nodes"].view(NODE), arrays["order"].view(_NUMBERS))
    if not morae.is_well_formed() or (trie and not prepare_saved_trie(trie)):
        raise ValueError("The sounds are damaged.")
    owners = Owners.of(arrays["costs"].view(_COSTS))
    by_spelling = BySpelling(
        arrays["by_spelling.hashes"].view(_NUMBERS), arrays["by_spelling"].view(_NUMBERS)
    )
    typed = None
    if "entry_counts" in arrays:
        cells = {str(name): texts(f"cells{at}") for at, name in enumerate(header["cells"])}
        typed = AsTyped(
            arrays["entry_counts"].view(_NUMBERS), texts("given"), cells, texts("unread")
        )
    contents = Contents(
        Matcher(morae, trie, owners),
        texts("words"),
        readings,
        texts("spellings") if "spellings" in arrays else None,
        {
            str(name): Column(texts(f"values{number}"), arrays[f"codes{number}"].view(_NUMBERS))
            for number, name in enumerate(header["columns"])
        },
        arrays["frequencies"].view(_SHARES) if "frequencies" in arrays else None,
        by_spelling if len(by_spelling.hashes) else None,
        typed,
    )
    if not _is_consistent(contents):
        raise ValueError("The arrays do not fit together.")
    return contents


def _is_consistent(contents: Contents) -> bool:
    matcher, words, readings, spellings, columns, frequencies, by_spelling, typed = contents
    costs, count = matcher.owners.costs, matcher.readings.size
    if len(matcher.trie.entries) != count or (len(costs) and (len(costs) != count or costs[0])):
        return False
    if by_spelling and (
        len(by_spelling.hashes) != len(by_spelling.entries)
        or by_spelling.entries.max() >= matcher.size
    ):
        return False
    if typed and (
        typed.entry_counts.sum() != matcher.size
        or np.count_nonzero(typed.entry_counts == 0) != len(typed.unread)
        or any(len(it) != len(typed.entry_counts) for it in (typed.readings, *typed.cells.values()))
    ):
        return False
    per_entry = [words, readings, spellings, frequencies]
    per_entry += [column.codes for column in columns.values()]
    if any(part is not None and len(part) != matcher.size for part in per_entry):
        return False
    if frequencies is not None and not 0 < frequencies.min() <= frequencies.max() <= 1:
        return False
    return all(column.codes.max() < len(column.values) for column in columns.values())
