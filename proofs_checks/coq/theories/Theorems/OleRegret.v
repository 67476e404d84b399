(* The regret of OLE with finitely many particles, against a fixed baseline.

   ole_regret_with_gaps       of order ln T over the gaps
   ole_regret_without_gaps    of order √(K T ln T) whatever the gaps
   ole_with_gaussian_noise    both again, for Gaussian noise and of order ln T particles

   Each bounds the expected regret, and the chance that the regret exceeds a bound. *)
From OLE Require Import Proofs.Bandits.OleBounds.

(* Claims: theorem-5.1/ole
   Pin: 822fe6a4 *)
Theorem ole_regret_with_gaps : forall K r baseline T N delta start noise,
  (baseline < K)%nat -> (forall a, (a < K)%nat -> 0 <= r a <= 1) ->
  (1 <= T)%nat -> (2 <= N)%nat -> 0 < delta < 1 ->
  (forall h a, are_balanced_signs N (noise h a)) ->
  let kappa := 19 / 10 * union_optimism K T delta in
  let agent := ole K baseline N kappa start noise in
  let G := exploration (4 / 10 + 128 / 100 * kappa * sqrt (INR N / (INR N - 1))) in
  expected_regret K r baseline agent T <= bound_with_gaps K r baseline (1 + INR T * delta) (G 1) /\
  chance_of_regret_above K r baseline agent T
    (bound_with_gaps K r baseline 1 (G (sqrt (ln (INR K / delta))))) <= delta.
Proof. intros; apply regret_with_signs; auto using gaps_limit_regret. Qed.

(* Claims: theorem-5.1/ole-gap-free
   Pin: 1c7cc659 *)
Theorem ole_regret_without_gaps : forall K r baseline T N delta start noise,
  (baseline < K)%nat -> (forall a, (a < K)%nat -> 0 <= r a <= 1) ->
  (1 <= T)%nat -> (2 <= N)%nat -> 0 < delta < 1 ->
  (forall h a, are_balanced_signs N (noise h a)) ->
  let kappa := 19 / 10 * union_optimism K T delta in
  let agent := ole K baseline N kappa start noise in
  let G := exploration (4 / 10 + 128 / 100 * kappa * sqrt (INR N / (INR N - 1))) in
  expected_regret K r baseline agent T <= bound_without_gaps K T (1 + INR T * delta) (G 1) /\
  chance_of_regret_above K r baseline agent T
    (bound_without_gaps K T 1 (G (sqrt (ln (INR K / delta))))) <= delta.
Proof. intros; apply regret_with_signs; auto using rounds_limit_regret. Qed.

(* The seed w gives the starting particles, and the noise xi w t of round t. *)
(* Claims: theorem-5.1/ole-gaussian
   Pin: 8f2a51e4 *)
Theorem ole_with_gaussian_noise : forall K r baseline T N delta Omega (Pr : law Omega) start xi,
  (baseline < K)%nat -> (forall a, (a < K)%nat -> 0 <= r a <= 1) ->
  (1 <= T)%nat -> (2 <= N)%nat -> 0 < delta < 1 -> 32 * ln (4 * INR K * INR T / delta) <= INR N ->
  (forall t a, are_standard_gaussians Pr N (fun w => xi w t a) \/
    has_gaussian_tails Pr N (fun w => xi w t a)) ->
  let kappa := 36 / 10 * union_optimism K T delta in
  let agent w := ole K baseline N kappa (start w) (fun h => xi w (length h)) in
  let G := exploration (73 / 100 + 1536 / 1000 * kappa * sqrt (INR N / (INR N - 1))) in
  forall bound, bound = bound_with_gaps K r baseline \/ bound = bound_without_gaps K T ->
  let mean_regret w := expected_regret K r baseline (agent w) T in
  let excess w :=
    chance_of_regret_above K r baseline (agent w) T (bound 1 (G (sqrt (ln (INR K / delta))))) in
  expectation_at_most Pr mean_regret (bound (1 + INR T * delta) (G 1) + INR T * delta) /\
  expectation_at_most Pr excess (2 * delta).
Proof.
  intros until xi; intros ? ? ? ? ? ? noise; intros until bound; intros either.
  apply regret_with_gaussians; auto;
    [|intros t a; destruct (noise t a); auto using gaussians_have_tails].
  destruct either as [-> | ->]; auto using gaps_limit_regret, rounds_limit_regret.
Qed.

(* Meets: ole_regret_with_gaps, ole_regret_without_gaps, ole_with_gaussian_noise *)
Example any_even_number_of_particles : forall pairs,
  let xi (w : bool) (i : nat) := if xorb w (Nat.even i) then 1 else -1 in
  (forall w, are_balanced_signs (2 * pairs) (xi w)) /\ has_gaussian_tails fair_coin (2 * pairs) xi.
Proof.
  intros pairs xi; enough (forall w, are_balanced_signs (2 * pairs) (xi w))
    by auto using signs_have_gaussian_tails.
  intros w; split; [intros i _; unfold xi; destruct xorb; auto|].
  induction pairs as [|n IH]; [easy|]; replace (2 * S n)%nat with (S (S (2 * n))) by lia.
  cbn [sum]; rewrite IH; unfold xi; rewrite Nat.even_succ, <- Nat.negb_even.
  destruct w, Nat.even; simpl; lra.
Qed.

(* Meets: ole_regret_with_gaps, ole_regret_without_gaps *)
Example ole_is_a_learner_that_descends_the_loss :
  (forall K baseline N kappa start noise,
    (1 <= K)%nat -> is_learner K (ole K baseline N kappa start noise)) /\
  forall h a x, is_derive (btl_loss h a) x (loss_gradient h a x).
Proof.
  split; [intros; now apply rivals_first_is_learner|]; intros h a x.
  pose proof (sigmoid_range x) as H; pose proof (exp_pos (- x)).
  unfold btl_loss, loss_gradient, sigmoid in *; generalize (INR (wins a h)) (INR (pulls a h)).
  intros; auto_derive; [repeat split; lra | field; lra].
Qed.
