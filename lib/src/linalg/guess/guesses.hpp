#pragma once

#include <functional>
#include "linalg/ball_matrix.hpp"
#include "linalg/matrix.hpp"

namespace sgdcert::linalg {

/// Untrusted sums over the powers of a matrix G, by repeated squaring.
template <class Real>
class PowerSums {
 public:
  /// Throws NeedsPrecision unless the powers die away.
  explicit PowerSums(const BallMatrix<Real>& g);

  /// The sum of G^k R G^kT over k >= 0, to a few digits.
  BallMatrix<Real> congruences(const BallMatrix<Real>& r) const;
  /// The inverse of I - G, to nearly all digits.
  BallMatrix<Real> resolvent() const;

 private:
  BallMatrix<Real> by_doubling(BallMatrix<Real> sum) const;

  std::vector<Matrix<Real>> powers_;
  std::vector<Matrix<Real>> transposes_;
  /// For a mode's tiny matrix, the results for each packed entry of R.
  std::vector<BallMatrix<Real>> tabulated_;
};

template <class Real>
struct Eigenpair {
  Real value;
  Vector<Real> vector;
};

/// An untrusted guess at the largest eigenvalue of a symmetric operator. It stops once the residual is
/// below `tolerance` times the value, or after 300 products.
template <class Real>
Eigenpair<Real> top_eigenpair(std::size_t size, const std::function<Vector<Real>(const Vector<Real>&)>& apply,
                              double tolerance);

}  // namespace sgdcert::linalg
