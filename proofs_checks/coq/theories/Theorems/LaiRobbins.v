(* Proposition I.2: the logarithmic lower bound against a fixed baseline.

   finite_time           change of measure, for any learner and any number of arms
   pulls_per_arm         eq. I.3
   lai_robbins           eq. I.1
   logarithmic_floor     Remark I.1
   known_baseline        for learners that need only be good on BTL instances
   paper_constant_fails_on_btl   those learners can beat eq. I.1
   eq_I_2, section_I_…   regret, arm by arm *)
From OLE Require Import Proofs.Bandits.LaiRobbins Proofs.Bandits.Threshold Proofs.Analysis.Means.
From OLE Require Ledger.

(* Claims: prop-I.2/finite-time
   Pin: 731eafed *)
Theorem finite_time : forall K pi p a q T,
  is_learner K pi -> (forall b, 0 < p b < 1) -> 0 < q < 1 -> (a < K)%nat ->
  let n := expected_pulls K p pi T a in
  let s := expected_pulls K (set_arm p a q) pi T a / INR T in
  0 < n < INR T -> 0 < s < 1 ->
  n * kl (p a) q >= kl (n / INR T) s /\
  n * kl (p a) q >= (1 - n / INR T) * ln (1 / (1 - s)) - ln 2.
Proof.
  intros K pi p a q T valid Hp Hq Ha n s Hn Hs; set (x := n / INR T).
  assert (Hx : 0 < x < 1) by (split; [apply Rlt_div_r | apply Rlt_div_l]; lra).
  assert (B : x * ln (x / s) + (1 - x) * ln ((1 - x) / (1 - s)) - n * kl (p a) (set_arm p a q a)
    <= s * exp (ln (x / s)) + (1 - s) * exp (ln ((1 - x) / (1 - s))) - 1).
  { apply one_arm_moved; auto; unfold set_arm.
    - intros b; now destruct (b =? a).
    - apply (INR_lt 0); simpl; lra.
    - now intros b _ ->%Nat.eqb_neq. }
  clearbody x s; unfold set_arm in B.
  rewrite Nat.eqb_refl, !exp_ln, !ln_div in B by (try apply Rdiv_lt_0_compat; lra).
  replace (s * (x / s) + _ - 1) with 0 in B by (field; lra).
  pose proof (pinsker x (1 / 2) Hx ltac:(lra)) as P; pose proof (pow2_ge_0 (x - 1 / 2)).
  assert (0 <= x * (ln 1 - ln s)) by (pose proof (ln_increasing s 1 (proj1 Hs) (proj2 Hs)); nra).
  unfold kl in *; replace (1 - 1 / 2) with (1 / 2) in P by lra.
  rewrite (ln_div 1 2) in P by lra; rewrite (ln_div 1 (1 - s)) by lra; rewrite ln_1 in *; lra.
Qed.

(* Meets: finite_time *)
Example a_learner_that_tosses_a_coin : forall p,
  is_learner 2 (fun _ _ => 1 / INR 2) /\ expected_pulls 2 p (fun _ _ => 1 / INR 2) 1 0 = 1 / 2.
Proof.
  split; [apply uniform_is_learner; lia | unfold expected_pulls, expect, one_round; simpl; lra].
Qed.

(* Claims: eq-I.3
   Pin: c8ea1971 *)
Theorem pulls_per_arm : forall K agent r baseline a,
  uniformly_good K agent -> (a < K)%nat -> 0 < gap K r a ->
  let p := win_rate r baseline in
  liminf_at_least (fun T => expected_pulls K p (agent T) T a / ln (INR T))
    (1 / kl (p a) (maximum K p)).
Proof.
  intros K agent r baseline a [valid good] Ha Hgap.
  apply (pulls_against_all_rivals K agent valid r baseline a 1); auto with real.
  - apply good; intros; apply sigmoid_range.
  - intros x _; apply good; intros b; unfold set_arm; destruct (b =? a); apply sigmoid_range.
Qed.

(* Claims: prop-I.2
   Pin: df6298e4 *)
Theorem lai_robbins : forall K agent r baseline, uniformly_good K agent ->
  let p := win_rate r baseline in
  liminf_at_least (fun T => expected_regret K r baseline (agent T) T / ln (INR T))
    (sum_where K (is_worse K r) (fun a => gap K r a / kl (p a) (maximum K p))).
Proof.
  intros K agent r baseline good; apply regret_from_pulls; [apply good|].
  intros a Ha; unfold is_worse; destruct Rlt_dec; [|easy]; split; [easy | now apply pulls_per_arm].
Qed.

(* Claims: remark-I.1
   Pin: 9374dd6e *)
