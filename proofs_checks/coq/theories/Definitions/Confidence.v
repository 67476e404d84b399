(* Confidence sets and their widths, as in Lemmas D.7 and D.8.

   in_confidence_set     the members near a centre, in the empirical norm
   are_widths            no more than the widths of such sets
   is_least_squares      the centre that the paper takes, fitted to the win rates
   width_at_most         of the set about that centre *)
From Coq Require Import Reals List.
From OLE Require Import Definitions.Functions Definitions.Bandits.
Import ListNotations.
Open Scope R_scope.

(* The sum of f over the rounds, each with those before it. The latest comes first. *)
Fixpoint walk {Round} (f : list Round -> Round -> R) (rounds : list Round) : R :=
  match rounds with [] => 0 | r :: earlier => walk f earlier + f earlier r end.

Definition in_confidence_set {Theta X} (is_member : Theta -> Prop) (f : Theta -> X -> R)
  (inputs : list X) (centre : X -> R) (radius2 : R) (s : Theta) :=
  is_member s /\ sum_over inputs (fun x => (f s x - centre x) ^ 2) <= radius2.

(* After any inputs, `width` is at most each bound on the differences within one set, whose squared
   radius is at most β. So it is at most their supremum. *)
Definition are_widths {Theta X} is_member (f : Theta -> X -> R) beta (width : list X -> X -> R) :=
  forall inputs, exists centre radius2, radius2 <= beta /\ forall x bound, 0 <= bound ->
    (forall s t, in_confidence_set is_member f inputs centre radius2 s ->
      in_confidence_set is_member f inputs centre radius2 t -> Rabs (f s x - f t x) <= bound) ->
    width inputs x <= bound.

(* From here on θ lies in [−1, 1], and z θ q is the logit of the comparison q. *)
Definition squared_loss (z : R -> nat -> R) (h : history) (theta : R) :=
  sum_over h (fun round => (sigmoid (z theta (fst round)) - if snd round then 1 else 0) ^ 2).

Definition is_least_squares z h (fit : R) :=
  -1 <= fit <= 1 /\ forall theta, -1 <= theta <= 1 -> squared_loss z h fit
    <= squared_loss z h theta.

(* Within the set about any least-squares fit, the win rates of q differ by at most w. *)
Definition width_at_most (z : R -> nat -> R) (h : history) (radius2 : R) (q : nat) (w : R) :=
  forall fit, is_least_squares z h fit ->
    let inside := in_confidence_set (fun theta => -1 <= theta <= 1)
      (fun theta q => sigmoid (z theta q)) (map fst h) (fun q => sigmoid (z fit q)) radius2 in
    forall s t, inside s -> inside t -> Rabs (sigmoid (z s q) - sigmoid (z t q)) <= w.

(* The information in the comparison q after the history h, when the prior is fair on θ = ±1. *)
Definition information_after (z : R -> nat -> R) (h : history) (q : nat) :=
  let likelihood theta := exp (- sum_over h
    (fun round => surprise (z theta (fst round)) (snd round))) in
  let p := likelihood 1 / (likelihood 1 + likelihood (-1)) in
  let rate := p * sigmoid (z 1 q) + (1 - p) * sigmoid (z (-1) q) in
  p * kl (sigmoid (z 1 q)) rate + (1 - p) * kl (sigmoid (z (-1) q)) rate.

(* The rewards of the two actions 2q and 2q + 1 of the context q, whose logit is z θ q. *)
Definition rewards_of (z : R -> nat -> R) (theta : R) (a : nat) :=
  if a mod 2 =? 0 then 1 / 2 + z theta (a / 2)%nat / 2 else 1 / 2 - z theta (a / 2)%nat / 2.

(* As θ runs over [−1, 1], the logits of the contexts 0 and 1 trace a U. *)
Definition u_shape (theta : R) (q : nat) :=
  if q =? 0 then Rmax (-1) (Rmin 1 (3 * theta)) / 2 else Rmax (-1) (3 * Rabs theta - 2).

(* The context is 0 in the first n rounds, and 1 from then on. *)
Definition two_contexts (n : nat) : learner :=
  fun h q => if q =? (if length h <? n then 0 else 1)%nat then 1 else 0.
