"""Fit a profile to a user's pairs, and measure out of fold what that gains."""

import functools
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from kikiwake._base.errors import require_positive
from kikiwake._base.files import StrPath
from kikiwake._base.progress import track
from kikiwake._base.tables.options import TableOptions
from kikiwake._measure.runs.comparison import Comparison
from kikiwake._measure.runs.run import Run, compare
from kikiwake._sound.fitting.fit import Fitter, Pair, describe_fit
from kikiwake._sound.fitting.folds import FOLDS, SEEDS, fit_out_of_fold, split_folds
from kikiwake._sound.fitting.loss import Floats
from kikiwake._sound.fitting.prior import PRIOR
from kikiwake._sound.index import Index, lexicon_of
from kikiwake._sound.lists.entries import Entry
from kikiwake._sound.lists.frequency import frequencies_of_words, rarities
from kikiwake._sound.phonetics.profile import Profile, ProfileLike, load_profile, shipped_names
from kikiwake._sound.phonetics.reading import read
from kikiwake._tasks.benchmark.datasets import (
    PhoneticSearchQueryWithWordlist,
    PhoneticSearchWordlistDataset,
    identify_pairs,
)
from kikiwake._tasks.benchmark.evaluate import measure, merge_seeds
from kikiwake._tasks.benchmark.leaderboard import was_fitted_on
from kikiwake._tasks.tuning.pair_file import PairSet, read_pairs
from kikiwake._tasks.tuning.pairs_in_memory import Pairs, collect_pairs

# With more queries than this, how they fall into folds hardly moves the figure.
_MOST_FOR_ALL_SEEDS = 500
_RANKS = 100


@dataclass(frozen=True)
class Tuning:
    """A profile fitted on all the pairs, and what such a fit gains on queries it has not seen.

    Pass `profile` to `Index.search`, or keep it with `profile.save(path)`. `gains` compares the
    starting profile with the out-of-fold rankings, on recall, MRR and nDCG in that order.
    `shipped` holds the recall of the other shipped profiles. `start_in_sample` says whether the
    starting profile was itself fitted on these pairs, and is None where that cannot be checked.
    `kept_start` says that the fit lost out of fold, so that `profile` is the starting profile.
    """

    profile: Profile = field(repr=False)
    gains: list[Comparison]
    start: str
    start_in_sample: bool | None
    shipped: dict[str, float]
    queries: int
    words: int
    folds: int
    seeds: int
    kept_start: bool = False

    def __str__(self) -> str:
        title = f"{self.start} -> tuned, out of fold, over {self.words:,} words:"
        lines = [title, *map(str, self.gains)]
        if self.kept_start:
            lines.append(f"The fit lost out of fold, so the profile is {self.start}, unchanged.")
        return "\n".join(lines)


class _Problem:
    def __init__(self, data: PairSet, index: Index | None, topn: int) -> None:
        self._words, self._topn = data.words, topn
        wanted = {word for answers in data.answers.values() for word in answers}
        readings: dict[str, list[str]] = {}
        for word, reading in zip(data.words, data.readings, strict=True):
            if word in wanted:
                readings.setdefault(word, []).append(reading)
        self.pairs = [
            Pair(read(query), list(dict.fromkeys(r for word in answers for r in readings[word])))
            for query, answers in data.answers.items()
        ]
        self.fitter = Fitter(data.readings, _rarities(data, index))
        self._task = PhoneticSearchWordlistDataset(
            [PhoneticSearchQueryWithWordlist(q, data.words, a) for q, a in data.answers.items()]
        )

    def run(self, name: str, parts: Iterable[tuple[Sequence[int], Profile]]) -> Run:
        """Each part's queries, ranked with its profile."""
        rankings: dict[int, list[str]] = {}
        for positions, profile in parts:
            queries = [self.pairs[at].query for at in positions]
            nearest = self.fitter.nearest(queries, max(_RANKS, self._topn), profile)
            for at, numbers in zip(positions, nearest, strict=True):
                rankings[at] = [self._words[number] for number in numbers]
        ranked = [rankings[at] for at in range(len(self.pairs))]
        return measure(lambda *_: ranked, name, self._task, self._topn).run

    def run_as_is(self, name: str, profile: ProfileLike) -> Run:
        return self.run(name, [(range(len(self.pairs)), load_profile(profile))])


