"""The plain edit distance of one query and one word, for the few words that a walk finds.

Cell `i` of a column is the cost of editing the first `i` query morae into a start of the word.
"""

from kikiwake._sound.matching.bounds import SOUND_COUNT, Ints
from kikiwake._sound.matching.compiling import inner, int64
from kikiwake._sound.matching.encoding import Sounds
from kikiwake._sound.matching.pointers import skip
from kikiwake._sound.phonetics.sounds import GAP


@inner
def write_columns(
    query: Sounds, length: int, word: Sounds, first: int, last: int, costs: Ints, columns: Ints
) -> int:
    """Write the columns for `word[:first]` to `word[:last]`, and give the distance to the last.

    The columns have `length + 1` cells each, and those before `first` must be there already.
    """
    for j in range(first, last + 1):
        column = skip(columns, j * (length + 1))
        before = skip(column, -length - 1)
        sound = int64(word[j - 1]) if j else int64(GAP)
        cost = int64(before[0] + costs[sound]) if j else int64(0)
        column[0] = cost
        for i in range(length):
            from_mora = skip(costs, query[i] * SOUND_COUNT)
            cost += from_mora[GAP]
            if j:
                cost = min(cost, min(before[i] + from_mora[sound], before[i + 1] + costs[sound]))
            column[i + 1] = cost
    return int64(columns[last * (length + 1) + length])
