#include "linalg/ball_matrix.hpp"

#include "linalg/cholesky.hpp"

namespace sgdcert::linalg {
namespace {

/// The doubles that a product's radius is made of. Those that are not zero are at least `least_size`.
template <class Real>
struct Factor {
  Factor(const BallMatrix<Real>& x, double rounding)
      : centres(x.centres), sizes(x.rows(), x.columns()), errors(x.rows(), x.columns()) {
    for (std::size_t i = 0; i < x.rows(); ++i) {
      for (std::size_t j = 0; j < x.columns(); ++j) {
        const double size = size_of(centres(i, j));
        if (size + x.radii(i, j) == 0) continue;
        // Dropping a negligible centre keeps the kernels from subnormal numbers, and lets them skip it.
        if (size < least_size) centres(i, j) = Real{};
        errors(i, j) = x.radii(i, j) + rounding * size + 2 * least_size;
        sizes(i, j) = size + errors(i, j);
      }
    }
  }

  Matrix<Real> centres;
  Matrix<double> sizes;
  Matrix<double> errors;
};

}  // namespace

// |A B - fl(a b)| <= |a| (rad B + depth u |b|) + rad A (|b| + rad B). No product of the radii's factors
// underflows, and the floor in `errors` is far above the underflows of the centres.
template <class Real>
BallMatrix<Real> product(const BallMatrix<Real>& a, const BallMatrix<Real>& b) {
  const Factor<Real> left(a, 0);
  const Factor<Real> right(b, second_order * product_depth(a.columns()) * unit<Real>());
  BallMatrix<Real> c(a.rows(), b.columns());
  multiply(left.centres, right.centres, c.centres);
  add_product(left.sizes, right.errors, c.radii);
  add_product(left.errors, right.sizes, c.radii);
  for (std::size_t i = 0; i < c.rows(); ++i) {
    for (std::size_t j = 0; j < c.columns(); ++j) c.radii(i, j) *= padding<many_roundings>;
  }
  return c;
}

template <class Real>
bool is_positive_definite(const BallMatrix<Real>& a) {
  const auto entry = [&](std::size_t i, std::size_t j) {
    return BasicInterval<Real>::ball(a.centres(i, j), Real(a.radii(i, j)));
  };
  return Cholesky<Real>::proves_definite(ball_of_entries<Real>(a.rows(), entry));
}

#undef SGDCERT_INSTANTIATE
#define SGDCERT_INSTANTIATE(Real)                                                      \
  template BallMatrix<Real> product(const BallMatrix<Real>&, const BallMatrix<Real>&); \
  template bool is_positive_definite(const BallMatrix<Real>&);
SGDCERT_FOR_EACH_REAL(SGDCERT_INSTANTIATE)

}  // namespace sgdcert::linalg
