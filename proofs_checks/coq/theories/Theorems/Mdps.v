(* The value identities of App. F, and the regret that can be proved for MDPs.

   eq_F_3, hybrid_sum        regret telescopes over hybrid policies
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

(* A comparison is of the values of two policies, and regret is against the best of the K. *)
(* Claims: theorem-6.2/repaired
   Pin: a449144c *)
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
   Pin: 48d05cf3 *)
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

(* Meets: hybrid_sum, episodic_exp3, discounted_exp3 *)
Example a_process :
  let M := {| states := 2; reward s a := if s =? a then 1 else 0; transition _ _ _ := 1 / 2 |} in
  is_mdp M /\ is_state_law M (fun _ => 1 / 2).
Proof. repeat split; simpl; intros; try destruct (_ =? _); lra. Qed.
