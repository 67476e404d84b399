(* The divergence of a mixture of Gaussians from a Gaussian.

   mixture_integrand       it lies between the particles' mean integrand, and that less ln N
   smoothed_kl_exists      so its integral exists
   smoothed_kl_between     and lies between the closed form, and that less ln N
   two_particles_fall_short   for the particles ±1 it is 2/5 or more below the closed form *)
From OLE Require Export Proofs.Information.GaussianMoments Proofs.Analysis.Link.

Lemma mixture_integrand N (f : nat -> R) q : (1 <= N)%nat -> (forall i, 0 < f i) -> 0 < q ->
  let p := sum N f / INR N in let each := / INR N * sum N (fun i => f i * ln (f i / q)) in
  - ln (INR N) * p + each <= p * ln (p / q) <= each.
Proof.
  intros HN Hf Hq p each; pose proof (INR_ge_1 N HN); pose proof (sum_positive N f HN Hf).
  assert (Hp : 0 < p) by (apply Rdiv_lt_0_compat; lra).
  assert (mass : sum N f = INR N * p) by (unfold p; field; lra).
  assert (A : sum N (fun i => f i * (ln (p / q) + 1) - p) <= sum N (fun i => f i * ln (f i / q))).
  { apply sum_le; intros i _; rewrite !ln_div by easy; pose proof (xlnx_tangent (f i) p (Hf i) Hp);
      lra. }
  assert (B : sum N (fun i => f i * ln (f i / q))
    <= sum N (fun i => f i * (ln (p / q) + ln (INR N)))).
  { apply sum_le; intros i Hi; apply Rmult_le_compat_l; [now left|]; rewrite !ln_div by easy.
    enough (ln (f i) <= ln (INR N) + ln p) by lra.
    rewrite <- ln_mult, <- mass by lra; apply ln_le, sum_term; auto with real. }
  rewrite sum_minus, sum_constant in A; rewrite sum_scale_right, mass in A, B.
  replace (sum N (fun i => f i * ln (f i / q))) with (INR N * each) in A, B by (unfold each; field;
    lra).
  split; apply Rmult_le_reg_l with (INR N); lra.
Qed.

Lemma ln_gaussian_tame d m v : 0 < v -> tame (fun x => ln (gaussian d m v x)).
Proof.
  intros Hv; eapply tame_ext; [|intros; symmetry; now apply ln_gaussian]; apply tame_sum; intros j.
  apply (tame_compose (fun z => - (z - m j) ^ 2 / (2 * v) - _)), tame_coordinate; intros;
    now auto_derive.
Qed.

(* The logarithm is not smooth on all of ℝ, but softplus is: ln (a + b) = ln a + softplus (ln b − ln a). *)
Lemma ln_sum_tame n (f : nat -> point -> R) : (forall i x, 0 < f i x) ->
  (forall i, tame (fun x => ln (f i x))) -> tame (fun x => ln (sum (S n) (fun i => f i x))).
Proof.
  intros Hf F; induction n; [apply (tame_ext _ _ (F O)); intros; simpl; now rewrite Rplus_0_l|].
  pose proof (tame_plus _ _ (F (S n)) (tame_times _ _ (tame_constant (-1)) IHn)) as ratio.
  eapply tame_ext.
  - exact (tame_plus _ _ IHn
      (tame_compose softplus _ (fun z => ex_intro _ _ (softplus_derivative z)) ratio)).
  - intros x; cbv beta; pose proof
      (sum_positive (S n) (fun i => f i x) ltac:(lia) (fun i => Hf i x)).
    change (sum (S (S n)) ?g) with (sum (S n) g + g (S n)); cbv beta.
    set (a := sum _ _) in *; specialize (Hf (S n) x); replace (-1 * ln a) with (- ln a) by ring.
    unfold softplus; rewrite exp_plus, exp_Ropp, !exp_ln, <- ln_mult; auto; [f_equal; field; lra|].
    pose proof (Rdiv_lt_0_compat _ _ Hf H); lra.
Qed.

Section Ensemble.
Variables (d N : nat) (theta : nat -> point) (theta0 : point) (sigma0 h : R).
Hypothesis particles : (1 <= N)%nat.
Hypothesis bandwidth : 0 < h.
Let p := mixture d N theta (h ^ 2).
Let q := gaussian d theta0 (sigma0 ^ 2 + h ^ 2).
Let F := closed_form d N theta theta0 sigma0 h.
Let narrow : 0 < h ^ 2. Proof. nra. Qed.
Let wide : 0 < sigma0 ^ 2 + h ^ 2. Proof. nra. Qed.

Definition mean_integrand x :=
  / INR N * sum N (fun i =>
    gaussian d (theta i) (h ^ 2) x * ln (gaussian d (theta i) (h ^ 2) x / q x)).

