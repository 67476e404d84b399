(* Counterexamples that take a few numbers.

   diffusion_counted_twice, target_lacks_beta     eq. 3.4, and the target of App. C.3
   one_example_is_too_few                         eq. D.1 at m = 1
   variance_gives_no_logarithm                    Lemmas D.10 and D.11 need sub-Gaussian noise
   last_scale, middle_of_cover, prior_is_no_minimiser, same_minimiser *)
From OLE Require Import Definitions.Coin Proofs.Bandits.TwoWorlds Proofs.Ensembles.Drift Proofs.Analysis.Means.
From OLE Require Ledger.

(* Claims: eq-3.4
   Lacks: The derivatives are numbers here; diffusion_counted_twice has the functions. *)
Theorem eq_3_4 : Ledger.eq_3_4.
Proof. intros H; specialize (H 0 0 1 0 (-1) 1 0 (-1)); cbv zeta in H; lra. Qed.

(* There is no loss, β = 1, and μ is the Gaussian prior. The flow stands still,
   and the diffusion does not. *)
(* Claims: eq-3.4
   Pin: 3315510f *)
Theorem diffusion_counted_twice :
  let prior x := exp (- x ^ 2 / 2) / sqrt (2 * PI) in let mu := prior in
  let V x := 0 + 1 * (ln (mu x) - ln (prior x)) in
  let flow := Derive (fun x => mu x * Derive V x) 0 in
  flow + 1 * Derive (Derive mu) 0 <> flow.
Proof.
  intros; assert (0 < sqrt (2 * PI)) by (apply sqrt_lt_R0; pose proof PI_RGT_0; lra).
  rewrite (Derive_ext (Derive mu) (fun x => - x * prior x)).
  - replace (Derive (fun x : R => - x * prior x) 0) with (- prior 0)
      by (symmetry; apply is_derive_unique; unfold prior; auto_derive;
        [easy | unfold Rdiv; simpl; ring]).
    assert (0 < prior 0) by (apply Rdiv_lt_0_compat; auto using exp_pos); lra.
  - intros x; apply is_derive_unique; unfold mu, prior; auto_derive;
    [easy | unfold Rdiv; simpl; field; lra].
Qed.

(* Claims: section-C.3/target
   Lacks: The derivatives are numbers here; target_lacks_beta has the functions. *)
Theorem section_C_3_target : Ledger.section_C_3_target.
Proof. intros H; specialize (H 0 1 (1 / 2) 0 (-1) 1 0 (-2)); cbv zeta in H; lra. Qed.

(* The loss is x²/2, the prior is Gaussian,
   and β = ½. The constants a and b normalise the densities. *)
(* Claims: section-C.3/target
   Pin: c5ae1ceb *)
Theorem target_lacks_beta : forall a b, 0 < a -> 0 < b ->
  let L x := x ^ 2 / 2 in let prior x := a * exp (- x ^ 2 / 2) in let mu x :=
    b * exp (- L x) * prior x in
  let V x := L x + 1 / 2 * (ln (mu x) - ln (prior x)) in
  Derive (fun x => mu x * Derive V x) 0 <> 0.
Proof.
  intros; assert (positive : forall x, 0 < prior x)
    by (intros; apply Rmult_lt_0_compat; auto using exp_pos).
  assert (slope : forall x, Derive V x = x / 2).
  { intros x; rewrite (Derive_ext V (fun x => x ^ 2 / 4 + ln b / 2));
    [apply is_derive_unique; auto_derive; [easy | field]|].
    intros y; unfold V, mu; pose proof (exp_pos (- L y)); rewrite 2 ln_mult, ln_exp by (auto; nra);
      unfold L; field. }
  rewrite (Derive_ext _ (fun x => mu x * (x / 2))) by (intros; now rewrite slope).
  rewrite (is_derive_unique _ 0 (mu 0 / 2))
    by (unfold mu, prior, L; auto_derive; [easy | unfold Rdiv; simpl; ring]).
  assert (0 < mu 0) by (unfold mu; repeat apply Rmult_lt_0_compat; auto using exp_pos); lra.
Qed.

