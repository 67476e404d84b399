(* Classes of rewards, the eluder dimension, and Assumptions 2.1 to 2.3.

   reward_class, in_ball     rewards for each parameter θ in a Euclidean ball; there is one context
   is_independent            Definition D.2: each action tells apart two rewards that agree so far
   eluder_at_most            no independent sequence is longer
   meets_assumptions         Assumptions 2.1 to 2.3
   two_arm_class             the rewards ½ ± θ/2 for θ in [−1, 1]

   Russo and Van Roy ask more of a sequence: that the earlier differences be small in their
   Euclidean norm, at some scale from ε on. So a bound at every scale here bounds their dimension. *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Gaussians.
Import ListNotations.
Open Scope R_scope.

Record reward_class := { dimension : nat; radius : R; actions : nat; rewards : point -> nat -> R }.

Definition in_ball (M : reward_class) (theta : point) :=
  distance2 (dimension M) theta (fun _ => 0) <= radius M ^ 2.

(* The latest action comes first. *)
Fixpoint is_independent (M : reward_class) (epsilon : R) (sequence : list nat) : Prop :=
  match sequence with
  | [] => True
  | a :: earlier => is_independent M epsilon earlier /\ (a < actions M)%nat /\
      exists theta theta', in_ball M theta /\ in_ball M theta' /\
        (forall b, In b earlier -> Rabs (rewards M theta b - rewards M theta' b) <= epsilon) /\
        Rabs (rewards M theta a - rewards M theta' a) > epsilon
  end.

Definition eluder_at_most (M : reward_class) (epsilon : R) (d : nat) :=
  forall sequence, is_independent M epsilon sequence -> (length sequence <= d)%nat.

(* Assumption 2.1. That the true reward is in the class is part of `achievable`. *)
Definition is_bounded_class (M : reward_class) :=
  0 < radius M /\ forall theta a, in_ball M theta -> (a < actions M)%nat -> 0 <= rewards M theta a <= 1.

(* Assumption 2.2. *)
Definition is_lipschitz_class (M : reward_class) :=
  exists L, forall theta theta' a, in_ball M theta -> in_ball M theta' -> (a < actions M)%nat ->
    Rabs (rewards M theta a - rewards M theta' a) <= L * sqrt (distance2 (dimension M) theta theta').

(* The last part is Assumption 2.3. *)
Definition meets_assumptions (M : reward_class) :=
  is_bounded_class M /\ is_lipschitz_class M /\
  forall epsilon, 0 < epsilon -> exists d, eluder_at_most M epsilon d.

Definition two_arms (theta : R) (a : nat) :=
  if a =? 0 then 1 / 2 + theta / 2 else 1 / 2 - theta / 2.

Definition two_arm_class :=
  {| dimension := 1; radius := 1; actions := 2; rewards theta := two_arms (theta 0%nat) |}.
