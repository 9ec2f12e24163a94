// Runs the walk of checker.v, and at indices that double tries to close it with an envelope.

#include <fmt/format.h>

#include <array>

#include "claims/coq/problem.hpp"
#include "formula/calculus.hpp"
#include "recurrence/queries/scanner.hpp"

namespace sgdcert::coq {
namespace {

struct Precision {
  int bits;
  std::size_t
      exact_bits;  ///< Values are exact for as long as they are no longer than this. That settles ties.
};

constexpr std::array<Precision, 5> precisions{{{32, 0}, {64, 200}, {128, 200}, {512, 0}, {128, 3000}}};

/// Coq's time for a step grows with the square of the length of its numbers. This is about a minute's worth.
constexpr double most_square_bits = 1e9;

std::optional<Rational> value_of(const Quotient& a, int sign) {
  return a ? std::optional(sign * Rational(a->top[0], a->bottom[0])) : std::nullopt;
}

std::size_t size_of(const Bounds& bounds) {
  const auto size = [](const Quotient& a) {
    return a ? std::max(bit_length(a->top[0]), bit_length(a->bottom[0])) : 0;
  };
  return std::max(size(bounds.of_value), size(bounds.of_negative));
}

using Side = std::optional<Formula>;

class CertificateSearch {
 public:
  explicit CertificateSearch(const Problem& problem)
      : problem_(problem),
        from_(problem.range.first + problem.offset),
        step_(term_of(problem.step)),
        claim_(term_of(problem.claim)) {
    for (const Formula& relation : relations_of(problem.claim)) {
      const auto form = affine_form(slack_of(relation), Formula::state());
      if (!form || !relation.depends_on(Formula::state())) continue;
      claimed_.push_back((-form->intercept / form->slope).at(Formula::index() - problem.offset));
    }
    if (problem.is_negated) claim_ = {Term::Kind::Not, {claim_}};
  }

  /// Empty if more precision may help.
  std::optional<Certificate> run(const Precision& precision) const {
    Certificate certificate{.exact_until = problem_.first, .bits = precision.bits};
    Bounds bounds = advance(problem_.start_rule, {0}, {}, term_of(problem_.start));
    double square_bits = 0;
    for (int next_try = 0; square_bits < most_square_bits; ++certificate.prefix) {
      const Integer j = problem_.first + certificate.prefix;
      if (problem_.settles_at == j && closes(j, bounds, certificate.envelope)) return certificate;
      if (certificate.prefix == next_try) {
        if (closes(j, bounds, certificate.envelope)) return certificate;
        if (next_try == Certificate::longest_prefix) {
          throw Undecided(
              fmt::format("no inductive envelope was found within the limit of {} steps", next_try));
        }
        next_try = std::min(next_try + 1 + next_try / 2, Certificate::longest_prefix);
      }
      if (j >= from_ && !shows({j - problem_.offset}, bounds, claim_)) return {};
      if (problem_.last_read() == j) return ++certificate.prefix, certificate;
      const bool is_exact = certificate.exact_until == j && size_of(bounds) <= precision.exact_bits;
      if (is_exact) ++certificate.exact_until;
      const Bounds next = advance(problem_.step_rule, {j}, bounds, step_);
      if (!next.of_value || !next.of_negative) {
        throw Undecided(fmt::format(
            "at index {} the step was not shown to be a monotone polynomial in the sequence", j.get_str()));
      }
      bounds = {round(is_exact, precision.bits, next.of_value),
                round(is_exact, precision.bits, next.of_negative)};
      square_bits += static_cast<double>(size_of(bounds) * size_of(bounds));
    }
    return {};
  }

 private:
  /// Curves in k that may stay on one side of the sequence, which is at most or at least `value` at j.
  std::vector<Side> sides(const Integer& j, const std::optional<Rational>& value) const {
    std::vector<Side> result{std::nullopt, Formula(0)};
    result.insert(result.end(), claimed_.begin(), claimed_.end());
    if (!value) return result;
    const Integer origin = std::max<Integer>(j, 1);
    const Formula fade = origin / (Formula::index() + Integer(origin - j));
    for (const int order : {0, 1, 2}) {
      const Formula decay = order == 0 ? 1 : pow(fade, order);
      result.emplace_back(*value * decay);
      // The claimed bound, less a margin that shrinks.
      for (const Formula& bound : claimed_) {
        const Formula here = bound.at(j);
        if (!here.number() || *here.number() == 0) continue;
        result.emplace_back(bound * (1 - (1 - *value / here) * decay));
      }
    }
    return result;
  }

  static Formula between(const Side& low, const Side& high) {
    const Formula nothing = Formula(0) <= 0;
    return both(low ? *low <= Formula::state() : nothing, high ? Formula::state() <= *high : nothing);
  }

  bool closes(const Integer& j, const Bounds& bounds, Formula& envelope) const {
    const auto starting = [&](const std::optional<Rational>& value, bool is_low) {
      std::vector<Side> found = sides(j, value);
      std::erase_if(found, [&](const Side& side) {
        return !passes(
            [&] { return shows({j}, bounds, term_of(is_low ? between(side, {}) : between({}, side))); });
      });
      return found;
    };
    const std::vector<Side> highs = starting(value_of(bounds.of_negative, -1), false);
    std::vector<Side> lows{Formula(0)};
    if (problem_.step_rule == Rule::Equal) lows = starting(value_of(bounds.of_value, 1), true);
    for (const Side& low : lows) {
      for (const Side& high : highs) {
        if (!passes([&] { return check_tail(j, bounds, term_of(between(low, high))); })) continue;
        envelope = between(low, high);
        return true;
      }
    }
    return false;
  }

  bool check_tail(const Integer& j, const Bounds& bounds, const Term& envelope) const {
    const Integer m = std::max(j, from_);
    return shows({m - problem_.offset, 1}, bounds_of({m, 1}, envelope), claim_) &&
           shows({j}, bounds, envelope) &&
           shows({j + 1, 1}, advance(problem_.step_rule, {j, 1}, bounds_of({j, 1}, envelope), step_),
                 envelope);
  }

  /// A candidate that is too large is only one candidate less.
  template <class Test>
  static bool passes(Test test) {
    try {
      return test();
    } catch (const Undecided&) {
      return false;
    }
  }

  const Problem& problem_;
  Integer from_;
  Term step_;
  Term claim_;
  std::vector<Formula> claimed_;  ///< The bounds that the claim puts on the value at the index.
};

}  // namespace

Certificate certify(const Problem& problem) {
  const CertificateSearch search(problem);
  for (const Precision& precision : precisions) {
    if (auto certificate = search.run(precision)) return *certificate;
  }
  throw Undecided("it needs longer numbers than Coq can work with in good time");
}

}  // namespace sgdcert::coq
