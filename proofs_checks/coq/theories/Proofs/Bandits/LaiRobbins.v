(* From change of measure to the limit of Lai and Robbins.

   pulls_against_one_rival    liminf pulls / ln T ≥ 1 / kl, against one confusing instance
   pulls_against_all_rivals   the rival's logit falls to the best arm's
   regret_from_pulls          the sum over the arms *)
From OLE Require Export Proofs.Bandits.ChangeOfMeasure.

Lemma good_for_large K agent p a alpha e :
  good_on K agent p -> (a < K)%nat -> p a < maximum K p -> 0 < alpha -> 0 < e ->
  for_large (fun T => expected_pulls K p (agent T) T a <= e * Rpower (INR T) alpha).
Proof.
  intros good Ha Hp Halpha He; destruct (good a alpha Ha Hp Halpha e He) as [T0 H].
  exists T0; intros T HT%H%Rabs_def2; apply Rle_div_l; [apply Rpower_positive | lra].
Qed.

Lemma for_large_sum n (f g : nat -> nat -> R) :
  (forall a, (a < n)%nat -> for_large (fun T => f T a <= g T a)) ->
  for_large (fun T => sum n (f T) <= sum n (g T)).
Proof.
  induction n; intros H; [exists O; simpl; intros; lra|].
  eapply for_large_imply; [apply for_large_and; [apply IHn; auto | apply (H n); lia] | simpl;
    intros; lra].
Qed.

Section Agent.
Variables (K : nat) (agent : nat -> learner).
Hypothesis valid : forall T, is_learner K (agent T).

(* A good learner pulls an arm nearly ln T / kl times, against one confusing instance. *)
Lemma pulls_against_one_rival p q a e :
  (forall b, 0 < p b < 1) -> (forall b, 0 < q b < 1) -> good_on K agent p -> good_on K agent q ->
  (a < K)%nat -> (forall b, (b < K)%nat -> b <> a -> q b = p b) ->
  p a < maximum K p < q a -> 0 < e < 1 ->
  for_large (fun T => (1 - 3 * e) * ln (INR T)
    <= expected_pulls K p (agent T) T a * kl (p a) (q a)).
Proof.
  intros Hp Hq good_p good_q Ha same [worse better] He.
  assert (HK : 1 <= INR K) by (apply INR_ge_1; lia).
  assert (others : for_large (fun T =>
    sum K (fun b => expected_pulls K q (agent T) T b - if b =? a then expected_pulls K q
      (agent T) T b else 0)
      <= sum K (fun _ => 1 / INR K * Rpower (INR T) e))).
  { assert (0 < 1 / INR K) by (apply Rdiv_lt_0_compat; lra).
    apply for_large_sum; intros b Hb; destruct (Nat.eqb_spec b a).
    - exists O; intros T _; pose proof (Rpower_positive (INR T) e); nra.
    - eapply for_large_imply; [apply (good_for_large K agent q b e (1 / INR K)) | simpl; intros];
        auto; try lra.
      pose proof (maximum_ge K q a Ha); pose proof (maximum_ge K p b Hb);
        rewrite same by easy; lra. }
  pose proof (good_for_large K agent p a 1 e good_p Ha worse Rlt_0_1 (proj1 He)) as rare.
  apply (for_large_imply _ _
    (for_large_and _ _ (for_large_ln (1 / e)) (for_large_and _ _ rare others))).
  intros T ((HT & HL) & few & rest).
  assert (are_chances q) by (intros b; specialize (Hq b); lra).
  rewrite sum_minus, sum_single, expected_pulls_sum, sum_constant in rest by auto.
  rewrite Rpower_1 in few by lra; apply Rlt_div_l in HL; [|lra].
  pose proof (one_arm_moved K p q _ (valid T) Hp Hq T a 0 ((1 - e) * ln (INR T))
    (Nat.lt_le_incl _ _ (INR_lt 1 _ HT)) Ha same) as B; cbv zeta in B.
  set (n := expected_pulls K p _ _ _) in *; set (m := expected_pulls K q _ _ _) in *.
  pose proof (Rpower_positive (INR T) e) as HP; pose proof (ln_positive _ HT).
  replace (exp ((1 - e) * ln (INR T))) with (INR T / Rpower (INR T) e) in B.
  2: { unfold Rpower, Rdiv; rewrite <- (exp_ln (INR T)) at 1 by lra.
       rewrite <- exp_Ropp, <- exp_plus; f_equal; ring. }
  replace (INR K * _) with (Rpower (INR T) e) in rest by (field; lra).
  assert ((1 - m / INR T) * (INR T / Rpower (INR T) e) <= 1).
  { replace (_ * _) with ((INR T - m) / Rpower (INR T) e) by (field; lra); apply Rle_div_l; lra. }
  assert (m / INR T <= 1).
  { apply Rle_div_l; [lra|]; rewrite Rmult_1_l, <- (expected_pulls_sum (valid T) H T).
    apply sum_term; auto; intros; now apply expected_pulls_nonneg. }
  assert (n / INR T <= e) by (apply Rle_div_l; lra).
  assert (0 <= (e - n / INR T) * ((1 - e) * ln (INR T))) by (apply Rmult_le_pos; nra).
  rewrite exp_0 in B; assert (0 <= e * e * ln (INR T)) by nra; lra.
