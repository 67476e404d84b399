"""Coq confirms the JAX agents of the theorems with contexts, and the values of their bounds."""

import re
from dataclasses import replace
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
Lemma named {X} (x : X) : exists y, y = x. Proof. now exists x. Qed.
(* Without the shift, the ends of an enclosure of 0 have a thousand digits, and Coq is slow. *)
Lemma within {x y a b} : x = y -> a <= y + 9 <= b -> a - 9 <= x <= b - 9. Proof. lra. Qed.
Lemma around x c e : Rabs (x - c) <= e -> c - e <= x <= c + e. Proof. split_Rabs; lra. Qed.
Ltac reduce := cbv -[IZR Rplus Rminus Rmult Rdiv Ropp Rinv Rabs Rle Rlt pow sqrt exp ln project];
  rewrite ?project_is; cbv beta.
Ltac near := reduce; interval.
(* Encloses the value at i of the function that the equation E names. *)
Ltac enclose E i := let H := fresh in let F := fresh in
  pose proof (f_equal (fun v => v i) E) as F;
  cbv -[IZR Rplus Rminus Rmult Rdiv Ropp Rinv Rabs pow sqrt exp ln project] in F;
  rewrite ?project_is in F; cbv beta in F;
  lazymatch type of F with _ = ?y => interval_intro (y + 9) as H end;
  apply (within F) in H; clear F.
(* The goal speaks of a score, whose three values are enclosed first. *)
Ltac scored score := let E := fresh in let s := fresh in destruct (named score) as [s E];
  rewrite <- E; enclose E 0%nat; enclose E 1%nat; enclose E 2%nat; clear E.
Ltac plays arm :=
  lazymatch goal with |- first_best _ ?score _ = 1 => scored score end;
  unfold first_best; rewrite (argmax_is _ _ arm); [reflexivity | cbn; lia |
   intros [|[|[|b]]] Hb; [..| exfalso; cbn in Hb; lia]; cbn [Nat.ltb Nat.leb];
   lazymatch goal with |- ?x <= ?x => apply Rle_refl | |- _ <= _ => apply Rminus_le; interval
                     | _ => apply Rminus_lt; interval end].
Ltac soft := lazymatch goal with |- context [softmax _ _ _ ?score] => scored score end;
  repeat split; near.
"""
# The agent of the example a_proved_agent, with the ridge and the pull of `linear`.
LINEAR = """
Definition P := {| linear_setting := S0; dim := d; features := rows |}.
Definition A := {| ridge := 16; drift_steps := 2; swarm := d * 2;
  root h := triangular_root d (design P 16 h); kick _ := axis_noise d |}.
Definition kappa := linear_optimism (swarm A) (linear_radius d 20 (1 / 20) 2).
(* Each call of interval reads every enclosure in sight. *)
Ltac forget v := repeat match goal with H : ?a <= ?x <= ?b |- _ =>
  lazymatch x with context [v] => clear H end end.
Definition before h n :=
  match h with [] => fun _ => 0 | _ :: earlier => linear_particles P A earlier n end.
Definition step (s : nat -> point) (u g : point) i := u i - 4 * precondition d s g i.
Lemma two_steps h n u s g v k w : u = before h n -> s = root A h ->
  g = linear_gradient P 16 h u -> v = step s u g -> k = linear_gradient P 16 h v ->
  w = (fun i => step s v k i + sqrt 8 * combine_columns d s (kick A h n) i) ->
  w = linear_particles P A h n.
