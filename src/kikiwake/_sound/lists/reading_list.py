"""The readings of a list's entries, gathered as they are read."""

from array import array
from collections.abc import Sequence

import numpy as np

from kikiwake._base.errors import InputError
from kikiwake._sound.lists.store import PackedTexts, Texts
from kikiwake._sound.matching.encoding import encode_letters, letters_of
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.matching.ranking import ENTRY_MASK, Owners


class ReadingList:
    def __init__(self) -> None:
        self.firsts: list[str] = []
        # As strings, the readings would take more memory than the whole index does.
        self._letters = bytearray()
        self._costs = array("H")

    def add(self, readings: Sequence[tuple[str, int]]) -> None:
        """Add an entry, with what `readings_of` gives for it."""
        self.firsts.append(readings[0][0])
        for kana, cost in readings:
            self._letters += letters_of(kana + "\n")
            self._costs.append(cost)

    def first_readings(self) -> Texts:
        """They are packed where there are others too, to make up for the memory that those take."""
        has_others = len(self._costs) > len(self.firsts)
        return PackedTexts.of(self.firsts) if has_others else self.firsts

    def matcher(self) -> Matcher:
        if len(self._costs) > ENTRY_MASK:
            raise InputError(
                f"The list's words have over {ENTRY_MASK:,} readings, which is the limit. "
                "Give a column of readings, or split the list."
            )
        owners = Owners.of(np.array(self._costs, np.uint16))
        return Matcher(encode_letters(self._letters.copy()), owners=owners)
