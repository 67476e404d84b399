"""Coq confirms the JAX agents of the theorems with contexts, and the values of their bounds."""

import re
from fractions import Fraction

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from ole import registry
from ole.core.penalty import shortfall, under_penalty
from proofs_checks.coq.sources import shipped_sources
from proofs_checks.coq.toolchain import CoqFailure
from theory import context_bounds as bounds

pytestmark = pytest.mark.xdist_group("coq-scripts")

ARMS, HORIZON = 3, 20
TACTICS = """
From Coq Require Import FunctionalExtensionality.
From OLE Require Import Definitions.Gaussians Definitions.Ensembles Definitions.Contexts.
From OLE Require Import Definitions.LinearOle Definitions.FiniteClasses.
Lemma project_is : project = fun x => (Rabs (x + 1) - Rabs (x - 1)) / 2.
Proof.
  extensionality x; unfold project, Rmax, Rmin; repeat destruct Rle_dec; split_Rabs; lra.
Qed.
Definition S0 := {| contexts := 20; arms := 3; nature _ _ := 0 |}.
Definition third (c a : nat) := 1 / 3.
Ltac reduce := cbv -[IZR Rplus Rminus Rmult Rdiv Ropp Rinv Rabs Rle Rlt pow sqrt exp ln project];
  rewrite ?project_is; cbv beta.
Ltac near := reduce; interval.
Ltac plays arm :=
  unfold first_best; rewrite (argmax_is _ _ arm); [reflexivity | cbn; lia |
   intros [|[|[|b]]] Hb; [..| exfalso; cbn in Hb; lia]; cbn [Nat.ltb Nat.leb];
   lazymatch goal with |- ?x <= ?x => apply Rle_refl | |- _ <= _ => apply Rminus_le; near
                     | _ => apply Rminus_lt; near end].
"""
# The agent of the example a_proved_agent, with the ridge and the pull of `linear`.
LINEAR = """
Definition P := {| linear_setting := S0; dim := d; features c a i := rows c a i - opponent c i |}.
Definition A := {| ridge := 16; drift_steps := 2; swarm := d * 2;
  root h := triangular_root d (design P 16 h); kick _ := axis_noise d |}.
Definition kappa := linear_optimism (swarm A) (linear_radius d 20 (1 / 20) 2).
Lemma named {X} (x : X) : exists y, y = x. Proof. now exists x. Qed.
Lemma two_steps h f n u v : f = linear_particles P A h -> v = descend P A h u ->
  u = match h with [] => fun _ => 0 | _ :: earlier => linear_particles P A earlier n end ->
  f n = fun i => descend P A h v i + sqrt 8 * combine_columns d (root A h) (kick A h n) i.
Proof. intros -> -> ->; now destruct h. Qed.
(* Encloses coordinate i of the point that the equation E names. *)
Ltac enclose E i := let H := fresh in let F := fresh in let y := fresh in
  lazymatch type of E with ?v = _ =>
    evar (y : R); assert (F : v i = y) by (rewrite E; reduce; unfold y; reflexivity); subst y end;
  lazymatch type of F with _ = ?y => interval_intro y as H end; rewrite <- F in H; clear F.
"""


def listed(array):
    if np.ndim(array):
        return f"[{'; '.join(map(listed, array))}]"
    return f"({Fraction(float(array))})"


def table(name, array):
    """A function of three numbers."""
    return f"Definition {name} i j k := nth k (nth j (nth i {listed(array)} []) []) 0."


def holds(statement, tactic):
    return f"assert (fact : {statement}) by ({tactic}); clear fact."


def near(term, value, first="idtac"):
    return holds(f"Rabs ({term} - {listed(value)}) <= 1 / 100000", f"{first}; near")


