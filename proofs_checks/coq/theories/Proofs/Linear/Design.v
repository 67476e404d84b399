(* The design matrix V of a history, its norm, and the width w of a question.

   width2, size         x·V⁻¹x, and √(u·Vu)
   elliptical_potential the squared widths along any history sum to a logarithm *)
From OLE Require Export Proofs.Linear.Matrices Proofs.Contexts.Index.

Lemma along_nonneg S f h : (forall h c a, 0 <= f h c a) -> 0 <= along S f h.
Proof. intros H; apply (along_le S _ _ h) in H; rewrite along_constant in H; lra. Qed.

Lemma along_cauchy S f g h : along S (fun h c a => f h c a * g h c a) h ^ 2
  <= along S (fun h c a => f h c a ^ 2) h * along S (fun h c a => g h c a ^ 2) h.
Proof.
  apply discriminant; [apply along_nonneg; intros; apply pow2_ge_0|]; intros t.
  rewrite <- !along_scale, <- !along_plus; apply along_nonneg; intros h' c a.
  pose proof (pow2_ge_0 (f h' c a + t * g h' c a)); lra.
Qed.

Lemma ln_above_ratio u : 0 <= u -> u / (1 + u) <= ln (1 + u).
Proof.
  intros; pose proof (xlnx_tangent (1 + u) 1 ltac:(lra) ltac:(lra)) as B; rewrite ln_1 in B.
  apply Rle_div_l; lra.
Qed.

Lemma design_form P lambda h u v : form (dim P) (design P lambda h) u v
  = lambda * dot (dim P) u v + along P (fun _ c a => true_logits P u c a * true_logits P v c a) h.
Proof.
  unfold form; induction h as [|[q won] h IH]; cbn [along].
  - rewrite Rplus_0_r; unfold dot; rewrite <- sum_scale; apply sum_ext; intros i Hi.
    rewrite (sum_ext _ _ (fun j => if j =? i then lambda * v j else 0)), sum_single; [ring | easy|].
    intros j _; cbn [design]; rewrite Nat.eqb_sym; destruct (j =? i); ring.
  - set (x := asked P (features P) q).
    rewrite (dot_linear_right _ _ (fun i => dot (dim P) (design P lambda h i) v) x
      (dot (dim P) x v)), IH.
    + rewrite (dot_sym _ u x); unfold x, asked, true_logits; ring.
    + intros i _; rewrite (Rmult_comm _ (x i)); now apply dot_linear.
Qed.

Lemma design_definite P lambda h : 0 < lambda -> is_definite (dim P) lambda (design P lambda h).
Proof.
  repeat split; [easy | |].
  - intros i j; induction h as [|[]]; cbn [design]; [now rewrite Nat.eqb_sym | rewrite IHh; ring].
  - intros u; rewrite design_form; apply Rminus_le; ring_simplify.
    enough (0 <= along P (fun _ c a => true_logits P u c a * true_logits P u c a) h) by lra.
    apply along_nonneg; intros; nra.
Qed.

Lemma root_of_square x y : 0 <= y -> x ^ 2 <= y ^ 2 -> - y <= x <= y.
Proof. split; nra. Qed.

Section Design.
Context {P : linear_problem} {A : linear_agent} (HA : is_proved_agent P A).
Notation d := (dim P).
Notation V := (design P (ridge A)).
Let definite h := design_definite P (ridge A) h (proj1 HA).

Definition inverse_of h := precondition d (root A h).
Definition width2 h g := dot d g (inverse_of h g).
Definition size h u := sqrt (form d (V h) u u).

Lemma inverse_solves h g : solves d (V h) g (inverse_of h g).
Proof. intros i; apply HA. Qed.

Lemma form_inverse h g u : form d (V h) (inverse_of h g) u = dot d g u.
Proof. rewrite (form_sym (definite h)), dot_sym; apply form_solved, inverse_solves. Qed.

Lemma width2_solved h g y : solves d (V h) g y -> width2 h g = dot d g y.
Proof. intros H; rewrite <- (form_inverse h), (form_solved _ _ _ _ _ H); apply dot_sym. Qed.

Lemma width2_nonneg h g : 0 <= width2 h g.
Proof. unfold width2; rewrite <- (form_inverse h); apply (form_nonneg (definite h)). Qed.

Lemma size_squared h u : 0 <= size h u /\ size h u ^ 2 = form d (V h) u u.
Proof. split; [apply sqrt_pos | apply pow2_sqrt, (form_nonneg (definite h))]. Qed.

Lemma form_le_sizes h u v : - (size h u * size h v) <= form d (V h) u v <= size h u * size h v.
Proof.
  apply root_of_square; [apply Rmult_le_pos; apply sqrt_pos|].
  rewrite Rpow_mult_distr, !(proj2 (size_squared _ _)); apply (form_cauchy (definite h)).
Qed.

Lemma size_le h u r : 0 <= r -> form d (V h) u u <= r * size h u -> size h u <= r.
Proof. destruct (size_squared h u); nra. Qed.

Lemma size_triangle h w u v k : 0 <= k -> (forall i, w i = u i + k * v i) -> size h w
  <= size h u + k * size h v.
Proof.
  intros Hk E; pose proof (size_squared h u); pose proof (size_squared h v); apply size_le; [nra|].
  rewrite (form_linear w u v k) by easy; pose proof (form_le_sizes h u w);
    pose proof (form_le_sizes h v w); nra.
Qed.

