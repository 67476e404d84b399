"""Time and memory of `ole fit` from the command line, beside evalica and choix.

Usage: python tests/benchmarks/comparisons_speed.py [--no-peers]
Each program starts afresh and reads the same CSV file. The peers give scores without intervals.
A peer is stopped at MEMORY_LIMIT of address space or CPU_LIMIT seconds.
"""

import csv
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEMORY_LIMIT, CPU_LIMIT = 4 * 2**30, 120
FILES = [
    (200, 10**6, "uniform"), (2000, 66_000, "uniform"),
    (30_000, 10**6, "uniform"), (30_000, 10**6, "zipf"), (30_000, 10**6, "ladder"),
    (30_000, 10**6, "divisions"),
]  # fmt: skip

# Linux counts a parent's peak memory in its children's, so this process imports nothing large.
READ = "import sys, pandas as pd; frame = pd.read_csv(sys.argv[1])\n"
PAIRS = """
import choix, numpy as np
codes, names = pd.factorize(pd.concat([frame["left"], frame["right"]]))
pairs = codes.reshape(2, -1).T
pairs = np.where((frame["winner"] == "left").to_numpy()[:, None], pairs, pairs[:, ::-1]).tolist()
"""
PEERS = {
    "evalica bradley_terry": """
import evalica
winners = frame["winner"].map({"left": evalica.Winner.X, "right": evalica.Winner.Y})
evalica.bradley_terry(frame["left"], frame["right"], winners)
""",
    "choix ilsr_pairwise": PAIRS
    + "choix.ilsr_pairwise(len(names), pairs, alpha=0.01 / len(names))",
}


def limit():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT, CPU_LIMIT))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def measure(command, output, preexec_fn=None):
    """Exit status, seconds, CPU seconds and megabytes."""
    with open(output, "w") as out, open(f"{output}.errors", "w") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=errors, preexec_fn=preexec_fn)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    return status, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def coverage(output, path):
    with open(f"{path}.truth") as file:
        truth = {row["name"]: float(row["score"]) for row in csv.DictReader(file)}
    items = json.loads(Path(output).read_text())["items"]
    return statistics.mean(item["low"] <= truth[item["name"]] <= item["high"] for item in items)


def report(name, seconds, cpu, memory, note=""):
    print(f"  {name}: {seconds:.1f} s, {cpu:.1f} CPU s, {memory:.0f} MB{note}", flush=True)


def main(folder):
    path, output = f"{folder}/games.csv", f"{folder}/output"
    writer, ole = (
        Path(__file__).with_name("comparisons_files.py"),
        Path(sys.executable).with_name("ole"),
    )
    for items, rows, pairing in FILES:
        subprocess.run([sys.executable, writer, path, str(items), str(rows), pairing], check=True)
        print(f"{items:,} items, {rows:,} rows, {pairing}; load {os.getloadavg()[0]:.1f}")
        runs = [
            measure([ole, "fit", path, "--json"], output) for _ in range(3 if items < 1000 else 1)
        ]
        assert not any(status for status, *_ in runs)
        _, *figures = map(statistics.median, zip(*runs, strict=True))
        report("ole fit", *figures, f", covers {coverage(output, path):.1%}")
        if pairing != "uniform" or "--no-peers" in sys.argv:
            continue
        for name, code in PEERS.items():
            status, *figures = measure([sys.executable, "-c", READ + code, path], output, limit)
            errors = Path(f"{output}.errors").read_text().strip().splitlines() or ["out of time"]
            errors = [line for line in errors if "allocat" in line] or errors
            report(name, *figures, f", FAILED: {errors[-1][:100]}" if status else "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