def play(name, settings, world, penalty, rounds):
    """For each round: the agent, its state, its key, the context, its pair, and the history.

    In Coq, round t has a context of its own, numbered t − 1, which also fixes the opponent.
    """
    environment = under_penalty(registry.make_environment("linear", arms=ARMS, **world), penalty)
    agent = registry.make_agent(name, environment.problem(HORIZON), settings)
    random, history = np.random.default_rng(0), "(@nil (nat * bool))"
    lift = (lambda x: x[None]) if agent.handles_runs else (lambda x: x)
    select, update = jax.jit(agent.select), jax.jit(agent.update)
    state = agent.init(lift(jax.random.key(0)))
    for t in range(1, rounds + 1):
        key = jax.random.key(t)
        context = environment.reset(jax.random.fold_in(key, 0))
        given = (state, lift(key), t, lift(context))
        pair = np.ravel(select(*given))
        yield agent, given, pair, history
        # Outcomes are arbitrary, and every other arm is forced.
        arm, won = pair[0] if t % 2 else (pair[1] + 1) % ARMS, random.random() < 0.5
        state = update(*given, lift(jnp.array([arm, pair[1]])), lift(jnp.float32(won)))
        history = f"(({(t - 1) * ARMS + arm}%nat, {str(won).lower()}) :: {history})"


def linear_script(world, penalty, rounds, **settings):
    played, d = list(play("ole-proved", settings, world, penalty, rounds)), world["dimension"]
    opponents = [given[3][0, pair[1]] for _, given, pair, _ in played]
    lines = [
        f"Module Run{d}. Definition d := {d}%nat.",
        table("rows", [given[3][0] for _, given, _, _ in played]),
        f"Definition opponent c i := nth i (nth c {listed(opponents)} []) 0.",
        LINEAR,
        "Goal True.",
    ]
    for c, (agent, given, pair, h) in enumerate(played):
        lines.append(f"destruct (named (linear_particles P A {h})) as [f{c} E{c}].")
        for n, theta in enumerate(np.asarray(given[0].particles)[..., 0].T):
            u = f"(f{c - 1} {n}%nat)" if c else "(fun _ => 0)"
            is_last = f"(f_equal (fun f => f {n}%nat) E{c - 1})" if c else "eq_refl"
            lines.append(f"destruct (named (descend P A {h} {u})) as [v{c}_{n} Ev].")
            lines.append(f"pose proof (two_steps {h} _ {n} _ _ E{c} Ev {is_last}) as Ef.")
            lines += [f"enclose {E} {i}%nat." for E in ("Ev", "Ef") for i in range(d)]
            lines += [near(f"f{c} {n}%nat {i}%nat", theta[i]) for i in range(d)]
            lines.append("clear Ev Ef.")
        opened = f"unfold linear_greedy, linear_soft, linear_index; rewrite <- E{c}"
        if penalty is None:
            chosen = f"linear_greedy P A kappa {h} {c}%nat {pair[0]}%nat = 1"
            lines.append(holds(chosen, f"{opened}; plays {pair[0]}%nat"))
        else:
            soft, arm = f"linear_soft P A kappa (/ {listed(penalty)}) third {h} {c}%nat", pair[0]
            lines.append(near(f"{soft} {arm}%nat", agent.policy(*given)[0, arm], opened))
    return "\n".join([*lines, f"exact I. Qed. End Run{d}."])


COUNTED = {"dimension": 2, "contexts": 2, "baseline": 1}
BUFFERED = {"dimension": 1, "instance": 1}  # with a free pair


def test_ole_proved_has_the_same_particles_choices_and_policies(confirm):
    confirm(TACTICS, linear_script(COUNTED, None, 3), linear_script(BUFFERED, 0.5, 4))


@pytest.mark.parametrize("settings", [{"drift_steps": 1}, {"optimism": 0.0}])
def test_coq_refuses_another_linear_agent(confirm, settings):
    with pytest.raises(CoqFailure, match="Numerical evaluation"):
        confirm(TACTICS, linear_script(BUFFERED, 0.5, 2, **settings))


