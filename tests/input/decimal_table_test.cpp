#include "sgdcert/numeric/decimal_table.hpp"

#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <random>

#include "sgdcert/numeric/errors.hpp"

namespace sgdcert::test {
BOOST_AUTO_TEST_SUITE(decimal_table)

std::vector<std::string> sample_decimals() {
  std::vector<std::string> texts{"0",
                                 "-0.0",
                                 "0e999999999999999999",
                                 "+.5",
                                 "2.",
                                 "1200",
                                 "1200.00e-2",
                                 "1E5",
                                 "10.",
                                 "00100",
                                 "9.999999999999999999",
                                 "9.9999999999999999999999",
                                 "9007199254740993",
                                 "4.9e-324",
                                 "2.5e-324",
                                 "2.2250738585072011e-308",
                                 "1.7976931348623158e308"};
  std::mt19937 random(1);
  while (texts.size() < 20'000) {
    std::string digits(1, static_cast<char>('1' + random() % 9));
    for (std::size_t count = random() % 24; count > 0; --count) {
      digits += texts.size() % 5 == 0 ? "09"[random() % 8 == 0] : static_cast<char>('0' + random() % 10);
    }
    digits.insert(random() % (digits.size() + 1), ".");
    const int power =
        texts.size() % 2 == 0 ? static_cast<int>(random() % 600) - 321 : static_cast<int>(random() % 20) - 10;
    texts.push_back(fmt::format("{}{}e{}", random() % 2 == 0 ? "-" : "", digits, power));
  }
  return texts;
}

BOOST_AUTO_TEST_CASE(every_decimal_comes_back_exactly) {
  const std::vector<std::string> texts = sample_decimals();
  DecimalTable table(1);
  for (const std::string& text : texts) {
    DecimalTable one(1);
    BOOST_REQUIRE(one.push_decimal(text));
    table.append(one);
  }
  for (std::size_t row = 0; row < texts.size(); ++row) {
    const Rational truth = row < 3 ? 0 : Rational::parse(texts[row]);
    BigFloat rounded;
    BigFloat expected;
    table.round(row, 0, rounded);
    mpfr_set_q(expected.mpfr(), truth.gmp(), MPFR_RNDN);
    const bool nearest = table.nearest(row)[0] == std::strtod(texts[row].c_str(), nullptr);
    BOOST_TEST((table.exact(row, 0) == truth && rounded == expected && nearest), texts[row]);
  }
}

BOOST_AUTO_TEST_CASE(cells_are_compared_as_decimals) {
  DecimalTable table(1);
  for (const char* text : {"0.1", "1.000e-1", "-.1", "0.1000000000000000001", "0.100000000000000000000001"})
    table.push_decimal(text);
  table.push_double(0.1);
  BOOST_TEST((table.same(0, 1, 0) && table.same(0, 2, 0, -1) && !table.same(0, 2, 0)));
  for (std::size_t row = 3; row < 6; ++row) BOOST_TEST(!table.same(0, row, 0));
}

BOOST_AUTO_TEST_CASE(other_text_is_no_decimal) {
  DecimalTable table(1);
  for (const char* text :
       {"", "-", ".", "e5", "1e", "1e+", "--1", "+-1", "nan", "inf", "0x10", "1 ", "1.2.3", "1,5"}) {
    BOOST_TEST(!table.push_decimal(text), text);
  }
  for (const char* text : {"1e309", "1e-325", "1e99999999999999999999"})
    BOOST_CHECK_THROW(table.push_decimal(text), InputError);
  BOOST_TEST(table.rows() == 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace sgdcert::test
