#pragma once

// Reads the command line, runs the command, prints its Document or its error, and gives the exit status.

#include <unistd.h>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <vector>
#include "cli/command.hpp"

namespace sgdcert::cli {

/// The first word picks the command.
int run_program(const std::vector<Command>& commands, int count, char** words);
/// The program is this one command.
int run_program(const Command& command, int count, char** words);

struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;
};

/// Empty if the help or the version was asked for, and has been printed. Throws InputError for bad usage.
std::optional<Invocation> read_command_line(const std::vector<Command>& commands, int count, char** words);
/// The same for a program that is one command.
std::optional<Invocation> read_command_line(const Command& command, int count, char** words);

/// Adds `--json`, `--junit`, `--digits` and `--effort`.
Command with_common_flags(Command command);
/// Reads `--digits` and `--effort`.
Options options_of(const Arguments& arguments);
/// Refuses an output file that has no folder, that is named twice, or that is one of the inputs.
void check_outputs(const Command& command, const Arguments& arguments);

/// Refuses any of these output flags that names this input.
void protect_input(const std::filesystem::path& input, const std::vector<std::string>& outputs,
                   const Arguments& arguments);

/// Whether a file is absent, empty, a stream, or a JUnit report of ours.
bool may_hold_report(const std::filesystem::path& path);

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
