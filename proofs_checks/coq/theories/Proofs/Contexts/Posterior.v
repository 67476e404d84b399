(* What the posterior over a finite class learns.

   affinity             two coins whose logits differ have a Hellinger affinity below 1
   errors_are_summable  the tempered posterior's squared errors sum to 52·ln M
   far_is_unlikely      the posterior gives little to members that have erred much
   truth_is_a_draw      given the history, the truth has the posterior's law
   independent_draws_are_exact *)
From OLE Require Export Definitions.FiniteClasses Proofs.Contexts.Index.

Lemma exp_half_ln p : 0 < p -> exp (ln p / 2) ^ 2 = p.
Proof.
  intros H; rewrite <- exp_times; replace (_ * _) with (ln p) by (simpl; lra); now apply exp_ln.
Qed.

Definition root_ratio (z y : R) (won : bool) := exp ((surprise z won - surprise y won) / 2).

(* Under the logit z, the root of the likelihood ratio of y has a mean below 1 − (y − z)²/52. *)
Lemma affinity z y : -1 <= z <= 1 -> -1 <= y <= 1 ->
  sigmoid z * root_ratio z y true + (1 - sigmoid z) * root_ratio z y false <= 1 - (y - z) ^ 2 / 52.
Proof.
  intros Hz Hy; pose proof (sigmoid_range z); pose proof (sigmoid_range y).
  assert (apart : (y - z) ^ 2 / 26 <= (sigmoid z - sigmoid y) ^ 2).
  { destruct (Rle_dec z y); [pose proof (link_secant z y) | pose proof (link_secant y z)]; nra. }
  assert (root : forall p q, 0 < p ->
    p * exp ((- ln p - - ln q) / 2) = exp (ln p / 2) * exp (ln q / 2)).
  { intros p q Hp; rewrite <- (exp_ln p Hp) at 1; rewrite <- !exp_plus; f_equal; lra. }
  unfold root_ratio, surprise; rewrite !root by lra.
  pose proof (exp_half_ln (sigmoid z) ltac:(lra)) as Ea;
    pose proof (exp_half_ln (1 - sigmoid z) ltac:(lra)) as Eb.
  pose proof (exp_half_ln (sigmoid y) ltac:(lra)) as Ec;
    pose proof (exp_half_ln (1 - sigmoid y) ltac:(lra)) as Ed.
  set (a := exp (ln (sigmoid z) / 2)) in *; set (b := exp (ln (1 - sigmoid z) / 2)) in *.
  set (c := exp (ln (sigmoid y) / 2)) in *; set (d := exp (ln (1 - sigmoid y) / 2)) in *.
  assert (one : (a ^ 2 + b ^ 2) * (c ^ 2 + d ^ 2) = 1) by (rewrite Ea, Eb, Ec, Ed; ring).
  replace (sigmoid z - sigmoid y) with (a ^ 2 * d ^ 2 - b ^ 2 * c ^ 2) in apart
    by (rewrite Ea, Eb, Ec, Ed; ring).
  clearbody a b c d; clear - one apart.
  assert ((a * d + b * c) ^ 2 <= 1) by (pose proof (pow2_ge_0 (a * c - b * d)); lra).
  assert ((a * d - b * c) ^ 2 * (a * d + b * c) ^ 2 <= (a * d - b * c) ^ 2 * 1)
    by (apply Rmult_le_compat_l; [apply pow2_ge_0 | easy]).
  pose proof (pow2_ge_0 (a * c + b * d - 1)); lra.
Qed.

Lemma with_draws_mean D play h c K f :
  sum K (fun a => with_draws D play h c a * f a)
  = sum (draws D) (fun w => odds D h w * sum K (fun a => play w c a * f a)).
Proof.
  rewrite mix_sum; apply sum_ext; intros; unfold with_draws; rewrite <- sum_scale_right.
  apply sum_ext; intros; ring.
Qed.

Lemma with_draws_policy S D play : is_learner (draws D) (odds D) ->
  (forall w c, is_law (arms S) (play w c)) -> is_policy S (with_draws D play).
Proof.
  intros HD H c h; split; [intros; apply mix_above; [apply HD | intros; apply H]|].
  unfold with_draws; rewrite <- mix_sum, <- (mix_constant _ _ 1 (HD h)).
  apply sum_ext; intros; f_equal; apply H.
Qed.

(* Independent draws are one sampler whose particles each have the law that is asked. *)
Lemma independent_draws_are_exact M N mu : (1 <= M)%nat -> is_learner M mu ->
  draws_within (independent_draws M N mu) M N mu (fun _ => 0).
