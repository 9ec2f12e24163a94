#include "claims/free_constants/induction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formula/calculus.hpp"
#include "recurrence/engine/engine.hpp"

namespace sgdcert::free_constants {
namespace {

/// How often a range is split at a failure that lies between two whole indices.
constexpr int most_splits = 10;
/// A step that fails this far out is not mended by unrolling, and its constants are likely to refute.
constexpr int far_index = 1000;

Formula is_defined(const Formula& formula) { return equal(formula, formula); }

}  // namespace

bool Induction::prove(const Formula& condition, const std::optional<Range>& range) {
  try {
    const Formula plain = without_totals(condition, region_.constants());
    admit_reads(plain, range ? range->last : Integer(0));
    return range ? prove_on_range(plain, *range) : prove_at_point(plain);
  } catch (const Undecided& obstacle) {
    if (account_.empty()) account_ = obstacle.what();
  } catch (const InputError& limit) {
    if (account_.empty()) account_ = limit.what();
  }
  return false;
}

bool Induction::prove_at_point(const Formula& condition) {
  if (shows({condition, {0, 0}}, "the claim")) {
    account_ = "Z3, for all constants";
    return true;
  }
  // A claim about u(n) may be the case k = n of one that is inductive.
  const std::vector<Formula> reads = open_reads(condition);
  const auto index_of = [](const Formula& read) { return position_of(read).intercept.numerator(); };
  if (reads.empty()) return false;
  const Formula& latest = *std::ranges::max_element(reads, {}, index_of);
  const Integer n = index_of(latest);
  const Formula moving = Read(latest).sequence(Formula::index());
  std::vector<Formula> guesses{condition.replace({{latest, moving}, {Formula(n), Formula::index()}}),
                               condition.replace(latest, moving)};
  if (guesses[0] == guesses[1]) guesses.pop_back();
  // Or of a bound that falls as 1/k does.
  const Integer shift = std::max<Integer>(1, 1 - start_of(Read(latest).sequence));
  if (n + shift > 0)
    guesses.push_back(condition.replace(latest, moving * ((Formula::index() + shift) / Integer(n + shift))));
  return std::ranges::any_of(guesses, [&](const Formula& general) {
    admit_reads(general, n);
    return general.at(n) == condition && prove_on_range(general, {n, n});
  });
}

bool Induction::prove_on_range(const Formula& condition, const Range& range) {
  const auto least = Window({condition}, invariants_).least_index();
  if (least ? range.last != range.first && holds({condition, range})
            : shows({condition, range}, "the claim")) {
    account_ = "Z3, for all constants and indices";
    return true;
  }
  // A power such as b^k is a sequence in all but name.
  if (!least)
    return range.last != range.first && condition.contains(Op::power) && !ran_out_ &&
           induct(condition, range);
  // A claim that holds from an earlier index holds on the range, and its first case is within reach.
  std::vector<Integer> starts;
  if (range.first <= *least + Window::reach) starts.push_back(range.first);
  for (Integer start = *least; start < range.first && start <= *least + 2; ++start) starts.push_back(start);
  const std::optional<Formula> stronger = with_signs(condition);
  return std::ranges::any_of(starts,
                             [&](const Integer& start) {
                               return induct(condition, {start, range.last}) ||
                                      (stronger && induct(*stronger, {start, range.last}));
                             }) ||
         (!starts.empty() && !ran_out_ && induct_with_margin(condition, {starts[0], range.last}));
}

bool Induction::induct(const Formula& condition, const Range& range) {
  const auto step_from = [&](const Integer& k) { return step_goal(condition, {k, range.last}); };
  Integer next = range.first;
  for (const int delay : {0, 1, 2, 4, 8, 16, 32}) {
    const Integer from = std::min<Integer>(range.first + delay, range.last.value_or(range.first + delay));
    if (!shows_cases(condition, next, from)) return false;
    if (shows(step_from(from), "the induction step")) {
      account_ = from == range.last
                     ? "Z3, for all constants, at each index"
                     : fmt::format("Z3, for all constants, by induction from index {}", from.get_str());
      return true;
    }
    if (was_undecided_) return false;
    if (delay == 4 && !shows(step_from(from + far_index), "the induction step")) return false;
  }
  return false;
}

bool Induction::shows_cases(const Formula& condition, Integer& next, const Integer& last) {
  for (; next <= last; ++next) {
    if (!shows(base_goal(condition, next), "the claim at index " + next.get_str())) return false;
  }
  return true;
}

// A sequence that rises towards its bound needs a stronger hypothesis: here, that the slack falls no faster
// than 1/k does.
bool Induction::induct_with_margin(const Formula& condition, const Range& range) {
  if (condition.op() != Op::less && condition.op() != Op::less_equal) return false;
  Integer next = range.first;
  for (const int delay : {0, 3, 15}) {
    const Integer from = range.first + delay;
    if ((range.last && from >= *range.last) || !shows_cases(condition, next, from)) return false;
    const Formula weighted =
        slack_of(condition) * (Formula::index() + Integer(from < 1 ? 1 - from : Integer(0)));
    // The weight is positive, so this implies the claim, which holds at `from`.
    const Formula stronger = weighted >= weighted.at(from);
    if (holds(step_goal(stronger, {from, range.last}))) {
      account_ =
          fmt::format("Z3, for all constants, by induction with a margin from index {}", from.get_str());
      return true;
    }
    if (ran_out_) return false;
  }
  return false;
}

/// The claim, and that the sequences in it are not negative, where that was not shown on its own.
std::optional<Formula> Induction::with_signs(const Formula& condition) const {
  std::optional<Formula> result;
  for (const Formula& read : open_reads(condition)) {
    if (!Read(read).sequence.is_family() && !invariants_.contains(Read(read).sequence))
      result = both(result.value_or(condition), read >= 0);
  }
  return result;
}

void Induction::admit_reads(const Formula& formula, const std::optional<Integer>& last) {
  for (const Formula& read : open_reads(formula)) {
    const Sequence recurrence = Read(read).sequence;
    const Integer n = position_of(read).intercept.numerator();
    const std::optional<Integer> end = position_of(read).slope == 0 ? n : shifted(last, n);
    const auto [entry, is_new] = admitted_up_to_.try_emplace(recurrence, end);
    if (!is_new && (!entry->second || (end && *end <= *entry->second))) continue;
    entry->second = end;
    invariants_.erase(recurrence);
    const Range steps = steps_between(start_of(recurrence), end);
    admit_reads(recurrence.start(), 0);
    if (!is_empty(steps)) admit_reads(recurrence.step(), steps.last);
    recurrence.is_family() ? admit_family(recurrence, steps) : admit_sequence(recurrence, steps);
  }
}

void Induction::admit_family(const Sequence& family, const Range& steps) {
  for (const Goal& goal : existence_goals(family, steps.first, shifted(steps.last, 1))) {
    require(goal, fmt::format("that a non-negative sequence obeys what is given for {}", family.name()));
  }
  const Range free_steps{steps.first + (family.given() == Given::at_most ? 1 : 0), steps.last};
  require({is_defined(family.step()), free_steps, {family.state() >= 0}},
          "that " + family.name() + " is defined");
}

void Induction::admit_sequence(const Sequence& sequence, const Range& steps) {
  for (const Formula& sign : {sequence.state() > 0, sequence.state() >= 0}) {
    if (!std::ranges::all_of(invariant_goals(sequence, sign, steps),
                             [&](const Goal& goal) { return holds(goal); }))
      continue;
    invariants_.emplace(sequence, sign);
    return;
  }
  const std::string what = "that " + sequence.name() + " is defined";
  require({is_defined(sequence.start())}, what);
  require({is_defined(sequence.step()), steps}, what);
}

void Induction::require(const Goal& goal, const std::string& what) {
  if (!shows(goal, what)) throw Undecided(account_);
}

bool Induction::shows(const Goal& goal, const std::string& what) {
  Solution solution = counter_example(goal);
  was_undecided_ = solution.kind == Solution::Kind::undecided;
  if (solution.kind == Solution::Kind::none) return true;
  if (account_.empty()) {
    account_ = was_undecided_ ? fmt::format("Z3 ran out of budget on {}", what) : "Z3 could not show " + what;
  }
  if (!was_undecided_) suspects_.push_back(std::move(solution.point));
  return false;
}

Solution Induction::counter_example(const Goal& goal) {
  if (is_empty(goal.range)) return {Solution::Kind::none};
  const Integer& first = goal.range.first;
  const bool is_single = goal.range.last == first;
  std::vector<Formula> formulas = goal.hypotheses;
  formulas.push_back(goal.condition);
  for (Formula& formula : formulas) formula = is_single ? formula.at(first) : formula;
  Window window(formulas, invariants_);
  if (window.least_index() > first) {
    if (*window.least_index() - first > Window::reach) throw Undecided("a sequence is read before its start");
    Solution early = counter_example({goal.condition, {first, first}, goal.hypotheses});
    if (early.kind != Solution::Kind::none) return early;
    return counter_example({goal.condition, {first + 1, goal.range.last}, goal.hypotheses});
  }
  std::vector<Formula> facts = region_.assumptions();
  for (const Formula& formula : formulas) facts.push_back(window.resolve(formula));
  const Formula condition = facts.back();
  facts.pop_back();
  facts.insert(facts.end(), window.facts().begin(), window.facts().end());
  int splits = most_splits;
  return is_single ? ask(facts, condition) : at_whole_index(facts, condition, goal.range, splits);
}

Solution Induction::at_whole_index(const std::vector<Formula>& facts, const Formula& goal, const Range& range,
                                   int& splits) {
  if (is_empty(range)) return {Solution::Kind::none};
  std::vector<Formula> within = facts;
  within.push_back(Formula::index() >= range.first);
  if (range.last) within.push_back(Formula::index() <= *range.last);
  Solution solution = ask(within, goal);
  if (solution.kind != Solution::Kind::found) return solution;
  const Rational k = solution.point[Formula::index()];
  if (k.is_integer() || k < range.first || (range.last && k > *range.last) || --splits < 0) return solution;
  Solution below = at_whole_index(facts, goal, {range.first, floor(k)}, splits);
  return below.kind != Solution::Kind::none ? below
                                            : at_whole_index(facts, goal, {ceil(k), range.last}, splits);
}

Solution Induction::ask(const std::vector<Formula>& facts, const Formula& goal) {
  const double work = std::min(work_, budget_.spare());
  Solution solution = work > 0 ? solver_.solve(facts, goal, work) : Solution{};
  ran_out_ = ran_out_ || solution.kind == Solution::Kind::undecided;
  return solution;
}

}  // namespace sgdcert::free_constants
