(* Under a KL penalty, every learner pays of order ln T on one of 2T instances with two arms. *)
From OLE Require Export Proofs.Contexts.Softmax Proofs.Classes.Widths Proofs.Contexts.Index.
From OLE Require Export Definitions.FiniteClasses Proofs.Bandits.TwoWorlds.

Lemma halves_are_a_reference : is_reference 2 (fun _ => 1 / 2).
Proof. split; simpl; intros; lra. Qed.

(* Pinsker's inequality, for the shortfall on two arms. *)
Lemma shortfall_from_below eta x p : 0 < eta -> 0 <= p 0%nat <= 1 -> p 1%nat = 1 - p 0%nat ->
  (forall a, 0 <= p a) ->
  2 / eta * (p 0%nat - sigmoid (eta * x)) ^ 2 <= shortfall 2 eta (fun _ => 1 / 2) (two_arms x) p.
Proof.
  intros Heta range other positive; set (q := sigmoid (eta * x)); set (l := 4 * (p 0%nat - q)).
  set (g a := if a =? 0 then two_arms x a + l / eta else two_arms x a).
  pose proof (softmax_is_best Heta halves_are_a_reference g p ltac:(split; simpl; auto; lra)) as B.
  unfold shortfall in *; rewrite (best_value Heta halves_are_a_reference) in *.
  set (Z := @normaliser 2 eta (fun _ => 1 / 2)) in *.
  assert (0 < Z (two_arms x)) by apply (normaliser_positive halves_are_a_reference).
  assert (tilt : Z g = Z (two_arms x) * (q * exp l + (1 - q))).
  { unfold Z, normaliser, g, two_arms, q; cbn [sum Nat.eqb]; rewrite sigmoid_exp.
    replace (eta * (1 / 2 + x / 2 + l / eta)) with (eta * (1 / 2 - x / 2) + eta * x + l)
      by (field; lra).
    replace (eta * (1 / 2 + x / 2)) with (eta * (1 / 2 - x / 2) + eta * x) by field.
    rewrite !exp_plus; pose proof (exp_pos (eta * x)); field; lra. }
  assert (ln (Z g) <= ln (Z (two_arms x)) + (l * q + l ^ 2 / 8)) as L.
  { pose proof (sigmoid_range (eta * x)) as Hq; fold q in Hq; pose proof (exp_pos l).
    rewrite tilt, ln_mult, <- (ln_exp (l * q + _)) by nra.
    apply Rplus_le_compat_l, ln_le; [nra | apply hoeffding_lemma; lra]. }
  apply (Rmult_le_compat_r (/ eta)) in L; [|left; now apply Rinv_0_lt_compat].
  unfold penalised_value in *; cbn [sum] in *; unfold g at 2 3 in B; cbn [Nat.eqb] in B.
  unfold l, Rdiv in *; lra.
Qed.

Lemma harmonic_above T : ln (INR T + 1) <= sum T (fun t => / (INR t + 1)).
Proof.
  induction T; [simpl; rewrite Rplus_0_l, ln_1; lra|]; cbn [sum]; rewrite S_INR.
  pose proof (pos_INR T); pose proof (ln_tangent ((INR T + 1 + 1) / (INR T + 1))) as L.
  rewrite ln_div in L by lra; replace (_ / (INR T + 1) - 1) with (/ (INR T + 1)) in L
    by (field; lra).
  lapply L; [|apply Rdiv_lt_0_compat]; lra.
Qed.

Section Floor.
Variables (eta : R) (pi : learner).
Hypothesis (Heta : 0 < eta) (valid : is_learner 4 pi).

Let risk x t := expect 4 (duel_win_rate 2 (two_arms x)) pi t
  (fun h => shortfall 2 eta (fun _ => 1 / 2) (two_arms x) (first_arm_law pi h)).

Lemma round_from_below x h : 2 / eta * (first_arm_law pi h 0 - sigmoid (eta * x)) ^ 2
  <= shortfall 2 eta (fun _ => 1 / 2) (two_arms x) (first_arm_law pi h).
Proof.
  destruct (valid h) as [positive one]; simpl in one.
  assert (law : forall a, 0 <= first_arm_law pi h a) by (intros; apply Rplus_le_le_0_compat; auto).
  pose proof (law 0%nat); pose proof (law 1%nat).
  apply shortfall_from_below; auto; unfold first_arm_law in *; simpl in *; lra.
Qed.

Lemma risk_nonneg x t : 0 <= risk x t.
Proof.
  apply (expect_nonneg valid (sigmoid_chances _)); intros h.
  eapply Rle_trans; [|apply round_from_below].
  apply Rmult_le_pos; [apply Rdiv_le_0_compat; lra | apply pow2_ge_0].
Qed.

(* The policy cannot be near the best one in both of two close worlds. *)
Lemma two_point_risk x y t : 0 <= x <= y -> eta * y <= 1 -> INR t * (y - x) ^ 2 <= 4 ->
  eta * (y - x) ^ 2 / 104 <= risk x t + risk y t.
Proof.
  intros order small close; pose proof
    (link_secant (eta * x) (eta * y) ltac:(nra) ltac:(nra) small) as [apart _].
  set (q := sigmoid (eta * x)) in *; set (r := sigmoid (eta * y)) in *.
  set (Z h := reaches (first_arm_law pi h 0) ((q + r) / 2)); set (c := eta * (y - x) ^ 2 / 52).
  assert (0 <= c) by (unfold c; pose proof (pow2_ge_0 (y - x)); nra).
  assert (0 <= eta * y - eta * x) by nra.
  assert (far : forall u, (r - q) / 2 <= u -> c <= 2 / eta * u ^ 2).
  { intros u Hu; apply (Rmult_le_reg_l eta); [easy|].
    replace (eta * (2 / eta * u ^ 2)) with (2 * u ^ 2) by (field; lra).
    assert ((1965 / 20000 * (eta * y - eta * x)) ^ 2 <= u ^ 2) by (apply pow_incr; lra).
    pose proof (pow2_ge_0 (eta * y - eta * x)); unfold c; lra. }
  assert (near : forall u, 0 <= 2 / eta * u ^ 2)
    by (intros; apply Rmult_le_pos; [apply Rdiv_le_0_compat; lra | apply pow2_ge_0]).
  pose proof (close_worlds pi t y x Z valid close (fun h _ => reaches_range _ _)) as alike.
  assert (c * expect 4 (duel_win_rate 2 (two_arms x)) pi t Z <= risk x t).
  { rewrite <- expect_scale; apply (expect_le valid (sigmoid_chances _)); intros h _ _.
    eapply Rle_trans; [|apply round_from_below]; fold q; unfold Z, reaches.
    destruct Rle_dec; [rewrite Rmult_1_r; apply far; lra | now rewrite Rmult_0_r]. }
  assert (c - c * expect 4 (duel_win_rate 2 (two_arms y)) pi t Z <= risk y t).
  { rewrite <- (expect_constant (p := duel_win_rate 2 (two_arms y)) valid t c) at 1.
    rewrite <- expect_scale, <- expect_minus; apply (expect_le valid (sigmoid_chances _));
      intros h _ _.
    eapply Rle_trans; [|apply round_from_below]; fold r; unfold Z, reaches.
    pose proof (near (first_arm_law pi h 0 - r)); pose proof (far (r - first_arm_law pi h 0)).
    destruct Rle_dec; lra. }
  apply Rle_trans with (c / 2); [unfold c; lra | nra].
Qed.

Variable T : nat.
Hypothesis HT : (1 <= T)%nat.
Let a := Rmin 1 (/ eta).
Let grid k := a * INR k / (2 * INR T).

(* In round t, pair each point of the grid with the one about a/√t further on. *)
Lemma risk_on_grid t : (t < T)%nat ->
  2 * INR T * (eta * a ^ 2 / 6656) * / (INR t + 1) <= sum (2 * T) (fun k => risk (grid k) t).
Proof.
  intros Ht%le_INR; rewrite S_INR in Ht; pose proof (pos_INR t).
  assert (Ha : 0 < a <= 1 /\ eta * a <= 1).
  { pose proof (Rinv_0_lt_compat _ Heta); pose proof (Rinv_r eta ltac:(lra)).
    unfold a, Rmin; destruct Rle_dec; nra. }
  pose proof (sqrt_sqrt (INR t + 1) ltac:(lra)) as root; pose proof (sqrt_pos (INR t + 1)).
  set (r := sqrt _) in *; assert (1 <= r) by nra.
  destruct (whole_part (INR T / r)) as (m & below & above); [apply Rdiv_le_0_compat; lra|].
  apply Rle_div_r in below; [|lra]; apply Rlt_div_l in above; [|lra].
  assert (1 <= INR m) by (apply INR_ge_1; destruct m; [simpl in above; nra | lia]).
  assert (Hm : (m <= T)%nat) by (apply INR_le; nra).
  set (u := INR m / (2 * INR T)); assert (Eu : u * (2 * INR T) = INR m) by (unfold u; field; lra).
  assert (Hu : 1 / 4 <= u * r <= 1 / 2) by (split; apply (Rmult_le_reg_r (2 * INR T)); nra).
  assert (Hu2 : 1 / 16 <= u ^ 2 * (INR t + 1) <= 1 / 4) by (rewrite <- root; nra).
  assert (pairs : INR T * (eta * (a * u) ^ 2 / 104)
    <= sum T (fun k => risk (grid k) t) + sum T (fun k => risk (grid (m + k)%nat) t)).
  { rewrite <- sum_plus, <- sum_constant; apply sum_le; intros k Hk%lt_INR; pose proof (pos_INR k).
    assert (E : grid (m + k)%nat - grid k = a * u)
      by (unfold grid, u; rewrite plus_INR; field; lra).
    assert (0 <= u) by nra; rewrite <- E; apply two_point_risk.
    - split; [apply Rdiv_le_0_compat|]; nra.
    - enough (grid (m + k)%nat <= a) by nra; apply Rle_div_l; [lra|]; rewrite plus_INR.
      apply le_INR in Hm; nra.
    - rewrite E; assert (0 <= a ^ 2 <= 1) by nra; assert (0 <= INR t * u ^ 2 <= 1) by nra; nra. }
  assert (part : forall n, (n <= T)%nat ->
    sum T (fun k => risk (grid (n + k)%nat) t) <= sum (2 * T) (fun k => risk (grid k) t)).
  { intros n Hn; replace (2 * T)%nat with (n + T + (T - n))%nat by lia; rewrite !sum_split.
    pose proof (sum_nonneg n _ (fun k _ => risk_nonneg (grid k) t)).
    pose proof (sum_nonneg (T - n) _ (fun k _ => risk_nonneg (grid (n + T + k)%nat) t)); lra. }
  pose proof (part m Hm); pose proof (part O ltac:(lia)) as first; cbn [Nat.add] in first.
  apply Rle_div_l; [lra|]; apply Rle_trans with (INR T * (eta * (a * u) ^ 2 / 208) * (INR t + 1));
    [|nra].
  assert (0 <= INR T * (eta * a ^ 2)) by (apply Rmult_le_pos; nra); nra.
Qed.

(* The rounds' risks sum to a logarithm, on average over the grid and so at one point of it. *)
Lemma logarithm_is_needed : exists k, (k < 2 * T)%nat /\
  eta * a ^ 2 * ln (INR T + 1) / 6656 <= penalised_regret_on_two_arms (two_arms (grid k)) eta pi T.
Proof.
  set (regret k := penalised_regret_on_two_arms (two_arms (grid k)) eta pi T).
  exists (argmax (2 * T) regret); split; [apply argmax_lt; lia|]; pose proof (INR_ge_1 T HT).
  pose proof (sum_le _ _ _ (maximum_ge (2 * T) regret)) as B; rewrite sum_constant, mult_INR in B.
  unfold regret at 1, penalised_regret_on_two_arms in B; rewrite sum_swap in B.
  apply (Rle_trans _ _ _ (sum_le _ _ _ risk_on_grid)) in B; rewrite sum_scale in B.
  change (INR 2) with (1 + 1) in B; apply (Rmult_le_reg_l (2 * INR T)); [lra|].
  pose proof (harmonic_above T); assert (0 <= INR T * (eta * a ^ 2)) by (apply Rmult_le_pos; nra).
  change (penalised_regret_on_two_arms _ eta pi T) with (maximum (2 * T) regret); nra.
Qed.
End Floor.
