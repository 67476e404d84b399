(* OLE for linear rewards, with particles that take Langevin steps. The tests hold it to the JAX
   agent ole-proved.

   linear_particles     a few gradient steps on the BTL loss, the last of them with noise
   linear_index         eq. 4.1
   linear_greedy, linear_soft, linear_planner   the largest index, its softmax, its best mean
   is_proved_agent      the settings that the theorems cover
   potential, linear_radius   the parts of the bounds

   x c a is the features of arm a less those of the opponent, in the context c. *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Bandits Definitions.Gaussians.
From OLE Require Import Definitions.Ensembles Definitions.Contexts.
Import ListNotations.
Open Scope R_scope.

Definition dot (d : nat) (u v : point) := sum d (fun i => u i * v i).

Record linear_problem := { linear_setting :> setting; dim : nat; features : nat -> nat -> point }.

Definition true_logits (P : linear_problem) (theta : point) (c a : nat) :=
  dot (dim P) (features P c a) theta.

(* V = λI + Σ x xᵀ, over the comparisons so far. *)
Fixpoint design (P : linear_problem) (lambda : R) (h : history) (i j : nat) : R :=
  match h with
  | [] => if i =? j then lambda else 0
  | (q, _) :: earlier => let x := asked P (features P) q in design P lambda earlier i j + x i * x j
  end.

(* For a matrix S with the columns s 0, s 1, …, these are S·ξ and S·Sᵀ·g. *)
Definition combine_columns (d : nat) (s : nat -> point) (xi : point) : point :=
  fun i => sum d (fun j => xi j * s j i).
Definition precondition (d : nat) (s : nat -> point) (g : point) :=
  combine_columns d s (fun j => dot d (s j) g).

(* V·S·Sᵀ = I. *)
Definition is_inverse_root (d : nat) (V s : nat -> point) :=
  forall g i, (i < d)%nat -> dot d (V i) (precondition d s g) = g i.

(* Cholesky's factor of the inverse is one such S. *)
Definition eliminate (m : nat) (V : nat -> point) (i j : nat) := V i j - V i m / V m m * V m j.
Fixpoint triangular_root (d : nat) (V : nat -> point) (j : nat) : point :=
  match d with
  | O => fun _ => 0
  | S m => if j =? m then set_arm (fun _ => 0) m (/ sqrt (V m m))
           else let s := triangular_root m (eliminate m V) j in set_arm s m
             (- dot m (V m) s / V m m)
  end.

(* σ on [−1, 1], where the true logits lie, and its tangents outside. *)
Definition link (z : R) := sigmoid (project z) + slope 1 * (z - project z).

(* Of λ‖θ‖²/8 plus the summed BTL loss, with that link. *)
Fixpoint linear_gradient (P : linear_problem) (lambda : R) (h : history) (theta : point) (i :
  nat) :=
  match h with
  | [] => lambda / 4 * theta i
  | (q, won) :: earlier => let x := asked P (features P) q in
      linear_gradient P lambda earlier theta i +
        (link (dot (dim P) x theta) - if won then 1 else 0) * x i
  end.

(* root h is the S of the history h, and kick h i the noise ξ of particle i. What is proved for all
   their values holds when they are drawn at random. *)
Record linear_agent := {
  ridge : R; drift_steps : nat; swarm : nat; root : history -> nat -> point; kick : history ->
    nat -> point
}.

(* θ − 4·V⁻¹·∇loss *)
Definition descend (P : linear_problem) (A : linear_agent) (h : history) (theta : point) : point :=
  fun i => theta i - 4 * precondition (dim P) (root A h) (linear_gradient P (ridge A) h theta) i.

(* With the noise √8·S·ξ, the last step is Langevin's, of size 4 and preconditioned by V⁻¹. *)
Definition move (P : linear_problem) (A : linear_agent) (h : history) (theta xi : point) : point :=
  fun i => Nat.iter (drift_steps A) (descend P A h) theta i + sqrt 8 * combine_columns (dim P)
    (root A h) xi i.

Fixpoint linear_particles (P : linear_problem) (A : linear_agent) (h : history) (n : nat) : point :=
  move P A h (match h with [] => fun _ => 0 | _ :: earlier => linear_particles P A earlier n end)
    (kick A h n).

Definition linear_index P A (kappa : R) (h : history) (c a : nat) :=
  ensemble_index (swarm A) kappa (fun n => true_logits P (linear_particles P A h n) c a).

Definition linear_greedy (P : linear_problem) A kappa : context_policy :=
  fun h c => first_best (arms P) (linear_index P A kappa h c).

Definition linear_soft (P : linear_problem) A kappa eta (reference : nat -> nat -> R) :
  context_policy :=
  fun h c => softmax (arms P) eta (reference c) (fun a => project (linear_index P A kappa h c a)).

(* Here an arm is a trajectory, and plan p leads to it with the known probability leads c p a. *)
Definition plan_value (K : nat) (leads : nat -> nat -> R) (score : nat -> R) (p : nat) :=
  sum K (fun a => leads p a * score a).
Definition chosen_plan (P : linear_problem) A kappa plans (leads : nat -> nat -> nat -> R) h c :=
  argmax plans (plan_value (arms P) (leads c) (linear_index P A kappa h c)).
Definition linear_planner P A kappa plans leads : context_policy :=
  fun h c => leads c (chosen_plan P A kappa plans leads h c).

(* Across the N particles, the noise has the mean 0 and the covariance I,
   and none is longer than √d. *)
Definition is_balanced_noise (d N : nat) (xi : nat -> point) :=
  (forall n, dot d (xi n) (xi n) <= INR d) /\
  forall v, sum N (fun n => dot d v (xi n)) = 0 /\
    sum N (fun n => dot d v (xi n) ^ 2) = INR N * dot d v v.

(* ±√d along each axis, for 2d particles. *)
Definition axis_noise (d n : nat) : point :=
  set_arm (fun _ => 0) (n / 2) (if n mod 2 =? 0 then sqrt (INR d) else - sqrt (INR d)).

Definition is_proved_agent (P : linear_problem) (A : linear_agent) :=
  0 < ridge A /\ (forall c a, 4 * dot (dim P) (features P c a) (features P c a) <= ridge A) /\
  (214 / 1000) ^ drift_steps A * (2 + 13 * sqrt (INR (dim P))) <= 1 /\ (2 <= swarm A)%nat /\
  forall h, is_inverse_root (dim P) (design P (ridge A) h) (root A h) /\
    is_balanced_noise (dim P) (swarm A) (kick A h).

(* The ridge pulls the particles from the truth by at most `pull`. *)
Definition is_linear_instance (P : linear_problem) (A : linear_agent) (theta : point) (pull : R) :=
  is_setting P /\ (1 <= dim P)%nat /\ are_logits (true_logits P theta) /\
  0 <= pull /\ ridge A * dot (dim P) theta theta <= pull ^ 2.

Definition potential (d T : nat) := INR d * ln (1 + INR T / (4 * INR d)).

Definition linear_radius (d T : nat) (delta pull : R) :=
  4 / 3 * (4 * sqrt (potential d T / 4 + ln (/ delta) / 2) + pull) + 1 / 4.

Definition linear_optimism (N : nat) (E : R) := 39 / 100 * E / sqrt (INR N / (INR N - 1)).

(* Regret is at most `bound` with probability 1 − δ, and at most 2δT more in expectation. *)
Definition has_regret_at_most (S : setting) z (pi : context_policy) (T : nat) (delta bound : R) :=
  expect_in S z pi T (fun h => exceeds (plain_regret S z h) bound) <= delta /\
  expect_in S z pi T (plain_regret S z) <= bound + 2 * delta * INR T.
