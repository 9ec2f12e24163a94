#pragma once

#include "linalg/symmetric_ball.hpp"

namespace sgdcert::linalg {

enum class End { least, largest };

/// Encloses an extreme eigenvalue: from outside by a shifted Cholesky factorization, and from inside by a
/// Rayleigh quotient. It aims at `digits` digits of the eigenvalue plus `offset`, as far as the Real allows.
template <class Real>
BasicInterval<Real> extreme_eigenvalue(const SymmetricBall<Real>& ball, End end, int digits,
                                       const Real& offset = Real(0));

}  // namespace sgdcert::linalg
