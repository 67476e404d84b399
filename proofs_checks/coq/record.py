"""What a successful run of Coq leaves, and which claims that still covers.

One record is shipped. A run on this machine leaves another in the cache, and that one comes first.
"""

import functools
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ole.io.store import write_atomically
from proofs_checks.coq import cache
from proofs_checks.coq.build import checker_digest
from proofs_checks.coq.sources import Sources, digest, shipped_sources

FORMAT = 1
SHIPPED = Path(__file__).parent / "record.json"


@dataclass(frozen=True)
class Record:
    """`claims` has a digest for each id. `sources` has one for each file with theorems, of its own
    text and that of all the files that it `imports`."""

    coq_version: str
    claims: Mapping[str, str]
    sources: Mapping[str, str]
    imports: Mapping[str, list[str]]
    theorems: list[dict[str, Any]]
    format_version: int = FORMAT

    @functools.cached_property
    def _unchanged(self) -> set[str]:
        now = shipped_sources()
        return {f for f, then in self.sources.items() if digest_of(now, self.imports[f]) == then}

    def theorems_of(self, id: str, claim_digest: str) -> list[dict[str, Any]]:
        """Those of the claim; none if it, or a source under one of them, has changed since."""
        found = [theorem for theorem in self.theorems if id in theorem["claims"]]
        unchanged = all(theorem["file"] in self._unchanged for theorem in found)
        return found if unchanged and self.claims.get(id) == claim_digest else []


def digest_of(sources: Sources, files: list[str]) -> str:
    return digest({file: sources.get(file) for file in files})


def _local_name() -> str:
    return f"run-{digest(checker_digest(), shipped_sources())}"


def keep(record: Record) -> None:
    cache.write_record(_local_name(), {"run": asdict(record)})


def forget() -> None:
    cache.forget_record(_local_name())


def local() -> Record | None:
    kept = cache.read_record(_local_name()) or {}
    return Record(**kept["run"]) if "run" in kept else None


def shipped() -> Record | None:
    return Record(**json.loads(SHIPPED.read_text("utf-8"))) if SHIPPED.exists() else None


def ship(record: Record) -> None:
    text = json.dumps(asdict(record), indent=1, ensure_ascii=False, sort_keys=True)
    write_atomically(SHIPPED, f"{text}\n".encode())
