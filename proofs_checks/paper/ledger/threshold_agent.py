"""An agent that knows the baseline, and so beats the constant of Proposition I.2."""

from typing import Any

from sympy import pi

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Refutation,
    Statement,
    Step,
    by,
    claim,
    define,
    evaluation,
    family,
    ge,
    gt,
    le,
    log,
    notion,
    reaches,
    real,
    sigmoid,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import probability
from proofs_checks.kernel.cited.symbols import C, E, T, half, n, omega, p, t
from proofs_checks.paper.ledger import tail_sums
from proofs_checks.paper.ledger.toolbox import concluding
from theory.lower_bounds import arm_cost

NOTATION = {
    "R": "a bound on expected regret",
    "g": "how far the other arm's win rate is from ½",
    "phat()": "its observed win rate after n pulls, if it is the better arm",
    "qhat()": "the same, if it is the worse",
    "n": "a number of pulls",
}
good_mean, bad_mean = tail_sums.sample_mean, family("qhat", r"\hat q")(n, omega)
margin = tail_sums.margin


def _two_arms(lead: Any) -> list[Any]:
    return [
        probability.running_means(good_mean, half + lead),
        probability.running_means(bad_mean, half - lead),
    ]


baseline_plays = define(
    "M_0", total(total(E(reaches(half, good_mean + sqrt(log(t)) / sqrt(n))), n), t)
)
arm_plays = define("M_1", total(E(reaches(bad_mean + sqrt(log(T)) / sqrt(n), half)), n))


@claim(
    "prop-I.2/threshold-agent",
    "An agent with bounded regret when the baseline is the worse of two arms",
    place="App. I, the witness for prop-I.2/btl-only",
    says="The agent plays the other arm when it is unplayed or p̂ + √(ln t / n) > ½, and otherwise "
    "the baseline. If that arm wins at rate ½ + g, the baseline's expected plays are at most "
    "M₀ ≤ π²/(12g²). If it wins at rate ½ − g, its own expected plays are at most 1 + M₁, which is "
    "of order ln T. So the agent is uniformly good on all two-arm BTL instances.",
    idea="M₀ and M₁ are union bounds over the number n of pulls so far. Hoeffding's inequality "
    "bounds each term, and the sums converge.",
    mutants=[Mutant("the bound on M₀ is divided by 100", {"factor": Rational(1, 100)})],
)
def threshold_agent(factor: Any = 1) -> Proof:
    low = tail_sums.too_low.at({p: half + margin, tail_sums.bonus: sqrt(log(t))})
    high = tail_sums.too_high.at(
        {good_mean: bad_mean, p: half - margin, tail_sums.bonus: sqrt(log(T))}
    )
    per_round = total(E(reaches(half, good_mean + sqrt(log(t)) / sqrt(n))), n)
    steps = [
        each := Step(
            le(per_round, 1 / (2 * margin**2 * t**2)),
            by(low),
            "Hoeffding's inequality, summed over n",
        ),
        Step(
            le(baseline_plays, factor * pi**2 / (12 * margin**2)),
            by(termwise(each, t), probability.basel.at()),
            "sum over rounds",
        ),
        Step(
            le(arm_plays, (2 * log(T) + sqrt(2 * pi) * sqrt(log(T)) + 1) / (2 * margin**2)),
            by(high),
            "Hoeffding's inequality, summed over n",
        ),
    ]
    example = {
        T: 1,
        margin: half / 2,
        omega: (3 * half / 2, half / 2),
        good_mean: table(omega, 1, 0),
        bad_mean: table(omega, 0, 1),
    }
    return concluding(_two_arms(margin), steps, example, last=2)


@claim(
    "prop-I.2/btl-only",
    "The paper's constant, for learners that are good on BTL instances alone",
    place="Our remark on Proposition I.2",
    says="The bound of eq. I.1 holds for every learner that is uniformly good on BTL instances. On "
    "rewards (0.3, 0.7) with baseline 0, regret would then be at least half of 20.13·ln T, less a "
    "constant.",
    idea="The baseline wins half the time against itself, and the learner knows so without a pull. "
    "The threshold agent uses that, and its regret on this instance stays below 33.8 for ever.",
    reading="The paper does not claim this. Its proof defines “uniformly good” over every bandit "
    "instance, and so its proposition is true (prop-I.2).",
    repairs=["prop-I.2/known-baseline"],
)
def btl_only() -> Refutation:
    low, high, ceiling_of_regret = Rational(3, 10), Rational(7, 10), real("R")
    lead = sigmoid(high - low) - half
    bounds_regret = notion(
        "<0> is at least the expected regret in <1> rounds, on rewards (0.3, 0.7) with baseline 0, "
        "of a learner that is uniformly good on two-arm BTL instances"
    )
    cost, regret = arm_cost(low, high, low), (high - low) * baseline_plays
    steps = [
        Step(
            ge(baseline_plays, 0),
            by(termwise(ge(reaches(half, good_mean + sqrt(log(t)) / sqrt(n)), 0), omega, n, t)),
            "a sum of probabilities",
        ),
        Step(
            le(regret, Rational(338, 10)),
            by(threshold_agent.at({margin: lead})),
            "the threshold agent's bound",
        ),
        Step(gt(cost, 20), evaluation, "the paper's constant is 20.13"),
    ]
    return Refutation(
        Statement(
            [bounds_regret(ceiling_of_regret, T)],
            [le(cost * log(T) / 2, ceiling_of_regret + C)],
            [C],
        ),
        {ceiling_of_regret: regret},
        steps,
        grows=T,
        ratio=10 * log(T) / (34 + C),
        granted=_two_arms(lead),
        reason="The learner is the threshold agent. It plays the baseline in round t only if its "
        "index is at most ½ for some n, so M₀ bounds those plays. The rest only names two sample "
        "means.",
    )
