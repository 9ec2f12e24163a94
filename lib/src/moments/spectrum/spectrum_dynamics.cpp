// What a spectrum offers, and at what cost.

#include "linalg/ball_matrix.hpp"
#include "moments/method.hpp"
#include "moments/spectrum/spectrum_walks.hpp"
#include "moments/stationary/settled.hpp"
#include "sgdcert/numeric/finding.hpp"

namespace sgdcert {
namespace moments {
namespace {

/// Under Gaussian design, with momentum b and p = rate h, a constant rate is stable if and only if every
/// room = B (1 - b) (2 - p / (1 + b)) - p is positive and the sum of p / room is below 1. That sum rises with
/// the rate.
template <class I>
class GaussianStability {
 public:
  GaussianStability(std::vector<I> eigenvalues, const Integer& batch, const Interval& momentum)
      : eigenvalues_(std::move(eigenvalues)),
        full_room_(2 * (1 - momentum) * Rational(batch)),
        crowding_((1 - momentum) / (1 + momentum) * Rational(batch) + 1) {}

  /// Narrows an enclosure by bisection, until it has the digits or rounding hides the side.
  I narrow(I step, int digits) const {
    while (!step.has_digits(digits + 1)) {
      // Trying two points lets the search pass one that lies on the threshold itself.
      const I third = I::exactly(step.width()) / 3;
      const I lower = I::exactly((I::exactly(step.lo()) + third).lo());
      const I upper = I::exactly((I::exactly(step.hi()) - third).hi());
      const I before = step;
      for (const I& rate : {lower, upper}) {
        const Verdict verdict = is_stable(rate);
        if (verdict == Verdict::proved) step = max(step, rate);
        if (verdict == Verdict::refuted) step = min(step, rate);
      }
      if (step.contains(before)) break;
    }
    return step;
  }

 private:
  Verdict is_stable(const I& rate) const {
    I sum;
    for (const I& h : eigenvalues_) {
      const I pull = rate * h;
      const I room = full_room_ - pull * crowding_;
      if (!room.is_positive()) return room.is_nonpositive() ? Verdict::refuted : Verdict::unknown;
      sum += pull / room;
    }
    const I excess = sum - 1;
    return excess.is_negative()   ? Verdict::proved
           : excess.is_positive() ? Verdict::refuted
                                  : Verdict::unknown;
  }

  std::vector<I> eigenvalues_;
  I full_room_;
  I crowding_;
};

template <class Real>
std::vector<Report> settled_gaussian_design(const Spectrum& spectrum, const Task& task) {
  BlockProblem<Real> problem;
  for (std::size_t i = 0; i < spectrum.size(); ++i) {
    problem.hessians.push_back(diagonal(1, column_entry<Real>(spectrum.eigenvalues(), i, task.level)));
    problem.starts.push_back(diagonal(1, column_entry<Real>(spectrum.start(), i, task.level)));
  }
  const Ball<Real> labels = to_ball<Real>(*spectrum.gaussian_design());
  problem.covariance = [&](const Blocks<Real>& second) {
    Ball<Real> sum;
    for (std::size_t i = 0; i < second.size(); ++i) sum = sum + problem.hessians[i](0, 0) * second[i](0, 0);
    Blocks<Real> covariance;
    for (std::size_t i = 0; i < second.size(); ++i) {
      const Ball<Real> h = problem.hessians[i](0, 0);
      covariance.push_back(diagonal(1, h * (h * second[i](0, 0) + sum + labels * second[i](1, 1))));
    }
    return covariance;
  };
  std::vector<Report> reports = settled_reports(problem, task);
  for (Report& report : reports) report.moments.covariance.reset();
  return reports;
}

class SpectrumDynamics : public Quadratic::Dynamics {
 public:
  explicit SpectrumDynamics(Spectrum spectrum) : spectrum_(std::move(spectrum)) {}

