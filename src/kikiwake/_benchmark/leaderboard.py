"""Measure several rankers on one dataset under one protocol."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kikiwake._benchmark import loaders
from kikiwake._benchmark.contenders import BUILT_IN, Contender, find_contender
from kikiwake._benchmark.evaluate import Measured, describe_run, measure
from kikiwake._benchmark.hard_negatives import add_hard_negatives
from kikiwake._errors import InputError, MissingExtraError
from kikiwake._evaluation.rows import Header
from kikiwake._evaluation.run import Run
from kikiwake._evaluation.run_file import check_writable
from kikiwake._fitting.folds import FOLDS, SEEDS
from kikiwake._rankers.sound import rank_by_sound
from kikiwake._records.datasets import (
    DEFAULT_LLM_WORDLIST_SIZE,
    PhoneticSearchDataset,
    PhoneticSearchWordlistDataset,
)
from kikiwake._records.jsonable import fingerprint
from kikiwake.metrics._metric import distinct_names
from kikiwake.metrics._ranking import ranks_of_answers

# Recall@10 on the candidates protocol, from the leaderboard of the dataset's authors.
_PUBLISHED = {
    "gpt-5.4, medium effort, step-by-step prompt": 0.936,
    "gpt-4.5-preview": 0.583,
    "gpt-5.4": 0.573,
    "gpt-4o": 0.508,
    "gemini-2.0-flash": 0.496,
    "gpt-4o-mini": 0.444,
}

_OUT_OF_FOLD = Contender("sound", rank_by_sound, {"folds": FOLDS, "seeds": list(SEEDS)})


class Miss(NamedTuple):
    query: str
    answer: str
    ranks: list[int | None]  # One for each seed; None where the answer was not returned.
    first: str | None  # What the ranker put first.


@dataclass(frozen=True)
class Standing:
    run: Run
    seconds: float
    metadata: dict[str, Any]

    def misses(self, topn: int) -> list[Miss]:
        """Each right answer that fell outside the first `topn`."""
        seen: dict[tuple[int, object], Miss] = {}
        for row in self.run.rows:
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
    standings: list[Standing]
    published: dict[str, float]


def run_leaderboard(
    rankers: Sequence[str],
    *,
    path: Path | None,
    protocol: str,
    limit: int | None,
    topn: int,
    cross_validate: bool,
    save: Path | None = None,
) -> Leaderboard:
    names = list(dict.fromkeys(rankers or BUILT_IN))
    if cross_validate and "sound" not in names:
        raise InputError("--cross-validate measures the sound ranker. Add --ranker sound.")
    whole = loaders.load_phonetic_search_dataset(path or loaders.default_dataset_path())
    dataset = loaders.select_queries(whole, limit)
    task = _task(dataset, protocol)
    contenders = [
        _OUT_OF_FOLD if cross_validate and name == "sound" else find_contender(name)
        for name in names
    ]
    headers = [_header(contender, dataset, task, protocol, topn) for contender in contenders]
    files = _run_files(save, headers) if save else []
    standings = []
    for number, contender in enumerate(contenders):
        if contender is _OUT_OF_FOLD:
            run, seconds, metadata = _cross_validate(dataset, task, topn)
        else:
            run, seconds, metadata = measure(contender.rank, contender.name, task, topn)
        run = Run(headers[number], run.rows)
        if files:
            run.save(files[number])
        standings.append(Standing(run, seconds, metadata))
    comparable = path is None and topn == 10 and len(dataset.queries) == len(whole.queries)
    return Leaderboard(
        dataset=str(path or "soramimi"),
        protocol=protocol,
        topn=topn,
        queries=len(task.queries),
        candidates=len(task.queries[0].wordlist),
        standings=standings,
        published=_PUBLISHED if comparable else {},
    )


def _task(dataset: PhoneticSearchDataset, protocol: str) -> PhoneticSearchWordlistDataset:
    if protocol == "full":
        return loaders.build_wordlist_dataset(dataset)
    size = min(DEFAULT_LLM_WORDLIST_SIZE, len(set(dataset.words)))
    return loaders.build_wordlist_dataset_for_llm(add_hard_negatives(dataset), wordlist_size=size)


def _header(
    contender: Contender,
    dataset: PhoneticSearchDataset,
    task: PhoneticSearchWordlistDataset,
    protocol: str,
    topn: int,
) -> Header:
    name, _, parameters = contender
    header, out_of_fold = describe_run(name, task, topn), contender is _OUT_OF_FOLD
    in_sample = _was_fitted_on(dataset) if name == "sound" and not out_of_fold else False
    facts = {"protocol": protocol, "parameters": parameters, "in_sample": in_sample}
    return dataclasses.replace(
        header,
        program=fingerprint([name, parameters]),
        repeats=len(SEEDS) if out_of_fold else 1,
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
    for file, header in zip(files, headers, strict=True):
        check_writable(file, header)
    return files


def _cross_validate(
    dataset: PhoneticSearchDataset, task: PhoneticSearchWordlistDataset, topn: int
) -> Measured:
    from kikiwake._benchmark.cross_validation import cross_validate  # It loads scipy's optimiser.

    return cross_validate(dataset, task, topn)


def _was_fitted_on(dataset: PhoneticSearchDataset) -> bool | None:
    """Whether any of the pairs is one that the shipped profile was fitted on. None when that
    data is not installed to compare with."""

    def pairs(source: PhoneticSearchDataset) -> set[tuple[str, str]]:
        return {(query.query, word) for query in source.queries for word in query.positive}

    try:
        return not pairs(dataset).isdisjoint(pairs(loaders.load_soramimi()))
    except MissingExtraError:
        return None
