"""Claims, and the arguments that they can carry. No record here has a field for a verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from proofs_checks.kernel.statements import Assignment, Instance, Premise, Statement
from proofs_checks.kernel.steps import Step


@dataclass(frozen=True)
class Proof:
    """Steps that reach every conclusion, and an `example` that meets the hypotheses.

    An example gives each variable a number, each outcome a tuple of probabilities, and each
    family a formula or a `table`.
    """

    statement: Statement
    steps: Sequence[Step]
    example: Assignment


@dataclass(frozen=True)
class Refutation:
    """A `witness` that meets the hypotheses and breaks a conclusion, whatever the constants.

    A family of witnesses names the variable that `grows`, from `start` on. The ratio of the
    conclusion's larger side to its smaller must then stay above `ratio`, which must diverge.
    Premises in words, and those `granted`, are left to the reader, with the `reason` given.
    """

    statement: Statement
    witness: Assignment
    steps: Sequence[Step] = ()
    grows: sp.Symbol | None = None
    start: Any = 1
    ratio: Any = None
    granted: Sequence[Premise] = ()
    reason: str = ""


# A sentence, a formula, and the name of the Coq lemma that proves it.
CoqStep = tuple[str, str, str]


@dataclass(frozen=True)
class CoqProof:
    """The claim rests on the Coq theorems that are labelled with its id.

    Coq's statement is generated from the `statement`, if there is one. Only then can it be tried
    on instances, or used in a `Proof`.
    """

    steps: Sequence[CoqStep]
    statement: Statement | None = None
    example: Assignment = field(default_factory=dict)


@dataclass(frozen=True)
class CoqRefutation:
    """Likewise. The `reason` says what the witness is, and `grows` what must be large."""

    steps: Sequence[CoqStep]
    reason: str = ""
    grows: sp.Symbol | None = None
    statement: Statement | None = None
    witness: Assignment = field(default_factory=dict)
    start: Any = 1


@dataclass(frozen=True)
class Unsettled:
    statement: Statement | None
    missing: str


@dataclass(frozen=True)
class Mutant:
    """The claim built with other `settings`, and how its example must change to break it."""

    change: str
    settings: Mapping[str, Any]
    counterexample: Assignment = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """A search or a simulation: `run(seed, full)` returns (agrees, summary). Never a proof step."""

    kind: str
    run: Callable[[int, bool], tuple[bool, str]]


@dataclass(frozen=True, eq=False)
class Lemma:
    """A proved tool that is no statement of the paper."""

    title: str
    build: Callable[..., Any]

    def at(self, values: Assignment | None = None) -> Instance:
        return Instance(self, values or {})


@dataclass(frozen=True, eq=False)
class Claim(Lemma):
    """`says` is the statement in words, `idea` the argument in words; all prose is plain text.

    `slip` names the trivial case or the misprint that must be set aside for the paper's statement
    to be right. `unchecked` is the step from the kernel's statement to the one in words, where
    that is more than reading.
    """

    id: str = ""
    place: str = ""
    says: str = ""
    idea: str = ""
    reading: str = ""
    constant: str = ""
    fix: str = ""
    uses: Sequence[str] = ()
    covers: Sequence[str] = ()
    repairs: Sequence[str] = ()
    mutants: Sequence[Mutant] = ()
    trials: Sequence[Trial] = ()
    search: Mapping[Any, tuple[Any, Any]] = field(default_factory=dict)
    pages: Sequence[str] = ()
    slip: str = ""
    unchecked: str = ""


def claim(id: str, title: str, **details: Any) -> Callable[[Callable[..., Any]], Claim]:
    """Make a claim of a function that returns a Proof, a Refutation or an Unsettled."""
    return lambda build: Claim(title, build, id, **details)


def lemma(title: str) -> Callable[[Callable[..., Any]], Lemma]:
    return lambda build: Lemma(title, build)
