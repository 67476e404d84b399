(* Finite Markov decision processes, with the deterministic policies of App. F.

   mdp, is_mdp              states 0 … n − 1, rewards in [0, 1], and transition probabilities
   state_law                the law of the state after t steps from the initial law rho
   value, action_value      over H steps, numbered from 0
   hybrid                   one policy before step h, and another from then on
   discounted_value, discounted_action_value       of a stationary policy

   Values are sums of expected rewards; Bellman's equation is not assumed.
   Series u is Coquelicot's sum of the infinite series u. *)
From Coq Require Import Reals.
From Coquelicot Require Import Coquelicot.
From OLE Require Import Definitions.Functions.
Open Scope R_scope.

Record mdp := { states : nat; reward : nat -> nat -> R; transition : nat -> nat -> nat -> R }.

Definition is_state_law (M : mdp) (rho : nat -> R) :=
  (forall s, 0 <= rho s) /\ sum (states M) rho = 1.
Definition is_mdp (M : mdp) :=
  forall s a, 0 <= reward M s a <= 1 /\ is_state_law M (transition M s a).

(* pi t s is the action at step t in state s. *)
Definition policy := nat -> nat -> nat.

Definition over_states (M : mdp) (rho f : nat -> R) := sum (states M) (fun s => rho s * f s).

Fixpoint state_law (M : mdp) (pi : policy) (rho : nat -> R) (t : nat) : nat -> R :=
  match t with
  | O => rho
  | S k => fun next => over_states M (state_law M pi rho k) (fun s => transition M s (pi k s) next)
  end.

Definition step_reward M (pi : policy) rho (t : nat) :=
  over_states M (state_law M pi rho t) (fun s => reward M s (pi t s)).

Definition value M pi rho (H : nat) := sum H (step_reward M pi rho).

(* Take the action a in the state s at step h, and follow pi for the rest of the H steps. *)
Definition action_value M (pi : policy) (H h s a : nat) :=
  reward M s a + value M (fun t => pi (S h + t)%nat) (transition M s a) (H - S h).

Definition hybrid {Rule} (before after : nat -> Rule) (h : nat) : nat -> Rule :=
  fun t => if t <? h then before t else after t.

Definition discounted_value M (gamma : R) (pi : nat -> nat) rho :=
  Series (fun t => gamma ^ t * step_reward M (fun _ => pi) rho t).

Definition discounted_action_value M gamma pi (s a : nat) :=
  reward M s a + gamma * discounted_value M gamma pi (transition M s a).
