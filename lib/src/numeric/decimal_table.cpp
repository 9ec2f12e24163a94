// A decimal is recovered from its nearest double x and a 15-bit tail.
//
// Let 10^e be the least power of ten above ulp(x) / 10^4.5. It is below 10^-19 |x| for a normal x, so a
// decimal of 19 digits is M 10^e for an integer M. The tail is M mod 2^15. Since |M - x / 10^e| is at most
// 10^4.5 / 2 < 2^14 - 500, just one integer that near has that tail. A decimal with finer digits keeps its
// text.

#include "sgdcert/numeric/decimal_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <new>

#include "numeric/real.hpp"
#include "numeric/scanned_decimal.hpp"
#include "sgdcert/numeric/errors.hpp"

namespace sgdcert {
namespace {

constexpr std::uint16_t tail_modulus = 1U << 15;
constexpr std::uint16_t binary_tail = 0xFFFE;
constexpr std::uint16_t long_tail = 0xFFFF;

/// ulp(x) is 2 to this power.
long ulp_exponent(double x) {
  return std::max<long>((std::bit_cast<std::uint64_t>(x) >> 52) & 0x7FF, 1) - 1075;
}

/// e, by floor(log10(ulp) - 4.5) + 1. The offset of 400 makes the division round down.
long tail_exponent(double x) { return (ulp_exponent(x) * 30103 - 450'000 + 40'000'000) / 100'000 - 399; }

std::uint16_t tail_of(ScannedDecimal& number, double nearest) {
  const long finest = tail_exponent(nearest);
  if (number.exponent < finest) number.drop_final_zeros();
  const long shift = number.exponent - finest;
  if (shift < 0) return long_tail;
  static constexpr auto tens = [] {
    std::array<std::uint64_t, 16> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();
  // From 10^15 on, each power is a multiple of the modulus.
  return number.digits * tens[std::min(shift, 15L)] % tail_modulus;
}

const Integer& power_of_ten(long exponent) {
  static const std::vector<Integer> powers = [] {
    std::vector<Integer> result{1};
    while (result.size() <= 330) result.emplace_back(result.back() * 10);
    return result;
  }();
  return powers[std::labs(exponent)];
}

/// The signed M. The result lasts until this thread's next call.
const Integer& tail_mantissa(double nearest, std::uint16_t tail) {
  thread_local Integer mantissa;
  const auto bits = std::bit_cast<std::uint64_t>(nearest);
  const bool normal = ((bits >> 52) & 0x7FF) != 0;
  mantissa = (bits & ((1UL << 52) - 1)) | (normal ? 1UL << 52 : 0);
  const long twos = ulp_exponent(nearest);
  const long tens = tail_exponent(nearest);
  if (tens < 0) mantissa *= power_of_ten(tens);
  if (twos > 0) mantissa <<= twos;
  if (twos < 0) mantissa >>= -twos;
  if (tens > 0) mantissa /= power_of_ten(tens);
  const unsigned long ahead = (tail - mpz_get_ui(mantissa.get_mpz_t())) % tail_modulus;
  mantissa += static_cast<long>(ahead) - (ahead >= tail_modulus / 2 ? tail_modulus : 0);
  if (bits >> 63 != 0) mantissa = -mantissa;
  return mantissa;
}

template <class Pointer>
void reallocate(Pointer& memory, std::size_t count) {
  auto* grown = static_cast<typename Pointer::pointer>(std::realloc(memory.get(), count * sizeof memory[0]));
  if (grown == nullptr) throw std::bad_alloc();
  [[maybe_unused]] const auto* moved = memory.release();
  memory.reset(grown);
}

}  // namespace

void DecimalTable::Free::operator()(void* memory) const { std::free(memory); }

DecimalTable::DecimalTable(std::size_t columns) : columns_(columns) {}

void DecimalTable::reserve(std::size_t cells) {
  if (cells <= capacity_) return;
  const std::size_t capacity = cells + cells / 4 + 64;
  reallocate(nearest_, capacity);
  reallocate(tails_, capacity);
  capacity_ = capacity;
}

void DecimalTable::push(double nearest, std::uint16_t tail) {
  if (size_ == capacity_) reserve(size_ + 1);
  nearest_[size_] = nearest;
  tails_[size_++] = tail;
}

bool DecimalTable::push_decimal(std::string_view text) {
  const FloatEnvironment environment;
  if (text.empty()) return false;
  // Signs are random, so they are handled without a branch.
  const int negative = static_cast<int>(text[0] == '-');
  ScannedDecimal number;
  if (!number.scan(text.substr(negative + static_cast<int>(text[0] == '+')))) return false;
  if (text.size() > max_digits) {
    throw InputError(fmt::format("a number is longer than the limit of {} digits", max_digits));
  }
  if (number.is_zero()) {
    push(0, binary_tail);
    return true;
  }
  const double nearest = number.nearest();
  if (nearest == 0 || std::isinf(nearest)) {
    throw InputError(
        fmt::format("{:.40} is past the limits for a table's numbers, 5e-324 and 1.7e308", text));
  }
  const std::uint16_t tail = tail_of(number, nearest);
  if (tail == long_tail) long_cells_.push_back({size_, std::string(text)});
  push(nearest * (1 - 2 * negative), tail);
  return true;
}

void DecimalTable::push_double(double value) {
  if (!std::isfinite(value)) throw InputError(fmt::format("{} is not a real number", value));
  push(value, binary_tail);
}

void DecimalTable::push_cell(const DecimalTable& source, std::size_t row, std::size_t column) {
  const std::size_t index = row * source.columns_ + column;
  if (source.tails_[index] == long_tail) long_cells_.push_back({size_, source.long_text(index)});
  push(source.nearest_[index], source.tails_[index]);
}

void DecimalTable::append(const DecimalTable& other) {
  reserve(size_ + other.size_);
  std::copy_n(other.nearest_.get(), other.size_, nearest_.get() + size_);
  std::copy_n(other.tails_.get(), other.size_, tails_.get() + size_);
  for (const auto& [index, text] : other.long_cells_) long_cells_.push_back({size_ + index, text});
  size_ += other.size_;
}

void DecimalTable::clear() {
  size_ = 0;
  long_cells_.clear();
}

const std::string& DecimalTable::long_text(std::size_t index) const {
  return std::ranges::lower_bound(long_cells_, index, {}, &LongCell::index)->text;
}

Rational DecimalTable::exact(std::size_t row, std::size_t column) const {
  const std::size_t index = row * columns_ + column;
  if (tails_[index] == binary_tail) return Rational::exactly(nearest_[index]);
  if (tails_[index] == long_tail) return Rational::parse(long_text(index));
  const Integer& mantissa = tail_mantissa(nearest_[index], tails_[index]);
  const long tens = tail_exponent(nearest_[index]);
  return tens < 0 ? Rational(mantissa, power_of_ten(tens)) : Rational(Integer(mantissa * power_of_ten(tens)));
}

void DecimalTable::round(std::size_t row, std::size_t column, BigFloat& result) const {
  const FloatEnvironment environment;
  const std::size_t index = row * columns_ + column;
  const long tens = tail_exponent(nearest_[index]);
  if (tails_[index] == binary_tail) {
    mpfr_set_d(result.mpfr(), nearest_[index], MPFR_RNDN);
  } else if (tails_[index] == long_tail || tens >= 0) {
    mpfr_set_q(result.mpfr(), exact(row, column).gmp(), MPFR_RNDN);
  } else {
    BigFloat mantissa = BigFloat::with_precision(128);
    mpfr_set_z(mantissa.mpfr(), tail_mantissa(nearest_[index], tails_[index]).get_mpz_t(), MPFR_RNDN);
    mpfr_div_z(result.mpfr(), mantissa.mpfr(), power_of_ten(tens).get_mpz_t(), MPFR_RNDN);
  }
}

bool DecimalTable::same(std::size_t row, std::size_t other_row, std::size_t column, int sign) const {
  const FloatEnvironment environment;
  const std::size_t a = row * columns_ + column;
  const std::size_t b = other_row * columns_ + column;
  if (nearest_[a] != sign * nearest_[b]) return false;
  if (tails_[a] == tails_[b] && tails_[a] != long_tail) return true;
  return exact(row, column) == exact(other_row, column) * sign;
}

DecimalColumn column_of(const std::shared_ptr<const DecimalTable>& table, std::size_t column) {
  std::vector<double> nearest(table->rows());
  for (std::size_t row = 0; row < nearest.size(); ++row) nearest[row] = table->nearest(row)[column];
  return {std::move(nearest), [table, column](std::size_t row) { return table->exact(row, column); }};
}

}  // namespace sgdcert
