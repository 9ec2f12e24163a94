#pragma once

#include <unordered_map>

#include "recurrence/families/members.hpp"

namespace sgdcert {

/// The families that a statement reads, directly or through other sequences.
class FamilyReads {
 public:
  /// Throws Undecided if a sequence depends on a family in a way that was not shown to be increasing.
  FamilyReads(const Formula& formula, const Range& range, Budget& budget);

  /// Throws InputError if some family has no member that goes far enough, and Undecided if that is not clear.
  void require_members() const;
  const Horizons& horizons() const { return horizons_; }
  /// Whether some sequence's step reads a family.
  bool is_nested() const { return is_nested_; }
  /// Whether each family's largest values form one of its members.
  bool largest_values_are_members() const;
  /// Whether any values that the formula reads at k or later belong to members that go on.
  bool all_values_go_on(const Formula& formula, const Integer& k) const;

  struct End {
    Formula value;
    bool is_taken;  ///< Otherwise it is only a bound.
  };
  /// The ends of a read's values, over the members that go on. These need `require_members` first.
  End highest(const Read& read) const;
  End lowest(const Read& read) const;
  /// Whether they may differ from the ends of what can be reached.
  bool has_dead_ends() const;

 private:
  void require_increasing(const Sequence& sequence) const;
  /// Null where going on asks nothing more of the read, or where it is not of a plain family.
  const LastingValues* lasting(const Read& read) const;

  Budget& budget_;
  Horizons horizons_;
  std::vector<Formula> reads_;
  bool is_nested_ = false;
  mutable std::unordered_map<Sequence, LastingValues> lasting_;
};

struct Corners {
  /// With families read at their largest, this implies the original for all their members.
  Formula condition;
  /// The part of it that stands for each relation of the original.
  std::vector<Formula> parts;
  /// Whether, where it fails, the original fails for values that can be reached.
  bool is_sharp = true;
  /// Whether members that go on were shown to take those values.
  bool is_taken = false;
};

/// With `lasting`, only for the members that go on.
Corners corners_of(const Formula& condition, const FamilyReads* lasting = nullptr);

/// False says nothing. Throws as `holds_throughout` does.
bool holds_for_all_members(const Formula& condition, const Range& range, Budget& budget);

/// A bound on a formula for all members, which must read each family at one index. Throws Undecided unless
/// it is shown to be monotone in each.
FamilyReads::End highest_value(const Formula& formula, const Range& range, const FamilyReads& families,
                               Budget& budget);

}  // namespace sgdcert
