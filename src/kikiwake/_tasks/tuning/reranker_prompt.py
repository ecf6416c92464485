"""The LLM reranker as a DSPy module. Each candidate prompt is run by the real reranker."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import dspy

from kikiwake._base.errors import BudgetError, InputError, LLMError, UnreadableError, quote
from kikiwake._base.files import write_text
from kikiwake._base.jsonable import to_json
from kikiwake._measure.examples import Example
from kikiwake._measure.metrics.metric import Metric, MetricFunction, metric
from kikiwake._measure.metrics.ranking import recall_at
from kikiwake._measure.optimize.bridge import from_dspy
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.run import Run
from kikiwake._measure.score import Score
from kikiwake._sound.phonetics.alignment import align, spell
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.reading import read
from kikiwake._tasks.benchmark.datasets import PhoneticSearchDataset, PhoneticSearchWordlistDataset
from kikiwake._tasks.benchmark.evaluate import measure
from kikiwake._tasks.benchmark.leaderboard import Benchmark
from kikiwake._tasks.benchmark.rankers import find_reranker
from kikiwake._tasks.rankers.llm.prompts import TRANSFORMS, Prompt
from kikiwake._tasks.rankers.llm.reranker import Reranker
from kikiwake._tasks.rankers.output import RankingFunctionOutput

# A worked example with all its candidates would multiply the price of every call.
_WRONG_WORDS_IN_AN_EXAMPLE = 8
_WRONG_WORDS_IN_FEEDBACK = 2
_USUAL_TOPN = 10

# The fields that a metric of the reranker reads, in the example and in the prediction.
GOLD, PRED = "positive_words", "ranked_words"


class RerankerTarget:
    inputs: Sequence[str] = ("query", "words")
    labelled_demos = True
    traced = False

    def __init__(
        self, benchmark: Benchmark, model: str, options: Mapping[str, Any], scorer: MetricFunction
    ) -> None:
        self._benchmark, self._model, self._options = benchmark, model, options
        self._start, self._scorer = find_reranker(model, options), metric(scorer)
        self.settings = self._start.settings
        self.metric: Metric = metric(self._explain, name=self._scorer.name)
        queries = benchmark.task.queries
        texts, wordlists = [q.query for q in queries], [q.wordlist for q in queries]
        _, candidates, _ = self._start._prepare(texts, wordlists)
        self.examples: Sequence[Any] = [
            Example(query=q.query, words=words, positive_words=q.positive_words).with_inputs(
                "query"
            )
            for q, words in zip(queries, candidates, strict=True)
        ]
        self._answers = {q.query: q.positive_words for q in queries}

    def _explain(self, example: Any, pred: Any) -> Score:
        query, right, ranking = example.query, example.positive_words, list(pred.ranked_words)
        notes = [
            f"Missed {word}, which aligns with the query as {_alignment(query, word)}."
            for word in right
            if word not in ranking and word in example.words
        ]
        wrong = [word for word in ranking if word not in right][:_WRONG_WORDS_IN_FEEDBACK]
        if notes:
            notes += [
                f"Ranked instead: {w}, which aligns as {_alignment(query, w)}." for w in wrong
            ]
            notes.append("(a→b is a swapped mora, _→b an added one and a→_ a dropped one.)")
        score = self._scorer(example, pred)
        return Score(score, " ".join([*notes, score.feedback]))

    def module(self) -> Any:
        signature = dspy.Signature(
            "query: str, words: list[str] -> ranked_words: list[str]",
            self._start.asking.prompt.instructions,
        )
        return _Rerank(signature, _Shared(self))

    def prompt_of(self, module: Any) -> Prompt:
        start = self._start.asking.prompt
        examples = filter(None, (self._worked_example(demo) for demo in module.demos))
        return dataclasses.replace(
            start,
            instructions=module.signature.instructions,
            example="\n\n".join(examples) or start.example,
        )

    def _worked_example(self, demo: Any) -> str | None:
        right = [word for word in self._answers[demo["query"]] if word in demo["words"]]
        rivals = dict.fromkeys([*demo.get("ranked_words", []), *demo["words"]])
        wrong = [word for word in rivals if word not in right][:_WRONG_WORDS_IN_AN_EXAMPLE]
        words, show = sorted(right + wrong), TRANSFORMS[self._start.asking.input_transform]
        try:
            query, shown = show(demo["query"]), list(map(show, words))
        except UnreadableError:
            return None
        answer = [words.index(word) for word in right]
        return self._start.asking.prompt.worked_example(query, shown, answer) if right else None

    def rank(self, prompt: Prompt, query: str, words: list[str]) -> list[str]:
        asking = dataclasses.replace(self._start.asking, prompt=prompt, shortlist=None)
        reranker = dataclasses.replace(self._start, asking=asking, quiet=True)
        output = _unless_stopped(reranker([query], [words]))
        for failure in (output.metrics_metadata or {})["failures"]:
            raise LLMError(failure["error"])
        return output.ranked_wordlists[0]

    def save(self, module: Any, path: Path, origin: Mapping[str, Any]) -> None:
        seen = sorted({self.examples[at].query for at in origin["seen"]})
        self.prompt_of(module).save(path, {**origin, "seen": seen})

    def load(self, saved: Path | None) -> Reranker:
        if saved is None:
            return self._start
        reranker = find_reranker(self._model, {**self._options, "prompt": saved})
        return dataclasses.replace(reranker, limits=self._start.limits)

    def measure(self, positions: Sequence[int], saved: Path | None) -> Run:
        reranker = self.load(saved)
        task = PhoneticSearchWordlistDataset([self._benchmark.task.queries[at] for at in positions])
        run, _, _ = measure(
            lambda *arguments: _unless_stopped(reranker(*arguments)),
            "after" if saved else "before",
            task,
            self._benchmark.topn,
            also=self._scorer,
        )
        return run

    def replies_in(self, row: Row) -> Sequence[str]:
        """The words that the model named. A reply that named none is quoted in the row's error."""
        return [] if row.error else [", ".join(row.prediction[PRED])]

    def export(self, positions: Sequence[int], folder: Path) -> None:
        dataset = self._benchmark.dataset
        queries = [dataset.queries[at] for at in positions]
        write_text(folder / "test.json", to_json({"queries": queries, "words": dataset.words}))


