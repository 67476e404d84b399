"""The rule of arithmetic: a relation follows from known ones by the algebra of an ordered field.

Z3 decides this. Whatever is not a polynomial becomes an unknown, about which Z3 is told only:
what roots, quotients, floors and cases mean, that exp and log increase, and an Arb enclosure if
it is a constant.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import sympy as sp
import z3

from proofs_checks.kernel.algebra import (
    even_powers_of_magnitudes,
    guards,
    satisfies,
    sign_of,
    split_logs,
)
from proofs_checks.kernel.evident import above_zero, sort_of
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.intervals import enclose, precision
from proofs_checks.kernel.normal import normal
from proofs_checks.kernel.piecewise import Cased
from proofs_checks.kernel.rewriting import linearize
from proofs_checks.kernel.statements import Relation
from proofs_checks.kernel.terms import Aggregate, Family, Name, table
from theory.functions import expand_named

# Counted in Z3's own steps, so that a verdict does not depend on the speed of the machine.
EFFORT = (("smt", 30_000), ("qfnra-nlsat", 100_000), ("smt", 300_000))
QUICK_EFFORT = (("qfnra-nlsat", 60_000), ("smt", 10_000))
LAST_RESORT_MILLISECONDS, QUICK_MILLISECONDS = 20_000, 2_000


def follows(goal: Relation, named: Sequence[Relation], known: Sequence[Relation]) -> bool:
    """Whether the goal follows. Facts on the goal's own unknowns are tried first, for speed."""
    if is_closed(goal):
        try:
            return holds(goal)
        except Rejected:
            pass
    scope = frozenset().union(*map(_unknowns, (goal, *named)))
    near = tuple(fact for fact in known if _unknowns(fact) <= scope)
    wider = scope.union(*(_unknowns(fact) for fact in known if _unknowns(fact) & scope))
    linked = tuple(fact for fact in known if _unknowns(fact) <= wider)
    return any(
        _entails((*named, *facts), goal, expand)
        for facts in dict.fromkeys([(), near, linked])
        for expand in (False, True)
    )


def is_closed(relation: Relation) -> bool:
    return not any(part.atoms(Name, Family, table, sp.ceiling, sp.floor) for part in relation.parts)


def holds(relation: Relation) -> bool:
    """Decide a relation between constants, in exact or ball arithmetic."""
    return satisfies(sign_of(expand_named(relation.lhs - relation.rhs)), relation.op)


@lru_cache(maxsize=65536)
def _unknowns(relation: Relation) -> frozenset[sp.Expr]:
    def leaves(node: sp.Expr) -> Iterable[sp.Expr]:
        if isinstance(node, Aggregate | Family | Name):
            return [node]
        return itertools.chain.from_iterable(map(leaves, node.args))

    parts = (linearize(expand_named(part)) for part in relation.parts)
    return frozenset(leaf for part in parts for leaf in leaves(part))


@lru_cache(maxsize=65536)
def _prepared(expression: sp.Expr, expand: bool) -> sp.Expr:
    if expand:
        expression = split_logs(normal(expand_named(expression)), above_zero)
        expression = expression.replace(sp.exp, lambda power: sp.exp(sp.expand_mul(power)))
        expression = sp.expand_power_exp(expression)
    return even_powers_of_magnitudes(normal(linearize(expression)))


@lru_cache(maxsize=65536)
def _entails(facts: tuple[Relation, ...], goal: Relation, expand: bool) -> bool:
    query = _Query(expand)
    lines = [query.relation(line) for line in (*facts, goal.negated())]
    if expand and not any(atom.is_Function or atom.is_Pow for atom in query.atoms):
        return False
    return _is_contradictory(query.script(lines), EFFORT, LAST_RESORT_MILLISECONDS)


@lru_cache(maxsize=65536)
def follows_quickly(goal: Relation, facts: tuple[Relation, ...], tangents: bool) -> bool:
    """One short try, for certificates. With `tangents`, exp is also convex and log concave."""
    query = _Query(expand=True)
    lines = [query.relation(line) for line in (*facts, goal.negated())]
    script = query.script([*lines, *(query.tangents() if tangents else ())])
    return _is_contradictory(script, QUICK_EFFORT, QUICK_MILLISECONDS)


