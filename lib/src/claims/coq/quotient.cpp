#include "claims/coq/quotient.hpp"

#include <algorithm>

#include "sgdcert/numeric/errors.hpp"

namespace sgdcert::coq {
namespace {

using enum Term::Kind;

// Coq's integers are lists of bits, so larger ones would take it minutes.
constexpr std::size_t most_coefficients = 120;
constexpr std::size_t longest_coefficient = 20'000;
constexpr std::size_t highest_degree_in_value = 4;

Poly plus(Poly p, const Poly& q) {
  p.resize(std::max(p.size(), q.size()));
  for (std::size_t i = 0; i < q.size(); ++i) p[i] += q[i];
  return p;
}

Poly times(const Poly& p, const Poly& q) {
  Poly result(p.size() + q.size() - 1);
  if (result.size() > most_coefficients) throw Undecided("the degree is too high");
  if (bit_length(p[0]) + bit_length(q[0]) > longest_coefficient) throw Undecided("the numbers grow too long");
  for (std::size_t i = 0; i < p.size(); ++i) {
    for (std::size_t j = 0; j < q.size(); ++j) result[i + j] += p[i] * q[j];
  }
  return result;
}

Quotient add(const Quotient& a, const Quotient& b) {
  if (!a || !b) return {};
  return Fraction{plus(times(a->top, b->bottom), times(a->bottom, b->top)), times(a->bottom, b->bottom)};
}

Quotient mul(const Quotient& a, const Quotient& b) {
  if (!a || !b) return {};
  return Fraction{times(a->top, b->top), times(a->bottom, b->bottom)};
}

Quotient neg(const Quotient& a) { return mul(constant(-1), a); }
Quotient sub(const Quotient& a, const Quotient& b) { return add(a, neg(b)); }

bool nonneg(const Quotient& a) {
  return a && std::ranges::all_of(a->top, [](const Integer& c) { return c >= 0; });
}

bool posit(const Quotient& a) { return a && nonneg(a) && a->top[0] > 0; }

Quotient inv(const Quotient& a) {
  if (a && posit(a)) return Fraction{a->bottom, a->top};
  return posit(neg(a)) ? neg(inv(neg(a))) : std::nullopt;
}

Quotient least(const Quotient& a, const Quotient& b) {
  const Quotient difference = sub(b, a);
  return nonneg(difference) ? a : nonneg(neg(difference)) ? b : std::nullopt;
}

Quotient normal(const Poly& x, const Term& e);

/// Its position among the parts.
std::optional<std::size_t> branch_taken(const Poly& x, const Term& e) {
  const Quotient difference = sub(normal(x, e.parts[1]), normal(x, e.parts[0]));
  if (e.kind == IfLe ? nonneg(difference) : posit(difference)) return 2;
  if (e.kind == IfLe ? posit(neg(difference)) : nonneg(neg(difference))) return 3;
  return {};
}

Quotient normal(const Poly& x, const Term& e) {
  const auto part = [&](std::size_t position) { return normal(x, e.parts[position]); };
  switch (e.kind) {
    case Num: return constant(e.number);
    case K: return Fraction{x, {1}};
    case U: return constant(0);
    case Add: return add(part(0), part(1));
    case Sub: return sub(part(0), part(1));
    case Mul: return mul(part(0), part(1));
    case Div: return mul(part(0), inv(part(1)));
    case Neg: return neg(part(0));
    case Min: return least(part(0), part(1));
    case Max: return neg(least(neg(part(0)), neg(part(1))));
    case Abs: {
      const Quotient a = part(0);
      return nonneg(a) ? a : nonneg(neg(a)) ? neg(a) : std::nullopt;
    }
    case Pow: {
      const Quotient base = part(0);
      Quotient result = constant(1);
      for (int i = 0; i < e.number; ++i) result = mul(base, result);
      return result;
    }
    case IfLe:
    case IfLt:
      if (const auto taken = branch_taken(x, e)) return part(*taken);
      break;
    case Not:
    case SGDCERT_TERM_RELATIONS: break;
  }
  return {};
}

using Series = std::vector<Quotient>;

Series splus(Series p, const Series& q) {
  for (std::size_t i = 0; i < q.size(); ++i) i < p.size() ? p[i] = add(p[i], q[i]) : p.emplace_back(q[i]);
  return p;
}

Series scaled(const Quotient& a, Series p) {
  for (Quotient& coefficient : p) coefficient = mul(a, coefficient);
  return p;
}

Series sneg(const Series& p) { return scaled(constant(-1), p); }

Series stimes(const Series& p, const Series& q) {
  if (p.size() + q.size() > highest_degree_in_value + 2)
    throw Undecided("the degree in the sequence is too high");
  Series result = scaled(p.back(), q);
  for (std::size_t i = p.size() - 1; i > 0; --i) {
    result.insert(result.begin(), constant(0));
    result = splus(scaled(p[i - 1], q), result);
  }
  return result;
}

Series expand(const Poly& x, const Term& e) {
  if (is_fixed(e)) return {normal(x, e)};
  const auto part = [&](std::size_t position) { return expand(x, e.parts[position]); };
  switch (e.kind) {
    case U: return {constant(0), constant(1)};
    case Add: return splus(part(0), part(1));
    case Sub: return splus(part(0), sneg(part(1)));
    case Mul: return stimes(part(0), part(1));
    case Div: return is_fixed(e.parts[1]) ? scaled(inv(normal(x, e.parts[1])), part(0)) : Series(1);
    case Neg: return sneg(part(0));
    case Pow: {
      Series result{constant(1)};
      for (int i = 0; i < e.number; ++i) result = stimes(part(0), result);
      return result;
    }
    case IfLe:
    case IfLt: {
      const auto taken = is_fixed(e.parts[0]) && is_fixed(e.parts[1]) ? branch_taken(x, e) : std::nullopt;
      return taken ? part(*taken) : Series(1);
    }
    case Num:
    case K:
    case Min:
    case Max:
    case Abs:
    case Not:
    case SGDCERT_TERM_RELATIONS: break;
  }
  return Series(1);
}

std::pair<Quotient, Series> secant(const Quotient& c, const Series& p) {
  std::pair result(p.back(), Series());
  for (std::size_t i = p.size() - 1; i > 0; --i) {
    result.second.insert(result.second.begin(), result.first);
    result.first = add(p[i - 1], mul(c, result.first));
  }
  return result;
}

Quotient least_value(const Bounds& bounds, const Series& p) {
  if (p.size() == 1) return p[0];
  const auto low = secant(bounds.of_value, p);
  if (nonneg(least_value(bounds, low.second))) return low.first;
  const auto high = secant(neg(bounds.of_negative), p);
  return nonneg(least_value(bounds, sneg(high.second))) ? high.first : std::nullopt;
}

/// Of the term, or of its negative.
Quotient lowest(const Poly& x, const Bounds& bounds, const Term& e, bool negates = false) {
  const auto slope = slope_of(e);
  if (!slope) return least_value(bounds, negates ? sneg(expand(x, e)) : expand(x, e));
  const Quotient s = negates ? neg(normal(x, *slope)) : normal(x, *slope);
  Quotient rest = negates ? neg(normal(x, e)) : normal(x, e);
  if (nonneg(s)) return nonneg(neg(s)) ? rest : add(mul(s, bounds.of_value), rest);
  return nonneg(neg(s)) ? add(mul(neg(s), bounds.of_negative), rest) : std::nullopt;
}

}  // namespace

Quotient constant(const Integer& n) { return Fraction{{n}, {1}}; }

Bounds advance(Rule rule, const Poly& x, const Bounds& bounds, const Term& step) {
  return {rule == Rule::Equal ? lowest(x, bounds, step) : constant(0), lowest(x, bounds, step, true)};
}

Bounds bounds_of(const Poly& x, const Term& c) {
  if (c.kind == And) return {bounds_of(x, c.parts[0]).of_value, bounds_of(x, c.parts[1]).of_negative};
  if (c.kind != Le) return {};
  if (c.parts[0].kind == U) return {{}, is_fixed(c.parts[1]) ? neg(normal(x, c.parts[1])) : std::nullopt};
  return {c.parts[1].kind == U && is_fixed(c.parts[0]) ? normal(x, c.parts[0]) : std::nullopt};
}

bool shows(const Poly& x, const Bounds& bounds, const Term& c, bool truth) {
  if (c.kind == Not) return shows(x, bounds, c.parts[0], !truth);
  const Term &a = c.parts[0], &b = c.parts[1];
  const auto le = [&](const Term& p, const Term& q) { return nonneg(lowest(x, bounds, {Sub, {q, p}})); };
  const auto lt = [&](const Term& p, const Term& q) { return posit(lowest(x, bounds, {Sub, {q, p}})); };
  if (c.kind == Le) return truth ? le(a, b) : lt(b, a);
  if (c.kind == Lt) return truth ? lt(a, b) : le(b, a);
  if (c.kind == Eq) return truth ? le(a, b) && le(b, a) : lt(a, b) || lt(b, a);
  return c.kind == And && (truth ? shows(x, bounds, a) && shows(x, bounds, b)
                                 : shows(x, bounds, a, false) || shows(x, bounds, b, false));
}

Quotient round(bool exactly, int bits, const Quotient& a) {
  if (!a) return {};
  const Integer &n = a->top[0], &d = a->bottom[0];
  const Integer unit = exactly ? Integer(d / gcd(n, d)) : Integer(Integer(1) << bits);
  return Fraction{{floor(Rational(Integer(unit * n), d))}, {unit}};
}

}  // namespace sgdcert::coq
