(* The eluder dimension of some classes.

   eluding_is_independent     a sequence in Russo and Van Roy's sense is one in the paper's
   scalar_meets_assumptions   bounded Lipschitz rewards on finitely many actions are in the setting
   spikes_elude               a class with a spike at each of n inputs has dimension n or more
   pairs_run_out              M functions have dimension M(M − 1)/2 at most *)
From Coq Require Export List.
From OLE Require Export Definitions.Gaussians Definitions.Classes Proofs.Analysis.Calculus.
Export ListNotations.

Lemma sum_over_nonneg {X} (items : list X) f : (forall x, 0 <= f x) -> 0 <= sum_over items f.
Proof. intros H; induction items; simpl; [lra | now apply Rplus_le_le_0_compat]. Qed.

(* Each squared difference is at most their sum. *)
Lemma eluding_is_independent {Theta X} (member : Theta -> Prop) (f : Theta -> X ->
  R) epsilon inputs :
  0 <= epsilon -> eludes member f epsilon inputs -> is_independent member f epsilon inputs.
Proof.
  intros positive; induction inputs as [|x earlier IH]; [easy|].
  intros (before & s & t & Hs & Ht & far & near); split; [auto|]; exists s, t; repeat split; auto.
  intros y Hy; enough ((f s y - f t y) ^ 2 <= epsilon ^ 2) by (apply Rabs_le; split; nra).
  eapply Rle_trans; [|apply near]; clear - Hy; induction earlier as [|z others IH]; [easy|].
  pose proof (sum_over_nonneg others _ (fun y => pow2_ge_0 (f s y - f t y))).
  pose proof (pow2_ge_0 (f s z - f t z)); cbn [sum_over]; destruct Hy as [-> | ?%IH]; lra.
Qed.

(* No action can come twice. *)
Lemma eluder_at_most_actions M epsilon : eluder_at_most M epsilon (actions M).
Proof.
  intros inputs valid independent; rewrite <- (seq_length (actions M) 0).
  apply NoDup_incl_length; [|intros a Ha%valid; apply in_seq; lia]; clear valid.
  induction inputs as [|a]; constructor; [|apply IHinputs, independent].
  destruct independent as (_ & s & t & _ & _ & far & near); intros ?%near; lra.
Qed.

Lemma in_unit_ball {K r} theta : -1 <= theta 0%nat <= 1 <-> in_ball (scalar_class K r) theta.
Proof. unfold in_ball, distance2; simpl; split; intros; nra. Qed.

Lemma scalar_eluder_one K r epsilon :
  (forall x y a b, Rabs (r x a - r y a) = Rabs (r x b - r y b)) ->
    eluder_at_most (scalar_class K r) epsilon 1.
Proof.
  intros alike [|a [|b rest]] _ independent; cbn [length]; try lia.
  destruct independent as (_ & x & y & _ & _ & far & near); specialize (near b (in_eq _ _)).
  cbn [rewards scalar_class] in *; rewrite (alike _ _ a b) in far; lra.
Qed.

(* Rewards in [0, 1] that are Lipschitz in θ, on finitely many actions,
   meet Assumptions 2.1 to 2.3. *)
Lemma scalar_meets_assumptions K r L : (forall x a, -1 <= x <= 1 -> 0 <= r x a <= 1) ->
  (forall x y a, -1 <= x <= 1 -> -1 <= y <= 1 -> Rabs (r x a - r y a) <= L * Rabs (x - y)) ->
  meets_assumptions (scalar_class K r).
Proof.
  intros range lipschitz; split; [split; [simpl; lra|] | split;
    [|eauto using eluder_at_most_actions]].
  - intros theta a H%in_unit_ball _; now apply range.
  - exists L; intros x y a Hx%in_unit_ball Hy%in_unit_ball _; cbn [rewards dimension scalar_class].
    replace (distance2 1 x y) with (Rsqr (x 0%nat - y 0%nat))
      by (unfold distance2, Rsqr; simpl; ring).
    rewrite sqrt_Rsqr_abs; now apply lipschitz.
Qed.

Fixpoint countdown (n : nat) := match n with O => [] | S m => m :: countdown m end.

Lemma countdown_has n a : In a (countdown n) <-> (a < n)%nat.
Proof. induction n; simpl; [|rewrite IHn]; lia. Qed.

Lemma countdown_length n : length (countdown n) = n.
Proof. induction n; simpl; congruence. Qed.

Lemma countdown_sum n f : sum_over (countdown n) f = sum n f.
Proof. induction n; simpl; congruence. Qed.

(* If at each input one member differs from a fixed one, and at no earlier input,
   all are independent. *)
Lemma spikes_elude {Theta} (member : Theta -> Prop) (f : Theta -> nat -> R) flat spike epsilon n :
  member flat -> (forall a, (a < n)%nat -> member (spike a) /\ epsilon < f (spike a) a - f flat a /\
    forall b, (b < a)%nat -> f (spike a) b = f flat b) -> eludes member f epsilon (countdown n).
