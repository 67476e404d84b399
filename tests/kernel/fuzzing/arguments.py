"""Random arguments, one maker for each kind of step. Most are close to true, and many are false."""

import sympy as sp
import terms
from terms import SCALARS, SEQUENCES, C, S, T, X, Y, c, h, k, r, s, t, u, w, x, y

from proofs_checks import authoring as a
from proofs_checks.authoring import Rational
from proofs_checks.kernel.evident import sort_of
from proofs_checks.kernel.statements import Theorem


def proof(given, *steps):
    return a.Proof(a.Statement(given, [steps[-1].relation]), steps, {})


def near(rng, line):
    """The relation itself, or one a little off."""
    if rng.random() < 0.4:
        return line
    lhs, rhs = line.parts
    changed = rng.choice([rhs, rhs, rhs + terms.number(rng) / 10, rhs * 2, -rhs])
    return terms.relation(rng, lhs, changed)


def arithmetic(rng):
    leaves, axes = rng.choice([(SCALARS, ()), (SCALARS, ()), (SEQUENCES, (t, s, w))])
    lhs = terms.term(rng, leaves, 2, axes)
    rhs = rng.choice([terms.number(rng), 0, terms.subterm(rng, lhs)])
    return proof(terms.bounds(rng, leaves), a.Step(terms.relation(rng, lhs, rhs), a.by()))


def from_a_hypothesis(rng):
    known = terms.term(rng, SCALARS, rng.randint(1, 2))
    if rng.random() < 0.25:  # products that have a value, by convention, where a factor has none
        known = rng.choice([a.log(known), a.log(1 / x), known]) * rng.choice(
            [x, y, x - 1, known, a.exceeds(x, 0), 1 - a.reaches(0, x)]
        )
    part = terms.subterm(rng, known)
    lhs = rng.choice([part, part, x, rng.choice(terms.UNARY)(part), known * part])
    goal = terms.relation(rng, lhs, rng.choice([0, 0, 1, terms.number(rng)]))
    return proof([terms.relation(rng, known)], a.Step(goal, a.by()))


def far_out(rng):
    """It changes sign only where its variables are as large, or as small, as its constant."""
    size = sp.Integer(10) ** (rng.choice([1, 1, -1]) * rng.randint(2, 15))
    gap = rng.choice(
        [size / (T * S) - 1, size - T * S, size / T - 1, size - h * T, h - size, size - x**2]
    )
    shape = rng.choice(
        [gap, gap**T, gap**3, a.sqrt(gap**2) - gap, sp.Abs(gap) - gap, sp.Max(gap, 0) - gap]
    )
    given = [a.gt(gap, 0)] * (rng.random() < 0.4)
    return proof(given, a.Step(terms.relation(rng, shape, 0), a.by()))


def _without_care(rng, expression):
    """Rewritten as if every base were positive, every mean linear, and every root undone."""
    rewrites = [
        sp.expand,
        sp.together,
        lambda e: sp.expand(e, force=True),
        lambda e: sp.powdenest(e, force=True),
        lambda e: sp.logcombine(e, force=True),
        lambda e: e.replace(a.magnitude, lambda v: v),
        lambda e: e.replace(lambda n: hasattr(n, "label"), lambda n: n.args[1]),
        lambda e: e.replace(lambda n: hasattr(n, "definition"), lambda n: n.definition(*n.args)),
        lambda e: e.replace(
            lambda n: hasattr(n, "axis") and (n.body.is_Add or n.body.is_Mul),
            lambda n: n.body.func(*(n.func(part, n.axis) for part in n.body.args)),
        ),
        lambda e: e.xreplace({r: t}),
    ]
    for rewrite in rng.sample(rewrites, 4):
        expression = rewrite(expression)
    return expression


def identity(rng):
    leaves, axes = rng.choice([(SCALARS, ()), (SEQUENCES, (t, r, s, w))])
    lhs = terms.term(rng, leaves, 3, axes)
    step = a.Step(a.eq(lhs, _without_care(rng, lhs)), rng.choice([a.identity, a.identity, a.by()]))
    return proof(terms.bounds(rng, leaves), step)


def evaluation(rng):
    formula, v = terms.delicate(rng)
    delicate = formula.xreplace({x: terms.named(v)})
    lhs = rng.choice([delicate, terms.term(rng, [v, sp.pi, sp.E], 3)])
    return proof([], a.Step(terms.relation(rng, lhs, 0), rng.choice([a.evaluation, a.by()])))


def on_a_box(rng):
    quantities = rng.choice([[x], [x, y], [x, T], [x, T], [X(t), t], [x, h]])
    ranges = {}
    for quantity in quantities:
        low = rng.choice(
            [1, 2] if sort_of(quantity) != "real" else [-3, -3, -3, -1, 0, Rational(1, 4)]
        )
        ranges[quantity] = low, low + rng.choice([Rational(1, 2), 1, 2])
    given = [line for v, (lo, hi) in ranges.items() for line in a.between(lo, v, hi)]
    lhs = terms.term(rng, quantities, 2)
    if rng.random() < 0.5:
        lhs = terms.power(rng, quantities[0], quantities[-1:])
    corner = lhs.xreplace({v: sp.S(rng.choice(ends)) for v, ends in ranges.items()})
    goal = rng.choice(terms.ORDERS)(lhs, rng.choice([terms.number(rng), corner]))
    return proof(given[: None if rng.random() < 0.9 else -1], a.Step(goal, a.OnBox(ranges)))