Proof.
  intros HM Hmu.
  assert (step : forall h n f, sum (M ^ S n)
    (fun w => product_odds M (S n) (mu h) w * f (w / M)%nat (w mod M)%nat)
    = sum (M ^ n) (fun w => product_odds M n (mu h) w * sum M (fun j => mu h j * f w j))).
  { intros; cbn [product_odds Nat.pow]; rewrite Nat.mul_comm.
    rewrite (sum_pairs _ _ (fun w j => product_odds M n (mu h) w * mu h j * f w j)).
    apply sum_ext; intros; rewrite <- sum_scale; apply sum_ext; intros; ring. }
  assert (law : forall h n, is_law (M ^ n) (product_odds M n (mu h))).
  { induction n; [split; simpl; intros; lra|]; split.
    - intros; apply Rmult_le_pos; [apply IHn | apply Hmu].
    - specialize (step h n (fun _ _ => 1)); cbv beta in step.
      rewrite (mix_constant _ _ _ IHn), (mix_constant _ _ _ (Hmu h)), sum_scale_right in step;
        lra. }
  split; [intros h; apply law|]; split; cbn [drawn draws odds independent_draws].
  { intros w i; revert w; induction i; intros; simpl; [apply Nat.mod_upper_bound; lia | easy]. }
  intros h i g Hi _; apply Req_le; rewrite <- Rabs_R0; f_equal; apply Rminus_diag_eq.
  revert i Hi; induction N; intros [|i] Hi; try lia; cbn [digit].
  - now rewrite (step h N (fun _ j => g j)), mix_constant.
  - rewrite (step h N (fun w _ => g (digit M w i))), <- (IHN i) by lia.
    apply sum_ext; intros; now rewrite (mix_constant _ _ _ (Hmu h)).
Qed.

Section Posterior.
Context {S : setting} {M : nat} {F : finite_class} (HM : (1 <= M)%nat).
Notation loss j := (class_loss S (F j)).
Definition evidence temper h := sum M (fun k => exp (- temper * loss k h)).

Lemma evidence_positive temper h : 0 < evidence temper h.
Proof. apply sum_positive; auto using exp_pos. Qed.

Lemma evidence_ge temper h j : (j < M)%nat -> exp (- temper * loss j h) <= evidence temper h.
Proof. apply (sum_term M (fun k => exp (- temper * loss k h))); left; apply exp_pos. Qed.

Lemma posterior_law temper : is_learner M (posterior S M F temper).
Proof.
  intros h; pose proof (evidence_positive temper h) as H; split.
  - left; apply Rdiv_lt_0_compat; auto using exp_pos.
  - unfold posterior, Rdiv; rewrite sum_scale_right; now apply Rinv_r, Rgt_not_eq.
Qed.

Context {pi : context_policy} (HS : is_setting S) (Hpi : is_policy S pi) (bounded : forall j,
  are_logits (F j)).

(* The mean of the roots of the likelihood ratios falls with each error, and stays above 1/M. *)
Lemma errors_are_summable t T : (t < M)%nat ->
  expect_in S (F t) pi T (along S (fun h c a =>
    sum M (fun j => posterior S M F (1 / 2) h j * (F j c a - F t c a) ^ 2))) <= 52 * ln (INR M).
Proof.
  intros Ht; set (error := fun h c a => _).
  set (potential h := ln (evidence (1 / 2) h) + loss t h / 2).
  apply Rle_trans with (expect_in S (F t) pi T (fun h => along S error h + 52 * potential h)).
  { apply expect_in_le; auto; intros h _; pose proof (evidence_ge (1 / 2) h t Ht) as H.
    apply ln_le in H; [rewrite ln_exp in H; unfold potential; lra | apply exp_pos]. }
  eapply Rle_trans; [apply expect_in_falls; auto|].
  2: { unfold potential, evidence; cbn [along class_loss].
       rewrite sum_constant, Rmult_0_r, exp_0, Rmult_1_r; lra. }
  intros h q p; cbn [along]; set (mu := posterior S M F (1 / 2) h).
  set (ratio won := sum M (fun j => mu j * root_ratio (asked S (F t) q) (asked S (F j) q) won)).
  assert (step : forall won, potential ((q, won) :: h) <= potential h + ratio won - 1).
  { intros won; pose proof (evidence_positive (1 / 2) h).
    pose proof (evidence_positive (1 / 2) ((q, won) :: h)).
    assert (E : ratio won = evidence (1 / 2) ((q, won) :: h)
      * (exp (surprise (asked S (F t) q) won / 2) / evidence (1 / 2) h)).
    { unfold evidence at 1; rewrite <- sum_scale_right; apply sum_ext; intros j _.
      unfold mu, posterior, root_ratio; fold (evidence (1 / 2) h); cbn [class_loss].
      apply (Rmult_eq_reg_r (evidence (1 / 2) h)); [|lra]; field_simplify; try lra.
      rewrite <- !exp_plus; f_equal; lra. }
    assert (0 < exp (surprise (asked S (F t) q) won / 2) / evidence (1 / 2) h)
      by (apply Rdiv_lt_0_compat; auto using exp_pos).
    pose proof (ln_tangent (ratio won) ltac:(nra)) as L; rewrite E in L at 1.
    rewrite ln_mult, ln_div, ln_exp in L by auto using exp_pos.
    unfold potential; cbn [class_loss]; lra. }
  assert (p * ratio true + (1 - p) * ratio false <= - / 52 * asked S (error h) q + 1).
  { unfold ratio, error, asked at 5; rewrite <- (mix_affine M _ _ (- / 52)) by apply posterior_law.
    rewrite <- (mix_scale M mu (1 - p)); rewrite <- (mix_scale M mu p); rewrite <- mix_plus.
    apply mix_le; [apply posterior_law|]; intros j _.
    eapply Rle_trans; [apply affinity; apply bounded | unfold asked; lra]. }
  pose proof (step true); pose proof (step false); assert (0 < p < 1) by apply sigmoid_range; nra.
