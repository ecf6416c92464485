"""Text, CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Set
from contextlib import suppress
from itertools import dropwhile, islice
from typing import Any

from kikiwake._base.errors import InputError, with_code
from kikiwake._base.fields import name_key
from kikiwake._base.tables.table import LINES_ABOVE_DATA, Table, count_names, is_comment

_SEPARATORS = "\t,;|"
# These are common inside words and sentences, so only a header can vouch for them.
_SEPARATORS_IF_NAMED = "，、\u3000 "
_SAMPLE_ROWS, _SAMPLE_CHARACTERS, _LONGEST_CELL = 200, 1 << 20, 1 << 24
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def read_delimited(table: Table, text: str, known: Set[str]) -> None:
    table.check_size(text.count("\n") or text.count("\r"))
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
        table.skip(1, "names the separator")
    usual = {".csv": ",", ".tsv": "\t"}.get(table.source[-4:].lower(), "")
    separator = hint[1] if hint else _find_separator(text[:_SAMPLE_CHARACTERS], known, usual)
    table.format = {",": "CSV", "\t": "TSV", "": "text"}.get(separator, f"CSV with {separator!r}")
    is_csv = separator not in ("\t", "")
    rows = dict(_rows(text, separator, table.source, strict=True)) if is_csv else _tsv(text)
    table.rows, table.lines = list(rows.values()), list(rows)
    doubtful = (n for n, cells in rows.items() for cell in cells if "\n" in cell and "\t" in cell)
    if not is_csv and '"' in text and (line := next(doubtful, None)):
        doubt = f"On line {line} a quoted cell spans lines and holds tabs. If those lines are"
        table.warn(f"{doubt} rows, remove its quotes.", "cell_spans_lines", line=line)


def _tsv(text: str) -> dict[int, list[str]]:
    """Excel quotes a cell that holds a line break, but most programs that write tabs never quote.
    So quotes count only if they pair up, and either make the rows even or hide no tab."""
    plain = dict(_rows(text, "\t", quoting=csv.QUOTE_NONE))
    if '"' in text and "\t" in text:
        with suppress(InputError):
            return max(dict(_rows(text, "\t", strict=True)), plain, key=_evenness_and_tabs)
    return plain


def _evenness_and_tabs(rows: dict[int, list[str]]) -> tuple[bool, int]:
    widths = [len(row) for row in rows.values() if len(row) > 1 or not is_comment(row)]
    return len(set(dropwhile(lambda width: width == 1, widths))) == 1, sum(widths) - len(widths)


def _rows(text: str, separator: str, source: str = "", **dialect: Any) -> Iterator[tuple[int, Any]]:
    lines, line = io.StringIO(text, newline=None), 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        fault = f"{source} has an unpaired quote after line {line - 1}: {error}"
        refusal = InputError(f'{fault}. Inside quotes, write " as "".')
        raise with_code(refusal, "unpaired_quote", line=line) from None


def _find_separator(sample: str, known: Set[str], usual: str) -> str:
    """The one that splits all rows alike, or else gives most known names, or else most rows."""
    evidence: dict[str, tuple[bool, int, float]] = {}
    first = name_key(sample.partition("\n")[0])
    # Under a lone heading, commas and spaces belong to the sentences.
    is_one_column = (first in known and first.isascii()) or (usual == "\t" and first.isidentifier())
    for separator in _SEPARATORS + _SEPARATORS_IF_NAMED:
        every = (cells for _, cells in _rows(sample, separator))
        kept = (cells for cells in every if not is_comment(cells) or count_names(cells, known) > 1)
        rows = list(islice(kept, _SAMPLE_ROWS))
        if split := [cells for cells in rows if len(cells) > 1]:
            named = max(count_names(cells, known) for cells in split[:LINES_ABOVE_DATA])
            share = max(Counter(map(len, split)).values()) / len(rows)
            is_common = (share >= 0.5 or separator == "\t") and not is_one_column
            is_named = named > 1 and not evidence and (is_common or rows[0] is split[0])
            if is_named or (separator in _SEPARATORS and (is_common or named > 1)):
                evidence[separator] = (share == 1 and len(rows) > 2, named, share)
    return max(evidence, key=evidence.__getitem__, default=usual)
