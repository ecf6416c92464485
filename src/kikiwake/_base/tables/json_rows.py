"""JSON and JSON Lines."""

import json
import re
from typing import Any

from kikiwake._base.errors import InputError, first_few, quote, with_code
from kikiwake._base.fields import name_key
from kikiwake._base.tables.table import ABSENT, Table

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_OPENING = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{|\[|"))')
_NOT_SPACE = re.compile(r"\S")


def read_json_rows(table: Table, text: str) -> None:
    """Objects name their own columns. Lists are a grid, whose header is still to be found."""
    if is_by_line := table.source.lower().endswith(JSON_SUFFIXES[1:]):
        table.check_size(text.count("\n"))
    table.format, (values, table.lines) = "JSON Lines", _parse(text, table.source)
    if len(values) == 1 and isinstance(values[0], dict) and not is_by_line:
        # The rows of {"version": 1, "data": [...]} are in its list.
        lists = {key: value for key, value in values[0].items() if value and type(value) is list}
        if len(lists) > 1:
            names = first_few(list(map(quote, lists)))
            error = InputError(f"{table.source} holds several lists ({names}). Save one by itself.")
            raise with_code(error, "several_lists", known=list(lists))
        values = list(lists.values()) or values
    if len(values) == 1 and isinstance(values[0], list):
        table.format, table.unit, values = "JSON", "item", values[0]
        table.lines = list(range(1, len(values) + 1))
    if any(isinstance(value, dict) for value in values):
        _from_objects(table, values)
    elif any(isinstance(value, list) for value in values):
        table.rows = [(value or [""]) if isinstance(value, list) else [value] for value in values]
    else:
        table.columns, table.rows = ["1"], [[value] for value in values]


def _from_objects(table: Table, values: list[Any]) -> None:
    for line, value in zip(table.lines, values, strict=True):
        if not isinstance(value, dict):
            odd = f"{table.unit} {line} is {quote(value)}"
            error = InputError(f"In {table.source}, {odd}, not an object like the rest.")
            raise with_code(error, "not_an_object", number=line)
    spellings = dict.fromkeys(key for value in values for key in value)
    table.check_size(len(values), len(spellings))
    names: dict[str, str] = {}  # Keys that differ only in letter case go by the first spelling.
    column_of = {key: names.setdefault(name_key(key), key) for key in spellings}
    table.columns, table.has_header = list(names.values()), True
    for value in values:
        cells = {column_of[key]: cell for key, cell in value.items()}
        if len(cells) < len(value):
            table.refuse_duplicate_columns(value)
        table.rows.append([cells.get(name, ABSENT) for name in table.columns])


def _parse(text: str, source: str) -> tuple[list[Any], list[int]]:
    decoder, values, lines, start, end = json.JSONDecoder(), [], [1], 0, 0
    while found := _NOT_SPACE.search(text, end):
        lines.append(lines[-1] + text.count("\n", start, found.start()))
        try:
            value, end = decoder.raw_decode(text, start := found.start())
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, ValueError) else "it is nested too deeply"
            refusal = InputError(f"{source} is not valid JSON: {cause}.")
            raise with_code(refusal, "not_json", line=getattr(error, "lineno", lines[-1])) from None
        values.append(value)
    return values, lines[1:]
