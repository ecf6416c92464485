"""The built-in word lists: themes, and words of SudachiDict that are indexed once and cached.

SudachiDict's entries whose reading is not kana, about 5,000, are left out. A word is `common` if it
is frequent enough in wordfreq and has its usual reading. A cached list is built again if it is
damaged or SudachiDict changes.
"""

import contextlib
from importlib import metadata, resources
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kikiwake._base.errors import InputError, quote
from kikiwake._base.files import cache_dir
from kikiwake._base.garbage import no_garbage_collection
from kikiwake._base.progress import notice
from kikiwake._sound.lists.index_file import FORMAT_VERSION, load_contents, save_contents
from kikiwake._sound.lists.store import Contents
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import Matcher
from kikiwake._sound.matching.precompiling import compiling_meanwhile
from kikiwake._sound.matching.trie import sound_groups
from kikiwake._sound.phonetics.reading import read

if TYPE_CHECKING:
    from kikiwake._sound.lists.dictionary import Spelling

_NOUNS = ("名詞", "普通名詞")
PARTS_OF_SPEECH: dict[str, list[tuple[str, ...]]] = {
    "nouns": [_NOUNS],
    "common": [
        _NOUNS,
        ("代名詞",),
        ("動詞",),
        ("形容詞",),
        ("形状詞",),
        ("副詞",),
        ("感動詞", "一般"),
    ],
    "people": [("名詞", "固有名詞", "人名")],
    "places": [("名詞", "固有名詞", "地名")],
    "all": [("名詞",)],
}
# No installed dictionary says what is a food, so each of these has a text file of our own.
_WRITTEN_THEMES = ("foods", "animals")
THEMES = ("surnames", "given-names", "famous-places", "stations", *_WRITTEN_THEMES)
LIST_NAMES = (*PARTS_OF_SPEECH, *THEMES)

# A word is common if it is used at least this often. That is once in some fifty novels.
_LEAST_COMMON_FREQUENCY = 2e-7


def needs_building(name: str) -> bool:
    return name not in _WRITTEN_THEMES and not _cache_path(name).exists()


def _cache_path(name: str) -> Path:
    edition = metadata.version("sudachidict-core")
    return cache_dir() / "lists" / f"{name}-{edition}-v{FORMAT_VERSION}.index"


def load_builtin(name: str) -> Contents:
    if name not in LIST_NAMES:
        raise InputError(f"Unknown word list {quote(name)}. Use {', '.join(LIST_NAMES)}.")
    if name in _WRITTEN_THEMES:
        return _build(name)
    path = _cache_path(name)
    # A cache that is missing or damaged is simply built again.
    with contextlib.suppress(InputError):
        return load_contents(path)
    edition = metadata.version("sudachidict-core")
    notice(f"Building the '{name}' list from SudachiDict {edition}. Later runs skip this step.")
    with compiling_meanwhile(), no_garbage_collection():
        contents = _build(name)
        try:
            save_contents(path, contents)
        except InputError as error:
            raise InputError(f"{error} Set KIKIWAKE_CACHE_DIR to another folder.") from error
    return load_contents(path)


def _build(name: str) -> Contents:
    """An entry for each sound, under its usual spelling. The most frequent entries come first."""
    groups = _homophones(_theme(name) if name in THEMES else _words(name))
    frequencies = np.array([max(map(attrgetter("frequency"), group)) for group in groups])
    order = np.argsort(-frequencies, kind="stable")
    groups = [groups[number] for number in order.tolist()]
    readings = [group[0].reading for group in groups]
    return Contents(
        Matcher(encode(readings)),
        [group[0].word for group in groups],
        readings,
        spellings=["\t".join([other.word for other in group[1:]]) for group in groups],
        frequencies=frequencies[order].astype(np.float32),
    )


def _words(name: str) -> list["Spelling"]:
    from kikiwake._sound.lists.dictionary import usual_spellings_first

    is_common = name == "common"
    spellings = usual_spellings_first(PARTS_OF_SPEECH[name], known_only=is_common)
    if is_common:
        spellings = [one for one in spellings if one.frequency >= _LEAST_COMMON_FREQUENCY]
    return spellings


def _theme(name: str) -> list["Spelling"]:
    from kikiwake._sound.lists import famous
    from kikiwake._sound.lists.dictionary import Spelling
    from kikiwake._sound.lists.frequency import frequency_estimator

    if name in _WRITTEN_THEMES:
        words = (resources.files(__package__) / f"{name}.txt").read_text("utf-8").split()
        estimate = frequency_estimator()
        return [Spelling(word, read(word), estimate(word)) for word in words]
    find = {
        "surnames": famous.surnames,
        "given-names": famous.given_names,
        "famous-places": famous.famous_places,
        "stations": famous.stations,
    }[name]
    return sorted(find(), key=lambda one: (-one.frequency, one))


def _homophones(spellings: list["Spelling"]) -> list[list["Spelling"]]:
    sounds = sound_groups(Matcher(encode(spelling.reading for spelling in spellings)).trie)
    groups: dict[int, dict[str, Spelling]] = {}
    for sound, spelling in zip(sounds.tolist(), spellings, strict=True):
        groups.setdefault(sound, {}).setdefault(spelling.word, spelling)
    return [list(group.values()) for group in groups.values()]
