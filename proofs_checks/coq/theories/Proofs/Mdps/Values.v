(* Bellman's equation, from the definition of a value.

   step_reward_later     the Markov property: start again from the law of step h
   value_split           what is earned before step h, and the action value at step h
   discounted_bellman    the same for one discounted step
   discounted_sum        a discounted sum of expectations is one under the occupancy *)
From OLE Require Export Definitions.Mdps Proofs.Analysis.Calculus.

Lemma sum_split n m f : sum (n + m) f = sum n f + sum m (fun i => f (n + i)%nat).
Proof. induction m; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; simpl; lra. Qed.

Lemma is_series_sum n (u : nat -> nat -> R) v : (forall s, (s < n)%nat -> is_series (u s) (v s)) ->
  is_series (fun t => sum n (fun s => u s t)) (sum n v).
Proof.
  induction n; intros H; simpl; [|apply (is_series_plus (fun t => sum n (fun s => u s t))); auto].
  apply (filterlim_ext (fun _ => 0)), filterlim_const; intros n; rewrite sum_n_const; ring.
Qed.

Lemma discounted_series gamma u B : 0 <= gamma < 1 -> (forall t, 0 <= u t <= B) ->
  is_series (fun t => gamma ^ t * u t) (Series (fun t => gamma ^ t * u t)) /\
  0 <= Series (fun t => gamma ^ t * u t) <= B / (1 - gamma).
Proof.
  intros Hgamma H.
  assert (G : is_series (fun t => gamma ^ t * B) (/ (1 - gamma) * B))
    by (apply is_series_scal_r, is_series_geom, Rabs_lt_between; lra).
  assert (terms : forall t, 0 <= gamma ^ t * u t <= gamma ^ t * B)
    by (intros t; pose proof (pow_le gamma t (proj1 Hgamma)); specialize (H t); nra).
  assert (E : ex_series (fun t => gamma ^ t * u t)).
  { apply (ex_series_le (V := R_CompleteNormedModule) _ (fun t => gamma ^ t * B));
      [|eexists; apply G].
    intros t; specialize (terms t); apply Rabs_le_between; lra. }
  split; [now apply Series_correct|]; split.
  - rewrite <- (Rmult_0_l (Series u)), <- Series_scal_l; apply Series_le; [|easy].
    intros t; specialize (terms t); lra.
  - eapply Rle_trans; [apply (Series_le _ _ terms); eexists; apply G|].
    rewrite (is_series_unique _ _ G); lra.
Qed.

Section Process.
Variable M : mdp.

Lemma over_states_mix rho (P : nat -> nat -> R) f :
  over_states M (fun next => over_states M rho (fun s => P s next)) f
    = over_states M rho (fun s => over_states M (P s) f).
Proof.
  unfold over_states; erewrite sum_ext;
    [rewrite sum_swap | intros; symmetry; apply sum_scale_right].
  apply sum_ext; intros; rewrite <- sum_scale; apply sum_ext; intros; ring.
Qed.

Lemma state_law_mix pi rho (P : nat -> nat -> R) t :
  state_law M pi (fun next => over_states M rho (fun s => P s next)) t
    = fun next => over_states M rho (fun s => state_law M pi (P s) t next).
Proof. induction t; simpl; [easy|]; extensionality next; rewrite IHt; apply over_states_mix. Qed.

(* The Markov property: start again from the law of step h. *)
Lemma step_reward_later pi rho h t :
  step_reward M pi rho (S h + t) = over_states M (state_law M pi rho h)
    (fun s => step_reward M (fun t => pi (S h + t)%nat) (transition M s (pi h s)) t).
Proof.
  unfold step_reward; rewrite <- over_states_mix, <- state_law_mix; f_equal.
  induction t; [now rewrite Nat.add_0_r|]; rewrite Nat.add_succ_r; cbn [state_law]; now rewrite IHt.
Qed.

