"""The file of a saved learner: a NumPy archive of plain arrays, with a JSON header."""

import io
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ole.io.archives import UnreadableArchive, read_arrays
from ole.io.store import write_atomically
from theory.errors import InputError

FORMAT = 2
Header = dict[str, Any]


def write(path: Path, header: Header, leaves: Sequence[Any]) -> None:
    try:
        text = json.dumps({"format": FORMAT, **header})
    except TypeError as error:
        raise InputError(f"a setting cannot be saved: {error}") from None
    content = io.BytesIO()
    np.savez_compressed(content, *leaves, header=text)
    write_atomically(path, content.getvalue())


@contextmanager
def opened(path: Path) -> Iterator[tuple[Header, list[np.ndarray]]]:
    """The header, in today's format, and the arrays. What fails within is blamed on the file."""
    damaged = InputError(f"{path} is not a saved learner, or is damaged")
    try:
        arrays = read_arrays(path)
        header = json.loads(str(arrays.pop("header")))
        leaves = [arrays[f"arr_{number}"] for number in range(len(arrays))]
        if header["format"] not in (1, FORMAT):
            raise InputError(
                f"its format is {header['format']!r}; this version reads 1 to {FORMAT}"
            )
        yield _completed(header), leaves
    except UnreadableArchive:
        raise damaged from None
    except InputError as error:
        raise InputError(f"cannot load {path}: {error}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None


def _completed(header: Header) -> Header:
    """A file holds every setting of its day. Those added since take the values that then held."""
    header = {"own_agent": False, **header}
    if header["setup"]["agent"] == "ole" and not header["own_agent"]:
        header["settings"] = {"prior": "gaussian", "preconditioner": "bound", **header["settings"]}
    return header
