(* The ranges of values in a finite MDP. *)
From OLE Require Export Definitions.Mdps Proofs.Analysis.Calculus.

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

(* Policies that agree before step h have the same law of states there. *)
Lemma state_law_agrees pi pi' rho h :
  (forall t, (t < h)%nat -> pi t = pi' t) -> state_law M pi rho h = state_law M pi' rho h.
Proof. induction h; intros H; simpl; [easy | rewrite IHh, H; auto]. Qed.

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

End Process.
