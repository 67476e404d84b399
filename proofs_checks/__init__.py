"""What the paper claims, and the evidence for or against each claim.

To write a claim of your own, see `proofs_checks.authoring`.
"""

import importlib
from typing import Any

_HOMES = {
    "BoundsReport": "proofs_checks.bounds",
    "best_constant": "proofs_checks.checking.inequalities",
    "check_claims": "proofs_checks.checking.runs",
    "check_headlines": "proofs_checks.checking.runs",
    "check_in_coq": "proofs_checks.coq.checking",
    "claim_document": "proofs_checks.exposition.documents",
    "errata_paper": "proofs_checks.exposition.errata",
    "show_claim": "proofs_checks.checking.descriptions",
    "list_claims": "proofs_checks.paper.catalogue",
    "proof_document": "proofs_checks.checking.inequalities",
    "write_coq": "proofs_checks.coq.handover",
    "prove": "proofs_checks.checking.inequalities",
    "regret_bounds": "proofs_checks.bounds",
    "replay_certificate": "proofs_checks.checking.inequalities",
}
__all__ = [
    "BoundsReport",
    "best_constant",
    "check_claims",
    "check_headlines",
    "check_in_coq",
    "claim_document",
    "errata_paper",
    "list_claims",
    "proof_document",
    "prove",
    "regret_bounds",
    "replay_certificate",
    "show_claim",
    "write_coq",
]


def __getattr__(name: str) -> Any:
    # On demand, so that each command loads only what it needs.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
