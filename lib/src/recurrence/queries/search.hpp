#pragma once

#include <functional>

#include "recurrence/queries/ladder.hpp"
#include "recurrence/queries/scanner.hpp"
#include "sgdcert/recurrence/queries.hpp"

namespace sgdcert {

/// What a search for an index found. Families are read at their largest.
struct Search {
  /// An index at which the condition has the wanted truth.
  std::optional<Integer> index;
  /// Whether no smaller index has; without an index, whether none has.
  bool is_complete = false;
  /// The condition has the other truth at every index below this one.
  Integer cleared_below;
  std::string method;
  /// Why the search is not complete.
  std::string obstacle;
  /// The precision at which the index was decided, unless an expansion gave it.
  std::optional<std::size_t> level;
};

/// Looks at an index where the scan stopped, and says whether to settle for it. It is told whether the
/// condition is known to have the wanted truth there.
using Acceptance = std::function<bool(const Integer& index, bool is_known)>;

Search search(const Formula& condition, bool wanted, const Range& range, Ladder& ladder,
              const Acceptance& accept = {});

/// Whether a condition holds on all of a range. Throws Undecided if neither that nor a failure is found.
bool holds_throughout(const Formula& condition, const Range& range, Budget& budget);

/// The largest value on a span, to so many digits if the precision allows.
Interval largest_on(const Formula& formula, const Span& span, int digits, Ladder& ladder);

/// The least upper bound over all indices from `first` on. Throws Undecided if no finite or infinite one is
/// found.
Interval supremum_from(const Formula& formula, const Integer& first, int digits, Ladder& ladder);

}  // namespace sgdcert
