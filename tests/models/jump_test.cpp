#include "recurrence/models/jump.hpp"

#include "models/random_models.hpp"

namespace sgdcert::model_test {
namespace {

template <class F>
SpanSteps<F> steps_of(int count, const TaylorModel<F>& decay, const SpanModel<F>& offset) {
  return {count, decay, offset, [decay] { return SpanModel<F>::constant(1) - decay; }};
}

/// Steps one member of each model, and holds the jumps with and without the inside against it.
template <class M, class F>
Interval checked_jump(M& models, double start, const SpanSteps<F>& steps) {
  const Interval first = Interval::exactly(BigFloat(start));
  const Jump<F> with_inside = jump(first, steps, true);
  const int decay_side = models.side();
  int offset_side = models.side();
  const int turn = models.side();
  Truth value(start);
  for (Integer k = 0; k < steps.count; ++k, offset_side *= turn) {
    const Truth t(Rational(2 * k, steps.count - 1) - 1);
    if (k < 2 || k + 1 == steps.count || k % 16 == 0) BOOST_REQUIRE(holds(with_inside.inside, t, value));
    value = (Truth(1.0) - member(steps.decay, t, decay_side)) * value + member(steps.offset, t, offset_side);
  }
  Interval end = jump(first, steps, false).end;
  BOOST_REQUIRE(value.fits(with_inside.end));
  BOOST_REQUIRE(value.fits(end));
  return end;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(jumps)

BOOST_AUTO_TEST_CASE_TEMPLATE(any_span_is_enclosed, M, ModelKinds) {
  using F = typename M::Number;
  M models(31);
  int finite = 0;
  for (int trial = 0; trial < M::trials(600); ++trial) {
    BOOST_TEST_CONTEXT("trial " << trial) {
      // The factor lies near 1, 0 or -1, between those or beyond.
      const double centre =
          std::array{0.0, 0.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, -1.0}.at(models.draw.between(0, 8));
      auto decay = models.polynomial(std::ldexp(fraction(models.draw), -models.draw.between(0, 20)),
                                     trial % 2 == 0 ? 0.1 : 1.5, models.draw.between(0, 3));
      if (trial % 11 == 0) decay = {};
      decay.coefficients[0] += F(centre);
      if (trial % 3 == 0) decay.radius = F(std::ldexp(1, -models.draw.between(4, 60)));
      const int count = fewest_modelled + models.draw.between(0, trial % 4 == 0 ? 100 : 8);
      const double start = trial % 5 == 0 ? 0 : models.draw.number();
      try {
        finite += checked_jump(models, start, steps_of(count, decay, models.span())).is_finite();
      } catch (const NeedsPrecision&) {
        continue;
      }
    }
  }
  BOOST_TEST(finite > M::trials(600) / 2);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(smooth_spans_keep_their_digits, M, ModelKinds) {
  using F = typename M::Number;
  M models(32);
  for (const double size : {0.0, 1e-9, 1e-3, 0.4, 1.4, 3.6, -1e-3, -0.5}) {
    for (const int count : {200, 201}) {
      const typename M::Span fading(M::Taylor::line(-40, -40), models.tame());
      const auto decay = models.polynomial(size, 1.0 / 64, 1);
      const Interval end = checked_jump(models, 100, steps_of<F>(count, decay, fading + models.tame()));
      BOOST_TEST(is_narrow(end, 1e5 * M::unit()), "decay " << size << ": " << to_text(end, 40));
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_term_that_has_died_away_still_counts, M, ModelKinds) {
  using F = typename M::Number;
  M models(35);
  const typename M::Span faint(M::Taylor::line(-200, -20), models.tame());
  BOOST_TEST(is_narrow(checked_jump(models, 1, steps_of<F>(50, {}, faint)), 16 * M::unit()));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(long_spans_match_the_geometric_series, M, ModelKinds) {
  using F = typename M::Number;
  const M models(33);
  for (const int bits : {20, 53, 64, 200}) {
    for (const double total_decay : {-3.0, 0x1p-10, 1.0, 1000.0}) {
      const Integer count = (Integer(1) << bits) + 1;
      const double decay = std::ldexp(total_decay, -bits);
      const Interval end = jump<F>(5, {count, {{F(decay)}}, SpanModel<F>::constant(1), {}}, false).end;
      const Truth limit = reciprocal(Truth(decay));
      const Truth product = exp(Truth(Rational(count)) * log1p(Truth(-decay)));
      BOOST_TEST((limit + (Truth(5.0) - limit) * product).fits(end));
      BOOST_TEST(is_narrow(end, 1e3 * M::unit()), "2^" << bits << " steps: " << to_text(end, 40));
    }
  }
}

// Near 2^1024 steps, the spacing of the indices in [-1, 1] is subnormal.
BOOST_AUTO_TEST_CASE(doubles_refuse_a_span_that_they_cannot_resolve) {
  const Models<double, 53> models(34);
  const Rational offset = pow(Rational(2), -100);
  for (const int shift : {700, 1002}) {
    const Integer count = Integer(4'946'919) << shift;
    const Interval end = jump<double>(0, {count, {}, SpanModel<double>::constant(offset), {}}, false).end;
    BOOST_TEST(Truth(offset * count).fits(end));
    BOOST_TEST(is_narrow(end, 1e-14) == (shift == 700));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::model_test
