(* Lemma D.3: the information in one comparison against the variance of its logit.

   lemma_D_3, lemma_D_3_sharp, lemma_D_3_attained    the paper's constant, and the best ones
   best_constants                                    neither of those can be improved
   eq_D_4, eq_D_5, eq_D_7, section_D_2_…             the steps of the paper's proof
   eq_E_19_repaired                                  information against a width

   Ledger.name is the statement generated from the claim; `ole-check coq` prints it. *)
From OLE Require Import Proofs.Information.Variance.
From OLE Require Ledger.

Local Ltac on_a_coin := exists bool, fair_coin, (either (-1) 1); by_inspection.

(* Claims: lemma-D.3/sharp *)
Theorem lemma_D_3_sharp : Ledger.lemma_D_3_sharp.
Proof.
  intros b Theta Pr Z pbar I V; intros.
  change I with (information Pr Z); change V with (variance Pr Z).
  assert (slope b / 2 * variance Pr Z <= information Pr Z) by (apply information_from_below; auto).
  assert (information Pr Z <= 1 / 4 / 2 * variance Pr Z)
    by (apply information_from_above with (- b) b; auto using slope_at_most).
  lra.
Qed.

(* Meets: lemma_D_3_sharp *)
Example lemma_D_3_sharp_met : Ledger.lemma_D_3_sharp_hypotheses.
Proof. exists 1; on_a_coin. Qed.

(* Claims: lemma-D.3/sharp
   Pin: e08ac433 *)
Theorem best_constants : forall b c, 0 < b ->
  ((forall Theta (Pr : law Theta) Z, is_logit Pr b Z -> c * variance Pr Z <= information Pr Z)
     <-> c <= slope b / 2) /\
  ((forall Theta (Pr : law Theta) Z, is_logit Pr b Z -> information Pr Z <= c * variance Pr Z)
     <-> 1 / 8 <= c) /\
  (slope b / 2 < c -> exists Z,
     is_logit fair_coin b Z /\ information fair_coin Z < c * variance fair_coin Z) /\
  (c < 1 / 8 -> exists Z,
     is_logit fair_coin b Z /\ c * variance fair_coin Z < information fair_coin Z).
Proof.
  intros b c Hb; repeat split; auto using lower_constant_is_best, upper_constant_is_best.
  - intros H; apply Rnot_lt_le; intros Hc.
    destruct (lower_constant_is_best b c Hb Hc) as (Z & L%H & ?); lra.
  - intros Hc Theta Pr Z (? & ? & V & ? & ?); pose proof (variance_nonneg Pr Z V).
    apply Rle_trans with (slope b / 2 * variance Pr Z); [nra | now apply information_from_below].
  - intros H; apply Rnot_lt_le; intros Hc.
    destruct (upper_constant_is_best b c Hb Hc) as (Z & L%H & ?); lra.
  - intros Hc Theta Pr Z (? & ? & V & ? & ?); pose proof (variance_nonneg Pr Z V).
    apply Rle_trans with (1 / 4 / 2 * variance Pr Z); [|nra].
    apply information_from_above with (- b) b; auto using slope_at_most.
Qed.

(* Meets: best_constants *)
Example a_logit : is_logit fair_coin 1 (either (-1) 1).
Proof. apply coin_is_logit; lra. Qed.

(* Claims: lemma-D.3 *)
Theorem lemma_D_3 : Ledger.lemma_D_3.
Proof.
  intros Theta Pr Z pbar I V; intros.
  change I with (information Pr Z); change V with (variance Pr Z).
  assert (slope 1 / 2 * variance Pr Z <= information Pr Z) by (apply information_from_below; auto).
  assert (0 <= variance Pr Z) by now apply variance_nonneg.
  pose proof (slope_at_most 1); pose proof (slope_positive 1).
  assert (0 <= variance Pr Z * slope 1) by nra; nra.
Qed.

(* Meets: lemma_D_3 *)
Example lemma_D_3_met : Ledger.lemma_D_3_hypotheses.
Proof. on_a_coin. Qed.

