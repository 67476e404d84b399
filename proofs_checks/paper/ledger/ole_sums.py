"""Lemmas that turn what the ensemble guarantees on every run into bounds on regret."""

from typing import Any

from proofs_checks.authoring import (
    OneTerm,
    Proof,
    Statement,
    Step,
    between,
    by,
    define,
    exceeds,
    family,
    ge,
    gt,
    larger,
    le,
    lemma,
    log,
    lt,
    positive,
    sqrt,
    termwise,
    total,
)
from proofs_checks.kernel.cited import ole_run
from proofs_checks.kernel.cited.ole_run import (
    a,
    baseline_gap,
    baseline_pulls,
    bonus,
    gap,
    pulls,
    regret,
    too_high,
    too_low,
    worse,
)
from proofs_checks.kernel.cited.symbols import E, K, T, delta, n, omega
from proofs_checks.paper.ledger import ole_pulls
from proofs_checks.paper.ledger.ole_pulls import enough_pulls, errors, first_beyond, luck, lucky_at
from proofs_checks.paper.ledger.toolbox import concluding
from theory.upper_bounds import ole_exploration

NOTATION = {
    **ole_pulls.NOTATION,
    "Delta_0": "the baseline's gap",
    "c": "the pulls that each arm may have for free",
    "G": "the pulls beyond those, times the squared gap",
    "lambda": "a gap at which to split the arms",
}

free_pulls = 1 + T * delta
likely_luck = sqrt(log(K / delta))
on_average = define("G", ole_exploration(bonus, 1))
most_likely = define("G_delta", ole_exploration(bonus, likely_luck))

gaps = baseline_gap + total(gap, a)
draws_and_gaps: list[Any] = [
    ole_pulls.own_draws,
    ole_pulls.best_draws,
    *(lt(delta, 1), le(worse, K - 1), gt(gap, 0), le(gap, 1), *between(0, baseline_gap, 1)),
]
setting = [*draws_and_gaps, ole_pulls.optimistic_enough, *ole_run.on_every_run]
example = {key: value for key, value in ole_pulls.one_pull.items() if key != luck}
example[baseline_gap] = 0


def bound_with_gaps(free: Any, cost: Any) -> Any:
    return free * gaps + total(cost / gap, a)


def bound_without_gaps(free: Any, cost: Any) -> Any:
    return free * K + sqrt(cost * (K - 1) * T)


# On a run with no error of either kind, this is 0.
faults = define("F", errors + total(lucky_at(enough_pulls(likely_luck)), a))


@lemma("The pulls of ole-proved")
def pulls_of_each_arm() -> Proof:
    enough = enough_pulls(likely_luck)
    likely = ole_pulls.likely_pulls.at({luck: likely_luck})
    lucky = lucky_at(enough)
    steps = [
        Step(gt(log(K / delta), 0), by(), "δ is below 1"),
        rare := Step(
            le(E(errors), delta / K), by(ole_pulls.rarely_too_low.at()), "optimism rarely fails"
        ),
        some := Step(ge(errors, 0), by(termwise(ge(too_low, 0), n)), "it counts errors"),
        blamed := Step(
            le(baseline_pulls, T * errors), by(some), "only an error lets the baseline be pulled"
        ),
        sign := Step(
            ge(lucky, 0), by(termwise(ge(first_beyond(enough) * too_high, 0), n)), "it counts luck"
        ),
        each := Step(le(E(lucky), delta / K), by(likely), "by the choice of ℓ"),
        Step(
            le(E(baseline_pulls), free_pulls),
            by(termwise(blamed, omega), rare),
            "take expectations",
        ),
        Step(
            le(E(pulls), free_pulls + on_average / gap**2),
            by(ole_pulls.expected_pulls.at(), rare),
            "the expected pulls of a worse arm",
        ),
        Step(le(E(faults), delta), by(termwise(each, a), rare), "a union bound over the arms"),
        Step(
            le(exceeds(pulls, 1 + most_likely / gap**2), faults),
            by(likely, OneTerm(lucky, a), sign),
            "too many pulls need a fault",
        ),
        Step(
            le(exceeds(baseline_pulls, 0), faults),
            by(termwise(sign, a)),
            "so does any pull of a worse baseline",
        ),
    ]
    return concluding(setting, steps, example, last=5)


def _with_high_probability(without_fault: Step, bound: Any) -> list[Step]:
    """From Regret ≤ bound on the runs where F < 1."""
    facts = pulls_of_each_arm.at()
    broken = Step(
        le(exceeds(regret, bound), faults), by(without_fault, facts), "else there is a fault"
    )
    chance = Step(
        le(E(exceeds(regret, bound)), delta),
        by(termwise(broken, omega), facts),
        "take expectations",
    )
    return [broken, chance]


sound = define("S", exceeds(1, faults))