def _rarities(data: PairSet, index: Index | None) -> Floats:
    """The rarities that a search of `index` uses, which may come from a column of the user's."""
    if index is None:
        return rarities(frequencies_of_words(data.words))
    listed = lexicon_of(index).rarities()
    # The answers that the list lacked come last. A middling rarity neither helps nor hurts them.
    return np.append(listed, np.full(len(data.words) - len(listed), np.median(listed)))


def tune(
    pairs: StrPath | Pairs,
    words: StrPath | Index | Iterable[str | Entry] | None = None,
    *,
    profile: ProfileLike = "parody",
    topn: int = 10,
    query_column: str | None = None,
    answer_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
) -> Tuning:
    """Fit phonetic costs to your own pairs, starting from `profile`, and measure them out of fold.

    `pairs` is a file, a dataset, a dict from query to answers, a list of (query, answer), or a
    DataFrame with those two column names. `words` is the list to search: an Index, a file or a
    list of words. A dataset brings its own. The last five arguments say how to read a file.
    If the fit does worse out of fold than `profile` does, the result holds `profile` unchanged.
    Recall decides that, and where it ties, MRR and then nDCG. There are five folds, grouped by the
    query's reading, and up to 500 queries the figures are the mean of three such splits.
    """
    require_positive("topn", topn)
    load_profile(profile)  # A wrong name is refused before any long read.
    if isinstance(words, str | os.PathLike):
        words = Index.from_file(words)
    elif words is not None and not isinstance(words, Index):
        words = Index(words)
    if isinstance(pairs, str | os.PathLike):
        options = TableOptions(encoding, sheet, header_line)
        data = read_pairs(pairs, words, (query_column, answer_column), options)
        return _fit_and_measure(data, words, Path(pairs).name, profile, topn)
    return _fit_and_measure(collect_pairs(pairs, words), words, "pairs in memory", profile, topn)


def _fit_and_measure(
    data: PairSet, index: Index | None, source: str, profile: ProfileLike, topn: int
) -> Tuning:
    start = "start" if isinstance(profile, Profile) else str(profile)
    # The parody weights have seen the benchmark, and would carry it into its held-out folds.
    prior = PRIOR if load_profile(profile) is load_profile("parody") else load_profile(profile)
    split_folds([read(query) for query in data.answers], seed=0)  # Refuses too few queries.
    problem = _Problem(data, index, topn)
    before = problem.run_as_is(start, profile)
    seeds = SEEDS if len(problem.pairs) <= _MOST_FOR_ALL_SEEDS else SEEDS[:1]
    folds = functools.partial(fit_out_of_fold, problem.fitter, problem.pairs, prior=prior)
    after = merge_seeds(
        [problem.run("tuned", track(folds(seed), "Fitting folds")) for seed in seeds]
    )
    gains = [compare(before, after, metric=metric) for metric in before.metric_names]
    # Recall decides. Where it ties, as it does on a short list, MRR and then nDCG do.
    kept_start = [round(gain.difference, 9) for gain in gains] < [0] * len(gains)
    if kept_start:
        result = load_profile(profile)
    else:
        fitted = describe_fit(source, len(problem.pairs), len(data.words)) | {
            "start": start,
            "pairs": identify_pairs(data.answers),
            "out_of_fold": {gain.metric: round(gain.after, 4) for gain in gains},
        }
        result = replace(problem.fitter.fit(problem.pairs, prior), fitted=fitted)
    others = [name for name in shipped_names() if name != start]
    return Tuning(
        profile=result,
        gains=gains,
        start=start,
        start_in_sample=was_fitted_on(profile, data.answers),
        shipped={name: problem.run_as_is(name, name).score for name in others},
        queries=len(data.answers),
        words=len(data.words),
        folds=FOLDS,
        seeds=len(seeds),
        kept_start=kept_start,
    )
