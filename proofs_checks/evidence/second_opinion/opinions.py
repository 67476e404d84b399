"""Trying a proved statement on instances, and a refutation on its witness."""

import contextlib
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from mpmath import libmp

from .choices import Choices, plainest_objection
from .conditions import Requirement, failures, meet
from .formulas import FormulaReader, Node, Symbol, call, number, symbol_of
from .reals import Real, Reals, Undecided, Undefined, nearby, written
from .scales import scales_of
from .worlds import TooMuchWork, Unknown, World

QUICK_BITS, CAREFUL_BITS = 256, 4096
# An agreement that rests on a tie is looked at closely too, but that is slow.
CAREFUL_TRIES = 3
WORK_PER_INSTANCE, WORK_FOR_AN_EXAMPLE = 3_000, 3_000_000
CONSTANTS = [Fraction(x) for x in ("1", "1/10", "1/5", "1/2", "2", "3", "10", "1/3", "7/5")]
EXTREME_CONSTANTS = [Fraction(x) for x in ("1/1000", "1000", "1000000")]


@dataclass(frozen=True)
class Opinion:
    """`instances` counts the distinct ones that met the hypotheses and bore the verdict out."""

    instances: int = 0
    objection: str | None = None


@dataclass(frozen=True)
class Allowance:
    """Counted in operations, so that the opinion is the same on any machine."""

    tries: int = 120
    work: int = 25_000


@dataclass
class _Try:
    """One attempt at an instance. The same choices give the same attempt, at any precision."""

    first: bool
    rng: Choices
    reals: Reals
    _worlds: list[World] = field(default_factory=list)

    def world(self, assignment: Mapping[Any, Any], allowance: int = WORK_PER_INSTANCE) -> World:
        """Laws are tuples; every other value replaces a variable or a family."""
        laws = {symbol_of(k): v for k, v in assignment.items() if isinstance(v, tuple | list)}
        reader = FormulaReader(
            {
                symbol_of(key): (tuple(map(symbol_of, key.args)), value)
                for key, value in assignment.items()
                if symbol_of(key) not in laws
            }
        )
        given = {axis: [reader.values.read(p) for p in law] for axis, law in laws.items()}
        self._worlds.append(World(reader, self.reals, self.rng.rest(), allowance, given))
        return self._worlds[-1]

    def outcome(self, attempt: Callable[["_Try"], World | None]) -> tuple[World | None, str | None]:
        """The instance that bears the verdict out, or an objection, or neither."""
        try:
            return attempt(self), None
        except _Objection as objection:
            return None, str(objection)
        except (Undecided, Undefined, TooMuchWork):
            return None, None

    def spent(self) -> int:
        return sum(world.work for world in self._worlds)


class _Objection(Exception):
    pass


def _poll(attempt: Callable[[_Try], World | None], seed: int, effort: Allowance) -> Opinion:
    """An objection stands only if it comes again at a far higher precision."""
    instances: set[Hashable] = set()
    ties: set[tuple[int, ...]] = set()
    work = 0

    def objection_at(choices: Choices, first: bool = False) -> str | None:
        nonlocal work
        quick = _Try(first, choices, Reals(QUICK_BITS))
        world, objection = quick.outcome(attempt)
        if quick.reals.tied and len(ties) < CAREFUL_TRIES:
            ties.add(tuple(choices.tape))
        if objection or tuple(choices.tape) in ties:
            again = Choices.seeded(seed, choices.tape)
            closely, objection = _Try(first, again, Reals(CAREFUL_BITS, wary=True)).outcome(attempt)
            world = world or closely
        if world and not objection:
            instances.add(world.identity())
        work += min(quick.spent(), 2 * WORK_PER_INSTANCE)
        return objection

    objection = objection_at(Choices.seeded(seed), first=True)
    if effort.tries > 1:
        plainest = plainest_objection(objection_at, lambda: work > effort.work, effort.tries, seed)
        objection = plainest or objection
    return Opinion(len(instances), objection)


