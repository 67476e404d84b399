"""Digests of claims: for each Coq theorem that is written out for them, and for the record.

A pin covers the statement, in words and in symbols, and the verdict. Ideas, TeX and examples may
change freely. The text that is digested is our own, and does not follow SymPy's printer.
"""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from proofs_checks.coq.sources import digest
from proofs_checks.kernel.claims import Claim, CoqProof, CoqRefutation, Proof
from proofs_checks.kernel.statements import Premise, Relation
from proofs_checks.kernel.terms import Abbreviation, Name

DIGITS = 8


def _term(e: sp.Expr) -> str:
    if isinstance(e, Abbreviation):
        return _term(e.body)
    if isinstance(e, Name):
        return f"{type(e).__name__} {e.name} {e.sort} {e.size.name if e.size else ''}"
    if e.is_Rational:
        return f"{e.p}/{e.q}"
    parts = [_term(part) for part in e.args]
    return f"{type(e).__name__}({', '.join(sorted(parts) if e.is_Add or e.is_Mul else parts)})"


def _line(line: Relation | Premise) -> list[str]:
    return [line.op if isinstance(line, Relation) else line.text, *map(_term, line.parts)]


def _content(claim: Claim, argument: Any) -> list[object]:
    statement, grows = argument.statement, getattr(argument, "grows", None)
    content: list[object] = [
        claim.says,
        isinstance(argument, Proof | CoqProof),
        _term(grows) if grows else "",
    ]
    if statement is not None:
        content.append(sorted(map(_term, statement.constants)))
        content += [sorted(map(_line, x)) for x in (statement.hypotheses, statement.conclusions)]
    return content


def pin_of(claims: Sequence[Claim]) -> str:
    return digest([_content(claim, claim.build()) for claim in claims])[:DIGITS]


def lemmas_named(argument: Any) -> list[str]:
    in_coq = isinstance(argument, CoqProof | CoqRefutation)
    return [lemma for *_, lemma in argument.steps] if in_coq else []


def digest_of(claim: Claim, argument: Any) -> str:
    """All of a claim that a run of Coq looks at."""
    return digest(_content(claim, argument), lemmas_named(argument))
