"""The Bradley–Terry–Luce likelihood (eq. 2.1), for NumPy's arrays and JAX's alike.

Of `games` comparisons with the same logit, the first side won `wins`. A tie is half a win.
"""

import math
from typing import Any, TypeVar

A = TypeVar("A", bound=Any)

MAX_CURVATURE = 0.25  # of one comparison's loss, at the logit 0
EDGE_SLOPE = 1 / (2 + math.e + 1 / math.e)  # σ′(1)


def chance(logit: A) -> A:
    """That the first side wins."""
    # XLA's tanh is faster than its logistic, and so is NumPy's than SciPy's.
    return 0.5 + 0.5 * logit.__array_namespace__().tanh(0.5 * logit)


def continued_chance(logit: A) -> A:
    """`chance` on [−1, 1], and its tangents outside, so that its slope has a floor."""
    inside = logit.clip(-1, 1)
    return chance(inside) + EDGE_SLOPE * (logit - inside)


def loss(logit: A, wins: Any, games: Any = 1) -> A:
    return games * logit.__array_namespace__().logaddexp(0, logit) - wins * logit


def gradient(logit: A, wins: Any, games: Any = 1) -> A:
    """Of the loss, in the logit."""
    return games * chance(logit) - wins


def curvature(logit: A, games: Any = 1) -> A:
    """Of the loss, in the logit. Unlike p·(1 − p), this keeps its digits far from 0."""
    xp = logit.__array_namespace__()
    odds = xp.exp(-xp.abs(logit))
    return games * odds / (1 + odds) ** 2
