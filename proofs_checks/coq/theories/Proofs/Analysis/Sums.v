(* Finite sums, maxima and indicators.

   sum_ext, sum_le, sum_plus, sum_scale, sum_swap, …   the rules of finite sums
   argmax_lt, maximum_ge                               what argmax finds
   for_large_and                                       two things hold together for large T *)
From Coq Require Export Reals Lra Lia Psatz FunctionalExtensionality.
From OLE Require Export Definitions.Functions.
Open Scope R_scope.

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. induction n; intros H; simpl; [easy | rewrite IHn, H; auto]. Qed.

(* Sums respect order. *)
Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; intros H; simpl; [lra | apply Rplus_le_compat; auto]. Qed.

(* A sum of equal terms. *)
Lemma sum_constant n c : sum n (fun _ => c) = INR n * c.
Proof. induction n; [simpl; lra | rewrite S_INR; simpl; lra]. Qed.

Lemma sum_plus n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; simpl; lra. Qed.

(* The sum of differences is the difference of sums. *)
Lemma sum_minus n f g : sum n (fun i => f i - g i) = sum n f - sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; simpl; nra. Qed.

Lemma sum_scale_right n c f : sum n (fun i => f i * c) = sum n f * c.
Proof. induction n; simpl; nra. Qed.

(* Two finite sums commute. *)
Lemma sum_swap n m (f : nat -> nat -> R) :
  sum n (fun i => sum m (f i)) = sum m (fun j => sum n (fun i => f i j)).
Proof. induction n; simpl; [rewrite sum_constant; lra | now rewrite sum_plus, IHn]. Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun i => f (S i)).
Proof. induction n; simpl in *; lra. Qed.

Lemma sum_split n m f : sum (n + m) f = sum n f + sum m (fun i => f (n + i)%nat).
Proof. induction m; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; simpl; lra. Qed.

Lemma sum_nonneg n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= sum n f.
Proof. intros H; apply sum_le in H; rewrite sum_constant in H; lra. Qed.

Lemma sum_single n a (f : nat -> R) :
  (a < n)%nat -> sum n (fun i => if i =? a then f i else 0) = f a.
Proof.
  induction n; intros H; [lia|]; simpl; destruct (Nat.eqb_spec n a) as [->|];
    [|rewrite IHn by lia; lra].
  rewrite (sum_ext _ _ (fun _ => 0)), sum_constant; [lra|].
  intros i Hi; destruct (Nat.eqb_spec i a); [lia | easy].
Qed.

(* One of several nonnegative terms is at most their sum. *)
Lemma sum_term n f a : (forall i, (i < n)%nat -> 0 <= f i) -> (a < n)%nat -> f a <= sum n f.
Proof.
  intros H Ha; rewrite <- (sum_single n a f Ha); apply sum_le.
  intros i Hi; destruct (i =? a); auto; lra.
Qed.

Lemma sum_positive n f : (1 <= n)%nat -> (forall i, 0 < f i) -> 0 < sum n f.
Proof. intros Hn H; apply Rlt_le_trans with (f O); auto; apply sum_term; auto with real. Qed.

(* Differences of neighbours telescope. *)
Lemma sum_telescope n (F : nat -> R) : sum n (fun i => F (S i) - F i) = F n - F O.
Proof. induction n; simpl; lra. Qed.

(* So do sums from 1. *)
Lemma sum_to_le n f g : (forall i, (1 <= i <= n)%nat -> f i <= g i) -> sum_to n f <= sum_to n g.
Proof. intros H; apply sum_le; intros; apply H; lia. Qed.

Lemma sum_to_nonneg n f : (forall i, (1 <= i <= n)%nat -> 0 <= f i) -> 0 <= sum_to n f.
Proof. intros H; apply sum_nonneg; intros; apply H; lia. Qed.

Lemma sum_to_term n f a : (forall i, 0 <= f i) -> (1 <= a <= n)%nat -> f a <= sum_to n f.
Proof. intros H Ha; destruct a; [lia|]; apply (sum_term n (fun i => f (S i))); auto; lia. Qed.

(* Terms below differences of neighbours have a sum below the difference of the ends. *)
Lemma sum_to_telescope n f (F : nat -> R) :
  (forall i, f (S i) <= F (S i) - F i) -> sum_to n f <= F n - F O.
Proof. intros H; rewrite <- sum_telescope; apply sum_le; auto. Qed.

Lemma argmax_lt n f : (1 <= n)%nat -> (argmax n f < n)%nat.
Proof.
  induction n; intros H; [lia|]; simpl; destruct Rlt_dec; [lia|].
  destruct n; [simpl|]; lia.
Qed.

Lemma maximum_ge n f a : (a < n)%nat -> f a <= maximum n f.
Proof.
  unfold maximum; induction n; intros H; [lia|]; simpl.
  destruct (Nat.eq_dec a n) as [->|]; [|specialize (IHn ltac:(lia))]; destruct Rlt_dec; lra.
Qed.

Lemma maximum_is n f a : (a < n)%nat -> (forall b, (b < n)%nat -> f b <= f a) -> maximum n f = f a.
Proof. intros Ha H; apply Rle_antisym; [apply H, argmax_lt; lia | now apply maximum_ge]. Qed.

Lemma reaches_range x y : 0 <= reaches x y <= 1.
Proof. unfold reaches; destruct Rle_dec; lra. Qed.

Lemma INR_ge_1 n : (1 <= n)%nat -> 1 <= INR n.
Proof. apply (le_INR 1). Qed.

Lemma for_large_and (P Q : nat -> Prop) :
  for_large P -> for_large Q -> for_large (fun T => P T /\ Q T).
Proof. intros [a Ha] [b Hb]; exists (a + b)%nat; split; [apply Ha | apply Hb]; lia. Qed.

Lemma for_large_imply (P Q : nat -> Prop) : for_large P -> (forall T, P T -> Q T) -> for_large Q.
Proof. intros [a Ha] H; exists a; auto. Qed.

Lemma for_large_INR x : for_large (fun T => x < INR T).
Proof.
  destruct (archimed x) as [H _]; exists (Z.to_nat (up x)); intros T HT.
  rewrite INR_IZR_INZ; apply (Rlt_le_trans _ _ _ H), IZR_le; lia.
Qed.
