"""What a right prediction looks like, found by watching which fields the metric reads."""

import copy
import itertools
import json
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Number
from typing import Any, NamedTuple

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import fields_of, name_key
from kikiwake._base.jsonable import to_json
from kikiwake._base.masking import masked
from kikiwake._measure.audit.answer_format import AnswerFormat
from kikiwake._measure.audit.answers import as_json, is_list
from kikiwake._measure.audit.trials import Case, Tester, scores_of
from kikiwake._measure.examples import BARE_VALUES, Prediction, find_field
from kikiwake._measure.runs.data_file import PREDICTION_COLUMNS

BARE = ""  # The name of the one slot of a prediction that has no fields.
_USUAL_INPUTS = {"question", "context", "input", "text", "query", "prompt", "document", "passage"}
_NEVER_ANSWERS = {"id", "subset", *PREDICTION_COLUMNS}
_ROWS_TO_GUESS_ON = 3
_MOST_GUESSES = 40
_GUESSES_PER_FIELD = 10
# A later guess must beat an earlier one by more than a noisy metric's wobble.
_CLEARLY_BETTER = 0.25
_LEFT_OUT: Any = object()

# A gold list is either the answer itself, or several answers of which any will do.
_ONE, _LIST, _JSON, _PARSED = "", " as a list", " as JSON text", " parsed"
_TEXT = " as text"


def _first(gold: Any) -> Any:
    return next(iter(gold)) if is_list(gold) else gold


_FORMS: dict[str, Callable[[Any], Any]] = {
    _ONE: _first,
    _TEXT: lambda gold: str(_first(gold)),
    _LIST: lambda gold: gold if is_list(gold) else [gold],
    _JSON: lambda gold: to_json({"value": gold} if as_json(gold) is None else gold),
    _PARSED: json.loads,
}


class Slot(NamedTuple):
    """A field of the prediction, filled from the example's `source` or else with `filler`."""

    name: str
    source: str | None = None
    form: str = _ONE
    filler: Any = _LEFT_OUT

    @property
    def is_filled(self) -> bool:
        return bool(self.source) or self.filler is not _LEFT_OUT

    def right(self, example: Any) -> Any:
        """None where the example has no answer."""
        if self.source is None:
            return self.filler
        gold = find_field(example, self.source)
        try:
            return None if gold is None else _FORMS[self.form](gold)
        except (StopIteration, TypeError, ValueError):
            return None

    def accepted(self, example: Any) -> list[Any]:
        gold = find_field(example, self.source) if self.source else None
        if self.form in (_ONE, _TEXT) and is_list(gold):
            return [_FORMS[self.form]([answer]) for answer in gold]
        return [self.right(example)]

    def __str__(self) -> str:
        filler = masked({self.name: self.filler})[self.name] if self.is_filled else None
        origin = f"example.{self.source}{self.form}" if self.source else quote(filler)
        return f"pred.{self.name} = {origin}" if self.name else f"pred = {origin}"


@dataclass(frozen=True)
class Shape:
    slots: list[Slot]
    fields_read: Set[str]
    answer_format: AnswerFormat | None = None  # It applies to the first compared slot.

    def __str__(self) -> str:
        return ", ".join(
            f"{slot} {self.answer_format}" if self.is_formatted(slot) else str(slot)
            for slot in self.slots
        )

    def is_formatted(self, slot: Slot) -> bool:
        return self.answer_format is not None and slot is self.compared[0]

    @property
    def compared(self) -> list[Slot]:
        """The slots that hold the answer, as against those that only need filling in."""
        sourced = [slot for slot in self.slots if slot.source]
        read = [slot for slot in sourced if name_key(slot.source) in self.fields_read]
        return read or sourced[:1] or self.slots[:1]

    @property
    def has_gold(self) -> bool:
        """Whether the answer is the data's own, and not our guess at what the metric wants."""
        first = self.compared[0]
        return bool(first.source) and name_key(first.source) in {
            *self.fields_read,
            name_key(first.name),
        }

    def predict(self, example: Any, changes: Mapping[str, Any] = {}, in_format: bool = True) -> Any:
        values = {slot.name: slot.right(example) for slot in self.slots} | dict(changes)
        values = copy.deepcopy(values)  # A metric may change what it is given.
        if self.answer_format and self.slots and in_format:
            name = self.compared[0].name
            values[name] = self.answer_format.write(values[name])
        whole = values.get(BARE, values)
        return Prediction(whole) if type(whole) is dict else whole