(* The closed form is the particles' mean divergence. *)
Lemma closed_form_integral : is_integral d mean_integrand F.
Proof.
  eapply integral_ext; [apply integral_scale, integral_sum; intros i _;
    apply (gaussian_kl d (theta i) _ theta0 _ narrow wide) | reflexivity |].
  pose proof (INR_ge_1 N particles); rewrite sum_plus, sum_constant; unfold Rdiv at 1;
    rewrite sum_scale_right.
  unfold F, closed_form; field; lra.
Qed.

Lemma floor_integral : is_integral d (fun x => - ln (INR N) * p x + mean_integrand x)
  (- ln (INR N) * 1 + F).
Proof.
  apply integral_linear, closed_form_integral; pose proof (INR_ge_1 N particles);
    eapply integral_ext.
  - apply (integral_scale d (/ INR N)), (integral_sum d N); intros i _;
      apply (gaussian_mass _ narrow d (theta i)).
  - intros; apply Rmult_comm.
  - rewrite sum_constant; field; lra.
Qed.

Let between x : - ln (INR N) * p x + mean_integrand x <= p x * ln (p x / q x) <= mean_integrand x.
Proof.
  apply (mixture_integrand N (fun i => gaussian d (theta i) (h ^ 2) x)); auto; intros;
    now apply gaussian_positive.
Qed.

(* The divergence lies between the closed form, and that less ln N. *)
Lemma smoothed_kl_between D :
  is_smoothed_kl d N theta theta0 sigma0 h D -> F - ln (INR N) <= D <= F.
Proof.
  intros H; pose proof (integral_le _ _ _ _ _ floor_integral H (fun x => proj1 (between x))).
  pose proof (integral_le _ _ _ _ _ H closed_form_integral (fun x => proj2 (between x))); lra.
Qed.

Lemma smoothed_kl_exists : exists D, is_smoothed_kl d N theta theta0 sigma0 h D.
Proof.
  refine (integral_exists d _ _ _ _ _ _ floor_integral closed_form_integral between).
  pose proof (INR_ge_1 N particles).
  assert (total : forall x, 0 < sum N (fun i => gaussian d (theta i) (h ^ 2) x))
    by (intros; apply sum_positive; auto using gaussian_positive).
  assert (Hp : forall x, 0 < p x) by (intros; apply Rdiv_lt_0_compat; auto; lra).
  assert (ln_p : tame (fun x => ln (p x))).
  { apply (tame_ext (fun x =>
      ln (sum (S (pred N)) (fun i => gaussian d (theta i) (h ^ 2) x)) + - ln (INR N))).
    - apply tame_plus, tame_constant; apply (ln_sum_tame _ (fun i => gaussian d (theta i) (h ^ 2)));
        auto using gaussian_positive, ln_gaussian_tame.
    - intros x; replace (S (pred N)) with N by lia; unfold p, mixture; rewrite ln_div; auto; lra. }
  apply (tame_ext (fun x => exp (ln (p x)) * (ln (p x) + -1 * ln (q x)))).
  - apply tame_times; [apply (tame_compose exp); [intros; now auto_derive | easy]|].
    apply tame_plus, tame_times; [easy | apply tame_constant | now apply ln_gaussian_tame].
  - intros x; rewrite exp_ln, ln_div; auto; [ring | now apply gaussian_positive].
Qed.
End Ensemble.

(* What a sample tells of its particle is at least what any test t of it tells. *)
Lemma jensen_gap f g q t : 0 < f -> 0 < g -> 0 < q ->
  (f + g) / 2 * ln ((f + g) / 2 / q) + (f * (t - t ^ 2 / 2) + g * (- t - t ^ 2 / 2)) / 2
    <= (f * ln (f / q) + g * ln (g / q)) / 2.
Proof.
  intros Hf Hg Hq; set (s := f / (f + g)).
  assert (Hs : 0 < s < 1) by (split; [apply Rlt_div_r | apply Rlt_div_l]; lra).
  pose proof (pinsker s (1 / 2) Hs ltac:(lra)) as P; pose proof (pow2_ge_0 (2 * s - 1 - t)).
  assert (B : (f + g) * ((2 * s - 1) * t - t ^ 2 / 2) <= (f + g) * kl s (1 / 2))
    by (apply Rmult_le_compat_l; lra).
  unfold kl in B; replace (1 - 1 / 2) with (1 / 2) in B by lra.
  replace (ln (1 - s)) with (ln (g / (f + g))) in B by (f_equal; unfold s; field; lra).
  unfold s in B; rewrite !ln_div, ?ln_1 in * by lra; apply Rminus_le; apply Rle_minus in B.
  eapply Rle_trans; [|apply (Rle_trans _ _ _ (Rmult_le_compat_l (1 / 2) _ _ ltac:(lra) B)); lra].
  right; field; lra.
Qed.

Definition opposite_particles (i : nat) : point := fun _ => if i =? 0 then 1 else -1.

(* For the particles ±1 the divergence is 2/5 or more below the closed form. *)
Lemma two_particles_fall_short D : is_smoothed_kl 1 2 opposite_particles (fun _ => 0) 1 (1 / 2) D ->
  D <= closed_form 1 2 opposite_particles (fun _ => 0) 1 (1 / 2) - 2 / 5.
Proof.
  intros H; assert (narrow : 0 < (1 / 2) ^ 2) by lra.
  (* The test is t = 4x/5, and each particle gains 2/5 from it. *)
  pose proof (fun i b => gaussian_moments _ narrow (12 / 25) b (- 8 / 25) 1
    (opposite_particles i) 0 Nat.lt_0_1) as gain.
  pose proof (integral_linear 1 (1 / 2) _ _ _ _
    (integral_plus _ _ _ _ _ (gain 0%nat (4 / 25)) (gain 1%nat (- 4 / 25))) H) as I.
  lapply (integral_le _ _ _ _ _ I (closed_form_integral 1 2 opposite_particles (fun _ =>
    0) 1 (1 / 2) ltac:(lia) ltac:(lra))); [lra|].
  intros x; unfold mean_integrand, mixture; cbn [sum]; change (INR 2) with 2; rewrite !Rplus_0_l.
  pose proof (jensen_gap _ _ _ (4 / 5 * x O) (gaussian_positive _ narrow 1 (opposite_particles 0) x)
    (gaussian_positive _ narrow 1 (opposite_particles 1) x)
    (gaussian_positive (1 ^ 2 + (1 / 2) ^ 2) ltac:(lra) 1 (fun _ => 0) x)).
  change (opposite_particles 0 0%nat) with 1; change (opposite_particles 1 0%nat) with (-1); lra.
Qed.
