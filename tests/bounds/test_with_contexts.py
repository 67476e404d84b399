"""The bounds with contexts and with a KL penalty. Each simulation errs with chance below 10⁻³."""

import json
import math

import pytest

import ole
from proofs_checks import regret_bounds
from proofs_checks.bounds.proved import PROVED
from proofs_checks.paper.ledger import CLAIMS
from theory import context_bounds

FEW = {"arms": 2, "dimension": 2, "contexts": 3}
LINE = {"features": [[0], [1], [2]], "baseline": 0}
BOTH_WAYS = [[0.9, 0.1], [0.1, 0.9]]


def upper(kind, keys, **options):
    report = regret_bounds(
        None, None, 10**6, environment=kind, environment_settings=keys, **options
    )
    rows = (row for row in report.bounds if row["side"] == "upper")
    return {row["claim"].removeprefix("theorem-5.1/"): row for row in rows}


def test_every_proved_bound_is_a_claim():
    assert all(bound.claim in CLAIMS for bound in PROVED)


@pytest.mark.parametrize(
    ("kind", "keys", "penalty", "claims"),
    [
        ("linear", {}, None, "linear"),
        ("linear", FEW, None, "linear linear-gap"),
        ("linear", FEW, 1, "linear-penalised"),
        ("nonlinear", FEW, None, ""),
        ("nonlinear", FEW, 1, ""),
        ("gap", {"gap": 0.5}, None, ""),
        ("gap", {"gap": 0.5, "baseline": 0}, 1, "linear-penalised"),
        ("matrix", {"preferences": [[0.5, 0.6, 0.4], [0.4, 0.5, 0.6], [0.6, 0.4, 0.5]]}, 1, ""),
        ("features", LINE | {"weights": [0.5]}, None, "linear linear-gap gap-dependent gap-free"),
        ("features", LINE | {"weights": [0.6]}, None, ""),
        (
            "features",
            LINE | {"rewards": [0, 1, 0]},
            None,
            "ole ole-gap-free gap-dependent gap-free",
        ),
    ],
)
def test_a_bound_is_listed_only_where_its_hypotheses_hold(kind, keys, penalty, claims):
    assert list(upper(kind, keys, kl_penalty=penalty)) == claims.split()


def test_the_values_are_those_of_the_theorems():
    plain = upper("linear", FEW, delta=0.1)["linear"]
    assert plain["value"] == context_bounds.linear_gap_free_bound(2, 10**6, 2, 0.1)
    penalised = upper("linear", FEW, delta=0.1, kl_penalty=2)["linear-penalised"]
    assert penalised["value"] == context_bounds.linear_penalised_bound(2, 10**6, 2, 2, 0.1)
    assert (plain["delta"], penalised["delta"]) == (0.1, None)


def test_regret_is_that_of_the_penalised_objective(ole_check):
    command = "bounds --rewards 1,0 --kl-penalty 0.5 --bound B --agent uniform --horizon 100"
    status, out, _ = ole_check(*command.split(), "--json")
    result, best = json.loads(out), 0.5 * math.log((math.exp(2) + 1) / 2)
    assert status == 1 and result["tested"][0]["value"] == 0.5
    for figure in (result["tested"][0]["regret_mean"], result["uniform_regret"]):
        assert figure == pytest.approx(100 * (best - 0.5), rel=1e-5)
    assert result["worst_regret"] == pytest.approx(100 * (best + 0.5 * math.log(2)))


def test_ole_finite_is_held_to_its_bound_only_if_its_class_has_the_truth(monkeypatch):
    def tested(rewards):
        agent = ole.agent("ole-finite", functions=BOTH_WAYS)
        report = regret_bounds(rewards, 0, 50, kl_penalty=1, agents=agent)
        return [row for row in report.bounds if "measured" in row]

    (row,) = tested([0.8, 0])
    assert row["value"] == context_bounds.finite_penalised_bound(2, 1) and not row["contradicted"]
    assert tested([0.9, 0.2]) == []
    monkeypatch.setattr(context_bounds, "finite_penalised_bound", lambda *_: 0.01)
    assert tested([0.8, 0])[0]["contradicted"]
