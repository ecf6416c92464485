"""Fit the sound ranker to a dataset, and measure it out of fold."""

import functools
import statistics

from kikiwake._base.progress import track
from kikiwake._sound.fitting.fit import Fitter, Pair
from kikiwake._sound.fitting.folds import SEEDS, fit_out_of_fold
from kikiwake._sound.lists.entries import read_entries
from kikiwake._sound.phonetics.reading import read
from kikiwake._tasks.benchmark.datasets import PhoneticSearchDataset, PhoneticSearchWordlistDataset
from kikiwake._tasks.benchmark.evaluate import Measured, measure, merge_seeds
from kikiwake._tasks.rankers.sound import rank_by_sound


def training_data(dataset: PhoneticSearchDataset) -> tuple[Fitter, list[Pair]]:
    pairs = [
        Pair(read(query.query), [read(word) for word in query.positive])
        for query in dataset.queries
    ]
    return Fitter(read_entries(dataset.words).readings), pairs


def cross_validate(
    dataset: PhoneticSearchDataset, task: PhoneticSearchWordlistDataset, topn: int
) -> Measured:
    """Each seed is a repeat of every example. The seconds are for one seed, its fits included."""
    ranker = functools.partial(_rank_out_of_fold, *training_data(dataset))
    by_seed = [
        measure(functools.partial(ranker, seed), "sound", task, topn)
        for seed in track(SEEDS, "Cross-validating")
    ]
    return Measured(
        merge_seeds([measured.run for measured in by_seed]),
        statistics.fmean(measured.seconds for measured in by_seed),
        {"recall_by_seed": [measured.run.score for measured in by_seed]},
    )


def _rank_out_of_fold(
    fitter: Fitter, pairs: list[Pair], seed: int, queries: list[str], wordlists: list[list[str]]
) -> list[list[str]]:
    rankings: dict[int, list[str]] = {}
    for fold, profile in fit_out_of_fold(fitter, pairs, seed):
        ranked = rank_by_sound(
            [queries[at] for at in fold], [wordlists[at] for at in fold], profile=profile
        )
        rankings.update(zip(fold, ranked, strict=True))
    return [rankings[at] for at in range(len(queries))]
