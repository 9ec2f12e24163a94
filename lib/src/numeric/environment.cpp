#include "sgdcert/numeric/environment.hpp"

#include <algorithm>
#include "numeric/rounding.hpp"

namespace sgdcert {
namespace {
thread_local int environment_depth = 0;
thread_local long working_bits = 128;
}  // namespace

FloatEnvironment::FloatEnvironment() {
  if (environment_depth++ > 0) return;
  std::fegetenv(&saved_);
  // The default environment also turns off flush-to-zero and denormals-are-zero.
  std::fesetenv(FE_DFL_ENV);
}

FloatEnvironment::~FloatEnvironment() {
  if (--environment_depth == 0) std::fesetenv(&saved_);
}

WorkingPrecision::WorkingPrecision(long bits) : saved_(working_bits) { working_bits = std::max(bits, 64L); }

WorkingPrecision::~WorkingPrecision() { working_bits = saved_; }

long WorkingPrecision::bits() { return working_bits; }

}  // namespace sgdcert
