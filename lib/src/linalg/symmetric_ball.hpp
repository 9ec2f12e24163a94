#pragma once

#include <functional>

#include "linalg/matrix.hpp"
#include "numeric/real.hpp"

namespace sgdcert::linalg {

/// A symmetric matrix A with |A(i, j) - centre(i, j)| <= spread(i) spread(j). By Cauchy-Schwarz, A - centre
/// lies between -D and D in the order of symmetric matrices, for the diagonal D = size spread^2. Scaling a
/// row and its column scales the bound with them, so badly scaled features cost no accuracy.
template <class Real>
struct SymmetricBall {
  explicit SymmetricBall(std::size_t size) : centre(size, size), spread(size) {}

  std::size_t size() const { return spread.size(); }
  bool is_finite() const;
  /// Copies the upper triangle of the centre to the lower.
  void mirror() {
    for (std::size_t i = 0; i < size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) centre[i][j] = centre[j][i];
    }
  }
  /// Encloses A x.
  std::vector<BasicInterval<Real>> times(const Vector<Real>& x) const;

  Matrix<Real> centre;
  Vector<Real> spread;
};

/// With weights w, spread(i) = w(i) sqrt(max_j radius(i, j) / (w(i) w(j))) covers every radius, since the
/// maxima for i and for j both reach that of entry (i, j).
template <class Real, class Entry>
SymmetricBall<Real> ball_of_entries(std::size_t size, const Entry& entry) {
  SymmetricBall<Real> ball(size);
  Vector<Real> weights(size);
  for (std::size_t i = 0; i < size; ++i) {
    weights[i] = sqrt(BasicInterval<Real>(entry(i, i)).magnitude());
    if (!(weights[i] > Real(0)) || !isfinite(weights[i])) weights[i] = Real(1);
  }
  Vector<Real> worst(size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i; j < size; ++j) {
      const auto& range = BasicInterval<Real>(entry(i, j));
      ball.centre[i][j] = range.midpoint();
      const Real share = rounding::div_up(rounding::div_up(range.radius(), weights[i]), weights[j]);
      worst[i] = std::max(worst[i], share);
      worst[j] = std::max(worst[j], share);
    }
  }
  for (std::size_t i = 0; i < size; ++i)
    ball.spread[i] = rounding::mul_up(weights[i], rounding::sqrt_up(worst[i]));
  ball.mirror();
  return ball;
}

/// An entry that is given as x lies within relative |x| + absolute of it.
template <class Real>
struct EntryError {
  BasicInterval<Real> relative;
  BasicInterval<Real> absolute;
};

template <class Real>
struct RowSource {
  std::size_t rows;
  std::size_t columns;
  /// Writes `count` rows from row `first` on. It is called from several threads.
  std::function<void(std::size_t first, std::size_t count, View<Real> out)> write;
  EntryError<Real> error;
};

/// The sum of a a^T over the rows a, divided by `divisor`.
template <class Real>
SymmetricBall<Real> gram(const RowSource<Real>& source, std::size_t divisor);

enum class End { least, largest };

/// Encloses an extreme eigenvalue: from outside by a shifted Cholesky factorization, and from inside by a
/// Rayleigh quotient. It aims at `digits` digits of the eigenvalue plus `offset`, as far as the Real allows.
template <class Real>
BasicInterval<Real> extreme_eigenvalue(const SymmetricBall<Real>& ball, End end, int digits,
                                       const Real& offset = Real(0));

}  // namespace sgdcert::linalg
