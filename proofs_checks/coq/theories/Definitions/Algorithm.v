(* Algorithm 1 as printed, for one parameter in [−1, 1], the uniform prior and β = 1.

   printed_step        one projected Langevin step on a mini-batch
   is_algorithm_1      the particles of a run, whatever pairs it picks and whatever their outcomes
   ideal_prediction    the mean reward under the Gibbs posterior
   happens_when_frozen    an event has probability 1/10 or more in every run with tiny steps

   The printed gradient also has ∇ln μ, which no finite ensemble has: see eq. 3.4. *)
From Coq Require Import Reals List.
From Coquelicot Require Import Coquelicot.
From OLE Require Import Definitions.Functions Definitions.Laws Definitions.PrintedBounds.
From OLE Require Export Definitions.Gaussians Definitions.Ensembles.
Import ListNotations.
Open Scope R_scope.

(* Two actions, and whether the first won. *)
Definition comparison := (nat * nat * bool)%type.

Definition summed_loss (r : R -> nat -> R) (data : list comparison) (theta : R) :=
  sum_over data (fun '(a, b, won) => surprise (r theta a - r theta b) won).

(* One line of the algorithm pulls towards the prior, and the next towards the last posterior. That
   is the prior times exp(−weight · summed loss) of the `earlier` comparisons. The weight is 1 for
   Bayes's posterior, 1/m for the paper's mean loss of m comparisons, and 0 for the prior. *)
Definition printed_step r (batch earlier : list comparison) (weight eta x xi : R) :=
  let objective theta :=
    summed_loss r batch theta / INR (length batch) + weight * summed_loss r earlier theta in
  project (x - eta * Derive objective x + sqrt (2 * eta) * xi).

(* The first N coordinates are independent, and uniform on [−1, 1]. *)
Definition are_uniform_draws {Omega} (Pr : law Omega) (N : nat) (x : Omega -> nat -> R) :=
  (forall w i, -1 <= x w i <= 1) /\
  forall low size, 0 <= size -> (forall i, -1 <= low i <= 1 - size) ->
    probability_at_least Pr (fun w => forall i, (i < N)%nat -> low i <= x w i <= low i + size)
      ((size / 2) ^ N).

(* There are N particles and T rounds, and eta t is the step of round t + 1. The batches may depend
   on anything, and so may the joint law of the noise. *)
Definition is_algorithm_1 {Omega} (Pr : law Omega) r (N T : nat) (eta : nat -> R) (theta : Omega ->
  path) :=
  are_uniform_draws Pr N (fun w => theta w O) /\
  exists (batch earlier : Omega -> nat -> list comparison) (weight : nat -> R) (xi : Omega -> path),
    (forall t i, are_standard_gaussians Pr 1 (fun w _ => xi w t i)) /\
    forall w t, batch w t <> [] /\ ((length (earlier w t) <= T)%nat /\ 0 <= weight t <= 1) /\
      forall i, theta w (S t) i =
        printed_step r (batch w t) (earlier w t) (weight t) (eta t) (theta w t i) (xi w t i).

(* Some random variable below f has a mean of `bound` or more. *)
Definition expectation_at_least {Omega} (Pr : law Omega) (f : Omega -> R) (bound : R) :=
  exists g, has_mean Pr g /\ bound <= mean Pr g /\ forall w, g w <= f w.

(* It is used only for one comparison or a constant loss, where the mean loss gives the same. *)
Definition ideal_prediction (r : R -> nat -> R) (data : list comparison) (a : nat) :=
  RInt (fun theta => r theta a * exp (- summed_loss r data theta)) (-1) 1
  / RInt (fun theta => exp (- summed_loss r data theta)) (-1) 1.

(* Two particles, batches of one, and a step of 1/(1000 T)². *)
Definition frozen_schedule (T : nat) :=
  {| step_size _ := 1 / (1000 * INR T) ^ 2; ensemble_size _ := 2%nat; batch_size _ := 1%nat |}.

Definition happens_when_frozen (r : R -> nat -> R) (T : nat) (event : path -> Prop) :=
  forall Omega (Pr : law Omega) theta,
    is_algorithm_1 Pr r 2 T (fun _ => step_size (frozen_schedule T) 1) theta ->
    probability_at_least Pr (fun w => event (theta w)) (1 / 10).

Definition half_difference (particles : nat -> R) := (particles 0%nat - particles 1%nat) / 2.

(* Flat for |θ| ≥ ½. *)
Definition flat_arms (theta : R) := two_arms (project (2 * theta) / 2).

(* Comparisons say nothing of θ here either, but the rewards are larger near the walls. *)
Definition bowl_arms (theta : R) := shifted_arms (theta ^ 2).

(* One long step, and then tiny ones. *)
Definition stalling_steps (T t : nat) := if t =? 0 then 200 else 1 / (1000 * INR T) ^ 2.
