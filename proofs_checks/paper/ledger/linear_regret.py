"""What is true of OLE for linear rewards with contexts, with particles that take Langevin steps."""

from proofs_checks.authoring import Trial, claim
from proofs_checks.evidence import simulations
from proofs_checks.kernel.claims import CoqProof
from proofs_checks.paper.ledger.finite_classes import OBJECTIVE, SHORTFALL

SETTING = (
    "Nature draws each round's context by any rule from the past. An arm's features less its "
    "opponent's are x in ℝᵈ, and its logit x·θ* lies in [−1, 1], for an unknown θ*. Run "
    "ole-proved for T rounds, with N particles and a ridge λ ≥ 4‖x‖², and let R ≥ √λ·‖θ*‖. For 0 "
    "< δ < 1, put P = d·ln(1 + T/(4d)), β = √(P/4 + ln(1/δ)/2), E = (4/3)·(4β + R) + ¼, B = "
    "2.21·E and Q = 1.25·P, and take κ = 0.39·E·√((N − 1)/N). "
)
LIKELY = "with probability 1 − δ, and at most 2δT more in expectation."
READING = (
    "This is about ole-proved, whose settings differ from the printed algorithm's. In each round "
    "it takes k gradient steps, where 0.214ᵏ·(2 + 13√d) ≤ 1, and only the last has noise. The "
    "steps use all the data and are preconditioned, and the noise is balanced across the "
    "particles. The opponent is a baseline, or is chosen from the context and the past; only the "
    "first arm counts for regret, as in eq. 2.2. The bound on the outcomes' noise and the sum of "
    "the widths are those of Abbasi-Yadkori, Pál and Szepesvári (2011)."
)
CONFIDENCE = [
    (
        "Let V = λI + Σ xxᵀ over the comparisons so far, and from here on let ‖u‖ = √(u·Vu). The "
        "loss of a particle θ is λ·(θ·θ)/8 plus the BTL loss of those comparisons, with σ "
        "continued by its tangents outside [−1, 1]. A gradient step is D(θ) = θ − 4·V⁻¹∇loss. The "
        "slope of σ lies between 0.1965 and ¼, so the loss's second derivative lies between "
        "0.1965·V and V/4, and a step brings any two points together.",
        "‖D(θ) − D(θ′)‖ ≤ 0.214·‖θ − θ′‖",
        "descent_contracts",
    ),
    (
        "Let S = Σ (outcome − win rate)·x, where a win counts 1 and a loss 0, and let ‖S‖⁎ = "
        "√(S·V⁻¹S). At θ* the gradient is λθ*/4 − S, so a step moves θ* by at most 4‖S‖⁎ + R. "
        "With step 1:",
        "‖D(θ) − θ*‖ ≤ 0.214·‖θ − θ*‖ + 4‖S‖⁎ + R",
        "descent_nears_truth",
    ),
    (
        "In each round a particle takes k gradient steps, where 0.214ᵏ·(2 + 13√d) ≤ 1, and then "
        "noise of the norm √(8d) at most. Let c be a particle that never gets noise. A new "
        "comparison lengthens no vector by more than the factor 1.12. So by step 1 and induction, "
        "each particle y is near c before its noise.",
        "‖y − c‖ ≤ ¼",
        "drifted_stay_close",
    ),
    (
        "The width of an arm is w = √(x·V⁻¹x), and |x·u| ≤ w·‖u‖ for every u. Across the "
        "particles the noise has the mean 0 and the covariance 8·V⁻¹, so alone it would give the "
        "arm's logits the deviation √8·w. By step 3, the rest moves each logit by at most w/4. "
        "Over the particles' logits:",
        "|mean − x·c| ≤ w/4, |root mean squared deviation − √8·w| ≤ w/4",
        "spread_is_width",
    ),
    (
        "Each comparison multiplies det V by 1 + w², where w is its width at the time. The trace "
        "of V is at most λ·(d + T/4), and the determinant is at most (trace/d)ᵈ. Take logarithms.",
        "Σ ln(1 + w²) ≤ P",
        "gain_bounded",
    ),
    (
        "By Hoeffding's lemma, exp(u·S − Σ (u·x)²/8) is a supermartingale for each u. So is its "
        "mean over a Gaussian u, which is the left side below. It starts at 1, so with "
        "probability 1 − δ it stays below 1/δ in all rounds. Call such a run calm.",
        "exp(2‖S‖⁎² − ½·Σ ln(1 + w²)) < 1/δ",
        "rarely_alarmed",
    ),
    (
        "On a calm run, steps 5 and 6 give ‖S‖⁎ ≤ β. So by step 2 and induction, c stays within "
        "(4/3)·(4β + R) of the truth. That is the statement's number E, less ¼.",
        "‖c − θ*‖ ≤ E − ¼",
        "centre_tracks_truth",
    ),
    (
        "By steps 4 and 7, the particles' mean logit is within E·w of the arm's true logit z. By "
        "step 4 and the choice of κ, the index adds between E·w and 1.21·E·w to that mean.",
        "0 ≤ index − z ≤ B·w",
        "linear_index_between",
    ),
    (
        "Since λ ≥ 4·(x·x), no width exceeds ½, and so w² ≤ 1.25·ln(1 + w²). By step 5, over the "
        "arms played:",
        "Σ w² ≤ Q",
        "elliptical_potential",
    ),
]
GREEDY = (
    "The played arm's index is at least the best arm's, which by step 8 is at least the best "
    "logit. And it exceeds the played arm's own logit by at most B·w.",
    "a round's regret ≤ B·w",
    "gap_within_width",
)
ROOT = (
    "Sum over the T rounds, and apply the Cauchy–Schwarz inequality and step 9.",
    "Σ B·w ≤ B·√(TQ)",
    "widths_sum_to_root",
)
INVARIANTS = Trial("simulation", simulations.linear_invariants)
TRIALS = [INVARIANTS, Trial("simulation", simulations.linear_bounds)]


