"""Cited theorems of probability and analysis."""

from sympy import exp

from proofs_checks.kernel.cited.symbols import E, N, i, omega, p, t, x
from proofs_checks.kernel.piecewise import exceeds, magnitude, reaches
from proofs_checks.kernel.statements import Statement, Theorem, between, eq, gt, le, notion
from proofs_checks.kernel.terms import family, positive, total
from theory.concentration import freedman_exponent

BLM = "Boucheron, Lugosi and Massart, Concentration Inequalities (2013)"
DURRETT = "Durrett, Probability: Theory and Examples"
HOEFFDING_COPY = (
    "a secondary copy, Mathlib's hasSubgaussianMGF_of_mem_Icc and "
    "measure_sum_range_ge_le_of_iIndepFun, which together give each tail"
)


sampling_error = notion(
    "<0> is the mean of <1> independent copies of a variable, less its expectation, and the "
    "variable stays in an interval of length <2>"
)
error, spread, level = family("e")(omega), positive("R"), positive("ell", r"\ell")
hoeffding_bounded = Theorem(
    "Hoeffding's inequality for bounded variables",
    f"Hoeffding (1963); {BLM}, chapter 2",
    Statement(
        [sampling_error(error, N, spread)],
        [le(E(reaches(magnitude(error), level)), 2 * exp(-2 * N * level**2 / spread**2))],
    ),
    compared=HOEFFDING_COPY,
)


martingale_differences = notion("<0> is a martingale difference sequence in t")
xi = family("xi")(t, omega)
orthogonality = Theorem(
    "Orthogonality of martingale differences",
    f"{DURRETT}, chapter on martingales",
    Statement([martingale_differences(xi)], [eq(E(total(xi, t) ** 2), total(E(xi**2), t))]),
)

sub_gaussian_martingale = notion(
    "<0> is a martingale difference sequence in t, and given the past each term is sub-Gaussian "
    "with variance proxy <1>"
)
proxy = family("s")(t)
_sub_gaussian_tail = exp(-(level**2) / (2 * total(proxy, t)))
azuma = Theorem(
    "The Azuma–Hoeffding inequality for sub-Gaussian increments",
    "Wainwright, High-Dimensional Statistics (2019), chapter 2",
    Statement(
        [sub_gaussian_martingale(xi, proxy), gt(total(proxy, t), 0)],
        [le(E(reaches(sign * total(xi, t), level)), _sub_gaussian_tail) for sign in (1, -1)],
    ),
    compared="a secondary copy, the upper tail as Mathlib proves it "
    "(Probability/Moments/SubGaussian.lean); the lower tail is the same for −ξ",
)

bounded_martingale = notion(
    "<0> is a martingale difference sequence in t, bounded by <1>, whose conditional variances "
    "sum to at most <2>"
)
c, v = positive("c"), positive("v")
freedman = Theorem(
    "Freedman's inequality",
    "Freedman, On tail probabilities for martingales (1975)",
    Statement(
        [bounded_martingale(xi, c, v)],
        [le(E(reaches(total(xi, t), level)), exp(-freedman_exponent(level, v, c)))],
    ),
    compared="a secondary copy, the paper's own quotation in App. D.4",
)

independent_draws = notion(
    "the <0> are independent, and each is at least <1> with probability at least <2>"
)
draw = family("r")(i, omega)
independence = Theorem(
    "The product rule for independent events",
    f"{DURRETT}, chapter 2",
    Statement(
        [independent_draws(draw, x, p), *between(0, p, 1)],
        [le(E(exceeds(1, total(reaches(draw, x), i))), exp(-N * p))],
    ),
)
