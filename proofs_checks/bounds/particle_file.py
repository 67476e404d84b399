"""Read particles, one a row, from CSV or `.npy`."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ole.io.tables import Row, check_size, find_separator, first_row, read_text, rows_of
from theory.errors import InputError

__all__ = ["read_particles"]


def read_particles(path: str | Path, encoding: str | None = None) -> NDArray[np.float64]:
    """The particles of a file. A header, titles above it and a column of row names are skipped."""
    path = Path(path)
    return _read_npy(path) if path.suffix.lower() == ".npy" else _read_csv(path, encoding)


def _read_npy(path: Path) -> NDArray[np.float64]:
    check_size(path)
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        raise InputError(f"{path} is not a .npy array of numbers: {error}") from error
    if array.dtype.kind not in "iuf":
        raise InputError(f"{path} holds {array.dtype} values, not real numbers")
    return np.array(array, dtype=float)


def _read_csv(path: Path, encoding: str | None) -> NDArray[np.float64]:
    rows = _rows(read_text(path, encoding))
    first_line, _, first = found = first_row(rows, _require_data, "there is no row of numbers")
    start = rows.index(found)
    header = rows[start - 1].cells if start else first
    width = len(header)
    if _numbers_its_columns(first) and any("." in "".join(cells) for *_, cells in rows[start:]):
        raise InputError(
            f"line {first_line} could be a header of column numbers or a particle: "
            "delete it, or write its first number as 0.0"
        )
    # pandas and R write row names under an empty heading.
    skip = 1 if start and header[0] == "" else 0
    particles = []
    for line, _, cells in rows[start:]:
        if start and cells == header:  # joined files repeat it
            continue
        if len(cells) != width:
            raise InputError(f"line {line} has {len(cells)} values where {width} are expected")
        values = [_number(cell) for cell in cells[skip:]]
        for cell, value in zip(cells[skip:], values, strict=True):
            if value is None or not np.isfinite(value):
                raise InputError(f"line {line}: {cell[:40]!r} is not a finite number")
        particles.append(values)
    return np.array(particles, dtype=float)


def _rows(text: str) -> list[Row]:
    """The non-empty rows with their line numbers, less any empty cells at their ends."""
    last_lines = "\n".join(line[:2000] for line in text.strip().split("\n")[-10:])
    separator = find_separator(last_lines)
    # Anywhere else, the comma of 1,200 could mark thousands.
    has_decimal_commas = separator != "," and not re.search(r"\d\.\d", text)
    if has_decimal_commas:
        text = text.replace(",", ".")
    rows = []
    for row in rows_of(text, separator):
        cells = [cell.strip() for cell in row.cells]
        while cells and not cells[-1]:
            cells.pop()
        # numpy.savetxt separates with spaces.
        if len(cells) == 1 and all(_number(word) is not None for word in cells[0].split()):
            cells = cells[0].split()
        if cells:
            rows.append(row._replace(cells=cells))
    return rows


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace("−", "-"))
    except ValueError:
        return None


def _require_data(row: Row) -> None:
    cells = row.cells
    is_numbered_header = cells[0] == "" and cells[1:] == [str(k) for k in range(len(cells) - 1)]
    if is_numbered_header or all(_number(cell) is None for cell in cells):
        raise InputError("there is no row of numbers")


def _numbers_its_columns(cells: list[str]) -> bool:
    return len(cells) > 1 and cells == [str(k) for k in range(len(cells))]
