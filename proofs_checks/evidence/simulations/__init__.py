"""Theory against implementation: simulations that claims cite as evidence, never as proof.

Each takes `(seed, full)` and returns whether it agreed, with one sentence of measured figures.
JAX is imported on the first call.
"""

from proofs_checks.evidence.simulations.contexts import (
    finite_penalised,
    linear_bounds,
    linear_invariants,
    linear_penalised,
)
from proofs_checks.evidence.simulations.ensembles import (
    information_ratio,
    posterior_match,
    smoothed_kl_bound,
    two_particle_gap,
)
from proofs_checks.evidence.simulations.mdp import (
    discounted_identity,
    episodic_identities,
    horizon_one,
)
from proofs_checks.evidence.simulations.proved_ole import ole_gaussian_noise, ole_invariants
from proofs_checks.evidence.simulations.regret import (
    exp3_bound,
    finite_time_lower_bounds,
    hard_family_growth,
    logarithmic_growth,
    ole_bounds,
    story_curves,
    ucb_bound,
)

__all__ = [
    "discounted_identity",
    "episodic_identities",
    "exp3_bound",
    "finite_penalised",
    "finite_time_lower_bounds",
    "hard_family_growth",
    "horizon_one",
    "information_ratio",
    "linear_bounds",
    "linear_invariants",
    "linear_penalised",
    "logarithmic_growth",
    "ole_bounds",
    "ole_gaussian_noise",
    "ole_invariants",
    "posterior_match",
    "smoothed_kl_bound",
    "story_curves",
    "two_particle_gap",
    "ucb_bound",
]
