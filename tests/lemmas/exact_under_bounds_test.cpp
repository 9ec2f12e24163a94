// The exact expectation never exceeds a bound that was declared applicable. The moments share no formula with
// the lemmas.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>

#include "analysis/parts.hpp"
#include "lemmas/values.hpp"
#include "sgdcert/analysis/analyze.hpp"
#include "sgdcert/lemmas/constant_step.hpp"
#include "sgdcert/lemmas/general_rate.hpp"
#include "sgdcert/lemmas/last_iterate.hpp"
#include "sgdcert/lemmas/remark_constant.hpp"
#include "sgdcert/lemmas/remark_harmonic.hpp"
#include "sgdcert/lemmas/remark_inverse_sqrt.hpp"
#include "sgdcert/lemmas/repaired_rate.hpp"

using namespace sgdcert;

BOOST_AUTO_TEST_SUITE(exact_under_bounds)

namespace {

bool is_narrow(const Interval& x) { return x.has_digits(4) || x.width() < BigFloat(1e-9); }

class Trials {
 public:
  int pick(int lo, int hi) { return lo + static_cast<int>(random_() % static_cast<unsigned>(hi - lo + 1)); }

  DecimalColumn column(int size, int lo, int hi) {
    std::vector<double> values(size);
    for (double& value : values) value = pick(lo, hi) / 4.0;
    return DecimalColumn(values);
  }

  Spectrum spectrum() {
    const int size = pick(1, 3);
    const DecimalColumn eigenvalues = column(size, 1, 16);
    const DecimalColumn noise = column(size, 0, 12);
    return Spectrum(eigenvalues, noise, column(size, -6, 6));
  }

  DataSet data() {
    const int rows = pick(2, 6);
    Eigen::MatrixXd features(rows, pick(1, 3));
    Eigen::VectorXd labels(rows);
    for (double& entry : features.reshaped()) entry = pick(1, 8) / (pick(0, 1) == 0 ? 4.0 : -4.0);
    for (double& label : labels) label = pick(-8, 8) / 2.0;
    return {features, labels, {.ridge = Rational(pick(1, 8), 8)}};
  }

  /// Peak rates on both sides of 1/L, and often exactly 1/L or 1/(2 L).
  Run run(const Constant& L) {
    const Rational smoothness = L.exact.value_or(Rational(ceil(to_rational(L.value.hi()))));
    const Rational share = pick(0, 2) == 0 ? Rational(1, pick(1, 2)) : Rational(pick(1, 50), pick(1, 8) * 20);
    const std::string peak = "(" + (share / smoothness).fraction() + ")";
    const std::vector<std::string> shapes = {
        "1",        "1/(k + 1)",          "1/sqrt(k + 1)",          "5/(k + 5)",
        "0.9^k",    "cosine(k, 1, 0, N)", "linear(k, 1, 2, N + 3)", "step_decay(k, 1, 5, 0.3)",
        "sin(k)^2", "(k + 1)/N",          "max(0, 1 - k/6)"};
    const std::string& shape = shapes[pick(0, static_cast<int>(shapes.size()) - 1)];
    const int steps = pick(1, pick(0, 1) == 0 ? 4 : 60);
    return {Schedule::parse(peak + " * (" + shape + ")"), steps, 1 << pick(0, 3)};
  }

  /// A bound may be attained, so only a refutation fails. The widths keep that from being vacuous.
  void compare(const std::string& name, const Interval& exact, const Finding& bound) {
    BOOST_REQUIRE_MESSAGE(bound.value, name << ": " << bound.reason);
    const Interval& value = *bound.value;
    BOOST_REQUIRE_MESSAGE(at_most(exact, value).verdict != Verdict::refuted,
                          name << ": " << exact << " > " << value);
    BOOST_REQUIRE_MESSAGE(is_narrow(exact) && is_narrow(value), name << ": " << exact << ", " << value);
    ++compared[name];
    if ((8 * exact - value).is_positive()) ++close[name];
  }

  std::map<std::string, int> compared;
  std::map<std::string, int> close;  ///< Within a factor 8.