Proof. intros -> -> -> -> -> ->; now destruct h. Qed.
"""


def listed(array):
    if np.ndim(array):
        return f"[{'; '.join(map(listed, array))}]"
    return f"({Fraction(float(array))})"


def table(name, array):
    """A function of three numbers."""
    return f"Definition {name} i j k := nth k (nth j (nth i {listed(array)} []) []) 0."


def near(terms, values, tolerance=10**5):
    """A conjunction: each term is within 1/tolerance of its value."""
    pairs = zip(terms, values, strict=True)
    return " /\\ ".join(f"Rabs ({term} - {listed(x)}) <= 1 / {tolerance}" for term, x in pairs)


def play(name, settings, world, penalty, rounds):
    """For each round: the agent, its state, its key, the context, its pair, and the history.

    In Coq, round t has a context of its own, numbered t − 1, which also fixes the opponent.
    """
    environment = registry.make_environment("linear", arms=ARMS, **world)
    if environment.contexts is not None:  # Short fractions are quicker.
        environment = replace(environment, contexts=np.trunc(8 * environment.contexts) / 8)
    environment = under_penalty(environment, penalty)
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


def particle_lemma(played, d, n):
    """Particle n in every round. Each step is enclosed from the enclosure of the last."""
    terms = [f"linear_particles P A {h} {n} {i}%nat" for *_, h in played for i in range(d)]
    values = [x for _, given, *_ in played for x in given[0].particles[:, n, 0]]
    lines, u, is_last = (
        [f"Lemma L{n} : {near(terms, values, 10**6)} /\\ True."],
        "(fun _ : nat => 0)",
        "eq_refl",
    )
    for c, (*_, h) in enumerate(played):
        lines.append(f"destruct (named (root A {h})) as [s{c} Es].")
        for j in range(d):
            lines.append(f"pose proof (f_equal (fun s => s {j}%nat) Es) as Ej.")
            lines += [*(f"enclose Ej {i}%nat." for i in range(d)), "clear Ej."]
        noise = f"sqrt 8 * combine_columns d s{c} (kick A {h} {n}) i"
        points = {
            "g": f"linear_gradient P 16 {h} {u}",
            "v": f"step s{c} {u} g{c}",
            "k": f"linear_gradient P 16 {h} v{c}",
            "w": f"fun i => step s{c} v{c} k{c} i + {noise}",
        }
        spent = {"v": [u, f"g{c}"], "w": [f"s{c}", f"v{c}", f"k{c}"]}
        for name, point in points.items():
            lines.append(f"destruct (named ({point})) as [{name}{c} E{name}].")
            lines += [f"enclose E{name} {i}%nat." for i in range(d)]
            lines += [f"forget {point}." for point in spent.get(name, [])]
        lines.append(
            f"pose proof (two_steps {h} {n} _ _ _ _ _ _ {is_last} Es Eg Ev Ek Ew) as E{c}."
        )
        lines.append(f"rewrite <- E{c}; clear Es Eg Ev Ek Ew.")
        lines += ["split; [interval|]."] * d
        u, is_last = f"w{c}", f"E{c}"
    return "\n".join([*lines, "exact I. Qed."])


def linear_script(world, penalty, rounds, **settings):
    played, d = list(play("ole-proved", settings, world, penalty, rounds)), world["dimension"]
    lines = [
        f"Module Run{d}. Definition d := {d}%nat.",
        table("rows", [given[3][0] - given[3][0, pair[1]] for _, given, pair, _ in played]),
        LINEAR,
        *(particle_lemma(played, d, n) for n in range(2 * d)),
    ]
    for c, (agent, given, pair, h) in enumerate(played):
        if penalty is None:
            goal = f"linear_greedy P A kappa {h} {c}%nat {pair[0]}%nat = 1"
        else:
            soft = f"linear_soft P A kappa (/ {listed(penalty)}) third {h} {c}%nat"
            goal = near([f"{soft} {a}%nat" for a in range(ARMS)], agent.policy(*given)[0], 10**4)
        own = " & ".join("?" if k // d == c else "_" for k in range(rounds * d))
        lines += [
            f"Goal {goal}. unfold linear_greedy, linear_soft, linear_index.",
            *(f"destruct L{n} as ({own} & _)." for n in range(2 * d)),
            f"generalize dependent (linear_particles P A {h}); intros f; intros.",
            "repeat match goal with H : Rabs _ <= _ |- _ => apply around in H end.",
            "destruct (named (fun _ : nat => kappa)) as [k Ek]; enclose Ek 0%nat.",
            "replace kappa with (k 0%nat) by now rewrite Ek.",
            f"{'soft' if penalty else f'plays {pair[0]}%nat'}. Qed.",
        ]
    return "\n".join([*lines, f"End Run{d}."])


COUNTED = {"dimension": 2, "contexts": 2, "baseline": 1}
BUFFERED = {"dimension": 1, "instance": 1}  # with a free pair


def test_ole_proved_has_the_same_particles_choices_and_policies(confirm):
    confirm(TACTICS, linear_script(COUNTED, None, 3), linear_script(BUFFERED, 0.5, 3))


@pytest.mark.parametrize("settings", [{"drift_steps": 1}, {"optimism": 0.0}])
def test_coq_refuses_another_linear_agent(confirm, settings):
    with pytest.raises(CoqFailure, match="Numerical evaluation"):
        confirm(TACTICS, linear_script(BUFFERED, 0.5, 2, **settings))


def finite_script(name, penalty, baseline, temper=None):
    """Three functions and two particles, whose draw is numbered by its digits in base 3."""
    functions = np.random.default_rng(1).integers(0, 17, (3, 2, ARMS)) / 16
    settings = {"functions": functions, "particles": 2, "optimism": 1.5}
    world = {"dimension": 2, "contexts": 2, "baseline": baseline}
    played = list(play("ole-finite", settings, world, penalty, 3))
    contexts = np.asarray(played[0][0].problem.contexts).tolist()
    rewards = [functions[:, contexts.index(given[3].tolist())] for _, given, _, _ in played]
    logits = [r - r[:, pair[1], None] for r, (_, _, pair, _) in zip(rewards, played, strict=True)]
    lines = [
        f"Module {name}.",
        table("F", np.swapaxes(logits, 0, 1)),
        f"Definition mu := posterior S0 3 F ({temper or ('1 / 2' if penalty else 1)}).",
        "Definition D := independent_draws 3 2 mu.",
    ]
    for c, (agent, given, pair, h) in enumerate(played):
        weights = near([f"mu {h} {j}%nat" for j in range(3)], agent.posterior(given[0]))
        lines.append(f"Goal {weights}. repeat split; near. Qed.")
        draw = f"{int(np.dot(agent.draw(*given[:2]), [1, 3]))} {c}"
        if penalty is None:
            chosen = f"greedy_play S0 F D 2 (3 / 2) {draw} {pair[0]} = 1"
            lines.append(f"Goal {chosen}. unfold greedy_play; plays {pair[0]}%nat. Qed.")
            continue
        policy, eta = agent.policy(*given), f"(/ {listed(penalty)})"
        soft = [f"soft_play S0 F D 2 (3 / 2) {eta} third {draw} {a}" for a in range(ARMS)]
        lines.append(f"Goal {near(soft, policy)}. unfold soft_play; soft. Qed.")
    if penalty is not None:
        lost = shortfall(policy, jnp.float32(logits[c][0].max() - logits[c][0]), penalty)
        term = f"shortfall 3 {eta} (third O) (F O {c}%nat) (fun a => nth a {listed(policy)} 0)"
        lines.append(f"Goal {near([term], [lost])}. near. Qed.")
    return "\n".join([*lines, f"End {name}."])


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
