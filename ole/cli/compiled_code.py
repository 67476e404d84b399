"""JAX's cache of compiled code, so that a repeated command does not compile again."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

MAX_BYTES = 2**28
DAMAGED = re.compile(r"Error reading persistent compilation cache entry for '([\w-]+)'")


@contextmanager
def remembered() -> Iterator[None]:
    """JAX reads these variables when it is imported. It never writes over a damaged entry."""
    own = platformdirs.user_cache_path("ole-companion") / "jax"
    folder = Path(os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(own)))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
    show = warnings.showwarning

    def mend_or_show(message: Warning | str, *where: Any, **more: Any) -> None:
        if not (found := DAMAGED.match(str(message))):
            return show(message, *where, **more)
        with suppress(OSError):
            for entry in folder.glob(f"{found[1]}-*-cache"):
                entry.unlink()

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("always", DAMAGED.pattern)
            warnings.showwarning = mend_or_show
            yield
    finally:
        with suppress(OSError):  # Another command may be doing the same.
            _trim(own)


def _trim(folder: Path) -> None:
    """JAX's own limit fails on entries that were written without it."""
    entries = [(entry.stat(), entry) for entry in folder.glob("*-cache")]
    total = 0
    for status, entry in sorted(entries, key=lambda each: -max(each[0].st_atime, each[0].st_mtime)):
        total += status.st_size
        if total > MAX_BYTES:
            entry.unlink()
