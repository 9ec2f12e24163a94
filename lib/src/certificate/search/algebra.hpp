#pragma once

// What the searches need of polynomials and of evidence.

#include "certificate/certificate.hpp"
#include "certificate/values.hpp"

namespace sgdcert::certificate {

/// The value of `evidence` is `poly`.
struct Fact {
  Poly poly;
  Sign sign;
  Evidence evidence;
};

inline bool implies(Sign known, Sign wanted) { return known == wanted || wanted == Sign::nonnegative; }

Evidence number(const Rational& value);
inline Evidence slack(const Formula& relation) { return {Evidence::Kind::slack, relation}; }
Evidence operator+(Evidence a, Evidence b);
Evidence operator*(Evidence a, Evidence b);
std::size_t leaves_in(const Evidence& evidence);

/// From the last to the first.
std::vector<AtomId> atoms_of(const Poly& p);
int degree_in(const Poly& p, AtomId atom);
int total_degree(const Poly& p);
Poly coefficient_of(const Poly& p, AtomId atom, int degree);
Poly power_of(AtomId atom, int degree);
/// The positive number that leaves whole coefficients with no common factor.
Rational content_of(const Poly& p);
std::optional<Poly> exact_quotient(Poly p, const Poly& divisor, Budget& budget);
Formula formula_of(const Poly& p, const std::vector<Formula>& atoms);
/// factor p^2, with whole coefficients inside the square.
Evidence square_of(const Rational& factor, const Poly& p, const std::vector<Formula>& atoms);

/// The first convergent of a continued fraction that is this near.
Rational simplest_near(const Rational& x, const Rational& tolerance);

}  // namespace sgdcert::certificate
