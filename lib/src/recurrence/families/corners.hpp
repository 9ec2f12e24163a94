// From statements about all members of families to statements about single sequences.
#pragma once

#include "recurrence/families/family_reads.hpp"

namespace sgdcert {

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
