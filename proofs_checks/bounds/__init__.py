"""Bounds on regret, the proved ones and a user's own, held against simulations."""

from proofs_checks.bounds.report import regret_bounds
from proofs_checks.bounds.results import BoundsReport

__all__ = ["BoundsReport", "regret_bounds"]
