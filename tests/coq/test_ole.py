"""Coq confirms the particles and choices of the JAX `ole-proved`, and the values of its bounds."""

import functools
import re
from fractions import Fraction

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from ole import registry
from ole.core.problem import Problem
from proofs_checks.coq.sources import shipped_sources
from proofs_checks.coq.toolchain import CoqFailure
from theory.upper_bounds import ole_gap_free_bound, ole_regret_bound

pytestmark = pytest.mark.xdist_group("coq-scripts")

TACTICS = """
From OLE Require Import Definitions.Ensembles Definitions.Ole.
Definition clip x := (Rabs (x + 1) - Rabs (x - 1)) / 2.
Definition whole n := IZR (Z.of_nat n).
Definition step n pulled won x xi :=
  clip (clip x - 4 / n * (pulled * sigmoid (clip x) - won)) + sqrt (2 * (4 / n)) * xi.
Lemma one_step start noise round e a i (h := round :: e) : particles start noise h a i
  = step (whole (max 1 (pulls a h))) (whole (pulls a h)) (whole (wins a h))
      (particles start noise e a i) (noise h a i).
Proof.
  assert (E : forall x, clip x = project x).
  { intros; unfold clip, project, Rmax, Rmin; repeat destruct Rle_dec; split_Rabs; lra. }
  unfold step, whole; now rewrite !E, <- !INR_IZR_INZ.
Qed.
Opaque particles.
Ltac value x := eval cbv -[IZR Rdiv] in x.
(* Encloses particle i of arm a after the history h, given an enclosure for the round before. *)
Ltac follow start noise h a i :=
  let H := fresh in
  lazymatch h with
  | [] => let x := value (start a i) in
      assert (H : x <= particles start noise h a i <= x) by (split; apply Rle_refl)
  | ?round :: ?e =>
      let n := value (whole (max 1 (pulls a h))) in let pulled := value (whole (pulls a h)) in
      let won := value (whole (wins a h)) in let xi := value (noise h a i) in
      let before := constr:(particles start noise e a i) in
      let x := eval cbv [step clip sigmoid] in (step n pulled won before xi) in
      interval_intro x as H;
      rewrite <- (one_step start noise round e a i : particles start noise h a i = x) in H
  end.
Ltac compare :=
  cbv [Nat.ltb Nat.leb ole_index Nat.eqb deviation centre sum union_optimism INR];
  lazymatch goal with
  | |- ?x <= ?x => apply Rle_refl
  | |- _ <= _ => apply Rminus_le; interval
  | |- _ => apply Rminus_lt; interval
  end.
Ltac plays arm :=
  unfold ole, always, rivals_first; cbn [find seq pulls Nat.eqb Nat.add andb negb];
  lazymatch goal with |- context [argmax] => rewrite (argmax_is _ _ arm); [| clear; lia |
    intros b Hb; do 4 (destruct b as [|b]; [first [exfalso; clear - Hb; lia | compare]|]);
    exfalso; clear - Hb; lia]
  | _ => idtac end; reflexivity.
"""


def listed(array):
    if np.ndim(array):
        return f"[{'; '.join(map(listed, array))}]"
    return str(Fraction(float(array)))


@functools.cache
def compiled(kind, method):
    return jax.jit(getattr(kind, method))


def stated(name, theorem="ole_regret_with_gaps"):
    """What the theorem's own statement lets this name be."""
    text = shipped_sources()["Theorems/OleRegret.v"].partition(f"Theorem {theorem}")[2]
    return re.search(rf"let {name} := (.*) in", text)[1]


def is_tied(theta):
    """Arms pressed against one wall can have the same particles, and intervals decide no tie."""
    return len(np.unique(np.sort(theta), axis=0)) < len(theta)


