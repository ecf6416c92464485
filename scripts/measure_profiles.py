"""Print the table of docs/profiles.md: every shipped profile and two baselines, on every task.

    python scripts/measure_profiles.py path/to/mishearing-corpus path/to/kotoba-whisper

`corpora.py` names the repositories and their commits. Only test parts are scored here, so choose
nothing by these figures. The script needs the `bench` extra.

A mishearing is a stretch of up to three words in which two sentences sound different, and counts
only if what was said is among the built-in nouns. The pairs are not cleaned, so some are slips of
meaning or wrong readings. The intervals treat pairs as independent. The three Whisper models heard
the same utterances, so the intervals of that column are somewhat too narrow.

All the spellings of one word are in the same part. Every ranker breaks ties by list order, and a
word that KanaSim cannot read counts as its miss. `rhyme` ranks whole words by their distance.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from mishearings import CORPORA, load_mishearings, parse_clones, split_off
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import kikiwake as kw
from kikiwake import metrics
from kikiwake._sound.fitting.spelling import load_variants
from kikiwake._sound.index import words_and_readings
from kikiwake._sound.phonetics.profile import shipped_names
from kikiwake._sound.phonetics.sounds import to_sounds
from kikiwake._tasks.benchmark.cross_validation import cross_validate
from kikiwake._tasks.benchmark.loaders import load_soramimi
from kikiwake._tasks.rankers.kanasim import _Scorer as KanaSim

_K = 10
_QUERIES_AT_ONCE = 50


class Task(NamedTuple):
    index: kw.Index
    queries: list[str]
    answers: list[list[str]]
    # A mishearing's answer is a reading, and never one that sounds exactly as the query does.
    is_mishearing: bool = False

    @property
    def words(self) -> list[str]:
        """The list in katakana, as the answers name its entries."""
        words, readings = words_and_readings(self.index)
        return readings if self.is_mishearing else words


def load_tasks() -> dict[str, Task]:
    clones = parse_clones(__doc__)
    lyrics, variants, nouns = load_soramimi(), load_variants(), kw.Index.builtin("nouns")
    spellings = variants.parts["test"]
    tasks = {
        "lyrics": Task(
            kw.Index(lyrics.words),
            [query.query for query in lyrics.queries],
            [query.positive for query in lyrics.queries],
        ),
        "spellings": Task(kw.Index(variants.words), list(spellings), list(spellings.values())),
    }
    _, test = split_off(load_mishearings(*clones, words_and_readings(nouns)[1]), "test")
    for corpus in CORPORA:
        pairs = [pair for pair in test if pair.corpus == corpus]
        heard, said = [pair.heard for pair in pairs], [[pair.said] for pair in pairs]
        tasks[corpus] = Task(nouns, heard, said, is_mishearing=True)
    return tasks


def by_profile(task: Task, profile: str, familiarity: float | None = None) -> list[list[str]]:
    found = task.index.search_many(
        task.queries,
        _K,
        profile,
        match="whole",
        familiarity=familiarity,
        exclude_same=task.is_mishearing,
    )
    return [[hit.reading if task.is_mishearing else hit.word for hit in hits] for hits in found]


def by_levenshtein(task: Task) -> list[list[str]]:
    words = task.words
    return _nearest(
        task, words, lambda queries: process.cdist(queries, words, scorer=Levenshtein.distance)
    )


def by_kanasim(task: Task, vowel_ratio: float) -> list[list[str]]:
    """KanaSim never finds a word with a mora that its table lacks, and misses such a query."""
    kanasim, splits, queries = KanaSim({"vowel_ratio": vowel_ratio}), {}, task.queries
    words = task.words
    for text in [*words, *queries]:
        try:
            splits[text] = kanasim.split(text)
        except kw.UnreadableError:
            continue
    rows = zip(queries, task.answers, strict=True)
    lost = sum(query not in splits or not splits.keys() & answers for query, answers in rows)
    print(f"  KanaSim cannot read the query or the answer of {lost} pairs.")
    words = [word for word in words if word in splits]
    split_words = [splits[word] for word in words]
    readable = task._replace(queries=[query for query in queries if query in splits])
    rankings = _nearest(
        readable, words, lambda batch: kanasim.distances([splits[q] for q in batch], split_words)
    )
    by_query = dict(zip(readable.queries, rankings, strict=True))
    return [by_query.get(query, []) for query in queries]


def _nearest(
    task: Task, words: list[str], distances: Callable[[list[str]], np.ndarray]
) -> list[list[str]]:
    """The nearest words for each query, with ties in list order as in a search."""
    same_sound = defaultdict(list)
    if task.is_mishearing:
        for number, word in enumerate(words):
            same_sound[tuple(to_sounds(word))].append(number)

    def rankings() -> Iterator[list[str]]:
        for start in range(0, len(task.queries), _QUERIES_AT_ONCE):
            batch = task.queries[start : start + _QUERIES_AT_ONCE]
            for query, row in zip(batch, distances(batch).astype(float), strict=True):
                if task.is_mishearing:
                    row[same_sound[tuple(to_sounds(query))]] = np.inf
                near = np.flatnonzero(row <= np.partition(row, _K)[_K])
                yield [words[at] for at in near[row[near].argsort(kind="stable")[:_K]]]

    return list(rankings())


def score(task: Task, rankings: list[list[str]], name: str) -> kw.Run:
    devset = [kw.Example(at=at, gold_doc_ids=gold) for at, gold in enumerate(task.answers)]
    return kw.Evaluate(devset, metrics.recall_at(_K))(lambda at: rankings[at], name=name)


def parody_out_of_fold() -> kw.Run:
    """The shipped `parody` was fitted on all the lyrics, so there it is refitted in folds."""
    lyrics = load_soramimi()
    return cross_validate(lyrics, kw.build_wordlist_dataset(lyrics), _K).run


def main() -> None:
    tasks = load_tasks()
    rankers = {name: partial(by_profile, profile=name) for name in shipped_names()} | {
        "hearing, familiarity=0": partial(by_profile, profile="hearing", familiarity=0),
        "Levenshtein": by_levenshtein,
        "KanaSim": partial(by_kanasim, vowel_ratio=0.5),
        "KanaSim, vowel_ratio=0.8": partial(by_kanasim, vowel_ratio=0.8),
    }
    cells = defaultdict(list)
    for title, task in tasks.items():
        print(f"{title}: {len(task.queries):,} queries, {len(task.index):,} words", flush=True)
        runs = {name: score(task, ranker(task), name) for name, ranker in rankers.items()}
        if title == "lyrics":
            runs["parody"] = parody_out_of_fold()
        if task.is_mishearing:
            print(f"  {kw.compare(runs['parody'], runs['hearing'])}")
        for name, run in runs.items():
            low, high = run.interval
            cells[name].append(f"{run.score:.3f} ({low:.3f} to {high:.3f})")
    print(f"\n| Recall@{_K} | {' | '.join(tasks)} |")
    for name, row in cells.items():
        print(f"| {name} | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