def has_no_whole_solution(facts: Sequence[Relation], whole: Iterable[sp.Expr]) -> bool:
    query = _Query(expand=True)
    lines = [*map(query.relation, facts), *(f"(is_int {query.term(x)})" for x in whole)]
    return _is_contradictory(query.script(lines), [("smt", 100_000)], QUICK_MILLISECONDS)


def _is_contradictory(script: str, effort: Iterable[tuple[str, int]], milliseconds: int) -> bool:
    for tactic, limit in effort:
        solver = z3.Tactic(tactic, ctx=z3.Context()).solver()
        solver.set("rlimit", limit, "timeout", milliseconds, "ctrl_c", False)
        solver.from_string(script)
        answer = _checked(solver)
        if answer != z3.unknown:
            return bool(answer == z3.unsat)
    return False


def _checked(solver: z3.Solver) -> z3.CheckSatResult:
    """In a thread, so that Ctrl-C is raised here. Z3 would answer "unknown", which gets cached."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(solver.check).result()
        except BaseException:
            solver.ctx.interrupt()
            raise


class _Query:
    """A translation to SMT-LIB."""

    def __init__(self, expand: bool) -> None:
        self.expand = expand
        self.atoms: dict[sp.Expr, str] = {}
        self.facts: list[str] = []

    def relation(self, relation: Relation) -> str:
        lhs, rhs = (self.term(_prepared(part, self.expand)) for part in relation.parts)
        return f"({relation.op.replace('!=', 'distinct')} {lhs} {rhs})"

    def term(self, node: sp.Expr) -> str:
        if node.is_Rational:
            return f"({'-' if node.p < 0 else '+'} 0.0 (/ {abs(node.p)}.0 {node.q}.0))"
        if node.is_Add or node.is_Mul:
            return f"({'+' if node.is_Add else '*'} {' '.join(map(self.term, node.args))})"
        if isinstance(node, Cased):
            test, above, below = map(self.term, node.cases())
            return f"(ite (> {test} 0.0) {above} {below})"
        if node.is_Pow and node.exp.is_Rational and max(abs(node.exp.p), node.exp.q) <= 16:
            return self.power(node.base, node.exp)
        if node.is_Pow and not node.exp.is_Rational:
            return self.real_power(node)
        if node.func is sp.exp and self.expand:
            terms = [term.as_coeff_Mul() for term in sp.Add.make_args(sp.expand_mul(node.exp))]
            if all(c.is_Integer and abs(c) <= 8 for c, _ in terms):
                powers = (self.power(sp.exp(rest, evaluate=False), c, True) for c, rest in terms)
                return f"(* 1.0 {' '.join(powers)})"
        return self.atom(node)

    def power(self, base: sp.Expr, exponent: sp.Rational, opaque: bool = False) -> str:
        if exponent.q > 1:
            base, opaque = sp.Pow(base, sp.Rational(1, exponent.q), evaluate=False), True
        unit = self.atom(base) if opaque else self.term(base)
        if exponent < 0:
            inverse = self.atom(sp.Tuple(base))
            self.facts.append(f"(or (= {unit} 0.0) (= (* {inverse} {unit}) 1.0))")
            unit = inverse
        return f"(* 1.0 1.0 {' '.join([unit] * abs(exponent.p))})"

    def real_power(self, node: sp.Expr) -> str:
        """exp(y·ln x) only where x is positive. 0⁰ is 1, and of a negative base nothing is said."""
        logarithm = sp.log(node.base, evaluate=above_zero(node.base))
        power = self.term(sp.exp(node.exp * logarithm, evaluate=False))
        if above_zero(node.base):
            return power
        x, y = map(self.term, node.args)
        at_zero = f"(ite (> {y} 0.0) 0.0 1.0)"
        elsewhere = f"(ite (= {x} 0.0) {at_zero} {self.atom(sp.Tuple(*node.args))})"
        return f"(ite (> {x} 0.0) {power} {elsewhere})"

    def atom(self, node: sp.Expr) -> str:
        if node in (sp.nan, sp.zoo, sp.I):
            raise Rejected("a term has no real value")
        if node not in self.atoms:
            self.atoms[node] = f"v{len(self.atoms)}"
            self.facts += self.meaning(node, self.atoms[node])
        return self.atoms[node]

    def meaning(self, node: sp.Expr, name: str) -> list[str]:
        facts = [] if isinstance(node, sp.Tuple) else self.enclosure(node, name)
        if isinstance(node, Name):
            facts += [f"(> {name} 0.0)"] if node.sort != "real" else []
            facts += [f"(or (= {name} 1.0) (>= {name} 2.0))"] if node.sort == "count" else []
            facts += [f"(<= {name} {self.term(node.size)})"] if node.size is not None else []
        if isinstance(node, Name | Aggregate | sp.Tuple) or not node.args:
            return facts
        x, *_ = [self.term(argument) for argument in node.args]
        if node.is_Pow and node.exp.p == 1 and node.exp.q <= 16:
            root = f"(and (>= {name} 0.0) (= (* {' '.join([name] * node.exp.q)}) {x}))"
            facts.append(f"(=> (>= {x} 0.0) {root})")
        elif node.func is sp.exp:
            facts.append(f"(and (> {name} 0.0) {_same_order(x, '0.0', name, '1.0')})")
        elif node.func is sp.log:
            facts.append(f"(=> (> {x} 0.0) {_same_order(x, '1.0', name, '0.0')})")
        elif node.func in (sp.ceiling, sp.floor):
            low, high = (x, name) if node.func is sp.ceiling else (name, x)
            facts.append(f"(and (<= {low} {high}) (< {high} (+ {low} 1.0)))")
        return facts

    def enclosure(self, node: sp.Expr, name: str) -> list[str]:
        if node.is_Pow or not is_closed(Relation(node, "=", 0)):
            return []
        constant = normal(expand_named(node))
        try:
            if not all(satisfies(sign_of(guard), op) for guard, op in guards(constant)):
                return []
            with precision(48):
                ends = enclose(constant, {})
        except Rejected:
            return []
        if not all(end.is_finite() and (end.is_zero() or 1e-99 < abs(end) < 1e99) for end in ends):
            return []
        lo, hi = (self.term(sp.Rational(str(end.fmpq()))) for end in ends)
        return [f"(<= {lo} {name} {hi})"]

    def pair(self, a: sp.Expr, b: sp.Expr) -> str:
        u, v = self.atoms[a], self.atoms[b]
        if sort_of(a) == sort_of(b) == "count":
            return f"(or (= {u} {v}) (<= (+ {u} 1.0) {v}) (<= (+ {v} 1.0) {u}))"
        # Equal values at one point say nothing about two sums.
        alike = a.func == b.func and len(a.args) == len(b.args)
        if not (alike and a.is_Function) or isinstance(a, Aggregate):
            return "true"
        xs, ys = ([self.term(argument) for argument in node.args] for node in (a, b))
        if a.func is sp.exp:
            return _same_order(xs[0], ys[0], u, v)
        if a.func is sp.log:
            return f"(=> (and (> {xs[0]} 0.0) (> {ys[0]} 0.0)) {_same_order(xs[0], ys[0], u, v)})"
        equal = " ".join(f"(= {x} {y})" for x, y in zip(xs, ys, strict=True))
        return f"(=> (and true {equal}) (= {u} {v}))"

    def tangents(self) -> Iterator[str]:
        """Each exp lies above, and each log below, its tangent at every other and at 0 or 1."""
        for function, origin in ((sp.exp, ("0.0", "1.0")), (sp.log, ("1.0", "0.0"))):
            nodes = [node for node in self.atoms if node.func is function]
            points = [origin, *((self.term(node.args[0]), self.atoms[node]) for node in nodes)]
            for (x, u), (y, v) in itertools.permutations(points, 2):
                if function is sp.exp:
                    yield f"(>= (- {u} {v}) (* {v} (- {x} {y})))"
                else:
                    yield f"(=> (and (> {x} 0.0) (> {y} 0.0)) (<= (* {y} (- {u} {v})) (- {x} {y})))"

    def script(self, lines: list[str]) -> str:
        pairs = [self.pair(a, b) for a, b in itertools.combinations(list(self.atoms), 2)]
        declarations = [f"(declare-const {name} Real)" for name in self.atoms.values()]
        assertions = dict.fromkeys([*self.facts, *pairs, *lines])
        return "\n".join([*declarations, *(f"(assert {line})" for line in assertions)])


def _same_order(x: str, y: str, fx: str, fy: str) -> str:
    return f"(and (= (<= {x} {y}) (<= {fx} {fy})) (= (<= {y} {x}) (<= {fy} {fx})))"
