#pragma once

#include <cstddef>
#include <functional>

namespace sgdcert {

/// The processors that this thread may run on, up to 16. Inside `parallel_for` it is 1.
std::size_t worker_count();

/// Runs task(0), ..., task(count - 1), each under a FloatEnvironment and the caller's WorkingPrecision.
/// Tasks start in order. After an exception no more start, and that of the lowest index is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

/// The same, on several threads only if the `work`, in nominal nanoseconds, is worth starting them.
inline void for_each_part(std::size_t count, double work, const std::function<void(std::size_t)>& part) {
  if (work > 3e5) return parallel_for(count, part);
  for (std::size_t index = 0; index < count; ++index) part(index);
}

}  // namespace sgdcert
