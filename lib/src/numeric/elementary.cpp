// Elementary functions of intervals. Every end is a correctly rounded MPFR result.

#include <algorithm>

#include "numeric/real.hpp"
#include "numeric/rounding.hpp"

namespace sgdcert {
namespace {

/// Both roundings from one call: MPFR reports whether the lower one was exact.
template <class Function, class... Operands>
std::pair<BigFloat, BigFloat> bracket(Function function, const Operands&... operands) {
  BigFloat lo;
  const bool inexact = function(lo.mpfr(), operands..., MPFR_RNDD) != 0;
  BigFloat hi = lo;
  if (inexact) mpfr_nextabove(hi.mpfr());
  return {lo, hi};
}

template <class Function, class... Parameters>
std::pair<BigFloat, BigFloat> extremes_at_ends(Function function, const Interval& x,
                                               const Parameters&... parameters) {
  const auto left = bracket(function, x.lo().mpfr(), parameters...);
  const auto right = x.is_point() ? left : bracket(function, x.hi().mpfr(), parameters...);
  return {std::min(left.first, right.first), std::max(left.second, right.second)};
}

/// The hull of a function's values at the two ends, which is its range if it is monotone.
template <class Function, class... Parameters>
Interval at_ends(Function function, const Interval& x, const Parameters&... parameters) {
  if (!x.is_defined()) return x;
  const auto [lo, hi] = extremes_at_ends(function, x, parameters...);
  return Interval::between(lo, hi);
}

/// Runs a function of Intervals on either kind.
template <class Function, class B, class... Rest>
BasicInterval<B> on_mpfr(Function function, const BasicInterval<B>& x, const Rest&... rest) {
  if constexpr (!is_big<B>) {
    const WorkingPrecision precision(bits<B>() + 11);
    return BasicInterval<B>(function(Interval(x), Interval(rest)...));
  } else {
    return function(x, rest...);
  }
}

template <auto function, class B>
BasicInterval<B> monotone(const BasicInterval<B>& x) {
  return on_mpfr([](const Interval& a) { return at_ends(function, a); }, x);
}

/// A sine wave whose maxima lie at pi (2n + peak / 2).
template <class Function>
Interval wave(Function function, int peak, const Interval& x) {
  if (!x.is_defined()) return x;
  // Argument reduction needs as many digits of pi as the argument has.
  constexpr long largest_exponent = 1 << 16;
  if (!x.is_finite() || x.width() > 7 || x.magnitude() > ldexp(BigFloat(1), largest_exponent)) {
    return Interval::between(-1, 1);
  }
  Interval range = at_ends(function, x);
  if (x.is_point()) return range;
  const WorkingPrecision precision(WorkingPrecision::bits() + 64);
  const Interval turns = (x / Interval::pi() - Interval(peak) / 2) / 2;
  const auto may_be_integer = [](const Interval& t) { return floor(t).hi() >= t.lo(); };
  if (may_be_integer(turns)) range = hull(range, Interval(1));
  if (may_be_integer(turns + Interval(1) / 2)) range = hull(range, Interval(-1));
  return range;
}

Interval integer_power(const Interval& base, const Integer& exponent) {
  if (!base.is_defined()) return base;
  if (exponent == 0) return 1;
  if (exponent < 0 && !base.is_positive() && !base.is_negative()) return Interval::undefined();
  return at_ends(mpfr_pow_z, mpz_even_p(exponent.get_mpz_t()) ? abs(base) : base, exponent.get_mpz_t());
}

Interval real_power(const Interval& base, const Interval& exponent) {
  if (!base.is_defined() || !exponent.is_defined()) return Interval::undefined();
  const BigFloat& low = exponent.lo();
  if (exponent.is_point() && mpfr_integer_p(low.mpfr()) && abs(low) < ldexp(BigFloat(1), 1 << 16)) {
    return integer_power(base, to_rational(low).numerator());
  }
  if (!base.is_positive() && !(base.is_nonnegative() && exponent.is_nonnegative()))
    return Interval::undefined();
  // x^y is monotone in each argument, so its extremes are at the corners. `abs` turns -0 into 0.
  if (exponent.is_point()) return at_ends(mpfr_pow, abs(base), low.mpfr());
  // Both corners at one end may be infinite, which no Interval can hold.
  const auto first = extremes_at_ends(mpfr_pow, abs(base), low.mpfr());
  const auto second = extremes_at_ends(mpfr_pow, abs(base), exponent.hi().mpfr());
  return Interval::between(std::min(first.first, second.first), std::max(first.second, second.second));
}

}  // namespace

template <class B>
BasicInterval<B> exp(const BasicInterval<B>& x) {
  return monotone<mpfr_exp>(x);
}

template <class B>
BasicInterval<B> expm1(const BasicInterval<B>& x) {
  return monotone<mpfr_expm1>(x);
}

template <class B>
BasicInterval<B> log(const BasicInterval<B>& x) {
  return x.is_positive() ? monotone<mpfr_log>(x) : BasicInterval<B>::undefined();
}

template <class B>
BasicInterval<B> log1p(const BasicInterval<B>& x) {
  return x.lo() > B(-1) ? monotone<mpfr_log1p>(x) : BasicInterval<B>::undefined();
}

template <class B>
BasicInterval<B> sin(const BasicInterval<B>& x) {
  return on_mpfr([](const Interval& a) { return wave(mpfr_sin, 1, a); }, x);
}

template <class B>
BasicInterval<B> cos(const BasicInterval<B>& x) {
  return on_mpfr([](const Interval& a) { return wave(mpfr_cos, 0, a); }, x);
}

template <class B>
BasicInterval<B> floor(const BasicInterval<B>& x) {
  if constexpr (std::is_same_v<B, double>) {
    return x.is_defined() ? DoubleInterval::between(std::floor(x.lo()), std::floor(x.hi())) : x;
  } else {
    return monotone<mpfr_rint_floor>(x);
  }
}

template <class B>
BasicInterval<B> ceil(const BasicInterval<B>& x) {
  return -floor(-x);
}

template <class B>
BasicInterval<B> pow(const BasicInterval<B>& base, const Integer& exponent) {
  if (exponent == 2) return square(base);
  return on_mpfr([&](const Interval& a) { return integer_power(a, exponent); }, base);
}

template <class B>
BasicInterval<B> pow(const BasicInterval<B>& base, const BasicInterval<B>& exponent) {
  if (exponent.is_point() && exponent.lo() == B(2)) return square(base);
  return on_mpfr(real_power, base, exponent);
}

#define SGDCERT_INSTANTIATE_ELEMENTARY(I)   \
  template I exp(const I&);                 \
  template I expm1(const I&);               \
  template I log(const I&);                 \
  template I log1p(const I&);               \
  template I sin(const I&);                 \
  template I cos(const I&);                 \
  template I floor(const I&);               \
  template I ceil(const I&);                \
  template I pow(const I&, const Integer&); \
  template I pow(const I&, const I&);

SGDCERT_INSTANTIATE_ELEMENTARY(DoubleInterval)
SGDCERT_INSTANTIATE_ELEMENTARY(BasicInterval<DoubleDouble>)
SGDCERT_INSTANTIATE_ELEMENTARY(Interval)

}  // namespace sgdcert
