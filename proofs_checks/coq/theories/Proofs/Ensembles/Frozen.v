(* With small steps the particles stay where they started.

   displacement     a particle moves no further than its drift and noise
   stays_above      Markov's inequality, for any weighted mean of the particles
   frozen_event     with tiny steps, what follows from staying above 1/8 happens
   below_linear     the printed bounds are then below every linear function *)
From OLE Require Export Definitions.Bandits Definitions.Algorithm Proofs.Analysis.Means
  Proofs.Analysis.Calculus.
From OLE Require Export Definitions.PrintedBounds Proofs.Ensembles.Printed.

(* Projection cannot lengthen a step. *)
Lemma displacement x step : -1 <= x <= 1 -> Rabs (project (x + step) - x) <= Rabs step.
Proof.
  unfold project, Rmax, Rmin, Rabs; repeat destruct Rle_dec; repeat destruct Rcase_abs; lra.
Qed.

(* Markov's inequality, for any weighted mean of the particles. *)
Lemma stays_above {Omega} (Pr : law Omega) eta beta G theta N (c : nat -> R) T level p :
  is_langevin_run Pr eta beta G theta -> 0 <= eta -> 0 < level -> sum N (fun i => Rabs (c i)) = 1 ->
  probability_at_least Pr (fun w => level <= sum N (fun i => c i * theta w O i)) p ->
  probability_at_least Pr (fun w => forall t, (t <= T)%nat ->
    level / 2 <= sum N (fun i => c i * theta w t i))
    (p - 2 * INR T * (eta * G + sqrt (2 * eta * beta)) / level).
Proof.
  intros (drift & noise & size & run) Heta Hlevel weights (f & F & Hp & below).
  pose proof (sqrt_pos (2 * eta * beta)); set (s := sqrt (2 * eta * beta)) in *.
  set (move w t := sum N (fun i => Rabs (c i) * (eta * G + s * size w t i))).
  assert (one_step : forall w t i,
    Rabs (theta w (S t) i - theta w t i) <= eta * G + s * size w t i).
  { intros w t i; destruct (run t i) as (_ & _ & step);
      destruct (step w) as (inside & bounded & small & ->).
    unfold Rminus at 2; rewrite Rplus_assoc; eapply Rle_trans; [now apply displacement|].
    eapply Rle_trans; [apply Rabs_triang|].
    rewrite Rabs_Ropp, !Rabs_mult, (Rabs_pos_eq eta), (Rabs_pos_eq s) by easy; nra. }
  assert (forward : forall w t, 0 <= move w t).
  { intros; apply sum_nonneg; intros i _; apply Rmult_le_pos; [apply Rabs_pos|].
    eapply Rle_trans; [apply Rabs_pos | apply one_step]. }
  assert (near : forall w t,
    sum N (fun i => c i * theta w O i) - sum t (move w) <= sum N (fun i => c i * theta w t i)).
  { induction t; simpl; [lra|].
    enough (sum N (fun i => c i * theta w t i) - sum N (fun i => c i * theta w (S t) i) <= move w t)
      by lra.
    rewrite <- sum_minus; apply sum_le; intros i _; rewrite <- Rmult_minus_distr_l.
    eapply Rle_trans; [apply Rle_abs|]; rewrite Rabs_mult, Rabs_minus_sym.
    apply Rmult_le_compat_l; auto using Rabs_pos. }
  set (mean_move t := sum N (fun i =>
    Rabs (c i) * (eta * G + s * mean Pr (fun w => size w t i)))).
  assert (travel : mean_is Pr (fun w => sum T (move w)) (sum T mean_move)).
  { apply (mean_is_sum Pr T (fun t w => move w t)); intros t _; apply mean_is_sum; intros i _.
    destruct (run t i) as [? _]; find_mean. }
  assert (sum T mean_move <= INR T * (eta * G + s)).
  { rewrite <- sum_constant; apply sum_le; intros t _.
    rewrite <- (Rmult_1_l (eta * G + s)), <- weights, <- sum_scale_right; apply sum_le; intros i _.
    destruct (run t i) as (_ & ? & _); apply Rmult_le_compat_l; [apply Rabs_pos | nra]. }
  assert (0 < 2 / level) by (apply Rdiv_lt_0_compat; lra);
    assert (2 / level * level = 2) by (field; lra).
  eassert (mean_is Pr (fun w => f w - 2 / level * sum T (move w)) _) as [F' E] by find_mean.
  eexists; split; [exact F'|]; split; [rewrite E; unfold Rdiv in *; nra|]; intros w.
  destruct (below w) as [? starts]; pose proof (sum_nonneg T (move w) (fun t _ => forward w t)).
  split; [nra|]; intros positive t Ht; specialize (starts ltac:(nra)); specialize (near w t).
  assert (sum t (move w) <= sum T (move w)) by (clear - Ht forward; induction Ht; simpl;
    [|specialize (forward w m)]; lra).
  assert (sum T (move w) <= level / 2) by nra; lra.
Qed.

(* With tiny steps, what follows from staying above 1/8 happens. *)
Lemma frozen_event r T start (event : path -> Prop) sign : (2 <= T)%nat -> has_mild_losses r ->
  sign = 1 \/ sign = -1 -> (forall x, start x = (x 0%nat + sign * x 1%nat) / 2) ->
  (forall theta, (forall t i, -1 <= theta t i <= 1) ->
    (forall t, (t < T)%nat -> 1 / 8 <= start (theta t)) -> event theta) ->
  happens_when_frozen r T event.
Proof.
  intros HT%(lt_INR 1) mild signs linear follows Omega Pr theta algorithm; simpl in HT.
  pose proof (algorithm_is_a_run _ _ _ _ _ _ mild algorithm) as run.
  assert (Hsign : Rabs sign = 1) by (unfold Rabs; destruct Rcase_abs; lra).
  assert (starts : probability_at_least Pr (fun w => 1 / 4 <= start (theta w O)) (1 / 8)).
  { set (low i := if i =? 0 then 1 / 4 else sign * 5 / 8 - 3 / 8).
    eapply probability_imply; [apply (starts_in_box _ _ _ _ _ _ low (3 / 4) algorithm) | simpl;
      lra|].
    - lra.
    - intros i; unfold low; destruct (i =? 0); lra.
    - intros w box; pose proof (box 0%nat ltac:(lia)); pose proof (box 1%nat ltac:(lia)).
      rewrite linear; unfold low in *; simpl in *; destruct signs as [-> | ->]; lra. }
  assert (0 < 1 / (1000 * INR T) ^ 2) by (apply Rdiv_lt_0_compat; nra).
  eapply probability_imply;
    [apply (stays_above Pr _ _ _ theta 2 (fun i => (if i =? 0 then 1 else sign) * / 2) T (1 / 4)
      (1 / 8) run)| |].
  - now left.
  - lra.
  - simpl; rewrite !Rabs_mult, Hsign, !Rabs_pos_eq; lra.
  - apply (probability_imply _ _ _ _ _ starts); [lra | intros w; rewrite linear; simpl; lra].
  - cbn [frozen_schedule step_size]; set (eta := 1 / (1000 * INR T) ^ 2) in *.
    assert (E : eta * (1000 * INR T) ^ 2 = 1) by (unfold eta; field; lra).
    pose proof (sqrt_sqrt (2 * eta * 1) ltac:(lra)); set (s := sqrt _) in *.
    assert ((s * INR T) ^ 2 = 2 / 1000000) by nra; assert (s * INR T <= 2 / 1000) by nra.
    assert (0 < eta * INR T) by nra; assert (eta * INR T <= 1 / 1000000) by nra; lra.
  - intros w stays; apply follows; [intros; now apply (particles_inside _ _ _ _ _ _ algorithm)|].
    intros t Ht; specialize (stays t ltac:(lia)); rewrite linear;
      simpl in *; lra.
Qed.

(* The scale of every printed bound: √T times a square of the logarithm. *)
Definition root_scale T := sqrt (INR T) * (1 + ln (INR T)) ^ 2.

(* The printed bounds are below every linear function, for large T. *)
Lemma below_linear C k B c : 0 < c -> for_large (fun T => (2 <= T)%nat /\
  forall x, 0 <= x <= B * root_scale T -> polylog C k T * x < c * INR T).
Proof.
  intros Hc; apply (for_large_imply _ _ (for_large_and _ _ (for_large_ln 0)
    (polylog_below_power (Rabs C * B / c) (k + INR 2) (/ 2) ltac:(lra)))).
  intros T ([HT HL] & small); split; [now apply (INR_lt 1)|]; unfold polylog, root_scale;
    intros x Hx.
  rewrite Rpower_sqrt, Rpower_plus, Rpower_pow in small by lra; set (L := 1 + ln (INR T)) in *.
  pose proof (Rpower_positive L k); set (P := Rpower L k) in *.
  pose proof (sqrt_lt_R0 (INR T) ltac:(lra)); rewrite <- (sqrt_sqrt (INR T)) by lra;
    set (s := sqrt (INR T)) in *.
  apply (Rmult_lt_compat_l (c * s)) in small; [|nra].
  replace (c * s * (_ * _)) with (Rabs C * P * (B * (s * L ^ 2))) in small by (field; lra).
  pose proof (Rle_abs C); pose proof (Rabs_pos C);
    assert (0 <= Rabs C * P /\ C * P <= Rabs C * P) as [] by (split; nra).
  enough (C * P * x <= Rabs C * P * (B * (s * L ^ 2))) by lra;
    apply Rle_trans with (Rabs C * P * x); nra.
Qed.

Lemma within_root_scale T v sigma : (2 <= T)%nat ->
  0 <= 2 * ln (INR T) <= 2 * root_scale T /\
  0 <= sqrt (2 * INR T) * ln (INR T) <= 2 * root_scale T /\
  0 <= 2 * (1 + ln (INR T)) ^ 2 <= 2 * root_scale T /\
  0 <= sum_to T (step_size (frozen_schedule T)) <= root_scale T /\
  0 <= approximation (frozen_schedule T) v sigma T
    <= (1 + sqrt (v ^ 2 / 2) + sqrt (sigma ^ 2 / 1)) * root_scale T.
Proof.
  intros HT%(lt_INR 1); simpl in HT; pose proof (ln_positive _ HT).
  unfold approximation, root_scale, sum_to;
    cbn [frozen_schedule step_size ensemble_size batch_size].
  rewrite !sum_constant, !sqrt_mult_alt by lra; change (INR 2) with 2; change (INR 1) with 1.
  assert (0 <= INR T * (1 / (1000 * INR T) ^ 2) <= 1).
  { replace (_ * _) with (1 / (1000000 * INR T)) by (field; lra); split;
      [apply Rdiv_le_0_compat | apply Rle_div_l]; lra. }
  assert (1 <= sqrt (INR T)) by (rewrite <- sqrt_1; apply sqrt_le_1_alt; lra).
  pose proof (sqrt_pos 2); pose proof (sqrt_less 2 ltac:(lra) ltac:(lra)).
  pose proof (sqrt_pos (v ^ 2 / 2)); pose proof (sqrt_pos (sigma ^ 2 / 1)).
  set (s := sqrt (INR T)) in *; set (L := ln (INR T)) in *; set (Q := (1 + L) ^ 2).
  assert (1 + L <= Q) by (unfold Q; nra);
    assert (Q <= s * Q /\ s <= s * Q /\ 0 <= s * L <= s * Q) as (? & ? & ?) by (repeat split; nra).
  repeat split; nra.
Qed.

Lemma sum_at_least T c f : (forall t, (t < T)%nat -> c <= f t) -> c * INR T <= sum T f.
Proof. intros H; rewrite Rmult_comm, <- sum_constant; now apply sum_le. Qed.

(* While the mean particle is positive, OLE plays the first arm. *)
Lemma ole_on_two_arms kappa x : 0 < centre 2 x -> ole_choice 2 2 two_arms kappa x = O.
Proof.
  intros H; unfold ole_choice; cbn [argmax]; do 2 destruct Rlt_dec; auto; exfalso;
    replace (spread 2 two_arms x 1) with (spread 2 two_arms x 0) in *
      by (unfold spread, prediction, centre, two_arms; simpl; field);
    unfold prediction, centre, two_arms in *; simpl in *; lra.
Qed.

(* The error and the variance of the played reward, from the two particles. *)
Lemma ole_on_shifted_arms kappa x :
  let a := ole_choice 2 2 shifted_arms kappa x in
  prediction 2 shifted_arms x a - shifted_arms 0 a = centre 2 x / 4 /\
  spread 2 shifted_arms x a = half_difference x ^ 2 / 8.
Proof.
  unfold spread, prediction, centre, shifted_arms, half_difference; cbn [sum]; simpl INR; split;
    field.
Qed.
