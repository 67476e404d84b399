(* From the index as a confidence bound to regret: with √T, with a gap, and with a KL penalty. *)
From OLE Require Export Proofs.Linear.Tracking Proofs.Contexts.Softmax.

Section Regret.
Variables (P : linear_problem) (A : linear_agent) (theta : point) (pull delta : R) (T : nat).
Hypothesis (HA : is_proved_agent P A) (instance : is_linear_instance P A theta pull) (Hdelta :
  0 < delta).
Notation z := (true_logits P theta).
Notation E := (linear_radius (dim P) T delta pull).
Notation kappa := (linear_optimism (swarm A) E).
Notation B := (221 / 100 * E).
Notation Q := (5 / 4 * potential (dim P) T).
Notation calm := (is_calm P A theta T delta).
Let w2 h c a := width2 P A h (features P c a).
Let HS := proj1 instance.
Let Hd := proj1 (proj2 instance).
Let logits := proj1 (proj2 (proj2 instance)).
Let between := linear_index_between P A theta pull HA instance T delta.
Let positive := radius_positive P A theta pull instance T delta.

(* A round that is not calm costs at most `worst`, and comes with probability δ. *)
Lemma expected_when_calm pi cost limit worst bound : is_policy P pi -> 0 <= worst ->
  (forall h c a, cost h c a <= worst /\ 0 <= limit h c a) ->
  (forall h c, calm h -> sum (arms P) (fun a => pi h c a * cost h c a)
    <= sum (arms P) (fun a => pi h c a * limit h c a)) ->
  (forall h, length h = T -> along P limit h <= bound) ->
  expect_in P z pi T (along P cost) <= bound + worst * delta * INR T.
Proof.
  intros Hpi Hworst range round total;
    set (alarmed h := reaches (peak (alarm P A theta) h) (/ delta)).
  eapply Rle_trans; [apply (compare_rounds HS Hpi T _
    (fun h c a => limit h c a + worst * alarmed h))|].
  - intros h c short; unfold alarmed, reaches; destruct Rle_dec.
    + apply mix_le; [apply Hpi|]; intros a _; specialize (range h c a); lra.
    + rewrite mix_plus, (mix_constant _ _ _ (Hpi c h)), Rmult_0_r, Rplus_0_r; apply round; split;
      [lra | lia].
  - rewrite expect_along_plus, expect_along_scale, Rmult_assoc, (Rmult_comm delta).
    apply Rplus_le_compat; [now apply expect_in_below|]; apply Rmult_le_compat_l; [easy|].
    apply expect_along_history; auto; intros; now apply rarely_alarmed.
Qed.

(* By Cauchy–Schwarz, the widths sum to at most √(TQ). *)
Lemma widths_sum_to_root h : length h = T -> along P (fun h c a => B * sqrt (w2 h c a)) h
  <= B * sqrt (INR T * Q).
Proof.
  intros Hh; rewrite along_scale; apply Rmult_le_compat_l; [lra|].
  pose proof (along_cauchy P (fun _ _ _ => 1) (fun h c a => sqrt (w2 h c a)) h) as C; cbv beta in C.
  rewrite along_constant, along_scale, Hh, Rmult_1_l in C.
  rewrite <- (sqrt_pow2 (along _ _ _)) by (apply along_nonneg; intros; apply sqrt_pos).
  apply sqrt_le_1_alt, (Rle_trans _ _ _ C); rewrite pow1, Rmult_1_r; apply Rmult_le_compat_l;
    [apply pos_INR|].
  eapply Rle_trans; [|apply (elliptical_potential HA Hd T h); lia].
  apply along_le; intros; right; apply pow2_sqrt, (width2_nonneg HA).
Qed.

Lemma squares_sum k h : 0 <= k -> length h = T -> along P (fun h c a => k * w2 h c a) h <= k * Q.
Proof.
  intros; rewrite along_scale; apply Rmult_le_compat_l; [easy|];
    apply (elliptical_potential HA Hd); lia.
