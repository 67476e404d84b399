"""What a run finds of one claim. The terminal, JSON, the site and the errata all read this."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from proofs_checks.evidence.second_opinion.opinions import Opinion

Basis = Literal["coq", "kernel", "citation", "words"]


@dataclass(frozen=True)
class Check:
    kind: str
    ok: bool
    detail: str


@dataclass(frozen=True)
class MutantCount:
    tried: int
    rejected: int


@dataclass(frozen=True)
class CheckedTheorem:
    """A theorem as Coq printed it, in a run that covers the claim as it now stands."""

    name: str
    statement: str
    axioms: Sequence[str]
    lacks: str
    generated: bool


@dataclass(frozen=True)
class Report:
    """`own` says that the statement is the paper's; `rechecked`, that Coq ran on this machine."""

    id: str
    title: str
    verdict: str
    basis: Basis | None
    own: bool
    slip: bool
    remark: bool
    restates: str | None
    theorems: Sequence[CheckedTheorem]
    rechecked: bool
    constant: str
    evidence: Sequence[Check]
    second_opinion: Opinion
    repairs: Sequence[str]
    cites: Sequence[str]
    citation_only: bool
    left_to_reader: Sequence[str]
    missing: str | None
    mutants: MutantCount | None
    problems: Sequence[str]
    seconds: float

    @property
    def checked_in_coq(self) -> str | None:
        if not self.theorems:
            return None
        return "in part" if all(theorem.lacks for theorem in self.theorems) else "in full"

    def as_data(self) -> dict[str, Any]:
        """With the keys that the manual lists."""
        hidden = {"theorems", "rechecked", *["mutants"] * (self.mutants is None)}
        in_coq = {"coq": [t.name for t in self.theorems], "checked_in_coq": self.checked_in_coq}
        return {key: value for key, value in asdict(self).items() if key not in hidden} | in_coq
