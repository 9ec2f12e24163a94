#include "sgdcert/numeric/rational.hpp"

#include <fmt/format.h>

#include <cmath>

#include "numeric/real.hpp"
#include "sgdcert/numeric/decimal.hpp"
#include "sgdcert/numeric/errors.hpp"

namespace sgdcert {
namespace {

bool take_minus(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

std::string_view take_digits(std::string_view& text) {
  const auto digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<Integer> exact_root(const Integer& x, unsigned long degree) {
  Integer root;
  if (mpz_root(root.get_mpz_t(), x.get_mpz_t(), degree) == 0) return {};
  return root;
}

}  // namespace

Rational::Rational(const Integer& numerator, const Integer& denominator) : value_(numerator, denominator) {
  if (denominator == 0) throw InputError("undefined: division by zero");
  value_.canonicalize();
}

Rational Rational::exactly(double value) {
  const FloatEnvironment environment;
  if (!std::isfinite(value)) throw InputError(fmt::format("{} is not a real number", value));
  Rational result;
  result.value_ = value;
  return result;
}

std::optional<Rational> Rational::from_decimal(std::string_view text) {
  const bool negative = take_minus(text);
  std::string digits(take_digits(text));
  const std::size_t whole_digits = digits.size();
  if (text.starts_with('.')) digits += take_digits(text = text.substr(1));
  if (digits.empty()) return {};
  Integer exponent;
  if (text.starts_with('e') || text.starts_with('E')) {
    const bool small = take_minus(text = text.substr(1));
    const std::string power(take_digits(text));
    if (power.empty()) return {};
    exponent = Integer(power, 10) * (small ? -1 : 1);
  }
  if (!text.empty()) return {};
  if (digits.size() > max_decimal_digits) {
    throw InputError(fmt::format("a number has more digits than the limit of {}", max_decimal_digits));
  }
  if (::abs(exponent) > max_decimal_exponent) {
    throw InputError(fmt::format("a number's exponent is past the limit of {}", max_decimal_exponent));
  }
  const Rational size =
      Rational(Integer(digits, 10)) *
      pow(Rational(10), exponent.get_si() - static_cast<long>(digits.size() - whole_digits));
  return negative ? -size : size;
}

Rational Rational::parse(std::string_view text) {
  const auto slash = text.find('/');
  const auto top = from_decimal(text.substr(0, slash));
  const auto bottom = slash == std::string_view::npos ? Rational(1) : from_decimal(text.substr(slash + 1));
  if (!top || !bottom) throw InputError(fmt::format("'{}' is not a number", text));
  return *top / *bottom;
}

std::size_t Rational::bits() const { return bit_length(numerator()) + bit_length(denominator()); }

double Rational::estimate() const {
  const bool is_huge = bit_length(numerator()) > bit_length(denominator()) + 990;
  return is_huge ? sign() * 1e300 : value_.get_d();
}

std::string Rational::text() const {
  const auto [lo, hi] = to_decimal(*this, 37);
  return lo == hi ? lo : fraction();
}

Rational Rational::operator-() const {
  Rational result;
  result.value_ = -value_;
  return result;
}

Rational& Rational::operator+=(const Rational& other) {
  value_ += other.value_;
  return *this;
}

Rational& Rational::operator-=(const Rational& other) {
  value_ -= other.value_;
  return *this;
}

Rational& Rational::operator*=(const Rational& other) {
  value_ *= other.value_;
  return *this;
}

Rational& Rational::operator/=(const Rational& other) {
  if (other.sign() == 0) throw InputError("undefined: division by zero");
  value_ /= other.value_;
  return *this;
}

Rational abs(const Rational& x) { return x.sign() < 0 ? -x : x; }

Integer floor(const Rational& x) {
  Integer result;
  mpz_fdiv_q(result.get_mpz_t(), x.numerator().get_mpz_t(), x.denominator().get_mpz_t());
  return result;
}

Integer ceil(const Rational& x) { return -floor(-x); }

Rational pow(const Rational& base, long exponent) {
  Integer top;
  Integer bottom;
  mpz_pow_ui(top.get_mpz_t(), base.numerator().get_mpz_t(), std::labs(exponent));
  mpz_pow_ui(bottom.get_mpz_t(), base.denominator().get_mpz_t(), std::labs(exponent));
  return exponent < 0 ? Rational(bottom, top) : Rational(top, bottom);
}

std::optional<Rational> exact_power(const Rational& base, const Rational& exponent, std::size_t max_bits) {
  if (exponent.sign() == 0 || base == 1) return 1;
  if (base.sign() == 0) return exponent.sign() > 0 ? std::optional(base) : std::nullopt;
  if (base.sign() < 0 && !exponent.is_integer()) return {};
  if (base == -1) return mpz_even_p(exponent.numerator().get_mpz_t()) ? 1 : -1;
  if (abs(exponent) * base.bits() > max_bits || Rational(exponent.denominator()) > base.bits()) return {};
  const auto top = exact_root(base.numerator(), exponent.denominator().get_ui());
  const auto bottom = exact_root(base.denominator(), exponent.denominator().get_ui());
  if (!top || !bottom) return {};
  return pow(Rational(*top, *bottom), exponent.numerator().get_si());
}

std::size_t bit_length(const Integer& n) { return mpz_sizeinbase(n.get_mpz_t(), 2); }

}  // namespace sgdcert
