(* The information in a run, and against the widths of confidence sets.

   chain_rule_of_rounds         eq. E.18
   information_is_logarithmic   Lemma D.8 and eq. E.23
   width_is_no_bound            eq. E.19 fails after a tie
   mean_width_is_no_bound       and eq. E.20 on average *)
From OLE Require Import Definitions.Coin Proofs.Information.Histories Proofs.Information.AgainstWidth.
From OLE Require Import Proofs.Bandits.TwoWorlds.

(* Claims: eq-E.18
   Pin: 605227ed *)
Theorem chain_rule_of_rounds : forall Theta (prior : law Theta) z T, has_likelihoods prior z ->
  total_information prior z T = sum T (round_information prior z).
Proof. intros; now apply information_chain. Qed.

(* r θ x is the reward at the input x, and the inputs `first h` and `second h` are compared. *)
(* Claims: lemma-D.8, eq-E.23
   Pin: 142da18b *)
Theorem information_is_logarithmic : forall Theta X (prior : law Theta) (r : Theta -> X -> R)
  first second T M growth d beta,
  let z theta h := r theta (first h) - r theta (second h) in
  let L := ln (INR T) in
  has_likelihoods prior z -> (2 <= T)%nat -> (1 <= M)%nat -> 0 <= growth -> 1 <= d -> 1 <= beta ->
  has_cover (fun _ => True) r (1 / INR T) M -> ln (INR M) <= growth * L ->
  total_information prior z T <= growth * L + 1 / (2 * INR T) /\
  total_information prior z T <= (growth + 1) * d * (1 + L) ^ 2 /\
  total_information prior z T <= (growth + 1) * d * beta * (1 + L).
Proof.
  intros until L; intros finite HT%(le_INR 2) HM Hg Hd Hbeta [near cover] entropy; simpl in HT.
  assert (B : total_information prior z T <= growth * L + 1 / (2 * INR T)).
  { eapply Rle_trans; [apply (information_by_cover prior z finite (fun j => z (near j)) M
    (2 * (1 / INR T))); [easy|]|].
    - intros theta; destruct (cover theta I) as (j & Hj & close); exists j; split; [easy|];
      intros h.
      pose proof (close (first h)); pose proof (close (second h)); rewrite Rabs_le_between in *;
        unfold z; lra.
    - replace (INR T * _) with (1 / (2 * INR T)) by (field; lra); lra. }
  assert (0 <= L) by (apply ln_nonneg; lra); assert (1 / (2 * INR T) <= 1)
    by (apply Rle_div_l; lra).
  assert (S : total_information prior z T <= (growth + 1) * (1 + L)) by nra.
  assert (0 <= (growth + 1) * (1 + L)) by nra; assert (1 <= d * (1 + L)) by nra;
    assert (1 <= d * beta) by nra.
  repeat split; [easy | |]; nra.
Qed.

(* Meets: chain_rule_of_rounds, information_is_logarithmic *)
Example two_reward_functions : forall r : bool -> nat -> R,
  has_likelihoods fair_coin (fun theta _ => r theta 0%nat - r theta 1%nat) /\
  has_cover (fun _ => True) r (1 / 2) 2.
Proof.
  split; [easy|]; exists (fun j => j =? 0); intros s _; exists (if s then 0 else 1)%nat.
  destruct s; (split; [lia|]); intros; simpl; rewrite Rminus_eq_0, Rabs_R0; lra.
Qed.

(* The rewards are ½ ± θ/2. The squared radius is c·ln T, in round T = 2n + 1. *)
(* Claims: eq-E.19
   Pin: 73b2f676 *)
Theorem width_is_no_bound : forall C c, 0 <= c -> for_large (fun n =>
  let z (theta : R) (_ : nat) := theta in
  exists h w, length h = (2 * n)%nat /\ (forall round, In round h -> fst round = O) /\
    width_at_most z h (c * ln (2 * INR n + 1)) 0 w /\ C * w ^ 2 < information_after z h 0).
