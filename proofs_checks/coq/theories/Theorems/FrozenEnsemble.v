(* A small ensemble with small steps never moves: the bound improves while learning stops.

   frozen_ensemble          the mean particle stays near its start, whatever the data
   linear_regret            so Theorem 5.1, and the bound of order √T that its proof ends at, fail
   linear_error             so does eq. E.16; and Lemma E.3, if the past includes the particles
   linear_variances         and eq. E.11
   linear_bonuses           and eq. E.12 and Proposition E.4

   Each bound may carry any constant and any further power of ln T; the eluder dimension is 2. *)
From OLE Require Import Proofs.Ensembles.Frozen.

(* Claims: theorem-5.1/frozen-ensemble
   Pin: b753fc25 *)
Theorem frozen_ensemble : forall Omega (Pr : law Omega) eta beta G theta N T level p,
  is_langevin_run Pr eta beta G theta -> 0 <= eta -> 0 < level -> (1 <= N)%nat ->
  probability_at_least Pr (fun w => level <= centre N (theta w O)) p ->
  probability_at_least Pr (fun w => forall t, (t <= T)%nat -> level / 2 <= centre N (theta w t))
    (p - 2 * INR T * (eta * G + sqrt (2 * eta * beta)) / level).
Proof.
  intros Omega Pr eta beta G theta N T level p run Heta Hlevel HN%INR_ge_1 starts.
  assert (weighted : forall x, sum N (fun i => / INR N * x i) = centre N x) by (intros;
    rewrite sum_scale; apply Rmult_comm).
  eapply probability_imply;
    [apply (stays_above Pr eta beta G theta N (fun _ => / INR N) T level p); auto | lra |].
  - rewrite sum_constant, Rabs_pos_eq; [field | left; apply Rinv_0_lt_compat]; lra.
  - apply (probability_imply _ _ _ _ _ starts); [lra | intros w; now rewrite weighted].
  - intros w stays t Ht; rewrite <- weighted; now apply stays.
Qed.

Local Ltac when_frozen T sign :=
  apply (frozen_event T _ _ sign);
    [easy | unfold Rabs; destruct Rcase_abs; lra | intros; unfold centre, half_difference; simpl;
      field |].

(* The true θ is −½, so the first arm is the worse by ½. *)
(* Claims: theorem-5.1/fixed-ensemble, section-E.2/root-bound
   Pin: e4ff7654
   Lacks: That OLE's own gradient and prior meet the hypotheses on the drift and the start is left
   to the reader. *)
Theorem linear_regret : forall C k v sigma, for_large (fun T => forall kappa,
  happens_when_frozen T (centre 2) (fun theta =>
    let regret := sum T (fun t =>
      gap 2 (two_arms (- 1 / 2)) (ole_choice 2 2 two_arms kappa (theta t))) in
    let A := approximation (frozen_schedule T) v sigma T in
    regret > polylog C k T * (2 * ln (INR T) + A) /\
    regret > polylog C k T * (sqrt (2 * INR T) * ln (INR T) + A))).
Proof.
  intros; apply (for_large_imply _ _
    (below_linear C k (3 + sqrt (v ^ 2 / 2) + sqrt (sigma ^ 2 / 1)) (1 / 2) ltac:(lra))).
  intros T [HT small] kappa; when_frozen T 1; intros theta stays regret A.
  assert (large : 1 / 2 * INR T <= regret).
  { apply sum_at_least; intros t Ht%stays; rewrite ole_on_two_arms by lra.
    pose proof (maximum_ge 2 (two_arms (- 1 / 2)) 1 ltac:(lia)) as B.
    unfold gap; set (best := maximum _ _) in *; unfold two_arms in *; simpl in *; lra. }
  pose proof (within_root_scale T v sigma HT).
  split; refine (Rlt_le_trans _ _ _ (small _ _) large); unfold A; lra.
Qed.

(* Comparisons say nothing of θ here, so the ideal posterior stays at the prior, whose mean is 0. *)
(* Claims: eq-E.16
   Pin: 2277abaa
   Lacks: That OLE's own gradient and prior meet the hypotheses on the drift and the start, and that
   the ideal posterior stays at the prior, is left to the reader. *)
Theorem linear_error : forall C k v sigma, for_large (fun T => forall kappa,
  happens_when_frozen T (centre 2) (fun theta =>
    let error := sum T (fun t => let a := ole_choice 2 2 shifted_arms kappa (theta t) in
      prediction 2 shifted_arms (theta t) a - shifted_arms 0 a) in
    error > polylog C k T * sum_to T (step_size (frozen_schedule T)) /\
    error > polylog C k T * approximation (frozen_schedule T) v sigma T)).
