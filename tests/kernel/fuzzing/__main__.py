"""Fuzz the kernel alone, and hold each verdict that it gives against the second opinion.

    python tests/kernel/fuzzing [--full]

Exits 1 if a verdict is wrong.
To rerun case n of a kind alone, add --kinds KIND --first n --cases 1.
"""

import argparse
import json
import random
import signal
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial

from arguments import BASEL, MAKERS
from blind_rules import blind_search
from plants import PLANTS

from proofs_checks.evidence.second_opinion.opinions import Allowance, on_proof, on_refutation
from proofs_checks.kernel.claims import Lemma
from proofs_checks.kernel.failures import Malformed, Rejected
from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.kernel.verdicts import Checker
from proofs_checks.prover.search import Budget, OutOfBudget, Violation, search

QUICK_CASES, FULL_CASES = 1_500, 100_000
CELLS, SECONDS = 60, 2
EFFORT = Allowance(tries=40, work=6_000)


class OutOfTime(BaseException):
    """Not an Exception, since SymPy catches those."""


@contextmanager
def time_limit(seconds):
    def interrupt(*_):
        raise OutOfTime

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.25)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def find(goal):
    try:
        return search(goal, Budget(CELLS)) if goal.is_box else blind_search(goal)
    except (Violation, OutOfBudget):
        return None


@cache
def checker():
    return Checker([BASEL], find, seed=0)


def make(maker, rng):
    """SymPy folds some random terms to nonsense as they are typed; those are drawn again."""
    for _ in range(100):
        try:
            argument = maker(rng)
        except (Malformed, TypeError, ValueError, AttributeError, KeyError, RecursionError):
            continue
        if not any(word in str(argument.statement) for word in ("zoo", "nan", "I*", "*I")):
            return argument
    raise RuntimeError(f"{maker.__name__} makes no argument")


def try_case(seed, case):
    """(kind, outcome, remark). No example is given, so only the steps can object."""
    number, maker = case
    try:
        with time_limit(SECONDS):
            with no_floats():
                argument = make(maker, random.Random(f"{seed} {maker.__name__} {number}"))
            finding = checker()._judge(Lemma("case", lambda: argument), with_example=False)
    except OutOfTime:
        checker.cache_clear()
        return maker.__name__, "slow", None
    statement = argument.statement
    if finding.verdict == "open":
        crashed = not isinstance(finding.failure, Rejected | Malformed)
        return maker.__name__, "crashed" if crashed else "refused", repr(finding.failure)
    if finding.verdict == "proved":
        opinion = on_proof(statement.hypotheses, statement.conclusions, None, seed, EFFORT)
    else:
        opinion = on_refutation(argument, seed, EFFORT)
    if opinion.objection is None:
        return maker.__name__, "confirmed" if opinion.instances else "untested", None
    given = ", ".join(map(str, statement.hypotheses))
    claim = f"{given} ⊢ {statement.conclusions[0]}"
    return maker.__name__, "wrong", f"{finding.verdict} {claim}; but {opinion.objection}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help=f"{FULL_CASES:,} cases")
    parser.add_argument("--cases", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--kinds", nargs="+", default=[maker.__name__ for maker in MAKERS])
    parser.add_argument("--plant", choices=PLANTS, help="put this fault into the kernel first")
    given = parser.parse_args()
    count = given.cases or (FULL_CASES if given.full else QUICK_CASES)
    makers = [maker for maker in MAKERS if maker.__name__ in given.kinds]
    cases = [(given.first + n // len(makers), makers[n % len(makers)]) for n in range(count)]
    outcomes, remarks = {kind: Counter() for kind in given.kinds}, {"wrong": [], "crashed": []}
    with ProcessPoolExecutor(given.workers, initializer=PLANTS.get(given.plant)) as pool:
        results = pool.map(partial(try_case, given.seed), cases, chunksize=50)
        for (number, _), (kind, outcome, remark) in zip(cases, results, strict=True):
            outcomes[kind][outcome] += 1
            if outcome in remarks:
                remarks[outcome].append({"case": number, "kind": kind, "remark": remark})
    totals = sum(outcomes.values(), Counter())
    print(json.dumps({**remarks, "outcomes": outcomes, "totals": totals}, indent=1))
    return 1 if remarks["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
