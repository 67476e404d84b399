(* Algorithm 1 as printed takes Langevin steps with a bounded drift.

   gaussian_size        a standard Gaussian is at most a variable of mean 1
   algorithm_is_a_run   the drift is at most T + 1
   ideal_stays_at_prior, ideal_moves    what the Gibbs posterior predicts *)
From OLE Require Export Definitions.Algorithm Proofs.Analysis.Means Proofs.Ensembles.Drift.
From OLE Require Export Proofs.Information.GaussianMoments Proofs.Classes.Eluder.

Lemma probability_imply {Omega} (Pr : law Omega) (A B : Omega -> Prop) p q :
  probability_at_least Pr A p -> q <= p -> (forall w, A w -> B w) -> probability_at_least Pr B q.
Proof.
  intros (f & F & large & below) Hq H; exists f; repeat split; [easy | lra | apply below|].
  intros; now apply H, below.
Qed.

Lemma below_size x : Rabs x <= (1 + x ^ 2) / 2.
Proof. pose proof (pow2_ge_0 (x - 1)); pose proof (pow2_ge_0 (x + 1)); apply Rabs_le; lra. Qed.

(* |ξ| ≤ (1 + ξ²)/2, and E ξ² = 1. *)
Lemma gaussian_size {Omega} (Pr : law Omega) (xi : Omega -> R) :
  are_standard_gaussians Pr 1 (fun w _ => xi w) -> mean_is Pr (fun w => (1 + xi w ^ 2) / 2) 1.
Proof.
  intros H; assert (E : forall x, exp (0 + ln ((1 + x ^ 2) / 2)) = (1 + x ^ 2) / 2)
    by (intros; rewrite Rplus_0_l, exp_ln; nra).
  eapply mean_is_ext; [apply (H (fun _ x => ln ((1 + x ^ 2) / 2))) | intros; apply E].
  - intros _ x; apply (ex_derive_continuous (fun x => ln ((1 + x ^ 2) / 2))); auto_derive; nra.
  - eapply integral_ext; [apply (gaussian_moments 1 Rlt_0_1 (1 / 2) 0 (1 / 2) 1 (fun _ => 0) O);
    lia | | lra].
    intros x; cbn [sum]; rewrite E; field.
Qed.

(* Each logit has a slope of 1 at most. *)
Definition has_mild_losses (r : R -> nat -> R) :=
  forall a b x, exists s, is_derive (fun theta => r theta a - r theta b) x s /\ Rabs s <= 1.

Lemma loss_slope r data x : has_mild_losses r ->
  exists s, is_derive (summed_loss r data) x s /\ Rabs s <= INR (length data).
Proof.
  intros mild; induction data as [|[[a b] won] data (s & before & small)].
  { exists 0; split; [apply (is_derive_const 0) | rewrite Rabs_R0; simpl; lra]. }
  destruct (mild a b x) as (k & inner & Hk); set (z := r x a - r x b);
    pose proof (sigmoid_range z) as range.
  exists (s + k * (sigmoid z - if won then 1 else 0)); split.
  - apply (is_derive_plus (summed_loss r data)
    (fun theta => surprise (r theta a - r theta b) won)); [easy|].
    apply (is_derive_comp (fun z => surprise z won) (fun theta => r theta a - r theta b));
      [fold z | easy].
    clearbody z; pose proof (exp_pos (- z)); unfold surprise, sigmoid in *.
    destruct won; auto_derive; try (repeat split; lra); field; lra.
  - cbn [length]; rewrite S_INR, Rabs_le_between in *; destruct won; split; nra.
Qed.

Lemma printed_drift r batch earlier weight x :
  has_mild_losses r -> batch <> [] -> 0 <= weight <= 1 ->
  Rabs (Derive (fun theta =>
    summed_loss r batch theta / INR (length batch) + weight * summed_loss r earlier theta) x)
  <= INR (length earlier) + 1.
