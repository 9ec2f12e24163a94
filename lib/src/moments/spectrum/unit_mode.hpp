#pragma once

// One independent mode with no momentum, as a function of its eigenvalue h.

#include <vector>

#include "moments/walk/walk.hpp"

namespace sgdcert::moments {

/// The reported iterate's mean from a start of 1, and its variance under noise of variance 1.
struct UnitMode {
  Interval mean;
  Interval variance;
};

/// One for each stop, by a closed form or by the recurrence engine.
std::vector<UnitMode> solve_unit_mode(const Task& task, const Rational& h);
/// Its nominal cost.
double unit_mode_cost(const Task& task);

using ModeSolver = std::function<std::vector<UnitMode>(const Rational& h)>;

/// Encloses every mode from `least` to `largest` by the modes at a few nodes. It is right only if every rate
/// lies in [0, 1 / largest).
ModeSolver interpolate_modes(const Task& task, const Rational& least, const Rational& largest);
std::size_t interpolation_nodes(const Task& task);
/// The widest ratio of `largest` to `least` at which those nodes give the digits.
inline constexpr double interpolation_ratio = 4;

}  // namespace sgdcert::moments
