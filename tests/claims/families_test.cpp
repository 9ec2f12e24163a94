// A family's members up to a last index form a polytope, so brute force over its vertices gives every
// extreme.

#include <fmt/format.h>

#include <bit>
#include <boost/test/unit_test.hpp>
#include <random>

#include "sgdcert/claims/check.hpp"
#include "sgdcert/numeric/decimal.hpp"
#include "support/error_text.hpp"

namespace sgdcert::test {
BOOST_AUTO_TEST_SUITE(families)

namespace {

using Values = std::vector<Rational>;

/// u(0) <= start, or u(0) = start, and u(k+1) <= factors[k] u(k) + offsets[k].
struct Family {
  std::string text() const {
    const auto by_index = [](const Values& values) {
      std::string formula = "(" + values.back().fraction() + ")";
      for (std::size_t k = values.size() - 1; k-- > 0;)
        formula = fmt::format("if(k <= {}, {}, {})", k, values[k].fraction(), formula);
      return formula;
    };
    return fmt::format("given u(0) {} {}\ngiven u(k+1) <= {}*u(k) + {}\n",
                       is_fixed ? "=" : "<=", start.fraction(), by_index(factors), by_index(offsets));
  }

  /// Bit 2k makes u(k) = 0, and bit 2k + 1 makes its line an equation. Empty unless that fixes one member.
  std::optional<Values> vertex(unsigned active) const {
    std::vector<std::optional<Rational>> u(factors.size() + 1);
    for (std::size_t pass = 0; pass <= u.size(); ++pass) {
      for (std::size_t k = 0; k < u.size(); ++k) {
        if (!u[k] && (active >> 2 * k & 1) != 0) u[k] = 0;
        if ((active >> 2 * k & 2) == 0) continue;
        if (!u[k] && (k == 0 || u[k - 1]))
          u[k] = k == 0 ? start : factors[k - 1] * *u[k - 1] + offsets[k - 1];
        if (k > 0 && u[k] && !u[k - 1] && factors[k - 1] != 0)
          u[k - 1] = (*u[k] - offsets[k - 1]) / factors[k - 1];
      }
    }
    Values member;
    for (const auto& value : u) {
      const std::size_t k = member.size();
      if (!value || *value < 0 || *value > (k == 0 ? start : factors[k - 1] * member.back() + offsets[k - 1]))
        return {};
      member.push_back(*value);
    }
    return is_fixed && member[0] != start ? std::nullopt : std::optional(member);
  }

  /// Empty if there is no member.
  std::optional<Rational> largest(const std::function<Rational(const Values&)>& objective) const {
    std::optional<Rational> best;
    const auto size = static_cast<int>(factors.size()) + 1;
    for (unsigned active = 0; active < 1U << 2 * size; ++active) {
      if (std::popcount(active) != size) continue;
      if (const auto member = vertex(active))
        best = std::max(best.value_or(objective(*member)), objective(*member));
    }
    return best;
  }