@lemma("From pulls to regret, with the gaps")
def with_gaps() -> Proof:
    facts = pulls_of_each_arm.at()
    expected = bound_with_gaps(free_pulls, on_average)
    likely = bound_with_gaps(1, most_likely)
    steps = [
        weighted := Step(
            le(gap * E(pulls), free_pulls * gap + on_average / gap), by(facts), "weigh by the gap"
        ),
        baseline := Step(
            le(baseline_gap * E(baseline_pulls), baseline_gap * free_pulls), by(facts), "likewise"
        ),
        mean := Step(
            le(E(regret), expected), by(termwise(weighted, a), baseline), "sum over the arms"
        ),
        few := Step(
            le(sound * pulls, sound * (1 + most_likely / gap**2)),
            by(facts),
            "S marks a run with no fault",
        ),
        none := Step(le(sound * baseline_pulls, 0), by(facts), "likewise"),
        each := Step(
            le(sound * gap * pulls, sound * (gap + most_likely / gap)), by(few), "weigh by the gap"
        ),
        summed := Step(
            le(sound * regret, sound * likely), by(termwise(each, a), none), "sum over the arms"
        ),
    ]
    steps += _with_high_probability(summed, likely)
    return Proof(Statement(setting, [mean.relation, steps[-1].relation]), steps, example)


counts, spare, cost = family("y")(a), positive("c"), positive("G")


@lemma("From bounds on the pulls to a bound with no gaps")
def forget_the_gaps() -> Proof:
    split = positive("lambda")
    beyond = larger(counts - spare, 0)
    steps = [
        bounded := Step(le(gap**2 * beyond, cost), by(), "by the bound on the pulls"),
        means := Step(
            le(2 * split * gap * beyond, split**2 * beyond + gap**2 * beyond), by(), "a square"
        ),
        each := Step(
            le(2 * split * gap * counts, 2 * split * spare + split**2 * counts + cost),
            by(bounded, means),
            "a gap is at most 1",
        ),
        Step(
            le(total(gap * counts, a), spare * worse + (split * T + cost * worse / split) / 2),
            by(termwise(each, a)),
            "sum over the arms",
        ),
    ]
    hypotheses = [
        *(gt(gap, 0), le(gap, 1), ge(counts, 0), le(total(counts, a), T)),
        le(counts, spare + cost / gap**2),
    ]
    return concluding(
        hypotheses, steps, {T: 1, worse: 1, gap: 1, counts: 1, spare: 1, cost: 1, split: 1}
    )


@lemma("The best place to split the gaps")
def best_split() -> Proof:
    root = sqrt(cost * (K - 1) * T)
    split = root / T
    steps = [
        above := Step(gt(root, 0), by(), "there is a worse arm"),
        summed := Step(
            le(total(gap * counts, a), spare * worse + (root + cost * worse / split) / 2),
            by(forget_the_gaps.at({positive("lambda"): split})),
            "split at √(G(K − 1)/T)",
        ),
        balanced := Step(le(cost * worse / split, root), by(above), "W is below K"),
        Step(le(total(gap * counts, a), spare * (K - 1) + root), by(summed, balanced), "add"),
    ]
    hypotheses = [*forget_the_gaps.build().statement.hypotheses, le(worse, K - 1)]
    return concluding(
        hypotheses, steps, {T: 1, K: 2, worse: 1, gap: 1, counts: 1, spare: 1, cost: 1}
    )


@lemma("From pulls to regret, without the gaps")
def without_gaps() -> Proof:
    facts = pulls_of_each_arm.at()
    mean_root, likely_root = (sqrt(G * (K - 1) * T) for G in (on_average, most_likely))
    steps = [
        Step(gt(log(K / delta), 0), by(), "δ is below 1"),
        in_all := Step(le(total(pulls, a), T), by(), "there are T rounds"),
        Step(le(total(E(pulls), a), T), by(termwise(in_all, omega)), "take expectations"),
        Step(ge(E(pulls), 0), by(termwise(ge(pulls, 0), omega)), "likewise"),
        Step(le(E(pulls), free_pulls + on_average / gap**2), by(facts), "the expected pulls"),
        rivals := Step(
            le(total(gap * E(pulls), a), free_pulls * (K - 1) + mean_root),
            by(best_split.at({counts: E(pulls), spare: free_pulls, cost: on_average})),
            "forget the gaps",
        ),
        baseline := Step(
            le(baseline_gap * E(baseline_pulls), free_pulls), by(facts), "a gap is at most 1"
        ),
        mean := Step(le(E(regret), free_pulls * K + mean_root), by(rivals, baseline), "add"),
        Step(le(sound * pulls, 1 + most_likely / gap**2), by(facts), "S marks a run with no fault"),
        none := Step(le(sound * baseline_pulls, 0), by(facts), "likewise"),
        spread := Step(
            le(sound * total(gap * pulls, a), K - 1 + likely_root),
            by(best_split.at({counts: sound * pulls, spare: 1, cost: most_likely})),
            "forget the gaps",
        ),
        summed := Step(le(sound * regret, sound * (K + likely_root)), by(spread, none), "add"),
    ]
    steps += _with_high_probability(summed, K + likely_root)
    return Proof(Statement(setting, [mean.relation, steps[-1].relation]), steps, example)
