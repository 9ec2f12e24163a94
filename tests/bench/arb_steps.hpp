#pragma once

#include "../support/arb.hpp"
#include "harness.hpp"

namespace sgdcert::bench {

/// Arb's time for one step of recurrence (6) with the rate 0.05 / (k + 10)^0.75, at 53 bits.
inline double arb_step_seconds() {
  constexpr long bits = 53;
  constexpr int steps = 100'000;
  arb_t d, rate, square, factor, exponent, base, mu;
  for (arb_ptr x : {d, rate, square, factor, exponent, base, mu}) arb_init(x);
  arb_set_d(exponent, -0.75);
  arb_set_str(base, "0.05", bits);
  arb_set_str(mu, "-0.1", bits);
  const double taken = seconds([&] {
    arb_set_si(d, 4);
    for (int k = 0; k < steps; ++k) {
      arb_set_si(rate, k + 10);
      arb_pow(rate, rate, exponent, bits);
      arb_mul(rate, rate, base, bits);
      arb_sqr(square, rate, bits);
      arb_one(factor);
      arb_addmul(factor, mu, rate, bits);
      arb_addmul_si(factor, square, 2, bits);
      arb_fma(d, factor, d, square, bits);
    }
  });
  for (arb_ptr x : {d, rate, square, factor, exponent, base, mu}) arb_clear(x);
  return taken / steps;
}

}  // namespace sgdcert::bench
