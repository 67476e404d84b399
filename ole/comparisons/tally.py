"""Comparisons added up: all that a likelihood needs of a file."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


class Rankings(NamedTuple):
    """Rows of equally many items, of which the first `depth` were picked in turn as the best."""

    items: Indices
    counts: Array
    depth: int

    def places(self) -> tuple[Indices, Indices]:
        """Every pair of places whose order is known."""
        above, below = np.triu_indices(self.items.shape[1], 1)
        return above[above < self.depth], below[above < self.depth]


@dataclass(frozen=True)
class Tally:
    """Row k sets item `first[k]` against `second[k]`. In `wins`, a tie is half a win.

    A tally of `rankings` holds their pairs too, those of one ranking sharing one game.
    `clusters` numbers the prompt or judge of each row, or of each ranking, with −1 for none.
    """

    names: list[str]
    first: Indices
    second: Indices
    wins: Array
    games: Array
    notes: tuple[str, ...] = ()
    read_as: str = ""
    sides: tuple[str, str] | None = None  # their headings, where `first` was listed first
    ties: Array | None = None
    covariates: dict[str, Array] = field(default_factory=dict)
    rankings: tuple[Rankings, ...] = ()
    clusters: dict[str, Indices] = field(default_factory=dict)

    @classmethod
    def from_wins(cls, names: list[str], wins: Array) -> "Tally":
        """From a matrix of the wins of each row over each column."""
        games = wins + wins.T
        first, second = np.nonzero(np.triu(games, 1))
        return cls(names, first, second, wins[first, second], games[first, second])

    @classmethod
    def from_rankings(cls, names: list[str], rankings: tuple[Rankings, ...]) -> "Tally":
        parts = []
        for block in rankings:
            above, below = block.places()
            games = np.repeat(block.counts / len(above), len(above))
            parts.append((block.items[:, above].ravel(), block.items[:, below].ravel(), games))
        first, second, games = map(np.concatenate, zip(*parts, strict=True))
        return cls(names, first, second, games, games, rankings=rankings).without_sides()

    def without_sides(self) -> "Tally":
        """One row for each pair of items, whichever was listed first. Covariates change sign."""
        swap = self.first > self.second
        return replace(
            self,
            first=np.where(swap, self.second, self.first),
            second=np.where(swap, self.first, self.second),
            wins=np.where(swap, self.games - self.wins, self.wins),
            covariates={name: np.where(swap, -x, x) for name, x in self.covariates.items()},
            sides=None,
        ).merged()

    def merged(self) -> "Tally":
        """With like rows added up, in an order that does not depend on the file's."""
        pairs = self.first * len(self.names) + self.second
        keys = [*self.clusters.values(), *self.covariates.values(), pairs]
        order = np.lexsort(keys)
        is_new = np.any([np.diff(key[order], prepend=np.nan) != 0 for key in keys], axis=0)
        starts = np.flatnonzero(is_new)
        kept = order[starts]
        return replace(
            self,
            first=self.first[kept],
            second=self.second[kept],
            wins=np.add.reduceat(self.wins[order], starts),
            games=np.add.reduceat(self.games[order], starts),
            ties=None if self.ties is None else np.add.reduceat(self.ties[order], starts),
            covariates={name: values[kept] for name, values in self.covariates.items()},
            clusters={name: labels[kept] for name, labels in self.clusters.items()},
        )

    def without_clusters(self) -> "Tally":
        blocks = []
        for items, counts, depth in self.rankings:
            orders, rows = np.unique(items, axis=0, return_inverse=True)
            blocks.append(Rankings(orders, np.bincount(rows.ravel(), counts).astype(float), depth))
        return replace(self, clusters={}, rankings=tuple(blocks))

    def meetings(self) -> Indices:
        """For each row, or each ranking, a number that it shares with those of the same items."""
        if not self.rankings:
            low, high = np.sort([self.first, self.second], axis=0)
            return low * len(self.names) + high
        sets = [np.sort(block.items) for block in self.rankings]
        numbers = [np.unique(items, axis=0, return_inverse=True)[1].ravel() for items in sets]
        return np.concatenate([k + len(sets) * rows for k, rows in enumerate(numbers)])

    @property
    def comparisons(self) -> int:
        return round(self.games.sum())

    def per_item(self, as_first: Array, as_second: Array) -> Array:
        size = len(self.names)
        totals = np.bincount(self.first, as_first, size) + np.bincount(self.second, as_second, size)
        return totals.astype(np.float64)

    def appearances(self) -> Array:
        """In how many comparisons or rankings each item took part."""
        if not self.rankings:
            return self.per_item(self.games, self.games)
        totals = np.zeros(len(self.names))
        for block in self.rankings:
            np.add.at(totals, block.items, block.counts[:, None])
        return totals

    def groups(self) -> Indices:
        """The piece of the comparison graph that each item lies in, counting from 0."""
        graph = sparse.coo_array((self.games, (self.first, self.second)), (len(self.names),) * 2)
        return csgraph.connected_components(graph, directed=False)[1]
