(* A small ensemble with small steps never moves: the bound improves while learning stops.

   frozen_ensemble          the mean particle stays near its start, whatever the data
   linear_regret            so Theorem 5.1, and the bound of order √T that its proof ends at, fail
   linear_error             so does eq. E.16
   linear_variances         and eq. E.11
   linear_bonuses           and eq. E.12 and Proposition E.4

   Each bound may carry any constant and any further power of ln T;
     the eluder dimension is 2 at most. *)
From OLE Require Import Proofs.Ensembles.Frozen Proofs.Bandits.TwoWorlds.

(* Claims: theorem-5.1/frozen-ensemble
   Pin: 9be3265a *)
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
  apply (frozen_event _ T (fun x => (x 0%nat + sign * x 1%nat) / 2) _ sign);
    auto using two_arms_are_mild, blind_is_mild, shifted_is_blind.

(* The true θ is −½, so the first arm is the worse by ½. *)
(* Claims: theorem-5.1/fixed-ensemble, section-E.2/root-bound
   Pin: e4ff7654 *)
Theorem linear_regret : meets_assumptions two_arm_class /\
  forall C k v sigma, for_large (fun T => forall kappa,
  happens_when_frozen two_arms T (fun theta =>
    let regret := sum T (fun t =>
      gap 2 (two_arms (- 1 / 2)) (ole_choice 2 2 two_arms kappa (theta t))) in
    let A := approximation (frozen_schedule T) v sigma T in
    regret > polylog C k T * (2 * ln (INR T) + A) /\
    regret > polylog C k T * (sqrt (2 * INR T) * ln (INR T) + A))).
Proof.
  split; [apply two_arms_meet_assumptions|].
  intros; apply (for_large_imply _ _
    (below_linear C k (3 + sqrt (v ^ 2 / 2) + sqrt (sigma ^ 2 / 1)) (1 / 2) ltac:(lra))).
  intros T [HT small] kappa; when_frozen T 1; intros theta inside stays regret A.
  assert (large : 1 / 2 * INR T <= regret).
  { apply sum_at_least; intros t Ht%stays; rewrite ole_on_two_arms
      by (unfold centre; simpl; lra).
    pose proof (maximum_ge 2 (two_arms (- 1 / 2)) 1 ltac:(lia)) as B.
    unfold gap; set (best := maximum _ _) in *; unfold two_arms in *; simpl in *; lra. }
  pose proof (within_root_scale T v sigma HT).
  split; refine (Rlt_le_trans _ _ _ (small _ _) large); unfold A; lra.
Qed.

(* Comparisons say nothing of θ here, so the ideal posterior stays at the prior, whose mean is 0. *)
(* Claims: eq-E.16
   Pin: 2277abaa *)
Theorem linear_error : meets_assumptions (scalar_class 2 shifted_arms) /\
  forall C k v sigma, for_large (fun T => forall kappa,
  happens_when_frozen shifted_arms T (fun theta => forall data : nat -> list comparison,
    let error := sum T (fun t => let a := ole_choice 2 2 shifted_arms kappa (theta t) in
      prediction 2 shifted_arms (theta t) a - ideal_prediction shifted_arms (data t) a) in
    error > polylog C k T * approximation (frozen_schedule T) v sigma T)).
Proof.
  split; [apply shifted_meets_assumptions|].
  intros; apply (for_large_imply _ _
    (below_linear C k (2 + sqrt (v ^ 2 / 2) + sqrt (sigma ^ 2 / 1)) (1 / 32) ltac:(lra))).
  intros T [HT small] kappa; when_frozen T 1; intros theta inside stays data error.
  assert (large : 1 / 32 * INR T <= error).
  { apply sum_at_least; intros t Ht%stays; cbv zeta.
    pose proof (proj1 (ole_on_shifted_arms kappa (theta t))) as E; cbv zeta in E.
    set (a := ole_choice _ _ _ _ _) in *.
    rewrite (ideal_stays_at_prior _ _ a (shifted_arms 0 a) (1 / 4) 0 shifted_is_blind)
      by (intros; unfold shifted_arms; field).
    unfold centre in E; simpl in E; lra. }
  pose proof (within_root_scale T v sigma HT).
  refine (Rlt_le_trans _ _ _ (small _ _) large); lra.
Qed.

