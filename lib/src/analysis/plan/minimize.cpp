// Branch and bound over a schedule's constant. Points give the upper end; whole cells give the lower end.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/plan/interpolation.hpp"
#include "numeric/budget.hpp"
#include "numeric/real.hpp"
#include "sgdcert/analysis/plan.hpp"

namespace sgdcert {
namespace analysis {
namespace {

Run with_constant(const Run& run, const Tuning& tuning, const Formula& value) {
  return with_rate(run, run.schedule.rate.replace(tuning.constant, value));
}

class Minimizer {
 public:
  Minimizer(const Quantity& quantity, const Run& run, const Tuning& tuning, const Options& options)
      : quantity_(quantity),
        run_(run),
        tuning_(tuning),
        options_(options),
        allowance_(Budget(options).search_left()),
        cost_(quantity.cost(with_constant(run, tuning, tuning.hi))) {}

  Outputs run() {
    try_grid();
    if (!best_ && !obstacle_.empty()) throw Undecided(obstacle_);
    if (!best_) throw NotApplicable(refusal_);
    polish();
    const Rational before = best();
    const BigFloat lower = bound_below();
    if (best() != before) polish();
    Finding attained = quantity_.at(with_constant(run_, tuning_, best()), options_);
    attained.statement = "attained";
    const BigFloat upper = attained.value ? std::min(attained.value->hi(), least_) : least_;
    Finding minimum = enclosed("minimum", Interval::between(lower, upper), options_);
    minimum.wide = !(BigFloat(101) * lower >= BigFloat(100) * upper);
    if (minimum.wide) minimum.notes = {shortfall()};
    Finding constant = exact_finding("best." + tuning_.constant.name(), best());
    if (tuning_.lo < tuning_.hi && (best() == tuning_.lo || best() == tuning_.hi)) {
      constant.notes = {"this is an end of the range, so a wider range may do better"};
    }
    return {.values = {constant, attained, minimum}};
  }

  const Rational& best() const { return best_.value(); }

 private:
  void try_point(const Rational& value) {
    if (std::ranges::binary_search(points_, value)) return;
    points_.insert(std::ranges::upper_bound(points_, value), value);
    const Run run = with_constant(run_, tuning_, value);
    Options rough = with_effort(options_, 0.1);
    rough.digits = 6;
    try {
      const std::optional<Interval> result = quantity_.at(run, rough).value;
      if (!result || !(result->hi() < least_) || !check_run(run, rough)) return;
      least_ = result->hi();
      best_ = value;
    } catch (const InputError& error) {
      refusal_ = error.what();
    } catch (const Undecided& cause) {
      obstacle_ = cause.what();
    }
  }

  void try_grid() {
    try_point(tuning_.lo);
    try_point(tuning_.hi);
    for (int round = 0; round < (best_ ? 3 : 6); ++round) {
      const std::vector<Rational> ends = points_;
      for (std::size_t i = 1; i < ends.size(); ++i) try_point(decimal_between(ends[i - 1], ends[i]));
    }
  }

  /// Halves the gaps on both sides of the best point, until it has about three digits.
  void polish() {
    for (int round = 0; round < 24; ++round) {
      const Rational centre = best();
      const auto place = std::ranges::lower_bound(points_, centre);
      const Rational below = place == points_.begin() ? centre : *(place - 1);
      const Rational above = place + 1 == points_.end() ? centre : *(place + 1);
      if (above - below <= abs(centre) / 250 || (round >= 3 && cost_ * round > allowance_)) return;
      try_point(decimal_between(below, centre));
      if (best() == centre) try_point(decimal_between(centre, above));
    }
  }

  struct Cell {
    Rational lo;
    Rational hi;
  };

  /// Splits the cell with the least lower bound, until that is within 1% of the best value.
  BigFloat bound_below() {
    cells_.emplace(BigFloat(), Cell{tuning_.lo, tuning_.hi});
    if (const auto* exact = dynamic_cast<const ExactQuantity*>(&quantity_)) {
      try {
        interpolation_ = ScaleInterpolation::of(*exact, run_, tuning_.constant, with_effort(options_, 0.1));
      } catch (const Undecided&) {
        // Intervals remain.
      }
    }
    constexpr int least_splits = 32;
    for (int splits = 0; cells_.begin()->first < enough(); ++splits) {
      if (splits >= least_splits && spent_ > allowance_) break;
      const auto [lower, cell] = *cells_.begin();
      const Rational middle = decimal_between(cell.lo, cell.hi);
      // A better valley shows as cells whose bounds stay low, so some of their middles are tried.
      if (splits % 4 == 0) try_point(middle);
      cells_.erase(cells_.begin());
      for (const Cell& half : {Cell{cell.lo, middle}, Cell{middle, cell.hi}}) {
        cells_.emplace(std::max(lower, least_in(half)), half);
      }
      if (cell.lo == cell.hi) break;
    }
    return cells_.begin()->first;
  }

