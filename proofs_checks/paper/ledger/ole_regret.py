"""What is true of OLE itself: the regret of `ole-proved`, with finitely many particles."""

from proofs_checks.authoring import (
    Trial,
    claim,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.claims import CoqProof

READING = (
    "This is about ole-proved, whose settings differ from the printed algorithm's, with one "
    "unknown reward for each arm and a fixed baseline. It first plays each arm but the baseline "
    "once, and in Coq its name is `ole`. Nothing is proved about the regret of the package's "
    "default agent ole, or of the printed one, ole-paper. The lower bound that applies to "
    "ole-proved is prop-I.2/known-baseline."
)
TRIALS = [Trial("simulation", run) for run in (simulations.ole_bounds, simulations.ole_invariants)]


CONFIDENCE = [
    (
        "Take an arm other than the baseline, with n ≥ 1 pulls, of which it won the share q. Each "
        "particle holds a guess x at its logit. In each round x takes the drift D, in which Π "
        "clips to [−1, 1]. Then it gets noise of the size s = √(8/n), with balanced signs ξ.",
        "x ← D(x) + s·ξ, where D(x) = Π(Πx − 4·(σ(Πx) − q))",
        "step_is_drift",
    ),
    (
        "On [−1, 1] the slope of σ lies between 0.1965 and ¼, so that of x − 4σ(x) lies between 0 "
        "and 0.214. Clipping moves no points apart, so the drift brings any two particles "
        "together.",
        "|D(x) − D(y)| ≤ 0.214·|x − y|",
        "drift_contracts",
    ),
    (
        "Let m be the likeliest logit: it solves σ(m) = q, or is the nearer end of [−1, 1] if "
        "nothing there does. The drift leaves it where it is.",
        "D(m) = m",
        "drift_fixes",
    ),
    (
        "Let y be the particles after the drift and before the noise, c their mean, and ‖·‖ the "
        "root mean square over the particles. While n ≤ 50, s is at least 0.4 and all values of D "
        "lie within 0.152 of each other, which gives the bounds below. After that, use induction: "
        "a round adds noise of at most 1.01·s and moves m by at most 0.255·s, and the drift then "
        "multiplies all distances by at most 0.214.",
        "‖y − c‖ ≤ 0.28·s, and ‖y − m‖ ≤ 0.4·s",
        "particles_settle",
    ),
    (
        "The signs sum to 0, so the particles' mean is within 0.4·s of m. Their distance ‖·‖ from "
        "that mean is s, give or take 0.28·s, and their standard deviation is √(N/(N − 1)) times "
        "that. So on every run, with A = 0.72·κ − 0.4:",
        "A·s ≤ index − m ≤ B·s",
        "index_between",
    ),
    (
        "Let z be the arm's true logit. The slope of σ is at least 1/5.1 on [−1, 1], so m is near "
        "z if q is near σ(z). The same holds from below.",
        "m − z ≤ 5.1·(q − σ(z)) where m > z",
        "likeliest_above",
    ),
    (
        "Say that the best arm falls if its index is ever below its logit. Without a fall, a "
        "worse arm is pulled again only if its index reaches the best logit, z + Δ. Once B·s < Δ, "
        "steps 5 and 6 show that this needs luck:",
        "q − σ(z) ≥ (Δ − B·s)/5.1",
        "pulled_again",
    ),
    (
        "Likewise, a fall at n pulls needs σ(z) − q ≥ A·s/5.1. By Hoeffding's inequality that has "
        "probability at most exp(−16A²/5.1²), which κ brings below δ/(KT), and a fall costs at "
        "most T pulls. Luck at n pulls has probability at most exp(−2(Δ·√n − √8·B)²/5.1²). Sum "
        "these chances over n, and the pulls Nₐ of a worse arm a obey:",
        "E Nₐ ≤ 1 + Tδ + 8(B + 1.275)²/Δ²",
        "mean_pulls",
    ),
    (
        "Once n reaches the last term below, luck has probability at most δ/K, and an arm that is "
        "not pulled again at that count stays there. Add these chances, and that of a fall. With "
        "probability 1 − δ, for all worse arms at once:",
        "Nₐ ≤ 1 + 8(B + 1.275·√ln(K/δ))²/Δ²",
        "likely_pulls",
    ),
]
WITH_GAPS = (
    "Steps 8 and 9 both have the form Nₐ ≤ F + G/Δ², and the baseline needs no G, since its index "
    "is its logit. Regret is Σ Δ·Nₐ, so multiply by the gaps, and sum.",
    "Regret ≤ F·ΣΔ + Σ G/Δ",
    "gaps_limit_regret",
)
WITHOUT_GAPS = (
    "Steps 8 and 9 both have the form Nₐ ≤ F + G/Δ², and the baseline needs no G, since its index "
    "is its logit. So an arm's u pulls beyond F cost Δ·u ≤ √(G·u). The pulls sum to T at most; "
    "apply the Cauchy–Schwarz inequality.",
    "Regret ≤ F·K + √(G(K − 1)T)",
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
    idea="The drift contracts, so for an arm with n pulls the particles' deviation stays near "
    "√(8/n), the size of the noise, and their mean near the likeliest logit. The index is then an "
    "upper confidence bound, and the argument for UCB finishes: a worse arm is pulled again only "
    "if it has been lucky, or the best arm unlucky.",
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
                "For one arm and round, the N draws ξ stray if their mean leaves [−¼, ¼] or their "
                "mean square leaves [2/3, 1.44]. Chernoff's bound has one exponential for each of "
                "these four ways, which is at least 1 where that way occurs. Let X be their sum. "
                "Where X < 1, the noise is nearly balanced.",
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
