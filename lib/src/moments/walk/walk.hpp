#pragma once

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "moments/method.hpp"
#include "numeric/ball.hpp"
#include "numeric/budget.hpp"
#include "numeric/parallel.hpp"
#include "sgdcert/moments/moments.hpp"
#include "sgdcert/recurrence/sampler.hpp"

namespace sgdcert::moments {

/// One rung of the ladder of precisions.
struct Level {
  long bits = double_bits;
  /// Whether rates and data come from MPFR. Their errors do not pile up as rounding errors do, so doubles
  /// often serve for them where they do not for the arithmetic.
  bool precise_inputs = false;
  /// A second try in doubles, by a slower walk that rescales, where the first left their range.
  bool wide_range = false;

  /// The working precision for Intervals, and for BigFloat where that is the kind of number.
  long interval_bits() const { return std::max(bits, 128L); }
  long input_bits() const { return precise_inputs ? interval_bits() : double_bits; }
  /// The nominal nanoseconds of one multiply-add in a kernel.
  double flop() const { return bits == double_bits ? 0.07 : bits == pair_bits ? 1.2 : 25 + 0.1 * bits; }
};

/// The levels that could give this many digits, cheapest first.
inline std::vector<Level> levels_for(int digits) {
  std::vector<Level> levels;
  if (digits <= 13) levels = {{double_bits}, {double_bits, false, true}, {pair_bits}};
  if (digits <= 27) levels.push_back({pair_bits, true});
  for (long bits = precision_for(std::max(bits_in(digits) + 60, 128L)); bits < Ball<BigFloat>::max_bits;
       bits = next_precision(bits)) {
    levels.push_back({bits, true});
  }
  levels.push_back({Ball<BigFloat>::max_bits, true});
  return levels;
}

/// A request, at one level.
struct Task {
  Sgd sgd;
  std::span<const Integer> stops;  ///< Not empty, and in order.
  bool wants_moments = false;
  Options options;
  Level level;
  Interval momentum;
  /// How many steps will be taken one at a time. Until that is known, all of them.
  double stepped = 0;
  /// How many bits a try in doubles fell short by, if that is known.
  std::optional<long> bits_lacking;

  Method method() const { return Method(sgd); }
};

/// The results at one stop.
struct Report {
  ExpectedError error;
  IterateMoments moments;
};

/// The moments of a run in progress.
class Walk {
 public:
  virtual ~Walk() = default;

  virtual void step(Sampler& rates, const Integer& first, std::size_t count) = 0;
  /// Moves ahead by each of these counts from here, at rates within one interval, calling `visit` at each.
  virtual void hold(const Interval& rate, std::span<const Integer> counts,
                    const std::function<void()>& visit) = 0;
  /// `steps` have been taken so far.
  virtual Report report(const Integer& steps) const = 0;

  /// Where one squaring is long, `hold` calls this after each, for the progress line.
  std::function<void()> on_squaring;
};

/// In nominal nanoseconds. What a problem cannot do costs infinitely much.
struct Costs {
  double setup = 0;
  double step = 0;
  double squaring = std::numeric_limits<double>::infinity();
};

template <class Real>
std::vector<Ball<Real>> sample_rates(Sampler& rates, const Level& level, const Integer& first,
                                     std::size_t count) {
  std::vector<Ball<Real>> balls(count);
  if (level.precise_inputs) {
    for (std::size_t k = 0; k < count; ++k) balls[k] = to_ball<Real>(rates.at(first + k));
  } else {
    std::vector<double> centres(count);
    std::vector<double> radii(count);
    rates.fill(first, centres, radii);
    for (std::size_t k = 0; k < count; ++k) balls[k] = {Real(centres[k]), radii[k]};
  }
  for (const Ball<Real>& rate : balls) {
    if (!std::isfinite(rate.size())) throw NeedsPrecision("a rate is out of range, or possibly undefined");
  }
  return balls;
}

/// The three errors as E y^T K y, for K = I, H and H^2.
using ThreeForms = std::array<ErrorSplit, 3>;

/// Halves the second form, and narrows each part by the other two.
ExpectedError to_expected_error(const ThreeForms& forms);

}  // namespace sgdcert::moments

namespace sgdcert {

struct Quadratic::Dynamics {
  virtual ~Dynamics() = default;

  virtual moments::Costs costs(const moments::Task& task) const = 0;
  virtual std::unique_ptr<moments::Walk> start(const moments::Task& task) const = 0;
  /// Reports on as many of the last stops as it can reach without a walk. It may throw Undecided.
  virtual std::vector<moments::Report> shortcut(const moments::Task& task) const = 0;
  /// In nominal nanoseconds. It may be given as infinite if it is above the cost of the `rival` walk.
  virtual double shortcut_cost(const moments::Task& task, double rival) const = 0;
  virtual Interval stable_step(const Integer& batch, const Interval& momentum, Budget& budget) const = 0;
  /// What to try when the work would take too long.
  virtual std::string advice() const = 0;
};

}  // namespace sgdcert
