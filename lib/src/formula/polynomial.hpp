#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "sgdcert/numeric/rational.hpp"

namespace sgdcert {

using AtomId = std::size_t;

/// A rational combination of monomials, with no zero coefficient. Its user gives the atoms their meaning.
template <class Exponent>
class BasicPolynomial {
 public:
  /// A product of powers of atoms, sorted by atom.
  using Monomial = std::vector<std::pair<AtomId, Exponent>>;

  BasicPolynomial() = default;
  explicit BasicPolynomial(const Rational& coefficient, Monomial monomial = {}) {
    add(std::move(monomial), coefficient);
  }

  const std::map<Monomial, Rational>& terms() const { return terms_; }
  bool empty() const { return terms_.empty(); }
  std::optional<Rational> rational() const {
    if (empty()) return 0;
    return terms_.size() == 1 && terms_.begin()->first.empty() ? std::optional(terms_.begin()->second)
                                                               : std::nullopt;
  }

  void add(Monomial monomial, const Rational& coefficient) {
    const auto term = terms_.try_emplace(std::move(monomial)).first;
    if ((term->second += coefficient).sign() == 0) terms_.erase(term);
  }

  BasicPolynomial& operator+=(const BasicPolynomial& other) {
    for (const auto& [monomial, coefficient] : other.terms_) add(monomial, coefficient);
    return *this;
  }

  BasicPolynomial scaled(const Rational& factor) const {
    if (factor.sign() == 0) return {};
    BasicPolynomial result = *this;
    for (auto& term : result.terms_) term.second *= factor;
    return result;
  }

  friend BasicPolynomial operator+(BasicPolynomial a, const BasicPolynomial& b) { return std::move(a += b); }
  friend BasicPolynomial operator-(const BasicPolynomial& a, const BasicPolynomial& b) {
    return a + b.scaled(-1);
  }
  friend bool operator==(const BasicPolynomial&, const BasicPolynomial&) = default;
  friend bool operator<(const BasicPolynomial& a, const BasicPolynomial& b) { return a.terms_ < b.terms_; }

 private:
  std::map<Monomial, Rational> terms_;
};

/// That of normal forms. Certificates have whole exponents.
using Polynomial = BasicPolynomial<Rational>;
using Monomial = Polynomial::Monomial;

}  // namespace sgdcert
