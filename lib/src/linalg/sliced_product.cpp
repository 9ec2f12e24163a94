// Products of BigFloat matrices, through exact products of doubles.
//
// With 2^e above every entry of its column, an entry is 2^e (sum_{s < K} n_s 2^(-19 (s + 1)) + r), for
// integers |n_s| < 2^19 and |r| < 2^(-19 K). Level l is the sum of n_s m_t over s + t = l and at most 128
// rows. For l < K <= 256 it is below 2^(8 + 7 + 38), so doubles hold it exactly. What is left out of one
// product is below (K + 2) 2^(-19 K) 2^(e + f), and 2^(e + f) is at most 4 times the product of the columns'
// lengths. So the sum is off by at most 2^(18 - 19 K) times that product, which is one rounding if 19 K >=
// bits + 18.

#include <algorithm>
#include <limits>

#include "linalg/products.hpp"

namespace sgdcert::linalg {
namespace {

constexpr long slice_bits = 19;
constexpr std::size_t most_slices = 256;
static_assert(block_rows <= 128 && GMP_NUMB_BITS == 64);

struct Slices {
  std::vector<long> exponents;
  std::vector<Matrix<double>> parts;
};

long column_exponent(View<const BigFloat> column, std::size_t terms) {
  constexpr long none = std::numeric_limits<long>::min();
  long exponent = none;
  for (std::size_t k = 0; k < terms; ++k) {
    if (mpfr_regular_p(column[k]->mpfr()))
      exponent = std::max<long>(exponent, mpfr_get_exp(column[k]->mpfr()));
  }
  return exponent == none ? 0 : exponent;
}

double slice_at(const Integer& fixed, long position) {
  const auto limb = [&](long index) { return mpz_getlimbn(fixed.get_mpz_t(), index); };
  const long shift = position % 64;
  const mp_limb_t window =
      limb(position / 64) >> shift | (shift > 0 ? limb(position / 64 + 1) << (64 - shift) : 0);
  return static_cast<double>(sgn(fixed) * static_cast<long>(window % (1UL << slice_bits)));
}

Slices slice(View<const BigFloat> source, std::size_t terms, std::size_t columns, long count) {
  Slices result{{}, std::vector(count, Matrix<double>(terms, columns))};
  for (std::size_t j = 0; j < columns; ++j)
    result.exponents.push_back(column_exponent(source.from(0, j), terms));
  Integer fixed;
  for (std::size_t k = 0; k < terms; ++k) {
    for (std::size_t j = 0; j < columns; ++j) {
      if (!mpfr_regular_p(source[k][j].mpfr())) continue;
      const long shift =
          mpfr_get_z_2exp(fixed.get_mpz_t(), source[k][j].mpfr()) - result.exponents[j] + count * slice_bits;
      (shift >= 0 ? mpz_mul_2exp : mpz_tdiv_q_2exp)(fixed.get_mpz_t(), fixed.get_mpz_t(), std::labs(shift));
      for (long s = 0; s < count; ++s) result.parts[s][k][j] = slice_at(fixed, (count - 1 - s) * slice_bits);
    }
  }
  return result;
}

void add_sliced_product(View<BigFloat> c, Slices& a, Slices& b, Trapezium shape, int sign) {
  const std::size_t count = a.parts.size();
  std::vector levels(count, Matrix<double>(shape.rows, shape.columns));
  for (std::size_t s = 0; s < count; ++s) {
    for (std::size_t t = 0; s + t < count; ++t) {
      add_block_product(levels[s + t].view(), a.parts[s].view(), b.parts[t].view(), shape, sign);
    }
  }
  Integer sum;
  BigFloat exact = BigFloat::with_precision(static_cast<long>(count) * slice_bits + 64);
  for (std::size_t i = 0; i < shape.rows; ++i) {
    for (std::size_t j = i; j < shape.columns; ++j) {
      sum = 0;
      for (const Matrix<double>& level : levels) (sum <<= slice_bits) += static_cast<long>(level[i][j]);
      const long exponent = a.exponents[i] + b.exponents[j] - static_cast<long>(count + 1) * slice_bits;
      mpfr_set_z_2exp(exact.mpfr(), sum.get_mpz_t(), exponent, MPFR_RNDN);
      c[i][j] += exact;
    }
  }
}

/// Slicing needs finite entries, and exponents whose sums fit a long.
bool is_moderate(View<const BigFloat> source, std::size_t terms, std::size_t columns) {
  const auto moderate = [](const BigFloat& x) {
    return mpfr_zero_p(x.mpfr()) ||
           (mpfr_regular_p(x.mpfr()) && std::labs(mpfr_get_exp(x.mpfr())) < 1L << 60);
  };
  for (std::size_t k = 0; k < terms; ++k) {
    if (!std::all_of(source[k], source[k] + columns, moderate)) return false;
  }
  return true;
}

}  // namespace

void add_block_product(View<BigFloat> c, View<const BigFloat> a, View<const BigFloat> b, Trapezium shape,
                       int sign) {
  const long count = (bits<BigFloat>() + 18 + slice_bits - 1) / slice_bits;
  if (shape.terms >= 8 && shape.rows >= 8 && count <= static_cast<long>(most_slices) &&
      is_moderate(a, shape.terms, shape.rows) && is_moderate(b, shape.terms, shape.columns)) {
    Slices right = slice(b, shape.terms, shape.columns, count);
    if (a.first == b.first) return add_sliced_product(c, right, right, shape, sign);
    Slices left = slice(a, shape.terms, shape.rows, count);
    return add_sliced_product(c, left, right, shape, sign);
  }
  add_block_product<BigFloat>(c, a, b, shape, sign);
}

}  // namespace sgdcert::linalg
