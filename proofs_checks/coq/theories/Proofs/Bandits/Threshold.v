(* A learner for two arms that knows the baseline, arm 0, to win half the time.

   baseline_pulls_at    if the baseline is the worse arm, its pulls stay bounded
   rival_pulls_at       otherwise the rival's are of order ln T
   threshold_is_good    so it is uniformly good on BTL instances *)
From OLE Require Export Proofs.Bandits.Ucb.

Lemma threshold_with_clock clock : is_learner 2 (always (fun h => threshold_choice (clock h) h)).
Proof.
  apply always_is_learner; intros h; unfold threshold_choice; destruct (_ =? _);
    [|destruct Rle_dec]; lia.
Qed.

Lemma threshold_is_learner : is_learner 2 threshold_agent.
Proof. apply threshold_with_clock. Qed.

Lemma clock_bonus t : 1 / 2 < ln (INR t + 2) /\ ln (INR ((t + 2) ^ 2)) = 2 * ln (INR t + 2).
Proof.
  pose proof (pos_INR t); pose proof ln_lt_2; pose proof (ln_le 2 (INR t + 2)); split; [lra|].
  rewrite pow_INR, plus_INR; change (INR 2) with 2 at 1; rewrite ln_pow by lra; simpl; lra.
Qed.

Lemma low_tails_at T t g : 0 < g ->
  sum_to T (fun n => tail n (g * INR n + sqrt (ln (INR t + 2)) * sqrt (INR n)))
    <= / (4 * g ^ 2) * / (INR t + 2) ^ 2.
Proof.
  intros Hg; destruct (clock_bonus t) as [large _]; pose proof (pos_INR t).
  eapply Rle_trans; [apply sum_of_low_tails; [easy | apply sqrt_lt_R0; lra]|]; rewrite pow2_sqrt
    by lra.
  replace (2 * ln (INR t + 2)) with (ln ((INR t + 2) ^ 2)) by (rewrite ln_pow by lra; simpl; lra).
  rewrite exp_Ropp, exp_ln, Rmult_comm by nra; rewrite (Rmult_comm (/ (4 * _))).
  apply Rmult_le_compat_l; [left; apply Rinv_0_lt_compat; nra | apply Rinv_le_contravar; nra].
Qed.

