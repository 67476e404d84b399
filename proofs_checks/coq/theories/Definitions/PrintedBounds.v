(* The regret bounds that the paper prints, and what it means for a learner to meet one.

   polylog          a constant and a power of the logarithm, as Õ hides them
   schedule         the step, ensemble and batch size of each round
   approximation    the three further terms of eq. 5.1; v and sigma bound the two noises
   growing_schedule, constant_schedule     those of the counterexamples
   achievable       some learner meets a bound on a whole class *)
From Coq Require Import Reals.
From OLE Require Import Definitions.Functions Definitions.Bandits.
From OLE Require Export Definitions.Classes.
Open Scope R_scope.

Definition polylog (C k : R) (T : nat) := C * Rpower (1 + ln (INR T)) k.

Record schedule := { step_size : nat -> R; ensemble_size : nat -> nat; batch_size : nat -> nat }.

Definition is_schedule (s : schedule) :=
  forall t, 0 < step_size s t /\ (2 <= ensemble_size s t)%nat /\ (1 <= batch_size s t)%nat.

Definition approximation (s : schedule) (v sigma : R) (T : nat) :=
  sum_to T (step_size s)
  + sqrt (sum_to T (fun t => v ^ 2 / INR (ensemble_size s t)))
  + sqrt (sum_to T (fun t => sigma ^ 2 / INR (batch_size s t))).

(* The batch of round t is all the data so far. Rounds count from 1. *)
Definition growing_schedule (T : nat) :=
  {| step_size _ := 1 / INR T; ensemble_size _ := T; batch_size t := max 1 t |}.

Definition constant_schedule (T : nat) :=
  {| step_size _ := 1 / INR T; ensemble_size _ := T; batch_size _ := T |}.

(* The learner picks any of the four ordered pairs. A fixed baseline is a special case. *)
Definition expect_on_two_arms (theta : R) (pi : learner) (T : nat) (f : R -> R) :=
  expect 4 (duel_win_rate 2 (two_arms theta)) pi T (fun h => f (duel_regret 2 (two_arms theta) h)).

(* Some learner, which may know T and delta, has regret at most `bound` with probability at least
   1 − delta, whatever θ. *)
Definition achievable (M : reward_class) (T : nat) (delta bound : R) :=
  let K := actions M in
  exists pi, is_learner (K * K) pi /\ forall theta, in_ball M theta ->
    expect (K * K) (duel_win_rate K (rewards M theta)) pi T
      (fun h => reaches bound (duel_regret K (rewards M theta) h)) >= 1 - delta.
