"""Every agent learns where it should, and follows its stated rule.

Regret limits are many standard errors from the measured means: false alarms are under 10⁻⁶.
"""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import optimize, special

import ole
from ole.bandits.counting import Pulls, kl_upper_bound
from ole.core.problem import Problem
from ole.core.random_keys import run_keys, substream
from ole.inference.histories import Replay
from ole.registry import make_agent
from theory.errors import InputError

WIDE = [0.0, 1.0, 0.2]  # the best arm is not the first, which ties would favour
UNIFORM = 0.6
KEY = run_keys(0, 1)[0]


def per_round(world, agent, measure="regret", horizon=3000, runs=16, **options):
    summary = ole.simulate(world, agent, horizon=horizon, runs=runs, **options)["agents"][agent]
    assert summary["diverged"] == 0
    return summary[f"{measure}_mean"] / horizon


@pytest.mark.parametrize("agent", ["thompson", "klucb", "laplace-ts", "glm-ucb"])
def test_learns_against_a_baseline(agent):
    assert per_round(WIDE, agent, baseline=2) < UNIFORM / 3


@pytest.mark.parametrize("agent", ["ole", "rucb", "dts", "rmed", "laplace-ts", "glm-ucb"])
def test_learns_with_a_free_pair(agent):
    assert per_round(WIDE, agent, "pair_regret") < UNIFORM / 3


def test_uniform_has_the_mean_gap():
    assert per_round(WIDE, "uniform", "pair_regret") == pytest.approx(UNIFORM, abs=0.01)


def test_the_printed_algorithm_learns_while_t_is_near_one_over_beta():
    assert per_round(WIDE, "ole-paper", baseline=2, settings={"temperature": 1e-3}) < UNIFORM / 2


def test_the_printed_pair_rule_never_stops_paying():
    assert per_round(WIDE, "ole-paper", "pair_regret") >= 0.4


@pytest.mark.parametrize(
    "settings",
    [
        {"update": "online", "preconditioned": False, "step_size": 0.02, "temperature": 0.01},
        {"particles": 4, "particle_schedule": "doubling", "max_particles": 40},
        {"gradient": "minibatch", "batch": 4, "batch_schedule": "log", "buffer": 1000},
    ],
    ids=str,
)
def test_variants_learn(settings):
    assert per_round(WIDE, "ole", baseline=2, settings=settings) < UNIFORM / 3


def test_dts_finds_the_copeland_winners_of_a_cycle():
    cycle = [[0.5, 0.1, 0.1, 0.1], [0.9, 0.5, 0.8, 0.2], [0.9, 0.2, 0.5, 0.8], [0.9, 0.8, 0.2, 0.5]]
    world = ole.make_environment("matrix", preferences=cycle)
    assert world.gaps == pytest.approx([2 / 3, 0, 0, 0])
    assert per_round(world, "dts") < 0.01


def test_a_btl_matrix_has_the_gaps_of_its_rewards():
    matrix = special.expit(np.subtract.outer(WIDE, WIDE))
    world = ole.make_environment("matrix", preferences=matrix)
    assert world.gaps == pytest.approx([1, 0, 0.8], abs=1e-6)


def test_features_generalise_to_arms_never_tried():
    angles = np.linspace(0, 6, 200)
    features = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    world = ole.make_environment("features", features=features, weights=[0, 0.5], baseline=0)
    assert per_round(world, "ole", horizon=1000, runs=8) < 0.25  # uniform play has 0.5


def test_an_mlp_learns_a_reward_that_the_linear_model_cannot():
    world = ole.make_environment("nonlinear", dimension=2, baseline=0)
    linear, mlp = (
        per_round(world, "ole", runs=4, horizon=2000, settings={"model": m, "hidden": 8})
        for m in ("linear", "mlp")
    )
    assert mlp < 0.7 * linear


def test_an_adapter_corrects_its_frozen_network():
    wrong = ole.lora_model([(np.array([[0.3, 0.0]]), np.zeros(1))], rank=1)
    world = ole.make_environment("features", features=[[1, 0], [0, 1], [0, 0]], weights=[0, 1])
    assert per_round(world, "ole", runs=8, settings={"model": wrong}) < 0.2


@pytest.mark.parametrize("agent", ["ole", "laplace-ts"])
def test_a_users_function_over_a_pytree(agent):
    def reward(params, context, action):
        return params["weights"] @ context[action] + params["bias"][0][action]

    model = ole.custom_model(reward, {"weights": np.zeros(2), "bias": [np.zeros(4)]}, 0.3)
    world = ole.make_environment("linear", arms=4, dimension=2)
    assert per_round(world, agent, runs=4, settings={"model": model}) < 0.1  # uniform has 0.35


