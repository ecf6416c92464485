"""A row from a run file scores as a fresh one does, or the cause is named."""

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import json
import pathlib
import typing

import numpy as np
import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kikiwake as kw
from kikiwake import metrics
from kikiwake._base.jsonable import to_json
from kikiwake._measure.runs.type_notes import Rebuilder, note_of


@dataclasses.dataclass(frozen=True, slots=True)
class Span:
    ends: tuple[int, int]
    tags: frozenset[str] = frozenset()


class Pair(typing.NamedTuple):
    first: int
    second: tuple[int, ...]


class Colour(enum.Enum):
    RED = "red"


class Parcel(pydantic.BaseModel):
    size: tuple[int, int]
    colour: Colour


VALUES = [
    (3, 5),
    (),
    {3, 5},
    frozenset({(1, 2)}),
    {1: "a", 2: (3,)},
    {1: "number", "1": "text"},
    {(1, 2): {None: True}},
    [{"spans": [(1, 2), (3, 4)]}],
    collections.Counter([1, 1, 2]),
    Span((3, 5), frozenset("ab")),
    {Span((1, 2))},
    Pair(1, (2,)),
    Colour.RED,
    Parcel(size=(1, 2), colour=Colour.RED),
    datetime.datetime(2020, 1, 2, 3, tzinfo=datetime.UTC),
    datetime.timedelta(seconds=1.5),
    decimal.Decimal("1.10"),
    fractions.Fraction(1, 3),
    pathlib.Path("a/b"),
    b"\xff",
    float("inf"),
    np.float32(0.1),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


class Returning:
    def __init__(self, answer):
        self.answers, self.calls = [answer], []

    def __call__(self, n):
        self.calls.append(n)
        return self.answers[0]


def anything(example, pred):
    return 1


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_on_resume_and_rescore(path, value):
    def is_equal(example, pred):
        same_kind = isinstance(pred["span"], type(value))
        return bool(same_kind and pred["span"] == example["span"] == value)

    devset, program = [{"n": 1, "span": value}], Returning({"span": value})
    kw.Evaluate(devset, anything, save_to=path)(program)
    copy = path.with_name("copy.jsonl")
    kw.load_run(path).save(copy)
    assert kw.load_run(copy).rescore(is_equal).score == 1
    resumed = kw.Evaluate(devset, is_equal, save_to=path)(program, same_program=True)
    assert (resumed.score, resumed.rescore(is_equal).score, program.calls) == (1, 1, [1])


@pytest.mark.parametrize("value", [(3, 5), {3: 5}, Span((3, 5)), Pair(3, (5,))], ids=repr)
def test_a_bare_prediction_comes_back(path, value):
    kw.Evaluate([{"n": 1}], anything, save_to=path)(Returning(value))
    assert kw.load_run(path).rescore(lambda example, pred: pred == value).score == 1


def test_an_array_and_the_steps_of_a_trace_come_back(path):
    @kw.step
    def program(n):
        return {"span": (n, n), "vector": np.arange(4, dtype=np.int8).reshape(2, 2)}

    def check(example, pred, trace):
        return pred.vector.dtype == np.int8 and trace[0].outputs.span == (1, pred.vector[0, 1])

    kw.Evaluate([{"n": 1}], anything, trace=True, save_to=path)(program)
    assert kw.load_run(path).rescore(check).score == 1


KEYS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=2) | st.floats(allow_nan=False),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2),
    max_leaves=3,
)


@given(
    st.recursive(
        KEYS,
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.tuples(inner)
            | st.sets(KEYS, max_size=3)
            | st.dictionaries(KEYS, inner, max_size=3)
            | st.builds(Span, inner)
        ),
        max_leaves=8,
    )
)
def test_any_nesting_is_rebuilt(value):
    saved, note = json.loads(to_json([value, note_of(value)]))
    rebuilder = Rebuilder()
    assert (rebuilder.rebuild(saved, note), rebuilder.losses) == (value, [])


def test_a_class_that_cannot_be_found_is_named_and_never_scores_zero(path):
    @dataclasses.dataclass
    class Local:
        start: int

    def is_equal(example, pred):
        return pred.span == Local(3)

    program = Returning({"span": Local(3), "answer": "x"})
    devset = [{"n": 1, "answer": "x"}]
    kw.Evaluate(devset, anything, save_to=path)(program)
    assert kw.load_run(path).rescore(metrics.exact_match).score == 1
    with (
        pytest.warns(kw.KikiwakeWarning, match="could not be rebuilt: .*Local"),
        pytest.raises(kw.RunError, match="Local cannot be rebuilt"),
    ):
        kw.load_run(path).rescore(is_equal)
    for metric, calls in [
        (lambda example, pred: pred.answer == "x", 1),
        (is_equal, 2),
        (lambda example, pred: isinstance(pred.span, Local), 3),
    ]:
        assert kw.Evaluate(devset, metric, save_to=path)(program, same_program=True).score == 1
        assert len(program.calls) == calls


def test_a_run_file_imports_and_calls_nothing(path):
    kw.Evaluate([{"n": 1}], anything, save_to=path)(Returning({"span": (3, 5)}))
    saved = path.read_text()
    for name in ("this:Zen", "builtins:print"):
        path.write_text(saved.replace("builtins:tuple", name))
        with pytest.warns(kw.KikiwakeWarning, match=name.partition(":")[2]):
            assert kw.load_run(path).rescore(lambda e, pred: pred.span == [3, 5]).score == 1


def test_the_command_gives_a_program_the_saved_examples_as_they_were(cli, path):
    kw.Evaluate([{"n": (3, 5), "answer": "tuple"}], anything, save_to=path)(Returning("x"))
    path.with_name("mine.py").write_text("def kind(n): return type(n).__name__\n")
    result = cli("eval", path, "--program", "mine:kind", "--metric", "exact_match", "--json")
    assert json.loads(result.stdout)["score"] == 1


class Ordinary:
    def __init__(self):
        self.text = "x"

    @property
    def is_short(self):
        return True


@pytest.mark.filterwarnings("ignore:.*could not be rebuilt")
def test_an_ordinary_object_is_rescored_rightly_or_not_at_all(path):
    kw.Evaluate([{"n": 1}], anything, save_to=path)(lambda n: {"found": Ordinary()})
    run = kw.load_run(path)
    assert run.rescore(lambda _, pred: isinstance(pred.found, Ordinary)).score == 1
    assert run.rescore(lambda _, pred: getattr(pred.found, "other", pred.found.text) == "x").score
    with pytest.raises(kw.RunError, match="reads is_short"):
        run.rescore(lambda _, pred: getattr(pred.found, "is_short", False))
