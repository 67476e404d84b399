"""What is true about regret: a gap-free √T bound, and a gap-dependent logarithmic one."""

from proofs_checks.authoring import (
    Trial,
    claim,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.claims import CoqProof

EXP3 = [
    (
        "Let W be the sum of the exponential weights. A loss on an arm of probability π lowers ln "
        "W, since e⁻ˣ ≤ 1 − x + x²/2.",
        "ln W′/η ≤ ln W/η − 1 + η/(2π)",
        "weight_after_loss",
    ),
    (
        "Sum over the rounds, and take expectations. W is at least the best arm's weight, whose "
        "estimated loss is unbiased.",
        "E Σ (p* − pₜ) ≤ ln K/η + TKη/2",
        "exp3_in_win_rates",
    ),
    ("A gap in rewards is a gap in win rates.", "p* − pₐ ≥ σ′(b)·Δₐ", "link_separates"),
    ("Choose η = √(2 ln K/(TK)).", "E Regret ≤ √(2TK ln K)/σ′(b)", "exp3_regret_bound"),
]


@claim(
    "theorem-5.1/gap-free",
    "Exp3 has regret at most √(2TK ln K)/σ′(b)",
    place="Section 5, Theorem 5.1, repaired without gaps",
    says="Against a fixed baseline, with K arms whose logits z lie in [−b, b], the agent exp3 has "
    "expected regret at most √(2TK ln K)/σ′(b). Rewards in [0, 1] give b = 1.",
    idea="Exponential weights bound the regret in win rates. The link's least slope turns that "
    "into regret in rewards. By theorem-5.1/lower-bound, the order √T cannot be improved.",
    reading="This is a bound for exp3. The one for OLE is theorem-5.1/ole-gap-free.",
    constant="√(2TK ln K)/σ′(1)",
    trials=[Trial("simulation", simulations.exp3_bound)],
)
def gap_free() -> CoqProof:
    return CoqProof(EXP3)


MDP_READING = (
    "The comparisons are of values. With deterministic transitions and a fixed start, those are "
    "the returns of trajectories. This is far weaker than what the paper claims, since a list "
    "that holds an optimal policy is exponentially long. It is the order in T that "
    "theorem-5.1/lower-bound allows. Nothing is proved about the regret of O-TDLE or O-DQLE."
)


@claim(
    "theorem-6.2/repaired",
    "Episodic regret of order √T, against a list of policies",
    place="Section 6.3, Theorem 6.2, repaired",
    says="In a finite MDP of horizon H, let each of K policies be an arm, whose logit z is its "
    "value less a reference policy's. Exp3 has expected regret at most √(2TK ln K)/σ′(H) over T "
    "episodes, against the best of the K.",
    idea="Returns lie in [0, H], so this is the gap-free bandit bound with b = H.",
    reading=MDP_READING,
)
def episodic() -> CoqProof:
    return CoqProof(
        [
            (
                "Each of the H rewards lies in [0, 1], so b = H will do.",
                "0 ≤ value ≤ H",
                "value_range",
            ),
            *EXP3,
        ]
    )


@claim(
    "eq-F.2/repaired",
    "Discounted regret of order √T, against a list of policies",
    place="App. F.1, eq. F.2, repaired",
    says="In a finite discounted MDP, let each of K stationary policies be an arm, whose logit z "
    "is its value less a reference policy's. Exp3 has expected regret at most √(2TK ln K)/σ′(1/(1 "
    "− γ)) over T comparisons, against the best of the K.",
    idea="Returns lie in [0, 1/(1 − γ)], so this is the gap-free bandit bound with that logit "
    "bound.",
    reading=MDP_READING,
)
def discounted() -> CoqProof:
    return CoqProof(
        [
            (
                "The geometric series bounds each value, so b = 1/(1 − γ) will do.",
                "0 ≤ value ≤ 1/(1 − γ)",
                "value_series",
            ),
            *EXP3,
        ]
    )


@claim(
    "theorem-5.1/gap-dependent",
    "UCB has regret of order ln T over the gaps",
    place="Section 5, Theorem 5.1, repaired with gaps",
    says="Against a fixed baseline, the agent ucb plays each arm once and then the largest index "
    "p̂ + √(ln T/2n). An arm whose win rate is dₐ below the best is pulled at most 1 + G/dₐ² times "
    "in expectation, where G = (32/49)(ln T + √(π ln T) + 1) + 16/ln T. Regret is at most the sum "
    "of those bounds times the gaps Δₐ, over the K worse arms.",
    idea="Draw a line dₐ/8 below the best win rate. A worse arm is pulled only if its own index is "
    "above that line, or the best arm's has fallen below it. Hoeffding's inequality bounds both.",
    reading="This is a bound for ucb. The one for OLE is theorem-5.1/ole. "
    "Since dₐ ≥ σ′(1)·Δₐ, the bound is of order Σ ln T/Δₐ.",
    constant="Σ Δₐ(1 + G/dₐ²), G ≈ 0.65 ln T",
    trials=[Trial("simulation", simulations.ucb_bound)],
)
def gap_dependent() -> CoqProof:
    return CoqProof(
        [
            (
                "Let c = √(ln T/2). After n pulls, an index is above a line x just when the wins "
                "are high enough.",
                "n·(index − x) = wins − n·x + c·√n",
                "ucb_index_excess",
            ),
            (
                "Take x = p* − d/8. By Hoeffding's inequality, the chances that the worse arm's "
                "index is above it have a small sum.",
                "Σₙ exp(−2n·max(7d/8 − c/√n, 0)²) ≤ (32/49)(ln T + √(π ln T) + 1)/d²",
                "sum_of_high_tails",
            ),
            (
                "The best arm's index falls below it with a small chance, and that costs T pulls "
                "at most.",
                "T·Σₙ exp(−2n·(d/8 + c/√n)²) ≤ 16/(d²·ln T)",
                "sum_of_low_tails",
            ),
            ("Add the two, and the first pull.", "E Nₐ ≤ 1 + G/dₐ²", "ucb_pulls"),
            ("Regret is the sum of gaps times pulls.", "E Regret = Σ Δₐ·E Nₐ", "expected_total"),
        ]
    )