Proof.
  intros Hflat; induction n; intros H; [easy|]; split; [auto|].
  destruct (H n (le_n _)) as (Hspike & far & same); exists (spike n), flat; repeat split; auto.
  - eapply Rlt_le_trans; [apply far | apply Rle_abs].
  - rewrite countdown_sum, (sum_ext _ _ (fun _ => 0)), sum_constant; [nra|].
    intros; rewrite same by easy; ring.
Qed.

(* Count the pairs that have agreed so far: each independent input uses one up. *)
Lemma pairs_run_out {X} (f : nat -> X -> R) M epsilon inputs : 0 <= epsilon ->
  is_independent (fun j => (j < M)%nat) f epsilon inputs -> INR (length inputs)
    <= INR M * (INR M - 1) / 2.
Proof.
  intros positive independent.
  set (agree := fix agree inputs s t := match inputs with
    | [] => 1 | x :: earlier => agree earlier s t * reaches epsilon (Rabs (f s x - f t x)) end).
  assert (nonneg : forall inputs s t, 0 <= agree inputs s t)
    by (induction inputs0; intros; simpl; [lra | apply Rmult_le_pos; [easy | apply reaches_range]]).
  enough (INR (length inputs) + sum M (fun s => sum s (agree inputs s)) <= INR M * (INR M - 1) / 2).
  { pose proof (sum_nonneg M _ (fun s _ => sum_nonneg s _ (fun t _ => nonneg inputs s t))); lra. }
  induction inputs as [|x earlier IH].
  { clear; simpl; induction M; [simpl; lra|]; rewrite S_INR; cbn [sum]; rewrite sum_constant; lra. }
  destruct independent as (before%IH & pair); cbn [length]; rewrite S_INR.
  assert (exists s t, (t < s < M)%nat /\ epsilon < Rabs (f s x - f t x) /\
    forall y, In y earlier -> Rabs (f s y - f t y) <= epsilon) as (s & t & order & far & near).
  { destruct pair as (s & t & Hs & Ht & far & near), (lt_eq_lt_dec s t) as [[| ->] |];
    [| |now exists s, t].
    - exists t, s; repeat split; intros; try rewrite Rabs_minus_sym; auto.
    - rewrite Rminus_eq_0, Rabs_R0 in far; lra. }
  set (used s t := agree earlier s t - agree (x :: earlier) s t).
  assert (spent : forall s t, 0 <= used s t).
  { intros u v; unfold used; simpl; pose proof (reaches_range epsilon (Rabs (f u x - f v x))).
    specialize (nonneg earlier u v); nra. }
  assert (one : used s t = 1).
  { unfold used; simpl; replace (agree earlier s t) with 1;
    [unfold reaches; destruct Rle_dec; lra|].
    clear - near; induction earlier as [|y others IH]; [easy|]; simpl; rewrite <- IH
      by auto using in_cons.
    specialize (near y (in_eq _ _)); unfold reaches; destruct Rle_dec; lra. }
  pose proof (sum_term s _ t (fun t _ => spent s t) ltac:(lia)) as inner.
  pose proof (sum_term M (fun s => sum s (used s)) s
    (fun s _ => sum_nonneg s _ (fun t _ => spent s t)) ltac:(lia)) as outer.
  cbv beta in outer; unfold used at 2 in outer;
    rewrite (sum_ext M _ _ (fun s _ => sum_minus s _ _)), sum_minus in outer.
  change (sum s (fun t => used s t)) with (sum s (used s)) in inner; lra.
Qed.

(* After the points so far, whose largest is x, the slope 1/(4x) tells any larger point from 0. *)
Lemma rising_points T : exists inputs top, length inputs = T /\
  (forall x, In x inputs -> 0 <= x <= top /\ top <= 1) /\
  is_independent (fun theta => 0 <= theta <= 1) Rmult (1 / 4) inputs.
Proof.
  enough (exists inputs top, length inputs = T /\ 1 / 2 <= top < 1 /\
    (forall x, In x inputs -> 0 <= x <= top) /\
    is_independent (fun theta => 0 <= theta
      <= 1) Rmult (1 / 4) inputs) as (inputs & top & ? & ? & H & ?)
    by (exists inputs, top; split; [easy|]; split; [|easy]; intros x ?%H; lra).
  induction T as [|T (inputs & top & count & range & below & independent)].
  { exists [], (1 / 2); repeat split; (easy || lra). }
  exists ((top + 1) / 2 :: inputs), ((top + 1) / 2); split; [simpl; lia|]; split; [lra|].
  split; [intros x [<- | ?%below]; lra|]; split; [easy|].
  pose proof (Rinv_l (4 * top) ltac:(lra)); pose proof (Rinv_0_lt_compat (4 * top) ltac:(lra)).
  exists (/ (4 * top)), 0; repeat split; try intros x ?%below; try rewrite Rabs_pos_eq; nra.
Qed.