@claim(
    "theorem-5.1/linear",
    "For linear rewards, OLE has regret of order d·√T·ln T",
    place="Section 5, Theorem 5.1, repaired for linear rewards",
    says=f"{SETTING}Play the largest index of eq. 4.1. Then regret is at most B·√(TQ) {LIKELY}",
    idea="The gradient steps contract, so the particles forget all but their latest noise. That "
    "noise has the shape of the confidence ellipsoid, which makes the index an upper confidence "
    "bound. The usual argument for optimism finishes.",
    reading=READING,
    constant="B·√(TQ)",
    pages=["contexts-theorems"],
    trials=TRIALS,
)
def without_gaps() -> CoqProof:
    return CoqProof([*CONFIDENCE, GREEDY, ROOT])


@claim(
    "theorem-5.1/linear-gap",
    "For linear rewards with a gap Δ, OLE has regret of order d²·ln²T/Δ",
    place="Section 5, Theorem 5.1, repaired for linear rewards with a gap",
    says=f"{SETTING}Play the largest index of eq. 4.1. If in every context each worse arm is at "
    f"least Δ worse, then regret is at most B²Q/Δ {LIKELY}",
    idea="A round's regret is 0 or at least Δ, so it is at most its own square over Δ. The "
    "squares sum to a power of the logarithm.",
    reading=READING,
    constant="B²Q/Δ",
    pages=["contexts-theorems"],
    trials=TRIALS,
)
def with_a_gap() -> CoqProof:
    last = (
        "That regret is 0 or at least Δ, so it is at most its square over Δ. Sum over the rounds, "
        "and use step 9.",
        "Regret ≤ Σ B²w²/Δ ≤ B²Q/Δ",
        "linear_gap_bound",
    )
    return CoqProof([*CONFIDENCE, GREEDY, last])


@claim(
    "theorem-5.1/linear-penalised",
    "For linear rewards with a KL penalty, OLE has regret of order η·d²·ln²T",
    place="Section 5, Theorem 5.1, repaired for linear rewards with a KL penalty",
    says=f"{SETTING}{OBJECTIVE}Clip the index of eq. 4.1 to [−1, 1], and play π ∝ "
    "π₀·exp(η·index). Then expected regret under that objective is at most η·B²·Q/2 + 4δT, "
    "whatever the gaps.",
    idea="Under the penalty a round costs the square of the index's error. Since the index is "
    "optimistic, that square is averaged under the policy that is played, and no exponential in η "
    "is paid.",
    reading=f"This changes the paper's objective. {READING} Zhao and others (2025), whom the "
    "paper cites, use optimism in this way for numeric rewards.",
    constant="η·B²·Q/2 + 4δT",
    pages=["contexts-theorems"],
    trials=[INVARIANTS, Trial("simulation", simulations.linear_penalised)],
)
def with_penalty() -> CoqProof:
    return CoqProof(
        [
            *CONFIDENCE,
            SHORTFALL,
            (
                "On a calm run 0 ≤ f ≤ B·w, by step 8. So exp(−ηf) ≤ 1 − ηf + η²f²/2; with ln u ≤ "
                "u − 1, the terms of first order cancel.",
                "shortfall ≤ (η/2)·E_π f² ≤ (η/2)·B²·E_π w²",
                "shortfall_of_optimist",
            ),
            (
                "The arm is drawn from π, so those means sum to the expected Σ w², which step 9 "
                "bounds. A round that is not calm costs 4 at most.",
                "E Regret ≤ η·B²·Q/2 + 4δT",
                "linear_penalised_bound",
            ),
        ]
    )


@claim(
    "theorem-6.2/known-transitions",
    "With known transitions and linear rewards of trajectories, OLE has regret of order d·√T·ln T",
    place="Section 6.3, Theorem 6.2, repaired for known transitions",
    says=f"{SETTING}Here an arm is one of finitely many trajectories, and its opponent is a "
    "reference trajectory that was drawn first. Each of finitely many policies has a known law "
    "over the trajectories. Follow the policy with the largest expected index. Then expected "
    "regret against the best of those policies is at most B·√(TQ) + 2δT.",
    idea="A confidence bound for each trajectory is one for each policy, on average. The widths "
    "that are paid are those of the trajectories that are seen.",
    reading="This covers an episodic MDP with finitely many states and actions, known "
    "transitions, and returns in [0, 1]. It is not O-TDLE's planning, and the package ships no "
    "such agent. The particles are those of theorem-5.1/linear.",
    constant="B·√(TQ) + 2δT",
    pages=["contexts-theorems"],
)
def with_known_transitions() -> CoqProof:
    last = (
        "The chosen policy's expected index is above the best policy's value. So an episode costs "
        "at most the mean of B·w over its trajectory, or 2 if the run is not calm.",
        "E Regret ≤ B·√(TQ) + 2δT",
        "linear_plan_bound",
    )
    return CoqProof([*CONFIDENCE, ROOT, last])
