"""What is true about regret: a gap-free √T bound, and a gap-dependent logarithmic one."""

from collections.abc import Sequence
from typing import Any

from sympy import pi

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Statement,
    Step,
    Trial,
    between,
    by,
    chain,
    claim,
    define,
    eq,
    exceeds,
    family,
    ge,
    gt,
    le,
    log,
    lt,
    reaches,
    real,
    sigmoid,
    slope,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited import bandits, probability
from proofs_checks.kernel.cited.symbols import E, H, K, T, a, b, eta, half, n, omega, p, t, x, y
from proofs_checks.paper.ledger import tail_sums, toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.upper_bounds import exp3_regret, ucb_exploration

NOTATION = {
    "M()": "the lowest that the best arm's index ever is",
    "P()": "the chance that arm a is played in round t, or that it is played again after n pulls",
    "d()": "how far arm a's win rate is below the best",
    "ellhat()": "the importance-weighted loss of arm a in round t",
    "ellhat_best()": "that of the best arm",
    "p_best": "the best win rate",
    "phat_a()": "arm a's observed win rate after n pulls",
    "phat_best()": "the same for the best arm",
    "z()": "arm a's logit against the baseline",
    "z_best": "the best arm's logit",
    "n": "a number of pulls",
}

arm_logit, best_logit = family("z")(a), real("z_best", "z^*")
chance = bandits.chance
regret = define(
    "Regret",
    total(total(E(chance) * (best_logit - arm_logit), a), t),
    r"\mathbb{E}\,\mathrm{Regret}",
)
learning_rate = sqrt(2 * log(K) / (T * K))
exp3_setting = bandits.exp3_run(
    chance, 1 - sigmoid(arm_logit), 1 - sigmoid(best_logit), learning_rate
)
first_round = {
    T: 1,
    K: 2,
    omega: (1,),
    chance: half,
    arm_logit: table(a, 0, 1),
    best_logit: 1,
    b: 1,
}
far_apart = {arm_logit: table(a, -1000, 1)}
UNBOUNDED = Mutant("the lower bound on the logits is dropped", {"bounded": False}, far_apart)


def _exp3_hypotheses(bound: Any, bounded: bool) -> list[Any]:
    below = [le(-bound, arm_logit)] if bounded else []
    return [exp3_setting, ge(K, 2), *below, le(arm_logit, best_logit), le(best_logit, bound)]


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
    mutants=[UNBOUNDED],
    trials=[Trial("simulation", simulations.exp3_bound)],
)
def gap_free(bounded: bool = True) -> Proof:
    rate = define("eta", learning_rate)
    values = {
        bandits.mean_loss: 1 - sigmoid(arm_logit),
        bandits.least_loss: 1 - sigmoid(best_logit),
        eta: rate,
    }
    hedge, estimate, best = bandits.hedge.at(values), bandits.estimate, bandits.best_estimate
    shortfall = sigmoid(best_logit) - sigmoid(arm_logit)
    in_win_rates = define("W", total(total(E(chance) * shortfall, a), t))
    estimated = total(total(chance * estimate, a) - best, t)
    squares = total(total(chance * estimate**2, a), t)
    steps = [
        Step(gt(log(K), 0), by(), "there are at least two arms"),
        separated := Step(
            ge(shortfall, slope(b) * (best_logit - arm_logit)),
            by(toolbox.link_separates.at({x: arm_logit, y: best_logit})),
            "the slope of σ is at least σ′(b)",
        ),
        weights := Step(
            le(estimated, log(K) / rate + rate / 2 * squares),
            by(hedge),
            "exponential weights, on the estimated losses",
        ),
        played := Step(
            eq(total(E(chance * estimate), a), total((1 - sigmoid(arm_logit)) * E(chance), a)),
            by(
                termwise(
                    Step(
                        eq(E(chance * estimate), (1 - sigmoid(arm_logit)) * E(chance)),
                        by(hedge),
                        "the estimates are unbiased",
                    ),
                    a,
                )
            ),
            "sum over arms",
        ),
        unbiased := Step(
            eq(total(E(chance * estimate), a) - E(best), total(E(chance) * shortfall, a)),
            by(played, hedge),
            "so is the best arm's estimate, and the chances of the arms sum to 1",
        ),
        second := Step(
            le(E(chance * estimate**2), 1),
            by(hedge),
            "importance weights cancel in the second moment",
        ),
        weighted := Step(
            ge(E(chance) * shortfall, slope(b) * E(chance) * (best_logit - arm_logit)),
            by(separated, hedge),
            "weigh by the chance of playing a",
        ),
        summed := chain(
            in_win_rates,
            ("=", E(estimated), by(termwise(unbiased, t)), "sum over rounds"),
            (
                "<=",
                log(K) / rate + rate / 2 * E(squares),
                by(termwise(weights, omega)),
                "take expectations",
            ),
            (
                "<=",
                log(K) / rate + rate / 2 * T * K,
                by(termwise(second, a, t)),
                "bound the second moments",
            ),
            ("=", sqrt(2 * T * K * log(K)), by(), "by the choice of η"),
        ),
        Step(
            le(regret, exp3_regret(K, T, b)),
            by(termwise(weighted, a, t), summed, toolbox.link_range.at({x: b})),
            "from win rates to rewards",
        ),
    ]
    return concluding(_exp3_hypotheses(b, bounded), steps, first_round)


