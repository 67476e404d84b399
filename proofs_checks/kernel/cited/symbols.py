"""The paper's symbols, shared by the cited theorems and the claims."""

from typing import Any

import sympy as sp

from proofs_checks.kernel.terms import count, define, family, index, mean, outcome, positive, real
from theory.functions import kl, sigmoid

half = sp.Rational(1, 2)

T, N, K, d, m, H = (count(name) for name in ("T", "N", "K", "d", "m", "H"))
t, n = index("t", T), index("n", T)
i, a, j = index("i", N), index("a", K), index("j", d)
omega, theta = outcome("omega"), outcome("theta")

x, y, u, p, q = (real(name) for name in "xyupq")
b, h, beta, delta, epsilon, eta, kappa = (
    positive(name) for name in ("b", "h", "beta", "delta", "epsilon", "eta", "kappa")
)
sigma0, gap = positive("sigma_0"), positive("Delta")
d_eluder = real("d_eluder", r"d_{\mathrm{eluder}}")

# The constants that a bound in Õ notation hides: a factor, and a power of the logarithm.
C, log_power = positive("C"), positive("k")
polylog = C * (1 + sp.log(T)) ** log_power

Z = family("Z")


def E(body: Any) -> sp.Expr:
    """The expectation over the data and the learner's own randomness."""
    return mean(body, omega)


def posterior_mean(body: Any) -> sp.Expr:
    return mean(body, theta)


def variance(body: sp.Expr) -> sp.Expr:
    return posterior_mean((body - posterior_mean(body)) ** 2)


def win_rate(logit: sp.Expr, mark: str = "") -> sp.Expr:
    return define(f"pbar{mark}", posterior_mean(sigmoid(logit)), rf"\bar p{mark}")


def information(logit: sp.Expr, mark: str = "") -> sp.Expr:
    """The mutual information between θ and the outcome of one comparison with this logit."""
    return define(f"I{mark}", posterior_mean(kl(sigmoid(logit), win_rate(logit, mark))))
