"""NumPy's .npz archives, read without pickle: users' arrays, and our own stored objects."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ole.io.store import write_atomically
from theory.errors import InputError, require

MAX_BYTES = 16 * 2**30


class UnreadableArchive(InputError):
    """For callers who can say better what the file should have been."""


def read_arrays(
    path: str | Path, names: Collection[str] | None = None, max_bytes: int = MAX_BYTES
) -> dict[str, np.ndarray]:
    """The named arrays, or all."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        require(size <= max_bytes, f"{path} unpacks to more than {max_bytes >> 20:,} MiB")
        with np.load(path, allow_pickle=False) as arrays:
            for name in names or ():
                require(name in arrays, f"{path} has no array {name}, only: {', '.join(arrays)}")
            return {name: np.asarray(arrays[name]) for name in names or arrays}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError) as error:
        raise UnreadableArchive(f"{path} is not a whole .npz file: {error}") from None
    except RuntimeError as error:  # zipfile's, for a password or a compression that it lacks
        raise UnreadableArchive(f"{path} cannot be unpacked: {error}") from None
    except ValueError as error:
        raise UnreadableArchive(f"{path} holds ragged or damaged arrays: {error}") from None


Facts = dict[str, Any]
Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class ArchiveFormat:
    """Arrays, with a JSON header that names the kind of object and its format version."""

    kind: str
    version: int
    # Brings an earlier release's header and arrays to this version, in place.
    upgrade: Callable[[Facts, Arrays], None] = lambda facts, arrays: None
    compressed: bool = False

    def write(self, path: str | Path, facts: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
        header = json.dumps({**facts, "kind": self.kind, "format_version": self.version})
        save = np.savez_compressed if self.compressed else np.savez
        save(content := io.BytesIO(), header=header, **arrays)
        write_atomically(Path(path), content.getvalue())

    @contextmanager
    def read(self, path: str | Path) -> Iterator[tuple[Facts, Arrays]]:
        """What the block finds missing or misshapen is reported as damage to the file."""
        arrays = read_arrays(path)
        try:
            facts = json.loads(str(arrays.pop("header")))
            self.upgrade(facts, arrays)
            require(facts["kind"] == self.kind, f"{path} holds no {self.kind}")
            require(
                facts["format_version"] == self.version,
                f"{path} has format {facts['format_version']}, and this release reads up to "
                f"{self.version}; upgrade ole-companion",
            )
            yield facts, arrays
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise InputError(f"{path} holds no {self.kind}, or a damaged one") from None
