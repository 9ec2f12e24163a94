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

Finding Induction::prove(const Statement& statement) {
  index_name_ = statement.index_name;
  const std::optional<Range>& range = statement.range;
  try {
    const Formula plain = derivation_.claim = without_totals(statement.formula, region_.constants());
    derivation_.implicit = region_.implicit_hypotheses();
    admit_reads(plain, range ? range->last : Integer(0));
    if (range ? prove_on_range(plain, *range) : prove_at_point(plain)) {
      return {.verdict = Verdict::proved,
              .method = fmt::format("{}{}{}", rests_on_z3_ ? "no certificate" : "certificate",
                                    region_.constants().empty() ? "" : ", for all constants", method_),
              .derivation = rests_on_z3_ ? nullptr : std::make_shared<Derivation>(std::move(derivation_))};
    }
  } catch (const Undecided& obstacle) {
    if (reason_.empty()) reason_ = obstacle.what();
  } catch (const InputError& limit) {
    if (reason_.empty()) reason_ = limit.what();
  }
  return {.reason = reason_.empty() ? "no induction was found" : reason_};
}

bool Induction::prove_directly(std::optional<Part> part, const char* method) {
  if (!part) return false;
  derivation_.direct = {std::move(*part)};
  method_ = method;
  return true;
}

bool Induction::prove_at_point(const Formula& condition) {
  if (prove_directly(show({condition, {0, 0}}, "the claim"), "")) return true;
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
  derivation_.range = range;
  const auto least = Window({condition}, invariants_).least_index();
  const bool is_worth_a_try = !least || range.last != range.first;
  if (is_worth_a_try &&
      prove_directly(least || condition.contains(Op::power) ? attempt({condition, range})
                                                            : show({condition, range}, "the claim"),
                     ", at every index"))
    return true;
  // A power such as b^k is a sequence in all but name.
  if (!least) return range.last != range.first && condition.contains(Op::power) && induct(condition, range);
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
         (!starts.empty() && induct_with_margin(condition, {starts[0], range.last}));
}

bool Induction::induct(const Formula& condition, const Range& range) {
  const auto step_from = [&](const Integer& k) { return step_goal(condition, {k, range.last}); };
  std::vector<Part> cases;
  for (const int delay : {0, 1, 2, 4, 8, 16, 32}) {
    const Integer from = std::min<Integer>(range.first + delay, range.last.value_or(range.first + delay));
    if (!show_cases(condition, {range.first, from}, cases)) return false;
    if (auto step = show(step_from(from), "the induction step")) {
      method_ = from == range.last ? ", at each index" : ", by induction from index " + from.get_str();
      if (from != range.last) derivation_.induction = {condition, cases.back(), std::move(*step)};
      if (from != range.last) cases.pop_back();
      derivation_.direct = std::move(cases);
      return true;
    }
    if (answer_.kind == Solution::Kind::undecided && (delay > 0 || !answer_.z3_agrees)) return false;
    if (delay == 4 && !show(step_from(from + far_index), "the induction step")) return false;
  }
  return false;
}

/// Goes on from the cases that there are.
bool Induction::show_cases(const Formula& condition, const Range& range, std::vector<Part>& cases) {
  for (Integer k = range.first + cases.size(); k <= range.last; ++k) {
    auto part = show(base_goal(condition, k), fmt::format("the claim at {} = {}", index_name_, k.get_str()));
    if (!part) return false;
    cases.push_back(std::move(*part));
  }
  return true;
}

// A sequence that rises towards its bound needs a stronger hypothesis: here, that the slack falls no faster
// than 1/k does.
bool Induction::induct_with_margin(const Formula& condition, const Range& range) {
  if (condition.op() != Op::less && condition.op() != Op::less_equal) return false;
  std::vector<Part> cases;
  for (const int delay : {0, 3, 15}) {
    const Integer from = range.first + delay;
    if ((range.last && from >= *range.last) || !show_cases(condition, {range.first, from}, cases))
      return false;
    const Formula weighted =
        slack_of(condition) * (Formula::index() + Integer(from < 1 ? 1 - from : Integer(0)));
    const Formula stronger = both(condition.at(from), weighted >= weighted.at(from));
    auto step = attempt(step_goal(stronger, {from, range.last}));
    auto base = step ? attempt(base_goal(stronger, from)) : std::nullopt;
    if (auto conclusion = base ? attempt({condition, {from, range.last}, {stronger}}) : std::nullopt) {
      method_ = ", by induction with a margin from index " + from.get_str();
      derivation_.induction = {stronger, std::move(*base), std::move(*step), std::move(conclusion)};
      cases.pop_back();
      derivation_.direct = std::move(cases);
      return true;
    }
    if (answer_.kind == Solution::Kind::undecided) return false;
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
    const auto [entry, is_new] = derivation_.last_read.try_emplace(recurrence, end);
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
    require(family, goal,
            fmt::format("that a non-negative sequence obeys what is given for {}", family.name()));
  }
  const Range free_steps{steps.first + (family.given() == Given::at_most ? 1 : 0), steps.last};
  require(family, {is_defined(family.step()), free_steps, {family.state() >= 0}},
          "that " + family.name() + " is defined");
}

