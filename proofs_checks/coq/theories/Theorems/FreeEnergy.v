(* The PAC-Bayes objective J as a free energy, for densities f and g against the prior.

   first_variation, eq_C_3                 its first variation
   gibbs_minimises, section_D_1_gibbs      the Gibbs posterior minimises it, by a margin

   Coq has 0 * ln 0 = 0, as the free energy needs. *)
From OLE Require Import Proofs.Analysis.Means Proofs.Analysis.Calculus.
From OLE Require Ledger.

(* Claims: eq-C.3
   Pin: 074c0af5 *)
Theorem first_variation : forall beta Theta (Pr : law Theta) (L f g : Theta -> R),
  let energy (u : Theta -> R) w := L w * u w + beta * u w * ln (u w) in
  let linear w := (g w - f w) * (L w + beta * ln (f w)) in
  let square w := (g w - f w) ^ 2 / f w in
  0 < beta -> (forall w, 0 < f w) -> mean Pr f = 1 -> (forall w, 0 <= g w) -> mean Pr g = 1 ->
  has_mean Pr f -> has_mean Pr g -> has_mean Pr (energy f) -> has_mean Pr (energy g) ->
  has_mean Pr linear -> has_mean Pr square ->
  0 <= mean Pr (energy g) - mean Pr (energy f) - mean Pr linear <= beta * mean Pr square.
Proof.
  intros beta Theta Pr L f g; cbv zeta; intros Hbeta Hf mass_f Hg mass_g; intros.
  set (J (u : Theta -> R) w := L w * u w + beta * u w * ln (u w)).
  set (linear w := (g w - f w) * (L w + beta * ln (f w))).
  assert (mean_is Pr f 1 /\ mean_is Pr g 1) as [] by easy; split.
  - average Pr (fun w => beta * (g w - f w)) <= (fun w => J g w - linear w - J f w);
      unfold J, linear; [|lra].
    intros w; specialize (Hf w).
    destruct (Hg w) as [positive | <-]; [pose proof (xlnx_tangent _ _ positive Hf)|]; nra.
  - average Pr (fun w => J g w - linear w - J f w)
      <= (fun w => beta * ((g w - f w) ^ 2 / f w) + beta * (g w - f w)); unfold J, linear; [|lra].
    intros w; specialize (Hf w); destruct (Hg w) as [Hw | <-]; [|right; field; lra].
    pose proof (Rmult_le_compat_l _ _ _ (Hg w) (ln_tangent _ (Rdiv_lt_0_compat _ _ Hw Hf))) as B.
    rewrite ln_div in B by easy.
    replace (g w * (g w / f w - 1)) with ((g w - f w) ^ 2 / f w + (g w - f w)) in B by (field; lra);
      nra.
Qed.

(* Claims: eq-C.3
   Lacks: The density g is positive here; first_variation lets it vanish. *)
Theorem eq_C_3 : Ledger.eq_C_3.
Proof.
  intros beta Theta Pr L f g; cbv zeta; intros ? ? ? Hg; intros.
  destruct (first_variation beta Theta Pr L f g); auto; [intros w; left; apply Hg | lra].
Qed.

(* Meets: first_variation, eq_C_3 *)
Example eq_C_3_met : Ledger.eq_C_3_hypotheses.
Proof.
  exists 1, bool, fair_coin, (either 0 1), (fun _ => 1), (either (1 / 2) (3 / 2)); by_inspection.
Qed.

(* Claims: section-D.1/gibbs
   Pin: c60e43a6 *)
Theorem gibbs_minimises : forall beta Theta (Pr : law Theta) (L f : Theta -> R),
  let energy (u : Theta -> R) w := L w * u w + beta * u w * ln (u w) in
  let Z := mean Pr (fun w => exp (- L w / beta)) in
  let g w := exp (- L w / beta) / Z in
  let distance w := (sqrt (f w) - sqrt (g w)) ^ 2 in
  0 < beta -> (forall w, 0 <= f w) -> mean Pr f = 1 ->
  has_mean Pr f -> has_mean Pr (fun w => exp (- L w / beta)) ->
  has_mean Pr (energy f) -> has_mean Pr (energy g) -> has_mean Pr distance ->
  mean Pr (energy f) >= mean Pr (energy g) + beta * mean Pr distance.
Proof.
  intros beta Theta Pr L f energy Z g distance Hbeta Hf mass; unfold energy, distance; intros.
  assert (HZ : 0 < Z) by (apply mean_positive; auto using exp_pos).
  assert (Hg : forall w, 0 < g w) by (intros; apply Rdiv_lt_0_compat; auto using exp_pos).
  assert (mean_is Pr f 1) by easy.
  assert (mean_is Pr g (/ Z * Z))
    by (apply (mean_is_ext Pr (fun w => / Z * exp (- L w / beta)));
      [find_mean | intros; apply Rmult_comm]).
  rewrite Rinv_l in * by lra.
  average Pr (fun w => (L w * g w + beta * g w * ln (g w)) + beta * (sqrt (f w) - sqrt (g w)) ^ 2
    + beta * (1 - ln Z) * (f w - g w)) <= (fun w => L w * f w + beta * f w * ln (f w));
        [|lra].
  intros w; specialize (Hf w); specialize (Hg w).
  replace (L w) with (- beta * (ln (g w) + ln Z)) by (unfold g;
    rewrite ln_div, ln_exp by auto using exp_pos; field; lra).
  destruct Hf as [Hf | <-].
  2: { rewrite sqrt_0; replace (_ ^ 2) with (sqrt (g w) ^ 2) by ring; rewrite pow2_sqrt; lra. }
  pose proof (sqrt_lt_R0 _ Hf) as Hx; pose proof (sqrt_lt_R0 _ Hg) as Hy.
  pose proof (sqrt_sqrt (f w) ltac:(lra)) as Ex; pose proof (sqrt_sqrt (g w) ltac:(lra)) as Ey.
  set (x := sqrt (f w)) in *; set (y := sqrt (g w)) in *; rewrite <- Ex, <- Ey, !ln_mult by easy.
  pose proof (Rmult_le_compat_l (beta * x) _ _ ltac:(nra) (xlnx_tangent x y Hx Hy)); lra.
Qed.

(* Claims: section-D.1/gibbs
   Lacks: The density f is positive here; gibbs_minimises lets it vanish. *)
Theorem section_D_1_gibbs : Ledger.section_D_1_gibbs.
Proof.
  intros beta Theta Pr L f J_f Z g J_g ? Hf; unfold J_f, J_g; rewrite (Rmult_comm _ beta).
  replace (fun w => beta * g w * ln (g w) + L w * g w)
    with (fun w => L w * g w + beta * g w * ln (g w)) by (extensionality w; ring).
  intros; apply gibbs_minimises; auto; intros w; left; apply Hf.
Qed.

(* Meets: gibbs_minimises, section_D_1_gibbs *)
Example section_D_1_gibbs_met : Ledger.section_D_1_gibbs_hypotheses.
Proof. exists 1, bool, fair_coin, (either 0 1), (fun _ => 1); by_inspection. Qed.
