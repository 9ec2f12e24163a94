#pragma once

// Matrices with a radius for each entry. Iterative solvers guess with `exact_centres`, and check in balls.

#include "linalg/products.hpp"

namespace sgdcert::linalg {

/// A matrix of balls, laid out for the product kernels.
template <class Real>
struct BallMatrix {
  BallMatrix() = default;
  BallMatrix(std::size_t rows, std::size_t columns) : centres(rows, columns), radii(rows, columns) {}

  std::size_t rows() const { return radii.rows(); }
  std::size_t columns() const { return radii.columns(); }
  Ball<Real> operator()(std::size_t i, std::size_t j) const { return {centres(i, j), radii(i, j)}; }
  void set(std::size_t i, std::size_t j, const Ball<Real>& x) {
    centres(i, j) = x.centre;
    radii(i, j) = x.radius;
  }
  /// Keeps exact zeros and ones where nothing is added to them.
  void add(std::size_t i, std::size_t j, const Ball<Real>& x) {
    if (!x.is_zero()) set(i, j, (*this)(i, j).is_zero() ? x : (*this)(i, j) + x);
  }

  Matrix<Real> centres;
  Matrix<double> radii;
};

/// An entry is exactly zero if every term of it has a factor that is.
template <class Real>
BallMatrix<Real> product(const BallMatrix<Real>& a, const BallMatrix<Real>& b);

/// The matrix whose entry (i, j) is `entry(i, j)`.
template <class Entry>
auto matrix_of(std::size_t rows, std::size_t columns, Entry entry) {
  BallMatrix<decltype(entry(0, 0).centre)> result(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) result.set(i, j, entry(i, j));
  }
  return result;
}

template <class Real>
BallMatrix<Real> diagonal(std::size_t order, const Ball<Real>& x) {
  return matrix_of(order, order, [&](std::size_t i, std::size_t j) { return i == j ? x : Ball<Real>(); });
}

template <class Real>
BallMatrix<Real> transposed(const BallMatrix<Real>& a) {
  return matrix_of(a.columns(), a.rows(), [&](std::size_t i, std::size_t j) { return a(j, i); });
}

/// The top left corner, padded with zeros if it is the larger.
template <class Real>
BallMatrix<Real> corner(const BallMatrix<Real>& a, std::size_t rows, std::size_t columns) {
  return matrix_of(rows, columns, [&](std::size_t i, std::size_t j) {
    return i < a.rows() && j < a.columns() ? a(i, j) : Ball<Real>();
  });
}

/// The symmetric matrix of the centres above the diagonal, taken as exact.
template <class Real>
BallMatrix<Real> exact_centres(const BallMatrix<Real>& a) {
  return matrix_of(a.rows(), a.rows(), [&](std::size_t i, std::size_t j) {
    const Real& centre = a.centres(std::min(i, j), std::max(i, j));
    return Ball<Real>{size_of(centre) == 0 ? Real{} : centre, 0};
  });
}

template <class Real>
BallMatrix<Real> operator+(const BallMatrix<Real>& a, const BallMatrix<Real>& b) {
  return matrix_of(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) { return a(i, j) + b(i, j); });
}

template <class Real>
BallMatrix<Real> operator-(const BallMatrix<Real>& a, const BallMatrix<Real>& b) {
  return matrix_of(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) { return a(i, j) - b(i, j); });
}

template <class Real>
BallMatrix<Real> operator*(const Ball<Real>& x, const BallMatrix<Real>& a) {
  return matrix_of(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) { return x * a(i, j); });
}

template <class Real>
BallMatrix<Real> operator*(const BallMatrix<Real>& a, const BallMatrix<Real>& b) {
  return product(a, b);
}

/// The sum of the products of like entries.
template <class Real>
Ball<Real> inner(const BallMatrix<Real>& a, const BallMatrix<Real>& b) {
  Ball<Real> sum;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    Ball<Real> row;
    for (std::size_t j = 0; j < a.columns(); ++j) row = row + a(i, j) * b(i, j);
    sum = sum + row;
  }
  return sum;
}

/// Bounds the spectral norm of a square matrix by its largest row or column sum. Infinite after an overflow.
template <class Real>
double norm_bound(const BallMatrix<Real>& a) {
  double most = 0;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    double row = 0;
    double column = 0;
    for (std::size_t j = 0; j < a.rows(); ++j) {
      row += a(i, j).size();
      column += a(j, i).size();
    }
    if (!std::isfinite(row + column)) return rounding::infinity;
    most = std::max({most, row, column});
  }
  return padded<many_roundings>(most);
}

/// True only if every symmetric matrix within the upper triangle's balls is.
template <class Real>
bool is_positive_definite(const BallMatrix<Real>& a);

}  // namespace sgdcert::linalg
