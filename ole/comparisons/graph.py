"""The slow directions of the comparison graph: the patterns of scores that few games cut across.

A ladder's slope is one, and so is the gap between two divisions. They are the eigenvectors of the
random walk on the graph whose eigenvalues lie closest to 1.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from ole.comparisons.tally import Array, Tally

SLOW = 0.15  # the eigenvalue of the normalised Laplacian below which a direction is slow
MIN_GAMES = 20  # fewer among some items do not show that they keep to themselves
MAX_DIRECTIONS, MAX_ENTRIES = 128, 2**21
MAX_WORK = 2**27  # steps of one filter, times the entries of the matrix


class Directions(NamedTuple):
    vectors: Array  # orthonormal columns, each of mean 0
    rates: Array  # their eigenvalues, the slowest first
    supports: Array  # how many items each one moves
    shares: Array  # and how large a share of the games


def slow_directions(tally: Tally) -> Directions:
    size, groups = len(tally.names), tally.groups()
    is_large = np.bincount(groups[tally.first], tally.games) >= MIN_GAMES
    items = np.flatnonzero(is_large[groups])
    if not len(items):
        return Directions(np.zeros((size, 0)), *np.zeros((3, 0)))
    games = sparse.csr_array((tally.games, (tally.first, tally.second)), (size, size))
    games = (games + games.T)[items][:, items]
    degrees = games.sum(axis=1)
    scale = sparse.diags_array(degrees**-0.5)
    laplacian = (sparse.eye_array(len(items)) - scale @ games @ scale).tocsr()
    rates, found = _lowest_eigenpairs(laplacian, np.sqrt(degrees / degrees.sum()))
    # Between separate groups the rate is 0. They count as the slowest of the others.
    rates = np.maximum(rates, rates[: is_large.sum()].max(initial=1e-12))
    found = scale @ found
    found = linalg.qr(found - found.mean(axis=0), mode="economic")[0]
    supports = 1 / (found**4).sum(axis=0)
    moved = supports * (degrees @ found**2)  # each game counts for both of its sides
    kept = moved >= 2 * MIN_GAMES
    vectors = np.zeros((size, kept.sum()))
    vectors[items] = found[:, kept]
    return Directions(vectors, rates[kept], supports[kept], moved[kept] / degrees.sum())


def _lowest_eigenpairs(laplacian: sparse.csr_array, level: Array) -> tuple[Array, Array]:
    """Those below SLOW but `level`, by subspace iteration with Chebyshev's filter.

    SciPy's solvers take minutes on a long ladder or a large random graph, and miss repeats.
    """
    size, generator = len(level), np.random.default_rng(0)
    widest = min(size - 1, MAX_DIRECTIONS, MAX_ENTRIES // size)
    block, cut = generator.standard_normal((size, min(widest, 16))), SLOW
    for number in range(8):
        # The polynomial stays within ±1 above the cut, and rises to some 10,000 at 0.
        steps = min(int(7 / np.sqrt(cut)), MAX_WORK // max(laplacian.nnz, 8 * size) + 20)
        shifted = (2 * laplacian - (2 + cut) * sparse.eye_array(size)) * (2 / (2 - cut))
        before, block = block, shifted @ block / 2
        for _ in range(steps):
            before, block = block, shifted @ block - before
        block = linalg.qr(np.c_[level, block], mode="economic")[0][:, 1:]
        rates, rotation = linalg.eigh(block.T @ (laplacian @ block))
        block = block @ rotation
        if rates[-1] < SLOW and len(rates) < widest:  # there may be more
            block = np.c_[block, generator.standard_normal((size, widest - len(rates)))]
        elif rates[0] > SLOW or (rates[-1] > cut / 2 and number > 0):
            break
        else:
            cut = np.clip(rates[-1], 1e-7, SLOW)
    return rates[rates < SLOW], block[:, np.flatnonzero(rates < SLOW)]
