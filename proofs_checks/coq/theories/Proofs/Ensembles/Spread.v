(* What holds of the particles of ole-proved on every run.

   noise_within       the noise has a small mean, and a spread between two limits
   settled            the drifted particles are near each other, and near the likeliest logit
   particles_settle   that is so after every round
   index_between      so the index is a confidence bound *)
From OLE Require Export Definitions.Ole Proofs.Ensembles.Drift Proofs.Analysis.Distances.
From OLE Require Export Proofs.Bandits.Expectation.

Definition noise_scale (n : nat) := sqrt (8 / INR n).
Definition observed (a : nat) (h : history) := INR (wins a h) / INR (pulls a h).

Definition noise_within (N : nat) (bias low high : R) (xi : nat -> R) :=
  Rabs (centre N xi) <= bias /\ low <= scatter N xi /\ distance N xi 0 <= high.

Lemma noise_scale_squared n : (1 <= n)%nat -> 0 < noise_scale n /\ noise_scale n ^ 2 * INR n = 8.
Proof.
  intros H%INR_ge_1; assert (0 < 8 / INR n) by (apply Rdiv_lt_0_compat; lra); unfold noise_scale.
  split; [now apply sqrt_lt_R0 | rewrite pow2_sqrt by lra; field; lra].
Qed.

Lemma wins_le a h : 0 <= INR (wins a h) <= INR (pulls a h).
Proof.
  split; [apply pos_INR | apply le_INR].
  induction h as [|[b []] h]; simpl; try destruct (b =? a); simpl; lia.
Qed.

(* A Langevin step is the drift, and then noise. *)
Lemma step_is_drift h a x xi : (1 <= pulls a h)%nat ->
  langevin_step h a x xi = drift (observed a h) x + noise_scale (pulls a h) * xi.
Proof.
  intros H; unfold langevin_step, drift, noise_scale, loss_gradient, observed.
  rewrite Nat.max_r by easy; apply INR_ge_1 in H; cbv zeta.
  f_equal; [|f_equal]; f_equal; field; lra.
Qed.

(* Once the noise is small, one round changes little. *)
Lemma late_round a round h : let next := round :: h in let s := noise_scale (pulls a next) in
  (1 <= pulls a next)%nat -> s < 4 / 10 -> (1 <= pulls a h)%nat /\
  noise_scale (pulls a h) <= 101 / 100 * s /\ Rabs (observed a h - observed a next) <= s / 20.
Proof.
  intros next s [Hs E]%noise_scale_squared small; fold s in Hs, E.
  pose proof (pos_INR (pulls a next)); assert (many : 50 < INR (pulls a next)) by
    (assert (s ^ 2 < 16 / 100) by nra; nra).
  assert (50 < pulls a next)%nat as many' by (apply INR_lt; simpl (INR 50); lra).
  assert (pulls a next = pulls a h /\ wins a next = wins a h \/ pulls a next = S (pulls a h) /\
    (wins a next = wins a h \/ wins a next = S (wins a h))) as cases
    by (destruct round as [b []]; simpl; destruct (b =? a); simpl; lia).
  assert (1 <= pulls a h)%nat as played by lia; split; [easy|]; unfold observed.
  destruct cases as [[same ->] | [more won]].
  { rewrite <- same, Rminus_diag_eq, Rabs_R0 by easy; fold s; lra. }
  destruct (noise_scale_squared _ played) as [Hs0 E0]; rewrite more in E, many', many |- *.
  assert (50 <= INR (pulls a h)) by (replace 50 with (INR 50) by (simpl; lra); apply le_INR; lia).
  pose proof (wins_le a h); rewrite S_INR in *; set (n := INR (pulls a h)) in *; clearbody s; split.
  - assert (noise_scale (pulls a h) ^ 2 <= 102 / 100 * s ^ 2); [|nra].
    apply Rmult_le_reg_r with n; nra.
  - apply Rle_trans with (1 / (n + 1)); [|apply Rle_div_l; nra].
    set (q := INR (wins a h) / n).
    assert (0 <= q <= 1) by (split; [apply Rdiv_le_0_compat | apply Rle_div_l]; lra).
    replace (q - _) with ((q + INR (wins a h) - INR (wins a next)) / (n + 1))
      by (unfold q; field; lra).
    rewrite Rabs_div, (Rabs_pos_eq (n + 1)) by lra.
    apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat; lra|].
    apply Rabs_le_between; destruct won as [-> | ->]; rewrite ?S_INR; lra.
Qed.

Section Arm.
Variables (N : nat) (bias low high : R).
Hypotheses (HN : (2 <= N)%nat) (Hhigh : 1 <= high).

Let some : 0 < INR N.
Proof. apply lt_0_INR; lia. Qed.

Definition settled (s q : R) (y : nat -> R) :=
  (exists c, distance N y c <= 28 / 100 * high * s) /\
  distance N y (likeliest q) <= 4 / 10 * high * s.

Lemma settled_early s q x : 4 / 10 <= s -> settled s q (fun i => drift q (x i)).
Proof.
  intros Hs; split; [exists (project (4 * q - 2))|]; apply (distance_within some); intros i.
  - pose proof (drift_is_narrow q (x i)); nra.
  - generalize (drift_is_narrow q (x i)) (drift_is_narrow q (likeliest q)).
    rewrite drift_fixes, !Rabs_le_between; nra.
Qed.

Lemma settled_late s0 q0 y xi s q : settled s0 q0 y -> distance N xi 0 <= high ->
  0 <= s0 <= 101 / 100 * s -> Rabs (q0 - q) <= s / 20 ->
  settled s q (fun i => drift q (y i + s0 * xi i)).
