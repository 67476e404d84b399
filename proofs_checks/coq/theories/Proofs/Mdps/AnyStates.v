(* The value identities of App. F, for any states and actions. *)
From OLE Require Export Definitions.Episodes Proofs.Analysis.Means Proofs.Analysis.Calculus.

Section Process.
Context {State Action : Type} (P : process State Action) (rho : law State) (measurable :
  (State -> R) -> Prop).
Notation closed := (is_closed_for P rho measurable).

Lemma measurable_linear {rule} k f g u : closed rule -> measurable f -> measurable g ->
  (forall s, u s = k * f s + g s) -> measurable u.
Proof. intros H F G E; rewrite (functional_extensionality _ _ E); now apply H. Qed.

Lemma mean_of_linear (Pr : law State) k f g u : has_mean Pr f -> has_mean Pr g ->
  (forall s, u s = k * f s + g s) -> mean Pr u = k * mean Pr f + mean Pr g.
Proof. intros F G E; rewrite (functional_extensionality _ _ E); now apply mean_linear. Qed.

Lemma later_measurable pi n : (forall t, closed (pi t)) -> forall t,
  measurable (later_value P pi t n).
Proof.
  intros H; induction n; intros t; [apply (H t)|].
  apply (measurable_linear 1 (fun s => pay P s (pi t s))
    (forward P (pi t) (later_value P pi (S t) n)) _ (H t));
    [apply H | now apply H | intros; simpl; ring].
Qed.

(* Policies that agree from a step on have the same value from there. *)
Lemma later_agrees pi pi' n : forall t, (forall u, (t <= u)%nat -> pi u = pi' u) ->
  later_value P pi t n = later_value P pi' t n.
Proof.
  induction n; intros t H; [easy|]; extensionality s; simpl; rewrite H, (IHn (S t)); auto; intros;
    apply H; lia.
Qed.

(* Before step h the two hybrids earn the same, and move alike; at h they differ in one action. *)
Lemma hybrids_differ pi best h m : (forall t, closed (pi t) /\ closed (best t)) ->
  let Q s a := pay P s a + mean (successor P s a) (later_value P best (S h) m) in
  forall k t s, (t + k = h)%nat ->
  at_step P pi t k (fun s => Q s (best h s) - Q s (pi h s)) s
  = -1 * later_value P (hybrid pi best (S h)) t (k + S m) s + later_value P (hybrid pi best h) t
    (k + S m) s.
Proof.
  intros H Q; assert (both : forall h t, closed (hybrid pi best h t))
    by (intros; unfold hybrid; destruct (_ <? _); apply H).
  assert (early : forall h t, (t < h)%nat -> hybrid pi best h t = pi t)
    by (intros ? ? E%Nat.ltb_lt; unfold hybrid; now rewrite E).
  assert (late : forall h t, (h <= t)%nat -> hybrid pi best h t = best t)
    by (intros ? ? E%Nat.ltb_ge; unfold hybrid; now rewrite E).
  induction k; intros t s E; cbn [at_step later_value Nat.add].
  - replace t with h by lia; rewrite (early (S h) h), (late h h) by lia.
    rewrite (later_agrees (hybrid pi best h) best), (later_agrees (hybrid pi best (S h)) best)
      by (intros; apply late; lia).
    unfold Q, forward; ring.
  - rewrite (early (S h) t), (early h t) by lia; unfold forward.
    assert (F : forall h, has_mean (successor P s (pi t s))
      (later_value P (hybrid pi best h) (S t) (k + S m)))
      by (intros; apply (proj1 (H t)); now apply later_measurable).
    rewrite (mean_of_linear _ _ _ _ _ (F (S h)) (F h) (fun s => IHk (S t) s ltac:(lia))); ring.
Qed.

Variables (rule : State -> Action) (gamma : R).
Hypothesis (H : closed rule) (discount : 0 <= gamma < 1).
Notation after n := (at_step P (fun _ => rule) 0 n).

Lemma after_once n f : after (S n) f = forward P rule (after n f).
Proof. cbn [at_step]; f_equal; generalize 1%nat 0%nat; induction n; intros; simpl; [|f_equal];
  auto. Qed.

(* Unroll D = A + γ·E D. What is left after n steps is at most γⁿ times a bound on D. *)
Lemma unrolled D A B : measurable D -> (forall s, - B <= D s <= B) ->
  (forall s, D s = A s + gamma * forward P rule D s) ->
  is_series (fun t => gamma ^ t * mean rho (after t A)) (mean rho D).
Proof.
  intros HD bounded E; pose proof (proj2 (proj2 (proj2 H))) as means.
  assert (stays : forall n, measurable (after n D) /\ forall s, - B <= after n D s <= B).
  { induction n as [|n [F range]]; [easy|]; rewrite after_once; split; [now apply means|].
    intros; apply mean_between; [now apply means | easy]. }
  assert (each : forall n s, after n A s = - gamma * after (S n) D s + after n D s).
  { induction n; intros s; [simpl; rewrite (E s); ring|]; rewrite 2 (after_once n),
    (after_once (S n)).
    apply mean_of_linear; [apply means, stays | apply means, stays | easy]. }
  set (rest n := gamma ^ n * mean rho (after n D)).
  apply (is_lim_seq_ext (fun n => mean rho D - rest (S n)) _ (mean rho D)).
  - assert (term : forall t, gamma ^ t * mean rho (after t A) = rest t - rest (S t)).
    { intros; rewrite (mean_of_linear rho _ _ _ _ (proj1 (means _ (proj1 (stays _))))
      (proj1 (means _ (proj1 (stays _)))) (each t)).
      unfold rest; cbn [pow]; ring. }
    induction n; [rewrite sum_O | rewrite sum_Sn, <- IHn]; rewrite term; unfold plus; simpl;
      [unfold rest at 2; simpl|]; ring.
  - rewrite <- (Rminus_0_r (mean rho D)) at 1; apply is_lim_seq_minus'; [apply is_lim_seq_const|].
    apply -> (is_lim_seq_incr_1 rest).
    assert (small : forall c, is_lim_seq (fun n => gamma ^ n * c) 0).
    { intros; rewrite <- (Rmult_0_l c); apply is_lim_seq_mult'; [|apply is_lim_seq_const].
      apply is_lim_seq_geom; rewrite Rabs_pos_eq; lra. }
    apply (is_lim_seq_le_le _ _ _ _) with (2 := small (- B)) (3 := small B); intros n; unfold rest.
    pose proof (pow_le gamma n (proj1 discount)); destruct (stays n) as [F range].
    pose proof (mean_between rho _ _ _ (proj1 (means _ F)) range); nra.
Qed.
End Process.
