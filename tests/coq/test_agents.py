"""Coq confirms what the JAX agents do on generated histories, so the theorems are about them."""

from fractions import Fraction

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from ole.bandits.counting import Exp3, Ucb
from ole.core.problem import Problem
from ole.core.settings import Settings
from proofs_checks.coq.toolchain import CoqFailure

pytestmark = pytest.mark.xdist_group("coq-scripts")
KEY = jax.random.key(0)

UCB_TACTIC = r"""
Ltac compare :=
  cbn [Nat.ltb Nat.leb]; unfold ucb_index; cbn [wins pulls Nat.eqb Nat.add andb];
  rewrite !INR_IZR_INZ; cbn [Z.of_nat Pos.of_succ_nat Pos.succ];
  first [apply Rle_refl | apply Rminus_lt; interval | apply Rminus_le; interval].
Ltac plays arm :=
  unfold ucb, index_policy, always, index_choice; cbn [find seq pulls Nat.eqb Nat.add];
  try (rewrite (argmax_is _ _ arm); [| lia |
    intros b Hb; do 5 (destruct b as [|b]; [try lia; compare|]); lia]); reflexivity.
"""
EXP3_TACTIC = """
Ltac weighs :=
  unfold exp3; rewrite !INR_IZR_INZ; cbn [Z.of_nat Pos.of_succ_nat Pos.succ];
  cbv [estimated_loss exponential_weights sum Nat.eqb andb negb]; interval.
"""


def plays(kind, count, most_rounds):
    """An agent after rounds that it chose itself, or that were forced on it."""
    random = np.random.default_rng(12)
    for case in range(count):
        arms, horizon = int(random.integers(2, 5)), int(random.integers(most_rounds, 200))
        problem = Problem(arms, 0, False, int(random.integers(arms)), horizon, None)
        agent, rates = kind.create(problem, Settings()), random.random(arms)
        state, history = agent.init(KEY), []
        for t in range(1, 1 + case % (most_rounds + 1)):
            own = agent.select(state, jax.random.fold_in(KEY, 100 * case + t), t, None)[0]
            arm = int(own if random.random() < 0.6 else random.integers(arms))
            won = random.random() < rates[arm]
            action = problem.against_baseline(jnp.asarray(arm))
            state = agent.update(state, KEY, t, None, action, jnp.float32(won))
            history.insert(0, f"({arm}%nat, {'true' if won else 'false'})")
        yield agent, state, f"{arms} {horizon} [{'; '.join(history)}]"


def choice_is(arguments, arm):
    return f"Goal ucb {arguments} {arm}%nat = 1. plays {arm}%nat. Qed."


def chance_is(arguments, arm, chance):
    near = f"Rabs (exp3 {arguments} {arm}%nat - {Fraction(float(chance))}) <= 1 / 100000"
    return f"Goal {near}. weighs. Qed."


def test_ucb_makes_the_same_choices(confirm):
    cases = [(arguments, a.select(s, KEY, 1, None)[0]) for a, s, arguments in plays(Ucb, 60, 14)]
    assert {int(arm) for _, arm in cases} == {0, 1, 2, 3}
    confirm(UCB_TACTIC, *(choice_is(*case) for case in cases))
    arguments, arm = cases[-1]
    with pytest.raises(CoqFailure, match=r"Script\.v"):
        confirm(UCB_TACTIC, choice_is(arguments, int(arm == 0)))


def test_exp3_gives_the_same_probabilities(confirm):
    keys, cases = jax.random.split(KEY, 40_000), []
    for agent, state, arguments in plays(Exp3, 21, 6):
        chances = np.asarray(jax.nn.softmax(agent._log_weights(state)))
        drawn = jax.vmap(agent.select, (None, 0, None, None))(state, keys, 1, None)[:, 0]
        shares = np.bincount(drawn, minlength=len(chances)) / len(keys)
        assert np.abs(shares - chances).max() < 0.015  # six standard errors
        cases += [(arguments, arm, chance) for arm, chance in enumerate(chances)]
    assert np.ptp([chance for arguments, _, chance in cases if arguments[0] == "3"]) > 0.1
    confirm(EXP3_TACTIC, *(chance_is(*case) for case in cases))
    arguments, arm, chance = cases[-1]
    with pytest.raises(CoqFailure, match="Numerical evaluation"):
        confirm(EXP3_TACTIC, chance_is(arguments, arm, chance + 1e-4))
