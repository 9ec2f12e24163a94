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

// With the variables pinned, Z3 and the certificates must agree with exact evaluation on truth and on being
// defined.
BOOST_AUTO_TEST_CASE(the_encoding_agrees_with_rationals) {
  const FloatEnvironment environment;
  const std::vector<Formula> variables{Formula::variable("x"), Formula::variable("y")};
  Budget budget({.effort = 100});
  free_constants::Solver solver(budget);
  std::mt19937 random(13);
  int true_count = 0;
  int certified_count = 0;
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
    BOOST_TEST((solver.solve(facts, goal, 1e9, 3).kind == expected), goal.text());
    const auto answer =
        free_constants::Prover(budget).decide({variables, facts, goal}, certificate::Depth::quick, 1e9);
    BOOST_TEST((is_true || !answer.certified), goal.text());
    certified_count += answer.certified ? 1 : 0;
    true_count += is_true ? 1 : 0;
  }
  BOOST_TEST((true_count > 75 && true_count < 225));
  BOOST_TEST(certified_count >= 0.95 * true_count);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::test
