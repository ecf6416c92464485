"""Measure several rankers on one dataset under one protocol."""

import dataclasses
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kikiwake._base.errors import InputError, MissingExtraError
from kikiwake._measure.llm.client import Estimate
from kikiwake._measure.metrics.metric import distinct_names
from kikiwake._measure.metrics.ranking import ranks_of_answers
from kikiwake._measure.runs.rows import Header
from kikiwake._measure.runs.run import Run
from kikiwake._measure.runs.run_file import RunFile
from kikiwake._measure.usage import Usage
from kikiwake._sound.fitting.folds import FOLDS, SEEDS
from kikiwake._sound.phonetics.profile import ProfileLike, load_profile
from kikiwake._tasks.benchmark import cross_validation, loaders
from kikiwake._tasks.benchmark.datasets import (
    DEFAULT_LLM_WORDLIST_SIZE,
    PhoneticSearchDataset,
    PhoneticSearchWordlistDataset,
    answers_of,
    identify_pairs,
)
from kikiwake._tasks.benchmark.evaluate import Measured, describe_run, measure, ranking_metrics
from kikiwake._tasks.benchmark.hard_negatives import add_hard_negatives
from kikiwake._tasks.benchmark.rankers import (
    BUILT_IN,
    LLM_PREFIX,
    Ranker,
    find_ranker,
    find_reranker,
)
from kikiwake._tasks.rankers.sound import rank_by_sound

# Recall@10 on the candidates protocol, from the leaderboard of the dataset's authors.
_PUBLISHED = {
    "gpt-5.4, medium effort, step-by-step prompt": 0.936,
    "gpt-4.5-preview": 0.583,
    "gpt-5.4": 0.573,
    "gpt-4o": 0.508,
    "gemini-2.0-flash": 0.496,
    "gpt-4o-mini": 0.444,
}

_OUT_OF_FOLD = Ranker("sound", rank_by_sound, {"folds": FOLDS, "seeds": list(SEEDS)})


class Miss(NamedTuple):
    query: str
    answer: str
    ranks: list[int | None]  # One for each seed; None where the answer was not returned.
    first: str | None  # What the ranker put first.


@dataclass(frozen=True)
class RankerResult:
    run: Run
    seconds: float
    metadata: dict[str, Any]

    def misses(self, topn: int) -> list[Miss]:
        """Each right answer that fell outside the first `topn`."""
        seen: dict[tuple[int, object], Miss] = {}
        for row in filter(lambda row: row.answered, self.run.rows):
            ranking = row.prediction.ranked_words
            for answer, rank in ranks_of_answers(row.example.positive_words, ranking).items():
                blank = Miss(row.example.query, str(answer), [], next(iter(ranking), None))
                seen.setdefault((row.index, answer), blank).ranks.append(rank)
        return [
            miss for miss in seen.values() if any(not rank or rank > topn for rank in miss.ranks)
        ]


@dataclass(frozen=True)
class Leaderboard:
    dataset: str
    protocol: str
    topn: int
    queries: int
    candidates: int
    results: list[RankerResult]
    published: dict[str, float]

    @property
    def standings(self) -> list[Run]:
        """The runs from the best recall down. The first is the baseline of every comparison."""

        def recall(run: Run) -> float:
            score = run.scores[run.metric_names[0]]
            return -1 if score is None else score

        return sorted((result.run for result in self.results), key=recall, reverse=True)


