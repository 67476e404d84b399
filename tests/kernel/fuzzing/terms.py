"""Random expressions and relations, written as an author would write them."""

import operator

import sympy as sp

from proofs_checks import authoring as a
from proofs_checks.authoring import Rational

x, y, u, h = a.real("x"), a.real("y"), a.real("u"), a.positive("h")
T, S = a.count("T"), a.count("S")
C, k, c = a.positive("C"), a.positive("k"), a.real("c")
t, r, s, w = a.index("t", T), a.index("r", T), a.index("s", S), a.outcome("w")
X, Y = a.family("X"), a.family("Y")

SCALARS = [x, x, y, h, T]
SEQUENCES = [X(t), X(t), t, Y(t, w), Y(t, w), X(s), X(r), X(t - 1), x, T]
ORDERS = [a.lt, a.le, a.le, a.ge, a.ge, a.gt]
NUMBERS = [Rational(n) for n in ("0", "1", "1", "-1", "2", "-2", "3", "1/2", "-1/2", "1/3", "5/4")]
EXPONENTS = [Rational(n) for n in ("2", "2", "3", "-1", "-2", "1/2", "3/2", "1/3", "2/3", "-1/2")]
UNARY = [
    *(a.exp, a.log, a.sqrt, a.magnitude) * 2,
    *(a.sigmoid, a.slope, a.logit, a.softplus, a.entropy, a.phi, sp.floor, sp.ceiling),
    operator.neg,
]
BINARY = [
    *(operator.add, operator.sub, operator.mul) * 3,
    *(operator.truediv, a.larger, a.smaller, a.exceeds, a.reaches, a.kl),
]


def number(rng):
    return rng.choice(NUMBERS) * (10 ** rng.randint(2, 13) if rng.random() < 0.03 else 1)


def named(body):
    """A name hides its body from SymPy until the kernel unfolds it."""
    return a.define(f"[{body}]", body)


def term(rng, leaves, depth=2, axes=()):
    def part():
        return term(rng, leaves, depth - rng.randint(1, 2), axes)

    if depth <= 0:
        return rng.choice(leaves) if rng.random() < 0.75 else number(rng)
    roll = rng.random()
    if axes and roll < 0.25:
        axis = rng.choice(axes)
        return rng.choice([a.mean] if axis == w else [a.mean, a.total])(part(), axis)
    if roll < 0.55:
        return rng.choice(BINARY)(part(), part())
    if roll < 0.75:
        return rng.choice(UNARY)(part())
    return power(rng, part(), leaves)


def power(rng, base, leaves):
    """Powers of powers, since that is where signs get lost."""
    base = rng.choice([base, base, base**2, base**2, a.magnitude(base)])
    for _ in range(rng.choice([1, 1, 2])):
        varies = rng.random() < 0.5
        exponent = rng.choice([*leaves, *leaves, sp.pi]) if varies else rng.choice(EXPONENTS)
        base = (named(base) if rng.random() < 0.5 else base) ** exponent
    return base


def smooth(rng, leaves):
    """Short, and such as calculus can handle, often with a pole or an edge."""
    v = rng.choice(leaves)
    inner = rng.choice([v, v, v, -v, v - 1, 1 - v, v + 1, v**2, v - leaves[-1], v * leaves[-1]])
    part = rng.choice([a.exp(inner), a.log(inner), a.sqrt(inner), 1 / inner, inner**2, inner**3])
    other = rng.choice([leaves[0], leaves[0], -leaves[0], leaves[-1], 1, leaves[0] ** 2])
    return rng.choice([part, part + other, part - other, part * other, part / other])


def almost(rng, centre):
    """So close to the centre that floats cancel."""
    return centre + rng.choice([1, -1]) * Rational(1, 10 ** rng.choice([2, 3, 4, 6, 20, 60]))


VANISHING = [
    (a.phi(x), 1),
    (a.kl(x, Rational(1, 2)), Rational(1, 2)),
    (a.logit(x), Rational(1, 2)),
    (a.entropy(x) - a.log(2), Rational(1, 2)),
    (a.exp(x) - 1 - x, 0),
    (a.log(1 + x) - x, 0),
    (a.slope(x) - Rational(1, 4), 0),
    (a.softplus(x) - a.log(2), 0),
    (a.sqrt(1 + x) - 1 - x / 2, 0),
]


def delicate(rng):
    """A root, a floor or a sign of something in x, and a point at which that nearly vanishes."""
    small, zero = rng.choice(VANISHING)
    root = a.sqrt(small**2)
    shapes = [root, root, root - small, root**3, sp.floor(small), sp.ceiling(small), small]
    return rng.choice([*shapes, a.exceeds(small, 0)]), almost(rng, zero)


def relation(rng, lhs, rhs=None):
    return rng.choice([*ORDERS, a.eq])(lhs, number(rng) if rhs is None else rhs)


def subterm(rng, expression):
    parts = [p for p in sp.preorder_traversal(expression) if p.free_symbols & {x, y, h, T, t, w}]
    return rng.choice(parts or [x])


def bounds(rng, leaves):
    """A few plain hypotheses, so that more terms are defined."""
    chosen = rng.sample(leaves, rng.randint(0, min(3, len(leaves))))
    plain = [lambda v: [a.gt(v, 0)], lambda v: [a.ge(v, 0)], lambda v: [a.lt(v, 0)]]
    plain += [lambda v: [a.gt(v, 0), a.lt(v, 1)], lambda v: [relation(rng, v)]]
    return [line for v in chosen if v not in (T, t, h) for line in rng.choice(plain)(v)]


def growing(rng, depth=2):
    """A positive formula in T and the constants."""
    if depth == 0:
        exponent = rng.choice([C, 1 / C, 1 / C, 1 / k, C / (1 + k), 1 - k, Rational(1, 2), -1, 2])
        plain = [T, T + 1, T + 1, T + C, C, 1 + a.log(T), 1 + c**2, sp.S(2)]
        return rng.choice([*plain, *[T**exponent] * 5, (1 + a.log(T)) ** exponent])
    left, right = growing(rng, depth - 1), growing(rng, rng.randrange(depth))
    return rng.choice(
        [
            *(left + right, left * right, left / right, left / right) * 2,
            a.log(1 + left),
            a.sqrt(left + 1) - a.sqrt(left),
            a.larger(left, right),
            a.exp(-1 / left),
            left ** rng.choice([k, 1 / C]),
            left + c**2 * right,
        ]
    )
