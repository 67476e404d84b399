import sys
from importlib.util import find_spec

import pytest

import ole.cli
import proofs_checks.cli
from proofs_checks.checking.runs import Run

# Without their extras, these cannot even be imported.
NEEDS = {"rollouts/test_grpo*.py": "trl", "rewards/test_texts.py": "sentence_transformers"}
collect_ignore_glob = [files for files, package in NEEDS.items() if not find_spec(package)]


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
