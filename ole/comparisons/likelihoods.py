"""Negative log likelihoods, up to a constant, at many points at once: one point a column."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from scipy import sparse

from ole.comparisons.tally import Array, Indices, Rankings
from ole.inference import btl

ROWS_IN_CACHE = 1024


class Likelihood(Protocol):
    """For the `contrasts` C, its gradient is Cᵀ·slopes and its Hessian Cᵀ·diag(curvatures)·C."""

    contrasts: sparse.csr_array
    rows: Indices  # the row of the data that each contrast comes from

    def __call__(self, points: Array, with_value: bool) -> tuple[Array, Array]:
        """The value at each point, which may be skipped unless `with_value`, and the gradient."""

    def curvatures(self, points: Array) -> Array:
        """Averaged over the points."""

    def slopes(self, point: Array) -> Array:
        """At one point, given as a column: what it expects of each contrast, less what happened."""


def _blocks(rows: int, parameters: int) -> Iterator[slice]:
    # Each block adds to the whole gradient, which must not cost more than its own rows.
    size = max(ROWS_IN_CACHE, parameters // 2)
    return (slice(start, start + size) for start in range(0, rows, size))


def differences(first: Indices, second: Indices, items: int) -> sparse.csr_array:
    """Times the scores, it gives each pair's difference."""
    identity = sparse.eye_array(items, format="csr")
    return identity[first] - identity[second]


class BradleyTerry:
    """Row k of `design` gives the logit of `games[k]` comparisons, of which `wins[k]` were won."""

    def __init__(self, design: sparse.csr_array, wins: Array, games: Array) -> None:
        self.contrasts, self.rows = design, np.arange(len(games))
        self.wins, self.games = wins, games
        # Up to a constant, `btl.loss` is games·ln cosh(z/2) − (wins − games/2)·z. In that form
        # one tanh serves the value and the gradient, which is most of the time of a large fit.
        self.margins = design.T @ (wins - games / 2)
        self.blocks = []
        for block in _blocks(*design.shape):
            halves = design[block] / 2
            self.blocks.append((halves, (halves * games[block, None]).T.tocsr(), games[block]))

    def __call__(self, points: Array, with_value: bool) -> tuple[Array, Array]:
        value, gradient = -self.margins @ points, np.zeros_like(points) - self.margins[:, None]
        for halves, weighted_transpose, games in self.blocks:
            half_logits = halves @ points
            slopes = np.tanh(half_logits)
            gradient += weighted_transpose @ slopes
            if with_value:
                value += games @ (np.abs(half_logits) - np.log(1 + np.abs(slopes)))
        return value, gradient

    def curvatures(self, points: Array) -> Array:
        doubled = 2 * points
        return np.concatenate(
            [games * btl.curvature(half @ doubled).mean(axis=1) for half, _, games in self.blocks]
        )

    def slopes(self, point: Array) -> Array:
        return btl.gradient(self.contrasts @ point[:, 0], self.wins, self.games)


