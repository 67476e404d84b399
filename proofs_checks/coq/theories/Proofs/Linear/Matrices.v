(* Positive definite matrices, by Gaussian elimination.

   form, form_cauchy      u·Vv, and the Cauchy–Schwarz inequality for it
   triangular_root_inverts  the inverse has a root
   logdet_grows, logdet_between   ln det under an update of rank one; Hadamard's bound *)
From OLE Require Export Definitions.Gaussians Definitions.LinearOle Proofs.Contexts.Rounds.

Lemma dot_sym d u v : dot d u v = dot d v u.
Proof. apply sum_ext; intros; ring. Qed.

Lemma dot_linear d w u v k t : (forall i, (i < d)%nat -> w i = u i + k * v i) ->
  dot d w t = dot d u t + k * dot d v t.
Proof. intros H; unfold dot; rewrite <- sum_scale, <- sum_plus; apply sum_ext; intros; rewrite H
  by easy; ring. Qed.

Lemma dot_linear_right d w u v k t : (forall i, (i < d)%nat -> w i = u i + k * v i) ->
  dot d t w = dot d t u + k * dot d t v.
Proof. rewrite !(dot_sym d t); apply dot_linear. Qed.

Lemma dot_ext d t u v : (forall i, (i < d)%nat -> u i = v i) -> dot d t u = dot d t v.
Proof. intros H; apply sum_ext; intros; now rewrite H. Qed.

Lemma dot_zero d t : dot d t (fun _ => 0) = 0.
Proof. unfold dot; rewrite sum_scale_right; ring. Qed.

Lemma dot_nonneg d u : 0 <= dot d u u.
Proof. apply sum_nonneg; intros; nra. Qed.

Lemma dot_last m u v : dot (S m) u v = dot m u v + u m * v m.
Proof. easy. Qed.

Lemma set_arm_here u m c : set_arm u m c m = c.
Proof. unfold set_arm; now rewrite Nat.eqb_refl. Qed.

Lemma set_arm_below u m c i : (i < m)%nat -> set_arm u m c i = u i.
Proof. intros; unfold set_arm; destruct (Nat.eqb_spec i m); [lia | easy]. Qed.

Lemma dot_below m t u c : dot m t (set_arm u m c) = dot m t u.
Proof. apply dot_ext, set_arm_below. Qed.

Lemma discriminant a b c : 0 <= c -> (forall t, 0 <= a + 2 * t * b + t ^ 2 * c) -> b ^ 2 <= a * c.
Proof.
  intros [Hc | <-] H.
  - specialize (H (- b / c)); replace (a + _ + _) with ((a * c - b ^ 2) / c) in H by (field; lra).
    apply Rle_div_r in H; lra.
  - destruct (Req_dec b 0) as [-> |]; [lra|]; specialize (H (- (a + 1) / (2 * b))).
    replace (a + _ + _) with (-1) in H by now field. lra.
Qed.

Lemma dot_cauchy d u v : dot d u v ^ 2 <= dot d u u * dot d v v.
Proof.
  apply discriminant; [apply dot_nonneg|]; intros t;
    pose proof (dot_nonneg d (fun i => u i + t * v i)) as H.
  rewrite (dot_linear d _ u v t), !(dot_linear_right d (fun i => u i + t * v i) u v t) in H by easy.
  rewrite (dot_sym d v u) in H; lra.
Qed.

Lemma dot_columns d s xi g : dot d g (combine_columns d s xi) = dot d xi (fun j => dot d (s j) g).
Proof.
  unfold dot, combine_columns; rewrite !mix_sum; rewrite sum_swap.
  apply sum_ext; intros; apply sum_ext; intros; ring.
Qed.

Definition form (d : nat) (V : nat -> point) (u v : point) := dot d u (fun i => dot d (V i) v).
Definition is_definite (d : nat) (lambda : R) (V : nat -> point) :=
  0 < lambda /\ (forall i j, V i j = V j i) /\ forall u, lambda * dot d u u <= form d V u u.
Definition solves (d : nat) (V : nat -> point) (g y : point) := forall i, (i < d)%nat ->
  dot d (V i) y = g i.

Lemma form_solved d V g y u : solves d V g y -> form d V u y = dot d u g.
Proof. apply dot_ext. Qed.

Section Definite.
Context {d : nat} {lambda : R} {V : nat -> point} (HV : is_definite d lambda V).

Lemma form_sym u v : form d V u v = form d V v u.
Proof.
  unfold form, dot; rewrite mix_sum; apply sum_ext; intros; rewrite <- sum_scale.
  apply sum_ext; intros; rewrite (proj1 (proj2 HV)); ring.
Qed.

Lemma form_nonneg u : 0 <= form d V u u.
Proof. destruct HV as (? & _ & H); specialize (H u); pose proof (dot_nonneg d u); nra. Qed.

Lemma form_linear w u v k t : (forall i, w i = u i + k * v i) ->
  form d V w t = form d V u t + k * form d V v t.
Proof. intros; now apply dot_linear. Qed.

Lemma form_cauchy u v : form d V u v ^ 2 <= form d V u u * form d V v v.
Proof.
  apply discriminant; [apply form_nonneg|]; intros t; set (w i := u i + t * v i).
  pose proof (form_nonneg w) as H.
  rewrite (form_linear w u v t), !(form_sym _ w), !(form_linear w u v t), (form_sym v u) in H
    by easy; lra.
Qed.
End Definite.

Definition reduce (m : nat) (V : nat -> point) (g : point) : point :=
  fun i => g i - g m / V m m * V m i.

Lemma dot_eliminate m V i u : dot m (eliminate m V i) u = dot m (V i) u - V i m / V m m * dot m
  (V m) u.
Proof. rewrite (dot_linear m _ (V i) (V m) (- (V i m / V m m))); unfold eliminate; intros;
  ring. Qed.

Lemma dot_reduce m V g u : dot m (reduce m V g) u = dot m g u - g m / V m m * dot m (V m) u.
Proof. rewrite (dot_linear m _ g (V m) (- (g m / V m m))); unfold reduce; intros; ring. Qed.

Lemma eliminate_definite m lambda V : is_definite (S m) lambda V ->
  lambda <= V m m /\ is_definite m lambda (eliminate m V).
Proof.
  intros (positive & sym & large).
  assert (split : forall u c, form (S m) V (set_arm u m c) (set_arm u m c)
    = form m V u u + 2 * c * dot m (V m) u + c ^ 2 * V m m).
  { intros; unfold form; rewrite !dot_last, dot_sym, !dot_below, set_arm_here.
    rewrite (dot_linear m _ (fun i => dot m (V i) u) (V m) c), (dot_sym m u); [ring|].
    intros; rewrite dot_last, dot_below, set_arm_here, (sym i m); ring. }
  assert (lifted : forall u c, lambda * (dot m u u + c ^ 2)
    <= form m V u u + 2 * c * dot m (V m) u + c ^ 2 * V m m).
  { intros; rewrite <- split; eapply Rle_trans; [|apply large].
    rewrite dot_last, dot_below, (dot_sym m (set_arm _ _ _)), dot_below, set_arm_here; lra. }
  assert (lambda <= V m m).
  { specialize (lifted (fun _ => 0) 1); unfold form in lifted.
    rewrite (dot_sym m _ (fun i => dot _ _ _)), !dot_zero in lifted; lra. }
  repeat split; auto.
  - intros; unfold eliminate; rewrite (sym i j), (sym i m), (sym j m); field; lra.
  - intros u; set (b := dot m (V m) u); specialize (lifted u (- b / V m m)); fold b in lifted.
    unfold form at 1; rewrite (dot_linear_right m (fun i => dot m (eliminate m V i) u)
      (fun i => dot m (V i) u) (V m) (- b / V m m))
      by (intros; rewrite dot_eliminate, (sym i m); unfold b; field; lra).
    rewrite (dot_sym m u (V m)); fold b (form m V u u); pose proof (pow2_ge_0 (- b / V m m)).
    replace ((- b / V m m) ^ 2 * V m m) with (- (- b / V m m * b)) in lifted by (field; lra); nra.
Qed.

Lemma solves_eliminated m V g y : (forall i j, V i j = V j i) -> 0 < V m m ->
  solves (S m) V g y <->
  solves m (eliminate m V) (reduce m V g) y /\ y m = (g m - dot m (V m) y) / V m m.
Proof.
  intros sym pivot; split.
  - intros H; pose proof (H m (le_n _)) as last; rewrite dot_last in last; split;
    [|rewrite <- last; field; lra].
    intros i Hi; unfold reduce; rewrite dot_eliminate, <- last, <- (H i), dot_last, (sym i m)
      by lia; field; lra.
  - intros [H last] i Hi; rewrite dot_last, last; destruct (Nat.eq_dec i m) as [->|]; [field; lra|].
    specialize (H i ltac:(lia)); unfold reduce in H; rewrite dot_eliminate, (sym m i) in H;
      unfold Rdiv in *; lra.
Qed.

(* Every positive definite matrix has an inverse root, so the theorems are about a real agent. *)
Lemma triangular_root_inverts d lambda : forall V, is_definite d lambda V ->
  is_inverse_root d V (triangular_root d V).
Proof.
  induction d as [|m IH]; intros V HV g; [intros i; lia|].
  destruct (eliminate_definite _ _ _ HV) as [pivot rest]; destruct HV as (positive & sym & _).
  set (s := triangular_root m (eliminate m V)); set (y' := precondition m s (reduce m V g)).
  set (y := precondition (S m) _ g); assert (0 < sqrt (V m m)) by (apply sqrt_lt_R0; lra).
  assert (column : forall j, (j < m)%nat ->
    triangular_root (S m) V j = set_arm (s j) m (- dot m (V m) (s j) / V m m)).
  { intros j Hj; cbn [triangular_root]; destruct (Nat.eqb_spec j m); [lia | easy]. }
  assert (entry : forall i, y i = sum m
    (fun j => dot m (s j) (reduce m V g) * triangular_root (S m) V j i)
    + g m / sqrt (V m m) * set_arm (fun _ => 0) m (/ sqrt (V m m)) i).
  { intros i; unfold y, precondition, combine_columns; cbn [sum]; f_equal.
    - apply sum_ext; intros j Hj; f_equal.
      rewrite column, !(dot_sym _ _ (reduce _ _ _)), dot_reduce, dot_sym, dot_last, dot_below,
        set_arm_here by easy.
      field; lra.
    - cbn [triangular_root]; rewrite Nat.eqb_refl, dot_sym, dot_last, dot_below, dot_zero,
      set_arm_here; field; lra. }
  assert (same : forall t, dot m t y = dot m t y').
  { intros; apply dot_ext; intros i Hi; rewrite entry, set_arm_below, Rmult_0_r, Rplus_0_r by easy.
    apply sum_ext; intros; now rewrite column, set_arm_below. }
  apply solves_eliminated; [easy | lra|]; split; [intros i Hi; rewrite same; now apply IH|].
  rewrite same, entry, set_arm_here; unfold y', precondition; rewrite dot_columns.
  rewrite (sum_ext _ _ (fun j => dot m (s j) (reduce m V g) * dot m (s j) (V m) * - / V m m)),
    sum_scale_right
    by (intros; rewrite column, set_arm_here, (dot_sym m (V m)) by easy; field; lra).
  unfold dot at 3; rewrite <- (sqrt_sqrt (V m m)) at 1 4 by lra; field; lra.
Qed.

Fixpoint logdet (d : nat) (V : nat -> point) : R :=
  match d with O => 0 | S m => ln (V m m) + logdet m (eliminate m V) end.

(* det(V + c·xxᵀ) = det V · (1 + c·x·V⁻¹x). *)
Lemma logdet_grows lambda y d : forall V c x, is_definite d lambda V -> 0 <= c -> solves d V x y ->
  logdet d (fun i j => V i j + c * (x i * x j)) = logdet d V + ln (1 + c * dot d x y).
Proof.
  induction d as [|m IH]; intros V c x HV Hc solved; cbn [logdet].
  { unfold dot; simpl; rewrite Rmult_0_r, Rplus_0_r, ln_1; ring. }
  destruct (eliminate_definite _ _ _ HV) as [pivot rest]; destruct HV as (positive & sym & _).
  apply solves_eliminated in solved as [solved last]; [|easy | lra].
  set (p := V m m + c * (x m * x m)); assert (0 < p) by (unfold p; nra).
  assert (0 <= c * V m m / p) by (apply Rdiv_le_0_compat; nra).
  replace (eliminate m (fun i j => _))
    with (fun i j => eliminate m V i j + c * V m m / p * (reduce m V x i * reduce m V x j)).
  2: { extensionality i; extensionality j; unfold eliminate, reduce, p in *.
       rewrite (sym i m); field; lra. }
  rewrite IH by easy; set (w := dot m (reduce m V x) y).
  assert (0 <= w) by (unfold w; rewrite dot_sym, <- (form_solved _ _ _ _ _ solved);
    apply (form_nonneg rest)).
  replace (1 + c * dot (S m) x y) with (p * (1 + c * V m m / p * w) / V m m)
    by (unfold w; rewrite dot_last, dot_reduce, last; unfold p in *; field; lra).
  assert (0 < 1 + c * V m m / p * w) by nra; rewrite ln_div, ln_mult by nra; ring.
Qed.

(* Each pivot lies between λ and its entry of the diagonal. *)
Lemma logdet_between lambda c d : 0 < c -> forall V, is_definite d lambda V ->
  INR d * ln lambda <= logdet d V <= INR d * (ln c - 1) + sum d (fun i => V i i) / c.
Proof.
  intros Hc; induction d as [|m IH]; intros V HV; [simpl; lra|]; rewrite S_INR; cbn [logdet sum].
  destruct (eliminate_definite _ _ _ HV) as [pivot rest%IH]; destruct HV as (positive & sym & _).
  pose proof (ln_le _ _ positive pivot); pose proof (Rinv_0_lt_compat _ Hc).
  pose proof (ln_tangent (V m m / c) ltac:(nra)) as L; rewrite ln_div in L by lra.
  assert (sum m (fun i => eliminate m V i i) <= sum m (fun i => V i i)); [|unfold Rdiv in *; nra].
  apply sum_le; intros i _; unfold eliminate; rewrite (sym m i).
  pose proof (Rinv_0_lt_compat (V m m) ltac:(lra)); pose proof (pow2_ge_0 (V i m)); nra.
Qed.
