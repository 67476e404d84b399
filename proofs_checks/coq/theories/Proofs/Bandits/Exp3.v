(* Exp3.

   exp3_is_learner      its probabilities sum to 1
   exp3_in_win_rates    it loses at most ln K / η + T K η / 2 wins against any arm
   exp3_regret_bound    the same in rewards, at its own learning rate *)
From OLE Require Export Definitions.Agents Proofs.Bandits.Expectation.

Section Weights.
Variables (K : nat) (eta : R).
Hypothesis arms : (1 <= K)%nat.
Let weight h := sum K (fun b => exp (- eta * estimated_loss K eta h b)).
Let pi : learner := fun h => exponential_weights K eta (estimated_loss K eta h).

Let weight_positive h : 0 < weight h.
Proof. apply sum_positive; auto using exp_pos. Qed.

Let pi_positive h a : 0 < pi h a.
Proof. apply Rdiv_lt_0_compat; [apply exp_pos | apply weight_positive]. Qed.

Lemma weights_are_learner : is_learner K pi.
Proof.
  intros h; split; [left; apply pi_positive|]; unfold pi, exponential_weights, Rdiv.
  rewrite sum_scale_right; apply Rinv_r, Rgt_not_eq, weight_positive.
Qed.

Hypothesis rate : 0 < eta.

(* A loss lowers the total weight. *)
Lemma weight_after_loss h a : (a < K)%nat ->
  ln (weight ((a, false) :: h)) / eta <= ln (weight h) / eta - 1 + eta / (2 * pi h a).
Proof.
  intros Ha; pose proof (pi_positive h a); pose proof (weight_positive h).
  assert (E : weight ((a, false) :: h) / weight h = 1 + pi h a * (exp (- eta * (1 / pi h a)) - 1)).
  { replace (weight (_ :: _)) with
      (weight h + exp (- eta * estimated_loss K eta h a) * (exp (- eta * (1 / pi h a)) - 1)).
    - set (x := exp _ - 1); unfold pi, exponential_weights; fold (weight h); field; lra.
    - rewrite <- (sum_single K a (fun b =>
        exp (- eta * estimated_loss K eta h b) * (exp (- eta * (1 / pi h a)) - 1))) by easy.
      unfold weight; rewrite <- sum_plus; apply sum_ext; intros b _; cbn [estimated_loss].
      change (exponential_weights K eta (estimated_loss K eta h) a) with (pi h a).
      destruct (b =? a); cbn [andb negb];
        [rewrite Rmult_plus_distr_l, exp_plus | rewrite !Rplus_0_r]; ring. }
  pose proof (weight_positive ((a, false) :: h)) as W.
  pose proof (ln_tangent _ (Rdiv_lt_0_compat _ _ W (weight_positive h))) as L.
  rewrite ln_div, E in L by easy; assert (0 < 1 / pi h a) by (apply Rdiv_lt_0_compat; lra).
  pose proof (exp_below_parabola (- eta * (1 / pi h a)) ltac:(nra)) as P.
  apply (Rmult_le_compat_l (pi h a)) in P; [|lra]; apply Rle_div_l; [easy|].
  replace (pi h a * (1 + _ + _)) with (pi h a - eta + eta / (2 * pi h a) * eta) in P by (field;
    lra).
  assert (ln (weight h) / eta * eta = ln (weight h)) by (field; lra); lra.
Qed.

(* Exp3 loses at most ln K / η + T K η / 2 wins against any arm. *)
Lemma exp3_in_win_rates p best T : are_chances p -> (best < K)%nat ->
  expect K p pi T (total (fun a => p best - p a)) <= ln (INR K) / eta + INR T * (INR K * (eta / 2)).
