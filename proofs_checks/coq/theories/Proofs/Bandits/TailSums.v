(* Sums of Hoeffding's tails over the number of pulls.

   tail n x          exp (− 2 x₊² / n), the chance that n pulls stray by x
   sum_of_high_tails    how often a worse arm's index is too high
   sum_of_low_tails     how often the best arm's is too low *)
From OLE Require Export Proofs.Analysis.GaussianIntegral.

Definition tail (n : nat) (x : R) := exp (- (2 * Rmax x 0 ^ 2 / INR n)).

Lemma root_of_count i : let s := sqrt (INR (S i)) in
  0 <= sqrt (INR i) <= s /\ 0 < s /\ s ^ 2 = INR (S i) /\ s ^ 2 = sqrt (INR i) ^ 2 + 1.
Proof.
  pose proof (pos_INR i); cbv zeta; rewrite S_INR, !pow2_sqrt by lra.
  repeat split; [apply sqrt_pos | apply sqrt_le_1_alt | apply sqrt_lt_R0]; lra.
Qed.

(* The chances that an index is g too high have a small sum. *)
Lemma sum_of_high_tails T g c : 0 < g -> 0 <= c ->
  sum_to T (fun n => tail n (g * INR n - c * sqrt (INR n)))
    <= (2 * c ^ 2 + sqrt 2 * c * sqrt PI + 1) / (2 * g ^ 2).
Proof.
  intros Hg Hc; pose proof (sqrt_sqrt 2 ltac:(lra)) as two; pose proof Rlt_sqrt2_0.
  set (s := sqrt 2 * c); assert (Hs : 0 <= s) by (unfold s; nra).
  (* area x is the integral of 2 y exp (− (y − s)₊²) from 0 to x. *)
  set (area x := let u := Rmax (x - s) 0 in Rmin x s ^ 2 + 1 - exp (- u ^ 2) + 2 * s * bell_area u).
  assert (grows : forall x y, 0 <= x <= y ->
    exp (- Rmax (y - s) 0 ^ 2) * (y ^ 2 - x ^ 2) <= area y - area x).
  { intros x y Hxy; unfold area; cbv zeta; set (u := Rmax (x - s) 0); set (v := Rmax (y - s) 0).
    assert (0 <= u <= v /\ Rmin x s ^ 2 <= Rmin y s ^ 2 /\
      y ^ 2 - x ^ 2 = Rmin y s ^ 2 - Rmin x s ^ 2 + (v ^ 2 - u ^ 2) + 2 * s * (v - u))
        as (Huv & ? & ->).
    { unfold u, v, Rmax, Rmin; repeat destruct Rle_dec; repeat split; try lra; nra. }
    pose proof (bell_area_grows u v Huv); pose proof (exp_pos (- v ^ 2)).
    assert (exp (- v ^ 2) <= 1) by (rewrite <- exp_0; apply exp_le; nra).
    replace (exp (- u ^ 2)) with (exp (- v ^ 2) * exp (v ^ 2 - u ^ 2)) by (rewrite <- exp_plus;
      f_equal; ring).
    pose proof (exp_tangent (v ^ 2 - u ^ 2)).
    set (a := Rmin x s ^ 2) in *; set (b := Rmin y s ^ 2) in *; set (w := v ^ 2 - u ^ 2) in *.
    set (z := exp (- v ^ 2)) in *; clearbody a b w z u v s; clear area two; nra. }
  eapply Rle_trans; [apply
    (sum_to_telescope _ _ (fun n => area (sqrt 2 * g * sqrt (INR n)) / (2 * g ^ 2)))|].
  - intros i; destruct (root_of_count i) as (? & ? & E & D); unfold tail.
    set (y := sqrt (INR (S i))) in *; set (x := sqrt (INR i)) in *; rewrite <- E.
    unfold Rdiv at 2 3; rewrite <- Rmult_minus_distr_r; apply Rle_div_r; [nra|].
    assert (0 < sqrt 2 * g) by nra; eapply Rle_trans; [right | apply grows; nra]; f_equal.
    + do 2 f_equal; replace (sqrt 2 * g * y - s) with (sqrt 2 * (g * y - c)) by (unfold s; ring).
      replace (g * y ^ 2 - c * y) with (y * (g * y - c)) by ring.
      rewrite <- (Rmult_0_r y) at 1; rewrite <- (Rmult_0_r (sqrt 2)) at 2.
      rewrite !RmaxRmult, !Rpow_mult_distr, (pow2_sqrt 2) by lra; field; lra.
    + rewrite !Rpow_mult_distr, D, (pow2_sqrt 2) by lra; ring.
  - cbv beta; unfold Rdiv; rewrite <- Rmult_minus_distr_r.
    apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat; nra|].
    simpl INR; rewrite sqrt_0, Rmult_0_r; unfold area; cbv zeta.
    rewrite (Rmax_right (0 - s)), (Rmin_left 0), bell_area_0 by lra.
    replace (- 0 ^ 2) with 0 by ring; rewrite exp_0; set (x := sqrt 2 * g * sqrt (INR T)).
    assert (0 <= x) by (apply Rmult_le_pos; [nra | apply sqrt_pos]).
    pose proof (bell_area_near _ (Rmax_r (x - s) 0)) as [_ ?];
      pose proof (exp_pos (- Rmax (x - s) 0 ^ 2)).
    assert (Rmin x s ^ 2 <= s ^ 2) by (apply pow_incr; split; [now apply Rmin_case | apply Rmin_r]).
    replace (2 * c ^ 2) with (s ^ 2) by (unfold s; nra); nra.
