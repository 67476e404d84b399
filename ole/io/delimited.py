"""The table under one header line of a CSV file. Polars parses it, since rows run to millions."""

import csv
import io
import re
from functools import cached_property
from typing import Any

import polars as pl

from ole.io.frames import Table
from ole.io.tables import Row, fold, rows_of
from theory.errors import InputError

QUOTED = '"[^"]*(?:""[^"]*)*"'


class Delimited(Table):
    """Rows of empty cells, a closing code fence and repeats of the header are left out."""

    unit = "line"

    def __init__(self, text: str, header: Row) -> None:
        self._text, self._header = text, header
        self.headings = [cell.strip() for cell in header.cells]

    def places(self) -> pl.Series:
        return self._cells["place"]

    def values(self, column: int) -> list[Any]:
        return self.text(column).to_list()

    def text(self, column: int) -> pl.Series:
        return self._cells.to_series(column)

    def first_cell(self) -> str:
        """Without parsing the body, since each line of a title is tried as the header."""
        start, separator = self._start(), self._header.separator
        rows = rows_of(self._text[start : start + 100_000], separator)
        return next((row.cells[0].strip() for row in rows if any(row.cells)), "")

    def _start(self) -> int:
        found = re.match(rf"(?:.*\n){{{self._header.line}}}", self._text)
        return found.end() if found else len(self._text)

    @cached_property
    def _cells(self) -> pl.DataFrame:
        start, separator, headings = self._header
        body, width = self._text[self._start() :] + "\n", len(headings)
        if '"' in body and not _is_standard(body, separator):
            body = _standardise(body, separator, start)
        # One spare column, so that a trailing separator is harmless and a stray value is seen.
        names = separator.join(f"column{k}" for k in range(width + 1))
        data = f"{names}\n{body}".encode()
        try:
            frame = pl.read_csv(data, separator=separator, infer_schema=False)
        except pl.exceptions.PolarsError:  # which does not say where
            for row in rows_of(body, separator, start + 1):
                if "".join(row.cells[width:]).strip():
                    raise _too_wide(row.line, width) from None
            frame = pl.read_csv(
                data, separator=separator, infer_schema=False, truncate_ragged_lines=True
            )
        frame = frame.fill_null("")
        height = 1 + pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        place = start + 1 + (height.cum_sum() - height if '"' in body else pl.int_range(pl.len()))
        frame = frame.select(pl.all().str.strip_chars(), place=place.cast(pl.Int64))
        stray = frame.filter(pl.nth(width) != "")
        if len(stray):
            raise _too_wide(stray["place"][0], width)
        has_more = pl.any_horizontal(pl.exclude("place", "column0") != "")
        frame = frame.filter(has_more | ~pl.nth(0).is_in(["", "```"]))
        return frame.filter(~pl.col("place").is_in(self._repeated_headers(frame)))

    def _repeated_headers(self, frame: pl.DataFrame) -> list[int]:
        folded = [fold(heading) for heading in self.headings]
        for column in range(min(len(folded), 3)):  # narrow the search, for speed
            texts = frame.to_series(column).unique()
            spelled = texts.str.to_lowercase().str.replace_all(r"[\s_-]+", "_")
            frame = frame.filter(
                pl.nth(column).is_in(texts.filter(spelled.is_in(folded)).to_list())
            )
        lines = []
        for *cells, _, line in frame.iter_rows():
            found = [fold(cell) for cell in cells]
            if found == folded:
                lines.append(line)
            elif sorted(found) == sorted(folded):
                raise InputError(
                    f"line {line} repeats the header with its columns in another order"
                )
        return lines


def _too_wide(line: int, width: int) -> InputError:
    return InputError(f"line {line} has more cells than the header's {width}")


def _is_standard(body: str, separator: str) -> bool:
    """Whether quotes only surround whole cells (RFC 4180), which is all that Polars reads right."""
    pattern = rf'\A(?:(?:{QUOTED}|[^"{separator}\n]*)[{separator}\n])*\z'
    return pl.Series([body]).str.contains(pattern).item()


def _standardise(body: str, separator: str, offset: int) -> str:
    """The same cells on the same lines, as a spreadsheet reads `27" flat` and `"a", "b"`."""
    cell = rf'(?: *{QUOTED} *|(?! *")[^{separator}\n]*)'
    closed = re.compile(rf"{cell}(?:[{separator}]{cell})*")
    lines, done, written = body.split("\n"), 0, io.StringIO()
    writer = csv.writer(written, delimiter=separator, lineterminator="\n")
    for row in rows_of(body, separator, offset + 1):
        end = row.line - offset
        # A quote left open would swallow the rows below it.
        if "\n" in "".join(row.cells) and not closed.fullmatch("\n".join(lines[done:end])):
            raise InputError(
                f"line {offset + done + 1} has an unmatched quote; quote the whole cell, "
                "and double any quote inside it"
            )
        writer.writerow(row.cells)
        done = end
    return written.getvalue()
