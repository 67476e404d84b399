"""The one loop that plays any agent in any environment.

Every run has its own key, so its randomness does not depend on how runs are split among cores.
"""

import functools
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ole.core.interfaces import Agent, Environment
from ole.core.penalty import Penalised
from ole.core.random_keys import run_keys, substream
from ole.core.threads import one_blas_thread
from ole.experiments import memory

T = TypeVar("T")

MAX_HORIZON = 10**7  # counts are float32, exact to 2²⁴
MAX_RUNS = 10**6
BLOCK_RUNS = 128  # enough to amortise each operation's launch, few enough to stay in cache
BLOCK_BYTES = 2**28
ALL_BLOCKS_BYTES = 2**32
SEGMENT_ROUNDS = 1024  # costs are summed in float32 within a segment, and in float64 across them
SEGMENTS_A_CALL = 8  # between calls the host reports progress and notices Ctrl-C
# A round's arrays are small: splitting each operation among threads costs more than it gains.
CPU_OPTIONS = {
    "xla_disable_hlo_passes": "cpu-parallel-task-assigner",
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_experimental_ynn_fusion_type": "",
}


@dataclass(frozen=True)
class Played:
    times: np.ndarray
    costs: dict[str, np.ndarray]  # cumulative, of shape (times, runs)
    diverged: np.ndarray
    seconds: float
    compile_seconds: float


def in_full_precision(function: Callable[..., T]) -> Callable[..., T]:
    """A GPU's matrix products keep 10 bits unless asked. Gaps between rewards need all 23."""
    return jax.default_matmul_precision("highest")(function)


def across_runs(agent: Agent, method: str) -> Callable[..., Any]:
    """One of the agent's methods, for many runs at once."""
    choosing = (0, 0, None, 0)
    axes = {"select": choosing, "policy": choosing, "update": (*choosing, 0, 0)}.get(method, 0)
    function = getattr(agent, method)
    return in_full_precision(function if agent.handles_runs else jax.vmap(function, axes))


def start(agent: Agent, keys: Array) -> Any:
    return across_runs(agent, "init")(substream(keys, 0))


def choose(agent: Agent, state: Any, keys: Array, t: Array, context: Any) -> Any:
    return across_runs(agent, "select")(state, keys, t, context)


@in_full_precision
def play_round(
    agent: Agent, environment: Environment, keys: Array, state: Any, t: Array
) -> tuple[Any, Any, dict[str, Array]]:
    """Round t of every run: the new state, the actions and the costs."""
    reset, select, step, update = (substream(keys, 4 * t + use) for use in range(4))
    context = jax.vmap(environment.reset)(reset)
    action = choose(agent, state, select, t, context)
    if isinstance(environment, Penalised):
        policy = across_runs(agent, "policy")(state, select, t, context)
        action, feedback, costs = jax.vmap(environment.play)(step, context, action, policy)
    else:
        respond = environment.step_showing_rewards if agent.sees_rewards else environment.step
        feedback, costs = jax.vmap(respond)(step, context, action)
    state = across_runs(agent, "update")(state, update, t, context, action, feedback)
    return state, action, costs


def _advance(
    agent: Agent, environment: Environment, keys: Array, state: Any, segments: Array
) -> tuple[Any, dict[str, Array], Array]:
    """Play each segment (last round before it, its last round), and sum its costs.

    The bounds are traced, so one compilation serves every horizon.
    """
    play = jax.jit(functools.partial(play_round, agent, environment, keys))
    zeros = jax.tree.map(jnp.zeros_like, play.eval_shape(state, segments[0, 0] + 1)[2])

    def one_round(t: Array, carry: Any) -> Any:
        state, _, costs = play(carry[0], t + 1)
        return state, jax.tree.map(jnp.add, carry[1], costs)

    def one_segment(state: Any, bounds: Array) -> Any:
        return jax.lax.fori_loop(bounds[0], bounds[1], one_round, (state, zeros))

    state, costs = jax.lax.scan(one_segment, state, segments)
    return state, costs, across_runs(agent, "diverged")(state)


@functools.cache
def _compiled() -> tuple[Any, Any]:
    options = CPU_OPTIONS if jax.default_backend() == "cpu" else None
    try:
        jax.jit(lambda: 0, compiler_options=options)()
    except jax.errors.JaxRuntimeError:  # XLA does not promise to keep them; they only buy speed
        options = None
    advance = jax.jit(_advance, donate_argnums=3, compiler_options=options)
    return jax.jit(start, compiler_options=options), advance


