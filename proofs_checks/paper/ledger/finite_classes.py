"""What is true of OLE over any finite class, with contexts and exact sampling."""

from proofs_checks.authoring import Trial, claim
from proofs_checks.evidence import simulations
from proofs_checks.kernel.claims import CoqProof

SETTING = (
    "Nature draws each round's context by any rule from the past, and the context fixes the "
    "opponent. A class of M functions gives each arm a logit in [−1, 1] against that opponent, "
    "and holds the truth. "
)
OBJECTIVE = (
    "The objective is reward − KL(π ‖ π₀)/η, for a reference policy π₀ that plays every arm. "
)
SAMPLING = (
    "Exact sampling stands in for Langevin steps: the particles are drawn afresh in every round, "
    "and nothing here shows that Langevin steps come close to that. The index is taken of the "
    "logits, which are rewards less the opponent's. "
)
AFFINITY = (
    "Let z be the true logit of a comparison, and y that of another member. The root of their "
    "likelihood ratio has a mean below 1, by a squared Hellinger distance.",
    "E √(likelihood of y / likelihood of z) ≤ 1 − (y − z)²/52",
    "affinity",
)
INDEX_ERROR = (
    "The index errs by little more than the particles do. Here xᵢ is the logit of particle i.",
    "(index − z)² ≤ (1 + 2κ²)·mean (xᵢ − z)²",
    "index_error",
)
SHORTFALL = (
    "Let a policy π be the softmax of a score that exceeds the logit by f. Its shortfall is what "
    "it loses to the best policy.",
    "shortfall = E_π f + ln E_π exp(−η·f)/η",
    "shortfall_of_softmax",
)


@claim(
    "theorem-5.1/penalised",
    "With a KL penalty, OLE has regret of order ln M on any class of M functions",
    place="Section 5, Theorem 5.1, repaired with a KL penalty",
    says=f"{SETTING}{OBJECTIVE}In each round, draw N ≥ 2 particles from the uniform prior times "
    "the root of the likelihood. Clip the index of eq. 4.1 to [−1, 1], and play π ∝ "
    "π₀·exp(η·index). For every κ and T, expected regret under that objective is at most "
    "26·η·exp(4η)·(1 + 2κ²)·ln M.",
    idea="Under the penalty a round costs the square of the index's error, not the error itself. "
    "And the squared errors of a posterior sum to ln M, however long the run. For a class of Tᵈ "
    "functions and a fixed κ, that is the paper's d·log T.",
    reading=f"This changes the paper's objective. {SAMPLING}The reference policy does the "
    "exploring, so optimism only costs, and the constant is exponential in η. The argument for "
    "the posterior is the usual one for tempered likelihoods, by Hellinger distances.",
    constant="26·η·exp(4η)·(1 + 2κ²)·ln M",
    pages=["contexts-theorems"],
    trials=[Trial("simulation", simulations.finite_penalised)],
)
def penalised() -> CoqProof:
    return CoqProof(
        [
            SHORTFALL,
            (
                "Expand the exponential, and the terms of first order cancel. Every such policy "
                "is within the factor exp(2η) of π₀.",
                "shortfall ≤ (η/2)·exp(2η)·E_π₀ f²",
                "shortfall_under_reference",
            ),
            INDEX_ERROR,
            (
                "Clipping only helps, and each particle has the law μ of the posterior. So on "
                "average over the draws, with y the logit of a member:",
                "E f² ≤ (1 + 2κ²)·E_μ (y − z)²",
                "index_errs_like_a_draw",
            ),
            (
                "The agent asks about each arm nearly as often as π₀ would, on average over the "
                "draws.",
                "π₀ ≤ exp(2η)·E π",
                "reference_explores",
            ),
            AFFINITY,
            (
                "Let W be the sum of those roots over the class. It starts at M, and the truth "
                "keeps it at 1 or more. Each round lowers ln W, in expectation, by the "
                "posterior's squared error over 52.",
                "E Σₜ E_μ (y − z)² ≤ 52·ln M",
                "errors_are_summable",
            ),
            (
                "Multiply the four factors.",
                "E Regret ≤ (η/2)·exp(4η)·(1 + 2κ²)·52·ln M",
                "finite_class_bound",
            ),
        ]
    )


@claim(
    "theorem-5.1/softmax-is-best",
    "With a KL penalty, the best policy is a softmax of the rewards",
    place="Section 5, for the repairs of Theorem 5.1 with a KL penalty",
    says=f"{OBJECTIVE}No policy has a larger value than π ∝ π₀·exp(η·reward). So a round's "
    "shortfall from that policy is never negative.",
    idea="The shortfall of π is its KL divergence from the softmax, over η. This is Gibbs' "
    "variational principle.",
    pages=["contexts-theorems"],
)
def softmax_is_best() -> CoqProof:
    return CoqProof(
        [
            (
                "Write π* for the softmax, and use x·ln(x/y) ≥ x − y for each arm.",
                "shortfall = Σ π·ln(π/π*)/η ≥ Σ (π − π*)/η = 0",
                "softmax_is_best",
            )
        ]
    )


