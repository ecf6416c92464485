"""What the report's script is given: each example once, with every run's answer to it."""

from collections import defaultdict
from typing import Any

from kikiwake._base.jsonable import jsonable
from kikiwake._base.tables.writing import cell_text
from kikiwake._base.user_code import name_of
from kikiwake._measure.examples import find_field
from kikiwake._measure.runs.comparison import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE
from kikiwake._measure.runs.export import flatten
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.run import Run
from kikiwake._measure.score import parts_of
from kikiwake._report.boards import Board, holds_pairs
from kikiwake._report.charts import colour
from kikiwake._report.rankings import aligned_words

Json = dict[str, Any]


def script_data(board: Board) -> Json:
    """An example's `results` are in the order of `runs`, and all scores in that of `metrics`."""
    step_texts: dict[str, int] = {}
    results = [_results(board, number, step_texts) for number in board.runs]
    return {
        "runs": [
            {
                "number": n,
                "name": run.name,
                "colour": colour(n),
                "metrics": run.metric_names,
                "holdsPairs": holds_pairs(run),
            }
            for n, run in board.runs.items()
        ],
        "metrics": board.metrics,
        "lowerIsBetter": list(map(board.lower_is_better, board.metrics)),
        "ranges": [board.ranges[metric]._asdict() for metric in board.metrics],
        "stepTexts": list(step_texts),
        "tolerance": {"relative": RELATIVE_TOLERANCE, "absolute": ABSOLUTE_TOLERANCE},
        "examples": [
            {
                "row": index,
                "fields": texts_of(example, "example"),
                "results": [by_example.get(index) for by_example in results],
            }
            for index, example in board.examples.items()
        ],
    }


def _results(board: Board, number: int, step_texts: dict[str, int]) -> dict[int, Json]:
    """For each example that a run reached: its scores, and its answer in each repeat."""
    run = board.runs[number]
    answers = defaultdict(list)
    for row in run.rows:
        answer = _answer(run, row)
        if row.trace:
            answer["steps"] = _steps(row, step_texts)
        if run.header.repeats > 1:
            answer |= {"repeat": row.repeat, "scores": list(map(row.scores.get, board.metrics))}
        answers[row.index].append(answer)
    # These are the very numbers that `compare` pairs, unrounded, so the counts agree with it.
    samples = [board.samples[metric].get(number) for metric in board.metrics]
    means = [sample.means if sample else {} for sample in samples]
    return {
        index: {"scores": [by_example.get(index) for by_example in means], "answers": found}
        for index, found in answers.items()
    }


def _answer(run: Run, row: Row) -> Json:
    """Keys with nothing in them are left out, to keep the file small."""
    answer: Json
    if words := aligned_words(run, row):
        # The ranks beside the words say all that the ranking metrics' feedback would.
        thoughts = find_field(find_field(row.prediction, "metadata"), "thoughts")
        answer = {"words": words, "reasons": thoughts and {"thoughts": cell_text(thoughts)}}
    else:
        answer = {"prediction": texts_of(row.prediction, "prediction"), "reasons": _reasons(row)}
    if holds_pairs(run) and row.scores:
        # The parts of a verdict are its two orders, which its feedback puts in words.
        answer["reasons"] = {"judge": getattr(row.scores["win_rate"], "feedback", "")}
    answer |= {"error": row.error, "unscored": row.unscored, "notApplicable": row.not_applicable}
    return {key: value for key, value in answer.items() if value}


def _steps(row: Row, texts: dict[str, int]) -> list[list[Any]]:
    """Each step's name, inputs and outputs, with each text as its position in `texts`.

    One step's output is often the next one's input, and the same in every run, so it is kept once.
    """

    def numbered(record: Any, role: str) -> dict[str, int]:
        # Only what a run file would hold is shown, since that is what was checked for secrets.
        fields = texts_of(jsonable(record), role)
        return {name: texts.setdefault(text, len(texts)) for name, text in fields.items()}

    return [
        [
            predictor if isinstance(predictor, str) else name_of(predictor),
            numbered(inputs, "input"),
            numbered(outputs, "output"),
        ]
        for predictor, inputs, outputs in row.trace or []
    ]


def texts_of(record: Any, role: str) -> dict[str, str]:
    return {
        name.removeprefix(f"{role}."): cell_text(value)
        for name, value in flatten(record, role).items()
        if value is not None
    }


def _reasons(row: Row) -> dict[str, str]:
    reasons = {name: _feedback(score) for name, score in row.scores.items() if _feedback(score)}
    for path, part in parts_of(row.scores):
        reasons[f"{path} {part:.3f}"] = _feedback(part)
    return reasons


def _feedback(score: float) -> str:
    """Empty for a combined score, whose feedback only repeats that of its parts."""
    return "" if getattr(score, "parts", None) else getattr(score, "feedback", "")
