// The members of one family: whether there are any, and which values they take.
#pragma once

#include "formula/calculus.hpp"
#include "formula/evaluator.hpp"
#include "recurrence/families/horizons.hpp"

namespace sgdcert {

/// The test's result, or false where it is undecided or meets an undefined formula.
template <class Test>
bool succeeds(Test test) {
  try {
    return test();
  } catch (const OutOfBudget&) {
    throw;
  } catch (const Undecided&) {
    return false;
  } catch (const Undefined&) {
    return false;
  }
}

/// With families at their largest values.
bool is_shown(const Goal& goal, Budget& budget);
inline bool shown_nonnegative(const Formula& formula, const Range& range, Budget& budget) {
  return is_shown({formula >= 0, range}, budget);
}

/// The least index up to `last` that no member of the family reaches, if there is one.
std::optional<Integer> first_unreachable(const Sequence& family, const LastIndex& last, Budget& budget);

/// Whether the largest values up to `last` are themselves a member, given that there is one.
bool largest_is_member(const Sequence& family, const LastIndex& last, Budget& budget);

/// Whether each of these steps takes every non-negative value to another.
bool keeps_sign(const Sequence& family, const Range& steps, Budget& budget);

/// A bound from below on what a read can reach, whether or not a member can go on from there.
Formula lowest_reached(const Read& read);

/// The values of those members of a family that go on up to a last index. There must be such a member.
class LastingValues {
 public:
  LastingValues(Sequence family, LastIndex last, Budget& budget);

  /// Every such member lies between these two.
  Formula highest(const Formula& index) const;
  Formula lowest(const Formula& index) const;
  /// Whether they may differ from the ends of what can be reached.
  bool has_dead_ends() const { return may_turn_ || floor_; }
  /// Whether members were shown to take them.
  bool takes_highest() const { return takes_highest_; }
  bool takes_lowest() const { return takes_lowest_; }

 private:
  Formula floor_at(const Formula& index) const { return floor_ ? floor_->at(index) : 0; }

  Sequence family_;
  LastIndex last_;
  std::optional<AffineForm> step_;
  bool may_turn_ = false;  ///< Some factor may be negative.
  std::optional<Formula> floor_;
  bool takes_highest_ = false;
  bool takes_lowest_ = false;
};

}  // namespace sgdcert
