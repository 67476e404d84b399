(* What App. F claims of MDPs.

   episodic_bound_fails, discounted_bound_fails, summed_advantages_fail
                              no learner meets the regret bounds, on an MDP with one state
   step_regret_is_no_reward_gap, step_regret_needs_transitions   the two steps of App. F.2
   one_advantage, performance_difference     eqs. F.4 and F.5, for any states and actions *)
From OLE Require Import Definitions.Coin Proofs.Mdps.OneState Proofs.Mdps.AnyStates.

(* The learner picks two trajectories an episode. *)
(* Claims: theorem-6.2, eq-F.1
   Pin: 26995cbb *)
Theorem episodic_bound_fails : one_state_is_in_the_setting /\
  forall C k d v sigma delta, delta < 1 / 4 ->
  let H := 1%nat in let returns theta := plan_return (one_state theta) 2 H in
  for_large (fun T => let s := growing_schedule T in is_schedule s /\
    ~ meets_in_mdps (2 ^ H) returns returns T delta
      (polylog C k T * (INR H ^ 2 * d * ln (INR T) + INR H * approximation s v sigma T))).
Proof.
  split; [apply one_state_fits|]; intros C k d v sigma delta Hdelta H returns.
  apply (for_large_imply _ _ (no_polylog_bound C k d 1 v sigma delta (fun L A => d * L + A) Hdelta
    ltac:(intros; lra))).
  intros T [schedule no]; split; [easy|]; intros met%(mdp_bound_is_a_bandit_bound _ _ 1); [|lra|].
  - apply no; replace (polylog C k T * _) with (polylog C k T * (INR H ^ 2 * d * ln (INR T)
      + INR H * approximation (growing_schedule T) v sigma T) / 1) by (simpl; field); easy.
  - intros theta a Ha; unfold returns, plan_return, value, H; cbn [sum]; rewrite !one_state_reward.
    destruct a as [|[]]; try lia; unfold plan; simpl; split; ring.
Qed.

(* The learner picks two actions a step. Regret is the gap in value of the policy that plays the
   first. *)
(* Claims: eq-F.2
   Pin: 2469e61a *)
Theorem discounted_bound_fails : one_state_is_in_the_setting /\
  forall C k d v sigma gamma delta, 0 <= gamma < 1 -> delta < 1 / 4 ->
  for_large (fun T => let s := growing_schedule T in is_schedule s /\
    ~ meets_in_mdps 2 (fun theta => reward (one_state theta) 0)
      (fun theta a => discounted_value (one_state theta) gamma (fun _ => a) (surely 0)) T delta
      (polylog C k T * ((d * ln (INR T) + approximation s v sigma T) / (1 - gamma) ^ 3))).
Proof.
  split; [apply one_state_fits|]; intros C k d v sigma gamma delta discount Hdelta.
  apply (for_large_imply _ _ (no_polylog_bound C k (d / (1 - gamma) ^ 2) (/ (1 - gamma) ^ 2) v
    sigma delta
    (fun L A => (d * L + A) / (1 - gamma) ^ 2) Hdelta ltac:(intros; lra))).
  intros T [schedule no]; split; [easy|];
    intros met%(mdp_bound_is_a_bandit_bound _ _ (/ (1 - gamma))).
  - apply no; eapply eq_ind; [apply met | field; lra].
  - apply Rinv_0_lt_compat; lra.
  - intros; split; [easy|]; rewrite !one_state_value by easy; ring.
Qed.

(* The action values may be those of any policy `best`, and so of an optimal one. *)
(* Claims: section-F.3/advantages
   Pin: d1440a3c *)
Theorem summed_advantages_fail : one_state_is_in_the_setting /\
  forall C k d gamma, for_large (fun T => forall pi, is_learner 4 pi -> exists theta, -1 <= theta
    <= 1 /\
    forall best, let M := one_state theta in
    expect 4 (duel_win_rate 2 (reward M 0)) pi T
      (duel_regret 2 (discounted_action_value M gamma best 0))
    > polylog C k T * (d * ln (INR T))).
Proof.
  split; [apply one_state_fits|].
  intros; apply (for_large_imply _ _ (polylog_below_root C k d 0 (1 / 4) ltac:(lra)));
    intros T [HT small] pi valid.
  destruct (root_regret pi T valid) as [_ B]; [lia|]; destruct (small_gap T) as [Hx _]; [lia|].
  set (x := 1 / sqrt (INR T)) in *.
  assert (exists theta, -1 <= theta <= 1 /\ sqrt (INR T) / 4
    <= expect_on_two_arms theta pi T (fun r => r))
    as (theta & range & large).
  { destruct (Rle_dec (sqrt (INR T) / 4) (expect_on_two_arms x pi T (fun r => r)));
    [exists x | exists (- x)]; lra. }
  exists theta; split; [easy|]; intros best M.
  eapply Rlt_le_trans; [|right; symmetry; apply (same_as_bandit _ _ 1 theta pi T (fun r => r));
    auto using Rlt_0_1].
  - rewrite (functional_extensionality _ (fun r => r) Rmult_1_l); lra.
  - intros; unfold discounted_action_value; simpl; ring.
Qed.

(* Claims: section-F.2/same-dimension
   Pin: 158eba4d *)
