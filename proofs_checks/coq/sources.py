"""The Coq sources, as texts by their paths under `theories`."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

Sources = Mapping[str, str]

THEORIES = Path(__file__).parent / "theories"
ROOT_MODULE = "OLE"
_READING_ORDER = ["Functions", "Laws", "Bandits", "Classes", "PrintedBounds", "Agents", "Ole"]


def shipped_sources() -> dict[str, str]:
    return {
        file.relative_to(THEORIES).as_posix(): file.read_text("utf-8")
        for file in sorted(THEORIES.rglob("*.v"))
    }


def definition_files() -> list[Path]:
    """The files that define what the theorems speak of, in reading order."""
    first = [THEORIES / "Definitions" / f"{name}.v" for name in _READING_ORDER]
    found = sorted(THEORIES.glob("Definitions/*.v"))
    return [file for file in first if file in found] + [f for f in found if f not in first]


def module_of(file: str) -> str:
    return ".".join([ROOT_MODULE, *file.removesuffix(".v").split("/")])


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
