#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <cstddef>
#include <optional>
#include "sgdcert/io/header_line.hpp"
#include "sgdcert/numeric/decimal_column.hpp"

namespace sgdcert {

/// What the rate is at steps that a log leaves out.
enum class GapRule {
  refuse,
  linear,  ///< On the line between the neighbouring entries.
  hold,    ///< That of the entry before.
};

/// Reads `linear` or `hold`. Throws InputError otherwise.
GapRule parse_gap_rule(std::string_view text);

struct ScheduleFile {
  std::shared_ptr<const DecimalColumn> rates;  ///< Entry k is the rate at k.
  std::string description;                     ///< What was read and by which rule, to show to the user.
};

struct LogOptions {
  GapRule gaps = GapRule::refuse;
  /// By name, in any letter case, or by number from 1. Empty for the column with a known name.
  std::string rate_column;
  std::string step_column;
  /// The log has one row for each epoch of this many steps.
  std::optional<std::size_t> steps_per_epoch;
  /// The logged step that is k = 0. By default it is 1 in a trainer_state.json and where the rates run
  /// without a gap from step 1, and otherwise 0.
  std::optional<std::size_t> first_step;
  HeaderLine header = HeaderLine::unstated;
};

/// Reads one rate a line, a table with a step column, JSON Lines, a NumPy array, or Hugging Face's
/// trainer_state.json. The run lasts to the last step that the log names, with or without a rate. Under a
/// rule for gaps, the first and last rates are held outward. Where a resumed run goes back, its entries
/// replace the old.
ScheduleFile read_schedule(const std::filesystem::path& path, const LogOptions& options = {});
inline ScheduleFile read_schedule(const std::filesystem::path& path, GapRule gaps) {
  return read_schedule(path, LogOptions{.gaps = gaps});
}

}  // namespace sgdcert
