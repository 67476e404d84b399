(* Sums of widths, by the eluder dimension. The argument is that of Russo and Van Roy (2013).

   few_are_wide    at most d·(β/ε² + 1) rounds have a width above ε
   widths_sum      so the widths sum to at most 4d + 2√(2dβT)
   squared_widths_sum   and their squares to 19·d·β·ln(eT), for confidence sets *)
From OLE Require Export Definitions.Confidence Proofs.Classes.Eluder.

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

Lemma ln_two_above : 68 / 100 <= ln 2.
Proof.
  pose proof (ln_tangent (/ (1021 / 1000)) ltac:(lra)) as B; rewrite ln_Rinv in B by lra.
  pose proof (ln_le ((1021 / 1000) ^ 100) (2 ^ 3) ltac:(apply pow_lt; lra) ltac:(lra)) as L.
  rewrite !ln_pow, !INR_IZR_INZ in L by lra; simpl Z.of_nat in L; lra.
Qed.

Section Walks.
Context {Round : Type}.
Implicit Types f g : list Round -> Round -> R.

Lemma walk_le f g h : (forall h r, f h r <= g h r) -> walk f h <= walk g h.
Proof. intros H; induction h; simpl; [lra | now apply Rplus_le_compat]. Qed.

Lemma walk_linear k f g h : walk (fun h r => k * f h r + g h r) h = k * walk f h + walk g h.
Proof. induction h; simpl; lra. Qed.

Lemma walk_constant k (h : list Round) : walk (fun _ _ => k) h = INR (length h) * k.
Proof. induction h; cbn [walk length]; [simpl | rewrite S_INR]; lra. Qed.
End Walks.

Section Widths.
Context {Theta X Round : Type} (is_member : Theta -> Prop) (f : Theta -> X -> R).
Variables (input : Round -> X) (scale beta : R) (d : nat) (width : list Round -> Round -> R).
Hypothesis (Hbeta : 0 <= beta) (dimension : eluder_dimension_at_most is_member f scale d).
Hypothesis attained : forall h r epsilon, 0 < epsilon < width h r ->
  exists s t, is_member s /\ is_member t /\ epsilon < Rabs (f s (input r) - f t (input r)) /\
    sum_over h (fun r => (f s (input r) - f t (input r)) ^ 2) <= beta.

(* Put each wide round in one of n > β/ε² lists; there is always one that it eludes. *)
Lemma few_are_wide epsilon h : 0 < epsilon -> scale <= epsilon ->
  walk (fun h r => exceeds (width h r) epsilon) h <= INR d * (beta / epsilon ^ 2 + 1).
Proof.
  intros positive large; assert (0 < epsilon ^ 2) by nra.
  destruct (whole_part (beta / epsilon ^ 2)) as (m & below & above); [now apply Rdiv_le_0_compat|].
  rewrite <- S_INR in above; apply Rlt_div_l in above; [|easy]; set (n := S m) in *.
  assert (exists lists : nat -> list X, (forall k, eludes is_member f epsilon (lists k)) /\
    sum n (fun k => INR (length (lists k))) = walk (fun h r => exceeds (width h r) epsilon) h /\
    forall g, (forall x, 0 <= g x) ->
      sum n (fun k => sum_over (lists k) g) <= sum_over h (fun r => g (input r)))
    as (lists & elude & <- & _).
  { clearbody n; induction h as [|r h (lists & elude & count & sums)].
    { exists (fun _ => []); simpl; rewrite sum_constant; repeat split; intros; lra. }
    cbn [walk sum_over]; rewrite <- count; unfold exceeds; destruct Rlt_dec as [wide|].
    2: { exists lists; repeat split; auto; [lra|]; intros g Hg; specialize (sums g Hg).
         specialize (Hg (input r)); lra. }
    destruct (attained h r epsilon) as (s & t & Hs & Ht & apart & close); [easy|].
    destruct (some_term_is_small n (fun k => sum_over (lists k) (fun y => (f s y - f t y) ^ 2))
      (epsilon ^ 2)) as (k & Hk & small).
    { eapply Rle_lt_trans; [apply sums; intros; apply pow2_ge_0 | lra]. }
    exists (fun i => if i =? k then input r :: lists k else lists i); repeat split.
    - intros i; destruct (i =? k); [|easy]; split; [easy|]; now exists s, t.
    - apply (sum_update n k);
        [easy | now rewrite Nat.eqb_refl, <- S_INR | now intros i ->%Nat.eqb_neq].
    - intros g Hg; rewrite (sum_update n k (fun k => sum_over (lists k) g) _ (g (input r)));
        [specialize (sums g Hg); lra | easy | now rewrite Nat.eqb_refl|].
      now intros i ->%Nat.eqb_neq. }
  eapply Rle_trans; [apply sum_le; intros k _; apply le_INR, (dimension epsilon); auto|].
  rewrite sum_constant; unfold n; rewrite S_INR; pose proof (pos_INR d); nra.
