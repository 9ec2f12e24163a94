#include "io/input/rate_log.hpp"

#include <algorithm>
#include <limits>

#include "numeric/real.hpp"
#include "sgdcert/numeric/errors.hpp"

namespace sgdcert::input {
namespace {

double nearest_double(const Rational& x) {
  // Rounding to odd at a higher precision makes the second rounding harmless.
  constexpr long bits = 128;
  BigFloat odd = BigFloat::with_precision(bits);
  if (mpfr_set_q(odd.mpfr(), x.gmp(), MPFR_RNDZ) != 0 && mpfr_min_prec(odd.mpfr()) < bits) {
    (x.sign() > 0 ? mpfr_nextabove : mpfr_nextbelow)(odd.mpfr());
  }
  const double result = odd.to_double();
  if (result == 0 && x.sign() != 0) throw InputError("an interpolated rate is below the limit of 5e-324");
  return result;
}

struct FilledLog {
  std::shared_ptr<const DecimalTable> table;
  std::vector<LoggedStep> steps;
  GapRule rule;

  std::size_t first;

  Rational operator()(std::size_t k) const { return at_step(first + k); }

  Rational at_step(std::size_t k) const {
    const auto after = std::ranges::upper_bound(steps, k, {}, &LoggedStep::step);
    if (after == steps.begin()) return table->exact(after->row, 1);
    const LoggedStep& before = *(after - 1);
    if (rule != GapRule::linear || before.step == k || after == steps.end())
      return table->exact(before.row, 1);
    return (table->exact(before.row, 1) * (after->step - k) +
            table->exact(after->row, 1) * (k - before.step)) /
           (after->step - before.step);
  }

  long double long_rate(const LoggedStep& entry) const {
    BigFloat rate = BigFloat::with_precision(std::numeric_limits<long double>::digits);
    table->round(entry.row, 1, rate);
    return mpfr_get_ld(rate.mpfr(), MPFR_RNDN);
  }

  /// With no negative end, `value` has passed four roundings of epsilon / 2 each, and scaling it adds one.
  /// So if 1 ± 4 epsilon times it round to one double, the exact rate does too. Tiny values are left to
  /// exact arithmetic, which rules out underflow.
  void interpolate(const LoggedStep& from, const LoggedStep& to, std::vector<double>& nearest) const {
    constexpr long double slack = 4 * std::numeric_limits<long double>::epsilon();
    const long double a = long_rate(from);
    const long double b = long_rate(to);
    for (std::size_t k = std::max(from.step + 1, first); k < std::min(to.step, first + nearest.size()); ++k) {
      const long double value = (a * (to.step - k) + b * (k - from.step)) / (to.step - from.step);
      const auto low = static_cast<double>(value * (1 - slack));
      const bool settled =
          a >= 0 && b >= 0 && low > 1e-200 && low == static_cast<double>(value * (1 + slack));
      nearest[k - first] = settled ? low : nearest_double(at_step(k));
    }
  }
};

}  // namespace

DecimalColumn fill_gaps(std::shared_ptr<const DecimalTable> table, std::vector<LoggedStep> steps,
                        GapRule rule, std::size_t first, std::size_t count) {
  const FloatEnvironment environment;
  FilledLog log{std::move(table), std::move(steps), rule, first};
  std::vector<double> nearest(count);
  const auto entry_at = [&](std::size_t step) {
    return nearest.begin() + (std::clamp(step, first, first + count) - first);
  };
  for (std::size_t i = 0; i < log.steps.size(); ++i) {
    const LoggedStep& from = log.steps[i];
    const bool is_last = i + 1 == log.steps.size();
    std::fill(entry_at(i == 0 ? 0 : from.step), is_last ? nearest.end() : entry_at(log.steps[i + 1].step),
              log.table->nearest(from.row)[1]);
    if (rule == GapRule::linear && !is_last && log.steps[i + 1].step > from.step + 1 &&
        !log.table->same(from.row, log.steps[i + 1].row, 1)) {
      log.interpolate(from, log.steps[i + 1], nearest);
    }
  }
  return {std::move(nearest), std::move(log)};
}

}  // namespace sgdcert::input
