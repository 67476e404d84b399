(* Bayesian regret of the largest index, for particles from the posterior. *)
From OLE Require Export Proofs.Contexts.Posterior Proofs.Classes.Widths.

Section Bayesian.
Variables (S : setting) (M N T d : nat) (F : finite_class) (D : sampler) (kappa : R) (error : nat ->
  R).
Notation mu := (posterior S M F 1).
Notation pi := (with_draws D (greedy_play S F D N kappa)).
Hypothesis (HS : is_setting S) (bounded : forall j, are_logits (F j)) (HM : (1 <= M)%nat).
Hypothesis (HN : (2 <= N)%nat) (Hkappa : 0 <= kappa) (few : INR N <= kappa ^ 2 + 1).
Hypothesis (HT : (2 <= T)%nat) (Hd : (1 <= d)%nat) (near : draws_within D M N mu error).
Hypothesis dimension : eluder_dimension_at_most (fun j => (j < M)%nat)
  (fun j x => F j (fst x) (snd x)) (1 / sqrt (INR T)) d.

Let beta := 52 * ln (INR M * INR T).
Let k := sqrt (1 + 2 * kappa ^ 2).
Let far t j h := exceeds (erred (S := S) (F := F) t j h) beta.
Let width t h c a := maximum M (fun j => (1 - far t j h) * Rabs (F j c a - F t c a)).
Let best j c := maximum (arms S) (F j c).

Lemma bayesian_beta : 1 <= beta.
Proof.
  pose proof (INR_ge_1 M HM); pose proof (INR_ge_2 T HT); pose proof ln_lt_2.
  pose proof (ln_le 2 (INR M * INR T) ltac:(lra) ltac:(nra)); unfold beta; lra.
Qed.

Lemma greedy_policy : is_policy S pi.
Proof. apply with_draws_policy; [apply near | intros; apply first_best_law, HS]. Qed.

Lemma members_differ j t c a : 0 <= Rabs (F j c a - F t c a) <= 2.
Proof.
  pose proof (bounded j c a); pose proof (bounded t c a); split;
    [apply Rabs_pos | apply Rabs_le; lra].
Qed.

Lemma far_cases t j h : far t j h = 0 /\ erred (S := S) (F := F) t j h <= beta \/ far t j h = 1.
Proof. unfold far, exceeds; destruct Rlt_dec; lra. Qed.

(* Unless a particle has erred much, the index is within a multiple of the width from the truth. *)
Lemma index_within_width t h w c a : index_of_draw F D N kappa w c a - F t c a
  <= k * (width t h c a + 2 * sum N (fun i => far t (drawn D w i) h)).
Proof.
  set (W := width t h c a + _); pose proof (pow2_ge_0 kappa); pose proof (INR_ge_2 N HN).
  assert (each : forall i, (i < N)%nat -> Rabs (F (drawn D w i) c a - F t c a) <= W).
  { intros i Hi; pose proof (members_differ (drawn D w i) t c a).
    pose proof (maximum_ge M (fun j => (1 - far t j h) * Rabs (F j c a - F t c a)) _
      (proj1 (proj2 near) w i)) as B.
    assert (C : far t (drawn D w i) h <= sum N (fun i => far t (drawn D w i) h)).
    { apply (sum_term N (fun i => far t (drawn D w i) h)); [|easy].
      intros j _; pose proof (far_cases t (drawn D w j) h); lra. }
    cbv beta in B; unfold W, width; destruct (far_cases t (drawn D w i) h) as [[E _] | E];
      rewrite E in B, C; lra. }
  assert (0 <= W) by (eapply Rle_trans; [apply Rabs_pos | apply (each O); lia]).
  assert (0 <= k * W) by (apply Rmult_le_pos; [apply sqrt_pos | easy]).
  enough ((index_of_draw F D N kappa w c a - F t c a) ^ 2 <= (k * W) ^ 2) by nra.
  eapply Rle_trans; [now apply index_error|]; rewrite Rpow_mult_distr; unfold k.
  rewrite pow2_sqrt by lra; apply Rmult_le_compat_l; [lra|]; apply Rle_div_l; [lra|].
  rewrite Rmult_comm, <- sum_constant; apply sum_le; intros; now apply pow_maj_Rabs, each.
Qed.

Let cost t h c a := (best t c - sum M (fun j => mu h j * best j c)) + (k * width t h c a
  + (2 * k * INR N * sum M (fun j => mu h j * far t j h) + (2 + 2 * k * INR N) * error (length h))).

Lemma bayesian_round t h c :
  sum (arms S) (fun a => pi h c a * gap (arms S) (F t c) a)
    <= sum (arms S) (fun a => pi h c a * cost t h c a).
