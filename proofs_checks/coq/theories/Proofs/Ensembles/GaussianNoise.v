(* Independent Gaussian noise is nearly balanced if there are enough particles.

   strays               at least 1 unless the noise is nearly balanced, by Chernoff's device
   strays_rarely        its mean is at most 4 exp (− N / 32)
   gaussian_tilted      the moments of the standard Gaussian density *)
From OLE Require Export Proofs.Ensembles.Spread Proofs.Analysis.Means.
From OLE Require Export Proofs.Information.GaussianMoments.

Lemma ln_beyond x n : 0 < x -> 74 / 10 <= x ^ n -> 2 <= INR n * ln x.
Proof.
  intros Hx H; rewrite <- ln_pow, <- (ln_exp 2) by easy; apply ln_le; [apply exp_pos|].
  replace 2 with (1 + 1) by lra; rewrite exp_plus; pose proof e_between; nra.
Qed.

Definition strays (N : nat) (xi : nat -> R) :=
  let squares := sum N (fun i => xi i ^ 2) in
  exp (- INR N / 16) * exp (1 / 4 * sum N xi) + exp (- INR N / 16) * exp (- 1 / 4 * sum N xi)
  + exp (- 11 / 50 * INR N) * exp (11 / 72 * squares) + exp (INR N / 6) * exp (- 1 / 4 * squares).

Lemma strays_nonneg N xi : 0 <= strays N xi.
Proof.
  unfold strays; cbv zeta; rewrite <- !exp_plus; left; repeat apply Rplus_lt_0_compat;
    apply exp_pos.
Qed.

(* Noise that does not stray is nearly balanced. *)
Lemma nearly_balanced N xi :
  0 < INR N -> strays N xi < 1 -> noise_within N (1 / 4) (776 / 1000) (6 / 5) xi.
Proof.
  intros HN; unfold strays; cbv zeta; rewrite <- !exp_plus.
  assert (each : forall a b c d, exp a + exp b + exp c + exp d < 1 -> a < 0 /\ b < 0 /\ c < 0 /\
    d < 0).
  { intros a b c d; generalize (exp_pos a) (exp_pos b) (exp_pos c) (exp_pos d) (exp_tangent a)
      (exp_tangent b) (exp_tangent c) (exp_tangent d); lra. }
  rewrite (sum_ext _ (fun i => xi i ^ 2) (fun i => (xi i - 0) ^ 2)), (distance_squared HN)
    by (intros; ring).
  replace (sum N xi) with (INR N * centre N xi) by (unfold centre; field; lra).
  intros (? & ? & ? & ?)%each; clear each; assert (- (1 / 4) <= centre N xi <= 1 / 4) by nra.
  assert (2 / 3 <= distance N xi 0 ^ 2 <= 144 / 100) by nra.
  pose proof (pythagoras HN xi 0); assert (0 <= scatter N xi) by apply sqrt_pos.
  assert (centre N xi ^ 2 <= 1 / 16) by nra.
  split; [now apply Rabs_le_between | split]; apply Rsqr_incr_0_var; rewrite ?Rsqr_pow2; lra.
Qed.

Section Noise.
Context {Omega : Type} (Pr : law Omega).

Lemma at_most_plus f g a b :
  mean_at_most Pr f a -> mean_at_most Pr g b -> mean_at_most Pr (fun w => f w + g w) (a + b).
Proof.
  intros [F%mean_is_own ?] [G%mean_is_own ?]; destruct (mean_is_plus Pr _ _ _ _ F G).
  split; [easy | lra].
Qed.

Lemma at_most_sum n (f : nat -> Omega -> R) a :
  (forall i, (i < n)%nat -> mean_at_most Pr (f i) a) ->
  mean_at_most Pr (fun w => sum n (fun i => f i w)) (INR n * a).
Proof.
  induction n; intros H.
  - destruct (mean_is_constant Pr 0); simpl; split; [easy | lra].
  - rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l; cbn [sum]; apply at_most_plus; auto.
Qed.

(* Gaussian noise rarely strays. *)
Lemma strays_rarely N xi : has_gaussian_tails Pr N xi ->
  mean_at_most Pr (fun w => strays N (xi w)) (4 * exp (- INR N / 32)).
Proof.
  intros [linear square]; pose proof (pos_INR N).
  assert (scaled : forall f a c, mean_at_most Pr f (exp a) -> c + a <= - INR N / 32 ->
    mean_at_most Pr (fun w => exp c * f w) (exp (- INR N / 32))).
  { intros f a c [F%mean_is_own B] C%exp_le; destruct (mean_is_scale Pr (exp c) _ _ F) as [? E].
    split; [easy|]; rewrite exp_plus in C; rewrite E; pose proof (exp_pos c); nra. }
  replace (4 * _) with (exp (- INR N / 32) + exp (- INR N / 32) + exp (- INR N / 32)
    + exp (- INR N / 32)) by ring.
  unfold strays; cbv zeta; repeat apply at_most_plus.
  1, 2: apply (scaled _ _ _ (linear _)); lra.
  - apply (scaled _ _ _ (square (11 / 72) ltac:(lra))).
    replace (1 - _) with (/ (144 / 100)) by lra; rewrite ln_Rinv by lra.
    enough (ln (144 / 100) <= 3775 / 10000) by nra; rewrite <- (ln_exp (3775 / 10000)).
    pose proof (exp_above_parabola (3775 / 10000)); apply ln_le; lra.
  - apply (scaled _ _ _ (square (- 1 / 4) ltac:(lra))); replace (1 - _) with (3 / 2) by lra.
    pose proof (ln_beyond (3 / 2) 5 ltac:(lra) ltac:(lra)) as L; simpl in L; nra.