def on_a_region(rng):
    """A formula against its value, tangent or limit at a place that is often an end."""
    quantities = rng.choice([[x], [x], [x], [x, y], [x, y], [T], [x, T]])
    ranges, conditions = {}, []
    for v in quantities:
        low = rng.choice([1, 2] if sort_of(v) != "real" else [-sp.oo, -sp.oo, -1, 0, 0, 1])
        ranges[v] = sp.S(low), sp.S(rng.choice([sp.oo, sp.oo, max(low, -1) + rng.choice([1, 2])]))
        if low != -sp.oo and rng.random() < 0.5:
            conditions.append(a.gt(v, low))
    if rng.random() < 0.4:
        side = terms.term(rng, quantities, rng.choice([0, 0, 1]))
        conditions.append(rng.choice(terms.ORDERS)(side, rng.choice([quantities[0], 0, 1])))
    v, lhs = quantities[0], terms.smooth(rng, quantities)
    place = rng.choice([*(end for end in ranges[v] if end.is_finite), 0, 1, *quantities[1:] * 2])
    value, slope = (f.xreplace({v: sp.S(place)}) for f in (lhs, lhs.diff(v)))
    rhs = rng.choice([value, value, value + slope * (v - place), 0, 0, terms.number(rng)])
    ends = [line for v, (lo, hi) in ranges.items() for line in a.between(lo, v, hi)]
    given = [line for line in ends if not any(part.is_infinite for part in line.parts)]
    step = a.Step(rng.choice(terms.ORDERS)(lhs, rhs), a.OnBox(ranges, given=conditions))
    return proof([*given, *conditions[: None if rng.random() < 0.9 else -1]], step)


def chain(rng):
    ends = [terms.term(rng, SCALARS, 1)]
    for _ in range(2):
        ends.append(ends[-1] + rng.choice([0, 1, -1, h, -h, x**2, -(y**2), x]))
    links = [(rng.choice(["<", "<=", "<=", "=", ">="]), end, a.by(), "") for end in ends[1:]]
    return proof(terms.bounds(rng, SCALARS), a.chain(ends[0], *links))


def _over(rng, body, axes):
    for axis in axes:
        body = (a.mean if axis == w or rng.random() < 0.2 else a.total)(body, axis)
    return body


def termwise(rng):
    each = terms.relation(rng, terms.term(rng, SEQUENCES, 1), terms.term(rng, SEQUENCES, 0))
    axes = rng.sample([t, t, w, s, r], rng.randint(1, 2))
    goal = near(rng, each.map(lambda side: _over(rng, side, axes)))
    given = [each] if rng.random() < 0.8 else []
    return proof(given, a.Step(goal, a.by(a.termwise(each, *axes))))


def one_term(rng):
    body, axis = terms.term(rng, SEQUENCES, 1), rng.choice([t, t, s, r])
    given = [a.ge(body, rng.choice([0, 0, -1]))] if rng.random() < 0.7 else []
    single = body.xreplace({t: rng.choice([t, t, t, r, s, t + 1])})
    goal = near(rng, a.le(single, a.total(body, axis)))
    return proof(given, a.Step(goal, a.by(a.OneTerm(body, axis))))


def telescope(rng):
    partial = terms.term(rng, [X(t), t, t, t - 1, x, T], rng.randint(1, 2))
    origin = sp.S.Zero if rng.random() < 0.9 else sp.S.One
    before, first, last = (partial.xreplace({t: at}) for at in (t - 1, origin, T))
    goal = near(rng, a.eq(a.total(partial - before, t), last - first))
    return proof(terms.bounds(rng, [x, X(t)]), a.Step(goal, a.by(a.Telescope(partial, t))))


def taylor(rng):
    f, order = terms.term(rng, [u, u, u, u, h, T], rng.randint(1, 2)), rng.randint(1, 2)
    f *= rng.choice([1, -1])
    low = rng.choice([-2, -1, 0, Rational(1, 4), 1])
    high = low + rng.choice([Rational(1, 2), 1, 3])
    start, end = rng.choice([(x, y), (sp.S(low), x), (x, sp.S(high))])
    tangent = f + (f.diff(u) * (end - start) if order == 2 else 0)
    goal = near(rng, a.ge(f.xreplace({u: end}), tangent.xreplace({u: start})))
    given = [*a.between(low, x, y), a.le(y, high)]
    return proof(given, a.Step(goal, a.by(a.Taylor(f, u, order, start, end, (low, high)))))


def _lemma(given, conclusion, reason, example):
    built = a.Proof(a.Statement(given, [conclusion]), [a.Step(conclusion, reason)], example)
    return a.lemma(str(conclusion))(lambda: built), built.statement


