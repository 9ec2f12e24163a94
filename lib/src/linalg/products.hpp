#pragma once

// Floating-point products. No bound depends on whether products are fused.

#include <algorithm>
#include <limits>

#include "linalg/matrix.hpp"

namespace sgdcert::linalg {

using sgdcert::add_product;

/// Within gamma(count) sum |a||b| of the true sum.
double dot(const double* a, const double* b, std::size_t count);
template <class Real>
Real dot(const Real* a, const Real* b, std::size_t count) {
  Real sum(0);
  Real scratch(0);
  for (std::size_t i = 0; i < count; ++i) add_product(sum, a[i], b[i], scratch);
  return sum;
}

/// y += scale x.
void add_scaled(double* y, double scale, const double* x, std::size_t count);
template <class Real>
void add_scaled(Real* y, const Real& scale, const Real* x, std::size_t count) {
  Real scratch(0);
  for (std::size_t i = 0; i < count; ++i) add_product(y[i], scale, x[i], scratch);
}

/// Within gamma(careful_roundings(count)) sum |a||b| of the true sum. Doubles are summed in long doubles.
double careful_dot(const double* a, const double* b, std::size_t count);
inline BigFloat careful_dot(const BigFloat* a, const BigFloat* b, std::size_t count) {
  return dot(a, b, count);
}

template <class Real>
std::size_t careful_roundings(std::size_t count) {
  constexpr int spare_bits = std::min(std::numeric_limits<long double>::digits - 53, 60);
  return is_double<Real> ? (count >> spare_bits) + 2 : count;
}

/// Encloses the dot product, and is nearly as tight as a Real can be.
DoubleInterval enclose_dot(const double* a, const double* b, std::size_t count);
Interval enclose_dot(const BigFloat* a, const BigFloat* b, std::size_t count);

/// c += a b, where c has `rows` x `columns` entries. The padding of c may change.
template <class Real>
struct Product {
  const Real* a;
  std::size_t a_row_step;
  std::size_t a_column_step;
  View<const Real> b;
  View<Real> c;
  std::size_t rows;
  std::size_t inner;
  std::size_t columns;
};
void add_product(const Product<double>& product);
void add_product(const Product<DoubleDouble>& product);
void add_product(const Product<BigFloat>& product);

/// Those sum this many terms at a time, and then add the partial sum to c.
inline constexpr std::size_t product_block = 32;

/// The roundings that one term can meet: an entry of a product is off by this many units of |a| |b|.
inline double product_depth(std::size_t inner) {
  const std::size_t blocks = inner / product_block + 1;
  return static_cast<double>(std::min(inner, product_block) + blocks + 1);
}

/// c += a b, on as many rows of b as a has columns, and on the columns of c.
template <class Real>
void add_product(const Matrix<Real>& a, const Matrix<Real>& b, Matrix<Real>& c) {
  add_product(
      Product<Real>{a[0], a.stride(), 1, {b[0], b.stride()}, c.view(), a.rows(), a.columns(), c.columns()});
}

template <class Real>
void multiply(const Matrix<Real>& a, const Matrix<Real>& b, Matrix<Real>& c) {
  c.clear();
  add_product(a, b, c);
}

/// Symmetric products are summed over this many rows at a time.
inline constexpr std::size_t block_rows = 128;

/// The entries (i, j) with i < rows and i <= j < columns, each a sum of `terms` products.
struct Trapezium {
  std::size_t rows;
  std::size_t columns;
  std::size_t terms;
};

/// c(i, j) += sign sum_k a(k, i) b(k, j), for at most block_rows terms. Entries with j < i may change too.
/// The sum is within gamma(terms) |a(., i)| |b(., j)| of the truth, and is then added with one rounding.
void add_block_product(View<double> c, View<const double> a, View<const double> b, Trapezium shape, int sign);
void add_block_product(View<BigFloat> c, View<const BigFloat> a, View<const BigFloat> b, Trapezium shape,
                       int sign);

template <class Real>
void add_block_product(View<Real> c, View<const Real> a, View<const Real> b, Trapezium shape, int sign) {
  for (std::size_t i = 0; i < shape.rows; ++i) {
    Vector<Real> sums(shape.columns - i);
    for (std::size_t k = 0; k < shape.terms; ++k) add_scaled(sums.data(), a[k][i], b[k] + i, sums.size());
    add_scaled(c[i] + i, Real(sign), sums.data(), sums.size());
  }
}

/// The same with a = b and any number of terms, block by block and on several threads.
template <class Real>
void add_gram(View<Real> c, View<const Real> b, Trapezium shape, int sign);

template <class Real>
Vector<Real> multiply(const Matrix<Real>& matrix, const Vector<Real>& x);

template <class Real>
Real dot(const Vector<Real>& a, const Vector<Real>& b) {
  return dot(a.data(), b.data(), a.size());
}

/// Scales x to length 1, and returns the length that it had.
template <class Real>
Real normalize(Vector<Real>& x);

}  // namespace sgdcert::linalg
