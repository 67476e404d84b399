(* The pulls and the regret of any agent whose index lies between A √(8/n) and B √(8/n) above the
   likeliest logit.

   pulled_again       a worse arm is pulled again only after luck, or a fall of the best arm's index
   mean_pulls         so it has few pulls in expectation
   likely_pulls       and with probability 1 − δ
   limits_regret      a bound on regret that follows from such bounds on the pulls
   confident_regret   every such bound holds in both senses *)
From OLE Require Export Proofs.Ensembles.Spread Proofs.Bandits.Optimism.

Lemma rivals_first_is_learner K baseline index :
  (1 <= K)%nat -> is_learner K (always (rivals_first K baseline index)).
Proof.
  intros HK; apply always_is_learner; intros h; unfold rivals_first.
  destruct find eqn:E; [apply find_some in E as [E%in_seq _]; lia | now apply argmax_lt].
Qed.

Lemma rivals_first_pull K baseline index h a b : 0 < always (rivals_first K baseline index) h a ->
  a = baseline \/ (1 <= pulls a h)%nat -> (b < K)%nat ->
  (b = baseline \/ (1 <= pulls b h)%nat) /\ index h b <= index h a.
Proof.
  unfold always; destruct (Nat.eqb_spec a (rivals_first K baseline index h)) as [->|]; [|lra].
  unfold rivals_first; intros _; destruct find eqn:E; intros again Hb.
  - apply find_some in E as [_ [E%Bool.negb_true_iff%Nat.eqb_neq ?%Nat.eqb_eq]%andb_prop]; lia.
  - split; [|now apply maximum_ge]; apply find_none with (x := b) in E; [|apply in_seq; lia].
    destruct (Nat.eqb_spec b baseline), (Nat.eqb_spec (pulls b h) 0); easy || lia.
Qed.

Lemma count_below T k f : (forall n, 0 <= f n) -> (forall n, (1 <= n < k)%nat -> 1 <= f n) ->
  INR (min k (S T)) <= 1 + sum_to T f.
Proof.
  intros nonneg H; unfold sum_to; induction T; cbn [sum].
  - rewrite Rplus_0_r; apply (le_INR _ 1); lia.
  - specialize (nonneg (S T)); destruct (le_lt_dec k (S T)).
    + rewrite Nat.min_l in * by lia; lra.
    + rewrite Nat.min_r in * by lia; rewrite S_INR; specialize (H (S T) ltac:(lia)); lra.
Qed.

Lemma sum_but_one K b c : (b < K)%nat -> sum K (fun a => if a =? b then 0 else c) = (INR K - 1) * c.
Proof.
  intros H; rewrite (sum_ext _ _ (fun a => c - if a =? b then c else 0)).
  - rewrite sum_minus, sum_constant, (sum_single K b (fun _ => c)) by easy; ring.
  - intros a _; destruct (a =? b); ring.
Qed.

Lemma noise_scale_times n : (1 <= n)%nat -> noise_scale n * INR n = sqrt 8 * sqrt (INR n).
Proof.
  intros H%INR_ge_1; unfold noise_scale; pose proof (sqrt_lt_R0 (INR n)).
  rewrite sqrt_div_alt by lra; rewrite <- (sqrt_sqrt (INR n)) at 2 by lra; field; lra.
Qed.

Lemma exploration_nonneg B l : 0 <= exploration B l.
Proof. apply Rmult_le_pos; [lra | apply pow2_ge_0]. Qed.

Lemma much_luck B l d n : 0 <= B -> 0 <= l -> 0 < d -> 0 < n -> exploration B l < n * d ^ 2 ->
  l ^ 2 * n <= 2 * Rmax (d / (51 / 10) * n - B * sqrt 8 / (51 / 10) * sqrt n) 0 ^ 2.
Proof.
  intros HB Hl Hd Hn; unfold exploration.
  generalize (sqrt_pos 8) (pow2_sqrt 8 ltac:(lra)) (sqrt_pos n) (pow2_sqrt n ltac:(lra)).
  generalize (sqrt 8) (sqrt n); intros e y He eight Hy <- many.
  assert (far : e * (B + 51 / 40 * l) <= y * d).
  { apply Rsqr_incr_0_var; [rewrite !Rsqr_pow2, !Rpow_mult_distr, eight; lra | clear many; nra]. }
  apply Rle_trans with (2 * (y * e * l / 4) ^ 2); [unfold Rdiv; rewrite !Rpow_mult_distr, eight; lra|].
  apply Rmult_le_compat_l, pow_incr; [lra|]; clear many eight Hn; split.
  - assert (0 <= y * e) by nra; nra.
  - eapply Rle_trans; [|apply Rmax_l]; nra.
