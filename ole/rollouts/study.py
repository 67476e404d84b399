"""The study behind `ole rollouts`: every method with every way of dropping, over paired seeds."""

import dataclasses
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ole.rollouts.design import FULL, METHODS, QUICK, VARIANTS
from ole.rollouts.finished import Run, finished_run, store_for
from ole.rollouts.summary import method_rows
from theory.errors import require, require_whole

if TYPE_CHECKING:
    from ole.rollouts.training import Trainer

FULL_SEEDS = 16
QUICK_SEEDS = 2
MAX_SEEDS = 1000


def run_study(
    out: str | Path = "ole-rollouts",
    *,
    quick: bool = False,
    seeds: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> dict[str, Any]:
    """Train every arm with seeds 0, 1, …, reusing the runs that `out` already holds.

    `progress` is called with the share of the work that each finished run stands for.
    """
    if seeds is None:
        seeds = QUICK_SEEDS if quick else FULL_SEEDS
    require_whole("seeds", seeds, 2, MAX_SEEDS)
    require(
        all(find_spec(name) for name in ("equinox", "optax")),
        "the rollout study needs Equinox and Optax: pip install '.[rollouts]'",
    )
    design = QUICK if quick else FULL
    store = store_for(Path(out), design)

    @cache
    def trainer() -> "Trainer":
        from ole.rollouts.pretraining import load_or_pretrain
        from ole.rollouts.training import Trainer

        ready = Trainer(load_or_pretrain(store.folder / "start.eqx", design), design)
        ready.run("grpo", "ole", seed=0, steps=1)  # so that no timed run includes compilation
        return ready

    def finish(name: str, method: str, variant: str, seed: int, steps: int) -> Run:
        if (run := finished_run(store, name)) is None:
            run = trainer().run(method, variant, seed, steps)
            store.save(name, run)
        return run

    arms = {
        f"{method}-{variant}-{seed}": (method, variant, seed)
        for seed in range(seeds)
        for method in METHODS
        for variant in VARIANTS
    }
    reused = sum(finished_run(store, name) is not None for name in arms)
    start = finish("start", "grpo", "base", seed=0, steps=0)
    runs: dict[str, dict[str, list[Run]]] = {m: {v: [] for v in VARIANTS} for m in METHODS}
    for name, (method, variant, seed) in arms.items():
        runs[method][variant].append(finish(name, method, variant, seed, design.steps))
        if progress:
            progress(1 / len(arms))
    return {
        "rows": [row for method in METHODS for row in method_rows(method, runs[method])],
        "start_accuracy": start["accuracy"],
        "seeds": int(seeds),
        "design": dataclasses.asdict(design),
        "reused": reused,
        "folder": str(store.folder),
    }
