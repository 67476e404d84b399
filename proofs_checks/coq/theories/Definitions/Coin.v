(* The law on which the examples and most counterexamples live.

   fair_coin     two outcomes, of probability ½ each
   either x y    the random variable that is x on one of them and y on the other *)
From Coq Require Import Reals Lra.
From OLE Require Import Definitions.Laws.
Open Scope R_scope.

Definition fair_coin : law bool.
Proof.
  refine {| has_mean _ := True; mean f := (f true + f false) / 2 |}; intros;
    try (split; [easy | lra]); pose proof (H0 true); pose proof (H0 false); lra.
Defined.

Definition either (x y : R) (side : bool) := if side then x else y.
