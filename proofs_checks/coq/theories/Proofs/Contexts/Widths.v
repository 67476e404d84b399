(* Sums of widths, by the eluder dimension. The argument is that of Russo and Van Roy (2013).

   few_are_wide    at most d·(β/ε² + 1) rounds have a width above ε
   widths_sum      so the widths sum to at most 4d + 2√(2dβT) *)
From OLE Require Export Definitions.FiniteClasses Proofs.Contexts.Rounds.

Lemma sum_update n k (f g : nat -> R) c : (k < n)%nat -> g k = f k + c ->
  (forall i, i <> k -> g i = f i) -> sum n g = sum n f + c.
Proof.
  intros Hk at_k elsewhere; rewrite <- (sum_single n k (fun _ => c) Hk), <- sum_plus.
  apply sum_ext; intros i _; destruct (Nat.eqb_spec i k) as [->|]; [|rewrite elsewhere by easy];
    lra.
Qed.

Lemma some_term_is_small n f c : sum n f < INR n * c -> exists k, (k < n)%nat /\ f k <= c.
Proof.
  induction n; [simpl; lra|]; rewrite S_INR; cbn [sum]; intros H.
  destruct (Rle_dec (f n) c); [exists n; auto|]; destruct IHn as (k & ? & ?);
    [lra | exists k; auto].
Qed.

Lemma whole_part x : 0 <= x -> exists n, INR n <= x < INR n + 1.
Proof. intros H; destruct (nfloor_ex x H) as [n Hn]; now exists n. Qed.

Section Widths.
Context {Theta : Type} (is_member : Theta -> Prop) (f : Theta -> nat * nat -> R).
Variables (S : setting) (scale beta : R) (d : nat) (width : history -> nat -> nat -> R).
Hypothesis (Hbeta : 0 <= beta) (dimension : eluder_dimension_at_most is_member f scale d).
Hypothesis attained : forall h c a, exists s t, is_member s /\ is_member t /\
  width h c a <= Rabs (f s (c, a) - f t (c, a)) /\
  along S (fun _ c a => (f s (c, a) - f t (c, a)) ^ 2) h <= beta.

(* Put each wide round in one of n > β/ε² lists; there is always one that it eludes. *)
Lemma few_are_wide epsilon h : 0 < epsilon -> scale <= epsilon ->
  along S (fun h c a => exceeds (width h c a) epsilon) h <= INR d * (beta / epsilon ^ 2 + 1).
Proof.
  intros positive large; assert (0 < epsilon ^ 2) by nra.
  destruct (whole_part (beta / epsilon ^ 2)) as (m & below & above); [now apply Rdiv_le_0_compat|].
  rewrite <- S_INR in above; apply Rlt_div_l in above; [|easy]; set (n := Datatypes.S m) in *.
  assert (exists lists : nat -> list (nat * nat),
    (forall k, eludes is_member f epsilon (lists k)) /\
    sum n (fun k => INR (length (lists k))) = along S (fun h c a => exceeds (width h c a) epsilon)
      h /\
    forall g, (forall x, 0 <= g x) -> sum n (fun k => sum_over (lists k) g)
      <= along S (fun _ c a => g (c, a)) h)
    as (lists & elude & <- & _).
  { clearbody n; induction h as [|[q won] h (lists & elude & count & sums)].
    { exists (fun _ => []); simpl; rewrite sum_constant; repeat split; intros; lra. }
    cbn [along]; unfold asked; set (c := (q / arms S)%nat); set (a := (q mod arms S)%nat).
    rewrite <- count; unfold exceeds; destruct Rlt_dec as [wide|].
    2: { exists lists; repeat split; auto; [lra|]; intros g Hg; specialize (sums g Hg).
         specialize (Hg (c, a)); lra. }
    destruct (attained h c a) as (s & t & Hs & Ht & apart & close).
    destruct (some_term_is_small n (fun k => sum_over (lists k) (fun y => (f s y - f t y) ^ 2))
      (epsilon ^ 2))
      as (k & Hk & small).
    { eapply Rle_lt_trans; [apply sums; intros; apply pow2_ge_0 | lra]. }
    exists (fun i => if i =? k then (c, a) :: lists k else lists i); repeat split.
    - intros i; destruct (i =? k); [|easy]; split; [easy|]; exists s, t; repeat split; auto; lra.
    - apply (sum_update n k); [easy | now rewrite Nat.eqb_refl,
      <- S_INR | now intros i ->%Nat.eqb_neq].
    - intros g Hg; rewrite (sum_update n k (fun k => sum_over (lists k) g) _ (g (c, a)));
        [specialize (sums g Hg); lra | easy | now rewrite Nat.eqb_refl | now intros i
          ->%Nat.eqb_neq]. }
  eapply Rle_trans; [apply sum_le; intros k _; apply le_INR, (dimension epsilon); auto|].
  rewrite sum_constant; unfold n; rewrite S_INR; pose proof (pos_INR d); nra.
