(* An MDP with one state is a bandit. *)
From OLE Require Export Definitions.Episodes Proofs.Bandits.TwoWorlds.

Lemma one_state_reward theta pi t :
  step_reward (one_state theta) pi (surely 0) t = two_arms theta (pi t O).
Proof.
  assert (E : state_law (one_state theta) pi (surely 0) t O = 1)
    by (induction t; [easy|]; simpl; unfold over_states; simpl; rewrite IHt; unfold surely; simpl;
      ring).
  unfold step_reward, over_states; simpl; rewrite E; ring.
Qed.

(* With one state, a policy earns the same reward in every step. *)
Lemma one_state_value theta gamma pi : 0 <= gamma < 1 ->
  discounted_value (one_state theta) gamma pi (surely 0) = / (1 - gamma) * two_arms theta (pi O).
Proof.
  intros H; unfold discounted_value;
    rewrite (Series_ext _ (fun t => gamma ^ t * two_arms theta (pi O)))
    by (intros; now rewrite one_state_reward).
  rewrite Series_scal_r, Series_geom; [easy | rewrite Rabs_pos_eq; lra].
Qed.

(* The MDP with one state meets Assumptions 2.1 to 2.3, and 6.1. *)
Lemma one_state_fits : one_state_is_in_the_setting.
Proof.
  split; [apply two_arms_meet_assumptions|]; intros theta range M; repeat split; simpl; intros;
    try (unfold two_arms, over_states, surely; simpl; repeat destruct (_ =? _); lra); now exists O.
Qed.

(* Where comparisons follow the two arms' rewards, and each gap is k times theirs,
   it is their bandit. *)
Lemma same_as_bandit seen worth k theta pi T f : is_learner 4 pi -> 0 < k ->
  (forall a, (a < 2)%nat -> seen a = two_arms theta a) ->
  (forall a, (a < 2)%nat -> worth a - worth O = k * (two_arms theta a - two_arms theta O)) ->
  expect 4 (duel_win_rate 2 seen) pi T (fun h => f (duel_regret 2 worth h))
  = expect_on_two_arms theta pi T (fun regret => f (k * regret)).
Proof.
  intros valid Hk same scaled; transitivity
    (expect 4 (duel_win_rate 2 (two_arms theta)) pi T (fun h => f (duel_regret 2 worth h))).
  - generalize (fun h => f (duel_regret 2 worth h)); induction T; intros g; [easy|]; cbn [expect];
    rewrite IHT.
    apply expect_ext; intros h; apply sum_ext; intros i Hi; unfold duel_win_rate.
    rewrite !same; [easy | apply Nat.mod_upper_bound | apply Nat.div_lt_upper_bound]; lia.
  - apply (expect_eq valid (sigmoid_chances _)); intros h possible _; f_equal; unfold duel_regret.
    induction h as [|[i won] h IH]; cbn [total]; [ring|];
      destruct possible as (before%IH & Hi & _); rewrite before.
    enough (gap 2 worth (i / 2) = k * gap 2 (two_arms theta) (i / 2)) by lra.
    pose proof (scaled (i / 2)%nat ltac:(apply Nat.div_lt_upper_bound; lia));
      pose proof (scaled 1%nat ltac:(lia)).
    unfold gap, maximum; cbn [argmax]; repeat destruct Rlt_dec; nra.
Qed.

(* So a learner that meets a bound there meets it, over k, on the bandit. *)
Lemma mdp_bound_is_a_bandit_bound seen worth k T delta bound : 0 < k ->
  (forall theta a, (a < 2)%nat -> seen theta a = two_arms theta a /\
    worth theta a - worth theta O = k * (two_arms theta a - two_arms theta O)) ->
  meets_in_mdps 2 seen worth T delta bound -> achievable two_arm_class T delta (bound / k).
Proof.
  intros Hk alike (pi & valid & H); exists pi; split; [easy|];
    intros x inside%(@in_unit_ball 2 two_arms).
  specialize (H _ inside); change (2 * 2)%nat with 4%nat in H.
  rewrite (same_as_bandit _ _ k (x O)) in H by (auto; intros; now apply alike).
  eapply Rge_trans; [right | apply H]; apply expect_ext; intros h;
    cbn [actions rewards two_arm_class scalar_class].
  assert (k * (bound / k) = bound) by (field; lra); unfold reaches; do 2 destruct Rle_dec; nra.
Qed.

Lemma surely_is_law M s : (s < states M)%nat -> is_state_law M (surely s).
Proof. split; [intros; unfold surely; destruct (_ =? _);
  lra | now apply (sum_single _ s (fun _ => 1))]. Qed.

(* Staying earns 1 in each of two steps, and leaving earns nothing in either. *)
Lemma ledge_pays_twice :
  is_mdp ledge /\ is_optimal ledge (fun _ _ => O) 2 /\
    first_step_regret ledge (fun _ _ => O) 2 1 = 2.
Proof.
  split; [|split].
  - intros s a; split; [|apply surely_is_law]; simpl; destruct (_ =? _); (lra || lia).
  - intros pi; cbv [value step_reward state_law over_states sum states reward transition ledge].
    destruct (pi 0 0)%nat, (pi 1 0)%nat; cbv [surely Nat.add Nat.eqb]; lra.
  - cbv -[Rplus Rmult Rminus IZR]; lra.
Qed.

(* Every first action but the key loses the whole reward. *)
Lemma lock_needs_its_key key : is_mdp (lock key) /\ is_optimal (lock key) (fun _ _ => key) 2 /\
  forall a, first_step_regret (lock key) (fun _ _ => key) 2 a = if a =? key then 0 else 1.
Proof.
  split; [|split].
  - intros s a; split; [|apply surely_is_law]; simpl; repeat destruct (_ =? _); (lra || lia).
  - intros pi; cbv [value step_reward state_law over_states sum states reward transition lock].
    rewrite (Nat.eqb_refl key); destruct (pi 0 0 =? key)%nat; cbv [surely Nat.eqb]; lra.
  - intros a; cbv [first_step_regret action_value value step_reward state_law over_states sum
    states reward transition lock Nat.sub].
    rewrite (Nat.eqb_refl key); destruct (a =? key); cbv [surely Nat.eqb]; lra.
Qed.
