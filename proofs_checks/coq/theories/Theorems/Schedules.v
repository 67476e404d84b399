(* The schedules of App. G.3, and the bias of a constant step.

   root_steps, logarithmic_ensemble              two printed sums are not polylogarithmic
   section_G_3_harmonic, doubling                the sums that are
   lemma_E_3_repaired                            the bias of Langevin's step, for a linear drift *)
From OLE Require Import Proofs.Analysis.Means Proofs.Analysis.Calculus Definitions.PrintedBounds.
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
   Lacks: There is no chain here. That (1 − aη)ᵗ and exp(−aηt) are the means of the chain and of the
   diffusion, and 2β/(a(2 − aη)) the chain's stationary variance, is left to the reader. *)
Theorem lemma_E_3_repaired : Ledger.lemma_E_3_repaired.
Proof.
  intros T a beta eta _ Ha Hbeta Heta small; set (x := a * eta) in *;
    assert (0 < x) by (unfold x; nra).
  assert (bias : forall t, 0 <= exp (- a * eta * INR t) - (1 - x) ^ t <= x).
  { pose proof (exp_tangent (- x)); pose proof (exp_below_parabola (- x) ltac:(lra)).
    induction t; [simpl; rewrite Rmult_0_r, exp_0; lra|].
    assert (exp (- a * eta * INR t) <= 1) by (rewrite <- exp_0; apply exp_le;
      pose proof (pos_INR t); unfold x in *; nra).
    pose proof (exp_pos (- a * eta * INR t)).
    replace (- a * eta * INR (S t)) with (- a * eta * INR t + - x) by (rewrite S_INR; unfold x;
      ring).
    rewrite exp_plus; simpl; set (flow := exp (_ * _)) in *; set (chain := (1 - x) ^ t) in *.
    assert (0 <= flow * (exp (- x) - (1 - x)) <= x ^ 2 / 2) by (split; nra); clearbody x flow chain;
      split; nra. }
  repeat split; try (intros t _; specialize (bias t); lra).
  - unfold sum_to; rewrite <- sum_scale; apply sum_le; intros; apply bias.
  - replace (_ - _ / a) with (beta * eta / (2 - x)) by (unfold x in *; field; lra).
    apply Rle_div_l; [lra|]; assert (0 < beta * eta) by nra; nra.
Qed.

(* Meets: lemma_E_3_repaired *)
Example lemma_E_3_repaired_met : Ledger.lemma_E_3_repaired_hypotheses.
Proof. exists 3%nat, 1, 1, (1 / 2); by_inspection. Qed.