def input_fields(example: Any) -> list[str]:
    marked = getattr(example, "_input_keys", None)
    usual = _USUAL_INPUTS if marked is None else set(map(name_key, marked))
    return [name for name in fields_of(example) or () if name_key(name) in usual]


class _WatchedExample:
    def __init__(self, example: Any, read: set[str]) -> None:
        self._example, self._read = example, read

    def __getattr__(self, name: str) -> Any:
        self._read.add(name_key(name))
        return getattr(self._example, name)

    def __getitem__(self, name: str) -> Any:
        self._read.add(name_key(name))
        return self._example[name]

    def __contains__(self, name: str) -> bool:
        return name in self._example

    def __iter__(self) -> Iterator[Any]:
        yield from self._example

    def get(self, name: str, default: Any = None) -> Any:
        self._read.add(name_key(name))
        return self._example.get(name, default)


class _WatchedPrediction(Prediction):
    """Notes each field that it is asked for and lacks."""

    _wanted: dict[str, None]

    def __missing__(self, name: str) -> Any:
        if isinstance(name, str):
            self._wanted[name] = None
        raise KeyError(name)

    def __contains__(self, name: Any) -> bool:
        return self.get(name, _LEFT_OUT) is not _LEFT_OUT

    def get(self, name: str, default: Any = None) -> Any:
        return find_field(self, name, default)


class Hints(NamedTuple):
    """What the user said about the answers, and one real prediction if there is a run."""

    gold: str | None
    pred: str | None
    answer_format: AnswerFormat | None
    real: Any
    not_answers: Set[str]


