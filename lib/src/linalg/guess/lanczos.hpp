#pragma once

#include <functional>

#include "linalg/matrix.hpp"

namespace sgdcert::linalg {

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
