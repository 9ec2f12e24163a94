From Coq Require Import Reals ZArith Lra Lia.
Local Open Scope R_scope.

(* What proofs by certificates use. The theorems after it do not mention it, so they can be read and
   trusted without it. *)
Module Laws.

(** * Expressions that are plainly not negative *)

Lemma number (p q : positive) : 0 < IZR (Z.pos p) / IZR (Z.pos q).
Proof. apply Rdiv_lt_0_compat; now apply IZR_lt. Qed.
Lemma square x : 0 <= x * x. Proof. nra. Qed.
Lemma of_lt {a b} : a < b -> 0 < b - a. Proof. lra. Qed.
Lemma of_le {a b} : a <= b -> 0 <= b - a. Proof. lra. Qed.
Lemma of_eq {a b} : a = b -> 0 = b - a. Proof. lra. Qed.
Lemma weak_lt {a} : 0 < a -> 0 <= a. Proof. lra. Qed.
Lemma weak_eq {a} : 0 = a -> 0 <= a. Proof. lra. Qed.
Lemma add_lt {a b} : 0 < a -> 0 <= b -> 0 < a + b. Proof. lra. Qed.
Lemma add_le {a b} : 0 <= a -> 0 <= b -> 0 <= a + b. Proof. lra. Qed.
Lemma add_eq {a b} : 0 = a -> 0 = b -> 0 = a + b. Proof. lra. Qed.
Lemma mul_lt {a b} : 0 < a -> 0 < b -> 0 < a * b. Proof. nra. Qed.
Lemma mul_le {a b} : 0 <= a -> 0 <= b -> 0 <= a * b. Proof. nra. Qed.
Lemma multiple m {a} : 0 = a -> 0 = m * a. Proof. nra. Qed.
Lemma mul_eq {a b} : 0 = a -> 0 <= b -> 0 = a * b. Proof. nra. Qed.
Lemma to_lt {a b m t} : 0 < m -> 0 < t -> (b - a) * m = t -> a < b. Proof. nra. Qed.
Lemma to_le {a b m t} : 0 < m -> 0 <= t -> (b - a) * m = t -> a <= b. Proof. nra. Qed.
Lemma to_eq {a b m t} : 0 < m -> 0 = t -> (b - a) * m = t -> a = b. Proof. nra. Qed.

Ltac nonzero :=
  first [ match goal with H : _ < _ |- _ => clear - H; lra end
        | match goal with H : 0 < _ |- _ => clear - H; intro; nra end
        | lra | intro; nra ].
Ltac identity := field; repeat split; nonzero.

(** * The laws, as the certificates name them *)

Lemma squares y z : 0 <= z -> y * y <= z * z -> y <= z. Proof. nra. Qed.
Lemma strict_squares y z : 0 <= z -> y * y < z * z -> y < z. Proof. nra. Qed.
Lemma antisymmetry y z : y <= z -> z <= y -> y = z. Proof. lra. Qed.

Definition max_above_left := Rmax_l.
Definition max_above_right := Rmax_r.
Definition max_is_left := Rmax_left.
Definition max_is_right := Rmax_right.
Definition min_below_left := Rmin_l.
Definition min_below_right := Rmin_r.
Definition min_is_left := Rmin_left.
Definition min_is_right := Rmin_right.
Definition abs_sign := Rabs_pos.
Definition abs_above := Rle_abs.
Lemma abs_below x : - x <= Rabs x. Proof. rewrite <- Rabs_Ropp. apply Rle_abs. Qed.
Definition abs_is_same := Rabs_pos_eq.
Definition abs_is_opposite := Rabs_left1.
Definition sqrt_sign := sqrt_pos.
Definition sqrt_square := sqrt_sqrt.

Definition exp_sign := exp_pos.
Definition exp_from_zero := exp_ineq1_le.
Lemma exp_tangent x w : exp x * (1 + w - x) <= exp w.
Proof.
  replace (exp w) with (exp x * exp (w - x)) by (rewrite <- exp_plus; f_equal; lra).
  generalize (exp_pos x) (exp_ineq1_le (w - x)). nra.
