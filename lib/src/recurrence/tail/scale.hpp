#pragma once

#include <array>
#include <tuple>

#include "formula/polynomial.hpp"

namespace sgdcert {

/// A rate of growth: k^p (log k)^q (log log k)^r exp(Σ c k^a (log k)^b). It is positive from k = 16 on.
struct Scale {
  using Powers = std::array<Rational, 3>;

  Powers powers;
  /// The constant c for each (a, b, 0) that is at least (0, 1, 0). That least one holds an irrational power
  /// of k.
  std::map<Powers, Polynomial> exponent;

  static Scale power_log(const Rational& p, const Rational& q = 0, const Rational& r = 0) {
    return {{p, q, r}};
  }

  bool is_one() const { return exponent.empty() && powers == Powers{}; }

  Scale pow(const Rational& n) const {
    if (n == 0) return {};
    Scale result = *this;
    for (Rational& power : result.powers) power *= n;
    for (auto& entry : result.exponent) entry.second = entry.second.scaled(n);
    return result;
  }

  friend Scale operator*(Scale a, const Scale& b) {
    for (std::size_t i = 0; i < a.powers.size(); ++i) a.powers[i] += b.powers[i];
    for (const auto& [growth, constant] : b.exponent) {
      if ((a.exponent[growth] += constant).empty()) a.exponent.erase(growth);
    }
    return a;
  }

  friend Scale operator/(const Scale& a, const Scale& b) { return a * b.pow(-1); }
  friend bool operator==(const Scale&, const Scale&) = default;
  /// For use as a key; not the order of growth.
  friend bool operator<(const Scale& a, const Scale& b) {
    return std::tie(a.powers, a.exponent) < std::tie(b.powers, b.exponent);
  }
};

}  // namespace sgdcert
