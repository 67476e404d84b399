"""The claims, by topic. Each module reads from top to bottom like a section of a textbook."""

import importlib
from types import ModuleType

from proofs_checks.kernel.claims import Claim

_MODULES = {
    "Variance and information": ["variance_information", "sharp_information"],
    "Smoothed KL and PAC-Bayes": ["smoothed_kl", "pac_bayes", "smoothing_term"],
    "Lower bounds": ["lai_robbins", "threshold_agent"],
    "The regret claim": ["regret_lower", "ole_regret", "regret_upper", "frozen_ensemble"],
    "Regret with contexts": ["finite_classes", "linear_regret"],
    "The proof of the regret claim": [
        "decomposition",
        "optimism_event",
        "index_variance",
        "discretisation",
        "common_shift",
        "total_information",
        "information_width",
    ],
    "Gradient flow": ["gradient_flow", "implementation"],
    "Eluder dimension": ["eluder", "covering", "widths"],
    "Concentration": ["concentration"],
    "Markov decision processes": ["mdp_identities", "mdp_reduction"],
    "Schedules and tables": ["schedules", "tables"],
}


def claims_in(module: ModuleType) -> list[Claim]:
    return list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, Claim)))


TOPICS = {
    topic: [
        claim
        for name in names
        for claim in claims_in(importlib.import_module(f"{__name__}.{name}"))
    ]
    for topic, names in _MODULES.items()
}
CLAIMS = {claim.id: claim for claims in TOPICS.values() for claim in claims}
