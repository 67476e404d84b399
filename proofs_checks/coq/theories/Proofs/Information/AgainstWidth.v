(* Histories after which the posterior is wide and the confidence set narrow.

   tied_histories          n wins and n losses
   set_on_one_branch       in the U, the set almost always has the width 0 at context 0
   posterior_stays_split   while the posterior keeps a mass of exp(−n)/4 on each branch *)
From OLE Require Export Proofs.Classes.Widths Proofs.Bandits.Optimism Proofs.Ensembles.Drift.

Definition log_odds (z : R -> nat -> R) (h : history) :=
  sum_over h (fun round => surprise (z (-1) (fst round)) (snd round))
  - sum_over h (fun round => surprise (z 1 (fst round)) (snd round)).

(* By Pinsker's inequality, the information is at least twice the posterior variance of the win
   rate. *)
Lemma information_of_two_points z h q b : - b <= log_odds z h <= b ->
  exp (- b) / 2 * (sigmoid (z 1 q) - sigmoid (z (-1) q)) ^ 2 <= information_after z h q.
Proof.
  intros range; unfold information_after, log_odds in *; cbv zeta.
  set (u := sum_over h (fun round => surprise (z (-1) (fst round)) (snd round))) in *.
  set (v := sum_over h (fun round => surprise (z 1 (fst round)) (snd round))) in *.
  replace (exp (- v) / (exp (- v) + exp (- u))) with (sigmoid (u - v)).
  2: { unfold sigmoid; replace (- u) with (- v + - (u - v)) by ring; rewrite exp_plus.
       pose proof (exp_pos (- v)); pose proof (exp_pos (- (u - v))); field; split; nra. }
  assert (wide : exp (- b) / 4 <= sigmoid (u - v) * (1 - sigmoid (u - v))).
  { pose proof (exp_pos (- (u - v))); pose proof (exp_pos b).
    replace (_ * (1 - _)) with (/ (2 + exp (- (u - v)) + / exp (- (u - v))))
      by (unfold sigmoid; field; split; nra).
    pose proof (exp_le (u - v) b ltac:(lra)); pose proof (exp_le (- (u - v)) b ltac:(lra));
      pose proof (exp_tangent b).
    rewrite <- exp_Ropp, Ropp_involutive, (exp_Ropp b); pose proof (exp_pos (u - v)).
    replace (/ exp b / 4) with (/ (4 * exp b)) by (field; lra); apply Rinv_le_contravar; lra. }
  pose proof (sigmoid_range (u - v)) as Hp; pose proof (sigmoid_range (z 1 q)) as Hx;
    pose proof (sigmoid_range (z (-1) q)) as Hy.
  set (p := sigmoid (u - v)) in *; set (x := sigmoid (z 1 q)) in *;
    set (y := sigmoid (z (-1) q)) in *.
  assert (rate : 0 < p * x + (1 - p) * y < 1) by nra; clearbody p x y.
  pose proof (Rmult_le_compat_l p _ _ ltac:(lra) (pinsker _ _ Hx rate)).
  pose proof (Rmult_le_compat_l (1 - p) _ _ ltac:(lra) (pinsker _ _ Hy rate)).
  apply (Rmult_le_compat_r _ _ _ (pow2_ge_0 (x - y))) in wide; lra.
Qed.

Lemma surprise_mirrored z won : surprise (- z) won - surprise z won = if won then z else - z.
Proof.
  assert (flip : sigmoid (- z) = 1 - sigmoid z)
    by (rewrite (sigmoid_exp z); unfold sigmoid; rewrite Ropp_involutive; pose proof (exp_pos z);
      field; lra).
  assert (odds : ln (sigmoid z) = z + ln (1 - sigmoid z)).
  { pose proof (sigmoid_range z); rewrite <- (ln_exp z) at 2; rewrite <- ln_mult
    by (apply exp_pos || lra).
    f_equal; rewrite sigmoid_exp; pose proof (exp_pos z); field; lra. }
  unfold surprise; rewrite flip; replace (1 - (1 - sigmoid z)) with (sigmoid z) by ring;
    destruct won; lra.
Qed.

