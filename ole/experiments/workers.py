"""Playing a study's cells, here or on workers that share no files with this process."""

import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from dataclasses import replace
from typing import Any

import cloudpickle
import numpy as np

from ole.bandits.hypotheses import unmet_hypothesis
from ole.core.own_code import is_ours
from ole.core.penalty import Penalised
from ole.core.pytrees import as_pytree
from ole.experiments import simulator
from ole.experiments.cluster import Cluster
from ole.experiments.results import AgentResult
from ole.experiments.study_file import Cell, versions
from theory.errors import InputError

Record = dict[str, Any]
Report = Callable[[float], None]
WATCH_SECONDS = 1


def play_cell(game: tuple[Any, Any], effort: Mapping[str, int], report: Report | None) -> Record:
    outcome = simulator.play(*game, effort["horizon"], effort["runs"], effort["seed"], report)
    result = AgentResult.of(outcome, unmet_hypothesis(*game))
    finals = {
        name: [None if np.isnan(x) else x for x in values.tolist()]
        for name, values in result.costs.items()
    }
    return {"versions": versions(), "summary": dict(result), "finals": finals}


def _packed(cell: Cell) -> bytes:
    """Built here, where its files are. A user's own module travels by value."""
    makers = (cell.agent.maker, cell.environment.maker)
    modules = {sys.modules[maker.__module__] for maker in makers if not is_ours(maker)}
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(cell.build())
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _play_packed(packed: bytes, effort: Mapping[str, int], expected: Mapping[str, str]) -> Record:
    for name, found in versions().items():
        if found != expected[name]:
            raise InputError(
                f"a worker has {name} {found}, where this machine has {expected[name]}"
            )
    agent, environment = cloudpickle.loads(packed)
    if isinstance(environment, Penalised):
        environment = replace(environment, plain=as_pytree(environment.plain))
    return play_cell((as_pytree(agent), as_pytree(environment)), effort, None)


def finished(
    cells: list[Cell], executor: Executor | None, report: Report
) -> Iterator[tuple[Cell, Record]]:
    """Each cell as it finishes. One failure does not discard those that others are finishing."""
    if executor is None:
        yield from ((cell, play_cell(cell.build(), dict(cell.effort), report)) for cell in cells)
        return
    waiting = {
        executor.submit(_play_packed, _packed(cell), dict(cell.effort), versions()): cell
        for cell in cells
    }
    failures: list[str] = []
    try:
        while waiting:
            done = wait(waiting, WATCH_SECONDS, FIRST_COMPLETED).done
            for future, cell in ((future, waiting.pop(future)) for future in done):
                if error := _error_of(future):
                    failures.append(f"{cell.agent.label()} in {cell.environment.label()}: {error}")
                else:
                    yield cell, future.result()
                    report(1)
            if not done and isinstance(executor, Cluster) and (trouble := executor.trouble()):
                failures.insert(0, trouble)
                break
    finally:
        for future in waiting:
            future.cancel()
    if failures:
        raise InputError(f"{failures[0]}. Finished cells are kept: run it again to resume")


def _error_of(future: Any) -> str | None:
    if future.cancelled():
        return "the cluster dropped it"
    error = future.exception()
    if type(error).__name__ in ("KilledWorker", "BrokenProcessPool"):
        return "its worker died, perhaps for want of memory"
    if error is None:
        return None
    cause = str(error).partition("\n")[0]
    return (
        cause if isinstance(error, InputError) else f"{type(error).__name__} on a worker: {cause}"
    )