(* An example is `common` with probability 3/4. Predictor A errs on the rare one,
   and B on the common
   one. A posterior is its weight on A, and the prior's is 3/5. The bound fails on both samples. *)
(* Claims: eq-D.1/one-example
   Pin: 788b4c41 *)
Theorem one_example_is_too_few : forall common : bool,
  let delta := 999 / 1000 in let posterior := if common then 3 / 5 else 0 in
  let loss (common : bool) := if common then 1 - posterior else posterior in
  3 / 4 * loss true + 1 / 4 * loss false > loss common + sqrt
    ((kl posterior (3 / 5) + ln (1 / delta)) / 2).
Proof.
  intros common delta; pose proof (ln_tangent (1 / delta)); pose proof (ln_nonneg (1 / delta));
    unfold delta in *.
  destruct common; cbv zeta.
  - rewrite kl_same; enough (sqrt ((0 + ln (1 / (999 / 1000))) / 2) <= 1 / 25) by lra.
    rewrite <- (sqrt_square (1 / 25)) by lra; apply sqrt_le_1_alt; lra.
  - enough (sqrt ((kl 0 (3 / 5) + ln (1 / (999 / 1000))) / 2) <= 72 / 100) by lra.
    rewrite <- (sqrt_square (72 / 100)) by lra; apply sqrt_le_1_alt; unfold kl; rewrite Rminus_0_r,
      ln_1.
    pose proof e_between; pose proof (ln_le (/ (1 - 3 / 5)) (exp 1) ltac:(lra) ltac:(lra)) as B.
    rewrite ln_exp, ln_Rinv in B; lra.
Qed.

(* One increment xi, which is −1, 1 or 0 with the odds p. *)
(* Claims: lemma-D.10/logarithmic
   Pin: 337fc4d5 *)
Theorem variance_gives_no_logarithm : forall C k, for_large (fun m =>
  let delta := 1 / INR m in
  let p w := if w =? 2 then 1 - 2 * delta else delta in
  let xi w := match w with 0%nat => -1 | 1%nat => 1 | _ => 0 end in
  let average f := sum 3 (fun w => p w * f (xi w)) in
  let bound := C * Rpower (1 + ln (1 / delta)) k * sqrt (average (fun x => x ^ 2)) in
  (forall w, 0 <= p w) /\ average (fun _ => 1) = 1 /\ average (fun x => x) = 0 /\
  delta < average (fun x => exceeds (Rabs x) bound)).
Proof.
  intros; apply (for_large_imply _ _ (polylog_below_root C k 0 (sqrt 2) 1 Rlt_0_1));
    intros m [Hm%(le_INR 2) small]; simpl in Hm.
  intros; assert (0 < delta <= 1 / 2) by (split; [apply Rdiv_lt_0_compat | apply Rle_div_l]; lra).
  assert (bound < 1).
  { unfold bound; replace (average _) with (2 / INR m)
    by (unfold average, p, delta; simpl; field; lra).
    replace (1 / delta) with (INR m) by (unfold delta; field; lra); rewrite sqrt_div_alt by lra.
    unfold Rdiv; rewrite <- Rmult_assoc; apply Rlt_div_l;
      [apply sqrt_lt_R0; lra | unfold polylog in small; lra]. }
  clearbody bound; unfold average, p; simpl; repeat split; try lra;
    [intros; destruct (_ =? _); lra|].
  unfold exceeds, Rabs; repeat destruct Rcase_abs; repeat destruct Rlt_dec; lra.
Qed.

(* Claims: section-D.3/scales *)
Theorem last_scale : Ledger.last_scale.
Proof. intros H; specialize (H 1%nat 2%nat ltac:(lia) ltac:(lia)); simpl in H; lra. Qed.

(* Claims: eq-D.8/middle *)
Theorem middle_of_cover : Ledger.middle_of_cover.
Proof.
  intros H; specialize (H 2%nat 1 (fun _ => 2) (fun _ => 1) ltac:(lia) Rlt_0_1 ltac:(intros;
    cbv beta; lra)).
  unfold sum_to in H; simpl in H; rewrite ln_1 in H; pose proof ln_lt_2; lra.
Qed.

(* Claims: theorem-D.1/at-the-start *)
Theorem prior_is_no_minimiser : Ledger.prior_is_no_minimiser.
Proof.
  intros H; specialize (H 1 (either 0 1) (either (9 / 8) (7 / 8))); simpl in H.
  pose proof (ln_tangent (9 / 8)); pose proof (ln_tangent (7 / 8)).
  enough (1 / 2 <= 7 / 16 + (9 / 8 * ln (9 / 8) + 7 / 8 * ln (7 / 8)) / 2) by lra.
  eapply Rle_trans; [|eapply Rle_trans; [apply H|]]; intros; try destruct theta; simpl;
    (easy || lra).
Qed.

(* Claims: section-D.1/equivalence *)
Theorem same_minimiser : Ledger.same_minimiser.
Proof.
  intros K K_best risk risk_best delta m beta Hdelta Hm%INR_ge_1 small HK_best HK best.
  assert (0 < ln (INR m / delta)) by (apply ln_positive, Rlt_div_r; lra).
  pose proof (sqrt_sqrt (K_best + ln (INR m / delta)) ltac:(lra));
    pose proof (sqrt_sqrt (K + ln (INR m / delta)) ltac:(lra)).
  pose proof (sqrt_lt_R0 (K_best + ln (INR m / delta)) ltac:(lra));
    pose proof (sqrt_lt_R0 (INR m) ltac:(lra)).
  set (u := sqrt (K_best + _)) in *; set (v := sqrt (K + _)) in *; pose proof Rlt_sqrt2_0.
  assert (0 < beta) by (repeat apply Rdiv_lt_0_compat; lra).
  replace (sqrt 2 * u / 2 / sqrt (INR m)) with (beta * (2 * u * u)) in best
    by (unfold beta; field; lra).
  replace (sqrt 2 * v / 2 / sqrt (INR m)) with (beta * (2 * u * v)) in best
    by (unfold beta; field; lra).
  assert (2 * u * v - 2 * u * u <= K - K_best) by (pose proof (pow2_ge_0 (u - v)); lra); nra.
Qed.

(* Meets: same_minimiser *)
Example same_minimiser_met : Ledger.same_minimiser_hypotheses.
Proof. exists 0, 0, 1, 0, (1 / 2), 4%nat; cbv zeta; repeat split; (lra || lia). Qed.