(* Policies that agree before step h have the same law of states there. *)
Lemma state_law_agrees pi pi' rho h :
  (forall t, (t < h)%nat -> pi t = pi' t) -> state_law M pi rho h = state_law M pi' rho h.
Proof. induction h; intros H; simpl; [easy | rewrite IHh, H; auto]. Qed.

(* A value is what is earned before step h, and the action value at step h. *)
Lemma value_split pi before after rho H h : (h < H)%nat ->
  (forall t, (t < h)%nat -> pi t = before t) -> (forall t, (h < t)%nat -> pi t = after t) ->
  value M pi rho H = value M before rho h
    + over_states M (state_law M before rho h) (fun s => action_value M after H h s (pi h s)).
Proof.
  intros Hh early late; unfold action_value, value;
    replace H with (S h + (H - S h))%nat at 1 by lia.
  rewrite sum_split; cbn [sum]; rewrite Rplus_assoc; f_equal.
  - apply sum_ext; intros t Ht; unfold step_reward.
    rewrite (state_law_agrees pi before), early; auto; intros; apply early; lia.
  - rewrite (sum_ext _ _ _ (fun t _ => step_reward_later pi rho h t)); unfold step_reward at 1.
    replace (fun t => pi (S h + t)%nat) with (fun t => after (S h + t)%nat)
      by (extensionality t; symmetry; apply late; lia).
    rewrite (state_law_agrees pi before) by easy; unfold over_states; rewrite sum_swap, <- sum_plus.
    apply sum_ext; intros; rewrite sum_scale, Rmult_plus_distr_l; easy.
Qed.

Hypothesis valid : is_mdp M.

Lemma state_law_is_law pi rho t : is_state_law M rho -> is_state_law M (state_law M pi rho t).
Proof.
  intros H; induction t as [|t [positive mass]]; [easy|]; simpl; unfold over_states; split.
  - intros; apply sum_nonneg; intros; apply Rmult_le_pos; [easy | apply valid].
  - rewrite <- sum_swap, <- mass; apply sum_ext; intros s _.
    rewrite sum_scale; destruct (valid s (pi t s)) as (_ & _ & E);
      rewrite <- (Rmult_1_r (state_law _ _ _ _ _)) at 2.
    now f_equal.
Qed.

Lemma step_reward_range pi rho t : is_state_law M rho -> 0 <= step_reward M pi rho t <= 1.
Proof.
  intros [positive <-]%(state_law_is_law pi _ t); split; [apply sum_nonneg | apply sum_le];
    intros s _;
    destruct (valid s (pi t s)) as [? _]; specialize (positive s); nra.
Qed.

(* A value over H steps lies in [0, H]. *)
Lemma value_range pi rho H : is_state_law M rho -> 0 <= value M pi rho H <= INR H.
Proof.
  intros L; rewrite <- (Rmult_1_r (INR H)), <- sum_constant.
  split; [apply sum_nonneg | apply sum_le]; intros; now apply step_reward_range.
Qed.

Variable gamma : R.
Hypothesis discount : 0 <= gamma < 1.

(* A discounted value converges, and lies in [0, 1/(1 − γ)]. *)
Lemma value_series pi rho : is_state_law M rho ->
  is_series (fun t => gamma ^ t * step_reward M (fun _ => pi) rho t)
    (discounted_value M gamma pi rho) /\
  0 <= discounted_value M gamma pi rho <= 1 / (1 - gamma).
Proof. intros L; apply discounted_series; auto using step_reward_range. Qed.

Lemma series_over_states rho (u : nat -> nat -> R) v :
  (forall s, is_series (fun t => gamma ^ t * u s t) (v s)) ->
  is_series (fun t => gamma ^ t * over_states M rho (fun s => u s t)) (over_states M rho v).
Proof.
  intros H; eapply is_series_ext;
    [|apply (is_series_sum _ (fun s t => rho s * (gamma ^ t * u s t)))].
  - intros t; unfold over_states; rewrite <- sum_scale; apply sum_ext; intros; ring.
  - intros s _; exact (is_series_scal_l (rho s) _ _ (H s)).
Qed.

(* One step of `first`, and then `later` for ever. *)
Lemma one_discounted_step first later rho :
  over_states M rho (fun s => discounted_action_value M gamma later s (first s))
    = step_reward M (fun _ => first) rho 0
      + gamma * discounted_value M gamma later (state_law M (fun _ => first) rho 1).
Proof.
  replace (discounted_value _ _ _ (state_law _ _ _ _))
    with (over_states M rho (fun s => discounted_value M gamma later (transition M s (first s)))).
  - unfold step_reward, over_states, discounted_action_value; rewrite <- sum_scale, <- sum_plus.
    apply sum_ext; intros; simpl; ring.
  - symmetry; apply is_series_unique; eapply is_series_ext;
      [|apply series_over_states; intros s; apply value_series, valid].
    intros t; unfold step_reward; simpl state_law; now rewrite state_law_mix, over_states_mix.
Qed.

(* Bellman's equation. *)
Lemma discounted_bellman pi rho : is_state_law M rho ->
  discounted_value M gamma pi rho
    = over_states M rho (fun s => discounted_action_value M gamma pi s (pi s)).
Proof.
  intros L; rewrite one_discounted_step; unfold discounted_value.
  rewrite Series_incr_1, <- Series_scal_l by (eexists; now apply value_series).
  f_equal; [simpl; ring|]; apply Series_ext; intros t; rewrite <- Rmult_assoc; f_equal.
  unfold step_reward; f_equal; induction t; [easy|]; cbn [state_law] in *; now rewrite IHt.
Qed.

(* A discounted sum of expectations is one under the occupancy. *)
Lemma discounted_sum pi rho f : is_state_law M rho ->
  is_series (fun t => gamma ^ t * over_states M (state_law M (fun _ => pi) rho t) f)
    (1 / (1 - gamma) * over_states M (occupancy M gamma pi rho) f).
Proof.
  intros L; unfold over_states; rewrite <- sum_scale; eapply is_series_ext;
    [|apply (is_series_sum _ (fun s t => gamma ^ t * state_law M (fun _ => pi) rho t s * f s))].
  - intros t; rewrite <- sum_scale; apply sum_ext; intros; ring.
  - intros s Hs; unfold occupancy; set (S := Series _);
      replace (1 / (1 - gamma) * _) with (S * f s) by (field; lra).
    apply is_series_scal_r, (discounted_series gamma _ 1 discount); intros t.
    destruct (state_law_is_law (fun _ => pi) rho t L) as [positive <-]; auto using sum_term.
Qed.

(* The discounted advantages sum to the difference in value. *)
Lemma performance_difference_series pi pi' rho : is_state_law M rho ->
  let Q := discounted_action_value M gamma pi' in
  is_series (fun t => gamma ^ t * over_states M (state_law M (fun _ => pi) rho t) (fun s =>
    Q s (pi' s) - Q s (pi s)))
    (discounted_value M gamma pi' rho - discounted_value M gamma pi rho).
Proof.
  intros L Q; set (V t := discounted_value M gamma pi' (state_law M (fun _ => pi) rho t)).
  destruct (discounted_series gamma V (1 / (1 - gamma)) discount) as [all _];
    [intros; now apply value_series, state_law_is_law|].
  set (total := Series _) in all.
  assert (rest : is_series (fun t => gamma ^ S t * V (S t)) (total - V O)).
  { apply (is_series_incr_1 (fun t => gamma ^ t * V t)); unfold plus; simpl.
    now replace (_ + _) with total by ring. }
  replace (_ - _) with (total - (total - V O) - discounted_value M gamma pi rho) by (unfold V;
    simpl; ring).
  eapply is_series_ext;
    [|exact (is_series_minus _ _ _ _ (is_series_minus _ _ _ _ all rest)
      (proj1 (value_series pi rho L)))].
  intros t; set (now := state_law M (fun _ => pi) rho t).
  replace (over_states M now _) with
    (over_states M now (fun s => Q s (pi' s)) - over_states M now (fun s => Q s (pi s)))
    by (unfold over_states; rewrite <- sum_minus; apply sum_ext; intros; ring).
  unfold Q; rewrite <- discounted_bellman, one_discounted_step by now apply state_law_is_law.
  unfold V, step_reward, now, plus, opp; simpl; ring.
Qed.
End Process.
