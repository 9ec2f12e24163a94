#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/input/input_file.hpp"
#include "io/input/rows.hpp"
#include "sgdcert/io/schedule_file.hpp"
#include "sgdcert/numeric/decimal_table.hpp"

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

/// A logged step, and the row of the table whose second column holds its rate.
struct LoggedStep {
  std::size_t step;
  std::size_t row;
};

/// The rates at `count` steps from `first` on. The logged steps rise strictly. The first rate is held before
/// them, and the last after them.
DecimalColumn fill_gaps(std::shared_ptr<const DecimalTable> table, std::vector<LoggedStep> steps,
                        GapRule rule, std::size_t first, std::size_t count);

}  // namespace sgdcert::input