Qed.

Section Bandit.
Variables (K : nat) (r : nat -> R) (baseline T : nat).
Hypotheses (Hbaseline : (baseline < K)%nat) (rewards : forall a, (a < K)%nat -> 0 <= r a <= 1).

Let best := argmax K r.
Let best_lt : (best < K)%nat.
Proof. apply argmax_lt; lia. Qed.
Let gap_best : gap K r best = 0.
Proof. unfold gap, maximum, best; ring. Qed.
Let gap_range a : (a < K)%nat -> 0 <= gap K r a <= 1.
Proof.
  intros H; generalize (maximum_ge K r a H) (rewards a H) (rewards best best_lt).
  unfold gap, maximum, best; lra.
Qed.

Definition few_pulls (free G : R) (count : nat -> R) := forall a, (a < K)%nat -> 0 < gap K r a ->
  count a <= free + if a =? baseline then 0 else G / gap K r a ^ 2.

Definition limits_regret (bound : R -> R -> R) := forall free G count, 0 <= free -> 0 <= G ->
  (forall a, 0 <= count a) -> sum K count = INR T -> few_pulls free G count ->
  sum K (fun a => gap K r a * count a) <= bound free G.

(* Few pulls of each arm give the bound with gaps. *)
Lemma gaps_limit_regret : limits_regret (bound_with_gaps K r baseline).
Proof.
  intros free G count _ _ _ _ few; unfold bound_with_gaps, sum_where.
  rewrite <- sum_scale, <- sum_plus; apply sum_le; intros a Ha; unfold is_worse.
  destruct Rlt_dec as [worse|]; [|replace (gap K r a) with 0 by (destruct (gap_range a Ha); lra);
    simpl; lra].
  eapply Rle_trans; [apply Rmult_le_compat_l, few; auto; lra|].
  destruct (a =? baseline); simpl; right; field; lra.
Qed.

(* Few pulls of each arm, and T in all, give the bound without gaps. *)
Lemma rounds_limit_regret : limits_regret (bound_without_gaps K T).
Proof.
  intros free G count Hfree HG nonneg all few; set (u a := if a =? best then 0 else sqrt G).
  apply Rle_trans with (sum K (fun a => free + u a * sqrt (count a))).
  - apply sum_le; intros a Ha; unfold u; destruct (Nat.eqb_spec a best) as [->|_];
      [rewrite gap_best; lra|].
    rewrite <- sqrt_mult by easy; pose proof (sqrt_pos (G * count a)) as root.
    specialize (few a Ha); specialize (nonneg a); destruct (gap_range a Ha) as [[Hd | <-] small];
      [specialize (few Hd); set (d := gap K r a) in * | lra].
    destruct (Rle_dec (count a) free); [clear few; nra|].
    assert (B : (count a - free) * d ^ 2 <= G)
      by (apply Rle_div_r; [nra | destruct (a =? baseline); lra]).
    enough (d * (count a - free) <= sqrt (G * count a)) by (clear few B; nra).
    rewrite <- (sqrt_pow2 (d * _)) by (clear few B; nra); apply sqrt_le_1_alt; clear few root; nra.
  - rewrite sum_plus, sum_constant, Rmult_comm; apply Rplus_le_compat_l.
    eapply Rle_trans; [apply cauchy_schwarz|]; rewrite <- sqrt_mult_alt by apply squares_nonneg.
    rewrite (Rmult_comm G), <- (sum_but_one K best), <- all by easy; right; do 2 f_equal;
      apply sum_ext; intros a _; [unfold u; destruct (a =? best); [ring|] |]; now apply pow2_sqrt.
Qed.

