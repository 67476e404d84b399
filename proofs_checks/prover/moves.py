"""Rules worth trying on a region, in the order in which a person would. These are only guesses."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from proofs_checks.kernel.algebra import factored, guards, split_logs
from proofs_checks.kernel.certificates import Rule, kinks, roots
from proofs_checks.kernel.derivatives import derivative, guards_on
from proofs_checks.kernel.goals import Condition, Goal
from proofs_checks.kernel.piecewise import xlogx
from proofs_checks.kernel.sums import PartialSum
from proofs_checks.prover.points import as_tree
from proofs_checks.prover.sampling import count, samples, seems_true, seems_zero, sign_on
from proofs_checks.prover.solving import linear_parts, linear_root, pinned, zeros

MAX_CONTACT = 8
MOST_CASES = 256  # whole values that are checked one by one
LADDER = [sp.Integer(2) ** n for n in (-1, 0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256)]
SIMPLE = [sp.S.Zero, sp.S.One, sp.S.Half, -sp.S.One]


def _free(goal: Goal) -> list[sp.Symbol]:
    return [x for x in goal.box if goal.f.has(x)]


def _nodes(f: sp.Expr, *kinds: type) -> list[sp.Expr]:
    found = (n for n in sp.postorder_traversal(f) if n.free_symbols and isinstance(n, kinds))
    return list(dict.fromkeys(found))


def _is_transcendental(node: sp.Expr) -> bool:
    return node.func in (sp.exp, sp.log) or (node.is_Pow and not node.exp.is_Integer)


def _around(x: sp.Symbol, value: sp.Expr) -> Rule:
    return ["around", x.name, as_tree(value)]


def _straddles(goal: Goal, x: sp.Symbol, value: sp.Expr) -> bool:
    defined = all(
        seems_true(goal, g**2 if op == "!=" else g, op != ">=") for g, op in guards(value)
    )
    return defined and sign_on(goal, x - value) == 0


def _split_by(goal: Goal, g: sp.Expr) -> Rule:
    """Cases by the sign of g, along a formula for its zeros where there is one."""
    for x in (x for x in goal.box if g.has(x)):
        for root in zeros(g, x):
            if not root.has(sp.log) and _straddles(goal, x, root):
                return _around(x, root)
    return ["cases", as_tree(g)]


def _tidied(goal: Goal, f: sp.Expr) -> sp.Expr:
    """With every power an exponential, and every logarithm of a product a sum."""
    f = f.replace(xlogx, lambda g: g * sp.log(g) if seems_true(goal, g, True) else xlogx(g))
    return split_logs(f, lambda base: seems_true(goal, base, True))


def preparations(goal: Goal) -> Iterator[Rule]:
    """Harmless steps towards smooth formulas on open regions. The first that fits is taken."""
    kept = [n for n, (g, _) in enumerate(goal.given) if g.free_symbols <= goal.f.free_symbols]
    if len(kept) < len(goal.given):
        yield ["keep", kept]
    for x, value in pinned(goal).items():
        if count(samples(goal)):
            yield _around(x, value)
    for x, (lo, hi) in goal.box.items():
        if lo == hi:
            yield _around(x, lo)
        for root in (linear_root(g, x) for g, _ in goal.given if g.free_symbols == {x}):
            if root is not None and (side := sign_on(goal, x - root)):
                edge = root if root.is_Rational else side * sp.floor(side * root * 64) / 64
                yield from [["split", x.name, str(edge)]] * bool(lo < edge < hi)
    for node in kinks(goal.f)[:1]:
        side = sign_on(goal, test := node.cases()[0])
        yield ["kink", 0, side] if side else _split_by(goal, test)
    for g in (g for g, op in guards(goal.f) if op == ">=" and g.free_symbols):
        for x in (x for x in goal.box if g.has(x)):
            for end, side, _ in ends_of(goal, x):
                is_open = seems_true(goal, side * (x - end), True) and _is_open(goal, x, end, side)
                if not is_open and seems_zero(goal, g.xreplace({x: end})):
                    yield _around(x, end)
    if (tidy := _tidied(goal, goal.f)) != goal.f:
        yield ["rewrite", "1", as_tree(tidy)]


def _is_open(goal: Goal, x: sp.Symbol, end: sp.Expr, side: int) -> bool:
    strict = (g for g, is_strict in goal.given if is_strict)
    return Condition(side * (x - end), True) in goal.given or any(
        g.has(x) and g.xreplace({x: end}) == 0 for g in strict
    )


def ends_of(goal: Goal, x: sp.Symbol) -> Iterator[tuple[sp.Expr, int, list[int]]]:
    """Each end of x's range, the side of it that x is on, and the conditions that reach it."""
    roots = {n: linear_root(g, x) for n, (g, _) in enumerate(goal.given) if g.has(x)}
    lines = {n: goal.given[n].g for n, root in roots.items() if root is not None}
    bounds = [g for g, _ in goal.bounds(x)]
    for end in dict.fromkeys(
        [*(roots[n] for n in lines), *(e for e in goal.box[x] if e.is_finite)]
    ):
        side = sign_on(goal, x - end)
        if side and all(seems_true(goal, g.xreplace({x: end})) for g in bounds):
            yield end, side, [n for n, g in lines.items() if seems_true(goal, g.xreplace({x: end}))]


