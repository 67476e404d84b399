(* What holds of the linear particles on every run.

   descent_contracts     a gradient step brings any two points together
   drifted_stay_close    so the particles differ by little but their latest noise
   centre_tracks_truth   and follow the truth while the outcomes are calm
   linear_index_between  so the index is a confidence bound *)
From OLE Require Export Proofs.Linear.Noise.

Lemma slope_at_one : 1965 / 10000 <= slope 1 <= 1 / 4.
Proof.
  split; [|apply slope_at_most]; pose proof e_between; unfold slope; rewrite exp_Ropp.
  pose proof (Rinv_r (exp 1) ltac:(lra)); assert (0 < / exp 1 <= 368 / 1000) by nra.
  apply -> Rle_div_r; lra.
Qed.

Definition residual (z : R) := z - 4 * link z.

Lemma residual_contracts x y : (residual x - residual y) ^ 2 <= (214 / 1000) ^ 2 * (x - y) ^ 2.
Proof.
  assert (ordered : forall x y, x <= y -> 0 <= residual y - residual x <= 214 / 1000 * (y - x)).
  { clear; intros x y H; pose proof slope_at_one; pose proof (project_range x);
    pose proof (project_range y).
    assert (0 <= project y - project x <= y - x)
      by (pose proof (project_cases x); pose proof (project_cases y); lra).
    pose proof (link_secant (project x) (project y) ltac:(lra) ltac:(lra) ltac:(lra)).
    unfold residual, link; nra. }
  destruct (Rle_dec x y) as [H|H]; [apply ordered in H | apply Rnot_le_lt, Rlt_le, ordered in H];
    nra.
Qed.

Lemma iterate_once {X} k (f : X -> X) x : Nat.iter (S k) f x = f (Nat.iter k f x).
Proof. easy. Qed.

Definition apart (u v : point) : point := fun i => u i - v i.

Lemma axis_noise_is_balanced d : is_balanced_noise d (d * 2) (axis_noise d).
Proof.
  pose proof (sqrt_sqrt _ (pos_INR d)).
  assert (single : forall v j c, (j < d)%nat -> dot d v (set_arm (fun _ => 0) j c) = v j * c).
  { intros v j c Hj; rewrite <- (sum_single d j (fun i => v i * c) Hj); apply sum_ext; intros.
    unfold set_arm; destruct (_ =? _); ring. }
  split.
  - intros n; unfold axis_noise; destruct (lt_dec (n / 2) d).
    + rewrite single, set_arm_here by easy; destruct (_ =? _); lra.
    + rewrite (dot_ext d _ _ (fun _ => 0)), dot_zero by (intros; apply set_arm_below; lia);
      apply pos_INR.
  - intros v; unfold axis_noise.
    set (f j s := dot d v (set_arm (fun _ => 0) j
      (if s =? 0 then sqrt (INR d) else - sqrt (INR d)))).
    rewrite (sum_pairs d 2 f : sum _ (fun n => dot _ _ _) = _),
      (sum_pairs d 2 (fun j s => f j s ^ 2) : sum _ (fun n => dot _ _ _ ^ 2) = _); split.
    + rewrite <- (dot_zero d v); apply sum_ext; intros; unfold f; cbn [sum Nat.eqb];
      rewrite !single by easy; ring.
    + unfold dot; rewrite <- sum_scale; apply sum_ext; intros; unfold f; cbn [sum Nat.eqb].
      rewrite !single, mult_INR by easy; simpl; nra.
Qed.

Section Tracking.
Variables (P : linear_problem) (A : linear_agent) (theta : point) (pull : R).
Hypothesis (HA : is_proved_agent P A) (instance : is_linear_instance P A theta pull).
Notation d := (dim P).
Notation inner h := (form d (design P (ridge A) h)).
Notation norm := (size P A).
Notation logits := (true_logits P).

Lemma descend_form h u v : inner h (descend P A h u) v
  = along P (fun _ c a => (residual (logits u c a) - residual (logits theta c a)) * logits v c a) h
    + along P (fun _ c a => logits theta c a * logits v c a) h + 4 * dot d (noise_sum P theta h) v.
