(* The eluder dimension: of low-rank classes, against covering numbers, and in sums of widths.

   low_rank_is_no_help       Proposition D.4, Corollary D.6 and Remark 5.4 fail at rank one
   entropy_is_no_bound, pairs_bound_dimension     eq. D.9, and its repair
   linear_class_is_infinite, dimension_can_grow   two traits of Definition D.2
   squared_widths, small_radii                    Lemma D.7, and the case that it sets aside *)
From OLE Require Import Proofs.Classes.LowRank Proofs.Classes.Widths Proofs.Bandits.TwoWorlds.

(* The rank is 1, so each printed bound is at most a constant times 2n. *)
(* Claims: prop-D.4, cor-D.6, remark-5.4
   Pin: d84583a4 *)
Theorem low_rank_is_no_help : forall C k, for_large (fun n => let M := low_rank_class n in
  meets_assumptions M /\ is_lipschitz_class M 1 /\
  exists inputs, are_actions M inputs /\ eludes (in_ball M) (rewards M) (1 / 4) inputs /\
    is_independent (in_ball M) (rewards M) (1 / 4) inputs /\
    polylog C k n * (2 * INR n) < INR (length inputs)).
Proof.
  intros; apply (for_large_imply _ _ (polylog_below_root C k 0 2 1 Rlt_0_1));
    intros n [Hn%(le_INR 2) small] M.
  split; [apply low_rank_meets_assumptions|]; split; [apply low_rank_is_lipschitz|].
  exists (countdown (n * n)); repeat split;
    [intros a; apply countdown_has | apply entries_elude | apply eluding_is_independent,
      entries_elude; lra|].
  rewrite countdown_length, mult_INR; simpl in Hn; pose proof (sqrt_sqrt _ (pos_INR n));
    pose proof (sqrt_pos (INR n)).
  assert (sqrt (INR n) <= INR n) by nra; nra.
Qed.

(* The indicators of T points, and one function that is 0 on them all. *)
(* Claims: eq-D.9
   Pin: 89c811b1 *)
Theorem entropy_is_no_bound : forall C, for_large (fun T =>
  let member j := (j <= T)%nat in let f (j x : nat) := if j =? x then 1 else 0 in
  (forall epsilon, 0 <= epsilon -> has_cover member f epsilon (S T)) /\
  exists inputs, eludes member f (1 / 2) inputs /\ is_independent member f (1 / 2) inputs /\
    C * ln (INR (S T)) < INR (length inputs)).
Proof.
  intros; apply (for_large_imply _ _ (polylog_below_root (Rabs C) 0 1 1 1 Rlt_0_1)).
  intros T [HT%(le_INR 2) small] member f; simpl in HT; split.
  { intros epsilon positive; exists (fun j => j); intros s Hs; exists s; split;
    [unfold member in Hs; lia|].
    intros; now rewrite Rminus_eq_0, Rabs_R0. }
  assert (eludes member f (1 / 2) (countdown T)).
  { apply (spikes_elude _ _ T (fun a => a)); unfold member, f; [lia|]; intros a Ha; repeat split;
    [lia | |].
    - rewrite Nat.eqb_refl; destruct (Nat.eqb_spec T a); [lia | lra].
    - intros b Hb; destruct (Nat.eqb_spec a b), (Nat.eqb_spec T b); (lia || easy). }
  exists (countdown T); repeat split; [easy | apply eluding_is_independent; [lra | easy]|].
  pose proof (ln_nonneg (INR T) ltac:(lra)); unfold polylog in small; rewrite Rpower_O in small
    by lra.
  rewrite countdown_length, S_INR; pose proof (ln_nonneg (INR T + 1) ltac:(lra)).
  pose proof (ln_tangent ((INR T + 1) / INR T) ltac:(apply Rdiv_lt_0_compat; lra)) as B;
    rewrite ln_div in B by lra.
  assert ((INR T + 1) / INR T <= 2) by (apply Rle_div_l; lra); pose proof (Rle_abs C);
    pose proof (Rabs_pos C).
  pose proof (sqrt_sqrt _ (pos_INR T)); pose proof (sqrt_pos (INR T));
    assert (sqrt (INR T) <= INR T) by nra; nra.
Qed.

(* Claims: eq-D.9/repaired
   Pin: 5b01ce08 *)
