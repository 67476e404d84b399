(* Play with contexts, and regret with a KL penalty.

   setting              nature draws a context, and the agent draws an arm for it
   expect_in, along     expectation over T rounds, and sums along a history
   plain_regret         the gaps of the arms that were played
   softmax, shortfall   the best policy under a KL penalty, and what another loses to it
   ensemble_index       mean + κ·deviation, as in eq. 4.1

   A context fixes the opponent too: z c a is the logit of arm a against the opponent of context c.
   So a baseline is covered, and so is an opponent that is chosen by any rule from the past. *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Bandits Definitions.Ensembles.
From OLE Require Import Definitions.Ole.
Import ListNotations.
Open Scope R_scope.

(* nature h c is the probability of the context c after the history h. It has no other argument, so
   contexts reveal nothing of the truth. *)
Record setting := { contexts : nat; arms : nat; nature : learner }.
Definition is_setting (S : setting) := (1 <= arms S)%nat /\ is_learner (contexts S) (nature S).

(* pi h c a is the probability of playing arm a in the context c, after the history h. *)
Definition context_policy := history -> nat -> nat -> R.
Definition is_policy (S : setting) (pi : context_policy) := forall c,
  is_learner (arms S) (fun h => pi h c).

(* A history records the context c and the arm a as one question, numbered c·K + a. *)
Definition asked {X} (S : setting) (f : nat -> nat -> X) (q : nat) :=
  f (q / arms S)%nat (q mod arms S)%nat.

Definition questions (S : setting) (pi : context_policy) : learner :=
  fun h => asked S (fun c a => nature S h c * pi h c a).

Definition expect_in (S : setting) (z : nat -> nat -> R) (pi : context_policy) :=
  expect (contexts S * arms S) (fun q => sigmoid (asked S z q)) (questions S pi).

(* The cost of a round may depend on the history before it, its context and its arm. *)
Fixpoint along (S : setting) (cost : history -> nat -> nat -> R) (h : history) : R :=
  match h with [] => 0 | (q, _) :: earlier => along S cost earlier + asked S (cost earlier) q end.

Definition are_logits (z : nat -> nat -> R) := forall c a, -1 <= z c a <= 1.

Definition plain_regret (S : setting) (z : nat -> nat -> R) :=
  along S (fun _ c => gap (arms S) (z c)).

Definition first_best (K : nat) (score : nat -> R) (a : nat) :=
  if a =? argmax K score then 1 else 0.

Definition is_reference (K : nat) (reference : nat -> R) :=
  (forall a, 0 < reference a) /\ sum K reference = 1.

(* The penalty is 1/η. *)
Definition softmax (K : nat) (eta : R) (reference score : nat -> R) (a : nat) :=
  reference a * exp (eta * score a) / sum K (fun b => reference b * exp (eta * score b)).

(* Reward − KL(p ‖ reference)/η. A term with p a = 0 is 0, as usual. *)
Definition penalised_value (K : nat) (eta : R) (reference z p : nat -> R) :=
  sum K (fun a => p a * (z a - (ln (p a) - ln (reference a)) / eta)).

(* The softmax of z has the largest value: see softmax_is_best. *)
Definition shortfall (K : nat) (eta : R) (reference z p : nat -> R) :=
  penalised_value K eta reference z (softmax K eta reference z) - penalised_value K eta reference z
    p.

Definition ensemble_index (N : nat) (kappa : R) (x : nat -> R) :=
  centre N x + kappa * deviation N x.
