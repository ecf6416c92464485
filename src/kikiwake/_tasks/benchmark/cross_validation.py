"""Fit the sound ranker to a dataset, and measure it out of fold."""

import functools
import json
import statistics
from collections.abc import Iterable
from pathlib import Path

from kikiwake._base.errors import InputError
from kikiwake._base.jsonable import fingerprint
from kikiwake._base.progress import track
from kikiwake._sound.fitting.fit import Fitter, Pair
from kikiwake._sound.fitting.folds import SEEDS, fit_out_of_fold
from kikiwake._sound.lists.entries import read_entries
from kikiwake._sound.phonetics.profile import Profile
from kikiwake._sound.phonetics.reading import read
from kikiwake._tasks.benchmark.datasets import PhoneticSearchDataset, PhoneticSearchWordlistDataset
from kikiwake._tasks.benchmark.evaluate import Measured, measure, merge_seeds
from kikiwake._tasks.rankers.sound import rank_by_sound

SHIPPED_FITS = Path(__file__).with_name("out_of_fold.jsonl")
_USUAL_DEPTH = 300

# The positions of each fold's queries, with the profile that was fitted on all the other folds.
Split = Iterable[tuple[list[int], Profile]]


def training_data(dataset: PhoneticSearchDataset) -> tuple[Fitter, list[Pair]]:
    pairs = [
        Pair(read(query.query), [read(word) for word in query.positive])
        for query in dataset.queries
    ]
    return Fitter(read_entries(dataset.words).readings.firsts), pairs


def cross_validate(
    dataset: PhoneticSearchDataset, task: PhoneticSearchWordlistDataset, topn: int
) -> Measured:
    """Each seed is a repeat of every example. The seconds are for one seed, its fits included."""
    fitter, pairs = training_data(dataset)
    splits = (fit_out_of_fold(fitter, pairs, seed) for seed in track(SEEDS, "Cross-validating"))
    return _measure_splits(splits, task, topn)


def save_fits(dataset: PhoneticSearchDataset) -> None:
    """Keep the benchmark's fits, since making them takes longer than all the rest of `bench`."""
    fitter, pairs = training_data(dataset)
    lines = [
        json.dumps({"seed": seed, "held_out": fold, "weights": dict(profile.weights)})
        for seed in SEEDS
        for fold, profile in fit_out_of_fold(fitter, pairs, seed)
    ]
    header = json.dumps({"queries": _identify_queries(dataset)})
    SHIPPED_FITS.write_text("\n".join([header, *lines, ""]), "utf-8")


def measure_shipped_fits(
    dataset: PhoneticSearchDataset, task: PhoneticSearchWordlistDataset, topn: int
) -> Measured:
    """As `cross_validate` with the saved fits. `task` has the first queries of the benchmark.

    Its seconds are for one split, and for ranking no further than the last right answer needs.
    """
    header, *fits = map(json.loads, SHIPPED_FITS.read_bytes().splitlines())
    if header["queries"] != _identify_queries(dataset):
        raise InputError(
            "The installed benchmark has other queries than those that kikiwake's weights were "
            "fitted on. Add --cross-validate to fit them anew."
        )
    splits = [
        [(fit["held_out"], Profile(fit["weights"])) for fit in fits if fit["seed"] == seed]
        for seed in SEEDS
    ]
    return _measure_splits(splits, task, topn)


def _identify_queries(dataset: PhoneticSearchDataset) -> str:
    return fingerprint([[query.query, query.positive] for query in dataset.queries])


def _measure_splits(
    splits: Iterable[Split], task: PhoneticSearchWordlistDataset, topn: int
) -> Measured:
    answers = [set(query.positive_words) for query in task.queries]
    depth = max(topn, _USUAL_DEPTH)
    by_seed = [
        measure(functools.partial(_rank_out_of_fold, split, answers, depth), "sound", task, topn)
        for split in splits
    ]
    return Measured(
        merge_seeds([measured.run for measured in by_seed]),
        statistics.fmean(measured.seconds for measured in by_seed),
        {"recall_by_seed": [measured.run.score for measured in by_seed]},
    )


def _rank_out_of_fold(
    split: Split,
    answers: list[set[str]],
    depth: int,
    queries: list[str],
    wordlists: list[list[str]],
) -> list[list[str]]:
    """The words after a query's last answer change no score, so they need not be ranked."""
    rankings: dict[int, list[str]] = {}
    for held_out, profile in split:
        fold = [at for at in held_out if at < len(queries)]
        texts, lists = [queries[at] for at in fold], [wordlists[at] for at in fold]
        ranked = rank_by_sound(texts, lists, depth, profile)
        if not all(answers[at].issubset(words) for at, words in zip(fold, ranked, strict=True)):
            ranked = rank_by_sound(texts, lists, None, profile)
        rankings.update(zip(fold, ranked, strict=True))
    return [rankings[at] for at in range(len(queries))]
