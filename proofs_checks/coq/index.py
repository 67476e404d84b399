"""Which theorem states which claim, read from the comment above it in `Theorems/`.

    (* Claims: lemma-D.3, eq-D.5          (* Meets: lemma_D_3 *)
       Pin: 0123abcd                      Example a_coin : …
       Lacks: what it leaves out *)
    Theorem lemma_D_3 : …

Nothing here says that a theorem was checked: only a run does.
"""

import functools
import re
from dataclasses import dataclass

from proofs_checks.coq.sources import Sources, shipped_sources

_THEOREM = re.compile(
    r"\(\* Claims: (?P<claims>[^\n*:]+?)(?:\s+Pin: (?P<pin>\w+))?"
    r"(?:\s+Lacks: (?P<lacks>(?:(?!\*\)).)+?))? \*\)\n"
    r"Theorem (?P<name>\w+)(?P<generated> : Ledger\.(?P=name)\.\s)?",
    re.DOTALL,
)
_EXAMPLE = re.compile(r"\(\* Meets: (?P<theorems>[\w,\s]+?) \*\)\nExample (?P<name>\w+)")
_DECLARATION = re.compile(
    r"^(?:Local )?(?P<kind>Definition|Fixpoint|Record|Lemma|Theorem|Example) (?P<name>[\w']+)", re.M
)


@dataclass(frozen=True)
class CoqTheorem:
    """`lacks` is what a partial theorem leaves out. A `generated` statement is the ledger's own.

    Any other has a `pin`, the digest of the claims that it was written for.
    """

    name: str
    claims: tuple[str, ...]
    file: str
    lacks: str
    generated: bool
    pin: str = ""

    @property
    def partial(self) -> bool:
        return bool(self.lacks)


@dataclass(frozen=True)
class CoqExample:
    """An instance that `meets` the hypotheses of some theorems."""

    name: str
    meets: tuple[str, ...]
    file: str


def _listed(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def theorems_in(sources: Sources) -> list[CoqTheorem]:
    return [
        CoqTheorem(
            found["name"],
            _listed(found["claims"]),
            file,
            " ".join((found["lacks"] or "").split()),
            bool(found["generated"]),
            found["pin"] or "",
        )
        for file, text in sources.items()
        for found in _THEOREM.finditer(text)
    ]


def examples_in(sources: Sources) -> list[CoqExample]:
    return [
        CoqExample(found["name"], _listed(found["theorems"]), file)
        for file, text in sources.items()
        for found in _EXAMPLE.finditer(text)
    ]


@dataclass(frozen=True)
class Declaration:
    """Where a name is declared, and whether a comment ends on the line above."""

    kind: str
    file: str
    line: int
    commented: bool


def places_in(sources: Sources) -> dict[str, list[Declaration]]:
    """Of each definition, field of a record, lemma, theorem and example."""
    places: dict[str, list[Declaration]] = {}
    for file, text in sources.items():
        for found in _DECLARATION.finditer(text):
            above = text[: found.start()]
            place = Declaration(found["kind"], file, above.count("\n") + 1, above.endswith("*)\n"))
            body = text[found.end() :].partition("}")[0] if found["kind"] == "Record" else ""
            for name in (found["name"], *re.findall(r"[{;]\s*(\w+) :", body)):
                places.setdefault(name, []).append(place)
    return places


@functools.cache
def shipped_places() -> dict[str, list[Declaration]]:
    return places_in(shipped_sources())


@functools.cache
def shipped_theorems() -> tuple[CoqTheorem, ...]:
    return tuple(theorems_in(shipped_sources()))


def theorems_of(claim_id: str) -> list[CoqTheorem]:
    """The Coq theorems that state this claim; none if it has not been formalised."""
    return [theorem for theorem in shipped_theorems() if claim_id in theorem.claims]