Qed.

Lemma signs_have_gaussian_tails N xi :
  (forall w, are_balanced_signs N (xi w)) -> has_gaussian_tails Pr N xi.
Proof.
  intros H; pose proof (pos_INR N).
  assert (constant : forall f a b, (forall w, f w = a) -> a <= b ->
    mean_at_most Pr (fun w => exp (f w)) (exp b)).
  { intros f a b E B%exp_le.
    destruct (mean_is_ext Pr _ (fun w => exp (f w)) _ (mean_is_constant Pr (exp a)));
      [intros; now rewrite E | split; [easy | lra]]. }
  split; [intros l; apply (constant _ 0) | intros l Hl; apply (constant _ (l * INR N))].
  - intros w; rewrite (proj2 (H w)); ring.
  - pose proof (pow2_ge_0 l); nra.
  - intros w; now rewrite signs_squared.
  - pose proof (ln_tangent (1 - 2 * l) ltac:(lra)); nra.
Qed.
End Noise.

(* Tilting a Gaussian density gives a multiple of another. *)
Lemma gaussian_tilted N m v c tilt : 0 < v ->
  (forall x, tilt x - c = sum N (fun j => - (x j - m) ^ 2 / (2 * v) - ln v / 2 + x j ^ 2 / 2)) ->
  is_integral N (fun x => gaussian N (fun _ => 0) 1 x * exp (tilt x)) (exp c).
Proof.
  intros Hv H; apply (integral_ext _ _ _ _ _
    (integral_scale _ (exp c) _ _ (gaussian_mass v Hv N (fun _ => m)))); [intros x | ring].
  rewrite <- (exp_ln (gaussian N _ v x)), <- (exp_ln (gaussian N _ 1 x)), <- !exp_plus, !ln_gaussian
    by (try apply gaussian_positive; lra).
  f_equal; replace (tilt x) with (c + (tilt x - c)) by ring; rewrite H, (Rplus_comm _ (c + _)).
  rewrite Rplus_assoc, <- sum_plus, ln_1; f_equal; apply sum_ext; intros; field; lra.
Qed.

Lemma gaussian_square_moment N l : l < 1 / 2 ->
  is_integral N (fun x => gaussian N (fun _ => 0) 1 x * exp (sum N (fun i => l * x i ^ 2)))
    (exp (- INR N * ln (1 - 2 * l) / 2)).
Proof.
  intros Hl; apply (gaussian_tilted N 0 (/ (1 - 2 * l))); [apply Rinv_0_lt_compat; lra|]; intros x.
  rewrite (sum_ext _ (fun j => _ + _) (fun j => l * x j ^ 2 + ln (1 - 2 * l) / 2))
    by (intros; rewrite ln_Rinv by lra; field; lra).
  rewrite sum_plus, sum_constant; lra.
Qed.

(* Complete the square under the Gaussian density. *)
Lemma gaussians_have_tails {Omega} (Pr : law Omega) N xi :
  are_standard_gaussians Pr N xi -> has_gaussian_tails Pr N xi.
Proof.
  intros H; split; intros l; [|intros Hl].
  - assert (mean_is Pr (fun w => exp (l * sum N (xi w))) (exp (INR N * l ^ 2 / 2))) as [? E];
      [|split; [easy | now right]].
    eapply mean_is_ext; [apply (H (fun _ x => l * x)) | intros; cbv beta; now rewrite sum_scale].
    + intros _ x; apply (ex_derive_continuous (fun x => l * x)); now auto_derive.
    + apply (gaussian_tilted N l 1); [lra|]; intros x.
      rewrite (sum_ext _ (fun j => _ + _) (fun j => l * x j - l ^ 2 / 2))
        by (intros; rewrite ln_1; field).
      rewrite sum_minus, sum_constant; lra.
  - assert (mean_is Pr (fun w => exp (l * sum N (fun i => xi w i ^ 2)))
      (exp (- INR N * ln (1 - 2 * l) / 2))) as [? E]; [|split; [easy | now right]].
    eapply mean_is_ext; [apply (H (fun _ x => l * x ^ 2)) | intros; cbv beta;
      now rewrite sum_scale].
    + intros _ x; apply (ex_derive_continuous (fun x => l * x ^ 2)); now auto_derive.
    + now apply gaussian_square_moment.
Qed.
