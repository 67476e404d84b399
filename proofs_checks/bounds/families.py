"""The instances that the search looks through, for each kind of environment."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ole import registry
from proofs_checks.bounds.situations import Situation
from theory.errors import require

Keys = dict[str, Any]
ARMS, DRAWS = (2, 3, 5), range(6)


@dataclass(frozen=True)
class SearchSpace:
    """A grid with ordered `axes`. `build` turns a point of it into keys of the environment."""

    about: str
    axes: Mapping[str, Sequence[Any]]
    build: Callable[[Keys], Keys] = dict

    def example(self) -> Keys:
        """The last instance, which has the most arms for a fixed baseline to be among."""
        return self.build({name: values[-1] for name, values in self.axes.items()})

    def describe(self) -> str:
        ranges = (
            f"{name} {', '.join(map(str, values))}"
            if len(values) <= 4
            else f"{name} {values[0]:g} to {values[-1]:g} ({len(values)} values)"
            for name, values in self.axes.items()
        )
        return f"{self.about}: {'; '.join(ranges)}"


def _gaps(horizon: int) -> list[float]:
    """From 1/T, below which no agent loses more than 1, up to 1."""
    steps = math.ceil(2 * math.log2(horizon))
    return [float(f"{2 ** (-step / 2):.3g}") for step in range(steps, -1, -1)]


def _arm(place: Any, arms: int) -> Any:
    """The best arm is the last, and its nearest rival the one before."""
    places = {"worst": 0, "rival": arms - 2, "best": arms - 1}
    return places.get(str(place), place)


def _one_gap(fixed: Keys, horizon: int) -> SearchSpace:
    def build(point: Keys) -> Keys:
        arms = Situation("gap", fixed | point | {"baseline": None}, horizon).settings["arms"]
        return point | {"baseline": _arm(point["baseline"], arms)}

    axes: Keys = {"gap": _gaps(horizon), "arms": ARMS, "baseline": ("worst", "best")}
    return SearchSpace("one arm ahead of the rest", axes, build)


def _table(fixed: Keys, horizon: int) -> SearchSpace:
    if "rewards" in fixed:
        return SearchSpace("your rewards", {"baseline": range(np.size(fixed["rewards"]))})

    def build(point: Keys) -> Keys:
        arms, gap = point["arms"], point["gap"]
        rewards = [1 - max(gap, point["others' gap"])] * (arms - 2) + [1 - gap, 1]
        return {"rewards": _rounded(rewards), "baseline": _arm(point["baseline"], arms)}

    axes: Keys = {"gap": _gaps(horizon), "arms": (3, 6), "others' gap": (0, 0.1, 0.3, 1)}
    axes["baseline"] = "worst", "rival", "best"
    return SearchSpace("a best arm, a rival and others further behind", axes, build)


def _features(fixed: Keys, horizon: int) -> SearchSpace:
    def build(point: Keys) -> Keys:
        random = np.random.default_rng(point["draw"])
        features = fixed.get("features")
        if features is None:
            features = _rounded(_directions(random, point["arms"], point["dimension"]))
        weights = point["scale"] / 2 * _directions(random, 1, np.size(features[0]))[0]
        return {"features": features, "weights": _rounded(weights), "baseline": point["baseline"]}

    axes: Keys = {"scale": _gaps(horizon), "draw": DRAWS, "baseline": (0, 1)}
    if "features" in fixed:
        return SearchSpace("your features, and random weights of length scale/2", axes, build)
    axes |= {"arms": (4, 8), "dimension": (2, 4)}
    return SearchSpace("random unit features, and weights of length scale/2", axes, build)


def _small_mdp(fixed: Keys, horizon: int) -> SearchSpace:
    def build(point: Keys) -> Keys:
        random, states = np.random.default_rng(point["draw"]), point["states"]
        transitions = random.multinomial(8, np.full(states, 1 / states), (states, 2)) / 8
        good = random.integers(2, size=(states, 1)) == np.arange(2)
        rewards = _rounded(0.5 + point["gap"] * (good - 0.5))
        keys = {"transitions": transitions.tolist(), "rewards": rewards, "steps": 3}
        return keys | {"baseline": point["baseline"]}

    axes: Keys = {"gap": _gaps(horizon), "states": (2, 3), "draw": DRAWS, "baseline": (0, 1)}
    return SearchSpace("random transitions, and two actions whose rewards differ", axes, build)


def _keys(about: str, **axes: Sequence[Any]) -> Callable[[Keys, int], SearchSpace]:
    return lambda *_: SearchSpace(about, axes)


_CONTEXTS = _keys("random contexts", arms=(2, 8), dimension=(2, 4, 8), baseline=(0,))
FAMILIES: dict[str, Callable[[Keys, int], SearchSpace]] = {
    "gap": _one_gap,
    "rewards": _table,
    "features": _features,
    "linear": _CONTEXTS,
    "nonlinear": _CONTEXTS,
    "mdp": _small_mdp,
    "random-mdp": _keys(
        "random MDPs", states=(2, 4), actions=(2, 3), instance=DRAWS, baseline=(0, 1)
    ),
    "riverswim": _keys("RiverSwim", states=(3, 4, 6), baseline=(0, 1)),
    "deepsea": _keys("DeepSea", depth=(2, 3, 5), instance=DRAWS, baseline=(0, 1)),
}


def search_space(kind: Any, fixed: Keys, horizon: int) -> SearchSpace:
    """The family of this kind. A key that the user has `fixed` is not searched."""
    require(isinstance(kind, str), "a search needs a kind of environment, not one that is built")
    space = FAMILIES[kind](fixed, horizon) if kind in FAMILIES else _declared(kind)
    axes = {name: values for name, values in space.axes.items() if name not in fixed}
    require(
        bool(axes),
        f"there is nothing to search in {kind!r}: leave a key unset, or choose one of "
        f"{', '.join(FAMILIES)}. A key of your own environment needs Field(ge=…, le=…)",
    )
    pinned = {name: fixed[name] for name in space.axes if name in fixed}
    return SearchSpace(space.about, axes, lambda point: space.build(point | pinned) | fixed)


def _declared(kind: str) -> SearchSpace:
    """Each numeric key that states both ends of its range."""
    axes = {}
    for name, field in registry.environment_class(kind).model_fields.items():
        ends = {e: getattr(m, e) for m in field.metadata for e in ("ge", "le") if hasattr(m, e)}
        if field.annotation in (int, float) and len(ends) == 2:
            low, high, is_whole = ends["ge"], ends["le"], field.annotation is int
            values = (np.geomspace if low > 0 else np.linspace)(low, high, 4 if is_whole else 17)
            inner = [round(v) if is_whole else float(f"{v:.3g}") for v in values[1:-1]]
            axes[name] = sorted({low, high, *(v for v in inner if low < v < high)})
    return SearchSpace("the declared ranges", axes)


def _directions(random: np.random.Generator, count: int, dimension: int) -> np.ndarray:
    rows = random.normal(size=(count, dimension))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _rounded(values: Any) -> list[Any]:
    """Short enough for a command line."""
    return np.round(values, 8).tolist()
