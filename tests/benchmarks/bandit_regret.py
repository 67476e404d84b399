"""Regret beside the rivals.

    python tests/benchmarks/bandit_regret.py SUITE [HORIZON [RUNS [INSTANCE]]]

Suites: baseline, wide, tuned, pair, linear, nonlinear, features. Prints a Markdown table of mean ±
standard error (pair regret, with a free pair), and the ratio of the first two columns, in the mean
and in the worst twentieth of runs. "tuned" columns have the best setting that tuning.py found.
"""

import sys

import numpy as np
from instances import REPORTED, build, mixings
from scipy import stats

import ole

COLUMNS = {
    "baseline": {"ole": {}, "thompson": {}},
    "wide": {"ole": {}, "thompson": {}},
    "tuned": {
        "ole": {},
        "thompson tuned": {"sharpness": 2},
        "klucb tuned": {"plus": True, "exploration": 0.5},
    },
    "pair": {
        "ole": {},
        "dts": {},
        "dts tuned": {"alpha": 0.15},
        "rucb tuned": {"alpha": 0.1},
        "rmed tuned": {"slack": 0},
    },
    "linear": {
        "ole": {},
        "laplace-ts": {},
        "laplace-ts tuned": {"exploration": 0.5, "prior_scale": 0.15},
        "glm-ucb tuned": {"exploration": 0.25, "prior_scale": 0.15},
    },
    "nonlinear": {
        "ole mlp": {"model": "mlp"},
        "ole linear": {"model": "linear"},
        "ole lora": {"model": "lora"},
        "laplace-ts mlp": {"model": "mlp"},
    },
}
RUNS = {"baseline": 1024, "wide": 1024, "tuned": 256, "features": 256, "nonlinear": 8}


def play(instance, agent, **options):
    """The mean regret, its standard error, and the mean of the worst twentieth."""
    result = ole.simulate(build(instance), agent, **options).agents[agent]
    assert not result.diverged, f"{agent} diverged on {instance}"
    measure = "pair_regret" if "pair_regret" in result.costs else "regret"
    return [result[f"{measure}_{figure}"] for figure in ("mean", "se", "tail")]


def heading(columns, horizon, runs):
    print(f"{runs:,} runs\n\n| T = {horizon:,} | {' | '.join(columns)} |")
    print("|---|" + "---:|" * len(columns))


def show(name, row, ratios):
    cells = [f"{mean:,.0f} ± {error:,.0f}" for mean, error, _ in row]
    print(f"| {name} | {' | '.join(cells + [f'{ratio:.2f}' for ratio in ratios])} |", flush=True)


def rivals(suite, only, **effort):
    columns, means = COLUMNS[suite], []
    heading([*columns, "ratio", "ratio of tails"], **effort)
    for name, instance in REPORTED["baseline" if suite == "tuned" else suite].items():
        if only not in name:
            continue
        row = np.array(
            [play(instance, key.split()[0], settings=columns[key], **effort) for key in columns]
        )
        means.append(row[:, 0])
        show(name, row, (row[0] / row[1])[::2])
    ours, *others = np.transpose(means)
    print()
    for label, theirs in zip(list(columns)[1:], others, strict=True):
        ratios = np.sort(ours / theirs)
        # One instance with almost no regret would carry a geometric mean by itself.
        rest = ratios[1:] if len(ratios) > 1 else ratios
        print(
            f"- Against {label}: geometric mean {stats.gmean(ratios):.2f}, "
            f"{stats.gmean(rest):.2f} without the best instance; worst {ratios[-1]:.2f}."
        )


def features(**effort):
    heading([*mixings(5), "worst ratio"], **effort)
    for name, instance in REPORTED["features"].items():
        row = [play(instance | {"mixing": m}, "ole", **effort) for m in mixings(5).values()]
        show(name, row, [max(mean for mean, *_ in row) / row[0][0]])


def main(suite, horizon=10_000, runs=None, only=""):
    effort = {"horizon": int(horizon), "runs": int(runs or RUNS.get(suite, 128))}
    features(**effort) if suite == "features" else rivals(suite, only, **effort)


if __name__ == "__main__":
    main(*sys.argv[1:])
