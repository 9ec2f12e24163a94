// Each step takes the least |1 - rho h| and the least rho^2, and the step rises with both and with m.
//
// With u = 2^-53, rho = c ± r and h rounded to nearest, the computed |1 - c h| is off by at most
// 4u (1 + |c| h) + r h (1 + 2u), and `slack` and `reach` take off more than that. What is left is 0 or at
// least 2^-102, so its square does not underflow. After that, either term of the step meets at most 8
// roundings, and `underflow` covers the two products. So the result is at most (1 + u)^(8 steps) times the
// truth. Caps only lower it, and keep it finite.

#include "analysis/plan/exact_quantity.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/upper_bound.hpp"
#include "sgdcert/recurrence/sampler.hpp"

namespace sgdcert::analysis {
namespace {

constexpr double value_cap = 0x1p600;

struct LeastStep {
  LeastStep(double rate, double radius)
      : centre(rate), reach((radius + 0x1p-50 * std::abs(rate)) * padding<8>) {
    const double least = std::abs(rate) - radius;
    squared = least > 0x1p-400 ? least * least : 0;
  }

  double centre;
  double reach;
  double squared;
};

/// Enough modes to fill the vector units. Unused ones stay at 0.
struct ModeGroup {
  static constexpr std::size_t size = 16;

  /// If any step may be the last, a mode keeps the least value that it has had.
  template <bool may_end>
  void advance(const std::vector<LeastStep>& steps) {
    constexpr double slack = 0x1p-50;
    constexpr double underflow = 0x1p-1000;
    for (const LeastStep step : steps) {
      for (std::size_t i = 0; i < size; ++i) {
        const double distance = std::abs(1 - step.centre * h[i]) - (step.reach * h[i] + slack);
        // Twice max(x, 0) is x + |x|, which needs no branch.
        const double factor = 0.5 * (distance + std::abs(distance));
        const double next = factor * factor * m[i] + step.squared * noise[i] - underflow;
        const double positive = 0.5 * (next + std::abs(next));
        const double cap = may_end ? m[i] : value_cap;
        m[i] = positive < cap ? positive : cap;
      }
    }
  }

  std::array<double, size> h{};
  std::array<double, size> m{};
  std::array<double, size> noise{};
};

double capped_below(const Interval& x) { return std::clamp(x.lo().to_double(MPFR_RNDD), 0.0, value_cap); }

}  // namespace

Interval least_sum(const std::vector<Mode>& modes, const Formula& rate, std::size_t first, std::size_t last,
                   const Options& options) {
  constexpr double largest = 0x1p100;
  std::vector<ModeGroup> groups((modes.size() + ModeGroup::size - 1) / ModeGroup::size);
  for (std::size_t i = 0; i < modes.size(); ++i) {
    const double h = modes[i].h.lo().to_double();
    if (!(h > 1 / largest && h < largest)) continue;
    ModeGroup& group = groups[i / ModeGroup::size];
    group.h.at(i % ModeGroup::size) = h;
    group.m.at(i % ModeGroup::size) = capped_below(modes[i].start);
    group.noise.at(i % ModeGroup::size) = capped_below(modes[i].noise);
  }
  Sampler rates(rate, 53, options);
  constexpr std::size_t block = 1024;
  for (std::size_t done = 0; done < last;) {
    const bool may_end = done >= first;
    std::vector<double> centres(std::min(block, (may_end ? last : first) - done));
    std::vector<double> radii(centres.size());
    rates.fill(done, centres, radii);
    done += centres.size();
    std::vector<LeastStep> least;
    least.reserve(centres.size());
    for (std::size_t k = 0; k < centres.size(); ++k) {
      if (!(std::abs(centres[k]) + radii[k] < largest)) return {};
      least.emplace_back(centres[k], radii[k]);
    }
    for (ModeGroup& group : groups) may_end ? group.advance<true>(least) : group.advance<false>(least);
  }
  Interval total;
  for (const ModeGroup& group : groups) {
    for (const double m : group.m) total += Interval::exactly(BigFloat(m));
  }
  return total * (1 - Rational(last) * pow(Rational(2), -50));
}

}  // namespace sgdcert::analysis
