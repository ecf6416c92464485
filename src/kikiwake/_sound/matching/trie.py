"""The entries' sounds as a trie in flat arrays. It holds no costs, so it serves every profile."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError
from kikiwake._sound.matching.compiling import int64, kernel, require_compiler, threaded_kernel
from kikiwake._sound.matching.encoding import BYTE, LONG_MARK, SOUND_AFTER, Morae, Readings
from kikiwake._sound.matching.pointers import pointers, record, skip
from kikiwake._sound.phonetics.reading import MAX_MORAE
from kikiwake._sound.phonetics.sounds import FINAL, GAP, SOUNDS, Kind

IS_FULL = np.array([False, *[sound.kind is Kind.FULL for sound in SOUNDS] * 2], np.uint8)
MOST_CHILDREN = 2 * FINAL
# A word of n morae has n endings, which hold n(n+1)/2 morae. All of SudachiDict has 60 million.
MOST_MORAE_IN_ENDINGS = 300_000_000

# A node with a word-final sound is a leaf: `first` and `count` then point into `Trie.entries`.
# Otherwise they point to its children. In every word below it, at least `fewest` full morae
# follow the node, and at most `most` morae of any kind.
NODE = np.dtype(
    [("first", "<u4"), ("count", "<u4"), ("sound", "<u2"), ("fewest", "u1"), ("most", "u1")],
    align=True,
)

_END_OF_CHAIN = -1
_ONE_ROOT = np.zeros(1, np.int64)


class Trie(NamedTuple):
    nodes: Any  # Of NODE. Siblings come after their parent, those with the shortest words first.
    entries: NDArray[np.uint32]  # The numbers of the readings, ascending within each leaf.


def build_trie(
    readings: Readings, sound_after: Morae = SOUND_AFTER, roots: NDArray[np.int64] | None = None
) -> Trie:
    """With `roots`, each reading hangs from that node, and a walk from there meets no others.

    The roots are numbered from 0, and each must have a reading.
    """
    if roots is None:
        numbers, heads = np.arange(readings.size, dtype=np.uint32), _ONE_ROOT
    else:
        numbers = np.argsort(roots, kind="stable").astype(np.uint32)
        heads = np.flatnonzero(np.diff(roots[numbers], prepend=-1))
    return _build(readings, numbers, readings.starts[numbers], sound_after, heads)


def build_trie_of_endings(readings: Readings) -> Trie:
    """Every ending of every entry, each read as a word of its own. None starts with ー."""
    lengths = readings.lengths
    if (lengths * (lengths + 1) // 2).sum() > MOST_MORAE_IN_ENDINGS:
        raise InputError(
            "The list is too large to match at the end of words or inside them: its words' "
            f"endings hold over {MOST_MORAE_IN_ENDINGS:,} morae. Split the list."
        )
    places = np.flatnonzero(readings.morae != LONG_MARK)
    numbers = np.repeat(np.arange(readings.size, dtype=np.uint32), lengths)[places]
    return _build(readings, numbers, places, SOUND_AFTER, _ONE_ROOT)


def _build(
    readings: Readings,
    numbers: NDArray[np.uint32],
    places: NDArray[np.int64],
    sound_after: Morae,
    heads: NDArray[np.int64],
) -> Trie:
    left = (readings.starts[numbers + 1] - places).astype(np.uint8)
    # This is room for words that share nothing. The pages that stay unused cost no memory.
    trie = Trie(np.empty(int(left.sum()) + len(heads), NODE), np.empty(len(numbers), np.uint32))
    trie.nodes["first"][: len(heads)], trie.nodes["sound"][: len(heads)] = heads, GAP
    following = np.arange(1, len(numbers) + 1)
    following[heads - 1] = _END_OF_CHAIN  # Each root's words are a chain, from its head on.
    scratch = np.zeros((MAX_MORAE + 2) * (MOST_CHILDREN + 1), np.int64)
    words = _Words(readings.morae, sound_after, numbers, places, left, following)
    trie.nodes.resize(_grow(words, trie, len(heads), scratch), refcheck=False)
    _measure_branches(trie.nodes, IS_FULL)
    return trie


class _Words(NamedTuple):
    """Word `i` is entry `numbers[i]`, and has `left[i]` morae to go from `morae[places[i]]` on."""

    morae: Morae
    sound_after: Morae
    numbers: NDArray[np.uint32]
    places: NDArray[np.int64]
    left: NDArray[np.uint8]
    following: NDArray[np.int64]


@threaded_kernel
def _grow(all_words: _Words, trie: Trie, root_count: int, scratch: NDArray[np.int64]) -> int:
    """Deal each node's words out to its children, depth first, so that a branch lies together.

    Until a node is dealt, its `first` is the first of its words, and `following` chains the rest.
    """
    morae, sound_after, numbers, places, left, following = pointers(all_words)
    nodes, entries = pointers(trie)
    newest_child = pointers(scratch)
    last_word = skip(newest_child, MOST_CHILDREN + 1)
    waiting = skip(last_word, MOST_CHILDREN + 1)
    top, root, node_count, entry_count = 0, 0, root_count, 0

    while top or root < root_count:
        if top == 0:
            waiting[0], top, root = root, 1, root + 1
        top -= 1
        node = record(nodes, waiting[top])
        word = int64(node.first)
        if node.sound > FINAL:
            node.first = entry_count
            while word != _END_OF_CHAIN:
                entries[entry_count] = numbers[word]
                entry_count, word = entry_count + 1, following[word]
            node.count = entry_count - node.first
            continue
        first_child = node_count
        while word != _END_OF_CHAIN:
            sound = int64(sound_after[int64(node.sound) << BYTE | morae[places[word]]])
            places[word] += 1
            left[word] -= 1
            if left[word] == 0:
                sound += FINAL
            if newest_child[sound] < first_child:
                newest_child[sound] = node_count
                record(nodes, node_count).first, record(nodes, node_count).sound = word, sound
                node_count += 1
            else:
                following[last_word[sound]] = word
            last_word[sound], word = word, following[word]
        node.first, node.count = first_child, node_count - first_child
        for child in range(node_count - 1, first_child - 1, -1):
            following[last_word[record(nodes, child).sound]] = _END_OF_CHAIN
            waiting[top] = child
            top += 1
    return node_count


@threaded_kernel
def _measure_branches(all_nodes: Any, full_table: NDArray[np.uint8]) -> None:
    """Fill in `fewest` and `most`, and sort siblings by the full morae that their words need."""
    nodes, is_full = pointers(all_nodes), pointers(full_table)
    for number in range(len(all_nodes) - 1, -1, -1):
        node = record(nodes, number)
        node.fewest, node.most = 0, 0
        if node.sound > FINAL:
            continue
        for at in range(int64(node.first), int64(node.first) + node.count):
            node.most = max(int64(node.most), int64(record(nodes, at).most) + 1)
            need = int64(record(nodes, at).fewest + is_full[record(nodes, at).sound])
            while at > node.first:
                before = record(nodes, at - 1)
                if int64(before.fewest + is_full[before.sound]) <= need:
                    break
                nodes[at - 1], nodes[at] = nodes[at], nodes[at - 1]
                at -= 1
        shortest = record(nodes, int64(node.first))
        node.fewest = shortest.fewest + is_full[shortest.sound]


def leaf_of(trie: Trie, sounds: list[int]) -> NDArray[np.uint32]:
    """The numbers of the readings that have exactly these sounds."""
    first, count, *_ = trie.nodes.item(0)
    for sound in sounds:
        children = trie.nodes["sound"][first : first + count].tolist()
        if sound not in children:
            return trie.entries[:0]
        first, count, *_ = trie.nodes.item(first + children.index(sound))
    return trie.entries[first : first + count]


def least_below(trie: Trie, values: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each node, the least of the `values` of the entries below it."""
    least = np.empty(len(trie.nodes), np.int64)
    _write_least_below(trie.nodes, values[trie.entries], least)
    return least


