"""Find which character of a copy is which of the speech, though the two may differ a little."""

from collections.abc import Iterable

# After a difference, so many characters must agree again, within so many of it.
_AGREEING, _REACH = 4, 1000


def twins_of(speech: str, offsets: Iterable[int], copy: str) -> dict[int, int]:
    """For these offsets of the speech, the offset of the same character in the copy, if any."""
    ours = [at for at in offsets if not speech[at].isspace()]
    theirs = [at for at, char in enumerate(copy) if not char.isspace()]
    one, other = "".join(speech[at] for at in ours), "".join(copy[at] for at in theirs)
    twins, here, there = {}, 0, 0
    while here < len(one) and there < len(other):
        if one[here] == other[there]:
            twins[ours[here]] = theirs[there]
            here, there = here + 1, there + 1
        elif not one[here].isalnum():  # Timed words often lack the punctuation.
            here += 1
        elif not other[there].isalnum():
            there += 1
        else:
            skipped = _to_agreement(one[here : here + _REACH], other[there : there + _REACH])
            here, there = here + skipped[0], there + skipped[1]
    return twins


def _to_agreement(one: str, other: str) -> tuple[int, int]:
    """The fewest characters to skip in each, so that they start alike."""
    best = len(one), len(other)
    for skipped in range(len(one)):
        if skipped >= sum(best):
            break
        found = other.find(one[skipped : skipped + _AGREEING])
        if found >= 0 and skipped + found < sum(best):
            best = skipped, found
    return best