Qed.

Lemma maximum_win_rate r baseline :
  (1 <= K)%nat -> maximum K (win_rate r baseline) = sigmoid (maximum K r - r baseline).
Proof.
  intros HK; rewrite (maximum_is K _ (argmax K r)); auto using argmax_lt.
  intros b Hb; apply -> sigmoid_le; pose proof (maximum_ge K r b Hb); unfold maximum in *; lra.
Qed.

Lemma win_rate_worse r baseline a :
  (a < K)%nat -> 0 < gap K r a -> win_rate r baseline a < maximum K (win_rate r baseline).
Proof. intros; rewrite maximum_win_rate by lia; apply sigmoid_increasing; unfold gap in *; lra. Qed.

(* The same in the limit, as the rival's logit falls to the best arm's. *)
Lemma pulls_against_all_rivals r baseline a room :
  let p := win_rate r baseline in let best := maximum K r - r baseline in
  (a < K)%nat -> 0 < gap K r a -> 0 < room -> good_on K agent p ->
  (forall x, 0 < x < room -> good_on K agent (set_arm p a (sigmoid (best + x)))) ->
  liminf_at_least (fun T => expected_pulls K p (agent T) T a / ln (INR T))
    (1 / kl (p a) (maximum K p)).
Proof.
  intros p best Ha Hgap Hroom good rivals c Hc.
  assert (top : maximum K p = sigmoid best) by (apply maximum_win_rate; lia).
  assert (worse : p a < sigmoid best) by (apply sigmoid_increasing; unfold gap, best in *; lra).
  assert (Hkl : forall x, 0 <= x -> 0 < kl (p a) (sigmoid (best + x))).
  { intros x Hx; apply kl_positive; try apply sigmoid_range.
    apply (Rlt_le_trans _ _ _ worse); apply -> sigmoid_le; lra. }
  (* The divergence grows by at most x when the rival's logit is raised by x. *)
  assert (near : forall x, 0 <= x -> kl (p a) (sigmoid (best + x)) <= kl (p a) (sigmoid best) + x).
  { intros x Hx; unfold p, win_rate; rewrite !kl_sigmoid.
    destruct (mean_value softplus sigmoid best (best + x)) as (z & _ & E);
      [lra | auto using softplus_derivative|].
    pose proof (sigmoid_range z); pose proof (sigmoid_range (r a - r baseline)); nra. }
  pose proof (Hkl 0 (Rle_refl 0)) as Hk; rewrite Rplus_0_r in Hk; rewrite top in Hc.
  set (k := kl (p a) (sigmoid best)) in *; apply Rlt_div_r in Hc; [|easy].
  set (c' := Rmax c 0); assert (c <= c' /\ 0 <= c' /\ c' * k < 1) as (? & ? & ?)
    by (unfold c', Rmax; destruct Rle_dec; lra).
  set (e := (1 - c' * k) / 4); assert (He : 0 < e < 1) by (unfold e; nra).
  set (x := Rmin (room / 2) (e / (c' + 1))).
  assert (0 < x) by (apply Rmin_pos; [|apply Rdiv_lt_0_compat]; lra).
  assert (x <= room / 2) by apply Rmin_l.
  assert (x * (c' + 1) <= e) by (apply Rle_div_r; [lra | apply Rmin_r]).
  assert (moved : set_arm p a (sigmoid (best + x)) a = sigmoid (best + x))
    by (unfold set_arm; now rewrite Nat.eqb_refl).
  eapply for_large_imply; [eapply for_large_and;
    [apply (for_large_ln 0) | apply
      (pulls_against_one_rival p (set_arm p a (sigmoid (best + x))) a e); auto]|].
  - intros; apply sigmoid_range.
  - intros b; unfold set_arm; destruct (b =? a); apply sigmoid_range.
  - apply rivals; lra.
  - intros b _ Hb%Nat.eqb_neq; unfold set_arm; now rewrite Hb.
  - rewrite moved, top; split; [easy | apply sigmoid_increasing; lra].
  - intros T ([_ HL] & B); rewrite moved in B; apply Rle_div_r; [easy|].
    specialize (near x ltac:(lra)); specialize (Hkl x ltac:(lra)).
    set (k' := kl (p a) (sigmoid (best + x))) in *;
      assert (c * k' <= 1 - 3 * e) by (unfold e in *; nra).
    apply Rmult_le_reg_r with k'; nra.
Qed.

Lemma liminf_sum n (u : nat -> nat -> R) c :
  (forall a, (a < n)%nat -> liminf_at_least (fun T => u T a) (c a)) ->
  liminf_at_least (fun T => sum n (u T)) (sum n c).
Proof.
  induction n; intros H c' Hc; simpl in *; [exists O; intros; lra|].
  set (e := (sum n c + c n - c') / 2).
  eapply for_large_imply; [apply for_large_and;
    [apply (IHn ltac:(auto) (sum n c - e)) | apply (H n ltac:(lia) (c n - e))] | simpl; intros];
      unfold e in *; lra.
Qed.

(* Arms that are not `counted` add nothing to the bound. *)
Lemma regret_from_pulls r baseline (counted : nat -> bool) (k : nat -> R) :
  (forall a, (a < K)%nat -> counted a = true -> 0 < gap K r a /\
    liminf_at_least (fun T => expected_pulls K (win_rate r baseline) (agent T) T a / ln (INR T))
      (1 / k a)) ->
  liminf_at_least (fun T => expected_regret K r baseline (agent T) T / ln (INR T))
    (sum_where K counted (fun a => gap K r a / k a)).
Proof.
  intros H c Hc; eapply for_large_imply; [refine (liminf_sum K (fun T a =>
    gap K r a * expected_pulls K (win_rate r baseline) (agent T) T a * / ln (INR T)) _ _ c Hc)|].
  - intros a Ha c' Hc'; destruct (counted a) eqn:E.
    + destruct (H a Ha E) as [Hgap L]; eapply for_large_imply; [apply (L (c' / gap K r a))|].
      * apply <- Rlt_div_l; [replace (1 / k a * gap K r a) with (gap K r a / k a) |]; lra.
      * intros T B; apply -> Rle_div_l in B; lra.
    + apply (for_large_imply _ _ (for_large_ln 0)); intros T [_ HL].
      apply Rle_trans with 0; [lra|]; apply Rdiv_le_0_compat; [apply Rmult_le_pos | easy].
      * pose proof (maximum_ge K r a Ha); unfold gap; lra.
      * apply expected_pulls_nonneg; [easy | apply sigmoid_chances].
  - intros T; cbv beta; unfold expected_regret, regret.
    rewrite sum_scale_right, expected_total; [easy | easy | apply sigmoid_chances].
Qed.
End Agent.
