"""App. E.2: the regret decomposition."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Rational,
    Statement,
    claim,
    define,
    eq,
    family,
    ge,
    le,
    sqrt,
    total,
)
from proofs_checks.kernel.cited.symbols import (
    T,
    half,
    kappa,
    t,
)
from proofs_checks.kernel.claims import CoqProof

NOTATION = {
    "I()": "the played action's index in round t",
    "I_best()": "the best action's index",
    "V()": "the ensemble's variance of the played action's reward",
    "kappa()": "the optimism coefficient in round t",
    "r()": "the played action's reward",
    "r_best()": "the best reward",
    "rbar()": "the played action's mean reward under the ideal posterior",
    "rhat()": "its mean reward in the ensemble",
}

best, played = family("r_best", r"r^{\mathrm{best}}")(t), family("r")(t)
best_index, own_index = family("I_best", r"I^{*}")(t), family("I")(t)
prediction, ideal, V = family("rhat", r"\hat r")(t), family("rbar", r"\bar r")(t), family("V")(t)
bonus, error = kappa * sqrt(V), prediction - played
numbers = {
    T: 2,
    best: 1,
    played: half,
    best_index: 1,
    own_index: 1,
    prediction: half,
    ideal: 0,
    V: half / 2,
    kappa: 1,
}
spread = dict.fromkeys((best, played, best_index, own_index, prediction, ideal, V), (0, 1))
PLACE = "App. E.2"


@claim(
    "eq-E.3",
    "Regret splits at the best action's index",
    place=f"{PLACE}, eq. E.3",
    says="The regret of a round is the best action's index less the played reward, minus that "
    "index less the best reward.",
    idea="Add and subtract the index.",
    mutants=[Mutant("the second term is added", {"sign": 1}, {best_index: 2})],
    search=spread,
)
def split_at_index(sign: int = -1) -> CoqProof:
    parts = define("A", best_index - played) + sign * define("B", best_index - best)
    return CoqProof(
        [("The best action's index I* cancels.", "r* − r = (I* − r) − (I* − r*)", "eq_E_3")],
        Statement([], [eq(best - played, parts)]),
        numbers,
    )


@claim(
    "eq-E.4",
    "Regret is at most optimism plus estimation error",
    place=f"{PLACE}, eq. E.4",
    says="If the played action has the largest index, the regret of a round is at most its bonus, "
    "plus its estimation error, minus the best action's excess of index over reward.",
    idea="Replace the best action's index by the played one's, which is no smaller.",
    uses=["eq-E.3"],
    mutants=[Mutant("the played index need not be the largest", {"greedy": False}, {own_index: 0})],
    search={**spread, own_index: (half, 2)},
)
def optimism_and_error(greedy: bool = True) -> CoqProof:
    bound = (
        define("O", own_index - prediction) + define("e", error) - define("B", best_index - best)
    )
    return CoqProof(
        [
            (
                "In eq. E.3, raise the first I* to the played index I, and split at the prediction "
                "r̂.",
                "r* − r ≤ (I − r̂) + (r̂ − r) − (I* − r*)",
                "eq_E_4",
            )
        ],
        Statement([ge(own_index, best_index)] if greedy else [], [le(best - played, bound)]),
        numbers,
    )


@claim(
    "eq-E.7",
    "On the optimism event, regret is at most the bonuses plus the errors",
    place=f"{PLACE}, eqs. E.6 and E.7",
    says="If the best action's index is at least its reward, the regret of a round is at most the "
    "bonus plus the estimation error (eq. E.6), and so are the sums (eq. E.7).",
    idea="The term that eq. E.4 subtracts is then not negative.",
    covers=["eq-E.6"],
    uses=["eq-E.4"],
    mutants=[Mutant("the optimism event is dropped", {"optimistic": False}, {V: 0, best_index: 0})],
    search={**spread, best: (0, half), best_index: (half / 2, 1), prediction: (half, 1)},
)
def summed_decomposition(optimistic: bool = True) -> CoqProof:
    return CoqProof(
        [
            (
                "The best reward is at most its index, and that at most the played index. Subtract "
                "r.",
                "r* − r ≤ κ·√V + (r̂ − r)",
                "eq_E_7",
            ),
            ("Sum over the rounds.", "Σ (r* − r) ≤ Σ κ·√V + Σ (r̂ − r)", "sum_le"),
        ],
        Statement(
            [ge(prediction + bonus, best_index), *([ge(best_index, best)] if optimistic else [])],
            [
                le(best - played, bonus + error),
                le(total(best - played, t), total(bonus, t) + total(error, t)),
            ],
        ),
        numbers,
    )


@claim(
    "eq-E.8",
    "Cauchy–Schwarz for the bonuses",
    place=f"{PLACE}, eq. E.8",
    says="Σκₜ√Vₜ ≤ √T·√(Σκₜ²Vₜ).",
    idea="The bonuses have a nonnegative variance over the rounds.",
    mutants=[Mutant("the bound is cut by 1%", {"factor": Rational(99, 100)})],
    search={V: (0, 1)},
)
def cauchy_schwarz(factor: Any = 1) -> CoqProof:
    optimism = family("kappa")(t)
    bound = le(total(optimism * sqrt(V), t), factor * sqrt(T) * sqrt(total(optimism**2 * V, t)))
    return CoqProof(
        [
            (
                "Let xₜ = κₜ√Vₜ have the sum S. Each (xₜ − S/T)² is at least 0; add them up.",
                "S²/T ≤ Σ xₜ²",
                "sum_to_le",
            ),
            ("Multiply by T, and take roots.", "S ≤ √T·√(Σ κₜ²Vₜ)", "eq_E_8"),
        ],
        Statement([ge(V, 0)], [bound]),
        {T: 2, V: half, optimism: 1},
    )


@claim(
    "eq-E.14",
    "The estimation error splits at the ideal prediction",
    place=f"{PLACE}, eqs. E.13 and E.14",
    says="The errors sum to those of the ensemble against the ideal posterior, plus those of the "
    "ideal posterior against the truth.",
    idea="Add and subtract the ideal prediction.",
    covers=["eq-E.13"],
    mutants=[Mutant("the second sum is subtracted", {"sign": -1})],
    search=spread,
)
def split_at_ideal(sign: int = 1) -> CoqProof:
    parts = total(prediction - ideal, t) + sign * total(ideal - played, t)
    return CoqProof(
        [
            (
                "Split each sum in two. Those of r̄ cancel.",
                "Σ (r̂ − r) = Σ (r̂ − r̄) + Σ (r̄ − r)",
                "sum_minus",
            )
        ],
        Statement([], [eq(total(error, t), parts)]),
        numbers,
    )
