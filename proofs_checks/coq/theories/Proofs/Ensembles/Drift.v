(* The drift of ole-proved, for an arm with the observed win rate q.

   drift_contracts, drift_is_narrow   it brings particles together
   likeliest, drift_fixes             about the likeliest logit in [−1, 1]
   likeliest_above, likeliest_below   which is near the true one if q is near the true win rate *)
From OLE Require Export Definitions.Ensembles Proofs.Analysis.Link.

Lemma exp_times n x : exp (INR n * x) = exp x ^ n.
Proof.
  induction n; [simpl; now rewrite Rmult_0_l, exp_0|].
  rewrite S_INR, <- tech_pow_Rmult, <- IHn, <- exp_plus; f_equal; ring.
Qed.

Lemma e_between : 27175 / 10000 <= exp 1 <= 272 / 100.
Proof.
  replace 1 with (INR 32 * (1 / 32)) by (simpl; lra); rewrite exp_times.
  assert (103174 / 100000 - 2 / 1000000 <= exp (1 / 32) <= 103176 / 100000) as [low high].
  { split; [pose proof (exp_above_parabola (1 / 32)); lra|].
    pose proof (taylor_above exp exp exp (exp (1 / 32)) 0 (1 / 32) 0 (1 / 32)) as H.
    rewrite exp_0 in H; lapply H; [lra|]; intros z Hz; pose proof (is_derive_exp z).
    split; [easy | split; [easy | now apply exp_le]]. }
  split; (eapply Rle_trans; [|try (apply pow_incr; split; [|exact low])]).
  3: exact (Rle_refl _). 1, 2: lra.
  eapply Rle_trans; [apply pow_incr; split; [lra | exact high] | lra].
Qed.

Lemma link_secant x y : -1 <= x -> x <= y -> y <= 1 ->
  1965 / 10000 * (y - x) <= sigmoid y - sigmoid x <= (y - x) / 4.
Proof.
  intros; destruct (sigmoid_mean_value x y) as (z & Hz & ->); [easy|].
  pose proof (slope_at_most z); pose proof (slope_decreasing z 1 ltac:(lra)).
  enough (1965 / 10000 <= slope 1) by nra; pose proof e_between.
  assert (exp 1 * exp (- (1)) = 1) by (now rewrite <- exp_plus, Rplus_opp_r, exp_0).
  pose proof (exp_pos (- (1))); unfold slope; apply (Rle_div_r (1965 / 10000)); [lra|].
  enough (exp 1 + exp (- (1)) <= 5089 / 1000 - 2) by lra.
  assert (exp (- (1)) <= 368 / 1000) by nra; lra.
Qed.

Lemma link_ends : 731 / 1000 <= sigmoid 1 /\ sigmoid (-1) <= 269 / 1000.
Proof.
  pose proof e_between; rewrite (sigmoid_exp 1); unfold sigmoid; replace (- -1) with 1 by lra.
  split; [apply (Rle_div_r (731 / 1000)) | apply (Rle_div_l 1)]; lra.
Qed.

Lemma project_cases x :
  x <= -1 /\ project x = -1 \/ -1 <= x <= 1 /\ project x = x \/ 1 <= x /\ project x = 1.
Proof. unfold project, Rmax, Rmin; repeat destruct Rle_dec; lra. Qed.

Lemma project_contracts x y d : Rabs (x - y) <= d -> Rabs (project x - project y) <= d.
Proof.
  rewrite !Rabs_le_between; pose proof (project_cases x); pose proof (project_cases y); lra.
Qed.

Definition drift (q x : R) := project (project x - 4 * (sigmoid (project x) - q)).

(* The drift brings particles together. *)
Lemma drift_contracts q x y : Rabs (drift q x - drift q y) <= 214 / 1000 * Rabs (x - y).
Proof.
  apply project_contracts; pose proof (project_contracts x y _ (Rle_refl _)) as H; revert H.
  assert (-1 <= project x <= 1) by (pose proof (project_cases x); lra).
  assert (-1 <= project y <= 1) by (pose proof (project_cases y); lra).
  pose proof (link_secant (project x) (project y)); pose proof (link_secant (project y) (project x)).
  rewrite !Rabs_le_between; lra.
Qed.

Lemma drift_is_narrow q x : Rabs (drift q x - project (4 * q - 2)) <= 76 / 1000.
Proof.
  apply project_contracts, Rabs_le_between; pose proof link_ends.
  assert (-1 <= project x <= 1) by (pose proof (project_cases x); lra).
  pose proof (link_secant (-1) (project x)); pose proof (link_secant (project x) 1); lra.
Qed.

Definition likeliest (q : R) :=
  if Rle_dec q (sigmoid (-1)) then -1 else if Rle_dec (sigmoid 1) q then 1 else logit q.

Lemma likeliest_fits q : let m := likeliest q in
  -1 <= m <= 1 /\ (-1 < m -> sigmoid m <= q) /\ (m < 1 -> q <= sigmoid m).
Proof.
  unfold likeliest; cbv zeta; repeat destruct Rle_dec; try lra.
  pose proof (sigmoid_range (-1)); pose proof (sigmoid_range 1).
  rewrite (sigmoid_le (-1)), (sigmoid_le _ 1), sigmoid_logit; lra.
Qed.

(* The drift leaves the likeliest logit where it is. *)
Lemma drift_fixes q : drift q (likeliest q) = likeliest q.
Proof.
  pose proof (likeliest_fits q) as H; cbv zeta in H; unfold drift; set (m := likeliest q) in *.
  replace (project m) with m by (pose proof (project_cases m); lra).
  pose proof (project_cases (m - 4 * (sigmoid m - q))); lra.
Qed.

(* The likeliest logit is high only if the observed win rate is. *)
Lemma likeliest_above q z :
  -1 <= z < likeliest q -> likeliest q - z <= 51 / 10 * (q - sigmoid z).
Proof.
  pose proof (likeliest_fits q) as H; cbv zeta in H; pose proof (link_secant z (likeliest q)); lra.
Qed.

Lemma likeliest_below q z :
  likeliest q < z <= 1 -> z - likeliest q <= 51 / 10 * (sigmoid z - q).
Proof.
  pose proof (likeliest_fits q) as H; cbv zeta in H; pose proof (link_secant (likeliest q) z); lra.
Qed.

Lemma likeliest_moves q q' d :
  Rabs (q - q') <= d -> Rabs (likeliest q - likeliest q') <= 51 / 10 * d.
Proof.
  pose proof (likeliest_fits q) as H; pose proof (likeliest_fits q') as H'; cbv zeta in *.
  pose proof (likeliest_above q (likeliest q')); pose proof (likeliest_above q' (likeliest q)).
  rewrite !Rabs_le_between; lra.
Qed.
