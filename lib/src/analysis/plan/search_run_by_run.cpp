// Finds some number of steps by doubling and bisection, which assume that longer is better. Then clears all
// smaller numbers, a span at a time, which assumes nothing.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/plan/steps_search.hpp"
#include "numeric/budget.hpp"

namespace sgdcert::analysis {
namespace {

class RunSearch {
 public:
  RunSearch(const Quantity& quantity, const Run& run, const Goal& goal, const Range& range)
      : quantity_(quantity), run_(run), goal_(goal), range_(range) {
    found_.missed_below = range.first;
  }

  StepsFound run(const Options& options) {
    for (const auto stage : {&RunSearch::double_steps, &RunSearch::bisect, &RunSearch::clear}) {
      Options allowed = options;
      // Without an end in sight, the later stages could only raise the least number of steps.
      allowed.effort *= stage == &RunSearch::double_steps ? 0.5 : has_end_ ? 1 : 0.2;
      Budget budget(allowed);
      const Budget::OpenEnded open_ended(budget);
      options_ = budget.share(0.2);
      try {
        (this->*stage)(budget);
      } catch (const Undecided& cause) {
        found_.obstacle = cause.what();
      }
      if (!has_value_ && refusal_) throw NotApplicable(*refusal_);
    }
    return found_;
  }

 private:
  /// A number of steps for which the output has no value, or the schedule is not valid, misses the goal.
  Verdict meets(const Integer& steps, Budget& budget) {
    const Run run = with_steps(run_, steps);
    budget.prepay(quantity_.cost(run));
    found_.tried = std::max(found_.tried, steps);
    try {
      Verdict verdict = goal_.is_met(quantity_.at(run, options_));
      if (verdict == Verdict::unknown) verdict = break_tie(run);
      if (verdict == Verdict::proved && !check_run(run, options_)) verdict = Verdict::unknown;
      has_value_ = has_value_ || steps > 0 || verdict == Verdict::proved;
      return verdict;
    } catch (const InputError& error) {
      refusal_ = error.what();
      return Verdict::refuted;
    }
  }

  Verdict break_tie(const Run& run) const {
    const std::vector<Formula> values = quantity_.formulas_at(run, options_);
    if (values.empty()) return goal_.is_met(quantity_.at(run, with_digits(options_, 28)));
    Verdict verdict = Verdict::refuted;
    for (const Formula& value : values) {
      const Verdict one = decide(goal_.met_by(value), options_).verdict;
      if (one == Verdict::proved) return one;
      if (one == Verdict::unknown) verdict = one;
    }
    return verdict;
  }

  void double_steps(Budget& budget) {
    constexpr std::size_t most_bits = 100;
    for (Integer steps = range_.first; bit_length(steps) < most_bits;
         steps = std::max<Integer>(1, 2 * steps)) {
      if (range_.last) steps = std::min(steps, *range_.last);
      if (meets(steps, budget) == Verdict::proved) found_.enough = steps;
      has_end_ = found_.enough || steps == range_.last ||
                 (steps > 0 &&
                  goal_.is_missed_from(quantity_.lower_bound_onward(with_steps(run_, steps), options_)));
      if (has_end_) return;
    }
  }

  void bisect(Budget& budget) {
    if (!found_.enough) return;
    Integer& enough = *found_.enough;
    for (Integer missed = std::max<Integer>(enough / 2, range_.first); enough - missed > 1;) {
      const Integer middle = (missed + enough) / 2;
      (meets(middle, budget) == Verdict::proved ? enough : missed) = middle;
    }
  }

  void clear(Budget& budget) {
    Integer& next = found_.missed_below;
    const Integer end = found_.enough.value_or(found_.tried + 1);
    // After a span of two has failed, single runs are cheaper for a while.
    int singles = 0;
    for (Integer length = 1; next < end;) {
      length = std::min<Integer>(length, end - next);
      if (length > 1) {
        const bool is_clear = is_missed(next, next + length - 1, budget);
        if (is_clear) next += length;
        length = is_clear ? Integer(length + length / 2) : Integer(length / 2);
        singles = length == 1 ? 8 : 0;
        continue;
      }
      const Verdict verdict = meets(next, budget);
      if (verdict == Verdict::unknown) {
        throw Undecided(fmt::format("after {} steps the value cannot be told from the goal", next.get_str()));
      }
      if (verdict == Verdict::proved) {
        found_.enough = next;
        return;
      }
      ++next;
      if (--singles <= 0) length = 2;
    }
    found_.never = !found_.enough && has_end_;
    found_.obstacle =
        "each number of steps is a run of its own, so the search has no end; --steps gives it one";
  }

  bool is_missed(const Integer& first, const Integer& last, Budget& budget) const {
    const Run run = with_steps(run_, first);
    budget.prepay(quantity_.lower_bound_cost(run));
    return goal_.is_missed_from(
        quantity_.lower_bound(run, last, goal_.enclosure.hi(), with_effort(options_, 0.2)));
  }

  const Quantity& quantity_;
  const Run& run_;
  const Goal& goal_;
  const Range& range_;
  Options options_;
  StepsFound found_;
  bool has_value_ = false;
  bool has_end_ = false;  ///< No more steps than those tried need be looked at.
  std::optional<std::string> refusal_;
};

}  // namespace

StepsFound search_run_by_run(const Quantity& quantity, const Run& run, const Goal& goal, const Range& range,
                             const Options& options) {
  return RunSearch(quantity, run, goal, range).run(options);
}

}  // namespace sgdcert::analysis
