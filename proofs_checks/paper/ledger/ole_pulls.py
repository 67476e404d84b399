"""Lemmas on how often `ole-proved` pulls a worse arm."""

from typing import Any

from sympy import pi

from proofs_checks.authoring import (
    Proof,
    Statement,
    Step,
    Telescope,
    by,
    chain,
    define,
    eq,
    exceeds,
    exp,
    ge,
    gt,
    larger,
    le,
    lemma,
    log,
    positive,
    reaches,
    smaller,
    sqrt,
    termwise,
    total,
)
from proofs_checks.kernel.cited import ole_run, probability
from proofs_checks.kernel.cited.ole_run import (
    baseline_pulls,
    best_observed,
    best_rate,
    bonus,
    gap,
    least_bonus,
    noise,
    observed,
    pulls,
    rate,
    too_high,
    too_low,
    worse,
)
from proofs_checks.kernel.cited.symbols import E, K, T, delta, half, n, omega, p, x
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.ole_invariants import LOGIT_SLOPE
from theory.upper_bounds import ole_exploration

NOTATION = {
    "A": "the least bonus of an index, in units of √(8/n)",
    "B": "the largest bonus of an index, in units of √(8/n)",
    "Delta()": "arm a's gap: the best reward less its own",
    "W": "the number of worse arms other than the baseline",
    "a": "a worse arm other than the baseline",
    "l": "a multiple of Hoeffding's radius",
    "n": "a number of pulls",
    "n_0()": "the pulls of the baseline, or 0 if it is a best arm",
    "n_a()": "the pulls of arm a in T rounds",
    "p()": "arm a's win rate",
    "p_best": "a best arm's win rate",
    "phat_a()": "arm a's observed win rate after n pulls",
    "phat_best()": "the same for the best arm",
}

own_draws = probability.running_means(observed, rate)
best_draws = probability.running_means(best_observed, best_rate)
errors = total(too_low, n)
luck = positive("l", r"\ell")
one_pull = {
    T: 2,
    K: 2,
    worse: 1,
    omega: (1,),
    delta: half,
    gap: 1,
    pulls: 1,
    baseline_pulls: 0,
    rate: 0,
    observed: 0,
    best_rate: 1,
    best_observed: 1,
    bonus: 1,
    least_bonus: 3,
    luck: 1,
}


def _hoeffding(sample_mean: Any, mean: Any, margin: Any) -> Any:
    values = {probability.sample_mean: sample_mean, p: mean, probability.margin: margin}
    return probability.hoeffding.at(values)


def _exponent(count: Any, width: Any) -> Any:
    return 2 * larger((width * sqrt(count) - sqrt(8) * bonus) / LOGIT_SLOPE, 0) ** 2


optimistic_enough = ge(16 * least_bonus**2 / LOGIT_SLOPE**2, log(K * T / delta))


@lemma("The best arm's index is rarely too low")
def rarely_too_low() -> Proof:
    margin = least_bonus * noise / LOGIT_SLOPE
    exponent = 16 * least_bonus**2 / LOGIT_SLOPE**2
    steps = [
        same := Step(eq(too_low, reaches(best_rate - best_observed, margin)), by(), "divide"),
        rescaled := Step(eq(2 * n * larger(margin, 0) ** 2, exponent), by(), "n cancels"),
        each := chain(
            E(too_low),
            (
                "<=",
                exp(-exponent),
                by(termwise(same, omega), _hoeffding(best_observed, best_rate, margin), rescaled),
                "Hoeffding's inequality",
            ),
            (
                "<=",
                delta / (K * T),
                by(toolbox.exp_of_log.at({x: exponent, toolbox.big_y: K * T / delta})),
                "A is large enough",
            ),
        ),
        Step(le(E(errors), delta / K), by(termwise(each, n)), "a union bound over n"),
    ]
    return concluding([best_draws, optimistic_enough], steps, one_pull)


@lemma("A worse arm's index is rarely too high")
def rarely_too_high() -> Proof:
    needed = define("u", (gap - bonus * noise) / LOGIT_SLOPE)
    # Where no luck is needed, a margin of −1 or less makes the event certain.
    margin = needed - reaches(0, needed)
    exponent = -_exponent(n, gap)
    steps = [
        inside := Step(le(too_high, reaches(observed - rate, margin)), by(), "it needs luck"),
        clipped := Step(eq(larger(margin, 0), larger(needed, 0)), by(), "by cases"),
        rescaled := Step(eq(-2 * n * larger(needed, 0) ** 2, exponent), by(), "take √n inside"),
        Step(
            le(E(too_high), exp(exponent)),
            by(termwise(inside, omega), _hoeffding(observed, rate, margin), clipped, rescaled),
            "Hoeffding's inequality",
        ),
    ]
    return concluding([own_draws, ge(observed - rate, -1)], steps, one_pull)