Qed.

Lemma widths_beyond n h : (forall h r, width h r <= 2) ->
  forall epsilon, 0 < epsilon -> scale <= epsilon -> 2 <= 2 ^ n * epsilon ->
  walk (fun h r => Rmax 0 (width h r - epsilon)) h
  <= 2 * INR d * beta / epsilon + INR d * Rmax 0 (4 - epsilon).
Proof.
  intros bounded; pose proof (pos_INR d).
  assert (none : forall epsilon, 2 <= epsilon -> walk (fun h r => Rmax 0 (width h r - epsilon)) h
    <= 2 * INR d * beta / epsilon + INR d * Rmax 0 (4 - epsilon)).
  { intros epsilon large; apply Rle_trans with (walk (fun _ _ => 0) h).
    - apply walk_le; intros h' r; specialize (bounded h' r); apply Rmax_lub; lra.
    - rewrite walk_constant; pose proof (Rmax_l 0 (4 - epsilon)).
      assert (0 <= 2 * INR d * beta / epsilon) by (apply Rdiv_le_0_compat; nra); nra. }
  induction n; intros epsilon positive large reach; [apply none; simpl in reach; lra|].
  destruct (Rle_dec 2 epsilon); [auto|]; specialize (IHn (2 * epsilon)); cbn [pow] in reach.
  apply Rle_trans with (walk (fun h r =>
    epsilon * exceeds (width h r) epsilon + Rmax 0 (width h r - 2 * epsilon)) h).
  { apply walk_le; intros; unfold exceeds, Rmax; destruct Rlt_dec; repeat destruct Rle_dec; lra. }
  rewrite walk_linear; eapply Rle_trans.
  { apply Rplus_le_compat;
      [apply Rmult_le_compat_l; [lra | now apply few_are_wide] | apply IHn; lra]. }
  right; rewrite !Rmax_right by lra; field; lra.
Qed.

(* Count the widths above each of the scales ε, 2ε, 4ε, …, from ε = √(2dβ/T). *)
Lemma widths_sum T h : (forall h r, width h r <= 2) ->
  length h = T -> (1 <= T)%nat -> 1 <= 2 * INR d * beta -> scale <= 1 / sqrt (INR T) ->
  walk width h <= 4 * INR d + 2 * sqrt (2 * INR d * beta * INR T).
Proof.
  intros bounded Hh HT%INR_ge_1 large small; rewrite sqrt_mult by lra.
  pose proof (sqrt_sqrt (INR T) ltac:(lra)) as ET.
  pose proof (sqrt_sqrt (2 * INR d * beta) ltac:(lra)) as Eb.
  pose proof (sqrt_pos (INR T)); pose proof (sqrt_pos (2 * INR d * beta)).
  set (r := sqrt (INR T)) in *; set (b := sqrt (2 * INR d * beta)) in *.
  assert (1 <= r) by nra; assert (1 <= b) by nra; assert (0 < / r) by (apply Rinv_0_lt_compat; lra).
  assert (positive : 0 < b / r) by nra.
  destruct (Pow_x_infinity 2 ltac:(rewrite Rabs_right; lra) (2 / (b / r))) as [n reach].
  specialize (reach n (le_n _)); rewrite Rabs_right in reach by (left; apply pow_lt; lra).
  apply Rge_le, Rle_div_l in reach; [|easy].
  pose proof (widths_beyond n h bounded (b / r) positive ltac:(nra) reach) as B.
  apply Rle_trans with (walk (fun h x => 1 * (b / r) + Rmax 0 (width h x - b / r)) h).
  { apply walk_le; intros h' x; pose proof (Rmax_r 0 (width h' x - b / r)); lra. }
  rewrite walk_linear, walk_constant, Hh, <- ET; rewrite <- Eb in B.
  replace (b * b / (b / r)) with (b * r) in B by (field; lra).
  replace (r * r * (b / r)) with (b * r) by (field; lra).
  assert (Rmax 0 (4 - b / r) <= 4) by (apply Rmax_lub; lra); pose proof (pos_INR d); nra.
