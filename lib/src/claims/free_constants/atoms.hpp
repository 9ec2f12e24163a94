#pragma once

// Z3 decides polynomial relations only. Any other part of a formula is an atom: an unknown of which some
// true facts are stated. That loses proofs, and makes none.

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "numeric/budget.hpp"
#include "sgdcert/formula/formula.hpp"

namespace sgdcert::free_constants {

/// Wherever both are defined and `when` holds, so does `then`.
struct Rule {
  Formula when;
  Formula then;
};

/// Each rule slows Z3, so they come in tiers: signs, square roots and whole steps of an exponent; then
/// monotonicity and the tangents of convex and concave functions; then bounds of higher order.
using RuleTiers = std::array<std::vector<Rule>, 3>;

RuleTiers rules_for(const std::vector<Formula>& atoms);

/// Whether the formula is a whole number at every whole index, by its shape.
bool is_evidently_whole(const Formula& formula);

using Ends = std::pair<Rational, Rational>;

/// Short rationals around a formula with no variable, if it is defined and of moderate size.
std::optional<Ends> rational_ends(const Formula& constant, Budget& budget);

}  // namespace sgdcert::free_constants
