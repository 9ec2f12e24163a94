#include "formula/exact_operation.hpp"

#include <algorithm>

namespace sgdcert {

std::optional<Rational> exact_operation(Op op, const Rational& a, const Rational& b, std::size_t max_bits) {
  const auto only_at = [&](int argument, int value) {
    return a == argument ? std::optional<Rational>(value) : std::nullopt;
  };
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return b == 0 ? std::nullopt : std::optional(a / b);
    case Op::power: return exact_power(a, b, max_bits);
    case Op::negate: return -a;
    case Op::exp:
    case Op::cos: return only_at(0, 1);
    case Op::log: return only_at(1, 0);
    case Op::sin: return only_at(0, 0);
    case Op::sqrt: return exact_power(a, Rational(1, 2), max_bits);
    case Op::abs: return abs(a);
    case Op::floor: return floor(a);
    case Op::ceil: return ceil(a);
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::choose:
    case SGDCERT_NOT_OPERATIONS: break;
  }
  return {};
}

}  // namespace sgdcert