Qed.

Lemma sum_of_root_decay T c : 0 < c -> sum_to T (fun n => exp (- (c * sqrt (INR n)))) <= 2 / c ^ 2.
Proof.
  intros Hc; set (F u := - ((1 + u) * exp (- u)) * (2 / c ^ 2)).
  assert (0 < 2 / c ^ 2) by (apply Rdiv_lt_0_compat; nra).
  eapply Rle_trans; [apply (sum_to_telescope _ _ (fun n => F (c * sqrt (INR n))))|]; unfold F.
  - intros i; destruct (root_of_count i) as (? & ? & _ & D).
    set (v := c * sqrt (INR (S i))); set (u := c * sqrt (INR i)).
    assert (0 <= u <= v) by (unfold u, v; nra).
    assert (c ^ 2 = v ^ 2 - u ^ 2) by (unfold u, v; rewrite !Rpow_mult_distr, D; ring).
    replace (exp (- u)) with (exp (- v) * exp (v - u)) by (rewrite <- exp_plus; f_equal; ring).
    pose proof (exp_above_parabola (v - u) ltac:(lra)); pose proof (pow2_ge_0 (v - u)).
    assert (c ^ 2 / 2 <= (1 + u) * exp (v - u) - (1 + v)) by (clearbody u v; clear D; nra).
    apply Rle_trans with (exp (- v) * (2 / c ^ 2) * (c ^ 2 / 2)); [right; field; lra|].
    eapply Rle_trans; [apply Rmult_le_compat_l;
      [pose proof (exp_pos (- v)); nra | eassumption] | lra].
  - simpl INR; rewrite sqrt_0, Rmult_0_r, Ropp_0, exp_0; set (u := c * sqrt (INR T)).
    assert (0 <= u) by (apply Rmult_le_pos; [lra | apply sqrt_pos]); pose proof (exp_pos (- u)).
    assert (0 <= (1 + u) * exp (- u)) by nra; nra.
Qed.

(* The chances that an index is g too low, despite its bonus, have a smaller one. *)
Lemma sum_of_low_tails T g c : 0 < g -> 0 < c ->
  sum_to T (fun n => tail n (g * INR n + c * sqrt (INR n)))
    <= exp (- (2 * c ^ 2)) / (8 * g ^ 2 * c ^ 2).
Proof.
  intros Hg Hc; apply Rle_trans with (exp (- (2 * c ^ 2)) * (2 / (4 * g * c) ^ 2));
    [|right; field; lra].
  eapply Rle_trans; [|apply Rmult_le_compat_l;
    [left; apply exp_pos | apply (sum_of_root_decay T); nra]].
  unfold sum_to; rewrite <- sum_scale; apply sum_le; intros i _.
  destruct (root_of_count i) as (_ & ? & E & _); unfold tail; set (y := sqrt (INR (S i))) in *.
  rewrite <- E, <- exp_plus, Rmax_left by nra; apply exp_le.
  replace (2 * _ ^ 2 / y ^ 2) with (2 * (g * y + c) ^ 2) by (field; lra).
  pose proof (pow2_ge_0 (g * y)); lra.
Qed.
