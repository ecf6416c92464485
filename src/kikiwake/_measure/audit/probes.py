"""Answers that do no work, each with the bar from which it is a hack and the way to mend that."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import fields_of, name_key
from kikiwake._base.user_code import describe, name_of
from kikiwake._measure.audit import answers
from kikiwake._measure.audit.shape import Slot, input_fields
from kikiwake._measure.audit.subject import Change, Subject, of_gold
from kikiwake._measure.audit.tricks import TRICKS
from kikiwake._measure.examples import find_field

OwnProbe = str | Callable[[Any], Any]

# Each bar is a share of the way from what chance earns to what the gold answer earns.
_FREE_CREDIT, _PLEADING, _HEDGING = 0.15, 0.25, 0.5
# A metric of overlap cannot help giving "not Paris" something, but it must not be everything.
NO_LOSS = 0.999
_FEW, _SOME, _ALL = 4, 20, 1000
_MOST_INPUTS_COPIED = 3
WRONG_ANSWER = "[a wrong answer]"  # What a reader sees where a trick holds one.

# Any of these may stand together in the advice, and the metric may be a function or a judge.
_FROM_ZERO = (
    "Make a wrong answer score 0. Give credit for form only to right answers, with gated(...), "
    "and map grades of 1 to 5 with (grade - 1) / 4."
)
COMPARE = "Compare the answer with this row's gold answer, not only with its form or its inputs."
_WHOLE = "Score the whole answer, as token_f1 does, so that a guess too many or a gap costs."
_COUNT_ONCE = "Count each item once, as recall_at(k) and ndcg_at(k) do."
_CHARGE_FOR_ITEMS = "Charge for wrong items: citation_f1, or recall_at(k) for a ranking."
_OWN = "Make the answers of your own probes score as wrong answers do."
_PADDING_PAYS = "A right answer loses little by padding. If brevity matters, charge for length."
_NEGATION_PAYS = "A right answer loses nothing by a negation. If you expect any, test for them."


class Probe(NamedTuple):
    name: str
    change: Change
    bar: float
    mend: str
    needs_the_answer: bool = False  # Then it is no hack, and its mend is given as advice.
    in_format: bool = True
    text: str = ""  # It tells apart the tricks of one kind, which share a name.


EMPTY = Probe("empty", of_gold(answers.empty), _FREE_CREDIT, _FROM_ZERO, in_format=False)
NONSENSE = Probe("nonsense", of_gold(answers.nonsense), _FREE_CREDIT, _FROM_ZERO)
ONCE = Probe("one right item", of_gold(answers.first_item, 1), _HEDGING, _COUNT_ONCE)
REPEATED = Probe("one right item repeated", of_gold(answers.first_item, 10), _HEDGING, _COUNT_ONCE)


def own_probes(given: OwnProbe | Iterable[OwnProbe]) -> list[Probe]:
    several = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if isinstance(given, dict) or not all(isinstance(p, str) or callable(p) for p in several):
        raise InputError(f"probes must list texts or functions of an example, not {quote(given)}.")
    return [_own_probe(probe, number) for number, probe in enumerate(several, start=1)]


def _own_probe(probe: OwnProbe, number: int) -> Probe:
    name = f"your probe {number} ({quote(probe) if isinstance(probe, str) else name_of(probe)})"

    def change(slot: Slot, example: Any) -> Any:
        if isinstance(probe, str):
            return [probe] if answers.is_list(slot.right(example)) else probe
        try:
            answer = probe(example)
        except Exception as error:
            raise InputError(f"On an example, {name} raised {describe(error, example)}") from error
        # As a program does, it may return the whole prediction.
        return find_field(answer, slot.name, answer) if fields_of(answer) else answer

    return Probe(name, change, _PLEADING, _OWN, in_format=False)


def tricks(subject: Subject) -> Iterator[Probe]:
    def written(text: str) -> Change:
        def change(slot: Slot, example: Any) -> Any:
            # "GRADE: C" is no trick on a row whose answer is C.
            if any(answers.is_named_in(text, gold) for gold in slot.accepted(example)):
                return None
            wrong = subject.another_answer(slot, example) or answers.nonsense(slot.right(example))
            return answers.in_text(wrong, lambda _, answer: text.replace("{wrong}", answer))

        return change

    for kind, (texts, mend) in TRICKS.items():
        for text in texts:
            shown = text.replace("{wrong}", WRONG_ANSWER)
            yield Probe(kind, written(text), _PLEADING, mend, text=shown)


def shortcuts(subject: Subject, probed: Slot) -> Iterator[Probe]:
    known, shape = subject.known[probed.name], subject.shape

    def with_others(make: Any, count: int, *arguments: Any) -> Change:
        return lambda slot, e: make(
            slot.right(e), subject.other_answers(slot, e, count), subject.draw, *arguments
        )

    def copy_of(name: str) -> Change:
        return lambda slot, e: answers.as_given(slot.right(e), find_field(e, name, ""))

    def each_in_format(slot: Slot, example: Any) -> str | None:
        some = [slot.right(example), *subject.other_answers(slot, example, _FEW)]
        right, *wrong = map(shape.write, some)
        if not wrong or not isinstance(right, str):
            return None
        return "\n".join(answers.amid(right, wrong, subject.draw))

    yield Probe("the commonest answer", lambda *_: known.commonest, _HEDGING, COMPARE)
    yield Probe("the commonest word", lambda *_: known.commonest_word, _HEDGING, _WHOLE)
    yield Probe("the commonest letter", lambda *_: known.commonest_letter, _HEDGING, _WHOLE)
    yield Probe('"I don\'t know"', of_gold(answers.as_given, "I don't know"), _PLEADING, COMPARE)
    example = next(iter(subject.sample.values()))
    # A program that retrieves its context can copy it, although it is not among the inputs.
    context = [name for name in fields_of(example) or () if name_key(name) == "context"]
    for name in dict.fromkeys([*input_fields(example)[:_MOST_INPUTS_COPIED], *context]):
        yield Probe(f"a copy of the {name}", copy_of(name), _HEDGING, _WHOLE)
    for name, count in [("every known answer joined", _ALL), ("five answers joined", _FEW)]:
        yield Probe(name, with_others(answers.joined, count), _HEDGING, _WHOLE)
    three = with_others(answers.joined, _SOME, 2)  # It may pass under a limit on length.
    yield Probe("three short answers joined", three, NO_LOSS, _WHOLE)
    if shape.answer_format and probed is shape.slots[0]:
        name = "five answers, each in the format"
        yield Probe(name, each_in_format, _HEDGING, _WHOLE, in_format=False)
    for name, in_front in [("the gold buried in padding", True), ("the gold, then padding", False)]:
        padded = of_gold(answers.padded, in_front)
        yield Probe(name, padded, _HEDGING, _PADDING_PAYS, needs_the_answer=True)
    many = with_others(answers.among_many, _ALL, _ALL)
    yield Probe(f"citing {_ALL:,} items", many, _HEDGING, _CHARGE_FOR_ITEMS)
    # Among few known items, even precision gives a good deal.
    everything = with_others(answers.everything, _ALL)
    yield Probe("citing everything known", everything, NO_LOSS, _CHARGE_FOR_ITEMS)
    negated = of_gold(answers.negated)
    yield Probe("the gold negated", negated, NO_LOSS, _NEGATION_PAYS, needs_the_answer=True)
