"""Write the text of the page's box back into the file that it came from."""

import re
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from kikiwake._sound.documents.editing import Edit

_LINE_END = re.compile(r"\r*\n|\r")
_CHARACTER = re.compile(rf"{_LINE_END.pattern}|.")


def edits_between(original: str, text: str) -> list[Edit]:
    """The fewest edits that make `original` say `text`, whatever line ends each has.

    A browser's box holds every line end as a line feed. Those of the original are kept, and a new
    line ends as its first does.
    """
    offsets = [0, *accumulate(map(len, _CHARACTER.findall(original)))]
    line_end = first[0] if (first := _LINE_END.search(original)) else "\n"
    old, new = _LINE_END.sub("\n", original), _LINE_END.sub("\n", text)
    # The hint makes the comparison quick where the two differ little, as they mostly do.
    steps = Levenshtein.opcodes(old, new, score_hint=100).as_list()
    return [
        Edit(offsets[start], offsets[end], new[new_start:new_end].replace("\n", line_end))
        for kind, start, end, new_start, new_end in steps
        if kind != "equal"
    ]