Qed.

(* Slice each squared width at the scales ½, ¼, …; each slice costs 3dβ + 3d/4 at most. *)
Lemma sliced_squares n h : (forall h r, 0 <= width h r <= 1) -> scale <= (/ 2) ^ n ->
  walk (fun h r => Rmax 0 (width h r ^ 2 - ((/ 2) ^ n) ^ 2)) h
    <= INR n * (INR d * (3 * beta + 3 / 4)).
Proof.
  intros range; pose proof (pos_INR d); induction n; intros large.
  { apply Rle_trans with (walk (fun _ _ => 0) h); [|rewrite walk_constant; simpl; lra].
    apply walk_le; intros h' r; specialize (range h' r); apply Rmax_lub; simpl; nra. }
  assert (He : 0 < (/ 2) ^ n <= 1) by (clear; induction n; simpl; lra).
  rewrite S_INR, <- (tech_pow_Rmult _ n) in *; set (e := (/ 2) ^ n) in *.
  apply Rle_trans with (walk (fun h r =>
    3 * (/ 2 * e) ^ 2 * exceeds (width h r) (/ 2 * e) + Rmax 0 (width h r ^ 2 - e ^ 2)) h).
  { apply walk_le; intros h' r; specialize (range h' r).
    unfold exceeds, Rmax; destruct Rlt_dec; repeat destruct Rle_dec; nra. }
  rewrite walk_linear; eapply Rle_trans.
  { apply Rplus_le_compat; [apply Rmult_le_compat_l; [nra | apply few_are_wide; lra] | apply IHn;
    lra]. }
  replace (3 * (/ 2 * e) ^ 2 * _) with (INR d * (3 * beta + 3 / 4 * e ^ 2)) by (field; lra).
  assert (e ^ 2 <= 1) by nra; nra.
Qed.
End Widths.

(* Two members of one confidence set are within twice its radius of each other. *)
Lemma members_are_close {X} (inputs : list X) (u v c : X -> R) beta :
  sum_over inputs (fun x => (u x - c x) ^ 2) <= beta ->
    sum_over inputs (fun x => (v x - c x) ^ 2) <= beta ->
  sum_over inputs (fun x => (u x - v x) ^ 2) <= 4 * beta.
Proof.
  enough (sum_over inputs (fun x => (u x - v x) ^ 2)
    <= 2 * sum_over inputs (fun x => (u x - c x) ^ 2) + 2 * sum_over inputs
      (fun x => (v x - c x) ^ 2)) by lra.
  induction inputs as [|x]; cbn [sum_over]; [|pose proof (pow2_ge_0 (u x + v x - 2 * c x))]; lra.
Qed.

Lemma dyadic_below T : (1 <= T)%nat -> exists K, 2 ^ K <= INR T < 2 * 2 ^ K.
Proof.
  intros HT; exists (Nat.log2 T); destruct (Nat.log2_spec T HT) as [low%le_INR high%lt_INR].
  rewrite pow_INR in *; change (INR 2) with 2 in *; simpl in high; lra.
Qed.

(* There are log₂T slices, and what lies below the finest sums to 2 at most. *)
Lemma squared_widths_sum {Theta X} is_member (f : Theta -> X -> R) beta d width inputs :
  let T := INR (length inputs) in
  2 <= T -> 1 <= beta -> (1 <= d)%nat -> eluder_dimension_at_most is_member f (1 / T) d ->
  are_widths is_member f beta width -> (forall h x, 0 <= width h x <= 1) ->
  walk (fun h x => width h x ^ 2) inputs <= 19 * INR d * beta * (1 + ln T).
