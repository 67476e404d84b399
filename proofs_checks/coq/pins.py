"""A digest of what claims state, kept beside each Coq theorem that is written out for them.

It covers the formal statement and the kind of argument. Prose, TeX, steps and examples may change
freely. The text that is digested is our own, so it does not follow SymPy's printer or its order.
"""

from collections.abc import Sequence

import sympy as sp

from proofs_checks.coq.sources import digest
from proofs_checks.kernel.claims import Proof, Refutation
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


def _content(argument: Proof | Refutation) -> list[object]:
    statement, grows = argument.statement, getattr(argument, "grows", None)
    return [
        type(argument).__name__,
        _term(grows) if grows else "",
        sorted(map(_term, statement.constants)),
        sorted(map(_line, statement.hypotheses)),
        sorted(map(_line, statement.conclusions)),
    ]


def pin_of(arguments: Sequence[Proof | Refutation]) -> str:
    return digest([_content(argument) for argument in arguments])[:DIGITS]