Theorem pairs_bound_dimension : forall X (f : nat -> X -> R) M epsilon inputs, 0 <= epsilon ->
  let member j := (j < M)%nat in
  is_independent member f epsilon inputs \/ eludes member f epsilon inputs ->
  INR (length inputs) <= INR M * (INR M - 1) / 2.
Proof. intros X f M epsilon inputs ? ? [|]; apply (pairs_run_out f M epsilon);
  auto using eluding_is_independent. Qed.

(* Claims: definition-D.2/linear-class
   Pin: 646af6d8 *)
Theorem linear_class_is_infinite : forall T, exists inputs, length inputs = T /\
  (forall x, In x inputs -> 0 <= x <= 1) /\
  is_independent (fun theta => 0 <= theta <= 1) Rmult (1 / 4) inputs.
Proof.
  intros T; destruct (rising_points T) as (inputs & top & count & range & independent).
  exists inputs; split; [easy|]; split; [|easy]; intros x Hx%range; lra.
Qed.

(* Claims: definition-D.2/monotone
   Pin: ca6b02aa *)
Theorem dimension_can_grow :
  let member j := (j < 3)%nat in
  let f j (second : bool) := match j with
    | 0%nat => 0 | 1%nat => if second then 1 / 2 else 1 | _ => if second then 1 else 1 / 4 end in
  (forall inputs, is_independent member f (1 / 8) inputs -> (length inputs <= 1)%nat) /\
  is_independent member f (1 / 4) [true; false].
Proof.
  intros member f; split.
  - intros [|x [|y rest]]; cbn [length]; try lia; intros (_ & s & t & _ & _ & far & near).
    specialize (near y (in_eq _ _)); exfalso; revert far near.
    destruct s as [|[]], t as [|[]], x, y; simpl; unfold Rabs; repeat destruct Rcase_abs; lra.
  - split; [split; [easy|]; exists 1%nat, 0%nat | exists 2%nat, 0%nat]; unfold member;
    repeat split; try lia;
      try easy; try intros y [<- | []]; simpl; rewrite Rabs_pos_eq; lra.
Qed.

(* Claims: lemma-D.7
   Pin: 84ecb714 *)
Theorem squared_widths : forall Theta X is_member (f : Theta -> X -> R) beta d width inputs,
  let T := INR (length inputs) in
  2 <= T -> 1 <= beta -> (1 <= d)%nat -> eluder_dimension_at_most is_member f (1 / T) d ->
  are_widths is_member f beta width -> (forall earlier x, 0 <= width earlier x <= 1) ->
  walk (fun earlier x => width earlier x ^ 2) inputs <= 19 * INR d * beta * (1 + ln T).
Proof. exact @squared_widths_sum. Qed.

(* The class has the constants 0 and 1. Before any data, a set of any radius holds both. *)
(* Meets: squared_widths, pairs_bound_dimension, linear_class_is_infinite *)
Example two_constants : forall beta, 0 <= beta ->
  let f (high : bool) (_ : unit) := if high then 1 else 0 in
  eluder_dimension_at_most (fun _ => True) f (1 / 2) 1 /\ eludes (fun _ => True) f (1 / 2) [tt] /\
  are_widths (fun _ => True) f beta (fun earlier _ => if length earlier =? 0 then 1 else 0).
Proof. exact first_width_is_one. Qed.

(* Claims: lemma-D.7/any-radius
   Pin: 89a0ea1f *)
Theorem small_radii : forall C, exists beta width, 0 < beta /\
  let f (high : bool) (_ : unit) := if high then 1 else 0 in
  eluder_dimension_at_most (fun _ => True) f (1 / 2) 1 /\ are_widths (fun _ => True) f beta width /\
  (forall earlier x, 0 <= width earlier x <= 1) /\
  C * 1 * beta * (1 + ln 2) < walk (fun earlier x => width earlier x ^ 2) [tt; tt].
Proof.
  intros C; pose proof (Rabs_pos C); pose proof (Rle_abs C); set (beta := / (2 * Rabs C + 1)).
  assert (0 < beta) by (apply Rinv_0_lt_compat; lra); assert (beta * (2 * Rabs C + 1) = 1)
    by (apply Rinv_l; lra).
  destruct (first_width_is_one beta) as (dimension & _ & widths); [lra|].
  eexists beta, _; split; [easy|]; split; [easy|]; split; [apply widths|]; split.
  - intros; cbv beta; destruct (_ =? _); lra.
  - pose proof ln_lt_2; pose proof (ln_tangent 2); simpl; assert (C * beta < 1 / 2) by nra; nra.
Qed.