Fixpoint ties (n : nat) : history :=
  match n with O => [] | S m => (O, true) :: (O, false) :: ties m end.

(* After n wins and n losses the posterior is the prior,
   and the set has a width of √(2β/n) at most. *)
Lemma tied_histories n beta : (1 <= n)%nat -> 0 <= beta -> let z (theta : R) (_ : nat) := theta in
  length (ties n) = (2 * n)%nat /\ (forall round, In round (ties n) -> fst round = O) /\
  1 / 10 <= information_after z (ties n) 0 /\
    width_at_most z (ties n) beta 0 (sqrt (2 * beta / INR n)).
Proof.
  intros Hn%INR_ge_1 Hbeta z; repeat split.
  - clear; induction n; simpl; lia.
  - clear; induction n; simpl; [easy|]; intros round [<- | [<- | ]]; auto.
  - eapply Rle_trans; [|apply (information_of_two_points _ _ _ 0)]; unfold z.
    + rewrite Ropp_0, exp_0; pose proof link_ends; nra.
    + pose proof (surprise_mirrored 1 true); pose proof (surprise_mirrored 1 false); clear Hn;
      unfold log_odds.
      change (- (1)) with (-1) in *; induction n; cbn [ties sum_over fst snd] in *; lra.
  - intros fit _ inside s t [_ Hs] [_ Ht]; rewrite <- sqrt_Rsqr_abs; apply sqrt_le_1_alt.
    pose proof (members_are_close _ _ _ _ _ Hs Ht) as B; cbv beta in B; unfold z in *.
    replace (sum_over _ _) with (2 * INR n * (sigmoid s - sigmoid t) ^ 2) in B.
    + apply -> Rle_div_r; unfold Rsqr; lra.
    + clear; induction n; [simpl; ring|]; rewrite S_INR; cbn [ties map sum_over]; lra.
Qed.

(* The wins at context 1, less their mean. *)
Definition second_luck (h : history) :=
  sum_over h (fun round => if fst round =? 0 then 0 else (if snd round then 1 else 0) - sigmoid 1).

Lemma tips : u_shape 1 0 = 1 / 2 /\ u_shape (-1) 0 = - (1 / 2) /\ forall q, u_shape 1 (S q) = 1 /\
  u_shape (-1) (S q) = 1.
Proof. unfold u_shape, Rmax, Rmin, Rabs; simpl; repeat split; repeat destruct Rcase_abs;
  repeat destruct Rle_dec; lra. Qed.

Lemma u_shape_range theta q : -1 <= theta <= 1 -> -1 <= u_shape theta q <= 1.
Proof. unfold u_shape, Rmax, Rmin, Rabs; destruct (q =? 0); repeat destruct Rcase_abs;
  repeat destruct Rle_dec; lra. Qed.

Lemma u_shape_meets_assumptions : meets_assumptions (scalar_class 4 (rewards_of u_shape)).
Proof.
  apply (scalar_meets_assumptions _ _ (3 / 2)); unfold rewards_of.
  - intros x a H%(u_shape_range x (a / 2)); destruct (a mod 2 =? 0); lra.
  - intros x y a _ _; enough (Rabs (u_shape x (a / 2) - u_shape y (a / 2)) <= 3 * Rabs (x - y))
      by (rewrite Rabs_le_between in *; destruct (a mod 2 =? 0); lra).
    apply Rabs_le; unfold u_shape, Rmax, Rmin, Rabs; destruct (_ =? 0); repeat destruct Rcase_abs;
      repeat destruct Rle_dec; lra.
Qed.

(* Only context 0 tells the tips apart, by half a nat a round. *)
Lemma posterior_stays_split h : exp (- INR (pulls 0 h)) / 52 <= information_after u_shape h 0.
Proof.
  destruct tips as (high & low & same); eapply Rle_trans;
    [|apply (information_of_two_points _ _ _ (INR (pulls 0 h)))].
  - rewrite high, low; pose proof (link_secant (- (1 / 2)) (1 / 2) ltac:(lra) ltac:(lra)
    ltac:(lra)).
    assert (1 / 26 <= (sigmoid (1 / 2) - sigmoid (- (1 / 2))) ^ 2) by nra;
      pose proof (exp_pos (- INR (pulls 0 h))); nra.
  - unfold log_odds; induction h as [|[[|q] won] h]; cbn [sum_over pulls fst snd Nat.eqb];
    rewrite ?plus_INR; [simpl; lra | |].
    + rewrite high, low; pose proof (surprise_mirrored (1 / 2) won); destruct won; simpl INR; lra.
    + destruct (same q) as [-> ->]; simpl INR; lra.
