#include "linalg/guess/guesses.hpp"

namespace sgdcert::linalg {
namespace {

template <class Real>
Matrix<Real> times(const Matrix<Real>& a, const Matrix<Real>& b) {
  Matrix<Real> c(a.rows(), b.columns());
  multiply(a, b, c);
  return c;
}

template <class Real>
BallMatrix<Real> as_exact(const Matrix<Real>& a) {
  return matrix_of(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) {
    return Ball<Real>{size_of(a(i, j)) < least_size ? Real{} : a(i, j), 0};
  });
}

}  // namespace

template <class Real>
PowerSums<Real>::PowerSums(const BallMatrix<Real>& g) {
  const auto most_doublings = static_cast<std::size_t>(-std::ilogb(unit<Real>()));
  for (BallMatrix<Real> power = as_exact(g.centres); powers_.empty() || !(norm_bound(power) < 0x1p-12);
       power = as_exact(times(power.centres, power.centres))) {
    if (powers_.size() > most_doublings) throw NeedsPrecision("the mean does not settle");
    powers_.push_back(power.centres);
    transposes_.push_back(transposed(power).centres);
  }
  for (std::size_t b = 0; g.rows() <= 2 && b < g.rows(); ++b) {
    for (std::size_t a = 0; a <= b; ++a) {
      BallMatrix<Real> basis(g.rows(), g.rows());
      basis.centres(a, b) = basis.centres(b, a) = Real(1);
      tabulated_.push_back(by_doubling(basis));
    }
  }
}

template <class Real>
BallMatrix<Real> PowerSums<Real>::by_doubling(BallMatrix<Real> sum) const {
  Matrix<Real> half = sum.centres;
  for (std::size_t j = 0; j < powers_.size(); ++j) {
    multiply(powers_[j], sum.centres, half);
    add_product(half, transposes_[j], sum.centres);
  }
  return exact_centres(sum);
}

template <class Real>
BallMatrix<Real> PowerSums<Real>::congruences(const BallMatrix<Real>& r) const {
  if (tabulated_.empty()) return by_doubling(r);
  return matrix_of(r.rows(), r.rows(), [&](std::size_t i, std::size_t j) {
    Ball<Real> sum;
    for (std::size_t b = 0; b < r.rows(); ++b) {
      for (std::size_t a = 0; a <= b; ++a) {
        sum.centre = sum.centre + r.centres(a, b) * tabulated_[packed(a, b)].centres(i, j);
      }
    }
    return sum;
  });
}

template <class Real>
BallMatrix<Real> PowerSums<Real>::resolvent() const {
  Matrix<Real> power = powers_.front();
  Matrix<Real> sum = diagonal(power.rows(), exact_ball<Real>(1)).centres;
  // Six more squarings take 2^-12 below every unit.
  for (std::size_t j = 0; j < powers_.size() + 6; ++j) {
    add_product(power, Matrix<Real>(sum), sum);
    power = as_exact(times(power, power)).centres;
  }
  return as_exact(sum);
}

SGDCERT_INSTANTIATE_CLASS(PowerSums)

}  // namespace sgdcert::linalg
