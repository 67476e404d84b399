(* The chain rule for the information in a run,
   and a bound on it from a cover (Yang and Barron, 1999). *)
From Coq Require Export List.
From OLE Require Export Definitions.Information Proofs.Analysis.Link Proofs.Analysis.Means.
Export ListNotations.

Lemma outcomes_le T : forall f g, (forall h, f h <= g h) -> over_outcomes T f <= over_outcomes T g.
Proof. induction T; intros f g H; [apply H|]; apply IHT; intros; apply Rplus_le_compat;
  apply H. Qed.

Lemma outcomes_linear k T : forall f g u, (forall h, u h = k * f h + g h) ->
  over_outcomes T u = k * over_outcomes T f + over_outcomes T g.
Proof. induction T; intros f g u H; [apply H|]; apply IHT; intros; rewrite !H; ring. Qed.

Lemma outcomes_ext T f g : (forall h, f h = g h) -> over_outcomes T f = over_outcomes T g.
Proof. intros; f_equal; now apply functional_extensionality. Qed.

Lemma outcomes_mean {Theta} (Pr : law Theta) T : forall (f : Theta -> list bool -> R) m,
  (forall h, mean_is Pr (fun w => f w h) (m h)) ->
    mean_is Pr (fun w => over_outcomes T (f w)) (over_outcomes T m).
Proof. induction T; intros f m H; [apply H|]; apply IHT; intros; now apply mean_is_plus. Qed.

Lemma likelihood_positive z h : 0 < likelihood z h.
Proof. induction h as [|[] h]; simpl; try pose proof (sigmoid_range (z h)); nra. Qed.

Lemma likelihood_mass z T : over_outcomes T (likelihood z) = 1.
Proof. induction T; [easy|]; rewrite <- IHT; apply (outcomes_ext T); intros; simpl; ring. Qed.

Lemma mixture_mass (z : nat -> list bool -> R) T M :
  over_outcomes T (fun h => sum M (fun j => likelihood (z j) h)) = INR M.
Proof.
  induction M.
  - rewrite (outcomes_linear (-1) T (likelihood (z O)) (likelihood (z O)))
    by (intros; simpl; ring); simpl; ring.
  - rewrite (outcomes_linear 1 T (likelihood (z M)) (fun h => sum M (fun j => likelihood (z j) h))),
      likelihood_mass, IHM, S_INR by (intros; simpl; ring); ring.
Qed.

Lemma one_more_outcome z h a q : 0 < a -> 0 < q < 1 ->
  likelihood z (true :: h) * (ln (likelihood z (true :: h)) - ln (a * q))
  + likelihood z (false :: h) * (ln (likelihood z (false :: h)) - ln (a * (1 - q)))
  = likelihood z h * (ln (likelihood z h) - ln a) + likelihood z h * kl (sigmoid (z h)) q.
Proof.
  intros; pose proof (likelihood_positive z h); pose proof (sigmoid_range (z h)); simpl.
  rewrite !ln_mult by lra; unfold kl; ring.
Qed.

(* Logits that differ by e at most give laws of T outcomes within T·e²/8 of each other. *)
Lemma close_logits z y e T : (forall h, Rabs (z h - y h) <= e) ->
  over_outcomes T (fun h => likelihood z h * (ln (likelihood z h) - ln (likelihood y h)))
    <= INR T * (e ^ 2 / 8).
Proof.
  intros close; induction T; [simpl; lra|]; rewrite S_INR; cbn [over_outcomes].
  eapply Rle_trans; [apply (outcomes_le T _ (fun h => e ^ 2 / 8 * likelihood z h
    + likelihood z h * (ln (likelihood z h) - ln (likelihood y h))))|].
  - intros h; cbn [likelihood]; pose proof
    (one_more_outcome z h _ _ (likelihood_positive y h) (sigmoid_range (y h))) as E.
    cbn [likelihood] in E; rewrite E; pose proof (kl_from_above (z h) (y h)).
    pose proof (pow_maj_Rabs _ _ 2 (close h)); pose proof (likelihood_positive z h); nra.
  - rewrite (outcomes_linear (e ^ 2 / 8) T _ _ _ (fun _ => eq_refl)), likelihood_mass; lra.
Qed.

Section Prior.
Context {Theta : Type} (prior : law Theta) (z : Theta -> list bool -> R) (finite :
  has_likelihoods prior z).
Notation L theta := (likelihood (z theta)).
Notation P := (predictive prior z).

Lemma predictive_positive h : 0 < P h.
Proof. apply mean_positive; [apply finite | intros; apply likelihood_positive]. Qed.

Lemma against h c : mean_is prior (fun theta => L theta h * (ln (L theta h) - c))
  (mean prior (fun theta => L theta h * ln (L theta h)) - c * P h).
Proof.
  destruct (finite h); eapply (mean_is_ext _
    (fun theta => L theta h * ln (L theta h) - c * L theta h));
    [unfold predictive; find_mean | intros; ring].