void Induction::admit_sequence(const Sequence& sequence, const Range& steps) {
  for (const Formula& sign : {sequence.state() > 0, sequence.state() >= 0}) {
    const std::vector<Goal> goals = invariant_goals(sequence, sign, steps);
    auto start = attempt(goals[0]);
    auto step = start ? attempt(goals[1]) : std::nullopt;
    if (!step) continue;
    derivation_.signs.push_back({sequence, sign, {std::move(*start), std::move(*step)}});
    invariants_.emplace(sequence, sign);
    return;
  }
  const std::string what =
      "that " + (sequence.given() == Given::running_total ? "each term" : sequence.name()) + " is defined";
  require(sequence, {is_defined(sequence.start())}, what);
  require(sequence, {is_defined(sequence.step()), steps}, what);
}

void Induction::require(const Sequence& sequence, const Goal& goal, const std::string& what) {
  auto part = show(goal, what);
  if (!part) throw Undecided(reason_);
  derivation_.preliminaries.emplace_back(sequence, what, std::move(*part));
}

std::optional<Derivation::Part> Induction::show(const Goal& goal, const std::string& what) {
  auto part = attempt(goal);
  if (part) return part;
  if (reason_.empty()) reason_ = obstacle(what);
  if (answer_.kind == Solution::Kind::found) suspects_.push_back(answer_.point);
  return {};
}

std::string Induction::obstacle(const std::string& what) const {
  if (answer_.z3_agrees)
    return fmt::format("Z3 finds {} true, but no certificate was found (--trust-z3 accepts its word)", what);
  if (answer_.kind == Solution::Kind::undecided)
    return fmt::format("no certificate was found for {} within the budget", what);
  std::vector<Formula> shown = region_.constants();
  shown.push_back(Formula::index());
  std::string place;
  for (const Formula& x : shown) {
    if (!answer_.point.contains(x)) continue;
    place += fmt::format("{}{} = {:.4g}", place.empty() ? " near " : ", ",
                         x == Formula::index() ? index_name_ : x.name(), answer_.point.at(x).estimate());
  }
  return fmt::format("the proof could not show {}{}", what, place);
}

std::optional<Derivation::Part> Induction::attempt(const Goal& goal) {
  Part part{goal};
  int splits = most_splits;
  return cover(goal, part.pieces, splits) ? std::optional(part) : std::nullopt;
}

bool Induction::cover(const Goal& goal, Pieces& pieces, int& splits) {
  if (is_empty(goal.range)) return true;
  const auto& [first, last] = goal.range;
  const auto cover_apart = [&](const Integer& end) {
    return cover({goal.condition, {goal.range.first, end}, goal.hypotheses}, pieces, splits) &&
           cover({goal.condition, {end + 1, goal.range.last}, goal.hypotheses}, pieces, splits);
  };
  std::vector<Formula> formulas = goal.hypotheses;
  formulas.push_back(goal.condition);
  for (Formula& formula : formulas) formula = last == first ? formula.at(first) : formula;
  Window window(formulas, invariants_);
  if (window.least_index() > first) {
    if (*window.least_index() - first > Window::reach) throw Undecided("a sequence is read before its start");
    return cover_apart(first);
  }
  for (Formula& formula : formulas) formula = window.resolve(formula);
  Derivation::Piece piece{{formulas.back(), goal.range, {formulas.begin(), formulas.end() - 1}},
                          window.facts()};
  certificate::Question question = region_.question(piece.goal.condition);
  question.unknowns.push_back(Formula::index());
  std::ranges::copy(window.unknowns(), std::back_inserter(question.unknowns));
  std::vector<Formula>& known = question.hypotheses;
  if (last != first) known.push_back(Formula::index() >= first);
  if (last && last != first) known.push_back(Formula::index() <= *last);
  for (const GivenFact& fact : piece.given) known.push_back(fact.condition);
  for (const Formula& hypothesis : piece.goal.hypotheses)
    std::ranges::copy(relations_of(hypothesis), std::back_inserter(known));

  answer_ = prover_.decide(question, depth_, work_);
  ran_out_ = ran_out_ || answer_.kind == Solution::Kind::undecided;
  if (answer_.kind == Solution::Kind::none) {
    rests_on_z3_ = rests_on_z3_ || !answer_.certified;
    piece.certified = answer_.certified;
    pieces.push_back(std::move(piece));
    return true;
  }
  const auto k = answer_.point.find(Formula::index());
  const bool is_between = k != answer_.point.end() && !k->second.is_integer() && k->second > first &&
                          (!last || k->second < *last);
  return is_between && --splits >= 0 && cover_apart(floor(k->second));
}

}  // namespace sgdcert::free_constants