Theorem logarithmic_floor : forall K agent r baseline,
  uniformly_good K agent -> (forall a, (a < K)%nat -> 0 <= r a <= 1) ->
  let rate T := expected_regret K r baseline (agent T) T / ln (INR T) in
  liminf_at_least rate (sum_where K (is_worse K r) (fun a => 8 / gap K r a)) /\
  liminf_at_least rate (sum_where K (is_worse K r) (fun _ => 8)).
Proof.
  intros K agent r baseline good bounded rate.
  assert (by_gaps : liminf_at_least rate (sum_where K (is_worse K r) (fun a => 8 / gap K r a))).
  { intros c Hc; apply (lai_robbins K agent r baseline good), (Rlt_le_trans _ _ _ Hc), sum_le.
    intros a Ha; unfold is_worse; destruct Rlt_dec as [Hgap|]; [|lra].
    pose proof (win_rate_worse K r baseline a Ha Hgap) as worse;
      rewrite maximum_win_rate in * by lia.
    apply -> Rle_div_r; [|apply kl_positive; auto; apply sigmoid_range].
    eapply Rle_trans; [apply Rmult_le_compat_l;
      [apply Rdiv_le_0_compat; lra | apply kl_from_above]|].
    unfold gap in *; right; field; lra. }
  split; [easy|]; intros c Hc; apply by_gaps, (Rlt_le_trans _ _ _ Hc), sum_le.
  intros a Ha; unfold is_worse; destruct Rlt_dec; [|lra]; apply (Rle_div_r 8); [easy|].
  pose proof (bounded a Ha); pose proof (bounded _ (argmax_lt K r ltac:(lia))); unfold gap, maximum;
    lra.
Qed.

(* Claims: prop-I.2/known-baseline
   Pin: 87597d77 *)
Theorem known_baseline : forall K agent r baseline lowest,
  uniformly_good_on_btl K baseline agent -> (baseline < K)%nat ->
  (forall a, (a < K)%nat -> lowest <= r a < lowest + 1) ->
  let p := win_rate r baseline in
  liminf_at_least (fun T => expected_regret K r baseline (agent T) T / ln (INR T))
    (sum_where K (fun a => andb (is_worse K r a) (negb (a =? baseline)))
      (fun a => gap K r a / kl (p a) (maximum K p))).
Proof.
  intros K agent r baseline lowest [valid good] Hbase span; apply regret_from_pulls; [easy|].
  intros a Ha; unfold is_worse; destruct Rlt_dec, (Nat.eqb_spec a baseline); try easy; intros _.
  assert (lowest <= maximum K r < lowest + 1) by (apply span, argmax_lt; lia).
  split; [easy|]; apply (pulls_against_all_rivals K agent valid r baseline a
    (lowest + 1 - maximum K r));
    auto; [lra | | intros x Hx].
  - replace (win_rate r baseline) with (win_rate (fun b => r b - lowest) baseline).
    + apply good; intros b ?%span; lra.
    + extensionality b; unfold win_rate; f_equal; ring.
  - replace (set_arm _ _ _)
      with (win_rate (fun b => set_arm r a (maximum K r + x) b - lowest) baseline).
    + apply good; intros b ?%span; unfold set_arm; destruct (b =? a); lra.
    + extensionality b; unfold win_rate, set_arm.
      destruct (b =? a), (Nat.eqb_spec baseline a); try lia; f_equal; ring.
Qed.

(* Meets: pulls_per_arm, lai_robbins, logarithmic_floor, known_baseline *)
Example ucb_is_uniformly_good : forall K baseline, (1 <= K)%nat ->
  uniformly_good K (ucb K) /\ uniformly_good_on_btl K baseline (ucb K).
Proof.
  intros K baseline HK; split; (split; [intros; now apply index_policy_is_learner|]);
    intros p H; apply ucb_is_good; [intros a; specialize (H a); lra | apply sigmoid_chances].
Qed.

(* Claims: prop-I.2/threshold-agent
   Pin: 316f685f *)
Theorem threshold_agent_pulls : forall r g T, 0 < g ->
  let p := win_rate r 0 in let c := sqrt (ln (INR T + 2)) in
  (p 1%nat = 1 / 2 + g -> expected_pulls 2 p threshold_agent T 0 <= 1 / (4 * g ^ 2)) /\
  (p 1%nat = 1 / 2 - g -> expected_pulls 2 p threshold_agent T 1
    <= 1 + (2 * c ^ 2 + sqrt 2 * c * sqrt PI + 2) / (2 * g ^ 2)) /\
  uniformly_good_on_btl 2 0 (fun _ => threshold_agent).
Proof.
  intros; split; [|split]; intros;
    [now apply baseline_pulls_at | now apply rival_pulls_at | apply threshold_is_good].
Qed.

(* Meets: threshold_agent_pulls *)
Example a_better_rival : 0 < win_rate INR 0 1 - 1 / 2.
Proof. rewrite <- sigmoid_at_zero; apply Rlt_Rminus, sigmoid_increasing; simpl; lra. Qed.

