(* The regret of OLE, for each kind of noise.

   regret_with_fixed_noise     any noise that stays within limits, if κ is large enough for them
   regret_with_signs           balanced signs
   regret_with_gaussians       Gaussian noise, which leaves its limits with probability δ *)
From OLE Require Export Proofs.Bandits.Confidence Proofs.Ensembles.GaussianNoise.

Section Bandit.
Variables (K : nat) (r : nat -> R) (baseline T N : nat) (delta : R) (bound : R -> R -> R).
Hypotheses (Hbaseline : (baseline < K)%nat) (rewards : forall a, (a < K)%nat -> 0 <= r a <= 1).
Hypotheses (HT : (1 <= T)%nat) (HN : (2 <= N)%nat) (Hdelta : 0 < delta < 1).
Hypothesis limits : limits_regret K r baseline T bound.

Let x := union_optimism K T delta.
Let bessel := sqrt (INR N / (INR N - 1)).
Let some : 0 < INR N.
Proof. apply lt_0_INR; lia. Qed.

Let events : 1 <= INR K * INR T.
Proof. rewrite <- mult_INR; apply INR_ge_1; nia. Qed.

Let level : 8 / 10 <= x /\ ln (INR K * INR T / delta) <= x ^ 2 - 2 / 3.
Proof.
  assert (large : 1 <= INR K * INR T / delta) by (apply Rle_div_r; lra).
  pose proof (ln_nonneg _ large); pose proof (ln_beyond 2 3 ltac:(lra) ltac:(lra)) as two;
    simpl in two.
  assert (x ^ 2 = ln 2 + ln (INR K * INR T / delta)).
  { unfold x, union_optimism; unfold Rdiv in *; rewrite !Rmult_assoc in *.
    rewrite ln_mult, pow2_sqrt; lra. }
  assert (0 <= x) by apply sqrt_pos; split; [nra | lra].
Qed.

Definition meets_bound (agent : learner) (B : R) :=
  expected_regret K r baseline agent T <= bound (1 + INR T * delta) (exploration B 1) /\
  chance_of_regret_above K r baseline agent T
    (bound 1 (exploration B (sqrt (ln (INR K / delta))))) <= delta.

(* The bound for any noise that stays within limits, if κ is large enough for them. *)
Lemma regret_with_fixed_noise bias low high kappa A B start noise :
  0 <= bias -> 1 <= high -> 0 <= kappa -> 0 <= A -> x ^ 2 - 2 / 3 <= (4 * A / (51 / 10)) ^ 2 ->
  A = (low - 28 / 100 * high) * kappa - (4 / 10 * high + bias) ->
  B = 4 / 10 * high + bias + 128 / 100 * high * kappa * bessel ->
  (forall a h, (a < K)%nat -> (1 <= length h <= T)%nat ->
    noise_within N bias low high (noise h a)) ->
  meets_bound (ole K baseline N kappa start noise) B.
Proof.
  intros Hbias Hhigh Hkappa HA optimistic EA -> tame; apply confident_regret with (A := A); auto.
  - assert (0 <= high * kappa * bessel); [|lra].
    apply Rmult_le_pos; [apply Rmult_le_pos; lra | apply sqrt_pos].
  - lra.
  - intros; unfold ole_index; now rewrite Nat.eqb_refl.
  - intros h a Hh Ha rival%Nat.eqb_neq played; unfold ole_index; rewrite rival, EA.
    apply index_between with (T := T); auto.
Qed.

Lemma regret_with_signs start noise : (forall h a, are_balanced_signs N (noise h a)) ->
  meets_bound (ole K baseline N (19 / 10 * x) start noise)
    (4 / 10 + 128 / 100 * (19 / 10 * x) * bessel).
Proof.
  intros signs; apply (regret_with_fixed_noise 0 1 1 _ (1368 / 1000 * x - 4 / 10)); try lra.
  - pose proof (pow2_ge_0 (x - 2227 / 1000)); lra.
  - intros; now apply signs_within.
Qed.

Context {Omega : Type} (Pr : law Omega) (start : Omega -> ensemble) (xi : Omega -> nat -> ensemble).
Hypothesis many : 32 * ln (4 * INR K * INR T / delta) <= INR N.
Hypothesis gaussians : forall t a, has_gaussian_tails Pr N (fun w => xi w t a).