(* Claims: lemma-D.3/attained *)
Theorem lemma_D_3_attained : Ledger.lemma_D_3_attained.
Proof.
  intros b e Theta Pr Y Z pbar I V pbar' I' V'; intros.
  change I with (information Pr Z); change V with (variance Pr Z).
  change I' with (information Pr Y); change V' with (variance Pr Y).
  assert (0 <= variance Pr Z /\ 0 <= variance Pr Y) as [] by (split; now apply variance_nonneg).
  split.
  - apply Rle_trans with (slope (b - e) / 2 * variance Pr Z).
    + apply information_from_above with (b - e) b; auto; intros; apply slope_decreasing; lra.
    + pose proof (slope_shift b e ltac:(lra)); nra.
  - apply Rle_ge, Rle_trans with (slope e / 2 * variance Pr Y);
      [|apply information_from_below; auto].
    assert (exp (- e) / 4 <= slope e); [|nra].
    pose proof (slope_near_zero e ltac:(lra)); pose proof (exp_pos e).
    rewrite exp_Ropp; apply Rmult_le_reg_l with (exp e); [easy | field_simplify; lra].
Qed.

(* Meets: lemma_D_3_attained *)
Example lemma_D_3_attained_met : Ledger.lemma_D_3_attained_hypotheses.
Proof. exists 2, 1, bool, fair_coin, (either (-1) 1), (either 1 2); by_inspection. Qed.

(* Claims: eq-D.4 *)
Theorem eq_D_4 : Ledger.eq_D_4.
Proof.
  intros Theta Pr Z pbar I; intros.
  average Pr (fun w => kl (sigmoid (Z w)) pbar)
    = (fun w => entropy pbar - entropy (sigmoid (Z w)) - logit pbar * (sigmoid (Z w) - pbar)).
  - intros; unfold kl, entropy, logit; ring.
  - fold pbar I; lra.
Qed.

(* Meets: eq_D_4 *)
Example eq_D_4_met : Ledger.eq_D_4_hypotheses.
Proof. on_a_coin. Qed.

(* Claims: eq-D.5 *)
Theorem eq_D_5 : Ledger.eq_D_5.
Proof.
  intros Theta Pr Z pbar I VarP; intros.
  assert (I = entropy pbar - mean Pr (fun w => entropy (sigmoid (Z w)))) by now apply eq_D_4.
  average Pr (fun w => 2 * (sigmoid (Z w) - pbar) ^ 2) <= (fun w => kl (sigmoid (Z w)) pbar).
  - intros; apply pinsker; [apply sigmoid_range | now apply mean_rate_range].
  - unfold I, VarP, pbar in *; lra.
Qed.

(* Meets: eq_D_5 *)
Example eq_D_5_met : Ledger.eq_D_5_hypotheses.
Proof. on_a_coin. Qed.

(* Claims: eq-D.7 *)
Theorem eq_D_7 : Ledger.eq_D_7.
Proof.
  intros Theta Pr Z VarP V low high; intros; pose proof (slope_positive 1).
  destruct (mean_logit Pr Z) with 1 as (x & Hx & E); auto.
  rewrite Rmult_comm; apply Rle_ge, (above_variance Pr Z _ _ x); auto using pow2_ge_0.
  intros w; rewrite <- E, <- Rpow_mult_distr; specialize (low w); specialize (high w).
  destruct (Rle_dec x (Z w)).
  - apply pow_incr; split; [nra | apply link_separates; lra].
  - assert (0 <= slope 1 * (x - Z w) <= sigmoid x - sigmoid (Z w)); [|nra].
    split; [nra | apply link_separates; lra].
Qed.

(* Meets: eq_D_7 *)
Example eq_D_7_met : Ledger.eq_D_7_hypotheses.
Proof. on_a_coin. Qed.

(* Claims: section-D.2/concavity
   Pin: 5b9b2979 *)
