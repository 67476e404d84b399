"""Cited theorems of information theory and PAC-Bayes learning."""

from sympy import Expr, exp, log, pi, sqrt

from proofs_checks.kernel.cited.symbols import (
    E,
    T,
    Z,
    beta,
    delta,
    h,
    i,
    information,
    j,
    m,
    omega,
    posterior_mean,
    sigma0,
    t,
    theta,
)  # fmt: skip
from proofs_checks.kernel.piecewise import exceeds, magnitude
from proofs_checks.kernel.statements import Statement, Theorem, eq, ge, gt, le, lt, notion
from proofs_checks.kernel.terms import define, family, mean, outcome, positive, real, total
from theory.pac_bayes import maurer_budget

COVER_THOMAS = "Cover and Thomas, Elements of Information Theory"

kernel_images = notion(
    "<1> is the KL divergence between two laws, and <0> that between their images under one "
    "Markov kernel"
)
D, D_plain = real("D", r"D_{\mathrm{KLS}}"), real("KL", r"D_{\mathrm{KL}}")
data_processing = Theorem(
    "The data-processing inequality",
    f"{COVER_THOMAS}, chapters 2 and 4",
    Statement([kernel_images(D, D_plain)], [le(D, D_plain)]),
)

posterior_risks = notion(
    "<0> and <1> are the risk and the empirical risk, for a loss in [0, 1], of a posterior chosen "
    "from <3> i.i.d. examples, and <2> is its KL divergence from a prior fixed beforehand"
)
risk, empirical = family("R")(omega), family("Rhat", r"\hat R")(omega)
complexity = family("KL", r"D_{\mathrm{KL}}")(omega)
gibbs_inequality = Theorem(
    "A KL divergence is not negative",
    f"{COVER_THOMAS}, chapter 2",
    Statement([posterior_risks(risk, empirical, complexity, m)], [ge(complexity, 0)]),
)

MAURER = (
    "Maurer, A note on the PAC Bayesian theorem (2004), for m ≥ 8, and Germain et al., Risk "
    "bounds for the majority vote (2015), for all m"
)
mcallester = Theorem(
    "McAllester's PAC-Bayes bound",
    MAURER,
    Statement(
        [posterior_risks(risk, empirical, complexity, m), lt(delta, 1), ge(complexity, 0)],
        [le(E(exceeds(risk, empirical + sqrt(maurer_budget(complexity, m, delta) / 2))), delta)],
    ),
)


smoothing = notion(
    "for each sample, <0> and <1> are the means of one <2>-Lipschitz function under a law, and "
    "under that law plus <3> times a standard Gaussian vector Z, whose mean norm is <4>"
)
before, after = family("f")(omega), family("f_h")(omega)
lipschitz, mean_norm = positive("L"), positive("EZ", r"\mathbb{E}\|Z\|")
lipschitz_smoothing = Theorem(
    "A Lipschitz mean moves no further than the mean displacement",
    "The easy half of Kantorovich–Rubinstein duality; Villani, Optimal Transport (2008)",
    Statement(
        [smoothing(before, after, lipschitz, h, mean_norm)],
        [le(magnitude(before - after), lipschitz * h * mean_norm)],
    ),
)

smoothed_divergence = notion(
    "<0> is the KL divergence of the particles <1> from the Gaussian prior with mean <2> and "
    "standard deviation <3>, both smoothed with Gaussian noise of standard deviation <4>"
)
particle, prior_mean = family("theta")(i, j), family("theta0", r"\theta^{0}")(j)


place = outcome("x")
density, position = family("f")(i, place), family("X")(j, place)
mixture = define("fbar", mean(density, i), r"\bar f")


def log_gaussian(centre: Expr, variance: Expr) -> Expr:
    """The logarithm of a Gaussian density, in one coordinate."""
    return -((position - centre) ** 2) / (2 * variance) - (log(2 * pi) + log(variance)) / 2


log_ratio = log_gaussian(particle, h**2) - log_gaussian(prior_mean, sigma0**2 + h**2)
gaussian_densities = Theorem(
    "The density, mean and variance of a Gaussian vector",
    f"{COVER_THOMAS}, chapter 8, with the definition of the divergence. Here X is drawn from the "
    "smoothed prior, and fᵢ is the density of the smoothed particle i against it. Its offset "
    "from the particle has mean 0 in any fixed direction, and variance h² in each coordinate",
    Statement(
        [smoothed_divergence(D, particle, prior_mean, sigma0, h)],
        [
            gt(density, 0),
            eq(log(density), total(log_ratio, j)),
            eq(mean(density, place), 1),
            eq(mean(density * total((position - particle) * (particle - prior_mean), j), place), 0),
            eq(mean(density * total((position - particle) ** 2, j), place), total(h**2, j)),
            eq(D, mean(mixture * log(mixture), place)),
        ],
        introduces=[density, position, place],
    ),
)


history_information = notion(
    "<0> is the mutual information between θ* and the whole history of T rounds, and <1> is the "
    "logit of the comparison of round t, with θ drawn from the posterior of that round; contexts "
    "and pairs are independent of θ* given the past"
)
I_total, round_logit = real("I_total", r"I_{1:T}"), Z(t, omega, theta)
chain_rule = Theorem(
    "The chain rule for mutual information",
    f"{COVER_THOMAS}, chapter 2",
    Statement(
        [history_information(I_total, round_logit)],
        [eq(I_total, total(E(information(round_logit, "_t")), t))],
    ),
)

log_cover = real("lnN", r"\ln\mathcal{N}")

time, log_sobolev = positive("tau"), positive("alpha")
BGL = "Bakry, Gentil and Ledoux, Analysis and Geometry of Markov Diffusion Operators (2014)"

reflected_diffusion = notion(
    "θ is drawn from the prior; <0> is the density against it, at time <2>, of the Langevin "
    "diffusion with temperature <3> that starts from the prior and is reflected at the boundary; "
    "<1> is that of its stationary law, from which every law's KL divergence is at most its "
    "relative Fisher information over twice <4>"
)
evolved, stationary = family("f")(theta), family("g")(theta)
log_sobolev_decay = Theorem(
    "Entropy decay under a log-Sobolev inequality",
    f"{BGL}, chapter 5",
    Statement(
        [
            reflected_diffusion(evolved, stationary, time, beta, log_sobolev),
            gt(evolved, 0),
            gt(stationary, 0),
        ],
        [
            le(
                posterior_mean(evolved * (log(evolved) - log(stationary))),
                exp(-2 * log_sobolev * beta * time) * posterior_mean(-log(stationary)),
            )
        ],
    ),
)


langevin_error = notion(
    "<0> is the mean of an <1>-Lipschitz function after <2> steps of projected stochastic "
    "gradient Langevin dynamics on a ball, less its mean under the Gibbs law; the gradients are "
    "Lipschitz, unbiased and sub-Gaussian, the step is suited to the number of steps, and <3> is "
    "a constant of the problem"
)
chain_error, mixing = real("e"), positive("c")
projected_langevin = Theorem(
    "Projected stochastic gradient Langevin dynamics approach the Gibbs law",
    "Lamperski, Projected stochastic gradient Langevin algorithms for constrained sampling and "
    "non-convex learning (2021), in the 1-Wasserstein distance",
    Statement(
        [langevin_error(chain_error, lipschitz, T, mixing), ge(T, 4)],
        [le(magnitude(chain_error), lipschitz * mixing * sqrt(log(T)) / sqrt(sqrt(T)))],
    ),
    compared="a secondary copy, the abstract of arXiv:2205.14192, which gives this rate",
)
