(* Steps of the proof of Theorem 5.1 in App. E.2.

   eq_E_3, eq_E_4, eq_E_7, eq_E_8, eq_E_14     the decomposition of regret, which holds
   eq_E_15, prop_E_4_exact_posterior           the bounds that a shift of all rewards breaks *)
From OLE Require Import Proofs.Analysis.Means Proofs.Analysis.Link Proofs.Ensembles.Frozen.
From OLE Require Ledger.

Local Ltac all_one := exists 2%nat; repeat first [exists (fun _ => 1) | exists 1]; by_inspection;
  rewrite ?sqrt_1; lra.

(* Claims: eq-E.3 *)
Theorem eq_E_3 : Ledger.eq_E_3.
Proof. cbv zeta; intros; lra. Qed.

(* Meets: eq_E_3 *)
Example eq_E_3_met : Ledger.eq_E_3_hypotheses.
Proof. all_one. Qed.

(* Claims: eq-E.4 *)
Theorem eq_E_4 : Ledger.eq_E_4.
Proof. cbv zeta; intros * _ chosen t ?%chosen; lra. Qed.

(* Meets: eq_E_4 *)
Example eq_E_4_met : Ledger.eq_E_4_hypotheses.
Proof. all_one. Qed.

(* Claims: eq-E.7 *)
Theorem eq_E_7 : Ledger.eq_E_7.
Proof.
  intros * _ _ chosen optimistic; split; [|unfold sum_to; rewrite <- sum_plus; apply sum_le];
    intros t Ht;
    [|set (u := S t); assert (1 <= u <= T)%nat as Hu by lia; clear Ht; rename Hu into Ht];
    specialize (chosen _ Ht); specialize (optimistic _ Ht); lra.
Qed.

(* Meets: eq_E_7 *)
Example eq_E_7_met : Ledger.eq_E_7_hypotheses.
Proof. all_one. Qed.

(* Claims: eq-E.8 *)
Theorem eq_E_8 : Ledger.eq_E_8.
Proof.
  intros T V kappa HT%INR_ge_1 positive; set (x t := kappa t * sqrt (V t));
    set (total := sum_to T x).
  assert (B : sum_to T (fun t => 2 * total / INR T * x t - (total / INR T) ^ 2)
    <= sum_to T (fun t => V t * kappa t ^ 2)).
  { apply sum_to_le; intros t Ht%positive; rewrite <- (pow2_sqrt (V t)) by lra.
    pose proof (pow2_ge_0 (x t - total / INR T)); unfold x in *; lra. }
  unfold sum_to at 1 in B; rewrite sum_minus, sum_scale, sum_constant in B;
    fold (sum_to T x) total in B.
  rewrite <- sqrt_mult_alt by lra; eapply Rle_trans; [apply Rle_abs|]; rewrite <- sqrt_Rsqr_abs.
  apply sqrt_le_1_alt; eapply Rle_trans; [|apply Rmult_le_compat_l; [lra | apply B]].
  right; unfold Rsqr; field; lra.
Qed.

(* Meets: eq_E_8 *)
Example eq_E_8_met : Ledger.eq_E_8_hypotheses.
Proof. all_one. Qed.

(* Claims: eq-E.14 *)
Theorem eq_E_14 : Ledger.eq_E_14.
Proof. intros; unfold sum_to; rewrite !sum_minus; ring. Qed.

(* Meets: eq_E_14 *)
Example eq_E_14_met : Ledger.eq_E_14_hypotheses.
Proof. all_one. Qed.

(* The rewards are 3/4 + θ/4 and 1/4 + θ/4 for θ = ±1, so the posterior never moves. *)
Local Ltac with_common_shift H :=
  cbv beta zeta in H;
  specialize (H (1 / 2) (1 / 2) (fun _ _ => 1) (either 0 (1 / 2)) (either (1 / 2) 1) (fun _ => 1));
  cbn [mean has_mean fair_coin either] in H;
  repeat match type of H with context [sqrt (?x / 2)] =>
    replace (sqrt (x / 2)) with (1 / 4) in H by (symmetry; apply sqrt_lem_1; lra) end;
  replace (1 / 2 - 0) with (1 - 1 / 2) in H by lra;
  repeat (lapply H; [clear H; intros H |
    solve [ by_inspection; unfold reaches; repeat destruct Rle_dec;
      try replace (1 / 2 - 0) with (1 - 1 / 2) by lra; lra ]]);
  unfold sum_to in H; rewrite sum_constant in H.

(* Claims: eq-E.15 *)
Theorem eq_E_15 : Ledger.eq_E_15.
Proof.
  intros (C & k & kappa & _ & _ & Hkappa & holds).
  destruct (for_large_and _ _ holds (below_linear C k 1 (1 / 4) ltac:(lra))) as [T large];
    destruct (large T (le_n T)) as (H & HT & small); clear holds large.
  assert (2 <= INR T) by apply (le_INR 2 _ HT); with_common_shift H; pose proof (sqrt_pos (INR T));
    pose proof (ln_nonneg _ (INR_ge_1 T ltac:(lia))).
  lapply (small (sqrt (INR T))); [unfold polylog; lra|]; unfold root_scale.
  assert (1 <= (1 + ln (INR T)) ^ 2) by nra; nra.
Qed.

(* Claims: prop-E.4/exact-posterior *)
Theorem prop_E_4_exact_posterior : Ledger.prop_E_4_exact_posterior.
Proof.
  intros (C & k & kappa & _ & _ & Hkappa & holds).
  destruct (for_large_and _ _ holds (below_linear C k 2 (kappa / 4) ltac:(lra))) as [T large];
    destruct (large T (le_n T)) as (H & HT & small); clear holds large.
  assert (2 <= INR T) by apply (le_INR 2 _ HT); with_common_shift H.
  specialize (small _ (proj1 (proj2 (within_root_scale T 0 0 HT)))).
  rewrite sqrt_mult_alt in small by lra; unfold polylog in small; lra.
Qed.