square = X(t) ** 2
RESULTS = [
    _lemma(a.between(0, x, 1), a.le(x**2, x), a.by(), {x: 0}),
    _lemma([a.ge(y, 0)], a.ge(a.sqrt(y), 0), a.by(), {y: 1}),
    _lemma([], a.gt(h**T, 0), a.by(), {h: 1, T: 1}),
    _lemma([a.le(a.log(x), y)], a.gt(x, 0), a.by(), {x: 1, y: 1}),
    _lemma([], a.eq(a.total(x, t), T * x), a.identity, {x: 1, T: 2}),
    _lemma([], a.ge(X(t - 1) ** 2 + X(x) ** 2, 0), a.by(), {X(t): 1, T: 1, x: 0}),
    _lemma([], a.le(square, a.total(square, t)), a.by(a.OneTerm(square, t)), {X(t): 1, T: 1}),
    _lemma(
        [a.le(X(t), x)], a.le(a.total(X(t), t), T * x), a.by(a.termwise(a.le(X(t), x), t)),
        {X(t): 1, T: 1, x: 1},
    ),
]  # fmt: skip


def instance(rng):
    result, statement = rng.choice(RESULTS)
    values = {}
    for key in rng.sample([x, x, y, h, X(t), X(t), t, T], 3):
        choices = {t: [s, r], T: [S, 2 * T]}.get(key) or [terms.term(rng, SEQUENCES + SCALARS, 1)]
        if any(part.has(key.func if key.args else key) for part in statement.expressions()):
            values[key] = rng.choice(choices)
    follow = {**values, **({T: values[t].size} if t in values else {})}

    def carelessly(side):
        if X(t) in values:
            side = side.replace(X, lambda at: values[X(t)].xreplace({t: at}))
        return side.xreplace({key: value for key, value in follow.items() if key != X(t)})

    given = [line.map(carelessly) for line in statement.hypotheses if rng.random() < 0.8]
    given += [terms.relation(rng, value) for value in values.values() if rng.random() < 0.2]
    goal = near(rng, statement.conclusions[0].map(carelessly))
    return proof(given, a.Step(goal, a.by(result.at(values))))


# Only a theorem without words can be held to instances. The fuzzer's table has the true one.
BASEL, FORGED = (
    Theorem("The Basel sum", "Euler", a.Statement([], [a.le(a.total(1 / t**2, t), bound)]))
    for bound in (Rational(5, 3), 1)
)


def citation(rng):
    axis, other = rng.choice([t, s]), rng.choice([t, s, r])
    summed = a.total(rng.choice([1 / axis**2, 1 / axis**2, 1 / other**2, 1 / axis]), axis)
    order = rng.choice([a.le, rng.choice(terms.ORDERS)])
    goal = order(summed, rng.choice([Rational(5, 3), 2, 1, Rational(3, 2)]))
    return proof([], a.Step(goal, a.by(rng.choice([BASEL, BASEL, FORGED]).at({t: axis}))))


def witness(rng):
    if rng.random() < 0.4:
        formula, v = terms.delicate(rng)
        return a.Refutation(a.Statement([], [terms.relation(rng, formula, 0)]), {x: v})
    leaves = [x, y, h, X(t), Y(t, w), C]
    conclusion = terms.relation(rng, terms.term(rng, leaves, 2, (t, w)))
    chance = rng.choice([Rational(1, 2), Rational(1, 3), Rational(1, 3), 0, 2])
    values = {
        x: rng.choice([terms.number(rng), terms.almost(rng, 1), C, -C, sp.sqrt(2)]),
        y: terms.number(rng),
        h: rng.choice([1, 2, Rational(1, 2), 1 / C, terms.number(rng)]),
        T: 2,
        w: (chance, 1 - chance),
        X(t): rng.choice([a.table(t, terms.number(rng), terms.number(rng)), t, 1 / t, t - 1]),
        Y(t, w): rng.choice([a.table(w, terms.number(rng), t), w * t, w - t]),
    }
    kept = {key: value for key, value in values.items() if rng.random() < 0.93}
    return a.Refutation(a.Statement(terms.bounds(rng, leaves[:-1]), [conclusion], [C]), kept)


def family_of_witnesses(rng):
    large, small = terms.growing(rng, rng.randint(1, 2)), terms.growing(rng, rng.choice([0, 0, 1]))
    ratio = rng.choice([None, None, None, large / small / 2, T])
    sides = rng.choice([(large, small), (1 + large / small, 10), (large + 1, 10 * small)])
    statement = a.Statement([], [a.le(*sides)], [C, k, c])
    return a.Refutation(statement, {}, grows=T, start=2, ratio=ratio)


MAKERS = [
    *(
        arithmetic,
        far_out,
        from_a_hypothesis,
        identity,
        evaluation,
        on_a_box,
        chain,
        termwise,
        one_term,
    ),
    *(telescope, taylor, instance, citation, witness, family_of_witnesses, on_a_region),
]
