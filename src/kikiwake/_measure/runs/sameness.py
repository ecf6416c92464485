"""Which examples are the same: within a run, and between two runs."""

import dataclasses
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from kikiwake._base.fields import fields_of, name_key
from kikiwake._base.jsonable import jsonable, to_json
from kikiwake._base.masking import Masker
from kikiwake._measure.examples import find_field, get_field, has_field
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.type_notes import is_whole, note_of

Key = Callable[[Any], Hashable | None]


def only_fields(example: Any, names: Iterable[str]) -> dict[str, Any]:
    return {name_key(n): find_field(example, n) for n in names if has_field(example, n)}


def with_clusters(rows: Sequence[Row], header: Header, field: str | None = None) -> list[Row]:
    """The rows, with identical examples in one cluster, and also those that agree in `field`."""
    first_of_kind: dict[Hashable, int] = {}
    clusters: dict[int, int] = {}
    for row in rows:
        if row.index not in clusters:
            kind = _kind_of(row, header, field)
            clusters[row.index] = first_of_kind.setdefault(kind, row.index)
    return [
        row
        if clusters[row.index] == row.index and row.cluster is None
        else dataclasses.replace(row, cluster=clusters[row.index])
        for row in rows
    ]


def _kind_of(row: Row, header: Header, field: str | None) -> Hashable:
    example = row.example
    if field is not None:
        value = get_field(example, field, f"example {row.index + 1}")
        if value is not None and value != "" and value == value:  # NaN equals nothing.
            return field, to_json(value, sort_keys=True)
    if row._types is not None:  # It is from a file, which has said what it is identical to.
        return row.index if row.cluster is None else row.cluster
    # Without its inputs, or with one that JSON cannot hold, an example only looks like another.
    if header.inputs is None or not is_whole(note_of(example)):
        return row.index
    fields = example if isinstance(example, dict) else fields_of(example) or {}
    names = [name for name in fields if name_key(name) != "id" or name in header.inputs]
    return to_json({name: fields[name] for name in names}, sort_keys=True)


def shared_inputs(one: Header, other: Header) -> set[str]:
    """The fields that both programs were given. Where that is known of one, it holds for both."""
    known = [set(map(name_key, header.inputs)) for header in (one, other) if header.inputs]
    return set.intersection(*known) if known else set()


def examples_to_pair(rows: Iterable[Row]) -> dict[int, Any]:
    """Each example by its index, as a file has it, so that a saved one equals a fresh one."""
    masker, examples = Masker(), {row.index: row.example for row in rows}
    found = {index: masker.mask_json(jsonable(example)) for index, example in examples.items()}
    return {
        index: {name_key(k): v for k, v in example.items()} if type(example) is dict else example
        for index, example in found.items()
    }


def inputs_key(example: Any, inputs: Iterable[str]) -> str | None:
    """None for an example that has none of the inputs."""
    values = only_fields(example, inputs)
    return to_json(values, sort_keys=True) if values else None


def pair_examples(
    ours: Mapping[int, Any], theirs: Mapping[int, Any], inputs: set[str]
) -> dict[int, int]:
    """For each of our examples that they have too, their index of it.

    Equal examples are paired first, then those with one `id`, and then those with equal inputs.
    Where several would do, they are paired in their order.
    """
    keys: list[Key] = [
        lambda example: to_json(example, sort_keys=True),
        _id_of,
        lambda example: inputs_key(example, inputs),
    ]
    pairs: dict[int, int] = {}
    for key in keys:
        taken = set(pairs.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, example in theirs.items():
            if index not in taken and (value := key(example)) is not None:
                waiting[value].append(index)
        for index, example in ours.items():
            if index not in pairs and (found := waiting.get(key(example))):
                pairs[index] = found.popleft()
    return pairs


def _id_of(example: Any) -> str | None:
    """As text, since a CSV file has "7" where JSON has 7."""
    value = find_field(example, "id")
    return None if value is None or value == "" else str(value)