Proof.
  rewrite (form_linear _ u (inverse_of P A h (linear_gradient P (ridge A) h u)) (-4))
    by (intros; unfold descend, inverse_of; ring).
  rewrite (form_inverse HA), design_form; induction h as [|[q won] h IH]; cbn [along].
  - rewrite (dot_linear d (linear_gradient _ _ _ _) (fun _ => 0) u (ridge A / 4))
    by (intros; simpl; ring).
    rewrite (dot_sym d (fun _ => 0)), (dot_sym d (noise_sum _ _ _)), !dot_zero; lra.
  - set (x := asked P (features P) q).
    rewrite (dot_linear d (linear_gradient _ _ _ _) (linear_gradient P (ridge A) h u) x
      (link (dot d x u) - if won then 1 else 0)) by easy.
    rewrite (dot_linear d (noise_sum _ _ _) (noise_sum P theta h) x (luck P theta q won)) by easy.
    assert (E : forall c a, link (logits theta c a) = sigmoid (logits theta c a)).
    { intros c a; pose proof (proj1 (proj2 (proj2 instance)) c a); unfold link.
      replace (project _) with (logits theta c a)
        by (pose proof (project_cases (logits theta c a)); lra); ring. }
    unfold luck, x, asked; unfold residual at 3 4; rewrite E; unfold true_logits in *; lra.
Qed.

