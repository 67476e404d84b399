"""Open a file or a data frame as a `Table`."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from ole.io.delimited import Delimited
from ole.io.frames import Frame, Lists, Records, Table
from ole.io.tables import (
    Row,
    check_size,
    find_separator,
    first_row,
    format_of,
    read_text,
    rows_of,
)
from theory.errors import InputError

MAX_TITLE_LINES = 50
SPACE = re.compile(r"\s*")
JSON_FORMS = "expected a list of records, or one record a line"


def open_table(source: Any, check: Callable[[Table], object], encoding: str | None = None) -> Table:
    """`source` is a path, a Polars or pandas frame, a dict of columns or a list of records.

    A text file is Unicode unless an `encoding` is named, and may be packed as `.gz`. Its header is
    the first line whose table `check` does not refuse.
    """
    if not isinstance(source, str | os.PathLike):
        return _in_memory(source)
    path = Path(source)
    if path.suffix.lower() in (".parquet", ".pq"):
        check_size(path)
        return Frame(pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False))
    text = read_text(path, encoding)
    if format_of(path) in (".json", ".jsonl", ".ndjson"):
        return _json_lines(text) or _json_records(text)
    missing = f"no header in the first {MAX_TITLE_LINES} lines"
    header = first_row(_possible_headers(text), lambda row: check(Delimited(text, row)), missing)
    return Delimited(text, header)


def _possible_headers(text: str) -> Iterator[Row]:
    """Lines of one cell come last, since most of them are titles."""
    lone = []
    lines = text[:4_000_000].split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES]
    for number, line in enumerate(lines, start=1):
        for row in rows_of(line, find_separator(line[:2000]), number) if line.strip() else ():
            if row.width > 1:
                yield row
            elif row.width:
                lone.append(row)
    yield from lone


def _in_memory(data: Any) -> Table:
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return Frame(data.lazy())
    if isinstance(data, Mapping):
        return Lists(list(data.items()))
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        # Row names, as of a cross-tabulation, go under an empty heading, as pandas saves them.
        has_names = data.index.nlevels == 1 and data.index.dtype.kind == "O"
        return Lists([*([("", data.index.to_series())] if has_names else []), *data.items()])
    if isinstance(data, list | tuple) and all(isinstance(record, Mapping) for record in data):
        return Records(data, "row", range(1, len(data) + 1))
    try:
        return Frame(pl.LazyFrame(data, strict=False, infer_schema_length=None))
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"expected a path or a data frame: {error}") from None


def _json_lines(text: str) -> Table | None:
    """Exactly one record a line, parsed in one call, which is far faster on a million lines."""
    body = text.rstrip()
    if not body.startswith("{"):
        return None
    try:
        records = json.loads("[" + body.replace("\n", ",") + "]")
    except (ValueError, RecursionError):
        return None
    if (
        len(records) != body.count("\n") + 1
        or set(map(type, records)) != {dict}
        or not all(records)
    ):
        return None
    return Records(records, "line", range(1, len(records) + 1))


def _json_records(text: str) -> Table:
    """Records, or lists of them, one after another: JSON, JSON Lines, and such files joined."""
    decode, records, lines = json.JSONDecoder().raw_decode, [], []
    start, line, in_lists = _skip_space(text, 0), 1, False
    line += text.count("\n", 0, start)
    while start < len(text):
        try:
            value, end = decode(text, start)
        except json.JSONDecodeError as error:
            at = error.lineno if text[start] == "[" else line
            raise InputError(f"line {at} is not valid JSON ({error.msg}); {JSON_FORMS}") from None
        except RecursionError:
            raise InputError(f"line {line}: the JSON is nested too deeply") from None
        except ValueError:
            raise InputError(f"line {line}: a number has too many digits") from None
        if isinstance(value, dict):
            if value:
                records.append(value)
                lines.append(line)
        elif isinstance(value, list) and all(isinstance(v, dict | None) for v in value):
            records += [record or {} for record in value]
            in_lists = True
        else:
            raise InputError(f"line {line} is not a JSON record; {JSON_FORMS}")
        end = _skip_space(text, end)
        start, line = end, line + text.count("\n", start, end)
    if in_lists:
        return Records(records, "record", range(1, len(records) + 1))
    return Records(records, "line", lines)


def _skip_space(text: str, start: int) -> int:
    found = SPACE.match(text, start)
    return found.end() if found else start
