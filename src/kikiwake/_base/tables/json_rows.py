"""JSON and JSON Lines."""

import json
import re
from typing import Any

from kikiwake._base.errors import first_few, quote
from kikiwake._base.fields import name_key
from kikiwake._base.tables.table import ABSENT, Table

SUFFIXES = (".json", ".jsonl", ".ndjson")
OPENING = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{|\[|"))')
_NOT_SPACE = re.compile(r"\S")


def read_json_rows(table: Table, text: str) -> None:
    """Objects name their own columns. Lists are a grid, whose header is still to be found."""
    if is_by_line := table.source.lower().endswith(SUFFIXES[1:]):
        table.check_size(text.count("\n"))
    table.format, (values, table.lines) = "JSON Lines", _parse(table, text)
    if len(values) == 1 and isinstance(values[0], dict) and not is_by_line:
        # The rows of {"version": 1, "data": [...]} are in its list.
        lists = {key: value for key, value in values[0].items() if value and type(value) is list}
        if len(lists) > 1:
            fault = f"holds several lists ({first_few([*map(quote, lists)])}). Save one by itself."
            raise table.error(fault, "several_lists", known=list(lists))
        values = list(lists.values()) or values
    if len(values) == 1 and isinstance(values[0], list):
        table.format, table.unit, values = "JSON", "item", values[0]
        table.lines = list(range(1, len(values) + 1))
    if any(isinstance(value, dict) for value in values):
        _from_objects(table, values)
    else:
        table.rows = [(value or [""]) if isinstance(value, list) else [value] for value in values]
        table.columns = [] if any(isinstance(value, list) for value in values) else ["1"]


def _from_objects(table: Table, values: list[Any]) -> None:
    for line, value in zip(table.lines, values, strict=True):
        if not isinstance(value, dict):
            fault = f"holds objects, but {table.unit} {line} is {quote(value)}."
            raise table.error(fault, "not_an_object", number=line)
    spellings = dict.fromkeys(key for value in values for key in value)
    table.check_size(len(values), len(spellings))
    names: dict[str, str] = {}  # Keys that differ only in letter case go by the first spelling.
    column_of = {key: names.setdefault(name_key(key), key) for key in spellings}
    table.columns, table.has_header = list(names.values()), True
    for value in values:
        cells = {column_of[key]: cell for key, cell in value.items()}
        if len(cells) < len(value):
            table.check_unique(value)
        table.rows.append([cells.get(name, ABSENT) for name in table.columns])


def _parse(table: Table, text: str) -> tuple[list[Any], list[int]]:
    decoder, values, lines, start, end = json.JSONDecoder(), [], [1], 0, 0
    while found := _NOT_SPACE.search(text, end):
        lines.append(lines[-1] + text.count("\n", start, found.start()))
        try:
            value, end = decoder.raw_decode(text, start := found.start())
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, ValueError) else "it is nested too deeply"
            line = getattr(error, "lineno", lines[-1])
            raise table.error(f"is not valid JSON: {cause}.", "not_json", line=line) from None
        values.append(value)
    return values, lines[1:]
