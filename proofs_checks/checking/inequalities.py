"""`prove`, `best_constant` and `replay_certificate`. The work is done by `worker`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from proofs_checks.prover import worker
from proofs_checks.prover.questions import (
    BEST_SECONDS,
    DEFAULT_CELLS,
    EXPORT_SECONDS,
    PROVE_SECONDS,
    REPLAY_SECONDS,
    Question,
    RangeLike,
    has_evidence,
)
from theory.errors import InputError, require


def _answer(task: str, *arguments: Any) -> dict[str, Any]:
    answer = worker.gathered(task, *arguments)
    require(bool(answer), "the statement takes too long to simplify")
    return answer


def prove(
    statement: str,
    domain: Mapping[str, RangeLike],
    *,
    integer: Sequence[str] = (),
    assume: Sequence[str] = (),
    latex: bool = False,
    cells: int = DEFAULT_CELLS,
    seconds: float = PROVE_SECONDS,
) -> dict[str, Any]:
    """Settle `statement`, such as "exp(x) >= 1 + x", on {"x": (-5, 5)} or {"x": "(0, inf)"}.

    The variables in `integer` are whole, and `assume` lists side conditions such as "p <= q".
    Returns `verdict` (proved, refuted or unknown), a `witness` if refuted, a `certificate` if
    proved, the problem as `understood`, and the `budget`. `may_be_vacuous` says of a proof that no
    point was found that meets the conditions. Raises InputError if the statement is undefined
    somewhere, or if provably no point meets them.
    """
    require(cells >= 1 and 0 < seconds < math.inf, "the budget must be positive and finite")
    question = Question(statement, dict(domain), integer, assume, latex)
    return _answer("proofs_checks.evidence.answers:proving", question, cells, seconds)


def best_constant(
    statement: str,
    constant: str,
    domain: Mapping[str, RangeLike],
    *,
    integer: Sequence[str] = (),
    assume: Sequence[str] = (),
    latex: bool = False,
    seconds: float = BEST_SECONDS,
) -> dict[str, Any]:
    """Enclose the best `constant` for which `statement` holds. The rest is as for `prove`.

    The `verdict` is enclosed, none or unknown. `low` and `high` are decimal strings: the statement
    `holds_at` one, by the `certificate`, and `fails_at` the other and beyond, at the `witness`.
    A `closed_form` is proved to be the best constant exactly. If none will do, there is a `reason`.
    """
    require(0 < seconds < math.inf, "the budget must be positive and finite")
    question = Question(statement, dict(domain), integer, assume, latex)
    return _answer("proofs_checks.evidence.answers:enclosing", question, constant, seconds)


def replay_certificate(certificate: Mapping[str, Any]) -> bool:
    """Whether a certificate from `prove` proves the statement and domain that it names."""
    return bool(replayed(certificate)["ok"])


def replayed(certificate: Mapping[str, Any]) -> dict[str, Any]:
    """`ok`, and the problem of the certificate as it is `understood`."""
    answer = _answer("proofs_checks.evidence.answers:replaying", certificate)
    if "ok" not in answer:
        raise InputError(f"the certificate takes over {REPLAY_SECONDS} s to check")
    return answer


def proof_document(answer: Mapping[str, Any]) -> str:
    """An answer of `prove` or `best_constant`, or a certificate, as a complete LaTeX document."""
    require(has_evidence(answer), "there is neither a proof nor a counterexample to write out")
    found = worker.gathered("proofs_checks.exposition.inequalities:findings", answer)
    require("text" in found, f"the proof takes over {EXPORT_SECONDS} s to write out")
    return str(found["text"])
