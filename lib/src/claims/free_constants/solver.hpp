#pragma once

// Questions to Z3. Every variable is a real number, the index too.

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "numeric/budget.hpp"
#include "sgdcert/formula/formula.hpp"

namespace sgdcert::free_constants {

/// Values for variables.
using Point = std::unordered_map<Formula, Rational>;

struct Solution {
  enum class Kind { none, found, undecided };

  Kind kind = Kind::undecided;
  /// Only a candidate: irrational values are rounded, and atoms may have values that they cannot take.
  Point point;
  /// There were no such atoms, so a solution exists near the point.
  bool is_real = false;
};

class Solver {
 public:
  explicit Solver(Budget& budget);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Looks for a point at which every fact is defined and true, and the goal is undefined or false. Spends
  /// about `work` at most. It answers `none` once so many orders of the unknowns agree.
  Solution solve(const std::vector<Formula>& facts, const Formula& goal, double work, std::size_t orders);

 private:
  class Session;

  Budget& budget_;
  std::unique_ptr<Session> session_;  ///< Made on first use, which takes milliseconds.
};

}  // namespace sgdcert::free_constants