class ShapeFinder:
    """Tries ways to fill the fields that the metric asks for, the likeliest first."""

    def __init__(
        self, tester: Tester, rows: Mapping[int, Any], traces: Mapping[int, Any], hints: Hints
    ) -> None:
        self._tester, self._traces = tester, traces
        self._gold, pred, self._format, self._real, not_answers = hints
        self._examples = list(rows.values())
        self._rows = dict(itertools.islice(rows.items(), _ROWS_TO_GUESS_ON))
        example = next(iter(self._rows.values()))
        self._fields = {k: v for e in rows.values() for k, v in (fields_of(e) or {}).items() if v}
        self._fields = dict(fields_of(example) or {}) | self._fields
        others = {*map(name_key, [*input_fields(example), *not_answers]), *_NEVER_ANSWERS}
        self._labels = [name for name in self._fields if name_key(name) not in others]
        self._wanted: dict[str, None] = dict.fromkeys([pred] if pred else [])
        self._read: set[str] = set()

    def find(self) -> Shape:
        if not self._wanted:
            self._try([])
        score, shape = self._search()
        if score <= 0 and self._names() == [BARE] and self._labels:
            # It asked for no field and takes no bare value, so it may take the record whole.
            self._wanted = dict.fromkeys(self._labels)
            as_record, record = self._search()
            return record if as_record >= score else shape
        return shape

    def _search(self) -> tuple[float, Shape]:
        tried: dict[tuple[str, ...], tuple[float, list[Slot]]] = {}
        while len(tried) < _MOST_GUESSES and (guess := self._next_guess(tried)):
            score = self._try(guess)
            tried[_key(guess)] = score, guess
            if score >= 1 and len(guess) == len(self._names()):
                break
        whole = [found for found in tried.values() if len(found[1]) == len(self._names())]
        best, slots = whole[0] if whole else (0, self._next_guess({}) or [])
        for score, guess in whole:
            if score > best + _CLEARLY_BETTER or score >= 1 > best:
                best, slots = score, guess
        filled = [slot for slot in slots if slot.is_filled] or [self._guesses(slots[0].name)[0]]
        return best, Shape(filled, frozenset(self._read), self._format)

    def _names(self) -> list[str]:
        # `pred.strip()` shows a metric that takes plain text, not one that reads a field.
        known = {*map(name_key, self._fields), "title", "count", "index"}
        methods = {*dir(str), *dir(list)} - known
        return [name for name in self._wanted if name not in methods] or [BARE]

    def _next_guess(self, tried: Mapping[tuple[str, ...], Any]) -> list[Slot] | None:
        options = [list(enumerate(self._guesses(name))) for name in self._names()]
        ranked = sorted(
            itertools.islice(itertools.product(*options), _GUESSES_PER_FIELD**3),
            key=lambda guess: sum(rank for rank, _ in guess),
        )
        guesses = ([slot for _, slot in guess] for guess in ranked)
        return next((guess for guess in guesses if _key(guess) not in tried), None)

    def _guesses(self, name: str) -> list[Slot]:
        key = name_key(name)
        same = [field for field in self._fields if name_key(field) == key]
        read = [field for field in self._labels if name_key(field) in self._read]
        if self._gold and name == self._names()[0]:
            return self._forms(name, [self._gold])
        if same and key in self._read:
            return self._forms(name, same)
        alike = [f for f in self._labels if key and key.removesuffix("s") in name_key(f)]
        claimed = set(map(name_key, self._names()))
        likely = [*same, *alike, *(field for field in read if name_key(field) not in claimed)]
        rest = sorted(self._labels, key=lambda field: name_key(field) != "answer")
        real = self._real_value(name)
        fillers = [] if real is None else [Slot(name, filler=real)]
        if _is_plural(name):
            fillers.append(Slot(name, filler=["made-up"]))
        guesses = [*self._forms(name, likely), *fillers, *self._forms(name, rest, skip=likely)]
        last = [Slot(name, filler='{"value": 1}')]
        if name != BARE:
            last.append(Slot(name))
        return [*guesses[: _GUESSES_PER_FIELD - len(last)], *last]

    def _forms(self, name: str, sources: Sequence[str], skip: Sequence[str] = ()) -> list[Slot]:
        slots = []
        for source in dict.fromkeys(field for field in sources if field not in skip):
            gold = find_field(Prediction(self._fields), source)
            if isinstance(gold, dict):
                forms = [_ONE, _JSON]
            elif isinstance(gold, str) and as_json(gold) is not None:
                forms = [_ONE, _PARSED]
            elif _is_plural(name) or (name == BARE and is_list(gold)):
                forms = [_LIST, _ONE, _JSON]
            else:
                forms = [_ONE, _LIST, _JSON]
            # A model writes its number as text, and text can hedge, so that form goes first.
            if self._holds_numbers(source) and not isinstance(self._real_value(name), Number):
                forms.insert(forms.index(_ONE), _TEXT)
            slots += [Slot(name, source, form) for form in forms]
        return slots

    def _holds_numbers(self, source: str) -> bool:
        golds = (Slot(BARE, source).right(example) for example in self._examples)
        return any(isinstance(gold, Number) for gold in golds)

    def _real_value(self, name: str) -> Any:
        is_bare = name == BARE or isinstance(self._real, BARE_VALUES)
        return self._real if is_bare else find_field(self._real, name)

    def _try(self, slots: list[Slot]) -> float:
        """The mean score, with a crash as -1."""
        shape = Shape([slot for slot in slots if slot.is_filled], self._read, self._format)
        cases = []
        for row, example in itertools.islice(self._rows.items(), None if slots else 1):
            try:
                prediction = shape.predict(example)
            except InputError:  # The user's format does not take this guess.
                return -1
            if not slots or slots[0].name != BARE:
                prediction = _WatchedPrediction(prediction)
                prediction._wanted = self._wanted
            watched = _WatchedExample(example, self._read)
            cases.append(Case(row, watched, prediction, self._traces.get(row)))
        scores = scores_of(self._tester.score(cases, record=False))
        return (sum(scores) - (len(cases) - len(scores))) / len(cases)


def _key(guess: Sequence[Slot]) -> tuple[str, ...]:
    return tuple(map(str, guess))


def _is_plural(name: str) -> bool:
    key = name_key(name)
    return key.endswith(("s", "list", "ranking", "ranked")) and not key.endswith(("ss", "us", "is"))
