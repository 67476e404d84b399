"""The search on regions: depth first over `moves`, with ever more depth allowed."""

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

import sympy as sp

from proofs_checks.kernel.algebra import guards
from proofs_checks.kernel.certificates import Rule, subgoals
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal
from proofs_checks.prover import conditions, moves, sampling, whole_numbers
from proofs_checks.prover.points import Point
from proofs_checks.prover.search import Budget, Violation, search_within

DEPTHS = (2, 4, 7, 11)
BOX_CELLS = 150
Step = tuple[int, Rule, list[Goal]]
_MISFITS = (Rejected, ArithmeticError, LookupError, TypeError, ValueError)


@dataclass
class _Node:
    """What is known of one goal. Its steps are found as they are needed, and kept."""

    steps: Iterator[Step]
    proof: list[Rule] | None = None
    failed_at: float = -1


@dataclass
class Descent:
    """`suggest` hears of each point at which a subgoal fails, since the statement may fail too.

    Only rules that it `allows` are used.
    """

    budget: Budget
    suggest: Callable[[Point], None]
    allows: Callable[[Goal, Rule], bool] = lambda *_: True
    nodes: dict[Hashable, _Node] = field(default_factory=dict)

    def prove(self, goal: Goal) -> list[Rule] | None:
        return next(filter(None, (self._solve(goal, depth) for depth in DEPTHS)), None)

    def at_once(self, goal: Goal) -> list[Rule] | None:
        return self._solve(goal, 0)

    def _solve(self, goal: Goal, depth: int) -> list[Rule] | None:
        key = goal.f, goal.strict, tuple(goal.box.items()), goal.given, goal.whole
        if key not in self.nodes:
            self.nodes[key] = _Node(self._steps(goal))
        node = self.nodes[key]
        if node.proof is not None or node.failed_at >= depth:
            return node.proof
        # Marked first, so that a step back to this goal fails at once.
        node.failed_at = depth
        node.steps, steps = itertools.tee(node.steps)
        for cost, rule, parts in steps:
            if cost > depth:
                continue
            proofs = [[rule] if rule[0] != "certificate" else rule[1]]
            for part in reversed(parts):  # The last is the hard one.
                if (proof := self._solve(part, depth - cost)) is None:
                    break
                proofs.insert(1, proof)
            else:
                node.proof = [rule for proof in proofs for rule in proof]
                return node.proof
        return None

    def _applied(self, goal: Goal, rule: Rule) -> list[Goal] | None:
        """The subgoals, if the rule fits and none of them is seen to be false."""
        self.budget.spend()
        with contextlib.suppress(*_MISFITS):
            parts = subgoals(goal, rule)
            if not any(sampling.failing_point(part) is not None for part in reversed(parts)):
                return parts if self.allows(goal, rule) else None
        return None

    def _steps(self, goal: Goal) -> Iterator[Step]:
        with contextlib.suppress(*_MISFITS):
            yield from self._guesses(goal)

    def _guesses(self, goal: Goal) -> Iterator[Step]:
        def fitting(cost: int, *rules: Rule) -> Iterator[Step]:
            applied = ((rule, self._applied(goal, rule)) for rule in rules)
            return ((cost, rule, parts) for rule, parts in applied if parts is not None)

        identity = goal.f.is_number or (not goal.strict and sampling.seems_zero(goal, goal.f))
        yield from fitting(0, ["interval"], *[["exact"]] * identity, ["arithmetic", 0])
        yield from fitting(0, *whole_numbers.gaps(goal))
        for rule in itertools.chain(whole_numbers.roundings(goal), moves.preparations(goal)):
            for step in fitting(0, rule):
                yield step
                return
        if len(goal.f.free_symbols) == 1:
            yield from self._on_a_box(goal)
        elif goal.f.has(sp.exp, sp.log):
            yield from fitting(0, ["arithmetic", 1])
        if any(g.has(sp.log) for g, _ in goal.given):
            yield from fitting(0, ["arithmetic", 2])
        first = [(1, whole_numbers.inductions(goal)), (1, conditions.eliminations(goal))]
        for cost, rules in itertools.chain(first, moves.moves(goal)):
            with contextlib.suppress(*_MISFITS):
                for rule in rules:
                    yield from fitting(cost, rule)

    def _on_a_box(self, goal: Goal) -> Iterator[Step]:
        """Branch and bound, where the closure is a box with no singular edge."""
        (plain,) = subgoals(goal, ["forget"])
        strict = (plain.about(g**2, True) for g, op in guards(plain.f) if op != ">=")
        if plain.is_box and all(sampling.failing_point(p) is None for p in (plain, *strict)):
            try:
                found = search_within(plain, self.budget, BOX_CELLS)
            except Violation as violation:
                return self.suggest(violation.point)
            if found:
                yield 0, ["certificate", [["forget"], *found]], []
