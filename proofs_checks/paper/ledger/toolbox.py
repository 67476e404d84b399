"""Elementary lemmas that several claims use. Each is checked like any proof."""

from collections.abc import Sequence
from typing import Any

from proofs_checks.authoring import (
    Proof,
    Statement,
    Step,
    Taylor,
    between,
    by,
    define,
    eq,
    exp,
    family,
    ge,
    gt,
    identity,
    kl,
    larger,
    le,
    lemma,
    log,
    logit,
    lt,
    mean,
    positive,
    sigmoid,
    slope,
    smaller,
    sqrt,
    termwise,
    total,
)
from proofs_checks.kernel.cited.symbols import (
    E,
    T,
    Z,
    b,
    half,
    omega,
    p,
    q,
    t,
    theta,
    u,
    win_rate,
    x,
    y,
)

big_x, big_y = positive("x"), positive("y")


def concluding(
    hypotheses: Sequence[Any], steps: Sequence[Step], example: dict, last: int = 1
) -> Proof:
    """A proof whose conclusions are the relations of its `last` steps."""
    return Proof(Statement(hypotheses, [step.relation for step in steps[-last:]]), steps, example)


@lemma("The exponential lies above its tangent")
def exp_tangent() -> Proof:
    convex = Taylor(exp(u), u, 2, 0, x, (smaller(x, 0), larger(x, 0)))
    why = "its second derivative is positive, so exp lies above its tangent at 0"
    return concluding([], [Step(ge(exp(x), 1 + x), by(convex), why)], {x: 1})


@lemma("Undoing a logarithm")
def exp_of_log() -> Proof:
    steps = [
        Step(
            ge(exp(x), big_y),
            by(exp_tangent.at({x: x - log(big_y)})),
            "exp(x − ln y) is at least 1 + x − ln y, which is at least 1",
        ),
        Step(le(exp(-x), 1 / big_y), by(), "take reciprocals"),
    ]
    return concluding([ge(x, log(big_y))], steps, {x: 1, big_y: 2}, last=2)


@lemma("x ln x lies above its tangent, by a Hellinger term")
def xlogx_tangent() -> Proof:
    X, Y = big_x, big_y
    tangent = exp_tangent.at({x: (log(Y) - log(X)) / 2})
    steps = [
        Step(
            ge(sqrt(Y) / sqrt(X), 1 + (log(Y) - log(X)) / 2),
            by(tangent),
            "apply exp(u) ≥ 1 + u to u = (ln y − ln x)/2",
        ),
        Step(
            ge(X * log(X), X * log(Y) + X - Y + (sqrt(X) - sqrt(Y)) ** 2),
            by(),
            "multiply by 2x, and complete the square",
        ),
    ]
    return concluding([], steps, {X: 1, Y: 2})


@lemma("Pinsker's inequality for two coins")
def pinsker() -> Proof:
    convex = Taylor(kl(u, q) - 2 * (u - q) ** 2, u, 2, q, p, (smaller(p, q), larger(p, q)))
    step = Step(
        ge(kl(p, q), 2 * (p - q) ** 2),
        by(convex),
        "fix q, and let g(u) = kl(u ‖ q) − 2(u − q)². Its derivative is g′(u) = ln(u/q) − ln((1 − "
        "u)/(1 − q)) − 4(u − q), so both g and g′ vanish at q. Next, g″(u) = 1/(u(1 − u)) − 4, "
        "which is at least 0 since u(1 − u) ≤ ¼. So g lies above its tangent at q, which is 0; "
        "take u = p",
    )
    return concluding([gt(p, 0), lt(p, 1), gt(q, 0), lt(q, 1)], [step], {p: half, q: half / 2})


@lemma("The link lies in (0, 1), and its slope in (0, ¼]")
def link_range() -> Proof:
    bounds = [gt(sigmoid(x), 0), lt(sigmoid(x), 1), gt(slope(x), 0), le(slope(x), half / 2)]
    whys = [*["exp is positive"] * 3, "eˣ + e⁻ˣ is at least 2"]
    steps = [Step(bound, by(), why) for bound, why in zip(bounds, whys, strict=True)]
    return concluding([], steps, {x: 0}, 4)


@lemma("The link increases")
def link_increases() -> Proof:
    step = Step(le(sigmoid(x), sigmoid(y)), by(), "exp increases")
    return concluding([le(x, y)], [step], {x: 0, y: 1})


@lemma("The inverse link increases")
def inverse_link_increases() -> Proof:
    step = Step(le(x, y), by(), "exp increases")
    return concluding([le(sigmoid(x), sigmoid(y))], [step], {x: 0, y: 1})


@lemma("The link is flattest furthest from zero")
def slope_falls() -> Proof:
    steps = [
        Step(le(exp(-y), exp(x)), by(), "exp increases"),
        Step(ge(slope(x), slope(y)), by(), "eˣ + e⁻ˣ grows with |x|"),
    ]
    return concluding(between(-y, x, y), steps, {x: 0, y: 1})


@lemma("A gap in logits is a gap in win rates")
def link_separates() -> Proof:
    rising = Taylor(sigmoid(u) - slope(b) * u, u, 1, x, y, (-b, b), [slope_falls.at({x: u, y: b})])
    step = Step(
        ge(sigmoid(y) - sigmoid(x), slope(b) * (y - x)),
        by(rising),
        "σ(u) − σ′(b)·u increases on [−b, b], since σ′ ≥ σ′(b) there; compare its values at x and "
        "y",
    )
    return concluding([le(-b, x), le(x, y), le(y, b)], [step], {x: 0, y: 1, b: 1})


@lemma("The mean win rate is the win rate of a logit in range")
def mean_logit() -> Proof:
    rate, z = win_rate(Z(theta)), Z(theta)
    w = logit(rate)
    lowest, highest = link_increases.at({x: -b, y: z}), link_increases.at({x: z, y: b})
    steps = [
        Step(ge(rate, sigmoid(-b)), by(termwise(lowest, theta)), "σ increases"),
        Step(le(rate, sigmoid(b)), by(termwise(highest, theta)), "σ increases"),
        Step(gt(rate, 0), by(link_range.at({x: -b})), "σ is positive"),
        Step(lt(rate, 1), by(link_range.at({x: b})), "σ is below 1"),
        Step(eq(sigmoid(w), rate), identity, "invert the link"),
        Step(le(-b, w), by(inverse_link_increases.at({x: -b, y: w})), "the inverse increases"),
        Step(le(w, b), by(inverse_link_increases.at({x: w, y: b})), "the inverse increases"),
    ]
    return concluding(between(-b, z, b), steps, {b: 1, theta: (1,), z: 0}, last=5)


def rate_in_range(z: Any, bound: Any, mark: str = "") -> list[Step]:
    """The steps that make the information of a logit within ±bound well defined."""
    source, rate = mean_logit.at({Z(theta): z, b: bound}), win_rate(z, mark)
    return [
        Step(gt(rate, 0), by(source), "a mean of win rates is a win rate"),
        Step(lt(rate, 1), by(source), "likewise"),
    ]


term = family("x")(t, omega)


@lemma("Cauchy–Schwarz over rounds and histories")
def root_of_sum() -> Proof:
    average = define("xbar", mean(E(term), t), r"\bar x")
    squares = total(E(term**2), t)
    steps = [
        Step(
            ge(total(E((term - average) ** 2), t), 0),
            by(termwise(ge((term - average) ** 2, 0), omega, t)),
            "a sum of squares",
        ),
        Step(le(total(E(term), t) ** 2, T * squares), by(), "expand the square"),
    ]
    return concluding([], steps, {T: 1, omega: (1,), term: 1})
