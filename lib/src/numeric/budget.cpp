#include "numeric/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace sgdcert {
namespace {

constexpr double search_work = 5e9;
constexpr double stepping_work = 600e9;
constexpr double work_between_reports = 2e8;

}  // namespace

Budget::Budget(Options options)
    : options_(std::move(options)),
      search_allowance_(search_work * options_.effort),
      search_limit_(search_allowance_) {
  if (options_.digits < 1 || options_.digits > Options::max_digits) {
    throw InputError(fmt::format("digits must be from 1 to the limit of {}", Options::max_digits));
  }
  if (!(options_.effort > 0) || !std::isfinite(stepping_left()))
    throw InputError("effort must be a positive number");
}

Options Budget::share(double fraction) {
  is_shared_ = true;
  Options part = with_effort(options_, fraction);
  part.within = this;
  return part;
}

double Budget::search_left() const {
  const Budget* outer = options_.within;
  return outer != nullptr ? std::min(own_search_left(), outer->search_left() + outer->prepaid_)
                          : own_search_left();
}

double Budget::stepping_left() const { return stepping_work * options_.effort - stepping_spent_; }

void Budget::pass_on(double work, bool is_stepping) {
  if (options_.stop.stop_requested()) throw OutOfBudget("the caller asked to stop");
  Budget* outer = options_.within;
  if (outer == nullptr) return;
  const double covered = std::clamp(outer->prepaid_.fetch_sub(work), 0.0, work);
  outer->prepaid_ += work - covered;
  if (covered < work) is_stepping ? outer->spend_stepping(work - covered) : outer->spend(work - covered);
}

void Budget::spend(double work) {
  // What is refused is not done, so an outer budget pays only for what was left.
  const double left = own_search_left();
  spent_ += work;
  pass_on(std::clamp(left, 0.0, work), false);
  if (left < work) throw OutOfBudget("the search ran out of budget; try a larger --effort");
  if (is_shared_) report(work, 1 - own_search_left() / search_limit_);
}

void Budget::prepay(double work) {
  prepaid_ = 0;
  spend(work);
  prepaid_ = work;
}

bool Budget::affords_stepping(double work) const {
  const Budget* outer = options_.within;
  return work <= (is_open_ended_ ? search_left() : stepping_left()) &&
         (outer == nullptr || outer->affords_stepping(work - outer->prepaid_));
}

void Budget::require_stepping(double work) const {
  if (affords_stepping(work)) return;
  if (is_open_ended_ || work <= stepping_left())
    throw OutOfBudget("the search would have to step too far; try a larger --effort");
  throw OutOfBudget(fmt::format("stepping would take about {:.2g} minutes; --effort {:.2g} allows it",
                                work / 60e9, 1.1 * (stepping_spent_ + work) / stepping_work));
}

void Budget::spend_stepping(double work, std::optional<double> share_done) {
  if (is_open_ended_) return spend(work);
  require_stepping(work);
  spent_ += work;
  stepping_spent_ += work;
  pass_on(work, true);
  report(work, share_done);
}

void Budget::spend_on_the_way(double work, const Integer& steps, const Integer& remaining,
                              const Integer& journey, double stepped) {
  if (affords_stepping((work + stepped) * Rational(remaining, steps).estimate())) {
    return spend_stepping(work, 1 - Rational(remaining, journey).estimate());
  }
  stepping_spent_ -= stepped;
  spend(work);
}

void Budget::renew() { search_limit_ += std::max(0.0, search_allowance_ / 5 - own_search_left()); }

void Budget::report(double work, std::optional<double> share_done) {
  if (!options_.progress || (unreported_ += work) < work_between_reports || !share_done) return;
  unreported_ = 0;
  // The caller's code runs inside our FloatEnvironment, and may change the rounding mode.
  std::fenv_t ours;
  std::fegetenv(&ours);
  options_.progress(*share_done);
  std::fesetenv(&ours);
}

Options with_digits(Options options, int digits) {
  options.digits = digits;
  return options;
}

Options with_effort(Options options, double fraction) {
  options.effort *= fraction;
  options.progress = nullptr;
  return options;
}

}  // namespace sgdcert