Proof.
  intros T HT Hbeta Hd%INR_ge_1 dimension widths range.
  destruct (dyadic_below (length inputs)) as (K & low & high); [apply INR_le; fold T; simpl; lra|].
  fold T in low, high; assert (E : (/ 2) ^ K * 2 ^ K = 1)
    by (rewrite <- Rpow_mult_distr, Rinv_l, pow1; lra).
  pose proof (pow_lt (/ 2) K ltac:(lra)); pose proof (pow_lt 2 K ltac:(lra)).
  assert (slices : walk (fun h r => Rmax 0 (width h r ^ 2 - ((/ 2) ^ K) ^ 2)) inputs
    <= INR K * (INR d * (3 * (4 * beta) + 3 / 4))).
  { apply (sliced_squares is_member f (fun x => x) (1 / T)); auto; [lra | | apply Rle_div_l; nra].
    intros h x epsilon wide; destruct (widths h) as (centre & radius & small & least).
    apply Classical_Prop.NNPP; intros none; enough (width h x <= epsilon) by lra.
    apply least; [lra|]; intros s t [Hs near_s] [Ht near_t]; apply Rnot_lt_le; intros far;
      apply none.
    exists s, t; repeat split; auto; apply (members_are_close h (f s) (f t) centre); lra. }
  apply Rle_trans with (walk (fun h r => 1 * ((/ 2) ^ K) ^ 2 + Rmax 0
    (width h r ^ 2 - ((/ 2) ^ K) ^ 2)) inputs).
  { apply walk_le; intros h r; pose proof (Rmax_r 0 (width h r ^ 2 - ((/ 2) ^ K) ^ 2)); lra. }
  rewrite walk_linear, walk_constant; fold T; apply ln_le in low as levels; [|easy].
  rewrite ln_pow in levels by lra; pose proof (pos_INR K); pose proof ln_two_above.
  assert (1 <= 2 ^ K) by (apply pow_R1_Rle; lra); set (e := (/ 2) ^ K) in *.
  assert (e <= 1) by nra; assert (T * e <= 2) by nra; assert (T * e ^ 2 <= 2) by nra.
  assert (1 <= INR d * beta) by nra; assert (INR K * (51 / 4) <= 19 * ln T) by nra.
  assert (INR K * (INR d * (3 * (4 * beta) + 3 / 4)) <= INR d * beta * (INR K * (51 / 4))); [|nra].
  assert (0 <= INR K * INR d) by nra; nra.
Qed.

(* With no data the empirical norm is 0, so the first confidence set is the whole class. *)
Lemma first_width_is_one beta : 0 <= beta ->
  let f (high : bool) (_ : unit) := if high then 1 else 0 in
  eluder_dimension_at_most (fun _ => True) f (1 / 2) 1 /\ eludes (fun _ => True) f (1 / 2) [tt] /\
  are_widths (fun _ => True) f beta (fun earlier _ => if length earlier =? 0 then 1 else 0).
Proof.
  intros positive f; assert (one : Rabs (1 - 0) = 1) by (rewrite Rabs_pos_eq; lra); split; [|split].
  - intros epsilon [|[] [|[] rest]] large H; cbn [length]; try lia.
    apply eluding_is_independent in H as (_ & s & t & _ & _ & far & near); [|lra].
    specialize (near tt (in_eq _ _)); lra.
  - split; [easy|]; exists true, false; simpl; repeat split; lra.
  - intros inputs; exists (fun _ => 0), beta; split; [lra|]; intros x bound ? H.
    destruct inputs; [|easy]; simpl; rewrite <- one; now apply (H true false).
Qed.

(* A logarithm is in the end below any share of n. *)
Lemma logarithm_below_share c a share : 1 <= a -> 0 < share ->
  for_large (fun n => (1 <= n)%nat /\ c * ln (a * INR n + 1) < share * INR n).
Proof.
  intros Ha Hshare; apply (for_large_imply _ _ (for_large_and _ _ (for_large_INR 1)
    (polylog_below_power (Rabs c * (a + 1) / share) 1 1 Rlt_0_1))); intros n [Hn small].
  pose proof (ln_nonneg (INR n) ltac:(lra)); rewrite !Rpower_1 in small by lra; split;
    [apply INR_le; simpl; lra|].
  assert (0 <= ln (a * INR n + 1) <= (a + 1) * (1 + ln (INR n))).
  { split; [apply ln_nonneg; nra|]; apply Rle_trans with (ln ((a + 1) * INR n));
    [apply ln_le; nra|].
    rewrite ln_mult by lra; pose proof (ln_tangent (a + 1)); nra. }
  apply (Rmult_lt_compat_l share) in small; [|easy].
  replace (share * (_ / share * _)) with (Rabs c * ((a + 1) * (1 + ln (INR n)))) in small
    by (field; lra).
  pose proof (Rle_abs c); pose proof (Rabs_pos c); nra.
Qed.