Theorem step_regret_is_no_reward_gap : let best _ _ := O in
  is_mdp ledge /\ is_optimal ledge best 2 /\
  forall x y, 0 <= x <= 1 -> 0 <= y <= 1 -> x - y < first_step_regret ledge best 2 1.
Proof. destruct ledge_pays_twice as (? & ? & E); cbv zeta; rewrite E; repeat (split; [easy|]);
  intros; lra. Qed.

(* p is the law of the learner's first action,
   before it has seen any transition. The rewards are the
   same for every key, so they are known, and their variance and eluder dimension are 0. *)
(* Claims: section-F.2/per-step
   Pin: 6a201810 *)
Theorem step_regret_needs_transitions : forall K p, (1 <= K)%nat -> sum K p = 1 ->
  exists key, (key < K)%nat /\ let M := lock key in let best _ _ := key in
    is_mdp M /\ reward M = reward (lock 0) /\ is_optimal M best 2 /\
    1 - 1 / INR K <= sum K (fun a => p a * reaches (first_step_regret M best 2 a) 1).
Proof.
  intros K p HK one; set (key := argmax K (fun a => - p a)); exists key.
  assert (Hkey : (key < K)%nat) by now apply argmax_lt. split; [easy|]; cbv zeta.
  destruct (lock_needs_its_key key) as (valid & optimal & regret); do 3 (split; [easy|]).
  rewrite (sum_ext _ _ (fun a => p a - if a =? key then p a else 0)), sum_minus, sum_single, one;
    auto.
  - apply INR_ge_1 in HK.
    pose proof (sum_le K (fun _ => p key) p) as least; rewrite sum_constant, one in least.
    enough (p key <= 1 / INR K) by lra; apply -> Rle_div_r; [|lra]; rewrite Rmult_comm; apply least.
    intros a Ha%(maximum_ge K (fun a => - p a)); unfold maximum in Ha; fold key in Ha; lra.
  - intros a _; rewrite regret; unfold reaches; destruct (a =? key), Rle_dec; lra.
Qed.

(* The identity holds for any policy `best`, and so for an optimal one. Steps count from 0. *)
(* Claims: eq-F.4
   Pin: 0d450f2b *)
Theorem one_advantage : forall State Action (P : process State Action) rho measurable pi best H h,
  (forall t, is_closed_for P rho measurable (pi t) /\ is_closed_for P rho measurable (best t)) ->
    (h < H)%nat ->
  let V h := mean rho (later_value P (hybrid pi best h) 0 H) in
  let Q s a := pay P s a + mean (successor P s a) (later_value P best (S h) (H - S h)) in
  V h - V (S h) = mean rho (at_step P pi 0 h (fun s => Q s (best h s) - Q s (pi h s))).
Proof.
  intros until h; intros closed Hh V Q.
  assert (F : forall h, has_mean rho (later_value P (hybrid pi best h) 0 H)).
  { intros; apply (proj1 (closed O)), (later_measurable P rho); intros; unfold hybrid.
    destruct (_ <? _); apply closed. }
  rewrite (mean_of_linear rho (-1) _ _ (at_step _ _ _ _ _) (F (S h)) (F h)); [unfold V; ring|];
    intros s.
  pose proof (hybrids_differ P rho measurable pi best h (H - S h) closed h O s eq_refl) as E.
  now replace (h + S (H - S h))%nat with H in E by lia.
Qed.

(* The series is 1/(1 − γ) times the mean under the discounted occupancy of pi. *)
(* Claims: eq-F.5
   Pin: 39f8b4e9 *)
Theorem performance_difference : forall State Action (P :
  process State Action) rho measurable gamma pi pi' V V',
  is_closed_for P rho measurable pi -> 0 <= gamma < 1 -> measurable V -> measurable V' ->
  is_discounted_value P gamma pi V -> is_discounted_value P gamma pi' V' ->
  let Q s a := pay P s a + gamma * mean (successor P s a) V' in
  is_series (fun t => gamma ^ t * mean rho
    (at_step P (fun _ => pi) 0 t (fun s => Q s (pi' s) - Q s (pi s))))
    (mean rho V' - mean rho V).
Proof.
  intros until V'; intros closed discount F F' [[B range] E] [[B' range'] E'] Q;
    set (D s := -1 * V s + V' s).
  replace (mean rho V' - mean rho V) with (mean rho D)
    by (rewrite (mean_of_linear rho (-1) V V' D);
      [ring | now apply closed | now apply closed | easy]).
  apply (unrolled P rho measurable pi gamma closed discount D _ (B + B')); [now apply closed | |];
    intros s.
  - specialize (range s); specialize (range' s); unfold D; lra.
  - unfold forward; rewrite (mean_of_linear _ (-1) V V' D);
    [|now apply closed | now apply closed | easy].
    unfold D; rewrite (E s), (E' s) at 1; unfold Q, forward; ring.
Qed.

(* The next state is a fair coin, and every action pays 1. *)
(* Meets: one_advantage, performance_difference *)
Example a_general_process : forall rule : bool -> bool,
  let P := {| pay _ _ := 1; successor (_ _ : bool) := fair_coin |} in
  is_closed_for P fair_coin (fun _ => True) rule /\ is_discounted_value P (1 / 2) rule (fun _ => 2).
Proof. repeat split; [exists 2|]; intros; unfold forward; simpl; lra. Qed.