Lemma limit_nonneg bound free G : limits_regret bound -> 0 <= free -> 0 <= G -> 0 <= bound free G.
Proof.
  intros limits Hfree HG; set (count a := if a =? best then INR T else 0).
  assert (forall a, 0 <= count a) by (intros; unfold count; destruct (a =? _); auto using pos_INR, Rle_refl).
  eapply Rle_trans; [|apply (limits free G count); auto].
  - apply sum_nonneg; intros a Ha; apply Rmult_le_pos; [now apply gap_range | easy].
  - now apply (sum_single K best (fun _ => INR T)).
  - intros a _ worse; unfold count; destruct (Nat.eqb_spec a best) as [->|]; [lra|].
    pose proof (Rdiv_le_0_compat G _ HG (pow_lt _ 2 worse)); destruct (a =? baseline); lra.
Qed.

Lemma regret_at_most h pi : possible K pi h -> regret K r h <= INR (length h).
Proof.
  unfold regret; induction h as [|[a w] h IH]; [simpl; lra|]; intros (Hh%IH & Ha%gap_range & _).
  cbn [total length]; rewrite S_INR; lra.
Qed.

Variables (index : history -> nat -> R) (A B delta : R).
Hypotheses (HT : (1 <= T)%nat) (HA : 0 <= A) (HB : 0 <= B) (Hdelta : 0 < delta < 1).
Hypothesis optimistic : ln (INR K * INR T / delta) <= (4 * A / (51 / 10)) ^ 2.
Hypothesis anchored : forall h, index h baseline = 0.
Hypothesis confident : forall h a,
  (length h <= T)%nat -> (a < K)%nat -> a <> baseline -> (1 <= pulls a h)%nat ->
  A * noise_scale (pulls a h) <= index h a - likeliest (observed a h) <= B * noise_scale (pulls a h).

Let p := win_rate r baseline.
Let agent := always (rivals_first K baseline index).
Let valid : is_learner K agent.
Proof. apply rivals_first_is_learner; lia. Qed.
Let chances : are_chances p := sigmoid_chances _.
Let some_arms : 1 <= INR K.
Proof. apply INR_ge_1; lia. Qed.
Notation E := (expect K p agent T).

(* The surplus of wins in n pulls that lets an index stray. Any surplus is at least − n. *)
Let unlucky n := A * sqrt 8 / (51 / 10) * sqrt (INR n).
Let needed a n := gap K r a / (51 / 10) * INR n - B * sqrt 8 / (51 / 10) * sqrt (INR n).
Let lucky a n := if Rlt_dec 0 (needed a n) then needed a n else - INR n.

Let fell h := exists n, (1 <= n <= pulls best h)%nat /\ unlucky n <= - surplus p best n h.

Let surplus_now a h : (1 <= pulls a h)%nat ->
  surplus p a (pulls a h) h = (observed a h - sigmoid (r a - r baseline)) * INR (pulls a h).
Proof.
  intros H%INR_ge_1; rewrite surplus_so_far by easy; unfold observed, p, win_rate; field; lra.
Qed.

Let best_index h : (length h <= T)%nat -> best = baseline \/ (1 <= pulls best h)%nat ->
  fell h \/ r best - r baseline <= index h best.
Proof.
  intros Hh played; destruct (Nat.eq_dec best baseline) as [->|rival];
    [right; rewrite anchored; lra|].
  destruct played as [|played]; [easy|]; destruct (Rle_dec (r best - r baseline) (index h best));
    [now right | left].
  exists (pulls best h); split; [lia|]; rewrite surplus_now by easy.
  destruct (confident h best Hh best_lt rival played) as [floor _].
  assert (0 <= A * noise_scale (pulls best h)) by (apply Rmult_le_pos; [easy | apply sqrt_pos]).
  pose proof (rewards _ best_lt); pose proof (rewards _ Hbaseline).
  pose proof (likeliest_below (observed best h) (r best - r baseline) ltac:(lra)).
  replace (unlucky _) with (A / (51 / 10) * (noise_scale (pulls best h) * INR (pulls best h)))
    by (rewrite noise_scale_times by easy; unfold unlucky; field).
  rewrite Ropp_mult_distr_l, <- Rmult_assoc; apply Rmult_le_compat_r; [apply pos_INR | lra].
Qed.

Let high_index h a : (length h <= T)%nat -> (a < K)%nat -> a <> baseline -> (1 <= pulls a h)%nat ->
  r best - r baseline <= index h a -> lucky a (pulls a h) <= surplus p a (pulls a h) h.
