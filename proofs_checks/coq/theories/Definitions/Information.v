(* The information in a whole run of comparisons, for any prior.

   Fix the contexts and the agent's own random draws, which say nothing of θ. The comparison of a
   round is then a function of the outcomes before it, and z θ h is its logit. What holds for each
   such choice holds on average over them.

   total_information    between θ and the T outcomes
   round_information    between θ and the next outcome, given the first t *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Laws.
Import ListNotations.
Open Scope R_scope.

(* The sum of f over all lists of T outcomes. The latest comes first. *)
Fixpoint over_outcomes (T : nat) (f : list bool -> R) : R :=
  match T with O => f [] | S t => over_outcomes t (fun h => f (true :: h) + f (false :: h)) end.

Fixpoint likelihood (z : list bool -> R) (h : list bool) : R :=
  match h with
  | [] => 1
  | won :: earlier => likelihood z earlier * if won then sigmoid (z earlier) else 1 - sigmoid
    (z earlier)
  end.

Definition predictive {Theta} (prior : law Theta) (z : Theta -> list bool -> R) (h : list bool) :=
  mean prior (fun theta => likelihood (z theta) h).

(* These means exist whenever the logits are measurable in θ. *)
Definition has_likelihoods {Theta} (prior : law Theta) (z : Theta -> list bool -> R) :=
  forall h, has_mean prior (fun theta => likelihood (z theta) h) /\
    has_mean prior (fun theta => likelihood (z theta) h * ln (likelihood (z theta) h)).

Definition total_information {Theta} (prior : law Theta) z (T : nat) :=
  over_outcomes T (fun h => mean prior (fun theta =>
    likelihood (z theta) h * (ln (likelihood (z theta) h) - ln (predictive prior z h)))).

Definition round_information {Theta} (prior : law Theta) z (t : nat) :=
  over_outcomes t (fun h => mean prior (fun theta => likelihood (z theta) h
    * kl (sigmoid (z theta h)) (predictive prior z (true :: h) / predictive prior z h))).
