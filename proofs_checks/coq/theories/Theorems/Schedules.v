(* The schedules of App. G.3, and the bias of a constant step.

   root_steps, logarithmic_ensemble              two printed sums are not polylogarithmic
   section_G_3_harmonic, doubling                the sums that are
   lemma_E_3_repaired                            the bias of Langevin's step, for a linear drift *)
From OLE Require Import Proofs.Ensembles.Bias Proofs.Analysis.Means Proofs.Analysis.Calculus Definitions.PrintedBounds.
From OLE Require Ledger.
From Coq Require Import List.
Import ListNotations.

(* Terms of order 1/√t outgrow every power of ln T. *)
Local Lemma outgrows_logarithms (u : nat -> R) B C k : 0 < B ->
  (forall t, (1 <= t)%nat -> 1 / (B * sqrt (INR t)) <= u t) ->
  for_large (fun T => sum_to T u > polylog C k T).
Proof.
  intros HB large; apply (for_large_imply _ _
    (for_large_and _ _ (for_large_INR 1) (polylog_below_power (B * C) k (/ 2) ltac:(lra)))).
  intros T [rounds small]; rewrite Rpower_sqrt in small by lra.
  pose proof (sqrt_lt_R0 (INR T) ltac:(lra)).
  apply Rlt_le_trans with (sum_to T (fun _ => 1 / (B * sqrt (INR T)))).
  - unfold sum_to, polylog; rewrite sum_constant; rewrite <- (sqrt_sqrt (INR T)) at 2 by lra.
    replace (_ * (1 / _)) with (sqrt (INR T) / B) by (field; lra);
      apply -> Rlt_div_r; lra.
  - apply sum_to_le; intros t [Ht ?%le_INR%sqrt_le_1_alt]; eapply Rle_trans; [|now apply large].
    pose proof (sqrt_lt_R0 _ (lt_0_INR _ Ht)); apply Rmult_le_compat_l, Rinv_le_contravar; nra.
Qed.

Local Ltac with_constant_one outgrows :=
  intros (C & k & _ & _ & holds);
  destruct (for_large_and _ _ holds (for_large_and _ _ (for_large_INR 0) (outgrows 1 C k Rlt_0_1)))
    as [T both];
  destruct (both T (le_n T)) as (small & rounds%(INR_lt 0) & large); specialize (small rounds);
  unfold polylog in large.

(* Claims: section-G.3/steps
   Pin: 9cf71261 *)
Theorem root_steps : forall first C k, 0 < first ->
  for_large (fun T => sum_to T (fun t => first / sqrt (INR t)) > polylog C k T).
Proof.
  intros first C k Hfirst; apply (outgrows_logarithms _ (/ first)); [now apply Rinv_0_lt_compat|].
  intros t ?%lt_0_INR%sqrt_lt_R0; right; field; lra.
Qed.

(* Claims: section-G.3/steps
   Lacks: The first step is 1 here; root_steps has any. *)
Theorem section_G_3_steps : Ledger.section_G_3_steps.
Proof. with_constant_one root_steps; lra. Qed.

(* Claims: section-G.3/ensemble
   Pin: b9579786 *)
Theorem logarithmic_ensemble : forall first C k, 0 < first ->
  for_large (fun T => sum_to T (fun t => 1 / ceiling (first * ln (1 + INR t))) > polylog C k T).
Proof.
  intros first C k Hfirst; apply (outgrows_logarithms _ (2 * first + 1)); [lra|].
  intros t Ht%INR_ge_1; pose proof (ln_positive (1 + INR t) ltac:(lra)).
  pose proof (sqrt_sqrt (INR t) ltac:(lra)); pose proof (sqrt_pos (INR t));
    set (s := sqrt (INR t)) in *.
  assert (1 <= s) by nra.
  assert (ln (1 + INR t) <= 2 * s).
  { rewrite <- (ln_exp (2 * s)); apply ln_le; [|pose proof (exp_above_parabola (2 * s))]; lra. }
  unfold ceiling; destruct (archimed (- (first * ln (1 + INR t))));
    apply Rmult_le_compat_l, Rinv_le_contravar; nra.
Qed.

(* Claims: section-G.3/ensemble
   Lacks: N₀ is 1 here; logarithmic_ensemble has any. *)
Theorem section_G_3_ensemble : Ledger.section_G_3_ensemble.
Proof.
  with_constant_one logarithmic_ensemble; unfold sum_to in *.
  erewrite sum_ext in large by (intros; now rewrite Rmult_1_l); lra.
Qed.

(* Claims: section-G.3/harmonic *)
Theorem section_G_3_harmonic : Ledger.section_G_3_harmonic.
Proof.
  intros T _; pose proof (pos_INR T); split; eapply Rle_trans.
  - apply (sum_to_telescope _ _ (fun n => ln (1 + 2 * INR n))); intros n; rewrite S_INR.
    pose proof (pos_INR n); set (t := INR n + 1); assert (1 <= t) by (unfold t; lra).
    (* 1/x lies above its tangent at t, on the interval of length 1 about t. *)
    destruct (mean_value (fun x => ln (2 * t + x) - ln (2 * t - x) - x / t)
      (fun x => x ^ 2 / (t * ((2 * t + x) * (2 * t - x)))) 0 1) as (x & Hx & E); [lra | |].
    { intros x Hx; auto_derive; [lra | field; lra]. }
    assert (0 <= x ^ 2 / (t * ((2 * t + x) * (2 * t - x))))
      by (apply Rdiv_le_0_compat; [apply pow2_ge_0 | repeat apply Rmult_lt_0_compat; lra]).
    rewrite Rplus_0_r, !Rminus_0_r, (Rplus_comm _ 1) in E.
    replace (1 + 2 * INR n) with (2 * t - 1) by (unfold t; lra); lra.
  - simpl; rewrite Rmult_0_r, Rplus_0_r, ln_1; lra.
  - apply (sum_to_telescope _ _ (fun n => - (2 / (INR n + 1)))); intros n; rewrite S_INR;
      pose proof (pos_INR n).
    assert (0 <= INR n / ((INR n + 1) ^ 2 * (INR n + 2))) by (apply Rdiv_le_0_compat; nra).
    apply Rle_trans with (1 / (INR n + 1) ^ 2 + INR n / ((INR n + 1) ^ 2 * (INR n + 2)));
      [lra | right; field; lra].
  - pose proof (Rdiv_lt_0_compat 2 (INR T + 1)); simpl; lra.
Qed.

(* Meets: section_G_3_harmonic *)
Example section_G_3_harmonic_met : Ledger.section_G_3_harmonic_hypotheses.
Proof. now exists 1%nat. Qed.

(* Claims: section-G.3/doubling
   Lacks: It assumes Nₜ ≥ N₀t/2; doubling proves that of the schedule. *)
Theorem section_G_3_doubling : Ledger.section_G_3_doubling.
Proof.
  intros first T N Hfirst HT large; destruct (section_G_3_harmonic T HT) as [harmonic _].
  apply (Rmult_le_compat_l (2 / first)) in harmonic; [|apply Rdiv_le_0_compat; lra].
  apply Rle_trans with (2 / first * sum_to T (fun t => 1 / INR t)); [|lra].
  unfold sum_to; rewrite <- sum_scale; apply sum_le; intros t Ht.
  specialize (large (S t) ltac:(lia)); pose proof (INR_ge_1 (S t) ltac:(lia)).
  replace (2 / first * _) with (1 / (first * INR (S t) / 2)) by (field; lra).
  apply Rmult_le_compat_l, Rinv_le_contravar; nra.
Qed.

(* Meets: section_G_3_doubling *)
Example section_G_3_doubling_met : Ledger.section_G_3_doubling_hypotheses.
Proof. exists 2, 3%nat, INR; by_inspection. Qed.

(* Claims: section-G.3/doubling
   Pin: 3fe06cb6 *)
Theorem doubling : forall first T, 0 < first -> (1 <= T)%nat ->
  let N t := first * INR (2 ^ Nat.log2 t) in
  (forall t, N t >= first * INR t / 2) /\
  sum_to T (fun t => 1 / N t) <= 2 * ln (1 + 2 * INR T) / first.
Proof.
  intros first T Hfirst HT N; assert (large : forall t, N t >= first * INR t / 2).
  { intros t; assert (t <= 2 * 2 ^ Nat.log2 t)%nat as B%le_INR.
    { destruct t; [lia|]; pose proof (Nat.log2_spec (S t) ltac:(lia)) as [_ B].
      rewrite Nat.pow_succ_r' in B; lia. }
    rewrite mult_INR in B; change (INR 2) with 2 in B; unfold N; nra. }
  split; [easy | now apply section_G_3_doubling].
Qed.

(* Meets: doubling *)
Example the_sizes_double : map (fun t => 2 ^ Nat.log2 t)%nat [1; 2; 3; 4; 7; 8]%nat
  = [1; 2; 2; 4; 4; 8]%nat.
Proof. easy. Qed.

(* Claims: lemma-E.3/repaired
   Lacks: These are the formulas alone; euler_chain has the chain. *)
Theorem lemma_E_3_repaired : Ledger.lemma_E_3_repaired.
Proof.
  intros T a beta eta _ Ha Hbeta Heta small; set (x := a * eta) in *;
    assert (0 < x) by (unfold x; nra).
  pose proof (fun t => euler_bias a eta t H small) as bias; fold x in bias.
  repeat split; try (intros t _; specialize (bias t); lra).
  - unfold sum_to; rewrite <- sum_scale; apply sum_le; intros; apply bias.
  - replace (_ - _ / a) with (beta * eta / (2 - x)) by (unfold x in *; field; lra).
    apply Rle_div_l; [lra|]; assert (0 < beta * eta) by nra; nra.
Qed.

(* Meets: lemma_E_3_repaired *)
Example lemma_E_3_repaired_met : Ledger.lemma_E_3_repaired_hypotheses.
Proof. exists 3%nat, 1, 1, (1 / 2); by_inspection. Qed.

(* The chain starts at 1, and its noise has the mean 0. *)
(* Claims: lemma-E.3/repaired
   Pin: b43ee8a0 *)
Theorem euler_chain : forall Omega (Pr : law Omega) a eta beta,
  0 < a -> 0 < eta -> 0 < beta -> a * eta <= 1 / 2 ->
  let step x xi := x - eta * (a * x) + sqrt (2 * eta * beta) * xi in
  let has (f : Omega -> R) m := has_mean Pr f /\ mean Pr f = m in
  (forall x xi : nat -> Omega -> R, (forall w, x O w = 1) -> (forall t, has (xi t) 0) ->
    (forall t w, x (S t) w = step (x t w) (xi t w)) ->
    forall t, 0 <= exp (- a * eta * INR t) - mean Pr (x t) <= a * eta) /\
  forall (x xi : Omega -> R) v, has (fun w => xi w ^ 2) 1 -> has (fun w => x w * xi w) 0 ->
    has (fun w => x w ^ 2) v -> has (fun w => step (x w) (xi w) ^ 2) v -> v - beta / a
      <= eta * beta.
Proof.
  intros Omega Pr a eta beta Ha Heta Hbeta small step has; assert (0 < a * eta) by nra; split.
  - intros x xi start noise next t; enough (mean_is Pr (x t) ((1 - a * eta) ^ t)) as [_ ->]
      by now apply euler_bias.
    induction t; [eapply mean_is_ext; [apply mean_is_constant | now intros]|].
    eapply (mean_is_linear Pr (1 - a * eta));
      [apply IHt | apply (mean_is_scale Pr (sqrt (2 * eta * beta))), (noise t) | |];
      [intros; rewrite next; unfold step | simpl]; ring.
  - intros x xi v unit apart before after;
    pose proof (sqrt_sqrt (2 * eta * beta) ltac:(nra)) as root.
    set (s := sqrt _) in *; assert
      (v = (1 - a * eta) ^ 2 * v + (2 * (1 - a * eta) * s * 0 + s * s * 1)) as E.
    { apply (mean_is_eq Pr (fun w => step (x w) (xi w) ^ 2) (fun w =>
        (1 - a * eta) ^ 2 * x w ^ 2 + (2 * (1 - a * eta) * s * (x w * xi w) + s * s * xi w ^ 2)));
        [intros; unfold step; ring | easy|].
      repeat apply mean_is_plus; now apply mean_is_scale. }
    rewrite root in E; assert (v * a * (2 - a * eta) = 2 * beta)
      by (apply (Rmult_eq_reg_l eta); lra).
    replace v with (2 * beta / (a * (2 - a * eta))) by (rewrite <- H0; field; lra).
    replace (_ - beta / a) with (beta * eta / (2 - a * eta)) by (field; lra).
    apply Rle_div_l; [lra|]; assert (0 < beta * eta) by nra; nra.
Qed.

(* Meets: euler_chain *)
Example a_fair_sign : mean fair_coin (either 1 (-1)) = 0 /\
  mean fair_coin (fun w => either 1 (-1) w ^ 2) = 1.
Proof. simpl; lra. Qed.
