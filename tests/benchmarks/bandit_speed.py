"""Speed beside SMPyBandits, duelpy and earlier versions, and how the cost of a round scales.

Needs `pip install seaborn scikit-learn` and `pip install --no-deps SMPyBandits duelpy`.
Name the parts to run: peers, released, scaling, memory (by default, all). Times are CPU seconds,
summed over threads; the peers are also compared by the clock, which needs an idle machine.
"""

import contextlib
import functools
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import scipy.special

import ole

REWARDS = np.array([0.9, 0.7, 0.5, 0.3, 0.1])
PREFERENCES = scipy.special.expit(REWARDS[:, None] - REWARDS)
REPEATS = 5
RELEASED = {"version 0.1": "6468bb7", "version 0.2": "2b0a177"}
ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-c", "from ole.cli import main; main()", "simulate"]


def smpybandits_rate(rounds=10_000):
    scipy.special.btdtri = scipy.special.betaincinv  # SciPy has since renamed it
    with contextlib.redirect_stdout(io.StringIO()):
        from SMPyBandits.Policies import Thompson
    policy = Thompson(len(REWARDS))
    policy.startGame()
    began = time.process_time()
    for coin in np.random.default_rng(0).random(rounds):
        arm = policy.choice()
        policy.getReward(arm, float(coin < PREFERENCES[arm, 2]))
    return rounds / (time.process_time() - began)


def duelpy_rate(rounds=2000):
    np.float = float  # NumPy has since removed it
    from duelpy.algorithms import DoubleThompsonSampling
    from duelpy.feedback import MatrixFeedback

    random = np.random.RandomState(0)
    feedback = MatrixFeedback(PREFERENCES, random_state=random)
    algorithm = DoubleThompsonSampling(feedback, rounds, random)
    began = time.process_time()
    algorithm.run()
    return rounds / (time.process_time() - began)


def seconds(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def rate(agent, world=REWARDS, runs=256, repeats=2, **options):
    """Rounds a second. The best call is not the first, which compiles."""
    call = functools.partial(ole.simulate, world, agent, runs=runs, **options)
    return runs * options["horizon"] / min(seconds(call) for _ in range(1 + repeats))


def peers():
    for agent, options, peer, peer_rate in (
        ("ole", {"baseline": 2, "horizon": 50_000}, "SMPyBandits Thompson", smpybandits_rate),
        ("dts", {"horizon": 2000}, "duelpy DTS", duelpy_rate),
    ):
        theirs = max(peer_rate() for _ in range(REPEATS))
        trials = (ole.simulate(REWARDS, agent, runs=256, **options) for _ in range(4 * REPEATS))
        by_clock = max(trial.agents[agent]["rounds_per_second"] for trial in trials)
        print(f"{peer}: {theirs:,.0f} rounds/s, at load {os.getloadavg()[0]:.1f}")
        for unit, mine in {"second": by_clock, "CPU second": rate(agent, **options)}.items():
            print(f"  {agent}: {mine:,.0f} rounds a {unit}; ratio {mine / theirs:.0f}")


def contexts(horizon, dimension=5, runs=128):
    world = ole.make_environment("linear", dimension=dimension, baseline=0)
    return rate("ole", world, runs=runs, horizon=horizon)


def live_milliseconds(rounds=200, **options):
    learner, random = ole.Learner(500, **options), np.random.default_rng(0)

    def play(count):
        for _ in range(count):
            pair = learner.ask()
            learner.tell(pair, pair[random.integers(2)])

    play(2)
    return 1000 * seconds(lambda: play(rounds)) / rounds


def in_either_version():
    print(f"  five arms: {rate('ole', baseline=2, horizon=50_000):,.0f} rounds/s")
    for dimension, runs in ((5, 128), (20, 128), (80, 32)):
        print(f"  {dimension} features: {contexts(5000, dimension, runs):,.0f} rounds/s")
    print(f"  Learner, 500 arms, free pair: {live_milliseconds():.1f} ms")
    print(f"  Learner, 500 arms, baseline: {live_milliseconds(baseline=0):.1f} ms")


def released():
    with tempfile.TemporaryDirectory() as old:
        for commit in RELEASED.values():
            unpack = f"git archive --prefix {commit}/ {commit} | tar x -C {old}"
            subprocess.run(unpack, shell=True, cwd=ROOT, check=True)
        folders = {name: Path(old, commit) for name, commit in RELEASED.items()}
        for name, folder in (folders | {"this version": ROOT}).items():
            print(name, flush=True)
            env = {key: value for key, value in os.environ.items() if not key.startswith("JAX")}
            env |= {"PYTHONPATH": str(folder), "XDG_CACHE_HOME": f"{old}/{name}"}
            child = functools.partial(subprocess.run, cwd=folder, env=env, check=True)
            child([sys.executable, Path(__file__).resolve(), "in_either_version"])
            for turn in ("first", "repeated"):
                began, flags = (
                    os.times(),
                    ["--env", "linear", "--baseline", "0", "--horizon", "100"],
                )
                child(COMMAND + flags, capture_output=True)
                spent = sum(os.times()[2:4]) - sum(began[2:4])
                kept = len(list(Path(old, name).rglob("*-cache")))
                print(f"  {turn} command: {spent:.1f} s, and {kept} compiled programs kept")
    learner = ole.Learner(500)
    best = min(seconds(lambda: learner.ask_batch(50)) for _ in range(REPEATS))
    print(f"  a batch of 50 from 500 arms: {1000 * best:.0f} ms")


def scaling():
    def show(name, sizes, rate_at):
        print(f"ns a round by {name}:", {size: round(1e9 / rate_at(size)) for size in sizes})

    show("horizon", [10**3, 10**4, 10**5], lambda n: rate("ole", baseline=2, horizon=n))
    show("horizon, with replay", [2000, 20_000], lambda n: contexts(n, runs=64))
    short = {"baseline": 0, "horizon": 4000}
    show("particles", [8, 32, 128], lambda n: rate("ole", **short, settings={"particles": n}))
    show("arms", [5, 20, 80], lambda n: rate("ole", np.linspace(0, 1, n), **short))
    show("features", [5, 20, 80], lambda n: contexts(2000, n, runs=32))


def memory():
    flags = "--rewards .9,.7,.5,.3,.1 --baseline 2 --horizon 1000000 --runs 256"
    child = subprocess.Popen(COMMAND + flags.split())
    print(f"peak memory: {os.wait4(child.pid, 0)[2].ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("peers", "released", "scaling", "memory"):
        globals()[part]()