Qed.

(* Each outcome adds the expected divergence of its win rate from the predicted one. *)
Lemma information_adds t : total_information prior z (S t) = total_information prior z t +
  round_information prior z t.
Proof.
  rewrite <- (Rmult_1_l (total_information prior z t)); apply (outcomes_linear 1 t); intros h.
  assert (split : P h = P (true :: h) + P (false :: h)).
  { apply (mean_is_eq prior (fun theta => L theta h)
    (fun theta => L theta (true :: h) + L theta (false :: h)));
      [intros; simpl; ring | |apply mean_is_plus]; apply mean_is_own, finite. }
  pose proof (predictive_positive (true :: h)); pose proof (predictive_positive (false :: h)).
  set (q := P (true :: h) / P h); assert (0 < q < 1)
    by (split; [apply Rdiv_lt_0_compat | apply Rlt_div_l]; lra).
  pose proof (against (true :: h) (ln (P (true :: h)))) as won;
    pose proof (against (false :: h) (ln (P (false :: h)))) as lost.
  pose proof (against h (ln (P h))) as before.
  pose proof (mean_is_minus _ _ _ _ _ (mean_is_plus _ _ _ _ _ won lost) before) as gain;
    cbv beta in gain.
  apply (mean_is_ext _ _ (fun theta => L theta h * kl (sigmoid (z theta h)) q)) in gain.
  - rewrite (proj2 won), (proj2 lost), (proj2 before), (proj2 gain); ring.
  - intros theta; replace (P (true :: h)) with (P h * q) at 1 by (unfold q; field; lra).
    replace (P (false :: h)) with (P h * (1 - q)) by (unfold q; rewrite split; field; lra).
    rewrite one_more_outcome by lra; ring.
Qed.

(* The chain rule. *)
Lemma information_chain T : total_information prior z T = sum T (round_information prior z).
Proof.
  induction T; [|now rewrite information_adds, IHT]; unfold total_information, predictive; simpl.
  rewrite !(proj2 (mean_constant _ _ _)); ring.
Qed.

(* Predict with the even mixture of the cover. No prediction is better than the prior's own. *)
Lemma information_by_cover (y : nat -> list bool -> R) M e T : (1 <= M)%nat ->
  (forall theta, exists j, (j < M)%nat /\ forall h, Rabs (z theta h - y j h) <= e) ->
  total_information prior z T <= ln (INR M) + INR T * (e ^ 2 / 8).
Proof.
  intros HM cover; pose proof (INR_ge_1 M HM); set (Q h := sum M (fun j => likelihood (y j) h)).
  assert (positive : forall h, 0 < Q h)
    by (intros; apply sum_positive; auto using likelihood_positive).
  set (m h := mean prior (fun theta => L theta h * ln (L theta h)) - ln (Q h / INR M) * P h).
  assert (mass : over_outcomes T P = 1).
  { apply (mean_is_eq prior (fun theta => over_outcomes T (L theta)) (fun _ => 1));
      [intros; apply likelihood_mass | apply outcomes_mean; intros; apply mean_is_own,
        finite | find_mean]. }
  apply Rle_trans with (over_outcomes T m).
  { apply Rle_trans with (over_outcomes T (fun h => / INR M * Q h + (-1 * P h + m h))).
    - apply outcomes_le; intros h; rewrite (proj2 (against h _)); unfold m.
      pose proof (xlnx_tangent (P h) (Q h / INR M) (predictive_positive h)
        ltac:(apply Rdiv_lt_0_compat; auto; lra)); lra.
    - rewrite (outcomes_linear (/ INR M) T _ _ _ (fun _ => eq_refl)),
      (outcomes_linear (-1) T P m _ (fun _ => eq_refl)), mass.
      unfold Q; rewrite mixture_mass; right; field; lra. }
  apply (mean_is_le prior (fun theta => over_outcomes T
    (fun h => L theta h * (ln (L theta h) - ln (Q h / INR M))))
    (fun _ => ln (INR M) + INR T * (e ^ 2 / 8)));
      [|apply outcomes_mean; intros; apply against | find_mean].
  intros theta; destruct (cover theta) as (j & Hj & close%(close_logits _ _ _ T)).
  eapply Rle_trans; [apply (outcomes_le T _ (fun h => ln (INR M) * L theta h
    + L theta h * (ln (L theta h) - ln (likelihood (y j) h))))|].
  - intros h; rewrite ln_div by (auto; lra); pose proof (likelihood_positive (z theta) h).
    assert (ln (likelihood (y j) h) <= ln (Q h)); [|nra]; apply ln_le; [apply likelihood_positive|].
    apply (sum_term M (fun j => likelihood (y j) h)); [left; apply likelihood_positive | easy].
  - rewrite (outcomes_linear (ln (INR M)) T _ _ _ (fun _ => eq_refl)), likelihood_mass; lra.
Qed.
End Prior.
