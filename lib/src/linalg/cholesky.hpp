#pragma once

#include <optional>

#include "linalg/symmetric_ball.hpp"

namespace sgdcert::linalg {

/// M = R^T R in floating point, with R upper triangular.
template <class Real>
class Cholesky {
 public:
  /// A factor near A + shift I, to guess with. Its diagonal is raised by about its rounding errors, so that
  /// a singular A has one too.
  static std::optional<Cholesky> approximate(const SymmetricBall<Real>& ball, const Real& shift);

  /// A factor near sign A - diag(floor). If there is one, that matrix is proved to be positive semidefinite.
  static std::optional<Cholesky> proving(const SymmetricBall<Real>& ball, int sign,
                                         const Vector<Real>& floor);

  /// The one proof of positive definiteness.
  static bool proves_definite(const SymmetricBall<Real>& ball) {
    return proving(ball, 1, Vector<Real>(ball.size(), tiny<Real>().hi())).has_value();
  }
  /// About how much `proving` gives away on entry j of the diagonal, where that is of size `diagonal`.
  static Real slack(const SymmetricBall<Real>& ball, std::size_t j, const Real& diagonal);

  const Matrix<Real>& upper() const { return upper_; }
  /// M^-1 x.
  Vector<Real> solve(Vector<Real> x) const;
  /// Replaces x by R^-1 x, for the leading block of R that has the size of x.
  void back_substitute(Vector<Real>& x) const;

 private:
  explicit Cholesky(std::size_t size) : upper_(size, size) {}
  static std::optional<Cholesky> of(const SymmetricBall<Real>& ball, int sign, const Vector<Real>& diagonal);
  bool factor_rows(std::size_t first, std::size_t last);

  Matrix<Real> upper_;
};

/// Positive m such that A + ridge I >= diag(m), in proportion to that matrix's diagonal.
template <class Real>
std::optional<Vector<Real>> diagonal_minorant(const SymmetricBall<Real>& ball,
                                              const BasicInterval<Real>& ridge, const Cholesky<Real>& factor);

}  // namespace sgdcert::linalg
