
#include "analysis/plan/steps_search.hpp"

namespace sgdcert::analysis {
namespace {

/// A search with no end keeps trying to prove that there is no such index, which costs more than finding one.
Finding first_where(const Formula& condition, const Range& range, const Options& options) {
  if (!range.last) {
    Finding near =
        first_index(condition, {range.first, range.first + (Integer(1) << 64)}, with_effort(options, 0.01));
    if (near.exact) return near;
  }
  return first_index(condition, range, options);
}

}  // namespace

StepsFound search_formulas(const std::vector<Candidate>& candidates, const Goal& goal,
                           const Options& options) {
  StepsFound found;
  std::vector<Candidate> open = candidates;
  // A search that did not end may do so once another formula has given it an end.
  for (bool has_new_end = true; std::exchange(has_new_end, false);) {
    std::vector<Candidate> still_open;
    for (Candidate& candidate : open) {
      Range& range = candidate.range;
      if (found.enough && (!range.last || *range.last >= *found.enough)) range.last = *found.enough - 1;
      if (range.last && *range.last < range.first) continue;
      const Finding first =
          first_where(goal.met_by(candidate.value), range, with_effort(options, 1.0 / candidates.size()));
      if (first.verdict != Verdict::proved) {
        found.obstacle = first.reason;
        still_open.push_back(candidate);
      } else if (first.exact) {
        found.enough = first.exact->numerator();
        has_new_end = !still_open.empty();
      }
    }
    open = std::move(still_open);
  }
  found.never = open.empty() && !found.enough;
  found.missed_below = open.empty() ? found.enough.value_or(0) : Integer(0);
  return found;
}

}  // namespace sgdcert::analysis
