#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "sgdcert/formula/formula.hpp"

namespace sgdcert {

/// Sequences that are given together, as the `given` lines above a statement are. A line that reads a family
/// can limit it, so it binds a statement that never reads the line itself. Copies are cheap.
class System {
 public:
  System() = default;
  explicit System(std::vector<Sequence> sequences);
  /// The sequences and running totals that a formula reads at any depth. Each follows those that it reads.
  static System read_by(const Formula& formula);

  std::span<const Sequence> sequences() const;
  System prefix(std::size_t count) const;
  /// Those that a chain of shared sequences links to the formula, the ones that it reads among them.
  System linked_to(const Formula& formula) const;
  /// As `Formula::replace`, in every sequence.
  System replace(const std::vector<std::pair<Formula, Formula>>& replacements) const;

 private:
  std::shared_ptr<const std::vector<Sequence>> sequences_;
  std::size_t count_ = 0;
};

}  // namespace sgdcert
