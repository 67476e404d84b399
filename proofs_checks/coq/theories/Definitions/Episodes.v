(* Learning from preferences in an MDP, and MDPs with any states.

   plan, is_deterministic    with one start and no chance, a trajectory is a sequence of actions
   meets_in_mdps             some learner of preferences meets a bound on a family of MDPs
   one_state, lock           the witnesses
   process, later_value, at_step    any states and actions, with values by Bellman's recursion *)
From Coq Require Import Reals.
From OLE Require Import Definitions.Functions Definitions.Laws Definitions.Bandits.
From OLE Require Import Definitions.Classes.
From OLE Require Export Definitions.Mdps.
Open Scope R_scope.

Definition surely (s next : nat) := if next =? s then 1 else 0.
Definition is_deterministic (M : mdp) := forall s a, exists next, transition M s a = surely next.

(* The actions of plan number p are its digits in base A. From the start 0 in a deterministic MDP,
   its value is the return of its one trajectory. *)
Definition plan (A p : nat) : policy := fun t _ => digit A p t.
Definition plan_return (M : mdp) (A H p : nat) := value M (plan A p) (surely 0) H.

(* In each round the learner names two of K choices, and learns which won by the BTL law on `seen`.
   Its regret is the gap in `worth` of the first. It may know T and δ. *)
Definition meets_in_mdps (K : nat) (seen worth : R -> nat -> R) (T : nat) (delta bound : R) :=
  exists pi, is_learner (K * K) pi /\ forall theta, -1 <= theta <= 1 ->
    expect (K * K) (duel_win_rate K (seen theta)) pi T
      (fun h => reaches bound (duel_regret K (worth theta) h)) >= 1 - delta.

Definition one_state (theta : R) :=
  {| states := 1; reward _ := two_arms theta; transition _ _ := surely 0 |}.

(* Assumptions 2.1 to 2.3 hold. So does 6.1: a Bellman backup of any values is the true reward plus
   a constant, so the rewards plus constants are a closed class of action values. *)
Definition one_state_is_in_the_setting :=
  meets_assumptions two_arm_class /\ forall theta, -1 <= theta <= 1 -> let M := one_state theta in
    is_mdp M /\ is_deterministic M /\ forall gamma V s a,
      reward M s a + gamma * over_states M (transition M s a) V = two_arms theta a + gamma * V O.

(* From state 0, the action `key` leads to state 1, which pays 1, and every other to state 2. *)
Definition lock (key : nat) :=
  {| states := 3; reward s _ := if s =? 1 then 1 else 0;
     transition s a := surely (if s =? 0 then if a =? key then 1 else 2 else 2) |}.

(* Action 0 in state 0 pays 1 and stays. Everything else pays nothing, and ends in state 1. *)
Definition ledge :=
  {| states := 2; reward s a := if s + a =? 0 then 1 else 0;
     transition s a := surely (if s + a =? 0 then 0 else 1) |}.

Definition is_optimal (M : mdp) (best : policy) (H : nat) :=
  forall pi, value M pi (surely 0) H <= value M best (surely 0) H.

(* The regret of the action a at the first step, in state 0. *)
Definition first_step_regret (M : mdp) (best : policy) (H a : nat) :=
  action_value M best H 0 0 (best O O) - action_value M best H 0 0 a.

Record process (State Action : Type) :=
  { pay : State -> Action -> R; successor : State -> Action -> law State }.
Arguments pay {State Action}.
Arguments successor {State Action}.

(* The mean of f one step after s. *)
Definition forward {State Action} (P : process State Action) (rule : State -> Action) f s :=
  mean (successor P s (rule s)) f.

(* The value of the n steps from step t on. *)
Fixpoint later_value {State Action} (P : process State Action) pi (t n : nat) (s : State) : R :=
  match n with O => 0 | S m => pay P s (pi t s) + forward P (pi t) (later_value P pi (S t) m) s end.

(* The mean of f, n steps after step t. *)
Fixpoint at_step {State Action} (P : process State Action) pi (t n : nat) (f : State -> R) :=
  match n with O => f | S m => forward P (pi t) (at_step P pi (S t) m f) end.

(* The bounded measurable functions are such a class, for every measurable MDP and policy. *)
Definition is_closed_for {State Action} (P : process State Action) (rho : law State)
  (measurable : (State -> R) -> Prop) (rule : State -> Action) :=
  measurable (fun _ => 0) /\ measurable (fun s => pay P s (rule s)) /\
  (forall k f g, measurable f -> measurable g -> measurable (fun s => k * f s + g s)) /\
  forall f, measurable f -> has_mean rho f /\ (forall s a, has_mean (successor P s a) f) /\
    measurable (forward P rule f).

(* The discounted value is the bounded solution of Bellman's equation. *)
Definition is_discounted_value {State Action} (P : process State Action) gamma rule (V : State ->
  R) :=
  (exists B, forall s, - B <= V s <= B) /\ forall s,
    V s = pay P s (rule s) + gamma * forward P rule V s.