def finite_script(name, penalty, baseline, temper=None):
    """Three functions and two particles, whose draw is numbered by its digits in base 3."""
    functions = np.random.default_rng(1).integers(0, 17, (3, 2, ARMS)) / 16
    settings = {"functions": functions, "particles": 2, "optimism": 1.5}
    world = {"dimension": 2, "contexts": 2, "baseline": baseline}
    played = list(play("ole-finite", settings, world, penalty, 4))
    contexts = np.asarray(played[0][0].problem.contexts).tolist()
    rewards = [functions[:, contexts.index(given[3].tolist())] for _, given, _, _ in played]
    logits = [r - r[:, pair[1], None] for r, (_, _, pair, _) in zip(rewards, played, strict=True)]
    lines = [
        f"Module {name}.",
        table("F", np.swapaxes(logits, 0, 1)),
        f"Definition mu := posterior S0 3 F ({temper or ('1 / 2' if penalty else 1)}).",
        "Definition D := independent_draws 3 2 mu. Goal True.",
    ]
    for c, (agent, given, pair, h) in enumerate(played):
        lines += [near(f"mu {h} {j}%nat", p) for j, p in enumerate(agent.posterior(given[0]))]
        w = int(np.dot(agent.draw(*given[:2]), [1, 3]))
        if penalty is None:
            chosen = f"greedy_play S0 F D 2 (3 / 2) {w} {c} {pair[0]} = 1"
            lines.append(holds(chosen, f"unfold greedy_play; plays {pair[0]}%nat"))
            continue
        policy, eta = agent.policy(*given), f"(/ {listed(penalty)})"
        soft = f"soft_play S0 F D 2 (3 / 2) {eta} third {w} {c}"
        lines += [near(f"{soft} {a}%nat", p) for a, p in enumerate(policy)]
        lost = shortfall(policy, jnp.float32(logits[c][0].max() - logits[c][0]), penalty)
        given_policy = f"(fun a => nth a {listed(policy)} 0)"
        lines.append(near(f"shortfall 3 {eta} (third O) (F O {c}%nat) {given_policy}", lost))
    return "\n".join([*lines, f"exact I. Qed. End {name}."])


def test_ole_finite_has_the_same_posterior_choices_policies_and_regret(confirm):
    confirm(TACTICS, finite_script("Plain", None, None), finite_script("Soft", 0.5, 1))


def test_coq_refuses_a_posterior_that_is_tempered_otherwise(confirm):
    with pytest.raises(CoqFailure, match="Numerical evaluation"):
        confirm(TACTICS, finite_script("Soft", 0.5, 1, temper="49 / 100"))


def stated(theorem, pattern):
    """The bound in the theorem's own statement, under the names that the statement lets be."""
    sources = shipped_sources()
    text = sources["Theorems/LinearRegret.v"] + sources["Theorems/FiniteClasses.v"]
    text = text.partition(f"Theorem {theorem} ")[2].partition(".\nProof.")[0]
    names = "".join(re.findall(r"let (?:E|B|Q|k|beta|a) := .*? in\s", text))
    return (names + re.search(pattern, text, re.DOTALL)[1]).replace("(dim P)", "d")


def test_the_bounds_have_the_same_values(confirm):
    given = "let d := 3%nat in let T := 40%nat in let M := 7%nat in let N := 5%nat in "
    given += "let pull := 3 / 2 in let Delta := 1 / 4 in let eta := 2 in let kappa := 5 / 2 in "
    given += "let error (t : nat) := 0 in "
    likely, last, linear = r"delta\s+(\(B .*\))$", r"\n  <= (.*)$", (3, 40, 1.5)
    root, gap = (stated(f"linear_regret_{n}", likely) for n in ("without_gaps", "with_a_gap"))
    penalised = stated("linear_regret_with_penalty", last)
    floor = stated("penalised_regret_needs_logarithm", r"/\\\s+(.*?)\s+<=")
    cases = [
        (8, root, bounds.linear_gap_free_bound(*linear, delta=0.125)),
        (8, gap, bounds.linear_gap_bound(*linear, 0.25, delta=0.125)),
        (8, penalised, bounds.linear_penalised_bound(*linear, 0.5, delta=0.125)),
        (40, f"{root} + 2 * delta * INR T", bounds.linear_gap_free_bound(*linear)),
        (40, f"{gap} + 2 * delta * INR T", bounds.linear_gap_bound(*linear, 0.25)),
        (40, penalised, bounds.linear_penalised_bound(*linear, 0.5)),
        (
            40,
            stated("penalised_regret_is_logarithmic", last),
            bounds.finite_penalised_bound(7, 0.5, 2.5),
        ),
        (
            40,
            stated("bayesian_regret_by_eluder", last),
            bounds.finite_bayesian_bound(7, 3, 40, 2.5, 5),
        ),
        (40, floor, bounds.penalised_lower_bound(40, 0.5)),
    ]
    goals = [
        f"Goal {given} let delta := 1 / {level} in "
        f"Rabs (({formula}) / {listed(value)} - 1) <= 1 / 10 ^ 9. "
        "cbv zeta; rewrite ?Rmin_right by lra; near. Qed."
        for level, formula, value in cases
    ]
    confirm(TACTICS, *goals)
