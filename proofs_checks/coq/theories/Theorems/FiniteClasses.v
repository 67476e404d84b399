(* The regret of OLE over any finite class,
   with contexts. Exact sampling stands in for Langevin steps.

   penalised_regret_is_logarithmic   of order ln M under a KL penalty, whatever the gaps and T
   penalised_regret_needs_logarithm  and every learner pays of order ln T on a class of 2T
   bayesian_regret_by_eluder         of order √(d·T·ln(MT)) without the penalty *)
From OLE Require Import Proofs.Contexts.Penalised Proofs.Contexts.Bayesian Proofs.Contexts.Floor.

(* Claims: theorem-5.1/penalised
   Pin: 64f4bca9 *)
Theorem penalised_regret_is_logarithmic : forall S M F truth N kappa eta reference D T,
  is_setting S -> (forall j, are_logits (F j)) -> (truth < M)%nat ->
  0 < eta -> (forall c, is_reference (arms S) (reference c)) ->
  (2 <= N)%nat -> draws_within D M N (posterior S M F (1 / 2)) (fun _ => 0) ->
  penalised_regret_of_draws S (F truth) D (soft_play S F D N kappa eta reference) eta reference T
  <= 26 * eta * exp (4 * eta) * (1 + 2 * kappa ^ 2) * ln (INR M).
Proof. intros; now apply finite_class_bound. Qed.

(* Independent draws from the posterior are a sampler with no error, for every class. *)
(* Meets: penalised_regret_is_logarithmic, bayesian_regret_by_eluder *)
Example independent_draws_will_do : forall S M F N temper, (1 <= M)%nat ->
  draws_within (independent_draws M N (posterior S M F temper)) M N (posterior S M F temper)
    (fun _ => 0).
Proof. intros; now apply independent_draws_are_exact, posterior_law. Qed.

(* Claims: theorem-5.1/softmax-is-best
   Pin: 426f88a6 *)
Theorem shortfall_is_a_loss : forall K eta reference z p,
  0 < eta -> is_reference K reference -> (forall a, 0 <= p a) -> sum K p = 1 ->
  0 <= shortfall K eta reference z p.
Proof. intros; now apply softmax_is_best. Qed.

(* Meets: shortfall_is_a_loss, penalised_regret_is_logarithmic *)
Example a_reference : is_reference 2 (fun _ => 1 / 2).
Proof. exact halves_are_a_reference. Qed.

(* Claims: theorem-5.1/penalised-lower-bound
   Pin: ce926091 *)
Theorem penalised_regret_needs_logarithm : forall eta pi T,
  0 < eta -> is_learner 4 pi -> (1 <= T)%nat ->
  let a := Rmin 1 (/ eta) in
  exists k, (k < 2 * T)%nat /\
    eta * a ^ 2 * ln (INR T + 1) / 6656
    <= penalised_regret_on_two_arms (two_arms (a * INR k / (2 * INR T))) eta pi T.
Proof. intros; now apply logarithm_is_needed. Qed.

(* Meets: penalised_regret_needs_logarithm *)
Example a_learner_of_pairs : is_learner 4 (fun _ _ => 1 / INR 4).
Proof. apply uniform_is_learner; lia. Qed.

(* Claims: theorem-5.1/eluder
   Pin: 84823913 *)
Theorem bayesian_regret_by_eluder : forall S M F d N kappa D error T,
  is_setting S -> (forall j, are_logits (F j)) -> (1 <= M)%nat -> (2 <= T)%nat -> (1 <= d)%nat ->
  eluder_dimension_at_most (fun j => (j < M)%nat) (fun j x => F j (fst x) (snd x))
    (1 / sqrt (INR T)) d ->
  (2 <= N)%nat -> 0 <= kappa -> INR N <= kappa ^ 2 + 1 ->
  draws_within D M N (posterior S M F 1) error ->
  let k := sqrt (1 + 2 * kappa ^ 2) in
  let beta := 52 * ln (INR M * INR T) in
  bayesian_regret S M F (with_draws D (greedy_play S F D N kappa)) T
  <= k * (4 * INR d + 2 * sqrt (2 * INR d * beta * INR T) + 2 * INR N) + (2 + 2 * k * INR N) * sum
    T error.
Proof. intros; now apply bayesian_bound. Qed.

(* Two members that disagree on which of two arms is better. *)
(* Meets: bayesian_regret_by_eluder, penalised_regret_is_logarithmic *)
Example a_finite_class :
  let F (j c a : nat) := if Bool.eqb (j =? 0) (a =? 0) then 1 / 2 else - 1 / 2 in
  is_setting {| contexts := 3; arms := 2; nature _ _ := 1 / INR 3 |} /\
    (forall j, are_logits (F j)) /\
  forall scale, 0 < scale ->
    eluder_dimension_at_most (fun j => (j < 2)%nat) (fun j x => F j (fst x) (snd x)) scale 1.
Proof.
  intros F; split; [split; [simpl; lia | apply uniform_is_learner; simpl; lia]|]; split.
  { intros j c a; unfold F; destruct Bool.eqb; lra. }
  intros scale positive epsilon [|x [|y rest]] large; cbn [length]; try lia.
  intros (_ & s & t & _ & _ & apart & close); exfalso; cbn [sum_over] in close.
  assert (0 <= sum_over rest (fun y => (F s (fst y) (snd y) - F t (fst y) (snd y)) ^ 2)).
  { clear; induction rest; cbn [sum_over];
    [lra | apply Rplus_le_le_0_compat; auto using pow2_ge_0]. }
  revert apart close; generalize dependent
    (sum_over rest (fun y => (F s (fst y) (snd y) - F t (fst y) (snd y)) ^ 2)).
  unfold F; destruct (s =? 0), (t =? 0), (snd x =? 0), (snd y =? 0); simpl; unfold Rabs;
    destruct Rcase_abs; intros; nra.
Qed.
