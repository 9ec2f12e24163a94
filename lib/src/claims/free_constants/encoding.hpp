#pragma once

// Formulas as Z3's terms. Z3 gives x/0 some value, so each term comes with the condition under which the
// formula is defined, and means nothing elsewhere.

#include <z3++.h>

#include <map>
#include <unordered_map>

#include "claims/free_constants/atoms.hpp"

namespace sgdcert::free_constants {

class Encoding {
 public:
  /// If `clears_denominators`, relations are stated on the signs of polynomial factors. That takes fewer
  /// unknowns than Z3's own division does, at a higher degree.
  Encoding(z3::context& context, bool clears_denominators, Budget& budget)
      : context_(context), clears_denominators_(clears_denominators), budget_(budget) {}

  z3::expr defined(const Formula& formula);
  z3::expr truth(const Formula& condition);
  z3::expr holds(const Formula& condition) { return defined(condition) && truth(condition); }
  z3::expr obeys(const Rule& rule) {
    return implies(holds(rule.when) && defined(rule.then), truth(rule.then));
  }

  /// How many operations went into the terms so far.
  std::size_t size() const { return size_; }
  /// Those met so far.
  const std::vector<std::pair<Formula, z3::expr>>& variables() const { return variables_; }
  const std::vector<Formula>& atoms() const { return atoms_; }
  /// Whether the basic rules say all there is to say, so that any solution is a real one.
  bool is_exact() const { return is_exact_; }
  /// That the atoms with no variable lie in their enclosures.
  std::vector<Formula> enclosures();

 private:
  /// A product of terms, by their positions in `terms_`, each with a whole exponent. Where the formula is
  /// defined, a term with a negative exponent is not zero.
  using Factors = std::map<unsigned, int>;

  const Factors& value(const Formula& formula);
  Factors compute(const Formula& formula);
  Factors power(const Formula& formula);
  Factors unknown(const Formula& formula);
  Factors single(const z3::expr& term);
  Factors add(const Factors& a, const Factors& b, bool subtracts);
  Factors divide(const Factors& a, const Factors& b);
  Factors select(const z3::expr& condition, const Factors& a, const Factors& b);
  /// The product of the factors whose exponents have this sign.
  z3::expr part(const Factors& factors, int sign);
  z3::expr is_zero(const Factors& factors);
  z3::expr is_negative(const Factors& factors);
  z3::expr domain(const Formula& formula);
  z3::expr unknown_truth();
  z3::expr fresh(const z3::sort& sort);
  const std::optional<Ends>& ends(const Formula& formula);

  z3::context& context_;
  bool clears_denominators_;
  Budget& budget_;
  bool is_exact_ = true;
  int fresh_count_ = 0;
  std::size_t size_ = 0;
  std::vector<z3::expr> terms_;
  std::unordered_map<unsigned, unsigned> positions_;
  std::unordered_map<Formula, Factors> values_;
  std::unordered_map<Formula, z3::expr> domains_;
  std::unordered_map<Formula, std::optional<Ends>> ends_;
  std::vector<std::pair<Formula, z3::expr>> variables_;
  std::vector<Formula> atoms_;
};

}  // namespace sgdcert::free_constants
