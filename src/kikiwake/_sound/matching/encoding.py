"""Lists of readings as arrays of morae, and morae as sounds."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.matching.compiling import inner, int64, kernel, require_compiler
from kikiwake._sound.matching.pointers import pointers, skip
from kikiwake._sound.phonetics import sounds
from kikiwake._sound.phonetics.reading import MAX_MORAE
from kikiwake._sound.phonetics.sounds import FINAL, GAP, MORAE

Sounds = NDArray[np.int32]
Morae = NDArray[np.uint8]

# A table that a kernel names is compiled into it, which is slow, so tables are arguments.
# This one is indexed by `previous sound << BYTE | mora`.
BYTE = 8
SOUND_AFTER = np.zeros((FINAL + 1, 1 << BYTE), np.uint8)
SOUND_AFTER[:, : len(MORAE)] = sounds.SOUND_AFTER
LONG_MARK = MORAE["ー"]

_NO_MORA = 255
_LINE_END = ord("\n")


class Readings(NamedTuple):
    """Reading `i` is `morae[starts[i]:starts[i + 1]]`, each mora by its number in `MORAE`."""

    morae: Morae
    starts: NDArray[np.int64]

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self.starts[1:] - self.starts[:-1]

    def sounds(self) -> Sounds:
        """What `to_sounds` gives for each reading, laid out as `morae` is."""
        found = np.empty(len(self.morae), np.int32)
        _write_all_sounds(self.morae, self.starts, SOUND_AFTER, found)
        return found

    def take(self, numbers: NDArray[np.integer]) -> "Readings":
        return self.cut(self.starts[numbers], self.starts[numbers + 1])

    def cut(self, starts: NDArray[np.integer], ends: NDArray[np.integer]) -> "Readings":
        """A reading for each stretch `morae[start:end]`."""
        new_starts = np.concatenate([[0], np.cumsum(ends - starts)], dtype=np.int64)
        return Readings(self.morae[ranges(starts, ends)], new_starts)

    def is_well_formed(self) -> bool:
        """Whether the kernels, which check no bounds, can read these safely."""
        if self.size < 1 or self.starts[0] != 0 or self.starts[-1] != len(self.morae):
            return False
        lengths = self.lengths
        return bool(1 <= lengths.min() <= lengths.max() <= MAX_MORAE) and (
            int(self.morae.max()) < len(MORAE)
        )


def joined(first: Readings, second: Readings) -> Readings:
    starts = np.concatenate([first.starts, second.starts[1:] + first.starts[-1]])
    return Readings(np.concatenate([first.morae, second.morae]), starts)


def ranges(starts: NDArray[np.integer], ends: NDArray[np.integer]) -> NDArray[np.int64]:
    """The numbers of each `range(start, end)`, one range after another."""
    shifts = np.repeat(ends - np.cumsum(ends - starts), ends - starts)
    return np.asarray(np.arange(len(shifts)) + shifts, np.int64)


def _mora_table() -> Morae:
    """A mora's number by its two letters, or by its one letter and 0.

    All katakana share the high byte of their code point, so the low byte names one.
    """
    table = np.full((1 << BYTE, 1 << BYTE), _NO_MORA, np.uint8)
    for mora, number in MORAE.items():
        first, second = (ord(letter) & 0xFF for letter in mora.ljust(2, "\0"))
        table[first, second] = number
    return table


_MORA_OF_LETTERS = _mora_table()
_LETTERS_OF_MORAE = np.array(list(MORAE))


def encode(readings: Iterable[str]) -> Readings:
    """Each reading must be one that `read` returned."""
    return encode_letters(bytearray(letters_of("\n".join([*readings, ""]))))


def decode(readings: Readings) -> list[str]:
    """The reverse of `encode`."""
    letters = np.insert(_LETTERS_OF_MORAE[readings.morae], readings.starts[1:], "\n")
    return letters.tobytes().decode("utf-32").replace("\0", "").split("\n")[:-1]


def letters_of(kana: str) -> bytes:
    """The low byte of each letter."""
    return kana.encode("utf-16-le")[::2]


def encode_letters(letters: bytearray) -> Readings:
    """Each reading's letters end with a line feed. The morae are written over them."""
    require_compiler()
    morae, starts = (
        np.frombuffer(letters, np.uint8),
        np.empty(letters.count(_LINE_END) + 1, np.int64),
    )
    return Readings(morae[: _split_morae(morae, starts, _MORA_OF_LETTERS)], starts)


@kernel
def _split_morae(buffer: Morae, all_starts: NDArray[np.int64], mora_of_letters: Morae) -> int:
    letters, starts, table = pointers(buffer), pointers(all_starts), pointers(mora_of_letters)
    at, filled, starts[0] = 0, 0, 0
    for number in range(1, len(all_starts)):
        while letters[at] != _LINE_END:
            first = int64(letters[at]) << BYTE
            mora = table[first | letters[at + 1]]
            at += 2
            if mora == _NO_MORA:
                mora = table[first]
                at -= 1
            letters[filled] = mora
            filled += 1
        starts[number] = filled
        at += 1
    return filled


@inner
def write_sounds(morae: Morae, length: int, sound_after: Morae, out: Sounds) -> None:
    """The sounds of the reading that has these morae."""
    sound = int64(GAP)
    for at in range(length):
        sound = int64(sound_after[sound << BYTE | morae[at]])
        out[at] = sound
    out[length - 1] = sound + FINAL


@kernel
def _write_all_sounds(
    morae: Morae, all_starts: NDArray[np.int64], sound_after: Morae, out: Sounds
) -> None:
    starts = pointers(all_starts)
    for number in range(len(all_starts) - 1):
        start, length = starts[number], starts[number + 1] - starts[number]
        reading, place = skip(pointers(morae), start), skip(pointers(out), start)
        write_sounds(reading, length, pointers(sound_after), place)
