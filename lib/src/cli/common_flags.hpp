#pragma once

#include <filesystem>
#include "cli/command.hpp"

namespace sgdcert::cli {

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

}  // namespace sgdcert::cli
