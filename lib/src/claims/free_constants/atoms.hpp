#pragma once

// Z3 decides polynomial relations only. Any other part of a formula is an unknown, of which it is told the
// certificates' laws.

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "certificate/laws.hpp"
#include "numeric/budget.hpp"

namespace sgdcert::free_constants {

/// Wherever both are defined and `when` holds, so does `then`.
struct Rule {
  Formula when;
  Formula then;
};

using RuleTiers = std::array<std::vector<Rule>, certificate::last_tier + 1>;

RuleTiers rules_for(const std::vector<Formula>& atoms);

using Ends = std::pair<Rational, Rational>;

/// Short rationals around a formula with no variable, if it is defined and of moderate size.
std::optional<Ends> rational_ends(const Formula& constant, Budget& budget);

}  // namespace sgdcert::free_constants