def test_an_adapter_starts_at_its_frozen_network():
    random = np.random.default_rng(0)
    (w1, b1), (w2, b2) = frozen = [
        (random.normal(size=shape), random.normal(size=shape[0])) for shape in ((5, 3), (1, 5))
    ]
    model, x = ole.lora_model(frozen, rank=1), random.normal(size=(4, 3))
    assert model.size == (5 + 3) + (1 + 5)
    expected = (np.tanh(x @ w1.T + b1) @ w2.T + b2)[:, 0]
    np.testing.assert_allclose(model.rewards(jnp.zeros(14), jnp.array(x), 4), expected, atol=1e-5)
    with pytest.raises(InputError, match="layer 1"):
        ole.lora_model([frozen[0], frozen[0]])


def test_a_full_buffer_is_a_uniform_sample():
    keys = run_keys(0, 2000)

    def add(t, replay):
        return replay.add(substream(keys, t), t, (None, None, jnp.full(2000, t)))

    kept = jax.lax.fori_loop(1, 101, add, Replay((None, None, jnp.zeros((2000, 10), int))))
    assert np.bincount(kept.comparisons[2].ravel())[1:] == pytest.approx(200, abs=90)


@pytest.mark.parametrize("p", [0.0, 0.03, 0.5, 0.9])
@pytest.mark.parametrize("level", [1e-4, 0.05, 1.0])
def test_the_klucb_index_solves_its_equation(p, level):
    def excess(q):
        return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q) - level

    exact = optimize.brentq(excess, p, 1 - 1e-15)
    assert kl_upper_bound(jnp.float32(p), jnp.float32(level)) == pytest.approx(exact, abs=1e-4)


def test_ucb_and_exp3_have_the_forms_that_the_bounds_are_proved_for():
    problem = Problem(3, 0, False, 0, 1000, None)
    index = make_agent("ucb", problem).index(
        Pulls(jnp.array([4, 0, 10]), jnp.array([1, 0, 7])), KEY, 9
    )
    bonus = np.sqrt(np.log(1000) / (2 * np.array([4, 10])))
    assert index.tolist() == pytest.approx([0.25 + bonus[0], np.inf, 0.7 + bonus[1]])

    losses = np.array([0.0, 30.0, 10.0])
    weights = special.softmax(-np.sqrt(2 * np.log(3) / 3000) * losses)
    exp3 = make_agent("exp3", problem)
    for won, added in ((0.0, 1 / weights[1]), (1.0, 0)):
        after = exp3.update(jnp.array(losses), KEY, 9, None, jnp.array([1, 0]), won)
        assert after.tolist() == pytest.approx([0, 30 + added, 10])


def test_the_printed_update_is_line_12_of_algorithm_4():
    eta, beta, scale = 0.5, 1e-12, 0.3  # so cold that the noise is below the tolerance
    settings = {"step_size": eta, "temperature": beta, "radius": 100}
    agent, keys = (
        make_agent("ole-paper", Problem(3, 0, False, 2, 10, None), settings),
        run_keys(0, 1),
    )
    update = jax.jit(agent.update)
    before = update(jax.jit(agent.init)(keys), keys, 1, None, jnp.array([[0, 2]]), jnp.ones(1))
    after = update(before, keys, 2, None, jnp.array([[1, 2]]), jnp.zeros(1))

    def objective(theta):
        mean_loss = (
            jax.nn.softplus(theta[2] - theta[0]) + jax.nn.softplus(theta[1] - theta[2])
        ) / 2
        return jnp.sum(mean_loss + beta * jnp.sum(theta**2, 0) / (2 * scale**2))

    expected = before.particles - eta * jax.grad(objective)(before.particles)
    np.testing.assert_allclose(after.particles, expected, atol=1e-5)


def test_an_agent_is_told_nothing_that_depends_on_the_rewards():
    first, second = (
        jax.tree.leaves(ole.make_environment("rewards", rewards=r, baseline=0).problem(10))
        for r in ([0.1, 0.9], [0.8, 0.3])
    )
    assert first == second


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"prior": "learned", "model": "mlp"}, "prior=learned needs"),
        ({"prior": "learned", "prior_scale": 1}, "prior=learned needs"),
        ({"preconditioner": "curvature", "update": "online"}, "preconditioner=curvature needs"),
        (
            {"preconditioner": "curvature", "preconditioned": False},
            "preconditioner=curvature needs",
        ),
        ({"gradient": "minibatch", "update": "online"}, "newest comparison"),
        ({"gradient": "exact"}, "no sufficient statistics"),
    ],
    ids=str,
)
def test_a_setting_that_cannot_be_honoured_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        ole.simulate(ole.make_environment("linear"), settings=settings)


def test_wide_contexts_learn_as_well_from_rarer_steps():
    world = ole.make_environment("linear", dimension=40, baseline=0)
    usual, every_round = (per_round(world, "ole", settings={"step_interval": n}) for n in (0, 1))
    assert usual == pytest.approx(every_round, rel=0.25) and usual < 0.1  # uniform play has 0.12
