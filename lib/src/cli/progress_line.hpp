#pragma once

#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace sgdcert::cli {

/// Shows how far a long computation has come, on a terminal only, and wipes the line when it goes.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  void wipe() {
    if (shown_.exchange(false)) std::fputs("\r\033[K", stderr);
  }

  void show(double share_done) {
    if (isatty(STDERR_FILENO) == 0) return;
    shown_ = true;
    std::fprintf(stderr, "\rworking: %.1f%%\033[K", 100 * share_done);
  }

 private:
  std::atomic<bool> shown_ = false;
};

}  // namespace sgdcert::cli
