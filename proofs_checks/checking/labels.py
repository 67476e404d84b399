"""What a verdict stands on, and whose statement it judges."""

from collections.abc import Mapping
from typing import Any

from proofs_checks import coq
from proofs_checks.kernel.claims import Claim
from proofs_checks.kernel.statements import Premise
from proofs_checks.kernel.verdicts import Finding
from proofs_checks.paper.inventory import OWN_STATEMENTS, REMARKS, RESTATES


def basis_of(finding: Finding) -> str:
    """The weakest thing that a settled claim stands on: `words`, `citation` or `kernel`."""
    if finding.left_to_reader or any(theorem.assumed for theorem in finding.cites):
        return "words"
    if finding.cites:
        return "citation"
    hypotheses = finding.argument.statement.hypotheses
    return "words" if any(type(line) is Premise for line in hypotheses) else "kernel"


def checked_in_coq(claim: Claim, run: Mapping[str, Any] | None) -> str | None:
    """How much of the claim a `run` of Coq on these very sources has checked."""
    partial = (
        [found["partial"] for found in run["theorems"] if claim.id in found["claims"]]
        if run
        else []
    )
    return None if not partial else "in part" if all(partial) else "in full"


def labels_of(
    claim: Claim, finding: Finding, verdict: str, coq_run: Mapping[str, Any] | None
) -> dict[str, Any]:
    return {
        "basis": basis_of(finding) if verdict in ("proved", "refuted") else None,
        "own": claim.id in OWN_STATEMENTS,
        "slip": bool(claim.slip),
        "remark": claim.id in REMARKS,
        "restates": RESTATES.get(claim.id),
        "coq": [theorem.name for theorem in coq.theorems_of(claim.id)],
        "checked_in_coq": checked_in_coq(claim, coq_run),
    }
