#pragma once

// Nothing in this folder is trusted. What it finds goes to `check`.

#include <utility>

#include "certificate/certificate.hpp"

namespace sgdcert::certificate {

enum class Depth {
  quick,     ///< Bounds and signs of coefficients.
  thorough,  ///< Then longer detours, linear programs and sums of squares.
};

struct Found {
  std::optional<Certificate> certificate;
  std::vector<Formula> used;  ///< The hypotheses that it needs.
  /// Values of the unknowns at which, in floating point, the hypotheses hold and the goal does not.
  std::optional<std::vector<std::pair<Formula, Rational>>> suspect;
};

/// Gives up when the budget runs out.
Found search(const Question& question, Depth depth, Budget& budget);

/// The distinct parts, at any depth, that are not arithmetic and not conditions. Operands come first.
std::vector<Formula> atoms_in(const std::vector<Formula>& formulas);

/// The known relations that a step cites.
std::vector<Formula> citations_of(const Step& step);

}  // namespace sgdcert::certificate