Proof.
  intros Hh Ha rival played high; pose proof (INR_ge_1 _ played) as Hn; unfold lucky.
  replace (needed a _) with
    ((gap K r a * INR (pulls a h) - B * (noise_scale (pulls a h) * INR (pulls a h))) / (51 / 10))
    by (rewrite noise_scale_times by easy; unfold needed; field).
  destruct Rlt_dec as [positive|_].
  - destruct (confident h a Hh Ha rival played) as [_ cap].
    assert (0 < gap K r a - B * noise_scale (pulls a h)) by (clear - positive Hn; nra).
    assert (gap K r a = r best - r a) by easy.
    pose proof (rewards _ Ha); pose proof (rewards _ Hbaseline).
    pose proof (likeliest_above (observed a h) (r a - r baseline) ltac:(lra)).
    assert (gap K r a - B * noise_scale (pulls a h)
      <= 51 / 10 * (observed a h - sigmoid (r a - r baseline))) as C by lra.
    rewrite surplus_now by easy; clear - C Hn; nra.
  - rewrite surplus_so_far by easy; generalize (wins_le a h) (chances a); clear; nra.
Qed.

(* A worse arm is pulled again only after luck, or a fall of the best arm's index. *)
Lemma pulled_again h a n : possible K agent h -> (length h <= T)%nat -> 0 < gap K r a ->
  (n < pulls a h)%nat -> a = baseline \/ (1 <= n)%nat ->
  fell h \/ a <> baseline /\ lucky a n <= surplus p a n h.
Proof.
  intros Hh Hlength worse more again; induction h as [|[b w] h IH]; [easy|].
  destruct Hh as (Hh & Hb & chosen); simpl in Hlength.
  enough ((n <= pulls a h)%nat /\ (fell h \/ a <> baseline /\ lucky a n <= surplus p a n h))
    as [? [(k & Hk & low) | ?]].
  { left; exists k; rewrite surplus_settled by lia; split; [simpl; lia | easy]. }
  { right; now rewrite surplus_settled. }
  assert ((n < pulls a h)%nat \/ b = a /\ n = pulls a h) as [earlier | [-> ->]]
    by (simpl in more; destruct (Nat.eqb_spec b a); lia).
  { split; [lia | apply IH; auto; lia]. }
  split; [easy|]; destruct (rivals_first_pull _ _ _ _ _ best chosen again best_lt) as [played top].
  destruct (best_index h ltac:(lia) played); [now left | right].
  assert (a <> baseline).
  { intros ->; rewrite anchored in top; change (0 < r best - r baseline) in worse; lra. }
  split; [easy | apply high_index; try lia; lra].
Qed.

Let errors h := sum_to T (fun n => reaches (-1 * surplus p best n h) (unlucky n)).
Let high a n h := reaches (1 * surplus p a n h) (lucky a n).

Let errors_nonneg h : 0 <= errors h.
Proof. apply sum_to_nonneg; intros; apply reaches_range. Qed.

Let needs_an_error h a n : possible K agent h -> length h = T -> 0 < gap K r a ->
  (n < pulls a h)%nat -> a = baseline \/ (1 <= n)%nat ->
  1 <= errors h \/ a <> baseline /\ 1 <= high a n h.
Proof.
  intros Hh Hlength worse more again.
  destruct (pulled_again h a n Hh ltac:(lia) worse more again) as [(k & Hk & low) | [rival luck]].
  - left; pose proof (pulls_le best h).
    eapply Rle_trans; [|apply sum_to_term with (a := k); [intros; apply reaches_range | lia]].
    unfold reaches; destruct Rle_dec; lra.
  - right; split; [easy|]; unfold high, reaches; destruct Rle_dec; lra.
Qed.

Let errors_are_rare : E errors <= delta / INR K.
Proof.
  pose proof (INR_ge_1 _ HT); unfold errors, sum_to; rewrite (expect_sum valid).
  apply Rle_trans with (sum T (fun _ => exp (- ln (INR K * INR T / delta)))).
  - apply sum_le; intros i _; eapply Rle_trans; [apply (hoeffding valid chances); [lia | ring]|].
    apply exp_le, Ropp_le_contravar; eapply Rle_trans; [apply optimistic | right].
    destruct (root_of_count i) as (_ & ? & root & _); pose proof (sqrt_pos 8); unfold unlucky.
    rewrite Rmax_left by (apply Rmult_le_pos; [clear optimistic; nra | lra]).
    unfold Rdiv; rewrite !Rpow_mult_distr, root, pow2_sqrt by lra; field; apply not_0_INR; lia.
  - rewrite sum_constant, exp_Ropp, exp_ln; [right; field; lra|].
    apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat|]; lra.