def _factorings(goal: Goal, apart: bool) -> Iterator[Rule]:
    """The factor rule, if it takes the numerator `apart`, or else if it only clears fractions."""
    factors = factored(goal.f)[1]
    if [n for _, n in factors] == [1] or apart != (sum(n for _, n in factors if n > 0) > 1):
        return
    signs = [0 if n % 2 == 0 and not goal.strict else sign_on(goal, base) for base, n in factors]
    unsigned = [
        b for (b, n), s in zip(factors, signs, strict=True) if not s and (n % 2 or goal.strict)
    ]
    yield _split_by(goal, min(unsigned, key=sp.count_ops)) if unsigned else ["factor", signs]


def _isolations(goal: Goal) -> Iterator[Rule]:
    """Divide by the factor of a logarithm, so that one derivative removes it."""
    for node in reversed(_nodes(goal.f, sp.log)):
        parts = linear_parts(goal.f, node)
        if parts and parts[0].free_symbols & node.free_symbols:
            slope, rest = parts
            if not (sign := sign_on(goal, slope)):
                yield _split_by(goal, slope)
            else:
                quotient = sp.Add(*(term / slope for term in sp.Add.make_args(rest)))
                yield ["rewrite", as_tree(sign * slope), as_tree(sign * (node + quotient))]


def _contacts(goal: Goal, x: sp.Symbol) -> Iterator[Rule]:
    """Cut the region where the two sides touch."""
    others = [y for y in _free(goal) if y != x]
    for value in dict.fromkeys([*others, *SIMPLE, *(-y for y in others)]):
        if _straddles(goal, x, value) and seems_zero(goal, goal.f.xreplace({x: value})):
            yield _around(x, value)


def _orders(goal: Goal, x: sp.Symbol, end: sp.Expr) -> Iterator[int]:
    """Orders of Taylor's theorem, above the first, that may do at this end."""

    def vanishes(order: int) -> bool:
        return seems_zero(goal, derivative(goal.f, x, order).xreplace({x: end}))

    contact = len(list(itertools.takewhile(vanishes, range(MAX_CONTACT))))
    orders = [contact, contact + 1] if contact else [2] * vanishes(1)
    if goal.f.is_polynomial(x) and len(_free(goal)) > 1:
        orders.append(min(int(sp.degree(goal.f, x)), MAX_CONTACT))
    return (order for order in dict.fromkeys(orders) if order > 1)


def _descents(goal: Goal, x: sp.Symbol) -> Iterator[Rule]:
    """Go to the end towards which f falls, by Taylor's theorem or by a limit."""
    real = replace(goal, whole=goal.whole - {x})
    slope = sign_on(real, derivative(goal.f, x, 1))
    for end, side, kept in ends_of(goal, x):
        where = x.name, as_tree(end), side, kept
        edges = (g.xreplace({x: end}) for g, op in guards_on(goal.f, x) if op != ">=")
        if any(seems_zero(goal, edge) for edge in edges):
            yield from [["limit", *where]] * (side == slope)
            continue
        apart = int(goal.strict and seems_zero(goal, goal.f.xreplace({x: end})))
        for order in (*_orders(goal, x, end), *[1] * (side == slope)):
            yield ["segment", *where, order, apart]
    if slope and goal.box[x][slope < 0].is_infinite:
        lines = {n: linear_parts(g, x) for n, (g, _) in enumerate(goal.given) if g.is_polynomial(x)}
        kept = [n for n, parts in lines.items() if parts and seems_true(goal, -slope * parts[0])]
        yield ["limit", x.name, None, slope, kept]


