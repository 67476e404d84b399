"""`Learner`: the arms by name, the checks of what it is told, and its file."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import jax
import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from ole import registry
from ole.bandits.environments import MAX_ARMS
from ole.core.problem import Problem
from ole.core.settings import Settings, unknown, validate
from ole.core.threads import one_blas_thread
from ole.experiments.simulator import MAX_HORIZON
from ole.inference.information import choose_pairs
from ole.inference.models import Model
from ole.live.by_agent import ByAgent
from ole.live.by_head import SETTINGS, ByHead
from ole.live.files import LEARNER_FILE
from ole.live.offer import Offer
from ole.registry import AgentLike
from ole.rewards.model import RewardModel
from ole.rewards.vectors import MAX_DIMENSION, checked
from theory.errors import InputError, require, require_whole

MAX_BATCH = 10_000
Arm = int | str


class Setup(Settings):
    arms: list[Arm] | None = Field(min_length=2, max_length=MAX_ARMS)
    agent: str
    baseline: Arm | None
    dimension: int = Field(ge=0, le=MAX_DIMENSION)
    horizon: int | None = Field(ge=1, le=MAX_HORIZON)
    seed: int = Field(ge=0, lt=2**63)


class Learner:
    """`ask` for a pair, have it judged, and `tell` the winner.

    `arms` is a count or a list of names. Give `features` (one row an arm) when they are fixed, or
    `dimension` when each question brings its own as a `context`. In every call, `candidates` are
    the arms now available.

    With a `dimension` and no `arms`, `candidates` are any number of rows of embeddings, and are
    known by their places, from 0. A learner may `start` from a fitted `RewardModel`.

        learner = Learner(dimension=384)
        pair = learner.ask(candidates)
        learner.tell(pair, winner, candidates)
        best = learner.scores(candidates)[0]["arm"]
    """

    def __init__(
        self,
        arms: int | Sequence[Arm] | None = None,
        agent: AgentLike = "ole",
        *,
        baseline: Arm | None = None,
        features: ArrayLike | None = None,
        dimension: int = 0,
        horizon: int | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        start: RewardModel | None = None,
    ) -> None:
        require(isinstance(start, RewardModel | None), "`start` must be a RewardModel")
        if start is not None and features is None:
            dimension = dimension or start.dimension
        names = range(min(arms, MAX_ARMS + 1)) if isinstance(arms, int) else arms
        entrant = registry.agent(agent)
        given = {"arms": names, "agent": entrant.name, "baseline": baseline, "dimension": dimension}
        setup = validate(Setup, given | {"horizon": horizon, "seed": seed}, "the learner")
        self._setup, self.arms, self.comparisons = setup, setup.arms or [], 0
        require(bool(self.arms or dimension), "give the arms, or the dimension of the candidates")
        require(len(set(self.arms)) == len(self.arms), "two arms have the same name")
        require(
            features is None or not dimension,
            "give fixed features or the dimension of contexts, not both",
        )
        self._features = None if features is None else self._rows(features, "features")
        width = setup.dimension if self._features is None else self._features.shape[1]
        require(
            start is None or start.dimension == width,
            f"the model takes {start and start.dimension} dimensions, and the learner {width}",
        )
        self._baseline = None if baseline is None else self._number(baseline, MAX_HORIZON)
        fixed = jax.device_put(self._features)
        problem = Problem(
            len(self.arms), width, dimension > 0, self._baseline, setup.horizon, fixed
        )

        own = {**entrant.settings, **(settings or {})}
        self._is_own = not isinstance(entrant.kind, type) or entrant.name not in registry.AGENTS
        self._work: ByHead | ByAgent
        if width and entrant.name == "ole" and own.keys() <= set(SETTINGS):
            self._work = ByHead(problem, own, setup.seed, start)
        else:
            require(
                bool(self.arms) and start is None,
                "a learner with no arms, or one that starts from a model, has the agent ole, and "
                f"no settings but {', '.join(SETTINGS)}",
            )
            self._work = ByAgent(entrant, problem, own, setup.seed)

    def ask(self, context: Any = None, *, candidates: Any = None) -> tuple[Arm, Arm]:
        """The pair to compare next: the agent's choice, then its opponent or the baseline."""
        offer = self._offer(context, candidates, least=2 if self._baseline is None else 1)
        with one_blas_thread():
            first, second = self._work.choose(offer, self.comparisons + 1)
        return self._name(first), self._name(second)

    def ask_batch(
        self, size: int, context: Any = None, goal: str = "ranking", *, candidates: Any = None
    ) -> list[tuple[Arm, Arm]]:
        """Pairs for judges who work in parallel, which together say most about the `goal`.

        That is "ranking" or "best". A pair is repeated only once every pair has been asked.
        """
        require_whole("the size of a batch", size, 1, MAX_BATCH)
        offer, baseline, allowed = self._offer(context, candidates), self._baseline, None
        if baseline is not None:
            offer = offer._replace(available=np.union1d(offer.available, [baseline]))
            allowed = (offer.available == baseline)[:, None] | (offer.available == baseline)
        require_whole("the number of candidates for a batch", len(offer.available), 2, MAX_ARMS)
        draws = self._work.draws(offer, self.comparisons + 1)
        chosen = [offer.available[[a, b]] for a, b, _ in choose_pairs(draws, size, goal, allowed)]
        pairs = ((b, a) if a == baseline else (a, b) for a, b in itertools.cycle(chosen))
        return [(self._name(a), self._name(b)) for a, b in itertools.islice(pairs, size)]

    def tell(
        self,
        pair: Sequence[Arm],
        winner: Arm | None,
        context: Any = None,
        *,
        candidates: Any = None,
    ) -> None:
        """Learn from one comparison, asked for or not, in any order. A winner of None is a tie."""
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"a pair is two arms, not {pair!r}")
        offer = self._offer(context, candidates)
        first, second = (self._number(arm, len(offer.available)) for arm in pair)
        best = None if winner is None else self._number(winner, len(offer.available))
        require(
            best in (None, first, second),
            f"the winner {winner!r} is not in the pair {tuple(pair)!r}",
        )
        require(
            self._baseline in (None, first, second),
            f"every pair must hold the baseline {self._setup.baseline!r}",
        )
        require(
            self.comparisons < MAX_HORIZON, f"a learner takes at most {MAX_HORIZON:,} comparisons"
        )
        if first == self._baseline:
            first, second = second, first
        won = 0.5 if best is None or first == second else float(best == first)
        with one_blas_thread():
            self._work.learn(offer, self.comparisons + 1, (first, second), won)
        self.comparisons += 1

    def scores(self, context: Any = None, *, candidates: Any = None) -> list[dict[str, Any]]:
        """Each arm's reward less the arms' mean, its deviation and 95% interval; best first."""
        offer = self._offer(context, candidates)
        with one_blas_thread():
            figures = np.transpose(self._work.scores(offer, self.comparisons + 1)).tolist()
        rows = [
            {"arm": self._name(arm), "score": score, "sd": sd, "low": low, "high": high}
            for arm, (score, sd, low, high) in zip(offer.available, figures, strict=True)
        ]
        return sorted(rows, key=lambda row: -row["score"])

    def reward_model(self) -> RewardModel:
        """What `RewardModel.fit` makes of the same comparisons, to `save` or use elsewhere."""
        if not isinstance(self._work, ByHead):
            raise InputError(
                "a reward model comes from a learner with features or a dimension, the agent ole, "
                f"and no settings but {', '.join(SETTINGS)}"
            )
        return self._work.model()

    def save(self, path: str | Path) -> None:
        """Write a NumPy archive of plain arrays. A model or an agent of your own is not stored."""
        settings = {k: v for k, v in self._work.settings.items() if not isinstance(v, Model)}
        facts, arrays = self._work.stored()
        facts |= {
            "setup": self._setup.model_dump(),
            "settings": settings,
            "own_model": len(settings) < len(self._work.settings),
            "own_agent": self._is_own,
            "comparisons": self.comparisons,
        }
        if self._features is not None:
            arrays["features"] = self._features
        try:
            LEARNER_FILE.write(path, facts, arrays)
        except TypeError as error:
            raise InputError(f"a setting cannot be saved: {error}") from None

    @classmethod
    def load(
        cls, path: str | Path, model: Model | None = None, agent: AgentLike | None = None
    ) -> Self:
        """Continue where `save` left off. If you gave your own `model` or `agent`, pass it too."""
        with LEARNER_FILE.read(path) as (facts, arrays), one_blas_thread():
            for name, given in {"model": model, "agent": agent}.items():
                require(
                    facts[f"own_{name}"] == (given is not None),
                    f"pass `{name}` if, and only if, the learner in {path} had your own",
                )
            setup = facts["setup"]
            # A file must never choose a module to import.
            if agent is None and setup["agent"] not in registry.AGENTS:
                raise unknown("agent", setup["agent"], registry.AGENTS, str(path))
            setup["agent"] = setup["agent"] if agent is None else agent
            settings = facts["settings"] | ({"model": model} if model else {})
            learner = cls(**setup, features=arrays.pop("features", None), settings=settings)
            learner._work.restore(facts, arrays)
            learner.comparisons = int(facts["comparisons"])
        return learner

    def _offer(self, context: Any, candidates: Any, least: int = 1) -> Offer:
        """Where a call can only mean one of the two, it may be given under either name."""
        dimension, rows = self._setup.dimension, self._features
        if not (self.arms and dimension):
            require(context is None or candidates is None, "give the candidates once")
            given = candidates if context is None else context
            context, candidates = (given, None) if dimension else (None, given)
        if dimension:
            name = "the context" if self.arms else "the candidates"
            require(context is not None, f"a learner with a `dimension` needs {name} in each call")
            rows = self._rows(context, name)
            require(
                rows.shape[1] == dimension,
                f"a row of {name} has {rows.shape[1]} features, not {dimension}",
            )
        available = np.arange(len(self.arms) if rows is None else len(rows))
        if candidates is not None:
            require(
                hasattr(candidates, "__len__") and all(np.ndim(x) == 0 for x in candidates),
                "the candidates must be a list of arms; a context needs a `dimension`",
            )
            available = np.unique([self._number(arm, 0) for arm in candidates]).astype(int)
        require(len(available) >= least, f"this needs at least {least} candidates")
        if self._baseline is not None and not self.arms:
            self._number(self._baseline, len(available))
        return Offer(available, rows)

    def _rows(self, values: Any, name: str) -> np.ndarray:
        rows = checked(values, name)
        require(
            len(rows) == len(self.arms) or not self.arms,
            f"{name} must have {len(self.arms)} rows, one an arm, not {len(rows)}",
        )
        return rows

    def _number(self, arm: Arm, candidates: int) -> int:
        if not self.arms:
            require_whole("a candidate's place", arm, 0, candidates - 1)
            return int(arm)
        if isinstance(arm, bool | np.bool_) or arm not in self.arms:
            raise unknown("arm", arm, map(str, self.arms))
        return self.arms.index(arm)

    def _name(self, number: int) -> Arm:
        return self.arms[number] if self.arms else int(number)
