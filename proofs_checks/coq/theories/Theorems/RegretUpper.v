(* What is true about regret against a fixed baseline.

   ucb_regret     of order ln T over the gaps
   exp3_regret    of order √T whatever the gaps *)
From OLE Require Import Proofs.Bandits.Ucb Proofs.Bandits.Exp3 Proofs.Bandits.LaiRobbins.

(* Claims: theorem-5.1/gap-dependent
   Pin: be4231e1 *)
Theorem ucb_regret : forall K r baseline T, (1 <= K)%nat -> (2 <= T)%nat ->
  let p := win_rate r baseline in
  let G := 32 / 49 * (ln (INR T) + sqrt (PI * ln (INR T)) + 1) + 16 / ln (INR T) in
  let most_pulls a := 1 + G / (maximum K p - p a) ^ 2 in
  (forall a, (a < K)%nat -> 0 < gap K r a -> expected_pulls K p (ucb K T) T a <= most_pulls a) /\
  expected_regret K r baseline (ucb K T) T
    <= sum_where K (is_worse K r) (fun a => gap K r a * most_pulls a).
Proof.
  intros K r baseline T HK HT p G most_pulls.
  assert (each : forall a, (a < K)%nat -> 0 < gap K r a ->
    expected_pulls K p (ucb K T) T a <= most_pulls a).
  { intros a Ha Hgap; apply ucb_pulls;
      [apply sigmoid_chances | easy | easy | now apply win_rate_worse]. }
  split; [easy|]; unfold expected_regret, regret.
  rewrite expected_total; [|now apply index_policy_is_learner | apply sigmoid_chances].
  apply sum_le; intros a Ha; unfold is_worse; destruct Rlt_dec.
  - apply Rmult_le_compat_l; auto; lra.
  - pose proof (maximum_ge K r a Ha); replace (gap K r a) with 0 by (unfold gap in *; lra); lra.
Qed.

(* Claims: theorem-5.1/gap-free
   Pin: a6329b59 *)
Theorem exp3_regret : forall K r baseline b T, (2 <= K)%nat -> (1 <= T)%nat ->
  (forall a, (a < K)%nat -> - b <= r a - r baseline <= b) ->
  expected_regret K r baseline (exp3 K T) T <= sqrt (2 * INR T * INR K * ln (INR K)) / slope b.
Proof. intros; now apply exp3_regret_bound. Qed.

(* Meets: ucb_regret, exp3_regret *)
Example the_agents_are_learners : forall T,
  is_learner 2 (ucb 2 T) /\ is_learner 2 (exp3 2 T) /\ 0 < gap 2 INR 0 /\
  forall a, (a < 2)%nat -> - 1 <= INR a - INR 0 <= 1.
Proof.
  intros T; split; [apply index_policy_is_learner; lia|]; split; [apply exp3_is_learner; lia|];
    split.
  - pose proof (maximum_ge 2 INR 1 ltac:(lia)); unfold gap; simpl INR in *; lra.
  - intros [|[]] H; simpl; try lia; lra.
Qed.
