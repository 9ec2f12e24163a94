#pragma once

#include <deque>
#include <unordered_map>

#include "formula/evaluator.hpp"
#include "formula/polynomial.hpp"
#include "numeric/budget.hpp"
#include "numeric/real.hpp"
#include "sgdcert/formula/formula.hpp"

namespace sgdcert {

/// A symbolic argument does not go through on this set of indices. It may on another.
class NotShown : public Undecided {
 public:
  using Undecided::Undecided;
};

/// The test's result, or false if it does not go through.
template <class Test>
bool is_shown(Test test) {
  try {
    return test();
  } catch (const NotShown&) {
    return false;
  } catch (const NeedsPrecision&) {
    return false;
  } catch (const Undefined&) {
    // Perhaps in a branch that is not taken. If not, the scan reports it.
    return false;
  }
}

/// The set of indices on which normal forms are to be valid.
class Domain {
 public:
  virtual ~Domain() = default;
  /// An interval that is positive, non-negative, and so on, only if the polynomial is so throughout.
  virtual Interval sign_range(const Polynomial& polynomial) = 0;
  /// A simpler formula with the same values, for a floor, a table entry or a value of a sequence. Otherwise
  /// checks that it is defined throughout, and throws NotShown if that is not clear.
  virtual std::optional<Formula> resolve(const Formula& formula) = 0;
};

/// Exact algebra on formulas. A formula becomes a polynomial in atoms, which proves that it is defined on the
/// domain. Equal polynomials are equal functions there; the converse may fail, which costs only completeness.
class NormalForms {
 public:
  enum class Kind {
    index,
    prime,  ///< Or a larger cofactor. Its exponent is kept in [0, 1).
    sum,    ///< A positive polynomial, raised to a power.
    log,
    exp,  ///< Of one monomial, so that exponents add.
    sin,
    cos,
    abs,
    positive_part,
    fraction,  ///< In [0, 1]: x - floor(x), or the truth of a condition.
    share,     ///< Any number in (0, 1].
    opaque,
  };

  struct Atom {
    Kind kind;
    Polynomial argument;
    Formula formula;
  };

  /// numerator * divisor, where the divisor is a positive monomial and the numerator is multiplied out.
  struct Cleared {
    Polynomial numerator;
    Monomial divisor;
  };

  NormalForms(Domain& domain, Budget& budget);

  /// A variable that stands for any number in (0, 1].
  static Formula share();

  Polynomial operator()(const Formula& formula);
  Formula formula(const Polynomial& polynomial) const;
  const Atom& atom(AtomId id) const { return atoms_[id]; }

  Polynomial multiply(const Polynomial& a, const Polynomial& b);
  Polynomial power(const Polynomial& base, const Rational& exponent);
  Polynomial exp(const Polynomial& x);
  Polynomial log(const Polynomial& x);
  Cleared cleared(const Polynomial& polynomial);
  bool is_zero(const Polynomial& x) {
    return x.empty() || (x.terms().size() > 1 && cleared(x).numerator.empty());
  }
  Interval sign_range(const Polynomial& polynomial);

 private:
  struct Factored {
    Rational coefficient;
    Monomial monomial;
  };

  Polynomial convert(const Formula& formula);
  Polynomial general_power(const Formula& formula);
  Polynomial larger(const Polynomial& a, const Polynomial& b);
  Polynomial absolute(const Polynomial& x);
  Polynomial wave(const Formula& formula);
  Polynomial branch(const Formula& formula);
  Polynomial rounded_down(const Formula& formula);
  Interval truth(const Formula& condition);

  Polynomial atom_for(Kind kind, const Polynomial& argument, const Formula& formula);
  bool is_positive(AtomId id);
  /// As one term whose atoms are all positive. Empty if the sign is not known.
  std::optional<Factored> factored(const Polynomial& x);
  /// The positive rational's primes, with their multiplicities.
  Monomial primes_of(const Rational& x);
  void add_product(Polynomial& sum, Rational coefficient, const Monomial& a, const Monomial& b) const;
  Polynomial natural_power(const Polynomial& base, long exponent);
  Polynomial multiplied_out(const Polynomial& x);
  [[noreturn]] void fail(const std::string& need, const Polynomial& subject) const;

  Domain& domain_;
  Budget& budget_;
  std::deque<Atom> atoms_;
  std::unordered_map<Formula, AtomId> atom_ids_;
  std::unordered_map<AtomId, bool> positive_;
  std::unordered_map<Formula, Polynomial> converted_;
  std::map<Polynomial, Interval> signs_;
};

}  // namespace sgdcert
