"""The parts of a text, before it is set. A plain string is prose, and is never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from proofs_checks.kernel.statements import Relation


@dataclass(frozen=True)
class Math:
    """An expression within a line."""

    expression: Any


@dataclass(frozen=True)
class Formula:
    """A relation. One that is `continued` omits its left side, which has just been shown."""

    relation: Relation
    continued: bool = False


@dataclass(frozen=True)
class Link:
    """To a claim (or its id), a lemma, a cited theorem or a CoqName. Only the site follows it."""

    target: Any
    text: str


@dataclass(frozen=True)
class CoqName:
    name: str


@dataclass(frozen=True)
class Strong:
    text: str


Line = Sequence[str | Math | Formula | Link | Strong]


@dataclass(frozen=True)
class Paragraph:
    line: Line
    aside: bool = False


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[Line]


@dataclass(frozen=True)
class Clauses:
    """Lines under short headings, such as If and Then."""

    clauses: Sequence[tuple[str, Sequence[Line]]]


@dataclass(frozen=True)
class Reasoning:
    """Paragraphs of an argument, each with how deeply it stands within cases."""

    paragraphs: Sequence[tuple[int, Line]]


@dataclass(frozen=True)
class ProofStep:
    """A formula that is text belongs to a step in Coq, and is set after its sentence."""

    definitions: Sequence[Line]
    formula: Formula | str
    why: str
    kind: str
    sources: Line
    reasoning: Reasoning | None = None


@dataclass(frozen=True)
class Steps:
    steps: Sequence[ProofStep]


@dataclass(frozen=True)
class CoqSource:
    text: str


Block = Paragraph | Bullets | Clauses | Steps | Reasoning | CoqSource


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[Block]


def joined(lines: Sequence[Line], separator: str = ", ") -> Line:
    return [part for n, line in enumerate(lines) for part in ([separator] * bool(n) + [*line])]
