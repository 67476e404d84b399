(* Information against the variance of a logit.

   above_variance            the mean minimises the second moment
   information_below         the mean win rate minimises the mean divergence
   information_from_below    σ′(b) V / 2 ≤ I
   information_from_above    I ≤ m V / 2, where σ′ ≤ m on the range of the logit
   slope_shift               moving by ε changes σ′ by a factor of at most exp ε *)
From OLE Require Export Proofs.Analysis.Link Proofs.Analysis.Means.

Section Logit.
Context {Omega : Type} (Pr : law Omega) (Z : Omega -> R).
Let pbar := mean Pr (fun w => sigmoid (Z w)).

(* The mean minimises the second moment. *)
Lemma above_variance g c x : has_mean Pr Z -> has_mean Pr (fun w => (Z w - mean Pr Z) ^ 2) ->
  has_mean Pr g -> 0 <= c -> (forall w, c * (Z w - x) ^ 2 <= g w) -> c * variance Pr Z <= mean Pr g.
Proof.
  intros ? ? ? Hc Hg; unfold variance; set (m := mean Pr Z) in *.
  average Pr (fun w => c * (Z w - m) ^ 2 + 2 * c * (m - x) * (Z w - m)) <= g.
  - intros w; specialize (Hg w); pose proof (pow2_ge_0 (m - x)); nra.
  - change (mean Pr (fun w => Z w)) with m; fold m; lra.
Qed.

Hypothesis rate_finite : has_mean Pr (fun w => sigmoid (Z w)).

Lemma mean_rate_range : 0 < pbar < 1.
Proof.
  split; [apply mean_positive; auto; intros; apply sigmoid_range|].
  assert (mean_is Pr (fun w => 1 - sigmoid (Z w)) (1 - pbar)) as [F E] by find_mean.
  apply mean_positive in F; [lra | intros w; pose proof (sigmoid_range (Z w)); lra].
Qed.

(* The mean win rate is the win rate of a logit in range. *)
Lemma mean_logit b : (forall w, - b <= Z w <= b) -> exists x, - b <= x <= b /\ sigmoid x = pbar.
Proof.
  intros H; exists (logit pbar); rewrite !(sigmoid_le _ (logit _)), (sigmoid_le _ b).
  rewrite sigmoid_logit by apply mean_rate_range; split; [|easy].
  apply mean_between; auto; intros w; rewrite <- !sigmoid_le; apply H.
Qed.

Hypothesis divergence_finite : has_mean Pr (fun w => kl (sigmoid (Z w)) pbar).

(* The mean win rate minimises the mean divergence. *)
Lemma information_below g x : has_mean Pr g -> (forall w, kl (sigmoid (Z w)) (sigmoid x) <= g w) ->
  information Pr Z <= mean Pr g.
Proof.
  intros ? Hg; pose proof (pinsker _ _ mean_rate_range (sigmoid_range x)) as K.
  average Pr (fun w => kl (sigmoid (Z w)) pbar + (logit pbar - logit (sigmoid x))
    * (sigmoid (Z w) - pbar)
    + kl pbar (sigmoid x)) <= g.
  - intros w; specialize (Hg w); unfold kl, logit in *; lra.
  - unfold information; fold pbar; pose proof (pow2_ge_0 (pbar - sigmoid x)); lra.
Qed.

Hypothesis logit_finite : has_mean Pr Z.
Hypothesis variance_finite : has_mean Pr (fun w => (Z w - mean Pr Z) ^ 2).

Lemma variance_nonneg : 0 <= variance Pr Z.
Proof. apply mean_nonnegative; auto using pow2_ge_0. Qed.

(* The sharp lower bound on information. *)
Lemma information_from_below b :
  (forall w, - b <= Z w <= b) -> slope b / 2 * variance Pr Z <= information Pr Z.
Proof.
  intros H; destruct (mean_logit b H) as (x & Hx & E); pose proof (slope_positive b).
  apply (above_variance _ _ x); auto; [lra|]; intros w; fold pbar; rewrite <- E.
  now apply kl_from_below.
Qed.

(* Where σ′ ≤ m, information is at most m/2 times the variance. *)
Lemma information_from_above m lo hi : (forall w, lo <= Z w <= hi) ->
  (forall z, lo <= z <= hi -> slope z <= m) -> information Pr Z <= m / 2 * variance Pr Z.
