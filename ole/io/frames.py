"""A table from any source. A column is converted only when asked for, so others cannot fail."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from theory.errors import InputError


class Table(ABC):
    """Columns are taken by position, since headings may repeat or be empty."""

    headings: list[str]
    unit: str  # what `places` counts: line, record or row

    @abstractmethod
    def places(self) -> pl.Series:
        """Where each row stands in its source, from 1."""

    @abstractmethod
    def values(self, column: int) -> list[Any]:
        """The cells as Python values, lists and records included."""

    def first_cell(self) -> str:
        return next((as_text(value) for value in self.values(0)[:1]), "")

    def text(self, column: int) -> pl.Series:
        """The cells as text without surrounding spaces. A missing one is empty."""
        values = self.values(column)
        if any(issubclass(kind, NESTED) for kind in set(map(type, values))):
            row = next(row for row, value in enumerate(values) if isinstance(value, NESTED))
            kind = "a record" if isinstance(values[row], dict) else "a list"
            raise InputError(
                f"{self.unit} {self.places()[row]}: column {self.headings[column]!r} holds "
                f"{kind}, where one value is needed"
            )
        return self._text_series(values, column)

    def select(
        self, roles: Mapping[str, int], nested: Collection[str] = (), **more: pl.Series
    ) -> pl.DataFrame:
        """A text column for each role, `place`, and `more`. `nested` roles may hold JSON text."""
        columns = {
            role: self._text_series(self.values(k), k) if role in nested else self.text(k)
            for role, k in roles.items()
        }
        rows = pl.DataFrame({**columns, **more, "place": self.places()})
        # A frame made from joined files repeats their header. Text files drop it as they are read.
        is_header = pl.all_horizontal(pl.col(r) == self.headings[k] for r, k in roles.items())
        is_blank = pl.all_horizontal(pl.col(role) == "" for role in roles)
        return rows if self.unit == "line" else rows.filter(~is_header & ~is_blank)

    def _text_series(self, values: list[Any], column: int) -> pl.Series:
        try:
            cells = [value if type(value) is str else as_text(value) for value in values]
            return pl.Series(cells, dtype=pl.String).str.strip_chars()
        except UnicodeError:
            raise InputError(f"column {self.headings[column]!r} holds half a character") from None


NESTED = (list, tuple, dict, np.ndarray)


def as_text(value: Any) -> str:
    if isinstance(value, NESTED):
        return json.dumps(value, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return "" if value is None or value != value else str(value)


class Records(Table):
    """Dicts, whose keys and types may differ from one to the next."""

    def __init__(self, records: Sequence[Mapping], unit: str, places: Sequence[int]) -> None:
        self._records, self.unit, self._places = records, unit, places
        self._keys = list(dict.fromkeys(chain.from_iterable(records)))
        self.headings = [str(key) for key in self._keys]

    def places(self) -> pl.Series:
        return pl.Series(self._places, dtype=pl.Int64)

    def values(self, column: int) -> list[Any]:
        key = self._keys[column]
        return [record.get(key) for record in self._records]


class Lists(Table):
    """A dict of columns, or a pandas frame: Polars' own conversion of one needs PyArrow."""

    unit = "row"

    def __init__(self, columns: list[tuple[Any, Any]]) -> None:
        self.headings = [str(heading) for heading, _ in columns]
        self._columns: list[Any] = [
            [cells] if isinstance(cells, str) or not hasattr(cells, "__len__") else cells
            for _, cells in columns
        ]
        if len({len(cells) for cells in self._columns}) > 1:
            raise InputError("the columns differ in length")

    def places(self) -> pl.Series:
        return pl.int_range(1, len(self._columns[0]) + 1, eager=True)

    def values(self, column: int) -> list[Any]:
        cells = self._columns[column]
        if hasattr(cells, "iloc"):
            return cells.astype(object).where(cells.notna(), None).tolist()
        return cells.to_list() if isinstance(cells, pl.Series) else list(cells)


class Frame(Table):
    """A Polars frame, or a Parquet file."""

    unit = "row"

    def __init__(self, frame: pl.LazyFrame) -> None:
        self._frame = frame
        self.headings = _collect(frame.head(0)).columns

    def places(self) -> pl.Series:
        return pl.int_range(1, _collect(self._frame.select(pl.len())).item() + 1, eager=True)

    def values(self, column: int) -> list[Any]:
        return self.series(column).to_list()

    def series(self, column: int) -> pl.Series:
        return _collect(self._frame.select(pl.nth(column))).to_series()

    def first_cell(self) -> str:
        return Table.first_cell(Frame(self._frame.head(1)))

    def text(self, column: int) -> pl.Series:
        kind = self._frame.collect_schema().dtypes()[column]
        if kind.is_nested() or kind == pl.Object:
            return super().text(column)
        cells = pl.nth(column).fill_nan(None) if kind.is_float() else pl.nth(column)
        text = cells.cast(pl.String).fill_null("").str.strip_chars()
        return _collect(self._frame.select(text)).to_series()


def _collect(frame: pl.LazyFrame) -> pl.DataFrame:
    try:
        return frame.collect()
    except pl.exceptions.PolarsError as error:
        raise InputError(f"cannot read the table: {str(error).splitlines()[0][:200]}") from None
