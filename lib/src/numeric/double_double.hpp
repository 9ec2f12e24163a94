#pragma once

// Each operation is off by at most 16 u^2 = 2^-102 of its result, underflow aside. pair.inc has the sum and
// the product. A quotient and a root each correct a double by a remainder. In units of u^2 times the result:
//
// - a / b, from q = a.hi / b.hi: 3 for the product q b, and 9 because the correction is below 3u and is off
//   by 3u of itself. In all, 12.
// - sqrt(x), from r = sqrt(x.hi): r r is exact. The correction is below 1.5u and is off by 3u of itself,
//   which makes 4.5, and Newton's step drops 1.2. In all, 6.
//
// An overflow gives a `hi` that is not finite.

#include <cmath>
#include <compare>

#include "sgdcert/numeric/big_float.hpp"

namespace sgdcert {

inline double product_error(double a, double b, double product) { return std::fma(a, b, -product); }

#include "numeric/pair.inc"

struct DoubleDouble : Pair<double> {
  DoubleDouble() : Pair{} {}
  explicit DoubleDouble(double x) : Pair{x, 0} {}
  DoubleDouble(const Pair<double>& pair) : Pair(pair) {}

  /// Exact.
  explicit operator BigFloat() const {
    if (lo == 0 || !std::isfinite(hi)) return BigFloat(hi);
    BigFloat sum = BigFloat::with_precision(std::ilogb(hi) - std::ilogb(lo) + 54);
    mpfr_add_d(sum.mpfr(), BigFloat(hi).mpfr(), lo, MPFR_RNDN);
    return sum;
  }

  DoubleDouble operator-() const { return Pair{-hi, -lo}; }
  DoubleDouble& operator+=(const DoubleDouble& x) { return *this = *this + x; }
  DoubleDouble& operator*=(const DoubleDouble& x) { return *this = *this * x; }
  DoubleDouble& operator/=(const DoubleDouble& x) { return *this = *this / x; }

  friend DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b) { return Pair(a) + Pair(b); }
  friend DoubleDouble operator-(const DoubleDouble& a, const DoubleDouble& b) { return a + -b; }
  friend DoubleDouble operator*(const DoubleDouble& a, const DoubleDouble& b) { return Pair(a) * Pair(b); }
  friend DoubleDouble operator/(const DoubleDouble& a, const DoubleDouble& b) {
    const double first = a.hi / b.hi;
    return exact_sum(first, (a - b * DoubleDouble(first)).hi / b.hi);
  }
  friend DoubleDouble sqrt(const DoubleDouble& x) {
    const DoubleDouble root(std::sqrt(x.hi));
    return x.hi > 0 ? exact_sum(root.hi, (x - root * root).hi / (2 * root.hi)) : Pair(root);
  }

  /// `hi` is the sum rounded to nearest, so equal numbers have equal parts.
  friend bool operator==(const DoubleDouble& a, const DoubleDouble& b) {
    return a.hi == b.hi && a.lo == b.lo;
  }
  friend std::partial_ordering operator<=>(const DoubleDouble& a, const DoubleDouble& b) {
    return a.hi == b.hi ? a.lo <=> b.lo : a.hi <=> b.hi;
  }
  friend DoubleDouble abs(const DoubleDouble& x) { return x.hi < 0 ? -x : x; }
  friend bool isfinite(const DoubleDouble& x) { return std::isfinite(x.hi); }
  friend DoubleDouble ldexp(const DoubleDouble& x, int n) {
    return exact_sum(std::ldexp(x.hi, n), std::ldexp(x.lo, n));
  }
};

}  // namespace sgdcert
