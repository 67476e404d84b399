"""The value identities of App. F."""

from proofs_checks.authoring import Mutant, Statement, Trial, claim, eq, family, index, total
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited.symbols import H
from proofs_checks.kernel.claims import CoqProof

NOTATION = {
    "h": "a step of the episode",
    "V()": "the value of following the learner before step h, and an optimal policy from then on",
}


@claim(
    "eq-F.3",
    "Regret telescopes over hybrid policies",
    place="App. F.2, eq. F.3",
    says="Let Vₕ be the value of following the learner's policy before step h, and an optimal one "
    "from then on. Then V₁ − V_{H+1}, the episode's regret, is the sum of the differences Vₕ − "
    "Vₕ₊₁.",
    idea="The sum telescopes.",
    pages=["mdp"],
    mutants=[Mutant("the differences are reversed", {"sign": -1})],
    trials=[Trial("simulation", simulations.episodic_identities)],
)
def hybrid_sum(sign: int = 1) -> CoqProof:
    stage, hybrid = index("h", H), family("V")
    differences = total(sign * (hybrid(stage) - hybrid(stage + 1)), stage)
    return CoqProof(
        [
            (
                "Policies that agree on all H steps visit the same states. So the first hybrid is "
                "the optimal policy, and the last is the learner's.",
                "V₁ − V_{H+1} = the episode's regret",
                "state_law_agrees",
            ),
            (
                "Every other value is added once, and subtracted once.",
                "Σ (Vₕ − Vₕ₊₁) = V₁ − V_{H+1}",
                "sum_telescope",
            ),
        ],
        Statement([], [eq(hybrid(1) - hybrid(H + 1), differences)]),
        {H: 1, hybrid(stage): 2 - stage},
    )


@claim(
    "eq-F.4",
    "Each hybrid difference is one expected advantage",
    place="App. F.2, eq. F.4",
    says="Vₕ − Vₕ₊₁ is the expected gap, at the learner's state in step h, between the optimal "
    "value and the optimal action value of the learner's action.",
    idea="The two hybrids earn the same before step h. From there, one earns the optimal value of "
    "the state, and the other that of the learner's action.",
    pages=["mdp"],
    trials=[Trial("simulation", simulations.episodic_identities)],
    reading="States and actions are arbitrary, and values are defined by Bellman's recursion.",
)
def one_advantage() -> CoqProof:
    return CoqProof(
        [
            (
                "After step h, both hybrids follow the optimal policy.",
                "their values from step h + 1 on are V*",
                "later_agrees",
            ),
            (
                "At step h they differ in one action. Before it they earn the same, and move "
                "alike.",
                "Vₕ − Vₕ₊₁ = E[Q*(sₕ, π*(sₕ)) − Q*(sₕ, π(sₕ))]",
                "hybrids_differ",
            ),
        ],
    )


@claim(
    "eq-F.5",
    "The discounted performance-difference lemma",
    place="App. F.3, eq. F.5",
    says="The difference in value between π′ and π is 1/(1 − γ) times the expected advantage of "
    "π′, under the discounted occupancy of π.",
    idea="Along a run of π, each advantage of π′ is a difference of its values in two successive "
    "states, less the reward. The discounted sum telescopes.",
    pages=["mdp"],
    trials=[Trial("simulation", simulations.discounted_identity)],
    reading="States and actions are arbitrary. A value is the bounded solution of Bellman's "
    "equation.",
)
def performance_difference() -> CoqProof:
    return CoqProof(
        [
            (
                "Let V′ and Q′ be the values of π′, and A(s) = Q′(s, π′(s)) − Q′(s, π(s)). "
                "Subtract the two Bellman equations. Here s′ follows s under π.",
                "(V′ − V)(s) = A(s) + γ·E (V′ − V)(s′)",
                "performance_difference",
            ),
            (
                "Unroll that along a run of π. The values are bounded, so what is left tends to 0.",
                "V′ − V = Σ γᵗ·E A(sₜ) = E_d A/(1 − γ)",
                "unrolled",
            ),
        ],
    )
