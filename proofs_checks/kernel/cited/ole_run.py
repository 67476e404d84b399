"""What the ensemble of `ole-proved` guarantees on every run.

The kernel has no induction over rounds, so it takes this on trust. Coq proves it from the agent.
"""

from sympy import Rational, sqrt

from proofs_checks.kernel.cited.symbols import K, N, T, n, omega, t
from proofs_checks.kernel.piecewise import exceeds, larger, reaches
from proofs_checks.kernel.statements import (
    Relation,
    Statement,
    Theorem,
    between,
    eq,
    ge,
    le,
    notion,
)
from proofs_checks.kernel.terms import count, define, family, index, positive, real, total
from theory.ole_invariants import LOGIT_SLOPE
from theory.upper_bounds import BALANCED, GAUSSIAN, OleConstants, ole_bonus, ole_least_bonus

worse = count("W")
a = index("a", worse)
gap, baseline_gap = family("Delta")(a), real("Delta_0")
pulls, baseline_pulls = family("n_a", "n")(a, omega), family("n_0", "n^{0}")(omega)
rate, best_rate = family("p")(a), real("p_best", "p^*")
observed = family("phat_a", r"\hat p")(a, n, omega)
best_observed = family("phat_best", r"\hat p^{\,*}")(n, omega)
optimism, bonus, least_bonus = positive("kappa"), positive("B"), positive("A")

noise = sqrt(8) / sqrt(n)
too_high = define("high", reaches(LOGIT_SLOPE * larger(observed - rate, 0), gap - bonus * noise))
too_low = define("low", reaches(LOGIT_SLOPE * (best_rate - best_observed), least_bonus * noise))
on_every_run = [
    *between(0, pulls, T),
    *between(0, baseline_pulls, T),
    le(baseline_pulls + total(pulls, a), T),
    le(exceeds(pulls, n), too_high + total(too_low, n)),
    le(exceeds(baseline_pulls, 0), total(too_low, n)),
    ge(observed - rate, -1),
]

regret = define("Regret", baseline_gap * baseline_pulls + total(gap * pulls, a), r"\mathrm{Regret}")

_arms = (
    "A worse rival's gap is <6> and its win rate <7>, and its first n pulls show <8>. A best arm's "
    "win rate is <9>, and its first n pulls show <10>"
)
_parts = [N, optimism, K, baseline_pulls, pulls, baseline_gap]
_parts += [gap, rate, observed, best_rate, best_observed]
plays = notion(
    "ole-proved, with <0> particles and the optimism <1>, plays T rounds on <2> arms with rewards "
    "in [0, 1]. It pulls the baseline <3> times at the gap <5>, if that is positive, and each "
    f"worse rival <4> times. {_arms}"
)(*_parts)


def bonuses(constants: OleConstants) -> list[Relation]:
    return [
        ge(N, 2),
        eq(bonus, ole_bonus(optimism, N, constants)),
        eq(least_bonus, ole_least_bonus(optimism, constants)),
    ]


ensemble_bounds = Theorem(
    "OLE pulls a worse arm again only after luck",
    "By induction over the rounds, the index of an arm with n pulls lies between A·√(8/n) and "
    "B·√(8/n) above its likeliest logit. The manual's page on OLE's theorem has the proof, and "
    "Coq checks it from the agent's definition",
    Statement([plays, *bonuses(BALANCED)], on_every_run),
    assumed=True,
)

k = index("k", K)
noise_mean = family("xibar", r"\bar\xi")(t, k, omega)
noise_square = family("xisq", r"\overline{\xi^2}")(t, k, omega)
whole_regret = family("R")(omega)
strays = [
    exceeds(noise_mean, Rational(1, 4)),
    exceeds(-Rational(1, 4), noise_mean),
    exceeds(noise_square, Rational(36, 25)),
    exceeds(Rational(2, 3), noise_square),
]
all_strays = define("X", total(total(sum(strays), k), t))
plays_with_any_noise = notion(
    "ole-proved, with <0> particles and the optimism <1>, plays T rounds on <2> arms with rewards "
    "in [0, 1], and has the regret <13>. Its noise for arm k in round t has the mean <11> and the "
    "mean square <12> over the particles. On runs where all those means are in [−1/4, 1/4] and all "
    "mean squares in [2/3, 36/25], it pulls the baseline <3> times at the gap <5>, if that is "
    f"positive, and each worse rival <4> times; on other runs these counts are 0. {_arms}"
)(*_parts, noise_mean, noise_square, whole_regret)

nearly_balanced_bounds = Theorem(
    "So does OLE with nearly balanced noise",
    "The same induction, which Coq checks for both. Where the noise strays, regret is at most T",
    Statement(
        [plays_with_any_noise, *bonuses(GAUSSIAN)],
        [*on_every_run, le(whole_regret, regret + T * reaches(all_strays, 1))],
    ),
    assumed=True,
)
