(* The bias of Euler's scheme.

   euler_bias      for a linear drift it is of the order of the step
   bias_stays      that of a long first step stays, if the later steps are tiny *)
From OLE Require Export Proofs.Ensembles.Frozen Proofs.Ensembles.GaussianNoise.

(* A bias of at most x = aη becomes at most (1 − x)·x + x²/2. *)
Lemma euler_bias a eta t : 0 < a * eta -> a * eta <= 1 / 2 ->
  0 <= exp (- a * eta * INR t) - (1 - a * eta) ^ t <= a * eta.
Proof.
  rewrite <- Ropp_mult_distr_l; generalize (a * eta); intros x positive small.
  pose proof (exp_tangent (- x)); pose proof (exp_below_parabola (- x) ltac:(lra)).
  induction t; [simpl; rewrite Rmult_0_r, exp_0; lra|].
  assert (exp (- x * INR t) <= 1) by (rewrite <- exp_0; apply exp_le; pose proof (pos_INR t); nra).
  pose proof (exp_pos (- x * INR t)); rewrite S_INR, Rmult_plus_distr_l, Rmult_1_r, exp_plus; simpl.
  set (flow := exp (_ * _)) in *; set (chain := (1 - x) ^ t) in *.
  assert (0 <= flow * (exp (- x) - (1 - x)) <= x ^ 2 / 2) by (split; nra); clearbody flow chain;
    split; nra.
Qed.

Lemma blind_step r batch earlier weight eta x xi : is_blind r ->
  printed_step r batch earlier weight eta x xi = project (x + sqrt (2 * eta) * xi).
Proof.
  intros blind; unfold printed_step; cbv zeta.
  rewrite (Derive_ext _ (fun _ => summed_loss r batch 0 / INR (length batch)
    + weight * summed_loss r earlier 0)), Derive_const;
    [f_equal; ring | intros y; now rewrite !(blind_loss r _ y)].
Qed.

Section Expectations.
Context {Omega : Type} (Pr : law Omega).

Lemma at_least_by g m f bound : mean_is Pr g m -> bound <= m -> (forall w, g w <= f w) ->
  expectation_at_least Pr f bound.
Proof. intros [? <-]; now exists g. Qed.

Lemma at_least_weaken f g a b k c : expectation_at_least Pr f a -> 0 <= k -> b <= k * a + c ->
  (forall w, k * f w + c <= g w) -> expectation_at_least Pr g b.
Proof.
  intros (u & U & low & below) Hk Hb H; eapply (at_least_by (fun w => k * u w + c));
    [find_mean | nra|].
  intros w; specialize (H w); specialize (below w); nra.
Qed.

Lemma at_least_sum n (f : nat -> Omega -> R) b :
  (forall i, (i < n)%nat -> expectation_at_least Pr (f i) (b i)) ->
  expectation_at_least Pr (fun w => sum n (fun i => f i w)) (sum n b).
Proof.
  induction n; intros H; [apply (at_least_by (fun _ => 0) 0); intros; simpl;
    [find_mean | lra | lra]|].
  destruct IHn as (u & U & ? & below), (H n) as (v & V & ? & under); auto.
  eapply (at_least_by (fun w => u w + v w)); [find_mean | simpl; lra|].
  intros w; specialize (below w); specialize (under w); simpl; lra.
Qed.

(* The first step throws nearly every particle to a wall, and the later steps leave it there. *)
Lemma particles_at_walls N T theta t i : is_algorithm_1 Pr bowl_arms N T (stalling_steps T) theta ->
  (t < T)%nat -> expectation_at_least Pr (fun w => theta w (S t) i ^ 2) (3 / 4).
