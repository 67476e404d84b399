"""Storing results, so that a kill leaves either the old file or the new one."""

import json
import os
import re
import shutil
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_PARTIAL = re.compile(r"\.(?P<target>.+)\.[0-9a-f]{32}\.partial")
# No live write takes this long.
_ABANDONED_AFTER_SECONDS = 3600


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step, and clear away what killed writes left in its folder."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device has nothing to lose.
            return
        target = path.resolve()
        while not _replaced(target, content):
            pass
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    _remove_abandoned(target)


def _replaced(target: Path, content: bytes) -> bool:
    """False if another writer of this file took our partial one for abandoned."""
    partial = target.with_name(f".{_stem(target)}.{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        try:
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        except FileNotFoundError:
            return False
        return True
    finally:
        partial.unlink(missing_ok=True)


def _stem(target: Path) -> str:
    # Short enough that the partial file's name fits wherever the target's does.
    return target.name[:50]


def _remove_abandoned(target: Path) -> None:
    for partial in target.parent.glob(".*.partial"):
        if ours := _PARTIAL.fullmatch(partial.name):
            with suppress(OSError):
                age = time.time() - partial.stat().st_mtime
                if ours["target"] == _stem(target) or age > _ABANDONED_AFTER_SECONDS:
                    partial.unlink()


@dataclass(frozen=True)
class Store:
    """A folder of JSON records. Each holds its format version, and its name under `name_key`."""

    folder: Path
    format: int
    name_key: str = "name"

    def save(self, name: str, record: Mapping[str, Any]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        content = json.dumps({**record, "format": self.format, self.name_key: name})
        write_atomically(self.folder / f"{name}.json", content.encode())

    def load(self, name: str) -> dict[str, Any] | None:
        """None if the record is missing or damaged, and so must be made again."""
        try:
            record = json.loads((self.folder / f"{name}.json").read_bytes())
            is_ours = (record.pop("format"), record.pop(self.name_key)) == (self.format, name)
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None
        return record if is_ours else None
