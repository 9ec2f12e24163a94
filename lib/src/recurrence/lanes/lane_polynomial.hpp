#pragma once

#include "recurrence/lanes/column.hpp"
#include "recurrence/lanes/compose_kernel.hpp"
#include "recurrence/models/taylor_model.hpp"

namespace sgdcert {

/// Maps the positions 0..count-1 onto [-1, 1], as a span's models expect.
inline Driver index_driver(std::size_t count) {
  const double half = static_cast<double>(count - 1) / 2;
  return {nullptr, half, 1 / half};
}

/// Numbers as a variable: each lies within the model's radius of `model(t_i)`, with |t_i| <= 1.
struct ValueDriver {
  /// The values lie in [least, largest], and each is within `radius` of the number that it stands for.
  ValueDriver(const double* values, double least, double largest, double radius) {
    const DoubleInterval range = DoubleInterval::between(least, largest);
    // These limits keep the scale a normal number.
    const double half = range.radius();
    if (half > 0x1p-900 && half < 0x1p900) {
      driver = {values, range.midpoint(), 1 / half};
      model = {{range.midpoint(), half}, radius};
    } else {
      driver = {values, range.midpoint(), 0};
      model = TaylorModel<double>::within(range).widened(radius, 0);
    }
  }

  Driver driver;
  TaylorModel<double> model;
};

/// How far a value from the kernels can be from the modelled function. A driver's t has a relative error of
/// 3u, which moves term i by 3 i u; Horner's rule rounds that term at most 2i + 1 times.
inline double lane_error(const TaylorModel<double>& model) {
  if (model.degree() == 0) return model.radius;
  return padded<many_roundings>(model.radius +
                                rounding::unit_roundoff * (model.norm() + 5 * model.weighted_norm()));
}

/// The coefficients are the models at the driver's first `count` arguments.
Interval step_models(const Interval& start, const TaylorModel<double>& decay,
                     const TaylorModel<double>& offset, const Driver& driver, std::size_t count);

Interval step_columns(const Interval& start, const Column& decay, const Column& offset);

/// The value before each step. `value` becomes the one after the last.
Column trace_columns(Interval& value, const Column& decay, const Column& offset);

}  // namespace sgdcert