Proof.
  intros mild some light; assert (1 <= INR (length batch))
    by (apply INR_ge_1; destruct batch; [easy | simpl; lia]).
  destruct (loss_slope r batch x mild) as (s & Ds & Hs),
    (loss_slope r earlier x mild) as (t & Dt & Ht).
  rewrite (is_derive_unique _ _ (s / INR (length batch) + weight * t)).
  - rewrite Rabs_le_between in *; enough (-1 <= s / INR (length batch) <= 1) by (split; nra).
    split; [apply -> Rle_div_r | apply Rle_div_l]; lra.
  - apply (is_derive_plus (fun theta => summed_loss r batch theta / INR (length batch)));
      [|now apply is_derive_scal].
    now apply (is_derive_scal_l (summed_loss r batch) x s (/ INR (length batch))).
Qed.

Lemma particles_inside {Omega} (Pr : law Omega) r N T eta theta :
  is_algorithm_1 Pr r N T eta theta -> forall w t i, -1 <= theta w t i <= 1.
Proof.
  intros ([inside _] & batch & earlier & weight & xi & _ & steps) w [|t] i; [easy|].
  rewrite (proj2 (proj2 (steps w t))); unfold printed_step; cbv zeta.
  match goal with |- context [project ?x] => pose proof (project_cases x); lra end.
Qed.

Lemma starts_in_box {Omega} (Pr : law Omega) r N T eta theta low size :
  is_algorithm_1 Pr r N T eta theta -> 0 <= size -> (forall i, -1 <= low i <= 1 - size) ->
  probability_at_least Pr (fun w => forall i, (i < N)%nat -> low i <= theta w O i
    <= low i + size) ((size / 2) ^ N).
Proof. intros H; apply H. Qed.

