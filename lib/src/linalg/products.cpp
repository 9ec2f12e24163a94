#include "linalg/products.hpp"

#include "numeric/parallel.hpp"

namespace sgdcert::linalg {
namespace {

template <class Real, class Task>
void for_strips(std::size_t rows, std::size_t strip, std::size_t operations, const Task& task) {
  for_each_part((rows + strip - 1) / strip, (is_double<Real> ? 0.075 : 15) * static_cast<double>(operations),
                [&](std::size_t index) { task(index * strip, std::min(strip, rows - index * strip)); });
}

}  // namespace

void add_product(const Product<BigFloat>& p) {
  for_each_part(p.rows, 20 * static_cast<double>(p.rows * p.inner * p.columns), [&](std::size_t i) {
    for (std::size_t first = 0; first < p.inner; first += product_block) {
      Vector<BigFloat> sums(p.columns);
      for (std::size_t k = first; k < std::min(p.inner, first + product_block); ++k) {
        const BigFloat& a = p.a[i * p.a_row_step + k * p.a_column_step];
        if (!is_nought(a)) add_scaled(sums.data(), a, p.b[k], p.columns);
      }
      for (std::size_t j = 0; j < p.columns; ++j) p.c[i][j] += sums[j];
    }
  });
}

double careful_dot(const double* a, const double* b, std::size_t count) {
  long double even = 0;
  long double odd = count % 2 == 0 ? 0 : static_cast<long double>(a[count - 1]) * b[count - 1];
  for (std::size_t i = 0; i + 1 < count; i += 2) {
    even += static_cast<long double>(a[i]) * b[i];
    odd += static_cast<long double>(a[i + 1]) * b[i + 1];
  }
  return static_cast<double>(even + odd);
}

// The sum in long doubles is within 1.01 count (epsilon / 2) sum |a||b| of the truth. The factor 2 that is
// left covers the roundings of `size`. Converting the sum to a double is one more rounding.
DoubleInterval enclose_dot(const double* a, const double* b, std::size_t count) {
  long double sum = 0;
  long double size = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const long double product = static_cast<long double>(a[i]) * b[i];
    sum += product;
    size += std::abs(product);
  }
  const auto nearest = static_cast<double>(sum);
  const auto error = static_cast<double>(size * count * std::numeric_limits<long double>::epsilon());
  return point(nearest) +
         plus_minus(point(error) + gamma<double>(1) * point(std::abs(nearest)) + tiny<double>());
}

Interval enclose_dot(const BigFloat* a, const BigFloat* b, std::size_t count) {
  BigFloat sum;
  BigFloat size;
  BigFloat product;
  for (std::size_t i = 0; i < count; ++i) {
    mpfr_mul(product.mpfr(), a[i].mpfr(), b[i].mpfr(), MPFR_RNDN);
    mpfr_add(sum.mpfr(), sum.mpfr(), product.mpfr(), MPFR_RNDN);
    (mpfr_signbit(product.mpfr()) ? mpfr_sub : mpfr_add)(size.mpfr(), size.mpfr(), product.mpfr(), MPFR_RNDU);
  }
  return point(sum) + plus_minus(gamma<BigFloat>(count + 1) * point(size) + tiny<BigFloat>());
}

template <class Real>
void add_gram(View<Real> c, View<const Real> b, Trapezium shape, int sign) {
  constexpr std::size_t strip = 240;
  for_strips<Real>(shape.rows, strip, shape.rows * shape.columns * shape.terms / 8,
                   [&](std::size_t i, std::size_t rows) {
                     for (std::size_t k = 0; k < shape.terms; k += block_rows) {
                       const Trapezium block{rows, shape.columns - i, std::min(block_rows, shape.terms - k)};
                       add_block_product(c.from(i, i), b.from(k, i), b.from(k, i), block, sign);
                     }
                   });
}

template <class Real>
Vector<Real> multiply(const Matrix<Real>& matrix, const Vector<Real>& x) {
  Vector<Real> result(matrix.rows());
  for_strips<Real>(matrix.rows(), 64, matrix.rows() * x.size(), [&](std::size_t first, std::size_t rows) {
    for (std::size_t i = first; i < first + rows; ++i) result[i] = dot(matrix[i], x.data(), x.size());
  });
  return result;
}

template <class Real>
Real normalize(Vector<Real>& x) {
  const Real length = sqrt(dot(x, x));
  const Real scale = Real(1) / length;
  for (Real& entry : x) entry *= scale;
  return length;
}

#undef SGDCERT_INSTANTIATE
#define SGDCERT_INSTANTIATE(Real)                                           \
  template void add_gram(View<Real>, View<const Real>, Trapezium, int);     \
  template Vector<Real> multiply(const Matrix<Real>&, const Vector<Real>&); \
  template Real normalize(Vector<Real>&);
SGDCERT_FOR_EACH_REAL(SGDCERT_INSTANTIATE)

}  // namespace sgdcert::linalg
