"""Which fields hold the answer: those that are named, or that the metric plainly reads."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from numbers import Number
from typing import Any

from kikiwake._base.errors import InputError
from kikiwake._base.fields import fields_of, name_key
from kikiwake._measure.audit import shape
from kikiwake._measure.audit.answers import is_list
from kikiwake._measure.audit.shape import BARE, Hints, Shape, Slot
from kikiwake._measure.audit.trials import Case, Tester, scores_of
from kikiwake._measure.examples import Prediction, find_field, has_field
from kikiwake._measure.metrics.citations import citation_f1
from kikiwake._measure.metrics.metric import MetricFunction, walk
from kikiwake._measure.metrics.ranking import RankingMetric
from kikiwake._measure.runs.data_file import PREDICTION_COLUMNS

_ROWS_TRIED, _MOST_ROUNDS = 3, 4
_OF_LISTS = (RankingMetric, type(citation_f1))
_WOBBLE = 0.25  # A later form must earn this much more, since a metric may be noisy.
# `pred.strip()` shows a metric that takes plain text, not one that reads a field.
_METHODS = {*dir(str), *dir(list)} - {"title", "count", "index", "format"}


class _WatchedExample:
    def __init__(self, example: Any, read: set[str]) -> None:
        self._example, self._read = example, read

    def __getattr__(self, name: str) -> Any:
        self._read.add(name_key(name))
        return getattr(self._example, name)

    def __getitem__(self, name: str) -> Any:
        self._read.add(name_key(name))
        return self._example[name]

    def __iter__(self) -> Iterator[Any]:
        yield from self._example

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if has_field(self._example, name) else default


class _WatchedPrediction(Prediction):
    _asked: dict[str, None]
    get = find_field

    def __contains__(self, name: object) -> bool:
        """It names no field, since `gold in pred` is how a metric searches plain text."""
        return True

    def __missing__(self, name: Any) -> Any:
        if not isinstance(name, str) or name in _METHODS:
            raise KeyError(name)
        self._asked[name] = None
        return "1"  # It reads as text, a number and JSON, so the metric can go on reading.


def built_in_fields(metric: MetricFunction) -> dict[str, str | None]:
    """Each field of the prediction that a built-in metric reads, and the gold that it needs."""
    fields: dict[str, str | None] = {}
    for part in walk(metric):
        if name := getattr(part, "pred", None):
            fields[name] = fields.get(name) or getattr(part, "gold", None)
    return fields


def _plain(fields: Sequence[str], side: str) -> str:
    """The only one, or the one with the usual name. Anything else would be a guess."""
    usual = [field for field in fields if name_key(field) == "answer" or len(fields) == 1]
    if not usual:
        what = "the example's right answer" if side == "gold" else "the prediction's answer"
        among = f" It may be {' or '.join(map(repr, fields))}." if fields else ""
        if side == "gold":
            among += " If there is none, give a run of the program as run= (--run)."
        raise InputError(f"Name the field of {what} with {side}= (--{side}).{among}")
    return usual[0]


class ShapeFinder:
    def __init__(
        self, tester: Tester, metric: MetricFunction, rows: Sequence[Case], hints: Hints
    ) -> None:
        self._tester, self._rows, self._hints = tester, rows, hints
        fields = {name: None for row in rows for name in fields_of(row.example) or ()}
        others = [*shape.input_fields(rows[0].example), hints.labels, "id", *PREDICTION_COLUMNS]
        self._labels = [name for name in fields if name_key(name) not in map(name_key, others)]
        built_in = built_in_fields(metric)
        self._pairs = {name: gold for name, gold in built_in.items() if gold}
        self._asked = dict.fromkeys([hints.pred, *built_in] if hints.pred else built_in)
        self._read: set[str] = set()
        self._lists = {part.pred for part in walk(metric) if isinstance(part, _OF_LISTS)}

    def find(self) -> Shape:
        takes_a_record = not self._pairs and self._try([]) >= 0
        # A metric may read a further field only once an earlier one is right.
        for _ in range(_MOST_ROUNDS):
            asked, read = len(self._asked), len(self._read)
            score, slots = self._in_best_forms(self._slots())
            if asked == len(self._asked) and (score >= 1 or read == len(self._read)):
                break
        name, source, *_ = slots[0]
        if name == BARE and score == -1 and takes_a_record:
            _plain([], "pred")
        has_gold = bool(source) and name_key(source) in {*self._read, name_key(name)}
        return Shape(slots, self._hints.answer_format, has_gold)

    def _slots(self) -> list[Slot]:
        """Each field that the metric reads, with the answer's first."""
        gold, pred, *_, real = self._hints
        names = list(self._asked) or [BARE]
        read = [field for field in self._labels if name_key(field) in self._read]
        # The prediction may be a whole record, which is compared with the gold one key by key.
        for field in [gold] if gold else read:
            record = find_field(self._rows[0].example, field)
            is_whole = isinstance(record, Mapping) and record.keys() >= set(names)
            if is_whole and not (pred or self._pairs):
                return [Slot(BARE, field, real)]
        pairs = {n: f for n in names for f in read if name_key(f) == name_key(n)} | self._pairs
        lone_names, unpaired = set(names) - set(pairs), [f for f in read if f not in pairs.values()]
        if len(lone_names) == len(unpaired) == 1:
            pairs[lone_names.pop()] = unpaired[0]
        answer = pred or min(pairs, key=lambda n: pairs[n] != gold, default=None)
        answer = answer or _plain(names, "pred")
        if not (source := gold or pairs.get(answer)):
            same = [answer] if has_field(self._rows[0].example, answer) else []
            # With no gold to go by, a real prediction or a made-up one stands in for it.
            choices = unpaired or same or (self._labels if real is None else [])
            source = _plain(choices, "gold") if choices else None
        pairs = {name: pairs.get(name, "") for name in [answer, *names]} | {answer: source or ""}
        is_bare = fields_of(real) is None
        return [Slot(n, f, real if is_bare else find_field(real, n)) for n, f in pairs.items()]

    def _forms(self, slot: Slot) -> list[Slot]:
        forms, real = [shape.ONE, shape.LIST, shape.JSON], slot.filler
        golds = [slot.right(row.example) for row in self._rows]
        # A model writes its number as text, and text can hedge, so that form goes first.
        if any(isinstance(gold, Number) for gold in golds) and not isinstance(real, Number):
            forms.insert(0, shape.TEXT)
        is_plural = slot.name.endswith("s") and not slot.name.endswith(("ss", "us", "is"))
        if is_list(real) or (real is None and (is_plural or slot.name in self._lists)):
            forms.insert(0, shape.LIST)
        filler = "made-up" if real is None else real
        plain = [] if slot.source else [slot._replace(filler=value) for value in (1, "")]
        return [slot._replace(form=form, filler=filler) for form in dict.fromkeys(forms)] + plain

    def _in_best_forms(self, slots: list[Slot]) -> tuple[float, list[Slot]]:
        """The metric chooses, field by field: a form is kept if the right answer earns more."""
        choices = list(map(self._forms, slots))
        best = self._try(slots := [first for first, *_ in choices])
        for at, (_, *others) in enumerate(choices):
            for other in others:
                changed = [*slots[:at], other, *slots[at + 1 :]]
                if best < 1 and (score := self._try(changed)) >= min(1, max(best, 0) + _WOBBLE):
                    best, slots = score, changed
        return best, slots

    def _try(self, slots: list[Slot]) -> float:
        """The mean score, with a crash as -1. Without slots, it only watches what is read."""
        built, cases = Shape(slots, self._hints.answer_format if slots else None), []
        rows = (row for row in self._rows if all(s.right(row.example) is not None for s in slots))
        for row in islice(rows, _ROWS_TRIED if slots else 1):
            try:
                prediction = built.predict(row.example)
            except InputError:  # The user's format does not take this form.
                return -1
            if not slots or slots[0].name != BARE:
                prediction = _WatchedPrediction(prediction)
                prediction._asked = self._asked
            example = _WatchedExample(row.example, self._read)
            cases.append(Case(row.row, example, prediction, row.trace))
        scores = scores_of(self._tester.score(cases, record=False))
        return (sum(scores) - (len(cases) - len(scores))) / len(cases) if cases else -1
