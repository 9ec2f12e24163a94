#include "claims/free_constants/atoms.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

#include "claims/free_constants/region.hpp"
#include "numeric/real.hpp"
#include "sgdcert/numeric/environment.hpp"

namespace sgdcert::test {

BOOST_AUTO_TEST_SUITE(what_z3_is_told)

namespace {

/// Unknown where it is undefined.
Verdict verdict_at(const Formula& condition, const free_constants::Point& point) {
  try {
    return decide(free_constants::at_point(condition, point), {.effort = 1e-3}).verdict;
  } catch (const InputError&) {
    return Verdict::unknown;
  }
}

Rational small_number(std::mt19937& random) {
  const int top = static_cast<int>(random() % 13) - 4;
  return {top, static_cast<int>(random() % 3) + 1};
}

Formula random_formula(std::mt19937& random, const std::vector<Formula>& variables, int depth) {
  if (depth == 0) return random() % 3 == 0 ? small_number(random) : variables[random() % variables.size()];
  const Formula a = random_formula(random, variables, depth - 1);
  const Formula b = random_formula(random, variables, static_cast<int>(random() % depth));
  switch (random() % 9) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return pow(a, static_cast<int>(random() % 6) - 2);
    case 4: return min(a, -b);
    case 5: return abs(a);
    case 6: return choose(b < variables[0], a, 1 / b);
    default: return a / b;
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(no_rule_is_ever_false) {
  const Formula x = Formula::variable("x"), y = Formula::variable("y"), p = Formula::variable("p");
  const std::vector<std::vector<Formula>> groups{
      {exp(x), exp(y), log(x), log(y), sqrt(x), sin(x), cos(x)},
      {pow(x, p), pow(x, 2 * p), sqrt(x), pow(x, Rational(3, 4))},
      {floor(x), floor(y), ceil(x), ceil(y)},
      {pow(x, p), pow(y, p), pow(x, y), pow(x, Formula::index()), pow(x, Formula::index() + 2)}};
  std::mt19937 random(11);
  int confirmed = 0;
  for (int round = 0; round < 40; ++round) {
    const free_constants::Point point{{x, small_number(random)},
                                      {y, small_number(random)},
                                      {p, small_number(random)},
                                      {Formula::index(), round % 5 - 1}};
    for (const auto& atoms : groups) {
      for (const auto& tier : free_constants::rules_for(atoms)) {
        for (const auto& [when, then] : tier) {
          if (verdict_at(when, point) != Verdict::proved) continue;
          const Verdict verdict = verdict_at(then, point);
          BOOST_TEST((verdict != Verdict::refuted), then.text());
          confirmed += verdict == Verdict::proved ? 1 : 0;
        }
      }
    }
  }
  BOOST_TEST(confirmed > 1500);
}

// With the variables pinned, Z3 must agree with exact evaluation on truth and on being defined.
BOOST_AUTO_TEST_CASE(the_encoding_agrees_with_rationals) {
  const FloatEnvironment environment;
  const std::vector<Formula> variables{Formula::variable("x"), Formula::variable("y")};
  Budget budget({.effort = 100});
  free_constants::Solver solver(budget);
  std::mt19937 random(13);
  int true_count = 0;
  for (int round = 0; round < 300; ++round) {
    const Formula left = random_formula(random, variables, 3),
                  right = random_formula(random, variables, round % 3);
    const Formula goal = round % 4 == 0 ? equal(left, left) : round % 2 == 0 ? left < right : left <= right;
    free_constants::Point point;
    std::vector<Formula> facts;
    facts.reserve(variables.size());
    for (const Formula& x : variables) facts.push_back(equal(x, point[x] = small_number(random)));
    const bool is_true = verdict_at(goal, point) == Verdict::proved;
    const auto expected =
        is_true ? free_constants::Solution::Kind::none : free_constants::Solution::Kind::found;
    BOOST_TEST((solver.solve(facts, goal, 1e9).kind == expected), goal.text());
    true_count += is_true ? 1 : 0;
  }
  BOOST_TEST((true_count > 75 && true_count < 225));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::test
