"""A learner's work, as the posterior of `RewardModel` does it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ole.bandits.ole_settings import OleSettings
from ole.core.problem import Problem
from ole.core.settings import validate
from ole.inference import gaussian, schedules
from ole.inference.information import pair_variances
from ole.io.archives import Arrays, Facts
from ole.live.offer import Offer
from ole.rewards.head import Head
from ole.rewards.model import Reader, RewardModel
from theory.errors import InputError

SETTINGS = ("pair", "optimism", "foresight")  # those of `ole` that do not concern its particles
MOST_BETWEEN_FITS = 256
WINDOW = 4_096  # comparisons; their posterior then takes their place, which bounds a fit's cost
SHORTLIST, DRAWS = 64, 2_048


class ByHead:
    """Each comparison updates the head, which is fitted anew when they have grown by a quarter."""

    def __init__(
        self, problem: Problem, own: dict[str, Any], seed: int, start: RewardModel | None
    ) -> None:
        self.settings = {"pair": "informative"} | own
        self._options = validate(OleSettings, self.settings, "agent 'ole'")
        self._problem, self._seed = problem, seed
        self._pairs: list[np.ndarray]  # the two rows of each comparison since the `_base` model
        self._won: list[float]
        self._begin(start)

    def choose(self, offer: Offer, t: int) -> tuple[int, int]:
        rows, arms, other = _rows(offer), offer.available, self._problem.baseline
        head = self._current(rows)
        if other is None and self._options.pair == "informative":
            return self._most_informative(head, rows, arms)
        if other is None:
            other = int(arms[head.logits(rows[arms]).mean().argmax()])
        logits = head.logits(rows[arms], rows[other])
        means, deviations = logits.mean(), logits.deviation()
        rounds = int(replace(self._problem, arms=len(arms)).rounds_left(t))
        left = self._options.foresight * rounds / schedules.SHARERS
        optimism = self._options.optimism * schedules.lai_optimism(left, deviations**2)
        indices = means + optimism * deviations
        if self._problem.baseline is not None:
            return int(arms[indices.argmax()]), other
        return other, int(arms[np.where(indices >= 0, deviations, -1).argmax()])

    def learn(self, offer: Offer, t: int, pair: tuple[int, int], won: float) -> None:
        self._take(_rows(offer)[list(pair)], won)

    def draws(self, offer: Offer, t: int) -> np.ndarray:
        """Of the available arms' rewards less their mean, one a row."""
        rows = _rows(offer)[offer.available]
        means, factor = self._current(rows).factored(rows, rows.mean(axis=0))
        root = np.linalg.qr(factor.T, mode="r")
        return means + np.random.default_rng([self._seed, t]).normal(size=(DRAWS, len(root))) @ root

    def scores(self, offer: Offer, t: int) -> tuple[np.ndarray, ...]:
        """Their means, deviations, and the ends of their intervals."""
        rows = _rows(offer)[offer.available]
        rewards = self._current(rows).logits(rows, rows.mean(axis=0, dtype=float))
        return rewards.mean(), rewards.deviation(), *rewards.interval()

    def model(self) -> RewardModel:
        if (head := self._fit()) is None:
            raise InputError("the learner has been told of no two candidates that differ")
        pairs, reader = (self._base.pairs, self._base.reader) if self._base else (0, Reader())
        return RewardModel(head, pairs + len(self._won), reader)

    def stored(self) -> tuple[Facts, Arrays]:
        facts, arrays = self._base.stored() if self._base else (None, {})
        told = {"compared": np.array(self._pairs), "won": np.array(self._won)}
        return {"start": facts, "fitted": self._fitted}, arrays | told

    def restore(self, facts: Facts, arrays: Arrays) -> None:
        """The last fit and the updates since are made again."""
        self._begin(facts["start"] and RewardModel.restored(facts["start"], arrays))
        pairs = list(arrays["compared"].reshape(len(arrays["won"]), 2, self._problem.dimension))
        won, self._fitted = arrays["won"].tolist(), int(facts["fitted"])
        self._pairs, self._won = pairs[: self._fitted], won[: self._fitted]
        self._head = self._fit()
        for told in zip(pairs[self._fitted :], won[self._fitted :], strict=True):
            self._take(*told)

    def _begin(self, base: RewardModel | None) -> None:
        belief = base and base.belief
        if not isinstance(belief, Head | None):
            raise InputError(
                "a learner starts from a linear head's posterior, and this model holds particles; "
                "fit it again, with rank 0"
            )
        self._base, self._prior, self._head, self._fitted = base, belief, belief, 0
        self._pairs, self._won = [], []

    def _take(self, pair: np.ndarray, won: float) -> None:
        self._pairs.append(pair)
        self._won.append(won)
        known = self._fitted + (self._base.pairs if self._base else 0)
        if self._head and len(self._won) - self._fitted <= min(known // 4, MOST_BETWEEN_FITS):
            self._head = self._head.told(pair[0], pair[1], won)
        elif self._head and len(self._won) >= WINDOW:
            self._begin(self.model())
        else:
            self._head, self._fitted = self._fit(), len(self._won)

    def _fit(self) -> Head | None:
        if not any((first != second).any() for first, second in self._pairs):
            return self._prior
        first, second = np.stack(self._pairs, axis=1)
        prior = self._prior or Head.unfitted(first, second)
        return prior.fitted(first, second, np.array(self._won))[0]

    def _current(self, rows: np.ndarray) -> Head:
        return self._head or Head.unfitted(rows, np.roll(rows, 1, axis=0))

    def _most_informative(self, head: Head, rows: np.ndarray, arms: np.ndarray) -> tuple[int, int]:
        """A label's information (Lemma D.3) grows with its precision times its logit's variance."""
        if len(arms) > SHORTLIST:
            rewards = head.logits(rows[arms])
            arms = arms[np.argsort(-rewards.mean() - rewards.deviation())[:SHORTLIST]]
        means, factor = head.factored(rows[arms], rows[arms[0]])
        first, second = np.triu_indices(len(arms), 1)
        variances = pair_variances(factor @ factor.T)[first, second]
        best = (
            gaussian.expected_curvature(means[first] - means[second], variances) * variances
        ).argmax()
        leader, other = sorted((first[best], second[best]), key=lambda place: -means[place])
        return int(arms[leader]), int(arms[other])


def _rows(offer: Offer) -> np.ndarray:
    assert offer.rows is not None
    return offer.rows
