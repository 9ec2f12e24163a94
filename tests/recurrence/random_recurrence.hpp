#pragma once

#include <fmt/format.h>

#include <random>
#include <string>
#include <vector>

namespace sgdcert::recurrence_test {

/// Seeded pieces of claims files.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int lo, int hi) { return lo + static_cast<int>(engine_() % (hi - lo + 1)); }

  /// A decimal with two places, from lo/100 to hi/100.
  std::string hundredths(int lo, int hi) {
    const int n = between(lo, hi);
    return fmt::format("{}.{:02}", n / 100, n % 100);
  }

  std::string one_of(const std::vector<std::string>& choices) { return choices[engine_() % choices.size()]; }

  /// A formula in k >= 0 with values in [0, 1], smooth but for a few breakpoints up to `horizon`.
  std::string profile(int horizon) {
    const int shift = between(3, 200);
    const int knee = between(horizon / 50, horizon / 2);
    const std::string power = hundredths(10, 150);
    return one_of(
        {fmt::format("1/(k + {})^{}", shift, power), fmt::format("1/(sqrt(k + {0})*log(k + {0}))", shift),
         fmt::format("exp(-k/{})", knee), fmt::format("exp(-sqrt(k/{}))", shift),
         fmt::format("cosine(k, 1, {}, {})", shift, shift + 2 * knee),
         fmt::format("wsd(k, 1, {0}, {1}, {1})", shift, knee),
         fmt::format("step_decay(k, 1, {}, 0.5)", knee / 4 + 1), fmt::format("inverse_sqrt(k, 1, {})", shift),
         fmt::format("min(1/{}, {}/(k + 1))", shift, power),
         fmt::format("abs(k - {})/(k + {})", knee, knee + shift),
         fmt::format("if(k^2 < {}*{}, 0.5, 1/(k + 1))", knee, knee + 1),
         fmt::format("(1 + sin(k/{}))/2", knee)});
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace sgdcert::recurrence_test
