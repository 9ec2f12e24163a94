#include "recurrence/lanes/accumulator.hpp"

#include <algorithm>
#include <limits>

#include "numeric/real.hpp"

namespace sgdcert {

Accumulator::Accumulator(const Interval& start) {
  if (start.is_zero()) return;
  // Near the ends of MPFR's range, the shifts below would not be exact.
  const long exponent = start.is_finite() ? mpfr_get_exp(start.magnitude().mpfr()) : 0;
  if (!start.is_finite() || std::labs(exponent) > 1L << 61) {
    radius_ = rounding::infinity;
    return;
  }
  set_exponent(exponent);
  const Interval unscaled = scaled(start, -exponent);
  high_ = unscaled.midpoint().to_double();
  const DoubleInterval rest(unscaled - exact_interval(high_));
  low_ = rest.midpoint();
  radius_ = rest.radius();
}

Interval Accumulator::value() const {
  return scaled(exact_interval(high_) + Interval::ball(BigFloat(low_), BigFloat(radius_)), exponent_);
}

bool Accumulator::rescale(double input, double decay_error) {
  const double size = std::abs(high_) + radius_;
  if (!std::isfinite(size + input + decay_error)) radius_ = rounding::infinity;
  if (std::isinf(radius_) || size + input == 0) return false;
  long exponent = size > 0 ? exponent_ + std::ilogb(size) : std::numeric_limits<long>::min();
  if (input > 0) exponent = std::max({exponent, static_cast<long>(std::ilogb(input)), -1000L});
  high_ = scaled<double>(high_, exponent_ - exponent);
  low_ = scaled<double>(low_, exponent_ - exponent);
  radius_ = rounding::add_up(scaled<double>(radius_, exponent_ - exponent), 3 * rounding::underflow_error);
  set_exponent(exponent);
  return true;
}

void Accumulator::set_exponent(long exponent) {
  exponent_ = exponent;
  scale_ = scaled<double>(1, -exponent);
  unit_ = scaled<double>(1, exponent);
}

}  // namespace sgdcert
