#pragma once

// The formulas of checker.v, and the same arithmetic on them. Coq trusts none of this: it only lets the
// search know which certificates Coq will accept.

#include <optional>
#include <string>
#include <vector>

#include "sgdcert/formula/formula.hpp"

// clang-format off
#define SGDCERT_TERM_RELATIONS Le: case Lt: case Eq: case And
// clang-format on

namespace sgdcert::coq {

/// A term or a condition. The kinds are the constructors in checker.v.
struct Term {
  enum class Kind {
    Num,
    K,
    U,
    Add,
    Sub,
    Mul,
    Div,
    Neg,
    Pow,
    Min,
    Max,
    Abs,
    IfLe,
    IfLt,
    Le,
    Lt,
    Eq,
    And,
    Not
  };

  Kind kind = Kind::Num;
  std::vector<Term> parts = {};
  Integer number = 0;  ///< Of `Num`, or the exponent of `Pow`.
};

/// For a formula in `index()` and `state()`. Throws Undecided unless it is rational and of moderate size.
Term term_of(const Formula& formula);
/// Whether U is absent.
bool is_fixed(const Term& term);
/// The factor of U, if the term is affine in it.
std::optional<Term> slope_of(const Term& term);

/// As a value of the checker's own type.
std::string constructor_text(const Term& term);
/// As the real expression or the proposition that it stands for.
std::string real_text(const Term& term, const std::string& index, const std::string& value);
/// With brackets if it is negative.
std::string integer_text(const Integer& n);

}  // namespace sgdcert::coq
