"""Rows from a pandas DataFrame, and as one. pandas is never needed for anything else."""

import sys
from collections import Counter
from typing import Any

import numpy as np

from kikiwake._base.errors import InputError, MissingExtraError, quote


def is_data_frame(value: Any) -> bool:
    # Whoever has a DataFrame has imported pandas.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def is_series(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.Series)


def records_of(frame: Any) -> list[dict[str, Any]]:
    """Each row in plain Python values, with None for a missing one. A named index is a column."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if named:
        frame = frame.reset_index(level=named)
    columns = [str(name) for name in frame.columns]
    for name, count in Counter(columns).items():
        if count > 1:
            raise InputError(f"The DataFrame has {count} columns named {quote(name)}.")
    rows = zip(frame.itertuples(index=False, name=None), frame.isna().to_numpy(), strict=True)
    return [
        {
            name: None if is_missing else _plain(cell)
            for name, cell, is_missing in zip(columns, cells, gaps, strict=True)
        }
        for cells, gaps in rows
    ]


def _plain(cell: Any) -> Any:
    # A column of lists comes back from Parquet as arrays.
    if isinstance(cell, np.ndarray | np.generic):
        return _plain(cell.tolist())
    if type(cell) is list:
        return [_plain(item) for item in cell]
    if type(cell) is dict:
        return {key: _plain(item) for key, item in cell.items()}
    return cell


def data_frame(columns: list[str], rows: list[dict[str, Any]]) -> Any:
    try:
        import pandas
    except ImportError:
        raise MissingExtraError("to_pandas needs pandas. Run: pip install pandas") from None
    return pandas.DataFrame(rows, columns=columns)
