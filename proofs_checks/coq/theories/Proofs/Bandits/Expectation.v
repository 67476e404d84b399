(* The rules of expectation over T rounds of play.

   possible                            the histories that a learner can produce
   expect_plus, expect_scale, …        linearity
   expect_le                           monotonicity, on possible histories
   supermartingale                     what does not grow in a round does not grow in T rounds
   total_by_arm, expected_total        a sum along a history, arm by arm (eq. I.2) *)
From Coq Require Export List.
From OLE Require Export Definitions.Bandits Proofs.Analysis.Link.
Export ListNotations.

Fixpoint possible (K : nat) (pi : learner) (h : history) : Prop :=
  match h with
  | [] => True
  | (a, _) :: earlier => possible K pi earlier /\ (a < K)%nat /\ 0 < pi earlier a
  end.

Definition are_chances (p : nat -> R) := forall a, 0 <= p a <= 1.

Lemma sigmoid_chances (z : nat -> R) : are_chances (fun a => sigmoid (z a)).
Proof. intros a; pose proof (sigmoid_range (z a)); lra. Qed.

Lemma total_by_arm K pi cost h :
  possible K pi h -> total cost h = sum K (fun a => cost a * INR (pulls a h)).
Proof.
  induction h as [|[b w] h IH]; simpl; [rewrite sum_scale_right; lra|].
  intros (Hh & Hb & _); rewrite IH, <- (sum_single K b cost), <- sum_plus by easy.
  apply sum_ext; intros a _; rewrite plus_INR, (Nat.eqb_sym a); destruct (b =? a); simpl; lra.
Qed.

Lemma total_constant c h : total (fun _ => c) h = c * INR (length h).
Proof. induction h as [|[] h]; cbn [total length]; [simpl | rewrite S_INR]; lra. Qed.

Lemma pulls_le a h : (pulls a h <= length h)%nat.
Proof. induction h as [|[b w] h]; simpl; [|destruct (b =? a)]; lia. Qed.

Section Play.
Context {K : nat} {p : nat -> R} {pi : learner}.
Notation E := (expect K p pi).

Lemma expect_ext T f g : (forall h, f h = g h) -> E T f = E T g.
Proof. intros H; f_equal; now apply functional_extensionality. Qed.

Lemma expect_plus T : forall f g, E T (fun h => f h + g h) = E T f + E T g.
Proof.
  induction T; intros; simpl; [easy|]; rewrite <- IHT; apply expect_ext; intros h.
  unfold one_round; rewrite <- sum_plus; apply sum_ext; intros; ring.
Qed.

Lemma expect_scale T c : forall f, E T (fun h => c * f h) = c * E T f.
Proof.
  induction T; intros; simpl; [easy|]; rewrite <- IHT; apply expect_ext; intros h.
  unfold one_round; rewrite <- sum_scale; apply sum_ext; intros; ring.
Qed.

Lemma expect_minus T f g : E T (fun h => f h - g h) = E T f - E T g.
Proof.
  rewrite (expect_ext _ _ (fun h => f h + -1 * g h)), expect_plus, expect_scale; intros; ring.
Qed.

Hypothesis valid : is_learner K pi.

Lemma one_round_constant c h : sum K (fun a => pi h a * c) = c.
Proof. rewrite sum_scale_right, (proj2 (valid h)); ring. Qed.

Lemma expect_constant T c : E T (fun _ => c) = c.
Proof.
  induction T; simpl; [easy|]; etransitivity; [|apply IHT]; apply expect_ext; intros h.
  etransitivity; [|apply (one_round_constant c h)]; apply sum_ext; intros; ring.
Qed.

Lemma expect_sum T n (f : nat -> history -> R) :
  E T (fun h => sum n (fun i => f i h)) = sum n (fun i => E T (f i)).
Proof. induction n; simpl; [apply expect_constant | now rewrite expect_plus, IHn]. Qed.

(* It is enough to bound the outcome of each arm. *)
Lemma one_round_le f h c :
  (forall a, (a < K)%nat -> p a * f ((a, true) :: h) + (1 - p a) * f ((a, false) :: h) <= c) ->
  one_round K p pi f h <= c.
Proof.
  intros H; rewrite <- (one_round_constant c h); apply sum_le; intros a Ha.
  apply Rmult_le_compat_l; [apply valid | auto].
Qed.

Hypothesis chances : are_chances p.

Lemma expect_le T : forall f g,
  (forall h, possible K pi h -> length h = T -> f h <= g h) -> E T f <= E T g.
Proof.
  induction T; intros f g H; simpl; [now apply H|]; apply IHT; intros h Hh HT.
  apply sum_le; intros a Ha; destruct (proj1 (valid h) a) as [Hpi | <-]; [|lra].
  assert (B : forall w, f ((a, w) :: h) <= g ((a, w) :: h)) by (intros; apply H; simpl; auto).
  pose proof (B true); pose proof (B false); pose proof (chances a).
  apply Rmult_le_compat_l; nra.
Qed.

Lemma expect_eq T f g : (forall h, possible K pi h -> length h = T -> f h = g h) -> E T f = E T g.
Proof. intros H; apply Rle_antisym; apply expect_le; intros; rewrite H; auto; lra. Qed.

Lemma expect_nonneg T f : (forall h, 0 <= f h) -> 0 <= E T f.
Proof. intros H; rewrite <- (expect_constant T 0); apply expect_le; auto. Qed.

Lemma supermartingale f c :
  (forall h, one_round K p pi f h <= f h + c) -> forall T, E T f <= f [] + INR T * c.
Proof.
  intros H T; induction T; [simpl; lra|]; rewrite S_INR; cbn [expect].
  eapply Rle_trans; [apply expect_le; intros; apply H|]; rewrite expect_plus, expect_constant; lra.
Qed.

(* An expected total cost is the sum of costs times expected pulls. *)
Lemma expected_total T cost :
  E T (total cost) = sum K (fun a => cost a * expected_pulls K p pi T a).
Proof.
  rewrite (expect_eq _ _ _ (fun h Hh _ => total_by_arm K pi cost h Hh)), expect_sum.
  apply sum_ext; intros; apply expect_scale.
Qed.

Lemma expected_pulls_nonneg T a : 0 <= expected_pulls K p pi T a.
Proof. apply expect_nonneg; intros; apply pos_INR. Qed.

Lemma expected_pulls_sum T : sum K (expected_pulls K p pi T) = INR T.
Proof.
  rewrite (sum_ext _ _ (fun a => 1 * expected_pulls K p pi T a)), <- expected_total by (intros;
    ring).
  rewrite <- (expect_constant T (INR T)); apply expect_eq; intros h _ <-; rewrite total_constant;
    ring.
Qed.
End Play.

Lemma uniform_is_learner K : (1 <= K)%nat -> is_learner K (fun _ _ => 1 / INR K).
Proof.
  intros H%INR_ge_1 h; split;
    [intros; apply Rdiv_le_0_compat; lra | rewrite sum_constant; field; lra].
Qed.