@dataclass(frozen=True)
class Benchmark:
    """One dataset under one protocol."""

    path: Path | None = None
    protocol: str = "full"
    limit: int | None = None
    topn: int = 10

    @functools.cached_property
    def _whole(self) -> PhoneticSearchDataset:
        whole = loaders.load_phonetic_search_dataset(self.path or loaders.default_dataset_path())
        if not whole.queries or not whole.words:
            raise InputError(f"{self.path} has no {'words' if whole.queries else 'queries'}.")
        return whole

    @functools.cached_property
    def dataset(self) -> PhoneticSearchDataset:
        return loaders.select_queries(self._whole, self.limit)

    @functools.cached_property
    def task(self) -> PhoneticSearchWordlistDataset:
        if self.protocol == "full":
            return loaders.build_wordlist_dataset(self.dataset)
        size = min(DEFAULT_LLM_WORDLIST_SIZE, len(set(self.dataset.words)))
        with_negatives = add_hard_negatives(self.dataset)
        return loaders.build_wordlist_dataset_for_llm(with_negatives, wordlist_size=size)

    def estimate(
        self, ranker_names: Sequence[str], llm_options: Mapping[str, Any]
    ) -> list[Estimate]:
        queries = [query.query for query in self.task.queries]
        wordlists = [query.wordlist for query in self.task.queries]
        return [
            find_reranker(name.removeprefix(LLM_PREFIX), llm_options).estimate(queries, wordlists)
            for name in dict.fromkeys(ranker_names)
            if name.startswith(LLM_PREFIX)
        ]

    def run(
        self,
        ranker_names: Sequence[str],
        options: Mapping[str, Any],
        cross_validate: bool = False,
        save: Path | None = None,
    ) -> Leaderboard:
        """`options` are the LLM rankers' arguments, and the sound ranker's `profile`."""
        names = list(dict.fromkeys(ranker_names or BUILT_IN))
        if cross_validate and ("sound" not in names or "profile" in options):
            raise InputError("--cross-validate fits sound anew: give --ranker sound, no --profile.")
        queries = self.task.queries
        is_out_of_fold = cross_validate or (self.path is None and "profile" not in options)
        rankers = [
            _OUT_OF_FOLD if is_out_of_fold and name == "sound" else find_ranker(name, options)
            for name in names
        ]
        headers = [self._header(ranker, options.get("prompt")) for ranker in rankers]
        files = _run_files(save, headers) if save else []
        results = []
        for number, ranker in enumerate(rankers):
            run, seconds, metadata = self._measure(ranker, cross_validate)
            if ranker.name in BUILT_IN:  # It is known to pay nothing, unlike a user's ranker.
                for row in run.rows:
                    row.usage = Usage()
            run = Run(headers[number], run.rows)
            if files:
                run.save(files[number])
            results.append(RankerResult(run, seconds, metadata))
        is_whole = self.path is None and len(queries) == len(self._whole.queries)
        return Leaderboard(
            dataset=str(self.path or "soramimi"),
            protocol=self.protocol,
            topn=self.topn,
            queries=len(queries),
            candidates=len(queries[0].wordlist),
            results=results,
            published=_PUBLISHED if is_whole and self.topn == 10 else {},
        )

    def _measure(self, ranker: Ranker, fit_anew: bool) -> Measured:
        if ranker is not _OUT_OF_FOLD:
            return measure(ranker.rank, ranker.name, self.task, self.topn)
        # Loading the compiled code happens here, so that it does not count as ranking time.
        rank_by_sound(["ア"], [["ア"]])
        if fit_anew:
            return cross_validation.cross_validate(self.dataset, self.task, self.topn)
        return cross_validation.measure_shipped_fits(self._whole, self.task, self.topn)

    def _header(self, ranker: Ranker, prompt: str | None) -> Header:
        name, _, parameters = ranker
        header = describe_run(name, self.task, ranking_metrics(self.topn))
        profile = "parody" if "shortlist" in parameters else parameters.get("profile")
        in_sample = was_fitted_on(profile, answers_of(self._whole)) if profile else False
        if name.startswith(LLM_PREFIX):
            from kikiwake._tasks.rankers.llm.prompts import queries_seen

            if seen := queries_seen(prompt) & {query.query for query in self.task.queries}:
                in_sample, parameters = True, parameters | {"queries_seen": len(seen)}
        facts = {"protocol": self.protocol, "parameters": parameters, "in_sample": in_sample}
        return dataclasses.replace(
            header,
            repeats=len(SEEDS) if ranker is _OUT_OF_FOLD else 1,
            metadata=header.metadata | facts,
        )


def _run_files(save: Path, headers: list[Header]) -> list[Path]:
    """Checked before anything is ranked, which may take hours."""
    if save.suffix != ".jsonl":
        stems = distinct_names([re.sub(r"[^\w.-]+", "-", header.name) for header in headers])
        files = [save / f"{stem}.jsonl" for stem in stems]
    elif len(headers) == 1:
        files = [save]
    else:
        raise InputError(f"{save} can hold one ranker's run. For {len(headers)}, give a folder.")
    for file in files:
        with RunFile(file):
            pass
    return files


def was_fitted_on(profile: ProfileLike, answers: Mapping[str, Iterable[str]]) -> bool | None:
    """For `parody`, whether any pair is the benchmark's: None if that is not installed to compare
    with. For a tuned profile, whether these are the very pairs that it was tuned on."""
    if profile != "parody":
        return load_profile(profile).fitted.get("pairs") == identify_pairs(answers)
    try:
        seen = answers_of(loaders.load_soramimi())
    except MissingExtraError:
        return None
    return any(word in seen.get(query, ()) for query in answers for word in answers[query])
