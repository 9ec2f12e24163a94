#pragma once

#include <functional>
#include <stop_token>

namespace sgdcert {

/// How affine recurrences are advanced. The slower ways serve as cross-checks.
enum class Stepping {
  jumps,  ///< Jump where the coefficients are smooth, and step in vector lanes elsewhere.
  lanes,  ///< Take every step, in vector lanes.
  plain,  ///< Take every step, one interval operation at a time.
};

class Budget;

struct Options {
  static constexpr int max_digits = 100;

  /// Precision rises until hi - lo <= 10^-digits |value|.
  int digits = 6;
  /// Scales every budget. At 1, a search gets about five seconds' worth and stepping ten minutes' worth.
  double effort = 1;
  /// Called now and then during long work, with the share that is done.
  std::function<void(double)> progress;
  Stepping stepping = Stepping::jumps;
  /// Accepts Z3's word for a part of a proof that has no certificate. The method then says so.
  bool trust_z3 = false;
  /// Once a stop is requested, from any thread, work ends as if its budget had run out.
  std::stop_token stop;
  /// The library sets this on the calls that it makes itself, so that they draw on their caller's budget.
  Budget* within = nullptr;
};

}  // namespace sgdcert