Proof.
  intros; apply (for_large_imply _ _
    (below_linear C k (2 + sqrt (v ^ 2 / 2) + sqrt (sigma ^ 2 / 1)) (1 / 32) ltac:(lra))).
  intros T [HT small] kappa; when_frozen T 1; intros theta stays error.
  assert (large : 1 / 32 * INR T <= error).
  { apply sum_at_least; intros t Ht%stays; cbv zeta.
    rewrite (proj1 (ole_on_shifted_arms _ _)); lra. }
  pose proof (within_root_scale T v sigma HT).
  split; refine (Rlt_le_trans _ _ _ (small _ _) large); lra.
Qed.

(* Claims: eq-E.11
   Pin: cb3eca91
   Lacks: That OLE's own gradient and prior meet the hypotheses on the drift and the start is left
   to the reader. *)
Theorem linear_variances : forall C k, for_large (fun T => forall kappa,
  happens_when_frozen T half_difference (fun theta =>
    sum T (fun t => spread 2 shifted_arms (theta t) (ole_choice 2 2 shifted_arms kappa (theta t)))
      > polylog C k T * (2 * (1 + ln (INR T)) ^ 2))).
Proof.
  intros; apply (for_large_imply _ _ (below_linear C k 2 (1 / 512) ltac:(lra))).
  intros T [HT small] kappa; when_frozen T (-1); intros theta stays.
  eapply Rlt_le_trans; [apply small; pose proof (within_root_scale T 0 0 HT); lra|].
  apply sum_at_least; intros t Ht%stays; rewrite (proj2 (ole_on_shifted_arms _ _)); nra.
Qed.

(* Claims: eq-E.12, prop-E.4
   Pin: bc1d943d
   Lacks: That OLE's own gradient and prior meet the hypotheses on the drift and the start, and that
   every index is optimistic when θ is −1, is left to the reader. *)
Theorem linear_bonuses :
  forall C k least, 0 < least -> for_large (fun T => forall kappa, least <= kappa ->
  happens_when_frozen T half_difference (fun theta =>
    let bonuses := sum T (fun t =>
      let a := ole_choice 2 2 shifted_arms kappa (theta t) in
      kappa * sqrt (spread 2 shifted_arms (theta t) a)) in
    bonuses > polylog C k T * (sqrt (2 * INR T) * ln (INR T)) /\
    bonuses > polylog C k T * (2 * ln (INR T)))).
Proof.
  intros C k least Hleast; apply (for_large_imply _ _ (below_linear C k 2 (least / 24) ltac:(lra))).
  intros T [HT small] kappa Hkappa; when_frozen T (-1); intros theta stays bonuses.
  assert (large : least / 24 * INR T <= bonuses).
  { apply sum_at_least; intros t Ht%stays; cbv zeta; rewrite (proj2 (ole_on_shifted_arms _ _)).
    apply Rmult_le_compat; try lra; rewrite <- (sqrt_square (/ 24)) by lra; apply sqrt_le_1_alt;
      nra. }
  pose proof (within_root_scale T 0 0 HT).
  split; refine (Rlt_le_trans _ _ _ (small _ _) large); lra.
Qed.

(* Meets: frozen_ensemble, linear_regret, linear_error, linear_variances, linear_bonuses *)
Example a_run : forall eta G, 1 <= G -> exists theta,
  is_langevin_run fair_coin eta 1 G theta /\
  probability_at_least fair_coin (fun w => 1 / 4 <= centre 2 (theta w O)) (1 / 8) /\
  probability_at_least fair_coin (fun w => 1 / 4 <= half_difference (theta w O)) (1 / 8).
Proof.
  intros eta G HG.
  set (theta := fix theta (t : nat) (w : bool) (i : nat) := match t with
    | O => if i =? 0 then either 1 (-1) w else 0
    | S t => project (theta t w i - eta * theta t w i + sqrt (2 * eta * 1) * either 1 (-1) w) end).
  assert (inside : forall t w i, -1 <= theta t w i <= 1).
  { intros [|t] w i; simpl;
      [destruct (i =? 0), w; simpl | unfold project, Rmax, Rmin; repeat destruct Rle_dec]; lra. }
  exists (fun w t => theta t w); split.
  - exists (fun w t => theta t w), (fun w _ _ => either 1 (-1) w); intros t i; repeat split;
      try apply inside.
    + simpl; unfold Rabs; do 2 destruct Rcase_abs; lra.
    + apply Rabs_le_between; specialize (inside t w i); lra.
  - split; exists (either 1 0); unfold centre, half_difference; by_inspection; simpl in *; lra.
Qed.
