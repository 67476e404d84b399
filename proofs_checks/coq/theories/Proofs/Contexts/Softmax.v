(* The objective with a KL penalty.

   softmax_is_best         no policy has a larger value
   shortfall_of_softmax    what the softmax of another score loses, exactly
   shortfall_is_quadratic  which is of second order in the score's error *)
From OLE Require Export Proofs.Contexts.Rounds.

Lemma exp_remainder x : x - 1 + exp (- x) <= Rmax 1 (exp (- x)) * x ^ 2 / 2.
Proof.
  pose proof (Rmax_l 1 (exp (- x))); pose proof (Rmax_r 1 (exp (- x))); pose proof (pow2_ge_0 x).
  destruct (Rle_dec 0 x); [pose proof (exp_below_parabola (- x) ltac:(lra)); nra|].
  pose proof (taylor_above exp exp exp (exp (- x)) 0 (- x) 0 (- x)) as B; rewrite exp_0 in B.
  enough (exp (- x) <= 1 + 1 * (- x - 0) + exp (- x) / 2 * (- x - 0) ^ 2) by nra.
  apply B; try lra; intros y Hy; do 2 (split; [apply is_derive_exp|]); apply exp_le; lra.
Qed.

Section Softmax.
Context {K : nat} {eta : R} {reference : nat -> R}.
Hypothesis (Heta : 0 < eta) (Href : is_reference K reference).
Notation soft := (softmax K eta reference).
Notation value := (penalised_value K eta reference).

Definition normaliser (g : nat -> R) := sum K (fun b => reference b * exp (eta * g b)).

Lemma reference_law : is_law K reference.
Proof. split; [left|]; apply Href. Qed.

Lemma normaliser_positive g : 0 < normaliser g.
Proof.
  destruct Href as [H one]; apply sum_positive; [destruct K; [simpl in one; lra | lia]|].
  intros; apply Rmult_lt_0_compat; auto using exp_pos.
Qed.

Lemma softmax_positive g a : 0 < soft g a.
Proof.
  apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat; [apply Href | apply exp_pos]|].
  apply normaliser_positive.
Qed.

Lemma softmax_law g : is_law K (soft g).
Proof.
  split; [left; apply softmax_positive|]; unfold softmax, Rdiv; rewrite sum_scale_right.
  apply Rinv_r, Rgt_not_eq, normaliser_positive.
Qed.

Lemma ln_softmax g a : ln (soft g a) = ln (reference a) + eta * g a - ln (normaliser g).
Proof.
  pose proof (proj1 Href a); pose proof (exp_pos (eta * g a)); unfold softmax.
  rewrite ln_div, ln_mult, ln_exp; auto; [nra | apply normaliser_positive].
Qed.

Lemma value_of_softmax z g :
  value z (soft g) = ln (normaliser g) / eta - sum K (fun a => soft g a * (g a - z a)).
Proof.
  rewrite <- (mix_constant K _ (ln _ / eta) (softmax_law g)), <- sum_minus.
  apply sum_ext; intros; rewrite ln_softmax; field; lra.
Qed.

Lemma best_value z : value z (soft z) = ln (normaliser z) / eta.
Proof.
  rewrite value_of_softmax, (sum_ext _ _ (fun _ => 0)), sum_constant by (intros; ring); ring.
Qed.

(* Gibbs' inequality: the shortfall is KL(p ‖ softmax z)/η, which is not negative. *)
Lemma softmax_is_best z p : is_law K p -> 0 <= shortfall K eta reference z p.
Proof.
  intros Hp; unfold shortfall; rewrite best_value, <- (mix_constant K p (_ / eta) Hp).
  unfold penalised_value; rewrite <- sum_minus.
  apply Rle_trans with (sum K (fun a => (p a - soft z a) * / eta)).
  { rewrite sum_scale_right, sum_minus, (proj2 Hp), (proj2 (softmax_law z)); lra. }
  apply sum_le; intros a _; pose proof (softmax_positive z a) as positive.
  apply Rle_trans with (p a * (ln (p a) - ln (soft z a)) * / eta);
    [|right; rewrite ln_softmax; field; lra].
  apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat|].
  destruct (proj1 Hp a) as [| <-]; [now apply xlnx_tangent | lra].
Qed.

Lemma softmax_tilted z g a : soft g a * exp (- (eta * (g a - z a))) = reference a * exp (eta * z a)
  / normaliser g.
Proof.
  replace (eta * z a) with (eta * g a + - (eta * (g a - z a))) by ring.
  rewrite exp_plus; unfold softmax, normaliser, Rdiv; ring.
Qed.

Lemma normaliser_ratio z g :
  sum K (fun a => soft g a * exp (- (eta * (g a - z a)))) = normaliser z / normaliser g.
Proof. rewrite (sum_ext _ _ _ (fun a _ => softmax_tilted z g a)); apply sum_scale_right. Qed.

(* With f = g − z, the softmax of g loses E f + ln E exp(−ηf)/η. *)
Lemma shortfall_of_softmax z g : shortfall K eta reference z (soft g) =
  sum K (fun a => soft g a * (g a - z a))
  + ln (sum K (fun a => soft g a * exp (- (eta * (g a - z a))))) / eta.