Qed.

(* Unless the wins at context 1 are low, the fit is far from the bottom of the U, and the set has no
   room for both branches. *)
Lemma set_on_one_branch n h beta : (1 <= n)%nat -> pulls 0 h = n -> length h = (101 * n)%nat ->
  - 10 * INR n <= second_luck h -> beta <= INR n / 1000 -> width_at_most u_shape h beta 0 0.
Proof.
  intros Hn%INR_ge_1 first rounds luck small fit [inside best] set s t Hs Ht.
  set (A theta := sigmoid (u_shape theta 0)); set (B theta := sigmoid (u_shape theta 1)).
  assert (rest : INR (length h) - INR (pulls 0 h) = 100 * INR n)
    by (rewrite first, rounds, mult_INR, (INR_IZR_INZ 101); simpl; lra).
  assert (B1 : B 1 = sigmoid 1) by (unfold B; now rewrite (proj1 (proj2 (proj2 tips) O))).
  assert (loss : - INR (pulls 0 h) + (INR (length h) - INR (pulls 0 h)) * (B fit - B 1) ^ 2 - 2 *
    (B fit - B 1) * second_luck h
    <= squared_loss u_shape h fit - squared_loss u_shape h 1).
  { clear - B1; unfold squared_loss, second_luck; induction h as [|[[|q] won] h];
      cbn [sum_over pulls length fst snd Nat.eqb]; rewrite ?plus_INR, ?(S_INR (length h));
        [simpl; lra | |].
    - pose proof (sigmoid_range (u_shape 1 0)); pose proof (sigmoid_range (u_shape fit 0)).
      assert ((sigmoid (u_shape 1 0) - if won then 1 else 0) ^ 2 <= 1) by (destruct won; nra).
      pose proof (pow2_ge_0 (sigmoid (u_shape fit 0) - if won then 1 else 0)); simpl INR; lra.
    - change (sigmoid (u_shape fit (S q))) with (B fit);
      change (sigmoid (u_shape 1 (S q))) with (B 1).
      rewrite B1 in *; simpl INR; lra. }
  rewrite rest, first in loss; specialize (best 1 ltac:(lra)).
  assert (high : - 1 / 4 <= B fit - B 1).
  { set (D := B fit - B 1) in *; apply Rnot_lt_le; intros low.
    assert (20 * INR n * D <= - 2 * D * second_luck h) by nra;
      assert (5 / 4 <= 100 * D ^ 2 + 20 * D) by nra; nra. }
  assert (member : forall x, set x -> (A x - A fit) ^ 2 <= 1 / 1000 /\
    (u_shape x 0 = 1 / 2 \/ u_shape x 0 = - (1 / 2))).
  { intros x [_ near]; replace (sum_over _ _) with
      (INR (pulls 0 h) * (A x - A fit) ^ 2 + (INR (length h) - INR (pulls 0 h)) * (B x - B fit) ^
        2) in near.
    2: { clear; induction h as [|[[|q] won] h]; cbn [map sum_over pulls length fst Nat.eqb];
           rewrite <- ?IHh, ?plus_INR, ?(S_INR (length h)); unfold A, B, u_shape; simpl; ring. }
    rewrite rest, first in near; pose proof (pow2_ge_0 (A x - A fit));
      pose proof (pow2_ge_0 (B x - B fit)); split; [nra|].
    assert ((B x - B fit) ^ 2 <= 1 / 100) by nra; assert (- 1 / 10 <= B x - B fit) by nra;
      pose proof link_ends.
    assert (above : u_shape x 1 <> -1) by (intros E; unfold B at 1 in H2; rewrite E in H2; lra).
    revert above; clear; unfold u_shape, Rmax, Rmin, Rabs; simpl; destruct Rcase_abs;
      repeat destruct Rle_dec; lra. }
  pose proof (link_secant (- (1 / 2)) (1 / 2) ltac:(lra) ltac:(lra) ltac:(lra)).
  destruct (member s Hs) as [near_s Es], (member t Ht) as [near_t Et].
  assert (- 1 / 20 <= A s - A fit <= 1 / 20 /\ - 1 / 20 <= A t - A fit <= 1 / 20) as close
    by (clear - near_s near_t; nra).
  unfold A in close; apply Rabs_le; destruct Es as [Es|Es], Et as [Et|Et]; rewrite Es, Et in *; lra.
