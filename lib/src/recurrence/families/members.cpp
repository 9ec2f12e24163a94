// Let 0 <= u(k+1) <= a u(k) + b. The values that can be reached at k fill [0, U(k)]. Those from which a
// sequence can go on up to the last index N form an interval too, whose lower end is f(k), with f(N) = 0:
//   a > 0:  u >= f(k) = max(0, (f(k+1) - b) / a);
//   a = 0:  any u, and f(k) = 0;
//   a < 0:  u <= (f(k+1) - b) / a, and f(k) = 0.
// Members take exactly the values that lie in both. Where b >= 0 from some index on, f is 0 from there, also
// if there is no last index. Taking f too small only adds values.
#include "recurrence/families/members.hpp"

#include <fmt/format.h>

#include "recurrence/engine/engine.hpp"
#include "recurrence/queries/search.hpp"

namespace sgdcert {
namespace {

/// An index from which members can stay at 0, if one is near enough to step back from.
std::optional<Integer> rests_from(const Sequence& family, const LastIndex& last, Budget& budget) {
  const Integer first = first_index_of(family);
  for (const long delay : {0L, 16L, 1L << 10, 1L << 20}) {
    if (last && *last <= first + delay) return last;
    const Range steps = steps_between(first + delay, last);
    if (is_shown(resting_goal(family, steps), budget)) return steps.first;
  }
  return {};
}

/// f, from a recurrence that runs backwards from `end`.
Formula floor_before(const Integer& end, const AffineForm& step) {
  const Formula k = Formula::index();
  const Formula a = step.slope.at(end - (k + 1));
  const Formula b = step.intercept.at(end - (k + 1));
  const Sequence back("least", Given::equal, 0, 0, choose(a > 0, max(0, (Formula::state() - b) / a), 0));
  return choose(k < end, back(end - k), 0);
}

}  // namespace

bool is_shown(const Goal& goal, Budget& budget) {
  return is_evidently_nonnegative(slack_of(goal.condition)) ||
         succeeds([&] { return holds_throughout(goal.condition, goal.range, budget); });
}

std::optional<Integer> first_unreachable(const Sequence& family, const LastIndex& last, Budget& budget) {
  const Integer first = first_index_of(family);
  // After one step a member can drop to 0, and stay there if the step allows it.
  const bool can_rest = is_shown(resting_goal(family, steps_between(first + 1, last)), budget);
  const Range range{first, can_rest ? std::min<Integer>(first + 1, last.value_or(first + 1)) : last};
  Ladder ladder(double_bits, budget);
  const Search end = search(family(Formula::index()) >= 0, false, range, ladder);
  if (end.index || end.is_complete) return end.index;
  throw Undecided(fmt::format("no non-negative sequence was shown to obey the inequality for {}: {}",
                              family.name(), end.obstacle));
}

bool largest_is_member(const Sequence& family, const LastIndex& last, Budget& budget) {
  const auto step = affine_step(family);
  const Integer first = first_index_of(family) + (family.given() == Given::at_most ? 1 : 0);
  return step && shown_nonnegative(step->slope, steps_between(first, last), budget);
}

bool keeps_sign(const Sequence& family, const Range& steps, Budget& budget) {
  if (is_empty(steps)) return true;
  const auto step = affine_step(family);
  if (!step) return is_evidently_nonnegative(family.step_from(abs(family.state())));
  return shown_nonnegative(step->intercept, steps, budget) && shown_nonnegative(step->slope, steps, budget);
}

Formula lowest_reached(const Read& read) {
  const Sequence& sequence = read.sequence;
  if (sequence.given() == Given::at_most_at_start) return 0;
  if (sequence.given() == Given::at_most) return choose(read.index <= sequence.first(), sequence.start(), 0);
  // FamilyReads has shown that the step increases in what it reads.
  std::vector<std::pair<Formula, Formula>> lows;
  for (const Formula& inner : family_reads_in(sequence.step()))
    lows.emplace_back(inner, lowest_reached(Read(inner)));
  return Sequence(sequence.name(), sequence.given(), sequence.first(), sequence.start(),
                  sequence.step().replace(lows))(read.index);
}

LastingValues::LastingValues(Sequence family, LastIndex last, Budget& budget)
    : family_(std::move(family)), last_(std::move(last)), step_(affine_step(family_)) {
  const Integer first = first_index_of(family_);
  if (!step_) {
    const Range steps = steps_between(first, last_);
    takes_highest_ = keeps_sign(family_, steps, budget);
    takes_lowest_ = shown_nonnegative(family_.step_from(0), steps, budget);
    return;
  }
  may_turn_ = !largest_is_member(family_, last_, budget);
  const std::optional<Integer> rest = rests_from(family_, last_, budget);
  if (rest && *rest > first) floor_ = floor_before(*rest, *step_);
  takes_lowest_ = rest.has_value();
  takes_highest_ = takes_lowest_ || !may_turn_;
}

Formula LastingValues::highest(const Formula& index) const {
  Formula largest = family_(index);
  if (!may_turn_) return largest;
  const Formula a = step_->slope.at(index);
  const Formula room = step_->intercept.at(index) - floor_at(index + 1);
  const Formula capped = choose(a < 0, choose(a * largest + room < 0, room / -a, largest), largest);
  return last_ ? choose(index < *last_, capped, largest) : capped;
}

Formula LastingValues::lowest(const Formula& index) const {
  if (family_.given() == Given::at_most_at_start) return floor_at(index);
  return choose(index <= family_.first(), family_.start(), floor_at(index));
}

}  // namespace sgdcert