Proof.
  unfold shortfall; rewrite best_value, value_of_softmax, normaliser_ratio, ln_div
    by apply normaliser_positive; field; lra.
Qed.

(* The first-order terms cancel. *)
Lemma shortfall_is_quadratic z g : shortfall K eta reference z (soft g) <=
  eta / 2 * sum K (fun a => soft g a * (Rmax 1 (exp (- (eta * (g a - z a)))) * (g a - z a) ^ 2)).
Proof.
  rewrite shortfall_of_softmax; pose proof (Rinv_0_lt_compat _ Heta).
  set (Y := sum K (fun a => soft g a * exp _)).
  assert (ln Y <= Y - 1).
  { apply ln_tangent; unfold Y; rewrite normaliser_ratio.
    apply Rdiv_lt_0_compat; apply normaliser_positive. }
  apply Rle_trans with (sum K (fun a => soft g a * (g a - z a)) + (/ eta * Y + - / eta)); [nra|].
  unfold Y; rewrite <- mix_affine, <- mix_plus, <- mix_scale by apply softmax_law.
  apply mix_le; [apply softmax_law|]; intros a _; apply (Rmult_le_reg_l eta); [easy|].
  pose proof (exp_remainder (eta * (g a - z a))).
  apply Rle_trans with (eta * (g a - z a) - 1 + exp (- (eta * (g a - z a)))); [right; field|]; lra.
Qed.

(* Where the score is nowhere below z, no exponential is paid. *)
Lemma shortfall_of_optimist z g : (forall a, z a <= g a) ->
  shortfall K eta reference z (soft g) <= eta / 2 * sum K (fun a => soft g a * (g a - z a) ^ 2).
Proof.
  intros H; eapply Rle_trans; [apply shortfall_is_quadratic|]; right; f_equal.
  apply sum_ext; intros a _; rewrite Rmax_left; [ring|].
  rewrite <- exp_0; apply exp_le; specialize (H a); nra.
Qed.

Lemma normaliser_between g : (forall a, -1 <= g a <= 1) -> exp (- eta) <= normaliser g <= exp eta.
Proof.
  intros H; split; [apply mix_above | apply mix_below]; try apply reference_law;
    intros a _; apply exp_le; specialize (H a); nra.
Qed.

Lemma shortfall_at_most z g : (forall a, -1 <= z a <= 1) -> (forall a, -1 <= g a <= 1) ->
  shortfall K eta reference z (soft g) <= 4.
Proof.
  intros Hz Hg; unfold shortfall; rewrite best_value, value_of_softmax.
  assert (sum K (fun a => soft g a * (g a - z a)) <= 2).
  { apply mix_below; [apply softmax_law|]; intros a _; specialize (Hz a); specialize (Hg a); lra. }
  assert (ln (normaliser z) / eta <= 1).
  { apply Rle_div_l; [easy|]; rewrite Rmult_1_l, <- (ln_exp eta).
    apply ln_le; [apply normaliser_positive | now apply normaliser_between]. }
  assert (-1 <= ln (normaliser g) / eta); [|lra].
  apply Rle_div_r; [easy|]; replace (-1 * eta) with (ln (exp (- eta))) by (rewrite ln_exp; ring).
  apply ln_le; [apply exp_pos | now apply normaliser_between].
Qed.

Lemma near_reference g y a : (forall a, -1 <= g a <= 1) -> -1 <= y <= 1 ->
  reference a * exp (- (2 * eta)) <= reference a * exp (eta * y) / normaliser g
  <= reference a * exp (2 * eta).
Proof.
  intros [low high]%normaliser_between Hy; pose proof (normaliser_positive g).
  unfold Rdiv; rewrite Rmult_assoc; split; (apply Rmult_le_compat_l; [left; apply Href|]).
  - apply Rle_div_r; [easy|]; apply Rle_trans with (exp (- (2 * eta)) * exp eta).
    + pose proof (exp_pos (- (2 * eta))); nra.
    + rewrite <- exp_plus; apply exp_le; nra.
  - apply Rle_div_l; [easy|]; apply Rle_trans with (exp (2 * eta) * exp (- eta)).
    + rewrite <- exp_plus; apply exp_le; nra.
    + pose proof (exp_pos (2 * eta)); nra.
Qed.

(* Every softmax of a score in [−1, 1] is within the factor exp(2η) of the reference. *)
Lemma shortfall_under_reference z g : (forall a, -1 <= z a <= 1) -> (forall a, -1 <= g a <= 1) ->
  shortfall K eta reference z (soft g)
  <= eta / 2 * exp (2 * eta) * sum K (fun a => reference a * (g a - z a) ^ 2).
Proof.
  intros Hz Hg; eapply Rle_trans; [apply shortfall_is_quadratic|].
  rewrite Rmult_assoc; apply Rmult_le_compat_l; [lra|]; rewrite <- sum_scale.
  apply sum_le; intros a _; rewrite <- !Rmult_assoc, (Rmult_comm (exp _)).
  apply Rmult_le_compat_r; [apply pow2_ge_0|]; apply Rmax_case.
  - rewrite Rmult_1_r; now apply near_reference.
  - rewrite softmax_tilted; now apply near_reference.
Qed.
End Softmax.
