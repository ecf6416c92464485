"""The readings of a list's entries, gathered as they are read."""

from array import array

import numpy as np

from kikiwake._base.errors import InputError
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.matching.ranking import ENTRY_MASK, Owners
from kikiwake._sound.phonetics.lattice import Reading


class ReadingList:
    def __init__(self) -> None:
        self.firsts: list[str] = []
        # An entry with several readings has them all in one string, which takes far less memory.
        self._lines: list[str] = []
        self._other_costs = array("H")

    def add_sure(self, reading: str) -> None:
        self.firsts.append(reading)
        self._lines.append(reading)

    def add(self, readings: list[Reading]) -> None:
        self.add_sure(readings[0].kana)
        if len(readings) > 1:
            self._lines[-1] = "\n".join([reading.kana for reading in readings])
            self._other_costs.extend([reading.cost for reading in readings[1:]])

    def matcher(self) -> Matcher:
        readings = encode(self._lines)
        if readings.size > ENTRY_MASK:
            raise InputError(
                f"The list's words have over {ENTRY_MASK:,} readings, which is the limit. "
                "Give a column of readings, or split the list."
            )
        if not self._other_costs:
            return Matcher(readings)
        counts = np.array([lines.count("\n") + 1 for lines in self._lines])
        entries = np.repeat(np.arange(len(counts), dtype=np.uint32), counts)
        costs = np.zeros(len(entries), np.uint16)
        costs[1:][entries[1:] == entries[:-1]] = self._other_costs
        return Matcher(readings, owners=Owners(entries, costs))
