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
    """Prove or refute an inequality.

    A statement that is undefined somewhere is refused, as are conditions that provably no point
    meets.

    Args:
        statement: An inequality, as plain text or in LaTeX.
        domain: Each variable's range: two ends, or a text such as "(0, inf)".
        integer: The variables that are whole numbers.
        assume: Side conditions, such as "p <= q".
        latex: Whether the texts are LaTeX.
        seconds: The time allowed.
        cells: The most boxes into which the domain is cut.

    Returns:
        The `verdict` (proved, refuted or unknown), a `witness` if refuted, a `certificate` if
        proved, the problem as `understood`, and the `budget`. `may_be_vacuous` says of a proof that
        no point was found that meets the conditions.

    Example:
        >>> prove("exp(x) >= 1 + x", {"x": "(-inf, inf)"})["verdict"]
        'proved'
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
    """Enclose the best constant for which an inequality holds.

    Args:
        statement: An inequality, as plain text or in LaTeX.
        constant: The constant's name in the statement.
        domain: Each variable's range: two ends, or a text such as "(0, inf)".
        integer: The variables that are whole numbers.
        assume: Side conditions, such as "p <= q".
        latex: Whether the texts are LaTeX.
        seconds: The time allowed.

    Returns:
        The `verdict`: enclosed, none or unknown. `low` and `high` are decimal strings: the
        statement `holds_at` one, by the `certificate`, and `fails_at` the other and beyond, at the
        `witness`. A `closed_form` is proved to be the best constant exactly. If none will do, there
        is a `reason`.

    Example:
        >>> round(float(best_constant("x^2 <= C x", "C", {"x": (1, 3)})["high"]), 3)
        3.0
    """
    require(0 < seconds < math.inf, "the budget must be positive and finite")
    question = Question(statement, dict(domain), integer, assume, latex)
    return _answer("proofs_checks.evidence.answers:enclosing", question, constant, seconds)


def replay_certificate(certificate: Mapping[str, Any]) -> bool:
    """Check a stored proof again, with no search.

    Args:
        certificate: From an answer of `prove`.

    Returns:
        Whether it proves the statement and domain that it names.

    Example:
        >>> replay_certificate(prove("x^2 <= x", {"x": (0, 1)})["certificate"])
        True
    """
    return bool(replayed(certificate)["ok"])


def replayed(certificate: Mapping[str, Any]) -> dict[str, Any]:
    """`ok`, and the problem of the certificate as it is `understood`."""
    answer = _answer("proofs_checks.evidence.answers:replaying", certificate)
    if "ok" not in answer:
        raise InputError(f"the certificate takes over {REPLAY_SECONDS} s to check")
    return answer


def proof_document(answer: Mapping[str, Any]) -> str:
    """Write out a proof as a person would.

    Args:
        answer: What `prove` or `best_constant` returned, or a certificate.

    Returns:
        A complete LaTeX document.

    Example:
        >>> latex = proof_document(prove("log(x) <= x - 1", {"x": "(0, inf)"}))
    """
    require(has_evidence(answer), "there is neither a proof nor a counterexample to write out")
    found = worker.gathered("proofs_checks.exposition.inequalities:findings", answer)
    require("text" in found, f"the proof takes over {EXPORT_SECONDS} s to write out")
    return str(found["text"])
