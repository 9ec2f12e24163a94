#include "sgdcert/numeric/decimal.hpp"

#include <fmt/format.h>

#include <ostream>

#include "numeric/real.hpp"

namespace sgdcert {
namespace {

constexpr int guard_digits = 3;

/// Writes 0.DIGITS * 10^exponent, with a leading minus if `digits` has one.
std::string place_point(std::string digits, long exponent) {
  const std::string sign = digits.starts_with('-') ? "-" : "";
  digits.erase(0, sign.size());
  const auto given = static_cast<long>(digits.size());
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.empty()) return "0";
  const auto size = static_cast<long>(digits.size());
  if (exponent < -3 || exponent > given) {
    return fmt::format("{}{}{}{}e{}", sign, digits[0], size > 1 ? "." : "", digits.substr(1), exponent - 1);
  }
  if (exponent <= 0) return sign + "0." + std::string(-exponent, '0') + digits;
  if (exponent >= size) return sign + digits + std::string(exponent - size, '0');
  return sign + digits.insert(exponent, ".");
}

std::string end_text(const BigFloat& x, int digits, mpfr_rnd_t direction) {
  if (!isfinite(x)) return x > 0 ? "inf" : "-inf";
  std::string text(digits + 8, '\0');
  mpfr_exp_t exponent = 0;
  mpfr_get_str(text.data(), &exponent, 10, digits, x.mpfr(), direction);
  text.erase(text.find('\0'));
  return place_point(text, exponent);
}

}  // namespace

DecimalEnds to_decimal(const Interval& x, int digits) {
  const FloatEnvironment environment;
  return {end_text(x.lo(), digits + guard_digits, MPFR_RNDD),
          end_text(x.hi(), digits + guard_digits, MPFR_RNDU)};
}

DecimalEnds to_decimal(const Rational& x, int digits) {
  if (x.is_integer() && x.bits() <= 10'000) return {x.fraction(), x.fraction()};
  const auto length = [](const Integer& n) { return static_cast<long>(mpz_sizeinbase(n.get_mpz_t(), 10)); };
  // The lengths may each be one too large, so start high and trim.
  long shift = digits + guard_digits + 2 + length(x.denominator()) - length(x.numerator());
  Rational scaled = x * pow(Rational(10), shift);
  for (const Rational limit = pow(Rational(10), digits + guard_digits); abs(scaled) >= limit; --shift)
    scaled /= 10;
  const auto text = [&](const Integer& n) {
    const std::string all = n.get_str();
    return place_point(all, static_cast<long>(all.size()) - (n < 0 ? 1 : 0) - shift);
  };
  return {text(floor(scaled)), text(ceil(scaled))};
}

std::string to_text(const Interval& x, int digits) {
  if (!x.is_defined()) return "possibly undefined";
  const auto [lo, hi] = to_decimal(x, digits);
  return fmt::format("[{}, {}]", lo, hi);
}

std::ostream& operator<<(std::ostream& out, const Interval& x) {
  return out << to_text(x, static_cast<int>(out.precision()));
}

std::ostream& operator<<(std::ostream& out, const Rational& x) { return out << x.text(); }

}  // namespace sgdcert