Proof.
  intros algorithm Ht%le_INR; rewrite S_INR in Ht; pose proof (pos_INR t).
  pose proof (particles_inside _ _ _ _ _ _ algorithm) as inside.
  destruct algorithm as (_ & batch & earlier & weight & xi & noise & step).
  assert (next : forall w t, theta w (S t) i = project
    (theta w t i + sqrt (2 * stalling_steps T t) * xi w t i))
    by (intros; rewrite (proj2 (proj2 (step _ _))); apply blind_step, bowl_is_blind).
  set (s := sqrt (2 * (1 / (1000 * INR T) ^ 2))); assert (0 <= s) by apply sqrt_pos.
  assert (s * INR T <= 1 / 100).
  { assert (E : s ^ 2 * INR T ^ 2 = 2 / 1000000); [|nra].
    unfold s; rewrite pow2_sqrt; [field; lra|]; assert (0 < 1 / (1000 * INR T) ^ 2)
      by (apply Rdiv_lt_0_compat; nra); lra. }
  apply (at_least_weaken (fun w => theta w (S t) i ^ 2) _ (4 / 5 - 2 * s * INR t) _ 1 0); intros;
    try nra.
  clear Ht H; induction t as [|t (g & G & low & below)].
  - assert (mean_is Pr (fun w => exp (0 + -100 * xi w O i ^ 2))
    (exp (- INR 1 * ln (1 - 2 * -100) / 2))) as X.
    { apply (noise O i (fun _ x => -100 * x ^ 2)); [|apply gaussian_square_moment; lra].
      intros _ x; apply (ex_derive_continuous (fun x => -100 * x ^ 2)); now auto_derive. }
    eapply (at_least_by (fun w => 1 - exp 1 * exp (0 + -100 * xi w O i ^ 2))); [find_mean | |].
    + set (m := exp (_ / 2)); assert (m * m * 201 = 1).
      { unfold m; rewrite <- exp_plus; replace (_ + _) with (- ln 201)
        by (replace (1 - 2 * -100) with 201 by lra; simpl; lra).
        rewrite exp_Ropp, exp_ln; lra. }
      assert (0 < m) by apply exp_pos; assert (m <= 1 / 14) by nra; pose proof e_between; simpl;
        nra.
    + intros w; rewrite next, <- exp_plus; unfold stalling_steps; cbn [Nat.eqb].
      replace (2 * 200) with (20 * 20) by lra; rewrite sqrt_square by lra;
        specialize (inside w O i).
      pose proof (exp_pos (1 + (0 + -100 * xi w O i ^ 2)));
        pose proof (exp_tangent (1 + (0 + -100 * xi w O i ^ 2))).
      destruct (project_cases (theta w O i + 20 * xi w O i)) as [[_ ->] | [[? ->] | [_ ->]]];
        try lra.
      assert (xi w O i ^ 2 <= 1 / 100) by nra;
        pose proof (pow2_ge_0 (theta w O i + 20 * xi w O i)); lra.
  - pose proof (gaussian_size _ _ (noise (S t) i)).
    eapply (at_least_by (fun w => g w - 2 * s * ((1 + xi w (S t) i ^ 2) / 2)));
      [find_mean | rewrite S_INR; lra|].
    intros w; specialize (below w); pose proof (inside w (S t) i);
      pose proof (inside w (S (S t)) i).
    pose proof (displacement _ (s * xi w (S t) i) (inside w (S t) i)) as moved.
    change s with (sqrt (2 * stalling_steps T (S t))) in moved at 1; rewrite <- next, Rabs_mult,
      (Rabs_pos_eq s) in moved by easy.
    pose proof (below_size (xi w (S t) i)); set (d := s * ((1 + xi w (S t) i ^ 2) / 2)).
    assert (- d <= theta w (S (S t)) i - theta w (S t) i <= d)
      by (apply Rabs_le_between; unfold d; nra).
    replace (2 * s * _) with (2 * d) by (unfold d; ring); cbv beta in below; clearbody d; nra.
Qed.

(* The ideal posterior stays uniform, where E θ² = 1/3. So each round after the first has a bias. *)
Lemma bias_stays N T theta (arm : Omega -> nat -> nat) data : (1 <= N)%nat -> (4 <= T)%nat ->
  is_algorithm_1 Pr bowl_arms N T (stalling_steps T) theta ->
  expectation_at_least Pr (fun w => sum T (fun t =>
    prediction N bowl_arms (theta w t) (arm w t) - ideal_prediction bowl_arms (data w t)
      (arm w t))) (INR T / 20).
Proof.
  intros HN%INR_ge_1 HT algorithm; set (floor t := if t =? 0 then 0 else 3 / 4).
  eapply (at_least_weaken _ _ _ _ (/ (4 * INR N)) (- INR T / 12)).
  - apply (at_least_sum T (fun t w => sum N (fun i => theta w t i ^ 2))
    (fun t => sum N (fun _ => floor t))).
    intros t Ht; apply (at_least_sum N (fun i w => theta w t i ^ 2)); intros i _; destruct t.
    + apply (at_least_by (fun _ => 0) 0);
      [find_mean | unfold floor; simpl; lra | intros; apply pow2_ge_0].
    + apply (particles_at_walls N T); [easy | lia].
  - left; apply Rinv_0_lt_compat; lra.
  - pose proof (le_INR _ _ HT) as four; destruct T as [|T]; [lia|]; rewrite sum_first;
    unfold floor; cbn [Nat.eqb].
    rewrite !sum_constant; rewrite (S_INR T) in *; simpl in four.
    replace (/ (4 * INR N) * _) with (3 / 16 * INR T) by (field; lra); lra.
  - intros w; cbv beta; replace (- INR T / 12) with (INR T * (- 1 / 12)) by lra.
    rewrite <- sum_scale, <- sum_constant, <- sum_plus; apply sum_le; intros t _.
    rewrite (ideal_stays_at_prior _ _ _ (shifted_arms 0 (arm w t)) 0 (1 / 4) bowl_is_blind)
      by (intros; unfold bowl_arms, shifted_arms; field).
    unfold prediction, centre, bowl_arms, shifted_arms, Rdiv; rewrite sum_plus, sum_constant,
      sum_scale_right.
    right; field; lra.
Qed.
End Expectations.
