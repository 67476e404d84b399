(* Expectations with contexts.

   expect_along      an expected sum along the history is a sum over rounds
   compare_rounds    so it is enough to compare two costs in each context
   ville             a nonnegative supermartingale rarely ever gets large *)
From OLE Require Export Definitions.Ole Definitions.Contexts Proofs.Bandits.Expectation.

Lemma sum_pairs n m (f : nat -> nat -> R) :
  sum (n * m) (fun q => f (q / m)%nat (q mod m)%nat) = sum n (fun c => sum m (f c)).
Proof.
  induction n; [easy|]; rewrite Nat.mul_succ_l, sum_split, IHn; cbn [sum]; f_equal.
  apply sum_ext; intros a Ha; f_equal; symmetry.
  - apply (Nat.div_unique _ _ _ a); lia.
  - apply (Nat.mod_unique _ _ n); lia.
Qed.

Definition is_law (n : nat) (p : nat -> R) := (forall a, 0 <= p a) /\ sum n p = 1.

Lemma mix_le n p f g : is_law n p -> (forall a, (a < n)%nat -> f a <= g a) ->
  sum n (fun a => p a * f a) <= sum n (fun a => p a * g a).
Proof. intros [Hp _] H; apply sum_le; intros; apply Rmult_le_compat_l; auto. Qed.

Lemma mix_constant n p c : is_law n p -> sum n (fun a => p a * c) = c.
Proof. intros [_ H]; rewrite sum_scale_right, H; ring. Qed.

Lemma mix_below n p f c : is_law n p -> (forall a, (a < n)%nat -> f a <= c) ->
  sum n (fun a => p a * f a) <= c.
Proof. intros Hp H; rewrite <- (mix_constant n p c Hp); now apply mix_le. Qed.

Lemma mix_above n p f c : is_law n p -> (forall a, (a < n)%nat -> c <= f a) ->
  c <= sum n (fun a => p a * f a).
Proof. intros Hp H; rewrite <- (mix_constant n p c Hp); now apply mix_le. Qed.

Lemma mix_affine n p f k c : is_law n p ->
  sum n (fun a => p a * (k * f a + c)) = k * sum n (fun a => p a * f a) + c.
Proof.
  intros Hp; rewrite <- (mix_constant n p c Hp) at 1; rewrite <- sum_scale, <- sum_plus.
  apply sum_ext; intros; ring.
Qed.

Lemma mix_plus n p f g :
  sum n (fun a => p a * (f a + g a)) = sum n (fun a => p a * f a) + sum n (fun a => p a * g a).
Proof. rewrite <- sum_plus; apply sum_ext; intros; ring. Qed.

Lemma mix_scale n p k f : sum n (fun a => p a * (k * f a)) = k * sum n (fun a => p a * f a).
Proof. rewrite <- sum_scale; apply sum_ext; intros; ring. Qed.

Lemma mix_sum n m p (f : nat -> nat -> R) :
  sum n (fun a => p a * sum m (f a)) = sum m (fun i => sum n (fun a => p a * f a i)).
Proof. rewrite <- sum_swap; apply sum_ext; intros; now rewrite sum_scale. Qed.

Lemma first_best_mean K score f : (1 <= K)%nat ->
  sum K (fun a => first_best K score a * f a) = f (argmax K score).
Proof.
  intros HK; rewrite <- (sum_single K _ f (argmax_lt K score HK)); apply sum_ext; intros a _.
  unfold first_best; destruct (a =? _); ring.
Qed.

Lemma first_best_law K score : (1 <= K)%nat -> is_law K (first_best K score).
Proof.
  split; [intros; unfold first_best; destruct (_ =? _); lra|].
  rewrite <- (first_best_mean K score (fun _ => 1)) by easy; apply sum_ext; intros; ring.
Qed.

Lemma along_plus S f g h : along S (fun h c a => f h c a + g h c a) h = along S f h + along S g h.
Proof. induction h as [|[]]; simpl; unfold asked; lra. Qed.

Lemma along_scale S k f h : along S (fun h c a => k * f h c a) h = k * along S f h.
Proof. induction h as [|[]]; simpl; unfold asked; [|rewrite IHh]; ring. Qed.

Lemma along_le S f g h : (forall h c a, f h c a <= g h c a) -> along S f h <= along S g h.
Proof. intros H; induction h as [|[]]; simpl; [lra | apply Rplus_le_compat; [easy | apply H]]. Qed.

Lemma along_rounds S f h : along S (fun h _ _ => f (length h)) h = sum (length h) f.
Proof. induction h as [|[]]; simpl; unfold asked; lra. Qed.

Lemma along_constant S k h : along S (fun _ _ _ => k) h = INR (length h) * k.
Proof. rewrite <- sum_constant; apply (along_rounds S (fun _ => k)). Qed.

Fixpoint peak (f : history -> R) (h : history) : R :=
  match h with [] => f [] | _ :: earlier => Rmax (peak f earlier) (f h) end.

Lemma peak_ge f h : f h <= peak f h.
Proof. destruct h; [apply Rle_refl | apply Rmax_r]. Qed.

