"""Search over SudachiDict's nouns and over its names, against RapidFuzz in the same process.

Give it a word list of your own, and it times that too.
"""

import functools
import random
import subprocess
import sys
import tracemalloc
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from _timing import best_seconds
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import kikiwake as kw
from kikiwake._sound.index import lexicon_of, words_and_readings
from kikiwake._sound.lists.builtin import PARTS_OF_SPEECH
from kikiwake._sound.lists.dictionary import dictionary_entries
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.reading import read
from kikiwake._sound.phonetics.sounds import split_morae


def building(readings: list[str]) -> None:
    tenth = readings[::10]
    whole_time, tenth_time = best_seconds(lambda: kw.Index(readings), lambda: kw.Index(tenth))
    whole_peak, tenth_peak = peak_megabytes(readings), peak_megabytes(tenth)
    print(
        f"build: {whole_time:.2f} s, {whole_peak:.0f} MB at peak; "
        f"{whole_time / tenth_time:.1f}x the time and {whole_peak / tenth_peak:.1f}x the memory "
        "of a tenth of the list"
    )


def peak_megabytes(readings: list[str]) -> float:
    tracemalloc.start()
    kw.Index(readings)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def report(label: str, count: int, ours: float, peer: str, theirs: float) -> None:
    print(
        f"{label}: {ours / count * 1e3:.3f} ms a query; {peer} {theirs / count * 1e3:.2f} ms; "
        f"{theirs / ours:.1f}x"
    )


def short_queries(index: kw.Index, readings: list[str], queries: list[str]) -> None:
    matcher, profile = lexicon_of(index).matcher, load_profile("parody")
    aligned, bare, theirs = best_seconds(
        lambda: [[hit.alignment for hit in index.search(query)] for query in queries],
        lambda: [matcher.search(encode([read(query)]), profile, 10) for query in queries],
        lambda: process.cdist(queries, readings, scorer=Levenshtein.distance, workers=1),
        rounds=7,
    )
    report("benchmark queries, with alignments", len(queries), aligned, "cdist", theirs)
    report("the same, entry numbers and distances alone", len(queries), bare, "cdist", theirs)


def options(name: str, queries: list[str]) -> None:
    index = kw.Index.builtin(name)
    variants = [{}, {"familiarity": 0.5}, *({"match": part} for part in ("start", "end", "inside"))]

    def search(variant: dict) -> object:
        return [index.search(query, **variant) for query in queries]

    plain, *others = best_seconds(*(functools.partial(search, one) for one in variants), rounds=7)
    for variant, seconds in zip(variants[1:], others, strict=True):
        print(f"{variant} on {name}: {seconds / plain:.2f}x the time of a plain search")


def long_queries(index: kw.Index, readings: list[str], lyrics: list[str], length: int) -> None:
    # Lyrics run together have no near match in the dictionary, which is the hard case.
    draw = random.Random(length)
    queries = [
        "".join(split_morae("".join(draw.choices(lyrics, k=length)))[:length]) for _ in range(20)
    ]
    ours, theirs = best_seconds(
        lambda: [index.search(query) for query in queries],
        lambda: [
            process.extract(query, readings, scorer=Levenshtein.distance, limit=10)
            for query in queries
        ],
    )
    report(f"{length} morae", len(queries), ours, "process.extract", theirs)


def two_cores(index: kw.Index, queries: list[str]) -> None:
    # The kernel alone, twice at once, shares no lock: it shows what the second core is worth.
    sounds, profile = encode(map(read, queries)), load_profile("parody")
    kernel = functools.partial(lexicon_of(index).matcher.search, sounds, profile)
    with ThreadPoolExecutor(2) as pool:
        one, two, alone, together = best_seconds(
            lambda: index.search_many(queries, threads=1),
            lambda: index.search_many(queries, threads=2),
            lambda: kernel(10),
            lambda: list(pool.map(kernel, [10, 10])),
            rounds=15,
        )
    print(
        f"search_many, {len(queries):,} queries: two threads are {one / two:.2f}x one; "
        f"the bare kernel gains {2 * alone / together:.2f}x"
    )


def whole_process(*arguments: str) -> None:
    command = [sys.executable, "-m", "kikiwake", *arguments]
    (seconds,) = best_seconds(
        lambda: subprocess.run(command, check=True, capture_output=True), rounds=6
    )
    print(f"kikiwake {' '.join(arguments)}: {seconds:.2f} s")


def shuffled(readings: Iterable[str]) -> list[str]:
    # Neither side should gain from the dictionary's order.
    distinct = sorted(set(readings))
    random.Random(0).shuffle(distinct)
    # Fresh copies lie in memory in list order, as a list read from a file does.
    return "\n".join(distinct).split("\n")


def dictionary_readings(*lists: str) -> list[str]:
    parts = [part for name in lists for part in PARTS_OF_SPEECH[name]]
    return shuffled(reading for _, reading in dictionary_entries(parts))


def main() -> None:
    queries = [query.query for query in kw.load_default_dataset().queries]
    others = {"names of people and places": dictionary_readings("people", "places")}
    for path in sys.argv[1:]:
        others[path] = shuffled(words_and_readings(kw.Index.from_file(path))[1])
    for name, readings in others.items():
        print(f"{len(readings):,} readings in {name}, top 10")
        short_queries(kw.Index(readings), readings, queries)

    readings = dictionary_readings("all")
    print(f"{len(readings):,} readings of nouns, top 10")
    building(readings)
    index = kw.Index(readings)
    short_queries(index, readings, queries)
    for length in (12, 20):
        long_queries(index, readings, queries, length)
    two_cores(index, queries)
    two_cores(index, queries * 10)
    for name in ("nouns", "all"):
        options(name, queries)
    whole_process("search", "足音")
    whole_process("--help")


if __name__ == "__main__":
    main()
