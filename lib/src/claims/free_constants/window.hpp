#pragma once

// Turns the values of sequences that a few formulas read into unknowns, tied together by the steps between
// them. Every member of every family satisfies the facts, provided that the steps are defined.

#include <unordered_map>
#include <vector>

#include "sgdcert/formula/formula.hpp"

namespace sgdcert::free_constants {

/// For some sequences, a condition on their `state()` that all their values meet.
using Invariants = std::unordered_map<Sequence, Formula>;

/// The formula with each sum and product as a sequence or written out. Throws Undecided if one is neither.
Formula without_totals(const Formula& formula, const std::vector<Formula>& constants);

/// The values of sequences in a formula, but for numbers that the engine is better at.
std::vector<Formula> open_reads(const Formula& formula);
/// The index of a read, as k + n or n. Throws Undecided if it has another form.
const Formula::Line& position_of(const Formula& read);
Integer start_of(const Sequence& recurrence);

/// What the `given` lines, or an invariant, say of one value.
struct GivenFact {
  enum class Origin { start, step, sign, invariant };

  Origin origin;
  Formula read;
  Formula condition;
};

class Window {
 public:
  /// The most steps that are unrolled from a start.
  static constexpr int reach = 40;

  Window(const std::vector<Formula>& formulas, const Invariants& invariants);

  /// The facts hold only from this index on. Empty if no read moves with the index.
  const std::optional<Integer>& least_index() const { return least_index_; }
  /// One of the formulas, with each read at k + n or n. Adds to the unknowns and the facts.
  Formula resolve(const Formula& formula);
  /// Each follows those that its facts read.
  const std::vector<Formula>& unknowns() const { return unknowns_; }
  const std::vector<GivenFact>& facts() const { return facts_; }

 private:
  struct Offsets {
    Integer lowest;
    Integer highest;
  };

  void cover(const Formula& formula);
  void add_unknown(const Formula& read);

  const Invariants& invariants_;
  std::unordered_map<Sequence, Offsets> offsets_;
  std::vector<Formula> unknowns_;
  std::optional<Integer> least_index_;
  std::vector<GivenFact> facts_;
};

}  // namespace sgdcert::free_constants
