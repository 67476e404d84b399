(* The value identities of App. F, and the regret that can be proved for MDPs.

   eq_F_3, hybrid_sum        regret telescopes over hybrid policies
   one_advantage             eq. F.4
   performance_difference    eq. F.5
   episodic_exp3, discounted_exp3     Exp3, with K policies as its arms *)
From OLE Require Import Proofs.Mdps.Values Proofs.Bandits.Exp3.
From OLE Require Ledger.

(* Claims: eq-F.3
   Lacks: V is any sequence here; hybrid_sum has the values of the hybrid policies. *)
Theorem eq_F_3 : Ledger.eq_F_3.
Proof.
  intros H V _; unfold sum_to; induction H as [|H IH];
    [simpl; lra | cbn [sum]; rewrite <- IH, !Nat.add_1_r; lra].
Qed.

(* Meets: eq_F_3 *)
Example eq_F_3_met : Ledger.eq_F_3_hypotheses.
Proof. now exists 1%nat, INR. Qed.

(* Claims: eq-F.3
   Pin: faeee6cf *)
Theorem hybrid_sum : forall M pi best rho H,
  let V h := value M (hybrid pi best h) rho H in
  value M best rho H - value M pi rho H = sum H (fun h => V h - V (S h)).
Proof.
  intros M pi best rho H V; change (value M best rho H) with (V O).
  replace (value M pi rho H) with (V H).
  - pose proof (sum_telescope H V); rewrite sum_minus in *; lra.
  - assert (early : forall t, (t < H)%nat -> hybrid pi best H t = pi t)
      by (intros t Ht%Nat.ltb_lt; unfold hybrid; now rewrite Ht).
    apply sum_ext; intros t Ht; unfold step_reward.
    rewrite (state_law_agrees M _ pi), early; auto; intros; apply early; lia.
Qed.

(* The identity holds for any policy `best`, and so for an optimal one. *)
(* Claims: eq-F.4
   Pin: 0d450f2b
   Lacks: There are finitely many states here, and the paper does not ask for that. *)
Theorem one_advantage : forall M pi best rho H h, (h < H)%nat ->
  let Q := action_value M best H h in
  value M (hybrid pi best h) rho H - value M (hybrid pi best (S h)) rho H
    = over_states M (state_law M pi rho h) (fun s => Q s (best h s) - Q s (pi h s)).
Proof.
  intros M pi best rho H h Hh Q.
  rewrite (value_split M (hybrid pi best h) pi best rho H h),
    (value_split M (hybrid pi best (S h)) pi best rho H h);
    try easy; unfold hybrid;
      try (intros t Ht; destruct (Nat.ltb_spec t h), (Nat.ltb_spec t (S h)); (easy || lia)).
  rewrite Nat.ltb_irrefl, (proj2 (Nat.ltb_lt h (S h))) by lia; unfold over_states, Q.
  rewrite (sum_ext _ (fun s => _ * (_ - _)) _ (fun s _ => Rmult_minus_distr_l _ _ _)), sum_minus;
    ring.
Qed.

(* Claims: eq-F.5
   Pin: 39f8b4e9
   Lacks: There are finitely many states here, and the paper does not ask for that. *)
Theorem performance_difference : forall M gamma pi pi' rho,
  is_mdp M -> is_state_law M rho -> 0 <= gamma < 1 ->
  let Q := discounted_action_value M gamma pi' in
  discounted_value M gamma pi' rho - discounted_value M gamma pi rho
    = 1 / (1 - gamma) * over_states M (occupancy M gamma pi rho)
        (fun s => Q s (pi' s) - Q s (pi s)).
Proof.
  intros M gamma pi pi' rho valid L discount Q.
  rewrite <- (is_series_unique _ _
    (performance_difference_series M valid gamma discount pi pi' rho L)).
  now apply is_series_unique, discounted_sum.
Qed.

(* With deterministic transitions and a fixed start, a value is the return of the one trajectory. *)
(* Claims: theorem-6.2/repaired
   Pin: d72e0dd6
   Lacks: The feedback compares expected values, and regret is against K listed policies. That in
   a deterministic MDP these are the returns, and that the list holds an optimal policy, is left
   to the reader. *)
Theorem episodic_exp3 : forall M rho H K (arm : nat -> policy) reference T,
  is_mdp M -> is_state_law M rho -> (2 <= K)%nat -> (1 <= T)%nat ->
  let r a := value M (arm a) rho H in
  expect K (fun a => sigmoid (r a - value M reference rho H)) (exp3 K T) T (regret K r)
    <= sqrt (2 * INR T * INR K * ln (INR K)) / slope (INR H).
Proof.
  intros M rho H K arm reference T valid L HK HT r; apply exp3_regret_bound; auto; intros a _.
  pose proof (value_range M valid (arm a) rho H L);
    pose proof (value_range M valid reference rho H L).
  unfold r; lra.
Qed.

(* Claims: eq-F.2/repaired
   Pin: ab9e21e3
   Lacks: The feedback compares expected values, and regret is against K listed policies. That in
   a deterministic MDP these are the returns, and that the list holds an optimal policy, is left
   to the reader. *)
Theorem discounted_exp3 : forall M rho gamma K (arm : nat -> nat -> nat) reference T,
  is_mdp M -> is_state_law M rho -> 0 <= gamma < 1 -> (2 <= K)%nat -> (1 <= T)%nat ->
  let r a := discounted_value M gamma (arm a) rho in
  expect K (fun a => sigmoid (r a - discounted_value M gamma reference rho)) (exp3 K T) T
    (regret K r)
    <= sqrt (2 * INR T * INR K * ln (INR K)) / slope (1 / (1 - gamma)).
Proof.
  intros M rho gamma K arm reference T valid L discount HK HT r; apply exp3_regret_bound; auto;
    intros a _.
  pose proof (fun pi => proj2 (value_series M valid gamma discount pi rho L)) as range.
  pose proof (range (arm a)); pose proof (range reference); unfold r; lra.
Qed.

(* Meets: hybrid_sum, one_advantage, performance_difference, episodic_exp3, discounted_exp3 *)
Example a_process :
  let M := {| states := 2; reward s a := if s =? a then 1 else 0; transition _ _ _ := 1 / 2 |} in
  is_mdp M /\ is_state_law M (fun _ => 1 / 2).
Proof. repeat split; simpl; intros; try destruct (_ =? _); lra. Qed.
