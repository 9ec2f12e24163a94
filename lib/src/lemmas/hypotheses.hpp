#pragma once

// Hypotheses and sums that several lemmas share.

#include <initializer_list>
#include "sgdcert/lemmas/guarantee.hpp"
#include "sgdcert/lemmas/theorems.hpp"

namespace sgdcert::lemmas {

using On = Hypothesis::On;

inline Hypothesis positive(const std::string& name, const Formula& constant) {
  return {On::constants, name + " > 0", constant > 0};
}

inline Hypothesis not_negative(const std::string& name, const Formula& constant) {
  return {On::problem, name + " >= 0", constant >= 0};
}

inline Hypothesis rates_not_negative(const Formula& rate) { return {On::each_rate, "rho >= 0", rate >= 0}; }

inline Premise strongly_convex() { return {"mu", "f is mu-strongly convex"}; }

inline Premise smooth() { return {"L", "grad f is L-Lipschitz"}; }

inline std::vector<Hypothesis> joined(std::vector<Hypothesis> first, const std::vector<Hypothesis>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The sum of the first `Formula::index()` terms.
inline Formula total_so_far(const Formula& term) { return sum(0, Formula::index() - 1, term); }

/// The solution of a recurrence taken with equality, after `Formula::index()` steps. While the step does not
/// decrease in `Formula::state()`, no solution of the inequality exceeds it.
inline Formula solution(std::string name, const Formula& start, const Formula& step) {
  return Sequence(std::move(name), Given::equal, 0, start, step)(Formula::index());
}

/// Whether a limit was shown to be +infinity.
inline bool is_infinite(const Finding& limit) {
  return limit.value && limit.value->is_point() && !limit.value->is_finite() && limit.value->is_positive();
}

/// The least index in the range at which the condition holds, if there is one. Throws Undecided.
std::optional<Integer> least_index(const Formula& condition, const Range& range, const Options& options);

/// These constants, in order. Throws NotApplicable, naming all that are missing.
std::vector<Formula> constants_named(const Setting& setting, std::initializer_list<std::string_view> names);

/// What turns a bound on one measure into a bound on another, if the constants allow it.
std::optional<Formula> conversion(Measure from, Measure to, const Setting& setting);

}  // namespace sgdcert::lemmas