_run: list[Any] = [own_draws, gt(gap, 0), *ole_run.on_every_run]


@lemma("The expected pulls of a worse arm")
def expected_pulls() -> Proof:
    speed, offset = gap / LOGIT_SLOPE, sqrt(8) * bonus / LOGIT_SLOPE
    exploration = ole_exploration(bonus, 1)
    capped = smaller(pulls, n + 1)
    tails = probability.gaussian_tail_sum.at({probability.g: speed, probability.offset: offset})
    tail = exp(-2 * larger(speed * sqrt(n) - offset, 0) ** 2)
    steps = [
        one_more := Step(
            le(capped - smaller(pulls, n), too_high + errors), by(), "another pull needs an error"
        ),
        counted := Step(
            le(pulls, 1 + total(too_high, n) + T * errors),
            by(termwise(one_more, n), Telescope(capped, n)),
            "sum over n",
        ),
        each := Step(le(E(too_high), tail), by(rarely_too_high.at()), "Hoeffding's inequality"),
        root := Step(le(sqrt(pi), 2), by(), "π is below 4"),
        high := chain(
            total(E(too_high), n),
            (
                "<=",
                (2 * offset**2 + sqrt(2 * pi) * offset + 1) / (2 * speed**2),
                by(termwise(each, n), tails),
                "compare the sum with the Gaussian integral",
            ),
            ("<=", exploration / gap**2, by(root), "complete the square"),
        ),
        Step(
            le(E(pulls), 1 + exploration / gap**2 + T * E(errors)),
            by(termwise(counted, omega), high),
            "take expectations",
        ),
    ]
    return concluding(_run, steps, one_pull)


def enough_pulls(luck: Any) -> Any:
    return ole_exploration(bonus, luck) / gap**2


@lemma("An arm with enough pulls needs much luck")
def much_luck() -> Proof:
    count, width = toolbox.big_x, toolbox.big_y
    far = ge(width * sqrt(count), sqrt(8) * (bonus + LOGIT_SLOPE / 4 * luck))
    steps = [
        rooted := Step(far, by(), "take roots"),
        Step(ge(_exponent(count, width), luck**2), by(rooted), "rearrange, and square"),
    ]
    enough = ge(count * width**2, ole_exploration(bonus, luck))
    return concluding([enough], steps, {count: 49, width: 1, bonus: 1, luck: 1})


def first_beyond(threshold: Any) -> Any:
    """1 at the least n that reaches the threshold, and 0 at every other."""
    return reaches(n, threshold) - reaches(n - 1, threshold)


def lucky_at(threshold: Any) -> Any:
    return total(first_beyond(threshold) * too_high, n)


@lemma("The likely pulls of a worse arm")
def likely_pulls() -> Proof:
    enough = define("m", enough_pulls(luck))
    first, many = define("w", first_beyond(enough)), exceeds(pulls, 1 + enough)
    beyond = larger(n, enough)
    steps = [
        above := Step(gt(enough, 0), by(), "the gap is positive"),
        once := Step(
            eq(total(first, n), reaches(T, enough)),
            by(Telescope(reaches(n, enough), n), above),
            "telescope",
        ),
        passed := Step(
            le(first * many, first * too_high + first * errors),
            by(),
            "to pass 1 + m pulls, an arm must be pulled again at the first count beyond m",
        ),
        counted := Step(
            le(many, lucky_at(enough) + errors),
            by(termwise(passed, n), once, termwise(ge(too_low, 0), n)),
            "sum over n",
        ),
        lucky := Step(
            ge(_exponent(beyond, gap), luck**2),
            by(much_luck.at({toolbox.big_x: beyond, toolbox.big_y: gap})),
            "beyond m it needs much luck",
        ),
        there := Step(le(first * luck**2, first * _exponent(n, gap)), by(lucky), "w is 0 before m"),
        rare := Step(
            le(first * E(too_high), first * exp(-(luck**2))),
            by(rarely_too_high.at(), there),
            "Hoeffding's inequality",
        ),
        summed := Step(
            le(E(lucky_at(enough)), exp(-(luck**2))), by(termwise(rare, n), once), "sum over n"
        ),
    ]
    return Proof(Statement(_run, [counted.relation, summed.relation]), steps, one_pull)
