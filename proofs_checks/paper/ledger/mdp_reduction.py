"""The steps of App. F that reduce an MDP to a bandit."""

from proofs_checks.authoring import Unsettled, claim


@claim(
    "section-F.2/same-dimension",
    "The bandit bounds apply to each step of an MDP, with the same eluder dimension",
    place="App. F.2, step 2",
    says="The regret of one step is a difference of two evaluations of the reward model, so the "
    "bandit lemmas apply to it with the eluder dimension of the reward class.",
    idea="That regret is a difference of two action values. Each is an average of sums of rewards "
    "along a trajectory, under transitions that the learner does not know, and not a reward at one "
    "state and action. At horizon 1 the sentence is true.",
    fix="Name the class of action values, and state the bound with its eluder dimension.",
    uses=["eq-F.4"],
    pages=["mdp"],
)
def same_dimension() -> Unsettled:
    return Unsettled(
        None,
        "The class of functions that is meant, and which comparisons observe it. The paper names "
        "neither.",
    )


@claim(
    "section-F.2/per-step",
    "The regret of one step is at most its bonus, plus approximation terms",
    place="App. F.2, step 2; repeated in App. F.3",
    says="With high probability the regret of each step is at most κ√V, for the posterior variance "
    "V of a logit, plus the ensemble, discretisation and gradient terms.",
    idea="The paper appeals to the bandit case. There eq. E.6 also has an estimation error, and "
    "rests on the optimism event of eq. E.5, which can fail.",
    fix="State the three terms for one step.",
    uses=["eq-E.5", "eq-E.7", "section-F.2/same-dimension"],
    pages=["mdp"],
)
def per_step() -> Unsettled:
    return Unsettled(
        None,
        "The approximation terms of a single step. The paper defines only their sums, so the "
        "display cannot be tested.",
    )