Proof.
  intros H Hm.
  assert (mean_is Pr (fun w => m / 2 * (Z w - mean Pr Z) ^ 2) (m / 2 * variance Pr Z)) as [F <-]
    by find_mean.
  apply (information_below _ (mean Pr Z) F); intros w.
  apply (kl_from_above_between m lo hi); auto using mean_between.
Qed.
End Logit.

(* Moving by e changes the slope by a factor of at most exp e. *)
Lemma slope_shift x e : 0 <= e -> slope (x - e) <= exp e * slope x.
Proof.
  intros He; unfold slope; replace (- (x - e)) with (- x + e) by ring; unfold Rminus.
  rewrite !exp_plus, (exp_Ropp e); pose proof (exp_tangent e).
  pose proof (exp_pos x); pose proof (exp_pos (- x)); set (u := exp x) in *;
    set (v := exp (- x)) in *.
  assert (0 <= v * (exp e * exp e - 1)) by (apply Rmult_le_pos; nra).
  replace (1 / (2 + u * / exp e + v * exp e)) with (exp e * / (2 * exp e + u + v * exp e * exp e))
    by (field; nra).
  unfold Rdiv; rewrite Rmult_1_l; apply Rmult_le_compat_l, Rinv_le_contravar; lra.
Qed.

(* Near zero the slope is nearly 1/4. *)
Lemma slope_near_zero e : 0 <= e -> 1 / 4 <= exp e * slope e.
Proof. intros H; rewrite <- slope_0, <- (Rminus_eq_0 e); now apply slope_shift. Qed.

Lemma coin_is_logit b x y : - b <= x <= b -> - b <= y <= b -> is_logit fair_coin b (either x y).
Proof. unfold is_logit; by_inspection. Qed.

Lemma coin_variance x y : variance fair_coin (either x y) = (x - y) ^ 2 / 4.
Proof. unfold variance; simpl; field. Qed.

Lemma small_exponent b r : 0 < b -> 1 < r -> exists e, 0 < e <= b /\ exp e < r.
Proof.
  intros Hb Hr; pose proof (ln_positive r Hr); exists (Rmin b (ln r / 2)).
  split; [split; [apply Rmin_case; lra | apply Rmin_l]|].
  rewrite <- (exp_ln r) at 2 by lra; apply exp_increasing; pose proof (Rmin_r b (ln r / 2)); lra.
Qed.

Lemma lower_constant_is_best b c : 0 < b -> slope b / 2 < c -> exists Z,
  is_logit fair_coin b Z /\ information fair_coin Z < c * variance fair_coin Z.
Proof.
  intros Hb Hc; pose proof (slope_positive b).
  destruct (small_exponent b (2 * c / slope b)) as (e & He & E); [easy | apply Rlt_div_r; lra|].
  apply Rlt_div_r in E; [|easy]; exists (either (b - e) b); split; [apply coin_is_logit; lra|].
  eapply Rle_lt_trans; [apply
    (information_from_above fair_coin _ I I I I (slope (b - e)) (b - e) b)|].
  - by_inspection.
  - intros; apply slope_decreasing; lra.
  - pose proof (slope_shift b e); rewrite coin_variance; apply Rmult_lt_compat_r; nra.
Qed.

Lemma upper_constant_is_best b c : 0 < b -> c < 1 / 8 -> exists Z,
  is_logit fair_coin b Z /\ c * variance fair_coin Z < information fair_coin Z.
Proof.
  intros Hb Hc; set (c' := Rmax c (1 / 16)).
  assert (c <= c' /\ 0 < c' < 1 / 8) by (unfold c', Rmax; destruct Rle_dec; lra).
  destruct (small_exponent b (1 / 8 / c')) as (e & He & E); [easy | apply Rlt_div_r; lra|].
  apply Rlt_div_r in E; [|lra]; exists (either 0 e); split; [apply coin_is_logit; lra|].
  eapply Rlt_le_trans; [|apply (information_from_below fair_coin _ I I I I e); by_inspection].
  pose proof (slope_near_zero e ltac:(lra)); pose proof (exp_pos e).
  rewrite coin_variance; apply Rmult_lt_compat_r; nra.
Qed.
