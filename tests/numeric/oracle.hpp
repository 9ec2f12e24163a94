#pragma once

// Random operands, and the independent values that results are held against.

#include <bit>
#include <boost/test/unit_test.hpp>
#include <cfloat>
#include <cmath>
#include <random>
#include <tuple>

#include "numeric/real.hpp"
#include "sgdcert/numeric/decimal.hpp"
#include "support/arb.hpp"

namespace sgdcert::numeric_test {

/// A kind of interval at a precision.
template <class B, long precision>
struct Arithmetic {
  using Type = BasicInterval<B>;
  static constexpr long bits = precision;
  static constexpr bool in_doubles = std::is_same_v<B, double>;

  FloatEnvironment environment;
  WorkingPrecision working{precision};
};

/// 300 bits do not fit inside a BigFloat, so they take its other storage.
using Arithmetics = std::tuple<Arithmetic<double, 53>, Arithmetic<BigFloat, 64>, Arithmetic<BigFloat, 300>>;

class Draw {
 public:
  explicit Draw(unsigned seed) : engine_(seed) {}

  int between(int lo, int hi) { return lo + static_cast<int>(engine_() % (hi - lo + 1)); }

  /// Finite, and often near an edge: underflow, overflow, the end of exact residuals, 1, an integer.
  double number() {
    const double mantissa = std::bit_cast<double>(engine_() >> 12 | std::bit_cast<std::uint64_t>(1.0));
    const double sign = between(0, 2) == 0 ? -1 : 1;
    switch (between(0, 11)) {
      case 0: return sign * std::ldexp(mantissa, between(-1074, 1023));
      case 1: return sign * std::ldexp(mantissa, between(-1074, -940));
      case 2: return sign * std::ldexp(mantissa, between(-545, -470));
      case 3:
        return sign * std::ldexp(mantissa, between(0, 1) == 0 ? between(1021, 1023) : between(510, 513));
      case 4: return sign * std::array{0.0, DBL_TRUE_MIN, DBL_MIN, DBL_MAX, 1.0}.at(between(0, 4));
      case 5: return sign * (1 + between(-4, 4) * DBL_EPSILON / 2);
      case 6: return sign * between(0, 12) / 2;
      case 7: return sign * between(1, 40) * M_PI_2;
      default: return sign * std::ldexp(mantissa, between(-12, 10));
    }
  }

  /// A point, a narrow interval or a wide one. On MPFR, some ends use every bit.
  template <class I>
  I interval() {
    const double a = number();
    const int shape = between(0, 3);
    const double b = shape < 2 ? a : shape == 2 ? a * (1 - std::ldexp(1, -between(1, 52))) : number();
    I doubles(make<I>(std::min(a, b), std::max(a, b)));
    if constexpr (std::is_same_v<I, Interval>) {
      if (between(0, 1) == 0) return I::between(doubles.lo() / 3, doubles.hi() / 3);
    }
    return doubles;
  }

  /// An end, the middle, or zero if that is a member.
  template <class I>
  BigFloat member(const I& x) {
    const int choice = between(0, 3);
    if (choice == 3 && x.contains(Rational(0))) return 0;
    return BigFloat(choice == 0 ? x.lo() : choice == 1 ? x.hi() : x.midpoint());
  }

  template <class I>
  static I make(double lo, double hi) {
    using Bound = std::decay_t<decltype(I().lo())>;
    return I::between(Bound(lo), Bound(hi));
  }

 private:
  std::mt19937_64 engine_;
};

class ArbBall {
 public:
  /// Enough to tell sin(x) from x at the least subnormal.
  static constexpr long bits = 2600;

  ArbBall() { arb_init(ball_); }
  explicit ArbBall(const BigFloat& x) : ArbBall() { arf_set_mpfr(arb_midref(ball_), x.mpfr()); }
  ArbBall(const ArbBall&) = delete;
  ArbBall& operator=(const ArbBall&) = delete;
  ~ArbBall() { arb_clear(ball_); }

  operator arb_ptr() { return ball_; }

  template <class I>
  bool is_surely_outside(const I& x) {
    ArbBall lo{BigFloat(x.lo())};
    ArbBall hi{BigFloat(x.hi())};
    return arb_lt(ball_, lo) != 0 || arb_gt(ball_, hi) != 0;
  }

 private:
  arb_t ball_;
};

/// Whether the interval is at most two units in the last place wide, or has left the range of its ends.
template <class A>
bool is_tight(const typename A::Type& result) {
  const Interval x = Interval::between(BigFloat(result.lo()), BigFloat(result.hi()));
  if (!x.is_finite())
    return x.mignitude() >= (A::in_doubles ? BigFloat(DBL_MAX) : ldexp(BigFloat(1), 1L << 61));
  const BigFloat underflow = A::in_doubles ? BigFloat(2 * DBL_TRUE_MIN) : ldexp(BigFloat(1), -(1L << 61));
  return x.width() <= ldexp(x.magnitude(), 2 - A::bits) + underflow;
}

template <class I>
std::string shown(const I& x) {
  return to_text(Interval(x), 17);
}

}  // namespace sgdcert::numeric_test
