(* The particles of Algorithm 1, for one parameter in [−1, 1], and what OLE makes of them.

   is_langevin_run        each particle takes one projected Langevin step a round
   probability_at_least   of an event, with no need to show that it is measurable
   centre                 the mean particle
   prediction, spread     the ensemble's mean and variance of one arm's reward
   ole_choice             the arm with the largest index of eq. 4.1
   shifted_arms           rewards whose difference says nothing of θ *)
From Coq Require Import Reals.
From OLE Require Import Definitions.Functions Definitions.Laws Definitions.PrintedBounds.
Open Scope R_scope.

(* theta t i is particle i after t steps. *)
Definition path := nat -> nat -> R.

Definition project (x : R) := Rmax (-1) (Rmin 1 x).

(* The drift may depend on anything, the data included. Each noise is at most a variable of mean 1
   or less, as a standard Gaussian is. *)
Definition is_langevin_run {Omega} (Pr : law Omega) (eta beta G : R) (theta : Omega -> path) :=
  exists drift noise size : Omega -> path, forall t i,
    has_mean Pr (fun w => size w t i) /\ mean Pr (fun w => size w t i) <= 1 /\
    forall w, -1 <= theta w t i <= 1 /\ Rabs (drift w t i) <= G /\ Rabs (noise w t i)
      <= size w t i /\
      theta w (S t) i =
        project (theta w t i - eta * drift w t i + sqrt (2 * eta * beta) * noise w t i).

(* Some random variable below the event's indicator has mean p or more. *)
Definition probability_at_least {Omega} (Pr : law Omega) (event : Omega -> Prop) (p : R) :=
  exists f, has_mean Pr f /\ p <= mean Pr f /\ forall w, f w <= 1 /\ (0 < f w -> event w).

Definition centre (N : nat) (x : nat -> R) := sum N x / INR N.

(* r theta a is the reward of arm a under the parameter theta. *)
Definition prediction N (r : R -> nat -> R) (particles : nat -> R) (a : nat) :=
  centre N (fun i => r (particles i) a).
Definition spread N (r : R -> nat -> R) (particles : nat -> R) (a : nat) :=
  sum N (fun i => (r (particles i) a - prediction N r particles a) ^ 2) / (INR N - 1).
Definition ole_choice K N r (kappa : R) particles :=
  argmax K (fun a => prediction N r particles a + kappa * sqrt (spread N r particles a)).

Definition shifted_arms (theta : R) (a : nat) := (if a =? 0 then 3 / 4 else 1 / 4) + theta / 4.
