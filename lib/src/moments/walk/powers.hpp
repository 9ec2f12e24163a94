#pragma once

#include <functional>
#include <span>
#include <vector>

#include "moments/method.hpp"
#include "sgdcert/numeric/errors.hpp"

namespace sgdcert::moments {

/// Throws Undecided where the sum leaves the range that an Interval can hold.
inline long add_exponents(long a, long b) {
  if (std::abs(a + b) > 1L << 61) throw Undecided("the run diverges beyond 10^(10^17), the largest number");
  return a + b;
}

/// entries 2^exponent. The exponent is even.
template <class Real>
struct ScaledVector {
  std::vector<Ball<Real>> entries;
  long exponent = 0;
};

/// The row vector `start` times each of these powers of the map, by repeated squaring. `kept` lists diagonal
/// entries that are exactly 1 in every power; with none, the powers may shrink without limit. `on_squaring`,
/// if given, is called once for each bit of the last count. Throws Undecided if even the exponent overflows.
template <class Real>
std::vector<ScaledVector<Real>> apply_powers(BallMatrix<Real> map, std::span<const std::size_t> kept,
                                             const std::vector<Ball<Real>>& start,
                                             std::span<const Integer> counts,
                                             const std::function<void()>& on_squaring);

}  // namespace sgdcert::moments