class Davidson:
    """A win, a loss and a tie have chances in the ratio e^(z/2) : e^(−z/2) : e^t (Davidson, 1970).

    z is the logit of `BradleyTerry`, which this becomes as t falls. t is the last parameter.
    """

    def __init__(self, design: sparse.csr_array, wins: Array, games: Array, ties: Array) -> None:
        self.margins = np.append(design.T @ (wins - games / 2), ties.sum())
        self.outcomes = wins - ties / 2, games - wins - ties / 2, ties
        self.rows = np.tile(np.arange(len(games)), 3)
        self.blocks = BradleyTerry(design, wins, games).blocks
        ones = sparse.csr_array(np.ones((len(games), 1)))
        # A win against a loss, a win against a tie, and a tie against a loss.
        self.contrasts = sparse.block_array(
            [[design, None], [design / 2, -ones], [design / 2, ones]], format="csr"
        )

    def _chances(self, halves: sparse.csr_array, points: Array) -> tuple[Array, Array, Array]:
        """Of a win, a loss and a tie. Past the clip, exp would overflow."""
        win = np.exp((halves @ points[:-1]).clip(-700, 700))
        loss, tie = 1 / win, np.exp(points[-1].clip(-700, 700))
        share = 1 / (win + loss + tie)
        return win * share, loss * share, tie * share

    def __call__(self, points: Array, with_value: bool) -> tuple[Array, Array]:
        value, gradient = -self.margins @ points, np.zeros_like(points) - self.margins[:, None]
        for halves, weighted_transpose, games in self.blocks:
            win, loss, tie = self._chances(halves, points)
            gradient[:-1] += weighted_transpose @ (win - loss)
            gradient[-1] += games @ tie
            if with_value:
                value += games @ (np.abs(halves @ points[:-1]) - np.log(np.maximum(win, loss)))
        return value, gradient

    def curvatures(self, points: Array) -> Array:
        parts = []
        for halves, _, games in self.blocks:
            win, loss, tie = self._chances(halves, points)
            parts.append(
                [games * pair.mean(axis=1) for pair in (win * loss, win * tie, tie * loss)]
            )
        return np.concatenate(parts, axis=1).ravel()

    def slopes(self, point: Array) -> Array:
        chances = [self._chances(halves, point) for halves, _, _ in self.blocks]
        (win, loss, tie), (wins, losses, ties) = np.hstack(chances)[..., 0], self.outcomes
        return np.r_[
            losses * win - wins * loss, ties * win - wins * tie, losses * tie - ties * loss
        ]


class PlackettLuce:
    """Each pick is a softmax over the items still left. With two items it is `BradleyTerry`."""

    def __init__(self, rankings: Rankings, items: int) -> None:
        self.depth, length = rankings.depth, rankings.items.shape[1]
        self.last_pick = np.minimum(np.arange(length), self.depth - 1)  # of each place
        above, below = np.triu_indices(length, 1)
        by_place = rankings.items.T
        self.contrasts = differences(by_place[above].T.ravel(), by_place[below].T.ravel(), items)
        self.rows = np.repeat(np.arange(len(rankings.counts)), len(above))
        identity = sparse.eye_array(items, format="csr")
        self.blocks = []
        for block in _blocks(len(rankings.counts), items // length):
            placed = by_place[:, block]
            self.blocks.append((placed, identity[placed.ravel()].T.tocsr(), rankings.counts[block]))

    def _strengths(self, scores: Array) -> tuple[Array, Array]:
        """Each item's, and the total left at each pick. Axes are place, ranking and point."""
        # Past the clip, the square of a total would underflow.
        strengths = np.exp((scores - scores.max(axis=0)).clip(-300))
        return strengths, strengths[::-1].cumsum(axis=0)[::-1][: self.depth]

    def __call__(self, points: Array, with_value: bool) -> tuple[Array, Array]:
        value, gradient = np.zeros(points.shape[1]), np.zeros_like(points)
        for placed, to_items, counts in self.blocks:
            strengths, totals = self._strengths(points[placed])
            slopes = strengths * (1 / totals).cumsum(axis=0)[self.last_pick]
            slopes[: self.depth] -= 1
            gradient += to_items @ (slopes * counts[:, None]).reshape(-1, points.shape[1])
            if with_value:
                value += counts @ np.log(totals / strengths[: self.depth]).sum(axis=0)
        return value, gradient

    def curvatures(self, points: Array) -> Array:
        """For two places, the product of their chances, summed over the picks that had both."""
        parts = []
        for placed, _, counts in self.blocks:
            strengths, totals = self._strengths(points[placed])
            weights = strengths * (1 / totals**2).cumsum(axis=0)[self.last_pick]
            rows = [(weights[k] * strengths[k + 1 :]).mean(axis=2) for k in range(len(placed) - 1)]
            parts.append((np.concatenate(rows) * counts).T.ravel())
        return np.concatenate(parts)

    def slopes(self, point: Array) -> Array:
        """For two places, minus the lower one's chance at the pick that the upper one won."""
        parts = []
        for placed, _, counts in self.blocks:
            strengths, totals = self._strengths(point[placed, 0])
            above, below = np.triu_indices(len(placed), 1)
            chances = strengths[below] / totals[self.last_pick[above]]
            parts.append((-counts * chances * (above < self.depth)[:, None]).T.ravel())
        return np.concatenate(parts)
