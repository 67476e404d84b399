(* The agent ole-proved, and its regret bounds. The tests hold it to the JAX agent of that name.

   langevin_step, particles   each particle's logit for each arm, after a history
   ole_index, ole             the index of eq. 4.1, and the learner that follows it
   are_balanced_signs         the agent's noise
   has_gaussian_tails         other noise: independent standard Gaussians, for one
   exploration, …             the parts of the bounds

   The starting particles and the noise are arguments. What is proved for all their values holds
   when they are drawn at random. *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Laws Definitions.Bandits.
From OLE Require Import Definitions.Agents Definitions.Ensembles.
Import ListNotations.
Open Scope R_scope.

(* theta a i is the logit of arm a against the baseline, in particle i. *)
Definition ensemble := nat -> nat -> R.

(* The BTL loss of arm a's comparisons if its logit is x, and the derivative in x. *)
Definition btl_loss (h : history) (a : nat) (x : R) :=
  - INR (wins a h) * ln (sigmoid x) - (INR (pulls a h) - INR (wins a h)) * ln (1 - sigmoid x).
Definition loss_gradient (h : history) (a : nat) (x : R) :=
  INR (pulls a h) * sigmoid x - INR (wins a h).

(* project clips to [−1, 1]. *)
Definition langevin_step (h : history) (a : nat) (x xi : R) :=
  let eta := 4 / INR (max 1 (pulls a h)) in
  project (project x - eta * loss_gradient h a (project x)) + sqrt (2 * eta) * xi.

(* noise h is the noise of the step that ends the history h. *)
Fixpoint particles (start : ensemble) (noise : history -> ensemble) (h : history) : ensemble :=
  match h with
  | [] => start
  | _ :: earlier => fun a i => langevin_step h a (particles start noise earlier a i) (noise h a i)
  end.

Definition deviation (N : nat) (x : nat -> R) :=
  sqrt (sum N (fun i => (x i - centre N x) ^ 2) / (INR N - 1)).

(* The baseline's logit is 0 in every particle. *)
Definition ole_index (baseline N : nat) (kappa : R) (theta : ensemble) (a : nat) :=
  if a =? baseline then 0 else centre N (theta a) + kappa * deviation N (theta a).

(* Each rival of the baseline once, and then the largest index. *)
Definition rivals_first (K baseline : nat) (index : history -> nat -> R) (h : history) : nat :=
  match find (fun a => andb (negb (a =? baseline)) (pulls a h =? 0)) (seq 0 K) with
  | Some unplayed => unplayed
  | None => argmax K (index h)
  end.

Definition ole (K baseline N : nat) (kappa : R) start noise : learner :=
  always (rivals_first K baseline (fun h => ole_index baseline N kappa (particles start noise h))).

(* κ / κ₀ *)
Definition union_optimism (K T : nat) (delta : R) := sqrt (ln (2 * INR K * INR T / delta)).

Definition are_balanced_signs (N : nat) (xi : nat -> R) :=
  (forall i, (i < N)%nat -> xi i = 1 \/ xi i = -1) /\ sum N xi = 0.

Definition mean_at_most {Omega} (Pr : law Omega) (f : Omega -> R) (bound : R) :=
  has_mean Pr f /\ mean Pr f <= bound.

(* Some random variable above f has a mean of `bound` or less. So has f, if it is measurable. *)
Definition expectation_at_most {Omega} (Pr : law Omega) (f : Omega -> R) (bound : R) :=
  exists g, mean_at_most Pr g bound /\ forall w, f w <= g w.

(* N independent standard Gaussians meet both with equality. *)
Definition has_gaussian_tails {Omega} (Pr : law Omega) (N : nat) (xi : Omega -> nat -> R) :=
  (forall l, mean_at_most Pr (fun w => exp (l * sum N (xi w))) (exp (INR N * l ^ 2 / 2))) /\
  (forall l, l < 1 / 2 -> mean_at_most Pr
    (fun w => exp (l * sum N (fun i => xi w i ^ 2))) (exp (- INR N * ln (1 - 2 * l) / 2))).

(* G, where an arm with the gap Δ has G / Δ² pulls beyond a few free ones. *)
Definition exploration (B luck : R) := 8 * (B + 51 / 40 * luck) ^ 2.

Definition bound_with_gaps (K : nat) (r : nat -> R) (baseline : nat) (free G : R) :=
  free * sum K (gap K r)
  + sum_where K (fun a => andb (is_worse K r a) (negb (a =? baseline))) (fun a => G / gap K r a).

Definition bound_without_gaps (K T : nat) (free G : R) :=
  free * INR K + sqrt (G * (INR K - 1) * INR T).

Definition chance_of_regret_above K r baseline (pi : learner) (T : nat) (x : R) :=
  expect K (win_rate r baseline) pi T (fun h => exceeds (regret K r h) x).