Qed.

Notation greedy := (linear_greedy P A kappa).
Notation choice h c := (argmax (arms P) (linear_index P A kappa h c)).

(* The played arm's index is above the best arm's, which is above the best logit. *)
Lemma gap_within_width h c : calm h -> gap (arms P) (z c) (choice h c)
  <= B * sqrt (w2 h c (choice h c)).
Proof.
  intros H; pose proof (between h c (choice h c) H);
    pose proof (between h c (argmax (arms P) (z c)) H).
  pose proof (maximum_ge (arms P) (linear_index P A kappa h c) _ (argmax_lt _ (z c) (proj1 HS))).
  unfold gap, maximum, w2 in *; lra.
Qed.

Lemma greedy_regret limit bound : (forall h c a, 0 <= limit h c a) ->
  (forall h c, calm h -> gap (arms P) (z c) (choice h c) <= limit h c (choice h c)) ->
  (forall h, length h = T -> along P limit h <= bound) ->
    has_regret_at_most P z greedy T delta bound.
Proof.
  intros nonneg round total.
  assert (Hpi : is_policy P greedy) by (intros c h; apply first_best_law, HS); split.
  - eapply Rle_trans; [|now apply (rarely_alarmed P A theta HA greedy T delta)].
    apply (expect_le (questions_valid HS Hpi) (sigmoid_chances _)); intros h possible Hh.
    unfold exceeds, reaches; destruct Rlt_dec as [above|], Rle_dec; try lra.
    enough (plain_regret P z h <= along P limit h) by (specialize (total h Hh); lra).
    assert (H : calm h) by (split; [lra | lia]); clear - H possible round.
    induction h as [|[q won] h IH]; unfold plain_regret in *; cbn [along]; [lra|].
    apply calm_before in H; destruct possible as (before & _ & played).
    apply Rplus_le_compat; [auto|]; unfold questions, linear_greedy, first_best, asked in *.
    destruct (Nat.eqb_spec (q mod arms P) (choice h (q / arms P)%nat)) as [->|]; [auto | lra].
  - apply (expected_when_calm greedy _ limit); auto; [lra | |].
    + split; [|easy]; pose proof (logits c a); pose proof (logits c (argmax (arms P) (z c)));
      unfold gap, maximum; lra.
    + intros; unfold linear_greedy; rewrite !first_best_mean by apply HS; auto.
Qed.

Lemma linear_root_bound : has_regret_at_most P z greedy T delta (B * sqrt (INR T * Q)).
Proof.
  apply (greedy_regret (fun h c a => B * sqrt (w2 h c a))); auto using gap_within_width,
    widths_sum_to_root.
  intros; apply Rmult_le_pos; [lra | apply sqrt_pos].
Qed.

(* A gap that is 0 or at least Δ is at most its square over Δ. *)
Lemma linear_gap_bound Delta : 0 < Delta ->
  (forall c a, (a < arms P)%nat -> gap (arms P) (z c) a = 0 \/ Delta <= gap (arms P) (z c) a) ->
  has_regret_at_most P z greedy T delta (B ^ 2 / Delta * Q).
Proof.
  intros HDelta gaps; assert (Hk : 0 <= B ^ 2 / Delta) by (apply Rdiv_le_0_compat; nra).
  assert (nonneg : forall h c a, 0 <= B ^ 2 / Delta * w2 h c a)
    by (intros; apply Rmult_le_pos; [easy | apply (width2_nonneg HA)]).
  apply (greedy_regret _ _ nonneg); [|intros; now apply squares_sum].
  intros h c H%(gap_within_width h c);
    destruct (gaps c (choice h c) (argmax_lt _ _ (proj1 HS))) as [-> | large]; [easy|].
  rewrite <- (pow2_sqrt (w2 _ _ _)) by apply (width2_nonneg HA); set (w := sqrt _) in *.
  replace (B ^ 2 / Delta * w ^ 2) with ((B * w) ^ 2 / Delta) by (field; lra); apply Rle_div_r; nra.
