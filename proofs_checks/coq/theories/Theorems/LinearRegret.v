(* The regret of OLE for linear rewards with contexts, with particles that take Langevin steps.

   linear_regret_without_gaps   of order d·√T·ln T
   linear_regret_with_a_gap     of order d²·ln²T/Δ
   linear_regret_with_penalty   of order η·d²·ln²T under the KL penalty 1/η, whatever the gaps
   linear_regret_of_plans       of order d·√T·ln T, for plans with known laws of trajectories

   In each, the index is at most B times a question's width above its logit, and the squared widths
   sum to at most Q. *)
From OLE Require Import Proofs.Linear.Regret.

(* Claims: theorem-5.1/linear
   Pin: a347080f *)
Theorem linear_regret_without_gaps : forall P A theta pull delta T,
  is_proved_agent P A -> is_linear_instance P A theta pull -> 0 < delta < 1 ->
  let E := linear_radius (dim P) T delta pull in
  let B := 221 / 100 * E in let Q := 5 / 4 * potential (dim P) T in
  has_regret_at_most P (true_logits P theta) (linear_greedy P A (linear_optimism (swarm A) E)) T
    delta
    (B * sqrt (INR T * Q)).
Proof. intros; now apply linear_root_bound. Qed.

(* Claims: theorem-5.1/linear-gap
   Pin: f0883668 *)
Theorem linear_regret_with_a_gap : forall P A theta pull delta T Delta,
  is_proved_agent P A -> is_linear_instance P A theta pull -> 0 < delta < 1 -> 0 < Delta ->
  (forall c a, (a < arms P)%nat ->
    gap (arms P) (true_logits P theta c) a = 0 \/ Delta
      <= gap (arms P) (true_logits P theta c) a) ->
  let E := linear_radius (dim P) T delta pull in
  let B := 221 / 100 * E in let Q := 5 / 4 * potential (dim P) T in
  has_regret_at_most P (true_logits P theta) (linear_greedy P A (linear_optimism (swarm A) E)) T
    delta
    (B ^ 2 / Delta * Q).
Proof. intros; now apply linear_gap_bound. Qed.

(* Claims: theorem-5.1/linear-penalised
   Pin: db84bfba *)
Theorem linear_regret_with_penalty : forall P A theta pull delta T eta reference,
  is_proved_agent P A -> is_linear_instance P A theta pull -> 0 < delta < 1 ->
  0 < eta -> (forall c, is_reference (arms P) (reference c)) ->
  let E := linear_radius (dim P) T delta pull in
  let B := 221 / 100 * E in let Q := 5 / 4 * potential (dim P) T in
  let z := true_logits P theta in
  let pi := linear_soft P A (linear_optimism (swarm A) E) eta reference in
  expect_in P z pi T (along P (fun h c _ => shortfall (arms P) eta (reference c) (z c) (pi h c)))
  <= eta / 2 * B ^ 2 * Q + 4 * delta * INR T.
Proof. intros; now apply linear_penalised_bound. Qed.

(* Claims: theorem-6.2/known-transitions
   Pin: f1d4fd24 *)
Theorem linear_regret_of_plans : forall P A theta pull delta T plans leads,
  is_proved_agent P A -> is_linear_instance P A theta pull -> 0 < delta < 1 -> (1 <= plans)%nat ->
  (forall c p, (forall a, 0 <= leads c p a) /\ sum (arms P) (leads c p) = 1) ->
  let E := linear_radius (dim P) T delta pull in
  let B := 221 / 100 * E in let Q := 5 / 4 * potential (dim P) T in
  let z := true_logits P theta in let kappa := linear_optimism (swarm A) E in
  expect_in P z (linear_planner P A kappa plans leads) T (along P (fun h c _ =>
    gap plans (plan_value (arms P) (leads c) (z c)) (chosen_plan P A kappa plans leads h c)))
  <= B * sqrt (INR T * Q) + 2 * delta * INR T.
Proof. intros; now apply linear_plan_bound. Qed.

(* For all features, Cholesky's root and 2d particles make an agent that the theorems cover. *)
(* Meets: linear_regret_without_gaps, linear_regret_with_a_gap, linear_regret_with_penalty,
   linear_regret_of_plans *)
Example a_proved_agent : forall P lambda steps, (1 <= dim P)%nat -> 0 < lambda ->
  (forall c a, 4 * dot (dim P) (features P c a) (features P c a) <= lambda) ->
  (214 / 1000) ^ steps * (2 + 13 * sqrt (INR (dim P))) <= 1 ->
  is_proved_agent P {| ridge := lambda; drift_steps := steps; swarm := dim P * 2;
    root h := triangular_root (dim P) (design P lambda h); kick _ := axis_noise (dim P) |}.
Proof.
  intros; do 3 (split; [easy|]); split; [simpl; lia|]; split; [|apply axis_noise_is_balanced].
  now apply (triangular_root_inverts _ lambda), design_definite.
Qed.

(* Arm 1 is the baseline, and arm 0 is better by ½. *)
(* Meets: linear_regret_without_gaps, linear_regret_with_a_gap, linear_regret_with_penalty,
   linear_regret_of_plans *)
Example a_linear_instance : forall A, ridge A = 4 ->
  let P := {| linear_setting := {| contexts := 1; arms := 2; nature _ _ := 1 / INR 1 |}; dim := 1;
    features _ a _ := if a =? 0 then 1 else 0 |} in
  is_linear_instance P A (fun _ => 1 / 2) 1 /\ (214 / 1000) ^ 2 * (2 + 13 * sqrt (INR 1)) <= 1 /\
  forall c a, gap 2 (true_logits P (fun _ => 1 / 2) c) a = if a =? 0 then 0 else 1 / 2.
Proof.
  intros A four P; split; [|split; [simpl; rewrite sqrt_1; lra|]].
  - split; [split; [simpl; lia | apply uniform_is_learner; simpl; lia]|]; split; [simpl; lia|].
    rewrite four; unfold are_logits, true_logits, dot; simpl; split; [intros _ [|]; simpl|]; lra.
  - intros c a; unfold gap; rewrite (maximum_is _ _ 0); unfold true_logits, dot; simpl;
      [destruct a | lia | intros [|]]; simpl; lra.
Qed.