Let kappa := 36 / 10 * x.
Let B := 73 / 100 + 1536 / 1000 * kappa * bessel.
Let agent w := ole K baseline N kappa (start w) (fun h => xi w (length h)).
Let faults w := sum T (fun t => sum K (fun a => strays N (xi w (S t) a))).

Let faults_are_rare : mean_at_most Pr faults delta.
Proof.
  destruct (at_most_sum Pr T (fun t w => sum K (fun a => strays N (xi w (S t) a)))
    (INR K * (4 * exp (- INR N / 32)))) as [finite rare].
  { intros t _; apply (at_most_sum Pr K (fun a w => strays N (xi w (S t) a))); intros a _.
    apply strays_rarely, gaussians. }
  split; [easy|]; apply (Rle_trans _ _ _ rare).
  assert (small : exp (- INR N / 32) <= exp (- ln (4 * INR K * INR T / delta)))
    by (apply exp_le; lra).
  rewrite exp_Ropp, exp_ln, Rinv_div in small by (apply Rdiv_lt_0_compat; lra).
  apply Rle_div_r in small; lra.
Qed.

Let without_faults w : 0 <= faults w /\ (faults w < 1 -> meets_bound (agent w) B).
Proof.
  assert (each : forall t, 0 <= sum K (fun a => strays N (xi w (S t) a)))
    by (intros; apply sum_nonneg; intros; apply strays_nonneg).
  split; [now apply sum_nonneg|]; intros none.
  apply (regret_with_fixed_noise (1 / 4) (776 / 1000) (6 / 5) _ (1584 / 1000 * x - 73 / 100));
    unfold B, kappa; try lra.
  - pose proof (pow2_ge_0 (x - 131 / 100)); lra.
  - intros a h Ha Hh; destruct (length h) as [|t]; [lia|]; apply nearly_balanced; [easy|].
    eapply Rle_lt_trans; [|exact none].
    eapply Rle_trans; [|apply sum_term with (a := t); [easy | lia]].
    apply (sum_term K (fun a => strays N (xi w (S t) a))); auto using strays_nonneg.
Qed.

Let on_average f c most : 0 <= c -> 0 <= most ->
  (forall w, f w <= most /\ (meets_bound (agent w) B -> f w <= c)) ->
  expectation_at_most Pr f (c + most * delta).
Proof.
  intros Hc Hmost H; destruct faults_are_rare as [finite rare].
  eassert (mean_is Pr (fun w => c + most * faults w) _) as [F E] by find_mean.
  exists (fun w => c + most * faults w); split;
    [split; [easy | rewrite E; clear - rare Hmost; nra]|].
  intros w; destruct (without_faults w) as [nonneg sound], (H w) as [always good].
  destruct (Rlt_le_dec (faults w) 1) as [small%sound%good | large];
    [clear - small nonneg Hmost | clear - large always Hc Hmost]; nra.
Qed.

(* The bound for Gaussian noise, which leaves its limits with probability δ. *)
Lemma regret_with_gaussians :
  let mean_regret w := expected_regret K r baseline (agent w) T in
  let excess w := chance_of_regret_above K r baseline (agent w) T
    (bound 1 (exploration B (sqrt (ln (INR K / delta))))) in
  expectation_at_most Pr mean_regret (bound (1 + INR T * delta) (exploration B 1) + INR T * delta)
    /\
  expectation_at_most Pr excess (2 * delta).
Proof.
  assert (capped : forall w f c, (forall h, possible K (agent w) h -> length h = T -> f h <= c) ->
    expect K (win_rate r baseline) (agent w) T f <= c).
  { intros w f c H; assert (valid : is_learner K (agent w)) by (apply rivals_first_is_learner; lia).
    rewrite <- (expect_constant (p := win_rate r baseline) valid T c).
    now apply (expect_le valid (sigmoid_chances _)). }
  cbv zeta; split; [|replace (2 * delta) with (delta + 1 * delta) by ring]; apply on_average;
    try apply pos_INR; try lra.
  - apply (limit_nonneg K r baseline T); auto using exploration_nonneg.
    generalize (pos_INR T) Hdelta; clear; nra.
  - intros w; split; [|now intros []]; apply capped; intros h Hh <-.
    now apply (regret_at_most K r baseline Hbaseline rewards h (agent w)).
  - intros w; split; [|now intros []]; apply capped; intros; unfold exceeds; destruct Rlt_dec; lra.
Qed.
End Bandit.
