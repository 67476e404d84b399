"""Text tables as people save them: decoding, the separator, rows, and where a table starts."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import clevercsv

from theory.errors import InputError

MAX_BYTES = 2**30
SEPARATORS = [",", ";", "\t", "|"]
SOME_ENCODINGS = "cp1252 is Western European, cp1251 Cyrillic, gbk Chinese and cp932 Japanese"


class Row(NamedTuple):
    line: int
    separator: str
    cells: list[str]

    @property
    def width(self) -> int:
        """Without the empty cells with which a spreadsheet pads a short row."""
        return max((k + 1 for k, cell in enumerate(self.cells) if cell), default=0)


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of 1 GiB")


def format_of(path: Path) -> str:
    """The extension, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    """Unpacked, if the name ends in `.gz`."""
    check_size(path)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            data = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} unpacks to more than the limit of 1 GiB")
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with every line ending in LF. Without an `encoding` it must be Unicode."""
    data = read_bytes(path)
    codec = encoding or json.detect_encoding(data)  # UTF-8, UTF-16 or UTF-32
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(codec, "ignore")
        raise _not_text(path, before, encoding) from None
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding!r} is unknown; {SOME_ENCODINGS}") from None
    if "\0" in text:
        raise _not_text(path, text[: text.index("\0")], encoding)
    # Joined exports keep a byte-order mark at each seam.
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError(f"{path} is empty")
    return text


def _not_text(path: Path, before: str, encoding: str | None) -> InputError:
    line = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
    return InputError(
        f"line {line} of {path} is not text in {encoding or 'Unicode'}. Save the file as UTF-8, "
        f"or name its encoding with --encoding: {SOME_ENCODINGS}"
    )


def fold(heading: str) -> str:
    """One spelling for `Model A`, `model-a` and `MODEL_A`."""
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def find_separator(sample: str) -> str:
    """The separator of a few lines of a table; a comma if they have a single column."""
    dialect = clevercsv.Sniffer().sniff(sample[:20_000], delimiters=SEPARATORS)
    return dialect.delimiter if dialect and dialect.delimiter in SEPARATORS else ","


def rows_of(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield Row(first_line - 1 + reader.line_num, separator, cells)
    except csv.Error as error:
        raise InputError(f"line {first_line - 1 + reader.line_num}: {error}") from None


def first_row(rows: Iterable[Row], check: Callable[[Row], object], missing: str) -> Row:
    """Past any titles, the first row that `check` does not refuse with an InputError.

    If it refuses them all, its reason for the widest row is the likeliest to help.
    """
    complaints = [(0, InputError(missing))]
    for row in rows:
        try:
            check(row)
        except InputError as error:
            complaints.append((row.width, error))
        else:
            return row
    raise max(complaints, key=lambda complaint: complaint[0])[1]
