"""A nonnegative combination of polynomials that vanishes, by linear programming."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from flint import fmpq_mat
from scipy.optimize import linprog
from scipy.sparse import csc_array

Coefficients = Mapping[Hashable, Any]


def _usable(columns: Sequence[Coefficients]) -> list[int]:
    """Those in which each monomial can be cancelled by another."""
    above = [{m for m, c in column.items() if c > 0} for column in columns]
    below = [column.keys() - each for column, each in zip(columns, above, strict=True)]
    kept = list(range(len(columns)))
    while True:
        up, down = (set().union(*(side[n] for n in kept)) for side in (above, below))
        fewer = [n for n in kept if above[n] <= down and below[n] <= up]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


def vanishing(columns: Sequence[Coefficients], strict: Sequence[bool]) -> dict[int, int] | None:
    """Positive whole weights, one of them on a strict column. They are checked exactly."""
    kept = _usable(columns)
    if not any(strict[n] for n in kept):
        return None
    rows: dict[Hashable, int] = {None: 0}
    entries = [(float(strict[n]), 0, at) for at, n in enumerate(kept)]
    for at, n in enumerate(kept):
        size = max(map(abs, columns[n].values()), default=1)
        entries += [
            (float(c / size), rows.setdefault(m, len(rows)), at) for m, c in columns[n].items()
        ]
    values, *places = zip(*entries, strict=True)
    matrix = csc_array((values, tuple(places)), shape=(len(rows), len(kept)))
    # Earlier columns are the simpler ones.
    costs = 1 + np.arange(len(kept)) / len(kept)
    found = linprog(costs, A_eq=matrix, b_eq=np.eye(1, len(rows))[0], method="highs-ds")
    if found.status != 0:
        return None
    support = [n for n, weight in zip(kept, found.x, strict=True) if weight > 0]
    weights = _kernel([columns[n] for n in support])
    chosen = {n: weight for n, weight in zip(support, weights, strict=False) if weight}
    return chosen if any(strict[n] for n in chosen) and min(chosen.values()) > 0 else None


def _kernel(columns: Sequence[Coefficients]) -> list[int]:
    monomials = list(dict.fromkeys(m for column in columns for m in column)) or [None]
    matrix = fmpq_mat([[column.get(m, 0) for column in columns] for m in monomials])
    basis, dimension = matrix.numer_denom()[0].nullspace()
    weights = [int(basis[n, 0]) for n in range(len(columns))] if dimension == 1 else []
    divisor = math.gcd(*weights) * (1 if sum(weights) > 0 else -1)
    return [weight // divisor for weight in weights]
