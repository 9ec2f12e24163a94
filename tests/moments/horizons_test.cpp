// Squaring, the stationary solve, jumps and the stable step.

#include "moments/oracle.hpp"
#include "moments/spectrum/unit_mode.hpp"
#include "support/error_text.hpp"

namespace sgdcert::moments_test {
using namespace literals;

BOOST_AUTO_TEST_SUITE(horizons)

namespace {

const Integer far("1000000000000000");

std::vector<moments::Report> shortcut_at(const Quadratic& problem, const Sgd& sgd,
                                         const std::vector<Integer>& stops, const moments::Level& level) {
  const FloatEnvironment environment;
  const WorkingPrecision precision(level.interval_bits());
  return problem.dynamics().shortcut(task_for(sgd, stops, level));
}

}  // namespace

BOOST_AUTO_TEST_CASE(squaring_holds_the_truth) {
  for (const SmallProblem& problem : small_problems()) {
    for (const Rational& rate : {"0.03"_q, "1000"_q}) {
      for (const Sgd& sgd : variants(rate, 1, "0.7"_q)) {
        BOOST_TEST_CONTEXT(describe(problem, sgd)) {
          const ExpectedError truth = errors_of(problem, by_recursion(problem, sgd, 45));
          check_errors(walk_at(problem.quadratic, sgd, 45, {53, false, true}, true), truth, 6);
          check_errors(walk_at(problem.quadratic, sgd, 45, {pair_bits, true}, true), truth, 20);
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_stationary_solve_agrees_with_squaring) {
  for (const SmallProblem& problem : {small_problems()[0], small_problems()[2]}) {
    for (const Sgd& sgd : variants("0.03"_q, 2, "0.7"_q)) {
      BOOST_TEST_CONTEXT(describe(problem, sgd)) {
        // After a million steps the average still remembers its start in the leading digits.
        const std::vector<Integer> stops{10, 1'000'000, far};
        for (const auto& [level, digits] : {std::pair{moments::Level{53}, 7}, {{pair_bits, true}, 20}}) {
          const auto reports = shortcut_at(problem.quadratic, sgd, stops, level);
          BOOST_TEST_REQUIRE(reports.size() == 2);
          for (std::size_t i = 0; i < 2; ++i) {
            check_errors(reports[i].error, walk_at(problem.quadratic, sgd, stops[i + 1], {256, true}, true),
                         digits);
          }
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(an_unstable_run_never_settles) {
  for (const SmallProblem& problem : {small_problems()[0], small_problems()[2]}) {
    const Rational edge = to_rational(stable_step(problem.quadratic).hi());
    // An average is stable at the same rates, and has no other shortcut than the stationary solve.
    BOOST_CHECK_THROW(shortcut_at(problem.quadratic, {edge * "1.001"_q, 1, 0, true}, {far}, {53}), Undecided);
  }
}

BOOST_AUTO_TEST_CASE(a_curve_to_any_horizon_matches_its_points) {
  const std::vector<Integer> stops{0, 7, 3000, 10'000'000, far};
  for (const SmallProblem& problem : small_problems()) {
    for (const char* text : {"0.02", "if(k < 20, k / 1000, if(k < 10^9, 0.02, 0.001))"}) {
      for (const Sgd& sgd : variants(rate(text), 3, "0.8"_q)) {
        const auto curve = expected_errors(problem.quadratic, sgd, stops);
        for (std::size_t i = 0; i < stops.size(); ++i) {
          BOOST_TEST_CONTEXT(describe(problem, sgd) << ", at " << stops[i]) {
            check_errors(curve[i], expected_error(problem.quadratic, sgd, stops[i], {.digits = 15}), 6);
          }
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(jumps_and_interpolation_agree_with_stepping) {
  // The largest eigenvalues break the interpolation's hypothesis, and must be solved on their own.
  Vector eigenvalues;
  for (int i = 1; i <= 120; ++i) eigenvalues.emplace_back(i > 100 ? 20 + i : 1, i > 100 ? 60 : 30 + i);
  const Spectrum spectrum(column_of(eigenvalues));
  for (const bool average : {false, true}) {
    const Sgd sgd{rate("0.6 / (1 + k / 3)^0.8"), 2, 0, average};
    const auto reports = shortcut_at(spectrum, sgd, {0, 20'000}, {53});
    BOOST_TEST(reports[0].error.distance.total.contains("120"_q));
    check_errors(reports[1].error, walk_at(spectrum, sgd, 20'000, {pair_bits}), 7);
  }
}

BOOST_AUTO_TEST_CASE(few_nodes_still_enclose) {
  const FloatEnvironment environment;
  const std::vector<Integer> stops{300};
  for (const bool average : {false, true}) {
    moments::Task task = task_for({rate("0.9 / sqrt(k + 1)"), 1, 0, average}, stops, {53});
    task.options.digits = 1;
    const moments::ModeSolver interpolant = moments::interpolate_modes(task, "0.02"_q, 1);
    for (int i = 2; i <= 100; i += 7) {
      const moments::UnitMode found = interpolant(Rational(i, 100))[0];
      const moments::UnitMode truth = moments::solve_unit_mode(task, Rational(i, 100))[0];
      BOOST_TEST((found.mean.overlaps(truth.mean) && found.variance.overlaps(truth.variance)));
      BOOST_TEST((Interval::exactly(found.variance.width()) - 10).is_negative());
    }
  }
}

BOOST_AUTO_TEST_CASE(known_closed_forms) {
  const Spectrum model(column_of({1}));
  // With 1 / (k + 2) the iterate is the mean of the start and the samples.
  const Interval harmonic = expected_error(model, {rate("1 / (k + 2)")}, far, {.digits = 9}).distance.total;
  BOOST_TEST((harmonic.contains(Rational(1, far + 1)) && harmonic.has_digits(9)));
  const Interval floor = expected_error(model, {"0.1"_q}, far, {.digits = 50}).distance.variance;
  BOOST_TEST((floor.contains("1/19"_q) && floor.has_digits(50)));
  // At the edge of stability the variance grows by 4 a step.
  const Interval edge = expected_error(model, {2}, far).distance.total;
  BOOST_TEST((edge.contains(Rational(Integer(4 * far + 1))) && edge.has_digits(6)));
  // With rate 1 the iterates are the samples themselves.
  const Interval averaged = expected_error(model, {1, 1, 0, true}, far).distance.total;
  BOOST_TEST((averaged.contains(Rational(1, far)) && averaged.has_digits(6)));
}

BOOST_AUTO_TEST_CASE(work_that_is_too_long_is_refused_at_once) {
  const auto names_the_way_out = [](const Undecided& cause) {
    return test::says(cause.what(), "--effort") && test::says(cause.what(), "constant step");
  };
  for (const SmallProblem& problem : small_problems()) {
    BOOST_CHECK_EXCEPTION(expected_error(problem.quadratic, {rate("(2 + sin(k)) / 100"), 1, "0.5"_q}, far),
                          Undecided, names_the_way_out);
  }
}

BOOST_AUTO_TEST_CASE(the_stable_step_divides_bounded_runs_from_diverging_ones) {
  for (const SmallProblem& problem : small_problems()) {
    for (const int batch : {1, 5, 1000}) {
      const Interval step = stable_step(problem.quadratic, batch, {.digits = 10});
      BOOST_TEST_REQUIRE(step.has_digits(10));
      const auto distance = [&](const Rational& rate) {
        return walk_at(problem.quadratic, {rate, batch}, far, {256, true}, true).distance.total -
               pow(Rational(10), 50);
      };
      BOOST_TEST(distance(to_rational(step.lo()) * (1 - "1e-11"_q)).is_negative());
      BOOST_TEST(distance(to_rational(step.hi()) * (1 + "1e-11"_q)).is_positive());
    }
  }
}

BOOST_AUTO_TEST_CASE(stable_steps_known_exactly) {
  // Rows of one length along the axes: a drawn coordinate is multiplied by 1 - 4 rate.
  const Interval axes =
      stable_step(small_data({{2, 0, 1}, {0, 2, 1}}, 0, {0, 0}).quadratic, 1, {.digits = 40});
  BOOST_TEST((axes.contains("1/2"_q) && axes.has_digits(40)));
  // Isotropic Gaussian design in d dimensions: 2 / (d + 2).
  const Interval gaussian =
      stable_step(Spectrum(column_of(Vector(6, 1))).with_gaussian_design(1), 1, {.digits = 40});
  BOOST_TEST((gaussian.contains("1/4"_q) && gaussian.has_digits(40)));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::moments_test
