// What a data set offers, and at what cost.

#include <fmt/format.h>

#include <mutex>

#include "linalg/ball_matrix.hpp"
#include "moments/data/row_moments.hpp"
#include "moments/method.hpp"
#include "moments/stationary/settled.hpp"
#include "moments/walk/walk.hpp"
#include "problem/data/rows_in_doubles.hpp"

namespace sgdcert {
namespace moments {
namespace {

/// About how many covariances the iterative solvers take.
constexpr double covariances_in_a_solve = 150;

template <class Real>
std::vector<Report> settled_data(const CentredData<Real>& data, const Task& task) {
  const BlockProblem<Real> problem{
      {data.rows->hessian()},
      {matrix_of(data.start.size(), 1,
                 [&](std::size_t i, std::size_t) { return to_ball<Real>(data.start[i]); })},
      [&](const Blocks<Real>& second) { return Blocks<Real>{data.rows->covariance(second[0])}; }};
  std::vector<Report> reports = settled_reports(problem, task);
  for (Report& report : reports) {
    for (std::size_t i = 0; i < report.moments.mean.size(); ++i) report.moments.mean[i] += data.x_star[i];
  }
  return reports;
}

class DataDynamics : public Quadratic::Dynamics {
 public:
  DataDynamics(DataSet data, std::vector<Constant> x_star)
      : data_(std::move(data)), x_star_(std::move(x_star)) {
    if (data_.model().loss != Loss::squared) throw InputError("exact moments need the squared loss");
    if (!x_star_.empty() && x_star_.size() != data_.dimension())
      throw InputError("x_star has the wrong length");
  }

  Costs costs(const Task& task) const override {
    const Level& level = task.level;
    if (level.wide_range || !fits_in_memory(level)) return {rounding::infinity, rounding::infinity};
    const Layout layout(data_.dimension(), task.method());
    const RowCosts rows = row_costs(task);
    const auto d = static_cast<double>(layout.dimension);
    const auto n = static_cast<double>(layout.size());
    Costs costs;
    costs.setup = rows.setup + static_cast<double>(task.stops.size()) * d * d * (100 + 30 * level.flop());
    costs.step = 2 * rows.covariance + 4 * level.flop() * d * d * n + n * n * (4 + 8 * level.flop()) + 500;
    // The running sum's part of the matrix is mostly zeros, which the products skip.
    const auto order = static_cast<double>(layout.entries());
    if (order <= (level.bits > pair_bits ? 1500 : 3000)) {
      costs.squaring =
          order * order * (order * (level.flop() + 0.15) / (layout.method.keeps(Block::sum) ? 2 : 1) + 30) +
          order * rows.covariance / 30;
    }
    return costs;
  }

  double shortcut_cost(const Task& task, double /*rival*/) const override {
    const Level& level = task.level;
    if (level.wide_range || !fits_in_memory(level) || !can_settle(task)) return rounding::infinity;
    return solve_cost(level, task.method().keeps(Block::velocity) ? 2 : 1) *
           (task.method().keeps(Block::sum) ? 2 : 1);
  }

  std::unique_ptr<Walk> start(const Task& task) const override {
    return with_real(task.level.bits, [&]<class Real>(const Real&) {
      CentredData<Real> data = centred<Real>(task, row_costs(task).tabulate);
      data.fits_exactly = fits_exactly(data.rows->norms(), task.options);
      return start_data_walk(data, task);
    });
  }

  std::vector<Report> shortcut(const Task& task) const override {
    const bool tabulate = RowCosts(data_, task.level, 2 * covariances_in_a_solve).tabulate;
    return with_real(task.level.bits, [&]<class Real>(const Real&) {
      return settled_data(centred<Real>(task, tabulate), task);
    });
  }

  Interval stable_step(const Integer& batch, const Interval& momentum, Budget& budget) const override {
    const int digits = budget.options().digits;
    Interval step = Interval::undefined();
    for (const Level& level : levels_for(digits + 2)) {
      if (level.wide_range || (level.bits == pair_bits && !level.precise_inputs)) continue;
      // It is one line of a report, so it gets a thirtieth of the allowance for stepping.
      const double cost = solve_cost(level, 1) * std::max(1.0, digits / 8.0) * (momentum.is_zero() ? 1 : 4);
      if (!budget.affords_stepping(30 * cost) || !fits_in_memory(level)) {
        if (step.is_finite()) break;
        throw Undecided(fmt::format("the stable step would take about {:.2g} seconds; try a larger --effort",
                                    cost / 1e9));
      }
      const WorkingPrecision precision(level.interval_bits());
      const bool tabulate = RowCosts(data_, level, covariances_in_a_solve).tabulate;
      step = intersect(step, with_real(level.bits, [&]<class Real>(const Real&) {
                         return narrow_stable_step(*rows_for_stability<Real>(level, tabulate), batch,
                                                   momentum, digits);
                       }));
      if (step.has_digits(digits)) break;
    }
    if (!step.is_finite()) throw Undecided("the data's fourth moment leaves the range of doubles");
    return step;
  }

