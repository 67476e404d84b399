(* A probability law, given by its expectation.

   law Omega        a law on the outcomes Omega
   mean Pr f        the expectation of f
   has_mean Pr f    that expectation is finite
   variance         of a random variable
   information      between the outcome and one BTL comparison whose logit it sets

   The fields are facts that hold for the integral of every probability measure, with has_mean for
   "is integrable". So a theorem for every law is a theorem for every probability measure.
   The converse is not proved, so a statement that fails for some law need not fail for a measure.
   So each counterexample is on fair_coin, which is a measure, or holds for every law. *)
From Coq Require Import Reals.
From OLE Require Import Definitions.Functions.
Open Scope R_scope.

Record law (Omega : Type) := {
  has_mean : (Omega -> R) -> Prop;
  mean : (Omega -> R) -> R;
  mean_constant : forall c, has_mean (fun _ => c) /\ mean (fun _ => c) = c;
  mean_linear : forall a f g, has_mean f -> has_mean g ->
    has_mean (fun w => a * f w + g w) /\ mean (fun w => a * f w + g w) = a * mean f + mean g;
  mean_nonnegative : forall f, has_mean f -> (forall w, 0 <= f w) -> 0 <= mean f;
  mean_positive : forall f, has_mean f -> (forall w, 0 < f w) -> 0 < mean f
}.
Arguments has_mean {Omega}.
Arguments mean {Omega}.

Definition variance {Omega} (Pr : law Omega) (Z : Omega -> R) :=
  mean Pr (fun w => (Z w - mean Pr Z) ^ 2).

Definition information {Omega} (Pr : law Omega) (Z : Omega -> R) :=
  mean Pr (fun w => kl (sigmoid (Z w)) (mean Pr (fun w => sigmoid (Z w)))).

(* The expectations in those two exist, as they do for every bounded measurable Z. *)
Definition is_logit {Omega} (Pr : law Omega) (b : R) (Z : Omega -> R) :=
  (forall w, - b <= Z w <= b) /\ has_mean Pr Z /\ has_mean Pr (fun w => (Z w - mean Pr Z) ^ 2) /\
  has_mean Pr (fun w => sigmoid (Z w)) /\
  has_mean Pr (fun w => kl (sigmoid (Z w)) (mean Pr (fun w => sigmoid (Z w)))).