def _policies_as_arms(bound: Any, extra: Sequence[Any], values: dict, bounded: bool) -> Proof:
    step = Step(
        le(regret, exp3_regret(K, T, bound)), by(gap_free.at({b: bound})), "each policy is an arm"
    )
    return concluding(
        [*extra, *_exp3_hypotheses(bound, bounded)], [step], {**first_round, **values}
    )


MDP_READING = (
    "This is far weaker than what the paper claims: K is exponential, and random transitions are "
    "not covered. It is the order in T that theorem-5.1/lower-bound allows. Nothing is proved "
    "about the regret of O-TDLE or O-DQLE."
)


@claim(
    "theorem-6.2/repaired",
    "Episodic regret of order √T, for deterministic transitions",
    place="Section 6.3, Theorem 6.2, repaired",
    says="In a deterministic MDP of horizon H with a fixed start state, let each of the K action "
    "sequences be an arm, whose logit z is its return less a reference trajectory's. Exp3 has "
    "expected regret at most √(2TK ln K)/σ′(H) over T episodes.",
    idea="Returns lie in [0, H], so this is the gap-free bandit bound with b = H.",
    reading=MDP_READING,
    mutants=[UNBOUNDED],
)
def episodic(bounded: bool = True) -> Proof:
    return _policies_as_arms(H, [], {H: 1}, bounded)


@claim(
    "eq-F.2/repaired",
    "Discounted regret of order √T, for deterministic transitions",
    place="App. F.1, eq. F.2, repaired",
    says="In a deterministic discounted MDP with a fixed start state, let each of the K "
    "stationary policies be an arm, whose logit z is its return less a reference trajectory's. "
    "Exp3 has expected regret at most √(2TK ln K)/σ′(1/(1 − γ)) over T comparisons.",
    idea="Returns lie in [0, 1/(1 − γ)], so this is the gap-free bandit bound with that logit "
    "bound.",
    reading=MDP_READING,
    mutants=[UNBOUNDED],
)
def discounted(bounded: bool = True) -> Proof:
    gamma = bandits.gamma
    return _policies_as_arms(1 / (1 - gamma), [lt(gamma, 1)], {gamma: half}, bounded)