def on_point(condition: Requirement, values: Mapping[Symbol, Real], holds: bool) -> Opinion:
    """On the verdict that a condition `holds` at one point, or fails there."""

    def attempt(trial: _Try) -> World:
        world = trial.world({}, WORK_FOR_AN_EXAMPLE)
        world.values.update({Unknown(symbol): value for symbol, value in values.items()})
        if any(failures(world, [condition])) == holds:
            raise _Objection(f"it {'fails' if holds else 'holds'} at {world}")
        return world

    return _poll(attempt, 0, Allowance(tries=1))


def _conditions(world: World, relations: Sequence[Any]) -> list[Requirement]:
    read = world.reader.read
    return [Requirement(read(line.lhs) - read(line.rhs), line.op, line) for line in relations]


def _legality(world: World) -> Iterator[Requirement]:
    """A value is of its variable's kind, and a law is a law."""
    for symbol, (_, value) in world.reader.replaced.items():
        given = world.reader.values.read(value)
        if symbol.kind in ("positive", "count"):
            yield Requirement(given, ">", f"{symbol.name} > 0")
        if symbol.kind == "count":
            yield Requirement(given - call("floor", given), "=", f"{symbol.name} is whole")
    for axis, law in world.given_laws.items():
        yield from (Requirement(p, ">", f"each chance of {axis.name} is positive") for p in law)
        yield Requirement(Node("Add", (*law, number(-1))), "=", f"the law of {axis.name} sums to 1")


def on_proof(
    hypotheses: Sequence[Any],
    conclusions: Sequence[Any],
    example: Mapping[Any, Any] | None,
    seed: int,
    effort: Allowance,
) -> Opinion:
    """First the example, then instances that keep some of its values, or none."""

    def attempt(trial: _Try) -> World | None:
        whole = trial.first and example is not None
        share = 1 if whole else trial.rng.choice((0, 0, 0.5, 0.8))
        kept = {key: x for key, x in (example or {}).items() if trial.rng.random() < share}
        world = trial.world(kept, WORK_FOR_AN_EXAMPLE if whole else WORK_PER_INSTANCE)
        given = [*_legality(world), *_conditions(world, hypotheses)]
        claimed = _conditions(world, conclusions)
        world.scales = scales_of(condition.gap for condition in (*given, *claimed))
        for failure in failures(world, given) if whole else ():
            raise _Objection(f"the example does not meet the hypothesis {failure.condition.text}")
        if not meet(world, given):
            return None
        for failure in failures(world, claimed):
            taken = "".join(f"; {key} = {value}" for key, value in kept.items())
            where = failure.where(world)
            where += taken if " at " in where else taken.replace(";", " at", 1)
            raise _Objection(f"{failure.condition.text} is {where}")
        return world

    return _poll(attempt, seed, effort)


def on_ranges(
    statement: Any,
    example: Mapping[Any, Any],
    ranges: Mapping[Any, Any],
    seed: int,
    effort: Allowance,
) -> Opinion:
    """Draw the listed quantities from their ranges, and their axes; the rest follow the example."""
    axes = {axis for key in ranges for axis in key.args}
    drawn = {*ranges, *axes, *(axis.size for axis in axes)}
    kept = {key: value for key, value in example.items() if key not in drawn}
    relations = [line for line in statement.hypotheses if hasattr(line, "op")]

    def attempt(trial: _Try) -> World | None:
        world = trial.world(kept)

        def end(value: Any) -> Fraction:
            return nearby(world.value(world.reader.values.read(value), {}))

        world.ranges = {symbol_of(key): (end(lo), end(hi)) for key, (lo, hi) in ranges.items()}
        if any(failures(world, [*_legality(world), *_conditions(world, relations)])):
            return None
        for failure in failures(world, _conditions(world, statement.conclusions)):
            raise _Objection(f"{failure.condition.text} is {failure.where(world)}")
        return world

    return _poll(attempt, seed, effort)


