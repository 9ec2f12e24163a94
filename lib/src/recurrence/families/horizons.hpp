// Which sequences a statement reads, and how far.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "numeric/budget.hpp"
#include "recurrence/goals.hpp"
#include "sgdcert/recurrence/queries.hpp"

namespace sgdcert {

inline LastIndex later_of(const LastIndex& a, const LastIndex& b) {
  return a && b ? LastIndex(std::max(*a, *b)) : std::nullopt;
}

/// Whether a formula's value depends on which member of some family is taken.
bool reads_family(const Formula& formula);
/// The outermost reads that do.
std::vector<Formula> family_reads_in(const Formula& formula);
/// Whether two of the reads are of one sequence.
bool reads_twice(const std::vector<Formula>& reads);

/// The last index at which a formula reads any given sequence, by itself or in a sum.
LastIndex last_index_read(const Formula& formula, const Range& range, Budget& budget);

/// For each sequence that depends on a family, the last index that is needed of it.
class Horizons {
 public:
  explicit Horizons(Budget& budget) : budget_(&budget) {}

  /// These throw Undecided where a family stands in an index, a start or a sum with two moving ends.
  void add(const Formula& formula, const Range& range);
  void add(const Sequence& sequence, const LastIndex& last);

  const std::vector<Sequence>& sequences() const { return order_; }
  bool has(const Sequence& sequence) const { return last_.contains(sequence); }
  const LastIndex& last(const Sequence& sequence) const { return last_.at(sequence); }
  Range steps(const Sequence& sequence) const;

 private:
  Budget* budget_;
  std::unordered_map<Sequence, LastIndex> last_;
  std::vector<Sequence> order_;
};

}  // namespace sgdcert