(* In round t the baseline needs the rival's wins to be low at some count n: a union bound. *)
Lemma baseline_pulls_at r g T : 0 < g -> win_rate r 0 1 = 1 / 2 + g ->
  expected_pulls 2 (win_rate r 0) threshold_agent T 0 <= 1 / (4 * g ^ 2).
Proof.
  intros Hg rate; set (p := win_rate r 0) in *; assert (chances : are_chances p)
    by apply sigmoid_chances.
  pose proof threshold_is_learner as valid; assert (0 < / (4 * g ^ 2))
    by (apply Rinv_0_lt_compat; nra).
  enough (expected_pulls 2 p threshold_agent T 0 <= / (4 * g ^ 2) * (1 - / (INR T + 1)))
    by (pose proof (pos_INR T); pose proof (Rinv_0_lt_compat (INR T + 1)); nra).
  unfold expected_pulls; induction T as [|t IH]; [simpl; lra|]; cbn [expect].
  set (level n := g * INR n + sqrt (ln (INR t + 2)) * sqrt (INR n)).
  apply Rle_trans with (expect 2 p threshold_agent t (fun h =>
    INR (pulls 0 h) + sum_to t (fun n => reaches (-1 * surplus p 1 n h) (level n)))).
  { apply (expect_le valid chances); intros h _ Hh; pose proof (pulls_le 1 h).
    pose proof (sum_to_nonneg t _ (fun n _ => proj1
      (reaches_range (-1 * surplus p 1 n h) (level n)))).
    unfold one_round, threshold_agent, always, threshold_choice; cbn [sum pulls]; rewrite !plus_INR.
    destruct (Nat.eqb_spec (pulls 1 h) 0); [|destruct Rle_dec as [|low]]; cbn [Nat.eqb INR];
      try lra.
    pose proof (sum_to_term t (fun n => reaches (-1 * surplus p 1 n h) (level n)) (pulls 1 h)
      (fun _ => proj1 (reaches_range _ _)) ltac:(lia)) as one; cbv beta in one.
    unfold reaches at 1 in one; destruct Rle_dec as [|[]]; [lra|]; rewrite surplus_so_far, rate
      by easy.
    destruct (clock_bonus t) as [large E]; rewrite Hh in low.
    pose proof (ucb_index_excess ((t + 2) ^ 2) h 1 (1 / 2) ltac:(lra) ltac:(lia)) as B.
    rewrite E in B; replace (2 * ln (INR t + 2) / 2) with (ln (INR t + 2)) in B by lra.
    pose proof (pos_INR (pulls 1 h)); unfold level; nra. }
  unfold sum_to; rewrite expect_plus, (expect_sum valid);
    pose proof (low_tails_at t t g Hg) as tails.
  pose proof (sum_to_le t _ _ (fun n Hn => hoeffding valid chances t 1 n (level n) (-1) (proj1 Hn)
    ltac:(lra))) as B.
  apply (Rle_trans _ _ _ B) in tails; unfold sum_to, chance in tails; rewrite S_INR;
    pose proof (pos_INR t).
  assert (/ (INR t + 2) ^ 2 <= / (INR t + 1) - / (INR t + 1 + 1)); [|nra].
  replace (_ - _) with (/ ((INR t + 1) * (INR t + 2))) by (field; lra); apply Rinv_le_contravar;
    nra.
Qed.

Lemma expect_early K p pi pi' T : (forall h, (length h < T)%nat -> pi h = pi' h) ->
  forall f f', (forall h, length h = T -> f h = f' h) -> expect K p pi T f = expect K p pi' T f'.
Proof.
  induction T; intros same f f' H; [now apply H|]; apply IHT; [auto|]; intros h <-;
    unfold one_round.
  rewrite same by lia; apply sum_ext; intros; now rewrite !H.
Qed.

(* A worse rival is pulled again only if its index, with the bonus of the last round, reaches ½. *)
Lemma rival_pulls_at r g T : 0 < g -> win_rate r 0 1 = 1 / 2 - g ->
  let c := sqrt (ln (INR T + 2)) in
  expected_pulls 2 (win_rate r 0) threshold_agent T 1
    <= 1 + (2 * c ^ 2 + sqrt 2 * c * sqrt PI + 2) / (2 * g ^ 2).
Proof.
  intros Hg rate c; set (clock (h : history) := ((min (length h) T + 2) ^ 2)%nat);
    unfold expected_pulls.
  rewrite (expect_early _ _ _ (always (fun h => threshold_choice (clock h) h)) T) with (f' :=
    fun h => INR (pulls 1 h));
    [|intros; unfold threshold_agent, always, clock; now rewrite Nat.min_l by lia | easy].
  eapply Rle_trans; [apply (optimistic_pulls (threshold_with_clock clock) (sigmoid_chances _) 1 1
    (fun n => g * INR n - c * sqrt (INR n)) (fun n => g * INR n + c * sqrt (INR n)))|].
  - intros h _ played some; left; unfold always, threshold_choice in played.
    destruct (Nat.eqb_spec (pulls 1 h) 0); [lia|]; destruct Rle_dec as [high|];
      [|simpl in played; lra].
    destruct (clock_bonus (min (length h) T)) as [large E]; fold (clock h) in E.
    pose proof (ucb_index_excess (clock h) h 1 (1 / 2) ltac:(lra) some) as B.
    assert (sqrt (ln (INR (clock h)) / 2) <= c).
    { apply sqrt_le_1_alt; rewrite E; pose proof (pos_INR (min (length h) T)).
      pose proof (le_INR _ _ (Nat.le_min_r (length h) T));
        pose proof (ln_le (INR (min (length h) T) + 2) (INR T + 2)); lra. }
    change (sigmoid (r 1%nat - r 0%nat)) with (win_rate r 0 1); rewrite rate.
    pose proof (pos_INR (pulls 1 h)); pose proof (sqrt_pos (INR (pulls 1 h))); nra.
  - pose proof (sum_of_high_tails T g c Hg (sqrt_pos _)) as high; pose proof (pos_INR T).
    pose proof (Rmult_le_compat_l _ _ _ (pos_INR T) (low_tails_at T T g Hg)) as low; fold c in low.
    assert (INR T * / (INR T + 2) ^ 2 <= 1) by (apply Rle_div_l; nra).
    assert (0 < / (4 * g ^ 2)) by (apply Rinv_0_lt_compat; nra).
    replace (_ / (2 * g ^ 2)) with
      ((2 * c ^ 2 + sqrt 2 * c * sqrt PI + 1) / (2 * g ^ 2) + 2 * / (4 * g ^ 2))
      by (field; lra); nra.
