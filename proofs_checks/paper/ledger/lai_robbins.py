"""Proposition I.2: the logarithmic lower bound against a fixed baseline."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    OneTerm,
    Proof,
    Rational,
    Refutation,
    Statement,
    Step,
    Trial,
    by,
    chain,
    claim,
    define,
    eq,
    family,
    ge,
    gt,
    identity,
    kl,
    le,
    log,
    lt,
    real,
    sigmoid,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited import bandits
from proofs_checks.kernel.cited.symbols import C, E, K, T, a, half, omega, p, q, t, x, y
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.lower_bounds import arm_cost

NOTATION = {
    "K": "the number of arms that the sum is over",
    "N()": "the expected pulls of arm a",
    "P()": "1 if arm a is played in round t, else 0",
    "R": "a bound on expected regret",
    "l": "the least reward",
    "n": "the arm's expected pulls",
    "nu()": "the liminf of arm a's expected pulls over ln T",
    "p": "the arm's win rate",
    "q": "its raised win rate",
    "s": "its expected share of the pulls once it is raised",
    "r()": "the reward of arm a",
    "r_0": "the baseline's reward",
    "r_best": "the best reward",
    "rate": "the liminf of expected regret over ln T",
}

reward, best, baseline = family("r")(a), real("r_best", "r^*"), real("r_0")
rate, pull_rate = bandits.rate, bandits.pull_rate
arm_mean, best_mean = sigmoid(reward - baseline), sigmoid(best - baseline)
means = {bandits.arm_mean: arm_mean, bandits.best_mean: best_mean}
summed_rate = bandits.regret_rate(rate, pull_rate, best - reward)
constant = total(arm_cost(reward, best, baseline), a)
setting = [bandits.good_everywhere(pull_rate, arm_mean, best_mean), summed_rate, lt(reward, best)]
# KL-UCB attains the bound, on one worse arm beside a baseline that is best.
_divergence = kl(sigmoid(-half), half)
kl_ucb = {
    K: 1,
    reward: 0,
    best: half,
    baseline: half,
    pull_rate: 1 / _divergence,
    rate: half / _divergence,
}
PAST_SHARP = Mutant(
    "the constant is raised by 1%, past what KL-UCB attains", {"factor": Rational(101, 100)}
)


def _ordered_win_rates() -> list[Step]:
    low, high = reward - baseline, best - baseline
    return [
        Step(gt(arm_mean, 0), by(toolbox.link_range.at({x: low})), "a win rate is positive"),
        Step(lt(best_mean, 1), by(toolbox.link_range.at({x: high})), "and below 1"),
        Step(
            lt(arm_mean, best_mean),
            by(toolbox.link_increases_strictly.at({x: low, y: high})),
            "a worse arm wins less",
        ),
        Step(
            gt(kl(arm_mean, best_mean), 0),
            by(toolbox.pinsker.at({p: arm_mean, q: best_mean})),
            "so the divergence is positive",
        ),
    ]


def _sum_over_arms(cited: Any, factor: Any) -> list[Step]:
    each = Step(
        ge((best - reward) * pull_rate, arm_cost(reward, best, baseline)),
        by(cited),
        "the cited bound gives νₐ ≥ 1/kl; multiply by the gap",
    )
    last = chain(
        rate,
        (
            ">=",
            total((best - reward) * pull_rate, a),
            by(bandits.fatou.at({bandits.arm_gap: best - reward})),
            "regret is the sum of gaps times pulls",
        ),
        (">=", factor * constant, by(termwise(each, a)), "sum over the arms"),
    )
    return [*_ordered_win_rates(), each, last]


@claim(
    "prop-I.2",
    "The Lai–Robbins bound for BTL feedback",
    place="App. I, Proposition I.2",
    says="A uniformly good learner has liminf E Regret / ln T at least the sum, over the K worse "
    "arms, of the gap over kl(pₐ ‖ p*), where p is the win rate against the baseline.",
    idea="Against a fixed baseline, the problem is a Bernoulli bandit whose means are the win "
    "rates.",
    reading="“Uniformly good” means on every Bernoulli bandit, as the paper's proof defines it, "
    "but for one misprint there (section-I/uniformly-good). "
    "For learners that need only be good on BTL instances, see prop-I.2/btl-only. The bound is "
    "asymptotic, so no simulation can test it; prop-I.2/finite-time can be tested.",
    constant="Σ Δₐ / kl(pₐ ‖ p*)",
    covers=["eq-I.1"],
    uses=["eq-I.2", "eq-I.3"],
    mutants=[PAST_SHARP],
)
def paper_reading(factor: Any = 1) -> Proof:
    return concluding(setting, _sum_over_arms(bandits.lai_robbins.at(means), factor), kl_ucb)


@claim(
    "eq-I.3",
    "Each worse arm is pulled at least ln T / kl times",
    place="App. I, eq. I.3",
    says="A uniformly good learner has liminf E Nₐ / ln T ≥ 1/kl(pₐ ‖ p*) for each worse arm.",
    idea="This is the theorem of Lai and Robbins.",
    mutants=[PAST_SHARP],
)
def pulls_per_arm(factor: Any = 1) -> Proof:
    last = Step(
        ge(pull_rate, factor / kl(arm_mean, best_mean)),
        by(bandits.lai_robbins.at(means)),
        "as cited",
    )
    return concluding([setting[0], setting[2]], [*_ordered_win_rates(), last], kl_ucb)


@claim(
    "eq-I.2",
    "Expected regret is the sum of gaps times expected pulls",
    place="App. I, eq. I.2",
    says="With P the indicator that arm a is played in round t, E Regret = Σₐ Δₐ E Nₐ.",
    idea="Exchange the sums and the expectation.",
    mutants=[Mutant("the pulls are counted twice", {"factor": 2})],
)
def regret_by_arm(factor: int = 1) -> Proof:
    played, arm_gap = family("P")(t, a, omega), bandits.arm_gap
    regret, pulls = (
        define("Regret", total(total(arm_gap * played, a), t), r"\mathrm{Regret}"),
        define("N_a", total(played, t)),
    )
    step = Step(eq(E(regret), factor * total(arm_gap * E(pulls), a)), identity, "linearity")
    return concluding([], [step], {T: 2, K: 1, omega: (1,), played: 1, arm_gap: half})


mean_pulls, budget = family("N")(a), real("R")


def _regret_at_most(limit: Any) -> list[Any]:
    gap = bandits.arm_gap
    return [
        ge(mean_pulls, 0),
        eq(total(mean_pulls, a), T),
        ge(gap, 0),
        le(total(gap * mean_pulls, a), limit),
    ]


@claim(
    "section-I/uniformly-good",
    "A uniformly good learner pulls every arm rarely",
    place="App. I, proof of Proposition I.2, step 2",
    says="If regret grows more slowly than every power of T, then so do the expected pulls Nₐ of "
    "all arms. In particular, on two arms with gaps 0 and ½, regret at most √T keeps each Nₐ of "
    "order √T.",
    idea="The pulls sum to T, so no learner does this. The best arm must be left out, as Lai and "
    "Robbins do.",
    slip="A misprint: “all arms” stands for “all worse arms”.",
    fix="Write “all arms y ≠ y*”.",
    repairs=["section-I/worse-arms"],
)
def all_arms() -> Refutation:
    # One instance, so that no gap can shrink with T.
    instance = [eq(K, 2), eq(bandits.arm_gap, (a - 1) / 2)]
    return Refutation(
        Statement([*instance, *_regret_at_most(sqrt(T))], [le(mean_pulls, C * sqrt(T))], [C]),
        {K: 2, mean_pulls: table(a, T, 0), bandits.arm_gap: table(a, 0, half)},
        grows=T,
    )


@claim(
    "section-I/worse-arms",
    "Small regret means few pulls of each worse arm",
    place="App. I, proof of Proposition I.2, step 2, repaired",
    says="If expected regret is at most R, an arm with gap Δₐ > 0 is pulled at most R/Δₐ times in "
    "expectation.",
    idea="One arm's share of the regret is at most the whole.",
    mutants=[Mutant("R is halved", {"factor": half})],
)
def worse_arms(factor: Any = 1) -> Proof:
    share = bandits.arm_gap * mean_pulls
    step = Step(le(share, factor * budget), by(OneTerm(share, a)), "one term is at most the sum")
    example = {K: 2, T: 2, mean_pulls: 1, bandits.arm_gap: table(a, 0, half), budget: half}
    return concluding(_regret_at_most(budget), [step], example)


@claim(
    "remark-I.1",
    "Regret grows at least logarithmically on every instance",
    place="App. I, Remark I.1, first paragraph, and the last sentence of Proposition I.2",
    says="A uniformly good learner has liminf E Regret / ln T ≥ Σ 8/Δₐ, which is at least 8 for "
    "each worse arm. So one positive constant serves for all instances with two or more arms.",
    idea="The kl between two win rates is at most an eighth of the squared gap.",
    reading="This is the remark's lower bound. Its later sentences rest on Theorem 5.1 as a "
    "uniform guarantee; those are judged under remark-5.2.",
    uses=["prop-I.2"],
    mutants=[Mutant("the constant 8 becomes 8.3", {"eight": Rational(83, 10)})],
)
def logarithmic_floor(eight: Any = 8) -> Proof:
    curvature = toolbox.kl_from_above.at({x: reward - baseline, y: best - baseline})
    steps = [
        *_ordered_win_rates(),
        each := Step(
            ge(arm_cost(reward, best, baseline), eight / (best - reward)),
            by(curvature),
            "kl ≤ Δ²/8",
        ),
        Step(
            ge(rate, total(eight / (best - reward), a)),
            by(paper_reading.at(), termwise(each, a)),
            "Proposition I.2",
        ),
        Step(
            ge(rate, eight * K),
            by(termwise(ge(eight / (best - reward), eight), a)),
            "gaps are at most 1",
        ),
    ]
    return concluding([*setting, ge(reward, 0), le(best, 1)], steps, kl_ucb, last=2)


@claim(
    "prop-I.2/known-baseline",
    "The lower bound for learners that know the baseline",
    place="App. I, Proposition I.2, repaired",
    says="A learner that is uniformly good on BTL instances pays the paper's term for each of the "
    "K worse arms other than the baseline, whose win rate of ½ is known without a pull.",
    idea="Let ℓ be the lowest reward. Any reward vector in [ℓ, ℓ + 1] is a BTL instance after a "
    "shift, so an arm other than the baseline can be raised past the best, and the usual change of "
    "measure applies to it. The baseline cannot be raised on its own.",
    reading="The proof needs the rewards to span less than 1. If the best arm is a full unit "
    "above the baseline, no alternative can confuse, and `ole-check lai-robbins` reports 0. If "
    "only another arm is a full unit below the best, it reports this sum; that edge is not "
    "checked here.",
    constant="the same sum, without the baseline",
    trials=[Trial("simulation", simulations.logarithmic_growth)],
    mutants=[PAST_SHARP],
)
def known_baseline(factor: Any = 1) -> Proof:
    lowest = toolbox.low
    top = sigmoid(lowest + 1 - baseline)
    room = toolbox.link_increases_strictly.at({x: best - baseline, y: lowest + 1 - baseline})
    steps = [
        Step(lt(best_mean, top), by(room), "there is room above the best arm"),
        *_sum_over_arms(bandits.restricted_lai_robbins.at({**means, q: top}), factor),
    ]
    hypotheses = [
        bandits.good_up_to(pull_rate, arm_mean, best_mean, top),
        *setting[1:],
        lt(best, lowest + 1),
    ]
    return concluding(hypotheses, steps, {**kl_ucb, lowest: 0})


@claim(
    "prop-I.2/finite-time",
    "A lower bound on pulls at a finite horizon",
    place="App. I, a testable form of Proposition I.2",
    says="If a learner gives an arm a share s of the pulls once its win rate is raised from p to "
    "q, then its expected pulls n of that arm at rate p obey n·kl(p ‖ q) ≥ kl(n/T ‖ s), and so "
    "n·kl(p ‖ q) ≥ (1 − n/T)·ln(1/(1 − s)) − ln 2.",
    idea="A learner can act differently on two instances only as far as its data tell them apart.",
    mutants=[Mutant("ln 2 is added, not subtracted", {"sign": 1})],
    trials=[Trial("simulation", simulations.finite_time_lower_bounds)],
)
def finite_time(sign: int = -1) -> Proof:
    pulls, share, theorem = bandits.pulls, bandits.share, bandits.change_of_measure
    used = pulls / T
    explicit = -(1 - used) * log(1 - share)
    steps = [
        split := Step(
            eq(kl(used, share), explicit - used * log(share) + kl(used, half) - log(2)),
            identity,
            "expand kl",
        ),
        cited := Step(ge(pulls * kl(p, q), kl(used, share)), by(theorem.at()), "change of measure"),
        Step(
            ge(pulls * kl(p, q), explicit + sign * log(2)),
            by(split, cited, toolbox.pinsker.at({p: used, q: half})),
            "in the first step, kl(n/T ‖ ½) and −(n/T)·ln s are not negative: drop them",
        ),
    ]
    uniform_play = {T: 2, pulls: 1, share: half, p: half, q: Rational(3, 5)}
    return concluding(theorem.statement.hypotheses, steps, uniform_play, last=2)
