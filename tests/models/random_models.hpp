#pragma once

#include "models/truth.hpp"

namespace sgdcert::model_test {

/// Seeded Taylor models with coefficients of type F, under the environment that they need.
template <class F, long precision>
class Models {
 public:
  using Number = F;
  using Taylor = TaylorModel<F>;
  using Span = SpanModel<F>;

  explicit Models(unsigned seed) : draw(seed) {}

  static double unit() { return std::ldexp(1, -precision); }
  /// MPFR is slower, and has no underflow to find.
  static int trials(int in_doubles) { return is_big<F> ? in_doubles / 8 : in_doubles; }

  /// Term i is at most size * ratio^i. The constant term is at least half of `size`, and has its sign.
  Taylor polynomial(double size, double ratio, int degree) {
    Taylor model{{F(size) * (F(2 + std::abs(fraction(draw))) / F(3))}};
    for (int i = 1; i <= degree; ++i)
      model.coefficients.push_back(F(size) * (F(fraction(draw) * std::pow(ratio, i)) * F(2) / F(3)));
    return model;
  }

  /// Positive, near 1 and slowly varying, so that every operation should keep nearly all digits.
  Taylor tame() { return polynomial(1, 1.0 / 64, draw.between(0, 8)); }

  /// Of any size from subnormal to the largest double, of any steepness, and with any radius.
  Taylor wild() {
    const double size = draw.between(0, 1) == 0 ? draw.number() : 3 * fraction(draw);
    const double ratio = std::array{1.0, 0.6, 0.3, 0.1, 1e-3, 1e-15}.at(draw.between(0, 5));
    const int degree = draw.between(0, draw.between(0, 3) == 0 ? static_cast<int>(max_degree<F>()) : 3);
    Taylor model = polynomial(size, ratio, degree);
    if (draw.between(0, 7) == 0) model.coefficients[0] = F(draw.number());
    if (draw.between(0, 2) == 0) model.radius = F(std::ldexp(std::abs(size), -draw.between(0, 60)));
    if (draw.between(0, 1) == 0) model.cut = model.radius;
    return model;
  }

  /// Up to three terms, whose exponents may rise or fall far beyond the range of doubles.
  Span span() {
    Span sum;
    for (int terms = draw.between(0, 3); terms > 0; --terms) {
      Taylor exponent = polynomial(std::ldexp(fraction(draw), draw.between(-2, 12)), 0.7, draw.between(0, 2));
      sum = sum + (draw.between(0, 1) == 0 ? Span(wild()) : Span(exponent, wild()));
    }
    return sum;
  }

  /// An end of [-1, 1] in half of the draws, since most bounds are sharpest there.
  Truth argument() { return Truth(draw.between(0, 1) == 0 ? side() : fraction(draw)); }
  int side() { return 2 * draw.between(0, 1) - 1; }

  Draw draw;

 private:
  FloatEnvironment environment_;
  WorkingPrecision working_{is_double<F> ? 64 : is_big<F> ? precision : 127};
};

using ModelKinds = std::tuple<Models<double, 53>, Models<DoubleDouble, 102>, Models<BigFloat, 120>>;

}  // namespace sgdcert::model_test
