#include "recurrence/lanes/lane_polynomial.hpp"

#include "lanes/targets.hpp"
#include "models/random_models.hpp"

namespace sgdcert::model_test {
namespace {

using DoubleModels = Models<double, 53>;

/// Zero, a double of any size, or a number far outside their range.
Interval random_start(Draw& draw) {
  const int kind = draw.between(0, 3);
  return Interval::exactly(
      ldexp(BigFloat(kind == 0 ? 0 : draw.number()), kind == 1 ? draw.between(-3000, 3000) : 0));
}

/// Such that the factor is near 1, 0 or -1, or huge, or just small enough for each size of group.
double random_decay(Draw& draw) {
  switch (draw.between(0, 7)) {
    case 0: return draw.between(0, 4) / 2.0;
    case 1: return draw.number();
    case 2: return 3 * fraction(draw);
    default: return std::ldexp(fraction(draw), -draw.between(1, 14));
  }
}

double random_offset(Draw& draw) { return draw.between(0, 3) == 0 ? 0 : draw.number(); }

/// Within `spread` of `size`, relatively.
Column coefficients(Draw& draw, std::size_t count, double size, double spread, double relative_radius) {
  Column column(count);
  for (std::size_t i = 0; i < count; ++i) {
    column.centres()[i] = size * (1 + spread * fraction(draw));
    column.radii()[i] = relative_radius * std::abs(size);
  }
  column.tidy();
  return column;
}

Truth end_of_ball(const Column& column, std::size_t i, int side) {
  return Truth(column.centres()[i]) + Truth(side * column.radii()[i]);
}

/// The ends that `step_columns` and `trace_columns` give, both checked.
std::array<Interval, 2> checked_columns(DoubleModels& models, const Interval& start, const Column& decay,
                                        const Column& offset) {
  Interval traced = start;
  const Column trace = trace_columns(traced, decay, offset);
  const int decay_side = models.side();
  const int offset_side = models.side();
  Truth value(start.hi());
  bool trace_fits = true;
  for (std::size_t i = 0; i < decay.size(); ++i) {
    trace_fits = trace_fits && value.fits(trace.at(i));
    value = (Truth(1.0) - end_of_ball(decay, i, decay_side)) * value + end_of_ball(offset, i, offset_side);
  }
  const Interval stepped = step_columns(start, decay, offset);
  BOOST_REQUIRE(trace_fits);
  BOOST_REQUIRE(value.fits(traced));
  BOOST_REQUIRE(value.fits(stepped));
  return {stepped, traced};
}

/// Drives the models by the index, or else by a table of random values.
Interval checked_models(DoubleModels& models, const Interval& start, const TaylorModel<double>& decay,
                        const TaylorModel<double>& offset, std::size_t count, bool by_table) {
  std::vector<double> table(count);
  for (double& entry : table) entry = 0.3 + 0.1 * fraction(models.draw);
  const ValueDriver variable(table.data(), std::ranges::min(table), std::ranges::max(table), 0);
  const std::vector<double>& line = variable.model.coefficients;
  const int decay_side = models.side();
  const int offset_side = models.side();
  Truth value(start.hi());
  for (std::size_t i = 0; i < count; ++i) {
    const Truth t = by_table ? (Truth(table[i]) - Truth(line[0])) / Truth(line[1])
                             : Truth(Rational(2 * i, count - 1) - 1);
    value = (Truth(1.0) - member(decay, t, decay_side)) * value + member(offset, t, offset_side);
  }
  Interval end;
  on_every_target([&] {
    const Interval result =
        step_models(start, decay, offset, by_table ? variable.driver : index_driver(count), count);
    BOOST_REQUIRE(value.fits(result));
    if (result.width() >= end.width()) end = result;
  });
  return end;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(lane_steps)

BOOST_AUTO_TEST_CASE(any_columns_are_enclosed) {
  on_every_target([] {
    DoubleModels models(51);
    Draw& draw = models.draw;
    int finite = 0;
    for (int trial = 0; trial < 120; ++trial) {
      const std::size_t count = awkward_lengths.at(trial % awkward_lengths.size());
      const double spread = draw.between(0, 2);
      const double radius = draw.between(0, 1) * std::ldexp(1, -draw.between(8, 60));
      const Column decay = coefficients(draw, count, random_decay(draw), spread, radius);
      const Column offset = coefficients(draw, count, random_offset(draw), spread, radius);
      BOOST_TEST_CONTEXT("trial " << trial) {
        finite += checked_columns(models, random_start(draw), decay, offset)[0].is_finite();
      }
    }
    BOOST_TEST(finite > 80);
  });
}

BOOST_AUTO_TEST_CASE(any_models_are_enclosed) {
  DoubleModels models(52);
  Draw& draw = models.draw;
  int finite = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const std::size_t count = trial % 25 == 0 ? 5471 : awkward_lengths.at(draw.between(1, 13));
    auto decay = models.polynomial(random_decay(draw), 0.8, draw.between(0, 3));
    const auto offset = trial % 3 == 0 ? TaylorModel<double>{} : models.wild();
    if (trial % 4 == 0) decay.radius = std::ldexp(decay.norm(), -draw.between(8, 60));
    BOOST_TEST_CONTEXT("trial " << trial) {
      finite += checked_models(models, random_start(draw), decay, offset, count, trial % 2 == 0).is_finite();
    }
  }
  BOOST_TEST(finite > 100);
}

// Near a root, the value is far smaller than the errors of Horner's rule and of the driver.
BOOST_AUTO_TEST_CASE(a_polynomial_that_cancels_is_enclosed) {
  DoubleModels models(55);
  on_every_target([&] {
    for (int trial = 0; trial < 100; ++trial) {
      const double entry = 0.3 + 0.1 * fraction(models.draw);
      const ValueDriver variable(&entry, 0.19, 0.41, 0);
      const Truth t = (Truth(entry) - Truth(variable.driver.origin)) / Truth(variable.model.coefficients[1]);
      auto offset = models.polynomial(1, 1, 1 + trial % 12);
      offset.coefficients[0] -= member(offset, t, 0).estimate();
      const Interval end = step_models(0, {}, offset, variable.driver, 1);
      BOOST_REQUIRE(member(offset, t, 0).fits(end));
      BOOST_REQUIRE(end.width() <= BigFloat(1e-13));
    }
  });
}

BOOST_AUTO_TEST_CASE(contracting_steps_keep_their_digits) {
  DoubleModels models(53);
  for (const std::size_t count : {3, 33, 259, 2048}) {
    for (const double decay : {1e-9, 4e-4, 0.02, 0.3, 1.5}) {
      BOOST_TEST_CONTEXT(count << " steps with decay " << decay) {
        const auto model = models.polynomial(decay, 0.05, 2);
        BOOST_TEST(is_narrow(checked_models(models, 1, model, models.tame(), count, count % 2 == 0), 3e-14));
        on_every_target([&] {
          for (const Interval& end :
               checked_columns(models, 1, coefficients(models.draw, count, decay, 0.1, 0),
                               coefficients(models.draw, count, 1, 0.1, 0)))
            BOOST_TEST(is_narrow(end, 3e-14));
        });
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(products_leave_the_range_of_doubles_with_their_digits) {
  DoubleModels models(54);
  for (const double decay : {0.75, -9.0, 11.0, -0x1p399}) {
    const Interval end = checked_models(models, 3, {{decay}}, {}, 2001, false);
    BOOST_TEST(is_narrow(end, 1e-11));
    BOOST_TEST(std::abs(binary_order(end.magnitude())) > 2000);
  }
}

BOOST_AUTO_TEST_CASE(a_lost_coefficient_loses_the_result_even_from_zero) {
  const FloatEnvironment environment;
  on_every_target([] {
    const Column zeros = Column::filled(0, 300);
    for (const std::size_t i : {0, 255, 299}) {
      Column lost = Column::filled(0, 300);
      lost.set(i, DoubleInterval::undefined());
      lost.tidy();
      for (const int start : {0, 1}) {
        Interval by_decay = start;
        Interval by_offset = start;
        BOOST_TEST(trace_columns(by_decay, lost, zeros).is_lost(299) == (i < 299));
        BOOST_TEST(trace_columns(by_offset, zeros, lost).is_lost(299) == (i < 299));
        for (const Interval& end :
             {by_decay, by_offset, step_columns(start, lost, zeros), step_columns(start, zeros, lost),
              step_models(start, TaylorModel<double>::undefined(), {}, index_driver(300), 300)})
          BOOST_TEST(!end.is_finite());
      }
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::model_test
