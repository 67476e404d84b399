(* Computing with the expectation of a law.

   mean_is       "f has the mean m", closed under linear combinations and finite sums
   average       a tactic: take expectations on both sides of a pointwise inequality *)
From Coq Require Classical_Prop.
From OLE Require Export Definitions.Laws Definitions.Coin Proofs.Analysis.Sums.

Section Means.
Context {Omega : Type} (Pr : law Omega).

Definition mean_is f m := has_mean Pr f /\ mean Pr f = m.

Lemma mean_is_own f : has_mean Pr f -> mean_is f (mean Pr f).
Proof. easy. Qed.

Lemma mean_is_ext f g m : mean_is f m -> (forall w, f w = g w) -> mean_is g m.
Proof. intros H E; now rewrite <- (functional_extensionality f g E). Qed.

Lemma mean_is_constant c : mean_is (fun _ => c) c.
Proof. apply mean_constant. Qed.

Lemma mean_is_linear a f g m n h k : mean_is f m -> mean_is g n ->
  (forall w, a * f w + g w = h w) -> k = a * m + n -> mean_is h k.
Proof. intros [F <-] [G <-] E ->; exact (mean_is_ext _ _ _ (mean_linear _ Pr a f g F G) E). Qed.

Lemma mean_is_plus f g m n : mean_is f m -> mean_is g n -> mean_is (fun w => f w + g w) (m + n).
Proof. intros F G; apply (mean_is_linear 1 _ _ _ _ _ _ F G); intros; ring. Qed.

Lemma mean_is_minus f g m n : mean_is f m -> mean_is g n -> mean_is (fun w => f w - g w) (m - n).
Proof. intros F G; apply (mean_is_linear (-1) _ _ _ _ _ _ G F); intros; ring. Qed.

Lemma mean_is_scale a f m : mean_is f m -> mean_is (fun w => a * f w) (a * m).
Proof. intros F; apply (mean_is_linear a _ _ _ _ _ _ F (mean_is_constant 0)); intros; ring. Qed.

(* The mean of a sum is the sum of the means. *)
Lemma mean_is_sum n (f : nat -> Omega -> R) m : (forall i, (i < n)%nat -> mean_is (f i) (m i)) ->
  mean_is (fun w => sum n (fun i => f i w)) (sum n m).
Proof. induction n; intros H; simpl; [apply mean_is_constant | apply mean_is_plus; auto]. Qed.

Lemma mean_is_le f g : (forall w, f w <= g w) -> forall m n, mean_is f m -> mean_is g n -> m <= n.
Proof.
  intros H m n F G; destruct (mean_is_minus _ _ _ _ G F) as [D E].
  apply mean_nonnegative in D; [lra | intros w; specialize (H w); lra].
Qed.

Lemma mean_is_eq f g : (forall w, f w = g w) -> forall m n, mean_is f m -> mean_is g n -> m = n.
Proof. intros H m n F [_ <-]; symmetry; apply (mean_is_ext _ _ _ F H). Qed.

Lemma mean_between f lo hi : has_mean Pr f -> (forall w, lo <= f w <= hi) -> lo <= mean Pr f <= hi.
Proof.
  intros F H; split; [apply (mean_is_le (fun _ => lo) f) | apply (mean_is_le f (fun _ => hi))];
    auto using mean_is_constant, mean_is_own; apply H.
Qed.

Lemma mean_is_reached f m : mean_is f m -> exists w, f w <= m.
Proof.
  intros F; apply Classical_Prop.NNPP; intros none.
  destruct (mean_is_minus _ _ _ _ F (mean_is_constant m)) as [D E].
  apply mean_positive in D; [lra|]; intros w; destruct (Rle_dec (f w) m); [destruct none|]; eauto; lra.
Qed.

(* A mean lies between two values. *)
Lemma mean_is_straddled f : has_mean Pr f -> exists low high, f low <= mean Pr f <= f high.
Proof.
  intros F%mean_is_own; destruct (mean_is_reached _ _ F) as [low ?].
  destruct (mean_is_reached _ _ (mean_is_scale (-1) _ _ F)) as [high ?]; exists low, high; lra.
Qed.
End Means.

(* Constant factors must stand on the left. *)
Ltac find_mean :=
  first [ eassumption | apply mean_is_own; assumption | apply mean_is_constant
        | apply mean_is_plus; find_mean | apply mean_is_minus; find_mean
        | apply mean_is_scale; find_mean ].

(* Leaves the pointwise relation, and then the goal with the averaged one as a premise. *)
Tactic Notation "average" constr(Pr) constr(f) "<=" constr(g) :=
  let pointwise := fresh in
  assert (pointwise : forall w, f w <= g w); cbv beta;
  [| generalize (mean_is_le Pr f g pointwise _ _ ltac:(find_mean) ltac:(find_mean));
    clear pointwise].

Tactic Notation "average" constr(Pr) constr(f) "=" constr(g) :=
  let pointwise := fresh in
  assert (pointwise : forall w, f w = g w); cbv beta;
  [| generalize (mean_is_eq Pr f g pointwise _ _ ltac:(find_mean) ltac:(find_mean));
    clear pointwise].

(* Closes the hypotheses of an example whose parts are all explicit. *)
Ltac by_inspection :=
  cbv zeta; repeat split; intros; repeat match goal with side : bool |- _ => destruct side end;
  unfold sum_to; simpl; try lia; try lra.
