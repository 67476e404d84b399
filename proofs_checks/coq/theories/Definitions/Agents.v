(* The agents, as learners. The tests hold ucb and exp3 to the JAX agents of those names.

   index_policy   each arm once, then the largest index
   ucb            the index p̂ + √(ln T / 2n)
   exp3           exponential weights on importance-weighted losses
   threshold_agent   a witness that knows the baseline's win rate *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Bandits.
Import ListNotations.
Open Scope R_scope.

Definition always (choice : history -> nat) : learner :=
  fun h a => if a =? choice h then 1 else 0.

(* Ties go to the first arm. *)
Definition index_choice (K : nat) (index : history -> nat -> R) (h : history) : nat :=
  match find (fun a => pulls a h =? 0) (seq 0 K) with
  | Some unplayed => unplayed
  | None => argmax K (index h)
  end.
Definition index_policy K index : learner := always (index_choice K index).

Definition ucb_index (T : nat) (h : history) (a : nat) :=
  INR (wins a h) / INR (pulls a h) + sqrt (ln (INR T) / (2 * INR (pulls a h))).
Definition ucb (K T : nat) : learner := index_policy K (ucb_index T).

Definition exponential_weights (K : nat) (eta : R) (loss : nat -> R) (a : nat) :=
  exp (- eta * loss a) / sum K (fun b => exp (- eta * loss b)).

(* A lost comparison costs its arm 1 over the probability with which it was played. *)
Fixpoint estimated_loss (K : nat) (eta : R) (h : history) : nat -> R :=
  match h with
  | [] => fun _ => 0
  | (b, won) :: earlier =>
      let loss := estimated_loss K eta earlier in
      fun a => loss a + if andb (a =? b) (negb won) then 1 / exponential_weights K eta loss b else 0
  end.

Definition exp3 (K T : nat) : learner :=
  let eta := sqrt (2 * ln (INR K) / (INR T * INR K)) in
  fun h => exponential_weights K eta (estimated_loss K eta h).

(* For two arms, of which arm 0 is the baseline and wins half the time: play arm 1 while its index
   is at least ½. After t rounds the index is p̂ + √(ln(t + 2)/n), so no horizon is needed. *)
Definition threshold_choice (clock : nat) (h : history) :=
  if pulls 1 h =? 0 then 1%nat else if Rle_dec (1 / 2) (ucb_index clock h 1) then 1%nat else 0%nat.
Definition threshold_agent : learner := always (fun h => threshold_choice ((length h + 2) ^ 2) h).
