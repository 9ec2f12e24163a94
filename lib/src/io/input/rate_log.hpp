#pragma once

#include <optional>
#include <string>

#include "io/input/input_file.hpp"
#include "io/input/rows.hpp"
#include "sgdcert/io/schedule_file.hpp"

namespace sgdcert::input {

/// A log's entries in the file's order: steps and rates in two columns, or rates alone in one.
struct RateLog {
  Rows rows;
  std::string source;       ///< Where in the file the rates were, as in "from column 'lr'".
  std::string step_source;  ///< Likewise.
  bool step_is_label = false;
  /// Of a trainer_state.json, whose steps count the updates that have been made.
  std::optional<double> steps_taken;
};

RateLog read_rate_table(InputFile& file, const LogOptions& options);

/// Reads Hugging Face's trainer_state.json, JSON Lines, or a JSON list of records or of rates.
RateLog read_rate_json(InputFile& file, const LogOptions& options);

}  // namespace sgdcert::input
