"""“Checked in Coq” comes from a run of Coq, and from nothing else."""

import pytest
from typer.testing import CliRunner

from proofs_checks import coq, show_claim
from proofs_checks.cli import application


def run_with(*partial):
    return {"theorems": [{"claims": ["eq-D.4"], "partial": flag} for flag in partial]}


@pytest.mark.parametrize(
    ("run", "checked", "first_ground"),
    [
        (None, None, "It has a proof in Coq, which was not rechecked here"),
        (run_with(), None, "It has a proof in Coq, which was not rechecked here"),
        (run_with(True), "in part", "Checked in Coq in part"),
        (run_with(True, False), "in full", "Checked in Coq, from definitions"),
    ],
)
def test_the_strongest_ground_comes_first(run, checked, first_ground, monkeypatch):
    monkeypatch.setattr(coq, "last_run", lambda: run)
    claim = show_claim("eq-D.4")
    assert (claim["coq"], claim["checked_in_coq"]) == (["eq_D_4"], checked)
    shown = " ".join(CliRunner().invoke(application(), ["show", "eq-D.4"]).stdout.split())
    assert shown.index(first_ground) < shown.index("Basis kernel")
    table = CliRunner().invoke(application(), ["run", "eq-D.4"]).stdout
    assert ("were not rechecked here" in table) == (checked is None)