def target_for(
    dataset: Any,
    scorer: MetricFunction | None,
    model: str,
    options: Mapping[str, Any],
    limit: int | None,
    scratch: Path,
) -> RerankerTarget:
    """`dataset` is a dataset, its file, or None for the benchmark. `scratch` is a spare folder."""
    options = {"topn": _USUAL_TOPN, **options}
    options.pop("inputs", None)
    path = None
    if isinstance(dataset, PhoneticSearchDataset):
        path = scratch / "dataset.json"
        write_text(path, to_json({"queries": dataset.queries, "words": dataset.words}))
    elif isinstance(dataset, str | os.PathLike):
        path = Path(dataset)
    elif dataset is not None:
        raise InputError(
            f"The reranker needs a PhoneticSearchDataset or its file, not {quote(dataset)}."
        )
    scorer = scorer or recall_at(options["topn"])
    if isinstance(scorer, Metric) and hasattr(scorer, "gold") and hasattr(scorer, "pred"):
        scorer = scorer.using(gold=scorer.gold and GOLD, pred=PRED)  # A judge may take no gold.
    protocol = "full" if options.get("shortlist") else "candidates"
    return RerankerTarget(Benchmark(path, protocol, limit, options["topn"]), model, options, scorer)


def _unless_stopped(output: RankingFunctionOutput) -> RankingFunctionOutput:
    if stopped := (output.metrics_metadata or {})["stopped"]:
        raise BudgetError(stopped)
    return output


def _alignment(query: str, word: str) -> str:
    try:
        return spell(align(read(query), read(word), load_profile("parody")))
    except UnreadableError:
        return "nothing"


@dataclasses.dataclass(frozen=True)
class _Shared:
    target: RerankerTarget

    def __deepcopy__(self, _: object) -> "_Shared":
        return self


class _Rerank(dspy.Predict):  # type: ignore[misc]
    """DSPy sets its instructions and demos; our prompt, not a DSPy adapter, lays them out."""

    def __init__(self, signature: Any, shared: _Shared) -> None:
        super().__init__(signature)
        self._shared = shared

    def forward(self, query: str, words: list[str]) -> Any:
        target = self._shared.target
        with from_dspy():
            prediction = dspy.Prediction(
                ranked_words=target.rank(target.prompt_of(self), query, words)
            )
        if dspy.settings.trace is not None:
            dspy.settings.trace.append((self, {"query": query, "words": words}, prediction))
        return prediction
