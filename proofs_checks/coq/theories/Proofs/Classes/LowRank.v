(* An n × n layer with an update of rank one is in the paper's setting, and has dimension n². *)
From OLE Require Export Proofs.Classes.Eluder.

Lemma two_coordinates n (x y : point) q : (q < n * n)%nat ->
  (x (q / n)%nat - y (q / n)%nat) ^ 2 + (x (n + q mod n)%nat - y (n + q mod n)%nat) ^ 2
    <= distance2 (n + n) x y.
Proof.
  intros Hq; unfold distance2; rewrite sum_split; apply Rplus_le_compat.
  - apply (sum_term n (fun j => (x j - y j) ^ 2));
    [intros; apply pow2_ge_0 | apply Nat.div_lt_upper_bound; nia].
  - apply (sum_term n (fun j => (x (n + j)%nat - y (n + j)%nat) ^ 2));
      [intros; apply pow2_ge_0 | apply Nat.mod_upper_bound; nia].
Qed.

Lemma factors_are_short n theta q : in_ball (low_rank_class n) theta -> (q < n * n)%nat ->
  theta (q / n)%nat ^ 2 + theta (n + q mod n)%nat ^ 2 <= 2.
Proof.
  unfold in_ball; cbn [dimension radius low_rank_class]; rewrite pow2_sqrt by lra.
  intros H ?%(two_coordinates n theta (fun _ => 0)); lra.
Qed.

(* The reward is bilinear, and so Lipschitz with the constant 1, whatever n. *)
Lemma low_rank_is_lipschitz n : is_lipschitz_class (low_rank_class n) 1.
Proof.
  intros x y q Hx Hy Hq; cbn [rewards dimension actions low_rank_class] in *.
  pose proof (two_coordinates n x y q Hq) as B; apply (factors_are_short _ _ q) in Hx, Hy; auto.
  rewrite Rmult_1_l, <- sqrt_Rsqr_abs; apply sqrt_le_1_alt; eapply Rle_trans; [|apply B]; clear B.
  revert Hx Hy; generalize (x (q / n)%nat) (x (n + q mod n)%nat) (y (q / n)%nat)
    (y (n + q mod n)%nat).
  intros a b c d Hx Hy; unfold Rsqr; pose proof (pow2_ge_0 (a - c)); pose proof (pow2_ge_0 (b - d)).
  assert (b ^ 2 + c ^ 2 <= 4) by (pose proof (pow2_ge_0 a); pose proof (pow2_ge_0 d); lra).
  assert ((b ^ 2 + c ^ 2) * ((a - c) ^ 2 + (b - d) ^ 2) <= 4 * ((a - c) ^ 2 + (b - d) ^ 2))
    by (apply Rmult_le_compat_r; lra).
  pose proof (pow2_ge_0 ((a - c) * c - (b - d) * b)); lra.
Qed.

Lemma low_rank_meets_assumptions n : meets_assumptions (low_rank_class n).
Proof.
  split; [split; [apply Rlt_sqrt2_0|] | split; eauto using low_rank_is_lipschitz,
    eluder_at_most_actions].
  intros theta q H Hq%(factors_are_short _ _ q H); cbn [rewards low_rank_class].
  pose proof (pow2_ge_0 (theta (q / n)%nat - theta (n + q mod n)%nat)).
  pose proof (pow2_ge_0 (theta (q / n)%nat + theta (n + q mod n)%nat)); lra.
Qed.

(* The update that is 1 at one entry moves that input's reward by ½, and no other. *)
Lemma entries_elude n :
  eludes (in_ball (low_rank_class n)) (rewards (low_rank_class n)) (1 / 4) (countdown (n * n)).
Proof.
  set (spike q j := if j <? n then if j =? q / n then 1 else 0 else if j - n =? q mod n then 1 else
    0).
  assert (right : forall q j, spike q (n + j)%nat = if j =? q mod n then 1 else 0).
  { intros; unfold spike; destruct (Nat.ltb_spec (n + j) n); [lia|];
    now replace (n + j - n)%nat with j by lia. }
  assert (left : forall q j, (j < n)%nat -> spike q j = if j =? q / n then 1 else 0)
    by (intros q j Hj%Nat.ltb_lt; unfold spike; now rewrite Hj).
  assert (row : forall q, (q < n * n)%nat -> (q / n < n)%nat)
    by (intros; apply Nat.div_lt_upper_bound; nia).
  apply (spikes_elude _ _ (fun _ => 0) spike); unfold in_ball, distance2;
    cbn [rewards dimension radius low_rank_class]; rewrite pow2_sqrt by lra;
      [rewrite sum_constant; lra|].
  intros q Hq; repeat split.
  - rewrite sum_split, (sum_ext n _ (fun j => if j =? q / n then 1 else 0)),
    (sum_single n _ (fun _ => 1)),
      (sum_ext n _ (fun j => if j =? q mod n then 1 else 0)), (sum_single n _ (fun _ => 1)); auto;
      [lra | apply Nat.mod_upper_bound; nia | |]; intros j Hj;
        [rewrite right | rewrite left by easy];
      destruct (j =? _); ring.
  - rewrite right, left, !Nat.eqb_refl by auto; lra.
  - intros b Hb; rewrite right, left by (apply row; lia).
    destruct (Nat.eqb_spec (b / n) (q / n)), (Nat.eqb_spec (b mod n) (q mod n)); try lra.
    pose proof (Nat.div_mod b n); pose proof (Nat.div_mod q n); nia.
Qed.
