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
    "Let z be the true logit of a comparison, and y that of another member of the class. Over the "
    "outcome, the root of their likelihood ratio has the mean √(σ(y)·σ(z)) + √(σ(−y)·σ(−z)). That "
    "is at most 1 − (σ(y) − σ(z))²/2, and the slope of σ is at least 0.1965.",
    "E √(likelihood of y / likelihood of z) ≤ 1 − (y − z)²/52",
    "affinity",
)
INDEX_ERROR = (
    "Let xᵢ be the logit that particle i gives an arm, and z the true one. The particles' mean "
    "squared error is at least the squared error of their mean, plus half their squared standard "
    "deviation. So by the Cauchy–Schwarz inequality:",
    "(index − z)² ≤ (1 + 2κ²)·mean (xᵢ − z)²",
    "index_error",
)
SHORTFALL = (
    "The agent's policy π is the softmax of a score, the clipped index. Let f be an arm's score "
    "less its logit, and E_π the mean over an arm that is drawn from π. The best policy is the "
    "softmax of the logits. Put both into the objective, and subtract.",
    "shortfall = E_π f + (1/η)·ln E_π exp(−η·f)",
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
    "the posterior is the usual one for a root of the likelihood, by Hellinger distances.",
    constant="26·η·exp(4η)·(1 + 2κ²)·ln M",
    pages=["contexts-theorems"],
    trials=[Trial("simulation", simulations.finite_penalised)],
)
def penalised() -> CoqProof:
    return CoqProof(
        [
            SHORTFALL,
            (
                "Expand the exponential, and the terms of first order cancel. Scores lie in [−1, "
                "1], so each of their softmaxes is within the factor exp(2η) of π₀.",
                "shortfall ≤ (η/2)·exp(2η)·E_π₀ f²",
                "shortfall_under_reference",
            ),
            INDEX_ERROR,
            (
                "Let μ be the law from which the particles are drawn, and y the logit that a "
                "member of the class gives the arm. Clipping only brings the index nearer to z. "
                "So on average over the particles' draws:",
                "E f² ≤ (1 + 2κ²)·E_μ (y − z)²",
                "index_errs_like_a_draw",
            ),
            (
                "As in step 2, the agent plays each arm nearly as often as π₀ would, on average "
                "over those draws.",
                "π₀ ≤ exp(2η)·E π",
                "reference_explores",
            ),
            AFFINITY,
            (
                "Let W be the sum, over the class, of the root of the likelihood ratio of all "
                "comparisons so far, so that μ gives each member its share of W. It starts at M, "
                "and the truth keeps it at 1 or more. By step 6 and ln u ≤ u − 1, a round lowers "
                "ln W, in expectation, by at least E_μ (y − z)²/52 for the arm played. Sum over "
                "the rounds t.",
                "E Σₜ E_μ (y − z)² ≤ 52·ln M",
                "errors_are_summable",
            ),
            (
                "Regret is the sum of the shortfalls. Apply steps 2, 4, 5 and 7 in turn.",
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
    "policy. The method is Le Cam's, of two worlds that are hard to tell apart, with another pair "
    "of worlds for each round.",
    constant="η·a²·ln(T + 1)/6656",
    pages=["contexts-theorems"],
)
def penalised_floor() -> CoqProof:
    return CoqProof(
        [
            (
                "The best policy plays the first arm with probability σ(ηθ). A policy's shortfall "
                "is its KL divergence from that one, over η. So by Pinsker's inequality, if it "
                "plays the first arm with probability p:",
                "shortfall ≥ (2/η)·(p − σ(ηθ))²",
                "shortfall_from_below",
            ),
            (
                "A world is one value of θ. Take the worlds θ and θ + Δ, with the expectations E "
                "and E′, after t rounds, where t·Δ² ≤ 4. Each comparison adds at most Δ²/8 to the "
                "KL divergence between their histories. So by Pinsker's inequality, for any "
                "function Z of the history with values in [0, 1]:",
                "|E Z − E′ Z| ≤ ½",
                "close_worlds",
            ),
            (
                "Since ηθ ≤ 1 in both worlds, their best probabilities are at least 0.1965·η·Δ "
                "apart. Let Z be 1 if p lies above the midpoint, and else 0. By step 2, the two "
                "worlds' chances that p lies on the wrong side sum to ½ or more, and by step 1 "
                "that side costs at least η·Δ²/52. So if r is the expected shortfall of the next "
                "round:",
                "r(θ) + r(θ + Δ) ≥ η·Δ²/104",
                "two_point_risk",
            ),
            (
                "The grid is the 2T values of θ. Pair each point of its lower half with the one "
                "that is Δ further on, where Δ ≥ a/(4√(t + 1)) and t·Δ² ≤ 4. Sum step 3 over "
                "these T pairs; no point is in more than two.",
                "mean of r over the grid ≥ η·a²/(6656·(t + 1))",
                "risk_on_grid",
            ),
            (
                "Sum over the rounds, with Σ 1/(t + 1) ≥ ln(T + 1). At some point of the grid, "
                "regret is at least its mean over the grid.",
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
    "optimistic on average. The index exceeds the truth by a multiple of the largest error that "
    "the data still allow, called the width, and the eluder dimension bounds the sum of the "
    "widths. The paper's κ, of order √ln T, allows of order ln T particles.",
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
                "Let z be an arm's true logit. Given the past, the truth has the law of the "
                "posterior. So its best logit has the same mean as that of a particle that is "
                "drawn exactly.",
                "E max z = E max (logits of a draw)",
                "truth_is_a_draw",
            ),
            (
                "None of N numbers lies more than √(N − 1) ≤ κ standard deviations above their "
                "mean. So the largest index is at least each particle's best logit. With xᵢ the "
                "logit that particle i gives an arm:",
                "xᵢ ≤ index, for every arm and particle",
                "index_covers",
            ),
            AFFINITY,
            (
                "Call a member far if its squared errors (y − z)² on the comparisons so far sum "
                "to more than β. By step 3, the root of its likelihood ratio, times exp(that "
                "sum/52), is a supermartingale that starts at 1. Its weight in the posterior is "
                "at most that root. Sum over the M members.",
                "E Pr(a draw is far) ≤ M·exp(−β/52) = 1/T",
                "far_is_unlikely",
            ),
            INDEX_ERROR,
            (
                "Let the width w of an arm be the largest error there of a member that is not "
                "far. No error exceeds 2, so by step 5:",
                "index − z ≤ k·(w + 2·(number of far particles))",
                "index_within_width",
            ),
            (
                "Fix ε ≥ 1/√T, and keep ⌊β/ε²⌋ + 1 lists of comparisons. If the arm played has w "
                "> ε, some member errs there by more than ε, though its earlier squared errors "
                "sum to at most β. On one of the lists they sum to less than ε²: add the "
                "comparison to that list. By the definition of the eluder dimension, no list "
                "grows longer than d.",
                "number of rounds with w > ε ≤ d·(β/ε² + 1)",
                "few_are_wide",
            ),
            (
                "Apply step 7 to ε, 2ε, 4ε and so on, from ε = √(2dβ/T). The widths below ε sum "
                "to at most ε·T, and the rest to two geometric series.",
                "Σ w ≤ 4d + 2√(2dβT)",
                "widths_sum",
            ),
            (
                "By steps 1 and 2, expected regret is at most the expected sum of index − z over "
                "the arms played. Bound that by steps 6, 4 and 8. Inexact particles add 2εₜ to "
                "step 1, and εₜ to each chance of being far.",
                "E Regret ≤ k·(Σ w + 2N) + (2 + 2kN)·Σεₜ",
                "bayesian_bound",
            ),
        ]
    )
