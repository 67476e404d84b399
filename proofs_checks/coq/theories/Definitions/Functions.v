(* The named functions, finite sums and limits.

   sigmoid, slope, logit, softplus   the logistic link σ, σ′, σ⁻¹ and ln (1 + eˣ)
   kl, entropy                       of coins, in nats
   phi                               φ of Theorem 3.2
   exceeds, reaches                  the indicators of x > y and of x ≥ y
   sum, sum_to, sum_where            sums over 0 … n − 1, over 1 … n, and over some of 0 … n − 1
   argmax, maximum                   over 0 … n − 1
   for_large, liminf_at_least        "for all large T", and liminf u ≥ c

   INR n is the natural number n as a real, and Rpower x y is x to the real power y. *)
From Coq Require Import Reals.
Open Scope R_scope.

Definition sigmoid (x : R) := 1 / (1 + exp (- x)).
Definition slope (x : R) := 1 / (2 + exp x + exp (- x)).
Definition logit (p : R) := ln p - ln (1 - p).
Definition softplus (x : R) := ln (1 + exp x).

(* Right for 0 ≤ p ≤ 1 and 0 < q < 1. *)
Definition kl (p q : R) := p * (ln p - ln q) + (1 - p) * (ln (1 - p) - ln (1 - q)).
Definition entropy (p : R) := - p * ln p - (1 - p) * ln (1 - p).
Definition phi (x : R) := x - 1 - ln x.

(* The BTL loss of one comparison with the logit z. *)
Definition surprise (z : R) (won : bool) := - ln (if won then sigmoid z else 1 - sigmoid z).

(* Digit i of w, in base M. *)
Fixpoint digit (M w i : nat) : nat := match i with O => w mod M | S k => digit M (w / M) k end.

Fixpoint sum_over {X} (items : list X) (f : X -> R) : R :=
  match items with nil => 0 | cons x others => sum_over others f + f x end.

Definition exceeds (x y : R) := if Rlt_dec y x then 1 else 0.
Definition reaches (x y : R) := if Rle_dec y x then 1 else 0.

(* up x is the least integer above x. *)
Definition ceiling (x : R) := 1 - IZR (up (- x)).

Fixpoint sum (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S m => sum m f + f m end.
Definition sum_to (n : nat) (f : nat -> R) := sum n (fun i => f (S i)).
Definition sum_where (n : nat) (test : nat -> bool) (f : nat -> R) :=
  sum n (fun i => if test i then f i else 0).

(* The first of the largest. *)
Fixpoint argmax (n : nat) (f : nat -> R) : nat :=
  match n with
  | O => O
  | S m => let so_far := argmax m f in if Rlt_dec (f so_far) (f m) then m else so_far
  end.
Definition maximum (n : nat) (f : nat -> R) := f (argmax n f).

Definition for_large (P : nat -> Prop) := exists T0, forall T, (T0 <= T)%nat -> P T.
Definition liminf_at_least (u : nat -> R) (c : R) :=
  forall c', c' < c -> for_large (fun T => c' <= u T).
