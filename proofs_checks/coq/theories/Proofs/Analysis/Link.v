(* The logistic link, and the divergence of two coins.

   sigmoid_range, sigmoid_increasing, link_separates    σ and its least slope
   kl_from_below, kl_from_above                         kl (σ x) (σ y) against (x − y)²
   pinsker, hoeffding_lemma *)
From OLE Require Export Proofs.Analysis.Calculus.

Lemma sigmoid_exp x : sigmoid x = exp x / (1 + exp x).
Proof. unfold sigmoid; rewrite exp_Ropp; pose proof (exp_pos x); field; lra. Qed.

Lemma sigmoid_range x : 0 < sigmoid x < 1.
Proof.
  rewrite sigmoid_exp; pose proof (exp_pos x); split; [apply Rlt_div_r | apply Rlt_div_l]; lra.
Qed.

Lemma sigmoid_at_zero : sigmoid 0 = 1 / 2.
Proof. unfold sigmoid; rewrite Ropp_0, exp_0; lra. Qed.

Lemma sigmoid_logit p : 0 < p < 1 -> sigmoid (logit p) = p.
Proof.
  intros H; rewrite sigmoid_exp; unfold logit;
    rewrite <- ln_div, exp_ln by (try apply Rlt_div_r; lra).
  field; lra.
Qed.

Lemma slope_positive x : 0 < slope x.
Proof. pose proof (exp_pos x); pose proof (exp_pos (- x)); apply Rlt_div_r; lra. Qed.

(* The slope of the link at zero. *)
Lemma slope_0 : slope 0 = 1 / 4.
Proof. unfold slope; rewrite Ropp_0, exp_0; lra. Qed.

(* The link is flattest furthest from zero. *)
Lemma slope_decreasing x b : - b <= x <= b -> slope b <= slope x.
Proof.
  intros H; pose proof (exp_pos x); pose proof (exp_pos (- x)).
  apply Rmult_le_compat_l, Rinv_le_contravar; try lra.
  assert (exp x <= exp b /\ exp (- x) <= exp b) as [] by (split; apply exp_le; lra).
  assert (exp x * exp (- x) = 1 /\ exp b * exp (- b) = 1) as []
    by (rewrite <- !exp_plus, !Rplus_opp_r, exp_0; easy).
  apply Rmult_le_reg_l with (exp b); nra.
Qed.

(* The link is steepest at zero. *)
Lemma slope_at_most x : slope x <= 1 / 4.
Proof.
  rewrite <- slope_0; destruct (Rle_dec 0 x); [apply slope_decreasing; lra|].
  replace (slope x) with (slope (- x)); [apply slope_decreasing; lra|].
  unfold slope; rewrite Ropp_involutive; f_equal; lra.
Qed.

Lemma sigmoid_derivative x : is_derive sigmoid x (slope x).
Proof.
  unfold sigmoid, slope; pose proof (exp_pos x); pose proof (exp_pos (- x)).
  auto_derive; [lra | rewrite exp_Ropp; field; nra].
Qed.

Lemma softplus_derivative x : is_derive softplus x (sigmoid x).
Proof.
  rewrite sigmoid_exp; unfold softplus; pose proof (exp_pos x); auto_derive; [lra | field; lra].
Qed.

Lemma sigmoid_mean_value x y :
  x <= y -> exists z, x <= z <= y /\ sigmoid y - sigmoid x = slope z * (y - x).
Proof. intros H; apply mean_value; auto using sigmoid_derivative. Qed.

Lemma sigmoid_increasing x y : x < y -> sigmoid x < sigmoid y.
Proof.
  intros H; destruct (sigmoid_mean_value x y) as (z & _ & E); [|pose proof (slope_positive z)]; nra.
Qed.

Lemma sigmoid_le x y : x <= y <-> sigmoid x <= sigmoid y.
Proof.
  pose proof (sigmoid_increasing x y); pose proof (sigmoid_increasing y x).
  destruct (Req_dec x y) as [->|]; lra.
Qed.

(* A gap in logits is a gap in win rates. *)
Lemma link_separates b x y :
  - b <= x -> x <= y -> y <= b -> slope b * (y - x) <= sigmoid y - sigmoid x.
Proof.
  intros; destruct (sigmoid_mean_value x y) as (z & Hz & ->); [easy|].
  apply Rmult_le_compat_r, slope_decreasing; lra.
Qed.

