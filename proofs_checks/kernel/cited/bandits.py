"""Cited theorems on bandits, eluder dimension and Markov decision processes."""

from sympy import E as euler
from sympy import log, sqrt

from proofs_checks.kernel.cited.symbols import (
    E,
    H,
    K,
    T,
    a,
    beta,
    d,
    d_eluder,
    epsilon,
    eta,
    gap,
    omega,
    p,
    q,
    t,
)  # fmt: skip
from proofs_checks.kernel.piecewise import exceeds
from proofs_checks.kernel.statements import Statement, Theorem, eq, ge, gt, le, lt, notion
from proofs_checks.kernel.terms import family, index, positive, real, total
from theory.functions import kl, sigmoid

BOOK = "Lattimore and Szepesvári, Bandit Algorithms (2020)"
RUSSO = (
    "Russo and Van Roy, Eluder dimension and the sample complexity of optimistic exploration (2013)"
)
SECTION_16 = (
    "the proof of the per-arm bound in section 16.1 of Lattimore and Szepesvári, in an online "
    "copy of a draft"
)
PUTERMAN = "Puterman, Markov Decision Processes (1994)"

good_everywhere = notion(
    "a learner is uniformly good on every Bernoulli bandit; here arm a has mean <1>, the best arm "
    "has mean <2>, and <0> is the liminf of its expected pulls of arm a over ln T"
)
pull_rate, arm_mean, best_mean = family("nu")(a), family("p")(a), real("p_best", "p^*")
_worse = [gt(arm_mean, 0), lt(arm_mean, best_mean), lt(best_mean, 1)]
_pulled_enough = [ge(pull_rate * kl(arm_mean, best_mean), 1)]
lai_robbins = Theorem(
    "The Lai–Robbins bound",
    f"Lai and Robbins (1985); {BOOK}, chapter 16",
    Statement([good_everywhere(pull_rate, arm_mean, best_mean), *_worse], _pulled_enough),
    compared=SECTION_16,
)

good_up_to = notion(
    "a learner stays uniformly good when any one arm a has its mean raised from <1> to anything "
    "up to <3>; here the best arm has mean <2>, and <0> is the liminf of its expected pulls of "
    "arm a over ln T"
)
restricted_lai_robbins = Theorem(
    "The Lai–Robbins bound within a class of instances",
    f"Burnetas and Katehakis (1996); {BOOK}, chapter 16",
    Statement(
        [good_up_to(pull_rate, arm_mean, best_mean, q), *_worse, lt(best_mean, q)], _pulled_enough
    ),
    compared=SECTION_16,
)

regret_rate = notion(
    "<0> is the liminf of expected regret over ln T, for arms with gaps <2> and rates <1>, and "
    "perhaps further arms"
)
rate, arm_gap = (
    real("rate", r"\liminf\frac{\mathbb{E}\,\mathrm{Regret}(T)}{\ln T}"),
    family("Delta")(a),
)
fatou = Theorem(
    "The liminf of a sum is at least the sum of the liminfs",
    "Fatou's lemma for finite sums; Rudin, Principles of Mathematical Analysis, chapter 3",
    Statement(
        [regret_rate(rate, pull_rate, arm_gap), ge(arm_gap, 0)],
        [ge(rate, total(arm_gap * pull_rate, a))],
    ),
)

one_arm_moved = notion(
    "in <4> rounds a learner pulls an arm with mean <1> an expected <0> times; when that mean "
    "alone is moved to <2>, the arm's expected share of the pulls is <3>"
)
pulls, share = positive("n"), positive("s")
change_of_measure = Theorem(
    "The change-of-measure inequality for bandits",
    "Garivier, Ménard and Stoltz, Explore first, exploit next (2019)",
    Statement(
        [
            one_arm_moved(pulls, p, q, share, T),
            gt(p, 0),
            lt(p, 1),
            gt(q, 0),
            lt(q, 1),
            lt(pulls, T),
            lt(share, 1),
        ],
        [ge(pulls * kl(p, q), kl(pulls / T, share))],
    ),
)

two_worlds = notion(
    "a learner sees one BTL comparison a round between two arms whose rewards differ by <2>; in "
    "<3> rounds it plays the worse arm <0> times if the first arm is the better, and <1> times if "
    "the second is"
)
wrong_plus, wrong_minus = family("Nplus", "N_+")(omega), family("Nminus", "N_-")(omega)
distinguishability = sqrt(T * kl(sigmoid(gap), sigmoid(-gap)) / 2)
le_cam = Theorem(
    "A learner acts much alike in two close BTL worlds",
    "Le Cam's two-point method, worked out for this pair: the divergence decomposition, then "
    f"Pinsker's inequality for an event and for a share of the plays ({BOOK}, chapters 14 and 15)",
    Statement(
        [two_worlds(wrong_plus, wrong_minus, gap, T)],
        [
            ge(kl(sigmoid(gap), sigmoid(-gap)), 0),
            le(E(exceeds(T / 2, wrong_plus)) - E(exceeds(wrong_minus, T / 2)), distinguishability),
            le(1 - E(wrong_plus) / T - E(wrong_minus) / T, distinguishability),
        ],
    ),
    assumed=True,
)

