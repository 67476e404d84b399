"""The value identities of App. F."""

from proofs_checks.authoring import Mutant, Proof, Step, Telescope, Trial, by, claim, eq, lt, total
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited import bandits
from proofs_checks.kernel.cited.symbols import E, H, half, omega
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "h": "a step of the episode",
    "V()": "the value of following the learner before step h, and an optimal policy from then on",
    "V": "the value of π",
    "V2": "the value of π′",
    "Vstar()": "the optimal value of the state at step h",
    "Qstar()": "the optimal value of the state and action at step h",
    "r()": "the reward of step h",
    "Q_own()": "the value, under π′, of its own action",
    "Q_taken()": "the value, under π′, of the action that π takes",
    "omega": "a trajectory, or a state drawn from the occupancy",
}

stage, hybrid = bandits.stage, bandits.hybrid
# One step, in which the policy takes an action worth 0 and the best is worth 1.
one_step = {
    H: 1,
    omega: (1,),
    hybrid(stage): 2 - stage,
    bandits.reward(stage, omega): 0,
    bandits.optimal_value(stage, omega): 2 - stage,
    bandits.optimal_action_value(stage, omega): 0,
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
def hybrid_sum(sign: int = 1) -> Proof:
    differences = total(sign * (hybrid(stage) - hybrid(stage + 1)), stage)
    step = Step(
        eq(hybrid(1) - hybrid(H + 1), differences),
        by(Telescope(hybrid(stage + 1), stage)),
        "telescope",
    )
    return concluding([], [step], one_step)


@claim(
    "eq-F.4",
    "Each hybrid difference is one expected advantage",
    place="App. F.2, eq. F.4",
    says="Vₕ − Vₕ₊₁ is the expected gap, at the learner's state in step h, between the optimal "
    "value and the optimal action value of the learner's action.",
    idea="The two hybrids earn the same before step h. From there, one earns the optimal value of "
    "the state, and the other that of the learner's action.",
    pages=["mdp"],
    mutants=[Mutant("the advantage is reversed", {"sign": -1})],
    trials=[Trial("simulation", simulations.episodic_identities)],
)
def one_advantage(sign: int = 1) -> Proof:
    advantage = E(bandits.optimal_value(stage, omega) - bandits.optimal_action_value(stage, omega))
    step = Step(
        eq(hybrid(stage) - hybrid(stage + 1), sign * advantage),
        by(bandits.bellman.at()),
        "the rewards before step h cancel",
    )
    return concluding([bandits.hybrid_setting], [step], one_step)


@claim(
    "eq-F.5",
    "The discounted performance-difference lemma",
    place="App. F.3, eq. F.5",
    says="The difference in value between π′ and π is 1/(1 − γ) times the expected advantage of "
    "π′, under the discounted occupancy of π.",
    idea="Apply the occupancy's flow equation to the value function of π′. The next state's value "
    "cancels.",
    pages=["mdp"],
    mutants=[Mutant("the factor 1/(1 − γ) is dropped", {"power": 0})],
    trials=[Trial("simulation", simulations.discounted_identity)],
)
def performance_difference(power: int = 1) -> Proof:
    gamma, own, taken = bandits.gamma, bandits.own_action, bandits.taken_action
    difference = eq(bandits.other_value - bandits.value, E(own - taken) / (1 - gamma) ** power)
    step = Step(difference, by(bandits.flow.at()), "subtract the two Bellman equations")
    one_state = {
        gamma: half,
        omega: (1,),
        bandits.value: 0,
        bandits.other_value: 2,
        own: 2,
        taken: 1,
    }
    return concluding([bandits.occupancy_setting, lt(gamma, 1)], [step], one_state)
