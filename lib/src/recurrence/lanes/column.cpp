#include "recurrence/lanes/column.hpp"

#include <algorithm>

#include "recurrence/lanes/lane_polynomial.hpp"

namespace sgdcert {
namespace {

std::size_t in_whole_groups(std::size_t size) {
  return (size + lane_padding - 1) / lane_padding * lane_padding;
}

/// Models the function on the range of some elements and evaluates that in lanes, halving the run of
/// elements until the model is as good as rounding allows.
template <class Function>
void map_elements(Function function, const Column& x, std::size_t first, std::size_t count, Column& out) {
  const auto [least, largest, radius] = ball_extremes({x.centres() + first, x.radii() + first}, count);
  const ValueDriver variable(x.centres() + first, least, largest, radius);
  ++work_tally.column_models;
  const TaylorModel<double> model = function(variable.model);
  if (model.is_defined() && (model.cut <= 4 * model.noise() || model.bound() < least_in_ball)) {
    evaluate_polynomial(model.coefficients, variable.driver, count, out.centres() + first);
    std::fill_n(out.radii() + first, count, lane_error(model));
  } else if (count > lane_padding) {
    const std::size_t half = in_whole_groups(count / 2);
    map_elements(function, x, first, half, out);
    map_elements(function, x, first + half, count - half, out);
  } else {
    work_tally.column_elements += count;
    for (std::size_t i = first; i < first + count; ++i) out.set(i, function(x.at(i)));
  }
}

template <class Function>
Column mapped(Function function, const Column& x) {
  Column out(x.size());
  map_elements(function, x, 0, x.size(), out);
  out.tidy();
  return out;
}

Column natural_power(const Column& base, long exponent) {
  if (exponent == 1) return base;
  if (exponent == 2) return base * base;
  return exponent % 2 == 0 ? natural_power(base * base, exponent / 2)
                           : natural_power(base, exponent - 1) * base;
}

/// (-1)^n, lost unless n is an integer.
Column parity_sign(const Column& n) {
  Column sign(n.size());
  for (std::size_t i = 0; i < n.size(); ++i) {
    const auto whole = static_cast<long>(std::clamp(n.centres()[i], -0x1p62, 0x1p62));
    const bool is_integer = n.radii()[i] == 0 && static_cast<double>(whole) == n.centres()[i];
    sign.centres()[i] = is_integer ? static_cast<double>(1 - 2 * (whole & 1)) : 0;
    sign.radii()[i] = is_integer ? 0 : rounding::infinity;
  }
  return sign;
}

}  // namespace

Column::Column(std::size_t size) : size_(size), data_(new Storage) {
  std::fill(centres() + size, centres() + in_whole_groups(size), 0);
  std::fill(radii() + size, radii() + in_whole_groups(size), 0);
}

Column Column::detached() const {
  Column copy(size_);
  std::copy_n(centres(), size_, copy.centres());
  std::copy_n(radii(), size_, copy.radii());
  return copy;
}

Column Column::filled(const DoubleInterval& value, std::size_t size) {
  Column one(1);
  one.set(0, value);
  one.tidy();
  Column column(size);
  std::fill_n(column.centres(), size, one.centres()[0]);
  std::fill_n(column.radii(), size, one.radii()[0]);
  return column;
}

Column Column::counting(double first, double step, std::size_t size) {
  Column column(size);
  evaluate_polynomial(std::array{first, step}, {nullptr, 0, 1}, size, column.centres());
  std::fill_n(column.radii(), size, 0);
  return column;
}

DoubleInterval Column::at(std::size_t i) const {
  return is_lost(i) ? DoubleInterval::undefined() : DoubleInterval::ball(centres()[i], radii()[i]);
}

void Column::set(std::size_t i, const DoubleInterval& value) {
  centres()[i] = value.midpoint();
  radii()[i] = value.radius();
}

void Column::reverse() {
  std::reverse(centres(), centres() + size_);
  std::reverse(radii(), radii() + size_);
}

Column Column::combine(Op op, const Column& a, const Column& b) {
  Column out(std::min(a.size(), b.size()));
  combine_balls(op, a.balls(), b.balls(), out.balls(), out.size());
  return out;
}

Column exp(const Column& x) {
  return mapped([](const auto& value) { return exp(value); }, x);
}

Column log(const Column& x) {
  return mapped([](const auto& value) { return log(value); }, x);
}

Column sin(const Column& x) {
  return mapped([](const auto& value) { return sin(value); }, x);
}

Column cos(const Column& x) {
  return mapped([](const auto& value) { return cos(value); }, x);
}

Column pow(const Column& base, const Column& exponent) {
  const auto [least, largest, radius] = exponent.extremes();
  if (least != largest) {
    const BallExtremes bases = base.extremes();
    if (!(bases.largest_centre < 0)) return exp(exponent * log(base));
    if (bases.least_centre == -1 && bases.largest_centre == -1 && bases.largest_radius == 0)
      return parity_sign(exponent);
    // The quotient is exactly 1, and is lost unless the base is certainly negative.
    const Column one = Column::filled(1) / Column::combine(Op::less, base, Column::filled(0));
    return one * parity_sign(exponent) * pow(-base, exponent);
  }
  if (radius == 0 && least == std::floor(least) && least != 0 && abs(least) <= 64) {
    const Column power = natural_power(base, std::lround(abs(least)));
    return least > 0 ? power : Column::filled(1) / power;
  }
  if (radius == 0 && least == 0.5) return sqrt(base);
  const DoubleInterval y =
      radius > most_in_ball ? DoubleInterval::undefined() : DoubleInterval::ball(least, radius);
  return mapped([&](const auto& value) { return pow(value, y); }, base);
}

}  // namespace sgdcert
