(* No learner has a gap-free logarithmic rate.

   root_lower_bound           every learner has regret of order √T on one of two instances
   main_theorem_fails         so no constants make Theorem 5.1 or Remark 5.2 true
   corollary_fails            nor Corollary 5.3
   hidden_states_add_nothing  "every learner" includes every agent with a random state, such as OLE

   The constants C, k and d may depend on delta, and d stands for the eluder dimension, or any
   other number. The ensemble and the batch grow: with fixed sizes, see FrozenEnsemble.v. *)
From OLE Require Import Proofs.Bandits.TwoWorlds Proofs.Bandits.HiddenState.

(* Claims: theorem-5.1/lower-bound
   Pin: 659d1d22 *)
Theorem root_lower_bound : forall pi T, is_learner 4 pi -> (1 <= T)%nat ->
  let theta := 1 / sqrt (INR T) in
  let large regret := reaches regret (sqrt (INR T) / 2) in
  (expect_on_two_arms theta pi T large >= 1 / 4 \/
    expect_on_two_arms (- theta) pi T large >= 1 / 4) /\
  (expect_on_two_arms theta pi T (fun regret => regret)
    + expect_on_two_arms (- theta) pi T (fun regret => regret)) / 2 >= sqrt (INR T) / 4.
Proof. intros pi T valid HT; cbv zeta; pose proof (root_regret pi T valid HT); lra. Qed.

(* Meets: root_lower_bound *)
Example a_learner : is_learner 4 (fun _ _ => 1 / INR 4).
Proof. apply uniform_is_learner; lia. Qed.

(* Claims: theorem-5.1, remark-5.2
   Pin: 377a4caa *)
Theorem main_theorem_fails :
  meets_assumptions two_arm_class /\ (forall epsilon, eluder_at_most two_arm_class epsilon 1) /\
  forall C k d v sigma delta, delta < 1 / 4 ->
  for_large (fun T => let s := growing_schedule T in is_schedule s /\
    ~ achievable two_arm_class T delta
      (polylog C k T * (d * ln (INR T) + approximation s v sigma T))).
Proof.
  split; [apply two_arms_meet_assumptions | split; [apply two_arms_eluder|]].
  intros; apply (no_polylog_bound C k d 1 v sigma delta (fun L A => d * L + A)); intros; lra.
Qed.

(* Claims: cor-5.3
   Pin: aa9a69cb *)
Theorem corollary_fails :
  meets_assumptions two_arm_class /\ (forall epsilon, eluder_at_most two_arm_class epsilon 1) /\
  forall C k d v sigma delta, delta < 1 / 4 ->
  for_large (fun T => let s := constant_schedule T in
    (is_schedule s /\ sum_to T (step_size s) <= 1 /\
      sum_to T (fun t => v ^ 2 / INR (ensemble_size s t)) <= v ^ 2 /\
      sum_to T (fun t => sigma ^ 2 / INR (batch_size s t)) <= sigma ^ 2) /\
    ~ achievable two_arm_class T delta (polylog C k T * (d * ln (INR T)))).
Proof.
  split; [apply two_arms_meet_assumptions | split; [apply two_arms_eluder|]].
  intros; apply (for_large_imply _ _ (polylog_below_root C k d 0 (1 / 2) ltac:(lra)));
    intros T [HT small].
  cbv zeta; split; [|apply not_achievable; [lia | lra | lra]].
  split; [now apply are_schedules|].
  cbn [constant_schedule step_size ensemble_size batch_size]; rewrite !constant_sums by easy; lra.
Qed.

(* The seed w holds all of an agent's random draws, so `agent w` is its rule once they are fixed.
   One learner then has the agent's expectation of everything, on every instance. *)
(* Meets: root_lower_bound, main_theorem_fails, corollary_fails *)
Example hidden_states_add_nothing : forall K Omega (Pr : law Omega) (agent : Omega -> learner),
  (1 <= K)%nat -> (forall w, is_learner K (agent w)) ->
  (forall h, has_mean Pr (fun w => plays (agent w) h)) ->
  exists pi, is_learner K pi /\
    forall p T f, mean Pr (fun w => expect K p (agent w) T f) = expect K p pi T f.
Proof.
  intros; exists (averaged K Pr agent); split; [now apply averaged_is_learner|].
  intros; now apply averaged_expect.
Qed.

(* Some bounds can be met: that of T is. *)
(* Meets: main_theorem_fails, corollary_fails *)
Example a_linear_bound_is_achievable : forall T,
  1 / 5 < 1 / 4 /\ achievable two_arm_class T (1 / 5) (INR T).
Proof.
  intros T; split; [lra|]; eexists; split; [apply a_learner|];
    intros x H%(@in_unit_ball 2 two_arms).
  set (theta := x 0%nat) in *; change (expect_on_two_arms theta (fun _ _ => 1 / INR 4) T
    (reaches (INR T)) >= 1 - 1 / 5).
  assert (chances : are_chances (duel_win_rate 2 (two_arms theta))) by apply sigmoid_chances.
  unfold expect_on_two_arms; rewrite (expect_eq a_learner chances T _ (fun _ => 1)).
  - rewrite (expect_constant a_learner); lra.
  - intros h _ <-; unfold reaches; destruct Rle_dec as [|[]]; [easy|]; destruct (Rle_dec 0 theta).
    + destruct (two_arm_regret theta h) as (? & -> & _); nra.
    + rewrite <- (Ropp_involutive theta); destruct (two_arm_regret (- theta) h) as (? & _ & ->);
        nra.
Qed.
