"""What is true of OLE itself: the regret of `ole-proved`, with finitely many particles."""

from proofs_checks.authoring import (
    Trial,
    claim,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.claims import CoqProof

READING = (
    "This is about ole-proved, whose settings differ from the printed algorithm's, with tabular "
    "rewards and a fixed baseline. Nothing is proved about the regret of ole or ole-paper. The "
    "lower bound that applies to it is prop-I.2/known-baseline."
)
TRIALS = [Trial("simulation", run) for run in (simulations.ole_bounds, simulations.ole_invariants)]


CONFIDENCE = [
    (
        "Take an arm with n pulls and the observed win rate q. Each particle takes a drift step D, "
        "and then noise of size s = √(8/n).",
        "x ← D(x) + s·ξ",
        "step_is_drift",
    ),
    (
        "The drift brings any two particles together.",
        "|D(x) − D(y)| ≤ 0.214·|x − y|",
        "drift_contracts",
    ),
    ("It leaves the likeliest logit m in [−1, 1] where it is.", "D(m) = m", "drift_fixes"),
    (
        "By induction over the rounds, the drifted particles stay close, in root mean square, to "
        "each other and to m. For balanced signs:",
        "spread ≤ 0.28·s, distance from m ≤ 0.4·s",
        "particles_settle",
    ),
    (
        "The fresh noise then sets the deviation, so the index is a confidence bound on every run. "
        "For balanced signs, A = 0.72·κ − 0.4.",
        "A·s ≤ index − m ≤ B·s",
        "index_between",
    ),
    (
        "The slope of σ is at least 1/5.1 on [−1, 1], so m is near the true logit z if q is near "
        "σ(z).",
        "m − z ≤ 5.1·(q − σ(z)) where m > z",
        "likeliest_above",
    ),
    (
        "A worse arm is pulled again only if the best arm's index once fell below its logit, or "
        "the arm has been lucky.",
        "q − σ(z) ≥ (Δ − B·s)/5.1",
        "pulled_again",
    ),
    (
        "By Hoeffding's inequality, a fall has probability at most δ/K, and the chances of luck "
        "have a small sum.",
        "E Nₐ ≤ 1 + Tδ + 8(B + 1.275)²/Δ²",
        "mean_pulls",
    ),
    (
        "Applied at one count n for each arm, it gives this for all arms with probability 1 − δ.",
        "Nₐ ≤ 1 + 8(B + 1.275·√ln(K/δ))²/Δ²",
        "likely_pulls",
    ),
]
WITH_GAPS = (
    "Both have the form Nₐ ≤ c + G/Δ², and the baseline needs no G. Multiply by the gaps, and sum.",
    "Regret ≤ c·ΣΔ + Σ G/Δ",
    "gaps_limit_regret",
)
WITHOUT_GAPS = (
    "Both have the form Nₐ ≤ c + G/Δ², and the baseline needs no G. The pulls also sum to T, so "
    "the regret is largest when all gaps are equal.",
    "Regret ≤ c·K + √(G(K − 1)T)",
    "rounds_limit_regret",
)


@claim(
    "theorem-5.1/ole",
    "OLE has regret of order ln T over the gaps",
    place="Section 5, Theorem 5.1, repaired for OLE with gaps",
    says="Against a fixed baseline, on K arms with rewards in [0, 1], run ole-proved with any even "
    "number N of particles and κ = 1.9·√ln(2KT/δ). Let B = 0.4 + 1.28·κ·√(N/(N − 1)). Its expected "
    "regret is at most (1 + Tδ)·ΣΔ + Σ 8(B + 1.275)²/Δ. With probability 1 − δ its regret is at "
    "most ΣΔ + Σ 8(B + 1.275·√ln(K/δ))²/Δ. The sums with 1/Δ are over the worse arms other than "
    "the baseline. With δ = 1/T both bounds are of order Σ ln T/Δ.",
    idea="The drift contracts, so the particles' deviation stays near √(8/n), the size of the "
    "noise, and their mean near the likeliest logit. The index is then an upper confidence bound, "
    "and the argument for UCB finishes: a worse arm is pulled again only if it has been lucky, or "
    "the best arm unlucky.",
    reading=READING,
    constant="2ΣΔ + Σ 8(B + 1.275)²/Δ",
    trials=TRIALS,
    pages=["ole-theorem"],
)
def with_gaps() -> CoqProof:
    return CoqProof([*CONFIDENCE, WITH_GAPS])


@claim(
    "theorem-5.1/ole-gap-free",
    "OLE has regret of order √(KT ln T) whatever the gaps",
    place="Section 5, Theorem 5.1, repaired for OLE without gaps",
    says="Against a fixed baseline, on K arms with rewards in [0, 1], run ole-proved with any even "
    "number N of particles and κ = 1.9·√ln(2KT/δ). Let B = 0.4 + 1.28·κ·√(N/(N − 1)). Its expected "
    "regret is at most (1 + Tδ)·K + (B + 1.275)·√(8(K − 1)T). With probability 1 − δ its regret is "
    "at most K + (B + 1.275·√ln(K/δ))·√(8(K − 1)T). With δ = 1/T both are of order √(KT ln T).",
    idea="An arm with the gap Δ is pulled about G/Δ² times at most, and all arms together T times. "
    "The regret is largest when the gaps are equal and both limits are met. By "
    "theorem-5.1/lower-bound, no learner improves the order in T by more than √ln T.",
    reading=READING,
    constant="2K + (B + 1.275)·√(8(K − 1)T)",
    trials=TRIALS,
    pages=["ole-theorem"],
)
def without_gaps() -> CoqProof:
    return CoqProof([*CONFIDENCE, WITHOUT_GAPS])


@claim(
    "theorem-5.1/ole-gaussian",
    "With Gaussian noise, of order ln T particles give the same orders",
    place="Section 5, Theorem 5.1, repaired for OLE with Gaussian noise",
    says="Run ole-proved with independent standard Gaussian noise, N ≥ 32·ln(4KT/δ) particles and "
    "κ = 3.6·√ln(2KT/δ). Let B = 0.73 + 1.536·κ·√(N/(N − 1)). With this B, the bounds of "
    "theorem-5.1/ole and theorem-5.1/ole-gap-free hold in expectation once Tδ is added, and with "
    "probability 1 − 2δ.",
    idea="With probability 1 − δ, in every round and for every arm, the noise has a mean near 0 "
    "and a mean square near 1. That is all that the proof for balanced signs uses.",
    reading=READING,
    constant="N ≥ 32·ln(4KT/δ)",
    trials=[Trial("simulation", simulations.ole_gaussian_noise)],
    pages=["ole-theorem"],
)
def with_gaussian_noise() -> CoqProof:
    return CoqProof(
        [
            (
                "Let X be the sum of Chernoff's four exponentials, for the two tails of the "
                "noise's mean and of its mean square. Where X < 1, the noise is nearly balanced.",
                "|mean ξ| ≤ 1/4, 0.776 ≤ deviation, root mean square ≤ 1.2",
                "nearly_balanced",
            ),
            (
                "The moments of a Gaussian make X small, and N is large enough for all arms and "
                "rounds.",
                "E X ≤ 4·exp(−N/32) ≤ δ/(KT)",
                "strays_rarely",
            ),
            (
                "For nearly balanced noise the proof of theorem-5.1/ole goes through, with the "
                "larger κ and B.",
                "A·s ≤ index − m ≤ B·s",
                "regret_with_fixed_noise",
            ),
            (
                "Otherwise, which has probability at most δ, regret is at most T.",
                "E Regret ≤ bound + Tδ, Pr(Regret > bound) ≤ 2δ",
                "regret_with_gaussians",
            ),
        ]
    )