  Costs costs(const Task& task) const override {
    const Level& level = task.level;
    const auto modes = static_cast<double>(spectrum_.size());
    const auto stops = static_cast<double>(task.stops.size());
    const auto entries = static_cast<double>(Layout(1, task.method()).entries());
    Costs costs;
    if (level.wide_range && !is_plain(task)) return {rounding::infinity, rounding::infinity};

    if (uses_plain_walk(task)) {
      costs.setup = 40 * modes * stops;
      costs.step = 0.13 * modes + 3;
      return costs;
    }
    const double lanes = level.bits > pair_bits ? modes : modes + 8;
    costs.setup = modes * (level.precise_inputs ? 8000 : 300) + modes * stops * 200 * (1 + level.flop());
    costs.step = lanes * entries * level.flop() * (level.bits > pair_bits ? 20 : 7);
    const double order = spectrum_.gaussian_design() ? modes * entries : entries;
    if (order <= 4000) {
      const double one = (order + stops / 2) * order * (order * (level.flop() + 0.15) + 20 + level.flop());
      costs.squaring = (one + 1500) * modes * entries / order;
    }
    return costs;
  }

  double shortcut_cost(const Task& task, double rival) const override {
    const Level& level = task.level;
    const bool constant = task.sgd.rate.is_constant();
    if (level.wide_range) return rounding::infinity;
    if (spectrum_.gaussian_design()) {
      return can_settle(task) ? static_cast<double>(spectrum_.size()) * 1e5 * (1 + level.flop() / 3)
                              : rounding::infinity;
    }
    // Squaring is the better closed form of an average, and the engine has nothing between doubles and MPFR.
    const bool applies =
        (constant ? task.method().is_plain() : task.method().uses_only({Feature::average})) &&
        (level.bits == double_bits || level.precise_inputs);
    return applies ? cost_of_separate_modes(spectrum_, task, rival) : rounding::infinity;
  }

  std::unique_ptr<Walk> start(const Task& task) const override {
    return uses_plain_walk(task) ? start_plain_walk(spectrum_, task) : start_mode_walk(spectrum_, task);
  }

  std::vector<Report> shortcut(const Task& task) const override {
    if (!spectrum_.gaussian_design()) return solve_separate_modes(spectrum_, task);
    if (task.method().is_plain()) {
      std::vector<Report> reports = solve_by_leading_eigenvalue(spectrum_, task);
      if (!reports.empty()) return reports;
    }
    return with_real(task.level.bits,
                     [&]<class Real>(const Real&) { return settled_gaussian_design<Real>(spectrum_, task); });
  }

  Interval stable_step(const Integer& batch, const Interval& momentum, Budget& budget) const override {
    const int digits = budget.options().digits;
    const WorkingPrecision precision(std::max(128, 4 * digits + 64));
    Interval limit = 2 * (1 + momentum) / largest_eigenvalue();
    if (!spectrum_.gaussian_design()) return limit;
    Interval step = hull(Interval(), limit);
    std::vector<DoubleInterval> nearest;
    for (const double h : spectrum_.eigenvalues().nearest()) {
      nearest.push_back(DoubleInterval::ball(h, around_nearest<double>(h).radius));
    }
    if (const DoubleInterval rough(step); rough.is_finite()) {
      step = intersect(
          step, Interval(GaussianStability(std::move(nearest), batch, momentum).narrow(rough, digits)));
    }
    if (step.has_digits(digits)) return step;
    if (!budget.affords_stepping(1e4 * digits * static_cast<double>(spectrum_.size()))) return step;
    std::vector<Interval> exact;
    for (std::size_t i = 0; i < spectrum_.size(); ++i) exact.emplace_back(spectrum_.eigenvalues().exact(i));
    return GaussianStability(std::move(exact), batch, momentum).narrow(step, digits);
  }

  std::string advice() const override {
    return "Fewer steps or modes cost less. A constant step reaches any horizon, and so does a smooth "
           "schedule "
           "with no momentum or Gaussian design";
  }

 private:
  bool is_plain(const Task& task) const { return task.method().is_plain() && !spectrum_.gaussian_design(); }

  bool uses_plain_walk(const Task& task) const {
    return is_plain(task) && task.level.bits == double_bits && !task.level.wide_range;
  }

  /// Rounding to nearest keeps the order, so the largest is among those with the largest double.
  Interval largest_eigenvalue() const {
    const DecimalColumn& column = spectrum_.eigenvalues();
    const double nearest = column.extremes(0, column.size()).second;
    Rational largest;
    for (std::size_t i = 0; i < column.size(); ++i) {
      if (column.nearest()[i] == nearest) largest = std::max(largest, column.exact(i));
    }
    return largest;
  }

  Spectrum spectrum_;
};

}  // namespace
}  // namespace moments

Quadratic::Quadratic(const Spectrum& spectrum)
    : dynamics_(std::make_shared<moments::SpectrumDynamics>(spectrum)) {}

}  // namespace sgdcert