  std::string advice() const override {
    return fmt::format(
        "The exact recursion on {} features is costly: fewer steps or features cost less, a constant step "
        "reaches long horizons, --spectrum with the Hessian's eigenvalues models the problem, and bound.* "
        "needs "
        "none of this",
        data_.dimension());
  }

 private:
  RowCosts row_costs(const Task& task) const { return {data_, task.level, 2 * task.stepped + 100}; }

  bool fits_in_memory(const Level& level) const {
    const auto d = static_cast<double>(data_.dimension());
    const double cells = static_cast<double>(data_.rows()) * d;
    return d * d * (level.bits > pair_bits ? 1e4 : 1e3) < 8e9 && (!level.precise_inputs || cells < 2e7);
  }

  double solve_cost(const Level& level, double blocks) const {
    const RowCosts rows(data_, level, covariances_in_a_solve);
    const auto d = blocks * static_cast<double>(data_.dimension());
    return rows.setup +
           covariances_in_a_solve * (rows.covariance + d * d * (25 * level.flop() * d + 100) + 1e4);
  }

  static bool has_digits_as_a_whole(const std::vector<Constant>& x, int digits) {
    BigFloat size;
    BigFloat width;
    for (const Constant& entry : x) {
      size = std::max(size, entry.value.magnitude());
      if (!entry.exact) width = std::max(width, entry.value.width());
    }
    return !x.empty() && width <= ldexp(size, -10L * digits / 3);
  }

  /// The proof is sought only if the residuals cannot be told from zero.
  bool fits_exactly(const RowNorms& norms, const Options& options) const {
    if (!(norms.sizes.back() <= 4 * norms.radii.back() + 0x1p-199)) return false;
    const std::lock_guard lock(mutex_);
    if (!fits_exactly_) {
      const Constants constants = certify(data_, with_digits(options, 1));
      fits_exactly_ = constants.f_star && constants.f_star->exact == Rational();
    }
    return *fits_exactly_;
  }

  std::vector<Interval> minimiser(const Task& task) const {
    // Doubt in x* enters every step through the residuals, so it must be near the level's own rounding.
    const int digits = std::max(12, task.level.precise_inputs ? static_cast<int>(0.3 * task.level.bits) : 0);
    const std::lock_guard lock(mutex_);
    if (digits > digits_asked_ && !has_digits_as_a_whole(x_star_, digits)) {
      x_star_ = certify_minimiser(data_, digits, task.options);
      digits_asked_ = digits;
    }
    if (x_star_.empty()) throw Undecided("the minimiser could not be enclosed");
    std::vector<Interval> enclosures;
    for (const Constant& entry : x_star_) enclosures.push_back(entry.enclosure());
    return enclosures;
  }

  template <class Real>
  CentredData<Real> centred(const Task& task, bool tabulate) const {
    CentredData<Real> centred{nullptr, minimiser(task), {}};
    for (std::size_t i = 0; i < data_.dimension(); ++i) {
      centred.start.push_back(Interval(data_.model().start[i]) - centred.x_star[i]);
    }
    if constexpr (is_double<Real>) {
      const std::lock_guard lock(mutex_);
      if (!in_doubles_ || (tabulate && !in_doubles_->is_tabulated())) {
        in_doubles_ = std::make_shared<RowMoments<Real>>(data_, centred.x_star, task.level, tabulate);
      }
      centred.rows = in_doubles_;
    } else {
      centred.rows = std::make_shared<RowMoments<Real>>(data_, centred.x_star, task.level, tabulate);
    }
    return centred;
  }

  /// Stability does not depend on the residuals, so any will do.
  template <class Real>
  std::shared_ptr<const RowMoments<Real>> rows_for_stability(const Level& level, bool tabulate) const {
    if constexpr (is_double<Real>) {
      const std::lock_guard lock(mutex_);
      if (in_doubles_ && (in_doubles_->is_tabulated() || !tabulate)) return in_doubles_;
    }
    return std::make_shared<RowMoments<Real>>(data_, std::vector<Interval>(), level, tabulate);
  }

  DataSet data_;
  // What runs on the same problem share.
  mutable std::mutex mutex_;
  mutable std::vector<Constant> x_star_;
  mutable int digits_asked_ = 0;
  mutable std::optional<bool> fits_exactly_;
  mutable std::shared_ptr<const RowMoments<double>> in_doubles_;
};

}  // namespace
}  // namespace moments

Quadratic::Quadratic(const DataSet& data, std::vector<Constant> x_star)
    : dynamics_(std::make_shared<moments::DataDynamics>(data, std::move(x_star))) {}

}  // namespace sgdcert
