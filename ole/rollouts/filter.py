"""The rollout filter: our reading of App. H, built on the information gain of Lemma D.3."""

import math
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ole.core.threads import one_blas_thread
from ole.io.archives import ArchiveFormat
from ole.rollouts.inputs import Floats, Indices, read_batch, sibling_pairs
from ole.rollouts.particles import PreferenceParticles
from theory.btl import information_and_variance
from theory.errors import require, require_whole

MAX_PARTICLES = 256
MAX_MEMORY = 16_384
MAX_GROWTH = 1e4  # of feature differences; past it the curvature can no longer be factored
STATE_FILE = ArchiveFormat("rollout filter", version=1)


@dataclass(frozen=True)
class Selection:
    """What the filter decided. Each array has one entry a rollout, in the order given."""

    keep: NDArray[np.bool_]
    score: Floats  # nats: the mean information of its comparisons, a tied one counting 0
    information: Floats  # the same mean with ties counted; it orders equal scores
    variance: Floats  # the mean logit variance, V_t of Lemma D.3
    tied: NDArray[np.bool_]  # all rewards of its group are equal, so its advantage is 0
    alone: NDArray[np.bool_]  # its group has no other rollout: it has no score and is kept
    warming_up: bool


def check_threshold(threshold: float) -> float:
    require(
        isinstance(threshold, Real) and 0 < float(threshold) <= 1,
        f"threshold is the share to keep, above 0 and at most 1, not {threshold!r}",
    )
    return float(threshold)


def kept_count(rollouts: int, threshold: float) -> int:
    """⌈threshold · rollouts⌉, where 0.28 · 25 is 7 although the floats' product is just above."""
    return math.ceil(threshold * rollouts * (1 - 1e-12))


class RolloutFilter:
    """Keeps the share `threshold` of each batch that tells most about the reward model.

    Call it once a training step. It keeps everything during the first `warmup_steps` calls, and
    learns from every call. A call that raises `InputError` changes nothing.
    """

    def __init__(
        self,
        threshold: float = 0.8,
        *,
        warmup_steps: int = 0,
        particles: int = 32,
        memory: int = 512,
        seed: int = 0,
    ) -> None:
        self._threshold = check_threshold(threshold)
        require_whole("warmup_steps", warmup_steps, 0, 2**63)
        require_whole("particles", particles, 2, MAX_PARTICLES)
        require_whole("memory", memory, 1, MAX_MEMORY)
        require_whole("seed", seed, 0, 2**63)
        self._warmup_left = warmup_steps
        self._particles, self._memory = particles, memory
        self._rng = np.random.default_rng(seed)
        self._ensemble: PreferenceParticles | None = None
        self._unit = 0.0

    def __call__(self, features: ArrayLike, rewards: ArrayLike, groups: ArrayLike) -> Selection:
        """Judge one batch: features (rollouts, features), and a reward and a group id for each."""
        table, values, numbered = read_batch(features, rewards, groups)
        first, second = sibling_pairs(numbered)
        outcomes = np.sign(values[first] - values[second])
        # On matrices this small, waking other threads costs more than they save.
        with one_blas_thread():
            ensemble, table = self._prepare(table, numbered, bool(outcomes.any()))
            predictions = table @ ensemble.particles
            information, variance = information_and_variance(
                predictions[first] - predictions[second]
            )
            decided = self._rng.permutation(np.flatnonzero(outcomes))[: self._memory]
            ensemble.learn(
                outcomes[decided, None] * (table[first[decided]] - table[second[decided]])
            )

        siblings = np.bincount(numbered)[numbered] - 1

        def over_siblings(of_pair: NDArray) -> Floats:
            totals = sum(np.bincount(side, of_pair, len(table)) for side in (first, second))
            return totals / np.maximum(siblings, 1)

        score, expected = over_siblings(information * (outcomes != 0)), over_siblings(information)
        alone = siblings == 0
        warming_up = self._warmup_left > 0
        self._warmup_left -= warming_up
        return Selection(
            keep=np.ones_like(alone) if warming_up else self._best(score, expected, alone),
            score=score,
            information=expected,
            variance=over_siblings(variance),
            tied=(over_siblings(outcomes != 0) == 0) & ~alone,
            alone=alone,
            warming_up=warming_up,
        )

    def save(self, path: str | Path) -> None:
        """Store what it has learnt, so that a filter that restores it selects as this one will."""
        facts = {"rng": self._rng.bit_generator.state, "unit": self._unit}
        arrays = {} if self._ensemble is None else self._ensemble.arrays()
        STATE_FILE.write(path, {**facts, "warmup_left": int(self._warmup_left)}, arrays)

    def restore(self, path: str | Path) -> None:
        """Go on from what `save` stored. The threshold stays this filter's own."""
        with STATE_FILE.read(path) as (facts, arrays):
            rng, ensemble = np.random.default_rng(), None
            if arrays:
                features, particles = arrays["particles"].shape
                require(
                    particles == self._particles,
                    f"{path} holds {particles} particles, and this filter has {self._particles}",
                )
                ensemble = PreferenceParticles(features, particles, self._memory, rng)
                ensemble.restore(arrays)
            rng.bit_generator.state = facts["rng"]
            self._unit, self._warmup_left = float(facts["unit"]), int(facts["warmup_left"])
            self._rng, self._ensemble = rng, ensemble

    def _prepare(
        self, table: Floats, groups: Indices, contrast: bool
    ) -> tuple[PreferenceParticles, Floats]:
        """The ensemble, and features in the unit that gives prior logits a variance near 1."""
        if self._ensemble is not None:
            expected = len(self._ensemble.particles)
            require(
                table.shape[1] == expected,
                f"this filter has been learning from {expected} features, not {table.shape[1]}",
            )
        leaders = np.unique(groups, return_index=True)[1]
        table = table - table[leaders[groups]]
        spread = math.sqrt(np.vdot(table, table) / (len(table) - len(leaders)))
        require(
            not 0 < self._unit < spread / MAX_GROWTH,
            f"features differ within groups by {spread:.3g}, against {self._unit:.3g} at first; "
            "normalise them, or start a new filter",
        )
        require(
            bool(self._unit or spread or not contrast),
            "rewards differ within groups but features never do, so nothing can be ranked; "
            "features must describe each rollout's answer, not only its prompt",
        )
        self._unit = self._unit or spread
        if self._ensemble is None:
            self._ensemble = PreferenceParticles(
                table.shape[1], self._particles, self._memory, self._rng
            )
        return self._ensemble, table / (self._unit or 1)

    def _best(
        self, score: Floats, information: Floats, alone: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        # Shuffled first, so that a rollout's place in the batch never settles a tie.
        ranked = self._rng.permutation(np.flatnonzero(~alone))
        ranked = ranked[np.lexsort((-information[ranked], -score[ranked]))]
        keep = alone.copy()
        keep[ranked[: kept_count(len(ranked), self._threshold)]] = True
        return keep
