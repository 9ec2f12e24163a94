#include "moments/walk/walk.hpp"

namespace sgdcert::moments {
namespace {

ErrorSplit narrowed(const ErrorSplit& split, const Interval& scale) {
  const Interval bias = max(split.bias, {});
  const Interval variance = max(split.variance, {});
  const Interval total = max(intersect(split.total, bias + variance), {});
  const Interval part = hull(Interval(), total);
  return {total * scale, intersect(bias, part) * scale, intersect(variance, part) * scale};
}

}  // namespace

ExpectedError to_expected_error(const ThreeForms& forms) {
  return {narrowed(forms[0], 1), narrowed(forms[1], Rational(1, 2)), narrowed(forms[2], 1)};
}

}  // namespace sgdcert::moments