@claim(
    "theorem-5.1/gap-dependent",
    "UCB has regret of order ln T over the gaps",
    place="Section 5, Theorem 5.1, repaired with gaps",
    says="Against a fixed baseline, the agent ucb plays each arm once and then the largest index "
    "p̂ + √(ln T/2n). An arm whose win rate is dₐ below the best is pulled at most 1 + G/dₐ² times "
    "in expectation, where G = (32/49)(ln T + √(π ln T) + 1) + 16/ln T. Regret is at most the sum "
    "of those bounds times the gaps Δₐ, over the K worse arms.",
    idea="Let P mark that arm a is pulled again after n pulls, and let M be the lowest that the "
    "best arm's index ever falls. A pull needs an index of at least M. Split at dₐ/8 below the "
    "best win rate: either the arm's index is above that line, or the best arm's once fell below "
    "it. Hoeffding's inequality bounds both.",
    reading="This is a bound for ucb. The one for OLE is theorem-5.1/ole. "
    "Since dₐ ≥ σ′(1)·Δₐ, the bound is of order Σ ln T/Δₐ.",
    constant="Σ Δₐ(1 + G/dₐ²), G ≈ 0.65 ln T",
    mutants=[Mutant("G/dₐ² is subtracted, not added", {"sign": -1})],
    trials=[Trial("simulation", simulations.ucb_bound)],
)
def gap_dependent(sign: int = 1) -> Proof:
    best_rate, lead, arm_gap = bandits.best_mean, family("d")(a), bandits.arm_gap
    own, best = (
        family("phat_a", r"\hat p")(a, n, omega),
        family("phat_best", r"\hat p^{\,*}")(n, omega),
    )
    pulled, lowest = family("P")(a, n, omega), family("M")(omega)
    bonus = sqrt(log(T) / 2)
    own_index, best_index = (
        define("U", own + bonus / sqrt(n)),
        define("U_best", best + bonus / sqrt(n), "U^*"),
    )
    line, pulls = best_rate - lead / 8, define("N_a", 1 + total(pulled, n))
    high, low, fell = reaches(own_index, line), reaches(line, best_index), exceeds(line, lowest)
    shared = {tail_sums.bonus: bonus}
    too_high = tail_sums.too_high.at(
        {**shared, tail_sums.sample_mean: own, p: best_rate - lead, tail_sums.margin: 7 * lead / 8}
    )
    too_low = tail_sums.too_low_with_bonus.at(
        {**shared, tail_sums.sample_mean: best, p: best_rate, tail_sums.margin: lead / 8}
    )
    limit = 1 + sign * define("G", ucb_exploration(log(T))) / lead**2
    steps = [
        Step(gt(log(T), 0), by(), "there are at least two rounds"),
        split := Step(
            le(pulled, high + fell),
            by(),
            "draw a line at p* − dₐ/8. A pull needs an index of at least M, so the index is above "
            "the line or M is below it",
        ),
        attained := Step(
            le(fell * reaches(lowest, best_index), low),
            by(),
            "if M is below the line, so is an index that attains it",
        ),
        union := Step(
            le(fell, total(low, n)),
            by(termwise(attained, n), termwise(ge(low, 0), n)),
            "a union bound",
        ),
        counted := Step(
            le(pulls, 1 + total(high, n) + T * total(low, n)),
            by(termwise(split, n), union),
            "sum over n",
        ),
        rarely_high := Step(
            le(total(E(high), n), Rational(32, 49) * (log(T) + sqrt(pi * log(T)) + 1) / lead**2),
            by(too_high),
            "the arm's index is rarely above the line",
        ),
        rarely_low := Step(
            le(T * total(E(low), n), 16 / (log(T) * lead**2)),
            by(too_low),
            "the best arm's is rarely below it",
        ),
        each := Step(
            le(E(pulls), limit),
            by(termwise(counted, omega), rarely_high, rarely_low),
            "take expectations",
        ),
        weighted := Step(le(arm_gap * E(pulls), arm_gap * limit), by(each), "weigh by the gap"),
        summed := Step(
            le(total(arm_gap * E(pulls), a), total(arm_gap * limit, a)),
            by(termwise(weighted, a)),
            "sum over the worse arms",
        ),
    ]
    hypotheses: list[Any] = [
        probability.running_means(own, best_rate - lead),
        probability.running_means(best, best_rate),
        *(ge(T, 2), gt(lead, 0), ge(arm_gap, 0), *between(0, pulled, 1)),
        ge(pulled * (own_index - lowest), 0),
        ge(total(reaches(lowest, best_index), n), 1),
    ]
    sure_things = {
        T: 2,
        K: 1,
        omega: (1,),
        best_rate: 1,
        lead: 1,
        arm_gap: 1,
        own: 0,
        best: 1,
        pulled: 0,
        lowest: 1 + bonus.subs(T, 2) / sqrt(2),
    }
    return Proof(Statement(hypotheses, [each.relation, summed.relation]), steps, sure_things)
