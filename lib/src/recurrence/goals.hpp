#pragma once

// What an induction has to show. Every prover takes its goals from here.

#include <vector>

#include "formula/calculus.hpp"
#include "sgdcert/recurrence/queries.hpp"

namespace sgdcert {

/// An index, or none for no end.
using LastIndex = std::optional<Integer>;

inline LastIndex shifted(const LastIndex& last, const Integer& by) {
  return last ? LastIndex(*last + by) : last;
}
/// The indices of the steps that lead from `from` to `last`. The range may be empty.
inline Range steps_between(const Integer& from, const LastIndex& last) { return {from, shifted(last, -1)}; }
inline bool is_empty(const Range& range) { return range.last && *range.last < range.first; }

/// At each index of the range at which the hypotheses hold, the condition is defined and true. A sequence's
/// `state()` in them stands for any number.
struct Goal {
  Formula condition;
  Range range{0, 0};
  std::vector<Formula> hypotheses = {};
};

inline Goal base_goal(const Formula& claim, const Integer& k) { return {claim, {k, k}}; }

/// With the base at its first index, this gives the claim on the range.
inline Goal step_goal(const Formula& claim, const Range& range) {
  return {claim.at(Formula::index() + 1), steps_between(range.first, range.last), {claim}};
}

/// A member that has dropped to 0 can stay there over these steps.
inline Goal resting_goal(const Sequence& family, const Range& steps) {
  const auto step = affine_step(family);
  return {(step ? step->intercept : family.step_from(0)) >= 0, steps};
}

/// A member that has this value at `from` can drop to 0, and stay there up to `last`.
inline std::vector<Goal> going_on_goals(const Sequence& family, const Formula& value, const Integer& from,
                                        const LastIndex& last) {
  if (is_empty(steps_between(from, last))) return {};
  return {base_goal(family.step_from(value) >= 0, from), resting_goal(family, steps_between(from + 1, last))};
}

/// Some member goes from the first index up to `last`: the one that is 0 wherever it may be.
inline std::vector<Goal> existence_goals(const Sequence& family, const Integer& first,
                                         const LastIndex& last) {
  std::vector<Goal> goals =
      going_on_goals(family, family.given() == Given::at_most ? family.start() : 0, first, last);
  goals.insert(goals.begin(), {family.start() >= 0});
  return goals;
}

/// Every value of a sequence meets a condition on its `state()`.
inline std::vector<Goal> invariant_goals(const Sequence& sequence, const Formula& invariant,
                                         const Range& steps) {
  const auto of = [&](const Formula& value) { return invariant.replace(sequence.state(), value); };
  return {{of(sequence.start())}, {of(sequence.step()), steps, {invariant}}};
}

}  // namespace sgdcert
