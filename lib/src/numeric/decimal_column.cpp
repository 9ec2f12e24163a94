#include "sgdcert/numeric/decimal_column.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/real.hpp"
#include "sgdcert/numeric/errors.hpp"

namespace sgdcert {

DecimalColumn::DecimalColumn(std::vector<double> values) : DecimalColumn(std::move(values), nullptr) {}

DecimalColumn::DecimalColumn(std::vector<double> nearest, std::function<Rational(std::size_t)> exact)
    : nearest_(std::move(nearest)), exact_(std::move(exact)) {
  const FloatEnvironment environment;
  if (!std::ranges::all_of(nearest_, [](double x) { return std::isfinite(x); })) {
    throw InputError("a table holds a value that is not a finite double");
  }
  for (std::size_t first = 0; first < size(); first += group_size) {
    const auto [lo, hi] =
        std::ranges::minmax(this->nearest().subspan(first, std::min(group_size, size() - first)));
    group_extremes_.emplace_back(lo, hi);
  }
}

Rational DecimalColumn::exact(std::size_t row) const {
  return exact_ ? exact_(row) : Rational::exactly(nearest_[row]);
}

std::pair<double, double> DecimalColumn::extremes(std::size_t first, std::size_t count) const {
  const FloatEnvironment environment;
  std::pair result(nearest_[first], nearest_[first]);
  for (std::size_t row = first; row < first + count;) {
    const bool whole_group = row % group_size == 0 && row + group_size <= first + count;
    const auto [lo, hi] =
        whole_group ? group_extremes_[row / group_size] : std::pair(nearest_[row], nearest_[row]);
    result = {std::min(result.first, lo), std::max(result.second, hi)};
    row += whole_group ? group_size : 1;
  }
  return result;
}

}  // namespace sgdcert