Qed.

Lemma two_contexts_valid n : is_learner 2 (two_contexts n).
Proof. apply always_is_learner; intros; destruct (_ <? _); lia. Qed.

Lemma first_context_count n h : possible 2 (two_contexts n) h -> pulls 0 h = min (length h) n.
Proof.
  induction h as [|[q won] h IH]; [easy|]; intros (before%IH & _ & played); cbn [pulls length].
  unfold two_contexts in played; destruct (Nat.ltb_spec (length h) n), q as [|[]]; simpl in played;
    cbn [Nat.eqb]; (lra || lia).
Qed.

(* By Hoeffding's lemma, the wins at context 1 are rarely that low. *)
Lemma second_luck_is_rare n theta : theta = 1 \/ theta = -1 ->
  expect 2 (fun q => sigmoid (u_shape theta q)) (two_contexts n) (101 * n)
    (fun h => exceeds (- 10 * INR n) (second_luck h)) <= exp (- 3 / 2 * INR n).
Proof.
  intros tip; pose proof (two_contexts_valid n) as valid; set (p q := sigmoid (u_shape theta q)).
  set (X h := exp (- 2 / 5 * second_luck h - INR (length h) / 50 - 3 / 2 * INR n)).
  apply Rle_trans with (expect 2 p (two_contexts n) (101 * n) X).
  { apply (expect_le valid (sigmoid_chances _)); intros h _ Hh; unfold exceeds, X;
    destruct Rlt_dec; [|left; apply exp_pos].
    rewrite <- exp_0; apply exp_le; rewrite Hh, mult_INR, (INR_IZR_INZ 101);
      pose proof (pos_INR n); simpl; lra. }
  eapply Rle_trans; [apply (supermartingale valid (sigmoid_chances _) _ 0)|].
  2: { rewrite Rmult_0_r, Rplus_0_r; apply exp_le; unfold second_luck; simpl; lra. }
  intros h; apply (one_round_le valid); intros q _; rewrite Rplus_0_r.
  assert (step : forall won, X ((q, won) :: h)
    = X h * exp (- 2 / 5 * (if q =? 0 then 0 else (if won then 1 else 0) - sigmoid 1) - 1 / 50)).
  { intros; unfold X, second_luck; cbn [sum_over length fst snd]; rewrite S_INR, <- exp_plus;
    f_equal; lra. }
  rewrite !step; assert (0 < X h) by apply exp_pos; destruct q; cbn [Nat.eqb].
  - pose proof (exp_le (- 2 / 5 * 0 - 1 / 50) 0 ltac:(lra)) as B; rewrite exp_0 in B; nra.
  - replace (u_shape theta (S q)) with 1
    by (destruct (proj2 (proj2 tips) q), tip as [-> | ->]; easy).
    pose proof (hoeffding_lemma (sigmoid 1) (- 2 / 5) (sigmoid_chances (fun _ => 1) O)) as B.
    set (y := - 2 / 5 * sigmoid 1 + (- 2 / 5) ^ 2 / 8) in B.
    replace (- 2 / 5 * (1 - sigmoid 1) - 1 / 50) with (- 2 / 5 + - y) by (unfold y; lra).
    replace (- 2 / 5 * (0 - sigmoid 1) - 1 / 50) with (- y) by (unfold y; lra).
    rewrite exp_plus, exp_Ropp; pose proof (exp_pos y).
    assert ((sigmoid 1 * exp (- 2 / 5) + (1 - sigmoid 1)) * / exp y <= 1)
      by (apply Rle_div_l; lra); nra.
Qed.
