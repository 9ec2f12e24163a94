#pragma once

// A certificate shows that some relations imply a condition. It is a tree of case splits, with a list of
// steps at each node. A step adds one relation to what is known. The slack of a relation is its right side
// minus its left.

#include <optional>
#include <vector>

#include "numeric/budget.hpp"
#include "sgdcert/formula/formula.hpp"

namespace sgdcert::certificate {

/// Every variable is a real number, and `Formula::index()` a whole one.
struct Question {
  /// Parts that stand for real numbers, such as u(k). The searches take them to be bounded by those before
  /// them.
  std::vector<Formula> unknowns;
  std::vector<Formula> hypotheses;  ///< Relations, each of which holds if it is defined.
  Formula goal;                     ///< A condition, to be shown defined and true.
};

/// A goal that follows only from a contradiction.
inline Formula falsehood() { return Formula(0) < 0; }

enum class Sign { zero, positive, nonnegative };

inline Sign sign_of_slack(const Formula& relation) {
  return relation.op() == Op::less    ? Sign::positive
         : relation.op() == Op::equal ? Sign::zero
                                      : Sign::nonnegative;
}

/// An expression that is plainly not negative.
struct Evidence {
  enum class Kind {
    number,    ///< `formula`, which is not negative.
    slack,     ///< Of `formula`, a relation that is known.
    square,    ///< Of `formula`.
    multiple,  ///< `formula` times the one part, which is zero.
    sum,
    product,
  };

  Kind kind = Kind::sum;
  Formula formula = {};
  std::vector<Evidence> parts = {};
};

/// What its shape shows. Throws Undecided if that is not even a sign.
Sign sign_of(const Evidence& evidence);

/// One of `laws()`, for these parts.
struct LawUse {
  std::size_t law;
  Formula y;
  Formula z;
};

/// The relation follows from a law, or else from the identity slack * multiplier = total.
struct Step {
  Formula relation;
  Evidence multiplier = {Evidence::Kind::product};  ///< Positive.
  Evidence total = {};
  std::optional<LawUse> law = {};
};

struct Certificate {
  std::vector<Step> steps;
  /// With a split on a <= b, the first case knows that and the second b < a. With none, the goal or a
  /// falsehood is known.
  std::optional<Formula> split = {};
  std::vector<Certificate> cases = {};
};

/// Throws Undecided, with the first flaw, unless the certificate answers the question.
void check(const Question& question, const Certificate& certificate, Budget& budget);

}  // namespace sgdcert::certificate
