"""The agents of the theorems with contexts, against their invariants and their bounds."""

from typing import Any

import numpy as np

from theory import context_bounds as bounds

ROUNDS = 200
FALSE_ALARM = 1e-9  # of one run
OPPOSITES = [[1.0, 0.0], [0.0, 1.0]]


def _game(
    agent: str, settings: dict[str, Any], horizon: int, penalty: float | None, **world: Any
) -> tuple[Any, Any]:
    from ole import registry
    from ole.core.penalty import under_penalty

    environment = under_penalty(registry.make_environment(world.pop("kind"), **world), penalty)
    return registry.make_agent(agent, environment.problem(horizon), settings), environment


def _regrets(game: tuple[Any, Any], horizon: int, seed: int, full: bool) -> np.ndarray:
    from ole.experiments import simulator

    outcome = simulator.play(*game, horizon, 64 if full else 2, seed, workers=1)
    return np.where(outcome.diverged, np.inf, outcome.costs["regret"][-1])


def _uniform_regret(horizon: int, penalty: float | None) -> float:
    """On two arms that are 1 apart."""
    return horizon * (0.5 if penalty is None else penalty * np.log(np.cosh(0.5 / penalty)))


def linear_invariants(seed: int, full: bool) -> tuple[bool, str]:
    """With a free pair and contexts, `ole-proved` keeps to each step of the proof in every round.
    Three steps may fail with the probability δ = 10⁻⁹ a run: the false-alarm rate is below 10⁻⁷.
    """
    from proofs_checks.evidence.simulations.linear_runs import shares_of_limits

    world = {"kind": "linear", "arms": 3, "dimension": 2, "contexts": 4}
    agent, environment = _game("ole-proved", {"delta": FALSE_ALARM}, ROUNDS, None, **world)
    runs = 64 if full else 4
    shares = shares_of_limits(agent, environment, environment.direction / 2, ROUNDS, runs, seed)
    tightest = max(shares, key=shares.__getitem__)
    return shares[tightest] <= 1, (
        f"In {runs} runs of {ROUNDS} rounds, the tightest of {len(shares)} invariants was "
        f"{tightest}, at {shares[tightest]:.0%} of its proved limit."
    )


def _linear(penalty: float | None, seed: int, full: bool) -> tuple[bool, str]:
    horizon, world = 150_000, {"features": [[0.0], [1.0]], "weights": [-1.0], "baseline": 0}
    game = _game("ole-proved", {}, horizon, penalty, kind="features", **world)
    found, given = _regrets(game, horizon, seed, full), (1, horizon, 2)
    if penalty is None:
        limits = [bounds.linear_gap_free_bound(*given), bounds.linear_gap_bound(*given, gap=1)]
    else:
        limits = [bounds.linear_penalised_bound(*given, penalty)]
    uniform = _uniform_regret(horizon, penalty)
    return bool(found.max() <= min(limits) and max(limits) < uniform), (
        f"With one feature, a gap of 1 and T = {horizon:,}, the regret of ole-proved was at most "
        f"{found.max():,.0f}, against a proved {' and '.join(f'{x:,.0f}' for x in limits)}; "
        f"uniform play has {uniform:,.0f}."
    )


def linear_bounds(seed: int, full: bool) -> tuple[bool, str]:
    """Every run of `ole-proved` on linear rewards is under its bounds without and with the gap,
    themselves under the regret of uniform play. The margin is over 50 standard deviations of one
    run: the false-alarm rate is below 10⁻⁶.
    """
    return _linear(None, seed, full)


def linear_penalised(seed: int, full: bool) -> tuple[bool, str]:
    """With the KL penalty 1, every run of `ole-proved` is under its bound, itself under the regret
    of uniform play. The margin is over 50 standard deviations of one run: the false-alarm rate is
    below 10⁻⁶.
    """
    return _linear(1.0, seed, full)


def finite_penalised(seed: int, full: bool) -> tuple[bool, str]:
    """With the KL penalty 4 and two functions, every run of `ole-finite` is under its bound, itself
    under the regret of uniform play. A run above it needs the wrong function to keep its weight
    for hundreds of rounds: the false-alarm rate is below 10⁻⁶.
    """
    horizon, penalty = 10_000, 4.0
    world = {"kind": "rewards", "rewards": OPPOSITES[1], "baseline": 0}
    game = _game("ole-finite", {"functions": OPPOSITES}, horizon, penalty, **world)
    found, uniform = _regrets(game, horizon, seed, full).max(), _uniform_regret(horizon, penalty)
    bound = bounds.finite_penalised_bound(len(OPPOSITES), penalty)
    return bool(found <= bound < uniform), (
        f"With two functions and T = {horizon:,}, the regret of ole-finite was at most "
        f"{found:.2f}, against a proved {bound:.1f}; uniform play has {uniform:,.0f}."
    )
