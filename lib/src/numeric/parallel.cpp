#include "numeric/parallel.hpp"

#include <mpfr.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "numeric/real.hpp"
#include "sgdcert/numeric/big_float.hpp"

namespace sgdcert {
namespace {
thread_local bool among_workers = false;
}  // namespace

std::size_t worker_count() {
  if (among_workers) return 1;
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return std::clamp(CPU_COUNT(&allowed), 1, 16);
#endif
  return std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  const std::size_t workers = count > 1 ? std::min(count, worker_count()) : 1;
  const long bits = WorkingPrecision::bits();
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&] {
    const FloatEnvironment environment;
    const WorkingPrecision precision(bits);
    const bool nested = std::exchange(among_workers, among_workers || workers > 1);
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
    among_workers = nested;
  };
  {
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < workers) {
        helpers.emplace_back([&] {
          const BigFloat widens_the_exponent_range;
          work();
        });
      }
    } catch (const std::system_error&) {
      // The threads that did start share the work.
    }
    work();
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace sgdcert
