"""`ole-check bounds --bound`. Unless it says otherwise, a test fails by chance below 10⁻³."""

import json
import math
import shlex

import jax
import jax.numpy as jnp
import pytest
from pydantic import Field

import ole
from ole.experiments import simulator
from ole.interfaces import Agent, Environment, Problem, Settings, pytree
from proofs_checks import BoundsReport, regret_bounds
from proofs_checks.bounds import examination
from proofs_checks.bounds.playing import Player
from theory.errors import InputError

GAP = "--env gap --baseline 0"


class Stubborn(Agent):
    """It keeps to one random arm, so on two arms its regret is 0 or T·gap, with even chances."""

    def init(self, key):
        return jax.random.randint(key, (), 0, self.problem.arms)

    def select(self, state, key, t, context):
        return jnp.stack([state, state])

    def update(self, state, *_):
        return state


@pytree
class Toll(Environment):
    toll: float

    def problem(self, horizon):
        return Problem(arms=2, baseline=0, horizon=horizon)

    def step(self, key, context, action):
        return jnp.float32(1), {"regret": jnp.float32(self.toll)}


class TollRoad(Settings):
    lanes: int = Field(1, ge=1, le=2)

    def build(self):
        return Toll(self.lanes)


@pytest.fixture
def bounds(ole_check):
    def call(arguments):
        status, out, error = ole_check("bounds", *shlex.split(arguments), "--json")
        assert status in (0, 1), error
        return status, json.loads(out)

    return call


def test_a_logarithmic_bound_falls_to_a_gap_that_shrinks(bounds, tmp_path):
    status, result = bounds(
        f"{GAP} --env-set 'gap=min(1, 4/sqrt(T))' --bound '2*K*log(T)' --agent ucb "
        f"--horizon 100,1e4 --plot {tmp_path}/b.svg"
    )
    short, long = result["tested"]
    assert status == 1 and (short["contradicted"], long["contradicted"]) == (False, True)
    assert long["value"] == pytest.approx(4 * math.log(1e4)) and long["environment"]["gap"] == 0.04
    world = ole.make_environment("gap", gap=0.04, baseline=0)
    same = ole.simulate(world, "ucb", horizon=10**4, runs=64).agents["ucb"]
    assert (long["regret_mean"], long["regret_se"]) == (same.regret_mean, same.regret_se)
    (growth,) = result["growth"]
    assert growth["low"] < growth["exponent"] < growth["high"] and 0.4 < growth["exponent"] < 0.65
    assert growth["formula_exponent"] == pytest.approx(math.log(2) / math.log(100))
    drawn = (tmp_path / "b.svg").read_text()
    assert "2*K*log(T)" in drawn and "proved for ucb" in drawn


@pytest.mark.parametrize(("bound", "delta"), [("gap*T/2", None), ("gap", 0.25)])
def test_many_cells_that_hold_with_equality_share_one_budget(bound, delta, monkeypatch):
    """With the budget at 1/2, each of 40 independent cells alone would often raise an alarm.

    Together they may in half of all commands, and so in 10 of 10 with probability below 10⁻³.
    """
    monkeypatch.setattr(examination, "VERDICTS", 0.5)
    original, misses = examination.CellTrial.cell, []

    def cell(self, miss):
        misses.append(miss)
        object.__setattr__(self, "seed", len(misses))
        return original(self, miss)

    monkeypatch.setattr(examination.CellTrial, "cell", cell)
    keys = {"environment": "gap", "sweep": {"gap": [n / 40 for n in range(1, 41)]}}
    reports = (
        regret_bounds(None, 0, 2, bound=bound, delta=delta, agents="uniform", **keys)
        for _ in range(10)
    )
    assert any(report.ok for report in reports) and sum(misses[:40]) == pytest.approx(0.5)


@pytest.mark.parametrize(("bound", "delta"), [("gap*T/2", None), ("0", 0.5)])
def test_a_bound_that_holds_with_equality_stands_and_a_smaller_one_falls(bound, delta):
    keys = {"environment": "gap", "sweep": {"gap": [0.1, 0.5, 1]}, "agents": Stubborn, "runs": 512}
    assert regret_bounds(None, 0, 10, bound=bound, delta=delta, **keys).ok
    assert not regret_bounds(None, 0, 10, bound=f"0.6*{bound}", delta=delta and 0.3, **keys).ok


def test_the_budgets_add_to_less_than_the_stated_rate():
    assert examination.VERDICTS + examination.TRENDS < examination.FALSE_ALARM == 1e-3


