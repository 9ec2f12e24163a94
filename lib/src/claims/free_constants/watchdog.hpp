#pragma once

#include <pthread.h>

#include <unistd.h>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <functional>
#include <mutex>
#include <thread>

namespace sgdcert::free_constants {

/// While it lives, calls `interrupt` again and again once the thread that made it has used this much
/// processor time. Unlike the time of day, that does not grow with the machine's load.
class Watchdog {
 public:
  Watchdog(double nanoseconds, std::function<void()> interrupt)
      : thread_([this, nanoseconds, interrupt = std::move(interrupt)](const std::stop_token& stop) {
          std::mutex mutex;
          std::condition_variable_any wake;
          std::unique_lock lock(mutex);
          while (!wake.wait_for(lock, stop, std::chrono::milliseconds(10),
                                [&] { return stop.stop_requested(); })) {
            if (used() > nanoseconds) interrupt();
          }
        }) {}

  double used() const { return now() - start_; }

 private:
  /// Where another thread cannot read this one's clock, as on macOS, that of the whole process serves.
  static clockid_t own_clock() {
    clockid_t clock = CLOCK_PROCESS_CPUTIME_ID;
#if _POSIX_THREAD_CPUTIME >= 0 && !defined(__APPLE__)
    pthread_getcpuclockid(pthread_self(), &clock);
#endif
    return clock;
  }

  double now() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
  }

  clockid_t clock_ = own_clock();
  double start_ = now();
  std::jthread thread_;
};

}  // namespace sgdcert::free_constants