exp3_run = notion(
    "Exp3, with importance-weighted losses and learning rate <3>, plays arm a in round t with "
    "probability <0>; arm a's loss is a Bernoulli draw with mean <1>, and some arm has mean <2>"
)
chance, mean_loss = family("P")(t, a, omega), family("ell", r"\ell")(a)
least_loss = real("ell_best", r"\ell^*")
estimate = family("ellhat", r"\hat\ell")(t, a, omega)
best_estimate = family("ellhat_best", r"\hat\ell^{\,*}")(t, omega)
hedge = Theorem(
    "The steps of the analysis of Exp3",
    "The exponential-weights inequality for the estimated losses, and the first two moments of "
    f"those estimates, gathered from a proof in {BOOK}, chapter 11",
    Statement(
        [exp3_run(chance, mean_loss, least_loss, eta)],
        [
            le(
                total(total(chance * estimate, a) - best_estimate, t),
                log(K) / eta + eta / 2 * total(total(chance * estimate**2, a), t),
            ),
            eq(E(chance * estimate), mean_loss * E(chance)),
            eq(E(best_estimate), least_loss),
            le(E(chance * estimate**2), 1),
            ge(E(chance), 0),
            eq(total(E(chance), a), 1),
        ],
        introduces=[estimate, best_estimate],
    ),
    assumed=True,
)

confidence_widths = notion(
    "<0> is the width, at the action of round t, of a confidence set of squared radius at most <1> "
    "in the empirical norm, in a class whose eluder dimension at scale 1/T is <2>"
)
width = family("w")(t)
large_widths = Theorem(
    "Few widths are large",
    f"{RUSSO}, Proposition 3",
    Statement(
        [confidence_widths(width, beta, d_eluder), ge(epsilon, 1 / T)],
        [le(total(exceeds(width, epsilon), t), (4 * beta / epsilon**2 + 1) * d_eluder)],
    ),
    compared="a secondary copy, the paper's own quotation in App. D.3, which has the dimension at "
    "scale ε; that is at most the one at 1/T",
)

linear_class = notion(
    "<0> is the eluder dimension (Russo and Van Roy's) at scale <1> of a class that is linear in "
    "<2> weights of norm at most <3>, with features of norm at most 1"
)
radius = positive("S")
linear_eluder = Theorem(
    "The eluder dimension of a linear class",
    f"{RUSSO}, on linear spaces",
    Statement(
        [linear_class(d_eluder, epsilon, d, radius)],
        [le(d_eluder, 3 * d * euler / (euler - 1) * log(3 + 12 * radius**2 / epsilon**2) + 1)],
    ),
)

stage = index("h", H)
hybrid_policy = notion(
    "<0> is the value of following a policy before step h and an optimal one from then on; along "
    "that policy's own trajectory, <1> is the reward of step h, <2> the optimal value of its "
    "state, and <3> the optimal action value of its state and action; all this also at step "
    "H + 1, where the optimal value is 0"
)
hybrid, reward = family("V"), family("r")
optimal_value, optimal_action_value = family("Vstar", "V^*"), family("Qstar", "Q^*")
hybrid_setting = hybrid_policy(
    hybrid(stage),
    reward(stage, omega),
    optimal_value(stage, omega),
    optimal_action_value(stage, omega),
)
earned = family("G")
bellman = Theorem(
    "The value of a hybrid policy, split at step h",
    f"The Markov property and Bellman's equation ({PUTERMAN}, chapter 4), applied to the paper's "
    "hybrids; this is most of eq. F.4. Here G is the expected reward before step h",
    Statement(
        [hybrid_setting],
        [
            *(eq(hybrid(s), earned(s) + E(optimal_value(s, omega))) for s in (stage, stage + 1)),
            eq(earned(stage + 1), earned(stage) + E(reward(stage, omega))),
            eq(
                E(optimal_action_value(stage, omega)),
                E(reward(stage, omega) + optimal_value(stage + 1, omega)),
            ),
        ],
        introduces=[earned(stage)],
    ),
    assumed=True,
)

occupancy = notion(
    "with discount <0>, the policies π and π′ have values <1> and <2> from the initial law; at a "
    "state drawn from the discounted occupancy of π, the action values of π′ are <3> for its own "
    "action and <4> for that of π"
)
gamma, value, other_value = (
    positive("gamma"),
    real("V", r"V^{\pi}(\rho)"),
    real("V2", r"V^{\pi'}(\rho)"),
)
own_action = family("Q_own", r"Q^{\pi'}(s,\pi'(s))")(omega)
taken_action = family("Q_taken", r"Q^{\pi'}(s,\pi(s))")(omega)
occupancy_setting = occupancy(gamma, value, other_value, own_action, taken_action)
paid, next_value = family("r")(omega), family("V_next", r"V^{\pi'}(s')")(omega)
flow = Theorem(
    "Two values, written over one discounted occupancy",
    f"Bellman's equation and the occupancy's flow equation ({PUTERMAN}, chapter 6), applied to two "
    "policies; this is most of eq. F.5. Here s′ is the state that follows s under π",
    Statement(
        [occupancy_setting, lt(gamma, 1)],
        [
            eq((1 - gamma) * value, E(paid)),
            eq(E(taken_action), E(paid + gamma * next_value)),
            eq(E(own_action), (1 - gamma) * other_value + gamma * E(next_value)),
        ],
        introduces=[paid, next_value],
    ),
    assumed=True,
)
