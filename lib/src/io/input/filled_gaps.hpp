#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "sgdcert/io/schedule_file.hpp"
#include "sgdcert/numeric/decimal_table.hpp"

namespace sgdcert::input {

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