def script(seed, arms, particles, rounds, settings=()):
    """Rounds that the agent chose or that were forced on it, as a goal with its proof."""
    random, key = np.random.default_rng(seed), jax.random.key(seed)
    baseline, horizon = int(random.integers(arms)), int(random.integers(rounds, 200))
    delta = Fraction(1, 8) if seed % 2 else Fraction(1, horizon)
    given = {"particles": particles, "delta": float(delta) * (seed % 2), **dict(settings)}
    problem = Problem(arms, 0, False, baseline, horizon, None)
    agent = registry.make_agent("ole-proved", problem, given)
    init, select, update = (compiled(type(agent), name) for name in ("init", "select", "update"))
    state, rates = init(agent, key[None]), random.random(arms)
    thetas, choices, histories = [np.asarray(state.particles)[..., 0]], [], [[]]
    for t in range(1, rounds + 1):
        keys = jax.random.fold_in(key, t)[None]
        choices.append(int(select(agent, state, keys, t, None)[0, 0]))
        arm = choices[-1] if random.random() < 0.7 else int(random.integers(arms))
        won = random.random() < rates[arm]
        action = problem.against_baseline(jnp.asarray([arm]))
        state = update(agent, state, keys, t, None, action, jnp.float32([won]))
        thetas.append(np.asarray(state.particles)[..., 0])
        histories.append([f"({arm}%nat, {str(won).lower()})", *histories[-1]])

    # The noise is far larger than the spread before it, so its sign shows in the particles.
    signs = np.sign(thetas - np.mean(thetas, axis=2, keepdims=True))
    rivals = [arm for arm in range(arms) if arm != baseline]
    assert not signs[1:, rivals].sum(axis=2).any()
    run, histories = f"start{seed} noise{seed}", [f"[{'; '.join(h)}]" for h in histories]
    histories[0] = "(@nil (nat * bool))"
    slots = [(arm, i) for arm in rivals for i in range(particles)]
    kappa = "(" + stated("kappa").replace("K T delta", f"{arms} {horizon} ({delta})") + ")"
    lines = [
        f"Definition start{seed} a i := nth i (nth a {listed(thetas[0])} []) 0.",
        f"Definition noise{seed} (h : history) a i :=",
        f"  nth i (nth a (nth (length h) {listed(signs)} []) []) 0.",
        "Goal True.",
    ]
    for h, theta, choice in zip(histories, thetas, [*choices, None], strict=True):
        for a, i in slots:
            near = f"Rabs (particles {run} {h} {a}%nat {i}%nat - {listed(theta[a, i])})"
            lines.append(f"follow {run} {h} {a}%nat {i}%nat.")
            lines.append(f"assert (near : {near} <= 1 / 100000) by interval; clear near.")
        if choice is not None and not is_tied(theta[rivals]):
            chosen = f"ole {arms} {baseline} {particles} {kappa} {run} {h} {choice}%nat = 1"
            lines.append(f"assert (same : {chosen}) by plays {choice}%nat; clear same.")
    return "\n".join([*lines, "exact I. Qed."])


def test_ole_proved_has_the_same_particles_and_choices(confirm):
    scripts = [script(0, 3, 2, 10), script(1, 4, 2, 8), script(2, 3, 4, 6)]
    assert sum(text.count("by plays") for text in scripts) >= 18
    confirm(TACTICS, *scripts)


@pytest.mark.parametrize(
    ("settings", "refusal"),
    [({"step_size": 0.99}, "Numerical evaluation"), ({"optimism": 0.0}, "No applicable tactic")],
)
def test_coq_refuses_another_agent(confirm, settings, refusal):
    with pytest.raises(CoqFailure, match=refusal):
        confirm(TACTICS, script(0, 3, 2, 10, settings))


BOUND_TACTIC = """
Definition r a := nth a [7 / 10; 9 / 10; 5 / 10; 9 / 10; 1 / 10] 0.
Lemma best : maximum 5 r = 9 / 10.
Proof.
  unfold maximum; rewrite (argmax_is _ _ 1); [easy | lia |].
  intros b Hb; do 5 (destruct b as [|b]; [cbn; lra|]); lia.
Qed.
Ltac evaluates :=
  cbv [bound_with_gaps bound_without_gaps sum_where is_worse gap]; rewrite ?best;
  cbv [sum r nth Nat.eqb negb exploration union_optimism]; rewrite !INR_IZR_INZ;
  cbn [Z.of_nat Pos.of_succ_nat Pos.succ];
  repeat (destruct Rlt_dec; try (exfalso; lra)); cbv [andb]; interval.
"""


@pytest.mark.parametrize("delta", [None, 0.125])
def test_the_bounds_have_the_same_values(confirm, delta):
    rewards, horizon = [0.7, 0.9, 0.5, 0.9, 0.1], 100
    level = Fraction(delta or Fraction(1, horizon))
    parts = "1 (G (sqrt (ln (INR K / delta))))" if delta else "(1 + INR T * delta) (G 1)"
    goals = [
        f"Goal let K := 5%nat in let T := {horizon}%nat in let N := 6%nat in "
        f"let delta := {level} in let kappa := {stated('kappa', theorem)} in "
        f"let G := {stated('G', theorem)} in Rabs ({bound} {parts} - {listed(value)}) <= 1 / 10000."
        " evaluates. Qed."
        for theorem, bound, value in (
            (
                "ole_regret_with_gaps",
                "bound_with_gaps K r 2",
                ole_regret_bound(rewards, 2, horizon, delta, 6),
            ),
            (
                "ole_regret_without_gaps",
                "bound_without_gaps K T",
                ole_gap_free_bound(5, horizon, delta, 6),
            ),
        )
    ]
    confirm("From OLE Require Import Definitions.Ole.", BOUND_TACTIC, *goals)
