#include "sgdcert/formula/system.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace sgdcert {
namespace {

void collect_sequences(const Formula& formula, std::unordered_set<Formula>& seen,
                       std::vector<Sequence>& found) {
  if (!formula.contains(Op::recurrence) || !seen.insert(formula).second) return;
  for (const Formula& operand : formula.operands()) collect_sequences(operand, seen, found);
  if (formula.op() == Op::recurrence) found.emplace_back(formula);
}

/// Equal sums are one node, yet a shared sum links nothing unless it reads a given sequence.
std::vector<Sequence> given_sequences_in(const Formula& formula) {
  std::unordered_set<Formula> seen;
  std::vector<Sequence> found;
  collect_sequences(formula, seen, found);
  std::erase_if(found, [](const Sequence& each) { return each.given() == Given::running_total; });
  return found;
}

}  // namespace

System::System(std::vector<Sequence> sequences)
    : sequences_(std::make_shared<const std::vector<Sequence>>(std::move(sequences))),
      count_(sequences_->size()) {}

System System::read_by(const Formula& formula) {
  std::unordered_set<Formula> seen;
  std::vector<Sequence> found;
  collect_sequences(formula, seen, found);
  return System(std::move(found));
}

std::span<const Sequence> System::sequences() const {
  return sequences_ ? std::span(*sequences_).first(count_) : std::span<const Sequence>();
}

System System::prefix(std::size_t count) const {
  System result = *this;
  result.count_ = std::min(count, count_);
  return result;
}

System System::linked_to(const Formula& formula) const {
  std::vector<Sequence> pending = given_sequences_in(formula);
  if (pending.empty()) return {};
  std::unordered_map<Sequence, std::vector<Sequence>> neighbours;
  for (const Sequence& reader : sequences()) {
    for (const Sequence& read : given_sequences_in(reader.recurrence())) {
      neighbours[reader].push_back(read);
      neighbours[read].push_back(reader);
    }
  }
  std::unordered_set<Sequence> linked;
  while (!pending.empty()) {
    const Sequence next = pending.back();
    pending.pop_back();
    if (linked.insert(next).second) std::ranges::copy(neighbours[next], std::back_inserter(pending));
  }
  std::vector<Sequence> kept;
  std::ranges::copy_if(sequences(), std::back_inserter(kept),
                       [&](const Sequence& each) { return linked.contains(each); });
  return System(std::move(kept));
}

System System::replace(const std::vector<std::pair<Formula, Formula>>& replacements) const {
  std::vector<Sequence> replaced;
  for (const Sequence& each : sequences()) replaced.emplace_back(each.recurrence().replace(replacements));
  return System(std::move(replaced));
}

}  // namespace sgdcert
