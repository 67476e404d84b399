(* The outcomes' noise S = Σ (outcome − win rate)·x stays small in the norm of V⁻¹.
   The bound is that of Abbasi-Yadkori, Pál and Szepesvári (2011); for coins it needs no mixture. *)
From OLE Require Export Proofs.Linear.Design.

Lemma coin_step p g w : 0 <= p <= 1 -> 0 <= w ->
  let growth e := 2 * ((2 * e * g + e ^ 2 * w - g ^ 2) / (1 + w)) - ln (1 + w) / 2 in
  p * exp (growth (1 - p)) + (1 - p) * exp (growth (0 - p)) <= 1.
Proof.
  intros Hp Hw growth; set (l := 2 * (2 * g + (1 - 2 * p) * w) / (1 + w)).
  replace (growth (1 - p)) with (l + growth (0 - p)) by (unfold growth, l; field; lra).
  rewrite exp_plus; pose proof (hoeffding_lemma p l Hp); pose proof (exp_pos (growth (0 - p))).
  apply Rle_trans with (exp (l * p + l ^ 2 / 8) * exp (growth (0 - p))); [nra|].
  rewrite <- exp_plus, <- exp_0; apply exp_le; pose proof (ln_above_ratio w Hw).
  replace (_ + growth _) with ((w / (1 + w) - ln (1 + w) - w * ((2 * g - (1 - 2 * p)) / (1 + w)) ^
    2) / 2)
    by (unfold growth, l; field; lra).
  pose proof (pow2_ge_0 ((2 * g - (1 - 2 * p)) / (1 + w))); nra.
Qed.

Section Noise.
Variables (P : linear_problem) (A : linear_agent) (theta : point).
Notation d := (dim P).
Notation z := (true_logits P theta).

Definition luck (q : nat) (won : bool) := (if won then 1 else 0) - sigmoid (asked P z q).

Fixpoint noise_sum (h : history) (i : nat) : R :=
  match h with
  | [] => 0
  | (q, won) :: earlier => noise_sum earlier i + luck q won * asked P (features P) q i
  end.

Definition alarm h := exp (2 * width2 P A h (noise_sum h) - gain P A h / 2).
Definition is_calm (T : nat) (delta : R) h := peak alarm h < / delta /\ (length h <= T)%nat.

Lemma calm_before T delta round h : is_calm T delta (round :: h) -> is_calm T delta h.
Proof. intros [H ?]; split; [|simpl in *; lia]; eapply Rle_lt_trans; [apply Rmax_l | apply H]. Qed.

Hypothesis HA : is_proved_agent P A.

(* The formula of Sherman and Morrison. *)
Lemma noise_grows h q won :
  let x := asked P (features P) q in let e := luck q won in
  let g := dot d x (inverse_of P A h (noise_sum h)) in let w := width2 P A h x in
  width2 P A ((q, won) :: h) (noise_sum ((q, won) :: h))
  = width2 P A h (noise_sum h) + (2 * e * g + e ^ 2 * w - g ^ 2) / (1 + w).
Proof.
  intros; pose proof (width2_nonneg HA h x) as Hw; fold w in Hw.
  set (u := inverse_of P A h (noise_sum h)) in *; set (v := inverse_of P A h x);
    set (k := (e - g) / (1 + w)).
  assert (Eg : dot d (noise_sum h) v = g).
  { rewrite <- (form_inverse HA h); fold u.
    rewrite (form_solved _ _ _ _ _ (inverse_solves HA h x)); apply dot_sym. }
  rewrite (width2_solved HA _ _ (fun i => u i + k * v i)).
  - rewrite (dot_linear d _ (noise_sum h) x e),
    !(dot_linear_right d (fun i => u i + k * v i) u v k), Eg by easy.
    change (dot d x v) with w; fold g; unfold width2; fold u; unfold k; field; lra.
  - intros i Hi; rewrite (dot_linear d _ (design P (ridge A) h i) x (x i)) by easy.
    rewrite !(dot_linear_right d (fun i => u i + k * v i) u v k) by easy.
    unfold u at 1, v at 1; rewrite !(inverse_solves HA) by easy.
    change (dot d x v) with w; cbn [noise_sum]; fold g x e; unfold k; field; lra.
Qed.

(* exp(2‖S‖² − ½·Σ ln(1 + w²)) is a supermartingale,
   so it reaches 1/δ with probability δ at most. *)
Lemma rarely_alarmed pi T delta : is_setting P -> is_policy P pi -> 0 < delta ->
  expect_in P z pi T (fun h => reaches (peak alarm h) (/ delta)) <= delta.
Proof.
  intros HS Hpi Hdelta; eapply Rle_trans.
  - apply ville; auto using questions_valid, sigmoid_chances, Rinv_0_lt_compat;
    [left; apply exp_pos|].
    intros h q; set (p := sigmoid _); set (x := asked P (features P) q).
    pose proof (coin_step p (dot d x (inverse_of P A h (noise_sum h))) (width2 P A h x)
      (sigmoid_chances _ q) (width2_nonneg HA h x)) as B; cbv beta zeta in B.
    apply (Rmult_le_compat_l (alarm h)) in B; [|left; apply exp_pos].
    rewrite Rmult_1_r in B; eapply Rle_trans; [right | apply B].
    rewrite Rmult_plus_distr_l, <- !Rmult_assoc, !(Rmult_comm (alarm h)), !Rmult_assoc.
    unfold alarm; rewrite <- !exp_plus, !noise_grows; unfold gain, luck; cbn [along].
    do 3 f_equal; unfold p, x, asked; lra.
  - unfold alarm, gain, width2; rewrite dot_sym, dot_zero; cbn [along].
    replace (2 * 0 - 0 / 2) with 0 by lra; rewrite exp_0; right; field; lra.
Qed.

(* Until then, the noise is within β. *)
Lemma noise_is_small T delta h : (1 <= d)%nat -> is_calm T delta h ->
  sqrt (width2 P A h (noise_sum h)) <= sqrt (potential d T / 4 + ln (/ delta) / 2).
Proof.
  intros Hd [calm short%(gain_bounded HA Hd)]; apply sqrt_le_1_alt.
  apply (Rle_lt_trans _ _ _ (peak_ge _ _)), ln_increasing in calm; [|apply exp_pos].
  unfold alarm in calm; rewrite ln_exp in calm; lra.
Qed.
End Noise.
