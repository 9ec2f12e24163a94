#include "claims/free_constants/atoms.hpp"

#include "formula/evaluator.hpp"
#include "recurrence/families/family_reads.hpp"
#include "sgdcert/numeric/decimal.hpp"
#include "sgdcert/recurrence/queries.hpp"

namespace sgdcert::free_constants {
namespace {

/// Rules for pairs grow with the square of this.
constexpr std::size_t most_paired_atoms = 12;
constexpr int longest_exponent_step = 16;

Rule everywhere(const Formula& then) { return {Formula(0) <= 0, then}; }

void add_signs(const Formula& y, std::vector<Rule>& rules) {
  const Op op = y.op();
  if (op == Op::sqrt) rules.push_back(everywhere(both(y >= 0, equal(y * y, y[0]))));
  if (op == Op::exp) rules.push_back(everywhere(y > 0));
  if (op == Op::sin || op == Op::cos) rules.push_back(everywhere(both(y >= -1, y <= 1)));
  if (op == Op::floor) rules.push_back(everywhere(both(y[0] - 1 < y, y <= y[0])));
  if (op == Op::ceil) rules.push_back(everywhere(both(y[0] <= y, y < y[0] + 1)));
  if (op != Op::power) return;
  rules.push_back({y[0] > 0, y > 0});
  rules.push_back({y[0] >= 0, y >= 0});
  rules.push_back({both(abs(y[0]) <= 1, y[1] >= 0), both(y >= -1, y <= 1)});
  rules.push_back({both(y[0] >= 1, y[1] >= 0), y >= 1});
}

/// b^(e + n) = b^e b^n for a whole n > 0. That holds at b = 0 as well, since 0^0 is 1.
void add_exponent_step(const Formula& y, const Formula& z, std::vector<Rule>& rules) {
  if (y.op() != Op::power || z.op() != Op::power || !(y[0] == z[0])) return;
  const Formula step = z[1] - y[1];
  const Rational* n = step.number();
  if (n && n->is_integer() && *n > 0 && *n <= longest_exponent_step) {
    rules.push_back(everywhere(equal(z, y * pow(y[0], step))));
  }
}

std::optional<Formula> exponent_of(const Formula& y) {
  if (y.op() == Op::sqrt) return Rational(1, 2);
  return y.op() == Op::power ? std::optional(y[1]) : std::nullopt;
}

/// (b^p)^m = (b^q)^n for b > 0, where m p = n q. A step rho and its square give such a pair.
void add_common_power(const Formula& y, const Formula& z, std::vector<Rule>& rules) {
  const auto p = exponent_of(y), q = exponent_of(z);
  if (!p || !q || y == z || !(y[0] == z[0])) return;
  for (const auto& [m, n] : {std::pair(2, 1), std::pair(3, 1), std::pair(3, 2)}) {
    if (m * *p == n * *q || *p * m == *q * n) rules.push_back({y[0] > 0, equal(pow(y, m), pow(z, n))});
  }
}

/// A function's argument and its value there.
struct Sample {
  Formula x;
  Formula y;
};

/// Compares the value at `to` with the tangent at `at`. Both are of the function that `atom` applies.
void add_tangent(const Formula& atom, const Sample& at, const Sample& to, std::vector<Rule>& rules) {
  const Formula run = to.x - at.x;
  if (atom.op() == Op::exp) rules.push_back(everywhere(to.y >= at.y * (1 + run)));
  if (atom.op() == Op::log) rules.push_back(everywhere(to.y <= at.y + run / at.x));
  if (atom.op() == Op::floor || atom.op() == Op::ceil) rules.push_back({run >= 0, to.y >= at.y});
  if (atom.op() != Op::power) return;
  // On x > 0, x^p is concave for p in [0, 1] and convex for any other p.
  const Formula& p = atom[1];
  const Formula positive = both(at.x > 0, to.x > 0);
  const Formula tangent = at.y * (1 + p * run / at.x);
  rules.push_back({both(positive, p * (1 - p) >= 0), to.y <= tangent});
  rules.push_back({both(positive, p * (1 - p) <= 0), to.y >= tangent});
}

std::optional<Sample> known_sample(const Formula& atom) {
  if (atom.op() == Op::exp) return Sample{0, 1};
  if (atom.op() == Op::floor || atom.op() == Op::ceil) return Sample{0, 0};
  if (atom.op() == Op::log) return Sample{1, 0};
  return atom.op() == Op::power ? std::optional(Sample{1, 1}) : std::nullopt;
}

void add_comparison(const Formula& y, const Formula& z, std::vector<Rule>& rules) {
  if (y == z || y.op() != z.op()) return;
  if (y.op() != Op::power || y[1] == z[1]) return add_tangent(y, {y[0], y}, {z[0], z}, rules);
  if (y[0] == z[0]) rules.push_back({both(y[0] > 0, (y[0] - 1) * (z[1] - y[1]) >= 0), z >= y});
}

/// Taylor's theorem for exp, sin and cos. For log, the midpoint and trapezoid rules for the convex 1/t.
std::vector<Rule> higher_order_rules(const std::vector<Formula>& atoms) {
  std::vector<Rule> rules;
  for (const Formula& y : atoms) {
    if (y.is_constant() || !is_transcendental(y.op())) continue;
    const Formula& x = y[0];
    const auto between = [&](const Formula& side, const Formula& low, const Formula& high) {
      rules.push_back({side >= 0, both(low <= y, y <= high)});
      rules.push_back({side <= 0, both(high <= y, y <= low)});
    };
    if (y.op() == Op::log) between(x - 1, 2 * (x - 1) / (x + 1), (x - 1 / x) / 2);
    if (y.op() == Op::sin) between(x, x - pow(x, 3) / 6, x);
    if (y.op() == Op::cos) rules.push_back(everywhere(y >= 1 - x * x / 2));
    if (y.op() != Op::exp) continue;
    rules.push_back(everywhere(x * (y - 1 - x - x * x / 2) >= 0));
    rules.push_back(everywhere(x * (1 - y * (1 - x + x * x / 2)) <= 0));
  }
  return rules;
}

std::vector<Rule> basic_rules(const std::vector<Formula>& atoms) {
  std::vector<Rule> rules;
  for (const Formula& y : atoms) {
    add_signs(y, rules);
    if (atoms.size() > most_paired_atoms) continue;
    for (const Formula& z : atoms) {
      add_exponent_step(y, z, rules);
      add_common_power(y, z, rules);
    }
  }
  return rules;
}

std::vector<Rule> tangent_rules(const std::vector<Formula>& atoms) {
  std::vector<Rule> rules;
  for (const Formula& y : atoms) {
    const auto known = known_sample(y);
    if (!known) continue;
    if (!y.is_constant()) {
      add_tangent(y, *known, {y[0], y}, rules);
      add_tangent(y, {y[0], y}, *known, rules);
    }
    if (atoms.size() > most_paired_atoms) continue;
    for (const Formula& z : atoms) {
      if (!y.is_constant() || !z.is_constant()) add_comparison(y, z, rules);
    }
  }
  return rules;
}

}  // namespace

RuleTiers rules_for(const std::vector<Formula>& atoms) {
  return {basic_rules(atoms), tangent_rules(atoms), higher_order_rules(atoms)};
}

bool is_evidently_whole(const Formula& formula) {
  const Formula::Line* line = formula.line();
  return line ? line->slope.is_integer() && line->intercept.is_integer()
              : formula.op() == Op::floor || formula.op() == Op::ceil;
}

std::optional<Ends> rational_ends(const Formula& constant, Budget& budget) {
  constexpr int digits = 9;
  if (constant.number()) return Ends{*constant.number(), *constant.number()};
  if (reads_family(constant)) return {};
  try {
    const Finding finding = budget.run(0.02, [&](Options options) {
      options.digits = digits;
      return show(constant, options);
    });
    if (finding.exact && finding.exact->bits() < 1000) return Ends{*finding.exact, *finding.exact};
    if (!finding.value || !finding.value->is_finite()) return {};
    const DecimalEnds ends = to_decimal(*finding.value, digits);
    const Ends result{Rational::parse(ends.lo), Rational::parse(ends.hi)};
    return result.first.bits() + result.second.bits() < 2000 ? std::optional(result) : std::nullopt;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace sgdcert::free_constants