Lemma residuals_are_small h u u' v :
  along P (fun _ c a => (residual (logits u c a) - residual (logits u' c a)) * logits v c a) h
  <= 214 / 1000 * norm h (apart u u') * norm h v.
Proof.
  assert (data : forall w, along P (fun _ c a => logits w c a ^ 2) h <= norm h w ^ 2).
  { intros w; rewrite (proj2 (size_squared HA h w)), design_form; pose proof (dot_nonneg d w);
    pose proof (proj1 HA).
    pose proof (along_le P (fun _ c a => logits w c a ^ 2)
      (fun _ c a => logits w c a * logits w c a) h
      ltac:(intros; lra)); nra. }
  apply root_of_square; [repeat apply Rmult_le_pos; try apply sqrt_pos; lra|].
  eapply Rle_trans; [apply along_cauchy|]; rewrite 2 Rpow_mult_distr.
  apply Rmult_le_compat; try (apply along_nonneg; intros; apply pow2_ge_0); [|easy].
  eapply Rle_trans; [|apply Rmult_le_compat_l; [lra | apply data]].
  rewrite <- along_scale; apply along_le; intros _ c a.
  unfold true_logits at 3; rewrite (dot_linear_right d _ u u' (-1)) by (intros; unfold apart; ring).
  eapply Rle_trans; [apply residual_contracts | unfold true_logits; lra].
Qed.

(* In the norm of V, a gradient step shrinks distances by the factor 0.214. *)
Lemma descent_contracts h u u' : norm h (apart (descend P A h u) (descend P A h u'))
  <= 214 / 1000 * norm h (apart u u').
Proof.
  apply (size_le HA); [pose proof (size_squared HA h (apart u u')); lra|].
  set (v := apart (descend _ _ _ _) _); eapply Rle_trans; [right | apply residuals_are_small].
  rewrite (form_linear v (descend P A h u) (descend P A h u') (-1)), !descend_form
    by (intros; unfold v, apart; ring).
  clearbody v; ring_simplify; clear; induction h as [|[]]; cbn [along]; unfold asked; lra.
Qed.

(* The truth itself is moved only by the outcomes' noise, and by the ridge. *)
Lemma descent_nears_truth h u : norm h (apart (descend P A h u) theta)
  <= 214 / 1000 * norm h (apart u theta) + 4 * sqrt (width2 P A h (noise_sum P theta h)) + pull.
Proof.
  destruct instance as (_ & _ & _ & Hpull & short); pose proof (proj1 HA) as ridge_positive.
  pose proof (sqrt_pos (width2 P A h (noise_sum P theta h))).
  apply (size_le HA); [pose proof (size_squared HA h (apart u theta)); lra|].
  set (v := apart (descend _ _ _ _) _).
  rewrite (form_linear v (descend P A h u) theta (-1)), descend_form, design_form
    by (intros; unfold v, apart; ring).
  pose proof (residuals_are_small h u theta v);
    pose proof (dot_le_width HA h (noise_sum P theta h) v).
  enough (- (pull * norm h v) <= ridge A * dot d theta v) by lra.
  destruct (size_squared HA h v) as [? E]; refine (proj1 (root_of_square _ _ _ _)); [nra|].
  rewrite !Rpow_mult_distr, E.
  apply Rle_trans with (ridge A * dot d theta theta * (ridge A * dot d v v));
    [pose proof (dot_cauchy d theta v); pose proof (pow2_ge_0 (ridge A)); nra|].
  apply Rmult_le_compat; try (apply Rmult_le_pos; [lra | apply dot_nonneg]); [easy|].
  now apply design_definite.
Qed.

Notation settle h := (Nat.iter (drift_steps A) (descend P A h)).

(* A particle that gets no noise. *)
Fixpoint noiseless (h : history) : point :=
  settle h (match h with [] => fun _ => 0 | _ :: earlier => noiseless earlier end).

Definition drifted (h : history) (n : nat) :=
  settle h (match h with [] => fun _ => 0 | _ :: earlier => linear_particles P A earlier n end).

Lemma particle_is h n i :
  linear_particles P A h n i = drifted h n i + sqrt 8 * combine_columns d (root A h) (kick A h n) i.
Proof. now destruct h. Qed.

Lemma root_eight : 2828 / 1000 <= sqrt 8 <= 2829 / 1000.
Proof. pose proof (sqrt_sqrt 8); pose proof (sqrt_pos 8); nra. Qed.

(* Before its noise, each particle is within ¼ of the one that never gets any. *)
Lemma drifted_stay_close h n : norm h (apart (drifted h n) (noiseless h)) <= 1 / 4.
Proof.
  pose proof HA as (_ & _ & enough & _ & noise).
  assert (steps : forall h u v k, norm h
    (apart (Nat.iter k (descend P A h) u) (Nat.iter k (descend P A h) v))
    <= (214 / 1000) ^ k * norm h (apart u v)).
  { induction k; [simpl; lra|]; rewrite !iterate_once; cbn [pow].
    eapply Rle_trans; [apply descent_contracts | lra]. }
  pose proof (pow_le (214 / 1000) (drift_steps A) ltac:(lra)); pose proof (sqrt_pos (INR d)).
  induction h as [|round h IH]; (eapply Rle_trans; [apply steps|]).
  - unfold size, form, apart; rewrite dot_sym, Rminus_0_r, dot_zero, sqrt_0; lra.
  - fold noiseless; enough (norm (round :: h) (apart (linear_particles P A h n) (noiseless h))
      <= (2 + 13 * sqrt (INR d)) / 4) by nra.
    eapply Rle_trans; [apply (size_grows HA)|]; pose proof root_eight.
    pose proof (size_triangle HA h (apart (linear_particles P A h n) (noiseless h))
      (apart (drifted h n) (noiseless h)) (combine_columns d (root A h) (kick A h n)) (sqrt 8)
        ltac:(lra)
      ltac:(intros; unfold apart; rewrite particle_is; ring)).
    pose proof (Rle_trans _ _ _ (size_of_noise HA h (kick A h n))
      (sqrt_le_1_alt _ _ (proj1 (proj2 (noise h)) n))); nra.
Qed.

Variables (T : nat) (delta : R).
Notation E := (linear_radius d T delta pull).

(* On a calm history, the noiseless particle is within E − ¼ of the truth. *)
Lemma centre_tracks_truth h : is_calm P A theta T delta h -> norm h (apart (noiseless h) theta)
  <= E - 1 / 4.
Proof.
  pose proof instance as (_ & Hd & _ & Hpull & short); unfold linear_radius.
  pose proof (sqrt_pos (potential d T / 4 + ln (/ delta) / 2)); set (beta := sqrt _) in *.
  assert (steps : forall h u, is_calm P A theta T delta h -> norm h (apart u theta)
    <= 3 / 2 * (4 * beta + pull) ->
    norm h (apart (settle h u) theta) <= 4 / 3 * (4 * beta + pull)).
  { intros h' u calm%(noise_is_small _ _ _ HA _ _ _ Hd) start; fold beta in calm.
    pose proof (proj1 (proj2 (proj2 HA))) as enough; pose proof (sqrt_pos (INR d)).
    destruct (drift_steps A) as [|k]; [simpl in enough; lra|]; clear enough.
    induction k; rewrite iterate_once; (eapply Rle_trans; [apply descent_nears_truth|]);
      [simpl Nat.iter|]; lra. }
  induction h as [|round h IH]; intros calm; (eapply Rle_trans; [apply steps; [easy|] | lra]).
  - enough (norm [] (apart (fun _ => 0) theta) <= pull) by lra; apply root_of_square; [easy|].
    rewrite (proj2 (size_squared HA _ _)), design_form; cbn [along].
    replace (dot d _ _) with (dot d theta theta) by (apply sum_ext; intros; unfold apart; ring);
      lra.
  - fold noiseless; specialize (IH (calm_before _ _ _ _ _ _ _ calm)).
    pose proof (size_grows HA h round (apart (noiseless h) theta)); lra.
Qed.

Lemma logits_apart h u v c a r : norm h (apart u v) <= r ->
  Rabs (logits u c a - logits v c a) <= r * sqrt (width2 P A h (features P c a)).
Proof.
  intros H; pose proof (dot_le_width HA h (features P c a) (apart u v)) as B.
  rewrite (dot_linear_right d _ u v (-1)) in B by (intros; unfold apart; ring).
  pose proof (sqrt_pos (width2 P A h (features P c a))); apply Rabs_le; unfold true_logits; nra.
Qed.

(* The noise sets the particles' spread: it is √8 times the width, give or take a quarter of it. *)
Lemma spread_is_width h c a :
  let w := sqrt (width2 P A h (features P c a)) in let y n :=
    logits (linear_particles P A h n) c a in
  Rabs (centre (swarm A) y - logits (noiseless h) c a) <= 1 / 4 * w /\
  Rabs (scatter (swarm A) y - sqrt 8 * w) <= 1 / 4 * w.
Proof.
  pose proof HA as (_ & _ & _ & HN%INR_ge_2 & noise); assert (positive : 0 < INR (swarm A)) by lra.
  intros w y; set (v j := dot d (root A h j) (features P c a)); set (xi n := dot d v (kick A h n)).
  destruct (proj2 (proj2 (noise h)) v) as [zero unit].
  assert (centred : centre (swarm A) xi = 0) by (unfold centre, xi; rewrite zero; lra).
  assert (scatter (swarm A) xi = w) as spread.
  { unfold scatter, distance; rewrite centred; unfold w; f_equal; unfold centre.
    rewrite (sum_ext _ _ (fun n => dot d v (kick A h n) ^ 2)), unit by (intros; unfold xi; ring).
    unfold width2, inverse_of, precondition; rewrite dot_columns; fold v; field; lra. }
  replace y with (fun n => logits (drifted h n) c a + sqrt 8 * xi n).
  2: { apply functional_extensionality; intros n; unfold y, true_logits.
       now rewrite (dot_linear_right d _ _ _ _ _ (fun i _ => particle_is h n i)), dot_columns,
         (dot_sym d (kick _ _ _)). }
  pose proof (distance_within positive (fun n => logits (drifted h n) c a) _ _
    (fun n => logits_apart h _ _ c a _ (drifted_stay_close h n))) as close; fold w in close; split.
  - rewrite centre_linear, centred, Rmult_0_r, Rplus_0_r by easy.
    eapply Rle_trans; [now apply centre_near | easy].
  - rewrite <- spread at 1; eapply Rle_trans; [apply scatter_of_sum; pose proof root_eight; lra|].
    eapply Rle_trans; [now apply scatter_least | apply close].
Qed.

Lemma radius_positive : 0 < E.
Proof.
  pose proof (sqrt_pos (potential d T / 4 + ln (/ delta) / 2)); unfold linear_radius.
  destruct instance as (_ & _ & _ & ? & _); lra.
Qed.

(* On a calm history the index is above the true logit, by at most 2.21·E times the width. *)
Lemma linear_index_between h c a : is_calm P A theta T delta h ->
  0 <= linear_index P A (linear_optimism (swarm A) E) h c a - logits theta c a
  <= 221 / 100 * E * sqrt (width2 P A h (features P c a)).
Proof.
  intros calm%centre_tracks_truth%(logits_apart _ _ _ c a); pose proof HA as (_ & _ & _ & HN & _).
  destruct (spread_is_width h c a) as [mean spread]; rewrite Rabs_le_between in *.
  unfold linear_index, ensemble_index, linear_optimism; rewrite deviation_is_scatter by easy.
  apply INR_ge_2 in HN; set (k := sqrt (INR _ / _)).
  assert (0 < k) by (apply sqrt_lt_R0, Rdiv_lt_0_compat; lra); set (s := scatter _ _) in *.
  replace (39 / 100 * E / k * (k * s)) with (39 / 100 * E * s) by (field; lra).
  pose proof root_eight; pose proof radius_positive;
    pose proof (sqrt_pos (width2 P A h (features P c a))).
  set (w := sqrt (width2 _ _ _ _)) in *.
  assert (2578 / 1000 * w <= s <= 3079 / 1000 * w) by nra; assert (0 <= E * w) by nra; nra.
Qed.
End Tracking.
