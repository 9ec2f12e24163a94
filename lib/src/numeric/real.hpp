#pragma once

// The three kinds of Real: double, DoubleDouble, and BigFloat at the working precision. Every error bound
// rests on one model: an operation gives x (1 + e) + t, with |e| at most the roundoff u = 2^-bits, and t an
// underflow of a few least doubles. An overflow gives an infinity or a NaN, which makes intervals undefined.

#include <type_traits>

#include "numeric/rounding.hpp"
#include "sgdcert/numeric/environment.hpp"
#include "sgdcert/numeric/errors.hpp"
#include "sgdcert/numeric/interval.hpp"

#define SGDCERT_FOR_EACH_REAL(X) X(double) X(DoubleDouble) X(BigFloat)
#define SGDCERT_INSTANTIATE_CLASS(Class) \
  template class Class<double>;          \
  template class Class<DoubleDouble>;    \
  template class Class<BigFloat>;

namespace sgdcert {

using std::abs;
using std::isfinite;
using std::ldexp;
using std::sqrt;

/// The fast interval. It is right only under a FloatEnvironment, so it is not part of the API.
using DoubleInterval = BasicInterval<double>;

template <class Real>
inline constexpr bool is_double = std::is_same_v<Real, double>;
template <class Real>
inline constexpr bool is_big = std::is_same_v<Real, BigFloat>;

inline constexpr long double_bits = 53;
inline constexpr long pair_bits = 102;

/// The one schedule of precisions: doubles, pairs, and then MPFR, which is fastest just below whole words.
inline long precision_for(long bits) {
  return bits <= double_bits ? double_bits : bits <= pair_bits ? pair_bits : bits / 64 * 64 + 63;
}
inline long next_precision(long bits) { return precision_for(2 * bits - 16); }
/// The bits in so many digits.
inline long bits_in(int digits) { return 10L * digits / 3; }

/// Calls `work` with a zero of the kind of Real that has this precision.
template <class Work>
auto with_real(long bits, Work work) {
  if (bits <= double_bits) return work(0.0);
  return bits <= pair_bits ? work(DoubleDouble()) : work(BigFloat());
}

/// Rounding noise or the range of a Real has swamped the computation, which may succeed with more bits.
class NeedsPrecision : public Undecided {
 public:
  explicit NeedsPrecision(
      const char* cause =
          "a value is possibly undefined, too large or too uncertain at the highest precision tried")
      : Undecided(cause) {}
};

template <class Real>
int bits() {
  return is_double<Real> ? double_bits : is_big<Real> ? WorkingPrecision::bits() : pair_bits;
}

/// u, as a Real or another kind of number that can hold it.
template <class Real, class As = Real>
As roundoff() {
  if constexpr (is_big<Real>) return ldexp(As(1), -bits<Real>());
  return As(is_double<Real> ? 0x1p-53 : 0x1p-102);
}

/// u in a double, which limits the precision to about 1000 bits.
template <class Real>
double unit() {
  return roundoff<Real, double>();
}

/// The nearest double.
inline double leading(double x) { return x; }
inline double leading(const DoubleDouble& x) { return x.hi; }
inline double leading(const BigFloat& x) { return x.to_double(); }

template <class Real>
double size_of(const Real& x) {
  return std::abs(leading(x));
}

template <class Real>
bool is_nought(const Real& x) {
  return leading(x) == 0;
}
inline bool is_nought(const BigFloat& x) { return mpfr_zero_p(x.mpfr()); }

/// About log2 |x|, for heuristics.
template <class Real>
double binary_order(const Real& x) {
  return std::log2(size_of(x));
}
inline double binary_order(const BigFloat& x) {
  if (!mpfr_regular_p(x.mpfr())) return is_nought(x) ? -rounding::infinity : rounding::infinity;
  long exponent = 0;
  return std::log2(abs(mpfr_get_d_2exp(&exponent, x.mpfr(), MPFR_RNDN))) + static_cast<double>(exponent);
}

/// x 2^exponent, exact unless it underflows or overflows.
template <class Real>
Real scaled(const Real& x, long exponent) {
  return ldexp(x, is_big<Real> ? exponent : std::clamp(exponent, -4000L, 4000L));
}
inline Interval scaled(const Interval& x, long exponent) {
  return exponent == 0 ? x : x * Interval::exactly(ldexp(BigFloat(1), exponent));
}

/// sum += a * b, with at most two roundings. `scratch` saves MPFR a temporary.
template <class Real>
void add_product(Real& sum, const Real& a, const Real& b, Real& /*scratch*/) {
  sum += a * b;
}
inline void add_product(BigFloat& sum, const BigFloat& a, const BigFloat& b, BigFloat& scratch) {
  mpfr_mul(scratch.mpfr(), a.mpfr(), b.mpfr(), MPFR_RNDN);
  if (mpfr_get_prec(sum.mpfr()) != mpfr_get_prec(scratch.mpfr())) return void(sum += scratch);
  mpfr_add(sum.mpfr(), sum.mpfr(), scratch.mpfr(), MPFR_RNDN);
}

template <class Real>
BasicInterval<Real> point(const Real& x) {
  return BasicInterval<Real>::exactly(x);
}

template <class Real>
Interval exact_interval(const Real& x) {
  return Interval::exactly(BigFloat(x));
}

/// [-x, x], for a bound x on an error.
template <class Real>
BasicInterval<Real> plus_minus(const BasicInterval<Real>& x) {
  return hull(-x, x);
}

/// For a number that is known not to be negative.
template <class Real>
BasicInterval<Real> clamp_at_zero(const BasicInterval<Real>& x) {
  return max(x, BasicInterval<Real>());
}

}  // namespace sgdcert