Qed.
Lemma exp_to_zero x : exp x * (1 - x) <= 1.
Proof. generalize (exp_tangent x 0). rewrite exp_0. lra. Qed.
Lemma log_tangent x w : 0 < x -> 0 < w -> x * (ln w - ln x) <= w - x.
Proof. intros. generalize (exp_tangent (ln x) (ln w)). rewrite !exp_ln by assumption. lra. Qed.
Lemma log_from_one x : 0 < x -> ln x <= x - 1.
Proof. intro H. generalize (log_tangent 1 x Rlt_0_1 H). rewrite ln_1. lra. Qed.
Lemma log_to_one x : 0 < x -> x - 1 <= x * ln x.
Proof. intro H. generalize (log_tangent x 1 H Rlt_0_1). rewrite ln_1. lra. Qed.

Lemma rising (f f' : R -> R) a b :
  a <= b -> (forall c, a <= c <= b -> derivable_pt_lim f c (f' c) /\ 0 <= f' c) -> f a <= f b.
Proof.
  intros [less | ->] slope; [| lra].
  destruct (MVT_cor2 f f' a b less) as (c & mean & within); [now apply slope |].
  assert (0 <= f' c) by (apply slope; lra). nra.
Qed.
Lemma same_slope f x d d' : derivable_pt_lim f x d -> d = d' -> derivable_pt_lim f x d'.
Proof. now intros ? <-. Qed.
Ltac derive :=
  lazymatch goal with
  | |- derivable_pt_lim (fun _ => ?c) _ _ => apply (derivable_pt_lim_const c)
  | |- derivable_pt_lim (fun t => t) _ _ => apply derivable_pt_lim_id
  | |- derivable_pt_lim (fun t => exp t) _ _ => apply derivable_pt_lim_exp
  | |- derivable_pt_lim (fun t => ln t) _ _ => apply derivable_pt_lim_ln; lra
  | |- derivable_pt_lim (fun t => @?f t + @?g t) _ _ => apply (derivable_pt_lim_plus f g); derive
  | |- derivable_pt_lim (fun t => @?f t - @?g t) _ _ => apply (derivable_pt_lim_minus f g); derive
  | |- derivable_pt_lim (fun t => @?f t * @?g t) _ _ => apply (derivable_pt_lim_mult f g); derive
  end.
Ltac rises f f' :=
  apply (rising f f'); [lra | intros c ?; split; [eapply same_slope; [derive | cbv beta; field; lra] |]].

Lemma taylor a b : a <= b -> exp a - a - a * a * / 2 <= exp b - b - b * b * / 2.
Proof.
  intros. rises (fun t => exp t - t - t * t * / 2) (fun t => exp t - 1 - t). generalize (exp_ineq1_le c). lra.
Qed.
Lemma back a b : a <= b -> exp a * (1 - a + a * a * / 2) <= exp b * (1 - b + b * b * / 2).
Proof.
  intros. rises (fun t => exp t * (1 - t + t * t * / 2)) (fun t => exp t * (t * t) / 2).
  generalize (exp_pos c) (square c). nra.
Qed.
Lemma exp_taylor_above x : 0 <= x -> 1 + x + x * x / 2 <= exp x.
Proof. generalize (taylor 0 x). rewrite exp_0. lra. Qed.
Lemma exp_taylor_below x : x <= 0 -> exp x <= 1 + x + x * x / 2.
Proof. generalize (taylor x 0). rewrite exp_0. lra. Qed.
Lemma exp_back_above x : 0 <= x -> 1 <= exp x * (1 - x + x * x / 2).
Proof. generalize (back 0 x). rewrite exp_0. lra. Qed.
Lemma exp_back_below x : x <= 0 -> exp x * (1 - x + x * x / 2) <= 1.
Proof. generalize (back x 0). rewrite exp_0. lra. Qed.
Lemma midpoint a b : 0 < a <= b -> (a + 1) * ln a - 2 * a <= (b + 1) * ln b - 2 * b.
Proof.
  intros. rises (fun t => (t + 1) * ln t - 2 * t) (fun t => (t * ln t - t + 1) * / t).
  apply mul_le; [generalize (log_to_one c); lra | apply Rlt_le, Rinv_0_lt_compat; lra].
Qed.
Lemma trapezoid a b : 0 < a <= b -> a * a - 2 * a * ln a <= b * b - 2 * b * ln b.
Proof.
  intros. rises (fun t => t * t - 2 * t * ln t) (fun t => 2 * (t - 1 - ln t)). generalize (log_from_one c). lra.
Qed.
Lemma log_midpoint_above x : 1 <= x -> 2 * (x - 1) <= (x + 1) * ln x.
Proof. generalize (midpoint 1 x). rewrite ln_1. lra. Qed.
Lemma log_midpoint_below x : 0 < x -> x <= 1 -> (x + 1) * ln x <= 2 * (x - 1).
Proof. generalize (midpoint x 1). rewrite ln_1. lra. Qed.
Lemma log_trapezoid_above x : 1 <= x -> 2 * x * ln x <= x * x - 1.
Proof. generalize (trapezoid 1 x). rewrite ln_1. lra. Qed.
Lemma log_trapezoid_below x : 0 < x -> x <= 1 -> x * x - 1 <= 2 * x * ln x.
Proof. generalize (trapezoid x 1). rewrite ln_1. lra. Qed.

(** y is b to the power e, whichever of the library's functions gives it. *)
Definition Power b e y := (0 < b /\ y = Rpower b e) \/ exists n, e = INR n /\ y = b ^ n.

Lemma real_power b e : 0 < b -> Power b e (Rpower b e).
Proof. now left. Qed.
Lemma whole_power b e z : e = IZR z -> 0 < b \/ 0 <= e -> Power b e (powerRZ b z).
Proof.
  intros -> [H | H]; [left; now rewrite powerRZ_Rpower |].
  apply le_IZR in H. right. exists (Z.to_nat z). now rewrite INR_IZR_INZ, pow_powerRZ, Z2Nat.id.
Qed.
Lemma as_real {b e y} : Power b e y -> 0 < b -> y = Rpower b e.
Proof. intros [[_ ->] | (n & -> & ->)] ?; now rewrite ?Rpower_pow. Qed.
Lemma exp_order x w : x <= w -> exp x <= exp w.
Proof. generalize (exp_tangent x w) (exp_pos x). nra. Qed.

Section OnePower.
Variables (b e y : R) (is_power : Power b e y).

Lemma power_sign : 0 < b -> 0 < y.
Proof. intro H. rewrite (as_real is_power H). apply exp_pos. Qed.
Lemma power_weak_sign : 0 <= b -> 0 <= y.
Proof. destruct is_power as [[H _] | (n & _ & ->)]; [apply power_sign in H; lra | apply pow_le]. Qed.
Lemma power_zero : e = 0 -> y = 1.
Proof.
  destruct is_power as [[H ->] | (n & -> & ->)]; [intros ->; now apply Rpower_O |].
  intro H. now rewrite (INR_eq n 0 H).
Qed.
Lemma power_times m : 0 < b -> y ^ m = Rpower b (INR m * e).
Proof.
  intro H. rewrite <- Rpower_pow by now apply power_sign.
  rewrite (as_real is_power H), Rpower_mult. f_equal. lra.
Qed.
Lemma power_root q p : 0 < b -> INR q * e = INR p -> y ^ q = b ^ p.
Proof. intros H E. now rewrite power_times, E, Rpower_pow. Qed.
Lemma power_inverse_root q p : 0 < b -> INR q * e = - INR p -> y ^ q * b ^ p = 1.
Proof.
  intros H E. rewrite power_times, E, <- Rpower_pow, <- Rpower_plus by assumption.
  replace (- INR p + INR p) with 0 by lra. now apply Rpower_O.
Qed.
Lemma power_size : -1 <= b -> b <= 1 -> 0 <= e -> -1 <= y <= 1.
Proof.
  intros. destruct is_power as [[P ->] | (n & _ & ->)]; [| clear is_power; induction n; simpl; nra].
  generalize (log_from_one b P) (exp_order (e * ln b) 0) (exp_pos (e * ln b)). unfold Rpower. rewrite exp_0. nra.
Qed.
Lemma power_below_one : -1 <= b -> b <= 1 -> 0 <= e -> y <= 1.
Proof. generalize power_size. lra. Qed.
Lemma power_above_minus_one : -1 <= b -> b <= 1 -> 0 <= e -> -1 <= y.
Proof. generalize power_size. lra. Qed.
Lemma power_above_one : 1 <= b -> 0 <= e -> 1 <= y.
Proof.
  intros. rewrite (as_real is_power) by lra. assert (0 <= ln b) by (generalize (log_to_one b); nra).
  generalize (exp_ineq1_le (e * ln b)). unfold Rpower. nra.
Qed.
End OnePower.

Section TwoPowers.
Variables (b e y c f z : R) (first : Power b e y) (second : Power c f z).

Lemma power_step n : c = b -> f = e + INR n -> z = y * b ^ n.
Proof.
  intros -> ->. destruct (Rlt_le_dec 0 b) as [H | H].
  - now rewrite (as_real first H), (as_real second H), Rpower_plus, Rpower_pow.
  - destruct first as [[] | (i & -> & ->)], second as [[] | (j & E & ->)]; try lra.
    rewrite <- plus_INR in E. now rewrite <- (INR_eq _ _ E), pow_add.
Qed.
Lemma same_value : c = b -> f = e -> y = z.
Proof. generalize (power_step 0). simpl. lra. Qed.
Lemma common_power m n : c = b -> 0 < b -> INR m * e = INR n * f -> y ^ m = z ^ n.
Proof. intros -> H E. now rewrite (power_times _ _ _ first), (power_times _ _ _ second), E. Qed.
Lemma power_order : c = b -> 0 < b -> 0 <= (b - 1) * (f - e) -> y <= z.
Proof.
  intros -> H ?. rewrite (as_real first H), (as_real second H). apply exp_order.
  generalize (log_from_one b H) (log_to_one b H). intros.
  destruct (Rtotal_order b 1) as [? | [-> | ?]]; [| rewrite ln_1; lra |].
  - assert (f <= e) by nra. nra.
  - assert (e <= f) by nra. assert (0 <= ln b) by nra. nra.
Qed.

(* With t = ln (c / b): c = b exp t, and z = y exp (e t). *)
Lemma ratio : f = e -> 0 < b -> 0 < c -> exists t, c = b * exp t /\ z = y * exp (e * t) /\ 0 < b * y.
Proof.
  intros -> B C. exists (ln c - ln b). repeat split.
  - rewrite <- (exp_ln b B) at 1. rewrite <- exp_plus, <- (exp_ln c C) at 1. f_equal. lra.
  - rewrite (as_real first B), (as_real second C). unfold Rpower. rewrite <- exp_plus. f_equal. lra.
  - apply (mul_lt B), (power_sign _ _ _ first B).
Qed.
Lemma concave_power : f = e -> 0 < b -> 0 < c -> e * e <= e -> b * z <= y * (b + e * (c - b)).
Proof.
  intros F B C E. destruct (ratio F B C) as (t & -> & -> & ?). assert (0 <= e <= 1) by nra.
  assert (exp (e * t) <= 1 + e * (exp t - 1)); [| clear - H H1; nra].
  generalize (exp_tangent (e * t) t) (exp_to_zero (e * t)). clear - H0. nra.
Qed.
Lemma convex_power : f = e -> 0 < b -> 0 < c -> e <= e * e -> y * (b + e * (c - b)) <= b * z.
Proof.
  intros F B C E. destruct (ratio F B C) as (t & -> & -> & ?).
  assert (1 + e * (exp t - 1) <= exp (e * t)); [| clear - H H0; nra].
  clear - E. destruct (Rle_lt_dec e 0).
  - generalize (exp_ineq1_le t) (exp_ineq1_le (e * t)). nra.
  - assert (1 <= e) by nra. generalize (exp_tangent t (e * t)) (exp_to_zero t). nra.
Qed.
End TwoPowers.

Lemma power_of_one e : Power 1 e 1.
Proof. left. unfold Rpower. rewrite ln_1, Rmult_0_r, exp_0. lra. Qed.
Definition concave_from_one b e y := concave_power 1 e 1 b e y (power_of_one e).
Definition convex_from_one b e y := convex_power 1 e 1 b e y (power_of_one e).
Definition concave_to_one b e y H := concave_power b e y 1 e 1 H (power_of_one e).
Definition convex_to_one b e y H := convex_power b e y 1 e 1 H (power_of_one e).

Ltac spread_IZR :=
  repeat match goal with
  | |- context [IZR (?a + ?b)] => rewrite (plus_IZR a b)
  | |- context [IZR (?a - ?b)] => rewrite (minus_IZR a b)
  | |- context [IZR (?a * ?b)] => rewrite (mult_IZR a b)
  end.
Ltac premise :=
  lazymatch goal with
  | |- Power _ _ (Rpower _ _) => apply real_power; lra
  | |- Power _ _ _ => apply whole_power; [clear; spread_IZR; lra | first [left; lra | right; lra]]
  | |- _ => first [assumption | simpl INR; lra]
  end.
Ltac by_law instance :=
  let law := fresh in pose proof instance as law;
  repeat lazymatch type of law with
  | ?P -> _ => let H := fresh in assert (H : P) by premise; specialize (law H)
  | _ => fail
  end;
  clear - law; lra.

(** * Induction, and formulas that differ only in how an index was put in *)

Lemma induction_from (P : Z -> Prop) first :
  P first -> (forall k, (first <= k)%Z -> P k -> P (k + 1)%Z) -> forall k, (first <= k)%Z -> P k.
Proof.
  intros base step k H. replace k with (first + Z.of_nat (Z.to_nat (k - first)))%Z by lia.
  induction (Z.to_nat (k - first)) as [| n IH]; [now rewrite Z.add_0_r |].
  replace (first + Z.of_nat (S n))%Z with (first + Z.of_nat n + 1)%Z by lia. apply step; [lia | exact IH].
Qed.

Ltac same := lazymatch goal with |- @eq Z _ _ => lia | |- _ => lra end.
Ltac differ a b := tryif constr_eq a b then fail else idtac.
Ltac merge f :=
  match goal with |- context [f ?a] => match goal with |- context [f ?b] =>
    differ a b; replace (f a) with (f b) by (apply f_equal; same) end end.
Ltac merge2 f :=
  match goal with |- context [f ?a ?c] => match goal with |- context [f ?b ?d] =>
    differ (f a c) (f b d); replace (f a c) with (f b d) by (apply f_equal2; same) end end.
Ltac root_is a r := rewrite (sqrt_lem_1 a r) by lra.
Ltac work_out :=
  match goal with
  | |- context [powerRZ ?b ?z] =>
      lazymatch eval compute in z with
      | Z0 => change (powerRZ b z) with 1
      | Z.pos ?p => let n := eval compute in (Pos.to_nat p) in change (powerRZ b z) with (b ^ n)
      | Z.neg ?p => let n := eval compute in (Pos.to_nat p) in change (powerRZ b z) with (/ b ^ n)
      end
  | |- context [Rmax ?a ?b] => first [rewrite (Rmax_left a b) by lra | rewrite (Rmax_right a b) by lra]
  | |- context [Rmin ?a ?b] => first [rewrite (Rmin_left a b) by lra | rewrite (Rmin_right a b) by lra]
  | |- context [Rabs ?a] => first [rewrite (Rabs_pos_eq a) by lra | rewrite (Rabs_left1 a) by lra]
  | |- context [exp ?a] => replace (exp a) with 1 by (rewrite <- exp_0 at 1; apply f_equal; lra)
  | |- context [ln ?a] => replace (ln a) with 0 by (rewrite <- ln_1 at 1; apply f_equal; lra)
  | |- context [sqrt ?a] => first [root_is a 0 | root_is a 1 | root_is a 2 | root_is a 3 | root_is a 4]
  | |- context [Rpower ?b ?e] =>
      replace (Rpower b e) with 1 by (replace b with 1 by lra; apply (as_real (power_of_one e)); lra)
  end.
Ltac merge_calls :=
  first [ match goal with u : Z -> R |- _ => merge u end
        | merge Rinv | merge sqrt | merge exp | merge ln | merge Rabs | merge sin | merge cos
        | merge2 Rmax | merge2 Rmin | merge2 Rpower | merge2 powerRZ ].
Ltac bridge :=
  clear; unfold Rdiv; spread_IZR;
  first [lra | repeat merge_calls; first [lra | repeat first [work_out | merge_calls]; lra]].

End Laws.