Qed.

Lemma baseline_win_rate r : win_rate r 0 0 = 1 / 2.
Proof. unfold win_rate; rewrite Rminus_eq_0; apply sigmoid_at_zero. Qed.

(* Where the baseline is the worse arm, its pulls stay bounded. *)
Lemma baseline_pulls r : r 0%nat < r 1%nat ->
  exists B, for_large (fun T => expected_pulls 2 (win_rate r 0) threshold_agent T 0 <= B).
Proof.
  intros H; eexists; exists O; intros T _; apply (baseline_pulls_at r (win_rate r 0 1 - 1 / 2));
    [|ring].
  rewrite <- (baseline_win_rate r); apply Rlt_Rminus, sigmoid_increasing; lra.
Qed.

(* Either way, the worse arm has of order ln T pulls at most. *)
Lemma threshold_is_good : uniformly_good_on_btl 2 0 (fun _ => threshold_agent).
Proof.
  split; [intros _; apply threshold_is_learner|]; intros r _ a alpha Ha worse Halpha.
  set (g := win_rate r 0 1 - 1 / 2); pose proof (baseline_win_rate r).
  assert (cases : a = 0%nat /\ 0 < g \/ a = 1%nat /\ g < 0).
  { pose proof (argmax_lt 2 (win_rate r 0) ltac:(lia)); unfold maximum, g in *.
    destruct a as [|[]], (argmax 2 _) as [|[]]; try lia; try lra; [left | right]; split; auto;
      lra. }
  assert (0 < / g ^ 2) by (apply Rinv_0_lt_compat; nra).
  apply (logarithmic_is_small _ (1 + 10 * / g ^ 2)); [easy | |].
  { intros; apply expected_pulls_nonneg; [apply threshold_is_learner | apply sigmoid_chances]. }
  intros T HT HL; destruct cases as [[-> Hg] | [-> Hg]].
  - eapply Rle_trans; [apply (baseline_pulls_at r g); [easy | unfold g; ring]|].
    replace (1 / (4 * g ^ 2)) with (/ g ^ 2 / 4) by (field; lra); nra.
  - eapply Rle_trans; [apply (rival_pulls_at r (- g)); [lra | unfold g; ring]|].
    assert (1 / 2 < ln (INR T + 2) <= 3 * ln (INR T)).
    { split; [apply clock_bonus|];
      pose proof (ln_tangent ((INR T + 2) / INR T) ltac:(apply Rdiv_lt_0_compat; lra)) as B.
      rewrite ln_div in B by lra; assert ((INR T + 2) / INR T <= 3) by (apply Rle_div_l; lra);
        lra. }
    set (L := ln (INR T)) in *; set (l := ln (INR T + 2)) in *; pose proof PI_4;
      pose proof PI_RGT_0.
    rewrite pow2_sqrt, <- !sqrt_mult by lra; set (x := sqrt _).
    assert (x <= 6 * L) by (rewrite <- (sqrt_square (6 * L)) by lra; apply sqrt_le_1_alt; nra).
    replace (_ / (2 * (- g) ^ 2)) with ((2 * l + x + 2) / 2 * / g ^ 2) by (field; lra); nra.
Qed.