Qed.

Hypothesis bounded : forall h c a, width h c a <= 2.

Lemma widths_beyond n h : forall epsilon, 0 < epsilon -> scale <= epsilon -> 2 <= 2 ^ n * epsilon ->
  along S (fun h c a => Rmax 0 (width h c a - epsilon)) h
  <= 2 * INR d * beta / epsilon + INR d * Rmax 0 (4 - epsilon).
Proof.
  pose proof (pos_INR d).
  assert (none : forall epsilon, 2 <= epsilon ->
    along S (fun h c a => Rmax 0 (width h c a - epsilon)) h
    <= 2 * INR d * beta / epsilon + INR d * Rmax 0 (4 - epsilon)).
  { intros epsilon large; apply Rle_trans with (along S (fun _ _ _ => 0) h).
    - apply along_le; intros h' c a; specialize (bounded h' c a); apply Rmax_lub; lra.
    - rewrite along_constant; pose proof (Rmax_l 0 (4 - epsilon)).
      assert (0 <= 2 * INR d * beta / epsilon) by (apply Rdiv_le_0_compat; nra); nra. }
  induction n; intros epsilon positive large reach; [apply none; simpl in reach; lra|].
  destruct (Rle_dec 2 epsilon); [auto|]; specialize (IHn (2 * epsilon)); cbn [pow] in reach.
  apply Rle_trans with (along S (fun h c a =>
    epsilon * exceeds (width h c a) epsilon + Rmax 0 (width h c a - 2 * epsilon)) h).
  { apply along_le; intros; unfold exceeds, Rmax; destruct Rlt_dec; repeat destruct Rle_dec; lra. }
  rewrite along_plus, along_scale; eapply Rle_trans.
  { apply Rplus_le_compat; [apply Rmult_le_compat_l; [lra | now apply few_are_wide] | apply IHn;
    lra]. }
  right; rewrite !Rmax_right by lra; field; lra.
Qed.

(* Count the widths above each of the scales ε, 2ε, 4ε, …, from ε = √(2dβ/T). *)
Lemma widths_sum T h : length h = T -> (1 <= T)%nat -> 1 <= 2 * INR d * beta ->
  scale <= 1 / sqrt (INR T) -> along S width h <= 4 * INR d + 2 * sqrt (2 * INR d * beta * INR T).
Proof.
  intros Hh HT%INR_ge_1 large small; rewrite sqrt_mult by lra.
  pose proof (sqrt_sqrt (INR T) ltac:(lra)) as ET;
    pose proof (sqrt_sqrt (2 * INR d * beta) ltac:(lra)) as Eb.
  pose proof (sqrt_pos (INR T)); pose proof (sqrt_pos (2 * INR d * beta)).
  set (r := sqrt (INR T)) in *; set (b := sqrt (2 * INR d * beta)) in *.
  assert (1 <= r) by nra; assert (1 <= b) by nra; assert (0 < / r) by (apply Rinv_0_lt_compat; lra).
  assert (positive : 0 < b / r) by nra.
  destruct (Pow_x_infinity 2 ltac:(rewrite Rabs_right; lra) (2 / (b / r))) as [n reach].
  specialize (reach n (le_n _)); rewrite Rabs_right in reach by (left; apply pow_lt; lra).
  apply Rge_le, Rle_div_l in reach; [|easy].
  pose proof (widths_beyond n h (b / r) positive ltac:(nra) reach) as B.
  apply Rle_trans with (along S (fun h c a => b / r + Rmax 0 (width h c a - b / r)) h).
  { apply along_le; intros h' c a; pose proof (Rmax_r 0 (width h' c a - b / r)); lra. }
  rewrite along_plus, along_constant, Hh, <- ET; rewrite <- Eb in B.
  replace (b * b / (b / r)) with (b * r) in B by (field; lra).
  replace (r * r * (b / r)) with (b * r) by (field; lra).
  assert (Rmax 0 (4 - b / r) <= 4) by (apply Rmax_lub; lra); pose proof (pos_INR d); nra.
Qed.
End Widths.