Qed.

Let high_is_rare a n : (1 <= n)%nat -> E (high a n) <= tail n (needed a n).
Proof.
  intros Hn; eapply Rle_trans; [apply (hoeffding valid chances); [easy | ring] | right].
  unfold lucky, tail; destruct Rlt_dec; [easy|]; pose proof (pos_INR n).
  now rewrite !Rmax_right by lra.
Qed.

(* A worse arm has few pulls in expectation. *)
Lemma mean_pulls : few_pulls (1 + INR T * delta) (exploration B 1) (expected_pulls K p agent T).
Proof.
  intros a Ha worse; pose proof (INR_ge_1 _ HT) as rounds.
  set (luck h := if a =? baseline then 0 else sum_to T (fun n => high a n h)).
  apply Rle_trans with (E (fun h => 1 + INR T * errors h + luck h)).
  - apply (expect_le valid chances); intros h Hh Hlength; pose proof (errors_nonneg h) as nonneg.
    pose proof (pulls_le a h) as most; rewrite Hlength in most.
    assert (0 <= luck h) as Hluck.
    { unfold luck; destruct (a =? _); [lra | apply sum_to_nonneg; intros; apply reaches_range]. }
    destruct (Rle_dec 1 (errors h)) as [one|];
      [apply le_INR in most; clear - most one rounds Hluck; nra|].
    enough (INR (pulls a h) <= 1 + luck h) as C by (clear - C nonneg rounds; nra).
    pose proof (fun n => needs_an_error h a n Hh Hlength worse) as needs; unfold luck.
    destruct (Nat.eqb_spec a baseline).
    + destruct (pulls a h); [simpl; lra|]; destruct (needs O); easy || lia.
    + rewrite <- (Nat.min_l (pulls a h) (S T)) by lia.
      apply count_below; [intros; apply reaches_range|]; intros k Hk; destruct (needs k); easy || lia.
  - rewrite !expect_plus, expect_scale, (expect_constant valid); apply Rplus_le_compat.
    { apply Rplus_le_compat_l, Rmult_le_compat_l; [lra|].
      apply (Rle_trans _ _ _ errors_are_rare), Rle_div_l; [lra | clear - Hdelta some_arms; nra]. }
    unfold luck; destruct (a =? baseline); [rewrite (expect_constant valid); lra|].
    unfold sum_to; rewrite (expect_sum valid); pose proof (sqrt_pos 8) as eight.
    eapply Rle_trans; [apply sum_le; intros; apply high_is_rare; lia|].
    eapply Rle_trans; [apply (sum_of_high_tails T); [lra | clear - eight HB; nra]|].
    assert (roots : sqrt 2 * sqrt 8 * sqrt PI <= 8).
    { rewrite <- !sqrt_mult_alt by lra; rewrite <- (sqrt_square 8) at 2 by lra.
      apply sqrt_le_1_alt; pose proof PI_4; lra. }
    pose proof (pow2_sqrt 8 ltac:(lra)) as square.
    apply Rle_trans with ((B ^ 2 * sqrt 8 ^ 2 + 51 / 20 * B * (sqrt 2 * sqrt 8 * sqrt PI)
      + (51 / 10) ^ 2 / 2) / gap K r a ^ 2); [right; field; lra|].
    apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat, pow_lt|].
    rewrite square; unfold exploration; clear - roots HB; nra.
Qed.

Let G := exploration B (sqrt (ln (INR K / delta))).

(* The least count beyond G / Δ². *)
Let enough_pulls a := Z.to_nat (up (G / gap K r a ^ 2)).

Let enough_pulls_range a : 0 < gap K r a ->
  (1 <= enough_pulls a)%nat /\ G / gap K r a ^ 2 < INR (enough_pulls a) <= G / gap K r a ^ 2 + 1.
Proof.
  intros worse; unfold enough_pulls; set (x := G / _); destruct (archimed x).
  assert (0 <= x).
  { apply Rdiv_le_0_compat; [apply exploration_nonneg | now apply pow_lt]. }
  assert (0 < up x)%Z by (apply lt_IZR; lra).
  split; [lia | rewrite INR_IZR_INZ, Z2Nat.id by lia; lra].
