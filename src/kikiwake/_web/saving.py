"""Write the text of the page's box back into the file that it came from."""

import re
from collections.abc import Iterator
from itertools import accumulate

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from kikiwake._base.checkpoints import checkpoint
from kikiwake._sound.documents.editing import Edit

# Without the lookbehind, a long run of carriage returns would take quadratic time.
_LINE_END = re.compile(r"(?<!\r)\r*\n|\r")
_CHARACTER = re.compile(rf"{_LINE_END.pattern}|.")
# A comparison fills in about as many cells as the texts' length times their distance.
_MOST_CELLS = 200_000_000
_PASSAGE, _PASSAGES_TRIED = 24, 32


def edits_between(original: str, text: str) -> list[Edit]:
    """The edits that make `original` say `text`, whatever line ends each has.

    A browser's box holds every line end as a line feed. Those of the original are kept, and a new
    line ends as its first does.
    """
    offsets = [0, *accumulate(map(len, _CHARACTER.findall(original)))]
    line_end = first[0] if (first := _LINE_END.search(original)) else "\n"
    old, new = _LINE_END.sub("\n", original), _LINE_END.sub("\n", text)
    return [
        Edit(offsets[start], offsets[end], replacement.replace("\n", line_end))
        for start, end, replacement in _differences(old, new, 0)
    ]


def _differences(old: str, new: str, offset: int) -> Iterator[Edit]:
    """A comparison holds the GIL, so texts that differ much are cut in two until it is quick."""
    checkpoint()
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    old, new, offset = old[head : len(old) - tail], new[head : len(new) - tail], offset + head
    most_edits = _MOST_CELLS // max(len(old), len(new), 1)
    distance = Levenshtein.distance(old, new, score_cutoff=most_edits)
    if min(distance, len(old), len(new)) > most_edits:
        cut, new_cut = _common_middle(old, new)
        yield from _differences(old[:cut], new[:new_cut], offset)
        yield from _differences(old[cut:], new[new_cut:], offset + cut)
        return
    steps = Levenshtein.opcodes(old, new, score_hint=distance).as_list()
    for kind, start, end, new_start, new_end in steps:
        if kind != "equal":
            yield Edit(offset + start, offset + end, new[new_start:new_end])


def _common_middle(old: str, new: str) -> tuple[int, int]:
    """Where a passage starts that each text has only once, or else the middle of each."""
    places = range(_PASSAGE, len(old) - _PASSAGE, len(old) // _PASSAGES_TRIED + 1)
    for at in sorted(places, key=lambda at: abs(at - len(old) // 2)):
        passage = old[at : at + _PASSAGE]
        if new.count(passage) == 1 == old.count(passage):
            return at, new.index(passage)
    return len(old) // 2, len(new) // 2