@threaded_kernel
def _write_least_below(nodes: Any, in_leaves: NDArray[np.int64], out: NDArray[np.int64]) -> None:
    least = pointers(out)
    for number in range(len(out) - 1, -1, -1):
        node = record(pointers(nodes), number)
        below = skip(pointers(in_leaves) if node.sound > FINAL else least, int64(node.first))
        least[number] = below[0]
        for at in range(1, node.count):
            least[number] = min(least[number], below[at])


def sound_groups(trie: Trie) -> NDArray[np.uint32]:
    """For each reading, the number of the first reading that sounds exactly the same."""
    is_first = np.zeros(len(trie.entries), np.bool_)
    is_first[trie.nodes["first"][trie.nodes["sound"] > FINAL]] = True
    groups = np.zeros(len(trie.entries), np.uint32)
    groups[trie.entries] = trie.entries[is_first][np.cumsum(is_first) - 1]
    return groups


def prepare_saved_trie(trie: Trie) -> bool:
    """Whether the kernels, which check no bounds, can walk this trie of whole words safely.

    If so, its lengths and the order of its siblings are worked out anew, and not taken on trust.
    """
    require_compiler()
    nodes, entries = trie
    if len(nodes) < 2 or not len(entries) or entries.max() >= len(entries):
        return False
    if nodes[0]["sound"] != GAP or not _is_a_tree(
        nodes, len(entries), np.zeros(len(nodes), np.uint8)
    ):
        return False
    _measure_branches(nodes, IS_FULL)
    return True


@kernel
def _is_a_tree(nodes: Any, entry_count: int, zeros: NDArray[np.uint8]) -> bool:
    depths = pointers(zeros)
    for number in range(len(nodes)):
        node = record(pointers(nodes), number)
        first, end = int64(node.first), int64(node.first) + node.count
        if first == end or (number > 0 and not (depths[number] and GAP < node.sound <= 2 * FINAL)):
            return False
        if node.sound > FINAL:
            if end > entry_count:
                return False
            continue
        if first <= number or end > len(nodes) or node.count > MOST_CHILDREN:
            return False
        for child in range(first, end):
            if depths[child] != 0 or depths[number] == MAX_MORAE:
                return False
            depths[child] = depths[number] + 1
    return True
