"""`Learner(dimension=D)` on simulated embeddings, with six candidates a round.

    python tests/benchmarks/learner_embeddings.py coverage [LEARNERS] | labels [LEARNERS] | speed

`coverage` sets each learner beside the particle sampler of commit 2b0a177 on the same labels.
"""

import itertools
import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import stats

import ole

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "rewards"))
from simulated import Prompts  # noqa: E402

WORLDS = ((16, 0), (32, 0), (384, 0), (384, 1), (1536, 1))  # dimensions, and the spectrum's decay
LABELS = 300


def coverage(learners=8):
    print(
        "| Dimensions, decay | Pairs | Coverage, % | The sampler's | Width ratio | Regret ratio |"
    )
    with tempfile.TemporaryDirectory() as old:
        subprocess.run(f"git archive 2b0a177 | tar x -C {old}", shell=True, cwd=ROOT, check=True)
        for shape, way in itertools.product(WORLDS, ("ask", "random", "closest", "one")):
            worlds = [Prompts(*shape, seed=seed) for seed in range(int(learners))]
            taught = [ole.Learner(dimension=shape[0]) for _ in worlds]
            told = [(w, w.teach(each, way, LABELS)) for w, each in zip(worlds, taught, strict=True)]
            ours = np.array(list(map(Prompts.judge_learner, worlds, taught)))
            command, env = [sys.executable, __file__, "fitted"], os.environ | {"PYTHONPATH": old}
            theirs = pickle.loads(
                subprocess.check_output(command, input=pickle.dumps(told), env=env)
            )
            _, width, regret = ours.mean(axis=0) / theirs
            covered = f"{100 * ours[:, 0].mean():.0f} ± {100 * stats.sem(ours[:, 0]):.0f}"
            cells = f"{covered} | {100 * theirs[0]:.0f} | {width:.2f} | {regret:.2f}"
            print(f"| {shape[0]:,}, {shape[1]} | {way} | {cells} |", flush=True)


def fitted():
    told = pickle.load(sys.stdin.buffer)
    figures = [world.judge_model(ole.RewardModel.fit(pairs)) for world, pairs in told]
    pickle.dump(np.mean(figures, axis=0), sys.stdout.buffer)


def labels(learners=16):
    """The regret of the pick of six, and the labels with which `ask` first matches each rival."""
    stops = np.arange(1, 13) * LABELS // 6
    for shape in WORLDS[1:4]:
        regrets = {}
        for way in ("ask", "random", "closest"):
            curves = []
            for seed in range(int(learners)):
                world, learner = Prompts(*shape, seed=seed), ole.Learner(dimension=shape[0])
                taught = (world.teach(learner, way, stops[0]) for _ in stops)
                curves.append([world.judge_learner(learner)[2] for _ in taught])
            regrets[way] = np.array(curves)
        best = np.minimum.accumulate(regrets["ask"].mean(axis=0))
        for way, found in regrets.items():
            needed = np.interp(-found[:, -1].mean(), -best, stops, right=np.inf)
            change = (found - regrets["ask"]).mean(axis=1)
            print(
                f"{shape} {way}: {found[:, -1].mean():.3f} ± {stats.sem(found[:, -1]):.3f} after "
                f"{stops[-1]}, which ask reaches with {needed:.0f}; above ask over the curve by "
                f"{change.mean():.3f} ± {stats.sem(change):.3f}",
                flush=True,
            )


def speed():
    world, learner, times = Prompts(1536, 1), ole.Learner(dimension=1536), []
    world.teach(learner, "ask", 1000)
    for _ in range(280):  # from one fit to the next
        began = np.array([time.process_time(), time.perf_counter()])
        world.teach(learner, "ask", 1)
        times.append([time.process_time(), time.perf_counter()] - began)
    for clock, ms in zip(("CPU", "wall"), 1000 * np.transpose(times), strict=True):
        print(f"{clock} ms: median {np.median(ms):.0f}, mean {ms.mean():.0f}, most {ms.max():.0f}")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
