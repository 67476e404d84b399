Definition sigmoid (x : R) := 1 / (1 + exp (- x)).

Definition softplus (x : R) := ln (1 + exp x).

(* The divergence between two coins, in nats. For p = 0 or 1, a term 0 * ln 0 is 0. *)
Definition kl (p q : R) := p * (ln p - ln q) + (1 - p) * (ln (1 - p) - ln (1 - q)).

(* x to a positive power y, for 0 <= x. Coq's Rpower x y is exp (y * ln x), which needs 0 < x. *)
Definition power (x y : R) := if Req_EM_T x 0 then 0 else Rpower x y.

Definition whole (x : R) := exists k : Z, x = IZR k.

(* up x is the least integer above x. *)
Definition floor (x : R) := IZR (up x) - 1.

Definition ceil (x : R) := - floor (- x).

(* f a + f (a + 1) + ..., with n terms. *)
Fixpoint terms (f : R -> R) (a : Z) (n : nat) : R :=
  match n with O => 0 | S m => f (IZR a) + terms f (a + 1) m end.

(* f first + ... + f last, for a whole last, where up last = last + 1. It is 0 if last < first. *)
Definition sum (first : Z) (last : R) (f : R -> R) := terms f first (Z.to_nat (up last - first)).

(* Replaces each occurrence of the left side of E, as it is written. *)
Ltac use E := match type of E with ?a = _ => pattern a; refine (eq_ind_r _ _ E); cbv beta end.

Ltac apart H := try first [exact H | generalize H; clear; lra].

Lemma weak {a} : 0 < a -> 0 <= a.
Proof. lra. Qed.

Lemma number p : 0 < IZR (Zpos p).
Proof. now apply IZR_lt. Qed.

Lemma add_ww {a b} : 0 <= a -> 0 <= b -> 0 <= a + b.
Proof. lra. Qed.

Lemma add_sw {a b} : 0 < a -> 0 <= b -> 0 < a + b.
Proof. lra. Qed.

Lemma add_ws {a b} : 0 <= a -> 0 < b -> 0 < a + b.
Proof. lra. Qed.

Lemma mul_w {a b} : 0 <= a -> 0 <= b -> 0 <= a * b.
Proof. apply Rmult_le_pos. Qed.

Lemma mul_s {a b} : 0 < a -> 0 < b -> 0 < a * b.
Proof. apply Rmult_lt_0_compat. Qed.

Lemma inv_s {a} : 0 < a -> 0 < / a.
Proof. apply Rinv_0_lt_compat. Qed.

Lemma pow_w {a} n : 0 <= a -> 0 <= a ^ n.
Proof. apply pow_le. Qed.

Lemma pow_s {a} n : 0 < a -> 0 < a ^ n.
Proof. apply pow_lt. Qed.

Lemma square_w a : 0 <= a ^ 2.
Proof. nra. Qed.

Lemma square_s {a} : a <> 0 -> 0 < a ^ 2.
Proof. nra. Qed.

Lemma nonzero a b {c} : 0 < c -> a * b = c -> a <> 0.
Proof. nra. Qed.

Lemma strictly {a} : 0 <= a -> a <> 0 -> 0 < a.
Proof. lra. Qed.

Lemma strictly_below {a} : 0 <= - a -> a <> 0 -> 0 < - a.
Proof. lra. Qed.

Lemma suppose_w a : (0 < - a -> False) -> 0 <= a.
Proof. lra. Qed.

Lemma suppose_s a : (0 <= - a -> False) -> 0 < a.
Proof. lra. Qed.

Lemma absurd_sum a : 0 < a -> a = 0 -> False.
Proof. lra. Qed.

Lemma impossible {P : Prop} : 0 <= - 1 -> P.
Proof. intros; exfalso; lra. Qed.

Lemma two_ways a : 0 < a \/ 0 <= - a.
Proof. lra. Qed.

Lemma three_ways x c : x = c \/ 0 < c - x \/ 0 < x - c.
Proof. lra. Qed.

Lemma to_value (P : R -> Prop) {x c} : x = c -> P x -> P c.
Proof. now intros ->. Qed.

Lemma from_value (P : R -> Prop) {x c} : x = c -> P c -> P x.
Proof. now intros ->. Qed.

Lemma named (a : R) : exists u, u = a.
Proof. now exists a. Qed.

Lemma e_add {a b A B} : exp a = A -> exp b = B -> exp (a + b) = A * B.
Proof. intros <- <-. apply exp_plus. Qed.

Lemma e_neg {a A} : exp a = A -> exp (- a) = / A.
Proof. intros <-. apply exp_Ropp. Qed.

Lemma e_times n {a A} : exp a = A -> exp (IZR (Zpos n) * a) = A ^ Pos.to_nat n.
Proof.
  intros <-. rewrite <- Rpower_pow by apply exp_pos. unfold Rpower.
  now rewrite ln_exp, INR_IZR_INZ, positive_nat_Z.
Qed.

Lemma e_ln {p} : 0 < p -> exp (ln p) = p.
Proof. apply exp_ln. Qed.

Lemma e_half {p} : 0 < p -> exp (/ 2 * ln p) = sqrt p.
Proof. apply Rpower_sqrt. Qed.

Lemma e_root n {p} : 0 < p -> exp (/ IZR (Zpos n) * ln p) ^ Pos.to_nat n = p.
Proof.
  intros H. rewrite <- (e_times n eq_refl), <- Rmult_assoc, Rinv_r, Rmult_1_l.
  - now apply exp_ln.
  - now apply not_0_IZR.
Qed.

Lemma exp_is v w {u r} : exp v = w -> u = v -> w = r -> exp u = r.
Proof. congruence. Qed.

Lemma ln_is v w {u r} : exp v = w -> w = u -> v = r -> ln u = r.
Proof. intros <- <- <-. apply ln_exp. Qed.

Lemma sqrt_is w {u r} : 0 <= w -> w * w = u -> w = r -> sqrt u = r.
Proof. intros H <- <-. now apply sqrt_square. Qed.

Lemma sqrt_2 {p} : 0 <= p -> sqrt p ^ 2 = p.
Proof. apply pow2_sqrt. Qed.

Lemma inv_is {u r} : u * r = 1 -> / u = r.
Proof. intros H. assert (u <> 0) by nra. apply (Rmult_eq_reg_l u); [rewrite H; now field | easy]. Qed.

Lemma abs_above {a r} : 0 <= a -> a = r -> Rabs a = r.
Proof. intros H <-. now apply Rabs_pos_eq. Qed.

Lemma abs_below {a r} : 0 <= - a -> - a = r -> Rabs a = r.
Proof. intros H <-. apply Rabs_left1. lra. Qed.

Lemma abs_turned {a b} : - a = b -> Rabs a = Rabs b.
Proof. intros <-. now rewrite Rabs_Ropp. Qed.

Lemma max_above {a b r} : 0 <= a - b -> a = r -> Rmax a b = r.
Proof. intros H <-. apply Rmax_left. lra. Qed.

Lemma max_below {a b r} : 0 <= - (a - b) -> b = r -> Rmax a b = r.
Proof. intros H <-. apply Rmax_right. lra. Qed.

Lemma min_above {a b r} : 0 <= b - a -> a = r -> Rmin a b = r.
Proof. intros H <-. apply Rmin_left. lra. Qed.

Lemma min_below {a b r} : 0 <= - (b - a) -> b = r -> Rmin a b = r.
Proof. intros H <-. apply Rmin_right. lra. Qed.

Lemma Rabs_first a : 0 <= Rabs a - a.
Proof. generalize (Rle_abs a). lra. Qed.

Lemma Rabs_second a : 0 <= Rabs a - - a.
Proof. rewrite <- Rabs_Ropp. apply Rabs_first. Qed.

Lemma Rmax_first a b : 0 <= Rmax a b - a.
Proof. generalize (Rmax_l a b). lra. Qed.

Lemma Rmax_second a b : 0 <= Rmax a b - b.
Proof. generalize (Rmax_r a b). lra. Qed.

Lemma Rmin_first a b : 0 <= a - Rmin a b.
Proof. generalize (Rmin_l a b). lra. Qed.

Lemma Rmin_second a b : 0 <= b - Rmin a b.
Proof. generalize (Rmin_r a b). lra. Qed.

Lemma power_above {x y r} : 0 < x -> exp (y * ln x) = r -> power x y = r.
Proof. intros H <-. unfold power. destruct Req_EM_T; [lra | easy]. Qed.

Lemma power_zero {x y} : x = 0 -> power x y = 0.
Proof. unfold power. now destruct Req_EM_T. Qed.

Lemma floor_low x : 0 <= x - floor x.
Proof. unfold floor. destruct (archimed x). lra. Qed.

Lemma floor_high x : 0 < 1 - (x - floor x).
Proof. unfold floor. destruct (archimed x). lra. Qed.

Lemma ceil_low x : 0 <= ceil x - x.
Proof. unfold ceil. generalize (floor_low (- x)). lra. Qed.

Lemma ceil_high x : 0 < 1 - (ceil x - x).
Proof. unfold ceil. generalize (floor_high (- x)). lra. Qed.

Lemma floor_is k {x} : 0 <= x - IZR k -> 0 < 1 - (x - IZR k) -> floor x = IZR k.
Proof. intros. unfold floor. rewrite <- (tech_up x (k + 1)); rewrite plus_IZR; lra. Qed.

Lemma ceil_is k {x} : 0 <= IZR k - x -> 0 < 1 - (IZR k - x) -> ceil x = IZR k.
Proof. intros. unfold ceil. rewrite (floor_is (- k)); rewrite opp_IZR; lra. Qed.

Fixpoint halves (f : R -> R) (a : Z) (n : positive) : R :=
  match n with
  | xH => f (IZR a)
  | xO m => halves f a m + halves f (a + Zpos m) m
  | xI m => halves f a m + halves f (a + Zpos m) m + f (IZR (a + Zpos m + Zpos m))
  end.

Lemma terms_add f m : forall a n, terms f a (m + n) = terms f a m + terms f (a + Z.of_nat m) n.
Proof.
  induction m; intros; cbn [terms Nat.add].
  - rewrite Z.add_0_r. ring.
  - rewrite IHm, Rplus_assoc. do 3 f_equal. lia.
Qed.

Lemma terms_halves f n : forall a, terms f a (Pos.to_nat n) = halves f a n.
Proof.
  induction n; intros; cbn [halves]; [| | simpl; ring].
  - replace (Pos.to_nat n~1) with (Pos.to_nat n + (Pos.to_nat n + 1))%nat by lia.
    rewrite !terms_add, !IHn, positive_nat_Z. cbn [terms]. ring.
  - replace (Pos.to_nat n~0) with (Pos.to_nat n + Pos.to_nat n)%nat by lia.
    now rewrite terms_add, !IHn, positive_nat_Z.
Qed.

Lemma sum_is k first {last} f : last = IZR k ->
  sum first last f = match (k + 1 - first)%Z with Zpos n => halves f first n | _ => 0 end.
Proof.
  intros ->. unfold sum. rewrite <- (tech_up _ (k + 1)) by (rewrite plus_IZR; lra).
  destruct (k + 1 - first)%Z; [reflexivity | apply terms_halves | reflexivity].
Qed.

Lemma w_number k : whole (IZR k).
Proof. now exists k. Qed.

Lemma w_add {a b} : whole a -> whole b -> whole (a + b).
Proof. intros [j ->] [k ->]. rewrite <- plus_IZR. apply w_number. Qed.

Lemma w_neg {a} : whole a -> whole (- a).
Proof. intros [k ->]. rewrite <- opp_IZR. apply w_number. Qed.

Lemma w_sub {a b} : whole a -> whole b -> whole (a - b).
Proof. intros A B. exact (w_add A (w_neg B)). Qed.

Lemma w_mul {a b} : whole a -> whole b -> whole (a * b).
Proof. intros [j ->] [k ->]. rewrite <- mult_IZR. apply w_number. Qed.

Lemma w_pow {a} n : whole a -> whole (a ^ n).
Proof. intros A. induction n; [apply w_number | now apply w_mul]. Qed.

Lemma w_floor x : whole (floor x).
Proof. apply w_sub; apply w_number. Qed.

Lemma w_ceil x : whole (ceil x).
Proof. apply w_neg, w_floor. Qed.

Lemma w_power n {h} : whole h -> 0 <= h -> whole (exp (h * ln (IZR (Zpos n)))).
Proof.
  intros [k ->] H. apply le_IZR in H. rewrite <- (Z2Nat.id k H), <- INR_IZR_INZ.
  fold (Rpower (IZR (Zpos n)) (INR (Z.to_nat k))). rewrite Rpower_pow by apply number.
  apply w_pow, w_number.
Qed.

Lemma whole_gap {a} : whole a -> 0 < a -> 0 <= a - 1.
Proof. intros [k ->] H. apply lt_IZR, Zlt_le_succ, IZR_le in H. simpl in H. lra. Qed.

Lemma exp_order_s {u v} : 0 < u - v -> 0 < exp u - exp v.
Proof. generalize (exp_increasing v u). lra. Qed.

Lemma exp_order_w {u v} : 0 <= u - v -> 0 <= exp u - exp v.
Proof. intros [H | H]; [apply weak, exp_order_s, H | replace u with v; lra]. Qed.

Lemma ln_order_s {u v} : 0 < v -> 0 < u - v -> 0 < ln u - ln v.
Proof. generalize (ln_increasing v u). lra. Qed.

Lemma ln_order_w {u v} : 0 < v -> 0 <= u - v -> 0 <= ln u - ln v.
Proof. intros V [H | H]; [apply weak, ln_order_s; easy | replace u with v; lra]. Qed.

Lemma by_logs_s {a b} : 0 < a -> 0 < b -> 0 < ln a - ln b -> 0 < a - b.
Proof. intros A B H. apply exp_order_s in H. now rewrite !exp_ln in H. Qed.

Lemma by_logs_w {a b} : 0 < a -> 0 < b -> 0 <= ln a - ln b -> 0 <= a - b.
Proof. intros A B H. apply exp_order_w in H. now rewrite !exp_ln in H. Qed.

Lemma exp_tangent u v : 0 <= exp u - exp v * (1 + u - v).
Proof.
  replace (exp u) with (exp v * exp (u - v)) by (rewrite <- exp_plus; f_equal; ring).
  generalize (exp_ineq1_le (u - v)) (exp_pos v). nra.
Qed.

Lemma ln_tangent {u v} : 0 < u -> 0 < v -> 0 <= u - v * (1 + ln u - ln v).
Proof. intros U V. generalize (exp_tangent (ln u) (ln v)). now rewrite !exp_ln. Qed.

Lemma by_squares_s {a b} : 0 <= a -> 0 < a * a - b * b -> 0 < a + b.
Proof. nra. Qed.

Lemma by_squares_w {a b} : 0 <= a -> 0 <= a * a - b * b -> 0 <= a + b.
Proof. nra. Qed.

Lemma quadratic x b {a c} :
  0 <= a -> 0 <= c -> 0 <= 2 * a * c - b * b -> 0 <= a * x * x + 2 * b * x + 2 * c.
Proof.
  intros [A | <-] C D.
  - generalize (square_w (a * x + b)). intros. apply (Rmult_le_reg_l a); lra.
  - replace b with 0; nra.
Qed.

(* The rules of derivatives, and then those of continuity. *)
Notation has_slope := derivable_pt_lim.

Lemma d_const c t : has_slope (fun _ => c) t 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma d_id t : has_slope (fun x => x) t 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma d_add {f g t a b} : has_slope f t a -> has_slope g t b -> has_slope (fun x => f x + g x) t (a + b).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma d_sub {f g t a b} : has_slope f t a -> has_slope g t b -> has_slope (fun x => f x - g x) t (a - b).
Proof. apply derivable_pt_lim_minus. Qed.

Lemma d_neg {f t a} : has_slope f t a -> has_slope (fun x => - f x) t (- a).
Proof. apply derivable_pt_lim_opp. Qed.

Lemma d_mul {f g t a b} :
  has_slope f t a -> has_slope g t b -> has_slope (fun x => f x * g x) t (a * g t + f t * b).
Proof. apply derivable_pt_lim_mult. Qed.

Lemma d_after g {f t a b} : has_slope f t a -> has_slope g (f t) b -> has_slope (fun x => g (f x)) t (b * a).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma d_pow n u : has_slope (fun x => x ^ S n) u (IZR (Z.of_nat (S n)) * u ^ n).
Proof. rewrite <- INR_IZR_INZ. apply derivable_pt_lim_pow. Qed.

Lemma d_inv {u} : u <> 0 -> has_slope Rinv u (- (/ u) ^ 2).
Proof.
  intros H. replace (- (/ u) ^ 2) with ((0 * u - 1 * 1) / u²) by (unfold Rsqr; now field).
  apply (derivable_pt_lim_ext (fun x => 1 / x)); [intros; unfold Rdiv; ring |].
  exact (derivable_pt_lim_div _ _ u 0 1 (d_const 1 u) (d_id u) H).
Qed.

Lemma d_sqrt {u} : 0 < u -> has_slope sqrt u (/ (2 * sqrt u)).
Proof. apply derivable_pt_lim_sqrt. Qed.

Lemma c_smooth {f t a} : has_slope f t a -> continuity_pt f t.
Proof. intros H. apply derivable_continuous_pt. now exists a. Qed.

Lemma c_add {f g t} : continuity_pt f t -> continuity_pt g t -> continuity_pt (fun x => f x + g x) t.
Proof. apply continuity_pt_plus. Qed.

Lemma c_sub {f g t} : continuity_pt f t -> continuity_pt g t -> continuity_pt (fun x => f x - g x) t.
Proof. apply continuity_pt_minus. Qed.

Lemma c_neg {f t} : continuity_pt f t -> continuity_pt (fun x => - f x) t.
Proof. apply continuity_pt_opp. Qed.

Lemma c_mul {f g t} : continuity_pt f t -> continuity_pt g t -> continuity_pt (fun x => f x * g x) t.
Proof. apply continuity_pt_mult. Qed.

Lemma c_after g {f t} : continuity_pt f t -> continuity_pt g (f t) -> continuity_pt (fun x => g (f x)) t.
Proof. apply continuity_pt_comp. Qed.

Lemma mean_value (P : R -> Prop) f a b :
  0 < b - a -> continuity_pt f a -> continuity_pt f b ->
  (forall t, 0 < t - a -> 0 < b - t -> exists d, has_slope f t d /\ P d) ->
  exists d, P d /\ f b - f a = d * (b - a).
Proof.
  intros L A B H.
  assert (D : forall t, a < t < b -> exists d, has_slope f t d) by
    (intros t T; destruct (H t) as (d & ? & _); [lra | lra | now exists d]).
  assert (E : forall t, a < t < b -> derivable_pt f t).
  { intros t T. destruct (completeness (fun d => has_slope f t d)) as [d [U V]].
    - destruct (D t T) as [d Hd]. exists d. intros e He. right. eapply uniqueness_limite; eauto.
    - now apply D.
    - exists d. destruct (D t T) as [e He]. replace d with e; [easy |].
      apply Rle_antisym; [now apply U | apply V]. intros e' He'. right. eapply uniqueness_limite; eauto. }
  destruct (MVT f id a b E (fun t _ => derivable_pt_id t)) as (t & T & M); [lra | | |].
  - intros t [[? | <-] [? | ->]]; try easy. now apply derivable_continuous_pt, E.
  - intros. apply derivable_continuous_pt, derivable_pt_id.
  - destruct (H t) as (d & Hd & Pd); [lra | lra |]. exists d. split; [easy |].
    rewrite derive_pt_id, (derive_pt_eq_0 _ _ _ _ Hd) in M. unfold id in M. lra.
Qed.

Lemma rises_w f a b :
  0 < b - a -> continuity_pt f a -> continuity_pt f b ->
  (forall t, 0 < t - a -> 0 < b - t -> exists d, has_slope f t d /\ 0 <= d) -> 0 <= f b - f a.
Proof. intros L A B H. destruct (mean_value _ f a b L A B H) as (d & P & ->). nra. Qed.

Lemma rises_s f a b :
  0 < b - a -> continuity_pt f a -> continuity_pt f b ->
  (forall t, 0 < t - a -> 0 < b - t -> exists d, has_slope f t d /\ 0 < d) -> 0 < f b - f a.
Proof. intros L A B H. destruct (mean_value _ f a b L A B H) as (d & P & ->). nra. Qed.