Lemma dot_le_width h g u : - (sqrt (width2 h g) * size h u) <= dot d g u
  <= sqrt (width2 h g) * size h u.
Proof. unfold width2; rewrite <- !(form_inverse h g); apply form_le_sizes. Qed.

Lemma width2_small h c a : width2 h (features P c a) <= 1 / 4.
Proof.
  set (x := features P c a); pose proof (width2_nonneg h x); set (y := inverse_of h x).
  pose proof (proj2 (proj2 (definite h)) y) as large; unfold y at 3 in large;
    rewrite form_inverse in large.
  pose proof (dot_cauchy d x y) as B; pose proof (proj1 (proj2 HA) c a) as short; fold x in short.
  change (dot d x y) with (width2 h x) in *; pose proof (dot_nonneg d y).
  assert (width2 h x ^ 2 <= width2 h x / 4) by nra; nra.
Qed.

(* One round lengthens no vector by more than the factor 1.12. *)
Lemma size_grows h round u : size (round :: h) u <= 112 / 100 * size h u.
Proof.
  destruct round as [q won], (size_squared h u) as [positive E]; apply root_of_square; [lra|].
  rewrite (proj2 (size_squared _ _)), design_form; cbn [along]; rewrite design_form in E.
  unfold asked; set (c := (q / _)%nat); set (a := (q mod _)%nat).
  pose proof (dot_le_width h (features P c a) u) as B; fold (true_logits P u c a) in B.
  assert (sqrt (width2 h (features P c a)) <= 1 / 2).
  { apply root_of_square; [lra|]; rewrite pow2_sqrt by apply width2_nonneg;
    pose proof (width2_small h c a); lra. }
  assert (- (size h u / 2) <= true_logits P u c a <= size h u / 2) by nra; nra.
Qed.

Lemma size_of_noise h xi : size h (combine_columns d (root A h) xi) <= sqrt (dot d xi xi).
Proof.
  set (u := combine_columns _ _ _); set (g i := dot d (V h i) u).
  pose proof (width2_solved h g u (fun _ _ => eq_refl)) as E.
  pose proof (dot_cauchy d xi (fun j => dot d (root A h j) g)) as B; rewrite <- 2 dot_columns in B.
  change (dot d g u ^ 2 <= dot d xi xi * width2 h g) in B; rewrite E, dot_sym in B.
  apply sqrt_le_1_alt; change (form d (V h) u u) with (dot d u g); pose proof (dot_nonneg d xi);
    nra.
Qed.

Definition gain := along P (fun h c a => ln (1 + width2 h (features P c a))).

Hypothesis Hd : (1 <= d)%nat.

(* The sum is the growth of ln det V, which the trace bounds. *)
Lemma gain_bounded T h : (length h <= T)%nat -> gain h <= potential d T.
Proof.
  intros Hh%le_INR; pose proof (INR_ge_1 _ Hd); pose proof (pos_INR T); pose proof (proj1 HA).
  assert (grown : logdet d (V h) = logdet d (V []) + gain h).
  { clear Hh; induction h as [|[q won] h IH]; unfold gain in *; cbn [along]; [ring|].
    rewrite <- Rplus_assoc, <- IH; unfold asked at 1; rewrite <- (Rmult_1_l (width2 _ _));
      unfold width2.
    rewrite <- (logdet_grows (ridge A)) by (apply definite || apply inverse_solves || lra).
    f_equal; do 2 (apply functional_extensionality; intro); cbn [design]; unfold asked; ring. }
  assert (trace : sum d (fun i => V h i i) <= ridge A * (INR d + INR (length h) / 4)).
  { clear Hh grown; induction h as [|[q won] h IH]; cbn [design length].
    - rewrite (sum_ext _ _ (fun _ => ridge A)), sum_constant by (intros; now rewrite Nat.eqb_refl);
      simpl; lra.
    - rewrite sum_plus, S_INR; pose proof (proj1 (proj2 HA) (q / arms P)%nat (q mod arms P)%nat).
      unfold asked, dot in *; lra. }
  unfold potential; set (k := 1 + _); assert (Ek : INR d * k = INR d + INR T / 4)
    by (unfold k; field; lra).
  assert (0 < k) by nra; assert (Hc : 0 < ridge A * k) by nra.
  destruct (logdet_between _ _ _ Hc _ (definite [])) as [start _].
  destruct (logdet_between _ _ _ Hc _ (definite h)) as [_ finish]; rewrite ln_mult in finish
    by easy.
  assert (sum d (fun i => V h i i) / (ridge A * k) <= INR d) by (apply Rle_div_l; nra); lra.
Qed.

(* The squared widths of the questions that were asked sum to a logarithm. *)
Lemma elliptical_potential T h : (length h <= T)%nat ->
  along P (fun h c a => width2 h (features P c a)) h <= 5 / 4 * potential d T.
Proof.
  intros Hh%gain_bounded; apply Rle_trans with (5 / 4 * gain h); [|lra].
  unfold gain; rewrite <- along_scale; apply along_le; intros h' c a.
  pose proof (width2_nonneg h' (features P c a)) as positive; pose proof (width2_small h' c a).
  pose proof (ln_above_ratio _ positive) as B; apply Rle_div_l in B; [|lra].
  pose proof (ln_nonneg (1 + width2 h' (features P c a)) ltac:(lra)); nra.
Qed.
End Design.

Arguments width2 : clear implicits.
Arguments size : clear implicits.
Arguments gain : clear implicits.
Arguments inverse_of : clear implicits.
