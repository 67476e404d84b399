(* Further steps of App. D and E that Algorithm 1 does not bear out.

   optimism_can_fail         eq. E.5, for every ensemble size and every κ
   no_information            eqs. E.9 and E.10, for the variance of a reward
   bias_is_not_summable      Lemma E.3, with the expectation over the particles too
   one_step_cannot_follow    the three approximation terms leave out the time to mix *)
From OLE Require Import Proofs.Ensembles.Bias Proofs.Bandits.TwoWorlds.

(* The true θ is 1. The event is in round 1, before any step. *)
(* Claims: eq-E.5
   Pin: f95d5982 *)
Theorem optimism_can_fail : meets_assumptions (scalar_class 2 flat_arms) /\
  forall Omega (Pr : law Omega) N T eta theta kappa, (2 <= N)%nat ->
  is_algorithm_1 Pr flat_arms N T eta theta ->
  probability_at_least Pr (fun w =>
    prediction N flat_arms (theta w O) 0 + kappa * sqrt (spread N flat_arms (theta w O) 0) <
      flat_arms 1 0)
    ((1 / 4) ^ N).
Proof.
  split; [apply flat_meets_assumptions|]; intros Omega Pr N T eta theta kappa HN algorithm.
  eapply probability_imply; [apply (starts_in_box _ _ _ _ _ _ (fun _ => -1) (1 / 2) algorithm);
    intros; lra
    | right; f_equal; lra|]; intros w low.
  destruct (index_of_equals N flat_arms (theta w O) 0 (1 / 4) HN) as [-> ->];
    [intros i Hi%low|rewrite sqrt_0];
    unfold flat_arms, two_arms; simpl;
      [pose proof (project_cases (2 * theta w O i)) | pose proof (project_cases (2 * 1))]; lra.
Qed.

(* Pr is any posterior, so this holds in every round; the particles are any two that differ. *)
(* Claims: eq-E.9, eq-E.10
   Pin: 355c7ed3 *)
Theorem no_information : meets_assumptions (scalar_class 2 shifted_arms) /\
  forall C (Pr : law R) a b particles, 0 < C -> particles 0%nat <> particles 1%nat ->
  information Pr (fun theta => shifted_arms theta a - shifted_arms theta b) = 0 /\
  0 < C * spread 2 shifted_arms particles a.
Proof.
  split; [apply shifted_meets_assumptions|]; intros C Pr a b x HC differ; split.
  - rewrite (functional_extensionality _ _ (fun theta => shifted_is_blind theta a b));
    unfold information.
    now rewrite !(proj2 (mean_constant _ _ _)), kl_same.
  - apply Rmult_lt_0_compat; [easy|].
    replace (spread _ _ _ _) with ((x 0%nat - x 1%nat) ^ 2 / 32)
      by (unfold spread, prediction, centre, shifted_arms; simpl; field).
    pose proof (Rsqr_pos_lt (x 0%nat - x 1%nat) ltac:(lra)); unfold Rsqr in *; lra.
Qed.

(* The arms that are played and the data may be anything. *)
(* Claims: lemma-E.3
   Pin: bd80383b *)
Theorem bias_is_not_summable : meets_assumptions (scalar_class 2 bowl_arms) /\
  forall C, for_large (fun T => C * sum T (stalling_steps T) < INR T / 20 /\
    forall Omega (Pr : law Omega) N theta arm data, (1 <= N)%nat ->
    is_algorithm_1 Pr bowl_arms N T (stalling_steps T) theta ->
    expectation_at_least Pr (fun w => sum T (fun t =>
      prediction N bowl_arms (theta w t) (arm w t) - ideal_prediction bowl_arms (data w t)
        (arm w t)))
      (INR T / 20)).
Proof.
  split; [apply bowl_meets_assumptions|]; intros C.
  apply (for_large_imply _ _ (for_large_INR (4 + 4020 * Rabs C))); intros T large.
  pose proof (Rabs_pos C); pose proof (Rle_abs C); assert (4 <= T)%nat
    by (apply INR_le; simpl; lra).
  split; [|intros; now apply bias_stays].
  enough (0 <= sum T (stalling_steps T) <= 201) by nra; destruct T as [|T]; [lia|].
  rewrite sum_first; unfold stalling_steps; cbn [Nat.eqb]; rewrite sum_constant, S_INR;
    pose proof (pos_INR T).
  assert (0 < (1000 * (INR T + 1)) ^ 2) by nra; unfold Rdiv; rewrite Rmult_1_l.
  assert (0 <= INR T * / (1000 * (INR T + 1)) ^ 2 <= 1); [|lra].
  split; [apply Rdiv_le_0_compat | apply Rle_div_l]; nra.
Qed.

(* The first comparison is of the two arms. Its two outcomes meet the same start and noise. *)
(* Claims: theorem-D.1/without-mixing
   Pin: 9c539623 *)
Theorem one_step_cannot_follow : forall N eta start xi, (1 <= N)%nat -> 0 <= eta ->
  let error won := let data := ((0, 1, won)%nat :: nil) in
    prediction N two_arms (fun i => printed_step two_arms data [] 0 eta (start i) (xi i)) 0
    - ideal_prediction two_arms data 0 in
  1 / 16 - eta <= Rabs (error true) + Rabs (error false).
Proof.
  intros N eta start xi HN%INR_ge_1 Heta error; pose proof (ideal_moves true);
    pose proof (ideal_moves false).
  pose proof (Rabs_maj2 (error true)); pose proof (Rle_abs (error false)).
  enough (1 / 16 - eta <= error false - error true) by lra; unfold error, prediction, centre;
    cbv zeta.
  set (won := sum N _) at 2; set (lost := sum N _).
  assert ((won - lost) / INR N <= eta); [|lra].
  apply Rle_div_l; [lra|]; unfold won, lost; rewrite <- sum_minus, Rmult_comm, <- sum_constant.
  apply sum_le; intros i _; pose proof (outcome_barely_matters eta (start i) (xi i) Heta).
  unfold two_arms at 1 3; cbn [Nat.eqb]; lra.
Qed.