(* Claims: eq-E.11
   Pin: cb3eca91 *)
Theorem linear_variances : meets_assumptions (scalar_class 2 shifted_arms) /\
  forall C k, for_large (fun T => forall kappa,
  happens_when_frozen shifted_arms T (fun theta =>
    sum T (fun t => spread 2 shifted_arms (theta t) (ole_choice 2 2 shifted_arms kappa (theta t)))
      > polylog C k T * (2 * (1 + ln (INR T)) ^ 2))).
Proof.
  split; [apply shifted_meets_assumptions|].
  intros; apply (for_large_imply _ _ (below_linear C k 2 (1 / 512) ltac:(lra))).
  intros T [HT small] kappa; when_frozen T (-1); intros theta inside stays.
  eapply Rlt_le_trans; [apply small; pose proof (within_root_scale T 0 0 HT); lra|].
  apply sum_at_least; intros t Ht%stays; rewrite (proj2 (ole_on_shifted_arms _ _)).
  unfold half_difference; nra.
Qed.

(* The true θ is −1, so every index is optimistic. *)
(* Claims: eq-E.12, prop-E.4
   Pin: bc1d943d *)
Theorem linear_bonuses : meets_assumptions (scalar_class 2 shifted_arms) /\
  forall C k least, 0 < least -> for_large (fun T => forall kappa, least <= kappa ->
  happens_when_frozen shifted_arms T (fun theta =>
    let bonuses := sum T (fun t =>
      let a := ole_choice 2 2 shifted_arms kappa (theta t) in
      kappa * sqrt (spread 2 shifted_arms (theta t) a)) in
    (forall t a, shifted_arms (-1) a
      <= prediction 2 shifted_arms (theta t) a + kappa * sqrt (spread 2 shifted_arms (theta t) a))
        /\
    bonuses > polylog C k T * (sqrt (2 * INR T) * ln (INR T)) /\
    bonuses > polylog C k T * (2 * ln (INR T)))).
Proof.
  split; [apply shifted_meets_assumptions|].
  intros C k least Hleast; apply (for_large_imply _ _ (below_linear C k 2 (least / 24) ltac:(lra))).
  intros T [HT small] kappa Hkappa; when_frozen T (-1); intros theta inside stays bonuses; split.
  { intros t a; pose proof (inside t 0%nat); pose proof (inside t 1%nat).
    pose proof (sqrt_pos (spread 2 shifted_arms (theta t) a)); set (s := sqrt _) in *.
    unfold prediction, centre, shifted_arms; simpl; nra. }
  assert (large : least / 24 * INR T <= bonuses).
  { apply sum_at_least; intros t Ht%stays; cbv zeta; rewrite (proj2 (ole_on_shifted_arms _ _)).
    apply Rmult_le_compat; try lra; rewrite <- (sqrt_square (/ 24)) by lra; apply sqrt_le_1_alt.
    unfold half_difference; nra. }
  pose proof (within_root_scale T 0 0 HT).
  split; refine (Rlt_le_trans _ _ _ (small _ _) large); lra.
Qed.

(* Meets: frozen_ensemble *)
Example a_run : forall eta G, 1 <= G -> exists theta,
  is_langevin_run fair_coin eta 1 G theta /\
  probability_at_least fair_coin (fun w => 1 / 4 <= centre 2 (theta w O)) (1 / 8).
Proof.
  intros eta G HG.
  set (theta := fix theta (t : nat) (w : bool) (i : nat) := match t with
    | O => if i =? 0 then either 1 (-1) w else 0
    | S t => project (theta t w i - eta * theta t w i + sqrt (2 * eta * 1) * either 1 (-1) w) end).
  assert (inside : forall t w i, -1 <= theta t w i <= 1).
  { intros [|t] w i; simpl;
      [destruct (i =? 0), w; simpl | unfold project, Rmax, Rmin; repeat destruct Rle_dec]; lra. }
  exists (fun w t => theta t w); split.
  - exists (fun w t => theta t w), (fun w _ _ => either 1 (-1) w), (fun _ _ _ => 1).
    intros t i; repeat split; try apply inside; try (simpl; lra).
    + apply Rabs_le_between; specialize (inside t w i); lra.
    + apply Rabs_le_between; destruct w; simpl; lra.
  - exists (either 1 0); unfold centre; by_inspection; simpl in *; lra.
Qed.
