(* Classes of rewards, the eluder dimension, and Assumptions 2.1 to 2.3.

   is_independent            Definition D.2
   eludes, eluder_dimension_at_most    the same in the sense of Russo and Van Roy (2013)
   has_cover                 a class is within ε of M functions, in the sup norm
   reward_class, in_ball     rewards for each parameter θ in a Euclidean ball
   meets_assumptions         Assumptions 2.1 to 2.3
   scalar_class              one parameter in [−1, 1]; two_arm_class has the rewards ½ ± θ/2

   A class is a function f of a parameter and an input, and says which parameters are its members.
   Russo and Van Roy ask more of a sequence than the paper does. So a witness in their sense is one
   in the paper's, and a bound in the paper's sense at every scale bounds their dimension. *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Gaussians.
Import ListNotations.
Open Scope R_scope.

(* At each input two members differ by more than ε, though by at most ε at each earlier input.
   The latest input comes first. *)
Fixpoint is_independent {Theta X} is_member (f : Theta -> X -> R) (epsilon : R) (inputs : list X) :=
  match inputs with
  | [] => True
  | x :: earlier => is_independent is_member f epsilon earlier /\
      exists s t, is_member s /\ is_member t /\ epsilon < Rabs (f s x - f t x) /\
        forall y, In y earlier -> Rabs (f s y - f t y) <= epsilon
  end.

(* Here they differ by at most ε at all earlier inputs together, in the Euclidean norm. *)
Fixpoint eludes {Theta X} is_member (f : Theta -> X -> R) (epsilon : R) (inputs : list X) :=
  match inputs with
  | [] => True
  | x :: earlier => eludes is_member f epsilon earlier /\
      exists s t, is_member s /\ is_member t /\ epsilon < Rabs (f s x - f t x) /\
        sum_over earlier (fun y => (f s y - f t y) ^ 2) <= epsilon ^ 2
  end.

Definition eluder_dimension_at_most {Theta X} is_member (f : Theta -> X -> R) scale (d : nat) :=
  forall epsilon inputs,
    scale <= epsilon -> eludes is_member f epsilon inputs -> (length inputs <= d)%nat.

Definition has_cover {Theta X} (is_member : Theta -> Prop) (f : Theta -> X -> R) epsilon (M :
  nat) :=
  exists near : nat -> Theta, forall s, is_member s ->
    exists j, (j < M)%nat /\ forall x, Rabs (f s x - f (near j) x) <= epsilon.

(* An action stands for a pair of a context and an action. *)
Record reward_class := { dimension : nat; radius : R; actions : nat; rewards : point -> nat -> R }.

Definition in_ball (M : reward_class) (theta : point) :=
  distance2 (dimension M) theta (fun _ => 0) <= radius M ^ 2.

Definition are_actions (M : reward_class) (inputs : list nat) :=
  forall a, In a inputs -> (a < actions M)%nat.

Definition eluder_at_most (M : reward_class) (epsilon : R) (d : nat) :=
  forall inputs, are_actions M inputs ->
    is_independent (in_ball M) (rewards M) epsilon inputs -> (length inputs <= d)%nat.

(* Assumption 2.1. That the true reward is in the class is part of `achievable`. *)
Definition is_bounded_class (M : reward_class) :=
  0 < radius M /\ forall theta a, in_ball M theta -> (a < actions M)%nat -> 0
    <= rewards M theta a <= 1.

(* Assumption 2.2. *)
Definition is_lipschitz_class (M : reward_class) (L : R) :=
  forall theta theta' a, in_ball M theta -> in_ball M theta' -> (a < actions M)%nat ->
    Rabs (rewards M theta a - rewards M theta' a)
    <= L * sqrt (distance2 (dimension M) theta theta').

(* The last part is Assumption 2.3. *)
Definition meets_assumptions (M : reward_class) :=
  is_bounded_class M /\ (exists L, is_lipschitz_class M L) /\
  forall epsilon, 0 < epsilon -> exists d, eluder_at_most M epsilon d.

Definition two_arms (theta : R) (a : nat) :=
  if a =? 0 then 1 / 2 + theta / 2 else 1 / 2 - theta / 2.

Definition scalar_class (K : nat) (r : R -> nat -> R) :=
  {| dimension := 1; radius := 1; actions := K; rewards theta := r (theta 0%nat) |}.

Definition two_arm_class := scalar_class 2 two_arms.

(* One n × n layer with an update of rank one. The parameter is the two factors A and B, and the
   input (i, j) has the reward ½ + (AB)ᵢⱼ/2. *)
Definition low_rank_class (n : nat) :=
  {| dimension := n + n; radius := sqrt 2; actions := n * n;
     rewards theta q := 1 / 2 + theta (q / n)%nat * theta (n + q mod n)%nat / 2 |}.
