"""One row of a run, the header of a run, and a row as the JSON that is written."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kikiwake._base.jsonable import jsonable
from kikiwake._base.masking import Masker, piece_masker
from kikiwake._base.user_code import name_of
from kikiwake._measure.examples import Example, Prediction
from kikiwake._measure.runs.type_notes import Note, note_of, with_masks
from kikiwake._measure.score import NOT_APPLICABLE, Score
from kikiwake._measure.trace import TraceStep
from kikiwake._measure.usage import Usage

_USERS_VALUES = ("example", "prediction", "trace")


@dataclass(slots=True)
class Row:
    """One call of the program on one example, and what the metrics made of it.

    `index` is the example's position in the devset and `repeat` the number of the try, both from 0.
    `scores` holds each metric's score by name, `not_applicable` names the metrics that do not apply
    to the row, and `unscored` says why any other metric gave no score.
    `error` is what the program raised. `seconds` and `usage` are the program's time and LLM calls,
    and `metric_usage` is a judge's. `trace` holds the program's steps, if they were captured.
    """

    index: int
    example: Any
    prediction: Any = None
    repeat: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    unscored: dict[str, str] = field(default_factory=dict)
    not_applicable: tuple[str, ...] = ()
    error: str | None = None
    answered: bool = True  # False where the answer was lost on its way, or never paid for.
    seconds: float | None = None
    trace: list[TraceStep] | None = None
    usage: Usage | None = None
    metric_usage: Usage | None = None
    # The index of an earlier example, if this one is identical or related to it.
    cluster: int | None = None
    # While the row holds the JSON of a file, the notes that rebuild its values. See `restore`.
    _types: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    @property
    def cause(self) -> str | None:
        """Why the row failed, or None if it did not."""
        return self.error or "; ".join(f"{m}: {why}" for m, why in self.unscored.items()) or None


def note_on(row: Row, part: str) -> Note | None:
    """The note that rebuilds the row's "example" or "prediction" from its JSON."""
    return note_of(getattr(row, part)) if row._types is None else row._types.get(part)


def without_scores(row: Row) -> Row:
    return dataclasses.replace(row, scores={}, unscored={}, not_applicable=(), metric_usage=None)


@dataclass(frozen=True)
class Header:
    """What a run is of. `inputs` are the fields that its program was given, if that is known."""

    name: str
    examples: int
    repeats: int = 1
    metrics: Sequence[str] = ()
    inputs: Sequence[str] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)


def row_to_json(row: Row, masker: Masker) -> dict[str, Any]:
    """The row as it is written, with its secrets masked."""
    values = _values_of(row)
    plain = {part: jsonable(value) for part, value in values.items()}
    written = masker.mask_json(plain)
    given, shown = ([record.get(part) for part in _USERS_VALUES] for record in (plain, written))
    if given != shown:
        _mask_in_reasons(written, piece_masker(given, shown))
    types = {}
    for part in (part for part in _USERS_VALUES if part in values):
        note = note_of(values[part]) if row._types is None else row._types.get(part)
        if note := with_masks(note, plain[part], written[part]):
            types[part] = note
    for entry, unmasked in zip(list(written["scores"]), plain["scores"], strict=True):
        if entry.get("labels") != unmasked.get("labels"):
            written["scores"].remove(entry)
            why = "Its label is a masked secret, so macro-F1 cannot tell it from other labels."
            written.setdefault("unscored", []).append({"name": entry["name"], "why": why})
    line = {"index": row.index, "repeat": row.repeat, **written}
    if row.not_applicable:
        line["not_applicable"] = list(row.not_applicable)
    if not row.answered:
        line["answered"] = False
    if row.seconds is not None:
        line["seconds"] = row.seconds
    if row.usage:
        line["usage"] = dataclasses.asdict(row.usage)
    if row.metric_usage:
        line["metric_usage"] = dataclasses.asdict(row.metric_usage)
    if row.cluster is not None:
        line["cluster"] = row.cluster
    return line | {"types": types}


def _mask_in_reasons(record: dict[str, Any], mask: Callable[[str], str]) -> None:
    """Apply `mask` to a row's error, and to all that its metrics said of it."""
    for key in record.keys() & {"error", "feedback", "why"}:
        record[key] = mask(str(record[key]))
    for key in record.keys() & {"scores", "unscored", "parts"}:
        for entry in record[key]:
            _mask_in_reasons(entry, mask)


def _values_of(row: Row) -> dict[str, Any]:
    """The parts of a row that may hold a secret."""
    values = {
        "example": row.example,
        "prediction": row.prediction,
        "scores": [_score_to_json(name, score) for name, score in row.scores.items()],
    }
    if row.unscored:
        values["unscored"] = [{"name": name, "why": why} for name, why in row.unscored.items()]
    if row.error is not None:
        values["error"] = row.error
    if row.trace is not None:
        values["trace"] = [[_name(step), inputs, outputs] for step, inputs, outputs in row.trace]
    return values


def row_from_json(line: dict[str, Any]) -> Row:
    example, prediction, trace = line["example"], line["prediction"], line.get("trace")
    return Row(
        index=int(line["index"]),
        repeat=int(line["repeat"]),
        example=Example(example) if isinstance(example, dict) else example,
        prediction=Prediction(prediction) if isinstance(prediction, dict) else prediction,
        scores=_scores_from_json(line["scores"]),
        unscored={entry["name"]: entry["why"] for entry in line.get("unscored", [])},
        not_applicable=tuple(line.get("not_applicable", ())),
        error=line.get("error"),
        answered=line.get("answered", True),
        seconds=line.get("seconds"),
        trace=None if trace is None else [TraceStep(*step) for step in trace],
        usage=Usage(**line["usage"]) if "usage" in line else None,
        metric_usage=Usage(**line["metric_usage"]) if "metric_usage" in line else None,
        cluster=line.get("cluster"),
        _types=dict(line["types"]),
    )


def masked_rows(rows: Iterable[Row]) -> list[Row]:
    """The rows as they may be shown or exported. One that holds a secret is as a file has it."""
    masker, shown = Masker(), []
    for row in rows:
        plain = jsonable(_values_of(row))
        has_secret = masker.mask_json(plain) != plain
        shown.append(row_from_json(row_to_json(row, masker)) if has_secret else row)
    return shown


def _name(predictor: Any) -> str:
    return predictor if isinstance(predictor, str) else name_of(predictor)


def _score_to_json(name: str, score: float) -> dict[str, Any]:
    """The name is a value and not a key, or a metric called `leaks_password` would be masked."""
    if score is NOT_APPLICABLE:
        return {"name": name, "score": None}
    if not isinstance(score, Score):
        return {"name": name, "score": score}
    details = {key: value for key, value in vars(score).items() if value != getattr(Score, key)}
    if score.parts:
        details["parts"] = [_score_to_json(*part) for part in score.parts.items()]
    return {"name": name, "score": float(score), **details}


def _scores_from_json(entries: list[dict[str, Any]]) -> dict[str, Any]:
    return {entry["name"]: _score_from_json(entry) for entry in entries}


def _score_from_json(entry: dict[str, Any], is_part: bool = False) -> float:
    if entry["score"] is None:
        return NOT_APPLICABLE
    details = {key: value for key, value in entry.items() if key not in ("name", "score")}
    if not details and not is_part:
        return float(entry["score"])
    if "parts" in details:
        details["parts"] = {part["name"]: _score_from_json(part, True) for part in entry["parts"]}
    details |= {key: tuple(entry[key]) for key in ("labels", "votes", "counts") if key in entry}
    return Score(entry["score"], **details)