def _turning_points(goal: Goal, x: sp.Symbol) -> Iterator[Rule]:
    slope = derivative(goal.f, x, 1)
    for value in zeros(slope, x) if sign_on(goal, slope) == 0 else ():
        if _straddles(goal, x, value):
            yield _around(x, value)


def _is_steep(node: sp.Expr) -> bool:
    """An exponential whose derivatives only grow longer."""
    return node.func is sp.exp and any(node.exp.diff(x).has(x) for x in node.free_symbols)


def _logarithms(goal: Goal) -> Iterator[Rule]:
    """Where the logarithms of the two sides have no steep exponential left."""
    terms = sp.Add.make_args(goal.f)
    steep = [term for term in terms if any(map(_is_steep, sp.Mul.make_args(term)))]
    for term in steep if len(terms) == 2 or len(steep) == 1 < len(terms) else ():
        if sign := sign_on(goal, term):
            yield ["logarithms", as_tree(term if sign > 0 else goal.f - term)]


def _comparisons(goal: Goal) -> Iterator[Rule]:
    """Pass to squares, logarithms or exponentials of the two sides."""
    for index in reversed(range(len(roots(goal.f)))):
        yield from (["square", index, sign] for sign in (1, -1))
    terms = sp.Add.make_args(goal.f)
    for term in terms if len(terms) > 1 else ():
        powers = (f for f in sp.Mul.make_args(term) if _is_transcendental(f) and f.free_symbols)
        if any(f.func is not sp.log and f not in roots(term) for f in powers):
            sign, rest = sign_on(goal, term), goal.f - term
            if sign > 0 and not seems_true(goal, -rest, True):
                yield from [_split_by(goal, rest)] if not sign_on(goal, rest) else []
            elif sign:
                yield ["logarithms", as_tree(term if sign > 0 else rest)]
    for index, term in enumerate(terms):
        if term.as_coeff_Mul()[1].func is sp.log and term.has(sp.exp):
            yield ["exponential", index]


def _tangled(f: sp.Expr) -> int:
    """How many variables stand inside exp, log or a root."""
    nodes = filter(_is_transcendental, sp.preorder_traversal(f))
    return len(set().union(*(node.free_symbols for node in nodes)))


def _substitutions(goal: Goal) -> Iterator[Rule]:
    """A new variable that leaves fewer inside exp and log, or removes a root or an exponential."""
    free, before = _free(goal), _tangled(goal.f)
    inner = [node.args[0] for node in _nodes(goal.f, sp.exp, sp.log)]
    pairs = [g for x, y in itertools.combinations(free, 2) for g in (x / y, x - y)]
    for g in dict.fromkeys([*pairs, *inner] if before > 1 else []):
        for x in (x for x in free if g.has(x) and g != x):
            if (parts := linear_parts(g, x)) and g.is_polynomial(x):
                old = (x - parts[1]) / parts[0]
                rule = _substitution(goal, x, g, old)
                if _tangled(_tidied(_positive(goal), goal.f.xreplace({x: old}))) < before:
                    yield rule
                break
    for node in (*_nodes(goal.f, sp.Pow), *_nodes(goal.f, sp.exp)):
        is_root = node.is_Pow and node.exp.is_Rational and node.exp.q > 1
        inside = node.args[0]
        for x in (x for x in free if is_root or node.func is sp.exp):
            if (
                inside.is_polynomial(x)
                and (parts := linear_parts(inside, x))
                and parts[0].is_number
            ):
                new = inside ** sp.Rational(1, node.exp.q) if is_root else node
                old = ((x**node.exp.q if is_root else sp.log(x)) - parts[1]) / parts[0]
                yield _substitution(goal, x, new, old)


