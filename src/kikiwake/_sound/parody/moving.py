"""Follow a place in a text, or in a row of morae, through a change to it."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein


def moved_offset(old: str, new: str, offset: int) -> int:
    """Where `old[offset]` is in `new`, or else what has come in its place."""
    for kind, start, end, new_start, _ in Levenshtein.opcodes(old, new).as_list():
        if start <= offset < end:
            return new_start + (offset - start if kind == "equal" else 0)
    return len(new)


def moved_stretch(old: Sequence[str], new: Sequence[str], start: int, end: int) -> int | None:
    """Where `old[start:end]` starts in `new`, or None if it has changed."""
    for block in Levenshtein.opcodes(old, new).as_matching_blocks():
        if block.a <= start and end <= block.a + block.size:
            return block.b + start - block.a
    return None
