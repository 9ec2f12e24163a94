// The error bounds of pairs of doubles, held against rationals.

#include "numeric/ball.hpp"
#include "numeric/oracle.hpp"

namespace sgdcert::numeric_test {
namespace {

Rational exact(const DoubleDouble& x) { return to_rational(BigFloat(x.hi)) + to_rational(BigFloat(x.lo)); }

/// The bounds are nearly attained where `hi` is next to a power of two and `lo` is next to its limit.
DoubleDouble draw_pair(Draw& draw, int largest_exponent) {
  const auto mantissa = [&] {
    const double rough = std::ldexp(draw.between(0, (1 << 26) - 1), -26);
    const double edge = draw.between(0, 40) * DBL_EPSILON;
    return std::array{1 + edge, 2 - DBL_EPSILON - edge, 1 + rough + edge}.at(draw.between(0, 2));
  };
  const auto sign = [&] { return draw.between(0, 1) * 2 - 1; };
  const int exponent = draw.between(-largest_exponent, largest_exponent);
  const int gap = std::array{54, 54, 54, 55, 80, 2000}.at(draw.between(0, 5));
  return exact_sum(std::ldexp(sign() * mantissa(), exponent),
                   std::ldexp(sign() * mantissa(), exponent - gap));
}

/// In units of u^2.
double error(const Rational& computed, const Rational& truth, const Rational& size) {
  return size == 0 ? 0 : Interval(abs((computed - truth) / size)).hi().to_double() * 0x1p106;
}

bool holds(const Ball<DoubleDouble>& ball, const Rational& x) {
  return abs(exact(ball.centre) - x) <= to_rational(BigFloat(ball.radius));
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(double_double, FloatEnvironment)

BOOST_AUTO_TEST_CASE(each_operation_keeps_its_stated_bound) {
  Draw draw(1);
  std::array<double, 5> worst{};
  for (int trial = 0; trial < 20000; ++trial) {
    const DoubleDouble a = draw_pair(draw, 2);
    const DoubleDouble b = trial % 5 == 0 ? DoubleDouble(exact_sum(-a.hi, a.lo / 3)) : draw_pair(draw, 2);
    const Rational x = exact(a);
    const Rational y = exact(b);
    const Rational root = exact(sqrt(abs(a)));
    const std::array errors{error(exact(a + b), x + y, x + y),
                            error(exact(rough_sum<double>(a, b)), x + y, abs(x) + abs(y)),
                            error(exact(a * b), x * y, x * y), error(exact(a / b), x / y, x / y),
                            error(root * root, abs(x), 2 * x)};
    std::ranges::transform(worst, errors, worst.begin(), [](double p, double q) { return std::max(p, q); });
  }
  const std::array bounds{3.001, 4.0, 9.0, 12.0, 6.0};
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    BOOST_TEST(worst[i] <= bounds[i]);
    BOOST_TEST(worst[i] > bounds[i] / 6);
  }
}

BOOST_AUTO_TEST_CASE(directed_results_bracket_the_truth_over_the_whole_range) {
  using namespace rounding;
  Draw draw(2);
  const Rational slack = to_rational(BigFloat(0x1p-99));
  const Rational floor = to_rational(BigFloat(0x1p-1070));
  const auto check = [&](const DoubleDouble& down, const Rational& truth, const DoubleDouble& up) {
    BOOST_TEST((isfinite(down) ? exact(down) <= truth : down.hi < 0));
    BOOST_TEST((isfinite(up) ? truth <= exact(up) : up.hi > 0));
    if (abs(truth) < to_rational(BigFloat(0x1p999)))
      BOOST_TEST(exact(up) - exact(down) <= slack * abs(truth) + floor);
  };
  for (int trial = 0; trial < 4000; ++trial) {
    const DoubleDouble a = draw_pair(draw, trial % 2 == 0 ? 3 : 1022);
    const DoubleDouble b = draw_pair(draw, trial % 3 == 0 ? 3 : 1022);
    check(add_down(a, b), exact(a) + exact(b), add_up(a, b));
    check(mul_down(a, b), exact(a) * exact(b), mul_up(a, b));
    check(div_down(a, b), exact(a) / exact(b), div_up(a, b));
    const Rational low = exact(sqrt_down(abs(a)));
    const Rational high = exact(sqrt_up(abs(a)));
    BOOST_TEST((low * low <= abs(exact(a)) && abs(exact(a)) <= high * high && high - low <= slack * low));
  }
}

BOOST_AUTO_TEST_CASE(whole_numbers_stay_exact) {
  using Pairs = BasicInterval<DoubleDouble>;
  BOOST_TEST((Pairs(1 << 30) * Pairs((1 << 30) + 1) + Pairs(0)).is_point());
  BOOST_TEST((floor(Pairs(14) / Pairs(7)).lo() == DoubleDouble(2)));
}

BOOST_AUTO_TEST_CASE(elementary_functions_hold_what_mpfr_finds) {
  Draw draw(3);
  for (int trial = 0; trial < 300; ++trial) {
    const auto x = point(abs(draw_pair(draw, 4)));
    const auto y = point(draw_pair(draw, 1));
    const std::array pairs{exp(y), log(x), sin(x), pow(x, y)};
    const WorkingPrecision precision(400);
    const std::array truths{exp(Interval(y)), log(Interval(x)), sin(Interval(x)),
                            pow(Interval(x), Interval(y))};
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Interval found(pairs[i]);
      BOOST_TEST((found.lo() <= truths[i].lo() && truths[i].hi() <= found.hi()));
      BOOST_TEST((found.width() <= ldexp(truths[i].magnitude(), -100)));
    }
  }
}

BOOST_AUTO_TEST_CASE(balls_hold_sums_and_products_of_their_ends) {
  Draw draw(4);
  for (int trial = 0; trial < 3000; ++trial) {
    const auto ball = [&] {
      const DoubleDouble centre = draw_pair(draw, trial % 2 == 0 ? 2 : 500);
      return Ball<DoubleDouble>{centre, std::ldexp(std::abs(centre.hi), -draw.between(0, 130))};
    };
    const auto end = [&](const Ball<DoubleDouble>& x) {
      return exact(x.centre) + (draw.between(0, 1) * 2 - 1) * to_rational(BigFloat(x.radius));
    };
    const auto a = ball();
    const auto b = ball();
    BOOST_TEST(holds(a + b, end(a) + end(b)));
    BOOST_TEST(holds(a * b, end(a) * end(b)));
    BOOST_TEST((a + b).radius <= 1.001 * (a.radius + b.radius) + 0x1p-101 * (a.size() + b.size()));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::numeric_test
