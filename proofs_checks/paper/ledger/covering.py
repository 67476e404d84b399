"""Eq. D.8: the covering number of a LoRA class."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    OneTerm,
    Proof,
    Statement,
    Step,
    by,
    claim,
    define,
    eq,
    family,
    ge,
    gt,
    identity,
    le,
    log,
    termwise,
    total,
)
from proofs_checks.kernel.cited import widths
from proofs_checks.kernel.cited.symbols import epsilon, half, x
from proofs_checks.kernel.claims import CoqRefutation
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "L": "the number of layers",
    "l": "a layer",
    "C()": "the constant of layer ℓ",
    "a()": "its Lipschitz constant times its radius, or more",
    "c": "the universal constant of the nets",
    "d()": "its number of free parameters",
    "m()": "its rows",
    "n()": "its columns",
    "r()": "the rank of its update",
}

layer, layers, rank = widths.layer, widths.layers, widths.rank
MIDDLE = (
    "The middle of the display is set aside: its = is no equality, and we prove its product only "
    "with a further factor L."
)


@claim(
    "eq-D.8",
    "The covering number of a LoRA class",
    place="App. D.3, eq. D.8",
    says="The class has a cover of size (C/ε) to the power Σr(m + n − r), where C is a product of "
    "constants, one for each layer, that depend only on its Lipschitz constant and its radius.",
    idea="The singular value decomposition has r(m + n − r) degrees of freedom, and each can be "
    "covered at a cost that is free of the dimensions. Each layer gets the accuracy ε/L, and the "
    "product of the L constants absorbs that factor.",
    reading="We judge the two ends of the display, which is all that the paper uses; for the "
    "middle, see eq-D.8/middle. The nets are an assumption that the reader must check, and the "
    "kernel checks the count of dimensions and the constants.",
    slip=MIDDLE,
    fix="Write 𝒩 ≤ Π(L·Cₗ/ε)^dₗ ≤ (C/ε)^Σdₗ.",
    mutants=[Mutant("the exponent is divided by 1,000", {"factor": half / 500})],
)
def covering_number(factor: Any = 1) -> Proof:
    rows, columns, reach, c = widths.rows, widths.columns, widths.reach, widths.net_constant
    dimension = define("d_l", rank * (rows + columns - rank), r"d_\ell")
    own = define("C_l", 32 * c * reach, r"C_\ell")
    log_product = define("lnC", total(log(own), layer), r"\ln C")
    per_dimension = log(8 * c * layers * reach / epsilon)
    steps = [
        Step(ge(dimension, 1), by(), "the rank is at least 1"),
        Step(ge(log(own), log(3)), by(), "each constant is above 3"),
        one := Step(
            ge(log_product, log(own) + layers - 1),
            by(OneTerm(log(own) - 1, layer)),
            "so every other layer adds at least 1",
        ),
        few := Step(
            le(log(layers), layers - 1),
            by(toolbox.exp_tangent.at({x: log(layers)})),
            "the tangent of ln",
        ),
        expanded := Step(
            eq(log(4) + per_dimension, log(own) + log(layers) - log(epsilon)),
            identity,
            "split the logarithms",
        ),
        absorbed := Step(
            le(log(4) + per_dimension, log_product - log(epsilon)),
            by(one, few, expanded),
            "the product absorbs the factor L",
        ),
        each := Step(
            le(log(4) + dimension * per_dimension, dimension * (log_product - log(epsilon))),
            by(absorbed),
            "multiply by the dimension",
        ),
        Step(
            le(widths.log_cover, factor * total(dimension, layer) * (log_product - log(epsilon))),
            by(widths.balanced_factors.at(), termwise(each, layer)),
            "the dimensions of the nets add up to r(m + n − r)",
        ),
    ]
    # The reward ½ + uv, with u² + v² ≤ 1, takes all values in [0, 1].
    example = {
        layers: 1,
        rank: 1,
        rows: 1,
        columns: 1,
        reach: 1,
        c: 100,
        epsilon: half / 2,
        widths.log_cover: log(2),
    }
    return concluding(widths.lora_setting, steps, example)


@claim(
    "eq-D.8/middle",
    "The product of the layers' bounds equals one power",
    place="App. D.3, the misprint that eq-D.8 sets aside",
    says="The product of (Cₗ/ε)^dₗ over the layers equals (C/ε)^Σdₗ, where C is the product of the "
    "Cₗ.",
    idea="With two layers of dimension 1 and constant 2, the left side is 4/ε² and the right "
    "16/ε².",
    slip=MIDDLE,
    repairs=["eq-D.8"],
)
def middle() -> CoqRefutation:
    dimension, own = family("d")(layer), family("C")(layer)
    product = total(dimension * (log(own) - log(epsilon)), layer)
    power = total(dimension, layer) * (total(log(own), layer) - log(epsilon))
    two_layers = (
        "Take two layers of dimension 1 and constant 2, and ε = 1.",
        "2·2 = 4 ≠ 16 = (2·2)²",
        "middle_of_cover",
    )
    return CoqRefutation(
        [two_layers],
        statement=Statement([gt(own, 0)], [eq(product, power)]),
        witness={layers: 2, dimension: 1, own: 2, epsilon: 1},
    )
