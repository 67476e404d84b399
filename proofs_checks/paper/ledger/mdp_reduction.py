"""The steps of App. F that reduce an MDP to a bandit."""

from proofs_checks.authoring import claim
from proofs_checks.kernel.claims import CoqRefutation


@claim(
    "section-F.2/same-dimension",
    "The bandit bounds apply to each step of an MDP, with the same eluder dimension",
    place="App. F.2, step 2",
    says="The regret of one step is a difference of two evaluations of the reward model, so the "
    "bandit lemmas apply to it with the eluder dimension of the reward class.",
    idea="That regret is a difference of two action values, and each is a sum of rewards along a "
    "trajectory. It can be 2 where no two rewards differ by more than 1.",
    fix="Assume known transitions, or name a class of action values and use its eluder dimension.",
    uses=["eq-F.4"],
    pages=["mdp"],
    reading="A kinder reading allows a factor H, and asks only that the bandit's bounds hold with "
    "the reward class's dimension. That fails too: in section-F.2/per-step the dimension is 0, "
    "and the regret is not. At horizon 1 the sentence is true.",
    repairs=["theorem-6.2/known-transitions"],
)
def same_dimension() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "Staying is optimal, and earns 1 in each of the two steps. Leaving earns nothing "
                "in either.",
                "Δ = 2 > r(x) − r(x′), for all rewards in [0, 1]",
                "ledge_pays_twice",
            ),
        ],
        "The horizon is 2. In the first state one action pays 1 and stays; the other pays "
        "nothing, and ends in a state that pays nothing.",
    )


@claim(
    "section-F.2/per-step",
    "The regret of one step is at most its bonus, plus approximation terms",
    place="App. F.2, step 2",
    says="With high probability the regret of each step is at most κ√V, for the posterior variance "
    "V of a logit, plus the ensemble, discretisation and gradient terms.",
    idea="The variance is about the rewards. An agent that knows them exactly still has to find "
    "out where its actions lead.",
    fix="Assume known transitions, or add a bonus for them.",
    uses=["eq-E.5", "eq-E.7", "section-F.2/same-dimension"],
    pages=["mdp"],
    reading="V is the posterior variance of a logit under the reward model, as the paper says, "
    "and the transitions are unknown to the learner. The paper defines the approximation terms "
    "only as sums. We allow any terms for one step that fall below 1 as the step shrinks and the "
    "ensemble and batch grow. With one reward function, every index of a reward is exact, so the "
    "optimism event holds. All bounded action values form a closed class, so Assumption 6.1 holds. "
    "App. F.3 repeats the step with a discount, which this witness does not have.",
    repairs=["theorem-6.2/known-transitions"],
)
def per_step() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "The rewards are known, so V = 0. Every first action but the key has the regret 1.",
                "Δ = 1 unless a = key",
                "lock_needs_its_key",
            ),
            (
                "In the first episode, the learner's action cannot depend on the key. Some key is "
                "played with probability 1/K at most.",
                "Pr(Δ ≥ 1) ≥ 1 − 1/K",
                "step_regret_needs_transitions",
            ),
        ],
        "The horizon is 2, and the class has one reward function. From the start, one unknown "
        "action of K leads to a state that pays 1, and the others to one that pays nothing.",
    )
