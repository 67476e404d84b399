(* A learner acts differently on two instances only as far as its data tell them apart.

   likelihood_ratio      an expectation under q as one under p
   chain_rule            the mean log-likelihood ratio is the divergence, summed over the pulls
   change_of_measure     the dual form of data processing, for any statistic in [0, 1]
   one_arm_moved         the same for an arm's share of the pulls, when only that arm differs *)
From OLE Require Export Proofs.Bandits.Expectation.

Section TwoInstances.
Variables (K : nat) (p q : nat -> R) (pi : learner).
Hypothesis valid : is_learner K pi.
Hypothesis p_inside : forall a, 0 < p a < 1.
Hypothesis q_inside : forall a, 0 < q a < 1.

Let p_chances : are_chances p.
Proof. intros a; specialize (p_inside a); lra. Qed.

Fixpoint log_ratio (h : history) : R :=
  match h with
  | [] => 0
  | (a, won) :: earlier =>
      log_ratio earlier + if won then ln (p a) - ln (q a) else ln (1 - p a) - ln (1 - q a)
  end.

(* An expectation under q is one under p, reweighted. *)
Lemma likelihood_ratio T : forall f,
  expect K q pi T f = expect K p pi T (fun h => f h * exp (- log_ratio h)).
Proof.
  induction T; intros f; simpl; [rewrite Ropp_0, exp_0; ring|].
  rewrite IHT; apply expect_ext; intros h; unfold one_round; rewrite <- sum_scale_right.
  apply sum_ext; intros a _; specialize (p_inside a); specialize (q_inside a); simpl.
  rewrite <- !ln_div, !exp_Ropp, !exp_plus, !exp_ln by (try apply Rdiv_lt_0_compat; lra).
  pose proof (exp_pos (log_ratio h)); field; lra.
Qed.

Definition divergence T := expect K p pi T (total (fun a => kl (p a) (q a))).

(* The mean log-likelihood ratio is at most the divergences, summed over the pulls. *)
Lemma chain_rule T : expect K p pi T log_ratio <= divergence T.
Proof.
  unfold divergence; apply Rminus_le; rewrite <- expect_minus.
  eapply Rle_trans; [apply (supermartingale valid p_chances _ 0) | simpl; lra].
  intros h; apply (one_round_le valid); intros a _; simpl; unfold kl at 2 4; lra.
Qed.

Lemma change_of_measure T (Z : history -> R) u v :
  (forall h, length h = T -> 0 <= Z h <= 1) ->
  let x := expect K p pi T Z in let y := expect K q pi T Z in
  x * u + (1 - x) * v - divergence T <= y * exp u + (1 - y) * exp v - 1.
Proof.
  intros HZ x y; pose proof (chain_rule T).
  assert (B : expect K p pi T (fun h => (u - v) * Z h + (v + 1) - log_ratio h)
    <= expect K q pi T (fun h => (exp u - exp v) * Z h + exp v)).
  { rewrite likelihood_ratio; apply (expect_le valid p_chances); intros h _ Hh%HZ.
    pose proof (exp_tangent (u + - log_ratio h)); pose proof (exp_tangent (v + - log_ratio h)).
    rewrite exp_plus in *; nra. }
  rewrite expect_minus, !expect_plus, !expect_scale, !(expect_constant valid) in B; fold x y in B;
    lra.
Qed.

(* Change of measure for an arm's share of the pulls, when only that arm differs. *)
Lemma one_arm_moved T a u v : (1 <= T)%nat -> (a < K)%nat ->
  (forall b, (b < K)%nat -> b <> a -> q b = p b) ->
  let n := expected_pulls K p pi T a in let s := expected_pulls K q pi T a / INR T in
  n / INR T * u + (1 - n / INR T) * v - n * kl (p a) (q a) <= s * exp u + (1 - s) * exp v - 1.
Proof.
  intros HT%INR_ge_1 Ha same n s.
  replace (n * kl (p a) (q a)) with (divergence T).
  - lapply (change_of_measure T (fun h => / INR T * INR (pulls a h)) u v).
    + cbv zeta; rewrite !expect_scale; unfold n, s, expected_pulls; lra.
    + intros h Hh; pose proof (le_INR _ _ (pulls_le a h)) as L; rewrite Hh in L.
      pose proof (pos_INR (pulls a h)); rewrite Rmult_comm.
      split; [apply Rdiv_le_0_compat | apply Rle_div_l]; lra.
  - unfold divergence, n; rewrite (expected_total valid p_chances).
    rewrite <- (sum_single K a (fun b => expected_pulls K p pi T b * kl (p b) (q b))) by easy.
    apply sum_ext; intros b Hb; destruct (Nat.eqb_spec b a); [|rewrite same, kl_same by easy]; ring.
Qed.
End TwoInstances.
