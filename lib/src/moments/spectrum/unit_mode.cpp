// With t = 1 - rate h, the mean is the product of the t, and the variance obeys u' = t^2 u + rate^2. For the
// running sum s, c = Cov(s, x) obeys c' = t c + u', and the variance of s gains 2 c - u at each step.

#include "moments/spectrum/unit_mode.hpp"

#include <unordered_set>

namespace sgdcert::moments {
namespace {

UnitMode at_constant_rate(const Interval& rate, const Interval& h, const Integer& steps) {
  const Interval factor = 1 - rate * h;
  const Interval product = pow(factor, steps);
  // The second form of the geometric sum serves where its ratio is 1, or too near to tell.
  const Interval sum = intersect((1 - square(product)) / (1 - square(factor)),
                                 Interval(Rational(steps)) * hull(Interval(1), square(product)));
  return {product, square(rate) * sum};
}

std::vector<UnitMode> by_closed_form(const Task& task, const Rational& h) {
  // A power multiplies its base's relative error by the exponent.
  const WorkingPrecision precision(WorkingPrecision::bits() +
                                   static_cast<long>(bit_length(task.stops.back())));
  const Formula& formula = task.sgd.rate;
  const Interval rate =
      formula.number() ? Interval(*formula.number()) : Sampler(formula, WorkingPrecision::bits()).at(0);
  std::vector<UnitMode> results;
  for (const Integer& steps : task.stops) results.push_back(at_constant_rate(rate, h, steps));
  return results;
}

void find_cancellations(const Formula& formula, std::unordered_set<Formula>& seen,
                        std::vector<std::pair<Formula, Formula>>& replacements) {
  if (!seen.insert(formula).second) return;
  if (formula.op() == Op::add && formula[0] == 1 && formula[1].op() == Op::cos) {
    replacements.emplace_back(formula, 2 * pow(cos(formula[1][0] / 2), 2));
  } else if (formula.op() != Op::read) {
    for (const Formula& operand : formula.operands()) find_cancellations(operand, seen, replacements);
  }
}

/// A long cosine schedule's last rates decide the result, and 1 + cos x loses twice as many of their digits
/// as 2 cos(x / 2)^2 does.
Formula without_cancellation(const Formula& rate) {
  std::unordered_set<Formula> seen;
  std::vector<std::pair<Formula, Formula>> replacements;
  find_cancellations(rate, seen, replacements);
  return rate.replace(replacements);
}

/// Jumps in MPFR cost the square of the bits, so the first level that uses it takes no more than it needs.
long bits_for_jumps(const Task& task) {
  long needed = 10L * task.options.digits / 3 + 60;
  if (task.bits_lacking) needed = std::min(needed, std::max(63L, double_bits + *task.bits_lacking + 6));
  return task.level.bits == pair_bits ? std::min(needed, task.level.input_bits()) : task.level.input_bits();
}

std::vector<UnitMode> by_jumps(const Task& task, const Rational& h) {
  const Formula k = Formula::index();
  const Formula u = Formula::state();
  const Formula rate = without_cancellation(task.sgd.rate);
  const Formula factor = 1 - rate * h;
  const Sequence product("mean", Given::equal, 0, 1, factor * u);
  const Sequence spread("variance", Given::equal, 0, 0, pow(factor, 2) * u + pow(rate, 2));
  const Sequence cross("covariance", Given::equal, 0, 0, factor * u + spread(k + 1));
  Options options = task.options;
  options.progress = nullptr;
  const bool average = task.sgd.average;
  Sampler means(average ? sum(1, k, product(k)) : product(k), bits_for_jumps(task), options);
  Sampler variances(average ? sum(1, k, 2 * cross(k) - spread(k)) : spread(k), bits_for_jumps(task), options);
  std::vector<UnitMode> results;
  for (const Integer& steps : task.stops) {
    const Interval count = average ? Rational(steps) : 1;
    results.push_back(steps == 0 ? UnitMode{1, 0}
                                 : UnitMode{means.at(steps) / count, variances.at(steps) / square(count)});
  }
  return results;
}

/// A guess, from second differences at three places. The engine has to step through a rough schedule.
bool looks_smooth(const Task& task) {
  const Integer& steps = task.stops.back();
  if (steps < 1000 || task.sgd.rate.contains(Op::table)) return false;
  Sampler rates(task.sgd.rate, 128, task.options);
  int rough_places = 0;
  for (const int percent : {23, 59, 83}) {
    const Integer k = steps * percent / 100;
    const Interval rate = rates.at(k);
    bool rough = false;
    for (Integer gap = 1; gap < steps / 1000; gap *= 61) {
      rough =
          rough || (abs(rates.at(k - gap) + rates.at(k + gap) - 2 * rate) - abs(rate) / 100).is_positive();
    }
    rough_places += rough ? 1 : 0;
  }
  return rough_places < 2;
}

bool has_closed_form(const Task& task) { return task.sgd.rate.is_constant() && !task.sgd.average; }

}  // namespace

std::vector<UnitMode> solve_unit_mode(const Task& task, const Rational& h) {
  return has_closed_form(task) ? by_closed_form(task, h) : by_jumps(task, h);
}

double unit_mode_cost(const Task& task) {
  const auto stops = static_cast<double>(task.stops.size());
  const auto doublings = static_cast<double>(bit_length(task.stops.back()));
  if (has_closed_form(task)) return 5e3 + stops * (8e3 + 300 * doublings);
  if (!looks_smooth(task)) return rounding::infinity;
  const auto bits = static_cast<double>(bits_for_jumps(task));
  return (doublings + stops / 2) * (task.level.precise_inputs ? 200 * bits * bits : 1e5) *
         (task.sgd.average ? 4 : 1);
}

}  // namespace sgdcert::moments
