#pragma once

// True values, in Arb's balls at far more bits than the code under test has.

#include "numeric/oracle.hpp"
#include "recurrence/models/span_model.hpp"
#include "sgdcert/formula/formula.hpp"

namespace sgdcert::model_test {

using numeric_test::Draw;

/// Not finite where it is undefined.
class Truth {
 public:
  static constexpr long bits = 640;

  Truth() { arb_init(ball_); }
  explicit Truth(double x) : Truth() { arb_set_d(ball_, x); }
  explicit Truth(const BigFloat& x) : Truth() { arf_set_mpfr(arb_midref(ball_), x.mpfr()); }
  explicit Truth(const DoubleDouble& x) : Truth(BigFloat(x)) {}
  explicit Truth(const Rational& x) : Truth() {
    fmpq_t q;
    fmpq_init(q);
    fmpq_set_mpq(q, x.gmp());
    arb_set_fmpq(ball_, q, bits);
    fmpq_clear(q);
  }
  Truth(const Truth& other) : Truth() { arb_set(ball_, other.ball_); }
  Truth& operator=(Truth other) {
    arb_swap(ball_, other.ball_);
    return *this;
  }
  ~Truth() { arb_clear(ball_); }

  template <auto function, class... Operands>
  static Truth of(const Operands&... operands) {
    Truth result;
    function(result.ball_, operands.ball_..., bits);
    return result;
  }
  template <auto predicate, class... Operands>
  static bool surely(const Operands&... operands) {
    return predicate(operands.ball_...) != 0;
  }

  bool is_finite() const { return surely<arb_is_finite>(*this); }
  double estimate() const { return arf_get_d(arb_midref(ball_), ARF_RND_NEAR); }

  /// An enclosure that is not finite claims nothing. Any other also claims that the value is defined.
  template <class B>
  bool fits(const BasicInterval<B>& x) const {
    return !x.is_finite() ||
           (is_finite() && !surely<arb_lt>(*this, Truth(x.lo())) && !surely<arb_gt>(*this, Truth(x.hi())));
  }

 private:
  arb_t ball_;
};

inline Truth operator+(const Truth& a, const Truth& b) { return Truth::of<arb_add>(a, b); }
inline Truth operator-(const Truth& a, const Truth& b) { return Truth::of<arb_sub>(a, b); }
inline Truth operator*(const Truth& a, const Truth& b) { return Truth::of<arb_mul>(a, b); }
inline Truth operator/(const Truth& a, const Truth& b) { return Truth::of<arb_div>(a, b); }
inline Truth operator-(const Truth& x) { return Truth::of<arb_neg_round>(x); }
inline Truth expm1(const Truth& x) { return Truth::of<arb_expm1>(x); }
inline Truth exp(const Truth& x) { return Truth::of<arb_exp>(x); }
inline Truth log(const Truth& x) { return Truth::of<arb_log>(x); }
inline Truth log1p(const Truth& x) { return Truth::of<arb_log1p>(x); }
inline Truth sqrt(const Truth& x) { return Truth::of<arb_sqrt>(x); }
inline Truth sin(const Truth& x) { return Truth::of<arb_sin>(x); }
inline Truth cos(const Truth& x) { return Truth::of<arb_cos>(x); }
inline Truth floor(const Truth& x) { return Truth::of<arb_floor>(x); }
inline Truth max(const Truth& a, const Truth& b) { return Truth::of<arb_max>(a, b); }
inline Truth min(const Truth& a, const Truth& b) { return Truth::of<arb_min>(a, b); }
inline Truth abs(const Truth& x) { return max(x, -x); }
inline Truth reciprocal(const Truth& x) { return Truth::of<arb_inv>(x); }
inline Truth pow(const Truth& a, const Truth& b) {
  // Arb's power of a ball around zero is not finite.
  return Truth::surely<arb_eq>(b, Truth(2.0)) ? a * a : Truth::of<arb_pow>(a, b);
}

/// 1 or 0, or a ball that holds both.
inline Truth relation(Op op, const Truth& a, const Truth& b) {
  if (!a.is_finite() || !b.is_finite()) return a + b;
  const bool less = Truth::surely<arb_lt>(a, b);
  const bool equal = Truth::surely<arb_eq>(a, b);
  if (!less && !equal && !Truth::surely<arb_gt>(a, b)) return Truth::of<arb_union>(Truth(), Truth(1.0));
  return Truth((less && op != Op::equal) || (equal && op != Op::less) ? 1.0 : 0.0);
}

/// The member p(t) + side * radius of a model, for a side in [-1, 1].
template <class F>
Truth member(const TaylorModel<F>& model, const Truth& t, int side) {
  Truth value;
  for (std::size_t i = model.degree() + 1; i-- > 0;) value = value * t + Truth(model.coefficients[i]);
  return value + Truth(1.0 * side) * Truth(model.radius);
}

template <class F>
Truth member(const SpanModel<F>& model, const Truth& t, int side) {
  Truth value;
  for (const auto& term : model.terms())
    value = value + exp(member(term.exponent, t, 0)) * member(term.amplitude, t, side);
  return value;
}

template <class Model>
bool holds(const Model& model, const Truth& t, const Truth& value) {
  return !model.is_defined() || (value.is_finite() && !Truth::surely<arb_lt>(value, member(model, t, -1)) &&
                                 !Truth::surely<arb_gt>(value, member(model, t, 1)));
}

/// Uniform in [-1, 1], with a full mantissa.
inline double fraction(Draw& draw) {
  constexpr int most = (1 << 29) - 1;
  return std::ldexp(draw.between(-most, most) + std::ldexp(draw.between(0, most), -29), -29);
}

/// Whether the interval is finite and at most `tolerance` times its magnitude wide.
inline bool is_narrow(const Interval& x, double tolerance) {
  return x.is_finite() && x.width() <= BigFloat(tolerance) * x.magnitude();
}

}  // namespace sgdcert::model_test