Proof.
  destruct near as (HD & _ & marginal); pose proof (greedy_policy c h) as law; cbv beta in law.
  unfold cost; rewrite 2 mix_plus, mix_scale, !(mix_constant _ _ _ law), !with_draws_mean.
  unfold greedy_play; set (index w := index_of_draw F D N kappa w c).
  rewrite !(sum_ext _ _ _ (fun w _ => f_equal _ (first_best_mean _ (index w) _ (proj1 HS)))).
  assert (hope : sum M (fun j => mu h j * best j c) - 2 * error (length h)
    <= sum (draws D) (fun w => odds D h w * best (drawn D w O) c)).
  { specialize (marginal h O (fun j => / 2 * best j c + / 2) ltac:(lia)); cbv beta in marginal.
    rewrite !mix_affine, Rabs_le_between in marginal by (apply HD || now apply posterior_law).
    lapply marginal; [lra|]; intros j; pose proof (bounded j c (argmax (arms S) (F j c))).
    unfold best, maximum; lra. }
  assert (stray : sum (draws D) (fun w => odds D h w * sum N (fun i => far t (drawn D w i) h))
    <= INR N * (sum M (fun j => mu h j * far t j h) + error (length h))).
  { rewrite mix_sum, <- sum_constant; apply sum_le; intros i Hi.
    specialize (marginal h i (fun j => far t j h) Hi); rewrite Rabs_le_between in marginal.
    lapply marginal; [lra | intros j; pose proof (far_cases t j h); lra]. }
  eapply Rle_trans.
  { apply (mix_le _ _ _ (fun w => (-1 * best (drawn D w O) c + best t c)
      + k * (width t h c (argmax (arms S) (index w)) + 2 * sum N
        (fun i => far t (drawn D w i) h)))); [apply HD|].
    intros w _; pose proof (index_within_width t h w c (argmax (arms S) (index w))).
    assert (best (drawn D w O) c <= maximum (arms S) (index w)).
    { eapply Rle_trans; [|apply maximum_ge, (argmax_lt _ (F (drawn D w O) c)), HS].
      apply (index_covers N kappa (fun i => F (drawn D w i) c _)); auto; lia. }
    unfold gap, best, maximum, index in *; lra. }
  rewrite mix_plus, mix_affine, mix_scale, mix_plus, mix_scale by apply HD.
  assert (0 <= k) by apply sqrt_pos; nra.
Qed.

Lemma bayesian_widths t h : (t < M)%nat -> length h = T ->
  along S (width t) h <= 4 * INR d + 2 * sqrt (2 * INR d * beta * INR T).
Proof.
  intros Ht Hh; pose proof bayesian_beta; pose proof (INR_ge_1 d Hd).
  replace (along S (width t) h) with (walk (fun h (r :
    nat * bool) => asked S (width t h) (fst r)) h)
    by (clear Hh; induction h as [|[]]; simpl; congruence).
  apply (widths_sum _ _ (fun r : nat * bool => asked S pair (fst r)) _ beta d _ ltac:(lra)
    dimension);
    try lia; try nra; intros h' [q won]; unfold asked, width, maximum; cbn [fst snd];
    set (j := argmax M _); pose proof (members_differ j t (q / arms S) (q mod arms S));
    destruct (far_cases t j h') as [[-> close] | ->]; intros; try lra.
  exists j, t; repeat split; auto; [now apply argmax_lt | lra|].
  eapply Rle_trans; [right | apply close]; unfold erred; generalize j; clear.
  intros j; induction h' as [|[]]; cbn [sum_over along]; [easy | now rewrite IHh'].
Qed.

(* Optimism on average, the widths, and the particles that are far or inexact. *)
Lemma bayesian_bound : bayesian_regret S M F pi T
  <= k * (4 * INR d + 2 * sqrt (2 * INR d * beta * INR T) + 2 * INR N) + (2 + 2 * k * INR N) * sum
    T error.
Proof.
  pose proof greedy_policy as Hpi; pose proof (INR_ge_1 M HM); pose proof (INR_ge_2 T HT).
  set (bound := k * _ + _); apply Rle_div_l; [lra|].
  set (luck t h c (a : nat) := best t c - sum M (fun j => mu h j * best j c)).
  assert (fair : sum M (fun t => expect_in S (F t) pi T (along S (luck t))) = 0).
  { rewrite (sum_ext _ _ _ (fun t _ => expect_along HS Hpi T _)), sum_swap.
    rewrite (sum_ext _ _ (fun _ => 0)), sum_constant; [ring|]; intros s _.
    rewrite <- (truth_is_a_draw (F :=
      F) HM HS Hpi s (fun t h => sum (contexts S) (fun c => nature S h c * best t c))).
    apply sum_ext; intros t _; apply expect_ext; intros h; unfold luck.
    rewrite (round_mean_of_context Hpi), mix_sum, <- sum_minus; apply sum_ext; intros;
      rewrite mix_scale; ring. }
  apply Rle_trans with (sum M (fun t => expect_in S (F t) pi T (along S (luck t)) + bound));
    [|rewrite sum_plus, sum_constant; lra].
  apply sum_le; intros t Ht.
  eapply Rle_trans; [apply (compare_rounds HS Hpi T _ (cost t)); intros; apply bayesian_round|].
  unfold cost; rewrite 3 expect_along_plus, !expect_along_scale; apply Rplus_le_compat_l.
  pose proof (expect_in_below (z := F t) HS Hpi T _ _ (fun h => bayesian_widths t h Ht)) as widths.
  assert (strays : expect_in S (F t) pi T
    (along S (fun h _ _ => sum M (fun j => mu h j * far t j h))) <= 1).
  { eapply Rle_trans; [apply expect_along_history; auto; intros; now apply far_is_unlikely|].
    replace (- beta / 52) with (- ln (INR M * INR T)) by (unfold beta; lra).
    rewrite exp_Ropp, exp_ln by nra; right; field; lra. }
  assert (errors : expect_in S (F t) pi T (along S (fun h _ _ => error (length h))) <= sum T error).
  { apply expect_in_below; auto; intros h <-; right; apply along_rounds. }
  assert (Hk : 0 <= k) by apply sqrt_pos; assert (0 <= k * INR N) by (pose proof (pos_INR N); nra).
  apply (Rmult_le_compat_l k _ _ Hk) in widths.
  apply (Rmult_le_compat_l (2 * k * INR N)) in strays; [|lra].
  apply (Rmult_le_compat_l (2 + 2 * k * INR N)) in errors; [|lra].
  change (fun h c a => width t h c a) with (width t); unfold bound; lra.
Qed.
End Bayesian.