def _positive(goal: Goal) -> Goal:
    """A stand-in for the region after a substitution."""
    return Goal(goal.f, dict.fromkeys(goal.box, (sp.Rational(1, 5), sp.Rational(2, 5))))


def _substitution(goal: Goal, x: sp.Symbol, new: sp.Expr, old: sp.Expr) -> Rule:
    lo = next((c for c in ("1", "0", "-1") if seems_true(goal, new - int(c))), None)
    hi = next((c for c in ("-1", "0", "1") if seems_true(goal, int(c) - new)), None)
    return ["substitute", x.name, as_tree(new), as_tree(old), [lo, hi]]


def _tails(goal: Goal, x: sp.Symbol) -> Iterator[Rule]:
    """Cut off an infinite or singular end, beyond which f is monotone."""
    (lo, hi), slope = goal.box[x], derivative(goal.f, x, 1)
    if lo < 0 < hi and (lo.is_infinite or hi.is_infinite):
        yield _around(x, sp.S.Zero)
        return
    for end, side, other in ((hi, -1, lo), (lo, 1, hi)):
        if end.is_infinite:
            cuts = [-side * step for step in LADDER]
        elif any(seems_zero(goal, g.xreplace({x: end})) for g, _ in guards_on(goal.f, x)):
            cuts = [end + side * min(abs(other - end), 2) / (4 * step) for step in LADDER]
        else:
            continue
        for cut in (c for c in cuts if lo < c < hi and (c.is_Integer or x not in goal.whole)):
            tail = replace(goal, box={**goal.box, x: tuple(sorted((cut, end)))}, whole=frozenset())
            if sign_on(tail, slope) and seems_true(tail, goal.f):
                yield _around(x, cut) if x in goal.whole else ["split", x.name, str(cut)]
                return


def _enumerations(goal: Goal) -> Iterator[Rule]:
    for x in (x for x in goal.box if x in goal.whole):
        lo, hi = goal.box[x]
        if hi - lo <= MOST_CASES:
            yield _around(x, sp.floor((lo + hi) / 2))
        elif lo.is_finite and not seems_true(replace(goal, whole=frozenset()), goal.f):
            yield _around(x, sp.floor(lo))


def _coarse_cuts(goal: Goal, x: sp.Symbol) -> Iterator[Rule]:
    slope = derivative(goal.f, x, 1)
    if not slope.has(x) and not sign_on(goal, slope):
        yield _split_by(goal, slope)
    others = [y for y in _free(goal) if y != x and goal.f.is_polynomial()]
    for value in (*SIMPLE[:1], *others, *SIMPLE[1:2]):
        if _straddles(goal, x, value):
            yield _around(x, value)


def _quadratics(goal: Goal, x: sp.Symbol) -> Iterator[Rule]:
    if goal.f.is_polynomial(x) and derivative(goal.f, x, 2) != 0:
        yield ["quadratic", x.name]


def moves(goal: Goal) -> Iterator[tuple[int, Iterator[Rule]]]:
    """Families of rules, each with its cost. One that costs nothing cannot be repeated for ever."""
    smooth = (x for x in _free(goal) if not any(s.has(x) for s in goal.f.atoms(PartialSum)))
    free = sorted(smooth, key=lambda x: sp.count_ops(derivative(goal.f, x, 2)))
    several = free if len(free) > 1 else []
    yield 0, _logarithms(goal)
    yield 0, _factorings(goal, apart=True)
    yield from ((0, _contacts(goal, x)) for x in free)
    yield from ((1, _quadratics(goal, x)) for x in several)
    yield from [(1, _isolations(goal))] * (not several)
    yield from ((1, _descents(goal, x)) for x in free)
    yield from ((1, _turning_points(goal, x)) for x in free)
    yield from [(1, _isolations(goal))] * bool(several)
    yield 1, _factorings(goal, apart=False)
    yield 1, _comparisons(goal)
    yield 1, _substitutions(goal)
    yield from ((1, _tails(goal, x)) for x in free if not several)
    is_finite = all(hi - lo <= MOST_CASES for x, (lo, hi) in goal.box.items() if x in goal.whole)
    yield int(not is_finite), _enumerations(goal)
    yield from ((2, _coarse_cuts(goal, x)) for x in several)
