import os
import subprocess
import sys
from itertools import combinations

import jax

from ole import registry
from ole.cli import compiled_code


def test_no_two_agents_can_share_compiled_code():
    problem = registry.make_environment("rewards", rewards=[0.9, 0.5], baseline=1).problem(100)
    names = ["ucb", "greedy", "exp3", "uniform", "thompson", "klucb"]
    shapes = [jax.tree.structure(registry.make_agent(name, problem)) for name in names]
    assert all(first != second for first, second in combinations(shapes, 2))


def test_the_command_replaces_a_damaged_entry_and_keeps_its_cache_small(tmp_path):
    folder = tmp_path / "ole-companion" / "jax"
    environment = {key: value for key, value in os.environ.items() if not key.startswith("JAX")}
    command = [sys.executable, "-c", "from ole.cli import main; main()", "simulate"]
    command += ["--rewards", "0,1", "--agent", "uniform", "--horizon", "9", "--runs", "1"]

    def errors():
        env = environment | {"XDG_CACHE_HOME": str(tmp_path)}
        return subprocess.run(command, env=env, capture_output=True, check=True).stderr

    assert errors() == b""
    entry = next(folder.glob("jit_start-*-cache"))
    entry.write_bytes(b"cut short")
    with (old := folder / "old-cache").open("wb") as file:
        file.truncate(compiled_code.MAX_BYTES)
    os.utime(old, (0, 0))
    assert errors() == b"" and entry.stat().st_size > 1000 and not old.exists()
