"""The schedules of App. G.3."""

from typing import Any

from sympy import ceiling

from proofs_checks.authoring import (
    Mutant,
    Statement,
    claim,
    family,
    ge,
    le,
    log,
    positive,
    sqrt,
    table,
    total,
)
from proofs_checks.kernel.cited.symbols import C, T, log_power, polylog, t
from proofs_checks.kernel.claims import CoqProof, CoqRefutation, CoqStep

NOTATION = {
    "N_0": "the first size",
}

PLACE = "App. G.3"
READING = (
    "App. G.3 promises “a purely logarithmic regret” from these schedules. We ask only that the "
    "sum be Õ(1), as Corollary 5.3 does. The formula has the leading constant 1, and Coq covers "
    "any."
)


def _outgrows_logarithms(term: Any, least: CoqStep) -> CoqRefutation:
    return CoqRefutation(
        [
            least,
            (
                "Terms of at least 1/(B√t) have a sum of order √T.",
                "Σ 1/(B√t) ≥ √T/B",
                "outgrows_logarithms",
            ),
            (
                "That passes every power of ln T in the end.",
                "C·(1 + ln T)ᵏ < √T/B for all large T",
                "polylog_below_power",
            ),
        ],
        grows=T,
        statement=Statement([], [le(total(term, t), polylog)], [C, log_power]),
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
def root_steps() -> CoqRefutation:
    return _outgrows_logarithms(1 / sqrt(t), ("Take B = 1/η₀.", "ηₜ = 1/(B√t)", "root_steps"))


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
def logarithmic_ensemble() -> CoqRefutation:
    small = (
        "Since ln(1 + t) ≤ 2√t, the ensemble is small. Take B = 2N₀ + 1.",
        "Nₜ ≤ B√t",
        "logarithmic_ensemble",
    )
    return _outgrows_logarithms(1 / ceiling(log(t + 1)), small)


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
def harmonic(bound: Any = log(2 * T + 1)) -> CoqProof:
    return CoqProof(
        [
            (
                "On the interval of length 1 about t, the curve 1/x lies above its tangent.",
                "1/t ≤ ln(2t + 1) − ln(2t − 1)",
                "mean_value",
            ),
            (
                "Likewise 1/t² ≤ 2/t − 2/(t + 1). Both sums telescope.",
                "Σ 1/t ≤ ln(2T + 1), Σ 1/t² ≤ 2 − 2/(T + 1)",
                "sum_to_telescope",
            ),
        ],
        Statement([], [le(total(1 / t, t), bound), le(total(1 / t**2, t), 2)]),
        {T: 3},
    )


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
def doubling(factor: int = 2) -> CoqProof:
    size, first = family("N")(t), positive("N_0")
    return CoqProof(
        [
            ("The last power of 2 up to t is at least t/2.", "1/Nₜ ≤ 2/(N₀t)", "doubling"),
            ("Compare with the harmonic sum.", "Σ 1/Nₜ ≤ 2·ln(2T + 1)/N₀", "section_G_3_harmonic"),
        ],
        Statement(
            [ge(size, first * t / 2)], [le(total(1 / size, t), factor * log(2 * T + 1) / first)]
        ),
        {T: 3, first: 1, size: table(t, 1, 2, 2)},
    )
