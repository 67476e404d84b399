"""Proposition I.2: the logarithmic lower bound against a fixed baseline."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Statement,
    Step,
    Trial,
    between,
    by,
    claim,
    count,
    define,
    eq,
    exp,
    family,
    ge,
    gt,
    index,
    kl,
    le,
    lemma,
    log,
    lt,
    real,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited.symbols import C, E, K, T, a, epsilon, half, omega, p, q, t, u, x, y
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "M": "the number of worse arms, which we number first among the K",
    "N()": "the expected pulls of arm a",
    "P()": "1 if arm a is played in round t, else 0",
    "R": "a bound on expected regret",
    "Y()": "1 if the arm played in round t wins, else 0",
    "epsilon": "a small share, which tends to 0",
    "p()": "arm a's win rate",
    "q": "the win rate to which a worse arm is raised, just above the best",
}

played, arm_gap = family("P")(t, a, omega), family("Delta")(a)
CHANGE_OF_MEASURE = [
    (
        "Raise the win rate of one arm from p to q, and let ℓ be the log-likelihood ratio of the "
        "history. An expectation on the raised instance is one on the first, reweighted.",
        "E′ f = E[f·exp(−ℓ)]",
        "likelihood_ratio",
    ),
    (
        "Only the N pulls of that arm add to ℓ, and each adds one kl on average.",
        "E ℓ ≤ E N·kl(p ‖ q)",
        "chain_rule",
    ),
    (
        "Apply x ≤ eˣ − 1 to u − ℓ and to v − ℓ, and mix the two by the arm's share N/T. With n = "
        "E N and s = E′ N/T, for all u and v:",
        "(n/T)·u + (1 − n/T)·v − n·kl(p ‖ q) ≤ s·exp(u) + (1 − s)·exp(v) − 1",
        "one_arm_moved",
    ),
]
IN_THE_LIMIT = [
    (
        "With q above the best win rate, a good learner has n/T → 0 and (1 − s)·T below every "
        "power of T. Take exp(v) close to T. For each ε and all large T:",
        "n·kl(p ‖ q) ≥ (1 − 3ε)·ln T",
        "pulls_against_one_rival",
    ),
    (
        "Let ε fall to 0, and q to the best win rate p*.",
        "liminf E Nₐ/ln T ≥ 1/kl(pₐ ‖ p*)",
        "pulls_against_all_rivals",
    ),
]


@lemma("Two tangents of the exponential, mixed")
def two_tangents() -> Proof:
    def tangent(level: Any) -> Step:
        return Step(
            le(level - log(2) - y, exp(level) * exp(-y) / 2 - 1),
            by(toolbox.exp_tangent.at({x: level - log(2) - y})),
            "exp lies above its tangent",
        )

    low, high, shares = tangent(0), tangent(x), between(0, u, 1)
    mixed = Step(
        le((1 - u) * x - log(2) - y, (1 + exp(x) * (1 - u)) * exp(-y) / 2 - 1),
        by(low, high, *shares),
        "add u times the first to 1 − u times the second; then u is at most 1",
    )
    return concluding(shares, [low, high, mixed], {u: half, x: 1, y: 0})


@claim(
    "prop-I.2",
    "The Lai–Robbins bound for BTL feedback",
    place="App. I, Proposition I.2",
    says="On K arms, a uniformly good learner has liminf E Regret / ln T at least the sum, over "
    "the worse arms a, of Δₐ/kl(pₐ ‖ p*). Here pₐ is arm a's win rate against the baseline, and "
    "p* is the best arm's.",
    idea="Raise a worse arm's win rate from pₐ to q, just above the best. A good learner must "
    "pull that arm nearly always on the raised instance, and rarely on the true one. It can do "
    "both only if it has pulled the arm often enough to tell the two apart. The symbols state "
    "this for one horizon T. There Nₐ counts the arm's pulls, and Wₐ is the likelihood ratio of "
    "the raised instance to the true one. The four hypotheses say that a pull wins at the rate "
    "pₐ; that a likelihood ratio has a mean of at most 1; that the arm gets a share of at most ε "
    "of the rounds; and that on the raised instance it misses at most T·exp(−L) of them, which is "
    "T to the power ε. For a uniformly good learner, the last two hold for every ε > 0 once T is "
    "large.",
    reading="“Uniformly good” means for every choice of the win rates, as the paper's proof "
    "defines it, but for one misprint there (section-I/uniformly-good). That leaves out OLE, "
    "which knows that the baseline beats itself half the time: the bound for such learners is "
    "prop-I.2/known-baseline. The bound is asymptotic, so no simulation can test it; "
    "prop-I.2/finite-time can be tested.",
    constant="Σ Δₐ / kl(pₐ ‖ p*)",
    covers=["eq-I.1"],
    uses=["eq-I.2", "eq-I.3"],
    mutants=[Mutant("ln 2 is added, not subtracted", {"sign": 1})],
    unchecked="The limit of large T, small ε and q near the best win rate is taken in Coq alone.",
)
def paper_reading(sign: int = -1) -> Proof:
    a = index("a", worse := count("M"))
    played, arm_gap = family("P")(t, a, omega), family("Delta")(a)
    won, rate = family("Y")(t, omega), family("p")(a)
    evidence = won * (log(rate) - log(q)) + (1 - won) * (log(1 - rate) - log(1 - q))
    pulls, ratio = (
        define("N_a", total(played, t)),
        define("l_a", total(played * evidence, t), r"\ell_a"),
    )
    weight, height = define("W_a", exp(-ratio)), define("L", (1 - epsilon) * log(T))
    share, cost, floor = pulls / T, kl(rate, q), (1 - epsilon) * height + sign * log(2)
    hypotheses = [
        gt(rate, 0),
        lt(rate, q),
        lt(q, 1),
        ge(arm_gap, 0),
        le(epsilon, 1),
        *between(0, played, 1),
        eq(E(played * won), rate * E(played)),
        le(E(weight), 1),
        le(E(share), epsilon),
        le(E(weight * (1 - share)), exp(-height)),
    ]

    steps = [
        apart := Step(gt(cost, 0), by(toolbox.pinsker.at({p: rate})), "the two win rates differ"),
        Step(ge(height, 0), by(), "there is at least one round"),
        Step(
            ge(share, 0),
            by(termwise(ge(played, 0), t)),
            "the arm's share of the pulls is at least 0",
        ),
        Step(le(share, 1), by(termwise(le(played, 1), t)), "and at most 1"),
        one_round := Step(
            eq(E(played * evidence), cost * E(played)),
            by(),
            "the long bracket is the logarithm of the outcome's chance at the rate pₐ over its "
            "chance at the rate q. A pull wins at the rate pₐ, so its mean is kl(pₐ ‖ q)",
        ),
        summed := Step(
            eq(E(ratio), cost * E(pulls)), by(termwise(one_round, t)), "sum over the rounds"
        ),
        capped := Step(
            le(
                (1 - share) * height - log(2) - ratio,
                (1 + exp(height) * (1 - share)) * weight / 2 - 1,
            ),
            by(two_tangents.at({u: share, x: height, y: ratio})),
            "apply x ≤ eˣ − 1 to −ℓₐ − ln 2 and to L − ℓₐ − ln 2. Add the two with the weights "
            "Nₐ/T and 1 − Nₐ/T, and on the right raise the first weight to 1",
        ),
        changed := Step(
            ge(E(ratio), (1 - E(share)) * height - log(2)),
            by(termwise(capped, omega)),
            "take expectations. By the change of measure, E[(1 − Nₐ/T)·Wₐ] is the share of the "
            "rounds that the arm misses on the raised instance. That is at most exp(−L), and E Wₐ "
            "≤ 1, so the right side of step 7 has a mean of at most 0",
        ),
        pulled := Step(
            ge(cost * E(pulls), floor),
            by(changed, summed),
            "put in step 6. The arm's expected share is at most ε",
        ),
        each := Step(
            ge(arm_gap * E(pulls), floor * arm_gap / cost),
            by(pulled, apart, ge(arm_gap, 0)),
            "multiply by the gap over kl",
        ),
        Step(
            ge(total(arm_gap * E(pulls), a), floor * total(arm_gap / cost, a)),
            by(termwise(each, a)),
            "sum over the worse arms, and the left side is the expected regret. To reach the "
            "statement in words, divide by ln T and let T grow; then let ε fall to 0, and q to "
            "p*. Coq takes these limits",
        ),
    ]
    one_pull = {
        T: 2,
        worse: 1,
        omega: (half, half),
        played: table(t, 1, 0),
        won: table(omega, 1, 0),
        rate: half,
        q: Rational(3, 4),
        arm_gap: half,
        epsilon: half,
    }
    return concluding(hypotheses, steps, one_pull)


@claim(
    "eq-I.3",
    "Each worse arm is pulled at least ln T / kl times",
    place="App. I, eq. I.3",
    says="A uniformly good learner has liminf E Nₐ / ln T ≥ 1/kl(pₐ ‖ p*) for each worse arm.",
    idea="This is the theorem of Lai and Robbins.",
)
def pulls_per_arm() -> CoqProof:
    return CoqProof([*CHANGE_OF_MEASURE, *IN_THE_LIMIT])


@claim(
    "eq-I.2",
    "Expected regret is the sum of gaps times expected pulls",
    place="App. I, eq. I.2",
    says="With P the indicator that arm a is played in round t, E Regret = Σₐ Δₐ E Nₐ.",
    idea="Exchange the sums and the expectation.",
    mutants=[Mutant("the pulls are counted twice", {"factor": 2})],
)
def regret_by_arm(factor: int = 1) -> CoqProof:
    regret = define("Regret", total(total(arm_gap * played, a), t), r"\mathrm{Regret}")
    pulls = define("N_a", total(played, t))
    return CoqProof(
        [
            ("Exchange the sums over rounds and arms.", "Regret = Σₐ Δₐ·Nₐ", "sum_swap"),
            ("The mean of a sum is the sum of the means.", "E Regret = Σₐ Δₐ·E Nₐ", "mean_is_sum"),
        ],
        Statement([], [eq(E(regret), factor * total(arm_gap * E(pulls), a))]),
        {T: 2, K: 1, omega: (1,), played: 1, arm_gap: half},
    )


mean_pulls, budget = family("N")(a), real("R")


def _regret_at_most(limit: Any) -> list[Any]:
    return [
        ge(mean_pulls, 0),
        eq(total(mean_pulls, a), T),
        ge(arm_gap, 0),
        le(total(arm_gap * mean_pulls, a), limit),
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
def all_arms() -> CoqRefutation:
    # One instance, so that no gap can shrink with T.
    instance = [eq(K, 2), eq(arm_gap, (a - 1) / 2)]
    return CoqRefutation(
        [
            (
                "Always play the best arm. Regret is 0, and its T pulls are too many once T > C².",
                "N₁ = T > C·√T",
                "section_I_uniformly_good",
            )
        ],
        grows=T,
        statement=Statement(
            [*instance, *_regret_at_most(sqrt(T))], [le(mean_pulls, C * sqrt(T))], [C]
        ),
        witness={K: 2, mean_pulls: table(a, T, 0), arm_gap: table(a, 0, half)},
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
def worse_arms(factor: Any = 1) -> CoqProof:
    return CoqProof(
        [("No term is negative, so each is at most their sum.", "Δₐ·Nₐ ≤ Σ Δ·N ≤ R", "sum_term")],
        Statement(_regret_at_most(budget), [le(arm_gap * mean_pulls, factor * budget)]),
        {K: 2, T: 2, mean_pulls: 1, arm_gap: table(a, 0, half), budget: half},
    )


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
)
def logarithmic_floor() -> CoqProof:
    return CoqProof(
        [
            (
                "Start from Proposition I.2.",
                "liminf E Regret/ln T ≥ Σ Δₐ/kl(pₐ ‖ p*)",
                "lai_robbins",
            ),
            (
                "The logits of the two win rates differ by the gap, and σ′ is at most 1/4.",
                "kl(pₐ ‖ p*) ≤ Δₐ²/8",
                "kl_from_above",
            ),
            ("Put that in. No gap exceeds 1.", "Δₐ/kl(pₐ ‖ p*) ≥ 8/Δₐ ≥ 8", "logarithmic_floor"),
        ]
    )


@claim(
    "prop-I.2/known-baseline",
    "The lower bound for learners that know the baseline",
    place="App. I, Proposition I.2, repaired",
    says="A learner that is uniformly good on BTL instances pays the paper's term for each worse "
    "arm other than the baseline, whose win rate of ½ is known without a pull.",
    idea="Let r be the lowest reward. Any reward vector in [r, r + 1] is a BTL instance after a "
    "shift, so an arm other than the baseline can be raised past the best, and the usual change of "
    "measure applies to it. The baseline cannot be raised on its own.",
    reading="The proof needs the rewards to span less than 1. If the best arm is a full unit "
    "above the baseline, no alternative can confuse, and `ole-check lai-robbins` reports 0. If "
    "only another arm is a full unit below the best, it reports this sum; that edge is not "
    "checked here.",
    constant="the same sum, without the baseline",
    trials=[Trial("simulation", simulations.logarithmic_growth)],
)
def known_baseline() -> CoqProof:
    return CoqProof(
        [
            *CHANGE_OF_MEASURE,
            *IN_THE_LIMIT,
            (
                "Regret is the sum of gaps times pulls. Count only the arms that could be raised.",
                "liminf E Regret/ln T ≥ Σ Δₐ·liminf E Nₐ/ln T",
                "regret_from_pulls",
            ),
            (
                "The rewards span less than 1, so raising any arm but the baseline a little above "
                "the best gives another BTL instance, on which the learner is good.",
                "liminf E Regret/ln T ≥ Σ Δₐ/kl(pₐ ‖ p*), without the baseline",
                "known_baseline",
            ),
        ]
    )


@claim(
    "prop-I.2/finite-time",
    "A lower bound on pulls at a finite horizon",
    place="App. I, a testable form of Proposition I.2",
    says="If a learner gives an arm a share s of the pulls once its win rate is raised from p to "
    "q, then its expected pulls n of that arm at rate p obey n·kl(p ‖ q) ≥ kl(n/T ‖ s), and so "
    "n·kl(p ‖ q) ≥ (1 − n/T)·ln(1/(1 − s)) − ln 2.",
    idea="A learner can act differently on two instances only as far as its data tell them apart.",
    trials=[Trial("simulation", simulations.finite_time_lower_bounds)],
)
def finite_time() -> CoqProof:
    return CoqProof(
        [
            *CHANGE_OF_MEASURE,
            (
                "Take exp(u) = (n/T)/s and exp(v) = (1 − n/T)/(1 − s), so that the right side is "
                "0.",
                "n·kl(p ‖ q) ≥ kl(n/T ‖ s)",
                "finite_time",
            ),
            (
                "For the second bound, expand that kl. Drop −(n/T)·ln s, and use that no coin has "
                "more entropy than ln 2.",
                "kl(n/T ‖ ½) ≥ 0",
                "pinsker",
            ),
        ]
    )
