#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sgdcert::moments {

/// Independent modes with no momentum or averaging. A step with t = 1 - rate h takes the mean to t mean, and
/// the variance under unit noise to t^2 variance + rate^2. Each true value is within its radius.
struct PlainModes {
  /// The kernel takes this many modes at a time, so the arrays are padded to a multiple of it.
  static constexpr std::size_t group = 48;

  std::vector<double> eigenvalue;  ///< The nearest doubles, which are normal or, in the padding, zero.
  std::vector<double> mean;
  std::vector<double> mean_radius;
  std::vector<double> variance;
  std::vector<double> variance_radius;
  /// Spends a fourth operation a step on slow modes, so that their rounding errors do not pile up.
  bool tracks_loss = false;
};

/// Steps modes first..last - 1, both multiples of the group, through rates that lie within their radii.
void step_plain(PlainModes& modes, std::size_t first, std::size_t last, std::span<const double> rates,
                std::span<const double> radii);

}  // namespace sgdcert::moments