Lemma kl_sigmoid x y : kl (sigmoid x) (sigmoid y) = softplus y - softplus x - sigmoid x * (y - x).
Proof.
  assert (L : forall z, ln (sigmoid z) = z - softplus z /\ ln (1 - sigmoid z) = - softplus z).
  { intros z; pose proof (exp_pos z); rewrite sigmoid_exp; unfold softplus.
    replace (1 - exp z / (1 + exp z)) with (/ (1 + exp z)) by (field; lra).
    now rewrite ln_div, ln_exp, ln_Rinv by lra. }
  unfold kl; destruct (L x) as [-> ->], (L y) as [-> ->]; ring.
Qed.

(* The divergence is at least σ′(b)/2 times the squared gap between the logits. *)
Lemma kl_from_below b x y :
  - b <= x <= b -> - b <= y <= b -> slope b / 2 * (x - y) ^ 2 <= kl (sigmoid x) (sigmoid y).
Proof.
  intros Hx Hy; rewrite kl_sigmoid.
  lapply (taylor_below softplus sigmoid slope (slope b) (- b) b x y); [lra|].
  auto using softplus_derivative, sigmoid_derivative, slope_decreasing.
Qed.

(* Where σ′ ≤ m, the divergence is at most m/2 times the squared gap. *)
Lemma kl_from_above_between m lo hi x y :
  (forall z, lo <= z <= hi -> slope z <= m) -> lo <= x <= hi -> lo <= y <= hi ->
  kl (sigmoid x) (sigmoid y) <= m / 2 * (x - y) ^ 2.
Proof.
  intros H Hx Hy; rewrite kl_sigmoid; lapply (taylor_above softplus sigmoid slope m lo hi x y);
    [lra|].
  auto using softplus_derivative, sigmoid_derivative.
Qed.

(* The divergence is at most an eighth of the squared gap between the logits. *)
Lemma kl_from_above x y : kl (sigmoid x) (sigmoid y) <= (x - y) ^ 2 / 8.
Proof.
  enough (kl (sigmoid x) (sigmoid y) <= 1 / 4 / 2 * (x - y) ^ 2) by lra.
  apply (kl_from_above_between _ (Rmin x y) (Rmax x y));
    auto using slope_at_most, Rmin_l, Rmin_r, Rmax_l, Rmax_r.
Qed.

(* A coin is at no divergence from itself. *)
Lemma kl_same p : kl p p = 0.
Proof. unfold kl; ring. Qed.

(* Pinsker's inequality for two coins. *)
Lemma pinsker p q : 0 < p < 1 -> 0 < q < 1 -> 2 * (p - q) ^ 2 <= kl p q.
Proof.
  intros Hp Hq.
  lapply (taylor_above entropy (fun z => ln (1 - z) - ln z) (fun z => - (1 / (z * (1 - z)))) (- 4)
    (Rmin p q) (Rmax p q) q p).
  - intros H; specialize (H (conj (Rmin_r _ _) (Rmax_r _ _)) (conj (Rmin_l _ _) (Rmax_l _ _))).
    unfold kl, entropy in *; lra.
  - intros z Hz; assert (0 < z < 1) by (revert Hz; apply Rmin_case; apply Rmax_case; lra).
    split; [|split].
    + unfold entropy; auto_derive; [lra | unfold Rminus; field; lra].
    + auto_derive; [lra | field; lra].
    + pose proof (pow2_ge_0 (2 * z - 1)).
      enough (4 <= 1 / (z * (1 - z))) by lra; apply (Rle_div_r 4); nra.
Qed.

Lemma kl_positive p q : 0 < p -> p < q -> q < 1 -> 0 < kl p q.
Proof. intros; pose proof (pinsker p q ltac:(lra) ltac:(lra)); nra. Qed.

Lemma hoeffding_lemma p l : 0 <= p <= 1 -> p * exp l + (1 - p) <= exp (l * p + l ^ 2 / 8).
Proof.
  intros Hp; pose proof (pow2_ge_0 l).
  destruct (Req_dec p 0) as [->|]; [pose proof (exp_tangent (l * 0 + l ^ 2 / 8)); lra|].
  destruct (Req_dec p 1) as [->|]; [pose proof (exp_le l (l * 1 + l ^ 2 / 8)); lra|].
  rewrite <- (sigmoid_logit p) by lra; set (x := logit p).
  pose proof (kl_from_above x (x + l)) as K; rewrite kl_sigmoid in K.
  apply Rle_trans with (exp (softplus (x + l) + - softplus x)); [|apply exp_le; lra].
  pose proof (exp_pos x); pose proof (exp_pos (x + l)); unfold softplus.
  rewrite exp_plus, exp_Ropp, !exp_ln, exp_plus, sigmoid_exp by lra; right; field; lra.
Qed.
