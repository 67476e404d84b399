(* Elementary inequalities.

   exp_tangent, ln_tangent, exp_above_parabola, exp_below_parabola
   mean_value, taylor_below        f lies above its tangent plus m (y − x)² / 2 where f″ ≥ m
   polylog_below_power             any power of ln T is below any power of T, for large T *)
From Coquelicot Require Export Coquelicot.
From OLE Require Export Proofs.Analysis.Sums.

(* The exponential lies above its tangent. *)
Lemma exp_tangent x : 1 + x <= exp x.
Proof. apply exp_ineq1_le. Qed.

(* The exponential increases. *)
Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [left; now apply exp_increasing | lra]. Qed.

(* The logarithm lies below its tangent. *)
Lemma ln_tangent x : 0 < x -> ln x <= x - 1.
Proof. intros H; pose proof (exp_tangent (ln x)); rewrite exp_ln in *; lra. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intros H; rewrite <- ln_1; apply ln_le; lra. Qed.

Lemma ln_positive x : 1 < x -> 0 < ln x.
Proof. intros H; rewrite <- ln_1; apply ln_increasing; lra. Qed.

(* x ln x lies above its tangent. *)
Lemma xlnx_tangent x y : 0 < x -> 0 < y -> x - y <= x * (ln x - ln y).
Proof.
  intros Hx Hy; pose proof (ln_tangent (y / x) (Rdiv_lt_0_compat _ _ Hy Hx)) as H.
  rewrite ln_div in H by easy; assert (x * (y / x) = y) by (field; lra); nra.
Qed.

(* The mean value theorem. *)
Lemma mean_value (f df : R -> R) x y :
  x <= y -> (forall z, x <= z <= y -> is_derive f z (df z)) ->
  exists z, x <= z <= y /\ f y - f x = df z * (y - x).
Proof.
  intros Hxy D; pose proof (MVT_gen f x y df) as H; simpl in H.
  rewrite Rmin_left, Rmax_right in H by easy; apply H; intros z Hz.
  - apply D; lra.
  - apply continuity_pt_filterlim, (ex_derive_continuous f); eexists; now apply D.
Qed.

Lemma mean_value_between (f df : R -> R) lo hi x y :
  (forall z, lo <= z <= hi -> is_derive f z (df z)) -> lo <= x <= hi -> lo <= y <= hi ->
  exists z, (x <= z <= y \/ y <= z <= x) /\ f y - f x = df z * (y - x).
Proof.
  intros D Hx Hy; destruct (Rle_dec x y);
    [destruct (mean_value f df x y) as (z & ? & ?) | destruct (mean_value f df y x) as (z & ? & ?)];
    try (intros; apply D); try exists z; lra.
Qed.

Lemma taylor_below (f df ddf : R -> R) m lo hi x y :
  (forall z, lo <= z <= hi -> is_derive f z (df z) /\ is_derive df z (ddf z) /\ m <= ddf z) ->
  lo <= x <= hi -> lo <= y <= hi -> f x + df x * (y - x) + m / 2 * (y - x) ^ 2 <= f y.
Proof.
  intros D Hx Hy.
  destruct (mean_value_between (fun z => f z - (df x * z + m / 2 * (z - x) ^ 2))
    (fun z => df z - (df x + m * (z - x))) lo hi x y) as (z & Hz & E); auto.
  { intros z Hz; apply (is_derive_minus f); [now apply D | auto_derive; [easy | field]]. }
  destruct (mean_value_between df ddf lo hi x z) as (u & Hu & E'); try lra; [apply D|].
  assert (m <= ddf u) by (apply D; lra).
  assert (0 <= (ddf u - m) * ((z - x) * (y - x))) by (apply Rmult_le_pos; nra).
  replace (df z) with (df x + ddf u * (z - x)) in E by lra; lra.
Qed.

(* Where f″ ≤ m, f lies below its tangent plus m (y − x)² / 2. *)
Lemma taylor_above (f df ddf : R -> R) m lo hi x y :
  (forall z, lo <= z <= hi -> is_derive f z (df z) /\ is_derive df z (ddf z) /\ ddf z <= m) ->
  lo <= x <= hi -> lo <= y <= hi -> f y <= f x + df x * (y - x) + m / 2 * (y - x) ^ 2.
Proof.
  intros D Hx Hy.
  enough (- f x + - df x * (y - x) + - m / 2 * (y - x) ^ 2 <= - f y) by lra.
  apply (taylor_below (fun z => - f z) (fun z => - df z) (fun z => - ddf z) (- m) lo hi); auto.
  intros z Hz; destruct (D z Hz) as (? & ? & ?).
  split; [|split]; [now apply (is_derive_opp f) | now apply (is_derive_opp df) | lra].
Qed.

Lemma exp_above_parabola x : 0 <= x -> 1 + x + x ^ 2 / 2 <= exp x.
Proof.
  intros Hx; pose proof (taylor_below exp exp exp 1 0 x 0 x) as H; rewrite exp_0 in H.
  lapply H; [lra|]; intros z Hz; pose proof (exp_tangent z); pose proof (is_derive_exp z).
  split; [easy | split; [easy | lra]].
Qed.

(* Left of zero, the exponential lies below its parabola. *)
Lemma exp_below_parabola x : x <= 0 -> exp x <= 1 + x + x ^ 2 / 2.
Proof.
  intros Hx; pose proof (taylor_above exp exp exp 1 x 0 0 x) as H; rewrite exp_0 in H.
  lapply H; [lra|]; intros z Hz; pose proof (is_derive_exp z).
  split; [easy | split; [easy | rewrite <- exp_0; now apply exp_le]].
Qed.

Lemma Rpower_positive x y : 0 < Rpower x y.
Proof. apply exp_pos. Qed.

Lemma for_large_ln x : for_large (fun T => 1 < INR T /\ x < ln (INR T)).
Proof.
  apply (for_large_imply _ _ (for_large_INR (1 + exp x))); intros T H; pose proof (exp_pos x).
  split; [lra|]; rewrite <- (ln_exp x); apply ln_increasing; lra.
Qed.

(* Any power of ln T is below any power of T, for large T. *)
Lemma polylog_below_power C k alpha :
  0 < alpha -> for_large (fun T => C * Rpower (1 + ln (INR T)) k < Rpower (INR T) alpha).
Proof.
  intros Ha; set (B := Rabs C + 2 * Rabs k + alpha).
  pose proof (Rabs_pos C); pose proof (Rabs_pos k); pose proof (Rle_abs C); pose proof (Rle_abs k).
  apply (for_large_imply _ _ (for_large_ln ((B / alpha) ^ 2))); intros T [HT HL].
  unfold Rpower; set (L := ln (INR T)) in *; assert (0 < L) by now apply ln_positive.
  (* With s = √(1 + L), the logarithm of the left side is at most |C| + 2 |k| s. *)
  set (s := sqrt (1 + L)); assert (Hs : s * s = 1 + L) by (apply sqrt_sqrt; lra).
  assert (0 <= s) by apply sqrt_pos; assert (1 <= s) by nra.
  assert (B < s * alpha) by (apply Rlt_div_l; nra).
  rewrite <- Hs, ln_mult by lra; pose proof (ln_tangent s); pose proof (ln_nonneg s).
  apply Rle_lt_trans with (exp (Rabs C) * exp (k * (ln s + ln s))).
  - apply Rmult_le_compat_r; [left; apply exp_pos | pose proof (exp_tangent (Rabs C)); lra].
  - rewrite <- exp_plus; apply exp_increasing; unfold B in *.
    assert (k * ln s <= Rabs k * s) by nra; nra.
Qed.