Qed.

Let luck_is_rare a : 0 < gap K r a -> E (high a (enough_pulls a)) <= delta / INR K.
Proof.
  intros worse; destruct (enough_pulls_range a worse) as (Hn & many & _).
  apply (Rle_trans _ _ _ (high_is_rare a _ Hn)); apply INR_ge_1 in Hn.
  assert (level : 1 <= INR K / delta) by (apply Rle_div_r; lra).
  replace (delta / INR K) with (exp (- ln (INR K / delta)))
    by (rewrite exp_Ropp, exp_ln by lra; field; lra).
  apply exp_le, Ropp_le_contravar, Rle_div_r; [lra|]; apply Rlt_div_l in many; [|now apply pow_lt].
  rewrite <- (pow2_sqrt (ln _)) by now apply ln_nonneg.
  apply much_luck; auto using sqrt_pos; lra.
Qed.

(* With probability 1 − δ, every worse arm has few pulls. *)
Lemma likely_pulls : exists faults, E faults <= delta /\
  forall h, possible K agent h -> length h = T ->
    0 <= faults h /\ (faults h < 1 -> few_pulls 1 G (fun a => INR (pulls a h))).
Proof.
  set (luck a h := if Rlt_dec 0 (gap K r a) then high a (enough_pulls a) h else 0).
  assert (nonneg : forall a h, 0 <= luck a h)
    by (intros; unfold luck; destruct Rlt_dec; [apply reaches_range | lra]).
  exists (fun h => errors h + sum K (fun a => luck a h)); split.
  - rewrite expect_plus, (expect_sum valid).
    replace delta with (delta / INR K + (INR K - 1) * (delta / INR K)) at 1 by (field; lra).
    apply Rplus_le_compat; [easy|]; rewrite <- (sum_but_one K best) by easy; apply sum_le.
    intros a _; unfold luck; destruct Rlt_dec as [worse|].
    + destruct (Nat.eqb_spec a best) as [->|]; [lra | now apply luck_is_rare].
    + rewrite (expect_constant valid); destruct (a =? best); [|apply Rdiv_le_0_compat]; lra.
  - intros h Hh Hlength; pose proof (errors_nonneg h).
    pose proof (sum_nonneg K _ (fun a _ => nonneg a h)); split; [lra|]; intros none a Ha worse.
    pose proof (fun n => needs_an_error h a n Hh Hlength worse) as needs.
    destruct (Nat.eqb_spec a baseline).
    { destruct (pulls a h); [simpl; lra|]; destruct (needs O); easy || lia || lra. }
    destruct (enough_pulls_range a worse) as (Hn & _ & few).
    destruct (le_lt_dec (pulls a h) (enough_pulls a)) as [?%le_INR | more]; [lra|].
    pose proof (sum_term K _ a (fun a _ => nonneg a h) Ha) as one; cbv beta in one.
    unfold luck at 1 in one; destruct Rlt_dec; [|easy]; destruct (needs _ more); auto; lra.
Qed.

Lemma confident_regret bound : limits_regret bound ->
  expected_regret K r baseline agent T <= bound (1 + INR T * delta) (exploration B 1) /\
  chance_of_regret_above K r baseline agent T (bound 1 G) <= delta.
Proof.
  intros limits; pose proof (exploration_nonneg B) as H; split.
  - unfold expected_regret, regret; rewrite (expected_total valid chances).
    apply limits; auto using mean_pulls, expected_pulls_sum, expected_pulls_nonneg.
    generalize (pos_INR T) Hdelta; clear; nra.
  - destruct likely_pulls as (faults & rare & few); eapply Rle_trans; [|exact rare].
    apply (expect_le valid chances); intros h Hh Hlength; destruct (few h Hh Hlength) as [? sound].
    unfold exceeds; destruct Rlt_dec as [above|]; [|easy]; apply Rnot_lt_le; intros none%sound.
    apply (Rlt_not_le _ _ above); unfold regret; rewrite (total_by_arm K agent) by easy.
    apply limits; auto using pos_INR; [lra | apply H |].
    rewrite <- Hlength, <- (Rmult_1_l (INR (length h))), <- total_constant, (total_by_arm K agent)
      by easy.
    apply sum_ext; intros; ring.
Qed.
End Bandit.
