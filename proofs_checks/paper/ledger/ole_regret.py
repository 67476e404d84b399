"""What is true of OLE itself: the regret of `ole-proved`, with finitely many particles."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Step,
    Trial,
    by,
    chain,
    claim,
    eq,
    exceeds,
    exp,
    ge,
    gt,
    le,
    lemma,
    log,
    reaches,
    termwise,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited import ole_run, probability
from proofs_checks.kernel.cited.ole_run import (
    all_strays,
    bonus,
    k,
    least_bonus,
    noise_mean,
    noise_square,
    optimism,
    regret,
    whole_regret,
)
from proofs_checks.kernel.cited.symbols import E, K, N, T, delta, omega, t, x, y
from proofs_checks.kernel.statements import Theorem
from proofs_checks.paper.ledger import ole_pulls, ole_sums, toolbox
from proofs_checks.paper.ledger.ole_sums import (
    bound_with_gaps,
    bound_without_gaps,
    free_pulls,
    most_likely,
    on_average,
)
from proofs_checks.paper.ledger.toolbox import concluding
from theory.upper_bounds import (
    BALANCED,
    GAUSSIAN,
    OleConstants,
    gaussian_particles,
    ole_bonus,
    ole_least_bonus,
    ole_optimism,
)

NOTATION = {
    **ole_sums.NOTATION,
    "R()": "the regret of the whole run",
    "k": "any of the K arms",
    "xibar()": "the mean over the particles of the noise for arm k in round t",
    "xisq()": "the mean of its square",
}

READING = (
    "This is about ole-proved, whose settings differ from the printed algorithm's, with tabular "
    "rewards and a fixed baseline. Nothing is proved about the regret of ole or ole-paper. The "
    "kernel assumes what the ensemble guarantees on every run, which takes an induction."
)
NEGATED = Mutant("the bound in expectation is negated", {"sign": -1})
TRIALS = [Trial("simulation", run) for run in (simulations.ole_bounds, simulations.ole_invariants)]


def _setting(ensemble: Theorem, constants: OleConstants) -> list[Any]:
    chosen = eq(optimism, ole_optimism(K, T, delta, constants))
    return [*ensemble.statement.hypotheses, chosen, *ole_sums.draws_and_gaps]


def _example(constants: OleConstants, particles: int) -> dict:
    kappa = ole_optimism(2, 2, ole_sums.example[delta], constants)
    return {
        **ole_sums.example,
        N: particles,
        optimism: kappa,
        bonus: ole_bonus(kappa, Rational(particles), constants),
        least_bonus: ole_least_bonus(kappa, constants),
    }


def _guarantees(ensemble: Theorem) -> list[Step]:
    run = ensemble.at()
    return [
        *(Step(line, by(run), "true of every run") for line in ensemble.statement.conclusions),
        Step(gt(log(K / delta), 0), by(), "δ is below 1"),
        Step(gt(log(2 * K * T / delta), 0), by(), "likewise"),
        Step(ole_pulls.optimistic_enough, by(), "a quadratic in κ with no root"),
    ]


def _with_signs(result: Any, bound: Any, sign: int) -> Proof:
    summed = result.at()
    steps = [
        *_guarantees(ole_run.ensemble_bounds),
        Step(le(E(regret), sign * bound(free_pulls, on_average)), by(summed), "sum over the arms"),
        Step(le(E(exceeds(regret, bound(1, most_likely))), delta), by(summed), "likewise"),
    ]
    return concluding(_setting(ole_run.ensemble_bounds, BALANCED), steps, _example(BALANCED, 2), 2)


@claim(
    "theorem-5.1/ole",
    "OLE has regret of order ln T over the gaps",
    place="Section 5, Theorem 5.1, repaired for OLE with gaps",
    says="Against a fixed baseline, on K arms with rewards in [0, 1], run ole-proved with any even "
    "number N of particles and κ = 1.9·√ln(2KT/δ). Let B = 0.4 + 1.28·κ·√(N/(N − 1)). Its expected "
    "regret is at most (1 + Tδ)·ΣΔ + Σ 8(B + 1.275)²/Δ. With probability 1 − δ its regret is at "
    "most ΣΔ + Σ 8(B + 1.275·√ln(K/δ))²/Δ. The sums with 1/Δ are over the worse arms other than "
    "the baseline. With δ = 1/T both bounds are of order Σ ln T/Δ.",
    idea="The drift contracts, so the particles' deviation stays near √(8/n), the size of the "
    "noise, and their mean near the likeliest logit. The index is then an upper confidence bound, "
    "and the argument for UCB finishes: a worse arm is pulled again only if it has been lucky, or "
    "the best arm unlucky.",
    reading=READING,
    constant="2ΣΔ + Σ 8(B + 1.275)²/Δ",
    mutants=[NEGATED],
    trials=TRIALS,
    pages=["ole-theorem"],
)
def with_gaps(sign: int = 1) -> Proof:
    return _with_signs(ole_sums.with_gaps, bound_with_gaps, sign)


@claim(
    "theorem-5.1/ole-gap-free",
    "OLE has regret of order √(KT ln T) whatever the gaps",
    place="Section 5, Theorem 5.1, repaired for OLE without gaps",
    says="Against a fixed baseline, on K arms with rewards in [0, 1], run ole-proved with any even "
    "number N of particles and κ = 1.9·√ln(2KT/δ). Let B = 0.4 + 1.28·κ·√(N/(N − 1)). Its expected "
    "regret is at most (1 + Tδ)·K + (B + 1.275)·√(8(K − 1)T). With probability 1 − δ its regret is "
    "at most K + (B + 1.275·√ln(K/δ))·√(8(K − 1)T). With δ = 1/T both are of order √(KT ln T).",
    idea="An arm with the gap Δ is pulled about G/Δ² times at most, and all arms together T times. "
    "The regret is largest when the gaps are equal and both limits are met. By "
    "theorem-5.1/lower-bound, no learner improves the order in T by more than √ln T.",
    reading=READING,
    constant="2K + (B + 1.275)·√(8(K − 1)T)",
    mutants=[NEGATED],
    trials=TRIALS,
    pages=["ole-theorem"],
)
def without_gaps(sign: int = 1) -> Proof:
    return _with_signs(ole_sums.without_gaps, bound_without_gaps, sign)


gaussian_noise = [
    probability.standard_gaussians(noise_mean, noise_square, N),
    ge(N, gaussian_particles(K, T, delta)),
]
MANY = 112
quiet_noise = {noise_mean: 0, noise_square: 1}


@lemma("Gaussian noise is nearly balanced")
def rarely_strays() -> Proof:
    quarter = Rational(1, 4)
    # For each way to stray: what strays, past which limit, Chernoff's λ, and ln E exp(λ·that).
    ways = [
        (noise_mean, quarter, quarter, quarter**2 / 2),
        (noise_mean, -quarter, -quarter, quarter**2 / 2),
        (noise_square, Rational(36, 25), Rational(11, 72), log(Rational(36, 25)) / 2),
        (noise_square, Rational(2, 3), -quarter, -log(Rational(3, 2)) / 2),
    ]
    noise = {
        probability.gaussian_mean(omega): noise_mean,
        probability.gaussian_square(omega): noise_square,
    }
    steps = []
    for strays, (value, limit, tilt, cumulant) in zip(ole_run.strays, ways, strict=True):
        moments = probability.gaussian_moments.at({**noise, x: tilt, y: limit})
        above = Step(le(strays, exp(N * tilt * (value - limit))), by(), "exp is at least 1 there")
        steps.append(
            chain(
                E(strays),
                (
                    "<=",
                    exp(N * (cumulant - tilt * limit)),
                    by(termwise(above, omega), moments),
                    "Chernoff's bound",
                ),
                ("<=", exp(-N / 32), by(), "compare the exponents"),
            )
        )
    enough = toolbox.exp_of_log.at({x: N / 32, toolbox.big_y: 4 * K * T / delta})
    each = Step(le(E(sum(ole_run.strays)), delta / (K * T)), by(*steps, enough), "N is large")
    union = Step(le(E(all_strays), delta), by(termwise(each, k, t)), "a union bound")
    example = {T: 2, K: 2, N: MANY, delta: ole_sums.example[delta], omega: (1,), **quiet_noise}
    return concluding(gaussian_noise, [*steps, each, union], example)


@claim(
    "theorem-5.1/ole-gaussian",
    "With Gaussian noise, of order ln T particles give the same orders",
    place="Section 5, Theorem 5.1, repaired for OLE with Gaussian noise",
    says="Run ole-proved with independent standard Gaussian noise, N ≥ 32·ln(4KT/δ) particles and "
    "κ = 3.6·√ln(2KT/δ). Let B = 0.73 + 1.536·κ·√(N/(N − 1)). With this B, the bounds of "
    "theorem-5.1/ole and theorem-5.1/ole-gap-free hold in expectation once Tδ is added, and with "
    "probability 1 − 2δ.",
    idea="With probability 1 − δ, in every round and for every arm, the noise has a mean near 0 "
    "and a mean square near 1. That is all that the proof for balanced signs uses.",
    reading=READING,
    constant="N ≥ 32·ln(4KT/δ)",
    mutants=[NEGATED],
    trials=[Trial("simulation", simulations.ole_gaussian_noise)],
    pages=["ole-theorem"],
)
def with_gaussian_noise(sign: int = 1) -> Proof:
    strayed = reaches(all_strays, 1)
    counted = termwise(ge(sum(ole_run.strays), 0), k, t)
    steps = _guarantees(ole_run.nearly_balanced_bounds)
    capped = steps[len(ole_run.on_every_run)]
    markov = Step(le(strayed, all_strays), by(counted), "X counts the strays")
    rare = Step(
        le(E(strayed), delta), by(termwise(markov, omega), rarely_strays.at()), "take expectations"
    )
    conclusions = []
    for result, bound in (
        (ole_sums.with_gaps, bound_with_gaps),
        (ole_sums.without_gaps, bound_without_gaps),
    ):
        summed, likely = result.at(), bound(1, most_likely)
        either = Step(
            le(exceeds(whole_regret, likely), exceeds(regret, likely) + strayed),
            by(capped),
            "either the noise strays, or the two regrets agree",
        )
        conclusions += [
            Step(
                le(E(whole_regret), sign * bound(free_pulls, on_average) + T * delta),
                by(termwise(capped, omega), rare, summed),
                "sum over the arms",
            ),
            Step(
                le(E(exceeds(whole_regret, likely)), 2 * delta),
                by(termwise(either, omega), rare, summed),
                "a union bound",
            ),
        ]
    hypotheses = [*_setting(ole_run.nearly_balanced_bounds, GAUSSIAN), *gaussian_noise]
    example = {**_example(GAUSSIAN, MANY), **quiet_noise, whole_regret: 1}
    return concluding(hypotheses, [*steps, markov, rare, *conclusions], example, last=4)