def test_rounding_does_not_contradict_an_exact_bound():
    options = {"environment": Toll(0.1), "horizon": 2, "agents": "uniform", "delta": 0.01}
    exact = regret_bounds(bound="0.1*T", **options)
    assert exact.ok and exact.tested[0]["measured"] > exact.tested[0]["value"]


def test_a_sweep_has_exponents_and_a_constant_that_grows(ole_check, bounds, tmp_path):
    command = f"{GAP} --sweep gap=0.1,0.4 --bound C*gap*sqrt(T) --agent uniform --horizon 400,1600"
    status, result = bounds(f"{command} --plot {tmp_path}/b.png")
    assert status == 0 and [row["environment"]["gap"] for row in result["tested"]][::2] == [
        0.1,
        0.4,
    ]
    for row in result["tested"]:
        assert row["least_constant"] == pytest.approx(math.sqrt(row["horizon"]) / 2, rel=0.03)
    over = {row["over"]: row for row in result["growth"]}
    assert [over[key]["exponent"] for key in ("T", "gap")] == pytest.approx([1, 1], abs=0.03)
    assert [over[key]["formula_exponent"] for key in ("T", "gap")] == pytest.approx([0.5, 1])
    assert over["T"]["constant_keeps_growing"] and not over["gap"]["constant_keeps_growing"]
    assert "the least C keeps growing with T" in ole_check("bounds", *command.split())[1]


def test_a_constant_that_levels_off_is_not_said_to_keep_growing():
    options = {"horizon": [10, 100, 1000, 10**4], "agents": "uniform"}
    (growth,) = regret_bounds([0, 1], 0, bound="C*(T + 200)", **options).growth
    assert growth["constant_exponent"] > 0.3 and not growth["constant_keeps_growing"]


def test_the_interval_of_an_exponent_has_the_right_width():
    """Uniform play's regret over T rounds has the relative deviation 1/√T, and shares its start.

    So ln(mean at 1600 / mean at 100) has the variance (1/100 − 1/1600)/64.
    """
    (growth,) = regret_bounds([0, 1], 0, [100, 1600], bound="T", agents="uniform").growth
    error = math.sqrt((1 / 100 - 1 / 1600) / 64) / math.log(16)
    assert growth["high"] - growth["low"] == pytest.approx(4 * error, rel=0.4)


def test_too_few_runs_are_named(ole_check):
    command = f"bounds {GAP} --env-set gap=1 --bound 0.9*T --agent uniform --horizon 100"
    status, out, _ = ole_check(*command.split())
    assert status == 0 and "too few to contradict anything" in " ".join(out.split())
    assert "proved" not in out.replace("ole-proved", "")


@pytest.mark.parametrize(
    ("world", "formula"),
    [
        ("--env linear --env-set arms=2 --env-set dimension=2", "d"),
        ("--rewards 0,1", "K"),
        ("--env riverswim --env-set states=2 --env-set steps=3", "H"),
    ],
)
def test_contexts_free_pairs_and_mdps(bounds, ole_check, world, formula):
    status, result = bounds(f"{world} --bound {formula} --agent uniform --horizon 200")
    assert status == 1 and result["tested"][0]["regret_mean"] <= result["worst_regret"]
    assert not [row for row in result["bounds"] if row["agents"] == ["ucb"]]
    if formula == "H":
        assert "No proved bound applies" in ole_check("bounds", *world.split())[1]


def test_features_keep_the_bounds_of_agents_that_ignore_them():
    keys = {"features": [[1, 0], [0, 1]], "weights": [3.5, 3]}
    rows = regret_bounds(None, 0, 1000, environment="features", environment_settings=keys).bounds
    plain = {row["claim"]: row["value"] for row in regret_bounds([1, 0.5], 0, 1000).bounds}
    ignoring = [row for row in rows if row["agents"][0] in ("ucb", "exp3")]
    assert len(ignoring) == 2 and not any(row["side"] == "lower" for row in rows)
    assert all(row["value"] == pytest.approx(plain[row["claim"]]) for row in ignoring)


def test_values_in_and_a_frame_out():
    shares = []
    report = regret_bounds(
        environment=lambda horizon: ole.make_environment("gap", gap=10 / horizon, baseline=0),
        agents={"mine": Stubborn()},
        bound="K",
        horizon=[20, 200],
        runs=256,
        progress=shares.append,
    )
    assert isinstance(report, BoundsReport) and not report.ok and sum(shares) == pytest.approx(1)
    frame = report.to_frame()
    assert frame["agent"].to_list() == ["mine"] * 2 and frame["horizon"].to_list() == [20, 200]
    assert frame["regret_mean"].to_list() == pytest.approx([5, 5], abs=1.2)