Proof.
  intros chances Hbest.
  set (potential h := total (fun a =>
    p best - p a) h + (ln (weight h) / eta + estimated_loss K eta h best)).
  apply Rle_trans with (expect K p pi T potential).
  { apply (expect_le weights_are_learner chances); intros h _ _; unfold potential.
    enough (- estimated_loss K eta h best <= ln (weight h) / eta) by lra.
    apply Rle_div_r; [easy|]; rewrite <- (ln_exp (_ * _)); apply ln_le; [apply exp_pos|].
    replace (_ * eta) with (- eta * estimated_loss K eta h best) by ring.
    apply (sum_term K (fun b => exp (- eta * estimated_loss K eta h b))); auto;
      left; apply exp_pos. }
  replace (ln (INR K) / eta) with (potential []).
  2: { unfold potential, weight; simpl; rewrite sum_constant, Rmult_0_r, exp_0, Rmult_1_r; ring. }
  apply (supermartingale weights_are_learner chances); intros h.
  apply Rle_trans with
    (sum K (fun a => pi h a * (potential h + p best - 1) + eta / 2
      + if a =? best then 1 - p a else 0)).
  2: { rewrite !sum_plus, (one_round_constant weights_are_learner), sum_constant, sum_single
    by easy; lra. }
  apply sum_le; intros a Ha; pose proof (pi_positive h a); pose proof (chances a).
  pose proof (weight_after_loss h a Ha) as W.
  assert (same : weight ((a, true) :: h) = weight h).
  { apply sum_ext; intros b _; simpl; now rewrite Bool.andb_false_r, Rplus_0_r. }
  unfold potential; rewrite same; cbn [total estimated_loss negb]; fold (pi h).
  rewrite Bool.andb_false_r, Bool.andb_true_r, (Nat.eqb_sym best).
  apply (Rmult_le_compat_l (pi h a * (1 - p a))) in W; [|nra].
  assert (pi h a * (1 - p a) * (eta / (2 * pi h a)) = (1 - p a) * eta / 2) by (field; lra).
  assert (pi h a * (1 - p a) * (1 / pi h a) = 1 - p a) by (field; lra).
  assert (0 <= p a * eta) by nra; destruct (a =? best); lra.
Qed.
End Weights.

Lemma exp3_is_learner K T : (1 <= K)%nat -> is_learner K (exp3 K T).
Proof. apply weights_are_learner. Qed.

(* The same in rewards, at its own learning rate. *)
Lemma exp3_regret_bound K T r reference b : (2 <= K)%nat -> (1 <= T)%nat ->
  (forall a, (a < K)%nat -> - b <= r a - reference <= b) ->
  expect K (fun a => sigmoid (r a - reference)) (exp3 K T) T (regret K r)
    <= sqrt (2 * INR T * INR K * ln (INR K)) / slope b.
Proof.
  intros HK HT%INR_ge_1 bounded; set (p a := sigmoid (r a - reference)).
  pose proof (lt_INR 1 K HK) as K1; simpl in K1; pose proof (ln_positive _ K1).
  assert (Hbest : (argmax K r < K)%nat) by (apply argmax_lt; lia).
  assert (valid := exp3_is_learner K T ltac:(lia));
    assert (chances : are_chances p) by apply sigmoid_chances.
  set (eta := sqrt (2 * ln (INR K) / (INR T * INR K))).
  assert (0 < 2 * ln (INR K) / (INR T * INR K)) by (apply Rdiv_lt_0_compat; nra).
  assert (Heta : 0 < eta) by now apply sqrt_lt_R0.
  assert (E : ln (INR K) = eta ^ 2 * INR T * INR K / 2) by (unfold eta; rewrite pow2_sqrt by lra;
    field; lra).
  apply Rle_div_r; [apply slope_positive|].
  apply Rle_trans with (expect K p (exp3 K T) T (total (fun a => p (argmax K r) - p a))).
  - unfold regret; rewrite !(expected_total valid chances), <- sum_scale_right; apply sum_le;
      intros a Ha.
    pose proof (expected_pulls_nonneg valid chances T a); pose proof (maximum_ge K r a Ha).
    pose proof (link_separates b (r a - reference) (r (argmax K r) - reference)
      (proj1 (bounded a Ha))) as S; specialize (bounded _ Hbest); unfold gap, maximum in *.
    specialize (S ltac:(lra) ltac:(lra)); fold (p a) (p (argmax K r)) in S; nra.
  - eapply Rle_trans; [apply (exp3_in_win_rates K eta); auto; lia|].
    replace (2 * INR T * INR K * ln (INR K)) with ((eta * (INR T * INR K)) ^ 2) by (rewrite E;
      field).
    rewrite sqrt_pow2, E by (apply Rmult_le_pos; nra); right; field; lra.
Qed.