Qed.

(* The shortfall is at most the mean squared width under the policy that is played. *)
Lemma linear_penalised_bound eta reference : 0 < eta ->
  (forall c, is_reference (arms P) (reference c)) ->
  let pi := linear_soft P A kappa eta reference in
  expect_in P z pi T (along P (fun h c _ => shortfall (arms P) eta (reference c) (z c) (pi h c)))
  <= eta / 2 * B ^ 2 * Q + 4 * delta * INR T.
Proof.
  intros Heta Href pi; assert (Hk : 0 <= eta / 2 * B ^ 2) by (apply Rmult_le_pos; nra).
  assert (Hpi : is_policy P pi) by (intros c h; apply softmax_law, Href).
  apply (expected_when_calm pi _ (fun h c a => eta / 2 * B ^ 2 * w2 h c a));
    auto using squares_sum; [lra | |].
  - split; [apply shortfall_at_most; auto using project_range | apply Rmult_le_pos;
    [easy | apply (width2_nonneg HA)]].
  - intros h c H; rewrite (mix_constant _ _ _ (Hpi c h)); eapply Rle_trans.
    { apply (shortfall_of_optimist Heta (Href c)); intros a; pose proof (between h c a H);
      pose proof (logits c a).
      pose proof (project_cases (linear_index P A kappa h c a)); lra. }
    rewrite <- mix_scale; apply mix_le; [apply Hpi|]; intros a _; rewrite Rmult_assoc.
    apply Rmult_le_compat_l; [lra|]; eapply Rle_trans; [apply clipping_helps, logits|].
    rewrite <- (pow2_sqrt (w2 _ _ _)), <- Rpow_mult_distr by apply (width2_nonneg HA).
    now apply pow_incr, between.
Qed.

(* The same holds in expectation for plans, whose index is the mean over their trajectories. *)
Lemma linear_plan_bound plans leads : (1 <= plans)%nat ->
  (forall c p, is_law (arms P) (leads c p)) ->
  expect_in P z (linear_planner P A kappa plans leads) T (along P (fun h c _ =>
    gap plans (plan_value (arms P) (leads c) (z c)) (chosen_plan P A kappa plans leads h c)))
  <= B * sqrt (INR T * Q) + 2 * delta * INR T.
Proof.
  intros some laws; apply (expected_when_calm _ _ (fun h c a => B * sqrt (w2 h c a)));
    auto using widths_sum_to_root; [intros c h; apply laws | lra | |].
  - split; [|apply Rmult_le_pos; [lra | apply sqrt_pos]].
    assert (range : forall p, -1 <= plan_value (arms P) (leads c) (z c) p <= 1)
      by (split; [apply mix_above | apply mix_below]; auto; intros; apply logits).
    unfold gap, maximum; pose proof (range (chosen_plan P A kappa plans leads h c)).
    pose proof (range (argmax plans (plan_value (arms P) (leads c) (z c)))); lra.
  - intros h c H; unfold linear_planner; rewrite mix_constant by easy.
    set (hope := plan_value (arms P) (leads c) (linear_index P A kappa h c)).
    set (value := plan_value (arms P) (leads c) (z c)); set (p := chosen_plan _ _ _ _ _ _ _).
    assert (maximum plans value <= hope p).
    { eapply Rle_trans; [|apply (maximum_ge plans hope _ (argmax_lt _ value some))].
      apply mix_le; [easy|]; intros a _; pose proof (between h c a H); lra. }
    enough (hope p <= value p + sum (arms P) (fun a => leads c p a * (B * sqrt (w2 h c a))))
      by (unfold gap; lra).
    unfold value, plan_value; rewrite <- mix_plus; apply mix_le; [easy|].
    intros a _; pose proof (between h c a H); unfold w2; lra.
Qed.
End Regret.
