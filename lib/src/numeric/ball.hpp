#pragma once

#include "numeric/upper_bound.hpp"

namespace sgdcert {

/// centre ± radius. After an overflow either may be infinite or NaN, which `to_interval` makes undefined.
template <class Real>
struct Ball {
  /// Radii are doubles, and a product of two that are not zero must not underflow.
  static constexpr long max_bits = 500;

  double size() const { return size_of(centre) + radius; }
  bool is_zero() const { return size() == 0; }

  Ball operator-() const { return {-centre, radius}; }
  Ball operator-(const Ball& x) const { return *this + -x; }
  Ball operator+(const Ball& x) const {
    return {centre + x.centre, spread() + x.spread() + UpperBound<0>{unit<Real>()} * (reach() + x.reach())};
  }
  Ball operator*(const Ball& x) const {
    return {centre * x.centre, reach() * (x.spread() + UpperBound<0>{unit<Real>()} * x.reach()) +
                                   spread() * (x.reach() + x.spread())};
  }

  UpperBound<0> spread() const { return {radius}; }
  /// |centre|. One of MPFR's that is too small for a double is within the last term.
  UpperBound<2> reach() const { return {size_of(centre) + (is_big<Real> ? 0x1p-1022 : 0)}; }

  Real centre{};
  double radius = 0;
};

/// No magnitude in a bound on a product of matrices is below this, so that a product of two cannot underflow.
inline constexpr double least_size = 0x1p-480;
/// Far above what all the underflows of one operation on matrices can add up to.
inline constexpr double least_square = least_size * least_size;

template <class Real>
Ball<Real> exact_ball(double x) {
  return {Real(x)};
}

/// A number that was rounded to nearest, and is zero only if the double is.
template <class Real>
Ball<Real> around_nearest(double x) {
  return {Real(x), x == 0 ? 0 : padded(unit<double>() * std::abs(x))};
}

template <class Real>
Ball<Real> scaled(const Ball<Real>& x, long exponent) {
  if (exponent == 0 || x.is_zero()) return x;
  return {scaled(x.centre, exponent), padded(scaled(x.radius, exponent))};
}

template <class Real>
Interval to_interval(const Ball<Real>& x) {
  if (!std::isfinite(x.size())) return Interval::undefined();
  return x.radius == 0 ? exact_interval(x.centre) : Interval::ball(BigFloat(x.centre), BigFloat(x.radius));
}

template <class Real>
Ball<Real> to_ball(const Interval& x) {
  if (!x.is_finite()) return {Real{}, rounding::infinity};
  // What a double cannot measure goes into the radius.
  const BigFloat middle = x.midpoint() + BigFloat();
  const Real centre = middle.to_double() != 0 ? rounding::convert<Real>(middle) : Real{};
  return {centre, (x - exact_interval(centre)).magnitude().to_double(MPFR_RNDU)};
}

}  // namespace sgdcert
