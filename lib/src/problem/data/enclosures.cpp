#include "problem/data/enclosures.hpp"

#include <algorithm>

namespace sgdcert::problem {

Constant DataEnclosures::gap0() const {
  if (distance0.exact == 0) return 0;
  return clamp_at_zero(f_start.value - f_star.value);
}

bool DataEnclosures::has_minimiser(int digits) const {
  const auto narrow = [&](const Narrowing& number) { return number.has_digits(digits); };
  return narrow(f_star) && narrow(sigma2_star) && narrow(x_star_norm) && narrow(distance0) &&
         gap0().enclosure().has_digits(digits) && std::ranges::all_of(x_star, narrow);
}

}  // namespace sgdcert::problem
