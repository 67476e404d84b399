import functools
import os
import subprocess
import sys
from contextlib import nullcontext
from importlib.util import find_spec
from unittest import mock

import pytest

import ole.cli
import proofs_checks.cli
from proofs_checks.checking.runs import Run

# Without their extras, these cannot even be imported.
NEEDS = {"rollouts/test_grpo*.py": "trl", "rewards/test_texts.py": "sentence_transformers"}
collect_ignore_glob = [files for files, package in NEEDS.items() if not find_spec(package)]

# Most runs are so short that XLA's optimisations cost more time than they save.
QUICK_FLAGS = (
    "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false "
    "--xla_cpu_parallel_codegen_split_count=1"
)
OPTIMISED = {"xla_backend_optimization_level": 3, "xla_cpu_use_fusion_emitters": True}


def pytest_configure(config):
    """Set XLA_FLAGS to an empty text to test all code as it is compiled for users."""
    os.environ.setdefault("JAX_TRACEBACK_IN_LOCATIONS_LIMIT", "0")
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(config.rootpath / "build/compiled"))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
    if "XLA_FLAGS" not in os.environ:
        probe = [sys.executable, "-c", "import jax; jax.devices()"]
        flags = os.environ | {"XLA_FLAGS": QUICK_FLAGS}
        are_known = not subprocess.run(probe, env=flags, capture_output=True).returncode
        os.environ["XLA_FLAGS"] = QUICK_FLAGS if are_known else ""


@pytest.fixture(scope="session", autouse=True)
def long_runs_are_optimised():
    from ole.experiments import simulator

    play, compile_anew = simulator.play, simulator._compiled.__wrapped__
    optimised = functools.cache(mock.patch.dict(simulator.CPU_OPTIONS, OPTIMISED)(compile_anew))

    def play_by_length(agent, environment, horizon, runs, *more, **named):
        is_table = getattr(getattr(agent, "problem", None), "dimension", 1) == 0
        is_long = horizon * runs > (70_000 if is_table else 5_000)
        with mock.patch.object(simulator, "_compiled", optimised) if is_long else nullcontext():
            return play(agent, environment, horizon, runs, *more, **named)

    with mock.patch.object(simulator, "play", play_by_length):
        yield


def _command(name, main, monkeypatch, capsys):
    def call(*arguments):
        """The exit status, the output and the errors."""
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def ledger_run():
    """It checks each claim once. Tests that use it belong to the xdist group "ledger"."""
    return Run(seed=11)


@pytest.fixture
def ole_check(monkeypatch, capsys):
    return _command("ole-check", proofs_checks.cli.main, monkeypatch, capsys)


@pytest.fixture
def ole_command(monkeypatch, capsys):
    return _command("ole", ole.cli.main, monkeypatch, capsys)
