#pragma once

// Error bounds are computed in round-to-nearest, and made upper bounds here. A quantity that is not negative,
// after n roundings of terms that are not, is at most (1 - u)^-n times its computed value, plus underflows.

#include "numeric/real.hpp"

namespace sgdcert {

/// 1 + 2 n u. For 4 <= n <= `many_roundings` it also pays for the two roundings of applying it.
template <long roundings>
inline constexpr double padding = 1 + std::max(roundings, 4L) * 0x1p-52;

/// For the sums over a polynomial or a matrix.
inline constexpr long many_roundings = 1L << 22;

/// Covers a bound's terms of second order in u, and its own rounding, while its first-order terms are below
/// 1/200.
inline constexpr double second_order = 1.01;

/// An upper bound, from a value that was computed with so many roundings. The last term covers 2^48 times as
/// many underflows, also of the operation whose error this bounds, provided that nothing has magnified them.
template <long roundings = 8, class Real>
Real padded(const Real& computed) {
  if constexpr (is_big<Real>)
    return computed * Real(padding<roundings>) + ldexp(Real(1), (1L << 20) - (1L << 62));
  return Real(leading(computed) * padding<roundings> + roundings * 0x1p-1022);
}

/// The same with the roundings counted by the compiler. A product covers its own underflow at once, so that
/// no later factor can magnify it.
template <long roundings = 0>
struct UpperBound {
  template <long others>
  UpperBound<std::max(roundings, others) + 1> operator+(UpperBound<others> x) const {
    return {computed + x.computed};
  }
  template <long others>
  UpperBound<roundings + others + 2> operator*(UpperBound<others> x) const {
    return {computed * x.computed + 0x1p-1022};
  }
  operator double() const { return padded<roundings>(computed); }

  double computed;
};

/// At least (1 - u)^-count - 1, the relative error of `count` < 2^45 roundings in a row.
template <class Real>
BasicInterval<Real> gamma(std::size_t count) {
  return point(Real(second_order * static_cast<double>(count)) * roundoff<Real>());
}

/// At least the absolute error of 2^70 operations that underflow.
template <class Real>
BasicInterval<Real> tiny() {
  return point(ldexp(Real(1), is_big<Real> ? -16 * bits<Real>() : -1000));
}

}  // namespace sgdcert
