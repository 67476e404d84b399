"""Embeddings as people store them: arrays, list columns, and lists written out as text."""

import re
from typing import Any

import numpy as np
import polars as pl

from theory.errors import InputError, require

MAX_DIMENSION, MAX_MAGNITUDE = 16_384, 1e15
# As JSON, Python and NumPy print them.
WRITTEN = re.compile(r"\s*\[((?:[\d\s,.eE+-]|(?i:nan|null|inf(?:inity)?))++)\]\s*")


def is_matrix(cells: Any) -> bool:
    return hasattr(cells, "shape") and np.asarray(cells).dtype.kind not in "OUT"


def checked(values: Any, name: str) -> np.ndarray:
    """One embedding a row, in float32."""
    try:
        values = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be numbers, in rows of equal length") from None
    require(values.dtype.kind in "fiub", f"{name} must hold real numbers, not {values.dtype}")
    require(
        values.ndim == 2 and values.size > 0,
        f"{name} must have one embedding in each row, and has the shape {values.shape}",
    )
    require(
        values.shape[1] <= MAX_DIMENSION,
        f"{name} has {values.shape[1]:,} dimensions; the limit is {MAX_DIMENSION:,}",
    )
    low, high = (np.asarray(ends, float) for ends in (values.min(axis=1), values.max(axis=1)))
    if len(odd := np.flatnonzero(~((low > -MAX_MAGNITUDE) & (high < MAX_MAGNITUDE)))):
        kind = "NaN or a missing value" if np.isnan(high[odd[0]]) else "an infinite or huge value"
        raise InputError(f"row {odd[0]} of {name}, counted from 0, holds {kind}")
    return values.astype(np.float32, copy=False)


def as_matrix(series: pl.Series) -> np.ndarray | None:
    """If it is one. As Python's lists, a large Parquet file would take eight times its size."""
    inner = series.dtype.inner if isinstance(series.dtype, pl.List | pl.Array) else pl.Null
    if not inner.is_numeric() or series.has_nulls():
        return None
    lists = series.cast(pl.List(inner))
    is_even = lists.list.len().n_unique() == 1 and len(lists[0]) > 0
    return lists.explode().to_numpy().reshape(len(lists), -1) if is_even else None


def is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | np.ndarray)


def is_vector(cell: Any, width: int | None) -> bool:
    """Beside an embedder of this `width`, a written list of another length is an answer."""
    if isinstance(cell, str):
        return bool(WRITTEN.fullmatch(cell)) and width in (None, len(_items(cell)))
    return is_list(cell) and len(cell) > 0 and isinstance(cell[0], int | float | np.number | None)


def stacked(cells: list[Any], places: list[str], name: str) -> np.ndarray:
    rows: list[np.ndarray] = []
    for cell, place in zip(cells, places, strict=True):
        where = f"{place}: {name}"
        if isinstance(cell, str) and WRITTEN.fullmatch(cell):
            require("..." not in cell, f"{where} was cut short by '...' when it was saved")
            cell = _items(cell)
        require(is_list(cell), f"{where} is no list of numbers, as the others are")
        try:
            rows.append(np.asarray(cell, float).reshape(len(cell)))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{where} holds something that is no number") from None
        require(
            len(cell) == len(rows[0]),
            f"{where} has {len(cell)} dimensions, and the first has {len(rows[0])}",
        )
        require(not np.isnan(rows[-1]).any(), f"{where} holds NaN or a missing value")
    return checked(np.array(rows), name)


def _items(written: str) -> list[str]:
    inner = written.strip()[1:-1].lower().replace("null", "nan")
    return inner.split("," if "," in inner else None)
