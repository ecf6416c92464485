"""The distinct names of a list, each with its rows, its legal form and all its readings."""

import re
from collections.abc import Sequence

import numpy as np

from kikiwake._base.errors import InputError, quote, warn
from kikiwake._base.locks import cached_property
from kikiwake._base.progress import track_if_long
from kikiwake._sound.lists.by_spelling import BySpelling
from kikiwake._sound.lists.entries import Entry
from kikiwake._sound.lists.filters import Where
from kikiwake._sound.lists.legal_forms import without_legal_form
from kikiwake._sound.lists.reading_cells import may_be_a_placeholder
from kikiwake._sound.lists.store import Decoded
from kikiwake._sound.matching.encoding import Readings, decode, encode, joined, ranges
from kikiwake._sound.matching.matcher import Numbers
from kikiwake._sound.names.name_readings import further_readings, read_bare_name
from kikiwake._sound.names.rows import Rows
from kikiwake._sound.names.shared_parts import SharedParts
from kikiwake._sound.phonetics.kana import has_kanji, tidy
from kikiwake._sound.phonetics.profile import Profile

_ONLY_KANA = re.compile("[ぁ-ゖァ-ヺーｦ-ﾟ \u3000-]+")


class NameList:
    """Rows that have the same word, reading and block are one name, which is compared only once.

    A block is the rows' values in the columns that must be the `same`. The readings of a name lie
    together, with its first reading first, and `owners` has the name of each.
    """

    def __init__(
        self, rows: Rows, profile: Profile, same: Sequence[str], where: Where | None = None
    ) -> None:
        self.rows = rows
        rows_by_name = _rows_by_name(rows, rows.allowed(where), same)
        self.rows_of = list(rows_by_name.values())
        self.blocks = [block for block, _, _ in rows_by_name]
        self.words: list[str] = []  # Without their legal forms.
        self.forms: list[int] = []
        self._is_spelled: list[bool] = []
        self.is_guessed: list[bool] = []  # Whether it is in kanji, with no reading given.
        readings, owners, costs = self._read([key[1:] for key in rows_by_name])
        firsts = np.unique(owners, return_index=True)[1]
        self.shared_parts = SharedParts(readings.take(firsts))
        short = self.shared_parts.shorten(readings, profile.costs)
        owners = np.concatenate([owners, owners[short.numbers]])
        order = np.argsort(owners, kind="stable")
        self.readings = joined(readings, short.readings).take(order)
        self.owners: Numbers = owners[order]
        self.costs: Numbers = np.concatenate([costs, costs[short.numbers] + short.costs])[order]
        self.is_cut_short = np.append(np.zeros(readings.size, np.bool_), short.is_telling)[order]
        self.starts: Numbers = self.owners.searchsorted(np.arange(len(self) + 1))
        self.kana = Decoded(self.readings)

    def __len__(self) -> int:
        return len(self.rows_of)

    @cached_property
    def by_spelling(self) -> BySpelling:
        """Kana with no reading of their own are left out, since their sound finds them."""
        names = np.flatnonzero(self._is_spelled).astype(np.uint32)
        hashes, places = BySpelling.of(self.words[name] for name in names.tolist())
        return BySpelling(hashes, names[places])

    @cached_property
    def has_forms(self) -> bool:
        return any(self.forms)

    def kana_of(self, numbers: Numbers) -> list[str]:
        return decode(self.readings.take(numbers))

    def entry(self, row: int, reading: int) -> Entry:
        return self.rows.entry(row, self.kana[reading])

    def _read(self, names: list[tuple[str, str]]) -> tuple[Readings, Numbers, Numbers]:
        """From each name's word and given reading, each reading with its name and its cost.

        Those that the index has are not read again.
        """
        matcher, starts = self.rows.lexicon.matcher, self.rows.starts
        first_rows = np.array([rows[0] for rows in self.rows_of], np.int64)
        in_index, new, new_owners = [], list[tuple[str, int]](), []
        firsts = decode(matcher.readings.take(matcher.first_readings(starts[first_rows])))
        for name, (word, given) in enumerate(track_if_long(names, "Reading names")):
            bare, forms = without_legal_form(word)
            bare_given, given_forms = without_legal_form(given) if given else ("", 0)
            self.words.append(bare)
            self.forms.append(forms or given_forms)
            is_spelled = bool(given) or not _ONLY_KANA.fullmatch(bare)
            self._is_spelled.append(is_spelled)
            self.is_guessed.append(is_spelled and not given and has_kanji(bare))
            typed, left = (given, bare_given) if given else (word, bare)
            is_changed = left != typed and left != tidy(typed)
            own = read_bare_name(bare, bare_given) if is_changed else []
            if not own:
                in_index.append(name)
            first = own[0].kana if own else firsts[name]
            if added := [*own, *further_readings(bare, bare_given, first)]:
                new += added
                new_owners += [name] * len(added)

        rows = first_rows[in_index]
        begins, ends = (matcher.first_readings(starts[at]) for at in (rows, rows + 1))
        numbers = ranges(begins, ends)
        costs = matcher.owners.costs[numbers] if matcher.has_other_readings else 0 * numbers
        owners = np.array(in_index).repeat(ends - begins)
        return (
            joined(matcher.readings.take(numbers), encode([kana for kana, _ in new])),
            np.concatenate([owners, new_owners]).astype(np.int64),
            np.concatenate([costs, [cost for _, cost in new]]).astype(np.int64),
        )


def columns_in(same: str | Sequence[str] | None) -> list[str]:
    names = list(same) if isinstance(same, list | tuple) else [] if same is None else [same]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"same takes a column's name, or a list of them, not {quote(same)}.")
    return list(map(str, names))


def _rows_by_name(
    rows: Rows, allowed: Numbers, same: Sequence[str]
) -> dict[tuple[tuple[str, ...], str, str], list[int]]:
    words, givens = rows.lexicon.contents.words, rows.typed.readings
    names: dict[tuple[tuple[str, ...], str, str], list[int]] = {}
    blanks, entries = 0, rows.starts[allowed].tolist()
    for row, entry, block in zip(
        allowed.tolist(), entries, rows.blocks(allowed, same), strict=True
    ):
        if not all(block):
            blanks += 1
        elif givens[row] or not may_be_a_placeholder(words[entry]):
            names.setdefault((block, words[entry], givens[row]), []).append(row)
    if blanks:
        warn(
            f"{blanks:,} of {len(allowed):,} rows have no value in {' or '.join(same)}, "
            "so they match no row."
        )
    return names
