(* The index of eq. 4.1, for any particles.

   index_error       it errs by a multiple of the particles' root mean squared error
   index_covers      with N ≤ κ² + 1, it is above every particle *)
From OLE Require Export Proofs.Contexts.Rounds Proofs.Analysis.Distances Proofs.Ensembles.Drift.

Lemma INR_ge_2 N : (2 <= N)%nat -> 2 <= INR N.
Proof. apply (le_INR 2). Qed.

Lemma deviation_is_scatter N x : (2 <= N)%nat ->
  deviation N x = sqrt (INR N / (INR N - 1)) * scatter N x.
Proof.
  intros HN%INR_ge_2; unfold deviation, scatter, distance.
  rewrite <- sqrt_mult_alt by (apply Rdiv_le_0_compat; lra); f_equal; unfold centre at 2; field;
    lra.
Qed.

(* By Cauchy–Schwarz; the deviation divides by N − 1, which costs the factor 2. *)
Lemma index_error N kappa x z : (2 <= N)%nat ->
  (ensemble_index N kappa x - z) ^ 2 <= (1 + 2 * kappa ^ 2) * centre N (fun i => (x i - z) ^ 2).
Proof.
  intros HN; unfold ensemble_index; rewrite deviation_is_scatter by easy; apply INR_ge_2 in HN.
  unfold centre at 2; rewrite (distance_squared (N := N)) by lra.
  replace (INR N * distance N x z ^ 2 / INR N) with (distance N x z ^ 2) by (field; lra).
  rewrite pythagoras by lra; set (k := sqrt _); set (s := scatter N x); set (m := centre N x).
  assert (k ^ 2 <= 2).
  { unfold k; rewrite pow2_sqrt by (apply Rdiv_le_0_compat; lra); apply Rle_div_l; lra. }
  apply Rle_trans with ((1 + k ^ 2 * kappa ^ 2) * (s ^ 2 + (m - z) ^ 2)).
  - pose proof (pow2_ge_0 (kappa * k * (m - z) - s)); lra.
  - pose proof (pow2_ge_0 kappa); pose proof (pow2_ge_0 s); pose proof (pow2_ge_0 (m - z)).
    apply Rmult_le_compat_r; nra.
Qed.

(* One squared distance from the mean is at most the sum of all: a weak form of Samuelson's bound.
   *)
Lemma index_covers N kappa x i : (2 <= N)%nat -> 0 <= kappa -> INR N <= kappa ^ 2 + 1 ->
  (i < N)%nat -> x i <= ensemble_index N kappa x.
Proof.
  intros HN%INR_ge_2 Hk few Hi; unfold ensemble_index.
  pose proof (sum_term N (fun i => (x i - centre N x) ^ 2) i (fun _ _ => pow2_ge_0 _) Hi) as one.
  replace (sum N _) with ((INR N - 1) * deviation N x ^ 2) in one.
  - assert (0 <= deviation N x) by apply sqrt_pos; cbv beta in one.
    assert (0 <= kappa * deviation N x) by nra; pose proof (pow2_ge_0 (deviation N x)).
    assert ((x i - centre N x) ^ 2 <= (kappa * deviation N x) ^ 2) by nra; nra.
  - unfold deviation; rewrite pow2_sqrt; [field | apply Rdiv_le_0_compat; [apply squares_nonneg|]];
    lra.
Qed.

Lemma project_range x : -1 <= project x <= 1.
Proof. pose proof (project_cases x); lra. Qed.

Lemma clipping_helps x z : -1 <= z <= 1 -> (project x - z) ^ 2 <= (x - z) ^ 2.
Proof. intros; destruct (project_cases x) as [[? ->] | [[? ->] | [? ->]]]; nra. Qed.