(* Ville's inequality: stop the process where it first reaches c. *)
Lemma ville K p pi f c T : is_learner K pi -> are_chances p -> 0 < c -> (forall h, 0 <= f h) ->
  (forall h a, p a * f ((a, true) :: h) + (1 - p a) * f ((a, false) :: h) <= f h) ->
  expect K p pi T (fun h => reaches (peak f h) c) <= f [] / c.
Proof.
  intros valid chances Hc positive falls.
  set (stopped h := if Rle_dec c (peak f h) then c else f h).
  apply Rle_div_r; [easy|]; rewrite Rmult_comm, <- expect_scale.
  apply Rle_trans with (expect K p pi T stopped).
  { apply expect_le; auto; intros h _ _; unfold stopped, reaches; specialize (positive h).
    destruct Rle_dec; lra. }
  eapply Rle_trans; [apply (supermartingale valid chances _ 0)|].
  - intros h; apply one_round_le; [easy|]; intros a _; specialize (falls h a);
    specialize (chances a).
    unfold stopped; cbn [peak]; unfold Rmax; repeat destruct Rle_dec; nra.
  - unfold stopped; cbn [peak]; destruct Rle_dec; lra.
Qed.

Section Rounds.
Context {S : setting} {pi : context_policy} (HS : is_setting S) (Hpi : is_policy S pi).
Context {z : nat -> nat -> R}.
Notation E := (expect_in S z pi).

Definition round_mean (f : history -> nat -> nat -> R) (h : history) :=
  sum (contexts S) (fun c => nature S h c * sum (arms S) (fun a => pi h c a * f h c a)).

Lemma round_mean_is f h :
  sum (contexts S * arms S) (fun q => questions S pi h q * asked S (f h) q) = round_mean f h.
Proof.
  unfold questions, asked; rewrite (sum_pairs _ _ (fun c a => nature S h c * pi h c a * f h c a)).
  apply sum_ext; intros; rewrite <- sum_scale; apply sum_ext; intros; ring.
Qed.

Lemma round_mean_of_context f h :
  round_mean (fun h c _ => f h c) h = sum (contexts S) (fun c => nature S h c * f h c).
Proof. apply sum_ext; intros c _; now rewrite (mix_constant _ _ _ (Hpi c h)). Qed.

Lemma round_mean_of_history f h : round_mean (fun h _ _ => f h) h = f h.
Proof. rewrite (round_mean_of_context (fun h _ => f h)); apply mix_constant, HS. Qed.

Lemma questions_valid : is_learner (contexts S * arms S) (questions S pi).
Proof.
  intros h; split; [intros q; apply Rmult_le_pos; [apply HS | apply Hpi]|].
  rewrite <- (round_mean_of_history (fun _ => 1) h), <- round_mean_is.
  apply sum_ext; intros; unfold asked; ring.
Qed.

Lemma expect_in_le T f g : (forall h, length h = T -> f h <= g h) -> E T f <= E T g.
Proof. intros; apply expect_le; auto using questions_valid, sigmoid_chances. Qed.

Lemma expect_in_constant T c : E T (fun _ => c) = c.
Proof. apply expect_constant, questions_valid. Qed.

Lemma expect_in_below T f c : (forall h, length h = T -> f h <= c) -> E T f <= c.
Proof. intros; rewrite <- (expect_in_constant T c); now apply expect_in_le. Qed.

Lemma expect_in_falls T f :
  (forall h q, let p := sigmoid (asked S z q) in
     p * f ((q, true) :: h) + (1 - p) * f ((q, false) :: h) <= f h) -> E T f <= f [].
Proof.
  intros H; eapply Rle_trans; [apply (supermartingale questions_valid (sigmoid_chances _) _ 0) |
    lra].
  intros h; apply one_round_le; [apply questions_valid|]; intros; rewrite Rplus_0_r; apply H.
Qed.

Lemma expect_along T f : E T (along S f) = sum T (fun t => E t (round_mean f)).
Proof.
  induction T; [easy|]; cbn [sum]; rewrite <- IHT; unfold expect_in; cbn [expect].
  rewrite <- expect_plus; apply expect_ext; intros h.
  rewrite <- round_mean_is, <- (one_round_constant questions_valid (along S f h) h), <- sum_plus.
  apply sum_ext; intros; cbn [along]; ring.
Qed.

Lemma expect_along_plus T f g :
  E T (along S (fun h c a => f h c a + g h c a)) = E T (along S f) + E T (along S g).
Proof. unfold expect_in; rewrite <- expect_plus; apply expect_ext, along_plus. Qed.

Lemma expect_along_scale T k f : E T (along S (fun h c a => k * f h c a)) = k * E T (along S f).
Proof. unfold expect_in; rewrite <- expect_scale; apply expect_ext, along_scale. Qed.

Lemma expect_along_history T f c :
  (forall t, (t < T)%nat -> E t f <= c) -> E T (along S (fun h _ _ => f h)) <= INR T * c.
Proof.
  intros H; rewrite expect_along, <- sum_constant; apply sum_le; intros t Ht.
  unfold expect_in; rewrite (expect_ext _ _ _ (round_mean_of_history f)); now apply H.
Qed.

Lemma compare_rounds T f g :
  (forall h c, (length h < T)%nat ->
     sum (arms S) (fun a => pi h c a * f h c a) <= sum (arms S) (fun a => pi h c a * g h c a)) ->
  E T (along S f) <= E T (along S g).
Proof.
  intros H; rewrite !expect_along; apply sum_le; intros t Ht; apply expect_in_le; intros h <-.
  apply mix_le; [apply HS | auto].
Qed.
End Rounds.
