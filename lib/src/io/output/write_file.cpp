#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include "sgdcert/io/write.hpp"

namespace sgdcert {
namespace {

/// Holds back interrupts on this thread, so that the temporary file is renamed or removed first.
class DeferredInterrupts {
 public:
  DeferredInterrupts() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &saved_);
  }
  ~DeferredInterrupts() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;

 private:
  sigset_t saved_{};
};

std::error_code put_bytes(const std::filesystem::path& path, const char* mode, std::string_view contents) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  const bool closed = std::fclose(file) == 0;
  return {written && closed ? 0 : errno, std::generic_category()};
}

std::error_code replace_file(const std::filesystem::path& path, std::string_view contents) {
  static std::atomic<unsigned> serial = 0;
  std::error_code error;
  const std::filesystem::path target = weakly_canonical(path, error);
  if (error) return error;
  const auto temporary = target.parent_path() / fmt::format(".sgdcert-{}-{}", getpid(), serial++);
  const DeferredInterrupts deferred;
  std::error_code ignored;
  error = put_bytes(temporary, "wx", contents);
  if (const auto old = status(target, ignored); !error && exists(old)) {
    permissions(temporary, old.permissions(), ignored);
  }
  if (!error) rename(temporary, target, error);
  if (error) remove(temporary, ignored);
  return error;
}

}  // namespace

void write_file(const std::filesystem::path& path, std::string_view contents) {
  std::error_code ignored;
  // A pipe or a device cannot be replaced, and neither can the file behind a redirected stream.
  const bool stream = is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr";
  if (const auto error = stream ? put_bytes(path, "a", contents) : replace_file(path, contents)) {
    throw InputError("cannot write the file: " + error.message(), Place{.file = path.string()});
  }
}

}  // namespace sgdcert
