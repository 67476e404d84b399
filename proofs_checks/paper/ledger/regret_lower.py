"""The regret claim: no learner has a gap-free logarithmic rate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Refutation,
    Statement,
    Step,
    Trial,
    by,
    claim,
    define,
    eq,
    exceeds,
    family,
    ge,
    gt,
    kl,
    larger,
    le,
    log,
    lt,
    positive,
    reaches,
    sigmoid,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited import bandits
from proofs_checks.kernel.cited.symbols import (
    C,
    E,
    H,
    T,
    delta,
    gap,
    half,
    log_power,
    omega,
    polylog,
    t,
    x,
    y,
)
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "Nplus()": "the plays of the worse arm when θ* > 0",
    "Nminus()": "the plays of the worse arm when θ* < 0",
    "x": "a level; a bound that holds with probability 1 − δ must be at least every level that is"
    " reached with probability above δ",
}

wrong_plus, wrong_minus = bandits.wrong_plus, bandits.wrong_minus
level = positive("x")
step_size, ensemble, batch = family("eta")(t), family("N")(t), family("B")(t)
index_noise, gradient_noise = positive("v"), positive("sigma", r"\varsigma")
CONSTANTS = [C, log_power, index_noise, gradient_noise]
SCHEDULES = [gt(step_size, 0), ge(ensemble, 2), ge(batch, 1)]
step_sum = total(step_size, t)
ensemble_sum, batch_sum = total(index_noise**2 / ensemble, t), total(gradient_noise**2 / batch, t)
approximation = define("A", step_sum + sqrt(ensemble_sum) + sqrt(batch_sum))
BANDIT_REPAIRS = [
    "theorem-5.1/ole",
    "theorem-5.1/ole-gap-free",
    "theorem-5.1/gap-free",
    "theorem-5.1/gap-dependent",
]
KIND_READING = (
    "We allow any constant, any further power of ln T on every term, and any bounds v and ς on "
    "the two noises. With two actions the eluder dimension is at most 2. A bound that holds with "
    "probability 1 − δ must be at least every level x that regret reaches with probability above "
    "δ. The witness has T particles and batches of T, since the sentence after Corollary 5.3 and "
    "App. F.2 let these sizes grow. With sizes fixed, as in App. G.1, the bound's own further "
    "terms are of order √T."
)


def worse_chance(difference: Any, threshold: Any) -> Any:
    return larger(
        *(E(reaches(difference * wrong, threshold)) for wrong in (wrong_plus, wrong_minus))
    )


@claim(
    "theorem-5.1/lower-bound",
    "Every learner has regret of order √T on one of two instances",
    place="Section 5, against Theorem 5.1",
    says="Take two arms whose rewards differ by 1/√T. For every learner that sees one comparison a "
    "round, regret reaches √T/2 with probability at least 1/4 for one of the two signs, and its "
    "expectation, averaged over the signs, is at least √T/4.",
    idea="T comparisons at that gap carry at most half a nat about the sign. So the learner acts "
    "much alike in the two worlds, and what is right in one is wrong in the other.",
    constant="E Regret ≥ √T/4",
    mutants=[Mutant("the probability 1/4 becomes 0.51", {"chance": Rational(51, 100)})],
    trials=[Trial("simulation", simulations.hard_family_growth)],
)
def root_lower_bound(chance: Any = half / 2) -> Proof:
    small = 1 / sqrt(T)
    le_cam, divergence = bandits.le_cam.at({gap: small}), kl(sigmoid(small), sigmoid(-small))
    first = termwise(
        eq(reaches(small * wrong_plus, sqrt(T) / 2), 1 - exceeds(T / 2, wrong_plus)), omega
    )
    second = termwise(
        ge(reaches(small * wrong_minus, sqrt(T) / 2), exceeds(wrong_minus, T / 2)), omega
    )
    steps = [
        Step(ge(divergence, 0), by(le_cam), "a divergence"),
        Step(
            le(T * divergence, half),
            by(toolbox.kl_from_above.at({x: small, y: -small})),
            "the two logits are 2/√T apart, so one comparison carries at most (2/√T)²/8 nats",
        ),
        close := Step(
            le(sqrt(T * divergence / 2), half),
            by(),
            "by Pinsker's inequality, this bounds how far any chance differs between the worlds",
        ),
        alike := Step(
            le(E(exceeds(T / 2, wrong_plus)) - E(exceeds(wrong_minus, T / 2)), half),
            by(le_cam, close),
            "both terms are the chance that the first arm gets most plays, one in each world",
        ),
        either := Step(
            ge(sum(E(reaches(small * n, sqrt(T) / 2)) for n in (wrong_plus, wrong_minus)), half),
            by(alike, first, second),
            "take the complement of the first event; T/2 wrong plays cost √T/2",
        ),
        shares := Step(
            le(1 - E(wrong_plus) / T - E(wrong_minus) / T, half),
            by(le_cam, close),
            "likewise the first arm's share of plays: 1 − N₊/T in one world, N₋/T in the other",
        ),
        Step(
            ge(worse_chance(small, sqrt(T) / 2), chance),
            by(either),
            "the larger of two numbers is at least their mean",
        ),
        Step(
            ge(small * (E(wrong_plus) + E(wrong_minus)) / 2, sqrt(T) / 4),
            by(shares),
            "rearrange, and multiply by √T/2",
        ),
    ]
    tosses_a_coin = {
        T: 1,
        omega: (half, half),
        wrong_plus: table(omega, 0, 1),
        wrong_minus: table(omega, 1, 0),
    }
    return concluding(
        [bandits.two_worlds(wrong_plus, wrong_minus, small, T)], steps, tosses_a_coin, last=2
    )


def on_the_hard_family(
    bound: Any, reason: str, extra: Sequence[Any] = (), values: Any = ()
) -> Refutation:
    hypotheses: list[Any] = [
        bandits.two_worlds(wrong_plus, wrong_minus, gap, T),
        le(gap, 1),
        gt(worse_chance(gap, level), delta),
        *SCHEDULES,
        *extra,
    ]
    witness = {
        gap: 1 / sqrt(T),
        level: sqrt(T) / 2,
        delta: Rational(1, 5),
        step_size: 1 / T,
        ensemble: T,
        batch: T,
    }
    reached = Step(
        ge(worse_chance(1 / sqrt(T), sqrt(T) / 2), half / 2),
        by(root_lower_bound.at()),
        "the lower bound for all learners",
    )
    return Refutation(
        Statement(hypotheses, [le(level, polylog * bound)], CONSTANTS),
        {**witness, **dict(values)},
        [reached],
        grows=T,
        start=3,
        reason=reason,
    )


BANDIT = (
    "The rewards are ½ ± θ/2 for θ in [−1, 1], which meets Assumptions 2.1 to 2.3, and θ* = "
    "±1/√T. As in section 2.1, OLE sees one comparison a round; its batch is drawn with "
    "replacement from the replay buffer."
)
FIX = "State a gap-free bound of order √T, or a logarithmic bound that depends on the gaps."


@claim(
    "theorem-5.1",
    "OLE has regret of order d·log T, plus approximation terms",
    place="Section 5, Theorem 5.1; restated as eq. E.1",
    says="With probability 1 − δ, OLE's regret is at most a constant times d_eluder·ln T, plus the "
    "sum A of the discretisation, ensemble and gradient terms, with constants that do not depend "
    "on the instance.",
    idea="With step 1/T, and T particles and samples a batch, the three approximation terms stay "
    "bounded. Yet at gap 1/√T every learner has regret √T/2 with probability 1/4. The paper's own "
    "proof ends at √(dT)·log T, not at d·log T.",
    reading=KIND_READING
    + " If the constants may depend on the instance, or the ensemble must stay "
    "small, the theorem still fails: see theorem-5.1/fixed-ensemble.",
    fix=FIX,
    covers=["eq-5.1", "eq-E.1"],
    uses=[
        "eq-E.5",
        "eq-E.7",
        "eq-E.12",
        "eq-E.14",
        "eq-E.15",
        "eq-E.16",
        "prop-E.4",
        "section-E.2/root-bound",
    ],
    repairs=BANDIT_REPAIRS,
    trials=[Trial("simulation", simulations.logarithmic_growth)],
)
def main_theorem() -> Refutation:
    return on_the_hard_family(2 * log(T) + approximation, BANDIT)


BOUNDED_SUMS = [le(step_sum, 1), le(ensemble_sum, index_noise**2), le(batch_sum, gradient_noise**2)]


@claim(
    "remark-5.2",
    "The logarithmic rate is uniform over all instances",
    place="Section 5, Remark 5.2; repeated in App. B and Remark I.1",
    says="The leading term d_eluder·log T is a guarantee over all instances that meet the "
    "assumptions, and exposes no gap.",
    idea="A uniform bound must cover the gap 1/√T, where every learner has regret of order √T. The "
    "single-action regret does not escape this: the lower bound is for that very regret.",
    reading=KIND_READING,
    fix=FIX,
    uses=["theorem-5.1", "lemma-D.3", "lemma-D.7"],
    repairs=[*BANDIT_REPAIRS, "theorem-5.1/lower-bound"],
)
def uniformity() -> Refutation:
    return on_the_hard_family(2 * log(T) + approximation, BANDIT)


@claim(
    "cor-5.3",
    "With bounded schedule sums, regret is of order d·log T",
    place="Section 5, Corollary 5.3",
    says="If the three schedule sums stay bounded, regret is Õ(d_eluder·log T).",
    idea="The witness for Theorem 5.1 has all three sums bounded, and regret of order √T. That "
    "lower bound is for every learner, so it also covers the idealised limit of vanishing steps "
    "and infinite ensembles and batches, in the paragraph before the corollary.",
    reading=KIND_READING,
    fix=FIX,
    covers=["eq-5.2", "section-5/idealised-limit"],
    uses=["theorem-5.1"],
    repairs=BANDIT_REPAIRS,
)
def corollary() -> Refutation:
    return on_the_hard_family(2 * log(T), BANDIT, BOUNDED_SUMS)


ONE_STATE = (
    "The MDP has one state and two actions, with rewards ½ ± θ/2 and θ* = ±1/√T. Its action "
    "values are the rewards plus a constant, so Assumption 6.1 holds. Line 9 of Algorithm 5 is "
    "read with the pseudo-reward, as section 6.2 says. The agent sees one comparison of single "
    "actions for each "
)


@claim(
    "theorem-6.2",
    "O-TDLE has regret of order H²·d·log T",
    place="Section 6.3, Theorem 6.2",
    says="With high probability, O-TDLE's regret over T episodes is Õ(H²·d_eluder·log T), plus "
    "approximation terms like those of the bandit.",
    idea="At horizon 1 with one state, an MDP is a bandit, as App. F itself notes. There every "
    "learner has regret of order √T on one of two instances.",
    reading=KIND_READING,
    fix="State a bound of order √T.",
    covers=["eq-6.2"],
    uses=[
        "theorem-5.1",
        "prop-E.4",
        "eq-F.3",
        "eq-F.4",
        "section-F.2/per-step",
        "lemma-D.3",
        "lemma-D.7",
    ],
    repairs=["theorem-6.2/repaired"],
    trials=[Trial("simulation", simulations.horizon_one)],
    pages=["mdp"],
)
def finite_horizon() -> Refutation:
    return on_the_hard_family(
        H**2 * 2 * log(T) + H * approximation, ONE_STATE + "episode.", values={H: 1}
    )


in_the_appendix = replace(
    finite_horizon, id="eq-F.1", place="App. F.1, eq. F.1, which restates Theorem 6.2", covers=()
)


@claim(
    "eq-F.2",
    "O-DQLE has regret of order d·log T/(1 − γ)³",
    place="App. F.1, eq. F.2",
    says="With high probability, O-DQLE's regret over T steps is Õ(d_eluder·log T/(1 − γ)³), plus "
    "approximation terms.",
    idea="With one state and a fixed discount, an MDP is a bandit. A policy that takes the worse "
    "action loses at least the gap. (App. F.3 ends with the power 2 of 1/(1 − γ), not 3; that is "
    "smaller still.)",
    reading=KIND_READING,
    fix="State a bound of order √T.",
    uses=["theorem-5.1", "eq-F.5", "section-F.3/advantages"],
    repairs=["eq-F.2/repaired"],
    pages=["mdp"],
)
def discounted() -> Refutation:
    gamma = bandits.gamma
    bound = (2 * log(T) + approximation) / (1 - gamma) ** 3
    return on_the_hard_family(bound, ONE_STATE + "step.", [lt(gamma, 1)], {gamma: half})


@claim(
    "section-F.3/advantages",
    "The expected advantages sum to order d·log T",
    place="App. F.3, the display before the end of the proof",
    says="The expected regrets of the single steps sum to Õ(d_eluder·log T), with no further term.",
    idea="With one state, a step's regret is the gap if it takes the worse action. At gap 1/√T "
    "these sum to √T/4 or more, on average over the two signs.",
    reading="We take the bound to be uniform over instances, as Remark 5.2 does, and allow any "
    "power of ln T.",
    fix="State a bound of order √T.",
    uses=["lemma-D.3", "lemma-D.8"],
    repairs=["eq-F.2/repaired"],
)
def summed_advantages() -> Refutation:
    average = gap * (E(wrong_plus) + E(wrong_minus)) / 2
    reached = Step(
        ge(average.subs(gap, 1 / sqrt(T)), sqrt(T) / 4),
        by(root_lower_bound.at()),
        "the lower bound for all learners",
    )
    return Refutation(
        Statement(
            [bandits.two_worlds(wrong_plus, wrong_minus, gap, T), le(gap, 1)],
            [le(average, 2 * polylog)],
            [C, log_power],
        ),
        {gap: 1 / sqrt(T)},
        [reached],
        grows=T,
        ratio=sqrt(T) / (8 * polylog),
        reason=ONE_STATE + "step.",
    )
