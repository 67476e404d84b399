(* The Gaussian smoothed KL of a particle ensemble, in any dimension.

   closed_form_bound        Theorem 3.2, second display, and that it loses at most ln N
   closed_form_not_equal    section C.2 writes it as an equality
   order_of_divergence      Remark C.5
   theorem_3_2_norm         the mean norm of the smoothing noise
   section_3_loss_range     the range of the BTL loss *)
From OLE Require Import Proofs.Information.Mixture Proofs.Analysis.Means.
From OLE Require Ledger.

(* Claims: theorem-3.2/closed-form
   Pin: b993d609 *)
Theorem closed_form_bound : forall d N theta theta0 sigma0 h, (1 <= N)%nat -> 0 < h ->
  let F := closed_form d N theta theta0 sigma0 h in
  (exists D, is_smoothed_kl d N theta theta0 sigma0 h D) /\
  forall D, is_smoothed_kl d N theta theta0 sigma0 h D -> F - ln (INR N) <= D <= F.
Proof. intros; split; [now apply smoothed_kl_exists | now apply smoothed_kl_between]. Qed.

(* Claims: section-C.2/equality
   Pin: 4f778800 *)
Theorem closed_form_not_equal :
  let theta i _ := if i =? 0 then 1 else -1 in
  let theta0 _ := 0 in
  (exists D, is_smoothed_kl 1 2 theta theta0 1 (1 / 2) D) /\
  forall D, is_smoothed_kl 1 2 theta theta0 1 (1 / 2) D ->
    D <= closed_form 1 2 theta theta0 1 (1 / 2) - 2 / 5.
Proof. split; [apply smoothed_kl_exists; [lia | lra] | apply two_particles_fall_short]. Qed.

(* Claims: remark-C.5
   Pin: fd03a5d1 *)
Theorem order_of_divergence : forall d N theta theta0 sigma0 h D, (1 <= N)%nat -> 0 < h ->
  is_smoothed_kl d N theta theta0 sigma0 h D ->
  let v := sigma0 ^ 2 + h ^ 2 in
  D <= Rmax 1 (phi (h ^ 2 / v)) / 2
    * (sum N (fun i => distance2 d (theta i) theta0) / INR N / v + INR d).
Proof.
  intros d N theta theta0 sigma0 h D HN Hh [_ H]%smoothed_kl_between v; auto.
  unfold closed_form in H; fold v in H; assert (0 < v) by (unfold v; nra); apply INR_ge_1 in HN.
  set (S := sum N _ / INR N) in *; replace (S / (2 * v)) with (S / v / 2) in H by (field; lra).
  assert (0 <= S / v).
  { do 2 (apply Rdiv_le_0_compat; [|lra]); do 2 (apply sum_nonneg; intros); apply pow2_ge_0. }
  pose proof (Rmax_l 1 (phi (h ^ 2 / v))); pose proof (Rmax_r 1 (phi (h ^ 2 / v)));
    pose proof (pos_INR d); nra.
Qed.

(* Meets: closed_form_bound, order_of_divergence *)
Example a_density_and_a_divergence : forall d m,
  is_integral d (gaussian d m 1) 1 /\ exists D, is_smoothed_kl d 3 (fun i _ => INR i) m 1 1 D.
Proof. split; [apply gaussian_mass | apply smoothed_kl_exists]; try lia; lra. Qed.

(* Claims: theorem-3.2/norm *)
Theorem theorem_3_2_norm : Ledger.theorem_3_2_norm.
Proof.
  intros d Omega Pr Z Hd%INR_ge_1 unit finite finite_norm.
  assert (mean_is Pr (fun w => sum_to d (fun j => Z j w ^ 2)) (sum d (fun _ => 1)))
    by (apply mean_is_sum; split; [apply finite | apply unit]; lia).
  pose proof (sqrt_sqrt (INR d) ltac:(lra)); pose proof (sqrt_lt_R0 (INR d) ltac:(lra)).
  average Pr (fun w => 2 * sqrt (INR d) * sqrt (sum_to d (fun j => Z j w ^ 2)))
    <= (fun w => sum_to d (fun j => Z j w ^ 2) + INR d).
  - intros w; pose proof (sqrt_sqrt _ (sum_to_nonneg d _ (fun j _ => pow2_ge_0 (Z j w)))).
    pose proof (pow2_ge_0 (sqrt (INR d) - sqrt (sum_to d (fun j => Z j w ^ 2)))); lra.
  - rewrite sum_constant; nra.
Qed.

(* Meets: theorem_3_2_norm *)
Example theorem_3_2_norm_met : Ledger.theorem_3_2_norm_hypotheses.
Proof. exists 2%nat, bool, fair_coin, (fun _ => either (-1) 1); by_inspection. Qed.

(* Claims: section-3/loss-range *)
Theorem section_3_loss_range : Ledger.section_3_loss_range.
Proof.
  intros x low high; unfold softplus; pose proof (exp_pos (-1)); pose proof (exp_pos (- x)); split.
  - apply ln_le; [|pose proof (exp_le (-1) (- x))]; lra.
  - replace (1 + ln _) with (ln (exp 1 * (1 + exp (-1)))) by (rewrite ln_mult, ln_exp;
      auto using exp_pos; lra).
    apply ln_le; [lra|]; rewrite Rmult_plus_distr_l, <- exp_plus; replace (1 + -1) with 0 by lra.
    rewrite exp_0; pose proof (exp_le (- x) 1); lra.
Qed.

(* Meets: section_3_loss_range *)
Example section_3_loss_range_met : Ledger.section_3_loss_range_hypotheses.
Proof. exists 0; lra. Qed.