  Rational start;
  bool is_fixed = false;
  Values factors;
  Values offsets;
};

Rational quarters(std::mt19937& random, int least, int most) {
  return {least + static_cast<long>(random() % (most - least + 1)), 4};
}

/// True if the finding gives a value, which must then be this one.
bool answers(const Finding& finding, const Rational& truth) {
  if (finding.verdict != Verdict::proved) return false;
  const Interval& value = finding.value.value();
  BOOST_TEST((value.contains(truth) && value.width() <= BigFloat(1e-4)),
             finding.statement << " is " << truth.text());
  return true;
}

Finding only(const std::string& text) { return check_text(text, {.effort = 0.05}).back(); }

}  // namespace

BOOST_AUTO_TEST_CASE(suprema_and_repairs_agree_with_brute_force) {
  std::mt19937 random(11);
  int asked = 0;
  int answered = 0;
  int repairs = 0;
  for (int trial = 0; trial < 150; ++trial) {
    Family family{quarters(random, 0, 16), random() % 3 == 0};
    const std::size_t last = 1 + random() % 4;
    for (std::size_t k = 0; k < last; ++k) {
      family.factors.push_back(quarters(random, -10, 5));
      family.offsets.push_back(quarters(random, -1, 9));
    }
    BOOST_TEST_INFO_SCOPE(family.text());
    const auto peak = [&](int sign) {
      return family.largest([&](const Values& u) {
        Rational most = sign * u[0];
        for (std::size_t k = 1; k < u.size(); ++k) most = std::max(most, sign * u[k] * (k + 1));
        return most;
      });
    };
    const auto sup_of = [&](const char* formula) {
      return only(family.text() + fmt::format("show sup {} for k in 0..{}", formula, last));
    };
    const std::optional<Rational> truth = peak(1);
    if (!truth) {
      BOOST_CHECK_THROW(sup_of("u(k)"), InputError);
      continue;
    }
    asked += 2;
    answered += answers(sup_of("(k + 1)*u(k)"), *truth) ? 1 : 0;
    answered += answers(sup_of("-(k + 1)*u(k)"), peak(-1).value()) ? 1 : 0;

    const Rational offered = *truth * Rational(9, 10);
    const Finding claim = only(
        family.text() + fmt::format("prove u(k) <= ({})/(k + 1) for k in 0..{}", offered.fraction(), last));
    BOOST_TEST((claim.verdict != (*truth > 0 ? Verdict::proved : Verdict::refuted)));
    if (claim.notes.empty()) continue;
    const std::string& note = claim.notes[0];
    const std::size_t number = note.find_first_of("0123456789", note.rfind(" is "));
    BOOST_TEST(std::stod(note.substr(number)) == truth->estimate(), boost::test_tools::tolerance(1e-5));
    ++repairs;
  }
  BOOST_TEST(answered >= asked * 9 / 10);
  BOOST_TEST(repairs >= 30);
}

BOOST_AUTO_TEST_CASE(limits_under_a_negative_factor_agree_with_brute_force) {
  std::mt19937 random(12);
  for (int trial = 0; trial < 40; ++trial) {
    // Members can drop to 0 at any index, so the largest value is the same from k = 2 on.
    const Family family{quarters(random, 0, 16), false, Values(4, quarters(random, -12, -1)),
                        Values(4, quarters(random, 1, 9))};
    BOOST_TEST_INFO_SCOPE(family.text());
    BOOST_TEST(answers(only(family.text() + "show limit u(k)"),
                       family.largest([](const Values& u) { return u[3]; }).value()));
  }
}

BOOST_AUTO_TEST_CASE(a_falling_formula_is_largest_at_the_least_member) {
  const std::string lines = "given v(0) <= 1\ngiven v(k+1) <= v(k)/2 + 1\n";
  BOOST_TEST(answers(only(lines + "show 10 - v(1)"), 10));
  const Finding free = only("any 1 <= c <= 2\n" + lines + "show 10*c - v(1)");
  BOOST_TEST((!free.value || (free.value->contains(Rational(20)) && free.value->contains(Rational(10)) &&
                              free.value->width() < 11)));
}

BOOST_AUTO_TEST_CASE(a_lower_end_needs_an_index_that_exists) {
  for (const char* question : {"show -u(-1)", "show 10 - u(0.5)", "show sup 10 - u(k-3) for k in 0..5"}) {
    BOOST_CHECK_THROW(only(std::string("given u(0) <= 2\ngiven u(k+1) <= u(k)/2\n") + question), InputError);
  }
}

BOOST_AUTO_TEST_CASE(a_member_cannot_go_on_from_outside_the_domain_of_its_step) {
  const std::string lines =
      "given u(0) = 100\ngiven u(k+1) <= log(u(k))\ngiven v(0) = 0\ngiven v(k+1) = v(k)\n";
  BOOST_TEST((only(lines + "prove u(1) >= 0.5 + v(2)").verdict != Verdict::refuted));
  const Finding value = only(lines + "show v(2) - u(1)");
  BOOST_TEST((value.verdict == Verdict::unknown || answers(value, -1)));
}

BOOST_AUTO_TEST_CASE(a_counter_example_obeys_linked_lines) {
  const std::string s = "given s(0) <= 100\ngiven s(k+1) <= 100\n";
  const std::string claim = "prove sum(k = 0..T-1, s(k)/10) <= 1 + T/100 for T >= 1";
  BOOST_TEST((only(s + claim).verdict == Verdict::refuted));
  BOOST_TEST((only(s + "given r(0) = 1\ngiven r(k+1) <= r(k) - s(k)/10 + 1/100\n" + claim).verdict !=
              Verdict::refuted));
  BOOST_TEST((only(s + "given r(0) = 1\ngiven r(k+1) <= r(k)/2\n" + claim).verdict == Verdict::refuted));
}

BOOST_AUTO_TEST_CASE(what_is_defined_for_all_members_is_no_error) {
  BOOST_TEST((only("given u(0) <= 1\ngiven u(k+1) <= u(k)/2\nprove sqrt(u(k) - u(k+2)) <= 2 for k in 0..10")
                  .verdict != Verdict::refuted));
  BOOST_TEST(
      (only("given w(0) = 1\ngiven w(k+1) <= w(k) - 0.01\nprove w(min(k, 5)) <= 1 for k >= 0").verdict !=
       Verdict::refuted));
  BOOST_TEST((only("prove exp(sin((k+1)^2/(k+1) - k - 1)) <= 2 for k >= 0").verdict == Verdict::proved));
}

BOOST_AUTO_TEST_CASE(the_sides_are_those_of_the_relation_that_fails) {
  const Witness witness = only("prove 1 > 2 and 1 < 2").witness.value();
  BOOST_TEST((witness.left.value().contains(Rational(1)) && witness.right.value().contains(Rational(2))));
}

BOOST_AUTO_TEST_CASE(one_wrong_unsat_proves_nothing) {
  BOOST_TEST(
      (check_text(
           "any m, v, x, y\nassume 1 + v*v - x^2 = 0, y^2 = 1 + v*v, 1 - m*x + m*y = 0\nprove m <= 0")[0]
           .verdict != Verdict::proved));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace sgdcert::test