Qed.

Definition erred (t j : nat) := along S (fun _ c a => (F j c a - F t c a) ^ 2).

(* The root of each likelihood ratio, times exp(errors/52), is a supermartingale. *)
Lemma far_is_unlikely t beta T : (t < M)%nat ->
  expect_in S (F t) pi T (fun h => sum M
    (fun j => posterior S M F 1 h j * exceeds (erred t j h) beta))
  <= INR M * exp (- beta / 52).
Proof.
  intros Ht; unfold expect_in; rewrite (expect_sum (questions_valid HS Hpi)), <- sum_constant.
  apply sum_le; intros j Hj; fold (expect_in S (F t) pi).
  set (X h := exp ((loss t h - loss j h) / 2 + (erred t j h - beta) / 52)).
  apply Rle_trans with (expect_in S (F t) pi T X).
  { apply expect_in_le; auto; intros h _; unfold exceeds, X.
    destruct Rlt_dec; [rewrite Rmult_1_r | rewrite Rmult_0_r; left; apply exp_pos].
    apply Rle_div_l; [apply evidence_positive|]; fold (evidence 1 h).
    destruct (Rle_dec (loss j h) (loss t h)).
    - eapply Rle_trans; [|apply Rmult_le_compat_l;
      [left; apply exp_pos | apply (evidence_ge 1 h j Hj)]].
      rewrite <- exp_plus; apply exp_le; lra.
    - eapply Rle_trans; [|apply Rmult_le_compat_l;
      [left; apply exp_pos | apply (evidence_ge 1 h t Ht)]].
      rewrite <- exp_plus; apply exp_le; lra. }
  eapply Rle_trans; [apply expect_in_falls; auto | apply exp_le; unfold erred; simpl; lra].
  intros h q p; set (e := (asked S (F j) q - asked S (F t) q) ^ 2 / 52).
  assert (step : forall won, X ((q,
    won) :: h) = X h * exp e * root_ratio (asked S (F t) q) (asked S (F j) q) won).
  { intros; unfold X, root_ratio, erred, e; cbn [along class_loss]; rewrite <- !exp_plus; f_equal.
    unfold asked; lra. }
  rewrite !step; pose proof (affinity (asked S (F t) q) (asked S (F j) q) (bounded _ _ _)
    (bounded _ _ _)) as B.
  fold p e in B; pose proof (exp_tangent (- e)).
  assert (positive : 0 < X h * exp e) by (apply Rmult_lt_0_compat; apply exp_pos).
  apply Rle_trans with (X h * exp e * exp (- e)); [nra|].
  rewrite Rmult_assoc, <- exp_plus, Rplus_opp_r, exp_0; lra.
Qed.

Lemma under_fair_coins j T : forall f, expect_in S (F j) pi T f =
  2 ^ T * expect (contexts S * arms S) (fun _ => 1 / 2) (questions S pi) T
    (fun h => exp (- (1) * loss j h) * f h).
Proof.
  unfold expect_in; induction T; intros f; cbn [expect pow];
    [simpl; rewrite Rmult_0_r, exp_0; ring|].
  rewrite IHT, (Rmult_comm 2), Rmult_assoc, <- (expect_scale T 2); f_equal; apply expect_ext;
    intros h.
  unfold one_round; rewrite <- !sum_scale; apply sum_ext; intros q _; cbn [class_loss];
    unfold surprise.
  pose proof (sigmoid_range (asked S (F j) q)).
  rewrite !(Rmult_plus_distr_l (- (1))), !Rmult_opp_opp, !Rmult_1_l, !exp_plus, !exp_ln by lra;
    field.
Qed.

(* Bayes' rule: on average over the prior, the truth may be replaced
   by a draw from the posterior. *)
Lemma truth_is_a_draw T (g : nat -> history -> R) :
  sum M (fun t => expect_in S (F t) pi T
    (fun h => g t h - sum M (fun j => posterior S M F 1 h j * g j h))) = 0.
Proof.
  rewrite (sum_ext _ _ _ (fun t _ => under_fair_coins t T _)), sum_scale.
  rewrite <- (expect_sum (questions_valid HS Hpi)), (expect_ext _ _ (fun _ => 0)),
    (expect_constant (questions_valid HS Hpi)); [ring|].
  intros h; set (m := sum M (fun j => posterior S M F 1 h j * g j h));
    pose proof (evidence_positive 1 h).
  transitivity (evidence 1 h * sum M (fun t => posterior S M F 1 h t * (1 * g t h + - m))).
  - rewrite <- sum_scale; apply sum_ext; intros; unfold posterior; fold (evidence 1 h); field; lra.
  - rewrite mix_affine by apply posterior_law; fold m; ring.
Qed.
End Posterior.