(* Claims: prop-I.2/btl-only
   Pin: d3a324e1 *)
Theorem paper_constant_fails_on_btl :
  let r a := if a =? 0 then 3 / 10 else 7 / 10 in
  let p := win_rate r 0 in
  let agent (T : nat) := threshold_agent in
  uniformly_good_on_btl 2 0 agent /\
    (exists B, for_large (fun T => expected_regret 2 r 0 (agent T) T <= B)) /\
    ~ liminf_at_least (fun T => expected_regret 2 r 0 (agent T) T / ln (INR T))
        (sum_where 2 (is_worse 2 r) (fun a => gap 2 r a / kl (p a) (maximum 2 p))).
Proof.
  intros r p agent; unfold agent; split; [apply threshold_is_good|].
  assert (top : maximum 2 r = r 1%nat) by (apply maximum_is;
    [lia | intros [|b] _; unfold r; simpl; lra]).
  assert (gap 2 r 0 = 2 / 5 /\ gap 2 r 1 = 0) as [worse best] by (unfold gap; rewrite top; unfold r;
    simpl; lra).
  destruct (baseline_pulls r) as [B bounded]; [unfold r; simpl; lra|].
  assert (small : for_large (fun T => expected_regret 2 r 0 threshold_agent T <= 2 / 5 * B)).
  { apply (for_large_imply _ _ bounded); intros T H; unfold expected_regret, regret.
    rewrite expected_total; [|apply threshold_is_learner | apply sigmoid_chances].
    cbn [sum]; rewrite worse, best; lra. }
  split; [eauto|]; set (c := sum_where _ _ _); intros limit.
  assert (0 < c).
  { unfold c, sum_where, is_worse; cbn [sum]; do 2 destruct Rlt_dec; try lra.
    enough (0 < gap 2 r 0 / kl (p 0%nat) (maximum 2 p)) by lra.
    apply Rdiv_lt_0_compat, kl_positive; try apply sigmoid_range;
      [easy | apply win_rate_worse; auto]. }
  destruct (for_large_and _ _ (for_large_and _ _ small (limit (c / 2) ltac:(lra)))
    (for_large_ln (2 / 5 * B / (c / 2)))) as [T H'].
  destruct (H' T (le_n T)) as ([? low] & HT & HL).
  apply <- Rle_div_r in low; [|now apply ln_positive]; apply -> Rlt_div_l in HL; lra.
Qed.

(* Claims: eq-I.2 *)
Theorem eq_I_2 : Ledger.eq_I_2.
Proof.
  intros K T Omega Pr Delta P Regret N_a _ _ finite finite_pulls.
  apply (mean_is_eq Pr Regret (fun w => sum_to K (fun a => Delta a * N_a a w))); [|easy|].
  - intros w; unfold Regret, N_a, sum_to; rewrite sum_swap; apply sum_ext; intros; apply sum_scale.
  - apply mean_is_sum; intros; apply mean_is_scale, mean_is_own, finite_pulls; lia.
Qed.

(* Meets: eq_I_2 *)
Example eq_I_2_met : Ledger.eq_I_2_hypotheses.
Proof. exists 2%nat, 2%nat, bool, fair_coin, INR, (fun _ _ => either 0 1); by_inspection. Qed.

(* Claims: section-I/uniformly-good *)
Theorem section_I_uniformly_good : Ledger.section_I_uniformly_good.
Proof.
  intros (C & HC & holds); destruct (for_large_and _ _ holds (for_large_INR (C ^ 2 + 1))) as
    [T both].
  destruct (both T (le_n T)) as [H large].
  pose proof (pow2_ge_0 C); pose proof (sqrt_pos (INR T)); pose proof (sqrt_sqrt _ (pos_INR T)).
  assert (1 <= T)%nat by (apply (INR_lt 0); simpl; lra); assert (C < sqrt (INR T)) by nra.
  enough (INR T <= C * sqrt (INR T)) by nra.
  apply (H 2%nat (fun a => (INR a - 1) / 2) (fun a => if a =? 1 then INR T else 0))
    with (a := 1%nat); try intros [|[|[|a]]] Ha; by_inspection.
Qed.

(* Claims: section-I/worse-arms *)
Theorem section_I_worse_arms : Ledger.section_I_worse_arms.
Proof.
  intros K budget T Delta N _ _ pulls _ gaps total [|a] Ha; [lia|]; eapply Rle_trans;
    [|apply total].
  apply (sum_term K (fun a => Delta (S a) * N (S a))); [|lia].
  intros b Hb; apply Rmult_le_pos; apply Rge_le; [apply gaps | apply pulls]; lia.
Qed.

(* Meets: section_I_worse_arms *)
Example section_I_worse_arms_met : Ledger.section_I_worse_arms_hypotheses.
Proof. exists 2%nat, 2, 2%nat, (fun _ => 1), (fun _ => 1); by_inspection. Qed.
