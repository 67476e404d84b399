(* UCB.

   ucb_pulls     a worse arm's expected pulls, on any Bernoulli bandit
   ucb_is_good   they grow more slowly than any power of T *)
From OLE Require Export Proofs.Bandits.Optimism.

(* How far the index is above x, in wins. *)
Lemma ucb_index_excess T h a x : 0 <= ln (INR T) -> (1 <= pulls a h)%nat ->
  INR (pulls a h) * (ucb_index T h a - x)
    = INR (wins a h) - x * INR (pulls a h) + sqrt (ln (INR T) / 2) * sqrt (INR (pulls a h)).
Proof.
  intros HL Hn%INR_ge_1; unfold ucb_index; set (n := INR (pulls a h)) in *.
  replace (ln (INR T) / (2 * n)) with (ln (INR T) / 2 * n / (n * n)) by (field; lra).
  rewrite (sqrt_div_alt _ (n * n)), sqrt_square, sqrt_mult by nra; field; lra.
Qed.

(* A worse arm's expected pulls, on any Bernoulli bandit. *)
Lemma ucb_pulls K p T a : are_chances p -> (2 <= T)%nat -> (a < K)%nat -> p a < maximum K p ->
  let L := ln (INR T) in
  expected_pulls K p (ucb K T) T a
    <= 1 + (32 / 49 * (L + sqrt (PI * L) + 1) + 16 / L) / (maximum K p - p a) ^ 2.
Proof.
  intros chances HT%(lt_INR 1) Ha worse L; simpl in HT; pose proof (ln_positive _ HT) as HL;
    fold L in HL.
  set (d := maximum K p - p a); assert (Hd : 0 < d) by (unfold d; lra).
  set (c := sqrt (L / 2)); assert (Hc : 0 < c) by (apply sqrt_lt_R0; lra).
  assert (c2 : c ^ 2 = L / 2) by (apply pow2_sqrt; lra).
  eapply Rle_trans; [apply
    (optimistic_pulls (index_policy_is_learner K _ ltac:(lia)) chances a (argmax K p)
    (fun n => 7 * d / 8 * INR n - c * sqrt (INR n)) (fun n => d / 8 * INR n + c * sqrt (INR n)))|].
  - intros h _ chosen again.
    destruct (index_policy_pull _ _ _ _ (argmax K p) chosen again) as [played highest];
      [apply argmax_lt; lia|].
    set (line := maximum K p - d / 8).
    pose proof (ucb_index_excess T h a line (Rlt_le _ _ HL) again) as A.
    pose proof (ucb_index_excess T h _ line (Rlt_le _ _ HL) played) as B; fold L c in A, B.
    pose proof (pos_INR (pulls a h)); pose proof (pos_INR (pulls (argmax K p) h)).
    replace (p a) with (line - 7 * d / 8) by (unfold line, d; lra).
    replace (p (argmax K p)) with (line + d / 8) by (unfold line, maximum; lra).
    destruct (Rle_dec line (ucb_index T h a)); [left | right; split; [easy|]]; nra.
  - pose proof (sum_of_high_tails T (7 * d / 8) c ltac:(lra) ltac:(lra)) as high.
    pose proof (sum_of_low_tails T (d / 8) c ltac:(lra) Hc) as low.
    apply (Rmult_le_compat_l (INR T)) in low; [|lra].
    eapply Rle_trans; [apply Rplus_le_compat; [apply Rplus_le_compat_l, high | apply low]|].
    replace (sqrt 2 * c * sqrt PI) with (sqrt (PI * L))
      by (unfold c; pose proof PI_RGT_0; rewrite <- !sqrt_mult by lra; f_equal; lra).
    rewrite c2; replace (2 * (L / 2)) with L by lra.
    unfold L at 3; rewrite exp_Ropp, exp_ln by lra; right; field; lra.
Qed.

Lemma logarithmic_is_small (u : nat -> R) B alpha : 0 < alpha -> (forall T, 0 <= u T) ->
  (forall T, 1 < INR T -> 1 < ln (INR T) -> u T <= B * ln (INR T)) ->
  Un_cv (fun T => u T / Rpower (INR T) alpha) 0.
Proof.
  intros Halpha positive bounded e He.
  apply (for_large_imply _ _
    (for_large_and _ _ (for_large_ln 1) (polylog_below_power (B / e) 1 alpha Halpha))).
  intros T ([HT HL] & small); rewrite Rpower_1 in small by lra; specialize (bounded T HT HL).
  pose proof (Rpower_positive (INR T) alpha); unfold R_dist.
  rewrite Rminus_0_r, Rabs_pos_eq by now apply Rdiv_le_0_compat.
  apply Rlt_div_l; [easy|]; apply (Rmult_lt_compat_l e _ _ He) in small; specialize (positive T).
  replace (e * (B / e * _)) with (B * (1 + ln (INR T))) in small by (field; lra); nra.
Qed.

Lemma ucb_is_good K p : are_chances p -> good_on K (ucb K) p.
Proof.
  intros chances a alpha Ha worse Halpha; set (d := (maximum K p - p a) ^ 2).
  assert (Hd : 0 < / d) by (apply Rinv_0_lt_compat; unfold d; nra).
  apply (logarithmic_is_small _ (1 + 20 / d)); [easy | |].
  { intros; apply expected_pulls_nonneg; auto; apply index_policy_is_learner; lia. }
  intros T HT HL; pose proof (ucb_pulls K p T a chances (INR_lt 1 _ HT) Ha worse) as B.
  cbv zeta in B; fold d in B; set (L := ln (INR T)) in *.
  assert (sqrt (PI * L) <= 2 * L)
    by (rewrite <- (sqrt_square (2 * L)) by lra; apply sqrt_le_1_alt; pose proof PI_4; nra).
  assert (16 / L <= 16) by (apply Rle_div_l; lra); unfold Rdiv in *; nra.
Qed.
