(* Regret under a KL penalty, for particles from the tempered posterior. *)
From OLE Require Export Proofs.Contexts.Posterior Proofs.Contexts.Softmax.

Section Penalised.
Variables (S : setting) (M N : nat) (F : finite_class) (D : sampler) (kappa eta : R).
Variables (reference : nat -> nat -> R) (t : nat).
Notation mu := (posterior S M F (1 / 2)).
Notation play := (soft_play S F D N kappa eta reference).
Hypothesis (HS : is_setting S) (bounded : forall j, are_logits (F j)) (Ht : (t < M)%nat).
Hypothesis (HN : (2 <= N)%nat) (exact : draws_within D M N mu (fun _ => 0)).
Hypothesis (Heta : 0 < eta) (Href : forall c, is_reference (arms S) (reference c)).

(* The clipped index errs, on average over the draws, by a multiple of the posterior's error. *)
Lemma index_errs_like_a_draw h c a :
  sum (draws D) (fun w => odds D h w * (project (index_of_draw F D N kappa w c a) - F t c a) ^ 2)
  <= (1 + 2 * kappa ^ 2) * sum M (fun j => mu h j * (F j c a - F t c a) ^ 2).
Proof.
  destruct exact as (HD & _ & marginal); pose proof (INR_ge_2 N HN); pose proof (pow2_ge_0 kappa).
  eapply Rle_trans.
  { apply mix_le; [apply HD|]; intros w _.
    eapply Rle_trans; [apply clipping_helps, bounded | now apply index_error]. }
  cbv beta; rewrite mix_scale; apply Rmult_le_compat_l; [lra|]; unfold centre, Rdiv.
  rewrite (sum_ext _ _ _ (fun w _ => eq_sym (Rmult_assoc _ _ _))), sum_scale_right, mix_sum.
  apply Rle_div_l; [lra|]; rewrite Rmult_comm, <- sum_constant; apply sum_le; intros i Hi.
  specialize (marginal h i (fun j => / 4 * (F j c a - F t c a) ^ 2) Hi); cbv beta in marginal.
  rewrite !mix_scale, Rabs_le_between in marginal; unfold Rdiv in marginal.
  lapply marginal; [lra|]; intros j; pose proof (bounded j c a); pose proof (bounded t c a).
  pose proof (pow2_ge_0 (F j c a - F t c a)); nra.
Qed.

(* The reference explores: the agent plays each arm at least exp(−2η) times as often. *)
Lemma reference_explores h c a : reference c a <= exp (2 * eta) * with_draws D play h c a.
Proof.
  assert (H : reference c a * exp (- (2 * eta)) <= with_draws D play h c a).
  { apply mix_above; [apply exact|]; intros w _.
    apply (near_reference Heta (Href c) (fun a => project _)); intros; apply project_range. }
  rewrite exp_Ropp in H; apply Rle_div_l in H; [lra | apply exp_pos].
Qed.

(* The four factors together. *)
Lemma finite_class_bound T : penalised_regret_of_draws S (F t) D play eta reference T
  <= 26 * eta * exp (4 * eta) * (1 + 2 * kappa ^ 2) * ln (INR M).
Proof.
  assert (Hpi : is_policy S (with_draws D play))
    by (apply with_draws_policy; [apply exact | intros; apply softmax_law, Href]).
  pose proof (exp_pos (2 * eta)); pose proof (pow2_ge_0 kappa).
  set (k := eta / 2 * exp (2 * eta)); assert (0 < k) by (unfold k; nra).
  set (l := exp (2 * eta) * (1 + 2 * kappa ^ 2)); assert (0 < l) by (unfold l; nra).
  apply Rle_trans with (k * l * (52 * ln (INR M))).
  2: { right; replace (4 * eta) with (2 * eta + 2 * eta) by ring; rewrite exp_plus; unfold k, l;
    field. }
  eapply Rle_trans; [|apply Rmult_le_compat_l; [nra|];
    apply (errors_are_summable (M := M) ltac:(lia) HS Hpi bounded t T Ht)].
  rewrite <- expect_along_scale; apply compare_rounds; auto; intros h c _.
  rewrite (mix_constant _ _ _ (Hpi c h)); eapply Rle_trans.
  { apply mix_le; [apply exact|]; intros w _.
    apply (shortfall_under_reference Heta (Href c)); intros;
      [apply bounded | apply project_range]. }
  fold k; rewrite !mix_scale, Rmult_assoc; apply Rmult_le_compat_l; [lra|].
  rewrite mix_sum, <- sum_scale; apply sum_le; intros a _; rewrite mix_scale.
  eapply Rle_trans.
  { apply Rmult_le_compat; [left; apply Href | | apply (reference_explores h) | apply
    index_errs_like_a_draw].
    apply mix_above; [apply exact | intros; apply pow2_ge_0]. }
  right; unfold l; ring.
Qed.
End Penalised.
