"""The schedules of App. G.3."""

from typing import Any

from sympy import ceiling

from proofs_checks.authoring import (
    Mutant,
    OnBox,
    Proof,
    Refutation,
    Statement,
    Step,
    Telescope,
    by,
    chain,
    claim,
    family,
    ge,
    identity,
    le,
    log,
    positive,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited.symbols import C, T, log_power, polylog, t
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "N_0": "the first size",
}

PLACE = "App. G.3"
READING = (
    "App. G.3 promises “a purely logarithmic regret” from these schedules. We ask only that the "
    "sum be Õ(1), as Corollary 5.3 does, and take the leading constant to be 1."
)


def _outgrows_logarithms(term: Any, least: Any, why: str) -> Refutation:
    each = Step(ge(term, least), by(), why)
    return Refutation(
        Statement([], [le(total(term, t), polylog)], [C, log_power]),
        {},
        [each, Step(ge(total(term, t), T * least), by(termwise(each, t)), "sum over rounds")],
        grows=T,
        ratio=T * least / polylog,
    )


@claim(
    "section-G.3/steps",
    "The step η₀/√t makes the discretisation term sub-leading",
    place=f"{PLACE}, Step Size",
    says="With ηₜ = η₀/√t, the term Σηₜ is sub-leading beside the logarithmic one.",
    idea="The sum is at least η₀√T. It does grow more slowly than T, as the paper says, but it "
    "outgrows every power of ln T.",
    reading=READING,
    fix="Keep η₀/t, and drop η₀/√t.",
    repairs=["section-G.3/harmonic"],
)
def root_steps() -> Refutation:
    return _outgrows_logarithms(1 / sqrt(t), 1 / sqrt(T), "the last step is the smallest")


@claim(
    "section-G.3/ensemble",
    "Logarithmic ensembles and batches keep Σ1/N bounded",
    place=f"{PLACE}, Ensemble Size and Batch Size",
    says="With Nₜ = ⌈N₀·ln(t + 1)⌉, the sum Σ1/Nₜ is bounded; likewise for the batch size.",
    idea="Each term is at least about 1/ln T, so the sum is of order T/ln T.",
    reading=READING,
    fix="Let Nₜ and Bₜ grow at least linearly, as doubling does.",
    repairs=["section-G.3/doubling", "section-G.3/harmonic"],
)
def logarithmic_ensemble() -> Refutation:
    return _outgrows_logarithms(
        1 / ceiling(log(t + 1)), 1 / (1 + log(T + 1)), "the last ensemble is the largest"
    )


@claim(
    "section-G.3/harmonic",
    "Terms 1/t sum to a logarithm, and 1/t² to a constant",
    place=f"{PLACE}, Step Size, repaired",
    says="Σ1/t ≤ ln(2T + 1) and Σ1/t² ≤ 2. So the step η₀/t, or a size that grows linearly, gives "
    "a sum that is Õ(1), and the squares give a bounded one.",
    idea="Compare each term with a difference of neighbours, and telescope.",
    mutants=[Mutant("the bound is ln(T + 1)", {"bound": log(T + 1)})],
    search={T: (1, 30)},
)
def harmonic(bound: Any = log(2 * T + 1)) -> Proof:
    partial = log(2 * t + 1)
    each = chain(
        1 / t,
        ("<=", log(2 + 1 / t) - log(2 - 1 / t), OnBox({1 / t: (0, 1)}), ""),
        ("=", partial - log(2 * t - 1), identity, "a difference of neighbours"),
    )
    square = Step(
        le(1 / t**2, 2 / (2 * t - 1) - 2 / (2 * t + 1)), by(), "the right side is 1/(t² − ¼)"
    )
    steps = [
        each,
        square,
        Step(le(total(1 / t, t), bound), by(termwise(each, t), Telescope(partial, t)), "telescope"),
        Step(
            le(total(1 / t**2, t), 2),
            by(termwise(square, t), Telescope(-2 / (2 * t + 1), t)),
            "telescope",
        ),
    ]
    return concluding([], steps, {T: 3}, last=2)


@claim(
    "section-G.3/doubling",
    "Doubling sizes are paid for by the logarithmic term",
    place=f"{PLACE}, the episodic schedule",
    says="If Nₜ starts at N₀ and doubles at the rounds 2, 4, 8, …, then Nₜ ≥ N₀t/2, and Σ1/Nₜ is "
    "at most 2·ln(2T + 1)/N₀.",
    idea="Compare with the harmonic sum.",
    reading="The sum is not bounded: each episode adds 1/N₀. The paper says of this schedule only "
    "that the logarithmic term pays for it, and that is so.",
    mutants=[Mutant("the factor 2 is dropped", {"factor": 1})],
)
def doubling(factor: int = 2) -> Proof:
    size, first = family("N")(t), positive("N_0")
    steps = [
        each := Step(le(1 / size, 2 / (first * t)), by(), "take reciprocals"),
        Step(
            le(total(1 / size, t), factor * log(2 * T + 1) / first),
            by(termwise(each, t), harmonic.at()),
            "the harmonic sum",
        ),
    ]
    return concluding([ge(size, first * t / 2)], steps, {T: 3, first: 1, size: table(t, 1, 2, 2)})
