#pragma once

#include "recurrence/families/family_reads.hpp"

namespace sgdcert {

/// What a statement's members must obey beside their own lines as far as those are read: every line that is
/// linked to the statement, up to the last index that it reads of any sequence. A proof may ignore them. A
/// counter-example, or a value that is said to be taken, may not. Nothing is worked out before it is asked.
class LinkedLines {
 public:
  LinkedLines(Formula formula, Range range, System given, const FamilyReads& families, Budget& budget)
      : formula_(std::move(formula)),
        range_(std::move(range)),
        given_(std::move(given)),
        families_(families),
        budget_(budget),
        horizons_(budget) {}

  /// Whether any members of the families that are read were shown to extend to a solution of all the lines.
  bool allow_any_members();
  /// Whether those members do that take all the largest values.
  bool allow_largest_members();
  /// Says which line stands in the way of any members, if one does.
  const std::string& obstacle() const { return obstacle_; }

 private:
  bool find_horizons();
  bool is_harmless(const Sequence& sequence);
  bool holds_at_largest(const Sequence& sequence);

  Formula formula_;
  Range range_;
  System given_;
  const FamilyReads& families_;
  Budget& budget_;
  Horizons horizons_;
  bool has_horizons_ = false;
  std::optional<bool> allow_any_;
  std::optional<bool> allow_largest_;
  std::string obstacle_;
};

/// The condition at one index for particular members that obey every line as far as they must, and for which
/// it fails.
std::optional<Formula> failing_instance(const Formula& condition, const Integer& k,
                                        const FamilyReads& families, LinkedLines& links, Budget& budget);

}  // namespace sgdcert