(* Each comparison's loss has a slope of 1 at most, so the printed drift is at most T + 1. *)
Lemma algorithm_is_a_run {Omega} (Pr : law Omega) r N T eta theta : has_mild_losses r ->
  is_algorithm_1 Pr r N T (fun _ => eta) theta -> is_langevin_run Pr eta 1 (INR T + 1) theta.
Proof.
  intros mild algorithm; pose proof (particles_inside _ _ _ _ _ _ algorithm) as inside.
  destruct algorithm as (_ & batch & earlier & weight & xi & noise & step).
  exists (fun w t i => Derive (fun x => summed_loss r (batch w t) x / INR (length (batch w t))
    + weight t * summed_loss r (earlier w t) x) (theta w t i)),
    xi, (fun w t i => (1 + xi w t i ^ 2) / 2).
  intros t i; destruct (gaussian_size _ _ (noise t i)) as [F ->]; split; [easy|]; split; [lra|].
  intros w; destruct (step w t) as (some & [few%le_INR light] & E).
  split; [easy|]; repeat split.
  - eapply Rle_trans; [now apply printed_drift | lra].
  - apply below_size.
  - now rewrite E, Rmult_1_r.
Qed.

Lemma two_arms_are_mild : has_mild_losses two_arms.
Proof.
  intros a b x; unfold two_arms; destruct (a =? 0), (b =? 0);
    [exists 0 | exists 1 | exists (-1) | exists 0];
    (split; [auto_derive; [easy | lra] | apply Rabs_le; lra]).
Qed.

Definition is_blind (r : R -> nat -> R) := forall x a b, r x a - r x b = r 0 a - r 0 b.

Lemma shifted_is_blind : is_blind shifted_arms.
Proof. intros x a b; unfold shifted_arms; ring. Qed.

Lemma bowl_is_blind : is_blind bowl_arms.
Proof. intros x a b; unfold bowl_arms, shifted_arms; ring. Qed.

Lemma blind_is_mild r : is_blind r -> has_mild_losses r.
Proof.
  intros H a b x; exists 0; split; [|rewrite Rabs_R0; lra].
  apply (is_derive_ext (fun _ => r 0 a - r 0 b)); [easy | apply (is_derive_const (r 0 a - r 0 b))].
Qed.

Lemma blind_loss r data x : is_blind r -> summed_loss r data x = summed_loss r data 0.
Proof. intros H; unfold summed_loss; induction data as [|[[a b] won]]; simpl; [|rewrite IHdata, H];
  easy. Qed.

Lemma quadratic_integral a b c : is_RInt (fun x => a + b * x + c * x ^ 2) (-1) 1
  (2 * a + 2 * c / 3).
Proof.
  set (F x := a * x + b * x ^ 2 / 2 + c * x ^ 3 / 3).
  replace (2 * a + 2 * c / 3) with (F 1 - F (-1)) by (unfold F; field).
  apply (is_RInt_derive F); intros x _; [unfold F; auto_derive; [easy | field]|].
  apply (ex_derive_continuous (fun x => a + b * x + c * x ^ 2)); now auto_derive.
Qed.

(* Where comparisons say nothing of θ, the ideal posterior stays at the prior. *)
Lemma ideal_stays_at_prior r data arm a b c : is_blind r ->
  (forall x, r x arm = a + b * x + c * x ^ 2) ->
  ideal_prediction r data arm = a + c / 3.
Proof.
  intros blind E; unfold ideal_prediction; set (k := exp (- summed_loss r data 0)).
  assert (0 < k) by apply exp_pos.
  rewrite (RInt_ext _ (fun x => k * a + k * b * x + k * c * x ^ 2)),
    (is_RInt_unique _ _ _ _ (quadratic_integral _ _ _)).
  - rewrite (RInt_ext _ (fun x => k + 0 * x + 0 * x ^ 2)),
    (is_RInt_unique _ _ _ _ (quadratic_integral _ _ _));
      [field; lra|]; intros x _; rewrite blind_loss by easy; fold k; simpl; ring.
  - intros x _; rewrite blind_loss, E by easy; fold k; simpl; ring.
Qed.

(* These rewards are in the paper's setting, with an eluder dimension of 1. *)
Lemma shifted_meets_assumptions : meets_assumptions (scalar_class 2 shifted_arms) /\
  forall epsilon, eluder_at_most (scalar_class 2 shifted_arms) epsilon 1.
Proof.
  split; [apply (scalar_meets_assumptions _ _ (1 / 4)) | intros; apply scalar_eluder_one];
    intros; unfold shifted_arms; [destruct (a =? 0); lra | | f_equal; ring].
  unfold Rabs; repeat destruct Rcase_abs; lra.
Qed.

Lemma bowl_meets_assumptions : meets_assumptions (scalar_class 2 bowl_arms).
Proof.
  apply (scalar_meets_assumptions _ _ (1 / 2)); intros; unfold bowl_arms, shifted_arms;
    [destruct (a =? 0); nra | unfold Rabs; repeat destruct Rcase_abs; nra].
Qed.

Lemma flat_meets_assumptions : meets_assumptions (scalar_class 2 flat_arms).
Proof.
  apply (scalar_meets_assumptions _ _ (1 / 2)); intros; unfold flat_arms, two_arms;
    pose proof (project_cases (2 * x)); [|pose proof (project_cases (2 * y))]; destruct (a =? 0);
    unfold Rabs; repeat destruct Rcase_abs; lra.
Qed.

(* Particles that agree have no variance, so no κ lifts their index. *)
Lemma index_of_equals N r x a v : (2 <= N)%nat -> (forall i, (i < N)%nat -> r (x i) a = v) ->
  prediction N r x a = v /\ spread N r x a = 0.
Proof.
  intros HN%(le_INR 2) same; simpl in HN.
  assert (E : prediction N r x a = v)
    by (unfold prediction, centre; rewrite (sum_ext _ _ _ same), sum_constant; field; lra).
  split; [easy|]; unfold spread; rewrite E, (sum_ext _ _ (fun _ => 0)), sum_constant; [lra|].
  intros; rewrite same by easy; ring.
Qed.

(* After one comparison, the ideal prediction has moved by 1/32 or more towards the winner. *)
Lemma ideal_moves won : 1 / 32 <= (if won :
  bool then 1 else -1) * (ideal_prediction two_arms [(0, 1, won)%nat] 0 - 1 / 2).
Proof.
  set (sign := if won then 1 else -1); assert (signs : sign = 1 \/ sign = -1)
    by (destruct won; auto).
  set (p x := 1 / 2 + sign * (sigmoid x - 1 / 2)).
  assert (range : forall x, 0 < p x < 1)
    by (intros x; pose proof (sigmoid_range x); unfold p; destruct signs as [-> | ->]; lra).
  assert (E : forall x, exp (- summed_loss two_arms [(0, 1, won)%nat] x) = p x).
  { intros x; rewrite <- (exp_ln (p x)) by apply range; f_equal; unfold summed_loss, surprise,
    two_arms, p, sign; simpl.
    replace (1 / 2 + x / 2 - _) with x by lra; rewrite Rplus_0_l, Ropp_involutive; destruct won;
      f_equal; lra. }
  assert (smooth : forall a b, ex_RInt (fun x => (a + b * x) * p x) (-1) 1).
  { intros; apply (ex_RInt_continuous (V := R_CompleteNormedModule)); intros x _.
    apply (ex_derive_continuous (fun x => (a + b * x) * p x)); unfold p, sigmoid; auto_derive.
    pose proof (exp_pos (- x)); lra. }
  destruct (smooth 1 0) as [Z HZ], (smooth 0 (1 / 2)) as [m Hm].
  assert (Z <= 2 * 1 + 2 * 0 / 3).
  { apply (is_RInt_le _ _ (-1) 1 _ _ ltac:(lra) HZ (quadratic_integral 1 0 0)); intros x _;
    specialize (range x); lra. }
  assert (2 * (1 / 4) + 2 * 0 / 3 <= Z).
  { apply (is_RInt_le _ _ (-1) 1 _ _ ltac:(lra) (quadratic_integral (1 / 4) 0 0) HZ); intros x Hx.
    pose proof link_ends; pose proof (link_secant (-1) x); pose proof (link_secant x 1);
      pose proof sigmoid_at_zero.
    pose proof (link_secant x 0); pose proof (link_secant 0 x).
    unfold p; destruct signs as [-> | ->], (Rle_dec x 0); lra. }
  assert (2 * 0 + 2 * (98 / 1000) / 3 <= sign * m).
  { apply (is_RInt_le _ _ (-1) 1 _ _ ltac:(lra) (quadratic_integral 0 (sign / 4) (98 / 1000))
    (is_RInt_scal _ _ _ sign _ Hm)).
    intros x Hx; pose proof sigmoid_at_zero; unfold scal; simpl; unfold mult, p; simpl.
    destruct (Rle_dec x 0); [pose proof (link_secant x 0 ltac:(lra) ltac:(lra) ltac:(lra))
      | pose proof (link_secant 0 x ltac:(lra) ltac:(lra) ltac:(lra))];
        destruct signs as [-> | ->]; nra. }
  unfold ideal_prediction.
  rewrite (is_RInt_unique (fun theta => exp _) _ _ Z), (is_RInt_unique _ _ _ (1 / 2 * Z + m)).
  - replace (sign * _) with (sign * m / Z) by (field; lra); apply -> Rle_div_r; lra.
  - eapply is_RInt_ext; [|apply (is_RInt_plus _ _ _ _ _ _ (is_RInt_scal _ _ _ (1 / 2) _ HZ) Hm)].
    intros x _; rewrite E; unfold plus, scal, two_arms; simpl; unfold mult; simpl; lra.
  - eapply is_RInt_ext; [|apply HZ]; intros x _; rewrite E; simpl; lra.
Qed.

(* With the same start and noise, a particle is within 2η of where the other outcome puts it. *)
Lemma outcome_barely_matters eta x xi : 0 <= eta ->
  printed_step two_arms [(0, 1, true)%nat] [] 0 eta x xi
  - printed_step two_arms [(0, 1, false)%nat] [] 0 eta x xi <= 2 * eta.
Proof.
  intros Heta; eapply Rle_trans; [apply Rle_abs | apply project_contracts].
  pose proof (fun y => printed_drift two_arms [(0, 1, y)%nat] [] 0 x two_arms_are_mild
    ltac:(easy) ltac:(lra)) as drift.
  pose proof (drift true) as won; pose proof (drift false) as lost; clear drift.
  apply Rabs_le_between in won, lost; change (INR (length [])) with 0 in *.
  apply Rabs_le; split; nra.
Qed.