Proof.
  intros [[c together] near] noise Hs moved%likeliest_moves.
  assert (contracts : forall c, distance N (fun i => drift q (y i + s0 * xi i)) (drift q c)
    <= 214 / 1000 * distance N y c + 214 / 1000 * s0 * distance N xi 0).
  { intros d; apply (distance_triangle some); try lra; intros i.
    eapply Rle_trans; [apply drift_contracts|]; clear - Hs; split_Rabs; nra. }
  assert (s0 * distance N xi 0 <= s0 * high /\ s0 * high <= 101 / 100 * s * high /\ s <= s * high)
    by (clear - Hs noise Hhigh; repeat split; nra).
  split; [exists (drift q c); specialize (contracts c); lra|].
  specialize (contracts (likeliest q)); rewrite drift_fixes in contracts.
  pose proof (distance_shift some y (likeliest q0) (likeliest q)); lra.
Qed.

Variables (start : ensemble) (noise : history -> ensemble) (T a : nat).
Hypothesis tame : forall h, (1 <= length h <= T)%nat -> noise_within N bias low high (noise h a).

(* After every round the drifted particles are near each other, and the likeliest logit. *)
Lemma particles_settle h : (length h <= T)%nat -> (1 <= pulls a h)%nat ->
  let s := noise_scale (pulls a h) in
  exists y, particles start noise h a = (fun i => y i + s * noise h a i) /\
    settled s (observed a h) y.
Proof.
  induction h as [|round h IH]; intros HT played s; [simpl in played; lia|].
  exists (fun i => drift (observed a (round :: h)) (particles start noise h a i)); split.
  { apply functional_extensionality; intros i; now apply step_is_drift. }
  destruct (Rle_lt_dec (4 / 10) s) as [|small]; [now apply settled_early|].
  destruct (late_round a round h played small) as (before & shrunk & moved); simpl in HT.
  destruct (IH ltac:(lia) before) as (y & -> & H); pose proof (pulls_le a h).
  apply (settled_late _ _ _ _ _ _ H); [apply tame; lia | | easy].
  split; [apply sqrt_pos | easy].
Qed.

(* So the index is a confidence bound, on every run. *)
Lemma index_between kappa h : 0 <= kappa -> (length h <= T)%nat -> (1 <= pulls a h)%nat ->
  let s := noise_scale (pulls a h) in let theta := particles start noise h a in
  let tracking := 4 / 10 * high + bias in
  ((low - 28 / 100 * high) * kappa - tracking) * s
    <= centre N theta + kappa * deviation N theta - likeliest (observed a h)
    <= (tracking + 128 / 100 * high * kappa * sqrt (INR N / (INR N - 1))) * s.
Proof.
  intros Hk HT played s theta tracking; pose proof (pulls_le a h).
  destruct (particles_settle h HT played) as (y & E & [c together] & near).
  destruct (tame h ltac:(lia)) as (centred & floor & cap); fold s theta in E, together, near.
  destruct (noise_scale_squared _ played) as [Hs _]; fold s in Hs; set (xi := noise h a) in *.
  assert (mean : - (tracking * s) <= centre N theta - likeliest (observed a h) <= tracking * s).
  { rewrite E, (centre_linear some); unfold tracking.
    generalize (centre_near some y (likeliest (observed a h))) centred; rewrite !Rabs_le_between.
    clear - near Hs; nra. }
  assert (spread : (low - 28 / 100 * high) * s <= scatter N theta <= 128 / 100 * high * s).
  { generalize (scatter_of_sum some y s xi Hs) (scatter_least some y c) (scatter_least some xi 0).
    rewrite <- E, Rabs_le_between; clear - together floor cap Hs; nra. }
  pose proof (le_INR 2 N HN) as two; simpl in two; set (bessel := sqrt (INR N / (INR N - 1))).
  assert (Hb : 1 <= bessel) by (rewrite <- sqrt_1 at 1; apply sqrt_le_1_alt, Rle_div_r; lra).
  assert (Hd : 0 <= scatter N theta) by apply sqrt_pos.
  replace (deviation N theta) with (bessel * scatter N theta).
  - assert ((low - 28 / 100 * high) * s <= bessel * scatter N theta
      <= bessel * (128 / 100 * high * s)) as B by (clear - spread Hb Hd; nra).
    clear - B mean Hk; nra.
  - unfold bessel, deviation, scatter, distance; rewrite <- sqrt_mult_alt.
    + f_equal; unfold centre at 1; field; lra.
    + apply Rdiv_le_0_compat; lra.
Qed.
End Arm.

Lemma signs_squared N xi : are_balanced_signs N xi -> sum N (fun i => xi i ^ 2) = INR N.
Proof.
  intros [signs _]; rewrite (sum_ext _ _ (fun _ => 1)), sum_constant; [ring|].
  intros i Hi; destruct (signs i Hi) as [-> | ->]; ring.
Qed.

Lemma signs_within N xi : 0 < INR N -> are_balanced_signs N xi -> noise_within N 0 1 1 xi.
Proof.
  intros HN H; assert (E : centre N xi = 0) by (unfold centre; rewrite (proj2 H); lra).
  unfold noise_within, scatter; rewrite E, Rabs_R0; replace (distance N xi 0) with 1; [lra|].
  rewrite <- sqrt_1; unfold distance, centre; f_equal.
  rewrite (sum_ext _ _ (fun i => xi i ^ 2)), signs_squared by (easy || intros; ring); field; lra.
Qed.
