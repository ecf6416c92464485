"""Whether a name in kanji can be read as a name in kana, a kanji at a time.

A name has only its likeliest readings in the trie, and many people's names are read in a rarer way.
Where the other list says how, it is enough to check that each kanji is ever read so.
"""

import functools
from collections.abc import Iterable, Iterator

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.names.name_list import NameList
from kikiwake._sound.phonetics.kana import in_large_katakana
from kikiwake._sound.phonetics.kanji import known_readings
from kikiwake._sound.phonetics.spelling import spelling_keys

# A longer name is a company's, whose words are read in the usual way.
_LONGEST_NAME = 8


def read_as(
    in_kanji: NameList, kanji_names: Iterable[int], in_kana: NameList, kana_names: Iterable[int]
) -> Iterator[tuple[int, int]]:
    """Each name of `in_kanji` with the number of each reading of `in_kana` that it may have."""
    kanji_names = [name for name in kanji_names if in_kanji.is_guessed[name]]
    if not kanji_names:
        return
    firsts = in_kana.starts[[name for name in kana_names if not in_kana.is_guessed[name]]]
    numbers: dict[str, list[int]] = {}
    for reading, kana in zip(firsts.tolist(), in_kana.kana_of(firsts), strict=True):
        numbers.setdefault(in_large_katakana(kana), []).append(reading)
    beginnings = {kana[:end] for kana in numbers for end in range(1, len(kana) + 1)}

    # In this order, the names that start alike follow each other, and share that work.
    @functools.lru_cache(maxsize=4 * _LONGEST_NAME)
    def ways_to_read(text: str) -> set[str]:
        if not text:
            return {""}
        tails = _readings_of(text[-1])
        return {head + tail for head in ways_to_read(text[:-1]) for tail in tails} & beginnings

    spellings = spelling_keys(in_kanji.words[name] for name in kanji_names) if numbers else []
    for text, name in with_checkpoints(sorted(zip(spellings, kanji_names, strict=False))):
        if len(text) <= _LONGEST_NAME:
            for kana in ways_to_read(text):
                yield from ((name, reading) for reading in numbers.get(kana, []))


@functools.cache
def _readings_of(character: str) -> set[str]:
    if character == "ケ":  # It stands for the ヶ of 竜ヶ丘 too.
        return {"ケ", "ガ", "カ"}
    return set(map(in_large_katakana, known_readings(character) or [character]))
