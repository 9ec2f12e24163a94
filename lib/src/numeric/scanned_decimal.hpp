#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace sgdcert {

/// An unsigned decimal, read in one pass: `digits` times 10^exponent. The digits are known mod 2^64.
class ScannedDecimal {
 public:
  /// False unless the whole text is a decimal. It must outlive this.
  bool scan(std::string_view text) {
    text_ = text;
    const char* at = text.begin();
    for (; at != text.end() && is_digit(*at); ++at) digits = digits * 10 + (*at - '0');
    count_ = at - text.begin();
    if (at != text.end() && *at == '.') at = scan_fraction(at + 1);
    digits_end_ = at;
    return count_ > 0 && (at == text.end() || scan_exponent({at, text.end()}));
  }

  bool is_zero() const {
    return digits == 0 && std::none_of(text_.begin(), digits_end_, [](char c) { return c > '0'; });
  }

  /// Needs a FloatEnvironment.
  double nearest() const {
    static constexpr std::array tens{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                     1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    // Both operands are exact, so the one rounding is the right one.
    if (count_ <= 15 && exponent <= 0 && exponent >= -22)
      return static_cast<double>(static_cast<long>(digits)) / tens[-exponent];
    double result = 0;
    fast_float::from_chars(text_.begin(), text_.end(), result);
    return result;
  }

  /// Moves zeros from the end of the digits into the exponent. Not for zero itself.
  void drop_final_zeros() {
    for (; digits_end_[-1] == '0' || digits_end_[-1] == '.'; --digits_end_)
      exponent += digits_end_[-1] == '0' ? 1 : 0;
    digits = 0;
    for (const char* at = text_.begin(); at != digits_end_; ++at)
      digits = *at == '.' ? digits : digits * 10 + (*at - '0');
  }

  std::uint64_t digits = 0;
  long exponent = 0;

 private:
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }

  bool take_eight_digits(const char* at) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
    std::uint64_t word = 0;
    std::memcpy(&word, at, 8);
    word ^= each_byte * '0';
    // A byte is a digit's value if it is below 16, and stays so when 6 is added.
    if (((word | (word + each_byte * 6)) & each_byte * 0xF0) != 0) return false;
    // Neighbours are joined into numbers of two digits, then four, then eight.
    word = (word * 10 + (word >> 8)) & 0x00FF'00FF'00FF'00FF;
    word = (word * 100 + (word >> 16)) & 0x0000'FFFF'0000'FFFF;
    digits = digits * 100'000'000 + (word & 0xFFFF) * 10'000 + (word >> 32);
    return true;
  }

  const char* scan_fraction(const char* first) {
    const char* at = first;
    while (text_.end() - at >= 8 && take_eight_digits(at)) at += 8;
    for (; at != text_.end() && is_digit(*at); ++at) digits = digits * 10 + (*at - '0');
    count_ += at - first;
    exponent = first - at;
    return at;
  }

  bool scan_exponent(std::string_view text) {
    if (text.size() < 2 || (text[0] != 'e' && text[0] != 'E')) return false;
    const bool negative = text[1] == '-';
    text.remove_prefix(negative || text[1] == '+' ? 2 : 1);
    long power = 0;
    for (const char c : text) {
      if (!is_digit(c)) return false;
      power = std::min(power * 10 + (c - '0'), 1L << 40);
    }
    exponent += negative ? -power : power;
    return !text.empty();
  }

  std::string_view text_;
  const char* digits_end_ = nullptr;
  long count_ = 0;
};

}  // namespace sgdcert