def checkpoints(horizon: int) -> np.ndarray:
    """About ten rounds a decade, with every power of ten, half the horizon and the horizon."""
    grid = np.round(10 ** (np.arange(10 * np.log10(horizon)) / 10)).astype(int)
    return np.unique([*grid[grid < horizon], max(horizon // 2, 1), horizon])


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _block_size(run_bytes: int, runs: int, workers: int) -> int:
    largest = max(BLOCK_BYTES // run_bytes, 1)
    if jax.default_backend() == "cpu":
        largest = min(largest, BLOCK_RUNS)
    waves = -(-runs // (largest * workers))
    return -(-runs // (waves * workers))


def _plan(agent: Agent, environment: Environment, runs: int, workers: int) -> tuple[int, int]:
    """The runs in a block, and how many blocks to play at once, so that memory stays bounded."""
    begin, advance = _compiled()
    run_bytes = state_bytes = memory.state_bytes(start, agent)
    size = runs + 1
    while (smaller := _block_size(run_bytes, runs, workers)) < size:
        size = smaller
        block = jax.device_put((agent, environment, run_keys(0, size)), jax.local_devices()[0])
        state, segments = begin(block[0], block[2]), np.zeros((SEGMENTS_A_CALL, 2), np.int32)
        run_bytes = state_bytes + memory.working_bytes(size, advance, *block, state, segments)
    return size, min(workers, max(ALL_BLOCKS_BYTES // (size * run_bytes), 1))


def play(
    agent: Agent,
    environment: Environment,
    horizon: int,
    runs: int,
    seed: int,
    progress: Callable[[float], None] | None = None,
    workers: int | None = None,
) -> Played:
    """Play in blocks of runs, over all cores or devices. `progress` gets each share completed."""
    devices = jax.local_devices()
    if workers is None:
        workers = max(len(devices), cores() if jax.default_backend() == "cpu" else 1)
    times = checkpoints(horizon)
    stops = np.union1d(times, np.arange(0, horizon, SEGMENT_ROUNDS)).astype(np.int32)
    stops = np.pad(stops, (0, -(len(stops) - 1) % SEGMENTS_A_CALL), mode="edge")
    calls = np.stack([stops[:-1], stops[1:]], axis=1).reshape(-1, SEGMENTS_A_CALL, 2)
    cancelled = threading.Event()

    began = time.perf_counter()
    size, workers = _plan(agent, environment, runs, workers)
    blocks = -(-runs // size)
    keys = run_keys(seed, blocks * size)
    inputs = [
        jax.device_put((agent, environment, keys[b * size : (b + 1) * size]), device)
        for b, device in zip(range(blocks), devices * blocks, strict=False)
    ]
    begin, advance = _compiled()
    for on_device in inputs[: len(devices)]:
        state = begin(on_device[0], on_device[2])
        for _ in range(2):  # a state's weak types may settle in the first call, and compile again
            state = jax.block_until_ready(advance(*on_device, state, np.zeros_like(calls[0])))[0]
    del state
    compiled = time.perf_counter()

    def play_block(block: Any) -> tuple[dict[str, np.ndarray], np.ndarray]:
        state = begin(block[0], block[2])
        totals: dict[str, Any] = {}
        curves: dict[str, dict[int, np.ndarray]] = {}
        for segments in calls:
            state, costs, diverged = advance(*block, state, segments)
            for name, parts in costs.items():
                sums = totals.get(name, 0) + np.cumsum(np.asarray(parts), 0, dtype=np.float64)
                totals[name] = sums[-1]
                kept = np.isin(segments[:, 1], times)
                curves.setdefault(name, {}).update(zip(segments[kept, 1], sums[kept], strict=True))
            if cancelled.is_set():
                break
            if progress:
                progress(float(segments[-1, 1] - segments[0, 0]) / (horizon * blocks))
        return {name: np.array([*c.values()]) for name, c in curves.items()}, np.asarray(diverged)

    with one_blas_thread(), ThreadPoolExecutor(workers) as pool:
        try:
            results = list(pool.map(play_block, inputs))
        finally:
            cancelled.set()
    costs = {name: np.hstack([r[0][name] for r in results])[:, :runs] for name in results[0][0]}
    diverged = np.concatenate([r[1] for r in results])[:runs] | ~np.isfinite(costs["regret"][-1])
    return Played(times, costs, diverged, time.perf_counter() - compiled, compiled - began)


@functools.partial(jax.jit, static_argnums=3)
def trace(agent: Agent, environment: Environment, keys: Array, rounds: int) -> tuple[Any, Any]:
    """The state after each round and the action in it, for inspecting short runs."""

    def one_round(state: Any, t: Array) -> Any:
        state, action, _ = play_round(agent, environment, keys, state, t)
        return state, (state, action)

    return jax.lax.scan(one_round, start(agent, keys), jnp.arange(1, rounds + 1))[1]
