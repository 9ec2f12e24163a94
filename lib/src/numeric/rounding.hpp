#pragma once

// All directed rounding. Doubles use error-free transforms, under a FloatEnvironment; the rounding mode is
// never changed. Zero times infinity is zero, since an infinite end stands for a large real number.

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

#include <cfenv>
#include "numeric/double_double.hpp"
#include "sgdcert/numeric/big_float.hpp"

#if FLT_EVAL_METHOD != 0 || __FINITE_MATH_ONLY__ || (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0)
#error "sgdcert needs each operation on doubles to round once, as IEEE 754 says"
#endif

namespace sgdcert {

/// Rounds to nearest and keeps subnormals while it lives, then restores the caller's settings. Every entry
/// point and worker thread that computes in doubles holds one. Nested ones cost nothing.
class FloatEnvironment {
 public:
  FloatEnvironment();
  ~FloatEnvironment();
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;

 private:
  std::fenv_t saved_{};
};

namespace rounding {

/// The relative error of one operation on doubles, and the absolute error of one that underflows.
inline constexpr double unit_roundoff = 0x1p-53;
inline constexpr double underflow_error = std::numeric_limits<double>::denorm_min();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
/// From here up, the error of a product, quotient or root is itself a double.
inline constexpr double least_exact_residual = 0x1p-960;

inline double next_up(double x) {
  if (!(x < infinity)) return x;
  if (x == 0) return underflow_error;
  const auto bits = std::bit_cast<std::uint64_t>(x);
  return std::bit_cast<double>(x > 0 ? bits + 1 : bits - 1);
}

/// `excess` has the sign of the true value minus `nearest`. After an overflow it may be NaN.
inline double round_up(double nearest, double excess) { return excess <= 0 ? nearest : next_up(nearest); }

inline double add_up(double a, double b) {
  const double sum = a + b;
  if (std::isinf(a) || std::isinf(b)) return sum;
  // Fast2Sum, which cannot overflow unless the sum does.
  return round_up(sum, std::abs(a) >= std::abs(b) ? b - (sum - a) : a - (sum - b));
}

inline double mul_up(double a, double b) {
  if (a == 0 || b == 0) return 0;
  const double product = a * b;
  if (std::isinf(a) || std::isinf(b)) return product;
  if (std::abs(product) < least_exact_residual) {
    return product == 0 && (a < 0) != (b < 0) ? 0 : next_up(product);
  }
  return round_up(product, std::fma(a, b, -product));
}

inline double div_up(double a, double b) {
  const double quotient = a / b;
  if (a == 0 || std::isinf(a) || std::isinf(b)) return quotient;
  if (std::abs(a) < least_exact_residual || std::abs(quotient) < least_exact_residual) {
    return quotient == 0 && (a < 0) != (b < 0) ? 0 : next_up(quotient);
  }
  const double remainder = std::fma(-quotient, b, a);
  return round_up(quotient, b > 0 ? remainder : -remainder);
}

inline double sqrt_up(double x) {
  const double root = std::sqrt(x);
  if (x == 0) return 0;
  return x < least_exact_residual ? next_up(root) : round_up(root, std::fma(-root, root, x));
}

inline double sqrt_down(double x) {
  const double root = std::sqrt(x);
  if (x == 0) return 0;
  return -(x < least_exact_residual ? next_up(-root) : round_up(-root, std::fma(root, root, -x)));
}

/// Applies an MPFR function, rounding to the working precision in the given direction.
template <auto function, class... Operands>
BigFloat directed(mpfr_rnd_t direction, const Operands&... operands) {
  BigFloat result;
  function(result.mpfr(), operands.mpfr()..., direction);
  return result;
}

inline BigFloat directed_product(mpfr_rnd_t direction, const BigFloat& a, const BigFloat& b) {
  return mpfr_zero_p(a.mpfr()) || mpfr_zero_p(b.mpfr()) ? BigFloat() : directed<mpfr_mul>(direction, a, b);
}

inline BigFloat add_up(const BigFloat& a, const BigFloat& b) { return directed<mpfr_add>(MPFR_RNDU, a, b); }
inline BigFloat add_down(const BigFloat& a, const BigFloat& b) { return directed<mpfr_add>(MPFR_RNDD, a, b); }
inline BigFloat mul_up(const BigFloat& a, const BigFloat& b) { return directed_product(MPFR_RNDU, a, b); }
inline BigFloat mul_down(const BigFloat& a, const BigFloat& b) { return directed_product(MPFR_RNDD, a, b); }
inline BigFloat div_up(const BigFloat& a, const BigFloat& b) { return directed<mpfr_div>(MPFR_RNDU, a, b); }
inline BigFloat div_down(const BigFloat& a, const BigFloat& b) { return directed<mpfr_div>(MPFR_RNDD, a, b); }
inline BigFloat sqrt_up(const BigFloat& x) { return directed<mpfr_sqrt>(MPFR_RNDU, x); }
inline BigFloat sqrt_down(const BigFloat& x) { return directed<mpfr_sqrt>(MPFR_RNDD, x); }

/// Rounds to the given kind of number. A BigFloat stays as it is.
template <class Real>
Real convert(const BigFloat& x, mpfr_rnd_t direction = MPFR_RNDN) {
  if constexpr (std::is_same_v<Real, double>) {
    return x.to_double(direction);
  } else if constexpr (std::is_same_v<Real, DoubleDouble>) {
    const double first = x.to_double();
    if (!(std::abs(first) < 0x1p1000)) return Real(x.to_double(direction));
    BigFloat rest = BigFloat::with_precision(53);
    mpfr_sub_d(rest.mpfr(), x.mpfr(), first, direction);
    return exact_sum(first, rest.to_double(direction));
  } else {
    return x;
  }
}

/// At least the true result, given the nearest one. Twice its error bound is added, unless it is exact. Near
/// the ends of the range, where that bound fails, MPFR takes over.
template <class Up>
DoubleDouble pair_up(const DoubleDouble& a, const DoubleDouble& b, const DoubleDouble& nearest, bool is_exact,
                     Up up) {
  const auto is_moderate = [](const DoubleDouble& x) {
    return std::abs(x.hi) > 0x1p-900 && std::abs(x.hi) < 0x1p900;
  };
  if (!is_moderate(a) || !is_moderate(b) || !is_moderate(nearest))
    return convert<DoubleDouble>(up(BigFloat(a), BigFloat(b)), MPFR_RNDU);
  return is_exact ? nearest
                  : DoubleDouble(exact_sum(nearest.hi, nearest.lo + 0x1p-101 * std::abs(nearest.hi)));
}

inline DoubleDouble add_up(const DoubleDouble& a, const DoubleDouble& b) {
  if (a.hi == 0 || b.hi == 0) return a.hi == 0 ? b : a;
  return pair_up(a, b, a + b, a.lo == 0 && b.lo == 0,
                 [](const BigFloat& x, const BigFloat& y) { return add_up(x, y); });
}
inline DoubleDouble mul_up(const DoubleDouble& a, const DoubleDouble& b) {
  return pair_up(a, b, a * b, a.lo == 0 && b.lo == 0,
                 [](const BigFloat& x, const BigFloat& y) { return mul_up(x, y); });
}
inline DoubleDouble div_up(const DoubleDouble& a, const DoubleDouble& b) {
  const DoubleDouble quotient = a / b;
  const bool is_exact = a.lo == 0 && b.lo == 0 && std::fma(quotient.hi, b.hi, -a.hi) == 0 && quotient.lo == 0;
  return pair_up(a, b, quotient, is_exact, [](const BigFloat& x, const BigFloat& y) { return div_up(x, y); });
}
inline DoubleDouble sqrt_up(const DoubleDouble& x) {
  return convert<DoubleDouble>(sqrt_up(BigFloat(x)), MPFR_RNDU);
}
inline DoubleDouble sqrt_down(const DoubleDouble& x) {
  return convert<DoubleDouble>(sqrt_down(BigFloat(x)), MPFR_RNDD);
}

template <class Real>
Real add_down(const Real& a, const Real& b) {
  return -add_up(-a, -b);
}
template <class Real>
Real mul_down(const Real& a, const Real& b) {
  return -mul_up(-a, b);
}
template <class Real>
Real div_down(const Real& a, const Real& b) {
  return -div_up(-a, b);
}

}  // namespace rounding
}  // namespace sgdcert