  BigFloat least_in(const Cell& cell) {
    const Run any = with_constant(run_, tuning_, somewhere_in(cell.lo, cell.hi));
    const Options brief = with_effort(options_, 0.02);
    spent_ += quantity_.lower_bound_cost(any);
    const BigFloat lower = quantity_.lower_bound(any, run_.steps, enough(), brief);
    if (!interpolation_ || lower >= enough() || spent_ > 3 * allowance_) return lower;
    const Interval range = hull(Interval(cell.lo), Interval(cell.hi));
    const auto fit = interpolation_->fit(range, least_ / BigFloat(500));
    if (!fit) return lower;
    spent_ += cost_ * static_cast<double>(fit->degree + 1);
    return std::max(lower, lower_end([&] { return interpolation_->least(range, *fit, brief); }));
  }

  /// Says where the lower bound falls short.
  std::string shortfall() const {
    Cell open = cells_.begin()->second;
    for (auto cell = cells_.begin(); cell != cells_.end() && cell->first < enough(); ++cell) {
      open = {std::min(open.lo, cell->second.lo), std::max(open.hi, cell->second.hi)};
    }
    return fmt::format(
        "the lower end is within 1% except for {} from {} to {}; a narrower range or more --effort may help",
        tuning_.constant.name(), open.lo.text(), open.hi.text());
  }

  BigFloat enough() const { return least_ * BigFloat(0.9905); }

  const Quantity& quantity_;
  const Run& run_;
  const Tuning& tuning_;
  const Options& options_;
  double allowance_;
  double spent_ = 0;  ///< On lower bounds.
  double cost_;
  std::vector<Rational> points_;  ///< Those tried, in order.
  std::optional<Rational> best_;
  BigFloat least_ = Interval::infinity().hi();
  std::multimap<BigFloat, Cell> cells_;  ///< They cover the range, each under its lower bound.
  std::optional<ScaleInterpolation> interpolation_;
  std::string refusal_;
  std::string obstacle_;
};

}  // namespace
}  // namespace analysis

Plan minimize(const Problem& problem, const std::vector<Run>& runs, const std::string& output,
              const Tuning& tuning, const Options& options) {
  using namespace analysis;
  const FloatEnvironment environment;
  if (tuning.constant.op() != Op::variable) throw InputError("the constant to tune must be a variable");
  const std::string& name = tuning.constant.name();
  if (tuning.hi < tuning.lo) throw InputError(fmt::format("the range of {} is empty", name));
  for (const Run& run : runs) {
    if (!run.schedule.rate.depends_on(tuning.constant)) {
      throw InputError(fmt::format("the schedule {} does not use {}", run.schedule.text, name));
    }
    for (const Rational& end : {tuning.lo, tuning.hi}) check_run(with_constant(run, tuning, end), options);
  }
  const Subject subject(problem, options);

  Plan plan{{problem_outputs(subject.certified, options)}};
  for (const Run& run : runs) {
    Outputs& outputs = plan.analysis.runs.emplace_back();
    Run& best = plan.runs.emplace_back();
    try {
      search_with_true_constants(subject, output, run, options,
                                 [&](const Subject& /*known*/, const Quantity& quantity) {
                                   Minimizer minimizer(quantity, run, tuning, options);
                                   outputs = minimizer.run();
                                   return best = with_constant(run, tuning, minimizer.best());
                                 });
    } catch (const NotApplicable& cause) {
      throw InputError(
          fmt::format("{} is not applicable at any {} that was tried: {}", output, name, cause.what()));
    }
    outputs.notes = {fmt::format("{} after {} steps, for {} from {} to {}", output, run.steps.get_str(), name,
                                 tuning.lo.text(), tuning.hi.text()),
                     describe_method(run)};
  }
  plan.analysis.ranking = rank_runs(plan.runs, plan.analysis.runs, options.digits, "minimum");
  return plan;
}

}  // namespace sgdcert
