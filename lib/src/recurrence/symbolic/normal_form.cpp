// Between formulas and normal forms.

#include "recurrence/symbolic/normal_form.hpp"

#include <fmt/format.h>

#include "formula/calculus.hpp"
#include "recurrence/engine/point_algebra.hpp"

namespace sgdcert {
namespace {

Formula balanced_sum(std::span<const Formula> terms) {
  if (terms.size() <= 1) return terms.empty() ? 0 : terms[0];
  return balanced_sum(terms.first(terms.size() / 2)) + balanced_sum(terms.subspan(terms.size() / 2));
}

}  // namespace

NormalForms::NormalForms(Domain& domain, Budget& budget) : domain_(domain), budget_(budget) {
  atom_for(Kind::index, {}, Formula::index());
}

Formula NormalForms::share() {
  static const Formula variable = Formula::variable("t");
  return variable;
}

Polynomial NormalForms::atom_for(Kind kind, const Polynomial& argument, const Formula& formula) {
  // A function of an argument that cancels may fold to a number, which has no parts and is no unknown.
  if (formula.number() && kind != Kind::prime && kind != Kind::sum) return Polynomial(*formula.number());
  const auto [entry, is_new] = atom_ids_.try_emplace(formula, atoms_.size());
  if (is_new) atoms_.push_back({kind, argument, formula});
  return Polynomial(1, {{entry->second, 1}});
}

bool NormalForms::is_positive(AtomId id) {
  const Kind kind = atoms_[id].kind;
  if (kind == Kind::prime || kind == Kind::exp || kind == Kind::share) return true;
  if (const auto known = positive_.find(id); known != positive_.end()) return known->second;
  const bool positive = sign_range(Polynomial(1, {{id, 1}})).is_positive();
  return positive_[id] = positive;
}

Interval NormalForms::sign_range(const Polynomial& polynomial) {
  if (const auto rational = polynomial.rational()) return rational->sign();
  if (const auto known = signs_.find(polynomial); known != signs_.end()) return known->second;
  Interval sign = is_zero(polynomial) ? Interval() : domain_.sign_range(polynomial);
  return signs_[polynomial] = sign;
}

Formula NormalForms::formula(const Polynomial& polynomial) const {
  std::vector<Formula> terms;
  for (const auto& [monomial, coefficient] : polynomial.terms()) {
    Formula product = coefficient;
    for (const auto& [id, exponent] : monomial) {
      const Atom& factor = atoms_[id];
      product = product * (factor.kind == Kind::exp ? sgdcert::exp(exponent * factor.formula[0])
                                                    : pow(factor.formula, exponent));
    }
    terms.push_back(product);
  }
  std::ranges::reverse(terms);
  return balanced_sum(terms);
}

Polynomial NormalForms::operator()(const Formula& formula) {
  if (const auto known = converted_.find(formula); known != converted_.end()) return known->second;
  budget_.spend(2000);
  Polynomial result = convert(formula);
  return converted_[formula] = std::move(result);
}

Polynomial NormalForms::convert(const Formula& f) {
  auto& form = *this;
  switch (f.op()) {
    case Op::number: return Polynomial(*f.number());
    case Op::pi:
    case Op::enclosed: return atom_for(Kind::opaque, {}, f);
    case Op::variable: return atom_for(f == share() ? Kind::share : Kind::opaque, {}, f);
    case Op::add: return form(f[0]) + form(f[1]);
    case Op::subtract: return form(f[0]) - form(f[1]);
    case Op::negate: return form(f[0]).scaled(-1);
    case Op::multiply: return multiply(form(f[0]), form(f[1]));
    case Op::divide: return multiply(form(f[0]), power(form(f[1]), -1));
    case Op::power: return general_power(f);
    case Op::sqrt: return power(form(f[0]), Rational(1, 2));
    case Op::exp: return exp(form(f[0]));
    case Op::log: return log(form(f[0]));
    case Op::sin:
    case Op::cos: return wave(f);
    case Op::abs: return absolute(form(f[0]));
    case Op::max: return larger(form(f[0]), form(f[1]));
    case Op::min: return larger(form(f[0]).scaled(-1), form(f[1]).scaled(-1)).scaled(-1);
    case Op::floor: return rounded_down(f);
    case Op::ceil: return form(-floor(-f[0]));
    case Op::choose: return branch(f);
    case SGDCERT_CONDITIONS:
    case SGDCERT_INDEXED: break;
  }
  const auto simpler = domain_.resolve(f);
  return simpler ? form(*simpler) : atom_for(Kind::opaque, {}, f);
}

Polynomial NormalForms::general_power(const Formula& f) {
  const Polynomial base = (*this)(f[0]);
  const Polynomial exponent = (*this)(f[1]);
  if (const auto rational = exponent.rational()) return power(base, *rational);
  if (is_zero(base) && sign_range(exponent).is_positive()) return {};
  const Formula::Line* line = f[1].line();
  if (line && line->slope.is_integer() && line->intercept.is_integer() && sign_range(base).is_negative()) {
    // (-1)^k is cos(pi k).
    const Formula parity =
        (line->slope / 2).is_integer() ? Formula(1) : cos(Formula::pi() * Formula::index());
    return (*this)(pow(-f[0], f[1]) * parity * pow(Formula(-1), line->intercept));
  }
  return exp(multiply(exponent, log(base)));
}

Polynomial NormalForms::wave(const Formula& f) {
  const Polynomial angle = (*this)(f[0]);
  const bool is_sine = f.op() == Op::sin;
  const auto half_turns = multiply(angle, power((*this)(Formula::pi()), -1)).rational();
  if (half_turns && (*half_turns * 2).is_integer()) {
    const Rational phase = is_sine ? *half_turns - Rational(1, 2) : *half_turns;
    return Polynomial(!phase.is_integer() ? 0 : (phase / 2).is_integer() ? 1 : -1);
  }
  return atom_for(is_sine ? Kind::sin : Kind::cos, angle, Formula::apply(f.op(), {formula(angle)}));
}

Polynomial NormalForms::rounded_down(const Formula& f) {
  const Polynomial x = (*this)(f[0]);
  if (const auto value = x.rational()) return Polynomial(floor(*value));
  if (const auto* line = f[0].line(); line && line->slope.is_integer()) {
    return (*this)(line->slope * Formula::index() + floor(line->intercept));
  }
  if (const auto simpler = domain_.resolve(f)) return (*this)(*simpler);
  return x - atom_for(Kind::fraction, x, f[0] - f);
}

Polynomial NormalForms::larger(const Polynomial& a, const Polynomial& b) {
  const Interval sign = sign_range(a - b);
  if (sign.is_nonnegative()) return a;
  if (sign.is_nonpositive()) return b;
  // The constant side, if there is one, stays outside and so keeps its bound.
  if (a.rational()) return a + atom_for(Kind::positive_part, b - a, max(formula(b - a), 0));
  return b + atom_for(Kind::positive_part, a - b, max(formula(a - b), 0));
}

Polynomial NormalForms::absolute(const Polynomial& x) {
  const Interval sign = sign_range(x);
  if (sign.is_nonnegative()) return x;
  return sign.is_nonpositive() ? x.scaled(-1) : atom_for(Kind::abs, x, abs(formula(x)));
}

Polynomial NormalForms::branch(const Formula& f) {
  const Interval holds = truth(f[0]);
  if (holds.is_point()) return (*this)(holds.is_positive() ? f[1] : f[2]);
  const Polynomial otherwise = (*this)(f[2]);
  return otherwise + multiply(atom_for(Kind::fraction, {}, choose(f[0], 1, 0)), (*this)(f[1]) - otherwise);
}

Interval NormalForms::truth(const Formula& condition) {
  if (condition.op() == Op::both) return truth(condition[0]) * truth(condition[1]);
  return truth_value(condition.op(), sign_range((*this)(slack_of(condition))));
}

void NormalForms::fail(const std::string& need, const Polynomial& subject) const {
  throw NotShown(fmt::format("{} was not shown to be {}", formula(subject).text(), need));
}

}  // namespace sgdcert
