"""Variance and information in the Bradley–Terry–Luce model (Lemma D.3)."""

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from theory.errors import InputError, require
from theory.exact import Number, decimal_string, exact
from theory.functions import slope

__all__ = ["information_and_variance", "information_constants"]

MAX_LOGIT_BOUND = 10**6
LAMBDA_UPPER = sp.Rational(1, 8)


def lambda_paper(logit_bound: sp.Expr) -> sp.Expr:
    """The constant that the paper's proof gives."""
    return 2 * slope(logit_bound) ** 2


def lambda_sharp(logit_bound: sp.Expr) -> sp.Expr:
    """The largest λ with information ≥ λ · variance for every law of the logit."""
    return slope(logit_bound) / 2


def information_constants(logit_bound: Number = 1, digits: int = 30) -> dict[str, str]:
    """The constants of Lemma D.3 for logits in [−logit_bound, logit_bound], as decimal strings."""
    bound = exact(logit_bound, "the logit bound")
    require(
        0 < bound <= MAX_LOGIT_BOUND,
        f"the logit bound must be above 0 and at most {MAX_LOGIT_BOUND}, not {logit_bound}",
    )
    constants = {
        "c_min": slope(bound),
        "lambda_paper": lambda_paper(bound),
        "lambda_sharp": lambda_sharp(bound),
        "lambda_upper": LAMBDA_UPPER,
    }
    return {name: decimal_string(value, digits) for name, value in constants.items()}


def information_and_variance(logits: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Information (nats) and logit variance of equally weighted particles, on the last axis."""
    from scipy import special  # Slow to import, and the constants do without it.

    try:
        z = np.asarray(logits, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("the logits must be numbers, in rows of one length") from None
    require(z.ndim > 0 and z.size > 0, "there are no logits")
    require(bool(np.isfinite(z).all()), "every logit must be finite")
    win, loss = special.expit(z), special.expit(-z)
    # Each term is kl_div >= 0, so a tight ensemble loses little to cancellation.
    terms = sum(special.kl_div(p, p.mean(axis=-1, keepdims=True)) for p in (win, loss))
    return np.mean(terms, axis=-1), z.var(axis=-1)