@claim(
    "theorem-5.1/penalised-lower-bound",
    "With a KL penalty, every learner has regret of order ln T on some instance",
    place="Section 5, beside the repair of Theorem 5.1 with a KL penalty",
    says="Take two arms with the rewards ½ ± θ/2, and the objective reward − KL(π ‖ uniform)/η. "
    "Let a = min(1, 1/η). For every learner that picks a pair a round, and every T, one of the 2T "
    "values θ = a·k/(2T), for k from 0 to 2T − 1, gives it expected regret of at least η·a²·ln(T "
    "+ 1)/6656.",
    idea="After t rounds no learner knows θ to better than 1/√t, and a round costs the square of "
    "that error. The class has 2T members, so the order ln M of theorem-5.1/penalised cannot be "
    "improved.",
    reading="A learner's policy is the law of its first arm, given the comparisons so far. An "
    "agent with hidden random particles does no better, since the shortfall is convex in the "
    "policy. The method is Le Cam's, with another pair of worlds for each round.",
    constant="η·a²·ln(T + 1)/6656",
    pages=["contexts-theorems"],
)
def penalised_floor() -> CoqProof:
    return CoqProof(
        [
            (
                "The best policy plays the first arm with probability σ(ηθ). By Pinsker's "
                "inequality, one that plays it with probability p loses this much.",
                "shortfall ≥ (2/η)·(p − σ(ηθ))²",
                "shortfall_from_below",
            ),
            (
                "Take two worlds θ and θ + Δ, with t·Δ² ≤ 4. After t rounds, no statistic Z in "
                "[0, 1] tells them far apart.",
                "|E Z − E′ Z| ≤ ½",
                "close_worlds",
            ),
            (
                "So p is often nearer to the wrong world's best policy. Let r be the expected "
                "shortfall of the next round.",
                "r(θ) + r(θ + Δ) ≥ η·Δ²/104",
                "two_point_risk",
            ),
            (
                "Pair each point in the lower half of the grid with the one that is Δ ≥ a/(4√(t + "
                "1)) further on.",
                "mean of r over the grid ≥ η·a²/(6656·(t + 1))",
                "risk_on_grid",
            ),
            (
                "Sum over the rounds. Some point of the grid is no better than the mean.",
                "Regret ≥ η·a²·ln(T + 1)/6656",
                "logarithm_is_needed",
            ),
        ]
    )


@claim(
    "theorem-5.1/eluder",
    "OLE has Bayesian regret of order √(d·T) on any finite class of eluder dimension d",
    place="Section 5, Theorem 5.1, repaired for a class with an eluder dimension",
    says=f"{SETTING}The truth is drawn uniformly from the class, whose eluder dimension at the "
    "scale 1/√T is at most d ≥ 1, for T ≥ 2. In each round, draw N particles, with 2 ≤ N ≤ κ² + "
    "1 and κ ≥ 0, each within εₜ of the posterior in total variation. Play the largest index of "
    "eq. 4.1. With k = √(1 + 2κ²) and β = 52·ln(MT), expected regret is at most k·(4d + 2√(2dβT) "
    "+ 2N) + (2 + 2kN)·Σεₜ.",
    idea="Given the past, the truth is one more draw from the posterior, so the largest index is "
    "optimistic on average. The index exceeds the truth by a multiple of the width of a "
    "confidence set, and the eluder dimension bounds the sum of the widths. The paper's κ, of "
    "order √ln T, allows of order ln T particles.",
    reading=f"{SAMPLING}The sum of the εₜ is the honest form of the paper's approximation terms. "
    "The eluder dimension is that of Russo and Van Roy (2013), for the logits. The argument is "
    "theirs for posterior sampling.",
    constant="k·(4d + 2√(2dβT) + 2N)",
    pages=["contexts-theorems"],
)
def by_eluder_dimension() -> CoqProof:
    return CoqProof(
        [
            (
                "By Bayes' rule, the truth's best logit has the same mean as that of a draw from "
                "the posterior.",
                "E max z = E max (logits of a draw)",
                "truth_is_a_draw",
            ),
            (
                "With N ≤ κ² + 1, no particle lies more than κ deviations above the mean.",
                "xᵢ ≤ index, for every arm and particle",
                "index_covers",
            ),
            AFFINITY,
            (
                "Call a member far if its squared errors on the comparisons so far sum to more "
                "than β. By the last step and Markov's inequality, the posterior gives the far "
                "members little.",
                "E Pr(a draw is far) ≤ M·exp(−β/52) = 1/T",
                "far_is_unlikely",
            ),
            INDEX_ERROR,
            (
                "Let the width w of an arm be the largest error there of a member that is not far.",
                "index − z ≤ k·(w + 2·(number of far particles))",
                "index_within_width",
            ),
            (
                "Sort the rounds with w > ε into more than β/ε² lists. Each such round is "
                "independent of one list, and no list grows longer than d.",
                "number of rounds with w > ε ≤ d·(β/ε² + 1)",
                "few_are_wide",
            ),
            (
                "Count the widths above ε, 2ε, 4ε and so on, from ε = √(2dβ/T).",
                "Σ w ≤ 4d + 2√(2dβT)",
                "widths_sum",
            ),
            (
                "Regret is at most the sum of index − z over the arms played. Inexact particles "
                "add 2εₜ to the first step, and εₜ to each chance of being far.",
                "E Regret ≤ k·(Σ w + 2N) + (2 + 2kN)·Σεₜ",
                "bayesian_bound",
            ),
        ]
    )
