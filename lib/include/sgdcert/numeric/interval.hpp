#pragma once

#include <concepts>

#include "sgdcert/numeric/big_float.hpp"
#include "sgdcert/numeric/rational.hpp"

namespace sgdcert {

/// A set [lo, hi] that holds one real number. Each operation's result holds the true result.
///
/// If an argument may lie outside an operation's domain, the result is "possibly undefined": it spans the
/// whole line, and so does everything computed from it. There is no `<` or `==`; see `at_most`.
template <class Bound>
class BasicInterval {
 public:
  /// Exactly zero.
  BasicInterval() : lo_(0), hi_(0) {}
  BasicInterval(const Rational& value);
  template <std::signed_integral T>
  BasicInterval(T value) : BasicInterval(from_long(value)) {}
  template <std::unsigned_integral T>
  BasicInterval(T value) : BasicInterval(Rational(value)) {}
  template <std::floating_point T>
  BasicInterval(T) = delete;
  /// Rounds outward from the other kind of end.
  template <class Other>
  explicit BasicInterval(const BasicInterval<Other>& other);

  /// Possibly undefined unless lo <= hi and the set holds a real number.
  static BasicInterval between(const Bound& lo, const Bound& hi);
  static BasicInterval exactly(const Bound& value) { return between(value, value); }
  /// centre ± radius.
  static BasicInterval ball(const Bound& centre, const Bound& radius);
  /// The numbers whose nearest double may be this one.
  static BasicInterval around(double nearest);
  static BasicInterval whole();
  static BasicInterval undefined();
  static BasicInterval pi();
  /// The value of a limit or supremum that is not finite. Arithmetic on it is possibly undefined.
  static BasicInterval infinity(int sign = 1);

  const Bound& lo() const { return lo_; }
  const Bound& hi() const { return hi_; }
  bool is_defined() const { return defined_; }
  bool is_finite() const;
  bool is_point() const;
  /// These five are true only if they hold for every member.
  bool is_zero() const;
  bool is_positive() const;
  bool is_negative() const;
  bool is_nonnegative() const;
  bool is_nonpositive() const;
  /// These three are false for a possibly undefined operand.
  bool contains(const Rational& value) const;
  bool contains(const BasicInterval& other) const;
  bool overlaps(const BasicInterval& other) const;

  /// A finite member near the middle. `ball(midpoint(), radius())` holds the interval.
  Bound midpoint() const;
  Bound radius() const;
  /// hi - lo, rounded up.
  Bound width() const;
  /// The largest and the least absolute value.
  Bound magnitude() const;
  Bound mignitude() const;
  /// Whether hi - lo <= 10^-digits |x| for every member x, with room left for printing.
  bool has_digits(int digits) const;

  BasicInterval operator-() const;
  BasicInterval& operator+=(const BasicInterval& other) { return *this = add(*this, other); }
  BasicInterval& operator-=(const BasicInterval& other) { return *this = subtract(*this, other); }
  BasicInterval& operator*=(const BasicInterval& other) { return *this = multiply(*this, other); }
  BasicInterval& operator/=(const BasicInterval& other) { return *this = divide(*this, other); }
  friend BasicInterval operator+(const BasicInterval& a, const BasicInterval& b) { return add(a, b); }
  friend BasicInterval operator-(const BasicInterval& a, const BasicInterval& b) { return subtract(a, b); }
  friend BasicInterval operator*(const BasicInterval& a, const BasicInterval& b) { return multiply(a, b); }
  friend BasicInterval operator/(const BasicInterval& a, const BasicInterval& b) { return divide(a, b); }

 private:
  BasicInterval(const Bound& lo, const Bound& hi, bool defined) : lo_(lo), hi_(hi), defined_(defined) {}
  static BasicInterval from_long(long value);
  static BasicInterval add(const BasicInterval& a, const BasicInterval& b);
  static BasicInterval subtract(const BasicInterval& a, const BasicInterval& b);
  static BasicInterval multiply(const BasicInterval& a, const BasicInterval& b);
  static BasicInterval divide(const BasicInterval& a, const BasicInterval& b);

  Bound lo_;
  Bound hi_;
  bool defined_ = true;
};

/// The interval of the API. Its ends have any precision, and exponents up to about ±10^18.
using Interval = BasicInterval<BigFloat>;

template <class B>
BasicInterval<B> abs(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> square(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> sqrt(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> exp(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> expm1(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> log(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> log1p(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> sin(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> cos(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> floor(const BasicInterval<B>& x);
template <class B>
BasicInterval<B> ceil(const BasicInterval<B>& x);
/// x^0 is 1, also for x = 0.
template <class B>
BasicInterval<B> pow(const BasicInterval<B>& base, const Integer& exponent);
/// `0.5` would become the Integer 0.
template <class B, std::floating_point T>
BasicInterval<B> pow(const BasicInterval<B>& base, T exponent) = delete;
/// A negative base needs an exponent that is exactly an integer.
template <class B>
BasicInterval<B> pow(const BasicInterval<B>& base, const BasicInterval<B>& exponent);
template <class B>
BasicInterval<B> min(const BasicInterval<B>& a, const BasicInterval<B>& b);
template <class B>
BasicInterval<B> max(const BasicInterval<B>& a, const BasicInterval<B>& b);
template <class B>
BasicInterval<B> hull(const BasicInterval<B>& a, const BasicInterval<B>& b);
/// Combines two enclosures of the same number. One that is possibly undefined adds nothing.
template <class B>
BasicInterval<B> intersect(const BasicInterval<B>& a, const BasicInterval<B>& b);

/// The exact value of a finite end. Its size grows with the exponent's magnitude.
Rational to_rational(const BigFloat& x);

}  // namespace sgdcert