 private:
  std::mt19937_64 random_{2023};
};

std::vector<ExpectedError> whole_run(const Quadratic& problem, const Run& run) {
  std::vector<Integer> steps;
  for (Integer k = 0; k <= run.steps; ++k) steps.push_back(k);
  // Refining is slow on true zeros, so it is kept for the runs that need it.
  Sgd sgd = run.sgd();
  sgd.refine = false;
  const std::vector<ExpectedError> quick = expected_errors(problem, sgd, steps);
  const auto is_enough = [](const ExpectedError& error) {
    return is_narrow(error.distance.total) && is_narrow(error.gap.total) && is_narrow(error.gradient.total);
  };
  return std::ranges::all_of(quick, is_enough) ? quick : expected_errors(problem, run.sgd(), steps);
}

Interval exact_of(Measure measure, const std::vector<ExpectedError>& errors) {
  if (measure == Measure::distance) return errors.back().distance.total;
  if (measure == Measure::gap) return errors.back().gap.total;
  Interval least = errors.front().gradient.total;
  for (std::size_t k = 1; k + 1 < errors.size(); ++k) least = min(least, errors[k].gradient.total);
  return least;
}

/// A G that does bound E|g|^2 = E|grad f|^2 + sigma2/B along this run.
Formula gradient_bound(const Constant& sigma2, const Run& run, const std::vector<ExpectedError>& errors) {
  Interval largest;
  for (const ExpectedError& error : errors) largest = max(largest, error.gradient.total);
  return to_rational(sqrt(largest + sigma2.value / Rational(run.batch)).hi());
}

void try_all_theorems(Trials& trials, const Problem& source) {
  const analysis::CertifiedProblem problem = analysis::certify(source);
  const Run run = trials.run(problem.constants.L.value());
  BOOST_TEST_INFO_SCOPE(
      fmt::format("{}, {} steps, batch {}", run.schedule.text, run.steps.get_str(), run.batch.get_str()));
  const std::vector<ExpectedError> errors = whole_run(problem.quadratic.value(), run);
  Setting setting = analysis::setting_of(problem.constants, run);
  if (const auto& sigma2 = problem.constants.sigma2)
    setting.constants["G"] = gradient_bound(*sigma2, run, errors);
  for (const Finding& bound : run_bounds(setting).values) {
    if (const auto measure = measure_of(bound.statement))
      trials.compare(bound.statement, exact_of(*measure, errors), bound);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_bounds_of_analyze) {
  Trials trials;
  for (int trial = 0; trial < 3000; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    if (trial % 6 == 0) {
      try_all_theorems(trials, {trials.data()});
    } else if (trial % 6 == 1) {
      const Spectrum spectrum = trials.spectrum();
      try_all_theorems(trials, {spectrum.with_gaussian_design(trials.pick(0, 3))});
    } else {
      try_all_theorems(trials, {trials.spectrum()});
    }
  }
  for (const Theorem& theorem : theorems()) {
    const std::string name(theorem.name);
    BOOST_TEST_MESSAGE(name << ": " << trials.compared[name] << " compared, " << trials.close[name]
                            << " close");
    BOOST_TEST(trials.compared[name] >= 1000, name << " is seldom applicable");
    BOOST_TEST(trials.close[name] >= 5, name << " is never put to the test");
  }
}

// No quadratic comes near this bound, but subgradient steps on |x| attain it.
BOOST_AUTO_TEST_CASE(the_last_iterate_on_a_kink) {
  Trials trials;
  int attained = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const int steps = trials.pick(1, 6);
    const DecimalColumn rates = trials.column(steps, trial % 2, 4);
    if (rates.extremes(0, steps).second == 0) continue;
    const Rational start(trials.pick(0, 4), 4);
    Rational x = start;
    for (int k = 0; k < steps; ++k) x -= x >= 0 ? rates.exact(k) : -rates.exact(k);
    const Formula rate = Schedule::logged("rates", std::make_shared<DecimalColumn>(rates)).rate;
    const Finding bound = evaluate(last_iterate({.G = 1, .d0 = start * start}, rate, steps), steps);
    trials.compare("last_iterate", abs(x), bound);
    if (bound.exact == abs(x)) ++attained;
  }
  BOOST_TEST(attained > 0);
}

BOOST_AUTO_TEST_CASE(the_closed_forms) {
  Trials trials;
  for (int trial = 0; trial < 300; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const analysis::CertifiedProblem problem = analysis::certify(Problem{trials.spectrum()});
    const Integer steps = trials.pick(1, 80);
    const Integer batch = trials.pick(1, 4);
    const auto known = analysis::setting_of(problem.constants, {}).constants;
    const auto compare = [&](const char* name, const Guarantee& lemma, Measure measure, const Formula& rate) {
      try {
        const Finding bound = evaluate(lemma, steps);
        trials.compare(
            name, exact_of(measure, whole_run(problem.quadratic.value(), {{.rate = rate}, steps, batch})),
            bound);
      } catch (const NotApplicable&) {
        // The counts below show that each lemma often applies.
      }
    };
    const SmoothProblem smooth{known.at("L"), known.at("sigma2"), known.at("gap0"), batch};
    const Formula alpha = Rational(trials.pick(1, 6), 5) / smooth.L;
    for (const auto remark : {remark_constant, remark_harmonic, remark_inverse_sqrt}) {
      const ExplicitRate lemma = remark(smooth, alpha);
      compare("remarks", lemma.smallest_gradient, Measure::smallest_gradient, lemma.rate);
    }
    compare("general_rate", general_rate(smooth, 4 * alpha), Measure::smallest_gradient,
            4 * alpha / sqrt(Formula(steps)));
    const RepairedRate repaired = repaired_rate(smooth, known.at("mu"));
    compare("repaired_rate", repaired.gap, Measure::gap, repaired.rate);
    const Recurrence6 constants{known.at("mu"), known.at("c0"), known.at("c1"), known.at("distance0")};
    compare("constant_step", constant_step(constants, alpha / 4).distance, Measure::distance, alpha / 4);
  }
  for (const char* name : {"remarks", "general_rate", "repaired_rate", "constant_step"}) {
    BOOST_TEST(trials.compared[name] >= 150, name << " is seldom applicable");
  }
}

BOOST_AUTO_TEST_SUITE_END()
