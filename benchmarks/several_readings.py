"""What other readings cost in time and memory, against the same work with first readings alone."""

import gc
import random
import re
import tracemalloc
from collections.abc import Callable

from _timing import best_seconds

import kikiwake as kw
from kikiwake._sound.phonetics import lattice
from kikiwake._sound.phonetics.reading import read

QUERIES, NAMES = 1000, 20_000


def in_kanji(list_name: str, most_frequent: int) -> list[str]:
    words = [entry.word for entry in kw.Index.builtin(list_name)]
    return [word for word in words if re.fullmatch("[一-鿿]+", word)][:most_frequent]


def time_queries(title: str, queries: list[str]) -> None:
    index = kw.Index.builtin("nouns")

    def with_all_readings() -> None:
        lattice._other_readings.cache_clear()
        for query in queries:
            index.search(query)

    ours, first_only = best_seconds(
        with_all_readings, lambda: [index.search(read(query)) for query in queries], rounds=5
    )
    print(f"{title}: {ours / len(queries) * 1e3:.2f} ms a query; {ours / first_only:.1f}x")


def bytes_held(build: Callable[[], kw.Index]) -> int:
    tracemalloc.start()
    index = build()
    index.search("ア")
    lattice._other_readings.cache_clear()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held


def measure_memory(names: list[str]) -> None:
    kw.Index(names)  # This fills the caches that do not grow with the list.
    ours = bytes_held(lambda: kw.Index(names))
    first_only = bytes_held(lambda: kw.Index(kw.Entry(name, read(name)) for name in names))
    print(
        f"{len(names):,} full names: {ours / len(names):.0f} bytes each; {ours / first_only:.1f}x"
    )


def main() -> None:
    draw, people = random.Random(0), in_kanji("people", 20_000)
    full_names = ["".join(draw.sample(people, 2)) for _ in range(NAMES)]
    time_queries("Common words", draw.sample(in_kanji("common", 20_000), QUERIES))
    time_queries("Surnames and given names", draw.sample(people, QUERIES))
    time_queries("Full names", full_names[:QUERIES])
    measure_memory(full_names)


if __name__ == "__main__":
    main()