Proof.
  intros C c Hc; apply (for_large_imply _ _
    (logarithm_below_share (Rabs C * 2 * c) 2 (1 / 10) ltac:(lra) ltac:(lra))).
  intros n [Hn small] z; pose proof (INR_ge_1 n Hn);
    pose proof (ln_nonneg (2 * INR n + 1) ltac:(lra)).
  set (beta := c * _); assert (0 <= beta) by (unfold beta; nra).
  destruct (tied_histories n beta) as (? & ? & large & narrow); auto.
  eexists (ties n), _; do 2 (split; [easy|]); split; [apply narrow|]; eapply Rlt_le_trans;
    [|apply large].
  rewrite pow2_sqrt by (apply Rdiv_le_0_compat; lra); unfold Rdiv at 1; rewrite <- Rmult_assoc.
  apply Rlt_div_l; [lra|]; pose proof (Rle_abs C); apply Rle_lt_trans with (Rabs C * (2 * beta));
    [nra | unfold beta; lra].
Qed.

(* The prior is fair on θ = ±1. In round T = 101n + 1 the context is 0 again. *)
(* Claims: eq-E.20
   Pin: 87337afc *)
Theorem mean_width_is_no_bound : meets_assumptions (scalar_class 4 (rewards_of u_shape)) /\
  forall C c, for_large (fun n =>
  let under theta := expect 2 (fun q => sigmoid (u_shape theta q)) (two_contexts n) (101 * n) in
  let average f := (under 1 f + under (-1) f) / 2 in
  exists w, (forall h, width_at_most u_shape h (c * ln (101 * INR n + 1)) 0 (w h)) /\
    C * average (fun h => w h ^ 2) < average (fun h => information_after u_shape h 0)).
Proof.
  split; [apply u_shape_meets_assumptions|]; intros C c.
  apply (for_large_imply _ _ (for_large_and _ _
    (logarithm_below_share c 101 (1 / 1000) ltac:(lra) ltac:(lra))
    (for_large_INR (104 * Rabs C)))); intros n [[Hn small] large] under average.
  pose proof (two_contexts_valid n) as valid.
  set (w h := if andb (pulls 0 h =? n) (length h =? 101 * n) then exceeds (- 10 * INR n)
    (second_luck h) else 1).
  exists w; split.
  { assert (always : forall h r, width_at_most u_shape h r 0 1).
    { intros h r fit _ inside s t _ _; pose proof (sigmoid_range (u_shape s 0));
      pose proof (sigmoid_range (u_shape t 0)).
      apply Rabs_le; lra. }
    intros h; unfold w, exceeds; destruct (Nat.eqb_spec (pulls 0 h) n),
      (Nat.eqb_spec (length h) (101 * n));
      cbn [andb]; try destruct Rlt_dec; auto; apply (set_on_one_branch n); auto; lra. }
  assert (each : forall theta, theta = 1 \/ theta = -1 -> 0 <= under theta (fun h => w h ^ 2)
    <= exp (- 3 / 2 * INR n) /\
    exp (- INR n) / 52 <= under theta (fun h => information_after u_shape h 0)).
  { intros theta tip; repeat split.
    - apply (expect_nonneg valid (sigmoid_chances _)); intros; apply pow2_ge_0.
    - eapply Rle_trans; [|apply (second_luck_is_rare n theta tip)].
      apply (expect_le valid (sigmoid_chances _)); intros h count%first_context_count Hh; unfold w,
        exceeds.
      rewrite count, Hh, Nat.min_r, !Nat.eqb_refl by lia; cbn [andb]; destruct Rlt_dec; lra.
    - rewrite <- (expect_constant (p :=
      fun q => sigmoid (u_shape theta q)) valid (101 * n) (_ / 52)).
      apply (expect_le valid (sigmoid_chances _)); intros h count%first_context_count Hh.
      replace n with (pulls 0 h) by lia; apply posterior_stays_split. }
  pose proof (each 1 ltac:(auto)); pose proof (each (-1) ltac:(auto)); unfold average.
  pose proof (Rle_abs C); pose proof (Rabs_pos C); pose proof (exp_tangent (INR n / 2));
    pose proof (exp_pos (- 3 / 2 * INR n)).
  assert (exp (- INR n) = exp (- 3 / 2 * INR n) * exp (INR n / 2))
    by (rewrite <- exp_plus; f_equal; lra).
  apply Rle_lt_trans with (Rabs C * exp (- 3 / 2 * INR n)); nra.
Qed.
