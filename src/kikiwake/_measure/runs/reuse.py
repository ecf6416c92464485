"""Which of a file's answers a new run takes over. Only the user can say that they still hold."""

import dataclasses
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from kikiwake._base.errors import InputError
from kikiwake._base.fields import name_key
from kikiwake._base.jsonable import to_json
from kikiwake._measure.runs.restoring import with_example_of
from kikiwake._measure.runs.rows import Header, Row, without_scores
from kikiwake._measure.runs.run_file import RunFile, Saved
from kikiwake._measure.runs.sameness import only_fields
from kikiwake._measure.runs.type_notes import is_whole, note_of

HOW_TO_GO_ON = "pass same_program=True (--same-program)"


def take_over(
    file: RunFile, header: Header, planned: Sequence[Row], same_program: bool, needs_trace: bool
) -> list[Row]:
    """The saved answers for the planned rows. If the file holds others, a copy of it is kept."""
    saved = file.saved
    if saved is None:
        return []
    if not same_program:
        total = saved.header.examples * saved.header.repeats
        done = sum(not _awaits_scoring(row) for row in saved.rows)
        if saved.rows and done < total:
            raise InputError(
                f"{file.path} holds an unfinished run of {saved.header.name}, with {done:,} of "
                f"{total:,} rows done. If the program is the same, {HOW_TO_GO_ON} to go on from "
                "there. To start afresh, delete the file or save to another."
            )
        file.keep_a_copy()
        return []
    answers = [row for row in saved.rows if row.answered and row.error is None]
    usable = [row for row in answers if row.trace is not None or not needs_trace]
    reused = _matched(usable, planned, header.inputs or ()) if _has_answers(saved, header) else []
    if len(reused) < len(answers):
        file.keep_a_copy()
    return reused


def _awaits_scoring(row: Row) -> bool:
    return not (row.scores or row.unscored or row.not_applicable)


def _has_answers(saved: Saved, header: Header) -> bool:
    """Whether the file's predictions are what a program gave for the same input fields."""
    if "reduced" in saved.header.metadata:
        return False
    then, now = saved.header.inputs, header.inputs or ()
    return then is None or set(map(name_key, then)) == set(map(name_key, now))


def _matched(answers: Iterable[Row], planned: Sequence[Row], inputs: Sequence[str]) -> list[Row]:
    waiting: dict[tuple[str, int], deque[Row]] = defaultdict(deque)
    for row in answers:
        waiting[_key(row, inputs)].append(row)
    reused = []
    for row in planned:
        # JSON may be the same for two objects that it cannot hold whole. An input that is masked
        # in the file does not match either, since it may have been another.
        found = waiting.get(_key(row, inputs))
        if found and is_whole(note_of(only_fields(row.example, inputs))):
            earlier = found.popleft()
            again = without_scores(with_example_of(row, earlier))
            reused.append(dataclasses.replace(again, unscored=earlier.unscored))
    return reused


def _key(row: Row, inputs: Sequence[str]) -> tuple[str, int]:
    return to_json(only_fields(row.example, inputs)), row.repeat
