"""Branch and bound, with symbolic rules where a function touches zero."""

import heapq
import itertools
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import sympy as sp

from proofs_checks.kernel.algebra import satisfies, sign_of
from proofs_checks.kernel.certificates import Rule, subgoals
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal
from proofs_checks.prover import tactics
from proofs_checks.prover.points import (
    Point,
    beside_contacts,
    cut_point,
    is_tiny,
    probes,
    value_at,
)

# Cells that a subgoal may use, by how deeply it is nested within symbolic rules.
NESTED_CELLS = (48, 16, 6, 3, 2, 1)
SERIES_ORDERS = (3, 9, 21, 40)


class OutOfBudget(Exception):
    pass


class Violation(Exception):
    """A point at which the goal verifiably fails."""

    def __init__(self, point: Point) -> None:
        self.point = point


@dataclass
class Budget:
    cells: int
    seconds: float = math.inf
    used: int = 0
    started: float = field(default_factory=time.process_time)
    whole: "Budget | None" = None

    def part(self, cells: int, share: float) -> "Budget":
        """Of these cells and this share of the time. What it spends, this one spends too."""
        return Budget(cells, share * self.seconds, whole=self)

    def seconds_left(self) -> float:
        return self.seconds - (time.process_time() - self.started)

    def spend(self) -> None:
        if self.whole is not None:
            self.whole.spend()
        self.used += 1
        if self.used > self.cells or self.seconds_left() < 0:
            raise OutOfBudget


@dataclass
class _Cell:
    goal: Goal
    depth: int = 0
    rules: list[Rule] = field(default_factory=list)
    halves: list["_Cell"] = field(default_factory=list)


def search(goal: Goal, budget: Budget, nesting: int = 0) -> list[Rule] | None:
    """A certificate, or None. Raises Violation at a counterexample, and OutOfBudget."""
    root, order = _Cell(goal), itertools.count()
    # Taking turns between the widest and the lowest cell finds slivers without starving the rest.
    queues: tuple[list, list] = ([(0, next(order), root)], [])
    for turn in range(NESTED_CELLS[nesting - 1] if nesting else budget.cells + 1):
        cell = _pop(queues[turn % 2]) or _pop(queues[1 - turn % 2])
        if cell is None:
            break
        budget.spend()
        cell.rules = _by_enclosure(cell)
        if cell.rules:
            continue
        lowest, touches = _probe(cell.goal, thorough=cell is root)
        for point in beside_contacts(goal) if cell is root and nesting == 0 else ():
            if fails_at(goal, point):
                raise Violation(point)
        cell.rules = _by_tactics(cell, touches, budget, nesting)
        if cell.rules:
            continue
        cut = _cut(cell.goal, goal)
        if cut is None:
            return None
        cell.rules = [cut]
        cell.halves = [_Cell(half, cell.depth + 1) for half in subgoals(cell.goal, cut)]
        for half in cell.halves:
            heapq.heappush(queues[0], (half.depth, next(order), half))
            heapq.heappush(queues[1], (lowest, next(order), half))
    return _preorder(root)


def _pop(queue: list) -> _Cell | None:
    while queue:
        cell: _Cell = heapq.heappop(queue)[2]
        if not cell.rules:
            return cell
    return None


def _preorder(root: _Cell) -> list[Rule] | None:
    rules, stack = [], [root]
    while stack:
        cell = stack.pop()
        if not cell.rules:
            return None
        rules += cell.rules
        stack += reversed(cell.halves)
    return rules


def _by_enclosure(cell: _Cell) -> list[Rule]:
    variables = len(cell.goal.box)
    orders = SERIES_ORDERS[: 2 + (cell.depth > 2) + (cell.depth > 5)] if variables == 1 else (1,)
    candidates: list[Rule] = [["series", order] for order in orders] if variables else [["exact"]]
    for rule in (["interval"], *candidates):
        try:
            subgoals(cell.goal, rule)
        except Rejected:
            continue
        return [rule]
    return []


def fails_at(goal: Goal, point: Point) -> bool:
    """Whether the goal is verifiably false at the point."""
    lo, hi = value_at(goal.f, point, goal.bits())
    if hi < 0 or lo > 0 or not (lo.is_finite() and hi.is_finite()):
        return bool(hi < 0)
    if not goal.strict:
        return bool(value_at(goal.f, point, 4 * goal.bits())[1] < 0)
    try:
        return is_tiny(hi, goal.bits()) and satisfies(sign_of(goal.f.xreplace(point)), "<=")
    except Rejected:
        return False


def _probe(goal: Goal, thorough: bool) -> tuple[float, bool]:
    """The lowest value seen, and whether f seems to touch zero."""
    lowest, touches, bits = math.inf, False, goal.bits()
    for point in probes(goal.box, thorough):
        lo, hi = value_at(goal.f, point, bits)
        if not lo > 0 and fails_at(goal, point):
            raise Violation(point)
        touches = touches or is_tiny(hi, bits)
        lowest = min(lowest, float(hi))
    return lowest, touches


def _candidates(cell: _Cell, touches: bool, nesting: int) -> Iterator[Rule]:
    goal, deep = cell.goal, cell.depth in (3, 6, 10, 16, 24)
    if touches or deep or cell.depth == 0:
        yield from tactics.kink_rules(goal)
    if tactics.kinks(goal.f) and not deep and cell.depth > 0:
        return
    if cell.depth == 0 or (nesting == 0 and (cell.depth < 4 or deep) and touches):
        yield from tactics.algebraic_rules(goal)
    if touches or deep or (cell.depth == 0 and len(goal.box) > 1):
        yield from tactics.taylor_rules(goal, deep)
    if cell.depth == 0:
        yield from tactics.stationary_rules(goal)
    if len(goal.box) > 1 and (touches or cell.depth == 0):
        yield from tactics.monotone_rules(goal)


def _by_tactics(cell: _Cell, touches: bool, budget: Budget, nesting: int) -> list[Rule]:
    if nesting == len(NESTED_CELLS) or not cell.goal.box:
        return []
    for rule in _candidates(cell, touches, nesting):
        budget.spend()
        try:
            parts = _settle_all(subgoals(cell.goal, rule), budget, nesting + 1)
        except (Rejected, Violation, ValueError):
            continue
        if parts is not None:
            return [rule, *parts]
    return []


def _settle_all(goals: list[Goal], budget: Budget, nesting: int) -> list[Rule] | None:
    # The last goal is the hard one, and usually the one that is false.
    rules: list[Rule] = []
    for goal in reversed(goals):
        part = search(goal, budget, nesting)
        if part is None:
            return None
        rules = part + rules
    return rules


def _cut(goal: Goal, whole: Goal) -> Rule | None:
    """Halve the side that is longest, relative to where the search began."""

    def share(x: sp.Symbol) -> sp.Rational:
        (lo, hi), (start, end) = goal.box[x], whole.box[x]
        return (hi - lo) / (end - start) if lo < hi else sp.S.Zero

    x = max(goal.box, key=share, default=None)
    if x is None or share(x) == 0 or goal.bits() > 24_000:
        return None
    return ["split", x.name, str(cut_point(*goal.box[x]))]


def search_within(goal: Goal, budget: Budget, cells: int, share: float = 1) -> list[Rule] | None:
    """`search`, which gives up after a part of the budget."""
    try:
        return search(goal, budget.part(cells, share))
    except OutOfBudget:
        budget.spend()
        return None
