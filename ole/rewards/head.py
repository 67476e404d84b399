"""A linear reward on embeddings: the one model behind `RewardModel` and `Learner`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ole.inference.spectral import chunks
from ole.rewards.logits import Mixture
from ole.rewards.posterior import ScaleMixture
from ole.rewards.propagation import Progress, propagate
from ole.rewards.scaling import Scaling
from ole.rewards.votes import Votes, sketch

# Copies are judged from this many pairs. Among a handful, a repeat is surely a second opinion.
FEWEST_PAIRS, MOST_PAIRS = 10, 2_048
FEW_FEATURES, MOST_WHITENED = 12, 128  # dimensions
DECISIVE = 5  # nats of evidence
STORED = ("scales", "evidence", "means", "axes", "precisions")


@dataclass(frozen=True)
class Head:
    scaling: Scaling
    posterior: ScaleMixture

    @classmethod
    def unfitted(cls, first: np.ndarray, second: np.ndarray) -> Self:
        """The prior, in the unit of these pairs."""
        return cls(Scaling.by_column(first, second), ScaleMixture.prior(first.shape[1]))

    def fitted(
        self,
        first: np.ndarray,
        second: np.ndarray,
        won: np.ndarray,
        progress: Progress | None = None,
    ) -> tuple["Head", Votes]:
        """After these comparisons too, and the votes that it counted among them.

        `won` is 1 where the first side won, and ½ for a tie. The evidence decides whether
        repeats are copies, and, in a first fit, whether the features are better whitened.
        """
        votes = Votes.of(sketch(first, second, self.scaling), won)
        if not len(votes.rows):
            return self, votes
        is_new = not self.posterior.axes.size

        def fit(votes: Votes, scaling: Scaling = self.scaling) -> Head:
            wins, counts = votes.as_wins(first, second)
            scaling = scaling.to_unit_length(wins) if is_new else scaling
            wins = scaling.tamed(wins)
            return Head(scaling, propagate(self.posterior, wins, counts, progress))

        def gain(head: Head, rival: Head) -> float:
            return rival.posterior.total_evidence - head.posterior.total_evidence

        head, some = None, votes.first(MOST_PAIRS)
        if some.unanimous_repeats.any() and len(some.rows) >= FEWEST_PAIRS:
            head, copied = fit(some), fit(some.without_copies())
            if gain(head, copied) + some.log_chance_of_copies() > 0:
                head, votes = copied, votes.without_copies()
        if head is None or len(some.rows) < len(votes.rows):
            head = fit(votes)
        can_whiten = is_new and first.shape[1] <= min(MOST_WHITENED, votes.wins.sum() / 2)
        if can_whiten and (whitening := self.scaling.whitening(np.concatenate([first, second]))):
            white = fit(votes, whitening)
            # A thin direction that is left thin looks known, so among few features the doubt goes
            # to whitening. Among many, that would spread too few labels over all directions.
            are_few = first.shape[1] <= min(FEW_FEATURES, len(votes.rows))
            head = white if gain(head, white) > (-DECISIVE if are_few else DECISIVE) else head
        return head, votes

    def told(self, first: np.ndarray, second: np.ndarray, won: float) -> "Head":
        """After one more comparison: far quicker than `fitted`, and a little rougher."""
        row = self.scaling.tamed((first - second)[None])[0]
        return replace(self, posterior=self.posterior.told(row, won))

    def logits(self, first: np.ndarray, second: np.ndarray | None = None) -> Mixture:
        """Of each row's reward less that of `second`, which is by default the average answer."""
        second = np.broadcast_to(self.scaling.centre if second is None else second, first.shape)
        differences = (np.subtract(first[p], second[p], dtype=float) for p in chunks(len(first)))
        rows = map(self.scaling.apply, differences)
        means, variances = map(np.concatenate, zip(*map(self.posterior.moments, rows), strict=True))
        return Mixture(self.posterior.weights, means, variances)

    def factored(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The logits' means, and an F for which their covariance is F·Fᵀ."""
        return self.posterior.factored(self.scaling.apply(np.subtract(first, second, dtype="f")))

    @property
    def prior_scale(self) -> float:
        return float(self.posterior.scales[self.posterior.median])

    def arrays(self) -> dict[str, np.ndarray]:
        """Of a head that has been `told` nothing since it was fitted."""
        return vars(self.scaling) | {name: getattr(self.posterior, name) for name in STORED}

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        scaling = Scaling(arrays["centre"], arrays["transform"])
        return cls(scaling, ScaleMixture.of(*(arrays[name] for name in STORED)))
