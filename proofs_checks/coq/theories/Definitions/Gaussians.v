(* Integrals over ℝᵈ, Gaussian densities, and the smoothed KL of an ensemble.

   point, distance2      a point of ℝᵈ is its coordinates 0 … d − 1; the others are ignored
   is_integral           the limit of iterated Riemann integrals over the cubes [−n, n]ᵈ
   is_kl                 the divergence of one density from another
   gaussian, mixture     the densities of N(m, v I) and of the smoothed particles
   are_standard_gaussians   N independent standard Gaussians, under a law
   is_smoothed_kl        Definition 3.1, for the prior N(theta0, sigma0² I) and the bandwidth h
   closed_form           the right side of the second display of Theorem 3.2

   is_RInt g a b v is Coquelicot's "g has the Riemann integral v from a to b". *)
From Coq Require Import Reals.
From Coquelicot Require Import Coquelicot.
From OLE Require Import Definitions.Functions Definitions.Laws.
Open Scope R_scope.

Definition point := nat -> R.
Definition prepend (t : R) (x : point) : point := fun j => match j with O => t | S i => x i end.
Definition distance2 (d : nat) (x y : point) := sum d (fun j => (x j - y j) ^ 2).

Fixpoint is_integral_on_cube (side : R) (d : nat) (f : point -> R) (v : R) : Prop :=
  match d with
  | O => f (fun _ => 0) = v
  | S k => exists inner : R -> R,
      (forall t, is_integral_on_cube side k (fun x => f (prepend t x)) (inner t)) /\
      is_RInt inner (- side) side v
  end.

Definition is_integral (d : nat) (f : point -> R) (v : R) :=
  exists u : nat -> R, (forall n, is_integral_on_cube (INR n) d f (u n)) /\ is_lim_seq u v.

Definition is_kl (d : nat) (p q : point -> R) := is_integral d (fun x => p x * ln (p x / q x)).

Definition gaussian (d : nat) (m : point) (v : R) (x : point) :=
  exp (- distance2 d x m / (2 * v)) / sqrt (2 * PI * v) ^ d.

(* Products of positive continuous functions, one of each coordinate, have the means that the
   Gaussian density gives them. That determines the law. *)
Definition are_standard_gaussians {Omega} (Pr : law Omega) (N : nat) (xi : Omega -> point) :=
  forall (f : nat -> R -> R) v, (forall j x, continuous (f j) x) ->
    let product (x : point) := exp (sum N (fun j => f j (x j))) in
    is_integral N (fun x => gaussian N (fun _ => 0) 1 x * product x) v ->
    has_mean Pr (fun w => product (xi w)) /\ mean Pr (fun w => product (xi w)) = v.

Definition mixture (d N : nat) (theta : nat -> point) (v : R) (x : point) :=
  sum N (fun i => gaussian d (theta i) v x) / INR N.

(* Smoothing adds h² to the variance: of each particle, which had none, and of the prior. *)
Definition is_smoothed_kl (d N : nat) (theta : nat -> point) (theta0 : point) (sigma0 h : R) :=
  is_kl d (mixture d N theta (h ^ 2)) (gaussian d theta0 (sigma0 ^ 2 + h ^ 2)).

Definition closed_form (d N : nat) (theta : nat -> point) (theta0 : point) (sigma0 h : R) :=
  sum N (fun i => distance2 d (theta i) theta0) / INR N / (2 * (sigma0 ^ 2 + h ^ 2))
  + INR d / 2 * phi (h ^ 2 / (sigma0 ^ 2 + h ^ 2)).
