"""The readings of a list's entries, gathered as they are read."""

from array import array
from collections.abc import Sequence

import numpy as np

from kikiwake._base.errors import InputError
from kikiwake._sound.lists.store import PackedTexts, Texts
from kikiwake._sound.matching.encoding import encode_letters, letters_of
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.matching.ranking import ENTRY_MASK, Owners
from kikiwake._sound.phonetics.lattice import Reading


class ReadingList:
    def __init__(self) -> None:
        self.firsts: list[str] = []
        # As strings, the readings would take more memory than the whole index does.
        self._letters = bytearray()
        self._costs = array("H")
        self._written = 0

    def add(self, readings: Sequence[Reading]) -> None:
        """Add an entry. For one with a single reading, appending that to `firsts` will do."""
        if len(readings) > 1:
            self._write_single_readings()
            self._letters += letters_of("".join([kana + "\n" for kana, _ in readings]))
            self._costs.extend([cost for _, cost in readings])
            self._written += 1
        self.firsts.append(readings[0].kana)

    def _write_single_readings(self) -> None:
        """They are written many at a time, which is far quicker."""
        waiting = self.firsts[self._written :]
        self._letters += letters_of("\n".join([*waiting, ""]))
        self._costs.extend([0] * len(waiting))
        self._written = len(self.firsts)

    def first_readings(self) -> Texts:
        """They are packed where there are others too, to make up for the memory that those take."""
        has_others = len(self._costs) > self._written
        return PackedTexts.of(self.firsts) if has_others else self.firsts

    def matcher(self) -> Matcher:
        self._write_single_readings()
        if len(self._costs) > ENTRY_MASK:
            raise InputError(
                f"The list's words have over {ENTRY_MASK:,} readings, which is the limit. "
                "Give a column of readings, or split the list."
            )
        owners = Owners.of(np.array(self._costs, np.uint16))
        return Matcher(encode_letters(self._letters.copy()), owners=owners)
