"""Cited theorems of probability and analysis."""

from sympy import exp, log, pi, sqrt

from proofs_checks.kernel.cited import gaussian_tail
from proofs_checks.kernel.cited.symbols import E, N, T, beta, eta, i, j, n, omega, p, t, theta, x, y
from proofs_checks.kernel.piecewise import exceeds, larger, magnitude, reaches
from proofs_checks.kernel.statements import Statement, Theorem, between, eq, ge, gt, le, notion
from proofs_checks.kernel.terms import family, positive, real, total
from theory.concentration import freedman_exponent

BLM = "Boucheron, Lugosi and Massart, Concentration Inequalities (2013)"
DURRETT = "Durrett, Probability: Theory and Examples"
HOEFFDING_COPY = (
    "a secondary copy, Mathlib's hasSubgaussianMGF_of_mem_Icc and "
    "measure_sum_range_ge_le_of_iIndepFun, which together give each tail"
)

running_means = notion("<0> is the mean of n independent Bernoulli draws with mean <1>")
sample_mean, margin = family("phat", r"\hat p")(n, omega), family("u")(n)
_tail = exp(-2 * n * larger(margin, 0) ** 2)
hoeffding = Theorem(
    "Hoeffding's inequality for Bernoulli means",
    f"Hoeffding (1963); {BLM}, chapter 2",
    Statement(
        [running_means(sample_mean, p)],
        [
            le(E(reaches(sample_mean - p, margin)), _tail),
            le(E(reaches(p - sample_mean, margin)), _tail),
        ],
    ),
    compared=HOEFFDING_COPY,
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

standard_gaussians = notion(
    "<0> and <1> are the mean and the mean square of <2> independent standard Gaussians"
)
gaussian_mean, gaussian_square = family("xibar", r"\bar\xi"), family("xisq", r"\overline{\xi^2}")
gaussian_moments = Theorem(
    "The moment generating functions of a Gaussian and of its square",
    f"{BLM}, chapter 2",
    Statement(
        [standard_gaussians(gaussian_mean(omega), gaussian_square(omega), N), gt(1, 2 * x)],
        [
            eq(E(exp(N * x * (gaussian_mean(omega) - y))), exp(N * (x**2 / 2 - x * y))),
            eq(
                E(exp(N * x * (gaussian_square(omega) - y))), exp(N * (-log(1 - 2 * x) / 2 - x * y))
            ),
        ],
    ),
    compared="our own integrals in Coq, gaussians_have_these_moments, which have y = 0",
)

martingale_differences = notion("<0> is a martingale difference sequence in t")
xi, xi_vector = family("xi")(t, omega), family("zeta")(t, j, omega)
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

langevin_ensemble = notion(
    "<0> is the mean of some particles in [−1, 1], or half the difference of two, where each "
    "takes one projected Langevin step a round, of size <1>, with drift at most <2> and "
    "temperature <3>; in round 1 it is at least <4> with probability at least <5>"
)
centre, drift = family("thetabar", r"\bar\theta")(t, omega), positive("G")
start, travel = family("start", r"\theta^{\mathrm{start}}")(omega), family("M")(omega)
displacement = Theorem(
    "OLE's particles travel no further than their drift and noise",
    "Let M add up the lengths of the steps, averaged over the particles. Projection on a convex "
    "set is nonexpansive (Bauschke and Combettes, Convex Analysis and Monotone Operator Theory, "
    "chapter 4), and a standard Gaussian has E|ξ| ≤ 1",
    Statement(
        [langevin_ensemble(centre, eta, drift, beta, level, p)],
        [
            ge(centre, -1),
            ge(centre, start - travel),
            ge(travel, 0),
            le(E(travel), T * (eta * drift + sqrt(2 * eta * beta))),
            ge(E(reaches(start, level)), p),
        ],
        introduces=[start, travel],
    ),
    assumed=True,
)

concave_values = notion(
    "for a twice differentiable f with f″ ≤ −<5> on an interval that holds <0> and <1>: <2> is f "
    "at the first, and <3> and <4> are f and f′ at the second"
)
point, value = family("X")(theta), family("fX", "f(X)")(theta)
f0, f1, curvature = real("fm", "f(m)"), real("dfm", "f'(m)"), positive("lambda")
lagrange = Theorem(
    "Taylor's theorem with the Lagrange remainder",
    "Rudin, Principles of Mathematical Analysis, chapter 5",
    Statement(
        [concave_values(point, x, value, f0, f1, curvature)],
        [le(value, f0 + f1 * (point - x) - curvature * (point - x) ** 2 / 2)],
    ),
    compared="a secondary copy, Mathlib's taylor_mean_remainder_lagrange at n = 1",
)

g, offset = gaussian_tail.g, gaussian_tail.offset
gaussian_tail_sum = gaussian_tail.tail_sum

basel = Theorem(
    "The Basel sum",
    "Euler (1735)",
    Statement([], [le(total(1 / t**2, t), pi**2 / 6)]),
    compared="a secondary copy, Mathlib's hasSum_zeta_two",
)