def on_refutation(refutation: Any, seed: int, effort: Allowance) -> Opinion:
    """For each value of the constants, some member of the witness must break a conclusion."""
    statement = refutation.statement

    def broken(trial: _Try, fixed: Mapping[Symbol, Real], check: bool) -> tuple[bool, World]:
        """The hypotheses may be costly, so they are checked if asked, or if it is broken."""
        world = trial.world(refutation.witness)
        world.values.update({Unknown(symbol): value for symbol, value in fixed.items()})
        given = [*_legality(world), *_conditions(world, statement.hypotheses)]
        claimed = _conditions(world, statement.conclusions)
        fails = any(not failure.undefined for failure in failures(world, claimed))
        for failure in failures(world, given) if check or fails else ():
            raise _Objection(f"the hypothesis {failure.condition.text} is {failure.where(world)}")
        return fails, world

    def attempt(trial: _Try) -> World | None:
        # At extreme constants, a ratio that diverges may still be falling as far as we can see.
        extreme = not trial.first and trial.rng.randint(0, 3) == 3
        fixed: dict[Symbol, Real] = {
            symbol: _constant(symbol, trial.rng, extreme)
            for symbol in map(symbol_of, statement.constants)
        }
        if refutation.grows is None:
            fails, world = broken(trial, fixed, check=True)
            if not fails:
                place = f" at {world}" if world.values else ""
                raise _Objection(f"the witness breaks no conclusion{place}")
            return world
        n = symbol_of(refutation.grows)
        start, worlds = FormulaReader().read(refutation.start).label, list[World]()
        # A late start may be out of reach. An earlier member counts if it happens to serve.
        for early in (Fraction(size) for size in (2, 4, 16) if 4 * size < start):
            with contextlib.suppress(_Objection):
                fails, world = broken(trial, {**fixed, n: early}, check=False)
                if fails:
                    return world
        for size in _ladder(start, trial.reals.bits):
            fails, world = broken(trial, {**fixed, n: size}, check=len(worlds) < 3)
            if fails:
                return world
            worlds.append(world)
        if not extreme and not _still_growing(statement.conclusions[0], *worlds[-2:]):
            values = "".join(f", for {x.name} = {written(value)}" for x, value in fixed.items())
            raise _Objection(f"the conclusion holds however far {n.name} grows{values}")
        return None

    varied = statement.constants or refutation.grows is not None
    return _poll(attempt, seed, effort if varied else replace(effort, tries=min(effort.tries, 8)))


def _constant(symbol: Symbol, rng: Choices, extreme: bool) -> Fraction:
    size = rng.choice(CONSTANTS + EXTREME_CONSTANTS * 3 * extreme)
    if symbol.kind == "count":
        return Fraction(math.ceil(size))
    return size * rng.choice((1, 1, -1, 0)) if symbol.kind == "real" else size


def _ladder(start: Fraction, bits: int) -> Iterator[Real]:
    """Whole numbers from `start` on, ending with towers as high as the precision can follow."""
    steps = itertools.chain(range(3), (2**power for power in (2, 3, 4, 5, 6, 8, 12, 20, 64, 512)))
    yield from (Fraction(max(math.ceil(start), 1) + step) for step in steps)
    for height in (16, 32, bits // 4, bits // 2):
        tower = libmp.from_man_exp(1, 2**height)
        yield tower, tower


def _still_growing(conclusion: Any, earlier: World, later: World) -> bool:
    reals, sides = later.reals, (conclusion.lhs, conclusion.rhs)
    large, small = sides if "<" in conclusion.op else sides[::-1]
    ratios = []
    for world in (earlier, later):
        ratio = world.reader.read(large) / world.reader.read(small)
        ratios.append(world.value(ratio, next(world.points(ratio.axes))))
    margin = reals.multiply(ratios[0], 1 + Fraction(reals.sign(ratios[0]), 2**60))
    return reals.sign(reals.subtract(ratios[1], margin)) > 0
