"""The distinct pairs among comparisons, and how often each side won."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from ole.inference.spectral import chunks
from ole.rewards.scaling import Scaling, lengths

CHANCE_OF_COPIES = 0.03  # before the labels are seen


def distinct(sketches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first row of each pair, each row's pair, and whether the row stands as its first does.

    `sketches` are a few random projections of each row. They are rounded, since one text's
    embedding differs from batch to batch.
    """
    signs, sizes = np.sign(sketches[:, 0]), lengths(sketches) + 1e-300
    keys = np.c_[sketches * (signs / sizes)[:, None], np.log(sizes)].round(3) + 0.0
    _, firsts, pairs = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return firsts, pairs, signs == signs[firsts][pairs]


def sketch(first: np.ndarray, second: np.ndarray, scaling: Scaling) -> np.ndarray:
    directions = np.random.default_rng(0).standard_normal((first.shape[1], 4), np.float32)
    parts = chunks(len(first))
    return np.concatenate([scaling.apply(first[p] - second[p]) @ directions for p in parts])


@dataclass(frozen=True)
class Votes:
    """Pairs that were voted on most come first. A tie is half a win of each side."""

    rows: np.ndarray  # a row of the comparisons that holds the pair
    wins: np.ndarray  # (2, pairs): of that row's first side, and of its second

    @classmethod
    def of(cls, sketches: np.ndarray, won: np.ndarray) -> Self:
        """Pairs of equal embeddings teach nothing, and are left out."""
        rows, pairs, is_upright = distinct(sketches)
        won = np.where(is_upright, won, 1 - won)
        wins = np.stack([np.bincount(pairs, won), np.bincount(pairs, 1 - won)])
        order = np.lexsort((rows, -wins.sum(axis=0)))
        order = order[sketches[rows[order]].any(axis=1)]
        return cls(rows[order], wins[:, order])

    def first(self, count: int) -> "Votes":
        return Votes(self.rows[:count], self.wins[:, :count])

    @property
    def unanimous_repeats(self) -> np.ndarray:
        return (self.wins.sum(axis=0) > 1) & (self.wins.min(axis=0) == 0)

    def without_copies(self) -> "Votes":
        """As they would be, were each unanimous repeat a copy of one vote."""
        return Votes(self.rows, np.where(self.unanimous_repeats, self.wins > 0, self.wins))

    def log_chance_of_copies(self) -> float:
        """That just those, of the pairs that were voted on again, were copied."""
        copied, repeated = self.unanimous_repeats.sum(), (self.wins.sum(axis=0) > 1).sum()
        ways = -special.betaln(copied + 1, repeated - copied + 1) - np.log(repeated + 1)
        return np.log(CHANCE_OF_COPIES) - ways

    def as_wins(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A winner less its loser, for each side that ever won, and how often it did."""
        sides, pairs = np.nonzero(self.wins)
        differences = np.empty((len(pairs), first.shape[1]), np.float32)
        for part in chunks(len(pairs)):
            rows, signs = self.rows[pairs[part]], np.float32(1 - 2 * sides[part, None])
            differences[part] = (first[rows] - second[rows]) * signs
        return differences, self.wins[sides, pairs]

    def by_winner(
        self, first: np.ndarray, second: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`as_wins`, with the winner and the loser apart."""
        sides, pairs = np.nonzero(self.wins)
        both, rows = np.stack([first, second]), self.rows[pairs]
        return both[sides, rows], both[1 - sides, rows], self.wins[sides, pairs]