Theorem strong_jensen :
  forall Theta (Pr : law Theta) (X : Theta -> R) (f f' f'' : R -> R) lambda (domain : R -> Prop),
  (forall x y z, domain x -> domain z -> x <= y <= z -> domain y) ->
  (forall x, domain x -> is_derive f x (f' x) /\ is_derive f' x (f'' x) /\ f'' x <= - lambda) ->
  (forall w, domain (X w)) ->
  has_mean Pr X -> has_mean Pr (fun w => (X w - mean Pr X) ^ 2) -> has_mean Pr (fun w => f (X w)) ->
  f (mean Pr X) - mean Pr (fun w => f (X w)) >= lambda / 2 * variance Pr X.
Proof.
  intros Theta Pr X f f' f'' lambda domain convex D B finite; intros; unfold variance.
  destruct (mean_is_straddled Pr X finite) as (low & high & between); set (m := mean Pr X) in *.
  assert (inside : domain m) by apply (convex _ _ _ (B low) (B high) between).
  average Pr (fun w => f (X w)) <= (fun w => f m + f' m * (X w - m) + - lambda / 2 * (X w - m) ^ 2).
  - intros w; destruct (Rle_dec m (X w));
      [apply (taylor_above f f' f'' _ m (X w)) | apply (taylor_above f f' f'' _ (X w) m)];
      eauto; lra.
  - change (mean Pr (fun w => X w)) with m; fold m; lra.
Qed.

(* Meets: strong_jensen *)
Example a_parabola_of_a_coin :
  let f (x : R) := - x ^ 2 in let f' (x : R) := - 2 * x in let X := either (-1) 1 in
  (forall x, is_derive f x (f' x) /\ is_derive f' x (- 2)) /\ (forall w, -1 <= X w <= 1) /\
  forall g, has_mean fair_coin g.
Proof. cbv zeta; split; [split; auto_derive; auto; ring | by_inspection]. Qed.

(* Claims: section-D.2/curvature *)
Theorem section_D_2_curvature : Ledger.section_D_2_curvature.
Proof. intros x y; pose proof (kl_from_below 1 x y); lra. Qed.

(* Meets: section_D_2_curvature *)
Example section_D_2_curvature_met : Ledger.section_D_2_curvature_hypotheses.
Proof. exists 0, 1; lra. Qed.

(* Claims: section-D.2/slope *)
Theorem section_D_2_slope : Ledger.section_D_2_slope.
Proof. intros H; specialize (H 0); rewrite slope_0 in H; lra. Qed.

(* Claims: section-D.2/slope-repaired
   Lacks: That both ends are attained is in slope_range. *)
Theorem section_D_2_slope_repaired : Ledger.section_D_2_slope_repaired.
Proof. intros x; pose proof (slope_decreasing x 1); pose proof (slope_at_most x); lra. Qed.

(* Claims: section-D.2/slope-repaired
   Pin: b20100a7 *)
Theorem slope_range : (forall x, -1 <= x <= 1 -> slope 1 <= slope x <= 1 / 4) /\ slope 0 = 1 / 4.
Proof. split; [intros x []; now apply section_D_2_slope_repaired | apply slope_0]. Qed.

(* Meets: section_D_2_slope_repaired, slope_range *)
Example section_D_2_slope_repaired_met : Ledger.section_D_2_slope_repaired_hypotheses.
Proof. exists 0; lra. Qed.

(* Claims: eq-E.19/repaired *)
Theorem eq_E_19_repaired : Ledger.eq_E_19_repaired.
Proof.
  intros c w Theta Pr Z pbar I Hw low high; intros.
  eassert (mean_is Pr (fun t => 1 / 2 * exceeds (Rabs (Z t - c)) w + w ^ 2 / 8) _) as [F E]
    by find_mean.
  eapply Rle_trans; [apply (information_below Pr Z) with (3 := F) (x := c); auto | lra].
  intros t; pose proof (kl_from_above (Z t) c); specialize (low t); specialize (high t).
  unfold exceeds; destruct Rlt_dec as [|near%Rnot_lt_le%Rabs_le_between]; nra.
Qed.

(* Meets: eq_E_19_repaired *)
Example eq_E_19_repaired_met : Ledger.eq_E_19_repaired_hypotheses.
Proof. exists 0, 1; on_a_coin. Qed.