def test_negative_regret_is_refused():
    with pytest.raises(InputError, match="negative regret"):
        regret_bounds(environment=Toll(-1), bound="T", horizon=10, agents="uniform")


@pytest.mark.parametrize(("agent", "horizon"), [("ucb", [10, 30]), (Stubborn, 10)])
def test_instances_of_one_shape_compile_once(agent, horizon):
    def compilations(gaps):
        advance = simulator._compiled()[1]
        before = advance._cache_size()
        keys = {"environment": "gap", "sweep": {"gap": gaps}}
        regret_bounds(None, 0, horizon, bound="T", agents=agent, runs=6, **keys)
        return advance._cache_size() - before

    assert compilations([0.1]) >= compilations([0.2, 0.3, 0.4, 0.5])


def test_the_search_finds_gaps_that_shrink_with_the_horizon(bounds):
    status, result = bounds(
        "--bound C*K*log(T) --agent ucb --search --env-set arms=2 --horizon 100,1e4"
    )
    assert status == 0 and result["growth"][0]["constant_keeps_growing"]
    for worst, cell in zip(result["worst"], result["tested"], strict=True):
        assert 1 < worst["environment"]["gap"] * math.sqrt(worst["horizon"]) < 30
        assert worst["ratio"] == pytest.approx(cell["least_constant"])


def test_the_search_spares_a_proved_bound_and_breaks_a_smaller_one(bounds, monkeypatch):
    search = "--agent exp3 --search --env-set arms=2 --horizon 3000 --bound"
    status, proved = bounds(f"{search} (2+2*cosh(1))*sqrt(2*T*K*log(K))")
    assert status == 0 and proved["tested"][0]["can_contradict"]
    play, seeds = Player.play, []
    monkeypatch.setattr(Player, "play", lambda *args: seeds.append(args[2]) or play(*args))
    status, smaller = bounds(f"{search} sqrt(2*T*K*log(K))")
    assert status == 1 and seeds[-1] == 0 and 0 not in seeds[:-1]
    status, again = bounds(smaller["worst"][0]["command"].removeprefix("ole-check bounds"))
    assert status == 1 and again["tested"] == smaller["tested"]


@pytest.mark.parametrize(
    "family",
    ["--env features --env-set 'features=[[1,0],[0,1]]'", "--env mdp", "--rewards 0,1"],
)
def test_the_command_of_each_family_replays(bounds, family):
    _, found = bounds(f"{family} --bound 1 --agent uniform --search --horizon 50")
    status, again = bounds(found["worst"][0]["command"].removeprefix("ole-check bounds"))
    assert status == 1 and again["tested"] == found["tested"]


def test_the_search_takes_the_declared_ranges_of_an_own_environment(monkeypatch):
    monkeypatch.setattr(ole.registry, "environment_class", lambda _: TollRoad)
    keys = {"environment": "road", "bound": "T/lanes", "horizon": 10, "agents": "uniform"}
    (worst,) = regret_bounds(search=True, **keys).worst
    assert worst["environment"]["lanes"] == 2 and worst["ratio"] == 4 and worst["contradicted"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give --rewards"),
        ("--search", "needs a formula"),
        ("--env matrix --search --bound T", "nothing to search"),
        ("--search --bound T --agent o-tdle", "MDPs only"),
        ("--env gap --env-set gap=1/n", "the known names are T"),
        ("--env gap --env-set gap", "KEY=VALUE"),
        ("--env gap --env-set gap=T/500 --bound T", "gap = 2"),
        ("--env linear --horizon 10,x", "whole number"),
        ("--env linear --bound T --horizon 10,1e8", "horizon"),
        ("--env linear --sweep arms=2,3 --sweep dimension=2,3", "one key"),
        ("--env linear --sweep arms=2,3 --env-set arms=2", "both"),
        ("--env linear --sweep size=2,3", "unknown key 'size'"),
        ("--env linear --sweep instance=" + "1," * 99 + "1", "the limit is 200"),
        ("--env mdp --env-set rewards=" + "[" * 50 + "]" * 50, "nested"),
        ("--env linear --bound T --set speed=1", "unknown key 'speed'"),
    ],
)
def test_bad_input_gets_one_message(ole_check, arguments, cause):
    status, out, error = ole_check("bounds", *arguments.split())
    assert (status, out) == (2, "") and cause in error


def test_a_piped_table_keeps_its_labels(ole_check):
    out = ole_check("bounds", "--rewards", "1,0", "--baseline", 0)[1]
    assert "the same, if they know the baseline" in out and "…" not in out
