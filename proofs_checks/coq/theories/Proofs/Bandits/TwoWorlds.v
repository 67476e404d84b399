(* Le Cam's two-point method, on two arms whose rewards differ by 1/√T.

   indistinguishable      no statistic in [0, 1] differs by more than ½ between the two signs
   root_regret            so regret is of order √T for one of them
   no_polylog_bound       and no learner meets a bound that is a power of ln T
   two_arms_meet_assumptions   the two arms are in the paper's setting *)
From OLE Require Export Definitions.PrintedBounds Proofs.Bandits.ChangeOfMeasure Proofs.Classes.Eluder.

Definition first_arm_plays := total (fun i => if i / 2 =? 0 then 1 else 0).

(* The regret in each world, from the plays of the first arm. *)
Lemma two_arm_regret x h : 0 <= x ->
  0 <= first_arm_plays h <= INR (length h) /\
  duel_regret 2 (two_arms x) h = x * (INR (length h) - first_arm_plays h) /\
  duel_regret 2 (two_arms (- x)) h = x * first_arm_plays h.
Proof.
  intros Hx; unfold duel_regret, first_arm_plays, gap.
  rewrite (maximum_is 2 (two_arms x) 0), (maximum_is 2 (two_arms (- x)) 1);
    try lia; try (intros [|b] _; unfold two_arms; simpl; lra).
  induction h as [|[i w] h IH]; cbn [total length]; [simpl; lra|].
  destruct IH as (? & -> & ->); rewrite S_INR; unfold two_arms; destruct (i / 2 =? 0);
    cbn [Nat.eqb]; lra.
Qed.

(* While T·(x − x′)² ≤ 4, no statistic in [0, 1] differs by more than ½ between x and x′. *)
Lemma close_worlds pi T x x' Z : is_learner 4 pi -> INR T * (x - x') ^ 2 <= 4 ->
  (forall h, length h = T -> 0 <= Z h <= 1) ->
  expect 4 (duel_win_rate 2 (two_arms x)) pi T Z - expect 4 (duel_win_rate 2 (two_arms x')) pi T Z
  <= 1 / 2.
Proof.
  intros valid close HZ; set (p := duel_win_rate 2 (two_arms x)).
  set (q := duel_win_rate 2 (two_arms x')); set (y := expect 4 q pi T Z).
  set (v := - (2 * y + 2 ^ 2 / 8)).
  assert (Hy : 0 <= y <= 1).
  { rewrite <- (expect_constant (p := q) valid T 0) at 1.
    rewrite <- (expect_constant (p := q) valid T 1).
    split; apply (expect_le valid (sigmoid_chances _)); intros; now apply HZ. }
  pose proof (change_of_measure 4 p q pi
    valid (fun _ => sigmoid_range _) (fun _ => sigmoid_range _) T Z (2 + v) v HZ) as B.
  cbv zeta in B; fold y in B.
  assert (divergence 4 p q pi T <= 0 + INR T * ((x - x') ^ 2 / 8)).
  { apply (supermartingale valid (sigmoid_chances _)); intros h; apply (one_round_le valid).
    intros i _; cbn [total]; enough (kl (p i) (q i) <= (x - x') ^ 2 / 8) by lra.
    eapply Rle_trans; [apply kl_from_above|]; pose proof (pow2_ge_0 (x - x')).
    unfold two_arms; destruct (i / 2 =? 0), (i mod 2 =? 0); lra. }
  assert ((y * exp 2 + (1 - y)) * exp v <= 1).
  { rewrite <- exp_0 at 2; rewrite <- (Rplus_opp_r (2 * y + 2 ^ 2 / 8)), exp_plus.
    apply Rmult_le_compat_r; [left; apply exp_pos | now apply hoeffding_lemma]. }
  rewrite exp_plus in B; assert (v = - (2 * y + 1 / 2)) by (unfold v; lra); lra.
Qed.

Section TwoWorlds.
Variables (pi : learner) (T : nat).
Hypothesis valid : is_learner 4 pi.
Hypothesis rounds : (1 <= T)%nat.
Let x := 1 / sqrt (INR T).
Let E theta := expect 4 (duel_win_rate 2 (two_arms theta)) pi T.
Let chances theta : are_chances (duel_win_rate 2 (two_arms theta)) := sigmoid_chances _.

Lemma small_gap : 0 < x <= 1 /\ x * INR T = sqrt (INR T) /\ x ^ 2 * INR T = 1.
Proof.
  pose proof (INR_ge_1 T rounds); pose proof (sqrt_sqrt (INR T) (pos_INR T));
    pose proof (sqrt_pos (INR T)).
  assert (1 <= sqrt (INR T)) by nra; assert (x * sqrt (INR T) = 1) by (unfold x; field; lra).
  clearbody x; assert (x * INR T = sqrt (INR T)) by nra; repeat split; nra.
Qed.

(* No statistic in [0, 1] differs by more than ½ between the two signs. *)
Lemma indistinguishable Z : (forall h, length h = T -> 0 <= Z h <= 1) -> E x Z - E (- x) Z <= 1 / 2.
Proof. apply close_worlds; [easy | pose proof small_gap; lra]. Qed.

(* Regret is of order √T for one of the two signs. *)
Lemma root_regret :
  expect_on_two_arms x pi T (fun r => reaches r (sqrt (INR T) / 2))
    + expect_on_two_arms (- x) pi T (fun r => reaches r (sqrt (INR T) / 2)) >= 1 / 2 /\
  expect_on_two_arms x pi T (fun r => r) + expect_on_two_arms (- x) pi T (fun r => r)
    >= sqrt (INR T) / 2.
Proof.
  destruct small_gap as ([Hx _] & root & _); pose proof (INR_ge_1 T rounds).
  assert (both : forall (f Z : R -> R) c, 0 <= c ->
    (forall n, 0 <= n <= INR T -> 0 <= Z n <= 1 /\ c - c * Z n <= f (x * (INR T - n)) /\
      c * Z n <= f (x * n)) ->
    expect_on_two_arms x pi T f + expect_on_two_arms (- x) pi T f >= c / 2).
  { intros f Z c Hc HZ; set (S h := Z (first_arm_plays h)).
    assert (facts : forall h, length h = T -> 0 <= S h <= 1 /\
      c - c * S h <= f (duel_regret 2 (two_arms x) h) /\
        c * S h <= f (duel_regret 2 (two_arms (- x)) h)).
    { intros h Hh; destruct (two_arm_regret x h) as (? & -> & ->); [lra|]; rewrite Hh in *;
        now apply HZ. }
    assert (A : E x (fun h => c - c * S h) <= expect_on_two_arms x pi T f)
      by (apply (expect_le valid (chances _)); intros; now apply facts).
    assert (B : E (- x) (fun h => c * S h) <= expect_on_two_arms (- x) pi T f)
      by (apply (expect_le valid (chances _)); intros; now apply facts).
    pose proof (indistinguishable S (fun h Hh => proj1 (facts h Hh))); unfold E in *.
    rewrite expect_minus, (expect_constant valid) in A; rewrite expect_scale in A;
      rewrite expect_scale in B; nra. }
  rewrite <- root; split.
  - apply (both _ (fun n => reaches n (INR T / 2))); [lra|]; intros n Hn.
    unfold reaches; repeat destruct Rle_dec; repeat split; nra.
  - apply (both _ (fun n => n / INR T)); [nra|]; intros n Hn.
    repeat split; [apply Rdiv_le_0_compat | apply Rle_div_l | right; field | right; field]; lra.
Qed.
End TwoWorlds.

Lemma two_arms_differ x y a : Rabs (two_arms x a - two_arms y a) = Rabs (x - y) / 2.
Proof. unfold two_arms, Rabs; destruct (a =? 0); repeat destruct Rcase_abs; lra. Qed.

(* One query settles the other action, so the eluder dimension is at most 1. *)
Lemma two_arms_eluder epsilon : eluder_at_most two_arm_class epsilon 1.
Proof. apply (scalar_eluder_one 2 two_arms); intros; now rewrite !two_arms_differ. Qed.

(* The two arms meet Assumptions 2.1 to 2.3. *)
Lemma two_arms_meet_assumptions : meets_assumptions two_arm_class.
Proof.
  apply (scalar_meets_assumptions _ _ (1 / 2)); intros; [|rewrite two_arms_differ; lra].
  unfold two_arms; destruct (a =? 0); lra.
Qed.

(* No learner keeps its regret below √T/2 with probability above 3/4. *)
Lemma not_achievable T delta bound :
  (1 <= T)%nat -> delta < 1 / 4 -> bound < sqrt (INR T) / 2 ->
  ~ achievable two_arm_class T delta bound.
Proof.
  intros HT Hdelta Hbound (pi & valid & meets).
  destruct (root_regret pi T valid HT) as [often _]; destruct (small_gap T HT) as [Hx _].
  assert (rare : forall theta, -1 <= theta <= 1 ->
    expect_on_two_arms theta pi T (fun r => reaches r (sqrt (INR T) / 2)) <= delta).
  { intros theta H%(in_unit_ball (fun _ => theta))%meets.
    change (expect_on_two_arms theta pi T (reaches bound) >= 1 - delta) in H; apply Rle_trans
      with (expect_on_two_arms theta pi T (fun r => 1 - reaches bound r)).
    - apply (expect_le valid (sigmoid_chances _)); intros; unfold reaches; repeat destruct Rle_dec;
        lra.
    - unfold expect_on_two_arms in *; rewrite expect_minus, (expect_constant valid); lra. }
  pose proof (rare (1 / sqrt (INR T))); pose proof (rare (- (1 / sqrt (INR T)))); lra.
Qed.

(* A power of ln T is below √T, for large T. *)
Lemma polylog_below_root C k a b c : 0 < c ->
  for_large (fun T => (2 <= T)%nat /\ polylog C k T * (a * ln (INR T) + b) < c * sqrt (INR T)).
Proof.
  intros Hc; set (B := Rabs (C * a) + Rabs (C * b)).
  apply (for_large_imply _ _
    (for_large_and _ _ (for_large_ln 0) (polylog_below_power (B / c) (k + 1) (/ 2) ltac:(lra)))).
  intros T ([HT HL] & small); split; [now apply (INR_lt 1)|]; unfold polylog.
  rewrite Rpower_sqrt, Rpower_plus, Rpower_1 in small by lra; set (L := ln (INR T)) in *.
  pose proof (Rpower_positive (1 + L) k); set (P := Rpower _ k) in *.
  assert (C * (a * L + b) <= B * (1 + L)).
  { pose proof (Rle_abs (C * a)); pose proof (Rle_abs (C * b)).
    pose proof (Rabs_pos (C * a)); pose proof (Rabs_pos (C * b)); unfold B; nra. }
  apply Rle_lt_trans with (c * (B / c * (P * (1 + L)))); [|now apply Rmult_lt_compat_l].
  replace (c * _) with (B * (1 + L) * P) by (field; lra); nra.
Qed.

(* T terms of c/T sum to c. *)
Lemma constant_sums T c : (2 <= T)%nat -> sum_to T (fun _ => c / INR T) = c.
Proof. intros H%(lt_INR 1); unfold sum_to; rewrite sum_constant; simpl in H; field; lra. Qed.

Lemma are_schedules T : (2 <= T)%nat ->
  is_schedule (growing_schedule T) /\ is_schedule (constant_schedule T).
Proof.
  intros H; split; intros t; cbn [step_size ensemble_size batch_size growing_schedule
    constant_schedule];
    (split; [apply Rdiv_lt_0_compat; [lra | apply lt_0_INR] |]); lia.
Qed.

(* With growing sizes the three further terms are of order ln T at most. *)
Lemma growing_approximation T v sigma : (2 <= T)%nat ->
  0 <= approximation (growing_schedule T) v sigma T
    <= 2 + sqrt (v ^ 2) + 4 * sigma ^ 2 * ln (INR T).
Proof.
  intros HT; unfold approximation; cbn [growing_schedule step_size ensemble_size batch_size].
  rewrite !constant_sums by easy; set (B := sum_to T _); pose proof (pow2_ge_0 sigma).
  assert (0 <= B).
  { apply sum_to_nonneg; intros; apply Rdiv_le_0_compat; [easy | apply lt_0_INR; lia]. }
  assert (B <= 2 * sigma ^ 2 * ln (1 + INR T) - 2 * sigma ^ 2 * ln (1 + INR 0)) as harmonic.
  { apply (sum_to_telescope _ _ (fun n => 2 * sigma ^ 2 * ln (1 + INR n))); intros n.
    rewrite Nat.max_r, S_INR by lia; pose proof (pos_INR n); set (t := INR n) in *.
    pose proof (ln_tangent ((1 + t) / (1 + (t + 1))) ltac:(apply Rdiv_lt_0_compat; lra)) as E.
    rewrite ln_div in E by lra.
    assert (0 <= t / ((t + 1) * (t + 2))) by (apply Rdiv_le_0_compat; nra).
    assert (/ (t + 1) + t / ((t + 1) * (t + 2)) = 2 * (1 - (1 + t) / (1 + (t + 1))))
      by (field; lra).
    assert (/ (t + 1) <= 2 * (ln (1 + (t + 1)) - ln (1 + t))) as each by lra.
    apply (Rmult_le_compat_l (sigma ^ 2)) in each; lra. }
  change (INR 0) with 0 in harmonic; rewrite Rplus_0_r, ln_1 in harmonic.
  assert (2 <= INR T) by apply (le_INR 2 _ HT).
  assert (ln (1 + INR T) <= ln (INR T * INR T)) as square by (apply ln_le; nra).
  rewrite ln_mult in square by lra; apply (Rmult_le_compat_l (sigma ^ 2)) in square; [|easy].
  pose proof (sqrt_pos (v ^ 2)); pose proof (sqrt_pos B); pose proof (sqrt_sqrt B ltac:(easy)).
  assert (sqrt B <= 1 + B) by nra; lra.
Qed.

Lemma no_polylog_bound C k a b v sigma delta (bound : R -> R -> R) : delta < 1 / 4 ->
  (forall L A, bound L A = a * L + b * A) ->
  for_large (fun T => let s := growing_schedule T in is_schedule s /\
    ~ achievable two_arm_class T delta
      (polylog C k T * bound (ln (INR T)) (approximation s v sigma T))).
Proof.
  intros Hdelta linear; set (c := Rabs (C * b)).
  apply (for_large_imply _ _ (polylog_below_root 1 k (C * a + c * (4 * sigma ^ 2))
    (c * (2 + sqrt (v ^ 2))) (1 / 2) ltac:(lra))).
  intros T [HT small] s; split; [now apply are_schedules|]; apply not_achievable; [lia | easy |].
  pose proof (growing_approximation T v sigma HT) as [low high]; fold s in low, high.
  replace (sqrt (INR T) / 2) with (1 / 2 * sqrt (INR T)) by lra.
  eapply Rle_lt_trans; [|apply small]; rewrite linear; unfold polylog.
  pose proof (Rpower_positive (1 + ln (INR T)) k); set (P := Rpower _ k) in *.
  set (A := approximation s v sigma T) in *; set (most := 2 + _ + _) in high.
  assert (C * b * A <= c * most) as capped.
  { apply Rle_trans with (c * A);
      [apply Rmult_le_compat_r, Rle_abs | apply Rmult_le_compat_l; [apply Rabs_pos|]]; easy. }
  apply (Rmult_le_compat_l P) in capped; unfold most in capped; lra.
Qed.
