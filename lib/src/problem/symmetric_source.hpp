#pragma once

#include <functional>

#include "linalg/symmetric_ball.hpp"
#include "sgdcert/problem/linear_algebra.hpp"

namespace sgdcert {

struct SymmetricMatrix::Source {
  linalg::SymmetricBall<double> quick;
  /// The matrix at the working precision.
  std::function<linalg::SymmetricBall<BigFloat>()> precise;
  /// The rows that `precise` sums over, if it is a Gram matrix.
  std::size_t rows = 0;
};

}  // namespace sgdcert
