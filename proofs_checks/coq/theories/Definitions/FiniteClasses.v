(* OLE over a finite class, with particles that are drawn afresh from the posterior in each round.
   The tests hold it to the JAX agent ole-finite.

   class_loss, posterior    the prior is uniform on the M members; F j c a is a logit of member j
   sampler, draws_within    any joint law of N particles, each of which is near a given law
   independent_draws        the usual one
   soft_play, greedy_play   the softmax of the clipped index, and the largest index
   penalised_regret_of_draws   each draw's own policy is judged, and not their average *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Bandits Definitions.Ensembles.
From OLE Require Import Definitions.Contexts.
From OLE Require Export Definitions.Classes.
Import ListNotations.
Open Scope R_scope.

Definition finite_class := nat -> nat -> nat -> R.

Fixpoint class_loss (S : setting) (z : nat -> nat -> R) (h : history) : R :=
  match h with
  | [] => 0
  | (q, won) :: earlier => class_loss S z earlier + surprise (asked S z q) won
  end.

(* The prior times the likelihood to the power `temper`. *)
Definition posterior (S : setting) (M : nat) (F : finite_class) (temper : R) : learner :=
  fun h j => exp (- temper * class_loss S (F j) h) / sum M
    (fun k => exp (- temper * class_loss S (F k) h)).

(* After the history h, the draw w has the probability `odds h w`, and its particle i is the member
   `drawn w i`. *)
Record sampler := { draws : nat; odds : learner; drawn : nat -> nat -> nat }.

(* After t rounds, each particle's law is within error t of mu in total variation. *)
Definition draws_within (D : sampler) (M N : nat) (mu : learner) (error : nat -> R) :=
  is_learner (draws D) (odds D) /\ (forall w i, (drawn D w i < M)%nat) /\
  forall h i g, (i < N)%nat -> (forall j, 0 <= g j <= 1) ->
    Rabs (sum (draws D) (fun w => odds D h w * g (drawn D w i)) - sum M (fun j => mu h j * g j))
    <= error (length h).

(* The particles of the draw w are its digits in base M. *)
Fixpoint product_odds (M N : nat) (mu : nat -> R) (w : nat) : R :=
  match N with O => 1 | S n => product_odds M n mu (w / M) * mu (w mod M)%nat end.
Definition independent_draws (M N : nat) (mu : learner) :=
  {| draws := M ^ N; odds h := product_odds M N (mu h); drawn := digit M |}.

Definition index_of_draw (F : finite_class) (D : sampler) N kappa (w c a : nat) :=
  ensemble_index N kappa (fun i => F (drawn D w i) c a).

Definition soft_play S F D N kappa eta (reference : nat -> nat -> R) (w c : nat) :=
  softmax (arms S) eta (reference c) (fun a => project (index_of_draw F D N kappa w c a)).

Definition greedy_play S F D N kappa (w c : nat) :=
  first_best (arms S) (index_of_draw F D N kappa w c).

(* Draw the particles, and then the arm. *)
Definition with_draws (D : sampler) (play : nat -> nat -> nat -> R) : context_policy :=
  fun h c a => sum (draws D) (fun w => odds D h w * play w c a).

Definition penalised_regret_of_draws S z D play eta (reference : nat -> nat -> R) (T : nat) :=
  expect_in S z (with_draws D play) T (along S (fun h c _ =>
    sum (draws D) (fun w => odds D h w * shortfall (arms S) eta (reference c) (z c) (play w c)))).

(* The truth is drawn from the prior. *)
Definition bayesian_regret S (M : nat) (F : finite_class) (pi : context_policy) (T : nat) :=
  sum M (fun j => expect_in S (F j) pi T (plain_regret S (F j))) / INR M.

(* On two arms with a free pair, the learner's policy is the law of its first arm. *)
Definition first_arm_law (pi : learner) (h : history) (a : nat) :=
  pi h (2 * a)%nat + pi h (2 * a + 1)%nat.

Definition penalised_regret_on_two_arms (r : nat -> R) (eta : R) (pi : learner) (T : nat) :=
  sum T (fun t => expect 4 (duel_win_rate 2 r) pi t
    (fun h => shortfall 2 eta (fun _ => 1 / 2) r (first_arm_law pi h))).
